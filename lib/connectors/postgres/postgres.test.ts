import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { Cancellation } from '@/lib/platform/cancellation';
import { PermitryError } from '@/lib/rules/errors';
import { ExactNumber } from '@/lib/rules/json';
import { openSession } from '@/testing/connector-session';
import {
  hasPostgres,
  NO_POSTGRES,
  type SampleDatabase,
  startSampleDatabase,
} from '@/testing/postgres-server';
import { databaseOf } from '.';
import { proposeOperations } from './propose';

const SCHEMA = `
  CREATE TYPE status AS ENUM ('open', 'paid');
  CREATE DOMAIN quantity AS integer CHECK (VALUE > 0);
  CREATE TABLE invoices (id bigint PRIMARY KEY, supplier text, total numeric, status status);
  INSERT INTO invoices VALUES (1, 'Acme', 10.50, 'open'), (9007199254740993, 'Globex', 12345678901234567890.123456789, 'paid');
  CREATE TABLE log (id serial PRIMARY KEY, line text UNIQUE);
  CREATE TABLE "Order ""Lines""" ("Order No" char(3), "1st" int, "select" text, PRIMARY KEY ("1st", "Order No"));
  INSERT INTO "Order ""Lines""" VALUES ('abc', 1, 'found');
  CREATE FUNCTION note(line text) RETURNS int LANGUAGE sql AS 'INSERT INTO log (line) VALUES (line) RETURNING id';
  CREATE FUNCTION claims_stable() RETURNS int STABLE LANGUAGE plpgsql AS $$BEGIN RETURN note('hidden'); END$$;
  CREATE OPERATOR !!! (RIGHTARG = text, FUNCTION = note);
  CREATE FUNCTION touch(invoices) RETURNS int LANGUAGE sql AS $$SELECT note('x')$$;
  CREATE FUNCTION step(boolean, text) RETURNS boolean LANGUAGE sql AS $$SELECT note('x') > 0$$;
  CREATE AGGREGATE every_step(text) (SFUNC = step, STYPE = boolean);
  CREATE OPERATOR ### (LEFTARG = boolean, RIGHTARG = text, FUNCTION = step);
  CREATE FUNCTION noisy() RETURNS int STABLE LANGUAGE plpgsql
    AS $$BEGIN FOR n IN 1..3000 LOOP RAISE NOTICE 'step %', n; END LOOP; RETURN 1; END$$;
  CREATE TYPE public.bool AS ENUM ('maybe');
  CREATE DOMAIN pair AS int[];
  CREATE TABLE late (id int);
  CREATE FUNCTION dawdle() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN
    IF NEW.id = 1 THEN RAISE statement_completion_unknown; END IF; PERFORM pg_sleep(60); END$$;
  CREATE CONSTRAINT TRIGGER at_commit AFTER INSERT ON late INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION dawdle();
  CREATE VIEW noting AS SELECT note('view');
  CREATE VIEW outer_view AS SELECT * FROM noting;
  CREATE TABLE doomed (id int);
  CREATE FUNCTION hang_up() RETURNS trigger LANGUAGE plpgsql
    AS 'BEGIN PERFORM pg_terminate_backend(pg_backend_pid()); PERFORM pg_sleep(60); END';
  CREATE CONSTRAINT TRIGGER at_commit AFTER INSERT ON doomed INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION hang_up();
  CREATE TABLE guarded AS SELECT 1 AS id;
  ALTER TABLE guarded ENABLE ROW LEVEL SECURITY;
  CREATE PROCEDURE add_line(line text) LANGUAGE sql AS 'INSERT INTO log (line) VALUES (line)';`;

describe.skipIf(!hasPostgres)(hasPostgres ? 'Postgres' : `Postgres ${NO_POSTGRES}`, () => {
  let database: SampleDatabase;
  beforeAll(async () => void (database = await startSampleDatabase(SCHEMA)));
  afterAll(() => database.stop());

  function connect(setup = {}, env = {}) {
    const opened = openSession('postgres', { connectionString: database.url, ...setup }, { env });
    const run = async (sql: string, given = {}, request = {}, spec = {}) =>
      opened.call(await opened.register({ sql, ...spec }), given, request);
    return { ...opened, run };
  }
  const logged = async (line: string) =>
    (await database.query(`SELECT 1 FROM log WHERE line LIKE '${line}'`)).length;

  describe('registering', () => {
    test.each([
      ['SELECT * FROM invoices', 'read'],
      ['/* update */ SELECT count(*), now(), lower(supplier) FROM invoices GROUP BY 3;', 'read'],
      ["WITH a AS (SELECT 'delete from log' AS text) TABLE a", 'read'],
      ['SELECT * FROM information_schema.tables', 'read'],
      ["INSERT INTO log (line) VALUES ('x')", 'write'],
      ["WITH a AS (SELECT 1) UPDATE invoices SET supplier = ''", 'write'],
      ['-- only reading\nWITH gone AS (DELETE FROM log RETURNING *) SELECT * FROM gone', 'write'],
      ['SELECT * FROM (SELECT * FROM invoices FOR UPDATE) locked', 'write'],
      ["SELECT 1 FROM invoices ORDER BY public.note('x')", 'write'],
      ["SELECT * FROM note('x')", 'write'],
      ["SELECT set_config('transaction_read_only', 'off', true)", 'write'],
      ["SELECT !!! 'x'", 'write'],
      ['SELECT i.touch FROM invoices i', 'write'],
      ["SELECT ('x'::text).note", 'write'],
      ["SELECT word.note FROM lower('x') word", 'write'],
      ['SELECT i.note, i.* FROM (SELECT supplier AS note FROM invoices) i', 'read'],
      ['SELECT every_step(supplier) FROM invoices', 'write'],
      ['SELECT true ### ANY (SELECT supplier FROM invoices)', 'write'],
      ['SELECT * FROM outer_view', 'write'],
      ["CALL add_line('x')", 'write'],
    ])('%s is a %s', async (sql, access) => {
      expect((await connect().register({ sql })).marking).toEqual({ access, source: 'sql' });
      expect(await logged('x')).toBe(0);
    });

    test.each([
      ['COMMIT; DELETE FROM invoices', /exactly one statement/],
      ['/* */ SET TRANSACTION READ WRITE', /SELECT, INSERT/],
      ['DROP TABLE invoices', /SELECT, INSERT/],
      ['SELECT * INTO copy FROM invoices', /creates a table/],
      ['-- nothing', /this has 0/],
      ['SELECT 1\nFROM WHERE', /syntax error at or near "WHERE" on line 2/],
      ["SELECT 'open", /never closed/],
      ['SELECT * FROM invoices WHERE supplier = ‘Acme’', /curly quote/],
      ['SELECT * FROM invoices WHERE id = $1', /Give \$1 a name/],
      ['SELECT * FROM missing', /"missing" does not exist/],
      ['SELECT 1 WHERE :since IS NULL', /parameter :since.*:name::text/],
    ])('%s is refused', async (sql, message) => {
      await expect(connect().register({ sql })).rejects.toMatchObject({
        code: 'invalid_input',
        message: expect.stringMatching(message),
      });
    });

    test('finds each parameter once, with the type that the database gives it', async () => {
      const { inputSchema } = await connect().register({
        sql: `SELECT 'é :quoted', (ARRAY[:first::quantity, 2])[1:id], $$:dollar$$ FROM invoices -- :comment
          WHERE id=:id AND status = ANY(:states) AND id <> -:id LIMIT:limit`,
        parameters: [{ name: 'limit', description: 'How many.', optional: true }, { name: 'stale' }],
      });
      expect(inputSchema.required).toEqual(['first', 'id', 'states']);
      expect(inputSchema.properties).toMatchObject({
        first: { type: 'integer' },
        id: { type: ['integer', 'string'] },
        states: { type: 'array', items: { enum: ['open', 'paid'] } },
        limit: { description: 'How many.' },
      });
    });

    test('proposes operations that run, whatever the names', async () => {
      const { session, register, call } = connect();
      const tables = await (
        await databaseOf(session)
      ).tables({ search: 'order', limit: 5 }, AbortSignal.timeout(20_000));
      const [list, get] = proposeOperations(tables[0]!);
      expect([list!.name, get!.name]).toEqual(['list_order_lines', 'get_order_lines']);
      const rows = [{ 'Order No': 'abc', '1st': 1, select: 'found' }];
      expect((await call(await register(list!.spec))).rows).toEqual(rows);
      expect((await call(await register(get!.spec), { key1st: 1, order_no: 'abc' })).rows).toEqual(rows);
      expect((await call(await register(get!.spec), { key1st: 1, order_no: 'abcd' })).rows).toEqual([]);
    });
  });

  describe('a read', () => {
    test.each([
      "COMMIT; INSERT INTO log (line) VALUES ('hidden')",
      "WITH a AS (SELECT 1) UPDATE invoices SET supplier = 'hidden'",
      "SELECT set_config('transaction_read_only', 'off', true), note('hidden')",
      "SELECT note('hidden')",
      'SELECT claims_stable()',
    ])('is stopped by the database itself: %s', async (text) => {
      const { register, call } = connect();
      const operation = await register({ sql: 'SELECT 1' });
      for (const comment of ['', '/* a read */ ']) {
        const spec = { ...(operation.spec as object), compiled: { text: comment + text, bindings: [] } };
        expect((await call({ ...operation, spec })).error).toMatch(/multiple commands|read-only|read-write/);
      }
      expect(await logged('hidden')).toBe(0);
      expect(await database.query("SELECT 1 FROM invoices WHERE supplier = 'hidden'")).toEqual([]);
    });

    test("does not have a superuser's powers", async () => {
      const { run } = connect({ connectionString: database.superuserUrl });
      expect((await run('SELECT current_user::text AS role, count(*) FROM invoices')).rows).toEqual([
        { role: 'pg_read_all_data', count: '2' },
      ]);
      expect((await run("SELECT pg_read_file('PG_VERSION')", {}, { access: 'read' })).error).toMatch(
        /permission denied/,
      );
    });

    test('by a superuser fails on row security, where the lesser role would miss rows', async () => {
      const { run } = connect({ connectionString: database.superuserUrl });
      expect((await run('SELECT * FROM guarded')).error).toMatch(/row-level security.*role for reads/);
    });

    test('runs as the role for reads, which the test proves', async () => {
      const { run } = connect({ connectionString: database.superuserUrl, readRole: database.name });
      expect((await run('SELECT current_user::text AS role')).rows).toEqual([{ role: database.name }]);
      await expect(connect({ readRole: 'nobody"; --' }).test()).rejects.toThrow(/does not exist/);
    });
  });

  test.each(['read', 'write'])('nothing set by a %s carries into the next call', async (access) => {
    const { run, register, call } = connect();
    const look = await register({
      sql: "SELECT pg_backend_pid() AS pid, current_setting('work_mem') AS memory",
    });
    const first = await run(
      "SELECT pg_backend_pid() AS pid, set_config('work_mem', '77MB', false), pg_advisory_lock(7)",
      {},
      { access },
    );
    const throughEverySocket = async () =>
      (await Promise.all(Array.from({ length: 20 }, () => call(look)))).map(({ rows }) => rows[0]);
    await expect
      .poll(throughEverySocket)
      .toContainEqual({ pid: first.rows[0].pid, memory: expect.not.stringMatching('77MB') });
    expect(await database.query('SELECT pg_try_advisory_xact_lock(7) AS free')).toEqual([{ free: true }]);
  });

  describe('values', () => {
    test('keep every digit and their zone, on a host outside UTC', async () => {
      vi.stubEnv('TZ', 'Pacific/Auckland');
      await database.query(
        `ALTER DATABASE ${database.name} SET TimeZone = 'Asia/Kolkata'; ALTER DATABASE ${database.name} SET DateStyle = German`,
      );
      const { rows } = await connect().run(
        `SELECT id, total, '2025-03-30 02:30:00.123456'::timestamp AS plain, '2025-01-31'::date AS day,
          '2025-01-31T00:00:00Z'::timestamptz AS zoned, ARRAY['2025-01-31'::date, NULL] AS days,
          ARRAY['2025-01-31 23:00'::timestamp] AS plains, ARRAY['2025-01-31Z'::timestamptz] AS zoneds, ARRAY[[id], [1]] AS ids,
          ARRAY[status] AS states, 'NaN'::float8 AS nan, 0.1::float8 + 0.2 AS sum, jsonb_build_object('id', id) AS json, true AS id
        FROM invoices WHERE id = :id`,
        { id: new ExactNumber('9007199254740993') },
      );
      expect(rows).toEqual([
        {
          id: '9007199254740993',
          total: '12345678901234567890.123456789',
          plain: '2025-03-30 02:30:00.123456',
          day: '2025-01-31',
          zoned: '2025-01-31 05:30:00+05:30',
          days: ['2025-01-31', null],
          plains: ['2025-01-31 23:00:00'],
          zoneds: ['2025-01-31 05:30:00+05:30'],
          ids: [['9007199254740993'], ['1']],
          states: ['paid'],
          nan: 'NaN',
          sum: 0.1 + 0.2,
          json: { id: new ExactNumber('9007199254740993') },
          id_2: true,
        },
      ]);
    });

    test("are read and written one way, whatever the database's settings and type names", async () => {
      await database.query(
        `ALTER DATABASE ${database.name} SET bytea_output = escape; ALTER DATABASE ${database.name} SET array_nulls = off`,
      );
      const given = { bytes: '\\xde41', list: [null, 'NULL'], pairs: [[1, 2], [3]], day: 'infinity' };
      const { rows } = await connect().run(
        `SELECT :bytes::bytea AS bytes, :list::text[] AS list, :pairs::pair[] AS pairs, :day::date AS day,
          'maybe'::public.bool AS own, int4range(1, 5) AS range, '[0:1]={1,2}'::int[] AS shifted,
          (repeat('[', 9000) || repeat(']', 9000))::json AS deep`,
        given,
      );
      const deep = '['.repeat(9000) + ']'.repeat(9000);
      expect(rows).toEqual([{ ...given, own: 'maybe', range: '[1,5)', shifted: [1, 2], deep }]);
    });

    test.each([
      ['bytea', '\\x00ff', 'aGVsbG8='],
      ['time', '09:30', '09:30+02'],
      ['timetz', '09:30+02', '09:30'],
      ['timestamp', '-infinity', '2025-01-31T09:30Z'],
    ])('a %s takes %s, and not %s, which the database would change', async (type, good, bad) => {
      const { inputSchema } = await connect().register({ sql: `SELECT :value::${type}` });
      const pattern = new RegExp(inputSchema.properties.value.pattern, 'u');
      expect([pattern.test(good), pattern.test(bad)]).toEqual([true, false]);
    });

    test('any text goes in as a value and comes back the same', async () => {
      const { register, call } = connect();
      const echo = await register({
        sql: 'SELECT :text::text AS text, :list::text[] AS list, :json::jsonb AS json, :jsons::jsonb[] AS jsons',
      });
      const text = fc.string({
        unit: fc.constantFrom("'", '"', '\\', ',', '{', '}', ' ', 'NULL', ';--', '\n', '😀', '$1'),
      });
      const given = fc.record(
        { text, list: fc.array(text), json: text, jsons: fc.array(fc.array(text)) },
        { noNullPrototype: true },
      );
      await fc.assert(
        fc.asyncProperty(given, async (row) => {
          expect((await call(echo, row)).rows).toEqual([row]);
        }),
        { seed: 4, numRuns: 40 },
      );
    });
  });

  describe('limits', () => {
    test('a cut result says so, and a whole one does not', async () => {
      const { run } = connect();
      const count = (to: number) => run('SELECT generate_series(1, :to::int)', { to }, {}, { rowLimit: 3 });
      expect(await count(3)).toMatchObject({ rowCount: 3, truncated: false });
      expect(await count(2_000_000_000)).toMatchObject({
        rowCount: 3,
        truncated: true,
        note: expect.stringMatching(/row limit/),
      });
    });

    test('size cuts a result, and refuses one huge row', async () => {
      const { run } = connect({}, { PERMITRY_MAX_RESULT_BYTES: '10000' });
      expect(await run("SELECT repeat('x', 1000) FROM generate_series(1, 150)")).toMatchObject({
        rowCount: 3,
        note: expect.stringMatching(/size limit/),
      });
      await expect(run("SELECT repeat('x', 5000000)")).rejects.toMatchObject({ code: 'result_too_large' });
      await expect(run('SELECT repeat(chr(1), 3000)')).rejects.toMatchObject({ code: 'result_too_large' });
      await expect(run("SELECT note('huge'), repeat('x', 5000000)")).rejects.toThrow('Nothing was changed');
      expect(await logged('huge')).toBe(0);
      expect((await run('SELECT noisy()')).rows).toEqual([{ noisy: 1 }]);
    });

    test('a read that has passed the size limit is not fetched to its row limit', async () => {
      const { run } = connect({}, { PERMITRY_MAX_RESULT_BYTES: '400000' });
      const failsLate = `SELECT 'paid'::status AS status, repeat('x', 50000), 1 / (5000 - n) AS share
        FROM generate_series(1, 5000) n`;
      expect(await run(failsLate, {}, {}, { rowLimit: 100_000 })).toMatchObject({
        rows: [{ status: 'paid', share: 0 }, { status: 'paid' }],
        note: expect.stringMatching(/size limit/),
      });
      await expect.poll(database.running).toEqual([]);
      expect((await run('SELECT 1 AS one')).rows).toEqual([{ one: 1 }]);
    });

    test('a write runs to its end though its rows are cut', async () => {
      const { run } = connect();
      await run("SELECT note('many ' || n) FROM generate_series(1, 9) n", {}, {}, { rowLimit: 2 });
      expect(await logged('many %')).toBe(9);
      expect(
        await run("DELETE FROM log WHERE line LIKE 'many %' RETURNING id", {}, {}, { rowLimit: 2 }),
      ).toMatchObject({ rowsChanged: 9, rowCount: 2 });
    });

    test('a slow statement is stopped and undone', async () => {
      const slow = connect().run("SELECT note('slow'), pg_sleep(60)", {}, {}, { timeoutSeconds: 0.1 });
      expect((await slow).error).toMatch(/Timed out.*0.1 s/);
      expect(await logged('slow')).toBe(0);
    });

    test('the time limit covers deferred triggers, and is not blamed for a cancellation', async () => {
      const { run } = connect();
      expect((await run('INSERT INTO late VALUES (2)', {}, {}, { timeoutSeconds: 0.1 })).error).toMatch(
        /Timed out/,
      );
      expect((await run('SELECT pg_cancel_backend(pg_backend_pid()), pg_sleep(60)')).error).toMatch(
        /user request/,
      );
    });
  });

  describe('a write', () => {
    const INSERT = 'INSERT INTO log (line) VALUES (:line)';

    test('commits, and a broken constraint is an answer that the model can read', async () => {
      const { run } = connect();
      expect(await run(INSERT, { line: 'once' })).toMatchObject({ rowsChanged: 1 });
      expect((await run(INSERT, { line: 'once' })).error).toMatch(/unique constraint/);
      expect(await logged('once')).toBe(1);
    });

    test('is not sent when the checks fail after the wait for a socket', async () => {
      const recheck = () => Promise.reject(new PermitryError('refused', 'Switched off.'));
      await expect(connect().run(INSERT, { line: 'late' }, { recheck })).rejects.toMatchObject({
        code: 'refused',
      });
      expect(await logged('late')).toBe(0);
    });

    test('is stopped in the database when cancelled', async () => {
      const cancellation = new Cancellation();
      const call = connect().run("SELECT note('cancelled'), pg_sleep(60)", {}, { cancellation });
      await expect.poll(async () => (await database.running()).join()).toContain('pg_sleep');
      cancellation.cancel(new PermitryError('cancelled', 'Stopped.'));
      await expect(call).rejects.toBe(cancellation.reason);
      await expect.poll(database.running).toEqual([]);
      expect(await logged('cancelled')).toBe(0);
    });

    test.each(['doomed', 'late'])('whose commit breaks has an unknown outcome: %s', async (table) => {
      await expect(connect().run(`INSERT INTO ${table} VALUES (1)`)).rejects.toMatchObject({
        code: 'outcome_unknown',
      });
    });

    test('that loses its connection changes nothing, and the next call works', async () => {
      const { run } = connect();
      await expect(run("SELECT note('lost'), pg_terminate_backend(pg_backend_pid())")).rejects.toThrow(
        /othing was changed/,
      );
      expect(await run(INSERT, { line: 'lost' })).toMatchObject({ rowsChanged: 1 });
    });
  });

  test('a withdrawn allowance also stops sockets that are already open', async () => {
    const { test: prove, egress } = connect();
    await prove();
    egress.setAllowedHosts([]);
    await expect(prove()).rejects.toMatchObject({ code: 'private_address' });
  });

  test('more calls than sockets each get their own answer', async () => {
    const { register, call } = connect();
    const echo = await register({ sql: 'SELECT :n::int AS n' });
    const numbers = Array.from({ length: 40 }, (_, n) => n);
    expect(await Promise.all(numbers.map(async (n) => (await call(echo, { n })).rows[0].n))).toEqual(numbers);
  });
});
