import { ExactNumber, isJsonObject, parseJson } from '@/lib/rules/json';
import { NOTE_MARK } from '@/lib/rules/operation-definition';

/** The file name that the author's lines have in a stack. */
export const SOURCE_FILE = 'function.ts';

/** A `bigint` crosses into and out of the sandbox as a string that starts with this. */
const MARK = `bigint-${crypto.randomUUID()}:`;
const MARKED = new RegExp(`"${MARK}(-?\\d+)"`, 'g');

/**
 * Runs inside the sandbox before the author's code. `send` is the only way out, and only text crosses it.
 * Nothing here enforces a limit: `most` only saves building text that the host would refuse.
 */
export const GUEST = `(send, most) => {
  'use strict';
  const { parse, stringify } = JSON;
  const waiting = new Map();
  let calls = 0;

  const revive = (_, value) =>
    typeof value === 'string' && value.startsWith('${MARK}') ? BigInt(value.slice(${MARK.length})) : value;
  const read = (json) => (json.includes('${MARK}') ? parse(json, revive) : parse(json));
  const write = (kind, whole) => {
    let size = 0;
    return stringify(whole, (_, value) => {
      size += typeof value === 'string' ? value.length : 1;
      if (size > most) throw send('limit', kind, new Error().stack);
      return typeof value === 'bigint' ? '${MARK}' + value : value;
    }) ?? 'null';
  };
  const show = (value) => {
    if (value instanceof Error) return value.code ? value.message : String(value);
    if (typeof value !== 'object') return String(value);
    try {
      return stringify(value, (_, part) => (typeof part === 'bigint' ? String(part) : part));
    } catch {
      return String(value);
    }
  };
  const call = (name) => async (values = {}) => {
    // Made now, while the stack still holds the author's line.
    const error = new Error();
    const json = write('arguments', values);
    return new Promise((resolve, reject) => {
      waiting.set(++calls, { resolve, reject, error });
      send('call', name, json);
    });
  };
  const require = (name) => {
    throw new Error('A function cannot import "' + name + '". It has only its input and ops.');
  };

  return [
    async function start(load, input, names, logs) {
      const log = logs ? (...values) => send('log', values.map(show).join(' ').slice(0, 2000), '') : () => {};
      globalThis.console = { log, info: log, warn: log, error: log, debug: log };
      try {
        const exports = {};
        await load(exports, require);
        if (typeof exports.default !== 'function')
          throw 'It has no default export to call. Start it with: export default async (input, ops) => {';
        if (input === undefined) return send('result', 'null', '');
        const assigned = Object.create(null);
        for (const name of parse(names)) assigned[name] = call(name);
        // Any other name is sent too, so that the refusal is clear and recorded.
        const ops = new Proxy(assigned, {
          get: (_, name) =>
            assigned[name] ?? (typeof name === 'string' && name !== 'then' && name !== 'toJSON' ? call(name) : undefined),
        });
        send('result', write('result', await exports.default(read(input), ops)), '');
      } catch (error) {
        send('error', show(error).slice(0, 2000), String(error?.stack));
      }
    },
    function answer(number, json, failed) {
      const { resolve, reject, error } = waiting.get(number);
      if (failed) reject(Object.assign(error, parse(json)));
      else resolve(read(json));
    },
  ];
}`;

/** JSON for the guest, where a whole number that a double would round becomes a `bigint`. */
export function toGuest(value: unknown): string {
  return JSON.stringify(value, function (this: Record<string, unknown>, key, written: unknown) {
    const original = this[key];
    if (!(original instanceof ExactNumber)) return written;
    return /^-?\d+$/.test(original.digits) ? MARK + original.digits : Number(original.digits);
  });
}

export const fromGuest = (json: string) => json.replace(MARKED, '$1');

const isData = ({ _meta }: Record<string, unknown>) => !(isJsonObject(_meta) && _meta[NOTE_MARK]);

/** What `await ops.tool()` gives: the data of an MCP result, without its wrapping. */
export function unwrapResult(json: string): { value: unknown } | { problem: string } {
  const { content, structuredContent, isError } = parseJson(json) as Record<string, unknown>;
  const blocks = Array.isArray(content) ? content.filter(isJsonObject).filter(isData) : [];
  const texts = blocks.flatMap(({ type, text }) => (type === 'text' && typeof text === 'string' ? text : []));
  const text = texts.join('\n');
  if (isError) return { problem: text };
  if (structuredContent !== undefined) return { value: structuredContent };
  if (texts.length < blocks.length) return { value: blocks };
  try {
    return { value: /^\s*[[{]/.test(text) ? parseJson(text) : text };
  } catch {
    return { value: text };
  }
}
