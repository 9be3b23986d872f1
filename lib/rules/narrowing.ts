import { fieldsOf, firstStep, shapesOf } from './argument-paths';
import { isJsonObject, parseJson, sameJson, stringifyJson } from './json';
import type { JsonSchema, ObjectSchema } from './operation-definition';

/** Exactly one of `fixed`, `label`, `oneOf` and a range. */
export interface ArgumentRule {
  fixed?: unknown;
  /** The name of a session label. */
  label?: string;
  oneOf?: (string | number | boolean)[];
  min?: number;
  max?: number;
}

/** By argument name, or by a dotted path to a field inside one. */
export type ArgumentRules = Record<string, ArgumentRule>;
/** By operation id. */
export type Narrowing = Record<string, ArgumentRules>;

const JSON_NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?$/;
const LONGEST_LIST = 500;

/** Permitry fills these in, so the agent does not see them. */
export const isSupplied = (rule: ArgumentRule) => rule.fixed !== undefined || rule.label !== undefined;

/** The schema itself and its alternatives, which is how servers write "or null". */
const variantsOf = (schema: unknown): JsonSchema[] =>
  isJsonObject(schema) ? [schema, ...[schema.anyOf, schema.oneOf].flat().flatMap(variantsOf)] : [];

export const typesOf = (schema: unknown): unknown[] =>
  variantsOf(schema)
    .flatMap(({ type }) => (type === undefined || type === 'null' ? [] : type))
    .filter((type) => type !== 'null');

export const isList = (schema: unknown) => typesOf(schema).join() === 'array';

/** The schema of one value: of an item, when the argument is a list. */
export const itemSchemaOf = (schema: unknown): unknown =>
  isList(schema) ? variantsOf(schema).find(({ items }) => items)?.items : schema;

/** Text as the value that the schema asks for. Text that is no such value stays text, and fails validation. */
export function typedValue(text: string, schema: unknown): unknown {
  const types = typesOf(schema);
  if (types.includes('string')) return text;
  if ((types.includes('number') || types.includes('integer')) && JSON_NUMBER.test(text))
    return parseJson(text);
  return types.includes('boolean') && (text === 'true' || text === 'false') ? text === 'true' : text;
}

/** Whether a list or range holds the value. An empty list of values is out, since systems read it as "all". */
export function holds(rule: ArgumentRule, value: unknown): boolean {
  const { oneOf, min = -Infinity, max = Infinity } = rule;
  const items: unknown[] = Array.isArray(value) ? value : [value];
  const holdsItem = (item: unknown) =>
    oneOf ? (oneOf as unknown[]).includes(item) : typeof item === 'number' && item >= min && item <= max;
  return items.length > 0 && items.every(holdsItem);
}

/** Whether `rule` lets nothing through that `bound` would refuse. */
export function isWithin(rule: ArgumentRule | undefined, bound: ArgumentRule): boolean {
  if (!rule) return false;
  if (isSupplied(bound) || rule.label !== undefined) return sameJson(rule, bound);
  if (rule.fixed !== undefined) return holds(bound, rule.fixed);
  if (rule.oneOf) return holds(bound, rule.oneOf);
  return !bound.oneOf && holds(bound, [rule.min ?? -Infinity, rule.max ?? Infinity]);
}

/** Reads after the argument's name. */
export function describeRule({ fixed, label, oneOf, min, max }: ArgumentRule): string {
  if (fixed !== undefined) return `is fixed to ${stringifyJson(fixed).slice(0, LONGEST_LIST)}`;
  if (label !== undefined) return `comes from the session label ${label}`;
  if (oneOf) return `must be one of ${JSON.stringify(oneOf).slice(0, LONGEST_LIST)}`;
  if (min === undefined) return `must be at most ${max}`;
  return max === undefined ? `must be at least ${min}` : `must be from ${min} to ${max}`;
}

export const describeRules = (rules: ArgumentRules) =>
  Object.entries(rules)
    .map(([name, rule]) => `${name} ${describeRule(rule)}`)
    .join('; ');

function restrict({ default: _, ...schema }: JsonSchema, rule: ArgumentRule): JsonSchema {
  if (isList(schema)) {
    const items = itemSchemaOf(schema);
    return { minItems: 1, ...schema, items: restrict(isJsonObject(items) ? items : {}, rule) };
  }
  const { oneOf, min, max } = rule;
  return {
    ...schema,
    ...(oneOf && { enum: oneOf }),
    ...(min !== undefined && { minimum: Math.max(min, Number(schema.minimum ?? min)) }),
    ...(max !== undefined && { maximum: Math.min(max, Number(schema.maximum ?? max)) }),
  };
}

function narrowObject(schema: JsonSchema, rules: [path: string, ArgumentRule][], root: JsonSchema) {
  const fields = fieldsOf(schema, root);
  const shown = new Map(Object.entries(fields));
  const objects = (schema === root ? [root] : shapesOf(schema, root)).filter(({ properties }) => properties);
  const required = new Set(objects.length === 1 ? (objects[0]?.required as string[] | undefined) : []);
  const inside = new Map<string, typeof rules>();
  for (const [path, rule] of rules) {
    const { name, schema: field, rest } = firstStep(fields, path) ?? {};
    if (name === undefined || !field) continue;
    if (rest !== undefined) inside.set(name, [...(inside.get(name) ?? []), [rest, rule]]);
    else if (isSupplied(rule)) {
      required.delete(name);
      shown.delete(name);
    } else {
      required.add(name);
      shown.set(name, restrict(field, rule));
    }
  }
  for (const [name, within] of inside) {
    const { description, ...field } = fields[name] ?? {};
    const object = { type: 'object', ...narrowObject(field, within, root) };
    shown.set(name, {
      description,
      ...(isList(field) ? { type: 'array', minItems: 1, items: object } : object),
    });
    if (isList(field) || object.required.length > 0) required.add(name);
  }
  const properties: Record<string, JsonSchema> = Object.fromEntries(shown);
  return { properties, required: [...required], additionalProperties: false };
}

/** The schema that the agent sees: what `narrowArguments` lets through. */
export function narrowSchema(schema: ObjectSchema, rules: ArgumentRules): ObjectSchema {
  return { ...schema, ...narrowObject(schema, Object.entries(rules), schema) };
}
