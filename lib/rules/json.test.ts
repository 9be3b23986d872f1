import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isMostlyStrings, nestsDeeperThan, parseJson, stringifyJson } from './json';

const SEEDED = { seed: 3, numRuns: 300 };
const depthOf = (value) =>
  typeof value === 'object' && value ? 1 + Math.max(0, ...Object.values(value).map(depthOf)) : 0;

test.each(['12345678901234567891', '[-9007199254740993]', '{"a":0.12345678901234567891}', '{"a":1e999}'])(
  '%s keeps every digit',
  (text) => expect(stringifyJson(parseJson(text))).toBe(text),
);

test('any JSON survives beside a long number', () => {
  fc.assert(
    fc.property(fc.jsonValue(), (value) => {
      const text = `[${JSON.stringify(value)},12345678901234567891]`;
      expect(stringifyJson(parseJson(text))).toBe(text);
    }),
    SEEDED,
  );
});

test('a __proto__ key is a key like any other, also beside a long number', () => {
  const text = '{"__proto__":{"admin":true},"id":12345678901234567891}';
  expect(parseJson(text).admin).toBeUndefined();
  expect(stringifyJson(parseJson(text))).toBe(text);
});

test('depth counts brackets outside strings only', () => {
  fc.assert(
    fc.property(
      fc.jsonValue({ stringUnit: fc.constantFrom('[', '{', '"', '\\', ']', 'a') }),
      fc.nat(4),
      (value, limit) => {
        expect(nestsDeeperThan(JSON.stringify(value), limit)).toBe(depthOf(value) > limit);
      },
    ),
    SEEDED,
  );
});

test('a long number keeps its digits beside strings that hold quotes, backslashes and long numbers', () => {
  const piece = fc.constantFrom('"', '\\', ':12345678901234567890', 'a');
  const text = fc.string({ unit: piece });
  fc.assert(
    fc.property(text, text, (before, after) => {
      const json = `[${JSON.stringify(before)},12345678901234567891,${JSON.stringify(after)}]`;
      expect(stringifyJson(parseJson(json))).toBe(json);
    }),
    SEEDED,
  );
});

test('whatever a string holds, it counts as one character of structure', () => {
  fc.assert(
    fc.property(fc.json(), (held) => {
      const text = JSON.stringify([held, held]);
      expect([isMostlyStrings(text, 5), isMostlyStrings(text, 4)]).toEqual([true, false]);
    }),
    SEEDED,
  );
});
