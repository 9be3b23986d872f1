import { extractWWWAuthenticateParams } from '@modelcontextprotocol/client';
import { z } from 'zod';
import { isPermitryError, PermitryError } from '@/lib/rules/errors';
import { readReply } from './replies';
import type { ProtectedResource, Provider, Reach } from './types';

const webAddress = z.url({ protocol: /^https?$/ });
/** Providers write null, or worse, for what they do not offer. */
const lenient = <Schema extends z.ZodType>(schema: Schema) => schema.optional().catch(undefined);
const names = lenient(z.array(z.string()));

const resourceMetadata = z.object({
  resource: webAddress,
  authorization_servers: lenient(z.array(webAddress)),
  scopes_supported: names,
});

const providerMetadata = z.object({
  issuer: webAddress,
  authorization_endpoint: webAddress,
  token_endpoint: webAddress,
  registration_endpoint: lenient(webAddress),
  revocation_endpoint: lenient(webAddress),
  scopes_supported: names,
  code_challenge_methods_supported: names,
  token_endpoint_auth_methods_supported: names,
  client_id_metadata_document_supported: lenient(z.boolean()),
  authorization_response_iss_parameter_supported: lenient(z.boolean()),
});
type ProviderMetadata = z.infer<typeof providerMetadata>;

export interface Discovered {
  provider: Provider;
  /** What the challenge asks for, else what the resource lists. */
  suggestedScope: string | undefined;
  offeredScopes: string[];
  /** Its metadata lists no PKCE method, so it may ignore the challenge. */
  mayIgnorePkce: boolean;
}

/** Follows a server's challenge to its resource metadata (RFC 9728), and that to its provider's (RFC 8414). */
export async function discoverProvider(target: ProtectedResource, reach: Reach): Promise<Discovered> {
  const { resourceUrl } = target;
  const challenge = await challengeOf(target, reach);
  const search = new Search(reach);

  const published = await search.first(
    [
      ...(challenge.resourceMetadataUrl ? [challenge.resourceMetadataUrl.href] : []),
      ...resourcePlaces(resourceUrl),
    ],
    resourceMetadata,
    ({ resource }) =>
      covers(new URL(resource), resourceUrl) ? undefined : `is for another server, ${resource}`,
  );
  const advertised = published?.authorization_servers?.[0];
  const metadata = advertised ? await providerAt(advertised, search) : await ownProvider(resourceUrl, search);
  if (!metadata) throw search.failure();
  requireSafe(metadata, resourceUrl);

  return {
    provider: {
      issuer: metadata.issuer,
      authorizationUrl: metadata.authorization_endpoint,
      tokenUrl: metadata.token_endpoint,
      registrationUrl: metadata.registration_endpoint,
      revocationUrl: isSafeFor(resourceUrl, metadata.revocation_endpoint)
        ? metadata.revocation_endpoint
        : undefined,
      namesItself: metadata.authorization_response_iss_parameter_supported === true,
      takesClientDocuments: metadata.client_id_metadata_document_supported === true,
      authMethods: metadata.token_endpoint_auth_methods_supported,
      resource: published?.resource,
    },
    suggestedScope: challenge.scope ?? published?.scopes_supported?.join(' '),
    offeredScopes: metadata.scopes_supported ?? [],
    mayIgnorePkce: !metadata.code_challenge_methods_supported,
  };
}

async function challengeOf({ resourceUrl, probes }: ProtectedResource, { fetch, signal }: Reach) {
  for (const probe of probes) {
    // A redirect to a sign-in page is no challenge, but the well-known places may still answer.
    const answer = await fetch(resourceUrl, { ...probe, signal }).catch((error: unknown) => {
      if (!isPermitryError(error) || error.code !== 'redirected') throw error;
    });
    await answer?.body?.cancel();
    if (answer?.headers.has('www-authenticate')) return extractWWWAuthenticateParams(answer);
  }
  return {};
}

const pathOf = (url: URL) => (url.pathname.endsWith('/') ? url.pathname.slice(0, -1) : url.pathname);

function resourcePlaces(url: URL): string[] {
  const root = `${url.origin}/.well-known/oauth-protected-resource`;
  return [root + pathOf(url), ...(url.pathname === '/' ? [] : [root + url.pathname]), root];
}

function providerPlaces(issuer: URL): string[] {
  const documents = ['/.well-known/oauth-authorization-server', '/.well-known/openid-configuration'];
  return [
    ...documents.map((document) => issuer.origin + document + pathOf(issuer)),
    ...documents.toReversed().map((document) => issuer.origin + pathOf(issuer) + document),
  ];
}

/** Otherwise a server could have us fetch it a token that is good for some other server. */
const covers = (resource: URL, server: URL) =>
  resource.origin === server.origin && `${pathOf(server)}/`.startsWith(`${pathOf(resource)}/`);

/** Equal, but for the final slash of an empty path. */
const sameIssuer = (a: string, b: string) =>
  a === b ||
  [`${a}/`, `${b}/`].some((slashed) => [a, b].includes(slashed) && URL.parse(slashed)?.pathname === '/');

function providerAt(issuer: string, search: Search): Promise<ProviderMetadata | undefined> {
  return search.first(providerPlaces(new URL(issuer)), providerMetadata, (found) =>
    sameIssuer(found.issuer, issuer) ? undefined : `names the issuer ${found.issuer}, not ${issuer}`,
  );
}

/** An older server publishes its provider's metadata itself. Another host is asked to speak for itself. */
async function ownProvider(server: URL, search: Search): Promise<ProviderMetadata | undefined> {
  const places = [...providerPlaces(new URL(server.origin)), ...providerPlaces(server)];
  const found = await search.first(places, providerMetadata, () => undefined);
  return !found || new URL(found.issuer).origin === server.origin ? found : providerAt(found.issuer, search);
}

const isSafeFor = (server: URL, address: string | undefined) =>
  !address || server.protocol !== 'https:' || new URL(address).protocol === 'https:';

function requireSafe(metadata: ProviderMetadata, server: URL): void {
  const addresses = [
    metadata.issuer,
    metadata.authorization_endpoint,
    metadata.token_endpoint,
    metadata.registration_endpoint,
  ];
  const plain = addresses.find((address) => !isSafeFor(server, address));
  if (plain) {
    throw new PermitryError(
      'upstream_error',
      `The sign-in provider uses ${plain}, which is not encrypted. Ask the vendor to serve it over https.`,
    );
  }
  if (metadata.code_challenge_methods_supported?.includes('S256') === false) {
    throw new PermitryError(
      'upstream_error',
      'The sign-in provider does not support PKCE with S256, which a safe sign-in needs. Ask the vendor for a key instead.',
    );
  }
}

/** Looks in one place after another, and remembers what each said. */
class Search {
  readonly #tried = new Map<string, string>();

  constructor(private readonly reach: Reach) {}

  /** Undefined when no place has such a document. One that is unreachable or objected to is a failure. */
  async first<T>(
    places: string[],
    schema: z.ZodType<T>,
    objection: (found: T) => string | undefined,
  ): Promise<T | undefined> {
    let unreachable: unknown;
    let objected = false;
    for (const place of new Set(places)) {
      try {
        const response = await this.reach.fetch(place, {
          headers: { accept: 'application/json' },
          signal: this.reach.signal,
        });
        const { data } = schema.safeParse(await readReply(response));
        const problem =
          response.ok && data
            ? objection(data)
            : response.ok
              ? 'holds no usable metadata'
              : `answered ${response.status}`;
        if (problem === undefined) return data;
        objected ||= response.ok && data !== undefined;
        this.#tried.set(place, problem);
      } catch (error) {
        const code = isPermitryError(error) ? error.code : undefined;
        if (code === 'redirected' || code === 'result_too_large')
          this.#tried.set(place, 'leads to some other page');
        else unreachable ??= error;
      }
    }
    if (objected) throw this.failure();
    if (unreachable) throw unreachable;
    return undefined;
  }

  failure(): PermitryError {
    const tried = Array.from(this.#tried, ([place, problem]) => `${place} ${problem}`);
    return new PermitryError(
      'upstream_error',
      `No usable sign-in was found for this server. If your vendor gave you a key, add it as a header instead. Tried: ${tried.join('; ')}.`,
    );
  }
}
