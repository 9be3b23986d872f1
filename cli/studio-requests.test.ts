import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { admitsBody, isListenedFor, settleForwardedHeaders } from './studio-requests';

const runtime = { sessions: { personOf: async (cookie) => (cookie === 'signed-in' ? {} : undefined) } };
async function answer(request, response) {
  const body = (await admitsBody(request, runtime)) && (await buffer(request).catch(() => undefined));
  response.end(body ? String(body.length) : 'refused');
}
const server = createServer((request, response) => void answer(request, response));
beforeAll(() => once(server.listen(0, '127.0.0.1'), 'listening'));
afterAll(() => server.close().closeAllConnections());

async function send(bytes, { chunked, cookie = '' }) {
  const blob = new Blob([Buffer.alloc(bytes)]);
  const init = { method: 'POST', headers: { cookie }, body: chunked ? blob.stream() : blob, duplex: 'half' };
  return fetch(`http://127.0.0.1:${server.address().port}`, init).then(
    (reply) => reply.text(),
    () => 'refused',
  );
}

test.each([false, true])('only a signed-in person may send a large body (chunked: %s)', async (chunked) => {
  expect(await send(1000, { chunked })).toBe('1000');
  expect(await send(500_000, { chunked })).toBe('refused');
  expect(await send(500_000, { chunked, cookie: 'signed-in' })).toBe('500000');
});

test.each([
  ['127.0.0.1', '::ffff:127.0.0.1', true],
  ['127.0.0.1', '::1', true],
  ['127.0.0.1', '::ffff:10.0.0.5', false],
  ['localhost', '10.0.0.5', false],
  ['0.0.0.0', '10.0.0.5', true],
  ['10.0.0.5', '10.0.0.5', true],
])('set to listen on %s, a request that arrives at %s is answered: %s', (host, arrivedAt, answered) => {
  expect(isListenedFor(arrivedAt, { host })).toBe(answered);
});

test('forwarded headers count only behind a trusted proxy', () => {
  const settled = (trustProxy) => {
    const headers = { origin: 'https://other.example', 'x-forwarded-host': 'other.example' };
    settleForwardedHeaders(headers, { trustProxy, publicUrl: 'https://permitry.example' });
    return headers['x-forwarded-host'];
  };
  expect([settled(false), settled(true)]).toEqual([undefined, 'other.example']);
});
