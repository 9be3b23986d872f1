import { expect, test } from 'vitest';
import { pace } from './pace';

test('long pieces of work go in order, and other work runs between them', async () => {
  const happened = [];
  async function piece(name) {
    await pace();
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 15);
    happened.push(name);
    setTimeout(() => happened.push('other'), 1);
  }
  await Promise.all(['first', 'second', 'third'].map(piece));
  expect(happened).toEqual(['first', 'other', 'second', 'other', 'third']);
});
