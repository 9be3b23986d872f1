import pg from 'pg';

/** What `pg` has for COPY and its types leave out. */
interface CopyConnection extends pg.Connection {
  sendCopyFromChunk(bytes: Buffer): void;
  endCopyFrom(): void;
}

/**
 * A query that ends in `COPY … FROM STDIN`, sent together with its data. That saves a round trip, and the embedded
 * database could not wait for more in the middle of a statement. A server that refuses the query skips the data.
 */
export function copyIn(text: string, bytes: Buffer, settings?: { query_timeout?: number }): pg.QueryConfig {
  const query = new pg.Query(text);
  return Object.assign(query, settings, {
    text,
    submit(connection: CopyConnection) {
      connection.stream.cork();
      connection.query(text);
      connection.sendCopyFromChunk(bytes);
      connection.endCopyFrom();
      connection.stream.uncork();
    },
    handleCopyInResponse() {},
  });
}

/** Runs it on a connection that is lent out. Given a query of this kind, `pg` answers only by callback. */
export function runCopy(client: pg.PoolClient, query: pg.QueryConfig): Promise<void> {
  return new Promise((resolve, reject) => {
    client.query(query, (error: Error | null) => (error ? reject(error) : resolve()));
  });
}

const ESCAPES: Record<string, string> = { '\\': '\\\\', '\t': '\\t', '\n': '\\n', '\r': '\\r' };
const field = (value: string | null) =>
  value?.replace(/[\\\t\n\r]/g, (found) => ESCAPES[found] ?? '') ?? '\\N';

/** The data of a `COPY` in its text format. */
export const textRows = (rows: (string | null)[][]) =>
  Buffer.from(rows.map((row) => `${row.map(field).join('\t')}\n`).join(''));
