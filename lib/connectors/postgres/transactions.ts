import pg from 'pg';
import { PermitryError } from '@/lib/rules/errors';
import type { Access } from '@/lib/rules/operation-definition';
import { nameConnectionFailure } from './failures';
import { Pool, type PostgresLink } from './pool';
import { endTransaction } from './protocol';

export interface TransactionOptions {
  /** `catalogue` is read-only like a read, but keeps the user's own role so that it sees what a write would. */
  mode: Access | 'catalogue';
  timeoutMs: number;
  signal: AbortSignal;
  /** Awaited once a socket is ready, before anything of the caller's is sent. */
  recheck?: () => Promise<void>;
}

// A superuser could still end sessions and read server files in a read-only transaction. Row security is
// switched off with it, which makes the database fail where it would otherwise hide rows from the lesser role.
const LEAVE_SUPERUSER = `SELECT pg_catalog.set_config('role', 'pg_read_all_data', true),
    pg_catalog.set_config('row_security', 'off', true)
  WHERE pg_catalog.current_setting('is_superuser') = 'on' AND pg_catalog.to_regrole('pg_read_all_data') IS NOT NULL`;

// COMMIT would run deferred triggers itself, but outside the statement's time limit.
const COMMIT = ['SET CONSTRAINTS ALL IMMEDIATE', 'COMMIT'];
const CONNECTION_LOST = /^(08|57P)/;
/** "Completion unknown", and failures of the server itself, which can strike after the commit is written. */
const COMMIT_IN_DOUBT = /^(40003|53|58|XX)/;

/** Runs each piece of work in a transaction of its own. Only a write's is ever committed. */
export class Transactions {
  readonly #pool: Pool;

  constructor(private readonly link: PostgresLink) {
    this.#pool = new Pool(link);
  }

  /** Rejects with a `PermitryError`, or with the driver's `DatabaseError` when the database refused the work. */
  async run<T>(options: TransactionOptions, work: (client: pg.PoolClient) => Promise<T>): Promise<T> {
    const { signal } = options;
    signal.throwIfAborted();
    const client = await this.#acquire(signal);
    let interruption: Promise<void> | undefined;
    const interrupt = () => void (interruption = this.#pool.interrupt(client));
    signal.addEventListener('abort', interrupt);
    let committing = false;
    let isReset = false;
    try {
      signal.throwIfAborted();
      await client.query(this.#begin(options));
      await options.recheck?.();
      signal.throwIfAborted();
      const result = await work(client);
      signal.throwIfAborted();
      committing = options.mode === 'write';
      if (committing) ({ isReset } = await endTransaction(client, COMMIT));
      return result;
    } catch (error) {
      const code = error instanceof pg.DatabaseError ? (error.code ?? '') : undefined;
      const refused = code !== undefined && !CONNECTION_LOST.test(code);
      if (committing && (!refused || COMMIT_IN_DOUBT.test(code)))
        throw new PermitryError(
          'outcome_unknown',
          'The connection or the database failed while the change was being committed. Check whether it was made before trying again.',
        );
      signal.throwIfAborted();
      throw refused ? error : nameConnectionFailure(error, this.link.settings);
    } finally {
      signal.removeEventListener('abort', interrupt);
      // A cancellation that is still on its way would stop whichever call got the socket next.
      if (interruption) void interruption.then(() => client.release(true));
      else if (isReset) client.release();
      else void this.#pool.release(client);
    }
  }

  #acquire(signal: AbortSignal): Promise<pg.PoolClient> {
    return new Promise((resolve, reject) => {
      const abandon = () => reject(signal.reason);
      signal.addEventListener('abort', abandon);
      this.#pool
        .acquire()
        .then((client) => (signal.aborted ? client.release() : resolve(client)))
        .catch((error: unknown) => reject(nameConnectionFailure(error, this.link.settings)))
        .finally(() => signal.removeEventListener('abort', abandon));
    });
  }

  #begin({ mode, timeoutMs }: TransactionOptions): string {
    const { readRole, searchPath } = this.link.settings;
    const restrict = readRole ? `SET LOCAL ROLE ${pg.escapeIdentifier(readRole)}` : LEAVE_SUPERUSER;
    return [
      mode === 'write' ? 'BEGIN' : 'BEGIN READ ONLY',
      `SET LOCAL statement_timeout = ${Math.ceil(timeoutMs)}`,
      // The database must read string constants as the parser that classified the statement did.
      'SET LOCAL standard_conforming_strings = on',
      'SET LOCAL DateStyle = ISO',
      'SET LOCAL bytea_output = hex',
      'SET LOCAL array_nulls = on',
      'SET LOCAL extra_float_digits = 3',
      searchPath && `SELECT pg_catalog.set_config('search_path', ${pg.escapeLiteral(searchPath)}, true)`,
      mode === 'read' && restrict,
    ]
      .filter(Boolean)
      .join('; ');
  }

  close(): Promise<void> {
    return this.#pool.close();
  }
}
