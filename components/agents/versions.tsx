'use client';

import { History } from 'lucide-react';
import { useState } from 'react';
import { type Data, useLivePages } from '@/components/bridge';
import { Badge, Button, EmptyState, PagedTable, RelativeTime, Sheet } from '@/components/ui';
import { ActivateButton } from './activate-button';
import { VersionDifference } from './version-difference';

export function Versions({ agent }: { agent: Data<'getAgent'> }) {
  const { slug, activeVersion } = agent;
  const pages = useLivePages('listVersions', { slug });
  const [compared, setCompared] = useState<number>();
  return (
    <>
      <PagedTable
        label="Versions"
        pages={pages}
        rowKey={(row) => row.version}
        empty={
          <EmptyState icon={<History />} title="No versions yet" manual="agents#resources-and-versions">
            Choose operations on Resources, then save a version. A version never changes, so you can always
            roll back.
          </EmptyState>
        }
        columns={[
          {
            header: 'Version',
            cell: ({ version, active }) => (
              <span className="flex flex-wrap items-center gap-2 font-medium">
                Version {version}{' '}
                {active && (
                  <Badge dot tone="ok">
                    Active
                  </Badge>
                )}
              </span>
            ),
          },
          { header: 'Operations', secondary: true, cell: (row) => row.operations },
          {
            header: 'Saved',
            secondary: true,
            cell: ({ savedBy, createdAt }) => (
              <span className="text-muted">
                <RelativeTime at={createdAt} /> by {savedBy}
              </span>
            ),
          },
          {
            header: 'Actions',
            hideHeader: true,
            cell: ({ version, active }) => (
              <span className="flex flex-wrap justify-end gap-2">
                <Button size="sm" variant="ghost" onClick={() => setCompared(version)}>
                  Show difference
                </Button>
                {!active && (
                  <ActivateButton size="sm" slug={slug} version={version}>
                    {version < (activeVersion ?? 0) ? 'Roll back to this' : 'Activate'}
                  </ActivateButton>
                )}
              </span>
            ),
          },
        ]}
      />
      <Sheet
        title={`Version ${compared}`}
        open={compared !== undefined}
        onOpenChange={() => setCompared(undefined)}
      >
        {compared && (
          <VersionDifference
            slug={slug}
            version={compared}
            versions={pages.items.map((row) => row.version)}
          />
        )}
      </Sheet>
    </>
  );
}
