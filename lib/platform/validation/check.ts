import { Ajv, type ErrorObject, type Options, type ValidateFunction } from 'ajv';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { RE2JS } from 're2js';
import type { JsonSchema } from '@/lib/rules/operation-definition';
import { type Budget, countReferences, OVER_BUDGET, spend } from './budget';

export type Problems = [path: string, problem: string][];

const MOST_PROBLEMS = 8;
/** Collecting every problem of a larger input could take much more memory than the input. */
const EXPLAIN_FULLY_BYTES = 64 * 1024;

/** Roughly what one keyword takes in a schema's text. */
const KEYWORD_LENGTH = 50;

/** Runs in linear time. One that RE2 cannot run is left to the system. */
function linearPattern(pattern: string) {
  try {
    const compiled = RE2JS.compile(RE2JS.translateRegExp(pattern));
    return {
      size: compiled.programSize(),
      test: (text: string) => compiled.test(text),
      toString: () => pattern,
    };
  } catch {
    return { size: 0, test: () => true, toString: () => pattern };
  }
}

const OPTIONS: Options = {
  strict: false,
  meta: false,
  validateSchema: false,
  validateFormats: false,
  ownProperties: true,
  logger: false,
};

interface Compiled {
  validate: ValidateFunction;
  /** The most work that one character of input can cause, references aside. */
  weight: number;
}

function compile(
  { $schema, $async: _, ...schema }: JsonSchema,
  allErrors: boolean,
  budget: Budget,
): Compiled {
  const text = JSON.stringify(schema);
  if (text.length > budget.schemaLength) throw OVER_BUDGET;
  let weight = text.length / KEYWORD_LENGTH;
  function regExp(source: string) {
    const pattern = linearPattern(source);
    if ((weight += pattern.size) > budget.weight) throw OVER_BUDGET;
    return pattern;
  }
  regExp.code = 'linearPattern';

  // Servers that name no dialect write either, and only draft 7 has a list under `items`.
  const isDraft7 = typeof $schema === 'string' ? /draft-0[467]/.test($schema) : text.includes('"items":[');
  const ajv = new (isDraft7 ? Ajv : Ajv2020)({ ...OPTIONS, allErrors, code: { regExp } });
  countReferences(ajv);
  const validate = ajv
    // Ajv compares every pair of objects; a set is linear.
    .removeKeyword('uniqueItems')
    .addKeyword({
      keyword: 'uniqueItems',
      type: 'array',
      errors: false,
      error: { message: 'must not repeat an item' },
      validate: (unique: unknown, items: unknown[]) =>
        unique !== true || new Set(items.map((item) => JSON.stringify(item))).size === items.length,
    })
    .removeKeyword('id')
    .compile(schema);
  return { validate, weight };
}

function explain({ instancePath, keyword, params, message = 'is not valid' }: ErrorObject): [string, string] {
  const path = instancePath.split('/').slice(1);
  const at = (...more: unknown[]) => [...path, ...more.map(String)].join('.') || 'arguments';
  if (keyword === 'required') return [at(params.missingProperty), 'is required'];
  if (keyword === 'additionalProperties') return [at(params.additionalProperty), 'is not a parameter'];
  if (keyword === 'enum')
    return [at(), `must be one of ${JSON.stringify(params.allowedValues).slice(0, 500)}`];
  if (keyword === 'const') return [at(), `must be ${JSON.stringify(params.allowedValue)}`];
  return [at(), message];
}

const validators = new WeakMap<JsonSchema, { quick: Compiled; thorough?: Compiled }>();
/** The budget that a schema could not be compiled within, so that no call tries that again. */
const tooHeavyFor = new WeakMap<JsonSchema, Budget>();

/** What is wrong with the JSON text, by dotted path, or undefined past the budget. Throws when the schema cannot be used. */
export function check(schema: JsonSchema, json: string, budget: Budget): Problems | undefined {
  let compiled = validators.get(schema);
  if (!compiled && tooHeavyFor.get(schema) === budget) return undefined;
  try {
    if (!compiled) validators.set(schema, (compiled = { quick: compile(schema, false, budget) }));
    let used = compiled.quick;
    spend(budget, json.length, used.weight);
    const values: unknown = JSON.parse(json);
    if (used.validate(values)) return [];
    if (json.length <= EXPLAIN_FULLY_BYTES) {
      used = compiled.thorough ??= compile(schema, true, budget);
      spend(budget, json.length, used.weight);
      used.validate(values);
    }
    return used.validate.errors?.slice(0, MOST_PROBLEMS).map(explain) ?? [['arguments', 'is not valid']];
  } catch (error) {
    if (error !== OVER_BUDGET) throw error;
    if (!compiled) tooHeavyFor.set(schema, budget);
    return undefined;
  }
}
