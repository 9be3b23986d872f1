import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync } from 'node:zlib';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { unwrapResult } from '@/lib/platform/sandbox/guest';
import { startHttpUpstream } from '@/testing/http-upstream';
import { startPermitry } from '@/testing/permitry';

const KEY = 'k3y-7f2a9c41d8e05b6/+x';
let permitry, api, other;

beforeAll(async () => {
  permitry = await startPermitry({
    env: { PERMITRY_MAX_OPENAPI_BYTES: '200000', PERMITRY_MAX_RESULT_BYTES: '700000' },
  });
  [api, other] = await Promise.all([startHttpUpstream(), startHttpUpstream()]);
});
afterEach(() => [api, other].forEach((upstream) => upstream.answerWith()));
afterAll(async () => {
  api.close();
  other.close();
  await permitry.stop();
});

const setUp = (setup) =>
  permitry.api('POST', '/connections', { type: 'http', name: 'Finance', url: api.url, ...setup });
const describing = (paths, more = {}) =>
  JSON.stringify({ openapi: '3.0.3', info: { title: 'Finance', version: '1' }, paths, ...more });
const run = ({ id, name }, values = {}) =>
  permitry.api('POST', `/operations/${id}/run`, { arguments: values, confirm: name });
const textOf = (reply) => reply.body.result.content[0].text;

async function connect(setup = {}) {
  const made = await setUp(setup);
  expect(made.status, made.text).toBe(200);
  const { slug } = made.body;
  if (setup.openapi ?? setup.openapiUrl)
    await permitry.ok('PATCH', `/connections/${slug}/operations`, { ids: 'all', enabled: true });
  return { ...made.body, operations: await permitry.operationsOf(slug) };
}

async function register(slug, spec, more = {}) {
  const name = `op_${crypto.randomUUID().slice(0, 8)}`;
  const operation = await permitry.ok('POST', `/connections/${slug}/operations`, {
    name,
    description: 'Does it.',
    spec,
    ...more,
  });
  await permitry.ok('PATCH', `/operations/${operation.id}`, { enabled: true });
  return operation;
}

describe('signing in', () => {
  test.each([
    [{ type: 'bearer', token: `Bearer ${KEY}` }, { headers: { authorization: `Bearer ${KEY}` } }],
    [{ type: 'header', name: 'X-Key', value: KEY }, { headers: { 'x-key': KEY } }],
    [{ type: 'query', name: 'appid', value: KEY }, { path: `/v1/me?appid=${encodeURIComponent(KEY)}` }],
    [
      { type: 'basic', username: 'finance', password: KEY },
      { headers: { authorization: `Basic ${btoa(`finance:${KEY}`)}` } },
    ],
  ])('sends $type and lets none of it back out', async (auth, sent) => {
    const { slug } = await connect({ url: `${api.url}/v1/`, auth });
    const me = await register(slug, { method: 'POST', path: '/me' });
    api.answerWith(({ path, headers }, response) =>
      response.writeHead(500).end(JSON.stringify({ path, headers })),
    );
    const reply = await run(me);
    expect(api.last()).toMatchObject(sent);
    expect(textOf(reply)).toContain('500 Internal Server Error');
    const shown = [
      reply.text,
      (await permitry.api('GET', `/connections/${slug}`)).text,
      ...permitry.logLines,
    ].join();
    for (const form of ['7f2a9c41d8e05b6', btoa(`finance:${KEY}`)]) expect(shown).not.toContain(form);
  });

  test('the test passes on a base address with no page, and names a refused credential or a wrong test path', async () => {
    api.answerWith(({ path, headers }, response) =>
      response.writeHead(headers['x-key'] !== KEY ? 401 : path === '/me' ? 200 : 404).end(),
    );
    const headers = { 'X-Key': KEY };
    expect((await setUp({ headers })).status).toBe(200);
    expect((await setUp({ headers, testPath: '/me' })).status).toBe(200);
    expect((await setUp({ headers: { 'X-Key': 'wrong' } })).body.error.code).toBe('upstream_unauthorized');
    expect((await setUp({ headers, testPath: '/you' })).body.error.message).toContain(
      '404 Not Found for /you',
    );
  });

  test('client credentials: concurrent calls share a token, and a revoked one is replaced once', async () => {
    let issued = 0;
    other.answerWith(({ body }, response) => {
      const form = new URLSearchParams(body.toString());
      if (form.get('client_secret') !== KEY) return response.writeHead(401).end('{"error":"invalid_client"}');
      expect(form.get('scope')).toBe('read');
      return { access_token: `access-token-${++issued}-0123456789`, expires_in: 3600 };
    });
    const auth = {
      type: 'client_credentials',
      tokenUrl: `${other.url}/token`,
      clientId: 'id',
      clientSecret: KEY,
      scope: 'read',
    };
    expect((await setUp({ auth: { ...auth, clientSecret: 'wrong' } })).body.error.message).toContain(
      'invalid_client',
    );
    const pay = await register((await connect({ auth })).slug, { method: 'POST', path: '/pay' });
    await Promise.all(Array.from({ length: 10 }, () => run(pay)));
    expect(issued).toBe(2);

    api.answerWith(({ headers }, response) =>
      headers.authorization.includes('-3-') ? headers : response.writeHead(401).end(),
    );
    const reply = await run(pay);
    expect([reply.body.isError, issued, api.requests.length]).toEqual([false, 3, 2]);
    expect(reply.text).not.toContain('access-token-3');
  });
});

describe('the connection test, without a test path', () => {
  const keyed = (key) => ({ headers: { 'X-Key': key } });
  const get = (operationId) => ({ get: { operationId } });
  const openapi = describing({
    '/auth.revoke': get('authRevoke'),
    '/me': { delete: {} },
    '/nuke': get('nuke'),
    '/jobs': get('startJobs'),
    '/countries': get('countries'),
    '/v1/invoices': get('invoices'),
  });
  const guard = (base, refusal = 401) =>
    api.answerWith(({ path, headers }, response) => {
      const inside = headers['x-key'] !== KEY ? refusal : path.endsWith('/0') ? 404 : 200;
      return response.writeHead(path === '/' ? base : path === '/countries' ? 200 : inside).end();
    });
  const again = (slug, key, more = {}) =>
    permitry.api('PUT', `/connections/${slug}/setup`, { url: api.url, ...keyed(key), ...more });

  test.each([200, 401, 403, 404])(
    'proves a key by a harmless read when the address answers %i',
    async (base) => {
      guard(base);
      const { slug, warning } = await connect({ openapi, ...keyed(KEY) });
      expect(warning).toBeNull();
      await permitry.ok('POST', `/connections/${slug}/discover`);
      expect((await setUp({ openapi, ...keyed('wrong-key') })).body.error.message).toContain(
        '401 Unauthorized for /v1/invoices',
      );
      expect(new Set(api.requests.map(({ method, path }) => `${method} ${path}`))).toEqual(
        new Set(['GET /', 'GET /countries', 'GET /v1/invoices']),
      );
    },
  );

  test.each([200, 403, 404])('warns when all it has is an address that answers %i', async (base) => {
    guard(base);
    expect((await connect(keyed('wrong-key'))).warning).toContain('nothing showed');
    expect((await connect({ ...keyed('wrong-key'), testPath: '/countries' })).warning).toContain(
      'nothing showed',
    );
    expect((await connect()).warning).toBeNull();
  });

  test.each([
    [401, '/invoices'],
    [403, '/invoices'],
    [401, '/invoices/{id}'],
    [403, '/invoices/{id}'],
  ])('keeps a working key from one that gets %i for %s', async (refusal, path) => {
    guard(404, refusal);
    const { slug } = await connect(keyed(KEY));
    const read = await register(slug, { method: 'GET', path });
    expect((await again(slug, 'wrong-key')).body.error.code).toBe('upstream_unauthorized');
    const check = { type: 'http', url: api.url, ...keyed('wrong-key'), replaces: slug };
    expect((await permitry.api('POST', '/connections/check', check)).body.error.code).toBe(
      'upstream_unauthorized',
    );
    expect((await run(read, path.includes('{') ? { id: '7' } : {})).body.isError).toBe(false);
    expect((await again(slug, KEY)).status).toBe(200);
  });

  test.each([{ access: 'write' }, { consent: 'revoked' }, { enabled: false }])(
    'leaves a GET alone once an admin sets %j, also under another name',
    async (change) => {
      guard(404);
      const { slug, operations } = await connect({ openapi, ...keyed(KEY) });
      await permitry.ok('PATCH', `/operations/${operations.invoices.id}`, change);
      guard(404);
      await permitry.ok('POST', `/connections/${slug}/discover`);
      await again(slug, KEY, { openapi });
      await again(slug, KEY, { openapi: describing({ '/v1/invoices': get('bills') }) });
      await permitry.ok('DELETE', `/connections/${slug}`);
      expect(new Set(api.requests.map(({ path }) => path))).toEqual(new Set(['/', '/countries']));
    },
  );

  test('a second connection to the system does not try what an admin revoked on the first', async () => {
    guard(404);
    const { slug, operations } = await connect({ openapi, ...keyed(KEY) });
    await permitry.ok('PATCH', `/operations/${operations.invoices.id}`, { consent: 'revoked' });
    guard(404);
    const checked = await permitry.ok('POST', '/connections/check', {
      type: 'http',
      url: api.url,
      openapi,
      ...keyed(KEY),
    });
    await permitry.ok('DELETE', `/connections/${slug}`);
    expect(api.requests.map(({ path }) => path)).not.toContain('/v1/invoices');
    expect(checked.warning).toContain('nothing showed');
  });

  test("an operator's apply, which always tests the file's key, tries no read that is switched off", async () => {
    guard(404);
    const { slug, operations } = await connect({ name: 'Applied', openapi, ...keyed(KEY) });
    await permitry.ok('PATCH', `/operations/${operations.invoices.id}`, { enabled: false });
    guard(404);
    const setup = { url: api.url, openapi, ...keyed('${KEY}') };
    const operator = await permitry.person('operator');
    await operator.ok('POST', '/configuration/apply', {
      configuration: { version: 1, connections: { [slug]: { type: 'http', setup } } },
      variables: { KEY },
    });
    expect(new Set(api.requests.map(({ path }) => path))).toEqual(new Set(['/', '/countries']));
  });

  test('a setup that is only checked has the stored key sent to no path of its choosing', async () => {
    guard(404, 403);
    const { slug } = await connect(keyed(KEY));
    const check = { type: 'http', url: api.url, openapi, ...keyed('wrong-key'), replaces: slug };
    await permitry.api('POST', '/connections/check', check);
    const withStoredKey = api.requests.filter(({ headers }) => headers['x-key'] === KEY);
    expect(new Set(withStoredKey.map(({ path }) => path))).toEqual(new Set(['/']));
  });
});

describe('calls', () => {
  let slug, read, write;
  beforeAll(async () => {
    ({ slug } = await connect({
      auth: { type: 'query', name: 'key', value: KEY },
      headers: { 'X-Tenant': 'ours' },
    }));
    read = await register(slug, { method: 'GET', path: '/things' });
    write = await register(slug, { method: 'POST', path: '/things' });
  });

  test('a GET is a read and the rest are writes, unless an admin states otherwise', async () => {
    expect([read.access, write.access, write.accessSource]).toEqual(['read', 'write', 'method']);
    expect(await register(slug, { method: 'POST', path: '/search' }, { access: 'read' })).toMatchObject({
      access: 'read',
      accessSource: 'stated',
    });
  });

  test('a read is retried and a write is not', async () => {
    const failingTwice = (_request, response) =>
      api.requests.length < 3 ? response.writeHead(503, { 'retry-after': '0' }).end() : { done: true };
    api.answerWith(failingTwice);
    expect((await run(read)).body.result.structuredContent).toEqual({ done: true });
    api.answerWith(failingTwice);
    expect([(await run(write)).body.isError, api.requests.length]).toEqual([true, 1]);
  });

  test('a long Retry-After is passed on at once', async () => {
    api.answerWith((_request, response) => response.writeHead(429, { 'retry-after': '600' }).end());
    expect(textOf(await run(read))).toContain('Try again in 600 seconds');
    expect(api.requests).toHaveLength(1);
  });

  test('a read that is switched off while it waits is not sent again', async () => {
    const doomed = await register(slug, { method: 'GET', path: '/doomed' });
    api.answerWith(async (_request, response) => {
      await permitry.ok('PATCH', `/operations/${doomed.id}`, { enabled: false });
      response.writeHead(503).end();
    });
    expect((await run(doomed)).body.error.check).toBe('lifecycle');
    expect(api.requests).toHaveLength(1);
  });

  test('a write whose socket is reset has an unknown outcome, and the next call works', async () => {
    api.answerWith((_request, response) => (api.requests.length === 1 ? response.destroy() : {}));
    expect([(await run(write)).body.error.code, api.requests.length]).toEqual(['outcome_unknown', 1]);
    expect((await run(write)).body.isError).toBe(false);
  });

  test('a redirect keeps the credential on its origin and never takes it to another', async () => {
    api.answerWith(({ path }, response) =>
      path.startsWith('/things/') ? {} : response.writeHead(307, { location: '/things/' }).end(),
    );
    await run(write);
    expect(api.last()).toMatchObject({ method: 'POST', path: `/things/?key=${encodeURIComponent(KEY)}` });
    api.answerWith((_request, response) => response.writeHead(303, { location: '/things/7' }).end());
    expect([textOf(await run(write)), api.requests.length]).toEqual([
      expect.stringContaining('Location: /things/7'),
      1,
    ]);
    api.answerWith((_request, response) => response.writeHead(302, { location: other.url }).end());
    expect((await run(read)).body.error.code).toBe('redirected');
    expect(other.requests).toEqual([]);
  });

  test('no argument changes the credential, the method or a header of the connection', async () => {
    const parameters = [
      { name: 'filter', in: 'query', schema: { type: 'object' } },
      { name: 'X-Note', in: 'header' },
    ];
    const search = await register(slug, { method: 'GET', path: '/things?kind=open', parameters });
    const attempts = ['key', 'KEY[]', 'access_token', '_method', 'kind'].map((name) => ({
      filter: { [name]: 'x' },
    }));
    for (const values of [...attempts, { 'X-Note': 'a\r\nHost: b' }, { key: 'x' }])
      expect((await run(search, values)).body.error.code).toBe('invalid_arguments');
    const form = await register(slug, {
      method: 'POST',
      path: '/things',
      contentType: 'application/x-www-form-urlencoded',
      parameters: [{ name: 'body', in: 'body', schema: { type: 'object' } }],
    });
    for (const name of ['key', 'access_token', '_method'])
      expect((await run(form, { body: { [name]: 'x' } })).body.error.code).toBe('invalid_arguments');
    expect(api.requests).toEqual([]);

    const specs = ['Authorization', 'Host', 'X-HTTP-Method-Override', 'x-tenant'].map((name) => ({
      parameters: [{ name, in: 'header' }],
    }));
    for (const spec of [
      ...specs,
      { path: '//elsewhere/x' },
      { path: '/a/../b' },
      { headers: { 'X-Copy': KEY } },
    ]) {
      const reply = await permitry.api('POST', `/connections/${slug}/operations`, {
        name: 'bad',
        spec: { method: 'GET', path: '/x', ...spec },
      });
      expect(reply.body.error?.code, JSON.stringify(spec)).toBe('invalid_input');
    }
  });

  test("big integers keep every digit through an agent's call", async () => {
    const parameters = ['path', 'query', 'field'].map((place) => ({
      name: 'id',
      in: place,
      description: 'An id.',
      schema: { type: 'integer' },
    }));
    const operation = await register(slug, { method: 'PUT', path: '/things/{id}', parameters, keep: ['id'] });
    const agent = await permitry.agentWith([operation]);
    const id = '9007199254740993';
    api.answerWith((_request, response) => response.end(`{"id": ${id}, "more": 1}`));
    const reply = await agent.call(operation.toolName, `{"id":${id},"query_id":${id},"body_id":${id}}`);
    expect(api.last().path).toContain(`/things/${id}?id=${id}&`);
    expect(api.last().body.toString()).toBe(`{"id":${id}}`);
    expect(reply.text).toContain(`"structuredContent":{"id":${id}}`);

    api.answerWith((_request, response) => response.end(`{"id": ${id}, "more": "${'x'.repeat(600_000)}"}`));
    const large = await agent.call(operation.toolName, `{"id":1}`);
    expect(large.text).toBe(reply.text);
  });

  test('replies arrive as what they are', async () => {
    const replyTo = async (headers, body, status = 200) => {
      api.answerWith((_request, response) => response.writeHead(status, headers).end(body));
      const reply = await run(read);
      return reply.body.result?.content[0] ?? reply.body.error;
    };
    const bytes = Buffer.from([0x89, 0, 0xff]);
    expect(await replyTo({ 'content-type': 'image/png' }, bytes)).toEqual({
      type: 'image',
      mimeType: 'image/png',
      data: 'iQD/',
    });
    expect((await replyTo({ 'content-type': 'application/pdf' }, bytes)).resource.blob).toBe('iQD/');
    expect(
      (await replyTo({ 'content-type': 'text/csv; charset=iso-8859-1' }, Buffer.from('café', 'latin1'))).text,
    ).toBe('café');
    expect((await replyTo({ 'content-encoding': 'gzip' }, gzipSync('\uFEFF[1]'))).text).toBe('[1]');
    expect(api.last().headers['accept-encoding']).toBe('identity');
    for (const [coding, packed] of [
      ['X-GZIP', gzipSync('café')],
      ['deflate', deflateSync('café')],
      ['deflate', deflateRawSync('café')],
      [['gzip', 'br'], brotliCompressSync(gzipSync('café'))],
      ['utf-8', 'café'],
    ])
      expect((await replyTo({ 'content-encoding': coding }, packed)).text).toBe('café');
    expect((await replyTo({ 'content-encoding': 'zstd' }, bytes)).message).toContain('zstd');
    const declared = '<?xml version="1.0" encoding="ISO-8859-1"?><a>café</a>';
    for (const [type, sent, text] of [
      ['text/csv', Buffer.from('\uFEFFcafé', 'utf16le'), 'café'],
      ['text/csv; charset=windows-1252', Buffer.from([0x80]), '€'],
      ['application/xml', Buffer.from(declared, 'latin1'), declared],
    ])
      expect((await replyTo({ 'content-type': type }, sent)).text).toBe(text);
    expect((await replyTo({}, '', 304)).text).toBe('The API answered 304 Not Modified.');
    expect((await replyTo({ 'content-type': 'application/json' }, '{"cut')).text).toBe('{"cut');
    expect((await replyTo({}, '', 204)).text).toBe('The API answered 204 No Content.');
    expect((await replyTo({}, 'x'.repeat(700_001))).code).toBe('result_too_large');
    expect((await replyTo({ 'content-encoding': 'gzip' }, gzipSync('x'.repeat(700_001)))).code).toBe(
      'result_too_large',
    );
  });

  test('the next page and what a HEAD learns come beside the data, which a function gets alone', async () => {
    api.answerWith(({ path }, response) => {
      const link = ['</help>; rel="help"', `<${path}&page=2>; rel="next"`];
      return response.writeHead(200, { link, 'x-total-count': '9', etag: '"v1"' }).end('[1]');
    });
    const { body, text } = await run(read);
    expect(body.result.content[1].text).toMatch(/page=2>; rel="next"\nX-Total-Count: 9$/);
    expect(text).not.toContain('7f2a9c41d8e05b6');
    expect(unwrapResult(JSON.stringify(body.result))).toEqual({ value: [1] });
    const head = await run(await register(slug, { method: 'HEAD', path: '/things' }));
    expect(head.body.result.content[1].text).toContain('ETag: "v1"');
  });

  test('paging headers are masked with the result', async () => {
    const masked = await register(slug, { method: 'GET', path: '/people' });
    await permitry.ok('PATCH', `/operations/${masked.id}/controls`, { maskResults: true });
    const link = '</people?after=admin%40example.com>; rel="next"';
    api.answerWith((_request, response) => response.writeHead(200, { link }).end('[1]'));
    const { result } = (await run(masked)).body;
    expect(result.content[1].text).toContain('after=[email]>');
    expect(unwrapResult(JSON.stringify(result))).toEqual({ value: [1] });
  });

  test.each([
    [504, {}],
    [200, { 'content-encoding': 'gzip' }],
    [302, { location: 'https://files.example.com/7' }],
  ])('a write that is answered with %i and %j is said to have perhaps run', async (status, headers) => {
    api.answerWith((_request, response) => response.writeHead(status, headers).end('words'));
    expect([(await run(write)).text, api.requests.length]).toEqual([
      expect.stringContaining('may have run'),
      1,
    ]);
  });

  test('a curl command becomes an operation that works, without its credential', async () => {
    const text = `curl -X POST ${api.url}/things/42/notes -H 'Authorization: Bearer sk_live_pasted' -F title=Hello -F 'file=@a.pdf'`;
    const draft = await permitry.ok('POST', `/connections/${slug}/curl`, { text });
    expect(JSON.stringify(draft)).not.toContain('sk_live');
    await run(await register(slug, draft.spec), {
      thing_id: '7',
      title: 'Hi',
      file: { filename: 'a.bin', base64: 'iQD/' },
    });
    const { path, headers, body } = api.last();
    const form = await new Response(body, { headers }).formData();
    expect([path.split('?')[0], form.get('title'), form.get('file').name]).toEqual([
      '/things/7/notes',
      'Hi',
      'a.bin',
    ]);
    expect([...new Uint8Array(await form.get('file').arrayBuffer())]).toEqual([0x89, 0, 0xff]);
  });
});

describe('importing', () => {
  const ref = (name) => ({ $ref: `#/components/schemas/${name}` });
  const bodyOf = (type, schema) => ({ requestBody: { required: true, content: { [type]: { schema } } } });
  const text = { type: 'string' };
  const list = { type: 'array', items: text };

  test('every operation arrives switched off, and the description is not kept', async () => {
    const openapi = describing(
      { '/a': { get: { operationId: 'a' }, delete: {} } },
      { 'x-note': 'only in the description' },
    );
    const { slug } = (await setUp({ openapi })).body;
    expect(await permitry.operationsOf(slug)).toMatchObject({
      a: { enabled: false, access: 'read', accessSource: 'method' },
      delete_a: { enabled: false, access: 'write' },
    });
    expect((await permitry.api('GET', `/connections/${slug}`)).text).not.toContain('only in the description');
    expect((await permitry.ok('POST', `/connections/${slug}/discover`)).withdrawn).toEqual([]);
  });

  test('schemas that refer to themselves and to each other take a nested body', async () => {
    const schemas = {
      Folder: {
        type: 'object',
        required: ['name'],
        properties: { name: text, children: { type: 'array', items: ref('Folder') }, owner: ref('Person') },
      },
      Person: { type: 'object', properties: { team: ref('Team') } },
      Team: { type: 'object', properties: { lead: ref('Person') } },
    };
    const openapi = describing(
      { '/folders': { post: { operationId: 'add', ...bodyOf('application/json', ref('Folder')) } } },
      { components: { schemas } },
    );
    const { add } = (await connect({ openapi })).operations;
    const folder = {
      name: 'a',
      children: [{ name: 'b', children: [{ name: 'c', children: [{ name: 'd' }] }] }],
      owner: { team: { lead: { team: {} } } },
    };
    await run(add, folder);
    expect(JSON.parse(api.last().body)).toEqual(folder);
    expect((await run(add, { name: 'a', children: [{}] })).body.error.code).toBe('invalid_arguments');
    expect(JSON.stringify((await permitry.ok('GET', `/operations/${add.id}`)).inputSchema)).not.toContain(
      '$ref',
    );
  });

  test('a shared path parameter can be overridden, and its value never selects another route', async () => {
    const id = { name: 'id', in: 'path', required: true, schema: text };
    const paths = {
      '/files/{id}': {
        parameters: [{ $ref: '#/components/parameters/id' }],
        get: { operationId: 'get' },
        delete: { operationId: 'remove', parameters: [{ ...id, schema: { type: 'integer' } }] },
      },
      '/files/export': { get: { operationId: 'exportAll' } },
    };
    const { get, remove } = (
      await connect({ openapi: describing(paths, { components: { parameters: { id } } }) })
    ).operations;
    expect((await permitry.ok('GET', `/operations/${remove.id}`)).inputSchema.properties).toEqual({
      id: { type: 'integer' },
    });
    api.answerWith();
    for (const value of ['a/b', 'a?b', 'a#b', 'a b', '%2e%2e']) await run(get, { id: value });
    for (const value of ['..', '.', '', '../admin', 'export'])
      expect((await run(get, { id: value })).body.error.code).toBe('invalid_arguments');
    expect(api.requests.map(({ path }) => path)).toEqual(
      ['a%2Fb', 'a%3Fb', 'a%23b', 'a%20b', '%252e%252e'].map((segment) => `/files/${segment}`),
    );
  });

  test('each value is sent in its declared style, and an unsupported body is reported', async () => {
    const parameters = [
      { name: 'repeat', in: 'query', schema: list },
      { name: 'comma', in: 'query', explode: false, schema: list },
      { name: 'pipe', in: 'query', style: 'pipeDelimited', schema: list },
      { name: 'filter', in: 'query', style: 'deepObject', explode: true, schema: { type: 'object' } },
    ];
    const fields = { type: 'object', properties: { note: text, tags: list } };
    const { operations, setAside } = await connect({
      openapi: describing({
        '/search': { get: { operationId: 'search', parameters } },
        '/form': { post: { operationId: 'form', ...bodyOf('application/x-www-form-urlencoded', fields) } },
        '/xml': { post: { operationId: 'xml', ...bodyOf('application/xml', fields) } },
      }),
    });
    expect(setAside).toEqual([{ name: 'xml', reason: expect.stringContaining('application/xml') }]);
    await run(operations.search, {
      repeat: ['a', 'b'],
      comma: ['a', 'b,c'],
      pipe: ['a', 'b'],
      filter: { state: 'open', due: { lt: 5 } },
    });
    expect(api.last().path).toBe(
      '/search?repeat=a&repeat=b&comma=a,b%2Cc&pipe=a%7Cb&filter%5Bstate%5D=open&filter%5Bdue%5D%5Blt%5D=5',
    );
    await run(operations.form, { note: 'a&b=é', tags: ['x', 'y'] });
    expect([api.last().headers['content-type'], api.last().body.toString()]).toEqual([
      'application/x-www-form-urlencoded',
      'note=a%26b%3D%C3%A9&tags=x&tags=y',
    ]);
  });

  test("base paths are kept, and the credential goes only to the connection's host", async () => {
    const paths = {
      '/a': { get: { operationId: 'plain' } },
      '/b': { get: { operationId: 'moved', servers: [{ url: '/uploads' }] } },
      '/c': { get: { operationId: 'away', servers: [{ url: other.url }] } },
    };
    const pathsCalled = async (setup) => {
      const { operations, setAside } = await connect({ headers: { 'X-Key': KEY }, ...setup });
      expect(setAside).toEqual([{ name: 'away', reason: expect.stringContaining(other.url) }]);
      api.answerWith();
      for (const operation of [operations.plain, operations.moved]) await run(operation);
      return api.requests.map(({ path }) => path);
    };
    const relative = describing(paths, { servers: [{ url: '/api/v2' }] });
    const variables = describing(paths, {
      servers: [{ url: `${api.url}/api/{version}`, variables: { version: { default: 'v3' } } }],
    });
    expect(await pathsCalled({ openapi: relative })).toEqual(['/api/v2/a', '/uploads/b']);
    expect(await pathsCalled({ openapi: relative, url: `${api.url}/api/v2` })).toEqual([
      '/api/v2/a',
      '/uploads/b',
    ]);
    expect(await pathsCalled({ openapi: variables })).toEqual(['/api/v3/a', '/uploads/b']);
    expect(await pathsCalled({ openapi: variables, url: `${api.url}/sandbox` })).toEqual([
      '/sandbox/a',
      '/uploads/b',
    ]);
    expect(other.requests).toEqual([]);

    other.answerWith((_request, response) => response.end(relative));
    const found = await permitry.ok('POST', '/http-descriptions/inspect', {
      openapiUrl: `${other.url}/docs/openapi.json`,
    });
    expect(found.url).toBe(`${other.url}/api/v2`);
  });

  test('importing again goes through the change review, and keeps settings', async () => {
    const get = (operationId, summary = 'Reads.') => ({ get: { operationId, summary } });
    const { slug } = await connect();
    const importing = (paths, more = {}) =>
      permitry.ok('POST', `/connections/${slug}/import`, { openapi: describing(paths), ...more });
    const first = { '/a': get('a'), '/b': get('b'), '/c': get('c'), '/unwanted': get('unwanted') };
    expect((await importing(first, { only: ['a', 'b', 'c'] })).added).toEqual(['a', 'b', 'c']);
    await permitry.ok('PATCH', `/connections/${slug}/operations`, { ids: 'all', enabled: true });
    const { a, c } = await permitry.operationsOf(slug);
    await permitry.ok('PUT', `/operations/${c.id}/kept-fields`, { fields: ['items.id'] });
    expect(await importing({ '/z': get('z') }, { withdrawMissing: false })).toMatchObject({
      added: ['z'],
      changed: [],
      withdrawn: [],
    });

    const second = { '/a2': get('a'), '/c': get('c'), '/z': get('z'), '/d': get('d') };
    const preview = await permitry.ok('POST', `/connections/${slug}/import/preview`, {
      openapi: describing(second),
    });
    expect([preview.operations.map(({ status }) => status), preview.missing]).toEqual([
      ['changed', 'unchanged', 'unchanged', 'new'],
      ['b'],
    ]);
    expect(await importing(second)).toMatchObject({ added: ['d'], changed: ['a'], withdrawn: ['b'] });
    expect(await permitry.operationsOf(slug)).toMatchObject({
      a: { enabled: true, changed: true },
      b: { enabled: false, withdrawn: true },
      d: { enabled: false },
    });

    api.answerWith(() => ({ items: [{ id: 1, text: 'long' }], total: 1 }));
    await run(a);
    expect(api.last().path).toBe('/a');
    expect((await run(c)).body.result.structuredContent).toEqual({ items: [{ id: 1 }] });
  });

  const accented = describing({ '/cafes': { get: { operationId: 'cafes', description: 'Les cafés.' } } });
  test.each([
    ['; charset=ISO-8859-1', Buffer.from(accented, 'latin1')],
    ['; charset=ISO-8859-1', Buffer.from(accented)],
    ['; charset=utf-16le', Buffer.from(accented, 'utf16le')],
    ['', Buffer.from(`\ufeff${accented}`, 'utf16le')],
    ['', Buffer.from(`\ufeff${accented}`)],
  ])('a linked description keeps its accents (case %#: "%s")', async (charset, bytes) => {
    other.answerWith((_request, response) =>
      response.writeHead(200, { 'content-type': `application/json${charset}` }).end(bytes),
    );
    const { operations } = await connect({ openapiUrl: other.url });
    expect(operations.cafes.description).toContain('Les cafés.');
  });

  test.each(['', '; charset=utf-8', '; charset=unheard-of'])(
    'a linked description that is not UTF-8 and is labelled "%s" is refused',
    async (charset) => {
      other.answerWith((_request, response) =>
        response.writeHead(200, { 'content-type': `text/plain${charset}` }).end(accented, 'latin1'),
      );
      expect((await setUp({ openapiUrl: other.url })).body.error).toMatchObject({
        code: 'unreadable',
        message: expect.stringContaining('not UTF-8'),
      });
    },
  );

  test('a description that is too large or is none saves nothing and says why', async () => {
    const count = () => permitry.services.db.connection.count();
    const before = await count();
    other.answerWith((_request, response) => response.end(' '.repeat(200_001)));
    expect((await setUp({ openapi: ' '.repeat(200_001) })).status).toBe(413);
    expect((await setUp({ openapiUrl: other.url })).status).toBe(413);
    expect((await setUp({ openapi: '<!doctype html>' })).body.error).toMatchObject({
      code: 'unreadable',
      message: expect.stringContaining('web page'),
    });
    expect(await count()).toBe(before);
  });
});

describe('what a person set or saw', () => {
  const openapi = describing({
    '/invoices': { get: { operationId: 'list' }, post: { operationId: 'add' } },
    '/broken': { get: { operationId: 'broken', parameters: [{ $ref: 'other.yaml#/id' }] } },
  });

  test('kept fields and the reasons of an import outlast a new setup and a discovery', async () => {
    const { slug, operations, setAside } = await connect({ openapi });
    await permitry.ok('PUT', `/operations/${operations.list.id}/kept-fields`, { fields: ['id'] });
    expect(
      (await permitry.ok('PUT', `/connections/${slug}/setup`, { url: api.url, openapi })).changed,
    ).toEqual([]);
    await permitry.ok('POST', `/connections/${slug}/discover`);
    expect(setAside).toHaveLength(1);
    expect((await permitry.ok('GET', `/connections/${slug}`)).lastDiscovery.setAside).toEqual(setAside);
  });

  test('a decision on one operation or many does not cover an origin that it moved to meanwhile', async () => {
    const { slug, operations } = await connect({ openapi });
    const { id, revision } = operations.add;
    await permitry.ok('PUT', `/connections/${slug}/setup`, { url: other.url });
    const one = await permitry.api('PATCH', `/operations/${id}`, { access: 'read', revision });
    const many = await permitry.api('PATCH', `/connections/${slug}/operations`, {
      ids: [id],
      access: 'read',
      revisions: { [id]: revision },
    });
    expect([one.status, many.status]).toEqual([409, 409]);
  });

  test('a method override makes no write pass as a read', async () => {
    const { slug } = await connect();
    expect((await register(slug, { method: 'GET', path: '/invoices/7?_METHOD=DELETE' })).access).toBe(
      'write',
    );
    expect((await setUp({ url: `${api.url}?_method=DELETE` })).status).toBe(400);
    expect((await setUp({ headers: { 'X-HTTP-Method-Override': 'DELETE' } })).status).toBe(400);
  });

  test('a Content-Type among the headers mangles no result', async () => {
    const { operations } = await connect({ openapi, headers: { 'Content-Type': 'application/json' } });
    api.answerWith(() => ({ type: 'application/json' }));
    expect(textOf(await run(operations.list))).toBe('{"type":"application/json"}');
  });
});
