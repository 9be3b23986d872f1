'use client';

import { type Data, useChange, useLivePages, usePerson } from '@/components/bridge';
import { FunctionSummary } from '@/components/functions/badges';
import { AccessBadge, Badge, Button, Card, Checkbox, PagedTable, PageLink } from '@/components/ui';

export function PinnedFunctions({ agent: { slug, functionsInDraft } }: { agent: Data<'getAgent'> }) {
  const pages = useLivePages('listFunctions', {});
  const edit = useChange('editDraft');
  const { needs } = usePerson();
  const pinned = new Map(functionsInDraft.map((pin) => [pin.slug, pin.version]));
  const isTicked = (name: string) =>
    edit.input?.pin?.includes(name) || (pinned.has(name) && !edit.input?.unpin?.includes(name));
  if (pages.items.length === 0) return null;
  return (
    <Card flush title="Functions" description="Each is one tool, and stays at the version that you pin.">
      <PagedTable
        label="Functions"
        pages={pages}
        rowKey={(row) => row.slug}
        columns={[
          {
            header: 'Assigned',
            hideHeader: true,
            className: 'w-0',
            cell: (row) => (
              <Checkbox
                aria-label={`Assign ${row.toolName}`}
                disabledReason={needs('operator') ?? (!row.latestVersion && 'Publish the function first.')}
                checked={isTicked(row.slug)}
                onCheckedChange={(checked) => edit.start({ slug, [checked ? 'pin' : 'unpin']: [row.slug] })}
              />
            ),
          },
          {
            header: 'Function',
            cell: (row) => (
              <PageLink className="block hover:text-accent" href={`/functions/${row.slug}`}>
                <FunctionSummary row={row} />
              </PageLink>
            ),
          },
          { header: 'Access', secondary: true, cell: (row) => <AccessBadge access={row.access} /> },
          {
            header: 'Version',
            cell: ({ slug: name, latestVersion }) => {
              const version = pinned.get(name);
              if (!version) return <Badge>{latestVersion ? 'Not assigned' : 'Not published'}</Badge>;
              return (
                <span className="flex flex-wrap items-center gap-2">
                  <Badge tone="accent">Version {version}</Badge>
                  {version !== latestVersion && (
                    <Button
                      size="sm"
                      disabledReason={needs('operator')}
                      onClick={() => edit.start({ slug, pin: [name] })}
                    >
                      Move to version {latestVersion}
                    </Button>
                  )}
                </span>
              );
            },
          },
        ]}
      />
    </Card>
  );
}
