'use client';

import { Bot, SearchX } from 'lucide-react';
import { useQueryState } from 'nuqs';
import { useLivePages } from '@/components/bridge';
import { Badge, EmptyState, PagedTable, SearchInput } from '@/components/ui';

export function AgentList({ none }: { none: boolean }) {
  const [search, setSearch] = useQueryState('search', { defaultValue: '' });
  const pages = useLivePages('listAgents', { search }, { enabled: !none });
  if (none) {
    return (
      <EmptyState icon={<Bot />} title="No agents yet" manual="agents">
        Make an agent, choose the operations that it may use, and give its key to Claude Code, Cursor or your
        own backend. It never sees a credential.
      </EmptyState>
    );
  }
  return (
    <>
      <SearchInput
        label="Search agents"
        value={search}
        onChange={(event) => void setSearch(event.target.value)}
      />
      <PagedTable
        label="Agents"
        pages={pages}
        rowKey={(agent) => agent.slug}
        rowHref={(agent) => `/agents/${agent.slug}`}
        empty={
          <EmptyState icon={<SearchX />} title="No agent has that name">
            Try fewer letters.
          </EmptyState>
        }
        columns={[
          {
            header: 'Agent',
            sortBy: (row) => row.name,
            cell: ({ name, description }) => (
              <>
                <span className="block font-medium wrap-anywhere">{name}</span>
                <span className="line-clamp-1 text-xs text-muted">{description}</span>
              </>
            ),
          },
          {
            header: 'Reaches',
            secondary: true,
            cell: ({ connections }) => (
              <span className="line-clamp-1 text-muted">
                {connections.map(({ name }) => name).join(', ') || 'Nothing'}
              </span>
            ),
          },
          {
            header: 'Tools',
            sortBy: (row) => row.callable,
            cell: ({ callable, blocked }) => (
              <span className="flex items-center gap-x-2 whitespace-nowrap tabular-nums max-md:flex-wrap">
                {callable} callable
                {blocked > 0 && <Badge tone="warn">{blocked} blocked</Badge>}
              </span>
            ),
          },
          {
            header: 'Version',
            sortBy: (row) => row.activeVersion,
            cell: ({ activeVersion, paused }) =>
              paused ? (
                <Badge dot tone="warn">
                  Paused
                </Badge>
              ) : (
                <Badge dot tone={activeVersion ? 'ok' : 'neutral'}>
                  {activeVersion ? `Version ${activeVersion}` : 'None active'}
                </Badge>
              ),
          },
        ]}
      />
    </>
  );
}
