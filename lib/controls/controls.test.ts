import { createHmac } from 'node:crypto';
import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from 'vitest';
import { deliverDue } from '@/lib/webhook/outbox';
import { sign } from '@/lib/webhook/send';
import { chatTools, controlledSystem, heldTool } from '@/testing/controlled-system';
import { ageCounts } from '@/testing/counts';
import { startHttpUpstream } from '@/testing/http-upstream';
import { MCP_CLIENTS } from '@/testing/mcp-clients';
import { textResult, tool } from '@/testing/mcp-upstream';
import { startPermitry } from '@/testing/permitry';

let permitry, operator;
const servers = [];
beforeAll(async () => {
  permitry = await startPermitry({ env: { PERMITRY_MAX_QUEUED_CALLS: '2', PERMITRY_ALLOW_HOSTS: '' } });
  await permitry.ok('POST', '/allowed-hosts', { host: '127.0.0.1' });
  operator = await permitry.person('operator');
});
afterEach(() => vi.restoreAllMocks());
afterAll(async () => {
  await permitry.stop();
  await Promise.all(servers.map((server) => server.close()));
});

async function setUp(tools = undefined) {
  const system = await controlledSystem(permitry, tools);
  servers.push(system.upstream);
  return system;
}

const soon = (check) => vi.waitFor(check, { timeout: 15_000 });
const refusal = (words) => ({ failed: true, text: expect.stringContaining(words) });

async function expectEveryWay({ ways }, call, expected) {
  for (const [way, send] of Object.entries(ways))
    expect({ way, ...(await send(...call)) }).toMatchObject({ way, ...expected });
}

/** Version 1 is from before any control, so activating it as an operator is the way round that a rollback would be. */
async function rollBack({ agent }) {
  await operator.ok('POST', `/agents/${agent.slug}/versions`, { activate: true });
  await operator.ok('POST', `/agents/${agent.slug}/versions/1/activate`);
}

describe('narrowing', () => {
  const narrow = (who, { agent, operations }, name, rules) =>
    who.api('PUT', `/agents/${agent.slug}/draft/narrowing/${operations[name].id}`, { rules });
  async function putInForce(who, system, name, rules) {
    expect((await narrow(who, system, name, rules)).body).toEqual({ rules });
    return who.ok('POST', `/agents/${system.agent.slug}/versions`, { activate: true });
  }

  test('a fixed argument leaves the schema, is filled in, and cannot be overridden in any way', async () => {
    const system = await setUp();
    const { agent, operations } = system;
    await narrow(permitry, system, 'post', { channel: { fixed: 'alerts' } });
    expect((await system.ways.mcp('post', { channel: 'still a draft' })).failed).toBe(false);
    await permitry.ok('POST', `/agents/${agent.slug}/versions`, { activate: true });

    await expectEveryWay(system, ['post', { channel: 'general' }], refusal('channel is set for you'));
    await expectEveryWay(
      system,
      ['post', { Channel: 'general' }],
      refusal('Channel is not one of its parameters'),
    );
    await expectEveryWay(system, ['post', { text: 'Hello' }], { failed: false });
    expect(system.received().slice(1)).toEqual(Array(4).fill({ text: 'Hello', channel: 'alerts' }));

    const { toolName } = operations.post;
    expect((await agent.call('describe_tool', { name: toolName })).text).not.toMatch(/channel|alerts/);
    await permitry.ok('PATCH', `/agents/${agent.slug}`, { toolSearch: false });
    const client = await MCP_CLIENTS['1.x'](permitry.url, agent.key);
    const listed = (await client.listTools()).tools.find(({ name }) => name === toolName);
    await client.close();
    expect(Object.keys(listed.inputSchema.properties)).toEqual(['text']);
    expect(
      (await permitry.ok('GET', `/agents/${agent.slug}/versions/2/difference?from=1`)).differences,
    ).toEqual([{ change: 'changed', name: toolName, note: 'channel is fixed to "alerts"' }]);
    await soon(async () =>
      expect((await permitry.api('GET', `/calls?agent=${agent.slug}&outcome=ok`)).text).toContain('alerts'),
    );
  });

  test("a bound argument takes the session's label, never a run's, and a missing label denies", async () => {
    const system = await setUp();
    const { agent, operations } = system;
    await putInForce(permitry, system, 'invoices', { customer: { label: 'customer' } });
    await expectEveryWay(system, ['invoices', {}], refusal('needs a session key with the label customer'));

    await agent.ok('PUT', '/runs/other', { labels: { customer: '9' } });
    const unlabelled = (await agent.ok('POST', '/sessions', { runId: 'other' })).key;
    await expectEveryWay(system, ['invoices', {}, unlabelled], refusal('needs a session key'));
    expect((await agent.call(operations.invoices.toolName, {}, { 'permitry-run-id': 'other' })).status).toBe(
      403,
    );

    const { key } = await agent.ok('POST', '/sessions', { labels: { customer: '42' }, runId: 'other' });
    await expectEveryWay(system, ['invoices', { customer: 9 }, key], refusal('customer is set for you'));
    await expectEveryWay(system, ['invoices', {}, key], { failed: false });
    expect(system.received()).toEqual(Array(4).fill({ customer: 42 }));
  });

  test('a list or range holds in every way, also against leaving the argument out', async () => {
    const system = await setUp();
    await putInForce(permitry, system, 'invoices', {
      limit: { min: 1, max: 20 },
      states: { oneOf: ['open', 'late'] },
    });
    await expectEveryWay(
      system,
      ['invoices', { limit: 21, states: ['open'] }],
      refusal('must be from 1 to 20'),
    );
    for (const values of [
      { states: ['open'] },
      { limit: '5', states: ['open'] },
      { limit: 5 },
      { limit: 5, states: [] },
      { limit: 5, states: ['open', 'paid'] },
    ])
      expect(await system.ways.rest('invoices', values)).toEqual(refusal('is narrowed'));
    expect(system.received()).toEqual([]);
    await expectEveryWay(system, ['invoices', { limit: 20, states: ['late'] }], { failed: false });
  });

  test("an operator can tighten an admin's rule, and has no way to loosen it", async () => {
    const system = await setUp();
    const { agent, operations, functionSlugs } = system;
    const path = `/agents/${agent.slug}`;
    const { version: withoutIt } = await operator.ok('POST', `${path}/versions`, {
      operations: [],
      functions: functionSlugs,
    });
    await operator.ok('PATCH', `${path}/draft`, { add: [operations.post.id] });
    await putInForce(permitry, system, 'post', { channel: { oneOf: ['alerts', 'billing'] } });

    const attempts = [
      await narrow(operator, system, 'post', {}),
      await narrow(operator, system, 'post', { channel: { oneOf: ['alerts', 'general'] } }),
      await narrow(operator, system, 'post', { channel: { label: 'channel' } }),
      await operator.api('POST', `${path}/versions`, { narrowing: {}, activate: true }),
      await operator.api('POST', `${path}/versions/1/activate`),
      // That version reaches the operation only through a function.
      await operator.api('POST', `${path}/versions/${withoutIt}/activate`),
      await operator.api('DELETE', `/connections/${system.slug}`),
      await operator.api('DELETE', path),
    ];
    expect(attempts.map(({ status }) => status)).toEqual(attempts.map(() => 403));
    const asModel = { ...(await permitry.person('admin')).actor, via: 'model' };
    await expect(
      permitry.runtime.run('activateVersion', asModel, { slug: agent.slug, version: 1 }),
    ).rejects.toThrow('only an admin');

    await operator.ok('POST', `${path}/versions`, {
      operations: [],
      functions: functionSlugs,
      activate: true,
    });
    expect(await system.ways.function('post', { channel: 'general' })).toEqual(refusal('must be one of'));
    await operator.ok('POST', `${path}/versions`, {
      operations: [operations.post.id],
      functions: functionSlugs,
      activate: true,
    });
    await expectEveryWay(system, ['post', { channel: 'general' }], refusal('must be one of'));

    await putInForce(operator, system, 'post', { channel: { fixed: 'alerts' } });
    await putInForce(operator, system, 'post', { channel: { oneOf: ['billing', 'alerts'] } });
    await permitry.ok('POST', `${path}/versions/1/activate`);
    expect((await system.ways.mcp('post', { channel: 'general' })).failed).toBe(false);
  });

  test("an admin can adopt an operator's rule, and the operation cannot then be edited round it", async () => {
    const api = await startHttpUpstream();
    servers.push(api);
    const { slug } = await permitry.ok('POST', '/connections', {
      type: 'http',
      name: 'Finance',
      url: api.url,
    });
    const specAt = (path) => ({
      method: 'GET',
      path,
      parameters: [{ name: 'customer', in: 'query', description: 'Whose.' }],
    });
    await operator.ok('POST', `/connections/${slug}/operations`, {
      name: 'invoices',
      description: 'Lists invoices.',
      spec: specAt('/invoices'),
    });
    const operations = await permitry.operationsOf(slug);
    const { id, toolName } = operations.invoices;
    const system = { operations, agent: await permitry.agentWith([operations.invoices]) };
    const rules = { customer: { fixed: '7' } };
    await putInForce(operator, system, 'invoices', rules);
    await operator.ok('PUT', `/operations/${id}/definition`, { spec: specAt('/v2/invoices') });

    await narrow(permitry, system, 'invoices', rules);
    expect((await narrow(operator, system, 'invoices', {})).status).toBe(403);
    expect(
      (await operator.api('PUT', `/operations/${id}/definition`, { spec: specAt('/everyone') })).status,
    ).toBe(403);
    expect((await operator.api('DELETE', `/operations/${id}`)).status).toBe(403);
    await system.agent.call(toolName);
    expect(api.last().path).toBe('/v2/invoices?customer=7');
  });

  async function httpOperation(spec, rules) {
    const api = await startHttpUpstream();
    servers.push(api);
    const { slug } = await permitry.ok('POST', '/connections', {
      type: 'http',
      name: 'Orders',
      url: api.url,
    });
    const parameters = spec.parameters.map((parameter) => ({ ...parameter, description: 'Matters.' }));
    const order = await permitry.ok('POST', `/connections/${slug}/operations`, {
      name: 'order',
      description: 'Orders.',
      spec: { method: 'POST', path: '/orders', ...spec, parameters },
    });
    const agent = await permitry.agentWith([order], { narrowing: { [order.id]: rules } });
    return { api, agent, operations: { order }, call: (values) => agent.call(order.toolName, values) };
  }
  const objectOf = (properties) => ({ type: 'object', properties });

  test('a rule reaches a field inside an argument, and in every item of a list', async () => {
    const lines = { type: 'array', items: objectOf({ count: { type: 'integer' } }) };
    const schema = objectOf({ customer: objectOf({ id: { type: 'string' } }), lines });
    const rules = { 'body.customer.id': { fixed: 'c-7' }, 'body.lines.count': { max: 5 } };
    const system = await httpOperation({ parameters: [{ name: 'body', in: 'body', schema }] }, rules);
    const { api, agent, call } = system;
    const sent = api.requests.length;
    for (const body of [
      { lines: [{ count: 1 }], customer: { id: 'c-9' } },
      { lines: [{ count: 1 }], customer: { ID: 'c-9' } },
      { lines: [{ count: 1 }], Customer: { id: 'c-9' } },
      { lines: [{ count: 1 }], customer: 'c-9' },
      { lines: [{ count: 1 }, { count: 6 }] },
      { lines: [{ count: 1 }, {}] },
      { lines: [] },
      '{"lines": [{"count": 6}]}',
    ])
      expect((await call({ body })).body.error.message).toContain('is narrowed');
    expect(api.requests).toHaveLength(sent);
    await call({ body: { lines: [{ count: 5 }] } });
    expect(JSON.parse(api.last().body)).toEqual({ lines: [{ count: 5 }], customer: { id: 'c-7' } });
    const { properties } = (await agent.tools())[0].inputSchema.properties.body;
    expect([properties.customer.properties, properties.lines.items.properties.count.maximum]).toEqual([
      {},
      5,
    ]);

    for (const [other, status, words] of [
      [{ 'body.lines.count': { max: 5 } }, 403, 'Only an admin can loosen'],
      [{ ...rules, 'body.customer': { fixed: { id: 'c-9' } } }, 400, 'overlaps the rule on body.customer.id'],
      [{ ...rules, 'body.custmer': { fixed: 1 } }, 400, 'body.customer, body.lines, body.customer.id'],
    ])
      expect(await narrow(operator, system, 'order', other)).toMatchObject({
        status,
        text: expect.stringContaining(words),
      });
  });

  test.each([
    [
      'a body',
      {
        parameters: [
          { name: 'customer', in: 'query' },
          { name: 'extra', in: 'body', schema: { type: 'object' } },
        ],
      },
    ],
    [
      'a query',
      {
        parameters: [
          { name: 'customer', in: 'field' },
          { name: 'extra', in: 'query', schema: { type: 'object' } },
        ],
      },
    ],
    [
      'a form',
      {
        contentType: 'application/x-www-form-urlencoded',
        parameters: [
          { name: 'customer', in: 'field' },
          { name: 'extra', in: 'field', explode: true, schema: objectOf({ customer: {} }) },
        ],
      },
    ],
  ])('an object in %s cannot bring a second value for a narrowed argument', async (_, spec) => {
    const { api, call } = await httpOperation(spec, { customer: { fixed: 'c-7' } });
    for (const name of ['customer', 'Customer', 'customer[]'])
      expect((await call({ extra: { [name]: 'c-9' } })).status).toBe(400);
    expect((await call({ extra: { note: 'Hello' } })).status).toBe(200);
    expect(api.requests.map(({ path, body }) => `${path} ${body}`).join()).not.toContain('c-9');
  });

  test('a rule that no call could pass is refused, and one whose argument has gone denies', async () => {
    const system = await setUp();
    for (const [rules, words] of [
      [{ custmer: { fixed: 1 } }, 'not one of its parameters (customer, limit, states)'],
      [{ customer: { fixed: 'seven' } }, 'must be integer'],
      [{ limit: { oneOf: [5, 501] } }, 'cannot be 501'],
      [{ states: { max: 5 } }, 'not a number'],
      [{ limit: { min: 5, max: 1 } }, 'min above its max'],
      [{ limit: { fixed: 5, max: 9 } }, 'exactly one'],
      [{ limit: {} }, 'exactly one'],
    ])
      expect(await narrow(permitry, system, 'invoices', rules)).toMatchObject({
        status: 400,
        text: expect.stringContaining(words),
      });

    await putInForce(operator, system, 'invoices', { customer: { fixed: 7 } });
    await system.upstream.setTools([tool('invoices')]);
    await permitry.ok('POST', `/connections/${system.slug}/discover`);
    const { id, revision } = (await permitry.operationsOf(system.slug)).invoices;
    await operator.ok('POST', `/connections/${system.slug}/changes/accept`, { changes: [{ id, revision }] });
    expect(await system.ways.rest('invoices', { text: 'all' })).toEqual(refusal('no longer a parameter'));
  });
});

describe('ask each time', () => {
  const waiting = async ({ agent }) =>
    (await permitry.ok('GET', '/approvals')).items.filter((item) => item.agent?.slug === agent.slug);
  const decide = (id, status, reason = undefined) =>
    permitry.ok('POST', `/approvals/${id}`, { status, reason });
  async function asking() {
    const system = await setUp();
    await permitry.ok('PATCH', `/operations/${system.operations.post.id}/controls`, { askEachTime: true });
    return system;
  }

  test('no way gets past it, and an approval covers those arguments once', async () => {
    const system = await asking();
    const { agent, operations } = system;
    const values = { channel: 'billing', text: 'Write to payer@example.com' };
    await rollBack(system);
    await expectEveryWay(
      system,
      ['post', values],
      refusal('repeat the call with exactly the same arguments'),
    );
    const [approval, ...others] = await waiting(system);
    expect(others).toEqual([]);
    expect(JSON.parse(approval.argumentsJson)).toEqual(values);
    expect(JSON.stringify(await permitry.services.db.approval.findMany())).not.toContain('payer');

    expect(
      (await operator.api('PATCH', `/operations/${operations.post.id}/controls`, { askEachTime: false }))
        .status,
    ).toBe(403);
    expect((await operator.api('DELETE', `/connections/${system.slug}`)).status).toBe(403);
    expect(
      (
        await operator.api('POST', `/operations/${operations.post.id}/run`, {
          arguments: values,
          confirm: 'post',
        })
      ).text,
    ).toContain('approval_pending');

    await decide(approval.id, 'approved');
    expect(await system.ways.rest('post', { ...values, channel: 'general' })).toEqual(refusal('pending'));
    const { key: otherKey } = await permitry.ok('POST', `/agents/${agent.slug}/keys`, {});
    expect(await system.ways.rest('post', values, otherKey)).toEqual(refusal('pending'));
    const reordered = { text: values.text, channel: values.channel };
    const race = await Promise.all(Object.values(system.ways).map((send) => send('post', reordered)));
    expect(race.filter(({ failed }) => !failed)).toHaveLength(1);
    expect(await system.ways.mcp('post', values)).toEqual(refusal('pending'));
    expect(system.received()).toEqual([values]);
  });

  test('two calls that both found an approval run once', async () => {
    const { tool: slow, held, release } = heldTool('slow');
    const system = await setUp([...chatTools(), slow]);
    await permitry.ok('PATCH', `/operations/${system.operations.post.id}/controls`, { askEachTime: true });
    await permitry.ok('PATCH', `/connections/${system.slug}/controls`, { concurrentCalls: 1 });
    const post = () => system.ways.rest('post', { text: 'once' });
    await post();
    await decide((await waiting(system))[0].id, 'approved');
    const ahead = system.ways.rest('slow', { text: 'ahead' });
    await soon(() => expect(held).toHaveLength(1));
    const entered = vi.spyOn(permitry.services.gateway.queues, 'enter');
    const both = Promise.all([post(), post()]);
    await soon(() => expect(entered).toHaveBeenCalledTimes(2));
    release();
    await ahead;
    expect(await both).toContainEqual(refusal('used by another call'));
    expect(system.received()).toEqual([{ text: 'ahead' }, { text: 'once' }]);
  });

  test("an approval covers neither another session's labels nor a changed definition", async () => {
    const system = await asking();
    const sessionFor = async (customer) =>
      (await system.agent.ok('POST', '/sessions', { labels: { customer } })).key;
    const post = async (customer) => system.ways.rest('post', { text: 'Hello' }, await sessionFor(customer));
    await post('1');
    await decide((await waiting(system))[0].id, 'approved');
    expect(await post('2')).toEqual(refusal('pending'));

    await system.upstream.setTools(chatTools().map((each) => ({ ...each, description: 'Does more now.' })));
    await permitry.ok('POST', `/connections/${system.slug}/discover`);
    const { id, revision } = (await permitry.operationsOf(system.slug)).post;
    await operator.ok('POST', `/connections/${system.slug}/changes/accept`, { changes: [{ id, revision }] });
    expect(await post('1')).toEqual(refusal('pending'));
    expect(system.received()).toEqual([]);
  });

  test('the checks run again when it is used, a denial says why, and both expire', async () => {
    const system = await asking();
    const {
      agent,
      operations: { post },
    } = system;
    const call = () => agent.call(post.toolName, { text: 'Hello' });
    const { status, body } = await call();
    expect([status, body.error.code]).toEqual([409, 'approval_pending']);
    const id = body.error.approvalId;

    await decide(id, 'approved');
    await permitry.ok('PATCH', `/operations/${post.id}`, { consent: 'revoked' });
    expect((await call()).body.error.check).toBe('consent');
    await permitry.ok('PATCH', `/operations/${post.id}`, { consent: 'granted' });
    await decide(id, 'denied', 'Wrong channel.');
    expect((await call()).body.error).toMatchObject({
      code: 'approval_denied',
      message: expect.stringContaining('Wrong channel.'),
    });

    await decide(id, 'approved');
    await permitry.services.db.approval.update({ where: { id }, data: { expiresAt: new Date() } });
    expect((await permitry.api('POST', `/approvals/${id}`, { status: 'approved' })).status).toBe(404);
    expect((await call()).body.error).toMatchObject({
      code: 'approval_pending',
      approvalId: expect.not.stringContaining(id),
    });
    expect(system.received()).toEqual([]);
  });

  test('what waits is bounded in number and size, and keeps every digit', async () => {
    const system = await asking();
    const {
      agent,
      operations: { post },
    } = system;
    expect((await agent.call(post.toolName, { text: 'x'.repeat(300_000) })).status).toBe(413);
    await agent.call(post.toolName, '{"id":9007199254740993}');
    const replies = await Promise.all(
      Array.from({ length: 30 }, (_, index) => agent.call(post.toolName, { text: `${index}` })),
    );
    expect(replies.filter(({ status }) => status === 429)).toHaveLength(6);
    expect((await waiting(system))[0].argumentsJson).toContain('9007199254740993');
    expect((await permitry.ok('GET', '/attention')).items).toContainEqual(
      expect.objectContaining({
        kind: 'approvals',
        connection: expect.objectContaining({ slug: system.slug }),
        message: expect.stringContaining('25 calls'),
      }),
    );
  });

  test('the webhook signs as the specification does, announces each event once, and tries again', async () => {
    expect(
      sign(
        'whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw',
        'msg_p5jXN8AQM9LWM0D4loKWxJek',
        1614265330,
        '{"test": 2432232314}',
      ),
    ).toBe('v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE=');
    const system = await asking();
    const receiver = await startHttpUpstream();
    servers.push(receiver);
    const { secret } = await permitry.ok('PUT', '/webhook', { url: `${receiver.url}/hooks/T0PSECRET` });
    await permitry.ok('POST', '/webhook/test');
    await expectEveryWay(system, ['post', { text: 'confidential' }], refusal('pending'));
    await system.upstream.setTools([tool('fresh')]);
    await permitry.ok('POST', `/connections/${system.slug}/discover`);
    await soon(() => expect(receiver.requests).toHaveLength(3));

    for (const { headers, body } of receiver.requests) {
      const hmac = createHmac('sha256', Buffer.from(secret.slice(6), 'base64')).update(
        `${headers['webhook-id']}.${headers['webhook-timestamp']}.${body}`,
      );
      expect(headers['webhook-signature']).toBe(`v1,${hmac.digest('base64')}`);
      expect(String(body)).not.toContain('confidential');
    }
    expect(receiver.requests.map(({ body }) => JSON.parse(body))).toMatchObject([
      { type: 'webhook.test' },
      {
        type: 'approval.pending',
        data: { agent: system.agent.slug, toolName: system.operations.post.toolName },
      },
      { type: 'tools.changed', data: { added: ['fresh'], withdrawn: ['invoices', 'post'] } },
    ]);

    receiver.answerWith((_, response) => response.writeHead(503).end());
    permitry.services.events.emit(
      'signInEnded',
      (await permitry.ok('GET', `/connections/${system.slug}`)).id,
      'The grant was revoked.',
    );
    const latest = async () => (await permitry.ok('GET', '/webhook')).messages[0];
    await soon(async () =>
      expect(await latest()).toMatchObject({ type: 'grant.ended', problem: expect.stringContaining('503') }),
    );
    const { id } = await latest();
    receiver.answerWith();
    await permitry.services.db.webhookMessage.update({ where: { id }, data: { dueAt: new Date() } });
    await deliverDue(permitry.services, new AbortController().signal);
    await soon(async () => expect(await latest()).toMatchObject({ attempts: 2, dueAt: null, problem: null }));
    expect(receiver.requests.map(({ headers }) => headers['webhook-id'])).toEqual([id]);

    const shown =
      (await permitry.api('GET', '/webhook')).text +
      (await permitry.api('GET', '/activity')).text +
      permitry.logLines.join('');
    for (const hidden of ['T0PSECRET', secret]) expect(shown).not.toContain(hidden);
    receiver.answerWith((_, response) => response.writeHead(307, { location: '/elsewhere' }).end());
    expect((await permitry.api('POST', '/webhook/test')).text).toContain('status 307');
    expect(receiver.requests).toHaveLength(1);
    await permitry.ok('DELETE', '/allowed-hosts/127.0.0.1');
    const refused = await permitry.api('POST', '/webhook/test');
    await permitry.ok('POST', '/allowed-hosts', { host: '127.0.0.1' });
    expect([refused.body.error.code, receiver.requests.length]).toEqual(['private_address', 1]);
    await permitry.ok('DELETE', '/webhook');
    expect((await permitry.api('POST', '/webhook/test')).status).toBe(409);
  });
});

describe('limits and pauses', () => {
  test.each(['agents', 'connections'])('a rate limit on %s counts every way together', async (kind) => {
    const system = await setUp();
    const { agent, operations } = system;
    const path = `/${kind}/${kind === 'agents' ? agent.slug : system.slug}/controls`;
    await permitry.ok('PATCH', path, { callsPerMinute: 4 });
    await expectEveryWay(system, ['invoices', {}], { failed: false });
    await rollBack(system);
    await expectEveryWay(system, ['post', {}], refusal('limit of 4 a minute'));
    const { status, headers } = await agent.call(operations.invoices.toolName);
    expect(status).toBe(429);
    expect(Number(headers.get('retry-after'))).toSatisfy((seconds) => seconds >= 1 && seconds <= 60);
    expect(system.received()).toHaveLength(4);

    for (const callsPerMinute of [5, null])
      expect((await operator.api('PATCH', path, { callsPerMinute })).status).toBe(403);
    await operator.ok('PATCH', path, { callsPerMinute: 1 });
    expect(await operator.ok('PATCH', path, { callsPerMinute: 3 })).toEqual({
      controls: { callsPerMinute: 3 },
      setByAdmin: { callsPerMinute: 4 },
    });
    await ageCounts(permitry, 60);
    const replies = await Promise.all(
      Array.from({ length: 8 }, () => agent.call(operations.invoices.toolName)),
    );
    expect(replies.filter((reply) => reply.status === 200)).toHaveLength(3);
  });

  test('a rate limit holds over any 60 seconds, and says when there is room again', async () => {
    const { agent, operations } = await setUp();
    async function burstAfter(seconds, calls) {
      await ageCounts(permitry, seconds);
      // Saving the limit makes the process forget how long it meant to refuse.
      await permitry.ok('PATCH', `/agents/${agent.slug}/controls`, { callsPerMinute: 5 });
      const replies = await Promise.all(
        Array.from({ length: calls }, () => agent.call(operations.invoices.toolName)),
      );
      const waits = replies.map(({ headers }) => Number(headers.get('retry-after')));
      return { passed: replies.filter(({ status }) => status === 200).length, wait: Math.max(...waits) };
    }
    expect((await burstAfter(0, 1)).passed).toBe(1);
    expect(await burstAfter(40, 8)).toEqual({
      passed: 4,
      wait: expect.toSatisfy((wait) => wait > 0 && wait <= 20),
    });
    expect(await burstAfter(20, 8)).toEqual({
      passed: 1,
      wait: expect.toSatisfy((wait) => wait > 20 && wait <= 40),
    });
    expect((await burstAfter(40, 8)).passed).toBe(4);
  });

  test('calls past the cap wait in a bounded queue, and are checked again', async () => {
    const { tool: slow, held, release } = heldTool('slow');
    const system = await setUp([slow]);
    const { id } = system.operations.slow;
    await permitry.ok('PATCH', `/connections/${system.slug}/controls`, { concurrentCalls: 1 });
    const entered = vi.spyOn(permitry.services.gateway.queues, 'enter');
    async function start(way, text) {
      const before = entered.mock.calls.length;
      const outcome = system.ways[way]('slow', { text });
      await soon(() => expect(entered.mock.calls.length).toBe(before + 1));
      return { outcome };
    }

    const calls = [
      await start('mcp', 'first'),
      await start('function', 'second'),
      await start('search', 'third'),
    ];
    await expectEveryWay(system, ['slow', {}], refusal('queue is full'));
    await soon(() => expect(held).toHaveLength(1));
    release();
    await soon(() => expect(held).toHaveLength(1));
    await permitry.ok('PATCH', `/operations/${id}`, { enabled: false });
    release();
    expect(await Promise.all(calls.map(({ outcome }) => outcome))).toMatchObject([
      { failed: false },
      { failed: false },
      refusal('Lifecycle'),
    ]);

    await permitry.ok('PATCH', `/operations/${id}`, { enabled: true });
    const later = [await start('rest', 'fourth'), await start('rest', 'fifth')];
    await soon(() => expect(held).toHaveLength(1));
    await permitry.ok('POST', `/agents/${system.agent.slug}/versions`, {
      narrowing: { [id]: { text: { fixed: 'only' } } },
      activate: true,
    });
    await permitry.ok('PATCH', `/connections/${system.slug}/controls`, { concurrentCalls: null });
    expect(await later[1].outcome).toEqual(refusal('changed while this call waited'));
    release();
    await later[0].outcome;
    expect(system.received().map(({ text }) => text)).toEqual(['first', 'second', 'fourth']);
  });

  test('a call that is cancelled in the queue leaves it, and is never sent', async () => {
    const { tool: slow, held, release } = heldTool('slow');
    const system = await setUp([slow]);
    await permitry.ok('PATCH', `/connections/${system.slug}/controls`, { concurrentCalls: 1 });
    const first = system.ways.rest('slow', { text: 'first' });
    await soon(() => expect(held).toHaveLength(1));
    const entered = vi.spyOn(permitry.services.gateway.queues, 'enter');
    const client = await MCP_CLIENTS['1.x'](permitry.url, system.agent.key);
    const stop = new AbortController();
    const call = { name: system.operations.slow.toolName, arguments: { text: 'cancelled' } };
    const cancelled = client.callTool(call, undefined, { signal: stop.signal }).catch(() => undefined);
    await soon(() => expect(entered).toHaveBeenCalled());
    stop.abort();
    await expect(entered.mock.results[0].value).rejects.toMatchObject({ code: 'cancelled' });
    release();
    await Promise.all([first, cancelled, client.close()]);
    expect((await system.ways.rest('slow', {})).failed).toBe(false);
    expect(system.received()).toEqual([{ text: 'first' }, {}]);
  });

  test("a paused agent makes no call, and only an admin lifts an admin's pause", async () => {
    const system = await setUp();
    const path = `/agents/${system.agent.slug}/controls`;
    await operator.ok('PATCH', path, { paused: true });
    await operator.ok('PATCH', path, { paused: false });
    await permitry.ok('PATCH', path, { paused: true });
    await rollBack(system);
    await expectEveryWay(system, ['invoices', {}], refusal('this agent is paused. An admin can lift'));
    expect((await operator.api('PATCH', path, { paused: false })).status).toBe(403);
    expect(system.received()).toEqual([]);
    await permitry.ok('PATCH', path, { paused: false });
    await expectEveryWay(system, ['invoices', {}], { failed: false });
  });

  test('pausing every write stops agents and people, and leaves reads', async () => {
    const system = await setUp();
    const {
      agent,
      operations: { post },
    } = system;
    await permitry.ok('PATCH', '/controls', { writesPaused: true });
    try {
      await rollBack(system);
      await expectEveryWay(system, ['post', {}], refusal('every write in the organisation is paused'));
      expect(
        (await operator.api('POST', `/operations/${post.id}/run`, { arguments: {}, confirm: 'post' })).text,
      ).toContain('paused');
      expect((await operator.api('PATCH', '/controls', { writesPaused: false })).status).toBe(403);
      expect((await operator.ok('GET', `/agents/${agent.slug}/checks/${post.id}`)).pause).toMatchObject({
        control: 'writesPaused',
        fixedBy: 'admin',
      });
      expect(system.received()).toEqual([]);
      await expectEveryWay(system, ['invoices', {}], { failed: false });
    } finally {
      await permitry.ok('PATCH', '/controls', { writesPaused: false });
    }
    expect((await system.ways.mcp('post', {})).failed).toBe(false);
  });

  test('a call that uses no control reaches none of them', async () => {
    const system = await setUp();
    const path = `/connections/${system.slug}/controls`;
    await permitry.ok('PATCH', path, { callsPerMinute: 5 });
    const counted = vi.spyOn(permitry.services.gateway.rateLimits, 'count');
    await system.ways.rest('invoices', {});
    expect(counted).toHaveBeenCalled();
    await permitry.ok('PATCH', path, { callsPerMinute: null });
    counted.mockClear();
    await system.ways.rest('invoices', {});
    expect(counted).not.toHaveBeenCalled();
  });
});

test('masking covers results, errors and progress in every way, and the system gets the real values', async () => {
  const run = async ({ text = '' }, { progress }) => {
    await progress({ progress: 1, message: `Reading ${text}` });
    if (text.startsWith('throw')) throw new Error(`No account for ${text}`);
    return { ...textResult(`Found ${text}`), structuredContent: { contact: text } };
  };
  const system = await setUp([tool('lookup', { run })]);
  const { id, toolName } = system.operations.lookup;
  const text = 'payer@example.com';
  expect((await system.ways.mcp('lookup', { text })).text).toBe(`Found ${text}`);
  await permitry.ok('PATCH', `/operations/${id}/controls`, { maskResults: true });
  expect((await operator.api('PATCH', `/operations/${id}/controls`, { maskResults: false })).status).toBe(
    403,
  );
  await rollBack(system);

  const masked = expect.stringMatching(/^[^@]*\[email\][^@]*$/);
  await expectEveryWay(system, ['lookup', { text }], { failed: false, text: masked });
  await expectEveryWay(system, ['lookup', { text: `throw ${text}` }], { failed: true, text: masked });
  expect((await system.agent.call(toolName, { text })).body.structuredContent).toEqual({
    contact: '[email]',
  });
  expect(system.received().every((values) => values.text.endsWith(text))).toBe(true);

  const client = await MCP_CLIENTS['1.x'](permitry.url, system.agent.key);
  const progress = [];
  await client.callTool({ name: toolName, arguments: { text } }, undefined, {
    onprogress: ({ message }) => progress.push(message),
  });
  await client.close();
  expect(progress).toEqual(['Reading [email]']);
});
