import { asText, isJsonObject, type JsonObject, parseJson, stringifyJson } from '@/lib/rules/json';
import type { CallResult } from '../connector';
import { errorResult } from '../results';
import type { Reply, RpcError } from './messages';

const URL_ELICITATION_REQUIRED = -32042;
const MISSING_CLIENT_CAPABILITY = -32021;
const PROTOCOL_META = 'io.modelcontextprotocol/';

const cannotProvide = (asked: string) =>
  `This tool asked its caller for something (${asked}) that Permitry does not pass on: agents get tools only, with no sampling, elicitation or roots. Give what it needs as arguments, or use another tool.`;

/** The usual result, which holds only text, passed on as the server wrote it. */
export function plainResult({ result, resultText, refused }: Reply): CallResult | undefined {
  if (refused !== undefined || !isJsonObject(result) || !Array.isArray(result.content)) return undefined;
  for (const key in result) {
    const isExpected =
      key === 'content' ||
      (key === 'isError' && typeof result.isError === 'boolean') ||
      (key === 'structuredContent' && isJsonObject(result.structuredContent));
    if (!isExpected) return undefined;
  }
  if (!result.content.every(isPlainText)) return undefined;
  return { json: resultText ?? stringifyJson(result), isError: result.isError === true };
}

function isPlainText(block: unknown): boolean {
  if (!isJsonObject(block) || block.type !== 'text' || typeof block.text !== 'string') return false;
  return block.annotations === undefined && block._meta === undefined;
}

/** Any other reply, as a result that every client accepts. Nothing that the server sent for the caller is lost. */
export async function repairedResult(reply: Reply): Promise<CallResult> {
  if (reply.error) return errorResult(describeError(reply.error, reply.refused));
  const sent = reply.resultText === undefined ? reply.result : parseJson(reply.resultText);
  const fields = isJsonObject(sent) ? sent : { content: sent };
  const { resultType, content, structuredContent, isError: flag, _meta, ...others } = fields;
  if (resultType === 'input_required') return errorResult(cannotProvide(requestedInputs(fields)));
  if ((resultType ?? 'complete') !== 'complete' || (isJsonObject(others.task) && content === undefined))
    return errorResult(
      'The server started this call as a background task, which Permitry does not follow. It may still run there.',
    );

  const { isCallToolResult } = await import('./handshake');
  const blocks = [content ?? []].flat().map((block: unknown) => {
    const cleaned = withoutNulls(block);
    return isPlainText(cleaned) || isCallToolResult({ content: [cleaned] }) ? cleaned : textBlock(block);
  });
  const data =
    structuredContent ?? (content === undefined && Object.keys(others).length > 0 ? others : undefined);
  // Older revisions allow only an object as structured content.
  if (data !== undefined && blocks.length === 0 && (content === undefined || !isJsonObject(data)))
    blocks.push(textBlock(data));
  const isError = flag === true || flag === 'true';
  if (isError && reply.refused) blocks.push(textBlock(cannotProvide(reply.refused)));
  const meta = Object.entries(isJsonObject(_meta) ? _meta : {}).filter(
    ([key]) => !key.startsWith(PROTOCOL_META) && key !== 'progressToken',
  );
  const result = {
    content: blocks,
    ...(isJsonObject(structuredContent) && { structuredContent }),
    ...(flag !== undefined && flag !== null && { isError }),
    ...(meta.length > 0 && { _meta: Object.fromEntries(meta) }),
  };
  return { json: stringifyJson(result), isError };
}

/** From 2026-07-28 a server may ask for nothing but to be called again with its state. */
export function stateToContinueFrom({ result }: Reply): string | undefined {
  if (
    !isJsonObject(result) ||
    result.resultType !== 'input_required' ||
    typeof result.requestState !== 'string'
  )
    return undefined;
  return Object.keys(result.inputRequests ?? {}).length === 0 ? result.requestState : undefined;
}

const textBlock = (value: unknown) => ({ type: 'text', text: asText(value) });

/** Some servers write null for each field that they leave out. */
function withoutNulls(block: unknown): unknown {
  if (!isJsonObject(block)) return block;
  const entries = Object.entries(block).filter(([, value]) => value !== null);
  return Object.fromEntries(
    entries.map(([key, value]) => [
      key,
      key === 'resource' || key === 'annotations' ? withoutNulls(value) : value,
    ]),
  );
}

function describeError({ code, message, data }: RpcError, refused: string | undefined): string {
  const details = data === undefined || data === null ? '' : ` Details: ${stringifyJson(data)}`;
  const asked =
    code === URL_ELICITATION_REQUIRED || code === MISSING_CLIENT_CAPABILITY
      ? 'input from a person or a model'
      : refused;
  return `The server answered with error ${code}: ${message}${details}${asked ? `\n${cannotProvide(asked)}` : ''}`;
}

function requestedInputs({ inputRequests }: JsonObject): string {
  const methods = Object.values(isJsonObject(inputRequests) ? inputRequests : {}).map(
    (request) => isJsonObject(request) && request.method,
  );
  return [...new Set(methods.filter((method) => typeof method === 'string'))].join(', ') || 'a further round';
}
