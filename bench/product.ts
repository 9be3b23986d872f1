import { randomBytes } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { restClient } from '@/testing/rest-client';
import { type Served, serve } from './harness';

export const ADMIN_KEY = randomBytes(24).toString('hex');

export const MOUNTS = {
  server: ['dist/cli.js'],
  next: ['node_modules/next/dist/bin/next', 'start', '--hostname', '127.0.0.1'],
};

export interface Product extends Served {
  api<Reply>(method: string, path: string, body?: unknown): Promise<Reply>;
}

/** Removed when the benchmark ends. */
export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'permitry-bench-'));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** The built product with its default settings, on an empty data folder unless given one. `DATABASE_URL` passes through. */
export async function startProduct(
  command: string[] = MOUNTS.server,
  folder = scratchFolder(),
): Promise<Product> {
  const env = { PERMITRY_DATA_DIR: folder, PERMITRY_ADMIN_KEY: ADMIN_KEY, PERMITRY_ALLOW_HOSTS: '127.0.0.1' };
  const served = await serve(() => command, { env, readyPath: '/api/health' });
  return { ...served, api: restClient(served.url, ADMIN_KEY).ok };
}

/** Enables every operation of a connection, and gives the key of an agent that has them all. */
export async function agentKeyFor(product: Pick<Product, 'api'>, slug: string): Promise<string> {
  type Operations = { items: { id: string; name: string }[] };
  const { items } = await product.api<Operations>('GET', `/connections/${slug}/operations?limit=1000`);
  // The harness's upstream leaves these two parameters undescribed.
  const undescribed: Record<string, object> = { blob: { bytes: 'A size.' }, sleep: { ms: 'A time.' } };
  for (const { id, name } of items) {
    if (name in undescribed)
      await product.api('PATCH', `/operations/${id}`, { parameterDescriptions: undescribed[name] });
  }
  await product.api('PATCH', `/connections/${slug}/operations`, {
    ids: 'all',
    enabled: true,
    availableToAgents: true,
  });
  const agent = await product.api<{ slug: string }>('POST', '/agents', { name: 'Bench' });
  await product.api('POST', `/agents/${agent.slug}/versions`, {
    operations: items.map(({ id }) => id),
    activate: true,
  });
  return (await product.api<{ key: string }>('POST', `/agents/${agent.slug}/keys`, {})).key;
}
