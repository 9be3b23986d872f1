import { INVALID_REQUEST } from '@modelcontextprotocol/server';
import { PermitryError } from '@/lib/rules/errors';
import type { Exchange } from '../exchange/exchange';
import { type CallRequest, type ListRequest, readPlainRequest } from './plain-request';
import { callReply, errorReply, failureResult, toEvent } from './replies';

/** The SDK's own limit, past which it refuses the batch. */
const MOST_MESSAGES = 100;

interface Answerers {
  /** How long all the replies may be together. */
  mostLength: number;
  ours(request: CallRequest | ListRequest): Promise<string>;
  sdk(messages: unknown[]): Promise<Response>;
}

const DROPPED = 'was dropped, because the results of one batch must fit the result limit together.';

function overflowReply({ id, method }: CallRequest | ListRequest): string {
  if (method === 'tools/list')
    return errorReply(id, INVALID_REQUEST, `The list ${DROPPED} Ask for it alone.`);
  const message = `The call was made, so do not repeat a write. Its result ${DROPPED} Send large calls one at a time.`;
  return callReply(id, false, failureResult(new PermitryError('result_too_large', message)));
}

/** A JSON-RPC batch, which the 2025-03-26 revision allows. Each message is answered as it would be alone. */
export async function answerBatch(exchange: Exchange, messages: unknown[], by: Answerers): Promise<void> {
  const read =
    messages.length > MOST_MESSAGES ? [] : messages.map((each) => readPlainRequest(exchange, each));
  const requests = read.flatMap((request) => (request && !request.stateless ? request : []));
  if (requests.length === 0) return exchange.sendResponse(await by.sdk(messages));

  const others = messages.filter((_, index) => !read[index]);
  const response = others.length > 0 ? await by.sdk(others) : new Response();
  if (!response.ok) return exchange.sendResponse(response);

  let length = 0;
  const events = requests.map(async (request) => {
    const reply = await by.ours(request);
    if (length + reply.length > by.mostLength) return toEvent(overflowReply(request));
    length += reply.length;
    return toEvent(reply);
  });
  const text = (await Promise.all([response.text(), ...events])).join('');
  exchange.openEventStream().end(text);
}
