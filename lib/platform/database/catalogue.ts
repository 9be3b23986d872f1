import type { PoolClient } from 'pg';
import { PermitryError } from '@/lib/rules/errors';
import { appliedNames, readMigrations } from './migrations';

export interface TableShape {
  name: string;
  columns: string[];
}

/** What the database says that it holds, so that a new table or column needs no work here. */
export interface Catalogue {
  migrations: string[];
  tables: TableShape[];
  /** The last number that each has given out. */
  sequences: Record<string, string>;
}

/** Every table in the schema, Permitry's or not. */
export async function readTables(client: PoolClient): Promise<TableShape[]> {
  const { rows } = await client.query<TableShape>(`
    SELECT relname AS name, array_agg(attname::text ORDER BY attnum) AS columns
    FROM pg_class
    JOIN pg_namespace ON pg_namespace.oid = relnamespace AND nspname = current_schema()
    JOIN pg_attribute ON attrelid = pg_class.oid AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
    WHERE relkind = 'r' GROUP BY relname ORDER BY relname`);
  return rows;
}

export async function readCatalogue(client: PoolClient): Promise<Catalogue> {
  const everyTable = await readTables(client);
  if (!everyTable.some(({ name }) => name === '_Migration')) {
    throw new PermitryError('not_found', 'This database holds no install of Permitry. Check DATABASE_URL.');
  }
  const migrations = await appliedNames(client);
  const applied = readMigrations().filter(({ name }) => migrations.includes(name));
  if (applied.length < migrations.length) {
    throw new PermitryError('conflict', 'A newer release has upgraded this database. Use that release.');
  }
  // A database may be shared with other software, whose tables no migration names.
  const tables = everyTable.filter(({ name }) => applied.some(({ sql }) => sql.includes(`"${name}"`)));
  const sequences = await client.query<{ name: string; last: string }>(`
    SELECT sequencename AS name, last_value::text AS last FROM pg_sequences
    WHERE schemaname = current_schema() AND last_value IS NOT NULL`);
  const owned = sequences.rows.filter(({ name }) =>
    tables.some((table) => name.startsWith(`${table.name}_`)),
  );
  return { migrations, tables, sequences: Object.fromEntries(owned.map(({ name, last }) => [name, last])) };
}
