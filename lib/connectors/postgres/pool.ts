import { once } from 'node:events';
import { connect, isIP } from 'node:net';
import { checkServerIdentity, type ConnectionOptions } from 'node:tls';
import pg from 'pg';
import type { Link } from '../connector';
import { endTransaction } from './protocol';
import type { PostgresSecret, PostgresSettings } from './setup';

const MAX_SOCKETS = 10;
const CANCEL_WAIT_MS = 1000;
const CANCEL_REQUEST_CODE = 80_877_102;

export type PostgresLink = Link<PostgresSettings, PostgresSecret>;

/** Sockets to one database, dialled only at an address that egress has checked. */
export class Pool {
  readonly #pool: pg.Pool;
  #checkedAddress = '';

  constructor(private readonly link: PostgresLink) {
    const { settings, secret, limits } = link;
    // The driver fills anything left empty from PG* variables and ~/.pgpass, so nothing is left empty.
    const config = (): pg.ClientConfig => ({
      host: this.#checkedAddress,
      port: settings.port,
      user: settings.user,
      database: settings.database,
      password: () => secret.password,
      ssl: tlsOptions(settings),
      sslnegotiation: 'postgres',
      enableChannelBinding: true,
      client_encoding: 'utf8',
      keepAlive: true,
      connectionTimeoutMillis: limits.testMs,
    });
    class Client extends pg.Client {
      constructor() {
        super(config());
        // A broken socket fails the statement that uses it; unheard, it would end the process.
        this.on('error', () => {});
      }

      /** Replaces the driver's own, which adds PGOPTIONS and PGREPLICATION. */
      getStartupConf() {
        const { user, database } = settings;
        return { user, database, application_name: 'permitry', client_encoding: 'UTF8' };
      }
    }
    this.#pool = new pg.Pool({ Client, max: MAX_SOCKETS, idleTimeoutMillis: 30_000, allowExitOnIdle: true });
    this.#pool.on('error', () => link.log.debug('An idle Postgres socket closed.'));
  }

  /** Checks the address every time, so that a withdrawn allowance also stops pooled sockets. */
  async acquire(): Promise<pg.PoolClient> {
    const { host, port } = this.link.settings;
    this.#checkedAddress = await this.link.egress.resolve(host, port);
    return this.#pool.connect();
  }

  /** Rolls back and resets the session first: no setting, lock or temporary table reaches the next call. */
  async release(client: pg.PoolClient): Promise<void> {
    const giveUp = setTimeout(() => client.connection.stream.destroy(), this.link.limits.testMs).unref();
    const { isReset } = await endTransaction(client, ['ROLLBACK']).catch(() => ({ isReset: false }));
    clearTimeout(giveUp);
    client.release(!isReset);
  }

  /**
   * Closing the socket alone would leave the statement running, so the server is first asked to stop it.
   * The socket stays open meanwhile, because a pooler forgets a client that has left.
   */
  async interrupt(client: pg.PoolClient): Promise<void> {
    const { processID, secretKey } = client as unknown as { processID: number; secretKey: number };
    const request = Buffer.alloc(16);
    [16, CANCEL_REQUEST_CODE, processID, secretKey].forEach((word, index) =>
      request.writeInt32BE(word, index * 4),
    );
    const socket = connect({ host: client.host, port: client.port, timeout: 5000 });
    socket.on('error', () => {}).on('timeout', () => socket.destroy());
    socket.resume().write(request);
    await once(socket, 'close', { signal: AbortSignal.timeout(CANCEL_WAIT_MS) }).catch(() => {});
    client.connection.stream.destroy();
  }

  async close(): Promise<void> {
    if (!this.#pool.ending) await this.#pool.end();
  }
}

function tlsOptions({ tls, host, caCertificate }: PostgresSettings): ConnectionOptions | false {
  if (tls === 'off') return false;
  return {
    servername: isIP(host) ? undefined : host,
    ca: caCertificate,
    rejectUnauthorized: tls === 'verify',
    checkServerIdentity: (_dialled, certificate) => checkServerIdentity(host, certificate),
  };
}
