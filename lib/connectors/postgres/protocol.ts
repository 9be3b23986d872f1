import type { ClientBase, Connection, FieldDef } from 'pg';
import { PermitryError } from '@/lib/rules/errors';

// Every exchange uses the extended protocol, in which the database itself refuses a second statement.

export interface Shape {
  parameterTypes: number[];
  fields: FieldDef[];
}

export interface RawRows {
  fields: FieldDef[];
  rows: (string | null)[][];
  /** Which limit cut the rows short. */
  cutBy: 'rows' | 'size' | undefined;
  /** Such as `UPDATE 3`. */
  commandTag: string;
  /** The socket was closed to stop rows that would only be dropped. */
  hungUp?: true;
}

export interface Bounds {
  rows: number;
  bytes: number;
  /** A write must run to its end, even when its rows are no longer kept. */
  finish: boolean;
}

/** Dropping this much of a read's rows costs about as much as a new socket. */
const MOST_DROPPED_BYTES = 1024 * 1024;

const ignore = () => {};

/** Asks for a statement's parameter and column types without running it. */
export function describeStatement(client: ClientBase, text: string): Promise<Shape> {
  const shape: Shape = { parameterTypes: [], fields: [] };
  const onParameters = (message: { dataTypeIDs: number[] }) => (shape.parameterTypes = message.dataTypeIDs);
  let stopListening = ignore;
  return new Promise<Shape>((resolve, reject) => {
    client.query({
      submit(connection: Connection) {
        connection.on('parameterDescription', onParameters);
        stopListening = () => connection.off('parameterDescription', onParameters);
        connection.parse({ name: '', text, types: [] }, true);
        connection.describe({ type: 'S', name: '' }, true);
        connection.sync();
      },
      handleRowDescription: ({ fields }: Pick<Shape, 'fields'>) => (shape.fields = fields),
      handleError: reject,
      handleReadyForQuery: () => resolve(shape),
    });
  }).finally(() => stopListening());
}

/** Runs a statement in one round trip, keeping its rows as the text that the database sent. */
export function runStatement(
  client: ClientBase,
  text: string,
  values: (string | null)[],
  bounds: Bounds,
): Promise<RawRows> {
  const result: RawRows = { fields: [], rows: [], cutBy: undefined, commandTag: '' };
  // A row's JSON is sent on twice, as structured content and as text, where escaping can double it.
  let room = bounds.bytes / 3;
  let namesLength = 0;
  let bytesOfRow = 0;
  let droppedBytes = 0;
  let stopListening = ignore;
  return new Promise<RawRows>((resolve, reject) => {
    const tooLarge = () =>
      reject(
        new PermitryError(
          'result_too_large',
          `One row is larger than a result may be. ${bounds.finish ? 'Nothing was changed. Return' : 'Select'} less of it.`,
        ),
      );
    const settle = () =>
      result.cutBy && result.rows.length === 0 && !bounds.finish ? tooLarge() : resolve(result);
    client.query({
      submit(connection: Connection) {
        const { stream } = connection;
        const onData = (chunk: Buffer) => {
          if (result.cutBy && !bounds.finish && (droppedBytes += chunk.length) > MOST_DROPPED_BYTES) {
            result.hungUp = true;
            settle();
            stream.destroy();
          } else if ((bytesOfRow += chunk.length) > bounds.bytes + 65_536) {
            // The driver holds a whole row in memory before it hands it over.
            tooLarge();
            stream.destroy();
          }
        };
        const onNotice = () => (bytesOfRow = 0);
        stream.prependListener('data', onData);
        connection.on('notice', onNotice);
        stopListening = () => {
          stream.off('data', onData);
          connection.off('notice', onNotice);
        };
        stream.cork();
        connection.parse({ name: '', text, types: [] }, true);
        connection.bind({ values }, true);
        connection.describe({ type: 'P', name: '' }, true);
        connection.execute({ rows: String(bounds.finish ? 0 : bounds.rows + 1) }, true);
        connection.sync();
        stream.uncork();
      },
      handleRowDescription({ fields }: Pick<Shape, 'fields'>) {
        result.fields = fields;
        namesLength = fields.reduce((sum, field) => sum + field.name.length + 8, 0);
      },
      handleDataRow({ fields }: { fields: (string | null)[] }) {
        bytesOfRow = 0;
        if (result.cutBy) return;
        if (result.rows.length === bounds.rows) result.cutBy = 'rows';
        else if ((room -= Buffer.byteLength(JSON.stringify(fields)) + namesLength) < 0) result.cutBy = 'size';
        else result.rows.push(fields);
      },
      handleCommandComplete: (message: { text: string }) => (result.commandTag = message.text),
      handlePortalSuspended: ignore,
      handleEmptyQuery: ignore,
      handleError: reject,
      handleReadyForQuery: settle,
    });
  }).finally(() => stopListening());
}

const RESET = [
  'DISCARD ALL',
  // Behind a pooler these two were set, not given at start-up, so they were discarded as well.
  "SET client_encoding = 'UTF8'",
  "SET application_name = 'permitry'",
];

/**
 * Runs the statements that end a transaction, then resets the session, and tells whether the reset worked. All of it
 * precedes one Sync, because a pooler may hand the session to someone else after that.
 */
export function endTransaction(client: ClientBase, ending: string[]): Promise<{ isReset: boolean }> {
  let completed = 0;
  return new Promise((resolve, reject) => {
    client.query({
      submit(connection: Connection) {
        connection.stream.cork();
        for (const text of [...ending, ...RESET]) {
          connection.parse({ name: '', text, types: [] }, true);
          connection.bind({}, true);
          connection.execute({}, true);
        }
        connection.sync();
        connection.stream.uncork();
      },
      handleCommandComplete: () => completed++,
      handleError: (error: Error) =>
        completed < ending.length ? reject(error) : resolve({ isReset: false }),
      handleReadyForQuery: () => resolve({ isReset: true }),
    });
  });
}
