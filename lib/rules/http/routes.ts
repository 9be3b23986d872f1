import { decodePart } from '../address-secrets';
import { hasMethodOverride } from './reserved-names';
import type { HttpSpec } from './spec';

/** An operation's request on a connection with this address. */
export interface Route {
  spec: Pick<HttpSpec, 'method' | 'path' | 'basePath' | 'fixedBase'>;
  url: URL;
}

/** The connection's own path wins, unless it is only the beginning of the description's. */
export function basePathOf({ spec: { basePath = '', fixedBase }, url }: Route): string {
  const own = url.pathname.replace(/\/+$/, '');
  return fixedBase || `${basePath}/`.startsWith(`${own}/`) ? basePath : own;
}

/** The whole path, as a lenient server reads it. */
function segmentsOf(route: Route): string[] {
  const path = basePathOf(route) + route.spec.path.replace(/\?.*/s, '');
  const segments: string[] = [];
  for (const written of path.split('/').flatMap((part) => decodePart(part).split(/[/\\]/))) {
    const segment = written.replace(/;.*/s, '').trim().toLowerCase();
    if (segment === '..') segments.pop();
    else if (segment !== '' && segment !== '.') segments.push(segment.replace(/\.(json|xml|csv)$/, ''));
  }
  return segments;
}

/** A parameter can be any text, so only what stands before the first and after the last can tell two apart. */
function canBeEqual(a: string, b: string): boolean {
  if (!a.includes('{') && !b.includes('{')) return a === b;
  const start = (segment: string) => segment.split('{')[0] ?? '';
  const end = (segment: string) => segment.split('}').at(-1) ?? '';
  const covers = (one: string, other: string) => one.includes('{') && start(other).startsWith(start(one));
  const closes = (one: string, other: string) => one.includes('{') && end(other).endsWith(end(one));
  return (covers(a, b) || covers(b, a)) && (closes(a, b) || closes(b, a));
}

/** Whether some arguments would make both send the same method to the same path. */
export function routesOverlap(a: Route, b: Route): boolean {
  const sameMethod =
    a.spec.method === b.spec.method || [a, b].some(({ spec }) => hasMethodOverride(spec.path));
  const [first, second] = [segmentsOf(a), segmentsOf(b)];
  return (
    sameMethod &&
    first.length === second.length &&
    first.every((segment, index) => canBeEqual(segment, second[index] ?? ''))
  );
}
