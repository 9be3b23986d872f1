import type { ClientBase } from 'pg';
import { type Outline, outline } from './parse-sql';

const WANTED = 'pg_catalog.json_to_recordset($1) AS wanted(schema text, name text, of_value boolean)';
const IN_SCHEMA = `CASE WHEN wanted.schema IS NULL THEN n.nspname = ANY (pg_catalog.current_schemas(true))
  ELSE n.nspname = wanted.schema END`;

// By name, so one volatile overload makes every call of that name a write. An aggregate is always recorded as
// immutable, whatever the functions that it runs.
const VOLATILE_FUNCTION = `SELECT p.proname AS name FROM ${WANTED}
  JOIN pg_catalog.pg_proc p ON p.proname = wanted.name
  JOIN pg_catalog.pg_namespace n ON n.oid = p.pronamespace AND ${IN_SCHEMA}
  LEFT JOIN pg_catalog.pg_aggregate a ON a.aggfnoid = p.oid
  JOIN pg_catalog.pg_proc run ON run.provolatile = 'v'
    AND run.oid IN (p.oid, a.aggtransfn, a.aggfinalfn, a.aggcombinefn, a.aggmtransfn, a.aggminvtransfn, a.aggmfinalfn)`;

const VOLATILE_FIELD = `${VOLATILE_FUNCTION}
  JOIN pg_catalog.pg_type t ON t.oid = p.proargtypes[0] AND p.pronargs - p.pronargdefaults <= 1
    AND (wanted.of_value OR t.typtype IN ('c', 'd', 'p'))`;

const VOLATILE_OPERATOR = `SELECT p.proname AS name FROM ${WANTED}
  JOIN pg_catalog.pg_operator o ON o.oprname = wanted.name
  JOIN pg_catalog.pg_proc p ON p.oid = o.oprcode AND p.provolatile = 'v'
  JOIN pg_catalog.pg_namespace n ON n.oid = o.oprnamespace AND ${IN_SCHEMA} LIMIT 1`;

const VIEWS = `SELECT c.oid::regclass::text AS name, pg_catalog.pg_get_viewdef(c.oid) AS sql FROM ${WANTED}
  JOIN pg_catalog.pg_class c ON c.relname = wanted.name AND c.relkind = 'v'
  JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace AND ${IN_SCHEMA}`;

/** Why the statement is a write, looking through the views that it reads. Undefined for a read. */
export async function reasonItWrites(
  client: ClientBase,
  statement: Outline,
  seenViews = new Set<string>(),
): Promise<string | undefined> {
  if (statement.writes) return statement.writes;
  const lookUp = async <Row extends object>(query: string, names: unknown[]) =>
    names.length === 0 ? [] : (await client.query<Row>(query, [JSON.stringify(names)])).rows;

  const fields = [...new Set(statement.fields)].map((name) => ({
    name,
    of_value: statement.hasFieldsOfValues,
  }));
  const [volatile] = [
    ...(await lookUp<{ name: string }>(VOLATILE_FUNCTION, statement.functions)),
    ...(await lookUp<{ name: string }>(VOLATILE_FIELD, fields)),
    ...(await lookUp<{ name: string }>(VOLATILE_OPERATOR, statement.operators)),
  ];
  if (volatile) return `calls the volatile function ${volatile.name}`;

  for (const view of await lookUp<{ name: string; sql: string }>(VIEWS, statement.relations)) {
    if (seenViews.has(view.name)) continue;
    seenViews.add(view.name);
    const reason = await reasonItWrites(client, await outline(view.sql), seenViews);
    if (reason) return `reads the view ${view.name}, which ${reason}`;
  }
  return undefined;
}
