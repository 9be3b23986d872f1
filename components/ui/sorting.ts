export type SortValue = string | number | null | undefined;

export interface Sortable<Row> {
  header: unknown;
  /** Lets people sort by this column. Its header must be text, which names it in the address. */
  sortBy?: (row: Row) => SortValue;
}

const collator = new Intl.Collator('en', { numeric: true });

export const sortKeyOf = <Row>({ header, sortBy }: Sortable<Row>) =>
  sortBy && typeof header === 'string' ? header.toLowerCase().replaceAll(' ', '-') : undefined;

/** `sort` is a column's key, with `-` before it for descending. */
export function directionOf(key: string | undefined, sort: string | null) {
  if (key === undefined) return undefined;
  if (sort === key) return 'ascending';
  return sort === `-${key}` ? 'descending' : undefined;
}

/** Ascending, descending, then the list's own order again. */
export const nextSort = (key: string, sort: string | null) =>
  ({ none: key, ascending: `-${key}`, descending: null })[directionOf(key, sort) ?? 'none'];

/** Rows without a value come last either way. A `sort` that names no column changes nothing. */
export function sorted<Row>(rows: readonly Row[], columns: readonly Sortable<Row>[], sort: string | null) {
  const valueOf = columns.find((column) => directionOf(sortKeyOf(column), sort))?.sortBy;
  if (!valueOf) return rows;
  const sign = sort?.startsWith('-') ? -1 : 1;
  return rows.toSorted((first, second) => {
    const [a, b] = [valueOf(first) ?? null, valueOf(second) ?? null];
    if (a === null || b === null) return Number(a === null) - Number(b === null);
    return sign * (typeof a === 'number' && typeof b === 'number' ? a - b : collator.compare(`${a}`, `${b}`));
  });
}
