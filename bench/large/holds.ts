import type { Pool } from 'pg';
import { trimAudit } from '@/lib/activity/retention';
import { clearSomeDiscarded } from '@/lib/connectors/knowledge/document-store';
import { removeSpentRows } from '@/lib/maintenance/housekeeping';
import { vacuum } from '@/lib/platform/database/upkeep';
import type { Runtime } from '@/lib/runtime';
import { SYSTEM, systemContext } from '@/lib/use-case/run';
import { serveUpstream, UPSTREAM_HEADERS } from '../harness';
import { DAY_MS, withRuntime } from '../offline';
import { prose } from './prose';

const cpuMs = () => Object.values(process.cpuUsage()).reduce((sum, us) => sum + us) / 1000;

/** The longest that one statement or transaction kept the one session, which is how long a write would wait. */
async function longestHold(pool: Pool, work: () => Promise<unknown>) {
  let taken = { ms: performance.now(), cpuMs: cpuMs() };
  const longest = { ms: 0, cpuMs: 0 };
  const take = () => (taken = { ms: performance.now(), cpuMs: cpuMs() });
  function release() {
    longest.ms = Math.max(longest.ms, performance.now() - taken.ms);
    longest.cpuMs = Math.max(longest.cpuMs, cpuMs() - taken.cpuMs);
  }
  pool.on('acquire', take).on('release', release);
  const began = performance.now();
  const output = await work();
  if (output instanceof Response) await output.body?.pipeTo(new WritableStream());
  pool.off('acquire', take).off('release', release);
  return {
    ms: Math.round(performance.now() - began),
    'longest hold ms': Math.round(longest.ms),
    'most CPU in one ms': Math.round(longest.cpuMs),
  };
}

function longWork({ run, services }: Runtime, url: string): Record<string, () => Promise<unknown>> {
  const { database } = services;
  const crowded = { slug: 'crowded' };
  const from = new Date(Date.now() - 12 * DAY_MS).toISOString();
  async function keepFor(auditRetentionDays: number) {
    await run('updateSettings', SYSTEM, { auditRetentionDays });
    await trimAudit(systemContext(services));
    await vacuum(database.pool);
  }
  return {
    'add 5,000 tools': () =>
      run('createConnection', SYSTEM, { type: 'mcp', name: 'Crowded', url, headers: UPSTREAM_HEADERS }),
    'discover them again': () => run('discoverConnection', SYSTEM, crowded),
    'switch them on': () => run('updateOperations', SYSTEM, { ...crowded, ids: 'all', enabled: true }),
    'delete their connection': () => run('deleteConnection', SYSTEM, crowded),
    async 'upload 20 MB of text'() {
      const { slug } = await run('createConnection', SYSTEM, { type: 'knowledge', name: 'Library' });
      await run('uploadDocuments', SYSTEM, { slug, documents: [{ name: 'long.txt', text: prose(20e6) }] });
    },
    async 'delete it'() {
      await run('deleteConnection', SYSTEM, { slug: 'library' });
      while (await clearSomeDiscarded(database));
      await vacuum(database.pool);
    },
    'filter, no match': () => run('listActivity', SYSTEM, { tool: 'absent' }),
    'charts, 90 days': () => run('chartCalls', SYSTEM, { range: '90d' }),
    'access review': () => run('reviewAccess', SYSTEM, {}),
    'export 100,000': () => run('exportActivity', SYSTEM, { from }),
    verify: () => run('verifyAudit', SYSTEM, {}),
    'rotate the sealing key': () => run('rotateSealingKey', SYSTEM, {}),
    backup: () => run('downloadBackup', SYSTEM, {}),
    housekeeping: () => removeSpentRows(database.pool),
    'statistics of the audit': () => database.pool.query('ANALYZE "AuditRecord"'),
    // As much expiry as ordinary use lets pile up, then the shock of a much shorter retention.
    'retention removes five days': () => keepFor(115),
    'retention removes a quarter': () => keepFor(90),
    checkpoint: () => database.pool.query('CHECKPOINT'),
  };
}

export async function measureHolds(folder: string) {
  const upstream = await serveUpstream(5000);
  const table: Record<string, object> = {};
  await withRuntime(folder, async (runtime) => {
    for (const [name, work] of Object.entries(longWork(runtime, `${upstream.url}/mcp`)))
      table[name] = await longestHold(runtime.services.database.pool, work);
  }).finally(() => upstream.stop());
  return table;
}
