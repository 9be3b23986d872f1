import { resultWithheld } from '@/lib/connectors/results';
import { INLINE_LENGTH, jobAside } from '@/lib/platform/aside/jobs';
import { maskResult } from '@/lib/rules/masking';
import type { Scrubber } from '@/lib/rules/scrubber';
import type { Cleaning } from './clean-result.worker';

const clean = jobAside<Cleaning, string>('clean-result');

async function cleanAside(origin: string, cleaning: Cleaning): Promise<string> {
  const json = await clean(cleaning, { owner: origin, length: cleaning.json.length });
  if (json === undefined) throw resultWithheld();
  return json;
}

export function scrubbedResult(origin: string, scrubber: Scrubber, json: string): string | Promise<string> {
  if (json.length <= INLINE_LENGTH) return scrubber.json(json);
  return scrubber.findsNothingIn(json) ? json : cleanAside(origin, { json, secrets: scrubber.secrets });
}

export function maskedResult(origin: string, json: string): string | Promise<string> {
  return json.length <= INLINE_LENGTH ? maskResult(json) : cleanAside(origin, { json });
}
