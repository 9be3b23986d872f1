import { fork } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { existsSync } from 'node:fs';
import { mkdir, open, readdir, readFile, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import pg from 'pg';
import { isPermitryError, messageOf, PermitryError } from '@/lib/rules/errors';
import type { Log } from '../log';
import { workerPath } from '../paths';
import { lockFolder } from './folder-lock';
import { PGliteThread } from './pglite-thread';
import type { Engine } from './types';
import { scheduleUpkeep } from './upkeep';

/** The PostgreSQL inside the pinned PGlite. It cannot open a folder that another major version wrote. */
const EMBEDDED_MAJOR_VERSION = '19';

export const embeddedFolder = (dataDir: string) => join(dataDir, 'database');

export async function openEmbedded(dataDir: string, log: Log): Promise<Engine> {
  const { thread, unlock } = await startIn(dataDir, log).catch((error: unknown) => {
    if (isPermitryError(error)) throw error;
    throw new PermitryError(
      'unavailable',
      `Could not open the data folder ${dataDir}: ${messageOf(error)}. Check that it is writable and has room, or set PERMITRY_DATA_DIR.`,
    );
  });
  const pool = new pg.Pool({
    stream: () => thread.connect(),
    max: 1,
    idleTimeoutMillis: 0,
    // Spelled out so that PGUSER, PGSSLMODE and their kind do not apply.
    user: 'postgres',
    database: 'postgres',
    ssl: false,
    sslnegotiation: 'postgres',
  });
  // The thread logs why it stopped, and the query that was running fails.
  pool.on('error', () => undefined).on('connect', (client) => client.on('error', () => undefined));
  const stopUpkeep = scheduleUpkeep(pool, log);
  const channels = new EventEmitter<Record<string, [payload: string]>>().setMaxListeners(0);

  return {
    embedded: true,
    pool,
    listen: (channel, listener) => void channels.on(channel, listener),
    notify: async (channel, payload) => void channels.emit(channel, payload),
    async close() {
      stopUpkeep();
      await pool.end();
      await thread.stop();
      unlock();
    },
  };
}

async function startIn(dataDir: string, log: Log) {
  await mkdir(dataDir, { recursive: true, mode: 0o700 });
  const unlock = lockFolder(dataDir);
  try {
    const folder = embeddedFolder(dataDir);
    if (!existsSync(folder)) await create(folder);
    await refuseOtherVersion(folder);
    const thread = new PGliteThread(folder, log);
    await thread.start();
    return { thread, unlock };
  } catch (error) {
    unlock();
    throw error;
  }
}

async function refuseOtherVersion(folder: string): Promise<void> {
  const version = (await readFile(join(folder, 'PG_VERSION'), 'utf8')).trim();
  if (version === EMBEDDED_MAJOR_VERSION) return;
  throw new PermitryError(
    'unavailable',
    `${folder} is in the format of PostgreSQL ${version}, and this release embeds ${EMBEDDED_MAJOR_VERSION}. Run \`permitry backup save\` with the release that wrote it, move the folder away, then run \`permitry backup restore\` with this one.`,
  );
}

/** Built aside and renamed, so that an interrupted first start leaves no half-made database. */
async function create(folder: string): Promise<void> {
  const draft = `${folder}.new`;
  await rm(draft, { recursive: true, force: true });
  await mkdir(draft, { mode: 0o700 });
  // It is over too soon to gain from optimised code.
  const child = fork(workerPath('create-database'), [draft], { execArgv: ['--liftoff-only'] });
  let reason = 'creating the database was interrupted';
  child.on('message', (message: string) => (reason = message));
  const [exitCode] = (await once(child, 'close')) as [number | null];
  if (exitCode !== 0) throw new Error(reason);
  await flushFiles(draft);
  await rename(draft, folder);
}

async function flushFiles(folder: string): Promise<void> {
  for (const entry of await readdir(folder, { recursive: true, withFileTypes: true })) {
    if (!entry.isFile()) continue;
    const file = await open(join(entry.parentPath, entry.name), 'r+');
    await file.sync().finally(() => file.close());
  }
}
