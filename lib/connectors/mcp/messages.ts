import { isJsonObject, type JsonObject, parseJson } from '@/lib/rules/json';
import type { CallResult } from '../connector';

export interface RpcError {
  code: number;
  message: string;
  data?: unknown;
  /** It carries the request's id, so the server read the request. */
  isAnswer: boolean;
}

/** A server's answer to one request. */
export interface Reply {
  result?: unknown;
  /** The result as the server wrote it, on one line. When present, `result` may hold rounded numbers. */
  resultText?: string;
  error?: RpcError;
  /** A large reply to a call, which another thread has made into its result. */
  finished?: CallResult;
  /** Something that the server asked for along the way and was refused, such as `sampling/createMessage`. */
  refused?: string;
}

/** The messages in a body or an event: one, a batch, or none when it is not JSON-RPC. */
export function readMessages(text: string): JsonObject[] {
  try {
    const parsed = parseJson(text);
    return (Array.isArray(parsed) ? parsed : [parsed]).filter(isJsonObject);
  } catch {
    return [];
  }
}

/** Careless servers write `"error": null` beside a result, or an error that is only a string. */
export function readReply(message: JsonObject): Reply | undefined {
  const { error, id } = message;
  if (error === undefined || error === null)
    return 'result' in message ? { result: message.result } : undefined;
  if (id === undefined && message.jsonrpc === undefined) return undefined;
  const fields = isJsonObject(error) ? error : { message: error };
  return {
    error: {
      code: typeof fields.code === 'number' ? fields.code : -32603,
      message: typeof fields.message === 'string' ? fields.message : 'No message was given',
      data: fields.data,
      isAnswer: id !== undefined && id !== null && Number.isInteger(Number(id)),
    },
  };
}

/**
 * Cuts the result out of the two layouts that the SDKs write, so that it can be passed on without being
 * serialised again. That the cut parses proves that it is exactly one value.
 */
export function sliceReply(body: string, id: number): Reply | undefined {
  const text = body.trimEnd();
  let resultText: string;
  if (text.startsWith('{"result":')) {
    const tail = `,"jsonrpc":"2.0","id":${id}}`;
    if (!text.endsWith(tail)) return undefined;
    resultText = text.slice('{"result":'.length, -tail.length);
  } else {
    const head = `{"jsonrpc":"2.0","id":${id},"result":`;
    if (!text.startsWith(head) || !text.endsWith('}')) return undefined;
    resultText = text.slice(head.length, -1);
  }
  if (resultText.includes('\n') || resultText.includes('\r')) return undefined;
  try {
    return { result: JSON.parse(resultText), resultText };
  } catch {
    return undefined;
  }
}
