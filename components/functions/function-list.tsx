'use client';

import { SquareFunction } from 'lucide-react';
import { useLivePages } from '@/components/bridge';
import { AccessBadge, EmptyState, PagedTable } from '@/components/ui';
import { FunctionSummary, VersionBadge } from './badges';

export function FunctionList() {
  const pages = useLivePages('listFunctions', {});
  return (
    <PagedTable
      label="Functions"
      pages={pages}
      rowKey={(row) => row.slug}
      rowHref={(row) => `/functions/${row.slug}`}
      empty={
        <EmptyState icon={<SquareFunction />} title="No functions yet" manual="functions">
          Write one for work that must come out the same each time, such as comparing an invoice with its
          order. It runs in a sandbox and reaches only the operations that you assign to it.
        </EmptyState>
      }
      columns={[
        { header: 'Function', sortBy: (row) => row.name, cell: (row) => <FunctionSummary row={row} /> },
        {
          header: 'Operations',
          sortBy: (row) => row.operations,
          secondary: true,
          cell: (row) => row.operations,
        },
        {
          header: 'Access',
          sortBy: (row) => row.access,
          secondary: true,
          cell: (row) => <AccessBadge access={row.access} />,
        },
        {
          header: 'Published',
          sortBy: (row) => row.latestVersion,
          cell: (row) => <VersionBadge latestVersion={row.latestVersion} />,
        },
      ]}
    />
  );
}
