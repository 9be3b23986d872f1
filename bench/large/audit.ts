import { DAY_MS } from '../offline';
import { download, repeated, watchedOverRest } from './measure';
import type { Running } from './run';

const daysAgo = (days: number) => new Date(Date.now() - days * DAY_MS).toISOString();

const READS = {
  newest: 'activity?limit=50',
  'by agent': 'activity?limit=50&agent=agent-7',
  'by connection': 'activity?limit=50&connection=system-7',
  'by outcome': 'activity?limit=50&outcome=refused',
  'by run': 'activity?limit=50&run=run-7',
  'by time': `activity?limit=50&to=${daysAgo(80)}`,
  changes: 'activity?limit=50&kind=change',
  'by label (1 in 1,000)': 'activity?limit=50&label=customer%3D7',
  'by tool, no match': 'activity?limit=50&tool=absent',
  'two filters, no match': 'activity?limit=50&agent=agent-7&connection=system-100',
  'charts, 7 days': 'audit/charts?range=7d',
  'charts, 90 days': 'audit/charts?range=90d',
  'charts, one agent': 'audit/charts?range=90d&agent=agent-7',
};

export async function measureActivity(install: Running) {
  const table: Record<string, object> = {};
  for (const [name, path] of Object.entries(READS))
    table[name] = await repeated(install.pid, () => download(install, `/api/v1/${path}`));
  return table;
}

export async function measureAudit(install: Running) {
  const exportTenth = (format: string) => () =>
    download(install, `/api/v1/audit/export?format=${format}&from=${daysAgo(52)}&to=${daysAgo(40)}`);
  return {
    'export 100,000 as CSV': await watchedOverRest(install, exportTenth('csv')),
    'export 100,000 as JSON Lines': await watchedOverRest(install, exportTenth('jsonl')),
    verify: await watchedOverRest(install, async () => {
      const { ok } = await install.api<{ ok: boolean }>('GET', '/audit/verify');
      if (!ok) throw new Error('The audit did not verify.');
    }),
  };
}
