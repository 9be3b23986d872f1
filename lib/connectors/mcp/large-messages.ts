import type { EventSourceMessage } from 'eventsource-parser';
import { INLINE_LENGTH, jobAside } from '@/lib/platform/aside/jobs';
import { pace } from '@/lib/platform/aside/pace';
import { describeNetworkError } from '@/lib/platform/egress/network-error';
import type { PermitryError } from '@/lib/rules/errors';
import { isMostlyStrings } from '@/lib/rules/json';
import { resultWithheld } from '../results';
import { plainResult } from './call-result';
import type { Digest, Digesting } from './digest.worker';
import type { Exchange, Receiver } from './exchange';
import { sliceReply } from './messages';

const QUICK_STRUCTURE = 1000;

const digestAside = jobAside<Digesting, Digest>('digest');

/** Never rejects, because it may wait unwatched behind earlier texts. */
async function digestOf(text: string, id: number | undefined, owner: string): Promise<Digest | undefined> {
  await pace();
  // The usual large result is one long text, which parses faster than it can be copied to another thread.
  const reply = id !== undefined && isMostlyStrings(text, QUICK_STRUCTURE) && sliceReply(text, id);
  const finished = reply && plainResult(reply);
  if (finished) return [{ message: { id }, reply: { finished } }];
  return digestAside({ text, id }, { owner, length: text.length }).catch(() => undefined);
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
