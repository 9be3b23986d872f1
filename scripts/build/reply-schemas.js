// Writes a JSON Schema for each route's reply from the type that its code returns, so that no shape is written twice.
// It asks the compiler itself: the generators on npm read declarations, and these types are inferred.
import { writeFileSync } from 'node:fs';
import { API, SymbolFlags, TypeFlags } from 'typescript/sync';

/** @typedef {import('typescript/sync').Type} Type */
/** @typedef {Record<string, unknown>} Schema */

const SOURCE = 'lib/api/reference/replies.ts';
const ABSENT = TypeFlags.Undefined | TypeFlags.Void | TypeFlags.Never;
const PRIMITIVES = /** @type {const} */ ([
  [TypeFlags.StringLike, 'string'],
  [TypeFlags.NumberLike, 'number'],
  [TypeFlags.BooleanLike, 'boolean'],
  [TypeFlags.Null, 'null'],
]);

const api = new API({ cwd: process.cwd() });
const program = api.createProgram([SOURCE], api.parseConfigFile('tsconfig.json').options);
const { checker } = program.getProject();

/** @param {Type} type */
const membersOf = (type) => (type.isUnionType() ? type.getTypes() : [type]);
/** @param {Type} type */
const itemOf = (type) => (checker.isArrayLikeType(type) ? type.getNumberIndexType() : undefined);
/** @param {Type} type */
const isEmptyList = (type) => Boolean((itemOf(type)?.flags ?? 0) & ABSENT);

/**
 * What `JSON.stringify` makes of a type. A type inside itself may be anything.
 * @param {Type} type
 * @param {Type[]} around
 * @returns {Schema}
 */
function schemaOf(type, around = []) {
  if (type.flags & TypeFlags.AnyOrUnknown || around.includes(type)) return {};
  if (/^(Input)?JsonValue$/.test(type.getAliasSymbol()?.name ?? '')) return {};
  const present = membersOf(type).filter(({ flags }) => !(flags & ABSENT));
  // A `[]` beside another list adds nothing.
  const hasList = present.some((one) => itemOf(one) && !isEmptyList(one));
  const members = hasList ? present.filter((one) => !isEmptyList(one)) : present;
  /** @type {Set<string>} */
  const names = new Set();
  const values = [];
  const choices = [];
  for (const member of members) {
    const name = PRIMITIVES.find(([flags]) => member.flags & flags)?.[1];
    if (!name) choices.push(structureOf(member, [...around, type]));
    else names.add(name);
    if (member.isLiteralType() || name === 'null') values.push(member.isLiteralType() ? member.value : null);
  }
  const isEnum = values.length === members.length - choices.length && values.some((value) => value !== null);
  const isAnyBoolean = !names.has('string') && values.includes(true) && values.includes(false);
  if (names.size > 0)
    choices.push({
      type: names.size === 1 ? [...names][0] : [...names],
      ...(isEnum && !isAnyBoolean && { enum: values }),
    });
  const distinct = [...new Map(choices.map((choice) => [JSON.stringify(choice), choice])).values()];
  return distinct.length > 1 ? { anyOf: distinct } : (distinct[0] ?? {});
}

/**
 * @param {Type} type
 * @param {Type[]} around
 * @returns {Schema}
 */
function structureOf(type, around) {
  if (type.getSymbol()?.name === 'Date') return { type: 'string', format: 'date-time' };
  const item = itemOf(type);
  if (item) return { type: 'array', items: schemaOf(item, around) };
  const fields = type.getProperties().flatMap((field) => {
    const value = checker.getTypeOfSymbol(field);
    const absent = membersOf(value).map(({ flags }) => Boolean(flags & (ABSENT | TypeFlags.AnyOrUnknown)));
    if (value.flags & ABSENT) return [];
    const description = field.getDocumentationComment(checker);
    const schema = { ...schemaOf(value, around), ...(description && { description }) };
    return {
      name: field.name,
      schema,
      optional: field.flags & SymbolFlags.Optional || absent.includes(true),
    };
  });
  const others = type.getStringIndexType();
  return {
    type: 'object',
    ...(fields.length > 0 && {
      properties: Object.fromEntries(fields.map(({ name, schema }) => [name, schema])),
      required: fields.filter(({ optional }) => !optional).map(({ name }) => name),
    }),
    ...(others && { additionalProperties: schemaOf(others, around) }),
  };
}

const source = program.getSourceFile(SOURCE);
const file = source && checker.getSymbolAtLocation(source);
const replies = file && checker.getExportsOfModule(file).find(({ name }) => name === 'Replies');
if (!replies) throw new Error(`${SOURCE} exports no type named Replies.`);
const schemas = checker
  .getDeclaredTypeOfSymbol(replies)
  .getProperties()
  .map((route) => {
    const byMediaType = checker.getTypeOfSymbol(route).getProperties();
    const content = byMediaType.map((one) => [one.name, { schema: schemaOf(checker.getTypeOfSymbol(one)) }]);
    return [route.name, Object.fromEntries(content)];
  });
writeFileSync('dist/replies.json', JSON.stringify(Object.fromEntries(schemas)));
api.close();
