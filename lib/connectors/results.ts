import { PermitryError } from '@/lib/rules/errors';
import { isJsonObject, stringifyJson } from '@/lib/rules/json';
import { NOTE_MARK } from '@/lib/rules/operation-definition';
import type { CallResult } from './connector';

/** A `note` speaks about the result, and is marked so that a function does not take it for data. */
const contentOf = (text: string, note: string | undefined) => [
  { type: 'text', text },
  ...(note ? [{ type: 'text', text: note, _meta: { [NOTE_MARK]: true } }] : []),
];

export function textResult(text: string, note?: string): CallResult {
  return { json: JSON.stringify({ content: contentOf(text, note) }), isError: false };
}

/** The value as text for every client, and as `structuredContent` too when it is an object. */
export function dataResult(value: unknown, note?: string): CallResult {
  const text = stringifyJson(value);
  if (!isJsonObject(value)) return textResult(text, note);
  return {
    json: `{"content":${JSON.stringify(contentOf(text, note))},"structuredContent":${text}}`,
    isError: false,
  };
}

/** The system answered, and its answer is an error that the model should read. */
export function errorResult(text: string): CallResult {
  return { json: JSON.stringify({ content: [{ type: 'text', text }], isError: true }), isError: true };
}

/** For a result within the size limit that was still too costly to read, scrub or mask. */
export const resultWithheld = (warning = 'The call was made, so do not repeat a write. ') =>
  new PermitryError(
    'result_too_large',
    `${warning}The result is withheld, because it is too large or too deeply nested to be checked now. Ask for less at a time.`,
  );
