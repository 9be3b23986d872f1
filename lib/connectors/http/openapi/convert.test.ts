import { Ajv2020 } from 'ajv/dist/2020.js';
import fc from 'fast-check';
import { CORE_SCHEMA, load, mergeTag } from 'js-yaml';
import { expect, test } from 'vitest';
import { isPermitryError } from '@/lib/rules/errors';
import { planRequest } from '../request';
import { convertDescription, MAX_SCHEMA_BYTES } from './convert';

const ajv = new Ajv2020({ strict: false, validateFormats: false });
const target = { url: new URL('https://api.example.com'), headers: {} };

const convert = (description, supplied = { headers: [], query: [] }) =>
  convertDescription({
    text: typeof description === 'string' ? description : JSON.stringify(description),
    supplied,
    maxOperations: 100,
  });
const withBody = (schema, schemas = {}) => ({
  openapi: '3.0.0',
  paths: { '/a': { post: { requestBody: { content: { 'application/json': { schema } } } } } },
  components: { schemas },
});
const ref = (name) => ({ $ref: `#/components/schemas/${name}` });

const SWAGGER = `swagger: 2.0
info: {title: Pets}
host: api.example.com
basePath: /v1
securityDefinitions:
  key: {type: apiKey, in: query, name: appid}
x-list: &list {type: array, items: {type: string}}
paths:
  /pets:
    get:
      operationId: listPets
      summary: Lists pets.
      parameters:
        - {name: "tag[]", in: query, collectionFormat: multi, <<: *list}
        - {name: ids, in: query, <<: *list}
        - {name: since, in: query, type: string, enum: [2024-01-01, 200]}
        - {name: appid, in: query, type: string, required: true}
        - {name: Authorization, in: header, type: string}
        - {name: X-Tenant, in: header, type: string}
    post:
      operationId: addPhoto
      parameters:
        - {name: photo, in: formData, type: file}
        - {name: token, in: formData, type: string, description: Authentication token.}
`;

test('reads Swagger 2, and offers no argument for a credential or for what the connection sends', async () => {
  const api = convert(SWAGGER, { headers: ['x-tenant'], query: [] });
  expect(api).toMatchObject({
    systemName: 'Pets',
    address: 'https://api.example.com/v1',
    auth: { type: 'query', name: 'appid' },
  });
  const [list, add] = api.operations;
  expect(Object.keys(list.inputSchema.properties)).toEqual(['tag', 'ids', 'since']);
  expect(list.inputSchema.properties.since.enum).toEqual(['2024-01-01', '200']);
  expect((await planRequest(list.spec, target)({ tag: ['a', 'b'], ids: ['1', '2'] })).path).toBe(
    '/v1/pets?tag%5B%5D=a&tag%5B%5D=b&ids=1,2',
  );
  expect([Object.keys(add.inputSchema.properties), add.spec.contentType]).toEqual([
    ['photo'],
    'multipart/form-data',
  ]);
});

test('line ends, a byte-order mark, a code fence and comments change nothing', () => {
  const clean = convert(SWAGGER);
  const json = JSON.stringify(load(SWAGGER, { schema: CORE_SCHEMA.withTags(mergeTag) }));
  for (const saved of [
    `{ // edited\n${json.slice(1, -1)},}`,
    '```yaml\n' + SWAGGER + '```\n',
    `\uFEFF${SWAGGER}`,
    SWAGGER.replaceAll('\n', '\r\n'),
    SWAGGER.replaceAll('\n', '\r'),
    `---\n${SWAGGER}\n\n`,
  ])
    expect(convert(saved)).toEqual(clean);
});

test.each([
  ['', 'is empty'],
  ['{"openapi": "3.0.0",\n"paths": {,}}', 'not valid JSON on line 2'],
  ['openapi: 3.0.0\npaths:\n\t/a: {}', 'line 3'],
  ['{"info": {}, "item": []}', 'Postman'],
  ['openapi:\u00a03.0.0\npaths: {}', 'no-break spaces'],
  ['swaggerVersion: "1.2"', 'version 1.2'],
  ['openapi: 3.1.0\nwebhooks: {}', 'no operations'],
  [Buffer.from('openapi: 3.0.0', 'utf16le').toString(), 'Save it as UTF-8'],
])('names the cause for %j', (text, cause) => {
  expect(() => convert(text)).toThrow(cause);
});

test('a bad reference sets aside only its own operation', () => {
  const using = ($ref) => ({ get: { parameters: [{ $ref }] } });
  const paths = {
    '/file': using('other.yaml#/id'),
    '/gone': using('#/nowhere'),
    '/loop': using('#/x-loop'),
    '/good': { get: {} },
  };
  const { operations, setAside } = convert({ openapi: '3.1.0', paths, 'x-loop': { $ref: '#/x-loop' } });
  expect(operations.map(({ name }) => name)).toEqual(['get_good']);
  expect(setAside.map(({ reason }) => reason)).toEqual(
    ['another file', 'not in the description', 'only leads to itself'].map((words) =>
      expect.stringContaining(words),
    ),
  );
});

test("OpenAPI 3.0's own keywords become JSON Schema", () => {
  const properties = {
    id: { type: 'integer', readOnly: true },
    state: { type: 'string', enum: ['open'], nullable: true },
    size: { type: 'number', minimum: '0', exclusiveMinimum: true, maximum: 2 ** 63 },
    code: { type: 'string', pattern: '(?i)\\A[a-z' },
  };
  const { inputSchema } = convert(
    withBody({ allOf: [ref('Base'), { required: ['id', 'state'] }] }, { Base: { properties } }),
  ).operations[0];
  expect(inputSchema.required).toEqual(['state']);
  expect(inputSchema.properties).toEqual({
    state: { type: ['string', 'null'], enum: ['open', null] },
    size: { type: 'number', exclusiveMinimum: 0 },
    code: { type: 'string' },
  });
});

test('schemas that multiply at every level stay bounded', () => {
  const level = (next) => ({
    type: 'object',
    properties: Object.fromEntries(Array.from({ length: 30 }, (_, index) => [`p${index}`, ref(next)])),
  });
  const schemas = Object.fromEntries(
    Array.from({ length: 40 }, (_, index) => [`S${index}`, level(`S${(index + 1) % 40}`)]),
  );
  const { inputSchema } = convert(withBody(ref('S0'), schemas)).operations[0];
  expect(JSON.stringify(inputSchema).length).toBeLessThan(MAX_SCHEMA_BYTES);
  expect(Object.keys(inputSchema.properties)).toHaveLength(30);
});

test('operations that share a name keep their own when the file is reordered', () => {
  const paths = [
    ['/a', { get: { operationId: 'list' } }],
    ['/b', { get: { operationId: 'list' } }],
  ];
  const names = (entries) =>
    Object.fromEntries(
      convert({ openapi: '3.0.0', paths: Object.fromEntries(entries) }).operations.map(({ name, spec }) => [
        name,
        spec.path,
      ]),
    );
  expect([names(paths), names(paths.toReversed())]).toEqual([
    { get_a: '/a', get_b: '/b' },
    { get_a: '/a', get_b: '/b' },
  ]);
});

const { schema: anySchema } = fc.letrec((tie) => {
  const child = fc.oneof({ maxDepth: 3 }, fc.constantFrom(ref('A'), ref('B'), true, null), tie('schema'));
  const junk = fc.jsonValue({ maxDepth: 1 });
  const keywords = {
    type: fc.oneof(fc.constantFrom('object', 'array', 'string', 'int', ['string', 'null']), junk),
    properties: fc.dictionary(fc.constantFrom('a', 'a[]', '$', '__proto__', 'toString'), child, {
      maxKeys: 3,
    }),
    items: child,
    additionalProperties: child,
    ...Object.fromEntries(['allOf', 'oneOf'].map((name) => [name, fc.array(child, { maxLength: 2 })])),
    ...Object.fromEntries(
      ['enum', 'required', 'pattern', 'minimum', 'maxLength', 'nullable', 'description'].map((name) => [
        name,
        junk,
      ]),
    ),
  };
  return { schema: fc.record(keywords, { requiredKeys: [] }) };
});

test('whatever a schema holds, the tool schema is valid', () => {
  fc.assert(
    fc.property(anySchema, anySchema, (A, B) => {
      const { inputSchema } = convert(withBody(ref('A'), { A, B })).operations[0];
      expect(ajv.validateSchema(inputSchema), ajv.errorsText()).toBe(true);
    }),
    { seed: 4, numRuns: 150 },
  );
});

test('no path value leaves its segment', async () => {
  const build = planRequest(
    { method: 'GET', path: '/files/{id}/text', parameters: [{ name: 'id', in: 'path' }] },
    target,
  );
  const pieces = fc.oneof(
    fc.constantFrom('.', '/', '\\', '?', '#', '%2e', '@', ' ', '\n'),
    fc.string({ unit: 'grapheme', maxLength: 2 }),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(pieces, { maxLength: 4 }), async (parts) => {
      const id = parts.join('');
      const request = await build({ id }).catch((error) =>
        isPermitryError(error) ? undefined : Promise.reject(error),
      );
      fc.pre(request !== undefined);
      const url = new URL(request.path, target.url);
      expect([url.origin, url.search, ...url.pathname.split('/').map(decodeURIComponent)]).toEqual([
        target.url.origin,
        '',
        '',
        'files',
        id,
        'text',
      ]);
    }),
    { seed: 4, numRuns: 300 },
  );
});

const posting = (content) => ({ openapi: '3.1.0', paths: { '/a': { post: { requestBody: { content } } } } });

test('a 3.1 multipart body has files, and sends an object as a JSON part', async () => {
  const properties = {
    scan: { type: 'string', contentMediaType: 'application/octet-stream' },
    about: { type: 'object' },
  };
  const [{ spec, inputSchema }] = convert(
    posting({ 'multipart/form-data': { schema: { properties } } }),
  ).operations;
  expect(inputSchema.properties.scan.required).toEqual(['filename']);
  const { body } = await planRequest(spec, target)({ about: { pages: 2 } });
  expect(body.toString()).toContain('name="about"\r\nContent-Type: application/json\r\n\r\n{"pages":2}');
});

test.each([
  ['image/*', {}, 'application/octet-stream'],
  ['text/*', { type: 'string' }, 'text/plain'],
  ['application/*+json', { type: 'string' }, 'application/json'],
  ['*/*', { type: 'object' }, 'application/json'],
])('a body in the range %s with the schema %j is sent as %s', (range, schema, sent) => {
  expect(convert(posting({ [range]: { schema } })).operations[0].spec.contentType).toBe(sent);
});

test.each([
  [{ type: 'integer', enum: ['1', '2'] }, [1, 2]],
  [{ type: 'boolean', enum: ['true'] }, [true]],
  [{ type: 'string', enum: ['a'], 'x-nullable': true }, ['a', null]],
  [{ type: 'integer', enum: [2 ** 60] }, undefined],
])('the choices of %j refuse nothing that the API takes', (value, expected) => {
  const [{ inputSchema }] = convert(withBody({ properties: { value } })).operations;
  expect(inputSchema.properties.value.enum).toEqual(expected);
});

test("a list's delimiter is encoded in the query, and not in a header", async () => {
  const parameters = ['query', 'header'].map((place) => ({
    name: place,
    in: place,
    type: 'array',
    collectionFormat: 'ssv',
  }));
  const [{ spec }] = convert({ swagger: '2.0', paths: { '/a': { get: { parameters } } } }).operations;
  expect(await planRequest(spec, target)({ query: [1, 2], header: [1, 2] })).toMatchObject({
    path: '/a?query=1%202',
    headers: { header: '1 2' },
  });
});

test('what OpenAPI 3.2 adds is set aside, never dropped', () => {
  const item = {
    get: { parameters: [{ name: 'all', in: 'querystring' }] },
    additionalOperations: { COPY: {} },
  };
  const { operations, setAside } = convert({ openapi: '3.2.0', paths: { '/a': item } });
  expect([operations, setAside.map(({ name }) => name)]).toEqual([[], ['get_a', 'copy_a']]);
});
