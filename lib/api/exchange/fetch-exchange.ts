import type { Turn } from '@/lib/platform/turns';
import type { KeyShare } from '../agent/key-share';
import { errorJson } from '../http';
import {
  DROPPED,
  EVENT_STREAM_HEADERS,
  type Exchange,
  type HeaderMap,
  JSON_HEADERS,
  LARGE_BYTES,
  requestTooLarge,
  type Stream,
} from './exchange';
import { ReplyBody } from './reply-body';

export async function* requestChunks(request: Request, limit: number): AsyncIterable<Uint8Array> {
  if (Number(request.headers.get('content-length')) > limit) throw requestTooLarge(limit);
  let size = 0;
  for await (const chunk of request.body?.values({ preventCancel: true }) ?? []) {
    if ((size += chunk.length) > limit) throw requestTooLarge(limit);
    yield chunk;
  }
}

export async function readRequestBytes(request: Request, limit: number): Promise<Buffer<ArrayBuffer>> {
  const chunks: Uint8Array[] = [];
  for await (const chunk of requestChunks(request, limit)) chunks.push(chunk);
  return Buffer.concat(chunks);
}

export class FetchExchange implements Exchange {
  readonly method: string;
  readonly query: string;
  share: KeyShare | undefined;
  #turn: Turn | undefined;

  constructor(
    private readonly request: Request,
    readonly sendResponse: (response: Response) => void,
  ) {
    this.method = request.method;
    this.query = new URL(request.url).search.slice(1);
  }

  header(name: string): string | undefined {
    return this.request.headers.get(name) ?? undefined;
  }

  headers(): Headers {
    return this.request.headers;
  }

  async readBytes(limit: number): Promise<Uint8Array> {
    const bytes = await readRequestBytes(this.request, limit);
    // Under Next only the parsing waits, which is what takes most memory.
    if (bytes.length > LARGE_BYTES) await (this.#turn = this.share?.turnToRead(bytes.length))?.begins;
    return bytes;
  }

  release(): void {
    this.#turn?.leave();
  }

  send(status: number, json: string | readonly (string | Buffer)[], headers?: HeaderMap): void {
    const bytes = Buffer.concat([json].flat().map((part) => Buffer.from(part)));
    const init = { status, headers: { ...JSON_HEADERS, ...headers } };
    if (bytes.length <= LARGE_BYTES) return this.sendResponse(new Response(bytes, init));
    const body = new ReplyBody();
    if (this.#endWith(body, bytes)) this.sendResponse(new Response(body.readable, init));
    else this.send(DROPPED.status, errorJson(DROPPED));
  }

  openEventStream(): Stream {
    const body = new ReplyBody();
    this.sendResponse(new Response(body.readable, { headers: EVENT_STREAM_HEADERS }));
    // Next sends the headers only with the first bytes.
    body.offer(':\n\n');
    return {
      offer: (text) => body.offer(text),
      end: (text = '') => void (this.#endWith(body, Buffer.from(text)) || body.cutOff()),
    };
  }

  /** False when the key has no room for this much more to wait unread. */
  #endWith(body: ReplyBody, bytes: Buffer): boolean {
    const release = bytes.length > LARGE_BYTES && this.share ? this.share.holdReply(bytes.length) : () => {};
    if (release) body.end(bytes, release);
    return release !== undefined;
  }

  onAbandoned(listener: () => void): void {
    if (this.request.signal.aborted) listener();
    else this.request.signal.addEventListener('abort', listener);
  }
}
