import { isJsonObject, own } from './json';
import type { JsonSchema } from './operation-definition';
import { resolve } from './schema-repair';

/** Bounds the work on a schema that refers to itself. */
const MOST_VARIANTS = 200;
const LISTED_DEPTH = 3;
const MOST_LISTED = 200;

export type Fields = Record<string, JsonSchema>;

/** The schema with what it refers to written out, one level deep. */
function dereferenced(schema: JsonSchema, root: JsonSchema): JsonSchema {
  const { $ref, ...rest } = schema;
  const target = resolve(root, $ref);
  return target ? { ...target, ...rest } : schema;
}

/** Every shape that a value may take: through references, alternatives and the items of a list. */
export function shapesOf(schema: JsonSchema, root: JsonSchema): JsonSchema[] {
  const shapes = new Set([schema]);
  for (const { $ref, allOf, anyOf, oneOf, items } of shapes) {
    if (shapes.size > MOST_VARIANTS) break;
    for (const inner of [resolve(root, $ref), allOf, anyOf, oneOf, items].flat())
      if (isJsonObject(inner)) shapes.add(inner);
  }
  return [...shapes];
}

/** The fields that an object declares, or each object of a list. An operation's own are only those that it lists. */
export function fieldsOf(schema: JsonSchema, root: JsonSchema): Fields {
  const shapes = schema === root ? [root] : shapesOf(schema, root);
  const declared = shapes
    .toReversed()
    .flatMap(({ properties }) => (isJsonObject(properties) ? Object.entries(properties) : []));
  return Object.fromEntries(
    declared.map(([name, field]) => [name, isJsonObject(field) ? dereferenced(field, root) : {}]),
  );
}

/** The field that a dotted path begins with, and the rest. A name may hold dots itself, so the longest one wins. */
export function firstStep(
  fields: Fields,
  path: string,
): { name: string; schema: JsonSchema; rest?: string } | undefined {
  for (let end = path.length; end >= 0; end = end === 0 ? -1 : path.lastIndexOf('.', end - 1)) {
    const name = path.slice(0, end);
    const schema = own(fields, name);
    if (schema) return { name, schema, rest: end < path.length ? path.slice(end + 1) : undefined };
  }
  return undefined;
}

/** The schema of the argument, or of the field inside one, that a dotted path names. */
export function schemaAt(root: JsonSchema, path: string, within = root): JsonSchema | undefined {
  const step = firstStep(fieldsOf(within, root), path);
  return step?.rest === undefined ? step?.schema : schemaAt(root, step.rest, step.schema);
}

/** The dotted paths of the fields inside an argument, the nearest first. */
export function pathsInside(root: JsonSchema, name: string): string[] {
  const paths: string[] = [];
  let level = [name];
  for (let depth = 0; depth < LISTED_DEPTH && paths.length < MOST_LISTED; depth++) {
    level = level.flatMap((path) =>
      Object.keys(fieldsOf(schemaAt(root, path) ?? {}, root)).map((field) => `${path}.${field}`),
    );
    paths.push(...level);
  }
  return paths.slice(0, MOST_LISTED);
}
