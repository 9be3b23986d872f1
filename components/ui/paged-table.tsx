'use client';

import type { ComponentProps } from 'react';
import type { ErrorBody } from '@/lib/rules/errors';
import { Button } from './button';
import { DataTable } from './data-table';
import { ErrorNotice } from './notice';
import { SkeletonRows } from './skeleton';

interface Pages<Row> {
  items: Row[];
  isPending: boolean;
  error: ErrorBody | null;
  hasNextPage: boolean;
  isFetchingNextPage: boolean;
  fetchNextPage(): Promise<unknown>;
}

/** Ends a long list, while there is more of it. */
export function ShowMore({ pages }: { pages: Pages<unknown> }) {
  if (!pages.hasNextPage) return null;
  return (
    <Button
      size="sm"
      className="self-center"
      loading={pages.isFetchingNextPage}
      onClick={() => void pages.fetchNextPage()}
    >
      Show more
    </Button>
  );
}

type PagedTableProps<Row> = Omit<ComponentProps<typeof DataTable<Row>>, 'rows' | 'footer' | 'partial'> & {
  pages: Pages<Row>;
};

/** A `DataTable` over `useLivePages`, with its loading, failing and "more" states. */
export function PagedTable<Row>({ pages, ...table }: PagedTableProps<Row>) {
  if (pages.isPending) return <SkeletonRows />;
  if (pages.error && pages.items.length === 0) return <ErrorNotice error={pages.error} />;
  return (
    <DataTable
      long
      {...table}
      rows={pages.items}
      partial={pages.hasNextPage}
      footer={pages.hasNextPage && <ShowMore pages={pages} />}
    />
  );
}
