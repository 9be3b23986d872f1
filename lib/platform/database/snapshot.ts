import { escapeIdentifier, escapeLiteral, type Pool, type PoolClient } from 'pg';
import { PermitryError } from '@/lib/rules/errors';
import { type Catalogue, readCatalogue, type TableShape } from './catalogue';
import type { Engine } from './types';

/**
 * Large tables whose rows are never updated, so that the embedded database need not copy them aside.
 * Whatever deletes from one must first ask `isSnapshotOpen`.
 */
const ONLY_ADDED_TO = new Set(['AuditRecord', 'KnowledgePassage']);
const PAGES_AT_ONCE = 16;
/** Making a table takes longer than turning this much into text, so smaller tables share one copy. */
const OWN_COPY_BYTES = 128 * 1024;
/** In a schema of its own, so that one left by a crash is no part of the install. */
const COPY = 'snapshot.small_tables';
export const DROP_COPIES = 'DROP SCHEMA IF EXISTS snapshot CASCADE';

const embeddedSnapshots = new WeakSet<Pool>();

/** Ask in the transaction that deletes, or with no `await` before the statement. */
export const isSnapshotOpen = ({ pool }: Pick<Engine, 'pool'>) => embeddedSnapshots.has(pool);

/** The whole database as it was at one moment. */
export interface Snapshot extends Catalogue {
  /** A few at a time. Each row is a JSON array of its columns in PostgreSQL's text form. */
  rows(table: TableShape): AsyncIterable<string[]>;
  close(): Promise<void>;
}

export function openSnapshot(engine: Pick<Engine, 'pool' | 'embedded'>): Promise<Snapshot> {
  return engine.embedded ? copiedAside(engine.pool) : inOneTransaction(engine.pool);
}

function rowText({ columns }: TableShape): string {
  return `array_to_json(ARRAY[${columns.map((name) => `${escapeIdentifier(name)}::text`).join()}])::text`;
}

interface Pages {
  first: number;
  last: number;
}

/** Goes by page, which needs no key and keeps every statement short. */
async function* readPages(db: Pool | PoolClient, select: string, { first, last }: Pages) {
  for (let page = first; page <= last; page += PAGES_AT_ONCE) {
    const { rows } = await db.query<{ text: string }>(
      `${select} AND ctid >= '(${page},0)' AND ctid < '(${page + PAGES_AT_ONCE},0)'`,
    );
    if (rows.length > 0) yield rows.map(({ text }) => text);
  }
}

async function* readTable(
  db: Pool | PoolClient,
  table: TableShape,
  { condition = 'true', name = escapeIdentifier(table.name) } = {},
) {
  const { rows } = await db.query<Pages>(
    `SELECT 0 AS first, (pg_relation_size($1::regclass) / current_setting('block_size')::int)::int - 1 AS last`,
    [name],
  );
  for (const pages of rows)
    yield* readPages(db, `SELECT ${rowText(table)} AS text FROM ${name} WHERE ${condition}`, pages);
}

const ownCopyOf = ({ name }: TableShape) => `snapshot.${escapeIdentifier(name)}`;

async function* readCopy(pool: Pool, { name }: TableShape, places: (Pages & { name: string })[]) {
  const pages = places.find((place) => place.name === name);
  if (pages) yield* readPages(pool, `SELECT text FROM ${COPY} WHERE name = ${escapeLiteral(name)}`, pages);
}

async function inOneTransaction(pool: Pool): Promise<Snapshot> {
  const client = await pool.connect();
  // Dropping the connection ends its transaction, whatever state that is in.
  const close = async () => client.release(true);
  try {
    await client.query(`
      BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;
      SET LOCAL DateStyle = ISO;
      SET LOCAL idle_in_transaction_session_timeout = '5min'`);
    return {
      ...(await readCatalogue(client)),
      rows: (table) => readTable(client, table),
      close,
    };
  } catch (error) {
    await close();
    throw error;
  }
}

/**
 * A transaction would hold the one session, and calls with it, until the last byte was sent. So the tables that change
 * are copied in one short transaction, and the others are read later without the rows that came after it.
 */
async function copiedAside(pool: Pool): Promise<Snapshot> {
  if (embeddedSnapshots.has(pool)) {
    throw new PermitryError('conflict', 'Another backup is being taken. Try again when it has finished.');
  }
  embeddedSnapshots.add(pool);
  async function close() {
    await pool.query(DROP_COPIES).finally(() => embeddedSnapshots.delete(pool));
  }
  const { catalogue, moment, places, large } = await copyChangingTables(pool).catch(
    async (error: unknown) => {
      await close();
      throw error;
    },
  );
  return {
    ...catalogue,
    rows(table) {
      if (ONLY_ADDED_TO.has(table.name))
        return readTable(pool, table, { condition: `age(xmin) > age('${moment}'::xid)` });
      return large.has(table.name)
        ? readTable(pool, table, { name: ownCopyOf(table) })
        : readCopy(pool, table, places);
    },
    close,
  };
}

async function copyChangingTables(pool: Pool) {
  const client = await pool.connect();
  try {
    await client.query(`BEGIN; ${DROP_COPIES}; CREATE SCHEMA snapshot`);
    const catalogue = await readCatalogue(client);
    const changing = catalogue.tables.filter(({ name }) => !ONLY_ADDED_TO.has(name));
    const large = await largeAmong(client, changing);
    for (const table of changing.filter(({ name }) => large.has(name)))
      await client.query(
        `CREATE UNLOGGED TABLE ${ownCopyOf(table)} AS TABLE ${escapeIdentifier(table.name)}`,
      );
    const copies = changing
      .filter(({ name }) => !large.has(name))
      .map(
        (table) =>
          `SELECT ${escapeLiteral(table.name)}, ${rowText(table)} FROM ${escapeIdentifier(table.name)}`,
      );
    await client.query(`CREATE UNLOGGED TABLE ${COPY} (name, text) AS ${copies.join(' UNION ALL ')}`);
    const { rows: places } = await client.query<Pages & { name: string }>(`
      SELECT name, (min(ctid)::text::point)[0] AS first, (max(ctid)::text::point)[0] AS last FROM ${COPY} GROUP BY name`);
    const { rows } = await client.query<{ id: string }>('SELECT pg_current_xact_id()::xid::text AS id');
    await client.query('COMMIT');
    client.release();
    return { catalogue, places, large, moment: rows[0]?.id };
  } catch (error) {
    client.release(true);
    throw error;
  }
}

async function largeAmong(client: PoolClient, tables: TableShape[]): Promise<Set<string>> {
  const { rows } = await client.query<{ name: string }>(
    `SELECT name FROM unnest($1::text[]) AS name WHERE pg_table_size(quote_ident(name)) > ${OWN_COPY_BYTES}`,
    [tables.map(({ name }) => name)],
  );
  return new Set(rows.map(({ name }) => name));
}
