import { hasMethodOverride } from '@/lib/rules/http/reserved-names';
import { type HttpSpec, PLACEHOLDER } from '@/lib/rules/http/spec';
import type { KnownRead } from '../connector';

// Some APIs act on a GET, such as /auth.revoke or /logout. So a read that nobody has run must also be named for a thing.
const ACTION =
  /^((un|de|re|dis)?(activate|approve|archive|authorize|connect|install|lock|publish|register|set|start|subscribe)|accept|add|apply|buy|cancel|charge|clear|close|confirm|create|delete|destroy|disable|do|enable|exec|execute|export|flush|generate|import|invalidate|invite|kill|login|logoff|logout|mark|new|out|pay|process|purge|reboot|refresh|reject|reload|remove|renew|resend|revoke|rotate|run|send|shutdown|stop|submit|sync|toggle|tokens?|trigger|update|wipe)$/;
const CALLER = /^(me|myself|self|whoami|user|account|profile)$/;
const THINGS = /^(list|info|\w+[^s]s)$/;

const wordsOf = (text: string) =>
  text.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g)?.map((word) => word.toLowerCase()) ?? [];

/** Lower is tried first. Undefined for a read that is never tried. */
function rankOf({ name, spec, tested }: KnownRead<HttpSpec>): number | undefined {
  if (spec.method !== 'GET' || hasMethodOverride(spec.path)) return undefined;
  const route = wordsOf(spec.path.replace(PLACEHOLDER, ''));
  if ([...route, ...wordsOf(name)].some((word) => ACTION.test(word))) return undefined;
  const last = route.at(-1) ?? '';
  if (!tested && !CALLER.test(last) && !THINGS.test(last)) return undefined;
  return (spec.path.includes('{') ? 4 : 0) + (tested ? 0 : 2) + (CALLER.test(last) ? 0 : 1);
}

/** The requests that can show whether a credential works, best first. A made-up id stands in each placeholder. */
export function harmlessReads(reads: KnownRead<HttpSpec>[]): HttpSpec[] {
  return reads
    .flatMap((read) => {
      const rank = rankOf(read);
      return rank === undefined ? [] : { rank, spec: read.spec };
    })
    .sort((one, other) => one.rank - other.rank || one.spec.path.length - other.spec.path.length)
    .map(({ spec }) => ({ ...spec, path: spec.path.replace(PLACEHOLDER, '0'), parameters: [] }));
}
