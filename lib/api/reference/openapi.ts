import { commandOf, type Endpoint, groupOf, pathFields, takesFiles } from '@/lib/rules/endpoints';
import type { ObjectSchema } from '@/lib/rules/operation-definition';
import { description, license, version } from '@/package.json';
import { AGENT_ENDPOINTS } from './agent-endpoints';
import { listEndpoints } from './catalogue';
import { readReplies, type ReplyContent } from './replies';

const JSON_TYPE = 'application/json';
const FILES = { type: 'array', items: { type: 'string', contentMediaType: 'application/octet-stream' } };

const securitySchemes = {
  apiKey: { type: 'http', scheme: 'bearer', description: "A person's API key. It acts with their role." },
  agentKey: { type: 'http', scheme: 'bearer', description: "An agent's key, or a session key made with it." },
};

function requestBodyOf(input: ObjectSchema, inPath: string[]) {
  const fields = Object.entries(input.properties ?? {}).filter(([name]) => !inPath.includes(name));
  if (fields.length === 0 && !input.additionalProperties) return undefined;
  const required = input.required?.filter((name) => !inPath.includes(name)) ?? [];
  const schema: ObjectSchema = { ...input, properties: Object.fromEntries(fields), required };
  const content: Record<string, { schema: ObjectSchema }> = { [JSON_TYPE]: { schema } };
  if (takesFiles(schema)) {
    const parts = fields.map(([name, field]) => [name, takesFiles(field) ? FILES : field] as const);
    content['multipart/form-data'] = { schema: { ...schema, properties: Object.fromEntries(parts) } };
  }
  return { required: required.length > 0, content };
}

function operationOf(endpoint: Endpoint, reply: ReplyContent | undefined) {
  const { name, summary, method, path, role, input } = endpoint;
  const inPath = pathFields(path);
  const inQuery = method === 'GET' || method === 'DELETE';
  const parameters = Object.entries(input.properties ?? {})
    .filter(([field]) => inQuery || inPath.includes(field))
    .map(([field, schema]) => ({
      name: field,
      in: inPath.includes(field) ? 'path' : 'query',
      required: inPath.includes(field) || (input.required?.includes(field) ?? false),
      description: schema.description as string | undefined,
      schema,
    }));
  const success = {
    description: reply?.['application/x-ndjson']
      ? 'JSON Lines. The schema is that of one line.'
      : 'The reply.',
    content: reply,
  };
  return {
    operationId: name,
    summary,
    tags: [role === 'agent' ? 'with-an-agent-key' : groupOf(path)],
    security: role === 'anyone' ? [] : [{ [role === 'agent' ? 'agentKey' : 'apiKey']: [] }],
    'x-role': role,
    'x-command': role === 'agent' ? undefined : `permitry ${groupOf(path)} ${commandOf(endpoint)}`,
    parameters,
    requestBody: inQuery ? undefined : requestBodyOf(input, inPath),
    responses: { 200: success, default: { $ref: '#/components/responses/Error' } },
  };
}

export type OpenApiOperation = ReturnType<typeof operationOf>;
export type OpenApiDocument = ReturnType<typeof openApiDocument>;

export function openApiDocument(publicUrl: string) {
  const paths: Record<string, Record<string, OpenApiOperation>> = {};
  const replies = readReplies();
  const byPath = listEndpoints().toSorted((a, b) => a.path.localeCompare(b.path, 'en'));
  for (const endpoint of [...AGENT_ENDPOINTS, ...byPath])
    (paths[endpoint.path] ??= {})[endpoint.method.toLowerCase()] = operationOf(
      endpoint,
      replies[endpoint.name],
    );
  return {
    openapi: '3.1.0',
    info: { title: 'Permitry', version, description, license: { name: license, identifier: license } },
    servers: [{ url: `${publicUrl}/api/v1` }],
    paths,
    components: {
      securitySchemes,
      responses: { Error: { description: 'A failure.', content: replies.failure } },
    },
  };
}
