import { keepFields } from '@/lib/rules/http/keep-fields';
import { isJsonObject, nestsDeeperThan, tryParseJson } from '@/lib/rules/json';
import type { CallResult } from '../connector';
import { dataResult, textResult } from '../results';

export interface TextReply {
  text: string;
  keep: string[] | undefined;
  jsonDepth: number;
  /** The sentence that gives the status. */
  answered: string;
  note: string | undefined;
}

/** JSON as data, with only the kept fields, and any other text as it is. */
export function resultOfText({ text, keep, jsonDepth, answered, note }: TextReply): CallResult {
  const data = /^\s*[[{]/.test(text) && !nestsDeeperThan(text, jsonDepth) ? tryParseJson(text) : undefined;
  if (data === undefined) return textResult(text, note);
  if (!keep?.length) return dataResult(data, note);
  const kept = keepFields(data, keep);
  if (
    isJsonObject(kept) &&
    isJsonObject(data) &&
    Object.keys(kept).length === 0 &&
    Object.keys(data).length > 0
  )
    return textResult(
      `${answered} The reply has none of the fields that this operation keeps (${keep.join(', ')}). Its fields are: ${Object.keys(data).slice(0, 50).join(', ')}.`,
    );
  return dataResult(kept, note);
}
