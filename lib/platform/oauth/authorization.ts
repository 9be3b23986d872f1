import * as oauth from 'oauth4webapi';
import { PermitryError } from '@/lib/rules/errors';
import { type Discovered, discoverProvider } from './discover-provider';
import { obtainClient, typedClient } from './obtain-client';
import { redirectUriAt } from './own-client';
import { reasonOf } from './replies';
import type { Client, GrantSecret, Provider, Reach, SignInTarget } from './types';

const OFFLINE = 'offline_access';
const OPENID_SCOPE = /^(openid|profile|email|address|phone|offline_access)$/;
const NEEDS_SECRET =
  'The provider does not say that it supports PKCE, so a safe sign-in needs a client with a secret.';

export interface Choices {
  clientId?: string | undefined;
  clientSecret?: string | undefined;
  scope?: string | undefined;
}

export type Beginning = { secret: GrantSecret } & ({ state: string; url: string } | { whyNoClient: string });

/** Finds the provider and a client, and gives the address to send a person to. `earlier` is the grant being renewed. */
export async function beginAuthorization(
  target: SignInTarget,
  given: Choices,
  earlier: GrantSecret | undefined,
  publicUrl: string,
  reach: Reach,
): Promise<Beginning> {
  const found = await locate(target, reach);
  const { provider } = found;
  const untouched = given.scope === undefined || given.scope === earlier?.askedScope;
  const chosenScope = untouched ? earlier?.chosenScope : given.scope;
  // A challenge may name only the scope that is lacking, so those that were asked for before are kept.
  const kept = untouched && earlier?.provider.issuer === provider.issuer ? earlier?.askedScope : undefined;
  const scopes = scopesToAsk(chosenScope, `${kept ?? ''} ${found.suggestedScope ?? ''}`, found.offeredScopes);
  const scope = scopes.join(' ');

  const { clientId, clientSecret } = given.clientId || !('clientId' in target) ? given : target;
  const typed = clientId ? typedClient(clientId, clientSecret, provider) : typedBefore(earlier, provider);
  // Without PKCE, only a client secret keeps a stolen code from being redeemed.
  if (found.mayIgnorePkce && !typed?.secret) {
    if (!clientId) return { secret: { provider, chosenScope }, whyNoClient: NEEDS_SECRET };
    throw new PermitryError('invalid_input', NEEDS_SECRET, {
      fields: { clientSecret: 'is needed by this provider' },
    });
  }
  const client = typed ?? (await obtainClient(provider, scope, publicUrl, reach));
  if ('whyNot' in client) return { secret: { provider, chosenScope }, whyNoClient: client.whyNot };

  const [state, verifier] = [oauth.generateRandomState(), oauth.generateRandomCodeVerifier()];
  const url = new URL(provider.authorizationUrl);
  const parameters = {
    response_type: 'code',
    client_id: client.id,
    redirect_uri: redirectUriAt(publicUrl),
    state,
    code_challenge: await oauth.calculatePKCECodeChallenge(verifier),
    code_challenge_method: 'S256',
    scope,
    resource: provider.resource,
    // OpenID Connect ignores offline_access without it.
    prompt: scopes.includes(OFFLINE) && found.offeredScopes.includes(OFFLINE) ? 'consent' : undefined,
  };
  for (const [name, value] of Object.entries(parameters)) if (value) url.searchParams.set(name, value);
  return { secret: { provider, client, chosenScope, askedScope: scope, verifier }, state, url: url.href };
}

/**
 * Asking for no scope gets the provider's default ones (RFC 6749, section 3.3), and asking for `offline_access` alone
 * would forfeit them. So it goes alone only to a provider that has no scopes of its own.
 */
function scopesToAsk(chosen: string | undefined, suggested: string, offered: string[]): string[] {
  const scopes = new Set((chosen || suggested).split(/\s+/).filter(Boolean));
  const namesRights = [...scopes].some((scope) => scope !== OFFLINE);
  if (!chosen && !namesRights && !offered.every((scope) => OPENID_SCOPE.test(scope))) return [];
  if (offered.includes(OFFLINE)) scopes.add(OFFLINE);
  return [...scopes];
}

async function locate(target: SignInTarget, reach: Reach): Promise<Discovered> {
  if ('resourceUrl' in target) return discoverProvider(target, reach);
  const { authorizationUrl, tokenUrl, scope } = target;
  return {
    provider: { authorizationUrl, tokenUrl },
    suggestedScope: scope,
    offeredScopes: [],
    mayIgnorePkce: false,
  };
}

/** A server may name a new provider at any time, and that one is never sent the old one's client secret. */
function typedBefore(earlier: GrantSecret | undefined, provider: Provider): Client | undefined {
  if (earlier?.client?.source !== 'typed' || earlier.provider.issuer !== provider.issuer) return undefined;
  return new URL(earlier.provider.tokenUrl).origin === new URL(provider.tokenUrl).origin
    ? earlier.client
    : undefined;
}

export type Answer = Partial<Record<'code' | 'iss' | 'error' | 'error_description', string | undefined>>;

/** The code that a provider sent a person back with. */
export function codeIn(answer: Answer, { issuer, namesItself }: Provider): string {
  // RFC 9207, section 2.4: checked first, since not even an error from another provider is believed.
  if (issuer && (answer.iss === undefined ? namesItself : answer.iss !== issuer)) {
    throw new PermitryError(
      'upstream_error',
      `The answer did not come from ${issuer}, so it was not used. Sign in again.`,
    );
  }
  if (answer.error === 'access_denied') {
    throw new PermitryError(
      'needs_sign_in',
      `Access was denied at the provider (${reasonOf(answer, '')}). Sign in again and allow it, or ask the provider's administrator for access.`,
    );
  }
  if (answer.error || !answer.code) {
    throw new PermitryError(
      'upstream_error',
      `The provider did not sign you in (${reasonOf(answer, 'it sent no code')}). Check the client ID and the scopes, then sign in again.`,
    );
  }
  return answer.code;
}
