import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import fc from 'fast-check';
import { afterAll, afterEach, beforeAll, expect, test, vi } from 'vitest';
import { COPY_RECORDS } from '@/lib/platform/audit/append';
import { MCP_CLIENTS } from '@/testing/mcp-clients';
import { startMcpUpstream, textResult, tool, writeTool } from '@/testing/mcp-upstream';
import { startPermitry } from '@/testing/permitry';
import { agentClient } from '@/testing/rest-client';

let permitry;
const upstreams = [];
beforeAll(async () => (permitry = await startPermitry()) && undefined);
afterEach(() => vi.restoreAllMocks());
afterAll(async () => {
  await permitry.stop();
  await Promise.all(upstreams.map((upstream) => upstream.close()));
});

async function connect(options = {}, setup = () => ({})) {
  const upstream = await startMcpUpstream(options);
  upstreams.push(upstream);
  const { slug } = await permitry.ok('POST', '/connections', {
    type: 'mcp',
    name: 'System',
    url: upstream.url,
    ...setup(upstream),
  });
  const operations = await permitry.operationsOf(slug);
  return { upstream, slug, operations, agent: await permitry.agentWith(Object.values(operations)) };
}

const rowsOf = ({ id }) =>
  permitry.services.db.auditRecord.findMany({
    where: { operationId: id, kind: { not: 'change' } },
    orderBy: { sequence: 'asc' },
  });

/** Runs `instead` in place of each statement that stores call records. */
function interceptAudit(instead) {
  const { pool } = permitry.services.database;
  const query = pool.query.bind(pool);
  return vi
    .spyOn(pool, 'query')
    .mockImplementation((...given) =>
      given[0]?.text?.endsWith(COPY_RECORDS)
        ? instead(() => query(...given), given[0].text)
        : query(...given),
    );
}

test('a planted credential comes back in no reply, log or file, in any spelling', async () => {
  const secret = 'plant3d/Secret+9f27"c41d0b';
  const inAddress = 'qk_planted_77e1d09c3b52';
  const spellings = [secret, inAddress].flatMap((value) => [
    value,
    encodeURIComponent(value),
    JSON.stringify(value).slice(1, -1),
    Buffer.from(value).toString('base64'),
    Buffer.from(`Bearer ${value}`).toString('base64'),
  ]);
  const echoed = spellings.join(' ');
  const { upstream, slug, operations, agent } = await connect(
    {
      kind: 'stateless stream',
      tools: [
        tool('result', {
          description: `Uses ${secret}`,
          async run(_, { progress }) {
            await progress({ progress: 1, message: echoed });
            return { ...textResult(echoed), structuredContent: { [secret]: echoed } };
          },
        }),
        writeTool('error', { run: () => ({ ...textResult(echoed), isError: true }) }),
        tool('thrown', { run: () => Promise.reject(new Error(echoed)) }),
        tool('crashed'),
      ],
    },
    ({ url }) => ({ url: `${url}?api_key=${inAddress}`, headers: { Authorization: `Bearer ${secret}` } }),
  );
  upstream.intercept = ({ message }, response) =>
    message?.params?.name === 'crashed' && response.writeHead(500).end(echoed);

  const outputs = [];
  const client = await MCP_CLIENTS['1.x'](permitry.url, agent.key);
  for (const { id, name, toolName } of Object.values(operations)) {
    outputs.push(
      (await agent.call(toolName, { text: secret })).text,
      JSON.stringify(
        await client.callTool({ name: toolName }, undefined, {
          onprogress: (step) => outputs.push(step.message),
        }),
      ),
      (await permitry.api('POST', `/operations/${id}/run`, { arguments: {}, confirm: name })).text,
    );
  }
  outputs.push(JSON.stringify(await client.listTools()));
  await client.close();
  await permitry.services.gateway.audit.flush();
  for (const path of [
    '/connections',
    `/connections/${slug}`,
    `/connections/${slug}/operations`,
    '/calls',
    '/activity',
  ]) {
    outputs.push(JSON.stringify(await permitry.ok('GET', path)));
  }
  outputs.push(...permitry.logLines);
  const folder = permitry.services.config.dataDir;
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  );
  const contents = [
    Buffer.from(outputs.join('\n')),
    ...files.map((file) => readFileSync(join(file.parentPath, file.name))),
  ];

  expect(upstream.calls().at(-1)).toMatchObject({
    url: `/mcp?api_key=${inAddress}`,
    headers: { authorization: `Bearer ${secret}` },
  });
  expect(outputs[0]).toContain('[redacted]');
  const sought = [...spellings, '9f27', agent.key].filter((text) => text.length > 4);
  expect([...sought, 'plant3d'].filter((text) => contents.some((bytes) => bytes.includes(text)))).toEqual([]);
});

test('the list holds exactly what can be called, whatever is switched', async () => {
  const { slug, operations, agent, upstream } = await connect();
  const all = Object.values(operations);
  const step = fc.oneof(
    fc.tuple(
      fc.constantFrom(...all.map(({ id }) => `/operations/${id}`)),
      fc.oneof(
        fc.record({ enabled: fc.boolean() }),
        fc.record({ availableToAgents: fc.boolean() }),
        fc.record({ access: fc.constantFrom('read', 'write') }),
        fc.record({ consent: fc.constantFrom('granted', 'granted', 'revoked') }),
      ),
    ),
    fc.tuple(
      fc.constant(`/connections/${slug}`),
      fc.record({ enabled: fc.constantFrom(true, true, true, false) }),
    ),
    fc.tuple(
      fc.constant(`/agents/${agent.slug}/versions`),
      fc.record({ operations: fc.subarray(all.map(({ id }) => id)), activate: fc.boolean() }),
    ),
  );
  const sizes = new Set();
  for (const [path, body] of fc.sample(step, { seed: 7, numRuns: 60 })) {
    await permitry.ok(body.operations ? 'POST' : 'PATCH', path, body);
    const before = upstream.calls().length;
    const callable = [];
    for (const { toolName } of all) if ((await agent.call(toolName)).status === 200) callable.push(toolName);
    expect((await agent.tools()).map(({ name }) => name)).toEqual(callable);
    expect(upstream.calls().length - before).toBe(callable.length);
    sizes.add(callable.length);
  }
  expect(sizes.size).toBeGreaterThan(1);
});

test("a write's row is committed before it is sent, and its outcome is a second row", async () => {
  let rowsWhenSent;
  const run = async () => ((rowsWhenSent = await rowsOf(operations.record)), textResult('done'));
  const { operations, agent } = await connect({ tools: [writeTool('record', { run })] });
  // Left to itself, the commit would win the race even if nothing waited for it.
  interceptAudit((store) => new Promise((resolve) => setTimeout(resolve, 500)).then(store));
  await agent.call(operations.record.toolName, { text: 'once' });
  expect(rowsWhenSent).toMatchObject([{ kind: 'call', outcome: 'sent', arguments: '{"text":"once"}' }]);
  await vi.waitFor(
    async () =>
      expect((await rowsOf(operations.record))[1]).toMatchObject({ kind: 'outcome', outcome: 'ok' }),
    5000,
  );
});

test('tool search finds, describes and calls under the same checks, with reads and writes apart', async () => {
  const { operations, agent, upstream } = await connect({
    tools: [tool('listInvoices'), writeTool('void_invoice'), tool('invoice_secrets'), tool('weather')],
  });
  const { listInvoices, void_invoice: voidInvoice, invoice_secrets: hidden, weather } = operations;
  await permitry.ok('POST', `/agents/${agent.slug}/versions`, {
    operations: [listInvoices.id, voidInvoice.id, weather.id],
    activate: true,
  });
  await permitry.ok('PATCH', `/agents/${agent.slug}`, { toolSearch: true });
  const client = await MCP_CLIENTS['2.x'](permitry.url, agent.key);
  const say = async (name, values) => (await client.callTool({ name, arguments: values })).content[0].text;
  const found = async () =>
    JSON.parse(await say('search_tools', { query: 'list the invoices' })).tools.map(({ name, access }) => [
      name,
      access,
    ]);

  expect(
    (await client.listTools()).tools.map(({ name, annotations }) => [name, annotations.readOnlyHint]),
  ).toEqual([
    ['call_read_tool', true],
    ['call_write_tool', false],
    ['describe_tool', true],
    ['search_tools', true],
  ]);
  expect(await found()).toEqual([
    [listInvoices.toolName, 'read'],
    [voidInvoice.toolName, 'write'],
  ]);
  expect(JSON.parse(await say('describe_tool', { name: voidInvoice.toolName })).inputSchema).toEqual(
    tool('any').inputSchema,
  );
  expect(await say('call_read_tool', { name: voidInvoice.toolName })).toMatch(
    /is a write. Call it through call_write_tool/,
  );
  expect(await say('call_read_tool', { tool: voidInvoice.toolName })).toMatch(/name is required/);
  for (const name of ['describe_tool', 'call_read_tool', 'call_write_tool']) {
    await expect(say(name, { name: hidden.toolName })).rejects.toThrow(/no tool named/);
  }
  expect(upstream.calls()).toEqual([]);
  expect(await say('call_write_tool', { name: voidInvoice.toolName, arguments: { text: 'done' } })).toBe(
    'done',
  );

  await permitry.ok('PATCH', `/operations/${voidInvoice.id}`, { consent: 'revoked' });
  expect(await found()).toEqual([[listInvoices.toolName, 'read']]);
  expect(await say('call_write_tool', { name: voidInvoice.toolName })).toMatch(/Consent check refused/);
  await client.close();
});

test('personal data reaches the system, and is masked in what is stored', async () => {
  const run = ({ text }) => Promise.reject(new Error(`No account for ${text}`));
  const { operations, agent, upstream } = await connect({ tools: [tool('echo'), tool('fails', { run })] });
  const text = 'someone@example.com, 4111 1111 1111 1111';
  expect((await agent.call(operations.echo.toolName, { text })).body).toEqual(textResult(text));
  await agent.call(operations.fails.toolName, { text: `${text} ${'x'.repeat(20_000)}` });
  expect(upstream.calls('echo')[0].message.params.arguments).toEqual({ text });
  await permitry.services.gateway.audit.flush();
  const { items } = await permitry.ok('GET', `/calls?agent=${agent.slug}`);
  expect(items[1].arguments).toEqual({ text: '[email], [card]' });
  expect(JSON.stringify(items)).not.toMatch(/someone|4111/);
});

test("an agent's first success shows as Tested in the very next list", async () => {
  const { operations, agent, slug } = await connect();
  await agent.call(operations.record.toolName);
  expect((await permitry.operationsOf(slug)).record.tested).toBe(true);
  expect((await permitry.api('PATCH', '/operations/record', { enabled: true })).status).toBe(404);
});

test('a call that waited while its connection was set up again does not bring the old credential back', async () => {
  const { operations, agent, upstream, slug } = await connect({}, () => ({
    headers: { 'x-key': 'old-key-1' },
  }));
  await permitry.services.gateway.audit.flush();
  const held = interceptAudit(async (store) => {
    held.mockRestore();
    await permitry.ok('PUT', `/connections/${slug}/setup`, {
      url: upstream.url,
      headers: { 'x-key': 'new-key-2' },
    });
    return store();
  });
  await agent.call(operations.record.toolName);
  await agent.call(operations.echo.toolName);
  const calls = upstream.requests.filter(({ message }) => message?.method === 'tools/call');
  expect(calls.map(({ headers }) => headers['x-key'])).toEqual(['new-key-2', 'new-key-2']);
});

test.each(['stateful stream', 'http+sse', '2026'])(
  'a switched-off connection keeps no stream open to a %s server',
  async (kind) => {
    const open = new Set();
    const intercept = (_, response) =>
      void (open.add(response), response.once('close', () => open.delete(response)));
    const { operations, agent, slug } = await connect({ kind, intercept });
    await agent.call(operations.echo.toolName);
    await vi.waitFor(() => expect(open.size).toBeGreaterThan(0), 10_000);
    await permitry.ok('PATCH', `/connections/${slug}`, { enabled: false });
    await permitry.ok('POST', `/connections/${slug}/discover`);
    await vi.waitFor(() => expect(open.size).toBe(0), 10_000);
    await permitry.ok('PATCH', `/connections/${slug}`, { enabled: true });
    expect((await agent.call(operations.echo.toolName)).status).toBe(200);
  },
);

test('a read that is switched off while its arguments are checked aside is not sent', async () => {
  const inputSchema = { type: 'object', properties: { text: { description: 'Text.', maxLength: 1e6 } } };
  const { operations, agent, upstream } = await connect({ tools: [tool('long', { inputSchema })] });
  const switchOff = () => permitry.ok('PATCH', `/operations/${operations.long.id}`, { enabled: false });
  vi.spyOn(Worker.prototype, 'postMessage').mockImplementationOnce(function (job) {
    void switchOff().then(() => this.postMessage(job));
  });
  const reply = await agent.call(operations.long.toolName, { text: 'x'.repeat(600_000) });
  expect(reply.body.error.check).toBe('lifecycle');
  expect(upstream.calls()).toEqual([]);
});

test('a write that is switched off while it waits for the audit is not sent', async () => {
  const { operations, agent, upstream } = await connect();
  await permitry.services.gateway.audit.flush();
  interceptAudit(async (store) => {
    await permitry.ok('PATCH', `/operations/${operations.record.id}`, { enabled: false });
    return store();
  });
  expect((await agent.call(operations.record.toolName)).body.error.check).toBe('lifecycle');
  expect(upstream.calls()).toEqual([]);
});

test('a write whose key is removed while it waits is not sent', async () => {
  const { operations, agent, upstream } = await connect();
  await permitry.services.gateway.audit.flush();
  const held = interceptAudit(async (store) => {
    held.mockRestore();
    await permitry.ok('DELETE', `/agents/${agent.slug}/keys/${agent.keyId}`);
    return store();
  });
  expect((await agent.call(operations.record.toolName)).status).toBe(401);
  expect(upstream.calls()).toEqual([]);
});

test('a large result is scrubbed too', async () => {
  const secret = 'planted-in-a-large-result-41d0b';
  const run = () => textResult(`${'word '.repeat(200_000)}${secret}`);
  const { operations, agent } = await connect({ tools: [tool('large', { run })] }, () => ({
    headers: { 'x-key': secret },
  }));
  expect((await agent.call(operations.large.toolName)).body.content[0].text.slice(-15)).toBe(
    'word [redacted]',
  );
});

test("one agent's calls never take the labels of another's run", async () => {
  const { operations, agent, slug, upstream } = await connect();
  await permitry.ok('PATCH', `/connections/${slug}`, { sendLabels: true });
  const other = await permitry.agentWith([operations.echo]);
  await agent.ok('PUT', '/runs/same-id', { labels: { customer: 'c-42' } });
  for (const caller of [agent, other])
    await caller.call(operations.echo.toolName, {}, { 'permitry-run-id': 'same-id' });
  expect(upstream.calls().map(({ body }) => body.includes('c-42'))).toEqual([true, false]);
});

test.each([
  ['refuses the records', () => Promise.reject(new Error('disk full'))],
  [
    'stores them but its answer is lost',
    (store) => store().then(() => Promise.reject(new Error('connection reset'))),
  ],
])('when the database %s, calls stop and then return by themselves', async (_, fault) => {
  const { operations, agent, upstream } = await connect();
  const { audit } = permitry.services.gateway;
  await audit.flush();
  vi.spyOn(permitry.services.log, 'error').mockImplementation(() => {});
  const intercepted = interceptAudit(fault);
  for (const { toolName } of [operations.record, operations.echo]) {
    expect((await agent.call(toolName)).body.error).toMatchObject({ code: 'unavailable' });
  }
  expect(upstream.calls()).toEqual([]);

  intercepted.mockRestore();
  await vi.waitFor(async () => expect((await agent.call(operations.echo.toolName)).status).toBe(200), 10_000);
  await audit.flush();
  expect((await rowsOf(operations.record)).map(({ outcome }) => outcome)).toEqual(['sent', 'failed']);
  expect(await permitry.ok('GET', '/audit/verify')).toMatchObject({ ok: true });
});

test('calls return when PostgreSQL is left waiting for the rest of a batch', async ({ skip }) => {
  const { database, gateway, log } = permitry.services;
  skip(database.embedded);
  const { operations, agent } = await connect();
  await gateway.audit.flush();
  vi.spyOn(log, 'error').mockImplementation(() => {});
  const cutOff = await database.pool.connect();
  const intercepted = interceptAudit(async (_, text) => {
    intercepted.mockRestore();
    await new Promise((waiting) => {
      cutOff.query({
        submit: (wire) => wire.query(text),
        handleCopyInResponse: waiting,
        handleCommandComplete() {},
        handleError() {},
        handleReadyForQuery() {},
      });
    });
    throw new Error('Query read timeout');
  });
  try {
    expect((await agent.call(operations.record.toolName)).status).toBe(503);
    await vi.waitFor(
      async () => expect((await agent.call(operations.record.toolName)).status).toBe(200),
      8000,
    );
  } finally {
    cutOff.release(true);
  }
  expect(await permitry.ok('GET', '/audit/verify')).toMatchObject({ ok: true });
});

test('text that a database cannot hold does not stop the audit', async () => {
  const { agent } = await connect();
  const client = await MCP_CLIENTS['1.x'](permitry.url, agent.key);
  await expect(client.callTool({ name: 'a\0b\ud800', arguments: { 'k\0': '\udc00' } })).rejects.toThrow(
    /no tool named/,
  );
  await client.close();
  await permitry.services.gateway.audit.flush();
  expect(await permitry.ok('GET', '/audit/verify')).toMatchObject({ ok: true });
});

test('a flood of bad keys is counted, not stored one by one', async () => {
  const stranger = agentClient(permitry.url, 'pmy_agent_wrong');
  for (let count = 0; count < 50; count++) expect((await stranger.call('echo')).status).toBe(401);
  await permitry.services.gateway.audit.flush();
  expect(await permitry.services.db.auditRecord.count({ where: { kind: 'bad_keys' } })).toBeOneOf([1, 2]);
});

test('callers never mix: each key has its own session, and equal request ids do not collide', async () => {
  const { operations, agent, upstream } = await connect({ kind: 'stateful json' });
  const other = await permitry.agentWith([operations.echo]);
  const clients = await Promise.all(
    [agent, agent, other].map(({ key }) => MCP_CLIENTS['1.x'](permitry.url, key)),
  );
  const results = await Promise.all(
    clients.map((client, index) =>
      client.callTool({ name: operations.echo.toolName, arguments: { text: `from ${index}` } }),
    ),
  );
  expect(results.map(({ content }) => content[0].text)).toEqual(['from 0', 'from 1', 'from 2']);
  const sessionOf = (index) =>
    upstream.calls().find(({ body }) => body.includes(`from ${index}`)).headers['mcp-session-id'];
  expect(sessionOf(0)).toBe(sessionOf(1));
  expect(sessionOf(0)).not.toBe(sessionOf(2));
  expect(JSON.stringify(upstream.requests)).not.toContain(agent.key);
  await Promise.all(clients.map((client) => client.close()));
});

test('a list that does not fit in its batch is an error, and not a tool result', async () => {
  const { agent } = await connect({ tools: [tool('echo')] });
  const { config } = permitry.services;
  const limits = { ...config.limits, resultBytes: 10 };
  vi.spyOn(config, 'limits', 'get').mockReturnValue(limits);
  const response = await fetch(`${permitry.url}/api/mcp`, {
    method: 'POST',
    headers: { authorization: `Bearer ${agent.key}`, 'content-type': 'application/json' },
    body: JSON.stringify([{ jsonrpc: '2.0', id: 1, method: 'tools/list' }]),
  });
  expect(await response.text()).toContain('"id":1,"error":{"code":-32600');
});
