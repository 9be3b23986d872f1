import { basename } from 'node:path';
import { type Command, Option } from 'commander';
import {
  describeInput,
  type Endpoint,
  pathFields,
  takesFiles,
  typesOf,
  wordsOf,
} from '@/lib/rules/endpoints';
import { PermitryError } from '@/lib/rules/errors';
import { isJsonObject, type JsonObject, parseJson } from '@/lib/rules/json';
import type { JsonSchema } from '@/lib/rules/operation-definition';
import { readBytes, readText } from './files';

const SOURCES = 'Other ways to give a field:';

const HOW_TO_WRITE: Record<string, string> = {
  boolean: 'true or false, in lower case',
  integer: 'a whole number, in digits only',
  number: 'a number, such as 1234.5',
  object: `a JSON object, such as '{"name": "value"}'`,
  array: `a JSON list, such as '["one", "two"]'`,
  string: 'text',
};

const collect = (value: string, earlier: string[] = []) => [...earlier, value];
const flagOf = (field: string) => wordsOf(field).join('-').replaceAll('_', '-');
const invalid = (message: string) => new PermitryError('invalid_input', message);

function optionsFor(field: string, schema: JsonSchema, required: boolean): Option[] {
  const flag = flagOf(field);
  const about = `${required ? '(required) ' : ''}${describeInput(schema)}`;
  const types = typesOf(schema);
  if (takesFiles(schema)) return [new Option(`--${flag} <file...>`, about)];
  if (types.includes('boolean'))
    return [new Option(`--${flag} [true|false]`, about), new Option(`--no-${flag}`).hideHelp()];
  if (types.includes('array')) return [new Option(`--${flag} <value...>`, about)];
  if (types.includes('object')) return [new Option(`--${flag} <json>`, about)];
  return [
    new Option(`--${flag} <${types.some((type) => /integer|number/.test(type)) ? 'number' : 'text'}>`, about),
  ];
}

/** Text from the command line as the type that the field takes. The server judges the rest. */
function valueOf(field: string, schema: JsonSchema, text: string): unknown {
  const types = typesOf(schema);
  const isLiteral = /^(true|false)$/.test(text)
    ? types.includes('boolean')
    : text === 'null' && types.includes('null');
  const isStructure = /^\s*[[{]/.test(text) && types.some((type) => type === 'object' || type === 'array');
  if (!isLiteral && !isStructure && (types.includes('string') || types.length === 0)) return text;
  try {
    return parseJson(text);
  } catch {
    throw invalid(
      `--${flagOf(field)} takes ${types.map((type) => HOW_TO_WRITE[type] ?? type).join(', or ')}.`,
    );
  }
}

async function valuesOf(field: string, schema: JsonSchema, texts: string[]): Promise<unknown> {
  if (takesFiles(schema))
    return Promise.all(texts.map(async (path) => new File([await readBytes(path)], basename(path))));
  const branches = [schema, ...((schema.anyOf ?? []) as JsonSchema[])];
  const [only = ''] = texts;
  const isWhole = only.startsWith('[') || branches.some((branch) => branch.const === only);
  if (texts.length === 1 && isWhole) return valueOf(field, schema, only);
  const item = (branches.find((branch) => branch.items)?.items ?? {}) as JsonSchema;
  // An id holds no comma, so `A,B` can only be a list.
  const words = item.format === 'uuid' ? texts.flatMap((text) => text.match(/[^,\s]+/g) ?? [text]) : texts;
  return words.map((text) => valueOf(field, item, text));
}

/** Sets `a.b=…` for each assignment, with the text that `read` finds for its right side. */
async function assign(
  input: JsonObject,
  schema: JsonSchema,
  assignments: string[] | undefined,
  read: (source: string) => string | Promise<string>,
): Promise<void> {
  for (const assignment of assignments ?? []) {
    const [, path, source] = /^([^=]+)=(.+)$/s.exec(assignment) ?? [];
    if (!path || !source)
      throw invalid('Write the field, an equals sign and where its value is, as in apiKey=MY_KEY.');
    const names = path.split('.');
    if (names.includes('__proto__')) throw invalid(`There is no field ${path}.`);
    let [target, field] = [input, schema];
    for (const [index, name] of names.entries()) {
      field = (field.properties as Record<string, JsonSchema> | undefined)?.[name] ?? {};
      if (index === names.length - 1) target[name] = valueOf(name, field, await read(source));
      else target = (isJsonObject(target[name]) ? target[name] : (target[name] = {})) as JsonObject;
    }
  }
}

function variable(name: string): string {
  const value = process.env[name];
  // The name is not repeated, in case a shell put the secret in its place.
  if (value === undefined)
    throw invalid('--from-env names a variable that is not set. Give its name without a $.');
  return value;
}

/** Gives a command its arguments and options, and returns how to read the use case's input from them. */
export function addInput(command: Command, { path, input: schema }: Endpoint): () => Promise<JsonObject> {
  const inPath = pathFields(path);
  const { properties = {}, required = [] } = schema;
  for (const field of inPath) command.argument(`<${field}>`, describeInput(properties[field] ?? {}));
  const fields = Object.entries(properties).filter(([field]) => !inPath.includes(field));
  if (fields.length > 0) {
    command
      .optionsGroup(SOURCES)
      .option(
        '--from-env <field=NAME>',
        'from an environment variable, as in headers.Authorization=TOKEN',
        collect,
      )
      .option('--from-file <field=file>', "from a file's text, or - for standard input", collect)
      .option('--fields <file>', 'many at once, from a JSON or YAML file, or - for standard input');
  }
  command.optionsGroup('Fields:');
  const taken = new Set(command.options.map(({ long }) => long));
  const attributes = fields.map(([field, fieldSchema]) => {
    const name = taken.has(`--${flagOf(field)}`) ? `${field}Value` : field;
    const options = optionsFor(name, fieldSchema, required.includes(field));
    for (const option of options) command.addOption(option);
    return { field, fieldSchema, attribute: options[0]!.attributeName() };
  });

  return async () => {
    const given = command.opts<{ fields?: string; fromEnv?: string[]; fromFile?: string[] } & JsonObject>();
    const input = given.fields ? (await (await import('./yaml')).readYaml(given.fields)).value : {};
    for (const { field, fieldSchema, attribute } of attributes) {
      const value = given[attribute];
      if (Array.isArray(value)) input[field] = await valuesOf(field, fieldSchema, value as string[]);
      else if (typeof value === 'string') input[field] = valueOf(field, fieldSchema, value);
      else if (value !== undefined) input[field] = value;
    }
    await assign(input, schema, given.fromEnv, variable);
    // `echo` and editors end a secret with a line break.
    await assign(input, schema, given.fromFile, async (file) => (await readText(file)).replace(/\r?\n$/, ''));
    for (const [index, field] of inPath.entries()) input[field] = command.args[index];
    return input;
  };
}
