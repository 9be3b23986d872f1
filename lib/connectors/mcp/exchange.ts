import type { IncomingHttpHeaders } from 'node:http';
import { StringDecoder } from 'node:string_decoder';
import { gunzipSync } from 'node:zlib';
import { createParser, type EventSourceMessage, type EventSourceParser } from 'eventsource-parser';
import type { Dispatcher } from 'undici';
import { INLINE_LENGTH } from '@/lib/platform/aside/jobs';
import { type Download, downloadInTurn, LARGE_REPLY_BYTES } from '@/lib/platform/egress/large-replies';
import { describeNetworkError } from '@/lib/platform/egress/network-error';
import { replyTooLarge } from '@/lib/platform/egress/read-body';
import { isRedirect, redirectTarget } from '@/lib/platform/egress/redirect';
import { PermitryError } from '@/lib/rules/errors';
import type { Grant } from '../connector';
import type { Digest } from './digest.worker';
import { LargeMessages } from './large-messages';

/** What every request to one server has in common. */
export interface Server {
  place: Place;
  /** Names and values in turn, with the credential. */
  headers: string[];
  grant: Grant | undefined;
  dispatcher: Dispatcher;
  maxBytes: number;
}

/** An address, taken apart once. */
export interface Place {
  url: URL;
  origin: string;
  path: string;
}

export const placeOf = (url: URL): Place => ({ url, origin: url.origin, path: url.pathname + url.search });

export interface Receiver {
  /** The request that it waits for an answer to. */
  readonly id?: number;
  /** A 301, 302 or 303 does not prove that a write did not run, so a write follows none of them. */
  readonly isWrite?: boolean;
  /** Awaited before sending after a wait. */
  recheck?(): Promise<void> | undefined;
  onOpen?(exchange: Exchange): void;
  onEvent?(event: EventSourceMessage): void;
  /** With this, a large text is read off the main thread. */
  onDigest?(digest: Digest, text: string): void;
  onRetry?(ms: number): void;
  /** `body` is empty when it came as events. */
  onEnd(exchange: Exchange, body: string): void;
  onFailure(error: PermitryError, exchange: Exchange): void;
}

const MAX_ERROR_BYTES = 64 * 1024;
/** A request's stream may carry this many times the largest result, in all its events together. */
const STREAM_ALLOWANCE = 4;
/** A call's stream that sends more events than this in one piece is slowed down, so that other calls get their turn. */
const FLOOD_EVENTS = 100;
const EVENTS_PER_MS = 2;
const EVENT_STREAM = /^text\/event-stream/i;
const STARTS_LIKE_EVENTS = /^\s*(event|data|id):/;
const STOPPED = new PermitryError('cancelled', 'The request was stopped.');

/** One HTTP request on undici's lowest interface. It reads a body or an event stream, within the size limit. */
export class Exchange implements Dispatcher.DispatchHandler {
  status = 0;
  headers: IncomingHttpHeaders = {};
  /** The OAuth token that went out. */
  token: string | undefined;
  isSent = false;
  isOver = false;
  #controller: Dispatcher.DispatchController | undefined;
  #chunks: Buffer[] = [];
  #size = 0;
  #events: { parser: EventSourceParser; decoder: StringDecoder } | undefined;
  #redirects = 0;
  /** How much of a stream has been handed on as events. */
  #delivered = 0;
  #eventsInPiece = 0;
  #turn: Download | undefined;

  constructor(
    private readonly server: Server,
    private readonly method: 'POST' | 'GET' | 'DELETE',
    public place: Place,
    private readonly requestHeaders: string[],
    private readonly body: string | null,
    private receiver: Receiver,
  ) {}

  get isAccepted(): boolean {
    return this.status >= 200 && this.status < 300;
  }

  get isStream(): boolean {
    return this.#events !== undefined;
  }

  header(name: string): string | undefined {
    const value = this.headers[name];
    return Array.isArray(value) ? value.join(', ') : value;
  }

  start(): void {
    try {
      const token = this.server.grant?.accessToken();
      if (typeof token === 'object') void this.#sendAfter(token);
      else this.#send(token);
    } catch (error) {
      this.#fail(error);
    }
  }

  /** The receiver hears nothing more. */
  stop(): void {
    if (this.isOver) return;
    this.isOver = true;
    this.#chunks = [];
    this.#endTurn();
    this.#controller?.abort(STOPPED);
  }

  onRequestStart(controller: Dispatcher.DispatchController): void {
    this.#controller = controller;
    if (this.isOver) controller.abort(STOPPED);
    else this.isSent = true;
  }

  onResponseStart(_controller: unknown, status: number, headers: IncomingHttpHeaders): void {
    if (status < 200) return;
    this.status = status;
    this.headers = headers;
    if (!this.isAccepted) return;
    if (Number(headers['content-length']) > this.server.maxBytes)
      return this.#fail(replyTooLarge(this.server.maxBytes));
    if (EVENT_STREAM.test(this.header('content-type') ?? '') && headers['content-encoding'] !== 'gzip')
      this.#events = { parser: this.#createParser(), decoder: new StringDecoder() };
    this.receiver.onOpen?.(this);
  }

  onResponseData(controller: Dispatcher.DispatchController, chunk: Buffer): void {
    if (this.isOver) return;
    if (this.#events) this.#readEvents(this.#events.parser, this.#events.decoder.write(chunk));
    else this.#readBody(chunk);
    if (this.#size - this.#delivered > LARGE_REPLY_BYTES && !this.isOver)
      this.#turn ??= downloadInTurn(this.place.origin, controller);
  }

  #readEvents(parser: EventSourceParser, text: string): void {
    const isFirst = this.#size === 0;
    this.#size += text.length;
    this.#eventsInPiece = 0;
    parser.feed(isFirst ? withoutByteOrderMark(text) : text);
    if (this.method !== 'POST' || this.isOver) return;
    if (this.#size > STREAM_ALLOWANCE * this.server.maxBytes) this.#fail(replyTooLarge(this.server.maxBytes));
    else if (this.#eventsInPiece > FLOOD_EVENTS) {
      this.#controller?.pause();
      setTimeout(() => this.isOver || this.#controller?.resume(), this.#eventsInPiece / EVENTS_PER_MS);
    }
  }

  #endTurn(): void {
    this.#turn?.leave();
    this.#turn = undefined;
  }

  #readBody(chunk: Buffer): void {
    this.#size += chunk.length;
    if (this.#size <= (this.isAccepted ? this.server.maxBytes : MAX_ERROR_BYTES)) this.#chunks.push(chunk);
    else if (this.isAccepted) this.#fail(replyTooLarge(this.server.maxBytes));
    else {
      this.stop();
      this.receiver.onEnd(this, '');
    }
  }

  onResponseEnd(): void {
    if (this.isOver) return;
    this.#controller = undefined;
    this.#endTurn();
    try {
      if (isRedirect(this.status) && this.#followRedirect()) return;
      let body = this.#events ? '' : this.#text();
      // Careless servers leave off the blank line that ends the last event, or label a stream as JSON.
      if (this.#events) this.#events.parser.feed('\n\n');
      else if (this.isAccepted && STARTS_LIKE_EVENTS.test(body)) {
        this.#createParser().feed(`${body}\n\n`);
        body = '';
      }
      if (this.isOver) return;
      this.isOver = true;
      this.#receiverOf(body).onEnd(this, body);
    } catch (error) {
      this.#fail(error);
    }
  }

  onResponseError(_controller: unknown, error: Error): void {
    this.#fail(error);
  }

  async #sendAfter(token: Promise<string> | string | undefined): Promise<void> {
    try {
      const ready = await token;
      await this.receiver.recheck?.();
      if (!this.isOver) this.#send(ready);
    } catch (error) {
      this.#fail(error);
    }
  }

  #send(token: string | undefined): void {
    this.token = token;
    const { method, body, requestHeaders } = this;
    const headers =
      token === undefined ? requestHeaders : [...requestHeaders, 'authorization', `Bearer ${token}`];
    const { origin, path } = this.place;
    // Whoever waits for the reply keeps the time limit, so undici needs no timers.
    this.server.dispatcher.dispatch(
      { origin, path, method, headers, body, headersTimeout: 0, bodyTimeout: 0 },
      this,
    );
  }

  #followRedirect(): boolean {
    const location = this.header('location');
    if (!location || (this.receiver.isWrite && this.status < 307)) return false;
    this.isSent = false;
    this.place = placeOf(redirectTarget(this.place.url, location, this.#redirects++));
    this.status = this.#size = 0;
    this.#chunks = [];
    void this.#sendAfter(this.token);
    return true;
  }

  #text(): string {
    let bytes = (this.#chunks.length === 1 && this.#chunks[0]) || Buffer.concat(this.#chunks, this.#size);
    this.#chunks.length = 0;
    if (this.headers['content-encoding'] === 'gzip' && bytes.length > 0)
      bytes = gunzipSync(bytes, { maxOutputLength: this.server.maxBytes });
    return withoutByteOrderMark(bytes.toString());
  }

  #createParser(): EventSourceParser {
    const { maxBytes } = this.server;
    return createParser({
      maxBufferSize: maxBytes,
      onEvent: (event) => {
        this.#delivered = this.#size;
        this.#eventsInPiece++;
        this.#endTurn();
        if (event.data.length > maxBytes / 3 && Buffer.byteLength(event.data) > maxBytes)
          this.#fail(replyTooLarge(maxBytes));
        if (!this.isOver) this.#receiverOf(event.data).onEvent?.(event);
      },
      onComment: () => void (this.#turn || (this.#delivered = this.#size)),
      onRetry: (ms) => this.receiver.onRetry?.(ms),
      onError: (error) => error.type === 'max-buffer-size-exceeded' && this.#fail(replyTooLarge(maxBytes)),
    });
  }

  #receiverOf(text: string): Receiver {
    if (text.length > INLINE_LENGTH && this.receiver.onDigest)
      this.receiver = new LargeMessages(this.receiver, this);
    return this.receiver;
  }

  #fail(error: unknown): void {
    if (this.isOver) return;
    this.stop();
    this.receiver.onFailure(describeNetworkError(error, this.place.url.host), this);
  }
}

const withoutByteOrderMark = (text: string) => (text.charCodeAt(0) === 0xfeff ? text.slice(1) : text);
