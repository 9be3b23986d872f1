import { isPermitryError, messageOf, PermitryError } from '@/lib/rules/errors';
import type { JsonSchema } from '@/lib/rules/operation-definition';
import { jobAside } from '../aside/jobs';
import type { Cancellation } from '../cancellation';
import type { Budget } from './budget';
import { check, type Problems } from './check';
import type { Checking } from './check.worker';

/** What a call may spend on the main thread. A costlier one is checked aside. */
const FOR_A_CALL: Budget = { work: 500_000, weight: 20_000, schemaLength: 32 * 1024, ms: 10 };
const FOR_A_CHANGE: Budget = { work: 10_000_000, weight: 200_000, schemaLength: Infinity, ms: 500 };
const ASIDE_MS = 5000;
const TOO_COSTLY: Problems = [
  ['arguments', 'take too long to check against the schema, so make them shorter or less deeply nested'],
];

const checkAside = jobAside<Checking, Problems>('check', ASIDE_MS);

interface Asker {
  caller: { id: string };
  cancellation?: Cancellation | undefined;
}

/** For a value that a person saves. Throws when the schema itself cannot be used. */
export const schemaProblems = (schema: JsonSchema, json: string): Problems =>
  check(schema, json, FOR_A_CHANGE) ?? TOO_COSTLY;

/** The same for a call, which must not hold up other calls. It is a promise only when the check is costly. */
export function problemsInCall(
  schema: JsonSchema,
  json: string,
  { caller: { id: owner }, cancellation }: Asker,
): Problems | Promise<Problems> {
  return (
    check(schema, json, FOR_A_CALL) ??
    checkAside(
      { schemaJson: JSON.stringify(schema), json },
      { owner, length: json.length, cancellation },
    ).then((problems) => problems ?? TOO_COSTLY)
  );
}

/**
 * Validates the very text that goes upstream, and fails with an error that a model can act on. When it gives a
 * promise the call has waited, so it must be checked again.
 */
export function validateArguments(
  toolName: string,
  schema: JsonSchema,
  argumentsJson: string,
  asker: Asker,
): Promise<void> | undefined {
  let problems: Problems | Promise<Problems>;
  try {
    problems = problemsInCall(schema, argumentsJson, asker);
  } catch (error) {
    throw unusableSchema(toolName, error);
  }
  if (Array.isArray(problems)) return void refuseFor(toolName, problems);
  return problems.then(
    (found) => refuseFor(toolName, found),
    (error: unknown) => Promise.reject(isPermitryError(error) ? error : unusableSchema(toolName, error)),
  );
}

const unusableSchema = (toolName: string, error: unknown) =>
  new PermitryError(
    'upstream_error',
    `The schema of ${toolName} cannot be checked (${messageOf(error)}). An operator should discover or edit it again.`,
  );

function refuseFor(toolName: string, problems: Problems): void {
  if (problems.length === 0) return;
  const list = [...new Set(problems.map(([path, problem]) => `${path} ${problem}`))].join('; ');
  throw new PermitryError(
    'invalid_arguments',
    `The arguments of ${toolName} are not valid: ${list}. Correct them and call again.`,
    { fields: Object.fromEntries(problems) },
  );
}
