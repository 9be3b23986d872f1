import { randomUUID } from 'node:crypto';
import {
  INVALID_REQUEST,
  isInitializeRequest,
  isJsonContentType,
  isJSONRPCRequest,
  isSpecType,
  PARSE_ERROR,
  type RequestId,
} from '@modelcontextprotocol/server';
import type { Progress } from '@/lib/connectors/connector';
import type { AgentCaller } from '@/lib/gateway/identities';
import { invoke } from '@/lib/gateway/invoke';
import { Cancellation } from '@/lib/platform/cancellation';
import { InFlight } from '@/lib/platform/in-flight';
import { PermitryError } from '@/lib/rules/errors';
import { explainFailure } from '@/lib/use-case/failures';
import type { Services } from '@/lib/use-case/services';
import { cancelledByCaller, stopWhenAbandoned } from '../agent/abandon';
import { readRequest } from '../agent/read-request';
import type { Exchange, Stream } from '../exchange/exchange';
import { parseBody } from '../http';
import { answerBatch } from './batch';
import { ListWatchers } from './list-watchers';
import { requireOwnOrigin } from './origin';
import { type CallRequest, mismatchedParameterHeader, readPlainRequest } from './plain-request';
import { callReply, errorReply, failureResult, listReply, protocolCodeOf, toEvent } from './replies';
import { sdkHandlerFor } from './sdk-handler';

const KEEP_ALIVE_MS = 25_000;
const CANCEL_CHANNEL = 'cancel_call';
const HEADER_MISMATCH = -32020;
const LONGEST_NOTIFY = 1000;
const LIST_CHANGED = toEvent('{"jsonrpc":"2.0","method":"notifications/tools/list_changed"}');

/** Clients that share a key reuse request ids, so the session id that we hand out tells them apart. It holds no state. */
const callName = (exchange: Exchange, caller: AgentCaller, id: RequestId) =>
  `${caller.keyId} ${exchange.header('mcp-session-id')} ${id}`;

/** Streamable HTTP at `/api/mcp`, for every supported revision. */
export class McpEndpoint {
  readonly #watchers: ListWatchers;
  readonly #cancellable = new InFlight<{ name: string; cancellation: Cancellation }>();

  constructor(private readonly services: Services) {
    this.#watchers = new ListWatchers(services);
    services.database.listen(CANCEL_CHANNEL, (name) => void this.#cancelHere(name));
  }

  async serve(exchange: Exchange, caller: AgentCaller): Promise<void> {
    requireOwnOrigin(exchange.header('origin'), this.services.config.publicUrl);
    if (exchange.method === 'GET') return this.#openStream(exchange, caller);
    if (exchange.method === 'DELETE')
      throw new PermitryError('method_not_allowed', 'Permitry keeps no session, so there is none to end.');

    const type = exchange.header('content-type');
    if (type !== 'application/json' && !isJsonContentType(type)) {
      return exchange.send(
        415,
        errorReply(null, INVALID_REQUEST, 'Send the request as "Content-Type: application/json".'),
      );
    }
    const { gateway, log } = this.services;
    let message: unknown;
    try {
      message = await readRequest(this.services, exchange, parseBody);
    } catch (thrown) {
      const error = explainFailure(thrown, log);
      if (error.code === 'unauthorized' || error.code === 'unavailable') throw error;
      return exchange.send(
        error.status,
        errorReply(null, error.status === 400 ? PARSE_ERROR : INVALID_REQUEST, error.message),
      );
    }

    const request = readPlainRequest(exchange, message);
    if (request?.method === 'tools/call') return this.#call(exchange, caller, request);
    if (request) return exchange.send(200, listReply(request, gateway.toolLists.of(caller.agentId)));
    if (!Array.isArray(message)) return exchange.sendResponse(await this.#askSdk(exchange, caller, message));
    await answerBatch(exchange, message, {
      mostLength: this.services.config.limits.resultBytes,
      ours: async (each) =>
        each.method === 'tools/call'
          ? this.#replyTo(exchange, caller, each)
          : listReply(each, gateway.toolLists.of(caller.agentId)).join(''),
      sdk: (others) => this.#askSdk(exchange, caller, others),
    });
  }

  endStreams(): void {
    this.#watchers.endAll();
  }

  async #call(exchange: Exchange, caller: AgentCaller, request: CallRequest): Promise<void> {
    const { id, stateless, progressToken } = request;
    const mismatch =
      stateless && mismatchedParameterHeader(this.services.gateway.policy, caller, exchange, request);
    if (mismatch) {
      const problem = `The ${mismatch} header is missing or disagrees with the arguments. List the tools again.`;
      return exchange.send(400, errorReply(id, HEADER_MISMATCH, problem));
    }

    let stream: Stream | undefined;
    let isAnswered = false;
    const onProgress =
      progressToken === undefined || !exchange.header('accept')?.includes('text/event-stream')
        ? undefined
        : (progress: Progress) => {
            if (isAnswered) return;
            const params = { ...progress, progressToken };
            stream ??= exchange.openEventStream();
            stream.offer(
              toEvent(JSON.stringify({ jsonrpc: '2.0', method: 'notifications/progress', params })),
            );
          };
    const reply = await this.#replyTo(exchange, caller, request, onProgress);
    isAnswered = true;
    if (stream) stream.end(toEvent(reply));
    else exchange.send(200, reply);
  }

  /** Never rejects. */
  async #replyTo(
    exchange: Exchange,
    caller: AgentCaller,
    { id, stateless, name: toolName, arguments: values }: CallRequest,
    onProgress?: (progress: Progress) => void,
  ): Promise<string> {
    const { gateway, log } = this.services;
    const cancellation = new Cancellation();
    let slot: number | undefined;
    // In the stateless revision, closing the connection is how a client cancels.
    if (stateless) exchange.onAbandoned(() => cancellation.cancel(cancelledByCaller()));
    else {
      stopWhenAbandoned(gateway, exchange, caller, toolName, cancellation);
      slot = this.#cancellable.add({ name: callName(exchange, caller, id), cancellation });
    }
    try {
      const result = await invoke(gateway, { caller, toolName, arguments: values, cancellation, onProgress });
      return callReply(id, stateless, result.json);
    } catch (thrown) {
      const error = explainFailure(thrown, log);
      const code = protocolCodeOf(error);
      return code ? errorReply(id, code, error.message) : callReply(id, stateless, failureResult(error));
    } finally {
      if (slot !== undefined) this.#cancellable.remove(slot);
    }
  }

  /** The stream on which clients of the revisions before 2026-07-28 hear that their list changed. */
  #openStream(exchange: Exchange, caller: AgentCaller): void {
    if (!exchange.header('accept')?.includes('text/event-stream')) {
      throw new PermitryError(
        'method_not_allowed',
        'This is an MCP endpoint. Add its address to an MCP client, which will POST to it.',
      );
    }
    const end = () => {
      clearInterval(keepAlive);
      unwatch();
      stream.end();
    };
    const unwatch = this.#watchers.watch(caller, { changed: () => stream.offer(LIST_CHANGED), end });
    const stream = exchange.openEventStream();
    const keepAlive = setInterval(() => stream.offer(':\n\n'), KEEP_ALIVE_MS);
    exchange.onAbandoned(end);
  }

  async #askSdk(exchange: Exchange, caller: AgentCaller, message: unknown): Promise<Response> {
    const { config, gateway } = this.services;
    if (isSpecType.CancelledNotification(message) && message.params.requestId !== undefined) {
      await this.#cancel(callName(exchange, caller, message.params.requestId));
    }
    const handler = sdkHandlerFor(gateway, caller);
    const abandoned = new AbortController();
    exchange.onAbandoned(() => abandoned.abort());
    const headers = new Headers(exchange.headers());
    // The SDK insists on both, where a plain HTTP client sends neither.
    headers.set('accept', 'application/json, text/event-stream');
    const request = new Request(`${config.publicUrl}/api/mcp`, {
      method: 'POST',
      headers,
      signal: abandoned.signal,
    });
    const response = await handler.fetch(request, { parsedBody: message });

    if (response.ok && isInitializeRequest(message)) response.headers.set('mcp-session-id', randomUUID());
    if (isJSONRPCRequest(message) && message.method === 'subscriptions/listen' && response.ok) {
      const listeners = { changed: () => handler.notify.toolsChanged(), end: () => void handler.close() };
      exchange.onAbandoned(this.#watchers.watch(caller, listeners));
    }
    return response;
  }

  async #cancel(name: string): Promise<void> {
    if (this.#cancelHere(name) || name.length >= LONGEST_NOTIFY) return;
    // Another replica may hold the call.
    await this.services.database.notify(CANCEL_CHANNEL, name);
  }

  #cancelHere(name: string): boolean {
    const call = this.#cancellable.find((candidate) => candidate.name === name);
    call?.cancellation.cancel(cancelledByCaller());
    return call !== undefined;
  }
}
