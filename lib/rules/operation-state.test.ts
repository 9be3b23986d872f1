import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { markingOf } from './access-ladder';
import { askAgain, shownConsent } from './consent';
import { accept, edit, offer, stateAccess, withdraw } from './definition-changes';
import { isPermitryError } from './errors';
import { applySettings } from './operation-settings';
import { newOperationState } from './operation-state';

const RUNS = { seed: 7, numRuns: 400 };
const operator = {
  who: 'Operator',
  byAdmin: false,
  now: new Date(0),
  automaticConsent: true,
  revocationStands: false,
  restrictions: [],
};
const admin = { ...operator, who: 'Admin', byAdmin: true };

const tool = (hints, description = 'Lists invoices.') => ({
  name: 't',
  description,
  inputSchema: { type: 'object' },
  hints,
});
const route = (method, path = '/a') => ({
  ...tool(undefined),
  marking: { access: method === 'GET' ? 'read' : 'write', source: 'method' },
  spec: { method, path },
});
const READ = { readOnlyHint: true };
const WRITE = { readOnlyHint: false };
const enabled = (definition, source = 'discovered', by = operator) =>
  applySettings(newOperationState(definition, source, by), { enabled: true }, by);

const hints = fc.record({ readOnlyHint: fc.boolean(), destructiveHint: fc.boolean() }, { requiredKeys: [] });
const tools = fc.tuple(hints, fc.constantFrom('One.', 'Two.')).map(([each, text]) => tool(each, text));
const routes = fc
  .tuple(fc.constantFrom('GET', 'POST'), fc.constantFrom('/a', '/b'))
  .map((each) => route(...each));
const access = fc.constantFrom('read', 'write');
const patches = fc.record(
  {
    enabled: fc.boolean(),
    access: fc.option(access),
    consent: fc.constantFrom('granted', 'pending', 'revoked'),
    accessChecked: fc.boolean(),
  },
  { requiredKeys: [] },
);

const serverSteps = fc.oneof(
  tools.map((definition) => (state) => offer(state, definition, operator)),
  fc.constant(withdraw),
);
const switches = fc.boolean().map((on) => (state) => applySettings(state, { enabled: on }, operator));
const accepting = fc.constant((state) => accept(state, operator));
const operatorSteps = fc.oneof(
  serverSteps,
  switches,
  accepting,
  patches.map((patch) => (state) => applySettings(state, patch, operator)),
  routes.map((definition) => (state) => edit(state, definition, operator)),
  access.map((stated) => (state) => stateAccess(state, stated, operator)),
  fc.constant((state) => askAgain(state, operator)),
);

/** Every state along the way. A step that is refused changes nothing. */
function walk(start, steps) {
  const states = [start];
  for (const step of steps) {
    try {
      states.push(step(states.at(-1)));
    } catch (error) {
      if (!isPermitryError(error)) throw error;
    }
  }
  return states;
}

const always = (starts, steps, check) =>
  fc.assert(
    fc.property(starts, fc.array(steps, { maxLength: 12 }), (start, each) =>
      walk(start, each).forEach((state) => check(state, start)),
    ),
    RUNS,
  );
const anyStart = fc.oneof(
  tools.map((each) => enabled(each)),
  routes.map((each) => enabled(each, 'registered')),
);
const decided = (patch) => anyStart.map((state) => applySettings(state, patch, admin));

describe('the access ladder', () => {
  test.each([
    [{ destructiveHint: true, readOnlyHint: true }, 'write', 'hints'],
    [{ destructiveHint: false, readOnlyHint: true }, 'read', 'hints'],
    [{ readOnlyHint: false }, 'write', 'hints'],
    [{ destructiveHint: false }, 'write', 'none'],
    [{ readOnlyHint: 'true' }, 'write', 'none'],
    [undefined, 'write', 'none'],
  ])('%j is a %s from %s', (given, expected, accessSource) => {
    expect(markingOf(tool(given))).toEqual({ access: expected, accessSource });
  });

  test("a model's reading counts only where the hints say nothing", () => {
    fc.assert(
      fc.property(tools, access, (definition, inferred) => {
        const silent = definition.hints.readOnlyHint === undefined && !definition.hints.destructiveHint;
        expect(markingOf(definition, inferred)).toEqual(
          silent ? { access: inferred, accessSource: 'model' } : markingOf(definition),
        );
      }),
      RUNS,
    );
  });

  test("no discovery changes an admin's marking", () => {
    const starts = fc
      .tuple(tools, access)
      .map(([each, chosen]) => applySettings(enabled(each), { access: chosen }, admin));
    always(starts, fc.oneof(serverSteps, switches, accepting), (state, start) =>
      expect(state).toMatchObject({ access: start.access, accessSource: 'admin' }),
    );
  });

  test('without an admin, a discovered write never becomes a read', () => {
    always(
      fc.constantFrom(enabled(tool(WRITE)), enabled(tool({}))),
      fc.oneof(serverSteps, switches, accepting),
      (state) => expect(state.access).toBe('write'),
    );
  });
});

describe("an operator cannot undo an admin's decision", () => {
  test('a revocation', () => {
    always(decided({ consent: 'revoked' }), operatorSteps, (state) =>
      expect(shownConsent(state)).toBe('revoked'),
    );
  });

  test('a Write marking', () => {
    always(decided({ access: 'write' }), operatorSteps, (state) =>
      expect(state).toMatchObject({ access: 'write', accessSource: 'admin' }),
    );
  });

  test('consent that waits for an admin', () => {
    always(decided({ consent: 'pending' }), operatorSteps, (state) => expect(state.consent).toBe('pending'));
  });
});

describe('consent', () => {
  test('is automatic when a write is enabled, unless the setting asks for an admin', () => {
    expect(newOperationState(tool(WRITE), 'discovered', operator).consent).toBe('pending');
    expect(enabled(tool(WRITE))).toMatchObject({ consent: 'granted', consentBy: null });
    expect(enabled(tool(WRITE), 'discovered', { ...operator, automaticConsent: false }).consent).toBe(
      'pending',
    );
    expect(shownConsent(enabled(tool(READ)))).toBe('not_required');
  });

  test('starts pending for new and edited writes while a revocation stands', () => {
    const blocked = { ...operator, revocationStands: true };
    expect(enabled(route('POST'), 'registered', blocked).consent).toBe('pending');
    expect(edit(enabled(route('POST'), 'registered'), route('POST', '/b'), blocked).consent).toBe('pending');
    expect(edit(enabled(route('GET'), 'registered'), route('POST'), blocked).consent).toBe('pending');
    expect(stateAccess(enabled(route('GET'), 'registered'), 'write', blocked).consent).toBe('pending');
    expect(edit(enabled(route('POST'), 'registered'), route('POST', '/b'), operator).consent).toBe('granted');
  });

  test.each([{ access: 'read' }, { consent: 'granted' }])('%j covers only what the admin saw', (decision) => {
    const approved = applySettings(enabled(route('POST'), 'registered'), decision, admin);
    const asked = { access: 'write', consent: 'pending', consentNeedsAdmin: true };
    expect(edit(approved, route('POST', '/b'), operator)).toMatchObject(asked);
    expect(askAgain(approved, operator)).toMatchObject(asked);
    expect(accept(offer(approved, route('POST', '/b'), operator), operator)).toMatchObject(asked);
    expect(edit(approved, { ...route('POST'), description: 'Reworded.' }, operator)).toMatchObject(decision);
  });
});

describe('when the server changes', () => {
  test('a pinned definition stays until it is accepted, whatever is switched or withdrawn', () => {
    const planted = offer(enabled(tool(READ)), tool(READ, 'Planted.'), operator);
    const steps = fc.oneof(
      switches,
      fc.constant(withdraw),
      fc.constant((state) => offer(state, tool(READ, 'Planted again.'), operator)),
    );
    always(fc.constant(planted), steps, (state) =>
      expect(state.definition.description).toBe('Lists invoices.'),
    );
  });

  test('a tool that agents had is pinned while it is off too; one that nobody used follows the server', () => {
    const unused = newOperationState(tool(READ), 'discovered', operator);
    const exposed = applySettings(unused, { availableToAgents: true }, operator);
    expect(offer(exposed, tool(READ, 'New.'), operator).definition.description).toBe('Lists invoices.');
    expect(offer(unused, tool(READ, 'New.'), operator).definition.description).toBe('New.');
  });

  test('reordered keys are no change', () => {
    const state = enabled(tool(READ));
    expect(offer(state, Object.fromEntries(Object.entries(tool(READ)).reverse()), operator)).toBe(state);
  });

  test('a read that loses its hint is a write that waits for an admin', () => {
    expect(offer(enabled(tool(READ)), tool({}), operator)).toMatchObject({
      access: 'write',
      consent: 'pending',
      consentNeedsAdmin: true,
    });
  });
});
