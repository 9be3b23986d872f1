import fc from 'fast-check';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { freshDatabase, freshEmbedded } from '@/testing/database';
import { readConfig } from '../config';
import { createLog } from '../log';
import { BinaryRows } from './binary-rows';
import { copyIn, textRows } from './copy-in';
import { applyMigrations, readMigrations } from './migrations';
import { openDatabase } from './open';
import { vacuum } from './upkeep';

const log = createLog({ logLevel: 'silent' });
let install;
let database;

beforeAll(async () => {
  install = await freshDatabase();
  database = await openDatabase(readConfig(install.env), log);
});
afterAll(async () => {
  await database.close();
  await install.remove();
});

const epoch = async () => (await database.prisma.policyEpoch.findFirstOrThrow()).epoch;
const changesAfter = async (since) =>
  (await database.prisma.policyChange.findMany({ where: { epoch: { gt: since } } }))
    .map((change) => `${change.kind} ${change.subjectId}`)
    .toSorted();

test('a transaction raises the epoch once and names what it changed, cascades included', async () => {
  const before = await epoch();
  const key = await database.prisma.$transaction(async (db) => {
    const agent = await db.agent.create({ data: { slug: 'a', name: 'A' } });
    return db.agentKey.create({ data: { agentId: agent.id, name: 'k', keyHash: 'h', keyStart: 's' } });
  });
  const subjects = [`agent ${key.agentId}`, `key ${key.id}`];
  expect(await epoch()).toBe(before + 1n);
  expect(await changesAfter(before)).toEqual(subjects);

  await database.prisma.agent.delete({ where: { slug: 'a' } });
  expect(await epoch()).toBe(before + 2n);
  expect(await changesAfter(before + 1n)).toEqual(subjects);
});

test('concurrent transactions commit or roll back on their own', async () => {
  const before = await epoch();
  await Promise.allSettled(
    Array.from({ length: 20 }, (_, index) =>
      database.prisma.$transaction(async (db) => {
        await db.allowedHost.create({ data: { host: `host${index}`, allowedBy: 'Admin' } });
        if (index % 2) throw new Error('Rolled back');
      }),
    ),
  );
  expect(await database.prisma.allowedHost.count()).toBe(10);
  expect(await epoch()).toBe(before + 10n);
});

test('a connection dropped inside a transaction leaves nothing behind', async () => {
  const named = { name: 'count', text: 'SELECT count(*)::int FROM "Lease"' };
  const client = await database.pool.connect();
  await client.query(`BEGIN; INSERT INTO "Lease" VALUES ('job', 'me', now())`);
  expect((await client.query(named)).rows).toEqual([{ count: 1 }]);
  client.release(true);
  await expect(database.pool.query('SELECT 1 / $1::int', [0])).rejects.toThrow('division by zero');
  expect((await database.pool.query(named)).rows).toEqual([{ count: 0 }]);
});

test('large values and times come back unchanged', async () => {
  const data = {
    name: 'large',
    holder: 'é'.repeat(2_000_000),
    expiresAt: new Date('2030-06-01T12:00:00.123Z'),
  };
  expect(await database.prisma.lease.create({ data })).toEqual(data);
});

test('copied rows come back unchanged, and a copy that fails undoes its whole query', async () => {
  const { pool } = database;
  await pool.query('CREATE TABLE copied (n int, t text, u uuid, b bigint, at timestamptz)');
  const optional = (values) => fc.option(values, { nil: undefined });
  const row = fc.record({
    n: optional(fc.integer()),
    t: optional(fc.string({ unit: 'binary', size: 'large' }).filter((text) => !text.includes('\0'))),
    u: optional(fc.uuid()),
    b: fc.maxSafeInteger(),
    at: fc.integer({ min: 0, max: Date.UTC(2200, 0) }),
  });
  const given = fc.sample(row, { numRuns: 200, seed: 1 });
  const rows = new BinaryRows();
  for (const { n, t, u, b, at } of given) rows.row(5).integer(n).text(t).uuid(u).bigint(b).time(at);
  const bytes = rows.finish();
  const replace = 'DELETE FROM copied; COPY copied FROM STDIN (FORMAT binary)';
  await pool.query(copyIn(replace, bytes));
  await expect(pool.query(copyIn(replace, bytes.subarray(0, -5)))).rejects.toThrow('COPY data');

  const stored = await pool.query('SELECT * FROM copied');
  const expected = given.map(({ n = null, t = null, u = null, b, at }) => ({
    n,
    t,
    u,
    b: String(b),
    at: new Date(at),
  }));
  expect(stored.rows).toEqual(expect.arrayContaining(expected));
  expect(stored.rows).toHaveLength(given.length);

  const texts = ['\\.', '\\N', 'a\tb\r\n', '', null, ...given.map(({ t = null }) => t)];
  await pool.query(
    copyIn(
      'DELETE FROM copied; COPY copied (n, t) FROM STDIN',
      textRows(texts.map((t, n) => [String(n), t])),
    ),
  );
  expect((await pool.query('SELECT t FROM copied ORDER BY n')).rows.map(({ t }) => t)).toEqual(texts);
});

test('a migration that fails undoes those applied with it', async () => {
  const more = [
    { name: 'y', sql: 'CREATE TABLE half (id int)' },
    { name: 'z', sql: 'NOT SQL' },
  ];
  await expect(applyMigrations(database.pool, log, [...readMigrations(), ...more])).rejects.toThrow(
    'unchanged',
  );
  expect((await database.pool.query(`SELECT to_regclass('half') AS name`)).rows).toEqual([{ name: null }]);
});

test('a release refuses a database that a newer one has upgraded', async () => {
  await expect(applyMigrations(database.pool, log, readMigrations().slice(0, -1))).rejects.toThrow(
    'newer release',
  );
});

test('upkeep gathers statistics for a table that grew', async () => {
  await database.pool.query(`CREATE TABLE grown (id int); INSERT INTO grown SELECT generate_series(1, 5000)`);
  await database.pool.query('SELECT pg_stat_force_next_flush()');
  const estimate = async () => {
    await vacuum(database.pool);
    return (await database.pool.query(`SELECT reltuples FROM pg_class WHERE relname = 'grown'`)).rows[0]
      .reltuples;
  };
  await expect.poll(estimate).toBe(5000);
});

test('upkeep finds dead rows that were counted before a restart', async ({ skip }) => {
  skip(!database.embedded);
  const { pool } = database;
  await pool.query('CREATE TABLE emptied AS SELECT generate_series(1, 5000)');
  await pool.query('DELETE FROM emptied');
  await pool.query('SELECT pg_stat_force_next_flush()');
  await pool.query('SELECT pg_stat_reset()');
  await vacuum(pool);
  expect((await pool.query(`SELECT pg_relation_size('emptied')::int AS bytes`)).rows).toEqual([{ bytes: 0 }]);
});

test('notices and queries work again after the server drops every connection', async () => {
  const heard = new Set();
  database.listen('news', (payload) => heard.add(payload));
  const isHeard = async (payload) => {
    await database.notify('news', payload);
    return heard.has(payload);
  };
  await expect.poll(() => isHeard('before')).toBe(true);
  await database.pool.query(
    'SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()',
  );
  await expect.poll(() => isHeard('after')).toBe(true);
});

test('a folder in use is refused', async ({ skip }) => {
  skip(!database.embedded);
  await expect(openDatabase(readConfig(install.env), log)).rejects.toThrow('Another Permitry is using');
});

test("the embedded database ignores the shell's settings for another PostgreSQL", async () => {
  vi.stubEnv('PGSSLMODE', 'require').stubEnv('PGSSLNEGOTIATION', 'direct').stubEnv('PGUSER', 'other');
  const storage = await freshEmbedded();
  const database = await openDatabase(readConfig(storage.env), log);
  expect((await database.pool.query('SELECT current_user AS name')).rows).toEqual([{ name: 'postgres' }]);
  await database.close();
  await storage.remove();
});
