import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { readConfig } from '@/lib/platform/config';
import { readDocument } from './read-document';

const { limits } = readConfig({});
const note = { name: 'note.txt', content: new Blob(['A short note.']) };
const largePage = { name: 'large.html', content: new Blob(['<p>word</p>'.repeat(1_000_000)]) };

test.each([
  [{ documentMs: 1 }, /took more than 0.001 seconds/],
  [{ documentMemoryBytes: 128 * 2 ** 20 }, /more than 128 MB of memory/],
  [{ passagesPerBase: 0 }, /makes 1 passages/],
])('a file past %j is refused, and the next one is read', async (lower, reason) => {
  const file = 'passagesPerBase' in lower ? note : largePage;
  const pieces = [];
  const store = async (json) => pieces.push(JSON.parse(json));
  await expect(readDocument(file, { ...limits, ...lower }, store)).rejects.toThrow(reason);
  await readDocument(note, limits, store);
  expect(pieces).toEqual([[{ position: 0, page: null, text: 'A short note.', terms: 'note short note' }]]);
});

test('passages come no faster than they are stored, whole across blocks, and a failure to store ends the reading', async () => {
  const long = { name: 'long.txt', content: new Blob(['A line. \r\n\r\n\r\n'.repeat(40_000)]) };
  const [steps, texts] = [[], []];
  await readDocument(long, limits, async (json) => {
    steps.push('came');
    texts.push(...JSON.parse(json).map(({ text }) => text));
    await sleep(100);
    steps.push('stored');
  });
  expect(steps.join()).toMatch(/^came,stored(,came,stored)+$/);
  expect(texts.join('')).toBe('A line.\n\n'.repeat(40_000).trim());
  await expect(readDocument(long, limits, () => Promise.reject(new Error('Full')))).rejects.toThrow('Full');
});

test('the time that storing takes does not count against the limit on reading', async () => {
  await readDocument(note, limits, async () => {});
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance'] });
  try {
    const slowStore = async () => void vi.advanceTimersByTime(2 * limits.documentMs);
    expect(await readDocument(note, limits, slowStore)).toMatchObject({ passageCount: 1 });
  } finally {
    vi.useRealTimers();
  }
});
