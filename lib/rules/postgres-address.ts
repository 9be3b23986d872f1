import { PermitryError } from './errors';

export const TLS_MODES = ['verify', 'encrypt', 'off'] as const;
export type TlsMode = (typeof TLS_MODES)[number];

export interface PostgresAddress {
  host?: string;
  port?: number;
  database?: string;
  user?: string;
  password?: string;
  tls?: TlsMode;
  searchPath?: string;
}

const TLS_BY_SSLMODE = new Map<string, TlsMode>([
  ['disable', 'off'],
  ['require', 'encrypt'],
  ['no-verify', 'encrypt'],
  ['verify-ca', 'verify'],
  ['verify-full', 'verify'],
]);
const FILE_KEYWORDS = ['sslkey', 'sslcert', 'sslrootcert', 'sslcrl', 'sslcrldir', 'passfile', 'service'];

const unreadable = (message: string) => new PermitryError('unreadable', message);

/**
 * Reads a connection string in either of libpq's forms, also inside a `psql` line or a `.env` line.
 * The driver's own parser is not used, because it opens the files that a string names.
 */
export function readConnectionString(pasted: string): PostgresAddress {
  const text = pasted.replaceAll(/^[^\S\r\n\u2028\u2029]*#.*$/gm, '').trim();
  const urls = [...text.matchAll(/(["'`“‘]?)(?:jdbc:)?postgres(?:ql)?(?:\+\w+)?:\/\/(\S+)(.*)/gi)];
  if (urls.length > 1) throw unreadable('That holds more than one connection string. Paste only one.');
  const keywords = urls[0] ? keywordsOfUrl(urls[0]) : keywordsOfPairs(text);
  const value = (...names: string[]) => names.map((name) => keywords.get(name)).find(Boolean);

  const file = FILE_KEYWORDS.find((name) => value(name) && value(name) !== 'system');
  if (file)
    throw unreadable(
      `"${file}" names a file, and Permitry reads no file for a connection. Remove it; a CA certificate has its own field.`,
    );
  const host = value('host', 'hostaddr');
  if (!host)
    throw unreadable(
      'No host was found. A connection string looks like postgresql://user:password@host/database.',
    );
  if (host !== (value('hostaddr') ?? host))
    throw unreadable('That has both "host" and "hostaddr". Keep only the one to connect to.');
  if (host.includes(',')) throw unreadable('That names several hosts. Keep only the one to use.');
  const port = value('port');
  if (port && !/^\d{1,5}$/.test(port))
    throw unreadable(
      'The port is not a number. If the password has a "/", "?" or "#", use the separate fields.',
    );
  const password = value('password');
  if (password && /^(\[.*password.*]|<.*password.*>|\$\{\w+})$/i.test(password))
    throw unreadable('The password is still a placeholder. Put the real one in its place.');
  const options = value('options');
  const optionPath = options && /^(?:-c\s*|--)search_path=(\S+)$/.exec(options)?.[1];
  if (options && !optionPath)
    throw unreadable('Of "options", only search_path is supported. Set the others on the database user.');
  const tls = tlsOf(value('sslmode')?.toLowerCase(), value('ssl'));
  // Both ask that the server prove who it is, which encryption alone does not.
  const wantsProof = value('sslrootcert') === 'system' || value('channel_binding') === 'require';
  return {
    host,
    port: port ? Number(port) : undefined,
    database: value('dbname', 'database'),
    user: value('user'),
    password,
    tls: wantsProof ? 'verify' : tls,
    searchPath: optionPath || exactSchema(value('schema')) || value('currentschema'),
  };
}

/** Prisma's `schema` is one exact name, while a search path folds what is not quoted to lower case. */
const exactSchema = (name = '') => (/^[^",]*[A-Z][^",]*$/.test(name) ? `"${name}"` : name);

function tlsOf(sslmode: string | undefined, ssl: string | undefined): TlsMode | undefined {
  if (sslmode === undefined) return ssl === 'true' ? 'verify' : undefined;
  // These two let whoever sits on the wire switch encryption off, so they get the default.
  if (sslmode === 'prefer' || sslmode === 'allow') return undefined;
  const mode = TLS_BY_SSLMODE.get(sslmode);
  if (!mode) throw unreadable('The sslmode is not known. Use verify-full, require or disable.');
  return mode;
}

/** Traffic to this machine never crosses a network; anywhere else the certificate is checked. */
export function defaultTls(host: string): TlsMode {
  return /^(localhost|127(\.\d+){3}|::1)$/i.test(host) ? 'off' : 'verify';
}

function keywordsOfUrl([, quote, word = '', after = '']: RegExpMatchArray): Map<string, string> {
  const url = quote ? word.replace(/["'`”’][,;]?$/, '') : word;
  if (after.includes('@') && !url.includes('@'))
    throw unreadable('The connection string has a space in it. Write it as %20, or use the separate fields.');
  // People paste passwords with an unescaped "@" or "#", so the user part runs to the last "@" before the query.
  const query = url.search(/\?\w+=/);
  const at = url.lastIndexOf('@', query === -1 ? undefined : query);
  const [user = '', ...password] = url.slice(0, Math.max(at, 0)).split(':');
  const [, host = '', port = '', dbname = '', search = ''] =
    /^(\[[^\]]*]|[^/?]*,[^/?]*|[^:/?]*)(?::([^/?]*))?(?:\/([^?]*))?(?:\?(.*))?$/.exec(url.slice(at + 1)) ??
    [];
  const parts = { user, password: password.join(':'), host: host.replace(/^\[(.*)]$/, '$1'), port, dbname };
  const pairs = search.split('&').map((pair) => pair.split(/=(.*)/));
  return new Map(
    [...Object.entries(parts), ...pairs].map(([name = '', value = '']) => [
      name.toLowerCase(),
      decode(value),
    ]),
  );
}

function decode(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    throw unreadable(
      'A "%" in the connection string starts no escape. Write it as %25, or use the separate fields.',
    );
  }
}

function keywordsOfPairs(text: string): Map<string, string> {
  if (/^\w+=[^;\s]*;\s*\w[\w ]*=/.test(text))
    throw unreadable('Connection strings with semicolons are not read. Use the separate fields.');
  const pairs = text
    .replace(/^psql\s+"(.*)"$/s, '$1')
    .matchAll(/\b(\w+)\s*=\s*(?:'((?:[^'\\]|\\.)*)'|(\S*))/g);
  return new Map(
    [...pairs].map(([, name = '', quoted, bare = '']) => [
      name.toLowerCase(),
      (quoted ?? bare).replaceAll(/\\(.)/g, '$1'),
    ]),
  );
}
