import { v7 as uuid } from 'uuid';
import { appendQuery } from '@/lib/platform/audit/append';
import { extendChain } from '@/lib/platform/audit/chain';
import { openChain } from '@/lib/platform/audit/changes';
import type { AuditEntry } from '@/lib/platform/audit/records';
import type { Services } from '@/lib/use-case/services';

const BATCH_RECORDS = 2000;

/** Writes a chain of past calls as another process would have. `callAt(index)` gives each one's fields, `at` included. */
export async function writeHistory(
  { database, auditKey }: Services,
  count: number,
  callAt: (index: number) => Partial<AuditEntry> & { at: number },
) {
  const chainId = await database.prisma.$transaction((db) => openChain(db, auditKey));
  let head = { chainId, sequence: 0, hash: '' };
  while (head.sequence < count) {
    const entries = Array.from({ length: Math.min(BATCH_RECORDS, count - head.sequence) }, (_, offset) => {
      const call = callAt(head.sequence + offset);
      const read = {
        kind: 'call',
        action: 'past_read',
        actor: 'Service key',
        outcome: 'ok',
        durationUs: 1000,
      } as const;
      return { id: uuid({ msecs: call.at }), ...read, arguments: '{}', ...call };
    });
    const batch = extendChain(auditKey, head, entries);
    await database.pool.query(appendQuery(batch));
    head = batch.head;
  }
  return chainId;
}
