import { PermitryError } from '@/lib/rules/errors';
import { sizeText } from '@/lib/rules/size-text';
import type { KeyShare } from '../agent/key-share';

export type HeaderMap = Record<string, string>;

export interface Stream {
  /** Dropped while the caller is not reading, so that it cannot make us buffer without bound. */
  offer(text: string): void;
  end(text?: string): void;
}

/**
 * One request and its reply. Agents' routes are written against this, so that they run on Node's own
 * objects in the `permitry` server (web `Request` and `Response` cost more than the call) and under Next.
 */
export interface Exchange {
  /** What a large body or reply counts against, once the key is known. */
  share: KeyShare | undefined;
  readonly method: string;
  /** The query string, without its `?`. */
  readonly query: string;
  /** `name` is in lower case. */
  header(name: string): string | undefined;
  headers(): Headers;
  readBytes(limit: number): Promise<Uint8Array>;
  /** Replies with JSON, given whole or in parts. */
  send(status: number, json: string | readonly (string | Buffer)[], headers?: HeaderMap): void;
  sendResponse(response: Response): void;
  openEventStream(): Stream;
  /** The caller went away before the reply ended. */
  onAbandoned(listener: () => void): void;
  /** The request has been dealt with, so its body is out of memory. */
  release(): void;
}

/** Bodies and replies up to this size are not counted. */
export const LARGE_BYTES = 64 * 1024;

/** A caller that takes nothing of a large reply for this long is cut off, and the reply's memory freed. */
export const UNREAD_MS = 30_000;
export const DROPPED = new PermitryError(
  'result_too_large',
  'The call was made, so do not repeat a write. Its result was dropped, because this key has too many large replies that are still unread. Ask for fewer at a time.',
);

export const JSON_HEADERS = { 'content-type': 'application/json', 'cache-control': 'no-store' };

export const EVENT_STREAM_HEADERS = {
  'content-type': 'text/event-stream',
  'cache-control': 'no-store, no-transform',
  'x-accel-buffering': 'no',
};

export function requestTooLarge(limit: number): PermitryError {
  return new PermitryError(
    'too_large',
    `The request is larger than the limit of ${sizeText(limit)}. Send less at a time.`,
  );
}
