'use client';

import type { Data } from '@/components/bridge';
import { CodeBlock, Tabs } from '@/components/ui';
import { LatestCall } from './latest-call';

const json = (value: unknown) => JSON.stringify(value, null, 2);

function setUps({ slug, gatewayUrl, exampleTool }: Data<'getAgent'>, key: string) {
  const url = `${gatewayUrl}/api/mcp`;
  const headers = { Authorization: `Bearer ${key}` };
  const header = `"Authorization: Bearer ${key}"`;
  return [
    {
      label: 'Claude Code',
      title: 'In a terminal',
      code: `claude mcp add --transport http ${slug} ${url} --header ${header}`,
    },
    {
      label: 'Cursor',
      title: '~/.cursor/mcp.json',
      code: json({ mcpServers: { [slug]: { url, headers } } }),
    },
    {
      label: 'VS Code',
      title: 'mcp.json (run “MCP: Open User Configuration”)',
      code: json({ servers: { [slug]: { type: 'http', url, headers } } }),
    },
    {
      label: 'MCP SDK',
      title: 'npm install @modelcontextprotocol/client',
      code: `import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';

const client = new Client({ name: '${slug}', version: '1.0.0' });
await client.connect(
  new StreamableHTTPClientTransport(new URL('${url}'), {
    requestInit: { headers: { Authorization: 'Bearer ${key}' } },
  }),
);
console.log(await client.listTools());
await client.close();`,
    },
    {
      label: 'curl',
      title: exampleTool
        ? 'List the tools, then call one'
        : 'List the tools, then fill in a name and its arguments',
      code: `curl ${gatewayUrl}/api/v1/tools -H ${header}

curl ${gatewayUrl}/api/v1/tools/${exampleTool ?? 'TOOL_NAME'} -H ${header} \\
  -H "Content-Type: application/json" -d '{}'`,
    },
  ];
}

/** Copyable set-up for each client. It holds the real key only while that key is being shown once. */
export function ConnectPanel({
  agent,
  agentKey = 'YOUR_AGENT_KEY',
}: {
  agent: Data<'getAgent'>;
  agentKey?: string;
}) {
  return (
    <div className="flex flex-col gap-4">
      <Tabs
        label="Client"
        tabs={setUps(agent, agentKey).map(({ label, title, code }) => ({
          value: label.replace(' ', '-'),
          label,
          content: <CodeBlock wrap title={title} code={code} />,
        }))}
      />
      <LatestCall slug={agent.slug} />
    </div>
  );
}
