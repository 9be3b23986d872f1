import { schemaProblems } from '@/lib/platform/validation/validator';
import { pathsInside, schemaAt } from '@/lib/rules/argument-paths';
import { own } from '@/lib/rules/json';
import { type ArgumentRules, isList, itemSchemaOf, typesOf } from '@/lib/rules/narrowing';
import type { ObjectSchema } from '@/lib/rules/operation-definition';

const isInside = (schema: ObjectSchema, path: string, outer: string) =>
  path.startsWith(`${outer}.`) && pathsInside(schema, outer).includes(path) && !own(schema.properties, path);

/** Why no call could pass the rule, if that is so. Reads after the argument's name. */
export function ruleProblem(schema: ObjectSchema, name: string, rules: ArgumentRules): string | undefined {
  const [property, rule] = [schemaAt(schema, name), own(rules, name)];
  if (!rule) return undefined;
  if (!property) {
    const [argument = ''] = name.split('.');
    const inside = pathsInside(schema, argument);
    const known = inside.length > 0 ? inside : Object.keys(schema.properties ?? {});
    return `is not one of its parameters (${known.join(', ') || 'it has none'})`;
  }
  const overlapping = Object.keys(rules).find(
    (other) => isInside(schema, name, other) || isInside(schema, other, name),
  );
  if (overlapping !== undefined) return `overlaps the rule on ${overlapping}, so keep one of them`;
  const types = typesOf(itemSchemaOf(property));
  const takes = (...wanted: string[]) => types.length === 0 || wanted.some((type) => types.includes(type));
  if (rule.label !== undefined)
    return takes('string', 'number', 'integer', 'boolean') ? undefined : 'cannot hold a label';
  if (rule.fixed === undefined && !rule.oneOf)
    return takes('number', 'integer') ? undefined : 'is not a number, so it has no range';

  // The property alone, but with the definitions that it may refer to.
  const { $schema, $defs, definitions } = schema;
  const alone = {
    $schema,
    $defs,
    definitions,
    properties: { [name]: isList(property) && rule.oneOf ? { items: itemSchemaOf(property) } : property },
  };
  for (const value of rule.oneOf ?? [rule.fixed]) {
    const [problem] = schemaProblems(
      alone,
      JSON.stringify({ [name]: isList(property) && rule.oneOf ? [value] : value }),
    );
    if (problem) return `${problem[1]}, so it cannot be ${JSON.stringify(value).slice(0, 100)}`;
  }
  return undefined;
}
