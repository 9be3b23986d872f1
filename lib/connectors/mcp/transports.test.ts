import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { CreateMessageResultSchema, EmptyResultSchema } from '@modelcontextprotocol/sdk/types.js';
import { inputRequired } from '@modelcontextprotocol/server';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { Cancellation } from '@/lib/platform/cancellation';
import { PermitryError } from '@/lib/rules/errors';
import { serveSample } from '@/lib/sample/server';
import { connectToUpstream, openMcpSession } from '@/testing/mcp-session';
import { textResult, tool, UPSTREAM_KINDS, writeTool } from '@/testing/mcp-upstream';
import { startServerEverything } from '@/testing/server-everything';

const STATEFUL = ['stateful json', 'stateful stream', 'http+sse'];
const STREAMING = UPSTREAM_KINDS.filter((kind) => !kind.endsWith('json'));

describe.each(UPSTREAM_KINDS)('a %s server', (kind) => {
  test('is discovered and called, many calls at once', async () => {
    const { discover, text } = await connectToUpstream({ kind });
    const found = await discover();
    expect(found.systemName).toBe('Test server');
    expect(found.operations.map(({ name, hints }) => [name, hints])).toEqual([
      ['echo', { readOnlyHint: true }],
      ['record', { readOnlyHint: false }],
    ]);
    const words = Array.from({ length: 12 }, (_, index) => `wörd ${index}\n🙂`);
    const echoes = words.map((word, index) =>
      text('echo', { text: word }, { callerId: `caller ${index % 3}` }),
    );
    expect(await Promise.all(echoes)).toEqual(words);
  });

  test('survives a restart, and the write runs once', async () => {
    const run = vi.fn(() => textResult('done'));
    const { upstream, text } = await connectToUpstream({
      kind,
      tools: [tool('echo'), writeTool('record', { run })],
    });
    await text('echo');
    await upstream.close();
    await expect(text('echo')).rejects.toBeInstanceOf(PermitryError);
    await upstream.restart();
    expect(await text('record', {}, { access: 'write' })).toBe('done');
    expect(run).toHaveBeenCalledTimes(1);
  });

  test('hears of a cancellation', async () => {
    const cancellation = new Cancellation();
    const stopped = vi.fn();
    async function run(_values, { signal }) {
      cancellation.cancel(new PermitryError('timeout', 'Too slow.'));
      await once(signal, 'abort');
      stopped();
      return textResult('late');
    }
    const { text } = await connectToUpstream({ kind, tools: [tool('hang', { run }), tool('echo')] });
    await expect(text('hang', {}, { cancellation })).rejects.toMatchObject({ code: 'timeout' });
    await expect.poll(() => stopped.mock.calls.length).toBe(1);
    expect(await text('echo')).toBe('echo');
  });

  test('gets labels only when there are some', async () => {
    const { upstream, text } = await connectToUpstream({ kind });
    await text('echo');
    await text('echo', {}, { labels: { team: 'billing' } });
    const sent = upstream.calls().map(({ message }) => message.params._meta?.['permitry/labels']);
    expect(sent).toEqual([undefined, { team: 'billing' }]);
  });

  test('sends large lists and results, many at once, and each reaches its own caller', async () => {
    const padding = 'é '.repeat(300_000);
    const image = { type: 'image', data: 'AAAA'.repeat(200_000), mimeType: 'image/png' };
    const tools = [
      tool('long', { description: padding, run: ({ text }) => textResult(text + padding) }),
      tool('picture', { run: () => ({ content: [image] }) }),
    ];
    const { discover, text, call } = await connectToUpstream({ kind, tools });
    const { operations, setAside } = await discover();
    expect(operations.length + setAside.length).toBe(2);
    const names = ['a', 'b', 'c', 'd', 'e', 'f'];
    const texts = await Promise.all(names.map((name) => text('long', { text: name })));
    expect(texts.map((each) => each.replace(padding, ''))).toEqual(names);
    expect(await call('picture')).toEqual({ content: [image] });
  });

  test('cannot send a result past the limit', async () => {
    const tools = [tool('big', { run: () => textResult('é'.repeat(60_000)) }), tool('echo')];
    const { text } = await connectToUpstream(
      { kind, tools },
      { env: { PERMITRY_MAX_RESULT_BYTES: '100000' } },
    );
    await expect(text('big')).rejects.toMatchObject({ code: 'result_too_large' });
    expect(await text('echo')).toBe('echo');
  });
});

test.each(STREAMING)('progress from a %s server reaches only the caller that asked', async (kind) => {
  async function run({ text }, { progress }) {
    await progress({ progress: 1, total: 2, message: text });
    await sleep(20);
    return textResult('done');
  }
  const { text, upstream } = await connectToUpstream({ kind, tools: [tool('slow', { run })] });
  const heard = [[], []];
  await Promise.all([
    text('slow', { text: 'a' }, { onProgress: (step) => heard[0].push(step) }),
    text('slow', { text: 'b' }, { onProgress: (step) => heard[1].push(step) }),
    text('slow', { text: 'c' }),
  ]);
  expect(heard).toEqual(['a', 'b'].map((message) => [{ progress: 1, total: 2, message }]));
  expect(upstream.calls().filter(({ body }) => body.includes('progressToken'))).toHaveLength(2);
});

describe.each(STATEFUL)('sessions on a %s server', (kind) => {
  test('are one for each caller, and are ended on close', async () => {
    const tools = [tool('session', { run: (_values, { extra }) => textResult(extra.sessionId) })];
    const { upstream, text, close } = await connectToUpstream({ kind, tools });
    const [a, b, again] = await Promise.all(
      ['a', 'b', 'a'].map((callerId) => text('session', {}, { callerId })),
    );
    expect(again).toBe(a);
    expect(b).not.toBe(a);
    await close();
    await expect.poll(() => upstream.sessions.size).toBe(0);
  });

  test('answer a ping, and refuse sampling with a result that says so', async () => {
    async function run(_values, { extra: { server } }) {
      await server.request({ method: 'ping' }, EmptyResultSchema);
      await server.request(
        { method: 'sampling/createMessage', params: { messages: [], maxTokens: 1 } },
        CreateMessageResultSchema,
      );
    }
    const { call } = await connectToUpstream({ kind, tools: [tool('ask', { run })] });
    const { isError, content } = await call('ask');
    expect(isError).toBe(true);
    expect(content[0].text).toMatch(/sampling\/createMessage.*does not pass on/);
  });
});

test('a stateless server gets one handshake for all callers', async () => {
  const { upstream, text } = await connectToUpstream();
  await Promise.all(['a', 'b', 'c'].map((callerId) => text('echo', {}, { callerId })));
  expect(upstream.requests.filter(({ message }) => message?.method === 'initialize')).toHaveLength(1);
});

test.each([...STATEFUL, '2026'])(
  'a %s server is heard announcing a change, also after a restart',
  async (kind) => {
    const announceChange = vi.fn();
    const { upstream, text } = await connectToUpstream({ kind }, { connectionId: 'id', announceChange });
    await text('echo');
    await expect
      .poll(async () => {
        await upstream.setTools([tool('echo'), tool('added')], { announce: true });
        return announceChange.mock.calls.length;
      })
      .toBeGreaterThan(0);
    await upstream.close();
    await expect(text('echo')).rejects.toBeInstanceOf(PermitryError);
    announceChange.mockClear();
    await upstream.restart();
    await expect.poll(() => announceChange.mock.calls.length).toBeGreaterThan(0);
  },
);

test('a stream that the server closes midway is resumed, and the write is not repeated', async () => {
  async function run(_values, { extra }) {
    await sleep(5);
    extra.closeSSEStream();
    await sleep(150);
    return textResult('after the break');
  }
  const { upstream, text } = await connectToUpstream({
    kind: 'stateful stream',
    tools: [writeTool('slow', { run })],
  });
  expect(await text('slow', {}, { access: 'write' })).toBe('after the break');
  expect(upstream.calls()).toHaveLength(1);
  expect(upstream.requests.some(({ headers }) => headers['last-event-id'])).toBe(true);
});

describe('the 2026-07-28 revision', () => {
  test('carries the name and marked parameters in headers, and its markers stay out of the result', async () => {
    const inputSchema = {
      type: 'object',
      properties: { text: { type: 'string', 'x-mcp-header': 'Region' } },
    };
    const { upstream, call, discover } = await connectToUpstream({
      kind: '2026',
      tools: [tool('größe', { inputSchema })],
    });
    const [operation] = (await discover()).operations;
    expect(await call(operation, { text: 'a\r\nb: c' })).toEqual(textResult('a\r\nb: c'));
    expect(upstream.calls()[0].headers).toMatchObject({
      'mcp-protocol-version': '2026-07-28',
      'mcp-method': 'tools/call',
      'mcp-name': '=?base64?Z3LDtsOfZQ==?=',
      'mcp-param-region': '=?base64?YQ0KYjogYw==?=',
    });
  });

  test('a call for input is a clear error, and a bare request to come back is followed', async () => {
    const confirm = inputRequired.elicit({
      message: 'Sure?',
      requestedSchema: { type: 'object', properties: {} },
    });
    const tools = [
      tool('ask', { run: () => inputRequired({ inputRequests: { confirm } }) }),
      tool('later', {
        run: (_values, { extra }) =>
          extra.requestState() ? textResult('now') : inputRequired({ requestState: 'again' }),
      }),
    ];
    const { call, text } = await connectToUpstream({ kind: '2026', tools });
    expect(await call('ask')).toMatchObject({
      isError: true,
      content: [{ text: expect.stringContaining('does not pass on') }],
    });
    expect(await text('later')).toBe('now');
  });
});

test.each(['streamableHttp', 'sse'])('server-everything works in %s mode, across a restart', async (mode) => {
  const everything = await startServerEverything(mode);
  onTestFinished(everything.close);
  const { discover, call, text } = openMcpSession({ url: everything.url });
  const { operations, setAside } = await discover();
  expect(operations.length + setAside.length).toBe(13);
  expect((await call('get-tiny-image')).content.map(({ type }) => type)).toEqual(['text', 'image', 'text']);
  await everything.restart();
  expect(await text('echo', { message: 'again' }, { access: 'write' })).toBe('Echo: again');
});

test('the sample server reads, writes and has one tool without hints', async () => {
  const sample = await serveSample();
  onTestFinished(sample.close);
  const { discover, call } = openMcpSession({ url: sample.url });
  const { operations } = await discover();
  expect(operations.map(({ hints }) => hints.readOnlyHint)).toEqual([true, true, false, false, undefined]);
  await call('create_ticket', { subject: 'No sound' });
  await call('close_ticket', { id: 101 });
  expect((await call('count_backlog')).structuredContent).toEqual({ low: 0, normal: 2, high: 1 });
  expect((await call('get_ticket', { id: 7 })).isError).toBe(true);
});
