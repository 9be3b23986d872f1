import type { Pool } from 'pg';
import type { Log } from '../log';
import { repeatEvery } from '../repeat';

const EVERY_MS = 60_000;
/** A vacuum holds the one session, so work is done before more than this many rows of it pile up. */
export const MOST_ROWS = 30_000;

/** PGlite runs no background processes, so nothing else reclaims dead rows or gathers statistics. */
export function scheduleUpkeep(pool: Pool, log: Log): () => void {
  const stop = repeatEvery(
    EVERY_MS,
    () => vacuum(pool).then(() => pool.query('CHECKPOINT')),
    (err) => log.warn({ err }, 'Upkeep of the embedded database failed'),
  );
  // Ending the pool stops a run at its next statement, so nothing waits for the whole of it.
  return () => void stop();
}

/**
 * Each step is a statement of its own, so that audit commits get their turn. Vacuuming rows that were only added
 * reads no index, and spares the next full vacuum their pages. A full one reads every index, so it gets rarer as
 * the table grows.
 */
export async function vacuum(pool: Pool): Promise<void> {
  // PGlite forgets its counts when it stops. Sampling a table tells again what it holds and how much of that is dead.
  const forgotten = await pool.query<{ name: string }>(`
    SELECT relid::regclass::text AS name FROM pg_stat_user_tables
    WHERE last_analyze IS NULL AND pg_relation_size(relid) > 0 AND schemaname = current_schema()`);
  for (const { name } of forgotten.rows) await pool.query(`ANALYZE ${name}`);
  // The counts would otherwise lack the latest changes.
  await pool.query('SELECT pg_stat_force_next_flush()');
  const { rows } = await pool.query<{ name: string; added: boolean; dead: boolean; changed: boolean }>(`
    SELECT relid::regclass::text AS name, n_ins_since_vacuum > ${MOST_ROWS} AS added,
      n_dead_tup > least(fifth, greatest(${MOST_ROWS}, 0.03 * reltuples)) AS dead, n_mod_since_analyze > fifth AS changed
    FROM pg_stat_user_tables JOIN pg_class ON pg_class.oid = relid, LATERAL (SELECT 50 + 0.2 * reltuples AS fifth) share
    WHERE schemaname = current_schema()`);
  for (const { name, added, dead, changed } of rows) {
    if (added || dead) await pool.query(`VACUUM (INDEX_CLEANUP OFF) ${name}`);
    if (dead) await pool.query(`VACUUM (INDEX_CLEANUP ON) ${name}`);
    if (changed) await pool.query(`ANALYZE ${name}`);
  }
}
