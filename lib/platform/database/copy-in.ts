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
