import { Cancellation } from '@/lib/platform/cancellation';
import { isRedirect, redirectTarget } from '@/lib/platform/egress/redirect';
import { isPermitryError, PermitryError } from '@/lib/rules/errors';
import { isSupplied } from '@/lib/rules/http/reserved-names';
import type { HttpSpec } from '@/lib/rules/http/spec';
import type { OperationDefinition } from '@/lib/rules/operation-definition';
import { Scrubber } from '@/lib/rules/scrubber';
import type {
  CallRequest,
  CallResult,
  CredentialEvidence,
  Discovery,
  Grant,
  KnownRead,
  Link,
  Session,
} from '../connector';
import { openEndpoint } from '../endpoint';
import { retryReads } from '../retry';
import { clientCredentialsGrant } from './client-credentials';
import { exchange, type Line, type Reply } from './exchange';
import { harmlessReads } from './harmless-reads';
import { type HttpRequest, planRequest, type Target } from './request';
import { MAY_HAVE_RUN, resultOf } from './result';
import { type HttpSecret, httpSecretValues, type HttpSettings, suppliedBy } from './setup';
import { encodePart } from './styles';
import { answered, refusal, tryCredential } from './try-credential';

type Attempt = Pick<CallRequest, 'access' | 'cancellation' | 'recheck'>;

export class HttpSession implements Session<HttpSpec> {
  readonly #target: Target;
  readonly #line: Line;
  readonly #grant: Grant | undefined;
  readonly #plans = new WeakMap<HttpSpec, ReturnType<typeof planRequest>>();

  constructor(private readonly link: Link<HttpSettings, HttpSecret>) {
    const { settings, secret, egress, limits } = link;
    this.#target = openEndpoint(settings, secret);
    const { url } = this.#target;
    if (secret.query) addToQuery(url, `${encodePart(secret.query.name)}=${encodePart(secret.query.value)}`);
    this.#line = { dispatcher: egress.dispatcher, url, maxBytes: limits.resultBytes };
    this.#grant =
      secret.client?.type === 'client_credentials' ? clientCredentialsGrant(secret.client, link) : link.grant;
  }

  /** An API's base address often has no page of its own, so there any sign of life will do. */
  async test(signal: AbortSignal, reads: KnownRead<HttpSpec>[] = []): Promise<CredentialEvidence | void> {
    const { settings, secret, limits } = this.link;
    const { url } = this.#target;
    const spec: HttpSpec | undefined = settings.testPath
      ? { method: 'GET', path: settings.testPath, parameters: [] }
      : undefined;
    const reply = await this.#look(spec, signal);
    const { status } = reply;
    const said = answered(url.host, status, spec);
    if (spec && (status === 401 || status === 403)) throw refusal(url.host, status, spec, false);
    if (spec && status >= 400)
      throw new PermitryError('upstream_error', `${said} Check the address and the test path.`);
    if ([502, 503, 504].includes(status))
      throw new PermitryError('upstream_error', `${said} Check that the API is running, then try again.`);
    const movedTo = isRedirect(status) ? URL.parse(reply.header('location') ?? '') : null;
    if (movedTo?.hostname === url.hostname) redirectTarget(url, movedTo.href, 0);

    // A provider that issued a token has proven its credential already.
    if (this.#grant || httpSecretValues(secret).length === 0) {
      if (status === 401) throw refusal(url.host, status, spec, true);
      return this.#grant && 'proven';
    }
    const stranger = new HttpSession({ ...this.link, secret: { headers: {}, addressParts: [] } });
    // A slow read says nothing of the credential, and must not fail the test.
    const inTime = AbortSignal.any([signal, AbortSignal.timeout(Math.ceil(limits.testMs / 3))]);
    return tryCredential(url.host, { spec, status }, harmlessReads(reads), async (read, as) => {
      if (inTime.aborted) return undefined;
      return (await (as === 'caller' ? this : stranger).#look(read, inTime).catch(() => undefined))?.status;
    });
  }

  /** A GET whose body is dropped. With no spec, it goes to the address itself. */
  async #look(spec: HttpSpec | undefined, signal: AbortSignal): Promise<Reply> {
    const { url } = this.#target;
    const cancellation = Cancellation.following(
      signal,
      () => new PermitryError('cancelled', 'The test was stopped.'),
    );
    const attempt = { access: 'read', cancellation, recheck: () => Promise.resolve() } as const;
    const request = await planRequest(spec ?? { method: 'GET', path: '/', parameters: [] }, this.#target)({});
    const line = { ...this.#line, headersOnly: true };
    return spec
      ? this.#follow(request, attempt, line)
      : this.#send({ ...request, path: url.pathname + url.search }, attempt, line);
  }

  discover(): Promise<Discovery<HttpSpec>> {
    return Promise.resolve({ operations: [], setAside: [] });
  }

  async call({ name, spec }: OperationDefinition<HttpSpec>, call: CallRequest): Promise<CallResult> {
    if (!spec) throw new PermitryError('internal', `${name} has no request. Register it again.`);
    let plan = this.#plans.get(spec);
    if (!plan) this.#plans.set(spec, (plan = planRequest(spec, this.#target)));
    const request = await plan(call.arguments);
    try {
      const reply = await retryReads(call, () => this.#follow(request, call, this.#line));
      return await resultOf(
        reply,
        { ...spec, access: call.access },
        this.link.limits,
        this.#target.url.origin,
      );
    } catch (error) {
      throw call.access === 'write' ? asUnknownOutcome(error) : error;
    }
  }

  /** Keeps an operation that is being registered from holding or replacing the connection's credential. */
  requireApartFromCredential(spec: HttpSpec): void {
    const supplied = suppliedBy(this.link.settings);
    const clash = spec.parameters.find((parameter) => isSupplied(supplied, parameter));
    if (clash)
      throw new PermitryError(
        'invalid_input',
        `The connection already sends ${clash.name}. Remove that parameter.`,
      );
    const text = JSON.stringify(spec);
    if (new Scrubber(httpSecretValues(this.link.secret)).json(text) !== text)
      throw new PermitryError(
        'invalid_input',
        "This operation holds the connection's credential. Take it out: Permitry adds it to every call.",
      );
  }

  close(): Promise<void> {
    return Promise.resolve();
  }

  async #follow(first: HttpRequest, attempt: Attempt, line: Line): Promise<Reply> {
    const { url } = this.#target;
    let request = first;
    for (let redirects = 0; ; redirects++) {
      const reply = await this.#send(request, attempt, line);
      const location = isRedirect(reply.status) && reply.header('location');
      if (!location) return reply;
      // Only 307 and 308 say that the request did not run, and should be sent again as it is.
      const mayHaveRun = reply.status < 307 && (attempt.access === 'write' || request.method !== 'GET');
      if (mayHaveRun && reply.status === 303) return reply;
      const next = redirectTarget(new URL(url.origin + request.path), location, redirects);
      if (mayHaveRun && reply.status === 302) return reply;
      if (mayHaveRun)
        throw new PermitryError(
          'redirected',
          `${url.host} says that this operation has moved. An operator should correct its path.`,
        );
      for (const name of url.searchParams.keys())
        if (next.searchParams.has(name)) next.searchParams.delete(name);
      addToQuery(next, url.search.slice(1));
      request = { ...request, path: next.pathname + next.search };
    }
  }

  /** A 401 proves that the request did not run, so even a write is sent again with a renewed token. */
  async #send(request: HttpRequest, attempt: Attempt, line: Line): Promise<Reply> {
    const grant = this.#grant;
    if (!grant && this.link.settings.auth?.type === 'oauth')
      throw new PermitryError(
        'needs_sign_in',
        'Nobody has signed in to this connection. An operator can sign in on its Overview.',
      );
    if (!grant) return exchange(line, request, attempt.cancellation);
    for (let renewed = false; ; renewed = true) {
      const offered = grant.accessToken();
      const token = await Promise.resolve(offered).catch((error: unknown) => {
        throw isPermitryError(error)
          ? new PermitryError(error.code, error.message, { ...error.facts, neverSent: true })
          : error;
      });
      if (renewed || typeof offered !== 'string') await attempt.recheck();
      const headers = { ...request.headers, authorization: `Bearer ${token}` };
      const reply = await exchange(line, { ...request, headers }, attempt.cancellation);
      if (reply.status !== 401 || renewed) return reply;
      grant.rejected(token);
    }
  }
}

function addToQuery(url: URL, pairs: string): void {
  url.search = [url.search.slice(1), pairs].filter(Boolean).join('&');
}

function asUnknownOutcome(error: unknown): unknown {
  if (!isPermitryError(error) || error.facts.neverSent) return error;
  if (error.code === 'result_too_large')
    return new PermitryError(
      error.code,
      'The write was sent, but its reply is too large to return. Check its effect before calling it again.',
    );
  if (error.code === 'redirected') return new PermitryError(error.code, `${error.message} ${MAY_HAVE_RUN}`);
  if (error.code !== 'upstream_error') return error;
  return new PermitryError('outcome_unknown', `${error.message} ${MAY_HAVE_RUN}`);
}
