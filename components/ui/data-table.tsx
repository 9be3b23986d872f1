'use client';

import { ArrowDown, ArrowUp, ChevronsUpDown } from 'lucide-react';
import { useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { cn } from './cn';
import { PageLink } from './page-link';
import { directionOf, nextSort, type Sortable, sorted, sortKeyOf } from './sorting';

export interface Column<Row> extends Sortable<Row> {
  header: ReactNode;
  cell: (row: Row) => ReactNode;
  /** For a column of buttons: only screen readers get its header. */
  hideHeader?: boolean;
  /** Left out on a narrow screen. */
  secondary?: boolean;
  align?: 'right';
  className?: string;
}

interface DataTableProps<Row> {
  label: string;
  columns: readonly Column<Row>[];
  rows: readonly Row[];
  rowKey: (row: Row) => string | number;
  /** Either of these makes the whole row open something. The first cell must then hold no control. */
  rowHref?: (row: Row) => string;
  onRowClick?: (row: Row) => void;
  isSelected?: (row: Row) => boolean;
  /** Shown in place of the table when there are no rows. */
  empty?: ReactNode;
  /** Such as a `ShowMore` button. */
  footer?: ReactNode;
  /** Its header stays in view. Only for columns that fit a wide screen. */
  long?: boolean;
  /** Where the address keeps the order. A second sortable table on a page needs a name of its own. */
  sortParameter?: string;
  /** The list has more rows than these, so it offers no sorting: the first row in order may be missing. */
  partial?: boolean;
}

const COVERS_ROW =
  'block w-full text-left outline-none after:absolute after:inset-0 focus-visible:after:outline-2 focus-visible:after:-outline-offset-2 focus-visible:after:outline-accent';

const cellStyle = <Row,>(column: Column<Row>) =>
  cn(
    'px-3 first:pl-4 last:pr-4 sm:first:pl-5 sm:last:pr-5',
    column.secondary && 'max-md:hidden',
    column.align === 'right' && 'text-right tabular-nums',
    column.className,
  );

const SORT_ICONS = { ascending: ArrowUp, descending: ArrowDown, none: ChevronsUpDown };

export function DataTable<Row>({
  label,
  columns,
  rows,
  rowKey,
  rowHref,
  onRowClick,
  isSelected,
  empty,
  footer,
  long,
  sortParameter = 'sort',
  partial,
}: DataTableProps<Row>) {
  const [sort, setSort] = useQueryState(sortParameter);
  if (rows.length === 0 && empty) return empty;

  function heading(column: Column<Row>, index: number) {
    const key = partial ? undefined : sortKeyOf(column);
    const direction = directionOf(key, sort);
    const Icon = SORT_ICONS[direction ?? 'none'];
    return (
      <th
        key={index}
        scope="col"
        aria-sort={direction}
        className={cn(cellStyle(column), 'h-9 font-sans text-xs font-medium text-muted')}
      >
        {key ? (
          <button
            type="button"
            onClick={() => void setSort(nextSort(key, sort))}
            className={cn(
              'inline-flex h-6 items-center gap-1 rounded-sm hover:text-ink',
              column.align === 'right' && 'flex-row-reverse',
              direction && 'text-ink',
            )}
          >
            {column.header}
            <Icon className={cn('size-3', !direction && 'opacity-50')} />
          </button>
        ) : (
          <span className={cn(column.hideHeader && 'sr-only')}>{column.header}</span>
        )}
      </th>
    );
  }

  function opener(row: Row, content: ReactNode) {
    if (rowHref)
      return (
        <PageLink href={rowHref(row)} className={COVERS_ROW}>
          {content}
        </PageLink>
      );
    if (onRowClick)
      return (
        <button type="button" onClick={() => onRowClick(row)} className={COVERS_ROW}>
          {content}
        </button>
      );
    return content;
  }

  return (
    <div data-frame className="min-w-0 overflow-clip rounded-xl border bg-surface shadow-card">
      <div
        tabIndex={0}
        className={cn('relative overflow-x-auto -outline-offset-2', long && 'lg:overflow-visible')}
      >
        <table aria-label={label} className="w-full text-left">
          <thead
            className={cn(
              'bg-canvas text-xs whitespace-nowrap text-muted',
              long && 'lg:sticky lg:top-0 lg:z-10',
            )}
          >
            <tr>{columns.map(heading)}</tr>
          </thead>
          <tbody>
            {(partial ? rows : sorted(rows, columns, sort)).map((row) => (
              <tr
                key={rowKey(row)}
                className={cn(
                  'relative border-t',
                  (rowHref ?? onRowClick) && 'hover:bg-canvas',
                  isSelected?.(row) && 'bg-accent-soft',
                )}
              >
                {columns.map((column, index) => (
                  <td
                    key={index}
                    className={cn(
                      'h-11 py-2',
                      index > 0 && '[&_:is(a,button,input,select)]:relative',
                      cellStyle(column),
                    )}
                  >
                    {index === 0 ? opener(row, column.cell(row)) : column.cell(row)}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {footer && (
        <div className="flex items-center justify-center gap-3 border-t px-4 py-2.5 text-xs text-muted">
          {footer}
        </div>
      )}
    </div>
  );
}
