import { readFileSync } from 'node:fs';
import type { RequestListener, Server } from 'node:http';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { type Config, localUrl } from '@/lib/platform/config';
import { packageRoot } from '@/lib/platform/paths';
import type { Runtime } from '@/lib/runtime';
import { guardStudio } from './studio-requests';

interface StudioOptions {
  server: Server;
  config: Config;
  runtime: Runtime;
  dev: boolean;
}

/** Next loads with the first page, so a replica that serves only agents never pays for it. */
export function studioListener(options: StudioOptions): RequestListener {
  let handler: ReturnType<typeof loadNext> | undefined;
  return guardStudio(options.runtime, async (request, response) => {
    const handle = await (handler ??= loadNext(options));
    await handle(request, response);
  });
}

async function loadNext({ server, config, dev }: StudioOptions) {
  Object.assign(process.env, { NODE_ENV: dev ? 'development' : 'production', NEXT_TELEMETRY_DISABLED: '1' });
  // Where Next calls itself after a server action. Behind a TLS proxy it would guess https.
  process.env.__NEXT_PRIVATE_ORIGIN = localUrl(config.host, config.port);
  // As Next's standalone server does it: the config as built, so that no compiler is loaded to read next.config.ts.
  if (!dev) process.env.__NEXT_PRIVATE_STANDALONE_CONFIG = JSON.stringify(builtConfig());
  const next = createRequire(import.meta.url)('next') as typeof import('next').default;
  const app = next({ dev, dir: packageRoot, hostname: config.host, port: config.port, httpServer: server });
  await app.prepare();
  return app.getRequestHandler();
}

function builtConfig(): unknown {
  const manifest = readFileSync(join(packageRoot, '.next', 'required-server-files.json'), 'utf8');
  return (JSON.parse(manifest) as { config: unknown }).config;
}
