import { request } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { freshEmbedded } from '../database';
import { byForm, report } from './form';
import { connect, costOf, startServer, times } from './support';
import { MB, startUnrulyUpstream } from './upstream';

const CALL_MS = byForm(1500, 10_000);
const CALLS = byForm(10, 100);
/** Above what the collector lets build up, and below what these faults would take if nothing bounded them. */
const MOST_MB = 900;
const MOST_STALL_MS = 1000;
let database, server, unruly, calm, agent, bystander;

async function restart(callMs: number) {
  await server?.stop('SIGKILL');
  server = await startServer({
    ...database.env,
    PORT: server ? new URL(server.admin.url).port : '0',
    PERMITRY_CALL_TIMEOUT_MS: String(callMs),
    PERMITRY_QUEUE_TIMEOUT_MS: '1',
  });
}

beforeAll(async () => {
  database = await freshEmbedded();
  await restart(CALL_MS);
  [unruly, calm] = await times(2, () => startUnrulyUpstream());
  agent = await connect(server.admin, unruly, 'unruly');
  bystander = await connect(server.admin, calm, 'calm');
});
afterAll(async () => {
  await server.stop('SIGKILL');
  await Promise.all([unruly.close(), calm.close(), database.remove()]);
});

async function expectBounded<T>(work: () => Promise<T>): Promise<T> {
  const { result, grewMb, stallMs, figures } = await costOf(server.pid, work, () =>
    bystander.call('calm_read'),
  );
  report(figures);
  expect(grewMb).toBeLessThan(MOST_MB);
  expect(stallMs).toBeLessThan(MOST_STALL_MS);
  return result;
}

/** A call on a socket of its own, whose reply nobody reads unless `isRead`. */
function rawCall(toolName: string, body: string, isRead = false) {
  const sent = request(`${server.admin.url}/api/v1/tools/${toolName}`, {
    method: 'POST',
    headers: { authorization: `Bearer ${agent.key}` },
    agent: false,
  });
  const status = new Promise((resolve) =>
    sent
      .on('response', (reply) => resolve((isRead ? reply.resume() : reply).statusCode))
      .on('error', () => resolve(0)),
  );
  return { sent: sent.end(body), status };
}

test.each([
  ['hang', ['timeout']],
  ['trickle', ['timeout']],
  ['reset', ['upstream_error', 'outcome_unknown']],
  ['reset midway', ['upstream_error', 'outcome_unknown']],
  ['endless body', ['result_too_large', 'timeout']],
  ['endless event', ['result_too_large', 'timeout']],
  ...byForm([], [['endless events', ['result_too_large', 'timeout']]]),
])(`${CALLS} calls end clearly and disturb nobody, when the upstream's answer is: %s`, async (act, codes) => {
  const replies = await expectBounded(() =>
    times(CALLS, (index) =>
      index % 2
        ? agent.call('unruly_read', { act })
        : agent.call('unruly_write', { act, tag: `${String(act)} ${index}` }),
    ),
  );
  for (const { body } of replies) expect(codes).toContain(body.error.code);
  expect(new Set(unruly.seen).size).toBe(unruly.seen.length);
});

test('a result that follows a flood of events still arrives', async () => {
  expect((await agent.call('unruly_read', { act: 'events first', bytes: 40_000 })).status).toBe(200);
});

test('callers that vanish leave nothing open, and their writes get an outcome', async () => {
  const from = new Date().toISOString();
  await expectBounded(async () => {
    const calls = await times(CALLS, (index) =>
      rawCall(
        index % 2 ? 'unruly_read' : 'unruly_write',
        JSON.stringify({ act: 'hang', tag: `gone ${index}` }),
      ),
    );
    await expect.poll(() => unruly.seen.filter((tag) => tag.startsWith('gone')).length).toBe(CALLS);
    for (const { sent } of calls) sent.destroy();
    const failed = async () =>
      (await server.admin.ok('GET', `/calls?agent=${agent.slug}&from=${from}&outcome=failed&limit=1000`))
        .items;
    await expect.poll(failed, { interval: 500 }).toHaveLength(CALLS);
  });
});

test('many large results, for callers that never read them, stay within bounds', async () => {
  await restart(600_000);
  const body = JSON.stringify({ act: 'text', bytes: 15 * MB });
  const calls = await times(byForm(14, 120), () => rawCall('unruly_read', body));
  const statuses = await expectBounded(() => Promise.all(calls.map(({ status }) => status))).finally(() => {
    for (const { sent } of calls) sent.destroy();
  });
  expect(new Set(statuses)).toEqual(new Set([200, 502]));
  await expect.poll(async () => (await agent.call('unruly_read', body)).status).toBe(200);
});

test('many large results that are costly to parse disturb nobody', async () => {
  const values = { act: 'data', unit: '{"a":1},', bytes: byForm(3, 15) * MB };
  const replies = await expectBounded(() =>
    times(byForm(4, 12), () => rawCall('unruly_read', JSON.stringify(values), true).status),
  );
  expect(new Set(replies)).toEqual(new Set([200]));
});

test('many large requests from one key take turns', async () => {
  const body = `{"act":"wait","ms":${byForm(0, 500)},"items":[${'{"id":1},'.repeat((3.9 * MB) / 9)}0]}`;
  const calls = await times(byForm(5, 60), () => rawCall('unruly_read', body));
  expect(new Set(await expectBounded(() => Promise.all(calls.map(({ status }) => status))))).toEqual(
    new Set([200]),
  );
  for (const { sent } of calls) sent.destroy();
});

test('SIGTERM ends the process although a caller never finishes its request', async () => {
  await restart(CALL_MS);
  const headers = { authorization: `Bearer ${agent.key}` };
  request(`${server.admin.url}/api/v1/tools/unruly_read`, { method: 'POST', headers })
    .on('error', () => {})
    .write('{');
  await sleep(300);
  expect(await Promise.race([server.stop('SIGTERM'), sleep(30_000, 'still running')])).toBe(0);
});
