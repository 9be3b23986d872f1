// A large install beside a small one, on the embedded database. Filling the folders takes minutes, so
// `--keep FOLDER` saves them for the next run, which works on a copy.
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { usageOf } from '../harness';
import { MOUNTS, scratchFolder, startProduct } from '../product';
import { measureActivity, measureAudit } from './audit';
import { measureCalls, measureChanges } from './gateway';
import { measureHolds } from './holds';
import { prepareInstall, SIZES } from './install';
import { measurePages } from './pages';

const PARTS = ['calls', 'changes', 'pages', 'activity', 'audit', 'holds'];
const { values: options } = parseArgs({
  options: { keep: { type: 'string' }, only: { type: 'string', default: PARTS.join() } },
});
const parts = options.only.split(',');
if (parts.some((part) => !PARTS.includes(part))) throw new Error(`--only takes ${PARTS.join(', ')}.`);

const kept = options.keep ?? scratchFolder();
const starts: Record<string, object> = {};

async function start(size: keyof typeof SIZES) {
  const install = await prepareInstall(join(kept, size), SIZES[size]);
  const folder = scratchFolder();
  cpSync(install.folder, folder, { recursive: true });
  const began = performance.now();
  const product = await startProduct(MOUNTS.server, folder);
  const ms = Math.round(performance.now() - began);
  const { cpuUs, rssMb } = await usageOf(product.pid);
  starts[`start, ${size}`] = { ms, 'CPU ms': cpuUs / 1000, 'memory MB': rssMb };
  return { ...install, ...product, folder };
}

export type Running = Awaited<ReturnType<typeof start>>;

const small = await start('small');
const large = await start('large');
console.table(starts);
if (parts.includes('calls')) console.table(await measureCalls(small, large));
if (parts.includes('changes')) console.table(await measureChanges(small, large));
await small.stop();
if (parts.includes('pages')) console.table(await measurePages(large));
if (parts.includes('activity')) console.table(await measureActivity(large));
if (parts.includes('audit')) console.table(await measureAudit(large));
await large.stop();
if (parts.includes('holds')) console.table(await measureHolds(large.folder));
await Promise.all([small.upstream.stop(), large.upstream.stop()]);
