import { bindArguments, type BoundParameter } from '@/lib/rules/http/arguments';
import { FORM_TOKEN, isCredentialName, METHOD_OVERRIDE } from '@/lib/rules/http/reserved-names';
import { basePathOf } from '@/lib/rules/http/routes';
import { HEADER_VALUE, type HttpSpec, PLACEHOLDER } from '@/lib/rules/http/spec';
import { isJsonObject, type JsonObject } from '@/lib/rules/json';
import { looseName } from '@/lib/rules/loose-name';
import { badArgument, buildBody } from './body';
import { encodePart, formPairs, joinPairs, simpleText } from './styles';

/** Where a connection's requests go, with its credential in place. Header names are in lower case. */
export interface Target {
  url: URL;
  headers: Record<string, string>;
}

export interface HttpRequest {
  method: string;
  /** With the query. */
  path: string;
  headers: Record<string, string>;
  body?: string | Buffer | undefined;
}

// With no Accept-Encoding, a server may use any coding at all (RFC 9110, section 12.5.3).
const DEFAULT_HEADERS = {
  accept: 'application/json, */*;q=0.8',
  'accept-encoding': 'identity',
  'user-agent': 'Permitry',
};
const CLIMBS = /(^|[/\\])\.\.?([/\\]|$)/;

/** Works out once what every call of an operation shares, and returns what fills in the arguments. */
export function planRequest(spec: HttpSpec, target: Target): (values: JsonObject) => Promise<HttpRequest> {
  const parameters = bindArguments(spec.parameters);
  const placed = (...locations: string[]) =>
    parameters.filter((parameter) => locations.includes(parameter.in));
  const [inQuery, inHeader, inBody] = [placed('query'), placed('header'), placed('field', 'body')];
  const inPath = new Map(placed('path').map((parameter) => [parameter.name, parameter]));

  const [route = '', ...rest] = spec.path.split('?');
  const base = encodeLiteral(basePathOf({ spec, url: target.url }));
  const fixedQuery = [encodeLiteral(rest.join('?')), target.url.search.slice(1)].filter(Boolean);
  const fixedNames = new Set(
    [...new URLSearchParams(fixedQuery.join('&')).keys()].map((name) => name.toLowerCase()),
  );
  const ownHeaders = Object.entries(spec.headers ?? {}).map(
    ([name, value]) => [name.toLowerCase(), value] as const,
  );
  const startingHeaders: Record<string, string> = { ...DEFAULT_HEADERS, ...Object.fromEntries(ownHeaders) };
  // Many servers read form fields and the query as one, so a field could stand in for the credential.
  const reservedFields = new Set([
    METHOD_OVERRIDE,
    FORM_TOKEN,
    ...Array.from(target.url.searchParams.keys(), looseName),
  ]);
  const declared = new Set(inQuery.map(({ name }) => looseName(name)));
  // Odd positions hold the names of parameters.
  const pieces = route.split(PLACEHOLDER).map((piece, index) => (index % 2 ? piece : encodeLiteral(piece)));

  return async (values) => {
    const valueOf = ({ argument }: BoundParameter) =>
      Object.hasOwn(values, argument) ? values[argument] : null;
    const filled = pieces.map((piece, index) => {
      const parameter = index % 2 ? inPath.get(piece) : undefined;
      return parameter ? pathValue(parameter, valueOf(parameter)) : piece;
    });

    const query = inQuery.flatMap((parameter) => {
      const value = valueOf(parameter);
      if (value === null) return [];
      const pairs = formPairs(parameter, value);
      for (const [name] of pairs) {
        const key = looseName(name);
        const smuggled =
          isJsonObject(value) &&
          key !== looseName(parameter.name) &&
          (declared.has(key) || isCredentialName(key));
        if (smuggled || key === METHOD_OVERRIDE || fixedNames.has(key) || fixedNames.has(name.toLowerCase()))
          throw badArgument(parameter.argument, `cannot set ${name}`);
      }
      return joinPairs(pairs) || [];
    });

    const headers = { ...startingHeaders };
    for (const parameter of inHeader) {
      const value = valueOf(parameter);
      if (value === null) continue;
      const text = simpleText(parameter, value, String);
      if (!HEADER_VALUE.test(text))
        throw badArgument(parameter.argument, 'holds a character that a header cannot carry');
      headers[parameter.name.toLowerCase()] = text;
    }
    Object.assign(headers, target.headers);
    const body = await buildBody(spec, inBody, values, reservedFields);
    if (body) headers['content-type'] = body.contentType;

    const search = [...query, ...fixedQuery].join('&');
    return {
      method: spec.method,
      path: base + filled.join('') + (search && `?${search}`),
      headers,
      body: body?.content,
    };
  };
}

function pathValue(parameter: BoundParameter, value: unknown): string {
  const text = value === null ? '' : simpleText(parameter, value, encodePart);
  if (text === '') throw badArgument(parameter.argument, 'cannot be empty');
  // Some servers decode a path before they route it, so an encoded climb is refused too.
  const plain = decodeURIComponent(text);
  if (CLIMBS.test(plain)) throw badArgument(parameter.argument, 'cannot hold . or .. as a part of a path');
  if (parameter.otherRoutes?.some((route) => route.toLowerCase() === plain.toLowerCase()))
    throw badArgument(parameter.argument, `cannot be "${plain}", which is another operation's address`);
  return text;
}

const encodeLiteral = (text: string) => text.replace(/[^\w\-.~!$&'()*+,;=:@/?%]+/gu, encodePart);
