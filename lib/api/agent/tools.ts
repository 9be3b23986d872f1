import { z } from 'zod';
import type { AgentCaller } from '@/lib/gateway/identities';
import { invoke } from '@/lib/gateway/invoke';
import { scriptOf } from '@/lib/gateway/script';
import { Cancellation } from '@/lib/platform/cancellation';
import { pageInput, toPage } from '@/lib/use-case/paging';
import { parseInput } from '@/lib/use-case/parse-input';
import type { Services } from '@/lib/use-case/services';
import type { Exchange } from '../exchange/exchange';
import { parseObjectBody } from '../http';
import { stopWhenAbandoned } from './abandon';
import { readRequest } from './read-request';

const page = z.object(pageInput);

/** The whole list, unless a page is asked for. */
export function sendTools({ gateway }: Services, exchange: Exchange, caller: AgentCaller): void {
  if (!exchange.query)
    return exchange.send(200, ['{"items":', gateway.toolLists.of(caller.agentId), ',"nextCursor":null}']);
  const { limit, cursor = '' } = parseInput(page, Object.fromEntries(new URLSearchParams(exchange.query)));
  const rest = gateway.toolLists.shownTo(caller.agentId).filter((tool) => tool.name > cursor);
  exchange.send(200, JSON.stringify(toPage(rest, limit, (tool) => tool.name)));
}

export function sendScript({ gateway }: Services, exchange: Exchange, caller: AgentCaller): void {
  const { steps, instructions = null } = scriptOf(gateway.policy, caller);
  exchange.send(200, JSON.stringify({ steps, instructions }));
}

export async function callTool(
  services: Services,
  exchange: Exchange,
  caller: AgentCaller,
  toolName: string,
): Promise<void> {
  const { gateway } = services;
  const values = await readRequest(services, exchange, parseObjectBody);
  const cancellation = new Cancellation();
  stopWhenAbandoned(gateway, exchange, caller, toolName, cancellation);
  const { json, callId } = await invoke(gateway, { caller, toolName, arguments: values, cancellation });
  exchange.send(200, json, { 'permitry-call-id': callId });
}
