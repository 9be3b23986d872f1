import { hash, randomBytes } from 'node:crypto';
import { text as readText } from 'node:stream/consumers';
import { listen } from './loopback';
import { startMcpUpstream } from './mcp-upstream';

export const sendJson = (response, status, body) =>
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));

const PROVIDER_METADATA = '/.well-known/oauth-authorization-server';
const RESOURCE_METADATA = '/.well-known/oauth-protected-resource';

/**
 * An authorization server that can be told to misbehave. It follows RFC 6749, 7009, 7591, 7636 and 8414, approves
 * everyone, and ends the grant when a refresh token comes twice. `metadata(url)` overrides its metadata.
 * Each of `refreshScript` answers one refresh: `{status, body}`, or `{omit: [fields], wait: promise}`.
 */
export async function startScriptedProvider({
  path = PROVIDER_METADATA,
  metadata = () => ({}),
  expiresIn = 3600,
} = {}) {
  const codes = new Map();
  const accessTokens = new Map();
  const refreshTokens = new Map();
  const secret = (kind) => `${kind}-${randomBytes(12).toString('hex')}`;

  function issue(grant, omit = []) {
    const { expiresIn } = provider;
    const tokens = {
      access_token: secret('at'),
      refresh_token: secret('rt'),
      token_type: 'Bearer',
      expires_in: expiresIn,
    };
    for (const field of omit) delete tokens[field];
    accessTokens.set(tokens.access_token, {
      grant,
      expiresAt: Date.now() + (tokens.expires_in ?? Infinity) * 1000,
    });
    if (tokens.refresh_token) refreshTokens.set(tokens.refresh_token, { grant, spent: false });
    provider.issued.push(tokens);
    return [200, tokens];
  }

  async function token(form, headers) {
    if (!provider.acceptsClient(form, headers)) return [401, { error: 'invalid_client' }];
    if (form.grant_type === 'authorization_code') {
      const asked = codes.get(form.code);
      codes.delete(form.code);
      const proven = asked?.code_challenge === hash('sha256', form.code_verifier ?? '', 'base64url');
      return proven && asked.redirect_uri === form.redirect_uri
        ? issue({}, provider.omitAtSignIn)
        : [400, { error: 'invalid_grant' }];
    }
    const step = provider.refreshScript.shift() ?? {};
    await step.wait;
    if (step.status) return [step.status, step.body ?? {}];
    const known = refreshTokens.get(form.refresh_token);
    if (known?.spent) known.grant.revoked = true;
    if (!known || known.grant.revoked) return [400, { error: 'invalid_grant' }];
    known.spent = !step.omit?.includes('refresh_token');
    return issue(known.grant, step.omit);
  }

  const { url, close } = await listen(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, url);
    const body = await readText(request);
    const form =
      pathname === '/register'
        ? JSON.parse(body)
        : Object.fromEntries(new URLSearchParams(body || searchParams));
    provider.requests.push({ path: pathname, form, headers: request.headers });
    if (pathname === path) return sendJson(response, 200, provider.metadata());
    if (pathname === '/register') return sendJson(response, ...provider.register(form));
    if (pathname === '/token') return sendJson(response, ...(await token(form, request.headers)));
    if (pathname === '/revoke') return provider.revoke(form, response);
    if (pathname !== '/authorize') return response.writeHead(404).end();
    const code = secret('code');
    codes.set(code, form);
    response
      .writeHead(302, {
        location: `${form.redirect_uri}?${new URLSearchParams({ code, state: form.state })}`,
      })
      .end();
  });

  const provider = {
    url,
    close,
    expiresIn,
    requests: [],
    issued: [],
    refreshScript: [],
    omitAtSignIn: [],
    acceptsClient: (_form, _headers) => true,
    register: (form) => [201, { ...form, client_id: secret('client') }],
    revoke({ token }, response) {
      const known = refreshTokens.get(token) ?? accessTokens.get(token);
      if (known) known.grant.revoked = true;
      return response.end();
    },
    metadata: () => ({
      issuer: url,
      authorization_endpoint: `${url}/authorize`,
      token_endpoint: `${url}/token`,
      registration_endpoint: `${url}/register`,
      revocation_endpoint: `${url}/revoke`,
      response_types_supported: ['code'],
      code_challenge_methods_supported: ['S256'],
      ...metadata(url),
    }),
    sentTo: (wanted) => provider.requests.filter(({ path }) => path === wanted),
    refreshes: () => provider.requests.filter(({ form }) => form.grant_type === 'refresh_token'),
    accepts: (token) =>
      accessTokens.get(token)?.expiresAt > Date.now() && !accessTokens.get(token).grant.revoked,
    revokeAccessTokens: () => accessTokens.clear(),
  };
  return provider;
}

/**
 * A real MCP server at `/team/mcp` that wants the provider's tokens. `documents(origin, metadata)` gives what it
 * publishes, by path; every other place answers `elsewhere`.
 */
export async function startProtectedServer(
  provider,
  {
    documents = (_origin, metadata) => ({ [`${RESOURCE_METADATA}/team/mcp`]: metadata }),
    challenge = (_origin) => 'Bearer',
    elsewhere = 404,
    ...options
  } = {},
) {
  const upstream = await startMcpUpstream(options);
  const { origin } = new URL(upstream.url);
  const url = `${origin}/team/mcp`;
  upstream.intercept = async ({ url: path, headers }, response) => {
    const document = documents(origin, { resource: url, authorization_servers: [provider.url] })[path];
    if (document) return sendJson(response, 200, document);
    if (!path.startsWith('/team/mcp') || path.includes('well-known'))
      return response.writeHead(elsewhere).end();
    if (await provider.accepts(headers.authorization?.replace('Bearer ', ''), url)) return false;
    return response.writeHead(401, { 'www-authenticate': challenge(origin) }).end();
  };
  return Object.assign(upstream, { url, origin });
}

/** What the scripted provider sends to the redirect URI. */
export async function approve(authorizationUrl) {
  const { headers } = await fetch(authorizationUrl, { redirect: 'manual' });
  return Object.fromEntries(new URL(headers.get('location')).searchParams);
}

/** Signs in for a setup through a REST client, and gives the sign-in's id. */
export async function signInFor(client, setup) {
  const { id, authorizationUrl } = await client.ok('POST', '/sign-ins', setup);
  await client.ok('POST', '/sign-ins/finish', await approve(authorizationUrl));
  return id;
}
