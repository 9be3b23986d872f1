import { startMcpUpstream, textResult, tool, writeTool } from '@/testing/mcp-upstream';
import { restClient } from '@/testing/rest-client';
import type { Product } from './product';

/** It would load, run and navigate, were it ever taken for markup. */
export const MARKUP = '<img data-planted src=x onerror=alert(1)></script><a data-planted href=/x>x</a>';

const LONG_WORD = 'Reconciliation_'.repeat(6);

const described = { type: 'string', description: MARKUP };
const planted = tool(MARKUP, {
  description: MARKUP,
  inputSchema: { type: 'object', properties: { text: described, [MARKUP]: described } },
  run: () => textResult(MARKUP),
});

/** Gives every page something to show: the example, a hostile server, and one of each thing that needs attention. */
export async function populate(product: Product) {
  const admin = restClient(product.url, product.adminKey);
  const example = await admin.ok('POST', '/example', {});
  const tools = [planted, writeTool('send_message'), tool('read_thread'), tool('list_channels')];
  const upstream = await startMcpUpstream({ tools });
  const { slug } = await admin.ok('POST', '/connections', {
    type: 'mcp',
    name: 'Team chat',
    url: upstream.url,
  });
  const operations = await admin.operationsOf(slug);
  const hostile = operations[MARKUP];
  const agent = await admin.agentWith(Object.values(operations), {
    narrowing: { [operations.send_message.id]: { text: { oneOf: ['Done', 'Late'] } } },
  });
  await admin.ok('PATCH', `/agents/${agent.slug}`, { name: LONG_WORD, description: LONG_WORD.repeat(3) });
  await admin.ok('PATCH', `/operations/${operations.send_message.id}/controls`, { askEachTime: true });
  await admin.ok('PATCH', `/operations/${operations.list_channels.id}`, { enabled: false });

  await agent.call(hostile.toolName, { text: MARKUP });
  await agent.call(operations.send_message.toolName, { text: 'Done' });
  const refused = await agent.call(operations.list_channels.toolName, { text: MARKUP });

  await upstream.setTools([
    { ...planted, description: `${MARKUP} Changed.` },
    tools[1],
    writeTool('read_thread'),
    tools[3],
  ]);
  await admin.ok('POST', `/connections/${slug}/discover`, {});
  const { items: functions } = await admin.ok('GET', '/functions');
  return {
    connection: slug,
    agent: agent.slug,
    exampleAgent: example.agent,
    function: functions[0].slug,
    hostileId: hostile.id,
    refusedCallId: refused.body.error.callId,
    close: () => upstream.close(),
  };
}
