import { expect, test } from 'vitest';
import { sorted } from './sorting';

const columns = [{ header: 'Last seen', sortBy: (row) => row }, { header: 'Plain' }];

test.each([
  ['last-seen', ['b', null, 'Item 10', 'item 9', 'A'], ['A', 'b', 'item 9', 'Item 10', null]],
  ['-last-seen', [0.25, null, 10, 0.5], [10, 0.5, 0.25, null]],
  ['plain', [2, 1], [2, 1]],
  ['-undefined', [1, 2], [1, 2]],
  [null, [2, 1], [2, 1]],
])('sorted by %s, %j is %j', (sort, rows, expected) => {
  expect(sorted(rows, columns, sort)).toEqual(expected);
});
