import { type Fields, fieldsOf, firstStep } from './argument-paths';
import { PermitryError } from './errors';
import { asText, isJsonObject, type JsonObject, own, sameJson } from './json';
import { looseName } from './loose-name';
import {
  type ArgumentRule,
  type ArgumentRules,
  describeRule,
  holds,
  isList,
  isSupplied,
  itemSchemaOf,
  typedValue,
} from './narrowing';
import type { JsonSchema, ObjectSchema } from './operation-definition';

interface Subject {
  toolName: string;
  schema: ObjectSchema;
  rules: ArgumentRules;
}

/** One rule on its way down a call's arguments. */
interface Walk extends Subject {
  path: string;
  rule: ArgumentRule;
  sessionLabels: Record<string, string> | undefined;
}

const refusal = ({ toolName }: Subject, why: string, code: 'refused' | 'invalid_arguments' = 'refused') =>
  new PermitryError(code, `${toolName} is narrowed for this agent: ${why}`);

const undeclared = (subject: Subject, path: string) =>
  refusal(subject, `${path.slice(0, 100)} is not one of its parameters. Leave it out.`, 'invalid_arguments');

/** A system may read `Channel` as `channel`, so only declared names pass. */
function requireDeclared(subject: Subject, given: JsonObject, fields: Fields, at: string): void {
  const name = Object.keys(given).find((each) => !own(fields, each));
  if (name !== undefined) throw undeclared(subject, at + name);
}

function suppliedBy(walk: Walk, field: JsonSchema): unknown {
  const { fixed, label } = walk.rule;
  if (label === undefined) return fixed;
  const text = own(walk.sessionLabels, label);
  if (text === undefined)
    throw refusal(
      walk,
      `it needs a session key with the label ${label}. The backend that runs the agent can make one.`,
    );
  const value = typedValue(text, itemSchemaOf(field));
  return isList(field) ? [value] : value;
}

function narrowValue(walk: Walk, given: unknown, field: JsonSchema): unknown {
  const { path, rule } = walk;
  if (!isSupplied(rule)) {
    if (holds(rule, given)) return given;
    throw refusal(walk, `${path} is required and ${describeRule(rule)}.`);
  }
  const value = suppliedBy(walk, field);
  if (given === undefined || sameJson(given, value)) return value;
  throw refusal(walk, `${path} is set for you and cannot be changed. Leave it out.`);
}

/** The object, with the rule applied to its field at `rest`. */
function narrowField(walk: Walk, given: JsonObject, fields: Fields, rest: string): JsonObject {
  const step = firstStep(fields, rest);
  if (!step)
    throw refusal(
      walk,
      `its rule is on ${walk.path}, which is no longer a parameter. An operator can narrow it again on Resources.`,
    );
  const value = own(given, step.name);
  const narrowed =
    step.rest === undefined
      ? narrowValue(walk, value, step.schema)
      : narrowInside(walk, value, step.schema, step.rest);
  return { ...given, [step.name]: narrowed };
}

/** A rule inside a list holds for every item. An empty list is out, since systems read it as "all". */
function narrowInside(walk: Walk, given: unknown, field: JsonSchema, rest: string): unknown {
  const at = walk.path.slice(0, -rest.length - 1);
  if (own(walk.rules, at))
    throw refusal(
      walk,
      `it has rules on both ${at} and ${walk.path}. An operator can remove one on Resources.`,
    );
  const fields = fieldsOf(field, walk.schema);
  function inObject(item: unknown): JsonObject {
    if (!isJsonObject(item))
      throw refusal(walk, `${at} must be an object, or a list of objects that is not empty.`);
    requireDeclared(walk, item, fields, `${at}.`);
    return narrowField(walk, item, fields, rest);
  }
  if (Array.isArray(given) && given.length > 0) return given.map(inObject);
  return inObject(given === undefined && !isList(field) ? {} : given);
}

/**
 * Systems merge a query, a form and a body into one set of names. So a free-form object beside a narrowed argument
 * may not bring another value under that name.
 */
function refuseStandIns(subject: Subject, values: JsonObject, fields: Fields): void {
  const paths = Object.keys(subject.rules);
  const narrowed = new Map(
    paths.flatMap((path) =>
      [path, ...path.split('.')].map((name) => [looseName(name), own(values, path)] as const),
    ),
  );
  for (const [name, value] of Object.entries(values)) {
    if (!isJsonObject(value) || own(subject.rules, name)) continue;
    const declared = fieldsOf(own(fields, name) ?? {}, subject.schema);
    for (const [key, inner] of Object.entries(value)) {
      if (!narrowed.has(looseName(key)) || own(declared, key)) continue;
      const allowed = narrowed.get(looseName(key));
      if (allowed === undefined || asText(allowed) !== asText(inner))
        throw undeclared(subject, `${name}.${key}`);
    }
  }
}

/** The arguments to send, or a refusal that says what the agent may do instead. */
export function narrowArguments(
  subject: Subject,
  given: JsonObject,
  sessionLabels: Record<string, string> | undefined,
): JsonObject {
  const fields = fieldsOf(subject.schema, subject.schema);
  requireDeclared(subject, given, fields, '');
  let values = given;
  for (const [path, rule] of Object.entries(subject.rules))
    values = narrowField({ ...subject, path, rule, sessionLabels }, values, fields, path);
  refuseStandIns(subject, values, fields);
  return values;
}
