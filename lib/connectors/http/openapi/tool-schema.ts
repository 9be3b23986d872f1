import { bodyKind, FILE_SCHEMA } from '@/lib/rules/http/spec';
import { isJsonObject, type JsonObject } from '@/lib/rules/json';
import type { JsonSchema } from '@/lib/rules/operation-definition';
import { type Description, isTrue, listOf, numberOf, objectOf, shorten, textOf } from './document';

/** Tried in order. A caller needs the shape of a value more than the words about its inner fields. */
const DETAIL = [
  ...[12, 6].map((depth) => ({ depth, words: true })),
  ...[12, 8, 6, 5, 4, 3, 2, 1].map((depth) => ({ depth, words: false })),
];
const TYPES = new Set(['string', 'number', 'integer', 'boolean', 'object', 'array', 'null']);
const FORMATS = new Set(['date', 'date-time', 'email', 'uuid']);
const COUNTS = ['minLength', 'maxLength', 'minItems', 'maxItems', 'minProperties', 'maxProperties'];
const BOUNDS = [
  ['minimum', 'exclusiveMinimum'],
  ['maximum', 'exclusiveMaximum'],
] as const;
const NESTED_DESCRIPTION_LENGTH = 300;
const FILE_BYTES = JSON.stringify(FILE_SCHEMA).length;
const TOO_LARGE = new RangeError('The schema is over its budget.');

interface Walk {
  description: Description;
  /** Binary strings become files, as a multipart body needs. */
  files: boolean;
  words: boolean;
  bytesLeft: number;
  /** The references being expanded, to notice a schema that contains itself. */
  open: Set<unknown>;
}

/**
 * A plain JSON Schema with no references, of about `maxBytes` at most. Whatever is too deep or repeats itself
 * is cut down to its type. Cutting only ever loosens, so what the API accepts is never refused here.
 */
export function toolSchema(
  description: Description,
  source: unknown,
  maxBytes: number,
  files: boolean,
): JsonSchema {
  const node = description.resolve(source);
  const key = `${maxBytes} ${files}`;
  const known = made.get(node) ?? new Map<string, JsonSchema>();
  const schema = known.get(key) ?? deepestThatFits(description, source, maxBytes, files);
  made.set(node, known.set(key, schema));
  return schema;
}

/** Operations share most of their schemas, so each is worked out once for each budget. */
const made = new WeakMap<JsonObject, Map<string, JsonSchema>>();

function deepestThatFits(
  description: Description,
  source: unknown,
  maxBytes: number,
  files: boolean,
): JsonSchema {
  for (const { depth, words } of DETAIL) {
    try {
      return convert(source, depth, { description, files, words, bytesLeft: maxBytes, open: new Set() });
    } catch (error) {
      if (error !== TOO_LARGE) throw error;
    }
  }
  return typeOnly(description.resolve(source));
}

function convert(source: unknown, depth: number, walk: Walk): JsonSchema {
  const node = walk.description.resolve(source);
  const reference = objectOf(source).$ref ?? node;
  const repeats = walk.open.has(reference);
  const isFile = walk.files && isBinary(node);
  const { rules, bytes, words } = outlineOf(node);
  const worded = words !== '' && walk.words && walk.open.size > 0;
  spend(walk, (isFile ? FILE_BYTES : bytes) + (worded ? words.length + 16 : 0));
  const schema: JsonSchema = { ...(isFile ? FILE_SCHEMA : rules) };
  if (worded) schema.description = words;
  const isPlain = !(
    node.items ??
    node.properties ??
    node.additionalProperties ??
    node.anyOf ??
    node.oneOf ??
    node.allOf
  );
  if (isFile || isPlain || repeats || depth === 0) return schema;

  walk.open.add(reference);
  const inner = (child: unknown) => convert(child, depth - 1, walk);
  if (isJsonObject(node.items) && !node.prefixItems) schema.items = inner(node.items);
  if (isJsonObject(node.properties)) {
    const fields = writableFields(walk.description, node.properties);
    spend(
      walk,
      fields.reduce((bytes, [name]) => bytes + name.length + 4, 0),
    );
    schema.properties = Object.fromEntries(fields.map(([name, child]) => [name, inner(child)]));
    const required = fields.map(([name]) => name).filter((name) => listOf(node.required).includes(name));
    if (required.length > 0) schema.required = required;
  }
  if (isJsonObject(node.additionalProperties) && !node.patternProperties)
    schema.additionalProperties = inner(node.additionalProperties);
  // Once branches are loosened a value may match several, which `oneOf` would refuse.
  const choices = listOf(node.anyOf ?? node.oneOf).map((choice) => {
    // A choice may only say which of the object's own fields must be there.
    const { required, properties } = walk.description.resolve(choice);
    const names = Object.keys(objectOf(schema.properties)).filter((name) => listOf(required).includes(name));
    return { ...inner(choice), ...(!properties && names.length > 0 && { required: names }) };
  });
  const parts = listOf(node.allOf).map(inner);
  if (choices.length > 0) schema.anyOf = isTrue(node.nullable) ? [...choices, { type: 'null' }] : choices;
  if (parts.length > 0 && isTrue(node.nullable)) schema.anyOf ??= [{ allOf: parts }, { type: 'null' }];
  else if (parts.length > 0) schema.allOf = parts;
  walk.open.delete(reference);
  return schema;
}

/** Swagger 2, OpenAPI 3.0 and 3.1 each say it their own way. */
const isBinary = ({ type, format, contentMediaType, contentEncoding }: JsonObject) =>
  type === 'file' ||
  format === 'binary' ||
  (typeof contentMediaType === 'string' &&
    !contentEncoding &&
    !['json', 'text'].includes(bodyKind(contentMediaType)));

const outlines = new WeakMap<JsonObject, { rules: JsonSchema; bytes: number; words: string }>();

/** What a schema says of itself, without what it contains. It is visited many times, and worked out once. */
function outlineOf(node: JsonObject) {
  let outline = outlines.get(node);
  if (!outline) {
    const rules = { ...typeOnly(node), ...valueRules(node) };
    const words = shorten(textOf(node.description), NESTED_DESCRIPTION_LENGTH);
    outlines.set(node, (outline = { rules, bytes: JSON.stringify(rules).length, words }));
  }
  return outline;
}

function spend(walk: Walk, bytes: number): void {
  walk.bytesLeft -= bytes + 12;
  if (walk.bytesLeft < 0) throw TOO_LARGE;
}

export function writableFields(description: Description, properties: unknown): [string, unknown][] {
  return Object.entries(objectOf(properties)).filter(
    ([, field]) => !isTrue(description.resolve(field).readOnly),
  );
}

function typeOnly(node: JsonObject): JsonSchema {
  const declared = Array.isArray(node.type) ? listOf(node.type) : [node.type];
  const types = new Set(declared.map((type) => (type === null ? 'null' : textOf(type).toLowerCase())));
  if (types.size === 0 || ![...types].every((type) => TYPES.has(type))) return {};
  if (isTrue(node.nullable) || isTrue(node['x-nullable'])) types.add('null');
  return { type: types.size === 1 ? [...types][0] : [...types], ...(types.has('array') && { items: {} }) };
}

const isScalar = (value: unknown): value is string | number | boolean | null =>
  value === null || typeof value !== 'object';
/** A bound past 2^53 was rounded when it was read, and could refuse a valid id. */
const isExact = (value: unknown) => Math.abs(numberOf(value)) <= Number.MAX_SAFE_INTEGER;

const isRounded = (value: unknown) => typeof value === 'number' && !isExact(value);

/** YAML reads an unquoted 200 as a number where the type says string, and generators quote it where it does not. */
function asType(value: string | number | boolean | null, type: unknown) {
  if (value === null) return value;
  if (type === 'integer' || type === 'number') return numberOf(value);
  if (type === 'boolean') return isTrue(value);
  return type === 'string' ? String(value) : value;
}

/** Models copy a default, so one such as "false" on a boolean would make their call invalid. */
function fitsType(value: unknown, type: unknown): boolean {
  const types = [type].flat().map((one) => (one === 'integer' ? 'number' : one));
  return value !== undefined && typeof value !== 'object' && types.includes(typeof value);
}

function valueRules(node: JsonObject): JsonSchema {
  const rules: JsonSchema = {};
  const values = 'const' in node ? [node.const] : listOf(node.enum);
  if (values.length > 0 && values.every(isScalar) && node.type !== 'array') {
    const typed = values.map((value) => asType(value, node.type));
    if (values.every((value, index) => ![value, typed[index]].some(isRounded)))
      rules.enum = [
        ...new Set(isTrue(node.nullable) || isTrue(node['x-nullable']) ? [...typed, null] : typed),
      ];
  }
  if (fitsType(node.default, node.type)) rules.default = node.default;
  if (FORMATS.has(textOf(node.format))) rules.format = textOf(node.format);
  if (typeof node.pattern === 'string' && isPattern(node.pattern)) rules.pattern = node.pattern;
  if (isTrue(node.uniqueItems)) rules.uniqueItems = true;
  for (const keyword of COUNTS) {
    const count = numberOf(node[keyword]);
    if (Number.isSafeInteger(count) && count >= 0) rules[keyword] = count;
  }
  for (const [bound, exclusive] of BOUNDS) {
    if (isExact(node[bound])) rules[isTrue(node[exclusive]) ? exclusive : bound] = numberOf(node[bound]);
    if (isExact(node[exclusive])) rules[exclusive] = numberOf(node[exclusive]);
  }
  return rules;
}

function isPattern(pattern: string): boolean {
  try {
    return Boolean(new RegExp(pattern, 'u'));
  } catch {
    return false;
  }
}
