import { z } from 'zod';
import type { Agent, Prisma } from '@/generated/prisma/client';
import { findOperation, isAdminInPerson } from '@/lib/operations/store';
import type { Queries } from '@/lib/platform/database/types';
import { PermitryError } from '@/lib/rules/errors';
import { own, sameJson, stringifyJson } from '@/lib/rules/json';
import {
  type ArgumentRule,
  type ArgumentRules,
  describeRule,
  describeRules,
  isWithin,
  type Narrowing,
} from '@/lib/rules/narrowing';
import type { Actor, Transaction } from '@/lib/use-case/define';
import { findPinned } from './pins';
import type { Resources } from './resources';
import { ruleProblem } from './rule-problem';

const LONGEST_FIXED = 16 * 1024;

const argumentRule = z
  .strictObject({
    fixed: z
      .unknown()
      .refine(
        (value) => stringifyJson([value]) === JSON.stringify([value]),
        'holds a number that is too long to keep exactly; bind it to a session label instead',
      )
      .refine(
        (value) => JSON.stringify([value]).length <= LONGEST_FIXED,
        `can be at most ${LONGEST_FIXED / 1024} KB`,
      )
      .optional()
      .describe('Always send this value.'),
    label: z
      .string()
      .regex(/^[A-Za-z][\w.-]{0,63}$/, 'is not a label name')
      .optional()
      .describe("Send this session label's value."),
    oneOf: z
      .array(z.union([z.string().max(1000), z.number(), z.boolean()]))
      .min(1, 'needs at least one value')
      .max(1000)
      .optional()
      .describe('Allow only these values.'),
    min: z.number().optional().describe('Allow only numbers from this one.'),
    max: z.number().optional().describe('Allow only numbers up to this one.'),
  })
  .refine(
    ({ fixed, label, oneOf, min, max }) =>
      [fixed, label, oneOf, min ?? max].filter((part) => part !== undefined).length === 1,
    'needs exactly one of fixed, label, oneOf, or min and max',
  )
  .refine(({ min = -Infinity, max = Infinity }) => min <= max, 'has a min above its max');

export const rulesInput = z
  .record(z.string().max(512), argumentRule)
  .describe(
    'A rule for each narrowed argument, by its name. A dotted path, such as `body.customer`, names a field inside one.',
  );
export const narrowingInput = z
  .record(z.uuid().toLowerCase(), rulesInput)
  .describe('The argument rules of every narrowed operation, by its id.');

export const adminNarrowingOf = (agent: Agent) => agent.adminNarrowing as Narrowing;

/** Without the operations that have no rule, or that have been deleted. */
export async function tidyNarrowing(db: Queries, narrowing: Narrowing): Promise<Narrowing> {
  const ids = Object.keys(narrowing).filter((id) => Object.keys(narrowing[id] ?? {}).length > 0);
  if (ids.length === 0) return {};
  const found = await db.operation.findMany({ where: { id: { in: ids } }, select: { id: true } });
  return Object.fromEntries(found.map(({ id }) => [id, narrowing[id] ?? {}]));
}

function looserThanAdmins(
  toolName: string,
  name: string,
  bound: ArgumentRule,
  advice: string,
): PermitryError {
  return new PermitryError(
    'forbidden',
    `An admin narrowed ${toolName} for this agent: ${name} ${describeRule(bound)}. ${advice}`,
  );
}

/**
 * Checks and records the step from one draft's narrowing to the next, and gives what to store. A rule that an
 * admin changes becomes the bound for everyone else, and so does each rule of the operation that they `restated`.
 */
export async function changeNarrowing(
  { db, record }: Transaction,
  actor: Actor,
  agent: Agent,
  before: Narrowing,
  after: Narrowing,
  restated?: string,
): Promise<Narrowing> {
  const byAdmin = isAdminInPerson(actor);
  const bounds = { ...adminNarrowingOf(agent) };
  for (const id of new Set([...Object.keys(before), ...Object.keys(after)])) {
    const [was = {}, is = {}] = [before[id], after[id]];
    const statesAll = byAdmin && id === restated;
    if (sameJson(was, is) && !statesAll) continue;
    const { toolName, definition } = await findOperation(db, id);
    const bound = new Map(Object.entries<ArgumentRule>(bounds[id] ?? {}));
    for (const name of new Set([...Object.keys(was), ...Object.keys(is)])) {
      const rule = own(is, name);
      if (sameJson(own(was, name), rule) && !statesAll) continue;
      const problem = ruleProblem(definition.inputSchema, name, is);
      if (problem)
        throw new PermitryError(
          'invalid_input',
          `${toolName} cannot be narrowed like that: ${name} ${problem}.`,
          { fields: { [`rules.${name}`]: problem } },
        );
      const admins = bound.get(name);
      if (!byAdmin && admins && !isWithin(rule, admins))
        throw looserThanAdmins(toolName, name, admins, 'Only an admin can loosen that.');
      if (rule) bound.set(name, rule);
      else bound.delete(name);
    }
    bounds[id] = Object.fromEntries(bound) satisfies ArgumentRules;
    record({
      action: 'agent.narrowed',
      summary: `set ${toolName} in the draft of ${agent.name}: ${describeRules(is) || 'any arguments'}`,
      agentId: agent.id,
      operationId: id,
      before: was,
      after: is,
    });
  }
  if (byAdmin && !sameJson(bounds, agent.adminNarrowing)) {
    await db.agent.update({
      where: { id: agent.id },
      data: { adminNarrowing: (await tidyNarrowing(db, bounds)) as Prisma.InputJsonObject },
    });
  }
  return tidyNarrowing(db, after);
}

/** Refuses a version that reaches an operation, itself or through a function, with less narrowing than an admin set. */
export async function requireAdminNarrowing(
  db: Queries,
  actor: Actor,
  agent: Agent,
  { operations, functions, narrowing }: Resources,
): Promise<void> {
  if (isAdminInPerson(actor)) return;
  const inFunctions = (await findPinned(db, functions)).flatMap(({ operationIds }) => operationIds);
  const reached = new Set([...operations, ...inFunctions]);
  for (const [id, bounds] of Object.entries(await tidyNarrowing(db, adminNarrowingOf(agent)))) {
    const broken =
      reached.has(id) &&
      Object.entries(bounds).find(([name, bound]) => !isWithin(own(narrowing[id], name), bound));
    if (!broken) continue;
    const { toolName } = await findOperation(db, id);
    throw looserThanAdmins(
      toolName,
      ...broken,
      'That version is looser, so only an admin can try or activate it.',
    );
  }
}
