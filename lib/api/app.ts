import type { IncomingMessage, RequestListener } from 'node:http';
import { getRequestListener } from '@hono/node-server';
import { Hono } from 'hono';
import { PermitryError } from '@/lib/rules/errors';
import { explainFailure } from '@/lib/use-case/failures';
import type { Services } from '@/lib/use-case/services';
import { AgentRoutes } from './agent/routes';
import { JSON_HEADERS } from './exchange/exchange';
import { FetchExchange } from './exchange/fetch-exchange';
import { NodeExchange } from './exchange/node-exchange';
import { errorResponse } from './http';
import { addMetricsRoute } from './metrics-route';
import type { OpenApiDocument } from './reference/openapi';
import { addUseCaseRoutes } from './use-case-routes';

export interface Api {
  /** Everything under `/api`, as Next's route handler mounts it. */
  app: Hono;
  /** The same for Node's own server, where agents' routes skip web requests and responses. */
  listener: RequestListener;
  openApi(): Promise<OpenApiDocument>;
  drain(): Promise<void>;
}

/**
 * Closing the socket under a caller that is still sending would take the reply, such as a 413, with it. The server's
 * time limit on a request ends one that never stops.
 */
function discardRest(incoming: IncomingMessage): void {
  if (!incoming.complete) incoming.removeAllListeners('data').resume();
}

export function createApi(services: Services): Api {
  const agentRoutes = new AgentRoutes(services);
  const app = new Hono();
  const openApi = async () =>
    (await import('./reference/openapi')).openApiDocument(services.config.publicUrl);

  app.use(async ({ req }, next) => {
    const route = agentRoutes.find(req.path);
    if (!route) return next();
    return new Promise<Response>(
      (respond) => void agentRoutes.serve(route, req.path, new FetchExchange(req.raw, respond)),
    );
  });
  app.get('/api/health', async (context) => {
    await services.gateway.policy.current();
    await services.gateway.audit.keepUp(Date.now());
    return context.json({ ok: true });
  });
  app.get('/api/v1/openapi.json', async (context) =>
    context.body(JSON.stringify(await openApi()), 200, JSON_HEADERS),
  );
  app.all('/api/admin/mcp', async ({ req }) => {
    const { serveAdminMcp } = await import('./mcp/admin-endpoint');
    return serveAdminMcp(services, req.raw);
  });
  addMetricsRoute(app, services);
  addUseCaseRoutes(app, services);
  app.notFound(({ req }) =>
    errorResponse(new PermitryError('not_found', `There is no route ${req.method} ${req.path}.`)),
  );
  app.onError((error) => errorResponse(explainFailure(error, services.log)));

  const serveApp = getRequestListener(app.fetch, {
    overrideGlobalObjects: false,
    autoCleanupIncoming: false,
  });
  const listener: RequestListener = (incoming, outgoing) => {
    const url = incoming.url ?? '';
    const mark = url.indexOf('?');
    const path = mark === -1 ? url : url.slice(0, mark);
    const route = agentRoutes.find(path);
    if (route)
      void agentRoutes.serve(route, path, new NodeExchange(incoming, outgoing, url.slice(path.length + 1)));
    else void serveApp(incoming, outgoing).then(() => discardRest(incoming));
  };
  return { app, listener, openApi, drain: () => agentRoutes.drain() };
}
