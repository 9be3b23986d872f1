import { type ChainHead, CHANGES_CHAIN, sealMark } from '@/lib/platform/audit/chain';
import { isSnapshotOpen } from '@/lib/platform/database/snapshot';
import type { Queries } from '@/lib/platform/database/types';
import { MOST_ROWS, vacuum } from '@/lib/platform/database/upkeep';
import type { Context } from '@/lib/use-case/define';
import { chainsNamedBy, follows, marksOf, positionOf, readRecords } from './chain-reader';

const DAY_MS = 86_400_000;
const TALLIES_AT_ONCE = 5000;

interface Trim {
  from: ChainHead;
  to: ChainHead;
  /** The chains that the removed records vouched for. */
  chainIds: number[];
}

/** Removes the records that are older than the organisation keeps them, a short piece at a time. */
export async function trimAudit(context: Context, now = Date.now()): Promise<void> {
  const { db, database } = context;
  const { auditRetentionDays } = await db.organisation.findFirstOrThrow();
  const cutoff = now - auditRetentionDays * DAY_MS;
  const chains = await db.auditChain.findMany({
    where: { headSequence: { gt: db.auditChain.fields.trimmedUpTo } },
    orderBy: { id: 'desc' },
  });
  let unvacuumed = 0;
  for (const chain of chains) {
    // The head is fixed here, so the records that trimming itself adds are never reached.
    const { start, head } = marksOf(context.auditKey, chain);
    let trim = await nextTrim(context, start, head.sequence, cutoff);
    while (trim && (await applyTrim(context, trim))) {
      unvacuumed += trim.to.sequence - trim.from.sequence;
      // One vacuum after a large removal would hold the embedded database several times as long.
      if (database.embedded && unvacuumed > MOST_ROWS) {
        await vacuum(database.pool);
        unvacuumed = 0;
      }
      trim = await nextTrim(context, trim.to, head.sequence, cutoff);
    }
  }
  await trimTallies(context, new Date(cutoff));
}

async function trimTallies({ db, signal }: Context, cutoff: Date): Promise<void> {
  let removed;
  do {
    signal.throwIfAborted();
    removed = await db.$executeRaw`DELETE FROM "CallTally" WHERE ctid = ANY(ARRAY(
      SELECT ctid FROM "CallTally" WHERE hour < ${cutoff} ORDER BY hour LIMIT ${TALLIES_AT_ONCE}))`;
  } while (removed === TALLIES_AT_ONCE);
}

/** Believes a record's time only if its hash holds, so that backdating one cannot get it removed. */
async function nextTrim(
  context: Context,
  from: ChainHead,
  last: number,
  cutoff: number,
): Promise<Trim | undefined> {
  context.signal.throwIfAborted();
  const chainIds: number[] = [];
  let previous = from;
  let to: ChainHead | undefined;
  for (const record of await readRecords(context.database, from, last)) {
    const position = positionOf(from.chainId, record);
    if (follows(context.auditKey, previous, record)) {
      if (record.at >= cutoff) break;
      chainIds.push(...chainsNamedBy(record));
      to = position;
    }
    previous = position;
  }
  return to && { from, to, chainIds };
}

/** False when another replica got there first, or a backup is reading the records. */
function applyTrim(context: Context, trim: Trim): Promise<boolean> {
  const { from, to, chainIds } = trim;
  if (to.chainId !== CHANGES_CHAIN || chainIds.length === 0) {
    return context.database.prisma.$transaction((db) => removeRecords(context, db, trim));
  }
  // The chains are named again, so that removing a whole one still shows.
  return context.change(async ({ db, record }) => {
    if (!(await removeRecords(context, db, trim))) return false;
    const summary = `removed the oldest ${to.sequence - from.sequence} of the change records, which had expired`;
    record({ action: 'audit.trimmed', summary, after: { chainIds } });
    return true;
  });
}

async function removeRecords(
  { auditKey, database }: Context,
  db: Queries,
  { from, to }: Trim,
): Promise<boolean> {
  if (isSnapshotOpen(database)) return false;
  const moved = await db.auditChain.updateMany({
    where: { id: to.chainId, trimmedUpTo: from.sequence },
    data: { trimmedUpTo: to.sequence, trimmedHash: to.hash, trimmedSeal: sealMark(auditKey, 'trimmed', to) },
  });
  if (moved.count === 0) return false;
  await db.auditRecord.deleteMany({
    where: { chainId: to.chainId, sequence: { gt: from.sequence, lte: to.sequence } },
  });
  return true;
}
