import type { ClientBase } from 'pg';
import { parse as parseArray } from 'postgres-array';
import { asText, nestsDeeperThan, parseJson, stringifyJson } from '@/lib/rules/json';
import type { JsonSchema } from '@/lib/rules/operation-definition';
import type { Encoding } from './statement';

export interface PostgresType {
  /** As SQL spells it. */
  label: string;
  /** The catalogue's name for it, or for the type under a domain. Empty unless it is built in. */
  base: string;
  element?: PostgresType;
  choices?: string[];
}

const TYPE = `SELECT pg_catalog.format_type(t.oid, NULL) AS label, t.typbasetype AS domain_of,
    CASE WHEN t.typnamespace = 'pg_catalog'::regnamespace THEN t.typname ELSE '' END AS base,
    CASE WHEN t.typinput = 'pg_catalog.array_in'::regproc AND t.typdelim = ',' THEN t.typelem END AS element,
    (SELECT pg_catalog.json_agg(e.enumlabel ORDER BY e.enumsortorder) FROM pg_catalog.pg_enum e
      WHERE e.enumtypid = t.oid) AS choices
  FROM pg_catalog.pg_type t WHERE t.oid = $1`;

interface TypeRow {
  label: string;
  base: string;
  domain_of: number;
  element: number | null;
  choices: string[] | null;
}

/** One database's types, each looked up once. */
export class TypeCatalogue {
  readonly #known = new Map<number, PostgresType>();

  async of(client: ClientBase, oids: number[]): Promise<PostgresType[]> {
    const types = [];
    for (const oid of oids) types.push(this.#known.get(oid) ?? (await this.#load(client, oid)));
    return types;
  }

  async #load(client: ClientBase, oid: number): Promise<PostgresType> {
    const [row] = (await client.query<TypeRow>(TYPE, [oid])).rows;
    if (!row) return { label: 'unknown', base: 'text' };
    const [inner] = await this.of(
      client,
      [row.domain_of || row.element].filter((id) => id !== null),
    );
    const type =
      row.domain_of && inner
        ? { ...inner, label: row.label }
        : { label: row.label, base: row.base, element: inner, choices: row.choices ?? undefined };
    this.#known.set(oid, type);
    return type;
  }
}

const isJson = (type: PostgresType) => type.base === 'json' || type.base === 'jsonb';

/** Only what JSON holds exactly is converted. `bigint`, `numeric`, dates and times stay as the database wrote them. */
export function decodeValue(text: string, type: PostgresType, jsonDepth: number): unknown {
  const { element } = type;
  if (element) return parseArray(text, (item) => decodeValue(item, element, jsonDepth));
  if (isJson(type)) return nestsDeeperThan(text, jsonDepth) ? text : parseJson(text);
  if (type.base === 'bool') return text === 't';
  const isNumber = ['int2', 'int4', 'float4', 'float8'].includes(type.base) && Number.isFinite(Number(text));
  return isNumber ? Number(text) : text;
}

export function encodingOf(type: PostgresType): Encoding {
  if (type.element) return isJson(type.element) ? 'json-array' : 'array';
  return isJson(type) ? 'json' : 'text';
}

export function encodeValue(value: unknown, encoding: Encoding): string | null {
  if (value === undefined || value === null) return null;
  if (encoding === 'json') return stringifyJson(value);
  if (encoding === 'text' || !Array.isArray(value)) return asText(value);
  const items = value.map((item) => encodeValue(item, encoding === 'array' ? 'array' : 'json'));
  return `{${items.map((item) => (item === null ? 'NULL' : `"${item.replaceAll(/["\\]/g, '\\$&')}"`)).join(',')}}`;
}

const DATE = String.raw`\d{4}-\d\d-\d\d`;
const TIME = String.raw`\d\d:\d\d(:\d\d(\.\d+)?)?`;
const ZONE = String.raw`(Z|[+-]\d\d(:?\d\d){0,2})`;
const orInfinity = (pattern: string) => `^(${pattern}|-?infinity)$`;

// Patterns keep out what the database would guess at: 01/02/2025, a zone that `timestamp` and `time` silently drop,
// or base64 that `bytea` would store as its letters.
const SCHEMAS: Record<string, JsonSchema> = {
  bool: { type: 'boolean' },
  int2: { type: 'integer', minimum: -32_768, maximum: 32_767 },
  int4: { type: 'integer', minimum: -2_147_483_648, maximum: 2_147_483_647 },
  int8: { type: ['integer', 'string'], pattern: String.raw`^-?\d+$` },
  numeric: { type: ['number', 'string'], pattern: String.raw`^-?\d+(\.\d+)?$` },
  float4: { type: 'number' },
  float8: { type: 'number' },
  uuid: { type: 'string', format: 'uuid' },
  bytea: { type: 'string', pattern: String.raw`^\\x([\da-fA-F]{2})*$`, examples: [String.raw`\x00ff`] },
  time: { type: 'string', pattern: `^${TIME}$`, examples: ['09:30:00'] },
  timetz: { type: 'string', pattern: `^${TIME}${ZONE}$`, examples: ['09:30:00Z'] },
  date: { type: 'string', pattern: orInfinity(DATE), examples: ['2025-01-31'] },
  timestamp: {
    type: 'string',
    pattern: orInfinity(`${DATE}([T ]${TIME})?`),
    examples: ['2025-01-31 09:30:00'],
  },
  timestamptz: {
    type: 'string',
    pattern: orInfinity(`${DATE}[T ]${TIME}${ZONE}`),
    examples: ['2025-01-31T09:30:00Z'],
  },
};

export function schemaOf(type: PostgresType): JsonSchema {
  if (type.element) return { type: 'array', items: schemaOf(type.element) };
  if (type.choices) return { type: 'string', enum: type.choices };
  if (isJson(type)) return {};
  return Object.hasOwn(SCHEMAS, type.base) ? { ...SCHEMAS[type.base] } : { type: 'string' };
}
