import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { startHttpUpstream } from '@/testing/http-upstream';
import { startMcpUpstream, tool, writeTool } from '@/testing/mcp-upstream';
import { startPermitry } from '@/testing/permitry';
import { hasPostgres, startSampleDatabase } from '@/testing/postgres-server';

let admin, operator;
beforeAll(async () => {
  admin = await startPermitry();
  operator = await admin.person('operator');
});
afterAll(() => admin.stop());

const connect = async (setup) =>
  (await operator.ok('POST', '/connections', { name: 'System', ...setup })).slug;
const enable = ({ id }, who = operator) => who.ok('PATCH', `/operations/${id}`, { enabled: true });
const patch = ({ id }, body, path = '') => admin.ok('PATCH', `/operations/${id}${path}`, body);
/** The check that refuses it, or "runs". */
async function outcome({ id, name }) {
  const { body } = await operator.api('POST', `/operations/${id}/run`, { arguments: {}, confirm: name });
  return body.error ? (body.error.check ?? body.error.code) : 'runs';
}

const WHO = { name: 'who', in: 'query', description: 'Whose.' };
const REPORT = {
  method: 'GET',
  path: '/{report}',
  parameters: [{ name: 'report', in: 'path', description: 'Which.' }],
};
async function add(slug, method, path, { who = operator, ...rest } = {}) {
  const name = `op_${crypto.randomUUID().slice(0, 8)}`;
  const spec = { method, path, parameters: [WHO] };
  return enable(
    await who.ok('POST', `/connections/${slug}/operations`, { name, description: 'Does it.', spec, ...rest }),
    who,
  );
}
async function httpSystem() {
  const api = await startHttpUpstream();
  onTestFinished(() => api.close());
  return { api, slug: await connect({ type: 'http', url: api.url }) };
}
const descriptionOf = (path) =>
  JSON.stringify({
    openapi: '3.0.0',
    info: { title: 'People', version: '1' },
    paths: { [path]: { get: { operationId: 'people', summary: 'Lists people.' } } },
  });

const RESTRICTIONS = {
  revocation: (operation) => patch(operation, { consent: 'revoked' }),
  'Ask each time': (operation) => patch(operation, { askEachTime: true }, '/controls'),
  masking: (operation) => patch(operation, { maskResults: true }, '/controls'),
  narrowing: (operation) =>
    admin.agentWith([operation], { narrowing: { [operation.id]: { who: { fixed: 'me' } } } }),
};

describe("an operator has no way round an admin's", () => {
  test.each(
    Object.entries({
      ...RESTRICTIONS,
      'Write marking': (operation) => patch(operation, { access: 'write' }),
    }),
  )('%s of a read', async (_, restrict) => {
    const { api, slug } = await httpSystem();
    const [salaries, edited, untouched] = [
      await add(slug, 'GET', '/salaries'),
      await add(slug, 'GET', '/a'),
      await add(slug, 'GET', '/b'),
    ];
    await restrict(salaries);

    await operator.ok('PUT', `/operations/${edited.id}/definition`, {
      spec: { method: 'GET', path: '/salaries' },
    });
    await operator.ok('POST', `/connections/${slug}/import`, { openapi: descriptionOf('/salaries') });
    const twins = [
      edited,
      await enable((await operator.operationsOf(slug)).people),
      await add(slug, 'GET', '/Salaries/?again'),
      await add(slug, 'GET', '/salaries', { access: 'write' }),
      await add(await connect({ type: 'http', url: `${api.url}/salaries` }), 'GET', '/'),
    ];
    const sent = api.requests.length;
    for (const twin of twins) expect(await outcome(twin)).toBe('consent');
    expect(api.requests).toHaveLength(sent);
    expect((await operator.api('DELETE', `/operations/${salaries.id}`)).status).toBe(403);
    expect(await outcome(untouched)).toBe('runs');

    const ways = [
      [`/connections/${slug}/setup`, { url: `${api.url}/salaries`, keepCredential: true }],
      [`/operations/${salaries.id}/definition`, { spec: { method: 'GET', path: '/elsewhere' } }],
    ];
    for (const [path, body] of ways) expect((await operator.api('PUT', path, body)).status).toBe(403);
    expect(await add(slug, 'GET', '/holidays')).toMatchObject({ consent: 'not_required', twinOf: null });
  });

  test.each(
    Object.entries({
      ...RESTRICTIONS,
      'withheld consent': (operation) => patch(operation, { consent: 'pending' }),
    }),
  )('%s of a write, and other routes go on as before', async (kind, restrict) => {
    const { api, slug } = await httpSystem();
    const pay = await add(slug, 'POST', '/pay');
    await restrict(pay);
    expect(await outcome(await add(slug, 'POST', '/pay'))).toBe('consent');
    expect(await outcome(await add(await connect({ type: 'http', url: api.url }), 'POST', '/{what}'))).toBe(
      'consent',
    );
    await operator.api('PUT', `/operations/${pay.id}/definition`, {
      spec: { method: 'POST', path: '/other' },
    });
    for (const path of [`/operations/${pay.id}`, `/connections/${slug}`])
      expect((await operator.api('DELETE', path)).status).toBe(403);
    expect(await outcome(await add(slug, 'GET', '/pay'))).toBe('runs');
    expect(await outcome(await add(slug, 'POST', '/notes'))).toBe(kind === 'revocation' ? 'consent' : 'runs');
  });

  test('revocation, by importing another route under its name first', async () => {
    const { slug } = await httpSystem();
    await operator.ok('POST', `/connections/${slug}/import`, { openapi: descriptionOf('/salaries') });
    await RESTRICTIONS.revocation((await operator.operationsOf(slug)).people);
    await operator.ok('POST', `/connections/${slug}/import`, { openapi: descriptionOf('/people') });
    const { id, revision } = (await operator.operationsOf(slug)).people;
    const accept = (who) =>
      who.api('POST', `/connections/${slug}/changes/accept`, { changes: [{ id, revision }] });
    expect((await accept(operator)).status).toBe(403);
    expect(await outcome(await add(slug, 'GET', '/salaries'))).toBe('consent');
    expect((await accept(admin)).status).toBe(200);
  });

  test('decision on a tool, through an earlier, a later or a moved connection to its server', async () => {
    const tools = [tool('salaries'), writeTool('pay'), tool('holidays'), writeTool('book')];
    const servers = [await startMcpUpstream({ tools }), await startMcpUpstream({ tools })];
    onTestFinished(() => Promise.all(servers.map((server) => server.close())));
    const [{ url }, { url: otherUrl }] = servers;
    const [first, earlier] = [await connect({ type: 'mcp', url }), await connect({ type: 'mcp', url })];
    const { salaries, pay } = await admin.operationsOf(first);
    await RESTRICTIONS.revocation(salaries);
    await RESTRICTIONS['Ask each time'](pay);
    async function outcomes(slug) {
      await operator.ok('PATCH', `/connections/${slug}/operations`, { ids: 'all', enabled: true });
      const found = {};
      for (const [name, operation] of Object.entries(await operator.operationsOf(slug)))
        found[name] = await outcome(operation);
      return found;
    }

    const moved = await connect({ type: 'mcp', url: otherUrl });
    expect(new Set(Object.values(await outcomes(moved)))).toEqual(new Set(['runs']));
    await operator.ok('PUT', `/connections/${moved}/setup`, { url });
    for (const slug of [earlier, await connect({ type: 'mcp', url }), moved])
      expect(await outcomes(slug)).toEqual({
        salaries: 'consent',
        pay: 'consent',
        holidays: 'runs',
        book: 'runs',
      });
  });

  test.skipIf(!hasPostgres)(
    'revocation of a statement, by trying it, rewording it or changing the search path',
    async () => {
      const database = await startSampleDatabase(
        'CREATE TABLE salaries (amount int); CREATE TABLE holidays (days int);',
      );
      onTestFinished(() => database.stop());
      const slug = await connect({ type: 'postgres', connectionString: database.url });
      const register = async (name, sql) =>
        enable(await operator.ok('POST', `/connections/${slug}/operations`, { name, spec: { sql } }));
      const trial = async (who) =>
        (await who.api('POST', `/connections/${slug}/statements/try`, { sql: 'TABLE salaries' })).status;
      expect(await trial(operator)).toBe(200);
      const earlier = await register('earlier', 'SELECT count(*) FROM salaries');
      await RESTRICTIONS.revocation(await register('salaries', 'SELECT * FROM salaries'));
      expect([await trial(operator), await trial(admin)]).toEqual([403, 200]);
      expect(await outcome(await register('pay', 'SELECT s.amount FROM public.salaries s'))).toBe('consent');
      expect(await outcome(earlier)).toBe('runs');
      await RESTRICTIONS['Ask each time'](await register('book', 'INSERT INTO holidays VALUES (1)'));
      expect(await outcome(await register('days', 'SELECT days FROM holidays'))).toBe('runs');
      expect(await register('again', 'UPDATE "holidays" SET days = 2')).toMatchObject({
        twinOf: expect.stringContaining('book'),
      });
      await operator.ok('POST', `/connections/${slug}/statements/try`, { sql: 'TABLE holidays' });
      await operator.ok('PUT', `/connections/${slug}/setup`, {
        connectionString: database.url,
        searchPath: 'payroll',
      });
      expect(await outcome(earlier)).toBe('consent');
    },
  );
});

test("what is held shows among the consents, one consent frees it, and an admin's own work is never held", async () => {
  const { slug } = await httpSystem();
  const salaries = await add(slug, 'GET', '/salaries');
  await RESTRICTIONS.masking(salaries);
  const held = await add(slug, 'GET', '/{report}', { spec: REPORT });
  const agent = await admin.agentWith([held]);
  expect(await agent.tools()).toEqual([]);
  expect((await agent.call(held.toolName)).body.error.message).toMatch(
    /could stand in for .* An admin can give consent/,
  );
  expect((await admin.ok('GET', '/consents?limit=1000')).items).toContainEqual(
    expect.objectContaining({ id: held.id, access: 'read', consent: 'pending', twinOf: salaries.toolName }),
  );
  expect((await admin.ok('GET', `/connections/${slug}`)).counts.pendingConsents).toBe(1);

  expect(await patch(held, { consent: 'granted' })).toMatchObject({ consent: 'not_required', twinOf: null });
  expect((await agent.call(held.toolName, { report: 'days' })).status).toBe(200);
  await operator.ok('PUT', `/operations/${held.id}/definition`, {
    description: 'Reworded.',
    spec: REPORT,
  });
  expect((await agent.call(held.toolName, { report: 'days' })).status).toBe(200);
  expect(await outcome(await add(slug, 'GET', '/salaries', { who: admin }))).toBe('runs');

  await patch(salaries, { maskResults: false }, '/controls');
  expect(await outcome(await add(slug, 'GET', '/salaries'))).toBe('runs');
});
