import { hasSqlDetails, parse, scan, type ScanToken } from 'libpg-query';
import { PermitryError, messageOf } from '@/lib/rules/errors';
import { isJsonObject } from '@/lib/rules/json';

export interface QualifiedName {
  schema: string | null;
  name: string;
}

/** What a statement does and refers to, by PostgreSQL's own parser. */
export interface Outline {
  /** Why it is a write on its face, if it is. */
  writes: string | undefined;
  functions: QualifiedName[];
  /** Names after a dot. Where there is no such column, `invoice.total` calls `total(invoice)`. */
  fields: string[];
  /** Whether something other than a row may stand before such a dot. */
  hasFieldsOfValues: boolean;
  operators: QualifiedName[];
  relations: QualifiedName[];
  /** By bare name: all that it reads or writes, and all that it calls. */
  tables: string[];
  routines: string[];
}

const WRITES = new Map([
  ['InsertStmt', 'inserts rows'],
  ['UpdateStmt', 'updates rows'],
  ['DeleteStmt', 'deletes rows'],
  ['MergeStmt', 'merges rows'],
  ['CallStmt', 'calls a procedure'],
  ['LockingClause', 'locks rows'],
]);

export const invalidSql = (message: string) =>
  new PermitryError('invalid_input', message, { fields: { sql: message } });

/** Turns each `:name` into `$n`. Strings, comments, casts and array slices are left alone. */
export async function numberParameters(sql: string): Promise<{ text: string; names: string[] }> {
  if (sql.includes('\0')) throw invalidSql('The statement holds a zero byte. Remove it.');
  if (/[\u00a0\u200b\u202f\ufeff‘’“”]/.test(sql)) await refuseTypography(sql);
  const tokens = await tokensOf(sql);
  // Token offsets count bytes.
  const bytes = Buffer.from(sql);
  const names: string[] = [];
  const brackets: string[] = [];
  let text = '';
  let copied = 0;
  for (const [index, token] of tokens.entries()) {
    if (token.tokenName === 'PARAM') throw invalidSql(`Give ${token.text} a name, such as :customer_id.`);
    const before = tokens[index - 1]?.text ?? '';
    const next = tokens[index + 1];
    if (token.text === '(' || token.text === '[') brackets.push(token.text);
    if (token.text === ')' || token.text === ']') brackets.pop();
    if (token.text !== ':' || next?.start !== token.end || !/^[a-z_]\w{0,63}$/i.test(next.text)) continue;
    const isSlice = brackets.at(-1) === '[' && /[\w")\]]$/.test(before);
    if (isSlice) continue;
    if (!names.includes(next.text)) names.push(next.text);
    const gap = /\w$/.test(before) && tokens[index - 1]?.end === token.start ? ' ' : '';
    text += `${bytes.toString('utf8', copied, token.start)}${gap}$${names.indexOf(next.text) + 1}`;
    copied = next.end;
  }
  return { text: text + bytes.toString('utf8', copied), names };
}

async function tokensOf(sql: string): Promise<ScanToken[]> {
  try {
    return (await scan(sql)).tokens;
  } catch {
    throw invalidSql('The statement cannot be read. Look for a quote or comment that is never closed.');
  }
}

/** PostgreSQL takes these for letters, and its own message would not show what is wrong. */
async function refuseTypography(sql: string): Promise<void> {
  const word = (await tokensOf(sql)).find(
    ({ tokenName, text }) =>
      tokenName === 'IDENT' && !text.startsWith('"') && /[\u00a0\u200b\u202f\ufeff‘’“”]/.test(text),
  );
  if (word)
    throw invalidSql(`There is a curly quote or an invisible space in «${word.text}». Type it again.`);
}

export async function outline(text: string): Promise<Outline> {
  const { stmts = [] } = await parse(text).catch((error: unknown) => {
    const line = hasSqlDetails(error)
      ? ` on line ${lineAt(text, error.sqlDetails?.cursorPosition ?? 0)}`
      : '';
    throw invalidSql(`The statement cannot be read: ${messageOf(error)}${line}.`);
  });
  if (stmts.length !== 1)
    throw invalidSql(`An operation is exactly one statement, and this has ${stmts.length}.`);
  const [kind = ''] = Object.keys(stmts[0]?.stmt ?? {});
  if (kind !== 'SelectStmt' && !WRITES.has(kind))
    throw invalidSql('An operation is a SELECT, INSERT, UPDATE, DELETE, MERGE or CALL statement.');

  const found: Outline = {
    writes: undefined,
    functions: [],
    fields: [],
    hasFieldsOfValues: false,
    operators: [],
    relations: [],
    tables: [],
    routines: [],
  };
  const pending: unknown[] = [stmts];
  for (const node of pending) {
    if (typeof node !== 'object' || node === null) continue;
    for (const [key, child] of Object.entries(node)) {
      pending.push(child);
      found.writes ??= WRITES.get(key);
      if (key === 'intoClause')
        throw invalidSql('SELECT INTO creates a table, which an operation may not do.');
      if (!isJsonObject(child)) continue;
      if (typeof child.relname === 'string') found.tables.push(child.relname);
      if (child.funcname) found.routines.push(qualifiedName(child.funcname).name);
      if (key === 'FuncCall') found.functions.push(qualifiedName(child.funcname));
      if (key === 'A_Expr') found.operators.push(qualifiedName(child.name));
      if (key === 'SubLink' && child.operName) found.operators.push(qualifiedName(child.operName));
      if (key === 'ColumnRef') found.fields.push(...wordsOf(child.fields).slice(1));
      if (key === 'A_Indirection') found.fields.push(...wordsOf(child.indirection));
      if (key === 'A_Indirection' || key === 'RangeFunction') found.hasFieldsOfValues = true;
      if (key === 'RangeVar')
        found.relations.push({
          schema: typeof child.schemaname === 'string' ? child.schemaname : null,
          name: String(child.relname),
        });
    }
  }
  return found;
}

const wordsOf = (nodes: unknown) =>
  (nodes as { String?: { sval: string } }[]).flatMap((node) => node.String?.sval ?? []);

function qualifiedName(nodes: unknown): QualifiedName {
  const parts = wordsOf(nodes);
  return { schema: parts.at(-2) ?? null, name: parts.at(-1) ?? '' };
}

function lineAt(text: string, position: number): number {
  return text.slice(0, position).split('\n').length;
}
