import { type Endpoint, pathFields } from '@/lib/rules/endpoints';
import { type ErrorBody, messageOf, PermitryError } from '@/lib/rules/errors';
import { asText, isJsonObject, type JsonObject, parseJson, stringifyJson } from '@/lib/rules/json';

export function serverUrl(): URL {
  const address = process.env.PERMITRY_URL?.trim() || `http://127.0.0.1:${process.env.PORT || 3000}`;
  if (/^https?:\/\//i.test(address) && URL.canParse(address)) return new URL(new URL(address).origin);
  throw new PermitryError(
    'invalid_input',
    'PERMITRY_URL must be an address such as https://permitry.example.com.',
  );
}

function authorization(role: Endpoint['role']): Record<string, string> {
  if (role === 'anyone') return {};
  const key = (process.env.PERMITRY_API_KEY || process.env.PERMITRY_ADMIN_KEY)
    ?.trim()
    .replace(/^Bearer +/i, '');
  if (key && /^[\x20-\x7e]+$/.test(key)) return { authorization: `Bearer ${key}` };
  throw new PermitryError(
    'unauthorized',
    'Set PERMITRY_API_KEY to an API key. Make one in the Studio, under your account.',
  );
}

/** A list is its name given again. */
const pairsOf = (fields: JsonObject) =>
  Object.entries(fields).flatMap(([name, value]) =>
    [value].flat().map((item): [string, unknown] => [name, item]),
  );

function bodyOf(fields: JsonObject): FormData | string {
  const pairs = pairsOf(fields);
  if (!pairs.some(([, value]) => value instanceof File)) return stringifyJson(fields);
  const form = new FormData();
  for (const [name, value] of pairs) form.append(name, value instanceof File ? value : asText(value));
  return form;
}

export const errorFrom = ({ code, message, ...facts }: ErrorBody) => new PermitryError(code, message, facts);

export async function readJson(response: Response): Promise<JsonObject> {
  const isJson = response.headers.get('content-type')?.startsWith('application/json');
  const body = isJson ? parseJson(await response.text()) : undefined;
  if (isJsonObject(body) && (response.ok || isJsonObject(body.error))) return body;
  const location = response.headers.get('location');
  throw new PermitryError(
    'unavailable',
    `${serverUrl().origin} answered ${response.status}${location ? ` and points to ${location}` : ', but not as Permitry does'}. Check PERMITRY_URL.`,
  );
}

/** Sends one request to the running server, and rejects with its error unless it succeeded. */
export async function send(
  { method, path, role }: Pick<Endpoint, 'method' | 'path' | 'role'>,
  input: JsonObject,
): Promise<Response> {
  const fields = { ...input };
  let filled = path;
  for (const name of pathFields(path)) {
    const value = asText(fields[name] ?? '');
    // These would lead to another route.
    if (/^\.{0,2}$/.test(value)) throw new PermitryError('invalid_input', `"${value}" is not a ${name}.`);
    filled = filled.replace(`{${name}}`, encodeURIComponent(value));
    delete fields[name];
  }
  const url = new URL(`/api/v1${filled}`, serverUrl());
  if (method === 'GET')
    for (const [name, value] of pairsOf(fields)) url.searchParams.append(name, asText(value));
  const body = method === 'GET' ? undefined : bodyOf(fields);
  const headers = {
    ...authorization(role),
    ...(typeof body === 'string' && { 'content-type': 'application/json' }),
  };
  const response = await fetch(url, { method, headers, body, redirect: 'manual' }).catch((error: Error) => {
    const cause = error.cause as NodeJS.ErrnoException | undefined;
    throw new PermitryError(
      'unavailable',
      `Permitry did not answer at ${url.origin} (${cause?.code ?? messageOf(cause ?? error)}). Start it, or set PERMITRY_URL.`,
    );
  });
  if (!response.ok) throw errorFrom((await readJson(response)).error as ErrorBody);
  return response;
}
