import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { Cancellation } from '@/lib/platform/cancellation';
import { PermitryError } from '@/lib/rules/errors';
import { openSession } from '@/testing/connector-session';
import { hasPgBouncer, startPgBouncer } from '@/testing/pgbouncer';
import { hasPostgres, startSampleDatabase } from '@/testing/postgres-server';

describe.skipIf(!hasPostgres || !hasPgBouncer)('behind PgBouncer, pooling by transaction', () => {
  let database, pooler;
  beforeAll(async () => {
    database = await startSampleDatabase('SELECT 1');
    pooler = await startPgBouncer(database.url);
  });
  afterAll(async () => {
    await pooler.stop();
    await database.stop();
  });
  const connect = () => openSession('postgres', { connectionString: pooler.url });

  test.each(['read', 'write'])(
    'nothing set by a %s reaches a call that waits for its session',
    async (access) => {
      const { register, call } = connect();
      const change = await register({
        sql: "SELECT set_config('work_mem', '77MB', false), pg_advisory_lock(7), pg_sleep(0.05)",
      });
      const look = await register({
        sql: `SELECT current_setting('work_mem') AS memory, current_setting('application_name') AS name,
        (SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND pid = pg_backend_pid()) AS locks`,
      });
      const [, ...looks] = await Promise.all([
        call(change, {}, { access }),
        ...Array.from({ length: 12 }, () => call(look)),
      ]);
      for (const { rows } of looks)
        expect(rows).toEqual([{ memory: expect.not.stringMatching('77MB'), name: 'permitry', locks: '0' }]);
    },
  );

  test('a cancelled statement is stopped in the database', async () => {
    const { register, call } = connect();
    const cancellation = new Cancellation();
    const sleeping = call(await register({ sql: 'SELECT pg_sleep(60)' }), {}, { cancellation });
    await expect.poll(async () => (await database.running()).join()).toContain('pg_sleep');
    cancellation.cancel(new PermitryError('cancelled', 'Stopped.'));
    await expect(sleeping).rejects.toBe(cancellation.reason);
    await expect.poll(database.running).toEqual([]);
  });
});
