'use client';

import { Activity, CornerDownRight, Download, SearchX } from 'lucide-react';
import { useQueryState } from 'nuqs';
import { useState } from 'react';
import { useLivePages, usePerson } from '@/components/bridge';
import {
  AccessBadge,
  Button,
  type Column,
  EmptyState,
  ErrorNotice,
  Menu,
  MenuItem,
  MenuLabel,
  PagedTable,
  RelativeTime,
  Switch,
} from '@/components/ui';
import { ActivityDetail } from './activity-detail';
import { formatDuration } from './format';
import { AppliedFilters, LogFilters } from './log-filters';
import { type ActivityItem, causeOf, headline, OutcomeBadge } from './outcome';
import { useLogFilters } from './use-log-filters';

const PAGE_ITEMS = 50;
const LIVE_MS = 2000;
/** No index answers these filters, so each read may search far back. */
const LIVE_SEARCH_MS = 10_000;

const COLUMNS: Column<ActivityItem>[] = [
  { header: 'What', cell: (item) => <What item={item} />, className: 'w-full md:w-1/3' },
  {
    header: 'Who',
    className: 'w-1/5',
    secondary: true,
    cell: (item) => (
      <span className="line-clamp-1 wrap-anywhere">
        {item.kind === 'call' ? (item.agent?.name ?? item.actor) : item.actor}
      </span>
    ),
  },
  {
    header: 'Connection',
    secondary: true,
    cell: (item) => <span className="line-clamp-1 text-muted wrap-anywhere">{item.connection?.name}</span>,
  },
  { header: 'Outcome', cell: (item) => <OutcomeBadge item={item} /> },
  {
    header: 'Took',
    secondary: true,
    align: 'right',
    className: 'whitespace-nowrap text-muted',
    cell: (item) => item.kind === 'call' && formatDuration(item.durationMs),
  },
  {
    header: 'When',
    secondary: true,
    align: 'right',
    className: 'text-muted',
    cell: (item) => <RelativeTime at={item.at} />,
  },
];

function What({ item }: { item: ActivityItem }) {
  return (
    <span className="flex flex-wrap items-center gap-x-2">
      {item.parentId && <CornerDownRight role="img" aria-label="Inner call" className="text-muted" />}
      <span
        className={`line-clamp-2 wrap-anywhere ${item.kind === 'call' ? 'font-mono text-xs font-medium' : ''}`}
      >
        {headline(item)}
      </span>
      {item.access === 'write' && <AccessBadge access="write" />}
      {item.error && (
        <span className="line-clamp-1 basis-full text-xs wrap-anywhere text-muted">{causeOf(item)}</span>
      )}
      <RelativeTime at={item.at} className="basis-full text-xs text-muted md:hidden" />
    </span>
  );
}

/** Puts inner calls below their parent, in the order in which they were made. */
function underParents(items: ActivityItem[]): ActivityItem[] {
  const inner = new Map(items.map(({ id }) => [id, [] as ActivityItem[]]));
  const outer: ActivityItem[] = [];
  for (const item of items) (inner.get(item.parentId ?? '') ?? outer).push(item);
  const withInner = (item: ActivityItem): ActivityItem[] => [
    item,
    ...(inner.get(item.id) ?? []).toReversed().flatMap(withInner),
  ];
  return outer.flatMap(withInner);
}

export function ActivityLog() {
  const { input, isFiltered } = useLogFilters();
  const [openId, setOpenId] = useQueryState('call');
  const [live, setLive] = useState(true);
  const everyMs = input.tool || input.label || input.outcome === 'sent' ? LIVE_SEARCH_MS : LIVE_MS;
  const pages = useLivePages('listActivity', { ...input, limit: PAGE_ITEMS }, { everyMs: live && everyMs });

  function showMore() {
    // Rows must hold still for someone who is reading back.
    setLive(false);
    return pages.fetchNextPage();
  }

  const nothingYet = (
    <EmptyState icon={<Activity />} title="Nothing has happened yet" manual="audit">
      Each call that an agent makes shows here as it happens, with every refusal and every change.
    </EmptyState>
  );
  const noMatch = (
    <EmptyState
      icon={<SearchX />}
      title={pages.hasNextPage ? 'Nothing recent matches' : 'Nothing matches these filters'}
      action={
        pages.hasNextPage && (
          <Button loading={pages.isFetchingNextPage} onClick={() => void showMore()}>
            Search older records
          </Button>
        )
      }
    >
      Change or clear a filter to see more.
    </EmptyState>
  );

  return (
    <div className="flex flex-col gap-3">
      <LogFilters />
      <div className="flex flex-wrap items-center gap-2">
        <AppliedFilters />
        <div className="ml-auto flex items-center gap-4">
          <Switch label="Live" checked={live} onCheckedChange={setLive} />
          <ExportMenu filters={input} />
        </div>
      </div>
      {pages.items.length > 0 && <ErrorNotice error={pages.error} />}
      <PagedTable
        label="Calls and changes"
        pages={{ ...pages, items: underParents(pages.items), fetchNextPage: showMore }}
        columns={COLUMNS}
        rowKey={(item) => item.id}
        onRowClick={(item) => void setOpenId(item.id)}
        isSelected={(item) => item.id === openId}
        empty={isFiltered ? noMatch : nothingYet}
      />
      {openId && <ActivityDetail id={openId} onOpen={(id) => void setOpenId(id)} />}
    </div>
  );
}

function ExportMenu({ filters }: { filters: Record<string, string> }) {
  const withArguments = usePerson().can('admin');
  const link = (format: string, label: string) => (
    <MenuItem asChild>
      <a download href={`/activity/export?${new URLSearchParams({ ...filters, format })}`}>
        {label}
      </a>
    </MenuItem>
  );
  return (
    <Menu
      trigger={
        <Button size="sm">
          <Download />
          Export
        </Button>
      }
    >
      <MenuLabel>All that matches, {withArguments ? 'with' : 'without'} arguments</MenuLabel>
      {link('csv', 'CSV')}
      {link('jsonl', 'JSON Lines')}
    </Menu>
  );
}
