import type { Queries } from '@/lib/platform/database/types';
import { stringifyJson } from '@/lib/rules/json';
import {
  type AuditKey,
  CHANGES_CHAIN,
  type Extension,
  extendChain,
  isHeadSealed,
  sealMark,
  storable,
} from './chain';
import { recordId } from './record-id';
import type { AuditEntry, ChangeEntry } from './records';

/** Makes every other change, in any process, wait until this transaction ends. */
export async function lockChanges(db: Queries): Promise<void> {
  await db.$executeRaw`SELECT 1 FROM "PolicyEpoch" FOR UPDATE`;
}

/** Appends to the chain of changes, inside a transaction that called `lockChanges`. */
export async function appendChanges(
  db: Queries,
  key: AuditKey,
  actor: { name: string; via: string },
  changes: readonly ChangeEntry[],
): Promise<void> {
  if (changes.length === 0) return;
  const chain = await db.auditChain.findUniqueOrThrow({ where: { id: CHANGES_CHAIN } });
  const at = Date.now();
  const entries = changes.map(({ action, agentId, connectionId, operationId, ...detail }): AuditEntry => ({
    id: recordId(at),
    kind: 'change',
    at,
    action,
    actor: actor.name,
    outcome: 'ok',
    // The database hands a UUID back in lower case, and the hash must match that.
    agentId: agentId?.toLowerCase(),
    connectionId: connectionId?.toLowerCase(),
    operationId: operationId?.toLowerCase(),
    detail: stringifyJson({ ...detail, via: actor.via }),
  }));
  const head = { chainId: CHANGES_CHAIN, sequence: Number(chain.headSequence), hash: chain.headHash };
  // Sealing over a head that was moved would hide the move. This keeps the break in the chain.
  if (!isHeadSealed(key, head, chain.headSeal)) head.hash = 'broken';
  await store(db, extendChain(key, head, entries));
}

/** The records of calls are stored by COPY, which a transaction of Prisma's cannot send. */
async function store(db: Queries, { head, seal, links }: Extension): Promise<void> {
  const rows = links.map(({ entry, sequence, hash }) => ({
    ...entry,
    at: new Date(entry.at),
    action: storable(entry.action),
    actor: storable(entry.actor),
    chainId: head.chainId,
    sequence,
    hash,
  }));
  await db.$executeRaw`
    WITH head AS (
      UPDATE "AuditChain" SET "headSequence" = ${head.sequence}, "headHash" = ${head.hash}, "headSeal" = ${seal}
      WHERE id = ${head.chainId}
    )
    INSERT INTO "AuditRecord"
    SELECT * FROM json_populate_recordset(NULL::"AuditRecord", ${JSON.stringify(rows)}::text::json)`;
}

/** Starts a chain for this process, and notes it among the changes so that its removal shows. */
export async function openChain(db: Queries, key: AuditKey): Promise<number> {
  await lockChanges(db);
  const { id } = await db.auditChain.create({ data: {} });
  const headSeal = sealMark(key, 'head', { chainId: id, sequence: 0, hash: '' });
  await db.auditChain.update({ where: { id }, data: { headSeal } });
  await appendChanges(db, key, { name: 'Permitry', via: 'system' }, [
    { action: 'audit.chain_opened', summary: 'began a chain of call records', after: { chainId: id } },
  ]);
  return id;
}
