import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { freshEmbedded } from '../database';
import { startMcpUpstream, tool } from '../mcp-upstream';
import { byForm, report } from './form';
import { connect, costOf, CREDENTIAL, startServer } from './support';
import { MB, startUnrulyUpstream } from './upstream';

const KB = 1024;
const MOST_MB = 700;
/** The main thread's time for one request or result at its limit. The rest is done on other threads. */
const MOST_CPU_MS = 1000;
const taking = (name: string, value: object, more = {}) =>
  tool(name, {
    inputSchema: { type: 'object', properties: { value: { description: 'A value.', ...value } }, ...more },
  });
const NODE = { $ref: '#/$defs/node' };
const branch = (name: string) => ({ type: 'object', properties: { next: NODE, [name]: { const: 1 } } });

const TOOLS = [
  tool('masked'),
  taking('backtracking', { type: 'string', pattern: '^(a+)+$' }),
  taking('wide', { type: 'string', pattern: '[ab]*a[ab]{900}c' }),
  taking('recursive', NODE, { $defs: { node: { anyOf: [branch('left'), branch('right')] } } }),
  taking('closed', { type: 'object', additionalProperties: false }),
  taking('open', {
    type: 'object',
    patternProperties: { '^k\\d+$': { type: 'number' } },
    additionalProperties: { type: 'string' },
  }),
  taking('unique', { type: 'array', uniqueItems: true }),
];

let database, server, admin, upstream, agent;
beforeAll(async () => {
  database = await freshEmbedded();
  ({ admin } = server = await startServer({ ...database.env, PERMITRY_TEST_TIMEOUT_MS: '120000' }));
  upstream = await startUnrulyUpstream(TOOLS);
  agent = await connect(admin, upstream, 'shop');
  await admin.ok('PATCH', `/operations/${agent.operations.masked.id}/controls`, { maskResults: true });
});
afterAll(async () => {
  await server.stop('SIGKILL');
  await Promise.all([upstream.close(), database.remove()]);
});

async function measured(name: string, send: () => Promise<{ status: number; text: string }>) {
  const { result, ...cost } = await costOf(server.pid, send);
  report(`${name}: ${result.status}, ${cost.figures}`);
  expect.soft(cost.grewMb).toBeLessThan(MOST_MB);
  return { ...result, ...cost };
}

const words = (bytes: number) => 'some words here '.repeat(bytes / 16);
const list = (count: number, item: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => item(index)).join(',');
const nested = (depth: number) => `${'{"next":'.repeat(depth)}0${'}'.repeat(depth)}`;
let made = 0;

async function connectWithTools(count: number) {
  const large = await startMcpUpstream({
    tools: Array.from({ length: count }, (_, index) => tool(`tool_${index}`)),
    pageSize: 1000,
  });
  onTestFinished(() => large.close());
  return admin.api('POST', '/connections', { type: 'mcp', name: `Large ${++made}`, url: large.url });
}

function importDescription(bytes: number) {
  const paths = { '/items': { get: { summary: 'Lists the items.', responses: {} } } };
  const schemas = `{${list(Math.floor(bytes / 1050), (index) => `"S${index}":{"description":"${words(1008)}"}`)}}`;
  const openapi = `{"openapi":"3.0.0","info":{"title":"Large"},"paths":${JSON.stringify(paths)},"components":{"schemas":${schemas}}}`;
  return admin.api('POST', '/connections', {
    type: 'http',
    name: `Large ${++made}`,
    url: new URL(upstream.url).origin,
    openapi,
  });
}

async function upload(bytes: number) {
  const { slug } = await admin.ok('POST', '/connections', { type: 'knowledge', name: `Large ${++made}` });
  const form = new FormData();
  form.append('documents', new Blob([words(bytes)]), 'large.txt');
  return admin.api('POST', `/connections/${slug}/documents`, form);
}

const batch = (count: number) =>
  fetch(`${admin.url}/api/mcp`, {
    method: 'POST',
    headers: { authorization: `Bearer ${agent.key}`, 'content-type': 'application/json' },
    body: `[${list(count, (id) => `{"jsonrpc":"2.0","id":${id},"method":"tools/call","params":{"name":"shop_read"}}`)}]`,
  }).then(async (reply) => ({ status: reply.status, text: await reply.text() }));

const QUICK_LIMITS = [
  [
    'paste',
    256 * KB,
    (bytes) => admin.api('POST', '/paste', { text: `https://example.com/mcp ${words(bytes)}` }),
  ],
  ['request', 4 * MB, (bytes) => agent.call('shop_read', { text: words(bytes) })],
  ['JSON depth', 64, (depth) => agent.call('shop_read', nested(depth))],
  ['result', 16 * MB, (bytes) => agent.call('shop_read', { act: 'text', bytes })],
  ['batch', 100, batch],
];
const SLOW_LIMITS = [
  ['operations of a connection', 5000, connectWithTools],
  ['OpenAPI document', 20 * MB, importDescription],
  ['uploaded document', 50 * MB, upload],
];

test.each([...QUICK_LIMITS, ...byForm([], SLOW_LIMITS)])(
  'the limit on %s (%i): just under it works at a linear cost, and far over it is refused',
  async (_name, limit, send) => {
    const tenth = await measured('a tenth', () => send(Math.floor(limit * 0.098)));
    const under = await measured('just under', () => send(Math.floor(limit * 0.98)));
    const over = await measured('far over', () => send(limit * (limit > 16 * MB ? 5 : 10)));
    expect([tenth.status, under.status], under.text.slice(0, 500)).toEqual([200, 200]);
    expect(under.cpuMs).toBeLessThan(20 * tenth.cpuMs + 200);
    expect([400, 413, 422, 502]).toContain(over.status);
    expect(over.text).toMatch(/limit|at most|more than|exceed/);
    expect(over.cpuMs).toBeLessThan(2 * under.cpuMs + 500);
  },
);

const LARGE = byForm(0.4, 3.9) * MB;
const coinFlips = (length: number) =>
  Buffer.from(Array.from({ length }, () => (Math.random() < 0.5 ? 97 : 98))).toString();

test.each([
  ['backtracking', 400, () => `"${'a'.repeat(LARGE)}!"`],
  ['wide', 400, () => `"c${coinFlips(LARGE)}"`],
  ['recursive', 400, () => nested(26)],
  ['closed', 400, () => `{${list(LARGE / 13, (index) => `"k${index}":1`)}}`],
  ['open', 200, () => `{${list(LARGE / 13, (index) => `"k${index}":1`)}}`],
  ['unique', 200, () => `[${list(LARGE / 13, (index) => `{"k":${index}}`)}]`],
])('the %s schema does not stall the process', async (name, status, value) => {
  const body = `{"value":${value()}}`;
  const reply = await measured(name, () => agent.call(`shop_${name}`, body));
  expect(reply.status, reply.text).toBe(status);
  expect(reply.cpuMs).toBeLessThan(MOST_CPU_MS);
});

const RESULTS = {
  backslashes: { act: 'text', unit: '\\\\', end: CREDENTIAL },
  'one long word': { act: 'text', unit: 'a1B2', end: ` ${CREDENTIAL}` },
  digits: { act: 'text', unit: '4 ', end: CREDENTIAL },
  'the start of the credential': { act: 'text', unit: CREDENTIAL.slice(0, -1), end: CREDENTIAL },
  'the credential': { act: 'text', unit: `${CREDENTIAL} ` },
  'tiny objects': { act: 'data', unit: '{"a":1},', end: `"${CREDENTIAL}"` },
  'long numbers': { act: 'data', unit: '12345678901234567890,', end: `"${CREDENTIAL}"` },
  'deep nesting': { act: 'nested', end: `"${CREDENTIAL}"` },
};

test.each(Object.keys(RESULTS).slice(byForm(-3, 0)))(
  'a result full of %s is scrubbed and masked without a stall',
  async (name) => {
    const bytes = byForm(0.6, 15) * MB * (name === 'deep nesting' ? 0.5 : 1);
    for (const toolName of ['shop_read', 'shop_masked']) {
      const reply = await measured(toolName, () => agent.call(toolName, { ...RESULTS[name], bytes }));
      expect(reply.text.includes(CREDENTIAL)).toBe(false);
      expect.soft(reply.status, reply.text.slice(0, 300)).toBe(name === 'deep nesting' ? 502 : 200);
      expect.soft(reply.cpuMs).toBeLessThan(MOST_CPU_MS);
    }
  },
);
