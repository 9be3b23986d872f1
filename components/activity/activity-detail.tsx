'use client';

import { CircleCheck, CircleDashed, CircleX } from 'lucide-react';
import type { ReactNode } from 'react';
import { type Data, useLive } from '@/components/bridge';
import {
  AccessBadge,
  Button,
  Code,
  CodeBlock,
  DataTable,
  DescriptionList,
  ErrorNotice,
  formatCount,
  PageLink,
  Sheet,
  SkeletonRows,
} from '@/components/ui';
import { CHECK_NAMES } from '@/lib/rules/five-checks';
import { CallProblem } from './call-problem';
import { formatDuration } from './format';
import { headline, OutcomeBadge, OUTCOMES } from './outcome';

type Detail = Data<'getActivity'>;
type Open = (id: string | null) => void;

const CHECK_RESULTS = {
  passed: { icon: <CircleCheck className="text-ok" />, text: 'Passed' },
  failed: { icon: <CircleX className="text-danger" />, text: 'Refused' },
  skipped: { icon: <CircleDashed className="text-muted" />, text: 'Not applied' },
};

const VIA: Record<string, string> = {
  studio: 'The Studio',
  api: 'The API',
  model: 'A model, with their role',
  system: 'Permitry itself',
};

export function ActivityDetail({ id, onOpen }: { id: string; onOpen: Open }) {
  const { data: item, error } = useLive('getActivity', { id });
  const title =
    item?.kind === 'call' ? (
      <span className="font-mono text-sm">{item.toolName}</span>
    ) : (
      item && headline(item)
    );
  return (
    <Sheet open title={title ?? 'Details'} onOpenChange={() => onOpen(null)}>
      <ErrorNotice error={error} />
      {!item && !error && <SkeletonRows />}
      {item && <Facts item={item} onOpen={onOpen} />}
      {item?.kind === 'call' && <CallDetails call={item} onOpen={onOpen} />}
      {item?.change && <ChangedFields change={item.change} />}
    </Sheet>
  );
}

function Section({ title, children }: { title: string; children: ReactNode }) {
  return (
    <section className="mt-1 flex flex-col gap-2">
      <h3 className="font-semibold">{title}</h3>
      {children}
    </section>
  );
}

function subjectLink(folder: string, subject: Detail['agent']) {
  if (!subject) return null;
  if (!subject.slug)
    return (
      <>
        Deleted <Code>{subject.id}</Code>
      </>
    );
  return (
    <PageLink className="link" href={`/${folder}/${subject.slug}`}>
      {subject.name}
    </PageLink>
  );
}

const filterLink = (name: string, value: string) => (
  <PageLink
    key={value}
    className="link mr-3 font-mono text-xs"
    href={`/activity?${new URLSearchParams({ [name]: value })}`}
  >
    {value}
  </PageLink>
);

function Facts({ item, onOpen }: { item: Detail; onOpen: Open }) {
  const isCall = item.kind === 'call';
  const labels = Object.entries(item.labels ?? {});
  return (
    <DescriptionList
      items={[
        isCall && {
          label: 'Outcome',
          value: (
            <>
              <OutcomeBadge item={item} />{' '}
              <span className="ml-1 text-muted">{OUTCOMES[item.outcome]?.meaning}</span>
            </>
          ),
        },
        { label: 'Who', value: item.actor },
        { label: 'Approved by', value: item.approval?.by },
        { label: 'Through', value: VIA[item.change?.via ?? ''] },
        { label: 'Agent', value: subjectLink('agents', item.agent) },
        { label: 'Connection', value: subjectLink('connections', item.connection) },
        { label: 'Access', value: item.access && <AccessBadge access={item.access} /> },
        {
          label: 'When',
          value: new Date(item.at).toLocaleString('en-GB', { dateStyle: 'medium', timeStyle: 'long' }),
        },
        item.durationMs !== null && { label: 'Time taken', value: formatDuration(item.durationMs) },
        {
          label: 'Usage',
          value:
            item.usage &&
            Object.entries(item.usage)
              .map(([name, count]) => `${name}: ${formatCount(count)}`)
              .join(', '),
        },
        { label: 'Run', value: item.runId && filterLink('run', item.runId) },
        labels.length > 0 && {
          label: 'Labels',
          value: labels.map(([name, value]) => filterLink('label', `${name}=${value}`)),
        },
        {
          label: 'Part of',
          value: item.parentId && (
            <Button size="sm" onClick={() => onOpen(item.parentId)}>
              Open the outer call
            </Button>
          ),
        },
        { label: 'Id', value: <Code>{item.id}</Code> },
      ]}
    />
  );
}

function CallDetails({ call, onOpen }: { call: Detail; onOpen: Open }) {
  const { checks } = call;
  return (
    <>
      <CallProblem call={call} />
      {checks && (
        <Section title="Checks at the time">
          <ol aria-label="The five checks" className="divide-y rounded-lg border">
            {checks.map(({ check, result }) => (
              <li key={check} className="flex items-center gap-2.5 px-3 py-1.5">
                {CHECK_RESULTS[result].icon}
                {CHECK_NAMES[check]}{' '}
                <span className="ml-auto text-xs text-muted">{CHECK_RESULTS[result].text}</span>
              </li>
            ))}
          </ol>
        </Section>
      )}
      <Section title="Arguments">
        {call.argumentsText ? (
          <CodeBlock wrap code={call.argumentsText} />
        ) : (
          <p className="text-muted">Only an admin can read a call’s arguments.</p>
        )}
      </Section>
      {call.innerCalls.length > 0 && (
        <Section title="Inner calls">
          <DataTable
            label="Inner calls"
            rows={call.innerCalls}
            rowKey={(inner) => inner.id}
            onRowClick={(inner) => onOpen(inner.id)}
            columns={[
              {
                header: 'Tool',
                cell: (inner) => inner.toolName,
                className: 'font-mono text-xs wrap-anywhere',
              },
              { header: 'Outcome', cell: (inner) => <OutcomeBadge item={inner} /> },
              { header: 'Took', align: 'right', cell: (inner) => formatDuration(inner.durationMs) },
            ]}
            footer={
              call.moreInnerCalls && (
                <PageLink className="link" href={`/activity?parent=${call.id}`}>
                  Show all of them
                </PageLink>
              )
            }
          />
        </Section>
      )}
    </>
  );
}

function ChangedFields({ change }: { change: NonNullable<Detail['change']> }) {
  const [before, after] = [change.before ?? {}, change.after ?? {}] as [
    Record<string, unknown>,
    Record<string, unknown>,
  ];
  const show = (value: unknown) => (typeof value === 'string' ? value : (JSON.stringify(value) ?? '–'));
  const fields = Object.keys({ ...before, ...after });
  if (fields.length === 0) return null;
  return (
    <Section title="What changed">
      <DataTable
        label="What changed"
        rows={fields}
        rowKey={(field) => field}
        columns={[
          { header: 'Field', cell: (field) => field },
          {
            header: 'Before',
            cell: (field) => show(before[field]),
            className: 'font-mono text-xs text-muted wrap-anywhere',
          },
          {
            header: 'After',
            cell: (field) => show(after[field]),
            className: 'font-mono text-xs wrap-anywhere',
          },
        ]}
      />
    </Section>
  );
}
