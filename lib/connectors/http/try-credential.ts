import { PermitryError } from '@/lib/rules/errors';
import type { HttpSpec } from '@/lib/rules/http/spec';
import type { CredentialEvidence } from '../connector';
import { statusLine } from './result';

const MOST_READS = 3;

/** A GET's status, or undefined when none came. With no spec, it goes to the address itself. */
export type Ask = (spec: HttpSpec | undefined, as: 'caller' | 'stranger') => Promise<number | undefined>;

export interface Answer {
  spec: HttpSpec | undefined;
  status: number | undefined;
}

const isTurnedAway = (status: number | undefined) => status === 401 || status === 403;

export const answered = (host: string, status: number, spec: HttpSpec | undefined) =>
  `${host} answered ${statusLine(status)}${spec ? ` for ${spec.path}` : ''}.`;

export function refusal(host: string, status: number, spec: HttpSpec | undefined, mayBeWrong: boolean) {
  const otherwise = mayBeWrong ? ' If it is right, give a test path that it may read, such as /me.' : '';
  return new PermitryError(
    'upstream_unauthorized',
    `${answered(host, status, spec)} Check the credential and how it is sent.${otherwise}`,
  );
}

/** A success alone shows nothing, since the page may be public: a stranger must be turned away from it too. */
async function evidenceIn({ spec, status = 0 }: Answer, ask: Ask): Promise<CredentialEvidence> {
  const succeeded = status >= 200 && status < 300;
  if (!succeeded && status !== 404 && status !== 422) return 'none';
  if (!isTurnedAway(await ask(spec, 'stranger'))) return 'none';
  return succeeded ? 'proven' : 'likely';
}

/** Weighs the test's own answer, then a few reads. Throws on a 401 that nothing else outweighs. */
export async function tryCredential(
  host: string,
  first: Answer,
  reads: HttpSpec[],
  ask: Ask,
): Promise<CredentialEvidence> {
  const ofFirst = await evidenceIn(first, ask);
  if (ofFirst === 'proven') return ofFirst;
  let refused = first.status === 401 ? first : undefined;
  let aReadGotIn = false;
  for (const spec of reads.slice(0, MOST_READS)) {
    const answer = { spec, status: await ask(spec, 'caller') };
    const evidence = await evidenceIn(answer, ask);
    if (evidence === 'proven') return evidence;
    aReadGotIn ||= evidence === 'likely';
    if (answer.status === 401 && !refused?.spec) refused = answer;
  }
  if (aReadGotIn) return 'likely';
  if (refused) throw refusal(host, 401, refused.spec, true);
  return ofFirst;
}
