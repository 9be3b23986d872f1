import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { UNREAD_MS } from './exchange';
import { FetchExchange } from './fetch-exchange';

const LENGTH = 1_000_000;

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

async function readLargeReply(gapMs) {
  let response;
  const exchange = new FetchExchange(new Request('http://localhost/'), (sent) => (response = sent));
  exchange.send(200, 'x'.repeat(LENGTH));
  let length = 0;
  for await (const piece of response.body) {
    length += piece.length;
    vi.advanceTimersByTime(gapMs);
  }
  return length;
}

test('a caller on a slow line gets all of a large reply', async () => {
  expect(await readLargeReply(UNREAD_MS - 1)).toBe(LENGTH);
});

test('a caller that stops reading is cut off', async () => {
  await expect(readLargeReply(UNREAD_MS)).rejects.toThrow('did not read');
});
