import { once } from 'node:events';
import { request } from 'node:http';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { ToolListChangedNotificationSchema } from '@modelcontextprotocol/sdk/types.js';
import { freshDatabase } from '@/testing/database';
import { freePort } from '@/testing/free-port';
import { MCP_CLIENTS } from '@/testing/mcp-clients';
import { startMcpUpstream, textResult, tool, writeTool } from '@/testing/mcp-upstream';
import { ADMIN_KEY } from '@/testing/permitry';
import { agentClient, restClient } from '@/testing/rest-client';
import { NEXT_START_COMMAND, PERMITRY_COMMAND, spawnServer } from '@/testing/server-process';

const MOUNTS = {
  'the permitry server': PERMITRY_COMMAND,
  'plain next start': NEXT_START_COMMAND,
};

const STRICT_SCHEMA = {
  type: 'object',
  properties: {
    id: { type: 'integer', description: 'An id.' },
    colour: { enum: ['red', 'blue'], description: 'A colour.' },
  },
  required: ['id'],
  additionalProperties: false,
};

const untilCancelled = async (_, { progress, signal }) => {
  await progress({ progress: 1, total: 2 });
  await once(signal, 'abort');
  return textResult('late');
};

/** A call with `result` is answered with that text, which no SDK has rounded. One with `words` gets that many. */
function answerAsTold({ message }, response) {
  const { words, result = words && JSON.stringify(textResult('word '.repeat(words))) } =
    message?.params?.arguments ?? {};
  if (!result) return false;
  response.writeHead(200, { 'content-type': 'application/json' });
  return response.end(`{"jsonrpc":"2.0","id":${message.id},"result":${result}}`);
}

describe.each(Object.entries(MOUNTS))('the gateway on %s', (_mount, command) => {
  let database, server, admin, upstream, url;

  beforeAll(async () => {
    database = await freshDatabase();
    const port = await freePort();
    url = `http://127.0.0.1:${port}`;
    const env = { PORT: String(port), PERMITRY_ADMIN_KEY: ADMIN_KEY, PERMITRY_ALLOW_HOSTS: '127.0.0.1' };
    const limits = { PERMITRY_MAX_REQUEST_BYTES: '100000', PERMITRY_MAX_RESULT_BYTES: '8000000' };
    server = spawnServer({ ...database.env, ...env, ...limits }, command);
    upstream = await startMcpUpstream({
      kind: 'stateful stream',
      tools: [
        tool('echo'),
        writeTool('record'),
        tool('strict', { inputSchema: STRICT_SCHEMA }),
        tool('wait', { run: untilCancelled }),
      ],
      intercept: answerAsTold,
    });
    await vi.waitFor(async () => expect((await fetch(`${url}/api/health`)).status).toBe(200), {
      timeout: 90_000,
      interval: 100,
    });
    admin = restClient(url, ADMIN_KEY);
  }, 120_000);

  afterAll(async () => {
    await server.stop();
    await upstream.close();
    await database.remove();
  });

  async function setUp() {
    const { slug } = await admin.ok('POST', '/connections', {
      type: 'mcp',
      name: 'System',
      url: upstream.url,
    });
    const operations = await admin.operationsOf(slug);
    return { slug, ...operations, agent: await admin.agentWith(Object.values(operations)) };
  }

  const rpc = (key, body, headers = {}) =>
    fetch(`${url}/api/mcp`, {
      method: 'POST',
      headers: { authorization: `Bearer ${key}`, 'content-type': 'application/json', ...headers },
      body: typeof body === 'string' ? body : JSON.stringify(body),
    });

  test.each(Object.keys(MCP_CLIENTS))('the %s client lists and calls', async (version) => {
    const { agent, echo, record } = await setUp();
    const client = await MCP_CLIENTS[version](url, agent.key);
    const { tools } = await client.listTools();
    expect(tools.map(({ name }) => name)).toEqual((await agent.tools()).map(({ name }) => name));
    const hintsOf = ({ toolName }) => tools.find(({ name }) => name === toolName).annotations;
    expect([hintsOf(echo).readOnlyHint, hintsOf(record).readOnlyHint]).toEqual([true, false]);
    expect((await client.callTool({ name: echo.toolName, arguments: { text: 'héllo' } })).content).toEqual(
      textResult('héllo').content,
    );
    await client.close();
  });

  const patch =
    (fields) =>
    ({ record }) =>
      admin.ok('PATCH', `/operations/${record.id}`, fields);
  test.each([
    ['connection', 'operator', ({ slug }) => admin.ok('PATCH', `/connections/${slug}`, { enabled: false })],
    ['lifecycle', 'operator', patch({ enabled: false })],
    ['consent', 'admin', patch({ consent: 'revoked' })],
    ['exposure', 'operator', patch({ availableToAgents: false })],
  ])('the %s check refuses on its own, on every route', async (check, fixer, breakIt) => {
    const system = await setUp();
    const { agent, record } = system;
    const clients = await Promise.all(Object.values(MCP_CLIENTS).map((connect) => connect(url, agent.key)));
    expect((await agent.call(record.toolName)).status).toBe(200);

    await breakIt(system);
    const seen = upstream.calls().length;
    const reply = await agent.call(record.toolName);
    expect([reply.status, reply.body.error.check]).toEqual([403, check]);
    for (const client of clients) {
      const result = await client.callTool({ name: record.toolName, arguments: {} });
      expect(result.isError).toBe(true);
      expect(result.content[0].text).toMatch(new RegExp(`${check} check.*An ${fixer} can`, 'i'));
      expect((await client.listTools()).tools.map(({ name }) => name)).not.toContain(record.toolName);
      await client.close();
    }
    expect(upstream.calls()).toHaveLength(seen);
  });

  test('what is not assigned answers exactly as what does not exist, until a rollback', async () => {
    const { agent, echo, record } = await setUp();
    await admin.ok('POST', `/agents/${agent.slug}/versions`, { operations: [echo.id] });
    expect((await agent.call(record.toolName)).status).toBe(200);
    await admin.ok('POST', `/agents/${agent.slug}/versions/2/activate`);
    await admin.ok('PATCH', `/operations/${record.id}`, { enabled: false });

    const seen = upstream.calls().length;
    async function answers(name) {
      const { status, body } = await agent.call(name);
      const overMcp = await rpc(agent.key, { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name } });
      return JSON.stringify([status, { ...body.error, callId: 0 }, await overMcp.json()]).replaceAll(
        name,
        'NAME',
      );
    }
    expect(await answers(record.toolName)).toBe(await answers('no_such_tool'));
    expect((await agent.call(record.toolName)).status).toBe(404);
    expect(upstream.calls()).toHaveLength(seen);

    await admin.ok('PATCH', `/operations/${record.id}`, { enabled: true });
    await admin.ok('POST', `/agents/${agent.slug}/versions/1/activate`);
    expect((await agent.call(record.toolName)).status).toBe(200);
  });

  test('bad arguments are explained, and bad requests reach nothing', async () => {
    const { agent, strict, echo } = await setUp();
    const seen = upstream.calls().length;
    const { status, body } = await agent.call(strict.toolName, { colour: 'green', size: 1 });
    expect([status, body.error.fields]).toEqual([
      400,
      { id: 'is required', size: 'is not a parameter', colour: 'must be one of ["red","blue"]' },
    ]);
    for (const [text, expected, message] of [
      ['{"text":', 400, /not valid JSON/],
      ['[]', 400, /must be a JSON object/],
      [`{"a":${'['.repeat(70)}${']'.repeat(70)}}`, 400, /deeper than the limit of 64/],
      [JSON.stringify({ text: 'x'.repeat(100_001) }), 413, /limit of 97.7 KB/],
    ]) {
      const reply = await agent.call(echo.toolName, text);
      expect([reply.status, reply.body.error.message]).toEqual([expected, expect.stringMatching(message)]);
    }
    const call = { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: echo.toolName } };
    expect((await (await rpc(agent.key, '{')).json()).error.code).toBe(-32700);
    expect((await rpc(agent.key, call, { 'content-type': 'text/plain' })).status).toBe(415);
    expect((await rpc(agent.key, call, { origin: 'https://elsewhere.example' })).status).toBe(403);
    expect((await rpc(agent.key, call, { 'mcp-protocol-version': '1999-01-01' })).status).toBe(400);
    expect((await rpc(ADMIN_KEY, call)).status).toBe(401);
    expect(upstream.calls()).toHaveLength(seen);
  });

  test('a long integer reaches the server digit for digit', async () => {
    const { agent, strict } = await setUp();
    expect((await agent.call(strict.toolName, '{"id": 12345678901234567891}')).status).toBe(200);
    expect(upstream.calls('strict').at(-1).body).toContain('{"id":12345678901234567891}');
  });

  test('a batch passes the same checks', async () => {
    const { agent, echo, record } = await setUp();
    await admin.ok('PATCH', `/operations/${record.id}`, { enabled: false });
    const batch = [echo, record].map(({ toolName: name }, id) => ({
      jsonrpc: '2.0',
      id,
      method: 'tools/call',
      params: { name },
    }));
    const text = await (await rpc(agent.key, batch, { 'mcp-protocol-version': '2025-03-26' })).text();
    expect(text).toContain('"text":"echo"');
    expect(text).toContain('The Lifecycle check refused');
  });

  test('a batch answers each kind of message, keeps long numbers, and fits the result limit', async () => {
    const { agent, echo } = await setUp();
    const call = (values) => ({ method: 'tools/call', params: { name: echo.toolName, arguments: values } });
    const exact = '{"content":[],"structuredContent":{"id":12345678901234567891}}';
    const batch = [
      { method: 'ping' },
      { method: 'tools/list' },
      { method: 'tools/call', params: {} },
      call({ result: exact }),
      call({ words: 900_000 }),
      call({ words: 900_000 }),
    ].map((message, id) => ({ jsonrpc: '2.0', id, ...message }));
    const text = await (await rpc(agent.key, batch)).text();
    const replies = [...text.matchAll(/^data: (.+)$/gm)].map(([, data]) => JSON.parse(data));
    const [ping, list, malformed, , ...large] = replies.toSorted((a, b) => a.id - b.id);
    expect([ping.result, list.result.tools.length, malformed.error.code]).toEqual([{}, 4, -32602]);
    expect(text.includes(exact)).toBe(true);
    expect(large.map(({ result }) => result.content[0].text.slice(0, 17)).toSorted()).toEqual([
      'The call was made',
      'word word word wo',
    ]);
  });

  test('large replies that nobody reads count against their key until their callers leave', async () => {
    const { agent, echo } = await setUp();
    const ask = () =>
      fetch(`${url}/api/v1/tools/${echo.toolName}`, {
        method: 'POST',
        headers: { authorization: `Bearer ${agent.key}`, 'accept-encoding': 'identity' },
        body: '{"words":1590000}',
      });
    const unread = [];
    while (unread.length < 30 && unread.at(-1)?.status !== 502) unread.push(await ask());
    expect((await unread.pop().json()).error.message).toMatch(/still unread/);
    expect((await unread.pop().json()).content[0].text).toHaveLength(5 * 1_590_000);
    await Promise.all(unread.map(({ body }) => body.cancel()));
    await expect.poll(async () => (await agent.call(echo.toolName, { words: 20_000 })).status).toBe(200);
  });

  test.each(Object.keys(MCP_CLIENTS))(
    'progress reaches the %s client, and its cancellation the server',
    async (version) => {
      const { agent, wait } = await setUp();
      const client = await MCP_CLIENTS[version](url, agent.key);
      const cancellations = () =>
        upstream.requests.filter(({ message }) => message?.method === 'notifications/cancelled').length;
      const before = cancellations();
      const stop = new AbortController();
      const options = { signal: stop.signal, onprogress: vi.fn(() => stop.abort()) };
      const call = client.callTool(
        { name: wait.toolName },
        ...(version === '1.x' ? [undefined, options] : [options]),
      );
      await expect(call).rejects.toThrow(/abort/i);
      expect(options.onprogress).toHaveBeenCalledWith({ progress: 1, total: 2 });
      await vi.waitFor(() => expect(cancellations()).toBe(before + 1), 10_000);
      await client.close();
    },
  );

  test('clients that listen are told when their list changes', async () => {
    const { agent, echo } = await setUp();
    const [older, newer] = [vi.fn(), vi.fn()];
    const first = await MCP_CLIENTS['1.x'](url, agent.key);
    first.setNotificationHandler(ToolListChangedNotificationSchema, older);
    const second = await MCP_CLIENTS['2.x'](url, agent.key, {
      listChanged: { tools: { onChanged: newer, debounceMs: 0 } },
    });
    let enabled = true;
    await vi.waitFor(async () => {
      await admin.ok('PATCH', `/operations/${echo.id}`, { enabled: (enabled = !enabled) });
      expect([older.mock.calls.length > 0, newer.mock.calls.length > 0]).toEqual([true, true]);
    }, 15_000);
    await Promise.all([first.close(), second.close()]);
  });

  test('labels are recorded, and go upstream only when the connection sends them', async () => {
    const { agent, slug, echo } = await setUp();
    await agent.ok('PUT', '/runs/run-1', { labels: { ticket: '7', customer: 'from-run' } });
    expect((await agent.api('PUT', '/runs/run-1', { labels: { ticket: '8' } })).status).toBe(409);
    const session = agentClient(
      url,
      (await agent.ok('POST', '/sessions', { labels: { customer: 'c-42' } })).key,
    );
    const call = () =>
      session.call(
        echo.toolName,
        { _meta: { 'permitry/labels': { customer: 'other' } } },
        { 'permitry-run-id': 'run-1' },
      );

    await call();
    expect(JSON.stringify(upstream.calls().at(-1))).not.toMatch(/c-42|ticket/);
    await admin.ok('PATCH', `/connections/${slug}`, { sendLabels: true });
    await call();
    const labels = { ticket: '7', customer: 'c-42' };
    expect(upstream.calls().at(-1).message.params._meta['permitry/labels']).toEqual(labels);
    await vi.waitFor(async () => {
      const { items } = await admin.ok('GET', `/calls?agent=${agent.slug}&label=customer=c-42`);
      expect(items.map((item) => [item.runId, item.labels])).toEqual([
        ['run-1', labels],
        ['run-1', labels],
      ]);
    }, 10_000);
    expect((await session.api('POST', '/sessions', { labels: { customer: 'other' } })).status).toBe(403);
  });

  test('a removed key ends at once, with its session keys, and an expired session key ends', async () => {
    const { agent, echo } = await setUp();
    const [lasting, brief] = await Promise.all(
      [3600, 1].map(async (ttlSeconds) =>
        agentClient(url, (await agent.ok('POST', '/sessions', { ttlSeconds })).key),
      ),
    );
    await vi.waitFor(
      async () => expect((await brief.call(echo.toolName)).body.error?.message).toMatch(/expired/),
      10_000,
    );
    expect((await lasting.call(echo.toolName)).status).toBe(200);
    await admin.ok('DELETE', `/agents/${agent.slug}/keys/${agent.keyId}`);
    for (const caller of [agent, lasting]) expect((await caller.call(echo.toolName)).status).toBe(401);
  });

  test('a stream that was opened with a session key ends when the key expires', async () => {
    const { agent } = await setUp();
    const { key } = await agent.ok('POST', '/sessions', { ttlSeconds: 2 });
    const stream = await fetch(`${url}/api/mcp`, {
      headers: { authorization: `Bearer ${key}`, accept: 'text/event-stream' },
      signal: AbortSignal.timeout(20_000),
    });
    await stream.text();
    expect(stream.status).toBe(200);
  });

  test("a visitor's large request never reaches the Studio", async () => {
    const statusOf = (path) =>
      new Promise((resolve, reject) => {
        const headers = { 'content-length': 70_000 };
        const sent = request(url, { method: 'POST', path, headers }, (reply) =>
          resolve(reply.resume().statusCode),
        );
        sent.on('error', reject).end('x'.repeat(70_000));
      });
    expect(await statusOf('/sign-in')).toBe(413);
    expect(await statusOf('/api/../sign-in')).toBeOneOf([404, 413]);
  });

  test('the audit of all this verifies', async () => {
    expect(await admin.ok('GET', '/audit/verify')).toMatchObject({ ok: true });
  });
});
