import { expect, test } from 'vitest';
import { validateArguments } from './validator';

const ASKER = { caller: { id: 'caller' } };
const problems = async (schema, values) => {
  try {
    await validateArguments('tool', { type: 'object', ...schema }, JSON.stringify(values), ASKER);
    return {};
  } catch (error) {
    return error.facts.fields ?? error.message;
  }
};

test.each([
  [
    {
      $schema: 'http://json-schema.org/draft-07/schema#',
      definitions: { n: { type: 'number' } },
      properties: { a: { $ref: '#/definitions/n' } },
    },
    1,
    'x',
  ],
  [
    {
      $schema: 'https://json-schema.org/draft/2020-12/schema',
      properties: { a: { prefixItems: [{ type: 'number' }] } },
    },
    [1],
    ['x'],
  ],
  [{ properties: { a: { items: [{ type: 'number' }] } } }, [1], ['x']],
  [{ properties: { a: { anyOf: [{ type: 'string' }, { type: 'null' }] } } }, null, 1],
  [{ properties: { a: { uniqueItems: true } } }, [{ b: 1 }, { b: 2 }], [{ b: 1 }, { b: 1 }]],
  [{ properties: { a: { pattern: '^(a+)+$' } } }, 'aaa', `${'a'.repeat(5000)}!`],
  [{ $async: true, properties: { a: { type: 'number' } } }, 1, 'x'],
])('%j takes its valid value and names the invalid one', async (schema, valid, invalid) => {
  expect(await problems(schema, { a: valid })).toEqual({});
  expect(Object.keys(await problems(schema, { a: invalid }))[0]).toMatch(/^a\b/);
});

test('a pattern that cannot run in linear time is left to the system', async () => {
  expect(
    await problems({ properties: { a: { pattern: '^(?=b)(a+)+\\1$' } } }, { a: 'a'.repeat(99) }),
  ).toEqual({});
});

test('a schema that cannot be compiled denies', async () => {
  expect(await problems({ properties: { a: { $ref: '#/nowhere' } } }, {})).toMatch(/cannot be checked/);
});

test('a recursive schema checks a large tree, and refuses input that would branch without end', async () => {
  const node = { $ref: '#/$defs/node' };
  const branch = { type: 'object', properties: { next: node, all: { type: 'array', items: node } } };
  const schema = { ...node, $defs: { node: { anyOf: [branch, branch] } } };
  const nested = (depth) => (depth === 0 ? 0 : { next: nested(depth - 1) });
  expect(await problems(schema, { all: Array.from({ length: 50_000 }, () => ({ next: {} })) })).toEqual({});
  expect(await problems(schema, nested(2))).toHaveProperty(['next.next'], 'must be object');
  expect(await problems(schema, nested(60))).toEqual({ arguments: expect.stringContaining('take too long') });
});

const wide = { type: 'object', properties: { a: { pattern: '[ab]*a[ab]{900}c' } } };
const long = { type: 'object', properties: { a: { type: 'string', description: 'word '.repeat(10_000) } } };

test.each([
  ['a wide pattern', wide, `${'a'.repeat(2000)}c`, 'a'.repeat(2000)],
  ['a long schema', long, 'x', 1],
  ['a long text', { properties: { a: { maxLength: 2e6 } } }, 'x'.repeat(2e6), 'x'.repeat(2e6 + 1)],
])('%s is checked off the main thread, with the same verdicts', async (_, schema, valid, invalid) => {
  await expect(
    validateArguments('tool', schema, JSON.stringify({ a: valid }), ASKER),
  ).resolves.toBeUndefined();
  expect(Object.keys(await problems(schema, { a: invalid }))).toEqual(['a']);
});

test('an ordinary call is checked at once', () => {
  expect(validateArguments('tool', wide, '{}', ASKER)).toBeUndefined();
});

test('a long schema that cannot be compiled denies', async () => {
  expect(await problems({ ...long, $ref: '#/nowhere' }, {})).toMatch(/cannot be checked/);
});
