import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from 'vitest';
import { postgresUrl } from '@/testing/database';
import { listen } from '@/testing/loopback';
import { ageCounts } from '@/testing/counts';
import { startPermitry } from '@/testing/permitry';
import { restClient } from '@/testing/rest-client';
import { PERMITRY_COMMAND } from '@/testing/server-process';
import { countAttempt, countAttemptOfKnownBrowser } from './sign-in/attempts';

const PASSWORD = 'correct horse battery';
let permitry, sessions, visitor;

beforeAll(async () => {
  permitry = await startPermitry();
  sessions = permitry.runtime.sessions;
  visitor = restClient(permitry.url, undefined);
});
afterAll(() => permitry.stop());
afterEach(() => vi.useRealTimers());

const tokenOf = (link) => new URL(link).searchParams.get('token');
const redeem = (link, fields = {}) =>
  visitor.api('POST', '/links/redeem', {
    token: tokenOf(link),
    name: 'Someone',
    password: PASSWORD,
    ...fields,
  });
const isOpen = async (link) =>
  (await visitor.api('POST', '/links/read', { token: tokenOf(link) })).status === 200;
const invite = async (email, role = 'viewer', admin = permitry) =>
  (await admin.ok('POST', '/invitations', { email, role })).link;
const join = async (email, role) => (await redeem(await invite(email, role))).body;
const signIn = (email, password = PASSWORD, address) =>
  sessions.openWithPassword({ email, password }, address);
const inHours = (hours) => vi.setSystemTime(Date.now() + hours * 3_600_000);

async function recover(email, env = permitry.database.env) {
  const { stdout } = await promisify(execFile)(process.execPath, [...PERMITRY_COMMAND, 'recover', email], {
    env,
  });
  return /http\S+/.exec(stdout)[0];
}

test('first-admin links make exactly one admin, who cannot be demoted or removed', async () => {
  const links = [await sessions.firstAdminLink(), await sessions.firstAdminLink()];
  expect((await redeem(links[0], { email: 'a@example.com', password: 'short' })).status).toBe(400);
  expect((await redeem(links[0])).body.error.fields).toEqual({ email: 'Required' });

  const replies = await Promise.all(
    [...links, links[0]].map((link, index) => redeem(link, { email: `admin${index}@example.com` })),
  );
  expect(replies.map(({ status }) => status).toSorted((a, b) => a - b)).toEqual([200, 404, 404]);
  expect(await sessions.firstAdminLink()).toBeUndefined();

  const { id } = replies.find(({ status }) => status === 200).body;
  expect((await permitry.api('PATCH', `/people/${id}`, { role: 'operator' })).status).toBe(409);
  expect((await permitry.api('DELETE', `/people/${id}`)).status).toBe(409);

  const second = await permitry.person('admin');
  const atOnce = await Promise.all(
    [id, second.actor.personId].map((each) => permitry.api('DELETE', `/people/${each}`)),
  );
  expect(atOnce.map(({ status }) => status).toSorted((a, b) => a - b)).toEqual([200, 409]);
});

describe('links', () => {
  test('an invitation gives only its own address and role, once', async () => {
    const link = await invite(' Invited@Example.com ', 'operator');
    expect((await redeem(link, { email: 'other@example.com' })).body).toMatchObject({
      email: 'invited@example.com',
      role: 'operator',
    });
    expect((await redeem(link)).status).toBe(404);
    expect((await permitry.api('POST', '/invitations', { email: 'invited@example.com' })).status).toBe(409);
  });

  test('an invitation ends when it is replaced, revoked or old, or its maker stops being an admin', async () => {
    const replaced = await invite('later@example.com', 'admin');
    const { id, link } = await permitry.ok('POST', '/invitations', { email: 'later@example.com' });
    expect([await isOpen(replaced), await isOpen(link)]).toEqual([false, true]);
    inHours(7 * 24 + 1);
    expect(await isOpen(link)).toBe(false);
    vi.useRealTimers();
    await permitry.ok('DELETE', `/invitations/${id}`);
    expect(await isOpen(link)).toBe(false);

    const admin = await permitry.person('admin');
    const wayBack = await invite('way-back@example.com', 'admin', admin);
    await permitry.ok('PATCH', `/people/${admin.actor.personId}`, { role: 'operator' });
    expect(await isOpen(wayBack)).toBe(false);
  });

  test('a password link ends the old password and every session, and lifts the sign-in limit', async () => {
    const { id, email } = await join('reset@example.com', 'viewer');
    const session = await signIn(email);
    for (let attempt = 0; attempt < 10; attempt++) await countAttempt(permitry.services.database, email);
    await expect(signIn(email)).rejects.toMatchObject({ code: 'rate_limited' });

    const { link } = await permitry.ok('POST', `/people/${id}/password-link`);
    expect((await redeem(link, { password: 'mot de passe caf\u00e9' })).body.role).toBe('viewer');
    expect(await sessions.identify(session)).toBeUndefined();
    await expect(signIn(email)).rejects.toMatchObject({ code: 'unauthorized' });
    const fresh = await signIn('RESET@example.com ', 'mot de passe cafe\u0301');
    expect(await sessions.identify(fresh)).toMatchObject({ id });
    inHours(7 * 24 + 1);
    expect(await sessions.identify(fresh)).toBeUndefined();
  });

  test('`permitry recover` works beside the running server, once and for an hour', async () => {
    const link = await recover('Locked-out@example.com');
    inHours(1.1);
    expect(await isOpen(link)).toBe(false);
    vi.useRealTimers();
    expect((await redeem(link)).body).toMatchObject({ email: 'locked-out@example.com', role: 'admin' });
    // Padding spells the same bytes differently.
    expect([await isOpen(link), await isOpen(`${link}=`)]).toEqual([false, false]);

    const otherKey = Buffer.alloc(32, 1).toString('base64');
    expect(await isOpen(await recover('a@example.com', { PERMITRY_SECRET_KEY: otherKey }))).toBe(false);
    await expect(
      recover('a@example.com', { PERMITRY_DATA_DIR: `${permitry.database.env.PERMITRY_DATA_DIR}/none` }),
    ).rejects.toThrow(/Could not read .*secret\.key/);
  });
});

describe('the sign-in limit', () => {
  const attempts = async (times, attempt) =>
    (await Promise.allSettled(Array.from({ length: times }, (_, index) => attempt(index)))).filter(
      ({ status }) => status === 'fulfilled',
    ).length;

  test('holds for attempts sent at once, per address and per account, for 15 minutes', async () => {
    const db = permitry.services.database;
    expect(await attempts(14, () => countAttempt(db, 'guessed@example.com', 'one'))).toBe(10);
    expect(await attempts(45, (index) => countAttempt(db, 'guessed@example.com', `other ${index}`))).toBe(40);
    expect(await attempts(103, (index) => countAttempt(db, `sprayed${index}@example.com`, 'sprayer'))).toBe(
      100,
    );
    await ageCounts(permitry, 15 * 60);
    expect(await attempts(1, () => countAttempt(db, 'guessed@example.com', 'one'))).toBe(1);
  });

  test('holds over any 15 minutes, and a success is not held against its address', async () => {
    const { email } = await join('patient@example.com', 'viewer');
    const guess = () => countAttempt(permitry.services.database, email);
    await guess();
    await ageCounts(permitry, 14 * 60);
    expect(await attempts(12, guess)).toBe(9);
    await ageCounts(permitry, 61);
    expect(await attempts(12, guess)).toBe(1);

    const fromOffice = (index) =>
      countAttempt(permitry.services.database, `typo${index}@example.com`, 'office');
    await sessions.openWithPassword({ email, password: PASSWORD }, 'office');
    expect(await attempts(101, fromOffice)).toBe(100);
  });

  test("a stranger's guesses do not lock out a browser that has signed in before, which has its own limit", async () => {
    const { email } = await join('known@example.com', 'viewer');
    const withMark = (mark, password = PASSWORD) =>
      sessions.openWithPassword({ email, password }, undefined, mark);
    const mark = await sessions.markFor(await withMark(undefined));
    await attempts(10, () => countAttempt(permitry.services.database, email));
    await expect(withMark(`${mark}x`)).rejects.toMatchObject({ code: 'rate_limited' });
    expect(await sessions.identify(await withMark(mark))).toMatchObject({ email });
    await attempts(10, () => countAttemptOfKnownBrowser(permitry.services.database, email, mark));
    await expect(withMark(mark)).rejects.toMatchObject({ code: 'rate_limited' });
  });

  test('counts a wrong password, and answers alike for an address with no account', async () => {
    const { email } = await join('limited@example.com', 'viewer');
    await attempts(9, () => countAttempt(permitry.services.database, email));
    const wrong = await signIn(email, 'wrong').catch((error) => error.body);
    expect(await signIn('nobody@example.com').catch((error) => error.body)).toEqual(wrong);
    await expect(signIn(email)).rejects.toMatchObject({ code: 'rate_limited' });
  });

  test.runIf(postgresUrl)('is shared by replicas', async () => {
    const replica = await startPermitry({ database: permitry.database });
    const databases = [permitry.services.database, replica.services.database];
    expect(
      await attempts(16, (index) => countAttempt(databases[index % 2], 'shared@example.com')).finally(() =>
        replica.stop(),
      ),
    ).toBe(10);
  });
});

test("a person's keys follow their role and end with them", async () => {
  const person = await permitry.person('operator');
  const id = person.actor.personId;
  const keyFor = async (settings) => {
    const { slug } = await person.ok('POST', '/agents', { name: crypto.randomUUID() });
    await person.ok('PATCH', `/agents/${slug}`, settings);
    return restClient(permitry.url, (await person.ok('POST', `/agents/${slug}/keys`, {})).key);
  };
  const agents = [
    await keyFor({ members: [] }),
    await keyFor({ members: [id] }),
    await keyFor({ openToEveryone: true }),
  ];
  const statuses = () => Promise.all(agents.map(async ({ api }) => (await api('GET', '/tools')).status));
  expect(await statuses()).toEqual([200, 200, 200]);

  await permitry.ok('PATCH', `/people/${id}`, { role: 'viewer' });
  expect((await person.api('POST', '/agents', { name: 'Refused' })).status).toBe(403);
  expect(await statuses()).toEqual([401, 200, 200]);
  await permitry.ok('DELETE', `/people/${id}`);
  expect((await person.api('GET', '/me')).status).toBe(401);
  expect(await statuses()).toEqual([401, 401, 401]);
});

test('an API key is seen and revoked only by its owner or an admin', async () => {
  const [owner, other] = [await permitry.person('viewer'), await permitry.person('operator')];
  const { id, key } = await owner.ok('POST', '/api-keys', { name: 'Script' });
  const theirs = `/api-keys?personId=${owner.actor.personId}`;
  expect((await other.api('GET', theirs)).status).toBe(403);
  expect((await other.api('DELETE', `/api-keys/${id}`)).status).toBe(404);
  const listed = await permitry.api('GET', theirs);
  expect(listed.text).toContain(id);
  expect(listed.text).not.toContain(key);

  const script = restClient(permitry.url, key);
  expect((await script.ok('GET', '/me')).role).toBe('viewer');
  await permitry.ok('DELETE', `/api-keys/${id}`);
  expect((await script.api('GET', '/me')).status).toBe(401);
});

describe('single sign-on', () => {
  let server, origin, issuer;
  const setUp = (settings = {}) =>
    permitry.api('PUT', '/identity-provider', { name: 'Company', issuer, clientId: 'id', ...settings });
  async function enter(sub, email, email_verified) {
    const outcome = await sessions.openWithProvider(issuer, { sub, email, email_verified });
    return outcome.refusal ?? sessions.identify(outcome.sessionId);
  }

  beforeAll(async () => {
    server = await listen((request, response) => {
      const base = origin + request.url.split('/.well-known')[0];
      const endpoint = base.endsWith('/plain') ? 'http://login.example.com' : base;
      response.end(
        JSON.stringify({
          issuer: base,
          authorization_endpoint: base,
          token_endpoint: endpoint,
          userinfo_endpoint: base,
        }),
      );
    });
    issuer = origin = server.url;
    expect((await setUp({ clientSecret: 'the client secret' })).status).toBe(200);
  });
  afterAll(() => server.close());

  test('lets in only a verified address that has an account or an invitation', async () => {
    expect(await enter('1', 'new@example.com', true)).toBe('not_invited');
    await invite('new@example.com', 'operator');
    for (const mark of [false, 'false', undefined, 1])
      expect(await enter('1', 'new@example.com', mark)).toBe('no_verified_email');
    expect(await enter('1', 'new@example.com', true)).toMatchObject({ role: 'operator' });
    expect(await enter('2', 'new@example.com', true)).toBe('other_identity');
    expect(await enter('1', 'renamed@example.com', false)).toMatchObject({ email: 'new@example.com' });
  });

  test('lets a named domain join, as viewers', async () => {
    await setUp({ joinDomains: ['@Example.org'], trustEmails: true });
    expect(await enter('3', 'staff@example.org', undefined)).toMatchObject({ role: 'viewer' });
    expect(await enter('4', 'unverified@example.org', false)).toBe('no_verified_email');
    for (const email of ['a@not-example.org', 'a@example.org.example.net', 'a@sub.example.org'])
      expect(await enter('4', email, true)).toBe('not_invited');
  });

  test('when required, leaves passwords to admins', async () => {
    const { email } = await join('password@example.com', 'operator');
    const session = await signIn(email);
    await setUp({ required: true });
    expect(await sessions.identify(session)).toBeUndefined();
    await expect(signIn(email)).rejects.toMatchObject({ code: 'forbidden' });
    expect(
      await sessions.identify(await signIn((await join('keeper@example.com', 'admin')).email)),
    ).toMatchObject({ role: 'admin' });
  });

  test("keeps the secret sealed, and carries neither it nor people's ids to another issuer", async () => {
    expect((await setUp({ issuer: `${origin}/plain`, clientSecret: 'x' })).body.error.message).toMatch(
      /https/,
    );
    expect((await setUp({ issuer: `${origin}/other` })).body.error.fields).toHaveProperty('clientSecret');
    expect((await sessions.providerClient()).clientSecret).toBe('the client secret');
    const { db } = permitry.services;
    const stored = [
      await permitry.ok('GET', '/identity-provider'),
      await db.installSecret.findMany(),
      await db.auditRecord.findMany({ select: { detail: true } }),
    ];
    expect(JSON.stringify(stored)).not.toMatch(/the client secret|correct horse/);

    await setUp({ issuer: `${origin}/other`, clientSecret: 'another' });
    expect(await enter('1', 'new@example.com', true)).toBe('provider_changed');
    issuer = `${origin}/other`;
    expect(await enter('1', 'stranger@example.com', true)).toBe('not_invited');
  });
});

test('settings change one at a time, and an allowed host applies to the next request', async () => {
  expect(await permitry.ok('PATCH', '/settings', { automaticConsent: false })).toEqual({
    automaticConsent: false,
    auditRetentionDays: 90,
  });
  expect((await permitry.api('PATCH', '/settings', { auditRetentionDays: 0 })).status).toBe(400);

  // Only resolved and checked: nothing is dialled.
  const reach = () => permitry.services.egress.resolve('127.0.0.2', 8080).catch((error) => error.code);
  expect(await reach()).toBe('private_address');
  const { host } = await permitry.ok('POST', '/allowed-hosts', { host: 'http://127.0.0.2:8080/mcp' });
  expect(await reach()).toBe('127.0.0.2');
  await permitry.ok('DELETE', `/allowed-hosts/${encodeURIComponent(host)}`);
  expect(await reach()).toBe('private_address');
});
