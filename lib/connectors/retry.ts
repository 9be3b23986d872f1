import { setTimeout as sleep } from 'node:timers/promises';
import { type ErrorCode, isPermitryError } from '@/lib/rules/errors';
import type { CallRequest } from './connector';

const MOST_ATTEMPTS = 3;
const FIRST_WAIT_MS = 200;
/** Past this, the caller is better served by the answer now, with the wait that it names. */
const LONGEST_WAIT_MS = 30_000;

/** 529 is Anthropic's "overloaded". */
const PASSING_STATUSES = new Set([408, 429, 500, 502, 503, 504, 529]);
const PASSING_FAILURES = new Set<ErrorCode>(['connection_refused', 'upstream_error', 'outcome_unknown']);

/** What the loop needs to know of a reply. Read the body inside `send`, so that no socket is left waiting. */
export interface Retryable {
  status: number;
  /** The `Retry-After` header. */
  retryAfter?: string | null | undefined;
}

/**
 * Sends a write once. Sends a read again after a status or a network failure that may pass, with back-off,
 * and returns the last reply whatever its status. `send` throws network failures as `PermitryError`s.
 */
export async function retryReads<Reply extends Retryable>(
  request: Pick<CallRequest, 'access' | 'cancellation' | 'recheck'>,
  send: () => Promise<Reply>,
): Promise<Reply> {
  if (request.access === 'write') return send();
  const { cancellation } = request;
  for (let attempt = 1; attempt < MOST_ATTEMPTS; attempt++) {
    let waitMs = FIRST_WAIT_MS * 2 ** (attempt - 1) * (1 + Math.random() / 2);
    try {
      const reply = await send();
      if (!PASSING_STATUSES.has(reply.status)) return reply;
      waitMs = Math.max(waitMs, retryAfterMs(reply.retryAfter) ?? 0);
      if (waitMs > LONGEST_WAIT_MS) return reply;
    } catch (error) {
      if (cancellation.reason || !isPermitryError(error) || !PASSING_FAILURES.has(error.code)) throw error;
    }
    await sleep(waitMs, undefined, { signal: cancellation.signal }).catch(() => {
      throw cancellation.reason;
    });
    await request.recheck();
  }
  return send();
}

/** Seconds or a date (RFC 9110, section 10.2.3). */
export function retryAfterMs(header: Retryable['retryAfter'], now = Date.now()): number | undefined {
  if (!header) return undefined;
  if (/^\s*\d+(\.\d+)?\s*$/.test(header)) return Number(header) * 1000;
  // `Date.parse` finds a date in "-1" too, and reads the asctime form, which names no zone, in the local one.
  if (!/\d:\d\d/.test(header)) return undefined;
  const ms = Date.parse(header.replace(/:\d\d \d{4}$/, '$& GMT')) - now;
  return Number.isNaN(ms) ? undefined : Math.max(0, ms);
}
