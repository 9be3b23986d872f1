import type { Pool } from 'pg';

/** A table with a row for each subject: its `recent` counts by the time at which they lapse, and when the last does. */
export interface CountTable {
  name: string;
  key: string;
  ends: string;
}

export interface Allowance {
  most: number;
  seconds: number;
}

/**
 * Counts one if there is room. Those of one second lapse with the last of them, which keeps the row small.
 * The row's lock puts concurrent counts in order, and the clock is the database's, so replicas agree. A crash may lose
 * the last few counts, which is not worth an fsync.
 */
const statementFor = ({ name, key, ends }: CountTable) => `
  WITH clock AS (SELECT floor(extract(epoch FROM now()) * 1000)::float8 AS at),
  counted AS (
    INSERT INTO "${name}" AS w ("${key}", recent, "${ends}")
    SELECT $1, jsonb_build_object(lapses::bigint::text, 1), to_timestamp(lapses / 1000)
      FROM (SELECT at + $3::int * 1000 AS lapses FROM clock) AS one
    ON CONFLICT ("${key}") DO UPDATE SET
      "${ends}" = greatest(w."${ends}", excluded."${ends}"),
      recent = (
        SELECT jsonb_object_agg(lapses, total) FROM (
          SELECT max(key::bigint) AS lapses, sum(value::int) AS total
          FROM (SELECT * FROM jsonb_each(w.recent) UNION ALL SELECT * FROM jsonb_each(excluded.recent)) AS every
          WHERE key::bigint > (SELECT at FROM clock) GROUP BY key::bigint / 1000
        ) AS standing)
    WHERE $2::int > (
      SELECT coalesce(sum(value::int), 0) FROM jsonb_each(w.recent) WHERE key::bigint > (SELECT at FROM clock))
    RETURNING 1
  )
  SELECT at, EXISTS (SELECT FROM counted) AS counted, set_config('synchronous_commit', 'off', true) FROM clock`;

/** When enough has lapsed to leave room for one more, in milliseconds since 1970. */
function roomAt(recent: Record<string, number>, most: number): number {
  let standing = 0;
  const newestFirst = Object.entries(recent).toSorted(([a], [b]) => Number(b) - Number(a));
  return Number(newestFirst.find(([, count]) => (standing += count) >= most)?.[0] ?? 0);
}

/**
 * A limit that holds over any stretch of its length, and not only between fixed marks. Gives undefined once it has
 * counted, or else the milliseconds until there is room.
 */
export function slidingCount(table: CountTable) {
  const text = statementFor(table);
  return async (pool: Pool, subject: string, { most, seconds }: Allowance): Promise<number | undefined> => {
    const { rows } = await pool.query<{ at: number; counted: boolean }>({
      name: `count-${table.name}`,
      text,
      values: [subject, most, seconds],
    });
    const { at, counted } = rows[0]!;
    if (counted) return undefined;
    // Read apart, because the statement above does not see what others counted while it ran.
    const full = await pool.query<{ recent: Record<string, number> }>(
      `SELECT recent FROM "${table.name}" WHERE "${table.key}" = $1`,
      [subject],
    );
    const waitMs = roomAt(full.rows[0]?.recent ?? {}, most) - at;
    return Math.max(1, Math.min(waitMs, seconds * 1000));
  };
}
