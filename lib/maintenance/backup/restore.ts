import type { Readable } from 'node:stream';
import { escapeIdentifier, type PoolClient } from 'pg';
import type { Config } from '@/lib/platform/config';
import { openSealer } from '@/lib/platform/credentials/keyring';
import { readCatalogue, readTables, type TableShape } from '@/lib/platform/database/catalogue';
import { copyIn, runCopy, textRows } from '@/lib/platform/database/copy-in';
import { applyMissing, beginSchemaChange, readMigrations } from '@/lib/platform/database/migrations';
import type { Engine } from '@/lib/platform/database/types';
import type { Log } from '@/lib/platform/log';
import { isPermitryError, messageOf, PermitryError } from '@/lib/rules/errors';
import type { Header } from './format';
import { fromNewerRelease, parseRow, readBackup } from './read';

/**
 * Builds the schema as the backup knew it, fills it, and applies the migrations that came since. It is one
 * transaction, which commits only if the file was whole and the config has its keys.
 */
export async function restoreBackup({ pool }: Engine, file: Readable, config: Config, log: Log) {
  const client = await pool.connect();
  try {
    await beginSchemaChange(client);
    await refuseUnlessEmpty(client);
    const restored = await load(client, file, log);
    await applyMissing(client, log, readMigrations());
    await openSealer(config, client);
    await client.query('COMMIT');
    client.release();
    return restored;
  } catch (error) {
    // Dropping the connection rolls the transaction back.
    client.release(true);
    const reason = isPermitryError(error) ? error.message : `The database answered: ${messageOf(error)}.`;
    throw new PermitryError(
      isPermitryError(error) ? error.code : 'unavailable',
      `Nothing was restored. ${reason}`,
    );
  } finally {
    file.destroy();
  }
}

async function refuseUnlessEmpty(client: PoolClient): Promise<void> {
  if ((await readTables(client)).length === 0) return;
  throw new PermitryError(
    'conflict',
    'The database is not empty. Restore into a new PERMITRY_DATA_DIR or a new PostgreSQL database, before Permitry first starts on it.',
  );
}

async function load(client: PoolClient, file: Readable, log: Log) {
  let prepared: Awaited<ReturnType<typeof prepare>> | undefined;
  const restored = { rows: 0, takenAt: '' };
  for await (const piece of readBackup(file)) {
    if ('header' in piece) {
      prepared = await prepare(client, piece.header, log);
      restored.takenAt = piece.header.takenAt;
    } else {
      const table = prepared?.tables.find(({ name }) => name === piece.table);
      await runCopy(client, copyIn(copyInto(table, piece), textRows(piece.rows.map(parseRow))));
      restored.rows += piece.rows.length;
    }
  }
  await prepared?.finish();
  return restored;
}

/** Leaves empty tables that take rows in any order and as they are: no foreign keys and no triggers until `finish`. */
async function prepare(client: PoolClient, header: Header, log: Log) {
  const migrations = readMigrations().filter(({ name }) => header.migrations.includes(name));
  if (migrations.length < header.migrations.length) throw fromNewerRelease(header);
  await applyMissing(client, log, migrations);
  const { tables } = await readCatalogue(client);
  const names = tables.map(({ name }) => escapeIdentifier(name));
  const { rows: foreignKeys } = await client.query<{ drop: string; add: string }>(
    `SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname) AS drop,
       format('ALTER TABLE %s ADD CONSTRAINT %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid)) AS add
     FROM pg_constraint WHERE contype = 'f' AND conrelid = ANY($1::regclass[])`,
    [names],
  );
  // Building an index over all its rows is quicker than adding them one by one.
  const { rows: indexes } = await client.query<{ drop: string; add: string }>(
    `SELECT format('DROP INDEX %s', indexrelid::regclass) AS drop, pg_get_indexdef(indexrelid) AS add FROM pg_index
     WHERE indrelid = ANY($1::regclass[]) AND NOT EXISTS (SELECT FROM pg_constraint WHERE conindid = indexrelid)`,
    [names],
  );
  const removed = [...foreignKeys, ...indexes];
  const triggers = (verb: string) => names.map((name) => `ALTER TABLE ${name} ${verb} TRIGGER USER`);
  await client.query(
    [...removed.map(({ drop }) => drop), ...triggers('DISABLE'), `TRUNCATE ${names.join()}`].join(';'),
  );
  for (const [name, last] of Object.entries(header.sequences)) {
    await client.query('SELECT setval($1::regclass, $2)', [escapeIdentifier(name), last]);
  }
  const finishing = [...removed.map(({ add }) => add), ...triggers('ENABLE'), `ANALYZE ${names.join()}`];
  return { tables, finish: () => client.query(finishing.join(';')) };
}

/** The names must be the catalogue's, so nothing in the file becomes SQL. */
function copyInto(table: TableShape | undefined, piece: { table: string; columns: string[] }): string {
  if (!table || table.columns.toSorted().join() !== piece.columns.toSorted().join()) {
    throw new PermitryError(
      'unreadable',
      `The backup's table ${piece.table} does not match its migrations. Was the schema changed by hand?`,
    );
  }
  return `COPY ${escapeIdentifier(table.name)} (${piece.columns.map(escapeIdentifier).join()}) FROM STDIN`;
}
