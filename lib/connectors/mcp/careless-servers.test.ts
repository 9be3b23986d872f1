import { gzipSync } from 'node:zlib';
import { describe, expect, test, vi } from 'vitest';
import { PermitryError } from '@/lib/rules/errors';
import { ExactNumber } from '@/lib/rules/json';
import { connectToUpstream } from '@/testing/mcp-session';
import { textResult, tool } from '@/testing/mcp-upstream';

const JSON_TYPE = { 'content-type': 'application/json' };
const EVENTS = { 'content-type': 'text/event-stream' };
const OK = textResult('ok 🙂');
const WRITE = { access: 'write' };
const reply = (id, result = OK) => JSON.stringify({ jsonrpc: '2.0', id, result });

/** A real server, but for one method, which `answer(response, id, seen)` takes over. */
const answering = (method, answer, options = {}, link = {}) =>
  connectToUpstream(
    {
      ...options,
      intercept: (seen, response) =>
        seen.message?.method === method && (answer(response, seen.message.id, seen) ?? true),
    },
    link,
  );
const returning = (result) =>
  answering('tools/call', (response, id) => response.writeHead(200, JSON_TYPE).end(reply(id, result)));

const LAYOUTS = [
  ['indented', JSON_TYPE, (id) => JSON.stringify(JSON.parse(reply(id)), undefined, 2)],
  ['with a byte order mark', JSON_TYPE, (id) => `\ufeff${reply(id)}`],
  ['labelled as plain text', { 'content-type': 'text/plain' }, reply],
  ['compressed unasked', { ...JSON_TYPE, 'content-encoding': 'gzip' }, (id) => gzipSync(reply(id))],
  ['with its id as a string', JSON_TYPE, (id) => reply(String(id))],
  ['with a null error', JSON_TYPE, (id) => `${reply(id).slice(0, -1)},"error":null}`],
  ['in a batch', JSON_TYPE, (id) => `[{"jsonrpc":"2.0","method":"notifications/message"},${reply(id)}]`],
  ['as events labelled JSON', JSON_TYPE, (id) => `event: message\ndata: ${reply(id)}\n\n`],
  ['as an event with no final blank line', EVENTS, (id) => `data:${reply(id)}`],
  [
    'as events with CRLF, comments and noise',
    EVENTS,
    (id) => `\ufeff: hi\r\n\r\ndata: [DONE\r\n\r\ndata: ${reply(id)}\r\n\r\n`,
  ],
  ['as events with bare CR', EVENTS, (id) => `data: ${reply(id)}\r\r`],
  ['as an event over several lines', EVENTS, (id) => `data: ${reply(id).replace(',', ',\ndata: ')}\n\n`],
  [
    'after a reply to someone else, and twice',
    EVENTS,
    (id) =>
      [reply(id + 1, textResult('theirs')), reply(id), reply(id, {})]
        .map((data) => `data: ${data}\n\n`)
        .join(''),
  ],
];

test.each(LAYOUTS)('reads a reply %s, a byte at a time', async (_name, headers, bodyFor) => {
  const { send } = await answering('tools/call', (response, id) => {
    response.writeEarlyHints({ link: '</a>; rel=preload' });
    response.writeHead(200, headers);
    for (const byte of Buffer.from(bodyFor(id))) response.write(Buffer.of(byte));
    response.end();
  });
  expect(await send('echo')).toEqual({ json: JSON.stringify(OK), isError: false });
});

const LARGE = 'word '.repeat(120_000);

test.each(LAYOUTS.filter(([, headers]) => !headers['content-encoding']))(
  'reads a large reply %s',
  async (_name, headers, bodyFor) => {
    const { text } = await answering('tools/call', (response, id) =>
      response.writeHead(200, headers).end(bodyFor(id).replace('ok 🙂', LARGE)),
    );
    expect((await text('echo')) === LARGE).toBe(true);
  },
);

test('a large reply keeps its long numbers, and a large error its message', async () => {
  const replies = [
    `"result":{"content":[],"_meta":{"a":1},"structuredContent":{"id":12345678901234567891,"text":"${LARGE}"}}`,
    `"error":{"code":-32000,"message":"No.","data":"${LARGE}"}`,
  ];
  const { send } = await answering('tools/call', (response, id) =>
    response.writeHead(200, JSON_TYPE).end(`{"id":${id},${replies.shift()}}`),
  );
  expect((await send('echo')).json.slice(0, 100)).toContain('"id":12345678901234567891,');
  const { json, isError } = await send('echo');
  expect([isError, json.slice(0, 100)]).toEqual([true, expect.stringContaining('error -32000: No.')]);
});

test('a large reply that nests without end is withheld, and says that the write ran', async () => {
  const { send } = await answering('tools/call', (response, id) =>
    response
      .writeHead(200, JSON_TYPE)
      .end(reply(id, 0).replace(':0', `:${'['.repeat(3e5)}${']'.repeat(3e5)}`)),
  );
  await expect(send('record', {}, WRITE)).rejects.toMatchObject({
    code: 'result_too_large',
    message: expect.stringMatching(/do not repeat it.*deeply nested/),
  });
});

test("what comes on one call's stream never reaches another call, be it progress or a large reply", async () => {
  const open = [];
  const { send } = await answering('tools/call', (response, id) => {
    if (open.push({ response, id }) < 2) return;
    for (const [index, each] of open.entries()) {
      const params = { progressToken: open[1 - index].id, progress: 1 };
      const stray = JSON.stringify({ jsonrpc: '2.0', method: 'notifications/progress', params });
      const large = reply(params.progressToken, textResult('theirs '.repeat(300_000)));
      const events = [stray, large, reply(each.id)].map((data) => `data: ${data}\n\n`);
      each.response.writeHead(200, EVENTS).end(events.join(''));
    }
  });
  const onProgress = vi.fn();
  const results = await Promise.all([1, 2].map(() => send('echo', {}, { onProgress })));
  expect(results.map(({ json }) => json.slice(0, 100))).toEqual(Array(2).fill(JSON.stringify(OK)));
  expect(onProgress).not.toHaveBeenCalled();
});

test('returns at once from a stream that stays open, and then closes it', async () => {
  const closed = vi.fn();
  const { call } = await answering('tools/call', (response, id) => {
    response
      .once('close', closed)
      .writeHead(200, EVENTS)
      .write(`data: ${reply(id)}\n\n`);
  });
  expect(await call('echo')).toEqual(OK);
  await expect.poll(() => closed.mock.calls.length).toBe(1);
});

test.each([
  ['as written', (id, result) => `{"jsonrpc":"2.0","id":${id},"result":${result}}`],
  ['reordered', (id, result) => `{"id":${id},"jsonrpc":"2.0","result":${result}}`],
  [
    'repaired',
    (id, result) => `{"jsonrpc":"2.0","id":${id},"result":${result.slice(0, -1)},"isError":null}}`,
  ],
])('keeps every digit in both directions when the result is %s', async (_name, wrap) => {
  const result = '{"content":[],"structuredContent":{"id":9007199254740993}}';
  const { send, upstream } = await answering('tools/call', (response, id) =>
    response.writeHead(200, JSON_TYPE).end(wrap(id, result)),
  );
  expect((await send('echo', { id: new ExactNumber('18446744073709551615') })).json).toBe(result);
  expect(upstream.calls()[0].body).toContain('"arguments":{"id":18446744073709551615}');
});

test.each([
  ['no content', { structuredContent: { a: 1 } }, { ...textResult('{"a":1}'), structuredContent: { a: 1 } }],
  ['bare data', { rows: [1] }, textResult('{"rows":[1]}')],
  ['a bare string', 'hello', textResult('hello')],
  ['null', null, { content: [] }],
  [
    'null fields',
    { content: [{ type: 'text', text: 'a', annotations: null }], structuredContent: null, _meta: null },
    textResult('a'),
  ],
  ['an unknown block', { content: [{ type: 'video', url: 'x' }] }, textResult('{"type":"video","url":"x"}')],
  ['a list as structured content', { content: [], structuredContent: [1] }, textResult('[1]')],
])('repairs a result with %s', async (_name, sent, expected) => {
  expect(await (await returning(sent)).call('echo')).toEqual(expected);
});

test.each([200, 400, 500])(
  'gives a JSON-RPC error under HTTP %i to the model, and does not repeat the call',
  async (status) => {
    const error = { code: -32602, message: 'session_id is not a date', data: { field: 'day' } };
    const { call, upstream } = await answering(
      'tools/call',
      (response, id) =>
        response.writeHead(status, JSON_TYPE).end(JSON.stringify({ jsonrpc: '2.0', id, error })),
      { kind: 'stateful json' },
    );
    expect(await call('record', {}, WRITE)).toEqual({
      ...textResult(
        'The server answered with error -32602: session_id is not a date Details: {"field":"day"}',
      ),
      isError: true,
    });
    expect(upstream.calls()).toHaveLength(1);
  },
);

describe.each([
  ['resets the socket', (response) => response.destroy()],
  [
    'breaks off the body',
    (response) => response.writeHead(200, { 'content-length': 99 }).write('{', () => response.destroy()),
  ],
  ['ends its stream with no reply', (response) => response.writeHead(200, EVENTS).end(': bye\n\n')],
  ['answers 202 and nothing more', (response) => response.writeHead(202).end()],
  ['answers under another id', (response, id) => response.writeHead(200, JSON_TYPE).end(reply(id + 1))],
  [
    'answers with a web page',
    (response) => response.writeHead(200, { 'content-type': 'text/html' }).end('<html>'),
  ],
  ['answers 502', (response) => response.writeHead(502).end('<html>')],
])('when the server %s', (_name, misbehave) => {
  test('a write is sent once with an unknown outcome, a read fails, and the next call works', async () => {
    const { call, text, upstream } = await answering('tools/call', misbehave);
    await expect(call('record', {}, WRITE)).rejects.toMatchObject({ code: 'outcome_unknown' });
    expect(upstream.calls()).toHaveLength(1);
    await expect(call('echo')).rejects.toMatchObject({ code: 'upstream_error' });
    upstream.intercept = undefined;
    expect(await text('echo')).toBe('echo');
  });
});

test('a write does not follow a 303, which may mean that it ran', async () => {
  const { call, upstream } = await answering('tools/call', (response) =>
    response.writeHead(303, { location: '/done' }).end(),
  );
  await expect(call('record', {}, WRITE)).rejects.toMatchObject({ code: 'outcome_unknown' });
  expect(upstream.calls()).toHaveLength(1);
});

test('a read on a socket that died is checked again and sent once more', async () => {
  const recheck = vi.fn(async () => {});
  const { text, upstream } = await answering(
    'tools/call',
    (response) => upstream.calls().length === 2 && response.destroy(),
  );
  await text('echo');
  expect(await text('echo', {}, { recheck })).toBe('echo');
  expect(recheck).toHaveBeenCalledTimes(1);
});

test('a call that waited for a session is not sent if the checks now fail', async () => {
  const { call, upstream } = await connectToUpstream({ kind: 'stateful json' });
  const recheck = () => Promise.reject(new PermitryError('refused', 'Switched off.'));
  await expect(call('record', {}, { ...WRITE, recheck })).rejects.toMatchObject({ code: 'refused' });
  expect(upstream.calls()).toEqual([]);
});

test.each([
  ['an endless body', JSON_TYPE, 'x'],
  ['an endless line', EVENTS, 'x'],
  ['an endless event', EVENTS, 'data: x\n'],
])('stops reading %s', async (_name, headers, piece) => {
  function flood(response) {
    const more = () => response.write(piece.repeat(10_000), (error) => !error && setImmediate(more));
    response.writeHead(200, headers);
    more();
  }
  const { call } = await answering('tools/call', flood, {}, { env: { PERMITRY_MAX_RESULT_BYTES: '200000' } });
  await expect(call('echo')).rejects.toMatchObject({ code: 'result_too_large' });
});

test('names the scope that a tool lacks', async () => {
  const challenge = { 'www-authenticate': 'Bearer error="insufficient_scope", scope="files:write"' };
  const { call } = await answering('tools/call', (response) => response.writeHead(403, challenge).end());
  await expect(call('echo')).rejects.toThrow('the scope "files:write"');
});

test('passes on how long to wait after a 429', async () => {
  const { call } = await answering('tools/call', (response) =>
    response.writeHead(429, { 'retry-after': '7' }).end(),
  );
  await expect(call('echo')).rejects.toMatchObject({ code: 'rate_limited', facts: { retryAfterSeconds: 7 } });
});

test.each([
  [404, ''],
  [400, '{"jsonrpc":"2.0","error":{"code":-32000,"message":"Bad Request: No valid session ID provided"}}'],
  [400, 'Invalid session ID'],
  [401, 'Unauthorized: Session not found'],
])('opens a new session after %i %s, and the write runs once', async (status, body) => {
  const run = vi.fn(() => OK);
  const { call, upstream } = await answering(
    'tools/call',
    (response, _id, { headers }) =>
      !upstream.sessions.has(headers['mcp-session-id']) && response.writeHead(status).end(body),
    { kind: 'stateful json', tools: [tool('echo'), tool('record', { run })] },
  );
  await call('echo');
  upstream.sessions.clear();
  expect(await call('record', {}, WRITE)).toEqual(OK);
  expect(run).toHaveBeenCalledTimes(1);
});

test.each([
  [-32000, 'Server not initialized', 2],
  [-32603, 'Browser session not found', 1],
])(
  'after error %i "%s" in an ordinary reply, the write is not repeated and there have been %i sessions',
  async (code, message, sessions) => {
    const { call, upstream } = await answering(
      'tools/call',
      (response, id) =>
        upstream.calls().length === 1 &&
        response.end(JSON.stringify({ jsonrpc: '2.0', id, error: { code, message } })),
      { kind: 'stateful json' },
    );
    expect((await call('record', {}, WRITE)).isError).toBe(true);
    await call('echo');
    expect(upstream.calls('record')).toHaveLength(1);
    expect(new Set(upstream.calls().map(({ headers }) => headers['mcp-session-id'])).size).toBe(sessions);
  },
);

test('gives up on a server that rejects every session', async () => {
  const { call, upstream } = await answering('tools/call', (response) => response.writeHead(404).end(), {
    kind: 'stateful json',
  });
  await expect(call('echo')).rejects.toThrow('rejected the session');
  expect(upstream.calls()).toHaveLength(2);
});

test('a rejected token is renewed once', async () => {
  let token = 'old';
  const grant = { accessToken: async () => token, rejected: vi.fn(() => (token = 'new')) };
  const { text } = await connectToUpstream({ token: 'new' }, { grant });
  expect(await text('record', {}, WRITE)).toBe('record');
  expect(grant.rejected.mock.calls).toEqual([['old']]);
});

describe('the handshake', () => {
  test.each([
    ['403', (response) => response.writeHead(403).end()],
    ['500', (response) => response.writeHead(500).end()],
    ['204', (response) => response.writeHead(204).end()],
    ['an empty 200', (response) => response.end()],
    ['a reset', (response) => response.destroy()],
    ['silence', () => true],
  ])('goes on to initialize when the probe gets %s', async (_name, misbehave) => {
    const { text } = await answering(
      'server/discover',
      misbehave,
      {},
      { env: { PERMITRY_TEST_TIMEOUT_MS: '3000' } },
    );
    expect(await text('echo')).toBe('echo');
  });

  test.each(['2024-11-05', '2025-03-26', '2025-06-18'])(
    'settles on %s, though the server names itself badly',
    async (protocolVersion) => {
      const { text, upstream } = await answering('initialize', (response, id) =>
        response.end(reply(id, { protocolVersion, serverInfo: { version: 1 } })),
      );
      await text('echo');
      expect(upstream.calls()[0].headers['mcp-protocol-version']).toBe(protocolVersion);
    },
  );

  test('asks again when a 2026-07-28 server was only slow to wake', async () => {
    const { text, upstream } = await answering(
      'server/discover',
      () => upstream.requests.length === 1,
      { kind: '2026' },
      { env: { PERMITRY_TEST_TIMEOUT_MS: '3000' } },
    );
    expect(await text('echo')).toBe('echo');
  });

  test('names a revision that it does not know', async () => {
    const { call } = await answering('initialize', (response, id) =>
      response.end(reply(id, { protocolVersion: '1999-01-01' })),
    );
    await expect(call('echo')).rejects.toThrow('1999-01-01');
  });
});

describe('a list of tools', () => {
  const listing = (page, link = {}) =>
    answering('tools/list', (response, id) => response.end(reply(id, page(id))), {}, link);

  test('keeps the good tools beside nameless, repeated and unstorable ones', async () => {
    const tools = [
      7,
      { name: 'a', description: 'x\0y\\u0000\ud800' },
      { name: 'a' },
      { name: 'b\n' },
      { name: 'c', inputSchema: { type: 'string' } },
    ];
    const { operations, setAside } = await (await listing(() => ({ tools, nextCursor: null }))).discover();
    expect(operations).toEqual([
      {
        name: 'a',
        description: 'x\ufffdy\\u0000\ufffd',
        inputSchema: { type: 'object', properties: {} },
        hints: {},
      },
    ]);
    expect(setAside.map(({ name }) => name)).toEqual(['(no name)', 'a', 'b\n', 'c']);
  });

  test.each([
    ['repeats a page', () => ({ tools: [], nextCursor: 'same' }), 'never ends'],
    ['has endless pages', (id) => ({ tools: [], nextCursor: `${id}` }), 'more than 20 tools'],
    ['is missing', () => ({}), 'no list of tools'],
  ])('fails whole when it %s', async (_name, page, message) => {
    const { discover } = await listing(page, { env: { PERMITRY_MAX_OPERATIONS: '20' } });
    await expect(discover()).rejects.toThrow(message);
  });
});
