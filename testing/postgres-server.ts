import { execFile, spawn, type SpawnOptionsWithoutStdio } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readdirSync } from 'node:fs';
import { chmod, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import pg from 'pg';
import { freePort } from './free-port';

const run = promisify(execFile);
const DEBIAN_FOLDER = '/usr/lib/postgresql';
const NOBODY = 65_534;

const binaries = [
  ...(existsSync(DEBIAN_FOLDER) ? readdirSync(DEBIAN_FOLDER) : []).map((version) =>
    join(DEBIAN_FOLDER, version, 'bin'),
  ),
  ...(process.env.PATH ?? '').split(delimiter),
].find((folder) => existsSync(join(folder, 'initdb')) && existsSync(join(folder, 'postgres')));

export const canStartPostgres = binaries !== undefined;
export const hasPostgres = canStartPostgres || Boolean(process.env.TEST_DATABASE_URL);
export const NO_POSTGRES = 'needs PostgreSQL: set TEST_DATABASE_URL, or install its server programs';

/** PostgreSQL and PgBouncer refuse to run as root. */
export const unprivileged = (cwd: string) => ({
  cwd,
  ...(process.getuid?.() === 0 && { uid: NOBODY, gid: NOBODY }),
});

export async function launch(
  program: string,
  command: string[],
  options: SpawnOptionsWithoutStdio,
  ready = 'ready to accept connections',
) {
  const server = spawn(program, command, options);
  const exited = once(server, 'exit');
  let output = '';
  await new Promise<void>((resolve, reject) => {
    server.stderr.on('data', (chunk) => (output += chunk).includes(ready) && resolve());
    exited.then(() => reject(new Error(`${program} did not start: ${output}`)), reject);
  });
  return {
    pid: server.pid,
    async end(signal: NodeJS.Signals) {
      server.kill(signal);
      await exited;
    },
  };
}

/** A throwaway server that asks for a password. With `tls`, it has a self-signed certificate for `localhost`. */
export async function startPostgresServer({ tls = false, settings: ownSettings = [] as string[] } = {}) {
  if (!binaries) throw new Error(`This test ${NO_POSTGRES}.`);
  const folder = await mkdtemp(join(tmpdir(), 'permitry-postgres-'));
  const options = unprivileged(folder);
  const password = randomBytes(12).toString('hex');
  await chmod(folder, 0o777);
  await writeFile(join(folder, 'password'), password);
  const init = '-D data -U postgres -A scram-sha-256 --pwfile password -E UTF8 --locale C --no-sync';
  await run(join(binaries, 'initdb'), init.split(' '), options);
  const selfSign =
    'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 -subj /CN=localhost -addext subjectAltName=DNS:localhost -keyout data/server.key -out data/server.crt';
  if (tls) await run('openssl', selfSign.split(' '), options);

  const port = await freePort();
  const settings = [
    `port=${port}`,
    'listen_addresses=127.0.0.1',
    'unix_socket_directories=',
    'fsync=off',
    `ssl=${tls}`,
    ...ownSettings,
  ];
  const command = ['-D', 'data', ...settings.map((setting) => `--${setting}`)];
  let running = await launch(join(binaries, 'postgres'), command, options);
  return {
    port,
    password,
    url: `postgresql://postgres:${password}@127.0.0.1:${port}/postgres`,
    certificate: tls ? await readFile(join(folder, 'data/server.crt'), 'utf8') : undefined,
    pid: () => running.pid,
    /** Keeps the data. SIGQUIT is PostgreSQL's crash, and SIGINT its fast shutdown. */
    halt: (signal: NodeJS.Signals) => running.end(signal),
    async resume() {
      running = await launch(join(binaries, 'postgres'), command, options);
    },
    async stop() {
      await running.end('SIGQUIT');
      await rm(folder, { recursive: true, force: true, maxRetries: 3 });
    },
  };
}

/** A database to connect to, made by `sql` and owned by a user of its own who is no superuser. */
export async function startSampleDatabase(sql: string) {
  const given = process.env.TEST_DATABASE_URL;
  const server = given ? { url: given, stop: async () => {} } : await startPostgresServer();
  const name = `sample_${randomBytes(6).toString('hex')}`;
  const password = `pw-${randomBytes(12).toString('hex')}`;
  const root = new pg.Client(server.url);
  await root.connect();
  await root.query(`CREATE ROLE ${name} LOGIN PASSWORD '${password}'`);
  await root.query(`CREATE DATABASE ${name} OWNER ${name}`);

  const superuserUrl = new URL(server.url);
  superuserUrl.pathname = name;
  superuserUrl.search = 'sslmode=disable';
  const url = Object.assign(new URL(superuserUrl), { username: name, password });
  const owner = new pg.Client(url.href);
  await owner.connect();
  await owner.query(sql);
  return {
    name,
    password,
    url: url.href,
    superuserUrl: superuserUrl.href,
    /** `host:port`, to allow. */
    host: `${url.hostname}:${url.port || 5432}`,
    query: async (text: string) => (await owner.query(text)).rows,
    /** Statements that Permitry has running in this database. */
    running: async () =>
      (
        await root.query(
          `SELECT query FROM pg_stat_activity WHERE datname = $1 AND application_name = 'permitry' AND state = 'active'`,
          [name],
        )
      ).rows.map((row) => row.query as string),
    async stop() {
      await owner.end();
      await root.query(`DROP DATABASE ${name} WITH (FORCE)`);
      await root.query(`DROP ROLE ${name}`);
      await root.end();
      await server.stop();
    },
  };
}

export type SampleDatabase = Awaited<ReturnType<typeof startSampleDatabase>>;
