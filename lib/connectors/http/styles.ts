import type { HttpParameter } from '@/lib/rules/http/spec';
import { asText, isJsonObject, stringifyJson } from '@/lib/rules/json';

// How OpenAPI writes lists and objects: https://spec.openapis.org/oas/v3.1.1#style-values

type Style = Pick<HttpParameter, 'name' | 'style' | 'explode'>;
type Encode = (text: string) => string;

const DELIMITERS: Partial<Record<string, string>> = {
  spaceDelimited: ' ',
  pipeDelimited: '|',
  tabDelimited: '\t',
};

const delimiterOf = (style = '', encode: Encode) => (DELIMITERS[style] ? encode(DELIMITERS[style]) : ',');

export const encodePart: Encode = (text) => encodeURIComponent(text.toWellFormed());
const entriesOf = (value: object) => Object.entries(value).filter(([, item]) => item !== null);

/** A query or form parameter as pairs of a plain name and an encoded value. */
export function formPairs(
  { name, style = 'form', explode = style === 'form' }: Style,
  value: unknown,
): [string, string][] {
  const encoded = (item: unknown) => encodePart(asText(item));
  if (style === 'deepObject') return deepPairs(name, value);
  if (style === 'json') return [[name, encodePart(stringifyJson(value))]];
  if (!Array.isArray(value) && !isJsonObject(value)) return [[name, encoded(value)]];
  if (explode)
    return entriesOf(value).map(([key, item]) => [Array.isArray(value) ? name : key, encoded(item)]);
  const items: unknown[] = Array.isArray(value) ? value : entriesOf(value).flat();
  return items.length === 0 ? [] : [[name, items.map(encoded).join(delimiterOf(style, encodePart))]];
}

function deepPairs(name: string, value: unknown): [string, string][] {
  if (!Array.isArray(value) && !isJsonObject(value)) return [[name, encodePart(asText(value))]];
  return entriesOf(value).flatMap(([key, item]) => deepPairs(`${name}[${key}]`, item));
}

export const joinPairs = (pairs: [string, string][]) =>
  pairs.map(([name, value]) => `${encodePart(name)}=${value}`).join('&');

/** A path or header parameter. */
export function simpleText({ name, style, explode }: Style, value: unknown, encode: Encode): string {
  if (style === 'json') return encode(stringifyJson(value));
  const text = (item: unknown) => encode(asText(item));
  const items = isJsonObject(value)
    ? entriesOf(value).map((entry) => entry.map(text).join(explode ? '=' : ','))
    : [value].flat().map(text);
  if (style === 'label') return `.${items.join(explode ? '.' : ',')}`;
  if (style !== 'matrix') return items.join(delimiterOf(style, encode));
  const prefix = explode && isJsonObject(value) ? ';' : `;${encode(name)}=`;
  return prefix + items.join(explode ? prefix : ',');
}
