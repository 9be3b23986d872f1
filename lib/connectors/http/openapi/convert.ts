import type { Discovery } from '@/lib/connectors/connector';
import { PermitryError } from '@/lib/rules/errors';
import { describeRequest, nameFromRoute } from '@/lib/rules/http/arguments';
import { FORM_TOKEN, isSupplied, type Supplied } from '@/lib/rules/http/reserved-names';
import {
  bodyKind,
  type HttpParameter,
  type HttpSpec,
  httpSpec,
  METHODS,
  placeholdersIn,
} from '@/lib/rules/http/spec';
import { isJsonObject, type JsonObject } from '@/lib/rules/json';
import type { OperationDefinition } from '@/lib/rules/operation-definition';
import { Description, listOf, objectOf, shorten, textOf, Unusable } from './document';
import { findOtherRoutes } from './other-routes';
import { inputsOf, type SourceParameter } from './parameters';
import { carriesCredential, securitySchemes, suggestAuth, type SuggestedAuth } from './security';
import { baseOf, serversOf, UNKNOWN_ORIGIN } from './servers';
import { toolSchema } from './tool-schema';

const KB = 1024;
/** What one operation's nested schemas aim for. A long description gives each less, to bound the whole. */
const SCHEMA_BYTES = { each: 32 * KB, all: 16 * KB * KB, least: 256 };
export const MAX_SCHEMA_BYTES = 128 * KB;
const DESCRIPTION_LENGTH = 1000;

export interface ImportJob {
  text: string;
  /** Where the text came from, when it was fetched. */
  documentUrl?: string | undefined;
  /** The connection's origin, once there is one. */
  origin?: string | undefined;
  supplied: Supplied;
  maxOperations: number;
}

export interface ImportedApi extends Discovery<HttpSpec> {
  /** The description's own address for the API, when it has a whole one. */
  address?: string | undefined;
  auth?: SuggestedAuth | undefined;
  /** Each operation's first tag, by name. */
  groups: Map<string, string>;
}

interface Route {
  name: string;
  method: string;
  path: string;
  pathItem: JsonObject;
  operation: JsonObject;
}

export function convertDescription(job: ImportJob): ImportedApi {
  const description = new Description(job.text);
  const documentUrl = job.documentUrl ?? job.origin ?? UNKNOWN_ORIGIN;
  const servers = serversOf(description, description.root, documentUrl);
  const schemes = securitySchemes(description);
  const api: ImportedApi = {
    operations: [],
    setAside: [],
    groups: new Map(),
    systemName: shorten(textOf(objectOf(description.root.info).title), 100),
    address: servers.find(({ origin }) => origin !== UNKNOWN_ORIGIN)?.href.replace(/\/$/, ''),
    auth: schemes.map(suggestAuth).find(Boolean),
  };
  const orSetAside = (name: string, work: () => void) => {
    try {
      work();
    } catch (error) {
      if (!(error instanceof Unusable)) throw error;
      api.setAside.push({ name, reason: error.message });
    }
  };

  const routes: Route[] = [];
  for (const [path, item] of Object.entries(objectOf(description.root.paths)))
    if (!path.startsWith('x-'))
      orSetAside(path, () => routes.push(...routesOf(path, description.resolve(item))));
  if (routes.length + api.setAside.length === 0)
    throw new PermitryError('unreadable', 'The description has no operations under "paths".');
  if (routes.length > job.maxOperations)
    throw new PermitryError(
      'too_large',
      `The description has ${routes.length} operations, and a connection holds ${job.maxOperations} at most. Cut it down to the paths that you need, or raise PERMITRY_MAX_OPERATIONS.`,
    );
  makeNamesUnique(routes);
  const otherRoutes = findOtherRoutes(routes);
  const inFormsToo = new Set([FORM_TOKEN, ...job.supplied.query]);
  // In steps, so that one more operation in a new edition does not show all the others as changed.
  const schemaBytes = Math.min(
    SCHEMA_BYTES.each,
    SCHEMA_BYTES.all / 2 ** Math.ceil(Math.log2(routes.length)),
  );

  for (const route of routes)
    orSetAside(route.name, () => {
      const { operation, pathItem, path, method } = route;
      const own = serversOf(description, operation.servers ? operation : pathItem, documentUrl);
      const { parameters: declared, contentType } = inputsOf(description, pathItem, operation);
      const sources = declared
        .filter((one) => !carriesCredential(one, schemes) && !isSupplied(job.supplied, one))
        .filter((one) => one.in !== 'field' || bodyKind(contentType) === 'json' || !inFormsToo.has(one.name))
        .filter((one) => one.in !== 'path' || placeholdersIn(path).includes(one.name))
        .map((one) => {
          const values = one.in === 'path' ? otherRoutes(route, one.name) : [];
          return values.length > 0 ? { ...one, otherRoutes: values } : one;
        });
      const hasBody =
        bodyKind(contentType) === 'json' || sources.some((one) => ['field', 'body'].includes(one.in));
      const accept = acceptedTypes(description, operation);
      api.operations.push(
        define(route, {
          method,
          path,
          ...baseOf(own, servers, job.origin ?? servers[0]?.origin ?? UNKNOWN_ORIGIN),
          ...(accept && { headers: { Accept: accept } }),
          ...(contentType && hasBody && { contentType }),
          parameters: withSchemas(description, sources, schemaBytes, bodyKind(contentType) === 'multipart'),
        }),
      );
      api.groups.set(route.name, shorten(textOf(listOf(operation.tags)[0]), 100));
    });
  return api;
}

function routesOf(key: string, pathItem: JsonObject): Route[] {
  // Some descriptions tell two operations on one path apart with a fragment, which is never sent.
  const path = key.replace(/#.*/, '').replace(/^\/?/, '/');
  // Methods that cannot be sent are listed too, so that each is set aside with its reason.
  const byMethod = [...METHODS, 'TRACE', 'QUERY'].map(
    (method) => [method, pathItem[method.toLowerCase()]] as const,
  );
  return [...byMethod, ...Object.entries(objectOf(pathItem.additionalOperations))].flatMap(
    ([method, operation]) => {
      if (!isJsonObject(operation)) return [];
      const name = textOf(operation.operationId).slice(0, 120) || nameFromRoute(method, key);
      return [{ name, method, path, pathItem, operation }];
    },
  );
}

/** Operations that share a name are each named by route, so that reordering the file swaps nothing. */
function makeNamesUnique(routes: Route[]): void {
  const counts = new Map<string, number>();
  for (const { name } of routes) counts.set(name, (counts.get(name) ?? 0) + 1);
  const taken = new Set(counts.keys());
  const shared = routes.filter(({ name }) => counts.get(name) !== 1);
  for (const route of shared.toSorted((a, b) => (a.path < b.path ? -1 : 1))) {
    const stem = nameFromRoute(route.method, route.path);
    route.name = stem;
    for (let count = 2; taken.has(route.name); count++) route.name = `${stem}_${count}`;
    taken.add(route.name);
  }
}

/** Halves what the largest schemas may take until all of them fit, so that small ones stay whole. */
function withSchemas(
  description: Description,
  sources: SourceParameter[],
  totalBytes: number,
  files: boolean,
): HttpParameter[] {
  const sized = sources.map((parameter) => ({ parameter, schema: {}, bytes: Infinity }));
  const total = () => sized.reduce((sum, { bytes }) => sum + bytes, 0);
  for (let each = totalBytes; total() > totalBytes && each >= SCHEMA_BYTES.least; each /= 2)
    for (const one of sized.filter(({ bytes }) => bytes > each)) {
      one.schema = toolSchema(description, one.parameter.source, each, files);
      one.bytes = JSON.stringify(one.schema).length;
    }
  return sized.map(({ parameter: { source: _, ...parameter }, schema }) => ({
    ...parameter,
    description: shorten(parameter.description ?? '', DESCRIPTION_LENGTH),
    schema,
  }));
}

function acceptedTypes(description: Description, operation: JsonObject): string | undefined {
  const success = Object.entries(objectOf(operation.responses)).find(([status]) =>
    status.startsWith('2'),
  )?.[1];
  let types = listOf(operation.produces ?? description.root.produces).map(textOf);
  try {
    if (!description.isSwagger) types = Object.keys(objectOf(description.resolve(success).content));
  } catch {
    // A broken reference in a response does not stop the request from being made.
  }
  return types.find((type) => bodyKind(type) === 'json') ?? (types.join(', ') || undefined);
}

function define({ name, operation }: Route, request: JsonObject): OperationDefinition<HttpSpec> {
  const parsed = httpSpec.safeParse(request);
  if (!parsed.success)
    throw new Unusable(
      `Its ${parsed.error.issues.map((issue) => `${String(issue.path[0])}: ${issue.message}`)[0]}.`,
    );
  const described = describeRequest(parsed.data);
  if (JSON.stringify(described.inputSchema).length > MAX_SCHEMA_BYTES)
    throw new Unusable(
      `Its ${parsed.data.parameters.length} parameters need a schema of more than ${MAX_SCHEMA_BYTES / KB} KB.`,
    );
  const [summary, detail] = [textOf(operation.summary), textOf(operation.description)];
  const words = [
    operation.deprecated === true && 'Deprecated.',
    !detail.startsWith(summary) && summary,
    detail,
  ];
  return { name, description: shorten(words.filter(Boolean).join('\n\n'), DESCRIPTION_LENGTH), ...described };
}
