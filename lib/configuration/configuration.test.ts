import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { CONNECTORS } from '@/lib/connectors/registry';
import { packageRoot } from '@/lib/platform/paths';
import { fillReferences } from '@/lib/rules/variables';
import { runPermitry } from '@/testing/command-line';
import { CONNECTOR_FIXTURES } from '@/testing/connector-fixtures';
import { startHttpUpstream } from '@/testing/http-upstream';
import { MCP_CLIENTS } from '@/testing/mcp-clients';
import { startMcpUpstream, tool, writeTool } from '@/testing/mcp-upstream';
import { signInFor, startProtectedServer, startScriptedProvider } from '@/testing/oauth';
import { ADMIN_KEY, startPermitry } from '@/testing/permitry';

const OPENAPI = JSON.stringify({
  openapi: '3.0.0',
  info: { title: 'Notes', version: '1' },
  paths: {
    '/notes/{id}': {
      get: {
        operationId: 'getNote',
        summary: 'Get a note.',
        parameters: [
          { name: 'id', in: 'path', required: true, description: 'Its id.', schema: { type: 'integer' } },
        ],
      },
    },
  },
});
const saying = (word) =>
  `export default async (input, ops) => \`${word} \${(await ops.echo(input)).text ?? ''}\`;\n`;

let first, second, desk;
const fixtures = {};
beforeAll(async () => {
  [first, second] = await Promise.all([startPermitry(), startPermitry()]);
  desk = await startMcpUpstream({ tools: [tool('echo'), writeTool('record'), writeTool('erase')] });
  for (const [type, { start, skip }] of Object.entries(CONNECTOR_FIXTURES))
    if (!skip) fixtures[type] = await start();
});
afterAll(async () => {
  await Promise.all([first.stop(), second.stop()]);
  await Promise.all([desk, ...Object.values(fixtures)].map((each) => each.close?.()));
});

const permitryOn = ({ url }, words, { env = {}, stdin = '' } = {}) =>
  runPermitry(words, { PERMITRY_URL: url, PERMITRY_API_KEY: ADMIN_KEY, ...env }, stdin);
const apply = (client, file, options = {}) =>
  client.api('POST', '/configuration/apply', { configuration: { version: 1, ...file }, ...options });
const changeCount = ({ services }) =>
  services.db.auditRecord.count({ where: { kind: 'change', actor: { not: 'Permitry' } } });

async function toolsOf(permitry, slug) {
  const { key } = await permitry.ok('POST', `/agents/${slug}/keys`, {});
  const client = await MCP_CLIENTS['1.x'](permitry.url, key);
  const seen = { ...(await client.listTools()), instructions: client.getInstructions() };
  await client.close();
  return seen;
}

describe('export, then apply on an empty install', () => {
  const env = {};
  let file;

  beforeAll(async () => {
    const { ok, operationsOf } = first;
    const operations = [];
    for (const [type, { setup, remote, operation, spec }] of Object.entries(fixtures)) {
      Object.assign(env, remote?.variables);
      const given = { ...setup(remote?.host), ...(type === 'http' && { openapi: OPENAPI }) };
      await ok('POST', '/connections', { ...given, type, name: type });
      if (spec)
        await ok('POST', `/connections/${type}/operations`, {
          name: operation,
          description: 'Says it.',
          spec,
        });
      await ok('PATCH', `/connections/${type}/operations`, {
        ids: 'all',
        enabled: true,
        availableToAgents: true,
      });
      operations.push(...Object.values(await operationsOf(type)).map(({ id }) => id));
    }

    // The one that is added first keeps the plain tool names, and the file lists it last.
    for (const name of ['Zulu', 'Alpha'])
      await ok('POST', '/connections', { type: 'mcp', name, url: desk.url, toolPrefix: '' });
    await ok('PATCH', '/connections/zulu', { name: 'Help desk' });
    await ok('PATCH', '/connections/zulu/controls', { callsPerMinute: 500 });
    const { echo, record, erase } = await operationsOf('zulu');
    const offered = { enabled: true, availableToAgents: true, availableToFunctions: true };
    await ok('PATCH', `/operations/${echo.id}`, {
      ...offered,
      description: 'no',
      parameterDescriptions: { text: '${AS_TYPED}' },
    });
    await ok('PATCH', `/operations/${record.id}`, { ...offered, access: 'write', consent: 'granted' });
    await ok('PATCH', `/operations/${record.id}/controls`, { askEachTime: true });
    await ok('PATCH', `/operations/${erase.id}`, { ...offered, consent: 'pending' });
    await ok('POST', `/operations/${echo.id}/run`, { arguments: { text: 'hi' } });

    await ok('POST', '/functions', {
      name: 'Greet',
      description: 'Says hello.',
      source: saying('Hello'),
      operations: [echo.id],
    });
    await ok('POST', '/functions/greet/publish');
    for (const name of ['Everything', 'Newer', 'Idle']) await ok('POST', '/agents', { name });
    await ok('POST', '/agents/everything/versions', {
      operations: [...operations, echo.id, record.id, erase.id],
      functions: ['greet'],
      script: [{ text: 'Greet first.', uses: ['greet', 'echo'] }],
      narrowing: { [record.id]: { text: { oneOf: ['a', 'b'] } } },
      activate: true,
    });
    await ok('PATCH', '/functions/greet', { description: 'Says hi.', source: saying('Hi') });
    await ok('POST', '/functions/greet/publish');
    await ok('POST', '/agents/newer/versions', { functions: ['greet'], activate: true });
    await ok('PATCH', '/agents/idle', { toolSearch: true, name: 'Resting' });
    await ok('PATCH', '/agents/idle/controls', { paused: true });
    file = (await permitryOn(first, ['export'])).stdout;
  });

  test('the file names a variable for each secret, holds none, and changes nothing where it came from', async () => {
    for (const name of Object.keys(env)) expect(file).toContain(`\${${name}}`);
    for (const { remote } of Object.values(fixtures))
      if (remote) expect(file).not.toContain(remote.secret.slice(-40));
    expect((await apply(first, parse(file), { variables: env })).body).toMatchObject({
      changes: [],
      waiting: [],
    });
    expect((await apply(first, parse(file), { keepCredentials: true })).body).toMatchObject({ changes: [] });
  });

  test('a dry run shows the difference without a secret, and makes none', async () => {
    const { code, stdout, stderr } = await permitryOn(second, ['apply', '-', '--check', '--test-setups'], {
      env,
      stdin: file,
    });
    expect({ code, stderr }).toEqual({
      code: 6,
      stderr: expect.stringContaining('function greet cannot go live'),
    });
    expect(stdout).toContain('+ connection zulu\n    type: mcp\n    name: Help desk\n');
    expect(stdout).toContain('~ operation record\n    askEachTime: yes\n    enabled: no → yes\n');
    expect(stdout).not.toContain(fixtures.mcp.remote.secret);
    expect(await changeCount(second)).toBe(0);
  });

  test('gives agents the same tools, and a second apply changes nothing', async () => {
    const applied = await permitryOn(second, ['apply', '-', '--assume-tested'], { env, stdin: file });
    expect(applied).toMatchObject({ code: 0, stderr: '' });
    for (const slug of ['everything', 'newer'])
      expect(await toolsOf(second, slug)).toEqual(await toolsOf(first, slug));
    const names = (await toolsOf(second, 'everything')).tools.map(({ name }) => name);
    for (const [type, { operation }] of Object.entries(fixtures))
      expect(names).toContain(`${type}_${operation}`);
    expect(names).toEqual(expect.arrayContaining(['http_getNote', 'greet', 'record']));
    expect(names).not.toContain('erase');
    expect((await second.ok('GET', '/configuration/export')).configuration).toEqual(parse(file));

    const before = await changeCount(second);
    expect(await permitryOn(second, ['apply', '-'], { env, stdin: file })).toEqual({
      code: 0,
      stdout: 'No changes.\n',
      stderr: '',
    });
    expect(await changeCount(second)).toBe(before);
  });
});

describe('a file written by hand', () => {
  const connection = (slug, operations = {}, rest = {}) => ({
    connections: { [slug]: { type: 'mcp', setup: { url: desk.url }, operations, ...rest } },
  });
  const ON = { enabled: true, availableToAgents: true };

  test('is checked whole before anything changes', async () => {
    const good = connection('good', { echo: ON }).connections;
    const keyed = (url, value) => ({ type: 'mcp', setup: { url, headers: { Authorization: value } } });
    const cases = [
      [{ bad: keyed(desk.url, '${UNSET}') }, {}, /Set UNSET/],
      [{ bad: keyed(desk.url, '${PERMITRY_API_KEY}') }, {}, /starts with PERMITRY_/],
      [
        { bad: keyed(fixtures.mcp.setup(fixtures.mcp.remote.host).url, 'Bearer wrong-token') },
        {},
        /connections\.bad: /,
      ],
      [{ bad: { type: 'mcp', setup: { url: desk.url, header: {} } } }, {}, /no field "header"/],
      [{ 'Not a slug': good.good }, {}, /Use not-a-slug/],
      [{ bad: { ...good.good, signIn: true } }, {}, /OAuth sign-in/],
      [connection('bad', { ehco: ON }).connections, {}, /no such operation/],
      [connection('bad', { echo: { toolName: 'good_echo' } }).connections, {}, /is in use/],
      [
        connection('bad', { echo: { parameterDescriptions: { txet: 'x' } } }).connections,
        {},
        /no parameter "txet"/,
      ],
      [
        {},
        { functions: { bad: { description: 'Broken.', source: 'export default (' } } },
        /source cannot run/,
      ],
      [{}, { agents: { bad: { operations: ['good_ehco'] } } }, /No operation has the tool name/],
      [{}, { agents: { bad: { functions: ['nothing'] } } }, /no published version/],
      [{}, { agents: { bad: { script: [{ text: 'Go.', uses: ['good_echo'] }] } } }, /script uses good_echo/],
      [{}, { agents: { bad: { narrowing: { good_echo: { txet: { fixed: 1 } } } } } }, /cannot be narrowed/],
    ];
    const before = await changeCount(second);
    for (const [connections, rest, says] of cases)
      expect(
        (await apply(second, { connections: { ...good, ...connections }, ...rest })).body.error?.message,
      ).toMatch(says);
    expect(await changeCount(second)).toBe(before);
  });

  test('has its problems told by line, also when saved on Windows', async () => {
    const misspelt = '\uFEFFversion: 1\r\nagents:\r\n  helper:\r\n    name: Helper\r\n    operatoins: []\r\n';
    const replies = await Promise.all(
      [misspelt, 'version: 1\nagents:\n\thelper: {}\n'].map((stdin) =>
        permitryOn(second, ['apply', '-'], { stdin }),
      ),
    );
    expect(replies).toMatchObject([
      { code: 2, stderr: expect.stringMatching(/:5: agents\.helper: Unrecognized key: "operatoins"/) },
      { code: 2, stderr: expect.stringMatching(/:3: Tabs are not allowed/) },
    ]);
  });

  test("holds an operator to an operator's role", async () => {
    const operator = await second.person('operator');
    const agent = (narrowing) => ({ agents: { careful: { operations: ['ours_record'], narrowing } } });
    expect((await apply(operator, connection('ours', { record: ON }))).status).toBe(200);
    const strict = {
      ...connection('ours', { record: { controls: { askEachTime: true } } }),
      ...agent({ ours_record: { text: { fixed: 'x' } } }),
    };
    expect((await apply(second, strict)).status).toBe(200);
    expect((await apply(operator, strict)).body.changes).toEqual([]);

    const before = await changeCount(second);
    const usingEcho = {
      functions: { eager: { description: 'Echoes.', source: saying('Oh'), operations: ['ours_echo'] } },
    };
    const attempts = [
      connection('ours', { echo: ON, record: { access: 'read' } }),
      connection('ours', { echo: ON, erase: { consent: 'granted' } }),
      connection('ours', { echo: ON, record: { controls: { askEachTime: false } } }),
      { ...connection('ours', { echo: ON }), ...agent({}) },
      usingEcho,
    ];
    for (const attempt of attempts)
      expect((await apply(operator, attempt, { assumeTested: true })).status).toBe(403);
    expect((await apply(await second.person('viewer'), {})).status).toBe(403);
    expect(await changeCount(second)).toBe(before);
  });

  test('publishes a function only once its operations have run', async () => {
    const file = {
      ...connection('later', { echo: { ...ON, availableToFunctions: true } }),
      functions: { shout: { description: 'Shouts.', source: saying('Hey'), operations: ['later_echo'] } },
      agents: { loud: { functions: ['shout'] } },
    };
    const { code, stderr } = await permitryOn(second, ['apply', '-'], {
      stdin: stringify({ version: 1, ...file }),
    });
    expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringContaining('Untested: later_echo') });
    expect((await apply(second, file)).body).toMatchObject({
      changes: [],
      waiting: [{}, { subject: 'agent loud' }],
    });
    await second.ok('POST', `/operations/${(await second.operationsOf('later')).echo.id}/run`, {
      arguments: {},
    });
    expect((await apply(second, file)).body.waiting).toEqual([]);
    expect((await toolsOf(second, 'loud')).tools).toMatchObject([{ name: 'shout' }]);
  });

  test("is what the manual's example shows", async () => {
    const manual = readFileSync(join(packageRoot, 'docs', 'as-code.md'), 'utf8');
    const [, example] = /```yaml\n(.*?)```/s.exec(manual);
    const { host, secret } = fixtures.http.remote;
    const file = parse(example.replace('https://billing.example.com', `http://${host}`));
    expect((await apply(second, file, { variables: { BILLING_TOKEN: secret } })).status).toBe(200);
    const [{ name, inputSchema }] = (await toolsOf(second, 'support')).tools;
    expect([name, inputSchema.required]).toEqual(['billing_get_invoice', ['id']]);
  });

  test('keeps an OAuth sign-in while it changes the setup', async () => {
    const provider = await startScriptedProvider();
    const server = await startProtectedServer(provider, { tools: [tool('echo')] });
    onTestFinished(() => Promise.all([provider.close(), server.close()]));
    const signIn = await signInFor(second, { type: 'mcp', url: server.url });
    await second.ok('POST', '/connections', { type: 'mcp', url: server.url, name: 'Signed', signIn });
    const { signed } = (await second.ok('GET', '/configuration/export')).configuration.connections;
    expect(signed.signIn).toBe(true);
    Object.assign(signed.setup, { headers: { 'X-Team': 'blue' }, plainHeaders: ['X-Team'] });
    signed.operations.echo.enabled = true;
    expect((await apply(second, { connections: { signed } })).body.changes).toHaveLength(2);
    const { echo } = await second.operationsOf('signed');
    expect(await second.ok('POST', `/operations/${echo.id}/run`, {})).toMatchObject({ isError: false });
  });

  test('changes many operations alike in one step', async () => {
    const definition = { description: 'Looks.', spec: { method: 'GET', path: '/look' } };
    const operations = Object.fromEntries([...'abcdef'].map((name) => [name, { ...ON, definition }]));
    const { setup, remote } = fixtures.http;
    const file = { connections: { many: { type: 'http', setup: setup(remote.host), operations } } };
    expect((await apply(second, file)).body.changes.at(-1)).toMatchObject({
      subject: '6 operations of many',
    });
    expect(Object.values(await second.operationsOf('many'))).toMatchObject(Array(6).fill(ON));
    expect((await apply(second, file)).body.changes).toEqual([]);
  });

  test('replaces a changed secret and edits a definition, once', async () => {
    const file = (path) => ({
      connections: {
        api: {
          type: 'http',
          setup: {
            url: `http://${fixtures.http.remote.host}`,
            headers: { Authorization: 'Bearer ${TOKEN}', 'X-Key': '${KEY}' },
          },
          operations: {
            look: { ...ON, definition: { description: 'Looks.', spec: { method: 'get', path } } },
          },
        },
      },
    });
    const changed = async (path, KEY) => {
      const { text, body } = await apply(second, file(path), {
        variables: { TOKEN: fixtures.http.remote.secret, KEY },
      });
      expect(text).not.toContain(KEY);
      return body.changes.flatMap(({ fields }) => Object.keys(fields));
    };
    await changed('/a', 'first-key-91827364');
    expect(await changed('/b', 'other-key-55102938')).toEqual(['credential', 'definition']);
    expect(await changed('/b', 'other-key-55102938')).toEqual([]);
  });

  test('tells an operator nothing about a guess at a stored secret', async () => {
    const operator = await second.person('operator');
    const api = await startHttpUpstream();
    onTestFinished(() => api.close());
    const file = (headers = {}, rest = {}) => ({
      connections: {
        vault: {
          type: 'http',
          setup: {
            url: api.url,
            headers: { 'X-Key': '${KEY}', ...headers },
            plainHeaders: Object.keys(headers),
          },
        },
      },
      ...rest,
    });
    const [STORED, GUESS] = ['stored-key-91827364', 'wrong-key-55102938'];
    await apply(second, file(), { variables: { KEY: STORED } });
    async function seen(KEY, given, options) {
      const sent = api.requests.length;
      const { status, body } = await apply(operator, given, { ...options, variables: { KEY } });
      return { status, body, requests: api.requests.length - sent };
    }
    const before = await changeCount(second);
    for (const attempt of [
      [file(), { dryRun: true }],
      [file({ 'X-Team': 'blue' }), { dryRun: true }],
      [file({}, { agents: { bad: { operations: ['missing'] } } })],
    ])
      expect(await seen(GUESS, ...attempt)).toEqual(await seen(STORED, ...attempt));
    api.answerWith((_, response) => response.writeHead(401).end());
    expect(await seen(GUESS, file())).toEqual(await seen(STORED, file()));
    api.answerWith();
    expect((await seen(STORED, file())).body.changes).toEqual([]);
    expect(await changeCount(second)).toBe(before);

    expect((await seen(GUESS, file())).body.changes).toMatchObject([{ subject: 'connection vault' }]);
    const asAdmin = async (KEY) =>
      (await apply(second, file(), { dryRun: true, variables: { KEY } })).body.changes;
    expect([await asAdmin(GUESS), await asAdmin(STORED)]).toMatchObject([
      [],
      [{ fields: { credential: {} } }],
    ]);
  });

  test('sends no variable anywhere in a dry run, and says what it could not check', async () => {
    const [own, other] = [await startHttpUpstream(), await startHttpUpstream()];
    onTestFinished(() => Promise.all([own.close(), other.close()]));
    const keyed = (url, rest = {}) => ({
      type: 'http',
      setup: { url, headers: { 'X-Key': '${KEY}' }, ...rest },
    });
    const variables = { KEY: 'private-key-91827364' };
    await apply(second, { connections: { known: keyed(own.url) } }, { variables });
    for (const connections of [
      { known: keyed(other.url) },
      { known: keyed(`${own.url}/v2`, { openapiUrl: `${other.url}/${'${KEY}'}` }) },
      { unknown: { ...keyed(other.url), operations: { look: ON } } },
    ]) {
      const file = { connections, agents: { looker: { operations: ['unknown_look'] } } };
      const { body } = await apply(second, file, { variables, dryRun: true });
      expect(body.changes[0].subject).toBe(`connection ${Object.keys(connections)[0]}`);
      expect(body.notes.join('\n')).toMatch(
        /not tested, since that sends KEY.*agents.looker could not be checked/s,
      );
    }
    expect(other.requests).toEqual([]);
  });

  test('that fails half way says what was made and what was not, and the rest follows', async () => {
    const api = await startHttpUpstream();
    onTestFinished(() => api.close());
    let tests = 0;
    api.answerWith((_, response) => response.writeHead(tests++ === 0 ? 200 : 401).end());
    const file = {
      connections: { ...connection('steady').connections, shaky: { type: 'http', setup: { url: api.url } } },
      agents: { waiting: {} },
    };
    const { code, stdout, stderr } = await permitryOn(second, ['apply', '-'], {
      stdin: stringify({ version: 1, ...file }),
    });
    expect([code, stderr]).toEqual([
      1,
      expect.stringMatching(/Stopped at connection shaky: .* 2 of 4 changes were made/),
    ]);
    expect(stdout.split('\n').filter((line) => /^\S/.test(line))).toEqual([
      'Made:',
      '+ connection steady',
      '+ operations of steady',
      'Not made:',
      '+ connection shaky',
      '+ agent waiting',
    ]);
    api.answerWith();
    expect((await apply(second, file)).body.changes).toMatchObject([
      { subject: 'connection shaky' },
      { subject: 'agent waiting' },
    ]);
  });

  test('loses no work in a draft', async () => {
    const { ok } = second;
    await ok('POST', '/functions', { name: 'Drafted', source: saying('Mine') });
    await ok('POST', '/agents', { name: 'Drafted' });
    await ok('POST', '/agents/drafted/versions', { script: [{ text: 'Old.', uses: [] }] });
    await apply(second, connection('drafts'));
    const { echo } = await second.operationsOf('drafts');
    await ok('PATCH', '/agents/drafted/draft', { add: [echo.id] });
    const file = {
      functions: { drafted: { description: 'Greets.', source: "export default () => 'Theirs';" } },
      agents: { drafted: { functions: ['drafted'] } },
    };
    expect((await apply(second, file)).status).toBe(200);
    expect((await apply(second, file)).body.changes).toEqual([]);
    expect((await second.api('GET', '/functions/drafted')).text).toContain('Mine');
    expect(await ok('GET', '/agents/drafted')).toMatchObject({ activeVersion: 3 });
    expect((await ok('GET', '/agents/drafted/versions/2/difference?from=1')).differences).toMatchObject([
      { name: echo.toolName },
    ]);
  });
});

test.each([
  {
    url: 'https://example.com/api/key/Zk3Jq9Xw2LmP?token=Qw8Er7Ty6Ui5',
    headers: { 'X-Team': 'a', 'X-Key': 'k' },
    plainHeaders: ['X-Team'],
  },
  { auth: { type: 'bearer', token: 't' }, headers: { 'X-Key': 'k' } },
  { auth: { type: 'header', name: 'X-Key', value: 'k' }, testPath: '/me' },
  { auth: { type: 'query', name: 'key', value: 'k' } },
  { auth: { type: 'basic', username: 'u', password: 'p' } },
  {
    auth: {
      type: 'client_credentials',
      tokenUrl: 'https://example.com/token',
      clientId: 'c',
      clientSecret: 's',
      scope: 'a',
    },
  },
])('an exported HTTP setup gives the same settings again: %j', (given) => {
  const http = CONNECTORS.find(({ type }) => type === 'http');
  const settingsOf = (setup) => http.prepare(http.setup.parse(setup)).settings;
  const settings = settingsOf({ url: 'https://example.com', ...given });
  expect(
    settingsOf(
      fillReferences(
        http.setupOf(settings, () => '${SECRET}'),
        () => 'Ab3Cd4Ef5Gh6Ij',
      ),
    ),
  ).toEqual(settings);
});
