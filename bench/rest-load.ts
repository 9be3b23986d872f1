// The harness's load client speaks only MCP. This is the same closed loop over REST, with the same options.
// It is as heavy as that one, since a faster client fills each turn of the server's loop and so lowers its cost.
import { Agent, request } from 'node:http';
import { parseArgs } from 'node:util';
import { type Measured, median, usageOf } from './harness';

const text = (fallback: string) => ({ type: 'string', default: fallback }) as const;
const { values: options } = parseArgs({
  options: {
    url: text(''),
    header: text(''),
    tool: text('echo'),
    args: text('{"text":"hello-{{n}}-end"}'),
    expect: text('hello-{{n}}-end'),
    concurrency: text('1'),
    seconds: text('10'),
    warmup: text('5'),
    pid: text(''),
  },
});

const url = `${new URL(options.url).origin}/api/v1/tools/${options.tool}`;
const [name = '', value] = options.header.split(': ');
const headers = { [name]: value, 'content-type': 'application/json', accept: 'application/json' };
const agents = Array.from(
  { length: Number(options.concurrency) },
  () => new Agent({ keepAlive: true, maxSockets: 1 }),
);
let sequence = 0;

const post = (agent: Agent, body: string) =>
  new Promise<string>((resolve, reject) => {
    const outgoing = request(url, { method: 'POST', agent, headers, timeout: 30_000 }, (response) => {
      const chunks: Buffer[] = [];
      response.on('data', (chunk: Buffer) => chunks.push(chunk));
      response.on('error', reject).on('end', () => resolve(Buffer.concat(chunks).toString()));
    });
    outgoing.on('timeout', () => outgoing.destroy(new Error('Timed out.'))).on('error', reject);
    outgoing.end(body);
  });

async function runFor(seconds: number): Promise<number[]> {
  const latencies: number[] = [];
  const end = performance.now() + seconds * 1000;
  async function loop(agent: Agent) {
    for (let sent = performance.now(); sent < end; sent = performance.now()) {
      const n = String(++sequence);
      const reply = await post(agent, JSON.stringify(JSON.parse(options.args.replaceAll('{{n}}', n))));
      const { content, isError } = JSON.parse(reply) as { content?: unknown; isError?: boolean };
      if (isError || !JSON.stringify(content ?? '').includes(options.expect.replaceAll('{{n}}', n)))
        throw new Error(`Wrong reply: ${reply.slice(0, 300)}`);
      latencies.push(performance.now() - sent);
    }
  }
  await Promise.all(agents.map(loop));
  return latencies;
}

await runFor(Number(options.warmup));
const before = await usageOf(Number(options.pid));
const latencies = await runFor(Number(options.seconds));
const after = await usageOf(Number(options.pid));
for (const agent of agents) agent.destroy();

const measured: Measured = {
  calls: latencies.length,
  callsPerSecond: latencies.length / Number(options.seconds),
  p50Ms: median(latencies),
  cpuUsPerCall: (after.cpuUs - before.cpuUs) / latencies.length,
  rssMb: after.rssMb,
};
console.log(JSON.stringify(measured));
