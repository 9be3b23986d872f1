import { isSafeNumber, parse as parseLosslessly } from 'lossless-json';

export type JsonObject = Record<string, unknown>;

export function isJsonObject(value: unknown): value is JsonObject {
  return (
    typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof ExactNumber)
  );
}

/** A field by a name from outside, which may be `constructor` or `__proto__`. */
export const own = <Value>(object: Record<string, Value> | undefined, name: string) =>
  object && Object.hasOwn(object, name) ? object[name] : undefined;

// Not `randomUUID`: a browser lacks it on a plain http address, and the Studio loads this file.
const MARK = `exact-${crypto.getRandomValues(new Uint32Array(4)).join('-')}:`;
const MARKED = new RegExp(`"${MARK}([^"]+)"`, 'g');
let marked = false;

/** A JSON number that a double would round, such as an id above 2^53. `String()` gives its digits. */
export class ExactNumber {
  constructor(readonly digits: string) {}

  toString(): string {
    return this.digits;
  }

  toJSON(): string {
    marked = true;
    return MARK + this.digits;
  }
}

const LONG_NUMBER = /(?:^|[:,[])\s*-?(?:[\d.]{16}|[\d.]+[eE][+-]?\d{3})/;

/** Digits inside a string, such as a document that JSON carries, do not count: the exact parser is slow on text. */
function hasLongNumber(text: string): boolean {
  if (!LONG_NUMBER.test(text)) return false;
  for (let start = 0; start < text.length;) {
    const quote = text.indexOf('"', start);
    if (quote === -1) return LONG_NUMBER.test(text.slice(start));
    if (LONG_NUMBER.test(text.slice(start, quote))) return true;
    start = endOfString(text, quote) + 1;
  }
  return false;
}

/** `JSON.parse`, except that a number which would lose digits becomes an `ExactNumber`. */
export function parseJson(text: string): unknown {
  if (!hasLongNumber(text)) return JSON.parse(text);
  return parseLosslessly(text, null, {
    parseNumber: (digits) => (isSafeNumber(digits) ? Number(digits) : new ExactNumber(digits)),
    onDuplicateKey: ({ newValue }) => newValue,
  });
}

/** Undefined when the text is not JSON. */
export function tryParseJson(text: string): unknown {
  try {
    return parseJson(text);
  } catch {
    return undefined;
  }
}

/** `JSON.stringify`, writing each `ExactNumber` as its digits. */
export function stringifyJson(
  value: unknown,
  indent?: number,
  replacer?: (key: string, item: unknown) => unknown,
): string {
  marked = false;
  const text = JSON.stringify(value, replacer, indent);
  return marked ? text.replace(MARKED, '$1') : text;
}

/** JSON with sorted keys, since a server that only reorders them has changed nothing. */
export function canonicalJson(value: unknown, indent?: number): string {
  const sortKeys = (_key: string, item: unknown) =>
    isJsonObject(item) ? Object.fromEntries(Object.entries(item).sort(([a], [b]) => (a < b ? -1 : 1))) : item;
  return stringifyJson(value, indent, sortKeys) ?? '';
}

export function sameJson(a: unknown, b: unknown): boolean {
  return JSON.stringify(a) === JSON.stringify(b) || canonicalJson(a) === canonicalJson(b);
}

/** Text as it is, and any other value as JSON. */
export const asText = (value: unknown) => (typeof value === 'string' ? value : stringifyJson(value));

/** Whether the text nests deeper than the limit. Safe to ask before parsing. */
export function nestsDeeperThan(text: string, limit: number): boolean {
  if (text.length <= limit * 2) return false;
  let depth = 0;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    if (code === 0x22) index = endOfString(text, index);
    else if (code === 0x7b || code === 0x5b) {
      if (++depth > limit) return true;
    } else if (code === 0x7d || code === 0x5d) depth--;
  }
  return false;
}

/** Whether no more than `most` characters stand outside strings. Such a text parses quickly, however long it is. */
export function isMostlyStrings(text: string, most: number): boolean {
  let outside = 0;
  for (let index = 0; index < text.length && outside <= most; index++, outside++)
    if (text.charCodeAt(index) === 0x22) index = endOfString(text, index);
  return outside <= most;
}

function endOfString(text: string, opening: number): number {
  for (let quote = text.indexOf('"', opening + 1); quote !== -1; quote = text.indexOf('"', quote + 1)) {
    let backslashes = 0;
    while (text.charCodeAt(quote - 1 - backslashes) === 0x5c) backslashes++;
    if (backslashes % 2 === 0) return quote;
  }
  return text.length;
}
