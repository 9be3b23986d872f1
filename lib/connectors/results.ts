import { PermitryError } from '@/lib/rules/errors';
import { isJsonObject, stringifyJson } from '@/lib/rules/json';
import type { CallResult } from './connector';

export function textResult(text: string): CallResult {
  return { json: JSON.stringify({ content: [{ type: 'text', text }] }), isError: false };
}

/** The value as text for every client, and as `structuredContent` too when it is an object. */
export function dataResult(value: unknown): CallResult {
  const text = stringifyJson(value);
  if (!isJsonObject(value)) return textResult(text);
  return {
    json: `{"content":[{"type":"text","text":${JSON.stringify(text)}}],"structuredContent":${text}}`,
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
