import { Cancellation } from '@/lib/platform/cancellation';
import { describeNetworkError } from '@/lib/platform/egress/network-error';
import { PermitryError } from '@/lib/rules/errors';
import { encodeHeaderValue, parameterHeaders } from '@/lib/rules/mcp-headers';
import type { OperationDefinition } from '@/lib/rules/operation-definition';
import type { CallRequest, CallResult, Discovery, Link, Session } from '../connector';
import { type EndpointSecret, type EndpointSettings, openEndpoint } from '../endpoint';
import { plainResult, repairedResult, stateToContinueFrom } from './call-result';
import { type Channel, nextRequestId } from './channel';
import { type Caller, ChannelPool, OURSELVES } from './channel-pool';
import { placeOf } from './exchange';
import { Failure, quote, type Remedy, saysSessionIsLost } from './failures';
import type { Reply } from './messages';
import type { RequestOptions } from './pending-request';
import { readToolList } from './tool-list';

const LABELS_META_KEY = 'permitry/labels';

const PROTOCOL_HEADER =
  /^(accept(-encoding)?|content-type|last-event-id|mcp-(session-id|protocol-version|method|name|param-.*))$/;
const MAX_ROUNDS = 10;

export class McpSession implements Session<never> {
  readonly #channels: ChannelPool;
  readonly #host: string;

  constructor(private readonly link: Link<EndpointSettings, EndpointSecret>) {
    const { url, headers } = openEndpoint(link.settings, link.secret);
    const { grant, egress, limits } = link;
    const ownHeaders = Object.entries({ 'user-agent': 'Permitry', ...headers }).filter(
      ([name]) => !PROTOCOL_HEADER.test(name) && !(grant && name === 'authorization'),
    );
    this.#host = url.host;
    this.#channels = new ChannelPool(
      {
        place: placeOf(url),
        headers: ownHeaders.flat(),
        grant,
        dispatcher: egress.dispatcher,
        maxBytes: limits.resultBytes,
      },
      limits.testMs,
      link.connectionId === undefined ? undefined : () => link.announceChange(),
    );
  }

  /** Some servers ask for the credential only after the handshake, so this reads a page of tools too. */
  async test(signal: AbortSignal): Promise<void> {
    await this.#listPage(undefined, this.#cancellationOf(signal));
  }

  async discover(signal: AbortSignal): Promise<Discovery<never>> {
    const cancellation = this.#cancellationOf(signal);
    const tools = await readToolList((cursor) => this.#listPage(cursor, cancellation), this.link.limits);
    return { ...tools, systemName: this.#channels.greeted?.serverName };
  }

  async call(operation: OperationDefinition<never>, request: CallRequest): Promise<CallResult> {
    let state: string | undefined;
    for (let round = 1; ; round++) {
      const reply = await this.#ask(request.callerId, request, (channel) =>
        callTool(channel, operation, request, state),
      );
      const plain = plainResult(reply);
      if (plain) return plain;
      state = request.access === 'read' && round < MAX_ROUNDS ? stateToContinueFrom(reply) : undefined;
      if (state === undefined) return reply.finished ?? repairedResult(reply);
      await request.recheck();
    }
  }

  stopListening(): void {
    this.#channels.stopListening();
  }

  close(): Promise<void> {
    return this.#channels.close();
  }

  async #listPage(cursor: string | undefined, cancellation: Cancellation): Promise<unknown> {
    const { result, error } = await this.#ask(OURSELVES, { cancellation }, (channel) => {
      const id = nextRequestId();
      return channel.request(
        id,
        channel.headersFor('tools/list'),
        channel.describe(id, 'tools/list', { cursor }),
        { cancellation },
      );
    });
    if (!error) return result;
    if (error.code === -32601 && cursor === undefined && !this.#channels.greeted?.offersTools)
      return { tools: [] };
    throw new PermitryError(
      'upstream_error',
      `${this.#host} would not list its tools (error ${error.code}).${quote(error.message)}`,
    );
  }

  /** Sends on the caller's channel, and tries each remedy once. A write that may have run offers none. */
  async #ask(
    caller: Caller,
    options: RequestOptions,
    send: (channel: Channel) => Promise<Reply>,
  ): Promise<Reply> {
    let tried: Remedy[] | undefined;
    for (;;) {
      try {
        const ready = this.#channels.ready(caller);
        const channel = ready ?? (await untilCancelled(this.#channels.open(caller), options.cancellation));
        if (!ready || tried) await options.recheck?.();
        const reply = await send(channel);
        if (!reply.error || !channel.hasSession || !saysSessionIsLost(reply.error)) return reply;
        // Said in an ordinary reply, this does not prove that a write did not run.
        void channel.retire();
        if (options.access === 'write' || tried?.includes('new session')) return reply;
        (tried ??= []).push('new session');
      } catch (error) {
        const remedy = error instanceof Failure ? error.remedy : undefined;
        if (!remedy || tried?.includes(remedy)) throw error;
        (tried ??= []).push(remedy);
      }
    }
  }

  #cancellationOf(signal: AbortSignal): Cancellation {
    return Cancellation.following(signal, () => describeNetworkError(signal.reason, this.#host));
  }
}

function callTool(
  channel: Channel,
  operation: OperationDefinition,
  request: CallRequest,
  state: string | undefined,
): Promise<Reply> {
  const id = nextRequestId();
  let meta = channel.envelope;
  if (request.onProgress) meta += `${meta && ','}"progressToken":${id}`;
  if (request.labels) meta += `${meta && ','}"${LABELS_META_KEY}":${JSON.stringify(request.labels)}`;
  let params = `"name":${JSON.stringify(operation.name)},"arguments":${request.argumentsJson}`;
  if (meta) params += `,"_meta":{${meta}}`;
  if (state !== undefined) params += `,"requestState":${JSON.stringify(state)}`;
  const headers = channel.headersFor('tools/call');
  if (channel.isModern)
    headers.push(
      'mcp-name',
      encodeHeaderValue(operation.name),
      ...parameterHeaders(operation.inputSchema, request.arguments).flat(),
    );
  return channel.request(
    id,
    headers,
    `{"jsonrpc":"2.0","id":${id},"method":"tools/call","params":{${params}}}`,
    request,
  );
}

/** The handshake goes on for whoever else waits for it. */
function untilCancelled<T>(work: Promise<T>, cancellation: Cancellation): Promise<T> {
  return new Promise((resolve, reject) => {
    cancellation.onCancel(reject);
    work.then(resolve, reject);
  });
}
