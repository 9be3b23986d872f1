import { InFlight } from '@/lib/platform/in-flight';
import type { PermitryError } from '@/lib/rules/errors';
import { isJsonObject, type JsonObject, stringifyJson } from '@/lib/rules/json';
import type { Digest } from './digest.worker';
import { Exchange, type Place, type Receiver, type Server } from './exchange';
import { Failure } from './failures';
import { readMessages, readReply, type Reply } from './messages';
import { PendingRequest, type RequestOptions } from './pending-request';

const POST_HEADERS = ['content-type', 'application/json', 'accept', 'application/json, text/event-stream'];
const METHOD_NOT_FOUND = -32601;
const MAX_UNANSWERED_MESSAGES = 32;
const MESSAGE_TIMEOUT_MS = 5000;
const GOODBYE_TIMEOUT_MS = 1000;

let lastId = 0;
/** Also the request's progress token. */
export const nextRequestId = () => ++lastId;

/** One MCP session with a server, or the shared way to a server that keeps none. */
export class Channel {
  /** Undefined until the handshake has agreed on one. */
  version: string | undefined;
  /** 2026-07-28 or later: no session, and each request describes itself. */
  isModern = false;
  isProbing = false;
  /** HTTP+SSE: every reply comes on one long stream. */
  isOlderTransport = false;
  isListening = false;
  /** It takes no new requests, and closes once those under way have ended. */
  isRetired = false;
  /** The members of `_meta` that each request carries, serialised. */
  envelope = '';
  postHeaders: string[];
  place: Place;
  onToolsChanged: (() => void) | undefined;
  readonly closing = new AbortController();
  #sessionId: string | undefined;
  #sessionHeaders: string[];
  #unanswered = 0;
  readonly #pending = new InFlight<PendingRequest>();

  constructor(readonly server: Server) {
    this.place = server.place;
    this.#sessionHeaders = server.headers;
    this.postHeaders = [...server.headers, ...POST_HEADERS];
  }

  get host(): string {
    return this.place.url.host;
  }

  get hasSession(): boolean {
    return this.#sessionId !== undefined || this.isOlderTransport;
  }

  /** Takes from the handshake's reply the session id, and the address that any redirect led to. */
  adopt(exchange: Exchange): void {
    this.place = exchange.place;
    if (!this.isProbing) this.#sessionId = [exchange.headers['mcp-session-id']].flat()[0] || this.#sessionId;
  }

  agree(version: string): void {
    this.version = version;
    const session = this.#sessionId === undefined ? [] : ['mcp-session-id', this.#sessionId];
    this.#sessionHeaders = [...this.server.headers, 'mcp-protocol-version', version, ...session];
    this.postHeaders = [...this.#sessionHeaders, ...POST_HEADERS];
  }

  headersFor(method: string): string[] {
    return this.isModern ? [...this.postHeaders, 'mcp-method', method] : this.postHeaders;
  }

  streamHeaders(lastEventId?: string): string[] {
    return [
      ...this.#sessionHeaders,
      'accept',
      'text/event-stream',
      ...(lastEventId ? ['last-event-id', lastEventId] : []),
    ];
  }

  exchange(
    method: 'POST' | 'GET' | 'DELETE',
    headers: string[],
    body: string | null,
    receiver: Receiver,
  ): Exchange {
    return new Exchange(this.server, method, this.place, headers, body, receiver);
  }

  request(id: number, headers: string[], body: string, options: RequestOptions): Promise<Reply> {
    return new Promise((resolve, reject) => {
      if (this.closing.signal.aborted)
        return reject(
          new Failure('upstream_error', `The session with ${this.host} has ended.`, 'new session'),
        );
      const pending = new PendingRequest(this, id, options, resolve, reject);
      pending.slot = this.#pending.add(pending);
      pending.send(headers, body);
    });
  }

  /** A request's text, with the envelope that this revision needs. */
  describe(id: number, method: string, params: JsonObject): string {
    const _meta: unknown = this.envelope ? JSON.parse(`{${this.envelope}}`) : undefined;
    return stringifyJson({ jsonrpc: '2.0', id, method, params: { ...params, _meta } });
  }

  /** Sends a notification or a response. Nothing can be done about a failure, so it never rejects. */
  async tell(message: JsonObject): Promise<void> {
    if (this.#unanswered >= MAX_UNANSWERED_MESSAGES) return;
    this.#unanswered++;
    await this.#sendAndIgnore(
      'POST',
      this.postHeaders,
      stringifyJson({ jsonrpc: '2.0', ...message }),
      MESSAGE_TIMEOUT_MS,
    );
    this.#unanswered--;
    void this.#closeIfIdle();
  }

  /** An event on a stream that belongs to no one request. */
  receiveEvent(data: string): void {
    for (const message of readMessages(data)) {
      if (message.method !== undefined) this.receive(message, undefined);
      else {
        const reply = readReply(message);
        if (reply) this.#pendingWith(message.id)?.answer(reply);
      }
    }
  }

  /** The same for a large text, on any stream. A reply under another request's id is dropped. */
  receiveDigest(digest: Digest, text: string, during?: PendingRequest): void {
    for (const { message, reply } of digest) {
      if (!reply) {
        this.receive(message, during);
        continue;
      }
      const pending = this.#pendingWith(message.id);
      if (!pending || (during && during !== pending)) continue;
      if (pending.options.access) pending.answer(reply);
      // A handshake or a list of tools is needed whole.
      else pending.onEvent({ data: text });
    }
  }

  /** A notification or a request from the server. `during` is the request on whose stream it came. */
  receive({ id, method, params }: JsonObject, during: PendingRequest | undefined): void {
    if (id !== undefined && id !== null) return this.#answerServer(id, String(method), during);
    if (method === 'notifications/tools/list_changed') return this.onToolsChanged?.();
    if (method !== 'notifications/progress' || !isJsonObject(params)) return;
    const { progressToken, progress, total, message } = params;
    const pending = this.#pendingWith(progressToken);
    const amount = Number(progress);
    if (!pending || (during && during !== pending) || !Number.isFinite(amount)) return;
    pending.options.onProgress?.({
      progress: amount,
      ...(typeof total === 'number' && { total }),
      ...(typeof message === 'string' && { message }),
    });
  }

  forget(pending: PendingRequest): void {
    this.#pending.remove(pending.slot);
    if (this.isRetired) void this.#closeIfIdle();
  }

  retire(): Promise<void> {
    this.isRetired = true;
    return this.#closeIfIdle();
  }

  /** The server has forgotten the session, so there is nothing to end there. */
  abandon(): Promise<void> {
    this.#sessionId &&= '';
    return this.retire();
  }

  /** The stream that every reply comes on has ended. */
  break(cause: PermitryError): void {
    void this.retire();
    for (const pending of this.#pending.all()) pending.lose(cause);
  }

  #pendingWith(id: unknown): PendingRequest | undefined {
    return this.#pending.find((pending) => pending.id === Number(id));
  }

  #answerServer(id: unknown, method: string, during: PendingRequest | undefined): void {
    if (this.isModern) return;
    if (method === 'ping') return void this.tell({ id, result: {} });
    const askers = during ? [during] : this.hasSession ? this.#pending.all() : [];
    for (const pending of askers) pending.refused = method;
    void this.tell({
      id,
      error: {
        code: METHOD_NOT_FOUND,
        message: 'This client is a gateway for tools and does not support that request.',
      },
    });
  }

  async #closeIfIdle(): Promise<void> {
    if (!this.isRetired || this.#pending.size > 0 || this.#unanswered > 0 || this.closing.signal.aborted)
      return;
    this.closing.abort();
    if (this.#sessionId) await this.#sendAndIgnore('DELETE', this.#sessionHeaders, null, GOODBYE_TIMEOUT_MS);
  }

  #sendAndIgnore(
    method: 'POST' | 'DELETE',
    headers: string[],
    body: string | null,
    limitMs: number,
  ): Promise<void> {
    return new Promise((resolve) => {
      const finish = () => {
        clearTimeout(timer);
        exchange.stop();
        resolve();
      };
      const timer = setTimeout(finish, limitMs);
      const onOpen = ({ isStream }: Exchange) => isStream && finish();
      const exchange = this.exchange(method, headers, body, { onOpen, onEnd: finish, onFailure: finish });
      exchange.start();
    });
  }
}
