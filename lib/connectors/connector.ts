import type { ZodType } from 'zod';
import type { Cancellation } from '@/lib/platform/cancellation';
import type { Limits } from '@/lib/platform/config';
import type { Database } from '@/lib/platform/database/types';
import type { Egress } from '@/lib/platform/egress/types';
import type { Log } from '@/lib/platform/log';
import type { SignInTarget } from '@/lib/platform/oauth/types';
import type { JsonObject } from '@/lib/rules/json';
import type { Access, OperationDefinition } from '@/lib/rules/operation-definition';
import type { SecretValue } from '@/lib/rules/scrubber';

/**
 * One connection type. It knows nothing of agents, consent or audit. It fails by throwing a `PermitryError`
 * that names the cause; whoever called it scrubs credentials from results and errors.
 */
export interface Connector<Setup = unknown, Settings = unknown, Secret = unknown, Spec = unknown> {
  readonly type: string;
  /** The words on the screen, such as "MCP server". */
  readonly label: string;
  /** What a person gives to connect: an object whose fields stand beside `type` and `name` in a request. */
  readonly setup: ZodType<Setup>;
  /** Splits a setup into what may be shown and what is sealed. Pure. */
  prepare(setup: Setup): Prepared<Settings, Secret>;
  /** The reverse of `prepare`, for an exported file. `secret(what)` gives what stands in for a secret value. */
  setupOf(settings: Settings, secret: (what: string) => string): JsonObject;
  /** Every value in the secret that must never come back out. */
  secretValues(secret: Secret): SecretValue[];
  /** What selects other data at the same origin, such as an account. A change voids what an admin approved. */
  actsOn?(settings: Settings): string | undefined;
  /** For types whose operations people register one by one. */
  readonly registration?: Registration<Spec>;
  /** For a type with no request of its own that proves a credential: `test` is handed reads to try. */
  readonly testsWithReads?: true;
  /** Operations that the setup itself carries, such as an OpenAPI description, which is too large to keep. */
  operationsInSetup?(
    setup: Setup,
    platform: Pick<Link<Settings, Secret>, 'egress' | 'limits'>,
    signal: AbortSignal,
  ): Promise<Discovery<Spec> | undefined>;
  /** For types that can use a shared OAuth sign-in: where to sign in, or undefined when this setup does not. */
  signIn?(settings: Settings, secret: Secret): SignInTarget | undefined;
  /** Cheap and lazy: sockets open on first use. */
  open(link: Link<Settings, Secret>): Session<Spec>;
}

export interface Prepared<Settings, Secret> {
  settings: Settings;
  /** Plain JSON. */
  secret: Secret;
  /** For display, with any secret part hidden. */
  address: string;
  /** Where the credential goes. */
  origin: string;
}

export interface Registration<Spec> {
  /** What a person gives beside the operation's name and description. */
  readonly spec: ZodType<Spec>;
  /** The spec that registers a stored operation again, where `describe` moved parts of it elsewhere. */
  editable?(operation: OperationDefinition<Spec>): Spec;
  /**
   * Gives a test of whether a spec, on a connection with `otherAddress`, can do what this one does. Without it, only an
   * equal spec can. It keeps operators from registering a twin of what an admin restricted.
   */
  twinsOf?(spec: Spec, address: string): Promise<{ includes(other: Spec, otherAddress: string): boolean }>;
  /** Works out the parameters and the marking. It may ask the connected system. */
  describe(
    spec: Spec,
    session: Session<Spec>,
  ): Promise<Omit<OperationDefinition<Spec>, 'name' | 'description'>>;
}

/** What a session is handed: its own connection, and the platform. */
export interface Link<Settings, Secret> {
  /** Undefined while a setup is tried before it is saved. */
  connectionId: string | undefined;
  settings: Settings;
  secret: Secret;
  /** The connection's OAuth grant, when someone has signed in. */
  grant: Grant | undefined;
  egress: Egress;
  database: Database;
  limits: Limits;
  log: Log;
  /** Adds a value made at run time, such as an access token, to those that are scrubbed. */
  protect(secretValue: string): void;
  /** The server said that its tools changed. */
  announceChange(): void;
}

export interface Grant {
  /** A token that is not about to expire. Rejects with `needs_sign_in` once the grant is dead. */
  accessToken(): string | Promise<string>;
  /** The server turned this token down: the next `accessToken` gives a renewed one. */
  rejected(token: string): void;
}

export interface KnownRead<Spec = unknown> {
  name: string;
  spec: Spec;
  /** A call to it has succeeded. */
  tested: boolean;
}

/** What a test saw of a credential that was not turned down. Only `proven` got data that a stranger does not get. */
export type CredentialEvidence = 'proven' | 'likely' | 'none';

/** A live connection, shared by concurrent calls. */
export interface Session<Spec = unknown> {
  /** Proves the address and the credential. A type that cannot always prove the credential says what it saw. */
  test(signal: AbortSignal, reads?: KnownRead<Spec>[]): Promise<CredentialEvidence | void>;
  /** The system's own or built-in operations: all of them, or a failure. Empty when all are registered. */
  discover(signal: AbortSignal): Promise<Discovery<Spec>>;
  call(operation: OperationDefinition<Spec>, request: CallRequest): Promise<CallResult>;
  /** It gets no new calls: end whatever it keeps open of its own accord. `close` follows later. */
  stopListening?(): void;
  close(): Promise<void>;
}

export interface Discovery<Spec = unknown> {
  operations: OperationDefinition<Spec>[];
  /** Offered but unusable, each with a reason that an admin can read. */
  setAside: { name: string; reason: string }[];
  /** What the system calls itself, to suggest a name. */
  systemName?: string;
}

export interface CallRequest {
  /** Valid against the operation's schema. A number too long for a double is an `ExactNumber`. */
  arguments: JsonObject;
  /** The same, serialised. */
  argumentsJson: string;
  /** A write is sent at most once: send it again only when it provably did not run. */
  access: Access;
  /** A stateful server gets one session for each. */
  callerId: string;
  /** Present only when the connection sends attribution labels. */
  labels: Record<string, string> | undefined;
  /** Fires on the time limit and when the caller cancels. Stop the work upstream and reject with its reason. */
  cancellation: Cancellation;
  /** Present when the caller asked for progress. */
  onProgress: ((progress: Progress) => void) | undefined;
  /** Runs the checks again and rejects if they fail. Await it before sending after any wait or on a retry. */
  recheck(): Promise<void>;
}

export interface Progress {
  progress: number;
  total?: number;
  message?: string;
}

export interface CallResult {
  /** A serialised MCP result: `{content, structuredContent?, isError?}`, with no `resultType`. */
  json: string;
  isError: boolean;
  /** Recorded in the audit, such as a model's token counts. */
  usage?: Record<string, number>;
}
