import { Validator } from '@seriousme/openapi-schema-validator';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { KEY_PREFIX } from '@/lib/platform/credentials/keys';
import { USE_CASES } from '@/lib/use-case/registry';
import { replySchemas } from '@/scripts/build/runtime.js';
import { bringUpToDate } from '@/scripts/build/steps.js';
import { MCP_CLIENTS } from '@/testing/mcp-clients';
import { startMcpUpstream, tool, writeTool } from '@/testing/mcp-upstream';
import { ADMIN_KEY, startPermitry } from '@/testing/permitry';
import { restClient } from '@/testing/rest-client';
import { fillInstall } from '@/testing/stored-data/fill-install';
import { AgentRoutes } from '../agent/routes';

const TOKEN = 'token-71c0de5ab9e24f68';

let permitry, upstream;
beforeAll(async () => {
  permitry = await startPermitry();
  upstream = await startMcpUpstream({ token: TOKEN, tools: [tool('echo'), writeTool('record')] });
});
afterAll(async () => {
  await permitry.stop();
  await upstream.close();
});

describe('the OpenAPI document', () => {
  let document, operations;
  beforeAll(async () => {
    await bringUpToDate(replySchemas);
    document = await restClient(permitry.url).ok('GET', '/openapi.json');
    operations = Object.entries(document.paths).flatMap(([path, methods]) =>
      Object.entries(methods).map(([method, operation]) => ({
        path,
        method: method.toUpperCase(),
        ...operation,
      })),
    );
  });

  test('is valid OpenAPI 3.1, with valid schemas and every path parameter declared', async () => {
    const validator = new Validator();
    expect(await validator.validate(structuredClone(document))).toEqual({ valid: true });
    expect(validator.version).toBe('3.1');
    expect(() => validator.resolveRefs()).not.toThrow();
    const ajv = new Ajv2020();
    for (const { path, parameters, requestBody } of operations) {
      const inPath = parameters.filter((each) => each.in === 'path').map(({ name }) => `{${name}}`);
      expect(inPath.toSorted()).toEqual((path.match(/\{\w+\}/g) ?? []).toSorted());
      for (const { schema } of [...parameters, ...Object.values(requestBody?.content ?? {})])
        expect(ajv.validateSchema(schema), path).toBe(true);
    }
  });

  test('has every use case, each with a command of its own', () => {
    const forPeople = operations.filter((operation) => operation['x-role'] !== 'agent');
    expect(forPeople.map(({ operationId }) => operationId).toSorted()).toEqual(
      Object.keys(USE_CASES).toSorted(),
    );
    expect(new Set(forPeople.map((operation) => operation['x-command'])).size).toBe(forPeople.length);
    const { schema } = document.paths['/connections'].post.requestBody.content['application/json'];
    expect(Object.keys(schema.properties)).toEqual(
      expect.arrayContaining(['name', 'url', 'connectionString']),
    );
  });

  test('describes every field of the real replies', async () => {
    // The document leaves room for fields to come. Here none may go undescribed.
    const closed = (schema) =>
      JSON.parse(JSON.stringify(schema), (_key, node) =>
        node?.type === 'object' ? { additionalProperties: false, ...node } : node,
      );
    const ajv = new Ajv2020({ allowUnionTypes: true, validateFormats: false });
    const fixedFirst = operations.toSorted((a, b) => a.path.split('{').length - b.path.split('{').length);
    const checked = new Set();
    const send = globalThis.fetch;
    const spy = vi.spyOn(globalThis, 'fetch').mockImplementation(async (url: string, init) => {
      const reply = await send(url, init);
      const [, asked] = url.split('?')[0].split(`${permitry.url}/api/v1`);
      if (!asked || !reply.headers.get('content-type').startsWith('application/json')) return reply;
      const { operationId, responses } = fixedFirst.find(
        ({ method, path }) =>
          method === init.method && new RegExp(`^${path.replace(/\{\w+\}/g, '[^/]+')}$`).test(asked),
      );
      const { content } = reply.ok ? responses[200] : document.components.responses.Error;
      ajv.validate(closed(content['application/json'].schema), await reply.clone().json());
      expect.soft(ajv.errors, operationId).toBeNull();
      if (reply.ok) checked.add(operationId);
      return reply;
    });
    onTestFinished(() => spy.mockRestore());

    onTestFinished((await fillInstall(permitry)).close);
    const { echo } = await permitry.operationsOf('shop');
    const agent = await permitry.agentWith([echo]);
    await agent.call(echo.toolName, { text: 'Hello' });
    await agent.ok('POST', '/sessions', {});
    await agent.ok('PUT', '/runs/one', { labels: { team: 'sales' } });
    await permitry.ok('POST', '/paste', { text: 'https://mcp.example.com/mcp' });
    await permitry.ok('POST', '/connections/shop/discover');
    await permitry.ok('PATCH', '/connections/shop', { description: 'Sells.' });
    const [record] = (await permitry.ok('GET', '/activity')).items;
    const slugs = { connections: 'shop', agents: agent.slug, functions: 'look-up' };
    const ids = { operations: echo.id, activity: record.id };
    for (const { method, path, ...operation } of operations) {
      const [, area] = path.split('/');
      const filled = path.replace('{slug}', slugs[area]).replace('{id}', ids[area]).replace('{version}', '1');
      if (method === 'GET') await (operation['x-role'] === 'agent' ? agent : permitry).api('GET', filled);
    }
    await permitry.ok('DELETE', '/connections/desk');
    expect(checked.size).toBeGreaterThan(60);
  });

  test('has every route that takes an agent key', () => {
    const documented = operations
      .filter((operation) => operation['x-role'] === 'agent')
      .map(({ method, path }) => `${method} /api/v1${path.replace(/\{\w+\}$/, '')}`);
    const served = new AgentRoutes(permitry.services).list().filter((route) => route.includes(' /api/v1/'));
    expect(documented.toSorted()).toEqual(served.toSorted());
  });
});

describe.each(Object.keys(MCP_CLIENTS))('the admin MCP endpoint, with the %s client', (version) => {
  async function connect(key) {
    const client = await MCP_CLIENTS[version](permitry.url, key, {}, '/api/admin/mcp');
    onTestFinished(() => client.close());
    const replies = [];
    async function call(name, values = {}) {
      const { content } = await client.callTool({ name, arguments: values });
      replies.push(content[0].text);
      return JSON.parse(content[0].text);
    }
    return {
      call,
      replies,
      tools: (await client.listTools()).tools,
    };
  }

  async function addConnection({ call }) {
    const headers = { Authorization: `Bearer ${TOKEN}` };
    const { slug } = await call('create_connection', {
      type: 'mcp',
      name: 'Desk',
      url: upstream.url,
      headers,
    });
    return { slug, ...(await permitry.operationsOf(slug)) };
  }

  test("takes an operator from a server's address to a working agent, and shows no credential or key", async () => {
    const operator = await permitry.person('operator');
    const model = await connect(operator.key);
    const { slug: connection, echo } = await addConnection(model);
    await model.call('update_operation', { id: echo.id, enabled: true, availableToAgents: true });
    const { slug } = await model.call('create_agent', { name: 'Helper' });
    await model.call('save_version', { slug, operations: [echo.id], activate: true });
    const { key } = await operator.ok('POST', `/agents/${slug}/keys`, {});
    expect((await restClient(permitry.url, key).ok('GET', '/tools')).items).toMatchObject([
      { name: echo.toolName },
    ]);

    expect(await model.call('run_operation', { id: echo.id, arguments: { text: TOKEN } })).toMatchObject({
      isError: false,
    });
    for (const { name, annotations, inputSchema } of model.tools) {
      if (!annotations.readOnlyHint) continue;
      const about = inputSchema.properties?.slug ? [{ slug }, { slug: connection }] : [{}];
      for (const values of about) await model.call(name, values);
    }
    for (const secret of [TOKEN, key, operator.key]) expect(model.replies.join()).not.toContain(secret);
    expect(model.replies.join()).not.toMatch(
      new RegExp(`(${Object.values(KEY_PREFIX).filter(Boolean).join('|')})[\\w-]{20}`),
    );
    const { items } = await permitry.ok('GET', `/activity?kind=change&agent=${slug}`);
    expect(items.at(-1)).toMatchObject({ actor: operator.actor.name, change: { via: 'model' } });
  });

  test("gives an admin's model no more than an operator's, and a viewer's no more than a viewer has", async () => {
    const admin = await connect(ADMIN_KEY);
    const operator = await connect((await permitry.person('operator')).key);
    const viewer = await connect((await permitry.person('viewer')).key);
    expect(admin.tools).toEqual(operator.tools);
    expect(await admin.call('get_me')).toMatchObject({ role: 'operator' });
    for (const name of [
      'allow_host',
      'remove_allowed_host',
      'change_role',
      'update_settings',
      'create_agent_key',
    ])
      await expect(admin.call(name)).rejects.toThrow(/no such tool/);
    expect(viewer.tools.map(({ name }) => name)).not.toContain('create_agent');
    expect(await viewer.call('create_agent', { name: 'No' })).toMatchObject({ error: { code: 'forbidden' } });
  });

  test("keeps Access and consent from an admin's model, also in bulk, through undo and by deleting", async () => {
    const model = await connect(ADMIN_KEY);
    const { slug, record } = await addConnection(model);
    await permitry.ok('PATCH', `/operations/${record.id}`, { enabled: true });
    const run = await model.call('run_operation', {
      id: record.id,
      arguments: { text: 'x' },
      confirm: 'record',
    });
    expect(run.error).toBeDefined();
    expect(upstream.calls('record')).toEqual([]);

    await permitry.ok('PATCH', `/operations/${record.id}`, { consent: 'revoked' });
    const [revocation] = (await permitry.ok('GET', `/connections/${slug}/history`)).items;
    const attempts = [
      ['update_operation', { id: record.id, access: 'read' }],
      ['update_operation', { id: record.id, consent: 'granted' }],
      ['update_operations', { slug, ids: 'all', consent: 'granted' }],
      ['undo_change', { slug, id: revocation.id }],
      ['delete_connection', { slug }],
    ];
    for (const [name, values] of attempts)
      expect(await model.call(name, values), name).toMatchObject({ error: { code: 'forbidden' } });
    expect((await permitry.operationsOf(slug)).record).toMatchObject({ access: 'write', consent: 'revoked' });
  });
});

test("the admin MCP endpoint refuses no key, an agent's key and another site's page", async () => {
  const statusWith = async (headers) =>
    (await fetch(`${permitry.url}/api/admin/mcp`, { method: 'POST', headers, body: '{}' })).status;
  expect(await statusWith({})).toBe(401);
  expect(await statusWith({ authorization: `Bearer ${(await permitry.agentWith([])).key}` })).toBe(403);
  expect(await statusWith({ authorization: `Bearer ${ADMIN_KEY}`, origin: 'https://example.com' })).toBe(403);
});
