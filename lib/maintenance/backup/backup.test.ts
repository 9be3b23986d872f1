import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { gunzipSync, gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { trimAudit } from '@/lib/activity/retention';
import { readConfig } from '@/lib/platform/config';
import { readTables } from '@/lib/platform/database/catalogue';
import { appliedNames, applyMigrations, readMigrations } from '@/lib/platform/database/migrations';
import { isSnapshotOpen, openSnapshot } from '@/lib/platform/database/snapshot';
import { systemContext } from '@/lib/use-case/run';
import { blankDatabase, restoreInto, rowsIn, silent, withEngine } from '@/testing/backups';
import { runPermitry } from '@/testing/command-line';
import { freshDatabase, freshEmbedded, postgresUrl } from '@/testing/database';
import { ADMIN_KEY, startPermitry } from '@/testing/permitry';
import { agentClient } from '@/testing/rest-client';
import {
  AGENT_KEY,
  fillInstall,
  openEverySeal,
  TEST_SEALING_KEY,
  UPSTREAM_TOKEN,
} from '@/testing/stored-data/fill-install';
import { restoreBackup } from './restore';
import { writeBackup } from './write';

const KEY = { PERMITRY_SECRET_KEY: TEST_SEALING_KEY };
let source, standIns, agent, backup;

beforeAll(async () => {
  source = await startPermitry({ env: KEY, database: await freshEmbedded() });
  standIns = await fillInstall(source);
  agent = agentClient(source.url, AGENT_KEY);
  backup = await download(source);
});
afterAll(async () => {
  await source.stop({ keepData: false });
  await standIns.close();
});

async function download({ url, database }) {
  const file = join(database.env.PERMITRY_DATA_DIR, 'backup.gz');
  expect(await run({ PERMITRY_URL: url, PERMITRY_API_KEY: ADMIN_KEY }, 'download', '-o', file)).toMatchObject(
    { code: 0 },
  );
  return readFile(file);
}

async function blank(options = {}) {
  const database = await blankDatabase(options);
  onTestFinished(() => database.remove());
  return { ...database, env: { ...database.env, ...KEY } };
}

const run = (env, ...words) => runPermitry(['backup', ...words], env);

async function expectWorking(database) {
  const restored = await startPermitry({ database });
  try {
    expect(await openEverySeal(restored.services)).toEqual(await openEverySeal(source.services));
    const caller = agentClient(restored.url, AGENT_KEY);
    for (const name of ['shop_echo', 'shop_record', 'desk_echo'])
      expect((await caller.call(name, { text: 'Hi' })).status).toBe(200);
    expect(await restored.ok('GET', '/audit/verify')).toMatchObject({ ok: true });
    // The triggers and the foreign keys are back.
    await restored.ok('DELETE', '/connections/shop');
    expect((await caller.call('shop_echo')).status).toBe(404);
  } finally {
    await restored.stop();
  }
}

test('a backup holds neither the sealing key nor an open credential, and is on record', async () => {
  const text = gunzipSync(backup).toString();
  for (const secret of [TEST_SEALING_KEY, UPSTREAM_TOKEN, AGENT_KEY, ADMIN_KEY])
    expect(text).not.toContain(secret);
  expect(text).toContain('backup.taken');
});

test('the commands restore every row into an embedded database, and save the same again', async () => {
  const database = await blank({ embedded: true });
  const file = join(database.env.PERMITRY_DATA_DIR, 'backup.gz');
  await writeFile(file, backup);
  expect(await run(database.env, 'restore', file)).toMatchObject({
    code: 0,
    stderr: expect.stringMatching(/^Restored \d+ rows/),
  });
  expect(await run(database.env, 'save', file)).toMatchObject({ code: 0 });
  expect(await rowsIn(await readFile(file))).toEqual(await rowsIn(backup));
  await expectWorking(database);
  expect(await run(source.database.env, 'save', file)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('permitry backup download'),
  });
});

test.runIf(postgresUrl)('an install moves to PostgreSQL, and back', async () => {
  const there = await blank();
  await restoreInto(there.env, backup);
  const again = await withEngine(there.env, async (engine) => {
    await engine.pool.query(
      'CREATE TABLE other_software (id serial); INSERT INTO other_software DEFAULT VALUES',
    );
    return buffer(await writeBackup(engine));
  });
  expect(await rowsIn(again)).toEqual(await rowsIn(backup));
  await expectWorking(there);
  const back = await blank({ embedded: true });
  await restoreInto(back.env, again);
  await expectWorking(back);
});

test('a snapshot is of one moment, while calls, changes, errors and retention go on', async () => {
  const permitry = await startPermitry({ env: KEY, database: await freshDatabase() });
  onTestFinished(() => permitry.stop({ keepData: false }));
  const { database, gateway } = permitry.services;
  const caller = await permitry.agentWith([]);
  await Promise.all(
    Array.from({ length: 40 }, () =>
      caller.call('none', { text: crypto.getRandomValues(new Uint8Array(500)).join() }),
    ),
  );
  await gateway.audit.flush();
  // Enough for a copy of its own.
  await database.pool.query(
    `INSERT INTO "Lease" SELECT n, 'holder', now() FROM generate_series(1, 4000) AS n`,
  );
  const before = await rowsIn(await writeBackup(database));
  expect(before.Lease.length).toBeGreaterThanOrEqual(4000);

  const snapshot = await openSnapshot(database);
  await caller.call('none');
  await gateway.audit.flush();
  await permitry.ok('DELETE', `/agents/${caller.slug}`);
  await database.pool.query('DELETE FROM "Lease"');
  await expect(database.pool.query('SELECT 1/0')).rejects.toThrow('zero');
  await trimAudit(systemContext(permitry.services), Date.now() + 1000 * 86_400_000);
  for (const table of snapshot.tables) {
    const rows: string[] = [];
    for await (const piece of snapshot.rows(table)) rows.push(...piece);
    expect(rows.toSorted(), table.name).toEqual(before[table.name] ?? []);
  }
  await snapshot.close();
});

test('a backup that nobody reads holds up no write, and is let go when its reader leaves', async () => {
  const { database, db } = source.services;
  const padding = Array.from({ length: 2000 }, (_, index) => ({
    name: `pad ${index}`,
    holder: crypto.getRandomValues(new Uint8Array(200)).join(),
    expiresAt: new Date(),
  }));
  await db.lease.createMany({ data: padding });
  const unread = await writeBackup(database);
  expect((await agent.call('shop_record', { text: 'Hi' })).status).toBe(200);
  expect((await source.api('POST', '/backup')).status).toBe(409);
  unread.destroy();
  await expect.poll(() => isSnapshotOpen(database)).toBe(false);
});

test('a backup cut anywhere is refused', async () => {
  await fc.assert(
    fc.asyncProperty(fc.nat(backup.length - 1), async (length) => {
      await expect(rowsIn(backup.subarray(0, length))).rejects.toThrow(/cut short|not a Permitry backup/);
    }),
    { seed: 1, numRuns: 40, examples: [[0], [backup.length - 1], [backup.length - 8]] },
  );
});

test('a restore that is refused leaves the database empty, and a full one is refused', async () => {
  const { env } = await blank();
  const lines = gunzipSync(backup).toString().trimEnd().split('\n');
  const edited = (edit) => gzipSync(edit(lines).join('\n'));
  const refusals = [
    [backup.subarray(0, -4), /cut short/],
    [edited((all) => all.slice(0, -1)), /last line is missing/],
    [edited((all) => all.toSpliced(-2, 1)), /it has \d+ of \d+ rows/],
    [edited((all) => all.with(-2, '["cut')), /a row cannot be read/],
    [gunzipSync(backup), /unpacked/],
    [
      edited((all) => all.with(0, all[0].replace('"migrations":[', '"migrations":["29990101_later",'))),
      /newer release/,
    ],
    [backup, /sealed with another key/, { PERMITRY_SECRET_KEY: Buffer.alloc(32).toString('base64') }],
    [backup, /secret\.key is missing/, { PERMITRY_SECRET_KEY: '' }],
  ];
  await withEngine(env, async (engine) => {
    const restore = (file, more = {}) =>
      restoreBackup(engine, Readable.from([file]), readConfig({ ...env, ...more }), silent);
    for (const [file, reason, more] of refusals) {
      await expect(restore(file, more)).rejects.toThrow(reason);
      expect(await readTables(engine.pool)).toEqual([]);
    }
    await restore(backup);
    await expect(restore(backup)).rejects.toThrow('not empty');
  });
});

test("an earlier release's backup goes through the migrations that came since", async () => {
  const { env } = await blank();
  const all = readMigrations();
  await withEngine(env, async (engine) => {
    await applyMigrations(engine.pool, silent, all.slice(0, 1));
    await engine.pool.query(
      `INSERT INTO "AllowedHost" (host, "allowedBy") VALUES ('wiki.example.com', 'Admin')`,
    );
    const earlier = await writeBackup(engine).then(buffer);
    await engine.pool.query('DROP SCHEMA public CASCADE; CREATE SCHEMA public');
    await restoreBackup(engine, Readable.from([earlier]), readConfig(env), silent);
    expect(await appliedNames(engine.pool)).toEqual(all.map(({ name }) => name));
    expect((await engine.pool.query('SELECT host FROM "AllowedHost"')).rows).toEqual([
      { host: 'wiki.example.com' },
    ]);
  });
});
