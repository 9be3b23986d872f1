import {
  CallToolRequestParamsSchema,
  ClientCapabilitiesSchema,
  ImplementationSchema,
  JSONRPCRequestSchema,
} from '@modelcontextprotocol/core';
import {
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  PROTOCOL_VERSION_META_KEY,
  type RequestId,
  SUPPORTED_PROTOCOL_VERSIONS,
} from '@modelcontextprotocol/server';
import { z } from 'zod';
import { versionOf } from '@/lib/gateway/decide';
import type { AgentCaller } from '@/lib/gateway/identities';
import type { Policy } from '@/lib/gateway/policy/policy';
import type { JsonObject } from '@/lib/rules/json';
import { decodeHeaderValue, parameterHeaders } from '@/lib/rules/mcp-headers';
import type { Exchange } from '../exchange/exchange';

const STATELESS_REVISION = '2026-07-28';

// The SDK's own schemas, compiled because every call passes them.
const rpcRequest = z.compile(JSONRPCRequestSchema);
const callParams = z.compile(CallToolRequestParamsSchema);
const capabilities = z.compile(ClientCapabilitiesSchema);
const clientInfo = z.compile(ImplementationSchema.optional());

interface Envelope {
  id: RequestId;
  /** The 2026-07-28 revision, which has no handshake and marks its results. */
  stateless: boolean;
}

export type ListRequest = Envelope & { method: 'tools/list' };
export type CallRequest = Envelope & {
  method: 'tools/call';
  name: string;
  arguments: JsonObject;
  progressToken: string | number | undefined;
};

/**
 * Recognises a well-formed `tools/call` or `tools/list`, which we answer ourselves. Anything else, a
 * malformed one included, goes to the SDK, so the protocol's many ways to say no are written only there.
 */
export function readPlainRequest(
  exchange: Exchange,
  message: unknown,
): ListRequest | CallRequest | undefined {
  if (!z.validate(rpcRequest, message)) return undefined;
  const { id, method, params } = message;
  if (method !== 'tools/call' && method !== 'tools/list') return undefined;

  const version = exchange.header('mcp-protocol-version');
  const meta = params?._meta;
  const stateless = version === STATELESS_REVISION;
  const agrees = stateless
    ? meta?.[PROTOCOL_VERSION_META_KEY] === version &&
      exchange.header('mcp-method') === method &&
      z.validate(capabilities, meta[CLIENT_CAPABILITIES_META_KEY]) &&
      z.validate(clientInfo, meta[CLIENT_INFO_META_KEY])
    : meta?.[PROTOCOL_VERSION_META_KEY] === undefined &&
      (!version || SUPPORTED_PROTOCOL_VERSIONS.includes(version));
  if (!agrees) return undefined;

  if (method === 'tools/list') return { method, id, stateless };
  if (!z.validate(callParams, params)) return undefined;
  if (stateless && decodeHeaderValue(exchange.header('mcp-name')) !== params.name) return undefined;
  return {
    method,
    id,
    stateless,
    name: params.name,
    arguments: params.arguments ?? {},
    progressToken: meta?.progressToken,
  };
}

/** The first `Mcp-Param-*` header that disagrees with the arguments. A tool that is not assigned gives nothing away. */
export function mismatchedParameterHeader(
  policy: Policy,
  caller: AgentCaller,
  exchange: Exchange,
  request: CallRequest,
): string | undefined {
  const operation = policy.operations.byName.get(request.name);
  if (!operation || !versionOf(policy, caller)?.assignments.has(operation.id)) return undefined;
  return parameterHeaders(operation.definition.inputSchema, request.arguments).find(
    ([header, value]) => decodeHeaderValue(exchange.header(header)) !== decodeHeaderValue(value),
  )?.[0];
}
