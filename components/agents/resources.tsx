'use client';

import { Funnel, ListChecks, Plug } from 'lucide-react';
import { parseAsString, parseAsStringLiteral, useQueryStates } from 'nuqs';
import { useState } from 'react';
import { type Item, useChange, useLivePages, usePerson } from '@/components/bridge';
import { Narrow } from '@/components/controls/narrow';
import {
  AccessBadge,
  Badge,
  Button,
  ButtonLink,
  Checkbox,
  EmptyState,
  FilterBar,
  PagedTable,
  SearchInput,
  Segmented,
  Select,
  Sheet,
} from '@/components/ui';
import { CHECK_NAMES } from '@/lib/rules/five-checks';
import { FiveChecks } from './five-checks';

const SHOW = [
  { value: 'enabled', label: 'Enabled' },
  { value: 'assigned', label: 'Assigned' },
  { value: 'all', label: 'All' },
] as const;

const FILTERS = {
  show: parseAsStringLiteral(SHOW.map(({ value }) => value)).withDefault('enabled'),
  search: parseAsString.withDefault(''),
  connection: parseAsString.withDefault(''),
  checks: parseAsString,
  narrow: parseAsString,
};

function Status({ row: { failure, paused, inDraft, inActiveVersion } }: { row: Item<'listResources'> }) {
  if (!failure && paused)
    return (
      <Badge dot tone="warn">
        Paused
      </Badge>
    );
  if (!failure)
    return (
      <Badge dot tone="ok">
        {inDraft ? 'Callable' : 'Leaves with the next version'}
      </Badge>
    );
  if (failure.check === 'assignment')
    return <Badge>{inDraft ? 'With the next version' : 'Not assigned'}</Badge>;
  return (
    <Badge dot tone={inDraft || inActiveVersion ? 'warn' : 'neutral'}>
      Stopped by {CHECK_NAMES[failure.check]}
    </Badge>
  );
}

export function Resources({
  slug,
  connections,
}: {
  slug: string;
  connections: { value: string; name: string }[];
}) {
  const [{ checks, narrow, show, search, connection }, setFilters] = useQueryStates(FILTERS);
  const pages = useLivePages('listResources', { slug, show, search, connection: connection || undefined });
  const edit = useChange('editDraft');
  const { needs } = usePerson();
  // Ticks show at once, and give way to the first list read after they were saved.
  const [ticks, setTicks] = useState<Record<string, { assigned: boolean; savedAt: number }>>({});
  const isAssigned = ({ id, inDraft }: Item<'listResources'>) => {
    const tick = ticks[id];
    return tick && tick.savedAt >= pages.dataUpdatedAt ? tick.assigned : inDraft;
  };

  async function assign(ids: string[], assigned: boolean) {
    const mark = (savedAt: number) =>
      setTicks((all) => ({ ...all, ...Object.fromEntries(ids.map((id) => [id, { assigned, savedAt }])) }));
    mark(Infinity);
    const { ok } = await edit.run({ slug, [assigned ? 'add' : 'remove']: ids });
    mark(ok ? Date.now() : 0);
  }

  if (connections.length === 0) {
    return (
      <EmptyState
        icon={<Plug />}
        title="Nothing to assign yet"
        manual="agents#resources-and-versions"
        action={<ButtonLink href="/connections">Go to Connections</ButtonLink>}
      >
        An agent uses the operations of your connections. Connect a system first.
      </EmptyState>
    );
  }
  const status = (row: Item<'listResources'>) => (
    <button
      type="button"
      className="rounded-md hover:opacity-75"
      onClick={() => void setFilters({ checks: row.id })}
    >
      <span className="sr-only">Checks for {row.toolName}: </span>
      <Status row={row} />
    </button>
  );
  const assignedCount = pages.items.filter(isAssigned).length;
  return (
    <>
      <FilterBar>
        <SearchInput
          label="Search operations"
          value={search}
          onChange={(event) => void setFilters({ search: event.target.value })}
        />
        <Select
          aria-label="Connection"
          className="max-w-56"
          value={connection}
          onChange={(event) => void setFilters({ connection: event.target.value })}
        >
          <option value="">All connections</option>
          {connections.map(({ value, name }) => (
            <option key={value} value={value}>
              {name}
            </option>
          ))}
        </Select>
        <Segmented
          label="Show"
          value={show}
          options={SHOW}
          onChange={(next) => void setFilters({ show: next })}
        />
      </FilterBar>
      <PagedTable
        label="Resources"
        pages={pages}
        rowKey={(row) => row.id}
        empty={
          <EmptyState
            icon={<ListChecks />}
            title="No operation matches"
            action={
              <Button onClick={() => void setFilters({ show: 'all', search: '', connection: '' })}>
                Show all operations
              </Button>
            }
          >
            New operations arrive switched off. Enable the ones that you need on a connection’s Tools tab.
          </EmptyState>
        }
        columns={[
          {
            className: 'w-0',
            header: (
              <Checkbox
                aria-label="Assign all shown"
                disabledReason={needs('operator')}
                checked={assignedCount === pages.items.length}
                indeterminate={assignedCount > 0 && assignedCount < pages.items.length}
                onCheckedChange={(checked) =>
                  void assign(
                    pages.items.map(({ id }) => id),
                    checked,
                  )
                }
              />
            ),
            cell: (row) => (
              <Checkbox
                aria-label={`Assign ${row.toolName}`}
                disabledReason={needs('operator')}
                checked={isAssigned(row)}
                onCheckedChange={(checked) => void assign([row.id], checked)}
              />
            ),
          },
          {
            header: 'Operation',
            sortBy: (row) => row.toolName,
            cell: (row) => (
              <>
                <span className="block font-mono text-xs font-medium wrap-anywhere">{row.toolName}</span>
                <span className="line-clamp-1 text-xs wrap-anywhere text-muted">{row.description}</span>
                {row.narrowing && (
                  <span className="line-clamp-2 text-xs wrap-anywhere text-accent">{row.narrowing}</span>
                )}
                <span className="mt-1 flex flex-wrap items-center gap-1.5 md:hidden">
                  <AccessBadge access={row.access} />
                  {status(row)}
                </span>
              </>
            ),
          },
          {
            header: 'Connection',
            sortBy: (row) => row.connection.name,
            secondary: true,
            cell: (row) => <span className="block max-w-40 truncate text-muted">{row.connection.name}</span>,
          },
          {
            header: 'Access',
            sortBy: (row) => row.access,
            secondary: true,
            cell: ({ access }) => <AccessBadge access={access} />,
          },
          {
            header: 'Five checks',
            secondary: true,
            cell: status,
          },
          {
            header: 'Arguments',
            hideHeader: true,
            align: 'right',
            className: 'w-0',
            cell: (row) => (
              <Button
                size="sm"
                variant="ghost"
                aria-label={`Narrow ${row.toolName}`}
                onClick={() => void setFilters({ narrow: row.id })}
              >
                <Funnel />
                <span className="max-sm:hidden">Narrow</span>
              </Button>
            ),
          },
        ]}
      />
      <Sheet
        title="The five checks"
        description="What a call from this agent meets right now."
        open={checks !== null}
        onOpenChange={() => void setFilters({ checks: null })}
      >
        {checks && <FiveChecks slug={slug} operationId={checks} />}
      </Sheet>
      <Sheet
        title="Narrow its arguments"
        description="The rules are part of the version, and also hold when one of this agent’s functions makes the call."
        open={narrow !== null}
        onOpenChange={() => void setFilters({ narrow: null })}
      >
        {narrow && (
          <Narrow slug={slug} operationId={narrow} onDone={() => void setFilters({ narrow: null })} />
        )}
      </Sheet>
    </>
  );
}
