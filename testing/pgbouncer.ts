import { existsSync } from 'node:fs';
import { chmod, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { freePort } from './free-port';
import { launch, unprivileged } from './postgres-server';

const program = [...(process.env.PATH ?? '').split(delimiter), '/usr/sbin']
  .map((folder) => join(folder, 'pgbouncer'))
  .find((path) => existsSync(path));

export const hasPgBouncer = program !== undefined;

/** A real PgBouncer with one session to the database, which it hands on after every transaction. */
export async function startPgBouncer(databaseUrl: string) {
  const url = new URL(databaseUrl);
  const folder = await mkdtemp(join(tmpdir(), 'permitry-pgbouncer-'));
  const port = await freePort();
  const settings = [
    '[databases]',
    `* = host=${url.hostname} port=${url.port || 5432}`,
    '[pgbouncer]',
    'listen_addr = 127.0.0.1',
    `listen_port = ${port}`,
    'unix_socket_dir =',
    'auth_type = scram-sha-256',
    'auth_file = users',
    'pool_mode = transaction',
    'default_pool_size = 1',
  ];
  await chmod(folder, 0o777);
  await writeFile(join(folder, 'users'), `"${url.username}" "${url.password}"\n`);
  await writeFile(join(folder, 'pgbouncer.ini'), `${settings.join('\n')}\n`);
  const running = await launch(program!, ['pgbouncer.ini'], unprivileged(folder), 'process up');
  url.host = `127.0.0.1:${port}`;
  return {
    url: url.href,
    async stop() {
      await running.end('SIGKILL');
      await rm(folder, { recursive: true, force: true });
    },
  };
}
