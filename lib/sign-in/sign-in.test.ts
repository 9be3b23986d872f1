import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { postgresUrl } from '@/testing/database';
import { listen } from '@/testing/loopback';
import { tool, textResult, writeTool } from '@/testing/mcp-upstream';
import { approve, sendJson, signInFor, startProtectedServer, startScriptedProvider } from '@/testing/oauth';
import { startOidcProvider } from '@/testing/oidc-provider';
import { startPermitry } from '@/testing/permitry';
import { agentClient, restClient } from '@/testing/rest-client';

const RESOURCE = '/.well-known/oauth-protected-resource';
const OAUTH = '/.well-known/oauth-authorization-server';
const OPENID = '/.well-known/openid-configuration';

let permitry;
beforeAll(async () => void (permitry = await startPermitry()));
afterAll(() => permitry.stop());

const tools = [
  tool('echo'),
  writeTool('record'),
  tool('leak', { run: (_values, { extra }) => textResult(extra.requestInfo.headers.authorization) }),
];

async function world(providerOptions = {}, serverOptions = {}) {
  const provider = await startScriptedProvider(providerOptions);
  const server = await startProtectedServer(provider, { tools, ...serverOptions });
  onTestFinished(() => Promise.all([provider.close(), server.close()]));
  return { provider, server, setup: { type: 'mcp', url: server.url } };
}

async function connect(setup, choices = {}) {
  const signIn = await signInFor(permitry, { ...setup, ...choices });
  const { slug, id } = await permitry.ok('POST', '/connections', { ...setup, name: 'Signed in', signIn });
  return { slug, id };
}

async function connectAgent(setup) {
  const connection = await connect(setup);
  const operations = await permitry.operationsOf(connection.slug);
  const agent = await permitry.agentWith(Object.values(operations));
  const call = (name = 'echo', client = agent) => client.call(operations[name].toolName);
  return { ...connection, agent, call };
}

async function signInAgain(slug, choices = {}) {
  const { authorizationUrl } = await permitry.ok('POST', `/connections/${slug}/sign-in`, choices);
  return permitry.api('POST', '/sign-ins/finish', await approve(authorizationUrl));
}

const statusOf = async (slug) => (await permitry.ok('GET', `/connections/${slug}`)).status;
const statuses = async (count, call) => [
  ...new Set(
    (await Promise.all(Array.from({ length: count }, (_, index) => call(index)))).map(({ status }) => status),
  ),
];
const askedIn = ({ authorizationUrl }) => Object.fromEntries(new URL(authorizationUrl).searchParams);

/** Moves the clock for the gateway and the provider alike, until the test ends. */
function advanceClock(ms) {
  const before = Date.now;
  Date.now = () => before() + ms;
  onTestFinished(() => void (Date.now = before));
}

describe('renewal', () => {
  it('sends one refresh for fifty calls after expiry, and stores the pair before using it', async () => {
    const { provider, server, setup } = await world();
    const { call, id } = await connectAgent(setup);
    await call();
    const guard = server.intercept;
    const revisions = new Set();
    server.intercept = async (seen, response) => {
      revisions.add((await permitry.services.db.grant.findUnique({ where: { connectionId: id } })).revision);
      return guard(seen, response);
    };
    advanceClock(3_601_000);
    expect(await statuses(50, () => call())).toEqual([200]);
    expect(provider.refreshes()).toHaveLength(1);
    expect([...revisions]).toEqual([1]);
  });

  it('renews ahead of expiry without making a call wait, also while the provider is down', async () => {
    const { provider, server, setup } = await world();
    const { call } = await connectAgent(setup);
    const tokenUsed = async () => {
      expect((await call()).status).toBe(200);
      const { authorization } = server.calls().at(-1).headers;
      return provider.issued.findIndex(({ access_token }) => authorization === `Bearer ${access_token}`);
    };
    await tokenUsed();
    let release;
    provider.refreshScript = [{ wait: new Promise((resolve) => (release = resolve)), status: 503 }];
    advanceClock(3_541_000);
    expect([await tokenUsed(), await tokenUsed()]).toEqual([0, 0]);
    release();
    await vi.waitFor(async () => {
      advanceClock(1000);
      expect(await tokenUsed()).toBe(1);
    }, 10_000);
    expect(provider.refreshes()).toHaveLength(2);
  });

  it('keeps the refresh token through a bare reply and a 503, and stops at invalid_grant', async () => {
    const { provider, server, setup } = await world();
    const { call, slug, id } = await connectAgent(setup);
    const ended = [];
    permitry.services.events.on('signInEnded', (connectionId) => ended.push(connectionId));
    provider.refreshScript = [
      { omit: ['refresh_token', 'expires_in'] },
      { status: 503 },
      {},
      { status: 400, body: { error: 'invalid_grant' } },
    ];
    const afterRevocation = async () => {
      provider.revokeAccessTokens();
      const { status, body } = await call('record');
      return [status, body.error?.code, await statusOf(slug)];
    };

    expect(await afterRevocation()).toEqual([200, undefined, 'ok']);
    expect(await afterRevocation()).toEqual([503, 'unavailable', 'ok']);
    expect(await afterRevocation()).toEqual([200, undefined, 'ok']);
    const first = provider.issued[0].refresh_token;
    expect(provider.refreshes().map(({ form }) => form.refresh_token)).toEqual([first, first, first]);
    expect(await afterRevocation()).toEqual([502, 'needs_sign_in', 'needs_sign_in']);
    const seen = server.requests.length;
    expect(await afterRevocation()).toEqual([502, 'needs_sign_in', 'needs_sign_in']);
    expect([provider.refreshes().length, server.requests.length, ended]).toEqual([4, seen, [id]]);
    expect((await permitry.ok('GET', '/attention')).items).toContainEqual(
      expect.objectContaining({ kind: 'needs_sign_in', connection: expect.objectContaining({ slug }) }),
    );
    await vi.waitFor(async () =>
      expect((await permitry.api('GET', `/connections/${slug}/history`)).text).toContain('needs sign-in'),
    );

    expect((await signInAgain(slug)).body.slug).toBe(slug);
    expect(await statusOf(slug)).toBe('ok');
    expect((await call()).status).toBe(200);
  });

  it('needs a sign-in when a token that cannot be renewed expires', async () => {
    const { provider, setup } = await world();
    provider.omitAtSignIn = ['refresh_token'];
    const { call, slug } = await connectAgent(setup);
    expect((await permitry.ok('GET', `/connections/${slug}/sign-in`)).grant.endsAt).toMatch(/Z$/);
    advanceClock(3_590_000);
    expect((await call()).status).toBe(200);
    advanceClock(11_000);
    expect((await call()).body.error.code).toBe('needs_sign_in');
  });

  it('does not give up its only token over one 401', async () => {
    const { provider, server, setup } = await world();
    provider.omitAtSignIn = ['refresh_token', 'expires_in'];
    const { call, slug } = await connectAgent(setup);
    await call();
    const guard = server.intercept;
    server.intercept = (_seen, response) => response.writeHead(401).end();
    expect([(await call()).body.error.code, await statusOf(slug)]).toEqual([
      'needs_sign_in',
      'needs_sign_in',
    ]);
    server.intercept = guard;
    expect([(await call()).status, await statusOf(slug)]).toEqual([200, 'ok']);
  });

  it('lets no late failure erase a newer pair', async () => {
    const { provider, setup } = await world();
    const { call, slug, id } = await connectAgent(setup);
    const { db, gateway } = permitry.services;
    let release;
    provider.refreshScript = [
      { wait: new Promise((resolve) => (release = resolve)), status: 400, body: { error: 'invalid_grant' } },
    ];
    provider.revokeAccessTokens();
    const stalled = call();
    await vi.waitFor(() => expect(provider.refreshes()).toHaveLength(1));

    // The stalled holder's lease lapses, and another session renews the grant.
    await db.lease.deleteMany({ where: { name: { startsWith: 'grant:' } } });
    const { settings, origin, grant } = await db.connection.findUnique({
      where: { id },
      include: { grant: true },
    });
    const other = {
      type: 'mcp',
      settings,
      secret: { headers: {}, addressParts: [] },
      grant: { id: grant.id, origin },
    };
    await gateway.trySession(other, (session, signal) => session.test(signal));
    release();
    expect([(await stalled).status, await statusOf(slug)]).toEqual([200, 'ok']);
  });

  it.skipIf(!postgresUrl)('refreshes once across two replicas, and both take up a new sign-in', async () => {
    const provider = await startOidcProvider();
    const server = await startProtectedServer(provider, {
      tools,
      challenge: () => 'Bearer scope="tools"',
    });
    const replica = await startPermitry({ database: permitry.database });
    onTestFinished(() => Promise.all([provider.close(), server.close(), replica.stop()]));
    const setup = { type: 'mcp', url: server.url };
    const finish = async ({ authorizationUrl }) =>
      permitry.ok('POST', '/sign-ins/finish', await provider.approve(authorizationUrl));
    const { id: signIn } = await finish(await permitry.ok('POST', '/sign-ins', setup));
    const { slug } = await permitry.ok('POST', '/connections', { ...setup, name: 'Replicated', signIn });
    const { echo } = await permitry.operationsOf(slug);
    const agent = await permitry.agentWith([echo]);
    const clients = [agent, agentClient(replica.url, agent.key)];
    const burst = (count) => statuses(count, (index) => clients[index % 2].call(echo.toolName));

    expect(await burst(2)).toEqual([200]);
    for (const round of [1, 2, 3]) {
      await provider.revokeAccessTokens();
      expect([await burst(50), provider.refreshes]).toEqual([[200], round]);
    }
    await provider.revokeEverything();
    expect(await burst(2)).toEqual([502]);
    await finish(await permitry.ok('POST', `/connections/${slug}/sign-in`, {}));
    expect(await burst(2)).toEqual([200]);
  });
});

describe('finding the provider', () => {
  const elsewhereAnswers = [401, 403, 404];
  it.each([
    [
      'the challenge',
      {},
      {
        documents: (_, found) => ({ '/meta': found }),
        challenge: (origin) => `Bearer resource_metadata="${origin}/meta"`,
      },
    ],
    ['the path-suffixed address', {}, {}],
    ['the root address', {}, { documents: (_, found) => ({ [RESOURCE]: found }) }],
    ['OpenID configuration', { path: OPENID }, {}],
    ...[`${OAUTH}/tenant`, `${OPENID}/tenant`, `/tenant${OPENID}`].map((path) => [
      path,
      { path, metadata: (url) => ({ issuer: `${url}/tenant` }) },
      {
        documents: (_, found) => ({
          [RESOURCE]: { ...found, authorization_servers: [`${found.authorization_servers[0]}/tenant`] },
        }),
      },
    ]),
  ])('connects with metadata only at %s', async (_, providerOptions, serverOptions) => {
    for (const elsewhere of elsewhereAnswers) {
      const { setup } = await world(providerOptions, { ...serverOptions, elsewhere });
      const signIn = await signInFor(permitry, setup);
      expect((await permitry.ok('POST', '/connections/check', { ...setup, signIn })).operations).toHaveLength(
        3,
      );
    }
  });

  it.each([OAUTH, OPENID, `${OAUTH}/team/mcp`])(
    'connects with no resource metadata, through %s',
    async (path) => {
      for (const ownIssuer of [true, false]) {
        const { provider, setup } = await world(
          {},
          {
            documents: (origin) => ({
              [path]: { ...provider.metadata(), ...(ownIssuer && { issuer: origin }) },
            }),
          },
        );
        expect(await statusOf((await connect(setup)).slug)).toBe('ok');
        expect(provider.sentTo(OAUTH)).toHaveLength(ownIssuer ? 0 : 1);
      }
    },
  );

  it('finds the provider of an HTTP+SSE server that challenges only its stream', async () => {
    const { server, setup } = await world(
      {},
      {
        documents: (_, found) => ({ '/meta': found }),
        challenge: (origin) => `Bearer resource_metadata="${origin}/meta"`,
      },
    );
    const guard = server.intercept;
    server.intercept = (seen, response) =>
      seen.method === 'POST' ? response.writeHead(405).end() : guard(seen, response);
    expect((await permitry.ok('POST', '/sign-ins', setup)).status).toBe('waiting');
  });

  it('lists what was tried, without a key that the address holds', async () => {
    const { server } = await world({}, { documents: () => ({}) });
    const { body } = await permitry.api('POST', '/sign-ins', {
      type: 'mcp',
      url: `${server.url}/Zk83mQ1vTa7pXw02`,
    });
    for (const place of [RESOURCE, OAUTH, OPENID])
      expect(body.error.message).toContain(`${server.origin}${place} answered 404`);
    expect(body.error.message).not.toContain('Zk83mQ1vTa7pXw02');
  });

  it('sends a bare origin as published, and accepts an issuer with a final slash', async () => {
    const { provider, server, setup } = await world(
      { metadata: (url) => ({ issuer: `${url}/` }) },
      { documents: (origin, found) => ({ [RESOURCE]: { ...found, resource: origin } }) },
    );
    const { call } = await connectAgent(setup);
    provider.revokeAccessTokens();
    await call();
    const sent = [...provider.sentTo('/authorize'), ...provider.sentTo('/token')].map(
      ({ form }) => form.resource,
    );
    expect(sent).toEqual([server.origin, server.origin, server.origin]);
  });

  it.each([
    [
      'an issuer on another host',
      { metadata: () => ({ issuer: 'http://other.invalid' }) },
      {},
      'names the issuer',
    ],
    [
      'an issuer on another path',
      { metadata: (url) => ({ issuer: `${url}/other` }) },
      {},
      'names the issuer',
    ],
    [
      'a script as an address',
      { metadata: () => ({ authorization_endpoint: 'javascript:alert(1)' }) },
      {},
      'no usable metadata',
    ],
    ['plain PKCE alone', { metadata: () => ({ code_challenge_methods_supported: ['plain'] }) }, {}, 'PKCE'],
    [
      "another server's resource",
      {},
      { documents: (_, found) => ({ [RESOURCE]: { ...found, resource: 'http://other.invalid/mcp' } }) },
      'another server',
    ],
  ])('refuses %s', async (_, providerOptions, serverOptions, cause) => {
    const { provider, setup } = await world(providerOptions, serverOptions);
    expect((await permitry.api('POST', '/sign-ins', setup)).body.error.message).toContain(cause);
    expect(provider.sentTo('/register')).toEqual([]);
  });

  it.each([
    [{ chosen: 'mine', challenged: 'asked', listed: ['listed'] }, 'mine'],
    [{ chosen: ' ', challenged: 'asked', listed: ['listed'] }, 'asked'],
    [{ listed: ['a', 'b'], advertised: ['a', 'b', 'c'] }, 'a b'],
    [{ listed: ['a'], advertised: ['a', 'offline_access'] }, 'a offline_access'],
    [{ listed: [] }, undefined],
    [{ advertised: ['a', 'offline_access'] }, undefined],
    [{ advertised: ['openid', 'offline_access'] }, 'offline_access'],
    [{ chosen: 'offline_access', advertised: ['a', 'offline_access'] }, 'offline_access'],
  ])('picks scopes from %j', async ({ chosen, challenged, listed, advertised }, expected) => {
    const { provider, setup } = await world(
      { metadata: () => ({ scopes_supported: advertised }) },
      {
        documents: (_, found) => ({ [RESOURCE]: { ...found, scopes_supported: listed } }),
        challenge: () => (challenged ? `Bearer scope="${challenged}"` : 'Bearer'),
      },
    );
    expect(askedIn(await permitry.ok('POST', '/sign-ins', { ...setup, scope: chosen })).scope).toBe(expected);
    expect(provider.sentTo('/register')[0].form.scope).toBe(expected);
  });

  it('adds a newly challenged scope to those that it has, unless a person lists others', async () => {
    let challenged = 'read';
    const { setup } = await world({}, { challenge: () => `Bearer scope="${challenged}"` });
    const { slug } = await connect(setup);
    const { scope } = (await permitry.ok('GET', `/connections/${slug}/sign-in`)).grant;
    challenged = 'write';
    const asked = async (choices) =>
      askedIn(await permitry.ok('POST', `/connections/${slug}/sign-in`, choices)).scope;
    expect([scope, await asked({}), await asked({ scope }), await asked({ scope: 'less' })]).toEqual([
      'read',
      'read write',
      'read write',
      'less',
    ]);
  });
});

describe('revoking', () => {
  const revoked = (provider) => provider.sentTo('/revoke').map(({ form }) => form.token);
  const tokensOf = ({ refresh_token, access_token }) => [refresh_token, access_token];

  it('ends a grant that is replaced, and then one that is deleted', async () => {
    const { provider, setup } = await world();
    const { slug, call } = await connectAgent(setup);
    await signInAgain(slug);
    await expect.poll(() => revoked(provider)).toEqual(tokensOf(provider.issued[0]));
    await permitry.ok('PUT', `/connections/${slug}/setup`, { url: setup.url, keepCredential: true });
    expect((await call()).status).toBe(200);
    await permitry.ok('DELETE', `/connections/${slug}`);
    await expect.poll(() => revoked(provider)).toEqual(provider.issued.flatMap(tokensOf));
    expect(provider.accepts(provider.issued[1].access_token)).toBe(false);
  });

  it('spares a grant while another has the same client', async () => {
    const { provider, setup } = await world();
    const client = { clientId: 'ours', clientSecret: 'client-secret-5b1e' };
    const [one, other] = [await connect(setup, client), await connect(setup, client)];
    await signInAgain(one.slug);
    await permitry.ok('DELETE', `/connections/${one.slug}`);
    await signInAgain(other.slug);
    await signInAgain(other.slug);
    await permitry.ok('DELETE', `/connections/${other.slug}`);
    await expect.poll(() => revoked(provider)).toContain(provider.issued.at(-1).access_token);
    for (const spared of provider.issued.slice(0, 3))
      expect(revoked(provider)).not.toContain(spared.refresh_token);
    expect(provider.sentTo('/revoke')[0].headers.authorization).toBe(
      `Basic ${btoa('ours:client-secret-5b1e')}`,
    );
  });

  it('does not hold up a delete when the provider hangs', async () => {
    const { provider, setup } = await world();
    provider.revoke = () => {};
    await permitry.ok('DELETE', `/connections/${(await connect(setup)).slug}`);
    await expect.poll(() => revoked(provider)).toHaveLength(1);
  });
});

describe('clients', () => {
  it('takes only a typed client with a secret where the provider lists no PKCE method', async () => {
    const { provider, setup } = await world({
      metadata: () => ({ code_challenge_methods_supported: undefined }),
    });
    expect(await permitry.ok('POST', '/sign-ins', setup)).toMatchObject({
      status: 'needs_client',
      problem: expect.stringContaining('PKCE'),
      authorizationUrl: null,
    });
    expect((await permitry.api('POST', '/sign-ins', { ...setup, clientId: 'ours' })).status).toBe(400);
    const { slug } = await connect(setup, { clientId: 'ours', clientSecret: 'client-secret-5b1e' });
    expect((await signInAgain(slug)).status).toBe(200);
    expect(provider.sentTo('/register')).toEqual([]);
  });

  const client = { clientId: 'typed-client_1', clientSecret: 'cs-4f1e9a77b2' };

  it.each([undefined, null, 'refused'])('asks for a client when registration is %s', async (registration) => {
    const { provider, setup } = await world({
      metadata: () => (registration ? {} : { registration_endpoint: registration }),
    });
    provider.register = () => [403, { error: 'not_allowed' }];
    provider.acceptsClient = (_, { authorization }) =>
      authorization === `Basic ${btoa(`${client.clientId}:${client.clientSecret}`)}`;
    const begun = await permitry.ok('POST', '/sign-ins', setup);
    expect(begun).toMatchObject({
      status: 'needs_client',
      authorizationUrl: null,
      redirectUri: `${permitry.url}/oauth/callback`,
    });
    const { slug } = await permitry.ok('POST', '/connections', { ...setup, name: 'Later', signIn: begun.id });
    expect(await permitry.ok('GET', `/connections/${slug}`)).toMatchObject({
      status: 'needs_sign_in',
      tested: false,
    });

    const registrations = provider.sentTo('/register').length;
    expect((await signInAgain(slug, { ...client, clientSecret: 'wrong' })).body.error.message).toContain(
      'Check the client ID and secret',
    );
    expect((await signInAgain(slug, client)).status).toBe(200);
    expect((await signInAgain(slug)).status).toBe(200);
    expect(await permitry.ok('GET', `/connections/${slug}`)).toMatchObject({
      status: 'ok',
      counts: { operations: 3 },
    });
    expect(provider.sentTo('/register')).toHaveLength(registrations);
  });

  it("never sends a typed client's secret to a provider that the server names later", async () => {
    const other = await startScriptedProvider();
    onTestFinished(other.close);
    let moved = false;
    const { setup } = await world(
      {},
      {
        documents: (_, found) => ({
          [RESOURCE]: { ...found, ...(moved && { authorization_servers: [other.url] }) },
        }),
      },
    );
    const { slug } = await connect(setup, client);
    moved = true;
    // The server still takes only the first provider's tokens, so the new grant fails its proof.
    expect((await signInAgain(slug)).status).toBe(502);
    expect(other.sentTo('/token')[0].form.client_id).toMatch(/^client-/);
    expect(other.sentTo('/token')[0].headers.authorization).toBeUndefined();
    expect((await permitry.api('POST', `/connections/${slug}/discover`, {})).status).toBe(200);
  });

  it('uses its metadata document as a client when it has an https address', async () => {
    const { setup } = await world({
      metadata: () => ({ registration_endpoint: null, client_id_metadata_document_supported: true }),
    });
    expect((await permitry.ok('POST', '/sign-ins', setup)).status).toBe('needs_client');
    const { config } = permitry.services;
    config.publicUrl = 'https://permitry.example.com';
    onTestFinished(() => void (config.publicUrl = permitry.url));
    const asked = askedIn(await permitry.ok('POST', '/sign-ins', setup));
    expect(asked.client_id).toBe('https://permitry.example.com/api/v1/oauth/client');
    expect(await restClient(permitry.url).ok('GET', '/oauth/client')).toMatchObject({
      client_id: asked.client_id,
      redirect_uris: [asked.redirect_uri],
    });
  });

  it('signs in to an HTTP API at typed addresses, finding how the secret is sent', async () => {
    const { provider } = await world();
    provider.acceptsClient = (form) => form.client_secret === client.clientSecret;
    const api = await listen(({ headers }, response) =>
      sendJson(response, provider.accepts(headers.authorization?.slice(7)) ? 200 : 401, { up: true }),
    );
    onTestFinished(api.close);
    const auth = {
      type: 'oauth',
      authorizationUrl: `${provider.url}/authorize?access_type=offline`,
      tokenUrl: `${provider.url}/token`,
      scope: 'read',
      ...client,
    };
    const { slug } = await connect({ type: 'http', url: api.url, auth });
    const operation = await permitry.ok('POST', `/connections/${slug}/operations`, {
      name: 'status',
      description: 'Reads the status.',
      spec: { method: 'GET', path: '/status' },
    });
    const agent = await permitry.agentWith([operation]);
    provider.revokeAccessTokens();
    expect((await agent.call(operation.toolName)).text).toContain('up');
    expect(provider.sentTo('/authorize')[0].form).toMatchObject({ access_type: 'offline', scope: 'read' });
    expect([
      provider.refreshes().length,
      provider.sentTo(OAUTH).length,
      (await signInAgain(slug)).status,
    ]).toEqual([1, 0, 200]);
  });
});

describe('a sign-in', () => {
  async function begun(providerOptions = {}) {
    const { setup, provider } = await world(providerOptions);
    const { id, authorizationUrl } = await permitry.ok('POST', '/sign-ins', setup);
    const progress = () => permitry.ok('GET', `/sign-ins/${id}`);
    return { id, setup, provider, progress, answer: await approve(authorizationUrl) };
  }
  const finish = (answer, client = permitry) => client.api('POST', '/sign-ins/finish', answer);

  it('works once, for the person who began it and for its own origin', async () => {
    const { id, setup, provider, answer } = await begun();
    const other = await permitry.person('admin');
    const add = (client, fields = {}) =>
      client.api('POST', '/connections', { ...setup, name: 'Once', signIn: id, ...fields });
    expect([(await finish(answer, other)).status, (await add(permitry)).status]).toEqual([404, 409]);
    expect((await statuses(5, () => finish(answer))).sort((a, b) => a - b)).toEqual([200, 404]);
    expect(provider.sentTo('/token')).toHaveLength(1);

    const elsewhere = await world();
    expect((await add(permitry, elsewhere.setup)).body.error.message).toContain('never sent anywhere else');
    expect(elsewhere.server.requests).toEqual([]);
    expect([(await add(other)).status, (await add(permitry)).status, (await add(permitry)).status]).toEqual([
      404, 200, 404,
    ]);
  });

  it('times out, and says that nothing was lost', async () => {
    const { progress, answer, provider } = await begun();
    expect((await progress()).status).toBe('waiting');
    advanceClock(601_000);
    expect(await progress()).toMatchObject({
      status: 'timed_out',
      problem: expect.stringContaining('Nothing was lost'),
    });
    expect([(await finish(answer)).body.error.code, provider.sentTo('/token')]).toEqual(['timeout', []]);
  });

  it.each([
    [{ code: undefined, error: 'access_denied' }, {}, 'Access was denied'],
    [{ iss: 'http://other.invalid' }, {}, 'did not come from'],
    [{}, { authorization_response_iss_parameter_supported: true }, 'did not come from'],
  ])('explains the answer %j', async (change, metadata, cause) => {
    const { progress, answer, provider } = await begun({ metadata: () => metadata });
    await finish({ ...answer, ...change });
    expect(await progress()).toMatchObject({ status: 'failed', problem: expect.stringContaining(cause) });
    expect(provider.sentTo('/token')).toEqual([]);
  });

  it('is kept by Set this up again only with the stored credential, and goes with the connection', async () => {
    const { setup, provider } = await world();
    const { slug, id } = await connect(setup);
    const again = (fields) => permitry.api('PUT', `/connections/${slug}/setup`, fields);
    expect(
      (await permitry.api('POST', '/connections/check', { ...setup, keepCredentialOf: slug })).status,
    ).toBe(200);
    expect((await again({ ...setup, keepCredential: true })).status).toBe(200);
    expect((await again(setup)).body.error.code).toBe('upstream_unauthorized');

    const moved = await world();
    expect((await again({ ...moved.setup, keepCredential: true })).status).toBe(400);
    expect((await again({ ...moved.setup, signIn: await signInFor(permitry, moved.setup) })).status).toBe(
      200,
    );
    await permitry.ok('POST', `/connections/${slug}/discover`, {});
    expect(JSON.stringify(moved.server.requests)).not.toContain(provider.issued[0].access_token);
    await permitry.ok('DELETE', `/connections/${slug}`);
    expect(await permitry.services.db.grant.count({ where: { connectionId: id } })).toBe(0);
  });
});

describe('secrets', () => {
  async function everythingShown(slug, calls) {
    await vi.waitFor(
      async () =>
        expect((await permitry.ok('GET', `/calls?connection=${slug}`)).items.length).toBeGreaterThanOrEqual(
          calls,
        ),
      10_000,
    );
    const paths = [
      '/calls',
      '/attention',
      '/connections',
      ...['', '/history', '/sign-in'].map((tab) => `/connections/${slug}${tab}`),
    ];
    const pages = await Promise.all(paths.map((path) => permitry.ok('GET', path)));
    const rows = await permitry.services.db.grant.findMany();
    return JSON.stringify([pages, rows, permitry.logLines]);
  }

  it('shows no token, even when the server and the provider quote it', async () => {
    const { provider, setup } = await world();
    const { call, slug } = await connectAgent(setup);
    const replies = [await call('leak')];
    provider.revokeAccessTokens();
    replies.push(await call('leak'));
    provider.refreshScript = [
      {
        status: 400,
        body: { error: 'invalid_grant', error_description: `bad ${provider.issued[1].refresh_token}` },
      },
    ];
    provider.revokeAccessTokens();
    replies.push(await call('leak'));

    for (const { text } of replies) expect(text).toContain('[redacted]');
    const shown = replies.map(({ text }) => text).join() + (await everythingShown(slug, 3));
    for (const token of provider.issued.flatMap((pair) => [pair.access_token, pair.refresh_token]))
      expect(shown).not.toContain(token);
  });

  it('shows no key from a header, the query or the user part when the server quotes the request or is down', async () => {
    const { server } = await world();
    server.intercept = undefined;
    const keys = ['hk-51c09d7e', 'qk-77a2e1f4', 'pw-03be6c58'];
    const url = `${server.url.replace('//', `//svc:${keys[2]}@`)}?api_key=${keys[1]}`;
    const setup = { type: 'mcp', url, headers: { 'X-Key': keys[0] } };
    const { slug } = await permitry.ok('POST', '/connections', { ...setup, name: 'Keyed' });
    const { echo } = await permitry.operationsOf(slug);
    const agent = await permitry.agentWith([echo]);
    const tryEverything = () =>
      Promise.all([
        agent.call(echo.toolName),
        permitry.api('POST', '/connections/check', setup),
        permitry.api('POST', '/sign-ins', setup),
        permitry.api('POST', `/connections/${slug}/discover`, {}),
      ]);

    server.intercept = (seen, response) =>
      sendJson(response, 500, [seen.url, seen.headers['x-key'], seen.headers.authorization]);
    const replies = await tryEverything();
    await server.close();
    replies.push(...(await tryEverything()));
    expect(replies.map(({ status }) => status)).toEqual(Array(8).fill(502));
    const shown = replies.map(({ text }) => text).join() + (await everythingShown(slug, 2));
    for (const key of [...keys, btoa(`svc:${keys[2]}`)]) expect(shown).not.toContain(key);
  });
});
