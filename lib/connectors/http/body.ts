import { PermitryError } from '@/lib/rules/errors';
import type { BoundParameter } from '@/lib/rules/http/arguments';
import { bodyKind, type HttpParameter, type HttpSpec, JSON_TYPE } from '@/lib/rules/http/spec';
import { asText, isJsonObject, type JsonObject, stringifyJson } from '@/lib/rules/json';
import { formPairs, joinPairs } from './styles';

export interface Body {
  contentType: string;
  content: string | Buffer;
}

type Field = [Pick<HttpParameter, 'name' | 'style' | 'explode'>, unknown];

export function badArgument(argument: string, problem: string): PermitryError {
  return new PermitryError('invalid_arguments', `${argument} ${problem}. Correct it and call again.`, {
    fields: { [argument]: problem },
  });
}

export async function buildBody(
  spec: HttpSpec,
  parameters: BoundParameter[],
  values: JsonObject,
  reservedFields: ReadonlySet<string>,
): Promise<Body | undefined> {
  const given = parameters.filter(({ argument }) => Object.hasOwn(values, argument));
  const expected = parameters[0] ? parameters[0].in === 'field' : spec.contentType !== undefined;
  if (given.length === 0 && !(expected && ['POST', 'PUT', 'PATCH'].includes(spec.method))) return undefined;

  const { contentType = JSON_TYPE } = spec;
  const kind = bodyKind(contentType);
  const whole = given[0]?.in === 'body' ? given[0].argument : undefined;
  const value = whole
    ? values[whole]
    : Object.fromEntries(given.map(({ name, argument }) => [name, values[argument]]));
  if (kind === 'json') return { contentType, content: stringifyJson(value) };
  if (kind === 'text') return { contentType, content: whole ? asText(value) : '' };
  if (kind === 'bytes') return { contentType, content: whole ? fromBase64(whole, value) : '' };

  if (!isJsonObject(value)) throw badArgument(whole ?? 'body', 'must be an object of form fields');
  const fields = Object.entries(value)
    .filter(([, item]) => item !== null)
    .map(([name, item]): Field => [
      given.find((one) => one.in === 'field' && one.name === name) ?? { name },
      item,
    ]);
  const refuseReserved = (argument: string, names: string[]) => {
    const name = names.find((one) => reservedFields.has(one.toLowerCase()));
    if (name) throw badArgument(argument, `cannot set ${name}`);
  };
  refuseReserved(whole ?? 'The body', Object.keys(value));
  if (kind === 'multipart') return multipart(fields);
  // An exploded object must not bring a second value for a field of the form.
  const declared = new Set(parameters.map(({ name }) => name.toLowerCase()));
  const pairs = fields.flatMap(([field, item]) => {
    // With no style given, OpenAPI sends an object in a form as JSON.
    const plain = field.style === undefined && field.explode === undefined && isJsonObject(item);
    const written = formPairs(plain ? { ...field, style: 'json' } : field, item);
    refuseReserved(
      field.name,
      written.map(([name]) => name),
    );
    const taken = written.find(([name]) => name !== field.name && declared.has(name.toLowerCase()));
    if (taken) throw badArgument(field.name, `cannot set ${taken[0]}`);
    return written;
  });
  return { contentType, content: joinPairs(pairs) };
}

async function multipart(fields: Field[]): Promise<Body> {
  const form = new FormData();
  for (const [{ name, explode }, value] of fields) {
    const items = explode === false && Array.isArray(value) ? [value.map(asText).join(',')] : [value].flat();
    for (const item of items) form.append(name, fileOf(name, item) ?? partOf(item));
  }
  const encoded = new Response(form);
  return {
    contentType: encoded.headers.get('content-type') ?? '',
    content: Buffer.from(await encoded.arrayBuffer()),
  };
}

/** OpenAPI sends an object as a JSON part. A file with no name is how `FormData` writes a field that has a type. */
const partOf = (value: unknown) =>
  isJsonObject(value) || Array.isArray(value)
    ? new File([stringifyJson(value)], '', { type: JSON_TYPE })
    : asText(value);

function fileOf(argument: string, value: unknown): File | undefined {
  if (!isJsonObject(value) || typeof value.filename !== 'string') return undefined;
  const { filename, contentType, text, base64, ...others } = value;
  if (Object.keys(others).length > 0) return undefined;
  if ((text === undefined) === (base64 === undefined))
    throw badArgument(argument, 'needs either text or base64');
  const content = text === undefined ? new Uint8Array(fromBase64(argument, base64)) : asText(text);
  const fallback = text === undefined ? 'application/octet-stream' : 'text/plain';
  return new File([content], filename, { type: typeof contentType === 'string' ? contentType : fallback });
}

/** `Buffer.from` skips what is not base64, which would send a damaged file without a word. */
function fromBase64(argument: string, value: unknown): Buffer {
  if (typeof value !== 'string' || /[^\w+/=\r\n-]/.test(value)) throw badArgument(argument, 'is not base64');
  return Buffer.from(value, 'base64');
}
