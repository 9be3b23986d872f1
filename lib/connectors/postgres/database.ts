import pg from 'pg';
import { distinctNames } from '@/lib/rules/column-names';
import { PermitryError } from '@/lib/rules/errors';
import type { JsonObject } from '@/lib/rules/json';
import type { OperationDefinition } from '@/lib/rules/operation-definition';
import type { CallRequest, CallResult } from '../connector';
import { dataResult, errorResult } from '../results';
import { readTables, type Table, type TableFilter } from './catalogue';
import { explainRefusal } from './failures';
import type { Inspection } from './inspect';
import type { PostgresLink } from './pool';
import { type RawRows, runStatement } from './protocol';
import type { Statement } from './statement';
import { type TransactionOptions, Transactions } from './transactions';
import { decodeValue, encodeValue, type PostgresType, TypeCatalogue } from './types';

const QUERY_CANCELED = '57014';

export class Database {
  readonly #transactions: Transactions;
  readonly #types = new TypeCatalogue();

  constructor(private readonly link: PostgresLink) {
    this.#transactions = new Transactions(link);
  }

  async test(signal: AbortSignal): Promise<void> {
    await this.#ask('read', signal, (client) => client.query('SELECT 1'));
  }

  tables(filter: TableFilter, signal: AbortSignal): Promise<Table[]> {
    return this.#ask('read', signal, (client) => readTables(client, filter));
  }

  async inspect(statement: Statement): Promise<Inspection> {
    // Calls never need the parser, which is a large WebAssembly module.
    const { inspectStatement } = await import('./inspect');
    const signal = AbortSignal.timeout(this.link.limits.testMs * 2);
    return inspectStatement(statement, (work) => this.#ask('catalogue', signal, work));
  }

  async call(
    { spec }: Pick<OperationDefinition<Statement>, 'spec'>,
    request: Pick<CallRequest, 'arguments' | 'access' | 'cancellation' | 'recheck'>,
  ): Promise<CallResult> {
    if (!spec?.compiled)
      throw new PermitryError('invalid_input', 'This operation has no statement. Edit and save it.');
    const { text, bindings } = spec.compiled;
    const given = new Map(Object.entries(request.arguments));
    const values = bindings.map(({ name, encoding }) => encodeValue(given.get(name), encoding));
    const { resultBytes, callMs, jsonDepth } = this.link.limits;
    const timeoutMs = Math.min(spec.timeoutSeconds * 1000, callMs);
    const bounds = { rows: spec.rowLimit, bytes: resultBytes, finish: request.access === 'write' };
    const options = {
      mode: request.access,
      timeoutMs,
      signal: request.cancellation.signal,
      recheck: () => request.recheck(),
    };
    let sentAt = Infinity;
    const resultOf = async (client: pg.PoolClient, raw: RawRows) => {
      const oids = raw.fields.map((field) => field.dataTypeID);
      return dataResult(present(raw, await this.#types.of(client, oids), jsonDepth));
    };
    try {
      const answer = await this.#transactions.run(options, async (client) => {
        sentAt = performance.now();
        const raw = await runStatement(client, text, values, bounds);
        return raw.hungUp ? raw : resultOf(client, raw);
      });
      if ('json' in answer) return answer;
      // Its types may have to be looked up, which takes another socket.
      return await this.#transactions.run(options, (client) => resultOf(client, answer));
    } catch (error) {
      if (!(error instanceof pg.DatabaseError)) throw error;
      // The same code says that someone at the database cancelled the statement.
      const timedOut = error.code === QUERY_CANCELED && performance.now() - sentAt >= timeoutMs;
      if (!timedOut) return errorResult(explainRefusal(error));
      return errorResult(
        `Timed out: the database stopped the statement, whose limit is ${timeoutMs / 1000} s. Nothing was changed. Ask for less, or raise the limit.`,
      );
    }
  }

  close(): Promise<void> {
    return this.#transactions.close();
  }

  async #ask<T>(
    mode: TransactionOptions['mode'],
    signal: AbortSignal,
    work: (client: pg.PoolClient) => Promise<T>,
  ) {
    try {
      return await this.#transactions.run({ mode, signal, timeoutMs: this.link.limits.testMs }, work);
    } catch (error) {
      throw error instanceof pg.DatabaseError
        ? new PermitryError('invalid_input', explainRefusal(error))
        : error;
    }
  }
}

function present(
  { fields, rows, cutBy, commandTag }: RawRows,
  types: PostgresType[],
  jsonDepth: number,
): JsonObject {
  const names = distinctNames(fields.map((field) => field.name));
  const changed = /^(?:INSERT \d+|UPDATE|DELETE|MERGE) (\d+)$/.exec(commandTag)?.[1];
  const cell = (text: string | null, type: PostgresType | undefined) =>
    text === null || !type ? null : decodeValue(text, type, jsonDepth);
  const why = cutBy === 'rows' ? "this operation's row limit" : 'the size limit of a result';
  return {
    rows: rows.map((row) =>
      Object.fromEntries(row.map((text, index) => [names[index], cell(text, types[index])])),
    ),
    rowCount: rows.length,
    ...(changed !== undefined && { rowsChanged: Number(changed) }),
    truncated: cutBy !== undefined,
    ...(cutBy && { note: `The result was cut after ${rows.length} rows by ${why}. There are more.` }),
  };
}
