'use client';

import { ShieldQuestion } from 'lucide-react';
import { parseAsBoolean, useQueryStates } from 'nuqs';
import { useState } from 'react';
import { type Item, useLive, useLivePages } from '@/components/bridge';
import {
  AccessBadge,
  Badge,
  Button,
  ButtonLink,
  Card,
  Checkbox,
  counted,
  DataTable,
  EmptyState,
  ErrorNotice,
  FilterBar,
  formatCount,
  Notice,
  PageLink,
  RelativeTime,
  ShowMore,
  SkeletonRows,
} from '@/components/ui';
import { CHECK_NAMES } from '@/lib/rules/five-checks';
import { activeFilters, SUBJECT_PARAMETERS, SubjectFilters } from './subject-filters';

type Grant = Item<'reviewAccess'>;

const FIRST_ROWS = 10;
const PARAMETERS = { ...SUBJECT_PARAMETERS, unused: parseAsBoolean.withDefault(false) };

export function AccessReview() {
  const [values, set] = useQueryStates(PARAMETERS);
  const pages = useLivePages(
    'reviewAccess',
    activeFilters({ agent: values.agent, connection: values.connection }),
  );
  const people = useLive('listPeople', { limit: 1000 }).data?.items.filter(({ role }) => role !== 'viewer');
  const grants = pages.items.filter((grant) => !values.unused || grant.operations.some(isUnused));
  return (
    <div className="flex flex-col gap-4">
      <FilterBar>
        <SubjectFilters values={values} onChange={set} />
        <div className="sm:ml-2">
          <Checkbox
            label="Only never used"
            checked={values.unused}
            onCheckedChange={(unused) => void set({ unused: unused === true })}
          />
        </div>
      </FilterBar>
      <ErrorNotice error={pages.error} />
      {pages.isPending && <SkeletonRows />}
      {pages.isSuccess && grants.length === 0 && (
        <EmptyState
          icon={<ShieldQuestion />}
          manual="audit#review-access"
          title={values.unused ? 'Nothing assigned is unused' : 'No agent has access'}
        >
          This page shows what each agent’s active version may do to each system, and who holds its keys.
        </EmptyState>
      )}
      {grants.map((grant) => (
        <GrantCard
          key={`${grant.connection.slug} ${grant.agent.slug}`}
          grant={grant}
          onlyUnused={values.unused}
        />
      ))}
      <ShowMore pages={pages} />
      {people && (
        <Notice title="Admins and operators can also run tools from the Studio">
          {people.map(({ email }) => email).join(', ')}
        </Notice>
      )}
    </div>
  );
}

const isUnused = (operation: Grant['operations'][number]) => operation.lastUsedAt === null;

function whoCanCall({ keys, openTo, openToEveryone }: Grant): string {
  const holders = new Set(keys.map(({ name, holder }) => holder ?? `${name} (service key)`));
  const opened = openToEveryone ? 'everyone' : openTo.join(', ');
  return `${holders.size > 0 ? `Keys: ${[...holders].join(', ')}.` : 'It has no keys.'}${opened && ` Open to ${opened}.`}`;
}

function GrantCard({ grant, onlyUnused }: { grant: Grant; onlyUnused: boolean }) {
  const { agent, connection, operations } = grant;
  const [showAll, setShowAll] = useState(false);
  const unused = operations.filter(isUnused);
  const rows = onlyUnused ? unused : operations;
  const writes = operations.filter(({ access }) => access === 'write').length;
  return (
    <Card
      flush
      title={
        <>
          {agent.name} <span className="font-normal text-muted">on</span> {connection.name}
        </>
      }
      description={`${counted(operations.length - writes, 'read')} and ${counted(writes, 'write')} in version ${agent.version}. ${whoCanCall(grant)}`}
      actions={
        <>
          {unused.length > 0 && <Badge tone="warn">{unused.length} never used</Badge>}
          <ButtonLink size="sm" href={`/agents/${agent.slug}`}>
            Open the agent
          </ButtonLink>
        </>
      }
    >
      <DataTable
        label={`${agent.name} on ${connection.name}`}
        rows={showAll ? rows : rows.slice(0, FIRST_ROWS)}
        rowKey={({ id }) => id}
        footer={
          !showAll &&
          rows.length > FIRST_ROWS && (
            <Button size="sm" onClick={() => setShowAll(true)}>
              Show all {rows.length}
            </Button>
          )
        }
        columns={[
          {
            header: 'Tool',
            cell: ({ toolName, direct, throughFunctions, narrowing, paused }) => (
              <>
                {toolName}
                {narrowing && <span className="block font-sans text-accent">{narrowing}</span>}
                {paused && <span className="block font-sans text-warn first-letter:uppercase">{paused}</span>}
                {throughFunctions.length > 0 && (
                  <span className="block font-sans text-muted">
                    {direct ? 'Also' : 'Only'} through {throughFunctions.join(', ')}
                  </span>
                )}
              </>
            ),
            className: 'w-full md:w-2/5 font-mono text-xs wrap-anywhere',
          },
          {
            header: 'Access',
            cell: ({ access }) => <AccessBadge access={access} />,
          },
          {
            header: 'Passes the checks',
            secondary: true,
            cell: ({ id, direct, blockedBy }) =>
              blockedBy ? (
                <PageLink
                  className="link"
                  title={blockedBy.explanation}
                  href={`/agents/${agent.slug}${direct ? `?checks=${id}` : ''}`}
                >
                  No: {CHECK_NAMES[blockedBy.check]}
                </PageLink>
              ) : (
                'Yes'
              ),
          },
          { header: 'Calls', align: 'right', secondary: true, cell: ({ calls }) => formatCount(calls) },
          {
            header: 'Last used',
            align: 'right',
            cell: ({ lastUsedAt }) =>
              lastUsedAt ? <RelativeTime at={lastUsedAt} /> : <span className="text-warn">Never</span>,
          },
        ]}
      />
    </Card>
  );
}
