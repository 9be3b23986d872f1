import fc from 'fast-check';
import { expect, test } from 'vitest';
import { schemaProblems } from '@/lib/platform/validation/validator';
import { applyControls, loosened } from './controls';
import { stringifyJson } from './json';
import { narrowArguments } from './narrow-arguments';
import { isWithin, narrowSchema } from './narrowing';

const SEEDED = { seed: 6, numRuns: 300 };
const small = fc.integer({ min: 0, max: 5 });
const rule = fc.oneof(
  fc.record({ fixed: small }),
  fc.record({ label: fc.constantFrom('a', 'b') }),
  fc.record({ oneOf: fc.uniqueArray(small, { minLength: 1 }) }),
  fc.record({ min: small }),
  fc.record({ max: small }),
  fc.tuple(small, small).map(([min, width]) => ({ min, max: min + width })),
);
const schema = { type: 'object', properties: { n: { type: 'number' } } };
const GIVEN = [{}, { N: 1 }, ...[-1, 0, 0.5, 1, 2, 3, 4, 5, 11].map((n) => ({ n }))];

function sent(rules, given, labels = { a: '1', b: '20' }, of = schema) {
  try {
    return narrowArguments({ toolName: 'tool', schema: of, rules }, given, labels);
  } catch (error) {
    if (!error.message.includes('is narrowed')) throw error;
    return undefined;
  }
}

test('a rule that counts as tighter sends nothing that the looser one would refuse', () => {
  fc.assert(
    fc.property(rule, rule, (tight, loose) => {
      expect(isWithin(loose, loose)).toBe(true);
      if (!isWithin(tight, loose)) return;
      for (const values of GIVEN.flatMap((given) => sent({ n: tight }, given) ?? []))
        expect(sent({ n: loose }, values)).toEqual(values);
    }),
    { ...SEEDED, numRuns: 1500 },
  );
});

test('the schema that an agent sees and the rule agree', () => {
  fc.assert(
    fc.property(rule, (n) => {
      const shown = narrowSchema(schema, { n });
      for (const given of GIVEN) {
        const valid = schemaProblems(shown, JSON.stringify(given)).length === 0;
        // Repeating a supplied value is harmless, and only a function would do it.
        if (!valid && !shown.properties.n && 'n' in given) continue;
        expect(sent({ n }, given) !== undefined).toBe(valid);
      }
    }),
    { ...SEEDED, numRuns: 40 },
  );
});

test.each([
  [{ type: 'string' }, '007', '"007"'],
  [{ type: 'integer' }, '9007199254740993', '9007199254740993'],
  [{ type: 'integer' }, '1 OR 1=1', '"1 OR 1=1"'],
  [{ anyOf: [{ type: 'integer' }, { type: 'null' }] }, '7', '7'],
  [{ type: ['array', 'null'], items: { type: 'number' } }, '7', '[7]'],
  [{ type: 'boolean' }, 'false', 'false'],
  [{}, '7', '"7"'],
])('for %j the label %s is sent as %s', (n, a, json) => {
  expect(stringifyJson(sent({ n: { label: 'a' } }, {}, { a }, { type: 'object', properties: { n } }))).toBe(
    `{"n":${json}}`,
  );
});

const inner = { type: 'object', properties: { n: { type: 'number' }, other: {} } };
const nested = (body) => ({ type: 'object', properties: { body }, $defs: { inner } });
const NESTINGS = {
  'an object': nested(inner),
  'a reference that may be null': nested({ anyOf: [{ $ref: '#/$defs/inner' }, { type: 'null' }] }),
  'a list': nested({ type: 'array', items: { $ref: '#/$defs/inner' } }),
};
const bodies = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 2 },
    small,
    fc.constantFrom(null, '{"n":9}'),
    tie('object'),
    fc.array(tie('value'), { maxLength: 2 }),
  ),
  object: fc.dictionary(fc.constantFrom('n', 'n', 'N', 'other'), fc.oneof(small, small, tie('value')), {
    maxKeys: 2,
    noNullPrototype: true,
  }),
}));

test.each(Object.entries(NESTINGS))(
  'a rule inside %s holds for all that is sent, and refuses nothing that the schema shows',
  (_, of) => {
    let passed = 0;
    fc.assert(
      fc.property(
        rule,
        fc.array(fc.oneof(bodies.value, bodies.object, fc.array(bodies.object)), { minLength: 20 }),
        (n, tried) => {
          const shown = narrowSchema(of, { 'body.n': n });
          for (const given of [{}, ...tried.map((body) => ({ body }))]) {
            const values = sent({ 'body.n': n }, given, undefined, of);
            if (schemaProblems(shown, JSON.stringify(given)).length === 0) expect(values).toBeDefined();
            if (!values) continue;
            passed++;
            expect([values.body].flat()).not.toEqual([]);
            for (const { other: _other, ...item } of [values.body].flat())
              expect(sent({ n }, item)).toEqual(item);
          }
        },
      ),
      { ...SEEDED, numRuns: 25 },
    );
    expect(passed).toBeGreaterThan(10);
  },
);

test('a name that holds a dot is an argument before it is a path, and a rule inside a fixed object denies', () => {
  const dotted = { type: 'object', properties: { 'body.n': {}, body: inner } };
  expect(sent({ 'body.n': { fixed: 1 } }, {}, {}, dotted)).toEqual({ 'body.n': 1 });
  expect(sent({ body: { fixed: {} }, 'body.other': { fixed: 1 } }, {}, {}, dotted)).toBeUndefined();
});

test('names that every object has are no labels or parameters', () => {
  expect(sent({ n: { label: 'constructor' } }, {})).toBeUndefined();
  expect(sent({ n: { fixed: 1 } }, JSON.parse('{"__proto__":{"n":2}}'))).toBeUndefined();
});

test("no run of an operator's changes ends looser than the admin's last", () => {
  const patch = fc.record(
    { paused: fc.boolean(), callsPerMinute: fc.option(fc.integer({ min: 1, max: 9 })) },
    { requiredKeys: [] },
  );
  fc.assert(
    fc.property(patch, fc.array(patch), (admins, operators) => {
      let state = applyControls({ controls: null, adminControls: null }, admins, true);
      for (const next of operators)
        if (!loosened(state.adminControls, next)) state = applyControls(state, next, false);
      if (admins.paused) expect(state.controls.paused).toBe(true);
      expect(state.controls?.callsPerMinute ?? Infinity).toBeLessThanOrEqual(
        admins.callsPerMinute ?? Infinity,
      );
    }),
    SEEDED,
  );
});
