import { decodePart } from './address-secrets';
import { isJsonObject, nestsDeeperThan } from './json';
import type { JsonSchema, ObjectSchema } from './operation-definition';
import { repairKeywords, SCHEMA_KEYWORDS } from './schema-keywords';

const MAX_DEPTH = 128;
const KNOWN_DIALECT =
  /^(http:\/\/json-schema\.org\/draft-07\/schema#?|https:\/\/json-schema\.org\/draft\/(2019-09|2020-12)\/schema)$/;

export interface Subschema {
  keyword: string;
  /** The name or index under the keyword, if it holds several. */
  key: string | undefined;
  schema: JsonSchema;
}

export function subschemasOf(node: JsonSchema): Subschema[] {
  return Object.entries(node).flatMap(([keyword, value]): Subschema[] => {
    const shape = SCHEMA_KEYWORDS.get(keyword);
    if (!shape || typeof value !== 'object' || value === null) return [];
    if (shape === 'one' && isJsonObject(value)) return [{ keyword, key: undefined, schema: value }];
    return Object.entries(value).flatMap(([key, schema]) =>
      isJsonObject(schema) ? [{ keyword, key, schema }] : [],
    );
  });
}

/**
 * Turns what a system gave as a tool's schema into a valid object schema with no dangling reference. A
 * repair only loosens, since the system checks its own input. `problem` ends the sentence
 * "The schema ...".
 */
export function repairObjectSchema(given: unknown): { schema: ObjectSchema } | { problem: string } {
  if (given === undefined || given === null || given === true || (Array.isArray(given) && given.length === 0))
    return { schema: { type: 'object', properties: {} } };
  if (!isJsonObject(given)) return { problem: 'is not a JSON Schema object' };
  const text = JSON.stringify(given);
  if (nestsDeeperThan(text, MAX_DEPTH)) return { problem: `is nested more than ${MAX_DEPTH} levels deep` };
  const root = JSON.parse(text) as JsonSchema;
  if (!KNOWN_DIALECT.test(String(root.$schema))) delete root.$schema;
  const hasOldTuples = typeof root.$schema === 'string' && !root.$schema.includes('2020-12');
  walk(root, '#', (node) => {
    if (node !== root) delete node.$schema;
    repairKeywords(node, hasOldTuples);
  });
  repairReferences(root);

  const types = [root.type ?? 'object'].flat() as string[];
  if (!types.includes('object'))
    return { problem: `describes ${types.join(' or ')} where a tool needs an object` };
  if (root.type === undefined) {
    flattenRoot(root);
    repairReferences(root);
  }
  // The older MCP revisions take only objects as the top properties' schemas.
  const properties = isJsonObject(root.properties) ? root.properties : {};
  for (const [name, schema] of Object.entries(properties))
    if (!isJsonObject(schema)) properties[name] = schema ? {} : { not: {} };
  return { schema: { ...root, type: 'object' } };
}

function walk(node: JsonSchema, pointer: string, visit: (node: JsonSchema, pointer: string) => void): void {
  visit(node, pointer);
  for (const { keyword, key, schema } of subschemasOf(node)) {
    const step =
      key === undefined
        ? ''
        : `/${encodeURIComponent(key.toWellFormed().replaceAll('~', '~0').replaceAll('/', '~1'))}`;
    walk(schema, `${pointer}/${keyword}${step}`, visit);
  }
}

/** Points each reference at what it means, and drops one that leads nowhere or to another document. */
function repairReferences(root: JsonSchema): void {
  const targets = new Map<string, string>();
  const definitions = new Map<string, string>();
  const referrers: JsonSchema[] = [];
  walk(root, '#', (node, pointer) => {
    targets.set(decodeURIComponent(pointer), pointer);
    const [, name] = /\/(?:\$defs|definitions)\/([^/]+)$/.exec(pointer) ?? [];
    if (name && !definitions.has(name)) definitions.set(name, pointer);
    if (typeof node.$anchor === 'string') targets.set(`#${node.$anchor}`, pointer);
    if (typeof node.$id === 'string') targets.set(node.$id, pointer);
    // An `$id` changes what the pointers beneath it mean, and validators refuse one that two tools share.
    delete node.$id;
    if (node.$ref !== undefined) referrers.push(node);
  });
  for (const node of referrers) {
    const reference = String(node.$ref);
    if (/^#(\/|$)/.test(reference) && targets.has(decodePart(reference))) continue;
    const pointer =
      targets.get(reference) ?? definitions.get(reference.slice(reference.lastIndexOf('/') + 1));
    if (pointer) node.$ref = pointer;
    else delete node.$ref;
  }
  for (const node of referrers) if (leadsBackTo(node, root)) delete node.$ref;
}

/** A chain of bare references that returns to its start would never end for a validator. */
function leadsBackTo(start: JsonSchema, root: JsonSchema): boolean {
  let node: JsonSchema | undefined = start;
  for (let steps = 0; node && steps < MAX_DEPTH; steps++) {
    node = resolve(root, node.$ref);
    if (node === start) return true;
  }
  return node !== undefined;
}

export function resolve(root: JsonSchema, reference: unknown): JsonSchema | undefined {
  if (typeof reference !== 'string' || !/^#(\/|$)/.test(reference)) return undefined;
  const target = decodePart(reference)
    .split('/')
    .slice(1)
    .map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'))
    .reduce<unknown>((node, step) => Object.getOwnPropertyDescriptor(node ?? {}, step)?.value, root);
  return isJsonObject(target) ? target : undefined;
}

/** Model APIs refuse a whole tool list over one schema that is only a choice or a reference at its top. */
function flattenRoot(root: JsonSchema): void {
  const branchesOf = (value: unknown) =>
    (Array.isArray(value) ? value : [])
      .filter(isJsonObject)
      .map((branch) => ({ ...resolve(root, branch.$ref), ...branch }));
  const requiredOf = (branch: JsonSchema) =>
    Array.isArray(branch.required) ? (branch.required as string[]) : [];
  const always = branchesOf([root, ...branchesOf(root.allOf)]);
  const choices = [...branchesOf(root.anyOf), ...branchesOf(root.oneOf)].filter(
    ({ type }) => type !== 'null',
  );
  const variants = new Map<string, Map<string, unknown>>();
  for (const { properties } of [...always, ...choices])
    for (const [name, schema] of Object.entries(isJsonObject(properties) ? properties : {}))
      variants.set(
        name,
        (variants.get(name) ?? new Map<string, unknown>()).set(JSON.stringify(schema), schema),
      );
  const inEveryChoice = requiredOf(choices[0] ?? {}).filter((name) =>
    choices.every((choice) => requiredOf(choice).includes(name)),
  );
  const required = [...new Set([...always.flatMap(requiredOf), ...inEveryChoice])];
  root.properties = structuredClone(
    Object.fromEntries([...variants].map(([name, schemas]) => [name, eitherOf([...schemas.values()])])),
  );
  if (required.length > 0) root.required = required;
  for (const keyword of ['$ref', 'allOf', 'anyOf', 'oneOf']) delete root[keyword];
}

function eitherOf(schemas: unknown[]): unknown {
  if (schemas.length === 1) return schemas[0];
  const description = schemas.filter(isJsonObject).find((schema) => schema.description)?.description;
  return { anyOf: schemas, ...(description !== undefined && { description }) };
}
