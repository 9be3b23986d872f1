import { EventSourceParserStream } from 'eventsource-parser/stream';
import type { ErrorBody } from '@/lib/rules/errors';
import type { Data, InputOf, Result, UseCaseName } from './types';

export const UNREACHABLE: ErrorBody = {
  code: 'unavailable',
  message: 'Permitry did not answer. Check your network, then reload the page to see where things stand.',
};

/** A live read that still shows an earlier answer, because the latest try got none. */
export const isOutOfDate = ({ data, error }: { data: unknown; error: unknown }) =>
  data !== undefined && error === UNREACHABLE;

/** Sends a person whose session has ended to sign in, and back here afterwards. */
export function signInIfNeeded(error: ErrorBody): void {
  if (error.signedOut)
    location.assign(`/sign-in?next=${encodeURIComponent(location.pathname + location.search)}`);
}

/** One read, outside a hook. Rejects with an `ErrorBody`. */
export async function query<Name extends UseCaseName>(
  name: Name,
  input: InputOf<Name>,
  signal?: AbortSignal,
): Promise<Data<Name>> {
  const result = await fetch(`/studio/query/${name}?input=${encodeURIComponent(JSON.stringify(input))}`, {
    signal,
  })
    .then((response) => response.json() as Promise<Result<Data<Name>>>)
    .catch(() => ({ ok: false, error: UNREACHABLE }) as const);
  if (result.ok) return result.data;
  signInIfNeeded(result.error);
  throw result.error;
}

export async function* readResults<Event>(name: string, input: unknown, signal?: AbortSignal) {
  const response = await fetch(`/studio/stream/${name}`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(input),
    signal,
  });
  if (!response.ok || !response.body) throw new Error(`The stream did not open (${response.status}).`);
  const reader = response.body
    .pipeThrough(new TextDecoderStream())
    .pipeThrough(new EventSourceParserStream())
    .getReader();
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    yield JSON.parse(next.value.data) as Result<Event>;
  }
}

/** One change outside the queue in which a browser sends server actions, one at a time. */
export async function runUnqueued(name: string, input: unknown): Promise<Result<unknown>> {
  for await (const result of readResults(name, input)) return result;
  return { ok: false, error: UNREACHABLE };
}
