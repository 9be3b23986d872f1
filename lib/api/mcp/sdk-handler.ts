import { createMcpHandler, INVALID_REQUEST, ProtocolError, Server } from '@modelcontextprotocol/server';
import type { Gateway } from '@/lib/gateway/gateway';
import type { AgentCaller } from '@/lib/gateway/identities';
import { scriptOf } from '@/lib/gateway/script';
import { SERVER_INFO } from './replies';

function refuseMixedRevisions(): never {
  throw new ProtocolError(
    INVALID_REQUEST,
    'The headers and the _meta of this request name different protocol revisions. Send the same in both.',
  );
}

/** The SDK's stock handler for one request: the handshake, every other method, and every rejection. */
export function sdkHandlerFor(gateway: Gateway, caller: AgentCaller) {
  return createMcpHandler(() => {
    const { instructions } = scriptOf(gateway.policy, caller);
    const server = new Server(SERVER_INFO, { instructions, capabilities: { tools: { listChanged: true } } });
    // A well-formed one never comes here. With these in place, the SDK says what is wrong with the others.
    server.setRequestHandler('tools/list', refuseMixedRevisions);
    server.setRequestHandler('tools/call', refuseMixedRevisions);
    return server;
  });
}
