import type { EventSourceMessage } from 'eventsource-parser';
import type { Cancellation } from '@/lib/platform/cancellation';
import { PermitryError } from '@/lib/rules/errors';
import type { JsonObject } from '@/lib/rules/json';
import type { CallRequest } from '../connector';
import type { Channel } from './channel';
import type { Digest } from './digest.worker';
import type { Exchange, Receiver } from './exchange';
import { describeStatus, Failure, notMcp, outcomeUnknown, quote, rejectsSession } from './failures';
import { readMessages, readReply, type Reply, sliceReply } from './messages';

export type RequestOptions = { cancellation: Cancellation } & Partial<
  Pick<CallRequest, 'access' | 'onProgress' | 'recheck'>
>;

const LINGER_MS = 1000;
const RESUME_DELAY_MS = { least: 50, usual: 250, most: 30_000 };
const MAX_FAILED_RESUMES = 3;

/** One JSON-RPC request, from its POST to its reply, across any number of resumed streams. */
export class PendingRequest implements Receiver {
  refused: string | undefined;
  /** Its place among the channel's pending requests. */
  slot = -1;
  readonly isWrite: boolean;
  #exchange: Exchange | undefined;
  #isSettled = false;
  #lastEventId: string | undefined;
  #resumeDelay = RESUME_DELAY_MS.usual;
  #failedResumes = 0;
  #isResuming = false;
  #timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly channel: Channel,
    readonly id: number,
    readonly options: RequestOptions,
    private readonly resolve: (reply: Reply) => void,
    private readonly reject: (error: PermitryError) => void,
  ) {
    this.isWrite = options.access === 'write';
  }

  send(headers: string[], body: string): void {
    this.#exchange = this.channel.exchange('POST', headers, body, this);
    this.options.cancellation.onCancel((reason) => this.#cancel(reason));
    if (!this.#isSettled) this.#exchange.start();
  }

  recheck(): Promise<void> | undefined {
    return this.#isResuming ? undefined : this.options.recheck?.();
  }

  answer(reply: Reply): void {
    if (!this.#settle()) return;
    // The stream should end now. Letting it do so keeps the socket.
    const exchange = this.#exchange;
    if (exchange && !exchange.isOver) this.#timer = setTimeout(() => exchange.stop(), LINGER_MS).unref();
    if (this.refused) reply.refused = this.refused;
    this.resolve(reply);
  }

  /** No reply will come, and the server may have acted on the request. */
  lose(cause: PermitryError): void {
    this.#fail(this.isWrite && this.#wasSent ? outcomeUnknown(cause) : cause);
  }

  onOpen(exchange: Exchange): void {
    this.#failedResumes = 0;
    if (!this.channel.version) this.channel.adopt(exchange);
  }

  onRetry(ms: number): void {
    this.#resumeDelay = Math.min(Math.max(ms, RESUME_DELAY_MS.least), RESUME_DELAY_MS.most);
  }

  onEvent({ id, event, data }: EventSourceMessage): void {
    if (id) this.#lastEventId = id;
    if (event === 'endpoint' && !this.channel.version)
      this.#fail(
        notMcp(this.channel.host, 'answered with the start of an event stream', { upstreamStatus: 405 }),
      );
    else if (data) this.#receive(data);
  }

  onDigest(digest: Digest, text: string): void {
    this.channel.receiveDigest(digest, text, this);
  }

  onEnd(exchange: Exchange, body: string): void {
    if (this.#isSettled) return clearTimeout(this.#timer);
    if (!exchange.isAccepted) return this.#onRefusal(exchange, body);
    if (body) this.#receive(body);
    if (this.#isSettled || this.#resume()) return;
    if (this.channel.isOlderTransport || (exchange.status === 202 && this.channel.isListening)) return;
    const finding = exchange.header('content-type')?.includes('html')
      ? 'answered with a web page'
      : 'sent no MCP reply';
    const { host, version } = this.channel;
    this.lose(
      version
        ? new PermitryError('upstream_error', `${host} ${finding}.${quote(body)}`)
        : notMcp(host, finding),
    );
  }

  onFailure(error: PermitryError, exchange: Exchange): void {
    if (this.#isSettled) return;
    if (error.code === 'result_too_large') return this.#fail(this.isWrite ? alreadyRan(error) : error);
    if (exchange.status === 0) this.#failedResumes++;
    if (this.#resume()) return;
    const mayBeStaleSocket = error.code === 'upstream_error' && exchange.status === 0 && !this.#isResuming;
    this.lose(mayBeStaleSocket ? new Failure(error.code, error.message, 'new socket', error.facts) : error);
  }

  get #wasSent(): boolean {
    return this.#isResuming || this.#exchange?.isSent === true;
  }

  #receive(text: string): void {
    const reply = this.channel.isModern ? undefined : sliceReply(text, this.id);
    if (reply) return this.answer(reply);
    for (const message of readMessages(text)) {
      if (message.method !== undefined) this.channel.receive(message, this);
      else this.#receiveReply(message);
    }
  }

  /** A reply under another request's id is dropped, so that callers never mix. */
  #receiveReply(message: JsonObject): void {
    const reply = readReply(message);
    if (reply && (Number(message.id) === this.id || (reply.error && !reply.error.isAnswer)))
      this.answer(reply);
  }

  #onRefusal(exchange: Exchange, body: string): void {
    const { channel } = this;
    const { status, token } = exchange;
    const error = readMessages(body).map(readReply)[0]?.error;
    const said = error?.message ?? body;
    const isSessionLost =
      channel.version !== undefined && rejectsSession(status, body, error, channel.hasSession);
    if (isSessionLost) void channel.abandon();
    else if (status === 401 && token !== undefined) channel.server.grant?.rejected(token);

    if (this.#isResuming) {
      this.#failedResumes++;
      if (isSessionLost || !this.#resume())
        this.lose(
          new PermitryError(
            'upstream_error',
            `${channel.host} broke off its reply and would not resume it (HTTP ${status}).`,
          ),
        );
    } else if (isSessionLost) {
      this.#fail(
        new Failure(
          'upstream_error',
          `${channel.host} rejected the session (HTTP ${status}).${quote(said)}`,
          'new session',
        ),
      );
    } else if (error && (error.isAnswer || channel.isProbing) && ![401, 403, 429].includes(status)) {
      this.answer({ error });
    } else {
      // What stands at this address may have changed, so the next call starts afresh.
      if (channel.version && (status === 404 || status === 405)) void channel.retire();
      const failure = describeStatus(exchange, said);
      if (status >= 500 || status < 400) this.lose(failure);
      else this.#fail(failure);
    }
  }

  /** Asks for the rest of a stream that broke off. This repeats nothing, so it is safe for a write. */
  #resume(): boolean {
    const lastEventId = this.#lastEventId;
    if (!lastEventId || this.channel.isModern || this.#failedResumes >= MAX_FAILED_RESUMES) return false;
    this.#isResuming = true;
    this.#timer = setTimeout(() => {
      this.#exchange = this.channel.exchange('GET', this.channel.streamHeaders(lastEventId), null, this);
      this.#exchange.start();
    }, this.#resumeDelay);
    return true;
  }

  #cancel(reason: PermitryError): void {
    if (this.#isSettled) return;
    // From 2026-07-28, closing the request's stream is the cancellation.
    if (this.#wasSent && this.channel.version && !this.channel.isModern)
      void this.channel.tell({
        method: 'notifications/cancelled',
        params: { requestId: this.id, reason: reason.code },
      });
    this.#fail(reason);
  }

  #fail(error: PermitryError): void {
    if (!this.#settle()) return;
    this.#exchange?.stop();
    this.reject(error);
  }

  #settle(): boolean {
    if (this.#isSettled) return false;
    this.#isSettled = true;
    clearTimeout(this.#timer);
    this.channel.forget(this);
    return true;
  }
}

function alreadyRan(error: PermitryError): PermitryError {
  return new PermitryError(
    error.code,
    `The write was sent and has probably run, so do not repeat it. ${error.message}`,
  );
}
