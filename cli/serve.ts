import { once } from 'node:events';
import { createServer, type RequestListener, type Server } from 'node:http';
import { type AddressInfo, Server as Listener } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Config, readConfig } from '@/lib/platform/config';
import { codeOf, messageOf, PermitryError } from '@/lib/rules/errors';
import { announce, boot, stopOnSignal } from './boot';
import { studioListener } from './studio';
import { isGatewayPath } from './studio-requests';

/** Longer than the idle limit of common proxies, so that they never reuse a socket as it closes. */
const KEEP_ALIVE_MS = 125_000;
/** For the last replies to reach slow readers. */
const LINGER_MS = 2000;
/** For a proxy to stop using the connections that it keeps. It cannot repeat a write that meets a closing one. */
const PROXY_GRACE_MS = 2000;

export async function serve({ dev = false }: { dev?: boolean }): Promise<void> {
  // The port comes first: a taken one is refused before any data is touched.
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS });
  const port = await listen(server, readConfig(process.env));
  const config = readConfig({ ...process.env, PORT: String(port) });

  const starting = boot(config);
  let route: RequestListener = (request, response) =>
    void ready.then(
      () => route(request, response),
      () => response.destroy(),
    );
  server.on('request', (request, response) => route(request, response));
  const ready = starting.then((runtime) => {
    const studio = studioListener({ server, config, dev, runtime });
    route = (request, response) =>
      (isGatewayPath(request.url) ? runtime.listener : studio)(request, response);
    return runtime;
  });

  stopOnSignal(async () => {
    // Unlike the HTTP server's own `close`, this leaves idle connections open.
    const closed = new Promise((resolve) => Listener.prototype.close.call(server, resolve));
    server.prependListener('request', (_, response) => response.setHeader('connection', 'close'));
    if (config.trustProxy) await sleep(PROXY_GRACE_MS);
    await (await ready).stop();
    server.closeIdleConnections();
    setTimeout(() => server.closeAllConnections(), LINGER_MS);
    await closed;
  });
  await announce(await ready);
}

async function listen(server: Server, { host, port }: Config): Promise<number> {
  try {
    await once(server.listen({ host, port, backlog: 4096 }), 'listening');
    return (server.address() as AddressInfo).port;
  } catch (error) {
    throw new PermitryError(
      'unavailable',
      codeOf(error) === 'EADDRINUSE'
        ? `Port ${port} is in use on ${host}. Stop what is using it, or set PORT to another.`
        : `Could not listen on ${host}, port ${port} (${messageOf(error)}). Check PERMITRY_HOST and PORT.`,
    );
  }
}
