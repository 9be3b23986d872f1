import { setTimeout as sleep } from 'node:timers/promises';
import type { Cancellation } from '@/lib/platform/cancellation';
import { PermitryError } from '@/lib/rules/errors';
import { type Channel, nextRequestId } from './channel';
import { type Exchange, placeOf, type Receiver } from './exchange';
import { describeStatus, notMcp } from './failures';

const BACK_OFF_MS = { first: 500, most: 5 * 60_000 };

/** Resolves false when the signal ended the wait. */
export function backOff(failures: number, signal: AbortSignal): Promise<boolean> {
  const ms = Math.min(BACK_OFF_MS.first * 2 ** failures, BACK_OFF_MS.most) * (0.75 + Math.random() / 4);
  return sleep(ms, true, { signal, ref: false }).catch(() => false);
}

/** Opens a stream that lasts until the server ends it or the channel closes. */
function openStream(
  channel: Channel,
  request: { headers: string[]; body?: string },
  listener: Pick<Receiver, 'onOpen' | 'onEvent'>,
): Promise<{ exchange: Exchange; error?: PermitryError }> {
  return new Promise((resolve) => {
    const finish = (error?: PermitryError) => {
      channel.closing.signal.removeEventListener('abort', stop);
      exchange.stop();
      const { status, token } = exchange;
      if (status === 401 && token !== undefined && !channel.version) channel.server.grant?.rejected(token);
      resolve({ exchange, error });
    };
    const stop = () => finish();
    const { headers, body = null } = request;
    const exchange = channel.exchange(body ? 'POST' : 'GET', headers, body, {
      ...listener,
      onDigest: (digest, text) => channel.receiveDigest(digest, text),
      onEnd: stop,
      onFailure: finish,
    });
    channel.closing.signal.addEventListener('abort', stop);
    if (channel.closing.signal.aborted) stop();
    else exchange.start();
  });
}

/**
 * Keeps the stream open on which a server speaks of its own accord, until the channel closes or the server shows
 * that it has none. `onAttempt` is called when it has opened, or failed to.
 */
export async function keepListening(channel: Channel, onAttempt?: () => void): Promise<void> {
  let [hasOpened, hadOutage, failures] = [false, false, 0];
  let lastEventId: string | undefined;
  do {
    const startedAt = Date.now();
    const { exchange, error } = await openStream(channel, listenRequest(channel, lastEventId), {
      onOpen({ isStream }) {
        if (!isStream) return;
        hasOpened = channel.isListening = true;
        if (hadOutage) channel.onToolsChanged?.();
        onAttempt?.();
      },
      onEvent({ id, data }) {
        lastEventId = id ?? lastEventId;
        if (data) channel.receiveEvent(data);
      },
    });
    channel.isListening = false;
    onAttempt?.();
    hadOutage = error !== undefined || !exchange.isStream;
    const isRefused =
      !error && !exchange.isStream && exchange.status < 500 && ![401, 409, 429].includes(exchange.status);
    if (isRefused && !hasOpened) return;
    if (isRefused && !channel.closing.signal.aborted) return channel.retire();
    failures = Date.now() - startedAt > 10_000 ? 0 : failures + 1;
  } while (await backOff(failures, channel.closing.signal));
}

function listenRequest(channel: Channel, lastEventId: string | undefined) {
  if (!channel.isModern) return { headers: channel.streamHeaders(lastEventId) };
  const method = 'subscriptions/listen';
  const body = channel.describe(nextRequestId(), method, { notifications: { toolsListChanged: true } });
  return { headers: channel.headersFor(method), body };
}

/** Starts the 2024-11-05 HTTP+SSE transport: the stream's first event names the address to post to. */
export function openOlderTransport(channel: Channel, cancellation: Cancellation): Promise<void> {
  channel.isOlderTransport = true;
  const { host } = channel;
  return new Promise((resolve, reject) => {
    cancellation.onCancel(reject);
    let streamUrl = channel.place.url;
    const ended = openStream(
      channel,
      { headers: channel.streamHeaders() },
      {
        onOpen: (exchange) => (streamUrl = exchange.place.url),
        onEvent({ event, data }) {
          if (event !== 'endpoint') return channel.receiveEvent(data);
          const url = URL.parse(data.trim(), streamUrl.href);
          if (url?.origin !== streamUrl.origin)
            return reject(
              new PermitryError(
                'redirected',
                `${streamUrl.origin} asks for messages at ${url?.origin ?? 'an unreadable address'}, and Permitry sends no credential to another origin.`,
              ),
            );
          channel.place = placeOf(withQueryOf(streamUrl, url));
          resolve();
        },
      },
    );
    void ended.then(({ exchange, error }) => {
      const isDenied = exchange.status === 401 || exchange.status === 403;
      reject(error ?? (isDenied ? describeStatus(exchange, '') : notMcp(host, 'opened no event stream')));
      channel.break(
        error ??
          new PermitryError('upstream_error', `${host} closed its event stream before it had answered.`),
      );
    });
  });
}

/** A key in the stream's query belongs on the posts too. */
function withQueryOf(streamUrl: URL, url: URL): URL {
  const missing = streamUrl.search
    .slice(1)
    .split('&')
    .filter((pair) => pair && !url.searchParams.has([...new URLSearchParams(pair).keys()][0] ?? ''));
  url.search = [url.search.slice(1), ...missing].filter(Boolean).join('&');
  return url;
}
