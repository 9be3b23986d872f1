import * as oauth from 'oauth4webapi';
import { z } from 'zod';
import { PermitryError } from '@/lib/rules/errors';
import { Scrubber } from '@/lib/rules/scrubber';
import { readReply, reasonOf, through } from './replies';
import type { Client, GrantSecret, Reach, Tokens } from './types';

const RENEW_AHEAD_MS = 60_000;
/** Refusals that no later attempt will get past. GitHub and Slack have their own names for the first. */
const FINAL = /^(?:invalid_grant|invalid_client|unauthorized_client|(?:bad|invalid)_refresh_token)$/;
const WRONG_CLIENT_METHOD = /^(?:invalid_client|invalid_request|incorrect_client_credentials)$/;

const issued = z.object({
  access_token: z.string().regex(/^[\x20-\x7e]+$/),
  refresh_token: z.string().min(1).optional().catch(undefined),
  expires_in: z.coerce.number().positive().optional().catch(undefined),
});

export type SignedIn = GrantSecret & { client: Client; tokens: Tokens };

/** oauth4webapi's own Basic method escapes `-`, `_` and `.`, which many providers do not undo. */
function authentication({ id, secret, authMethod }: Client): oauth.ClientAuth {
  if (!secret || authMethod === 'none') return oauth.None();
  if (authMethod === 'client_secret_post') return oauth.ClientSecretPost(secret);
  const pair = `${encodeURIComponent(id)}:${encodeURIComponent(secret)}`;
  return (_provider, _client, _body, headers) => headers.set('authorization', `Basic ${btoa(pair)}`);
}

async function request(
  { provider }: GrantSecret,
  client: Client,
  grantType: string,
  parameters: Record<string, string>,
  reach: Reach,
) {
  const askedAt = Date.now();
  const response = await oauth.genericTokenEndpointRequest(
    { issuer: provider.issuer ?? provider.tokenUrl, token_endpoint: provider.tokenUrl },
    { client_id: client.id },
    authentication(client),
    grantType,
    { ...parameters, ...(provider.resource && { resource: provider.resource }) },
    through(reach),
  );
  const reply = await readReply(response);
  const { data } = issued.safeParse(reply);
  if (response.ok && data) return { tokens: tokensOf(data, askedAt) };

  const { code, code_verifier, refresh_token } = parameters;
  const scrubber = new Scrubber(
    [client.secret, code, code_verifier, refresh_token].filter((value) => value !== undefined),
  );
  const passing = response.status >= 500 || response.status === 429;
  return {
    error: passing || typeof reply.error !== 'string' ? '' : reply.error,
    reason: reasonOf(reply, response.ok ? 'its reply held no token' : `status ${response.status}`, (text) =>
      scrubber.text(text),
    ),
  };
}

function tokensOf(
  { access_token: access, refresh_token: refresh, expires_in }: z.infer<typeof issued>,
  askedAt: number,
): Tokens {
  if (expires_in === undefined) return { access, refresh };
  const lifetime = expires_in * 1000;
  const expiresAt = askedAt + lifetime;
  return { access, refresh, expiresAt, renewAt: expiresAt - Math.min(RENEW_AHEAD_MS, lifetime / 4) };
}

export async function exchangeCode(
  { verifier = '', ...secret }: GrantSecret & { client: Client },
  code: string,
  redirectUri: string,
  reach: Reach,
): Promise<SignedIn> {
  const parameters = { code, code_verifier: verifier, redirect_uri: redirectUri };
  let { client } = secret;
  let result = await request(secret, client, 'authorization_code', parameters, reach);
  // Nothing says how a typed-in client must send its secret, so the other way is tried, and remembered.
  if (
    client.source === 'typed' &&
    client.authMethod === 'client_secret_basic' &&
    WRONG_CLIENT_METHOD.test(result.error ?? '')
  ) {
    client = { ...client, authMethod: 'client_secret_post' };
    result = await request(secret, client, 'authorization_code', parameters, reach);
  }
  if (result.tokens) return { ...secret, client, tokens: result.tokens };
  const advice =
    client.source === 'typed' ? 'Check the client ID and secret, then sign in again.' : 'Sign in again.';
  throw new PermitryError('upstream_error', `The provider gave no token (${result.reason}). ${advice}`);
}

/** Gives `{refused}` when the grant is gone for good, and throws when a later attempt may work. */
export async function refreshTokens(
  secret: SignedIn,
  refresh: string,
  reach: Reach,
): Promise<Tokens | { refused: string }> {
  const result = await request(secret, secret.client, 'refresh_token', { refresh_token: refresh }, reach);
  if (result.tokens) return { ...result.tokens, refresh: result.tokens.refresh ?? refresh };
  if (FINAL.test(result.error)) return { refused: result.reason };
  throw new PermitryError('upstream_error', `The provider answered: ${result.reason}.`);
}

/** RFC 7009. Both tokens are named, since a provider need not end the access token with the refresh token. */
export async function revokeTokens({ provider, client, tokens }: SignedIn, reach: Reach): Promise<void> {
  const server = {
    issuer: provider.issuer ?? provider.tokenUrl,
    revocation_endpoint: provider.revocationUrl,
  };
  const statuses = [];
  for (const [hint, token] of Object.entries({
    refresh_token: tokens.refresh,
    access_token: tokens.access,
  })) {
    if (!token) continue;
    const response = await oauth.revocationRequest(
      server,
      { client_id: client.id },
      authentication(client),
      token,
      {
        ...through(reach),
        additionalParameters: { token_type_hint: hint },
      },
    );
    await response.body?.cancel();
    statuses.push(response.status);
  }
  // A provider may refuse to revoke access tokens at all, so only the first answer counts.
  if (statuses[0] !== 200) throw new PermitryError('upstream_error', `The provider answered ${statuses[0]}.`);
}
