import { parse } from 'csv-parse/sync';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { MOST_ROWS } from '@/lib/platform/database/upkeep';
import { systemContext } from '@/lib/use-case/run';
import { writeHistory } from '@/testing/audit-history';
import { startMcpUpstream, textResult, tool, writeTool } from '@/testing/mcp-upstream';
import { startPermitry } from '@/testing/permitry';
import { agentClient } from '@/testing/rest-client';
import { trimAudit } from './retention';

const HOUR_MS = 3_600_000;
const FORMULA = '=HYPERLINK("x");@b';
let permitry, upstream, agent, operations, connection, refusal;
const held = { release: () => undefined };

const list = async (query = '', client = permitry) => (await client.ok('GET', `/calls?${query}`)).items;
const brief = (items) => items.map(({ toolName, outcome }) => `${toolName} ${outcome}`);

beforeAll(async () => {
  const untilReleased = () => new Promise((resolve) => (held.release = () => resolve(textResult('done'))));
  upstream = await startMcpUpstream({
    tools: [
      tool('read'),
      writeTool('write'),
      writeTool('broken', { run: () => ({ ...textResult('No'), isError: true }) }),
      writeTool('slow', { run: untilReleased }),
      tool('off'),
      tool('unassigned'),
    ],
  });
  permitry = await startPermitry();
  connection = await permitry.ok('POST', '/connections', { type: 'mcp', name: 'Shop', url: upstream.url });
  operations = await permitry.operationsOf(connection.slug);
  agent = await permitry.agentWith(
    ['read', 'write', 'broken', 'slow', 'off'].map((name) => operations[name]),
  );
  await permitry.ok('PATCH', `/operations/${operations.off.id}`, { enabled: false });

  await agent.ok('PUT', '/runs/night', { labels: { team: FORMULA, customer: '42' } });
  await agent.call('shop_read', '{"text":"private-note","id":12345678901234567890}');
  await agent.call('shop_write', { text: 'hello' }, { 'permitry-run-id': 'night' });
  await agent.call('shop_broken');
  refusal = (await agent.call('shop_off')).body.error;
  await agent.call('shop_unassigned');
  await agent.call('=1+1');
  await agentClient(permitry.url, 'pmy_agent_wrong').call('shop_read');
});
afterAll(async () => {
  await permitry.stop();
  await upstream.close();
});

describe('the list of calls', () => {
  test('has one item for each call, newest first, with a write’s two records merged', async () => {
    const items = await list();
    expect(brief(items)).toEqual([
      '=1+1 refused',
      'shop_unassigned refused',
      'shop_off refused',
      'shop_broken error',
      'shop_write ok',
      'shop_read ok',
    ]);
    expect(items[4]).toMatchObject({
      arguments: { text: 'hello' },
      access: 'write',
      agent: { slug: agent.slug },
      connection: { name: 'Shop' },
      durationMs: expect.any(Number),
    });
  });

  test.for([
    ['outcome=ok', ['shop_write ok', 'shop_read ok']],
    ['outcome=error', ['shop_broken error']],
    ['outcome=sent', []],
    ['outcome=refused&connection=shop', ['shop_unassigned refused', 'shop_off refused']],
    ['tool=READ', ['shop_read ok']],
    ['tool=%25', []],
    ['run=night', ['shop_write ok']],
    ['label=customer%3D42', ['shop_write ok']],
    ['label=team', ['shop_write ok']],
    ['label=customer%3D4', []],
    ['label=omer%3D42', []],
    ['to=2020-01-01', []],
  ])('filters by %s', async ([query, expected]) => {
    expect(brief(await list(query))).toEqual(expected);
  });

  test('takes a time as its start and not as its end', async () => {
    const write = (await list('run=night'))[0];
    expect(brief(await list(`from=${write.at}&outcome=ok`))).toEqual(['shop_write ok']);
    expect(brief(await list(`to=${write.at}&outcome=ok`))).toEqual(['shop_read ok']);
  });

  test.for([
    ['agent=nobody', 404],
    ['from=yesterday', 400],
    ['cursor=1', 400],
    ['run=%00', 400],
    ['from=0000-01-01&to=9999-12-31', 400],
  ])('explains the bad filter %s', async ([query, status]) => {
    expect((await permitry.api('GET', `/calls?${query}`)).status).toBe(status);
  });

  test('keeps arguments from everyone but an admin, on every route', async () => {
    const [{ id }] = await list('tool=read');
    const operator = await permitry.person('operator');
    for (const path of [
      '/calls',
      '/activity',
      `/activity/${id}`,
      '/audit/export',
      '/audit/export?format=csv',
    ]) {
      expect((await permitry.api('GET', path)).text, path).toMatch(/private-note.*12345678901234567890/);
      const { text } = await operator.api('GET', path);
      expect(text, path).toContain('shop_read');
      expect(text, path).not.toContain('private-note');
    }
  });
});

test('Activity also has changes and bad keys', async () => {
  const { items } = await permitry.ok('GET', '/activity?kind=change&connection=shop&limit=1');
  expect(items).toMatchObject([{ change: { before: { enabled: true }, after: { enabled: false } } }]);
  expect((await permitry.ok('GET', '/activity?kind=bad_keys')).items).toMatchObject([{ count: 1 }]);
});

test('a call’s details show how far it got through the checks', async () => {
  const results = async (id) =>
    (await permitry.ok('GET', `/activity/${id}`)).checks?.map(({ result }) => result).join(' ');
  const [unknown, unassigned, , broken] = await list();
  expect(await results(refusal.callId)).toBe('passed failed skipped skipped skipped');
  expect(await results(unassigned.id)).toBe('skipped skipped skipped skipped failed');
  expect(await results(broken.id)).toBe('passed passed passed passed passed');
  expect(await results(unknown.id)).toBeUndefined();
});

test('no CSV cell can be a formula', async () => {
  const rows = parse((await permitry.api('GET', '/audit/export?format=csv')).text, {
    columns: true,
    bom: true,
  });
  expect(rows.flatMap(Object.values).filter((cell) => /^[=+\-@\t\r]/.test(cell))).toEqual([]);
  expect(rows.map((row) => row.toolName)).toContain("'=1+1");
  expect(JSON.parse(rows.find((row) => row.runId === 'night').labels).team).toBe(FORMULA);
});

test('the charts count each call once, however many ask at once', async () => {
  const all = await Promise.all([1, 2, 3].map(() => permitry.ok('GET', '/audit/charts')));
  for (const charts of all) expect(charts.total).toMatchObject({ calls: 6, refusals: 3, errors: 1 });
  expect(all[0].byConnection).toMatchObject([
    { subject: { slug: 'shop' }, calls: 5 },
    { subject: null, calls: 1, meanMs: null },
  ]);
});

test('the access review tells what is blocked and what was never used', async () => {
  const { items } = await permitry.ok('GET', '/audit/access?connection=shop');
  expect(items).toMatchObject([{ agent: { slug: agent.slug }, keys: [{ holder: null }] }]);
  expect(
    items[0].operations.map(({ toolName, calls, blockedBy }) => [toolName, calls, blockedBy?.check]),
  ).toEqual([
    ['shop_broken', 1, undefined],
    ['shop_off', 0, 'lifecycle'],
    ['shop_read', 1, undefined],
    ['shop_slow', 0, undefined],
    ['shop_write', 1, undefined],
  ]);
});

test('a write shows as sent until its outcome is known', async () => {
  const calling = agent.call('shop_slow');
  await expect.poll(() => upstream.calls('slow').length).toBe(1);
  expect(brief(await list('outcome=sent'))).toEqual(['shop_slow sent']);
  held.release();
  await calling;
  expect(await list('outcome=sent')).toEqual([]);
});

test('an error that may quote arguments is for admins', async () => {
  await agent.call('shop_read', { text: 5 });
  const [mine] = await list('limit=1');
  const [theirs] = await list('limit=1', await permitry.person('viewer'));
  expect(mine.error.message).toContain('text');
  expect(theirs.error).toEqual({
    code: 'invalid_arguments',
    message: expect.stringContaining('only an admin'),
  });
});

test('what an agent reaches through a function shows in the review and under the function’s call', async () => {
  await permitry.ok('PATCH', `/operations/${operations.write.id}`, { availableToFunctions: true });
  await permitry.ok('POST', `/operations/${operations.write.id}/run`, { arguments: {}, confirm: 'write' });
  const { slug } = await permitry.ok('POST', '/functions', {
    name: 'Restock',
    description: 'Orders more of everything.',
    inputSchema: { type: 'object', properties: {} },
    source: 'export default (input, ops) => ops.shop_write({});',
    operations: [operations.write.id],
  });
  await permitry.ok('POST', `/functions/${slug}/publish`, {});
  const indirect = await permitry.agentWith([], { functions: [slug] });
  const [{ name }] = await indirect.tools();
  await indirect.call(name);

  const reviewed = async () =>
    (await permitry.ok('GET', `/audit/access?agent=${indirect.slug}`)).items[0].operations;
  expect(await reviewed()).toMatchObject([
    { toolName: 'shop_write', direct: false, throughFunctions: [name], calls: 1, blockedBy: null },
  ]);
  const [inner, outer] = await list(`agent=${indirect.slug}`);
  expect(await permitry.ok('GET', `/activity/${outer.id}`)).toMatchObject({
    access: 'write',
    innerCalls: [{ id: inner.id }],
  });

  await permitry.ok('PATCH', `/operations/${operations.write.id}`, { availableToFunctions: false });
  expect(await reviewed()).toMatchObject([{ blockedBy: { check: 'exposure' } }]);
});

describe('with a long history', () => {
  const COUNT = 12_000;
  const start = Math.floor(Date.now() / HOUR_MS) * HOUR_MS - 50 * HOUR_MS;
  const agentId = crypto.randomUUID();
  let parent;

  beforeAll(async () => {
    [parent] = await list('run=night');
    await writeHistory(permitry.services, COUNT, (index) => ({
      at: start + index,
      agentId,
      durationUs: index % 2 ? 1000 : 3000,
      arguments: JSON.stringify({ index }),
      labels: index % 1000 === 0 ? '{"rare":"yes"}' : undefined,
      parentId: index < 2 ? parent.id : undefined,
    }));
  });

  test('paging finds each rare match once', async () => {
    const found = [];
    for (let cursor = ''; cursor !== undefined;) {
      const page = await permitry.ok('GET', `/calls?label=rare&limit=5${cursor}`);
      found.push(...page.items.map((item) => item.arguments.index / 1000));
      cursor = page.nextCursor ? `&cursor=${page.nextCursor}` : undefined;
    }
    expect(found).toEqual([11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0]);
  });

  test('an export spans its pages', async () => {
    const { text } = await permitry.api(
      'GET',
      `/audit/export?agent=${agentId}&to=${new Date(start + 1200).toISOString()}`,
    );
    const indexes = text
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line).arguments.index);
    expect(indexes).toEqual(Array.from({ length: 1200 }, (_, index) => 1199 - index));
  });

  test('inner calls stand under their parent', async () => {
    const { innerCalls } = await permitry.ok('GET', `/activity/${parent.id}`);
    expect(innerCalls.map((call) => call.arguments.index)).toEqual([0, 1]);
  });

  test('calls are charted when they happened', async () => {
    expect((await permitry.ok('GET', `/audit/charts?agent=${agentId}`)).total.calls).toBe(0);
    const { steps, stepMs } = await permitry.ok(
      'GET',
      `/audit/charts?agent=${agentId}&range=30d&utcOffset=-5`,
    );
    const busy = steps.filter((step) => step.calls > 0);
    expect(busy).toMatchObject([
      { calls: COUNT, meanMs: 2, slowestMs: 3, from: expect.stringContaining('T05:00') },
    ]);
    expect(Math.floor((start - Date.parse(busy[0].from)) / stepMs)).toBe(0);
  });
});

test('a large expiry is vacuumed as it goes, so that no one vacuum has all of it', async ({ skip }) => {
  const { database, db } = permitry.services;
  skip(!database.embedded);
  const longAgo = Date.now() - 400 * 24 * HOUR_MS;
  const chainId = await writeHistory(permitry.services, MOST_ROWS + 3000, (index) => ({
    at: longAgo + index,
  }));
  const left = () => db.auditRecord.count({ where: { chainId } });
  const leftAtVacuum = [];
  const query = database.pool.query.bind(database.pool);
  const watching = vi.spyOn(database.pool, 'query').mockImplementation(async (...given) => {
    if (given[0] === 'VACUUM (INDEX_CLEANUP ON) "AuditRecord"') leftAtVacuum.push(await left());
    return query(...given);
  });
  await trimAudit(systemContext(permitry.services)).finally(() => watching.mockRestore());
  expect(leftAtVacuum[0]).toBeGreaterThan(0);
  expect(await left()).toBe(0);
});
