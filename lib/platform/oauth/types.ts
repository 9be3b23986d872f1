/** A server that says itself where to sign in (RFC 9728). */
export interface ProtectedResource {
  resourceUrl: URL;
  /** Requests without a token, tried in turn until the server answers one with its 401 challenge. */
  probes: RequestInit[];
}

/** A provider whose addresses and client a person typed in. */
export interface TypedProvider {
  authorizationUrl: string;
  tokenUrl: string;
  clientId: string;
  clientSecret?: string | undefined;
  scope?: string | undefined;
}

export type SignInTarget = ProtectedResource | TypedProvider;

export interface Provider {
  /** Unknown when the addresses were typed in. */
  issuer?: string;
  authorizationUrl: string;
  tokenUrl: string;
  registrationUrl?: string | undefined;
  revocationUrl?: string | undefined;
  /** Whether it names itself when it sends a person back (RFC 9207). */
  namesItself?: boolean;
  takesClientDocuments?: boolean;
  authMethods?: string[] | undefined;
  /** The resource indicator (RFC 8707), exactly as the server published it. */
  resource?: string | undefined;
}

export type AuthMethod = 'none' | 'client_secret_basic' | 'client_secret_post';

export interface Client {
  id: string;
  secret?: string | undefined;
  authMethod: AuthMethod;
  source: 'typed' | 'registered' | 'document';
}

export interface Tokens {
  access: string;
  refresh?: string | undefined;
  /** Milliseconds since the epoch. Both are absent when the provider did not say. */
  renewAt?: number;
  expiresAt?: number;
}

/** What a grant's row keeps sealed. */
export interface GrantSecret {
  provider: Provider;
  client?: Client | undefined;
  /** What a person asked for, as opposed to what the server suggested. */
  chosenScope?: string | undefined;
  /** What the provider was asked for, whoever chose it. */
  askedScope?: string | undefined;
  /** Until the code is exchanged. */
  verifier?: string | undefined;
  tokens?: Tokens | undefined;
}

/** How to reach a provider: through the one door out, within a time limit. */
export interface Reach {
  fetch: typeof fetch;
  signal: AbortSignal;
}
