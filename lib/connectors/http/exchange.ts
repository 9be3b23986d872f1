import type { IncomingHttpHeaders } from 'node:http';
import type { Dispatcher } from 'undici';
import type { Cancellation } from '@/lib/platform/cancellation';
import { type Download, downloadInTurn, LARGE_REPLY_BYTES } from '@/lib/platform/egress/large-replies';
import { describeNetworkError } from '@/lib/platform/egress/network-error';
import { replyTooLarge } from '@/lib/platform/egress/read-body';
import type { HttpRequest } from './request';

/** Headers whose lines make one list. Of any other, the first line counts. */
const LISTS = new Set(['link', 'content-encoding']);

export interface Reply {
  status: number;
  retryAfter: string | undefined;
  header(name: string): string | undefined;
  body: Buffer;
}

export interface Line {
  dispatcher: Dispatcher;
  url: URL;
  maxBytes: number;
  /** Drop the body, when only the status matters. */
  headersOnly?: boolean;
}

/** One request and its whole reply, on undici's lowest level: no stream and no `AbortController`. */
export function exchange(line: Line, request: HttpRequest, cancellation: Cancellation): Promise<Reply> {
  const { dispatcher, url, maxBytes } = line;
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    let status = 0;
    let turn: Download | undefined;
    let headers: IncomingHttpHeaders = {};
    const header = (name: string) => {
      const values = [headers[name] ?? []].flat();
      return LISTS.has(name) && values.length > 0 ? values.join(', ') : values[0];
    };
    const finish = () =>
      resolve({ status, header, retryAfter: header('retry-after'), body: Buffer.concat(chunks, size) });
    cancellation.onCancel(reject);
    dispatcher.dispatch(
      { ...request, origin: url.origin },
      {
        onRequestStart: (controller) => cancellation.onCancel((reason) => controller.abort(reason)),
        onResponseStart(controller, statusCode, replyHeaders) {
          [status, headers] = [statusCode, replyHeaders];
          if (!line.headersOnly || status < 200) return;
          finish();
          controller.abort(new Error('Only the status was wanted.'));
        },
        onResponseData(controller, chunk) {
          size += chunk.length;
          if (size > maxBytes) controller.abort(replyTooLarge(maxBytes));
          else {
            chunks.push(chunk);
            if (size > LARGE_REPLY_BYTES) turn ??= downloadInTurn(url.origin, controller);
          }
        },
        onResponseEnd() {
          turn?.leave();
          finish();
        },
        onResponseError(_controller, error) {
          turn?.leave();
          reject(describeNetworkError(error, url.host));
        },
      },
    );
  });
}
