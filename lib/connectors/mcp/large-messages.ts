import type { EventSourceMessage } from 'eventsource-parser';
import { INLINE_LENGTH, jobAside } from '@/lib/platform/aside/jobs';
import { describeNetworkError } from '@/lib/platform/egress/network-error';
import type { PermitryError } from '@/lib/rules/errors';
import { resultWithheld } from '../results';
import type { Digest, Digesting, Verbatim } from './digest.worker';
import type { Exchange, Receiver } from './exchange';
import { cutResult } from './messages';

const digestAside = jobAside<Digesting, Digest | Verbatim>('digest');

/** Never rejects, because it may wait unwatched behind earlier texts. */
async function digestOf(text: string, id: number | undefined, owner: string): Promise<Digest | undefined> {
  const read = await digestAside({ text, id }, { owner, length: text.length }).catch(() => undefined);
  if (!read || Array.isArray(read)) return read;
  const json = id === undefined ? undefined : cutResult(text, id);
  return json ? [{ message: { id }, reply: { finished: { json, isError: read.isError } } }] : undefined;
}

/** Stands before a receiver from its first large text on. It has those read aside, and keeps everything in order. */
export class LargeMessages implements Receiver {
  #delivered: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly receiver: Receiver,
    private readonly exchange: Exchange,
  ) {}

  onRetry(ms: number): void {
    this.receiver.onRetry?.(ms);
  }

  onEvent(event: EventSourceMessage): void {
    this.#deliver(event.data, (data) => this.receiver.onEvent?.({ ...event, data }));
  }

  onEnd(exchange: Exchange, body: string): void {
    this.#deliver(body, (text) => this.receiver.onEnd(exchange, text));
  }

  onFailure(error: PermitryError, exchange: Exchange): void {
    this.#deliver('', () => this.receiver.onFailure(error, exchange));
  }

  /** A large text reaches the receiver as its digest, and then as an empty text. */
  #deliver(text: string, deliver: (text: string) => void): void {
    const { receiver, exchange } = this;
    const digesting = text.length > INLINE_LENGTH && digestOf(text, receiver.id, exchange.place.origin);
    this.#delivered = this.#delivered
      .then(async () => {
        const digest = await digesting;
        if (digest === false) return deliver(text);
        // The receiver knows whether it was a write, and says so.
        if (!digest) throw resultWithheld('');
        receiver.onDigest?.(digest, text);
        deliver('');
      })
      .catch((error: unknown) => {
        exchange.stop();
        receiver.onFailure(describeNetworkError(error, exchange.place.url.host), exchange);
      });
  }
}
