import type { IncomingHttpHeaders, IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import type { Config } from '@/lib/platform/config';
import { classifyAddress } from '@/lib/rules/network-address';
import type { Runtime } from '@/lib/runtime';

/** Far more than signing in takes. */
const VISITOR_BYTES = 64 * 1024;

/** These have limits of their own, and the `permitry` server answers them ahead of Next's router. */
export function isGatewayPath(url = ''): boolean {
  return url.startsWith('/api/') && !url.startsWith('/api/auth/');
}

/** Plain `next start` listens on every address. While Permitry is set to loopback, as by default, only that counts. */
export function isListenedFor(localAddress = '', { host }: Config): boolean {
  const keptLocal = host === 'localhost' || classifyAddress(host) === 'loopback';
  return !keptLocal || classifyAddress(localAddress) === 'loopback';
}

/** What every request passes on its way to Next's pages and server actions. */
export function guardStudio(
  runtime: Runtime,
  handle: (request: IncomingMessage, response: ServerResponse) => unknown,
): RequestListener {
  const { config, log } = runtime.services;

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (!(await admitsBody(request, runtime))) {
      response
        .writeHead(413, { 'content-type': 'text/plain', connection: 'close' })
        .end('Sign in to send this much.');
      return;
    }
    settleForwardedHeaders(request.headers, config);
    await handle(request, response);
  }

  return (request, response) => {
    answer(request, response).catch((error: unknown) => {
      log.error({ err: error }, 'The Studio could not answer');
      if (!response.headersSent) response.writeHead(500, { 'content-type': 'text/plain' });
      response.end('The Studio could not answer. The server’s log says why.');
    });
  };
}

/** Next believes forwarded headers from anyone, and refuses a server action whose origin is not the forwarded host. */
export function settleForwardedHeaders(
  headers: IncomingHttpHeaders,
  { trustProxy, publicUrl }: Config,
): void {
  if (!trustProxy) for (const name of ['for', 'host', 'port', 'proto']) delete headers[`x-forwarded-${name}`];
  if (headers.origin === publicUrl) headers['x-forwarded-host'] = new URL(publicUrl).host;
}

/** Next holds a server action's whole body in memory before it runs. Only a signed-in person may send a large one. */
export async function admitsBody(request: IncomingMessage, { sessions }: Runtime): Promise<boolean> {
  const { cookie = '', 'content-length': length = '0', 'transfer-encoding': chunked } = request.headers;
  if (!chunked && Number(length) <= VISITOR_BYTES) return true;
  if (await sessions.personOf(cookie)) return true;
  if (chunked) cutOffAfter(request, VISITOR_BYTES);
  return Boolean(chunked);
}

/** Counts the body as it arrives, and leaves the reading of it to Next. */
function cutOffAfter(request: IncomingMessage, maxBytes: number): void {
  const push = request.push.bind(request);
  let size = request.readableLength;
  request.push = (chunk: Buffer | null) => {
    size += chunk?.length ?? 0;
    if (size > maxBytes) request.destroy();
    return push(chunk);
  };
}
