'use client';

import { Plug } from 'lucide-react';
import { type Data, type Item, useLive } from '@/components/bridge';
import { connectionType } from '@/components/connection-types/registry';
import { Badge, DataTable } from '@/components/ui';
import { StatusBadge } from './status-badge';

export const HEALTH_POLL_MS = 10_000;

function Name({ connection }: { connection: Item<'listConnections'> }) {
  const Icon = connectionType(connection.type)?.icon ?? Plug;
  return (
    <span className="flex items-center gap-3">
      <span className="grid size-8 shrink-0 place-items-center rounded-lg bg-sunken text-muted max-sm:hidden">
        <Icon />
      </span>
      <span className="min-w-0">
        <span className="block font-medium wrap-anywhere">{connection.name}</span>
        <span className="line-clamp-1 text-xs wrap-anywhere text-muted">
          {connection.description || connection.address}
        </span>
      </span>
    </span>
  );
}

export function ConnectionsTable({
  initial,
  limit = 1000,
}: {
  initial: Data<'listConnections'>;
  limit?: number;
}) {
  const { data = initial } = useLive(
    'listConnections',
    { limit },
    { everyMs: HEALTH_POLL_MS, initialData: initial },
  );
  return (
    <DataTable
      label="Connections"
      rows={data.items}
      partial={data.nextCursor !== null}
      rowKey={({ id }) => id}
      rowHref={({ slug }) => `/connections/${slug}`}
      columns={[
        { header: 'Name', sortBy: (row) => row.name, cell: (connection) => <Name connection={connection} /> },
        {
          header: 'Type',
          sortBy: (row) => row.typeLabel,
          secondary: true,
          className: 'whitespace-nowrap text-muted',
          cell: ({ typeLabel }) => typeLabel,
        },
        {
          header: 'Tools enabled',
          sortBy: (row) => row.counts.enabled,
          secondary: true,
          className: 'whitespace-nowrap tabular-nums',
          cell: ({ counts }) => `${counts.enabled} of ${counts.operations}`,
        },
        {
          header: 'Status',
          sortBy: (row) => row.status,
          cell: ({ status, counts }) => (
            <span className="flex flex-wrap gap-1.5">
              <StatusBadge status={status} />
              {counts.toReview > 0 && <Badge tone="warn">{counts.toReview} to review</Badge>}
              {counts.pendingConsents > 0 && (
                <Badge tone="warn">{counts.pendingConsents} awaiting consent</Badge>
              )}
            </span>
          ),
        },
      ]}
    />
  );
}
