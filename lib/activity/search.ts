import { Prisma } from '@/generated/prisma/client';
import type { Queries } from '@/lib/platform/database/types';
import type { Page } from '@/lib/use-case/paging';
import type { ActivityFilter, Subjects } from './filter';

const { sql } = Prisma;

/** One statement reads no more than this, so that audit commits get their turn on the embedded database. */
const WINDOW_ROWS = 10_000;
/** One request reads no more windows than this. Its cursor then says where to go on. */
const MOST_WINDOWS = 20;
/** A record's id is made a moment before or after its time is read. */
const CLOCK_SLACK_MS = 1000;
const INDEXED_OUTCOMES = new Set(['error', 'failed', 'refused']);

export type Search = ActivityFilter & Subjects;

/** The ids of what matches, newest first. A page may be short, or empty, and still have a cursor. */
export async function searchIds(
  db: Queries,
  search: Search,
  limit: number,
  cursor?: string,
): Promise<Page<string>> {
  const ids: string[] = [];
  let before = cursor;
  for (let windows = 0; windows < MOST_WINDOWS; windows++) {
    const scanned = sql`FROM "AuditRecord" record WHERE ${indexedPart(search, before)} ORDER BY id DESC`;
    const found = await db.$queryRaw<{ id: string }[]>`
      SELECT id FROM (SELECT id, ${wholeCondition(search)} AS matches ${scanned} LIMIT ${WINDOW_ROWS}) tried
      WHERE matches ORDER BY id DESC LIMIT ${limit + 1 - ids.length}`;
    ids.push(...found.map(({ id }) => id));
    if (ids.length > limit) return { items: ids.slice(0, limit), nextCursor: ids[limit - 1] ?? null };

    const [edge] = await db.$queryRaw<
      { id: string }[]
    >`SELECT id ${scanned} OFFSET ${WINDOW_ROWS - 1} LIMIT 1`;
    if (!edge) return { items: ids, nextCursor: null };
    // Records that arrived between the two statements move the edge up, perhaps past the last match.
    const last = ids.at(-1);
    before = last && last < edge.id ? last : edge.id;
  }
  return { items: ids, nextCursor: before ?? null };
}

const allOf = (conditions: (Prisma.Sql | false | undefined | '')[]) =>
  Prisma.join([sql`true`, ...conditions.filter(Boolean)], ' AND ');

/** The least version 7 UUID of a moment. */
const firstIdAt = (ms: number) => Math.max(ms, 0).toString(16).padStart(12, '0').padEnd(32, '0');

/** What one index can answer in order. The rest of the search is applied to the rows that this finds. */
function indexedPart(search: Search, before: string | undefined): Prisma.Sql {
  const { from, to, outcome } = search;
  // A write has two rows with one id. Only one of them has its final outcome.
  const oneRowEach = outcome && outcome !== 'sent' ? sql`outcome <> 'sent'` : sql`kind <> 'outcome'`;
  return allOf([
    narrowestIndex(search),
    oneRowEach,
    before && sql`id < ${before}::uuid`,
    from && sql`id >= ${firstIdAt(from.getTime() - CLOCK_SLACK_MS)}::uuid`,
    to && sql`id < ${firstIdAt(to.getTime() + CLOCK_SLACK_MS)}::uuid`,
  ]);
}

function narrowestIndex({
  parent,
  run,
  kind,
  outcome,
  agentId,
  connectionId,
}: Search): Prisma.Sql | undefined {
  if (parent) return sql`"parentId" = ${parent}::uuid`;
  if (run) return sql`"runId" = ${run}`;
  if (kind === 'change') return sql`kind = 'change'`;
  if (kind === 'bad_keys') return sql`outcome = 'refused'`;
  if (outcome && INDEXED_OUTCOMES.has(outcome)) return sql`outcome = ${outcome}`;
  if (agentId) return sql`"agentId" = ${agentId}::uuid`;
  return connectionId ? sql`"connectionId" = ${connectionId}::uuid` : undefined;
}

function wholeCondition(search: Search): Prisma.Sql {
  const { kind, outcome, agentId, connectionId, run, tool, label, from, to } = search;
  return allOf([
    kind && (kind === 'call' ? sql`kind IN ('call', 'outcome')` : sql`kind = ${kind}`),
    outcome && sql`outcome = ${outcome} AND kind <> 'change'`,
    outcome === 'sent' &&
      sql`NOT EXISTS (SELECT FROM "AuditRecord" later WHERE later.id = record.id AND later.kind = 'outcome' OFFSET 0)`,
    agentId && sql`"agentId" = ${agentId}::uuid`,
    connectionId && sql`"connectionId" = ${connectionId}::uuid`,
    run && sql`"runId" = ${run}`,
    // Tool names are ASCII, and folding only that takes half the time.
    tool &&
      sql`strpos(lower(action COLLATE "C"), lower(${tool} COLLATE "C")) > 0 AND kind IN ('call', 'outcome')`,
    label && hasLabel(label),
    from && sql`at >= ${from}`,
    to && sql`at < ${to}`,
  ]);
}

/** Matches the label as it stands in the stored JSON, which spares parsing every row. */
function hasLabel(label: string): Prisma.Sql {
  const [name = '', ...value] = label.split('=');
  const text = `${JSON.stringify(name.trim())}:${value.length > 0 ? JSON.stringify(value.join('=').trim()) : ''}`;
  // The first test copies nothing. The second makes sure that a name begins there.
  return sql`strpos(labels, ${text}) > 0 AND strpos(',' || substr(labels, 2), ${`,${text}`}) > 0`;
}
