import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import type { RequestListener, Server } from 'node:http';
import type { Socket } from 'node:net';
import type { Config } from '@/lib/platform/config';
import type { Runtime } from '@/lib/runtime';
import { guardStudio, isGatewayPath, isListenedFor } from './studio-requests';

/** Node announces each request here before its server's listeners get it. */
const REQUEST_STARTS = 'http.server.request.start';

/** Next resolves `..` before it routes, so a path that begins with `/api/` may still lead to a page. */
const reachesGateway = (url = '') =>
  isGatewayPath(url) && isGatewayPath(new URL(url, 'http://localhost').pathname);

/**
 * Puts the guards of the `permitry` server before the one that plain `next start` made. Next hands that server to
 * nobody, so it is found by its first request.
 */
export function guardNextServer(config: Config, starting: Promise<Runtime>): void {
  function onRequest(message: unknown): void {
    const { server, socket } = message as { server: Server; socket: Socket };
    if (socket.localPort !== config.port) return;
    unsubscribe(REQUEST_STARTS, onRequest);
    const listeners = server.listeners('request') as RequestListener[];
    const next: RequestListener = (request, response) => {
      for (const listener of listeners) listener.call(server, request, response);
    };
    const studio = starting.then((runtime) => guardStudio(runtime, next));
    const guarded: RequestListener = (request, response) => {
      if (!isListenedFor(request.socket.localAddress, config)) {
        response
          .writeHead(403, { 'content-type': 'text/plain', connection: 'close' })
          .end('Permitry answers only on the address in PERMITRY_HOST. Set it to 0.0.0.0 for all.');
      } else if (reachesGateway(request.url)) next(request, response);
      else
        studio.then(
          (answer) => answer(request, response),
          () => response.destroy(),
        );
    };
    server.removeAllListeners('request').on('request', guarded);
  }
  subscribe(REQUEST_STARTS, onRequest);
}
