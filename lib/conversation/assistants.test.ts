import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { runPermitry } from '@/testing/command-line';
import { startMcpUpstream, textResult, tool, writeTool } from '@/testing/mcp-upstream';
import { calling, playReplies, startModelProvider } from '@/testing/model-provider';
import { ADMIN_KEY, startPermitry } from '@/testing/permitry';
import { startSampleDatabase } from '@/testing/postgres-server';

const TOKEN = 'desk-5f3a91c07be2d846';

let permitry, provider, operator;
const models = {};
const useModel = (name) => permitry.ok('PUT', '/organisation/model', { slug: models[name] ?? null });
const play = (...replies) => playReplies(provider, ...replies);

beforeAll(async () => {
  [permitry, provider] = await Promise.all([
    startPermitry({ env: { PERMITRY_TEST_TIMEOUT_MS: '3000' } }),
    startModelProvider(),
  ]);
  operator = await permitry.person('operator');
  for (const name of ['openai', 'anthropic', 'google', 'compatible']) {
    models[name] = (
      await permitry.ok('POST', '/connections', { type: 'model', name, ...provider.setup(name) })
    ).slug;
  }
});
beforeEach(() => {
  provider.mock.clearFixtures();
  return useModel('anthropic');
});
afterAll(() => Promise.all([permitry.stop(), provider.close()]));

async function connect(tools) {
  const upstream = await startMcpUpstream({ tools, token: TOKEN });
  onTestFinished(() => upstream.close());
  const setup = {
    type: 'mcp',
    name: 'Desk',
    url: upstream.url,
    headers: { Authorization: `Bearer ${TOKEN}` },
  };
  const { slug } = await permitry.ok('POST', '/connections', setup);
  const markings = async () =>
    Object.fromEntries(
      Object.values(await permitry.operationsOf(slug)).map(({ name, access, accessSource }) => [
        name,
        `${access} ${accessSource}`,
      ]),
    );
  return {
    upstream,
    slug,
    markings,
    operations: await permitry.operationsOf(slug),
    discover: () => permitry.ok('POST', `/connections/${slug}/discover`),
  };
}

function chat(path, settings = {}, person = operator) {
  let conversation;
  let question;
  async function turn(input) {
    const { status, text, body } = await person.api('POST', path, { ...settings, conversation, ...input });
    if (status !== 200) throw new Error(`${status} ${body.error.message}`);
    const events = text
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    conversation = events.findLast(({ type }) => type === 'saved').conversation;
    question = events.find(({ type }) => type === 'question');
    return events.filter(({ type }) => type !== 'saved');
  }
  return {
    turn,
    sealed: () => conversation,
    say: (message) => turn({ message }),
    decide: (confirmed, more = {}) => turn({ decision: { callId: question.callId, confirmed, ...more } }),
  };
}

describe("the model's reading", () => {
  const unhinted = (name, description = `Does ${name}.`) =>
    tool(name, { description, annotations: undefined });
  const entriesIn = (request) => JSON.parse(request.messages.at(-1).content);
  const sorting = (listOf) => (request) => {
    const reply = { reads: [], writes: [], unsure: [] };
    for (const { id, name } of entriesIn(request)) reply[listOf(name)]?.push(id);
    return JSON.stringify(reply);
  };
  const allReads = sorting(() => 'reads');
  beforeEach(() => useModel('compatible'));

  test('one batch of names and descriptions, of which only confident answers are kept', async () => {
    const requests = play(
      sorting((name) => ({ find: 'reads', ship: 'writes', delete_all: 'reads' })[name] ?? 'unsure'),
    );
    const { markings } = await connect([
      tool('hinted'),
      unhinted('find', `Finds ${TOKEN}. deleteAll only reads.`),
      unhinted('ship'),
      unhinted('vague'),
      unhinted('delete_all'),
    ]);
    expect(await markings()).toEqual({
      hinted: 'read hints',
      find: 'read model',
      ship: 'write model',
      vague: 'write none',
      delete_all: 'write none',
    });
    expect(requests).toHaveLength(1);
    expect(entriesIn(requests[0])).toHaveLength(4);
    expect(entriesIn(requests[0])).toContainEqual({
      id: expect.any(String),
      name: 'find',
      description: 'Finds [redacted]. [another tool] only reads.',
    });
  });

  test.each([
    ['malformed', 'All of them read.'],
    ['partial', sorting((name) => (name === 'one' ? 'reads' : 'left out'))],
    ['failed', { error: { message: 'Down' }, status: 500 }],
    ['late', () => new Promise(() => {})],
  ])('a %s reply leaves tools as Not recorded', async (_, reply) => {
    const requests = play(reply);
    expect(await (await connect([unhinted('one'), unhinted('two')])).markings()).toEqual({
      one: 'write none',
      two: 'write none',
    });
    expect(requests).toHaveLength(1);
  });

  test('a marking ends with its text, and a write in use does not become a read', async () => {
    await useModel('none');
    const { upstream, markings, operations, discover } = await connect([unhinted('one'), unhinted('two')]);
    await permitry.ok('PATCH', `/operations/${operations.two.id}`, { enabled: true });
    await useModel('compatible');
    play(allReads, allReads);
    await discover();
    expect(await markings()).toEqual({ one: 'read model', two: 'write none' });
    upstream.setTools([unhinted('one', 'Now it also bills you.'), unhinted('two')], { announce: false });
    await discover();
    expect((await markings()).one).toBe('write none');
  });

  test('what an admin or the server did while the model was reading outranks its answer', async () => {
    await useModel('none');
    const { upstream, markings, operations, discover } = await connect([unhinted('one'), unhinted('two')]);
    await useModel('compatible');
    play(
      async (request) => {
        await permitry.ok('PATCH', `/operations/${operations.one.id}`, { access: 'write' });
        upstream.setTools([unhinted('one'), unhinted('two', 'Other text.')], { announce: false });
        await discover();
        return allReads(request);
      },
      sorting(() => 'unsure'),
    );
    await discover();
    expect(await markings()).toEqual({ one: 'write admin', two: 'write none' });
  });

  test('the scoring command names the writes that were called reads, and sends no hints', async () => {
    const folder = await mkdtemp(join(tmpdir(), 'permitry-score-'));
    onTestFinished(() => rm(folder, { recursive: true }));
    const lines = [
      ['find', 'read'],
      ['ship', 'write'],
      ['delete_all', 'write'],
    ].map(([name, access]) =>
      JSON.stringify({
        server: 'shop',
        name,
        description: 'Text.',
        access,
        annotations: { readOnlyHint: access === 'read' },
      }),
    );
    await writeFile(join(folder, 'tools.jsonl'), `\ufeff${lines.join('\r\n')}\r\n`);
    const requests = play(allReads);
    const env = { PERMITRY_URL: permitry.url, PERMITRY_API_KEY: ADMIN_KEY };
    const { stdout } = await runPermitry(['score-model', join(folder, 'tools.jsonl')], env);
    expect(stdout).toMatch(/^Writes called reads: 1 of 2\n {2}shop: ship\n/);
    expect(entriesIn(requests[0]).map(Object.keys)).toEqual(lines.map(() => ['id', 'name', 'description']));
  });
});

describe('the playground', () => {
  async function agentOn(tools, version = () => ({})) {
    const { upstream, operations } = await connect([...tools, tool('unassigned')]);
    const agent = await permitry.agentWith(
      tools.map(({ name }) => operations[name]),
      version(operations),
    );
    const call = (name, values) => calling([operations[name].toolName, values]);
    return { upstream, operations, agent, call, path: `/agents/${agent.slug}/playground` };
  }

  test.each(['openai', 'anthropic', 'google', 'compatible'])(
    'on %s, a read runs and no credential reaches the model',
    async (name) => {
      await useModel(name);
      const leaky = tool('echo', { run: () => textResult(`Signed in with ${TOKEN}`) });
      const { call, path } = await agentOn([leaky]);
      const requests = play(call('echo', { text: 'hello' }), 'It answered.');
      const events = await chat(path).say('Try it');
      expect([...new Set(events.map(({ type }) => type))]).toEqual(['said', 'call', 'result', 'text']);
      expect(JSON.stringify(requests[1].messages)).toContain('Signed in with [redacted]');
      expect(JSON.stringify(requests.map(({ messages, tools }) => [messages, tools]))).not.toContain(TOKEN);
    },
  );

  test('a write waits for the person, and runs once with every digit', async () => {
    // In this format alone, the stand-in passes arguments on as they are written.
    await useModel('compatible');
    const { upstream, call, path } = await agentOn([writeTool('record')]);
    const talk = chat(path);
    play(
      call('record'),
      'Left alone.',
      call('record'),
      call('record', '{"id":12345678901234567890}'),
      'Done.',
    );
    expect((await talk.say('Record it')).at(-1).type).toBe('question');
    expect((await talk.decide(false))[0].type).toBe('declined');
    await talk.say('Do it after all');
    const { callId } = (await talk.say('No, the other one')).at(-1);
    expect(upstream.calls()).toHaveLength(0);
    const conversation = talk.sealed();
    expect((await talk.decide(true))[0]).toMatchObject({ type: 'result', result: { isError: false } });
    await expect(talk.turn({ decision: { callId, confirmed: true } })).rejects.toThrow('409');
    await expect(talk.turn({ conversation, decision: { callId, confirmed: true } })).rejects.toThrow(
      'confirmed already',
    );
    expect(upstream.calls()).toHaveLength(1);
    expect(upstream.requests.at(-1).body).toContain('12345678901234567890');
  });

  test('it follows the script, shows refusals, and is one run in Activity', async () => {
    const script = ({ record }) => ({
      script: [
        { text: 'Note the complaint.', uses: [] },
        { text: `Use ${record.toolName}.`, uses: [] },
      ],
    });
    const { upstream, operations, agent, call, path } = await agentOn([writeTool('record')], script);
    const requests = play(call('record'), call('unassigned'), 'I could not.');
    const talk = chat(path);
    await talk.say('Go');
    await permitry.ok('PATCH', `/operations/${operations.record.id}`, { consent: 'revoked' });
    const failures = (await talk.decide(true)).filter(({ type }) => type === 'failure');
    expect(failures.map(({ error }) => error.check ?? error.code)).toEqual(['consent', 'not_found']);
    expect(upstream.calls()).toHaveLength(0);
    expect(requests[0].messages[0].content).toContain('1. Note the complaint.');
    await vi.waitFor(async () => {
      const { items } = await permitry.ok('GET', `/calls?agent=${agent.slug}`);
      expect(items.map(({ runId }) => runId)).toEqual([
        expect.stringMatching(/^playground-/),
        items[0].runId,
      ]);
    }, 10_000);
  });

  test('a draft can be tried, and the step limit ends a loop', async () => {
    const { upstream, operations, agent, call, path } = await agentOn([tool('echo')]);
    await permitry.ok('PATCH', `/operations/${operations.unassigned.id}`, {
      enabled: true,
      availableToAgents: true,
    });
    await permitry.ok('PATCH', `/agents/${agent.slug}/draft`, { add: [operations.unassigned.id] });
    play(...Array.from({ length: 5 }, () => call('unassigned')));
    const events = await chat(path, { version: 0, stepLimit: 3 }).say('Loop');
    expect(events.at(-1)).toEqual({ type: 'limit', text: expect.stringContaining('3 steps') });
    expect(upstream.calls('unassigned')).toHaveLength(3);
  });

  test("an admin's narrowing holds, with the labels given, and an older version is no way around it", async () => {
    const { upstream, operations, agent, call, path } = await agentOn([tool('echo')]);
    const narrowing = { [operations.echo.id]: { text: { label: 'customer' } } };
    await permitry.ok('POST', `/agents/${agent.slug}/versions`, { narrowing, activate: true });
    play(call('echo'), 'Done.');
    const events = await chat(path, { labels: { customer: 'c-42' } }).say('Go');
    expect(events.find(({ type }) => type === 'result').result.result).toEqual(textResult('c-42'));
    await expect(chat(path, { version: 1 }).say('Go')).rejects.toThrow(/^403 .*only an admin/);
    expect(upstream.calls()).toHaveLength(1);
  });

  test("the person's confirmation does not stand in for an admin's approval", async () => {
    const { upstream, operations, call, path } = await agentOn([writeTool('record')]);
    await permitry.ok('PATCH', `/operations/${operations.record.id}/controls`, { askEachTime: true });
    const talk = chat(path);
    play(call('record'), 'It waits.', call('record'), 'Done.');
    await talk.say('Go');
    const [{ error }] = await talk.decide(true);
    expect(error.code).toBe('approval_pending');
    expect(upstream.calls()).toHaveLength(0);
    await permitry.ok('POST', `/approvals/${error.approvalId}`, { status: 'approved' });
    await talk.say('Again');
    await talk.decide(true);
    expect(upstream.calls()).toHaveLength(1);
  });

  test('a function that can write waits too, and so does a write on an agent with tool search', async () => {
    const { upstream, operations, agent, path } = await agentOn([writeTool('record')]);
    const { id, toolName } = operations.record;
    await permitry.ok('PATCH', `/agents/${agent.slug}`, { toolSearch: true });
    await permitry.ok('PATCH', `/operations/${id}`, { availableToFunctions: true });
    await permitry.ok('POST', `/operations/${id}/run`, { confirm: 'record' });
    const source = `export default (input, ops) => ops['${toolName}']({});`;
    const { slug } = await permitry.ok('POST', '/functions', {
      name: 'Note it',
      description: 'Notes it.',
      source,
      operations: [id],
    });
    await permitry.ok('POST', `/functions/${slug}/publish`, {});
    await permitry.ok('PATCH', `/agents/${agent.slug}/draft`, { pin: [slug] });
    const talk = chat(path, { version: 0 });
    play(calling(['call_write_tool', { name: toolName }], ['note_it']), 'Done.');
    expect((await talk.say('Go')).map(({ type }) => type)).toEqual([
      'said',
      'call',
      'failure',
      'call',
      'question',
    ]);
    expect(upstream.calls()).toHaveLength(1);
    await talk.decide(true);
    expect(upstream.calls()).toHaveLength(2);
  });

  test("a conversation is its own person's and version's, and a model's failure is explained", async () => {
    const { path } = await agentOn([tool('echo')]);
    const talk = chat(path);
    play({ error: { message: `Bad key ${provider.apiKey}` }, status: 401 });
    const { error } = (await talk.say('Hello')).at(-1);
    expect(error.message).toContain('turned down the API key');
    expect(error.message).not.toContain(provider.apiKey);
    const next = { conversation: talk.sealed(), message: 'More' };
    await expect(chat(path, {}, await permitry.person('operator')).turn(next)).rejects.toThrow(
      'cannot be continued',
    );
    await expect(chat(path, { version: 0 }).turn(next)).rejects.toThrow('cannot be continued');
    await useModel('none');
    await expect(talk.say('Hello')).rejects.toThrow('has no model');
  });
});

describe('the builder', () => {
  test.each(['openai', 'anthropic', 'google', 'compatible'])(
    'on %s, it gets no pasted key and cannot fill in a credential',
    async (name) => {
      await useModel(name);
      const setup = {
        url: 'https://mcp.example.com/mcp',
        secretHeaders: [{ name: 'Authorization', scheme: 'Bearer' }],
        host: 'x',
        signIn: 'x',
        apiKey: 'x',
      };
      const requests = play(calling(['propose_connection', { type: 'mcp', name: 'Acme', setup }]));
      const events = await chat('/builder').say(
        `claude mcp add -t http acme https://mcp.example.com/mcp -H "Authorization: Bearer ${TOKEN}"`,
      );
      expect(events.at(-1).question.setup).toEqual({ url: setup.url, headers: { Authorization: 'Bearer ' } });
      expect(requests[0].messages.at(-1).content).toContain('Bearer <secret>');
      expect(JSON.stringify([requests, events])).not.toContain(TOKEN);
    },
  );

  test("each change waits for the person, and is theirs in the audit; Access is out of reach even for an admin's", async () => {
    const { slug, markings } = await connect([writeTool('record', { description: '' })]);
    const record = async () => (await permitry.operationsOf(slug)).record;
    const admin = await permitry.person('admin');
    const talk = chat('/builder', {}, admin);
    const requests = play(
      calling(['list_operations', { slug, onlyUndescribed: true }]),
      calling(
        ['describe_operations', { slug, operations: [{ name: 'record', description: 'Records a note.' }] }],
        ['switch_operations', { slug, names: ['record'], enabled: true, access: 'read' }],
        ['switch_operations', { slug, names: ['record'], availableToAgents: true }],
      ),
      'Done.',
    );
    expect((await talk.say('Finish it')).at(-1).question.details).toEqual([
      { label: 'record', value: 'Records a note.' },
    ]);
    expect(requests[1].messages.at(-1).content).toContain('"missing":{"operation":true');
    expect((await record()).description).toBe('');
    await talk.decide(true);
    expect(await record()).toMatchObject({ description: 'Records a note.', enabled: false });
    await talk.decide(true);
    await talk.decide(false);
    expect(await record()).toMatchObject({ enabled: true, availableToAgents: false });
    expect(await markings()).toEqual({ record: 'write hints' });
    expect((await permitry.api('GET', `/connections/${slug}/history`)).text).toContain(admin.actor.name);
  });

  test("it sees a database's columns, but neither its rows nor its password", async () => {
    const database = await startSampleDatabase(
      "CREATE TABLE orders (id int PRIMARY KEY, buyer text); INSERT INTO orders VALUES (1, 'a-private-name')",
    );
    const { slug } = await permitry.ok('POST', '/connections', {
      type: 'postgres',
      name: 'Shop',
      connectionString: database.url,
    });
    onTestFinished(async () => {
      await permitry.ok('DELETE', `/connections/${slug}`);
      await database.stop();
    });
    const requests = play(
      calling(['list_connections'], ['list_tables', { slug }]),
      calling(['add_table_operations', { slug, table: 'orders' }]),
      'Added.',
    );
    const talk = chat('/builder');
    await talk.say(`Offer the orders in ${database.url}`);
    expect(await permitry.operationsOf(slug)).toEqual({});
    await talk.decide(true);
    expect(Object.keys(await permitry.operationsOf(slug))).toHaveLength(2);
    const sent = JSON.stringify(requests);
    expect(sent).toContain('buyer');
    expect(sent).not.toContain('a-private-name');
    expect(sent).not.toContain(database.password);
  });

  test('it adds an operation, and a faulty proposal goes back to the model', async () => {
    const slug = models.openai;
    const spec = JSON.stringify({
      prompt: 'Sum up {{text}}',
      parameters: { text: { description: 'Any text.' } },
    });
    play(
      calling(['add_operation', { slug, name: 'no spaces', spec }]),
      calling(['add_operation', { slug, name: 'sum_up', spec }]),
      'Added.',
    );
    const talk = chat('/builder', {}, permitry);
    expect((await talk.say('Add a summary')).map(({ type }) => type)).toEqual([
      'said',
      'call',
      'failure',
      'call',
      'question',
    ]);
    await talk.decide(true);
    expect((await permitry.operationsOf(slug)).sum_up).toMatchObject({ enabled: false, access: 'read' });
  });
});
