'use client';

import { format } from 'date-fns';
import { ChartColumn } from 'lucide-react';
import { parseAsStringLiteral, useQueryStates } from 'nuqs';
import { type Data, useLive } from '@/components/bridge';
import {
  Card,
  DataTable,
  EmptyState,
  ErrorNotice,
  FilterBar,
  formatCount,
  Segmented,
  SkeletonRows,
} from '@/components/ui';
import { BarChart } from './bar-chart';
import { formatDuration } from './format';
import { activeFilters, SUBJECT_PARAMETERS, SubjectFilters } from './subject-filters';

type Charts = Data<'chartCalls'>;

const DAY_MS = 86_400_000;
const LIVE_MS = 30_000;
const UTC_OFFSET = -new Date().getTimezoneOffset() / 60;
const RANGES = [
  { value: '24h', label: '24 hours' },
  { value: '7d', label: '7 days' },
  { value: '30d', label: '30 days' },
  { value: '90d', label: '90 days' },
] as const;

const PARAMETERS = {
  ...SUBJECT_PARAMETERS,
  range: parseAsStringLiteral(RANGES.map(({ value }) => value)).withDefault('24h'),
};

export function CallCharts() {
  const [values, set] = useQueryStates(PARAMETERS);

  const { data, error } = useLive(
    'chartCalls',
    { ...activeFilters(values), utcOffset: UTC_OFFSET },
    { everyMs: LIVE_MS },
  );
  return (
    <div className="flex flex-col gap-4">
      <FilterBar
        actions={
          <Segmented
            label="Period"
            value={values.range}
            options={RANGES}
            onChange={(range) => void set({ range })}
          />
        }
      >
        <SubjectFilters values={values} onChange={set} />
      </FilterBar>
      <ErrorNotice error={error} />
      {!data && !error && <SkeletonRows />}
      {data?.total.calls === 0 && (
        <EmptyState icon={<ChartColumn />} title="No calls in this period" manual="audit#charts">
          Calls, refusals, errors and latency are charted here, by agent and by connection.
        </EmptyState>
      )}
      {data && data.total.calls > 0 && (
        <Figures
          charts={data}
          filters={activeFilters({ agent: values.agent, connection: values.connection })}
        />
      )}
    </div>
  );
}

function Figures({ charts, filters }: { charts: Charts; filters: Record<string, string> }) {
  const { total, steps, stepMs } = charts;
  // The middle of a day names it rightly even where days do not begin on the hour in UTC.
  const formatStep = ({ from }: Charts['steps'][number]) =>
    stepMs < DAY_MS ? format(from, 'd MMM, HH:mm') : format(Date.parse(from) + DAY_MS / 2, 'd MMM');
  const totals = {
    Calls: formatCount(total.calls),
    Refusals: formatCount(total.refusals),
    Errors: formatCount(total.errors),
    'Mean latency': formatDuration(total.meanMs),
  };
  const logOf = (more: Record<string, string>) =>
    `/activity?${new URLSearchParams({ ...filters, ...more, kind: 'call', from: steps[0]?.from ?? '' })}`;

  return (
    <>
      <dl className="grid grid-cols-2 gap-4 lg:grid-cols-4">
        {Object.entries(totals).map(([label, value]) => (
          <div key={label} className="rounded-xl border bg-surface px-4 py-3 shadow-card sm:px-5">
            <dt className="text-xs font-medium text-muted">{label}</dt>
            <dd className="mt-1 text-xl font-semibold tracking-tight tabular-nums">{value}</dd>
          </div>
        ))}
      </dl>
      <div className="grid gap-4 lg:grid-cols-2">
        <BarChart
          title="Calls over time"
          steps={steps}
          formatStep={formatStep}
          formatValue={formatCount}
          series={[
            {
              label: 'Succeeded',
              colour: 'bg-accent-solid',
              value: (step) => step.calls - step.refusals - step.errors,
            },
            { label: 'Refusals', colour: 'bg-amber-500', value: (step) => step.refusals },
            { label: 'Errors', colour: 'bg-danger-solid', value: (step) => step.errors },
          ]}
        />
        <BarChart
          title="Latency over time"
          steps={steps}
          formatStep={formatStep}
          formatValue={formatDuration}
          series={[{ label: 'Mean', colour: 'bg-accent-solid', value: (step) => step.meanMs ?? 0 }]}
        />
      </div>
      <Breakdown
        subject="Agent"
        none="People, in the Studio"
        rows={charts.byAgent}
        logOf={(agent) => logOf(activeFilters({ agent }))}
      />
      <Breakdown
        subject="Connection"
        none="No connection"
        rows={charts.byConnection}
        logOf={(connection) => logOf(activeFilters({ connection }))}
      />
    </>
  );
}

interface BreakdownProps {
  subject: string;
  /** Names the row of calls that had no such subject. */
  none: string;
  rows: Charts['byAgent'];
  logOf: (subject: string | null) => string;
}

function Breakdown({ subject, none, rows, logOf }: BreakdownProps) {
  const title = `By ${subject.toLowerCase()}`;
  return (
    <Card flush title={title}>
      <DataTable
        label={title}
        sortParameter={`sortBy${subject}`}
        rows={rows}
        rowKey={(row) => row.subject?.id ?? ''}
        rowHref={(row) => logOf(row.subject?.slug ?? row.subject?.id ?? null)}
        columns={[
          {
            header: subject,
            sortBy: (row) => row.subject?.name,
            className: 'w-2/5 font-medium wrap-anywhere',
            cell: (row) => row.subject?.name ?? <span className="font-normal text-muted">{none}</span>,
          },
          {
            header: 'Calls',
            sortBy: (row) => row.calls,
            align: 'right',
            cell: (row) => formatCount(row.calls),
          },
          {
            header: 'Refusals',
            sortBy: (row) => row.refusals,
            align: 'right',
            cell: (row) => formatCount(row.refusals),
          },
          {
            header: 'Errors',
            sortBy: (row) => row.errors,
            align: 'right',
            cell: (row) => formatCount(row.errors),
          },
          {
            header: 'Mean',
            sortBy: (row) => row.meanMs,
            align: 'right',
            secondary: true,
            cell: (row) => formatDuration(row.meanMs),
          },
          {
            header: 'Slowest',
            sortBy: (row) => row.slowestMs,
            align: 'right',
            secondary: true,
            cell: (row) => formatDuration(row.slowestMs),
          },
        ]}
      />
    </Card>
  );
}
