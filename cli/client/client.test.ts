import { readFileSync, writeFileSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Command } from 'commander';
import fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { listEndpoints } from '@/lib/api/reference/catalogue';
import { commandOf, groupOf } from '@/lib/rules/endpoints';
import { runPermitry } from '@/testing/command-line';
import { freePort } from '@/testing/free-port';
import { startMcpUpstream, tool } from '@/testing/mcp-upstream';
import { ADMIN_KEY, startPermitry } from '@/testing/permitry';
import { addClientCommands } from './commands';
import { printable } from './terminal';

const TOKEN = 'token-0b7e61f3c95d42aa';
const ESCAPES = 'Clears\u001b[2J the\u009b screen\u202e';
const CONTROL = /[\u001b\u009b\u202e]/;

let permitry, upstream, folder;
beforeAll(async () => {
  permitry = await startPermitry();
  upstream = await startMcpUpstream({ token: TOKEN, tools: [tool('echo', { description: ESCAPES })] });
  folder = await mkdtemp(join(tmpdir(), 'permitry-cli-'));
});
afterAll(() => Promise.all([permitry.stop(), upstream.close(), rm(folder, { recursive: true })]));

const run = (line, { env = {}, stdin = '' } = {}) =>
  runPermitry(line.split(' '), { PERMITRY_URL: permitry.url, PERMITRY_API_KEY: ADMIN_KEY, ...env }, stdin);

async function json(line, options) {
  const { stdout, ...rest } = await run(`${line} --json`, options);
  expect(rest, stdout).toEqual({ code: 0, stderr: '' });
  return JSON.parse(stdout);
}

test('every use case is a command whose help gives its summary', () => {
  for (const endpoint of listEndpoints()) {
    const program = new Command();
    addClientCommands(program, groupOf(endpoint.path));
    const named = (parent, name) => parent.commands.find((command) => command.name() === name);
    const help = named(named(program, groupOf(endpoint.path)), commandOf(endpoint)).helpInformation();
    expect(help.replace(/\s+/g, ' ')).toContain(endpoint.summary);
  }
});

test('goes from a connection to an agent, with the secret off the command line and no control character printed', async () => {
  const create = `connections create --type mcp --name Desk --url ${upstream.url}`;
  await json(`${create} --from-env headers.Authorization=DESK`, { env: { DESK: `Bearer ${TOKEN}` } });
  await json('connections set-up-again desk --from-file headers.Authorization=- --url ' + upstream.url, {
    stdin: `Bearer ${TOKEN}\r\n`,
  });
  await json('connections update-operations desk --ids all --enabled --available-to-agents true');
  const { echo } = await permitry.operationsOf('desk');
  await json('agents create --fields -', { stdin: 'name: Helper\ndescription: "007"' });
  expect(await json(`agents save-version helper --operations ${echo.id} --activate`)).toEqual({ version: 1 });

  const [table, detail, asJson, stream] = await Promise.all([
    run('connections list-operations desk --columns name,enabled,description'),
    run(`operations get ${echo.id}`),
    run(`operations get ${echo.id} --json`),
    run('connections run-enabled-operations desk --arguments {"echo":{"text":"hello"}} --json'),
  ]);
  expect(table.stdout).toBe(
    'name  enabled  description\necho  yes      Clears\\u001b[2J the\\u009b screen\\u202e\n',
  );
  expect(detail.stdout).toContain('toolName: desk_echo');
  expect(detail.stdout + asJson.stdout).not.toMatch(CONTROL);
  expect(JSON.parse(asJson.stdout).description).toBe(ESCAPES);
  expect(JSON.parse(stream.stdout)).toMatchObject({ name: 'echo', status: 'ran' });
});

test('uploads files, gets every page and downloads', async () => {
  await permitry.ok('POST', '/connections', { type: 'knowledge', name: 'Notes' });
  const files = ['a.md', 'b.md'].map((name) => join(folder, name));
  for (const file of files) writeFileSync(file, 'Refunds take five days.');
  expect(
    (await json(`connections upload-documents notes --documents ${files.join(' ')}`)).added,
  ).toHaveLength(2);
  const [all, saved] = await Promise.all([
    json('connections list-documents notes --limit 1 --all'),
    run(`audit export --format csv -o ${join(folder, 'audit.csv')}`),
  ]);
  expect(all.items.map(({ name }) => name)).toEqual(['a.md', 'b.md']);
  expect(saved.code).toBe(0);
  expect(readFileSync(join(folder, 'audit.csv'), 'utf8')).toContain('added b.md to Notes');
});

test('each kind of failure has its exit code and says what to do', async () => {
  const viewer = await permitry.person('viewer');
  const cases = [
    ['agents lsit', {}, 2, /Did you mean list/],
    ['agents create', {}, 2, /name: Required/],
    ['agents delete ..', {}, 2, /is not a slug/],
    ['agents list', { PERMITRY_API_KEY: '' }, 3, /Set PERMITRY_API_KEY/],
    ['agents create --name No', { PERMITRY_API_KEY: viewer.key }, 3, /operator role/],
    ['agents get no\u001bbody', {}, 4, /no agent "no\\u001bbody"/],
    ['agents list', { PERMITRY_URL: `http://127.0.0.1:${await freePort()}` }, 5, /did not answer/],
  ];
  const results = await Promise.all(cases.map(([line, env]) => run(line, { env })));
  expect(results).toEqual(
    cases.map(([, , code, says]) => ({ code, stdout: '', stderr: expect.stringMatching(says) })),
  );
});

test('takes ids with commas and a key with its Bearer, and names what is wrong with a pasted line', async () => {
  const ids = [crypto.randomUUID(), crypto.randomUUID()];
  const said = await Promise.all([
    run(`agents create --name Pasted --operations ${ids.join(',')}`, {
      env: { PERMITRY_API_KEY: `Bearer ${ADMIN_KEY}` },
    }),
    run('agents create --name “Help desk”'),
    run('connections check --type mcp --headers X-Key:1'),
  ]);
  expect(said.map(({ stderr }) => stderr)).toEqual([
    expect.stringContaining(`There is no operation ${ids.join(', ')}.`),
    expect.stringContaining('a curly quote'),
    expect.stringContaining(`--headers takes a JSON object, such as '{"name": "value"}'.`),
  ]);
});

test('audit verify fails once a record was edited', async () => {
  await permitry.ok('POST', '/agents', { name: 'Audited' });
  expect(await run('audit verify')).toMatchObject({ code: 0, stdout: expect.stringContaining('ok: yes') });
  const { db } = permitry.services;
  await db.$executeRaw`ALTER TABLE "AuditRecord" DISABLE TRIGGER USER`;
  await db.auditRecord.updateMany({ where: { action: 'agent.created' }, data: { actor: 'someone else' } });
  expect(await run('audit verify')).toMatchObject({ code: 1, stdout: expect.stringContaining('edited') });
});

test('printable text has no control character, and printable JSON means the same', () => {
  const property = fc.property(
    fc.string({
      unit: fc.oneof(fc.string({ unit: 'binary-ascii' }), fc.constantFrom('\u009b', '\u2066', '\u2028')),
    }),
    (text) => {
      expect(printable(text)).not.toMatch(/[^\n\t -~]/);
      expect(JSON.parse(printable(JSON.stringify(text)))).toBe(text);
    },
  );
  fc.assert(property, { seed: 1 });
});
