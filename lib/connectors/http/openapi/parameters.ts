import {
  bodyKind,
  FORM_TYPE,
  type HttpParameter,
  JSON_TYPE,
  MULTIPART_TYPE,
  parameterKey,
  STYLES,
} from '@/lib/rules/http/spec';
import type { JsonObject } from '@/lib/rules/json';
import { type Description, isTrue, listOf, objectOf, textOf, Unusable } from './document';
import { writableFields } from './tool-schema';

/** A parameter whose schema is still the description's own. */
export type SourceParameter = Omit<HttpParameter, 'schema'> & { source: unknown };

interface Inputs {
  parameters: SourceParameter[];
  contentType?: string;
}

const PREFERRED_BODIES = ['json', 'form', 'multipart', 'text', 'bytes'];
const SWAGGER_STYLES: Record<string, HttpParameter['style']> = {
  ssv: 'spaceDelimited',
  pipes: 'pipeDelimited',
  tsv: 'tabDelimited',
};

/** An operation's parameters and body, in one form for Swagger 2 and OpenAPI 3. */
export function inputsOf(description: Description, pathItem: JsonObject, operation: JsonObject): Inputs {
  const all = [...listOf(pathItem.parameters), ...listOf(operation.parameters)].map((one) =>
    description.resolve(one),
  );
  // The operation's own come last, so they win.
  const declared = [
    ...new Map(
      all.map((one) => [parameterKey({ name: textOf(one.name), in: textOf(one.in) }), one]),
    ).values(),
  ];
  const cookie = declared.find((one) => one.in === 'cookie' && isTrue(one.required));
  if (cookie)
    throw new Unusable(`It needs the cookie "${textOf(cookie.name)}", and arguments cannot set cookies.`);
  if (declared.some((one) => one.in === 'querystring'))
    throw new Unusable(
      'It takes its whole query as one parameter, which is not supported. Register it by hand.',
    );
  const plain = (['path', 'query', 'header'] as const).flatMap((location) =>
    declared.filter((one) => one.in === location).map((one) => plainParameter(description, one, location)),
  );
  const body = description.isSwagger
    ? swaggerBody(description, declared, listOf(operation.consumes ?? description.root.consumes).map(textOf))
    : requestBody(description, description.resolve(operation.requestBody));
  return { ...body, parameters: [...plain, ...body.parameters] };
}

function plainParameter(
  description: Description,
  parameter: JsonObject,
  location: HttpParameter['in'],
): SourceParameter {
  const [mediaType, media] = Object.entries(objectOf(parameter.content))[0] ?? [];
  const source = parameter.schema ?? objectOf(media).schema ?? (description.isSwagger ? parameter : {});
  return {
    name: textOf(parameter.name),
    in: location,
    required: isTrue(parameter.required),
    description: textOf(parameter.description) || wordsFor(description, source),
    source,
    ...(description.isSwagger ? swaggerStyle(parameter) : styleOf(parameter)),
    ...(mediaType && bodyKind(mediaType) === 'json' && { style: 'json' }),
  };
}

function styleOf({ style, explode }: JsonObject): Pick<HttpParameter, 'style' | 'explode'> {
  const known = STYLES.find((candidate) => candidate === style);
  if (style !== undefined && !known)
    throw new Unusable(`It has a parameter in the unknown style "${textOf(style)}".`);
  return { ...(known && { style: known }), ...(typeof explode === 'boolean' && { explode }) };
}

function swaggerStyle({ type, collectionFormat }: JsonObject): Pick<HttpParameter, 'style' | 'explode'> {
  if (type !== 'array') return {};
  const style = SWAGGER_STYLES[textOf(collectionFormat)];
  return { ...(style && { style }), explode: collectionFormat === 'multi' };
}

/** A schema's description, which often sits on its first branch or on its items. */
function wordsFor(description: Description, source: unknown): string {
  const node = description.resolve(source);
  const near = [...listOf(node.allOf ?? node.anyOf ?? node.oneOf), node.items].map((one) =>
    description.resolve(one),
  );
  return [node, ...near].map((one) => textOf(one.description)).find(Boolean) ?? '';
}

function swaggerBody(description: Description, declared: JsonObject[], consumes: string[]): Inputs {
  const whole = declared.find((one) => one.in === 'body');
  if (whole) {
    const types = consumes.length > 0 ? consumes : [JSON_TYPE];
    return requestBody(description, {
      ...whole,
      content: Object.fromEntries(types.map((type) => [type, whole])),
    });
  }
  const fields = declared.filter((one) => one.in === 'formData');
  if (fields.length === 0) return { parameters: [] };
  const kinds = consumes.map(bodyKind);
  const multipart =
    fields.some((one) => one.type === 'file') || (kinds.includes('multipart') && !kinds.includes('form'));
  return {
    contentType: multipart ? MULTIPART_TYPE : FORM_TYPE,
    parameters: fields.map((one) => plainParameter(description, one, 'field')),
  };
}

/** What to send where a description gives a range, such as `image/*`. */
function typeWithin(range: string, schema: JsonObject): string {
  if (range.startsWith('text/')) return 'text/plain';
  const mayBeJson =
    bodyKind(range) === 'json' || (/^(\*|application)\//.test(range) && schema.type !== 'string');
  return mayBeJson ? JSON_TYPE : 'application/octet-stream';
}

function requestBody(description: Description, body: JsonObject): Inputs {
  const offered = Object.entries(objectOf(body.content)).map(([type, media]) => {
    const schema = description.resolve(objectOf(media).schema);
    const isText = schema.type === 'string' || Object.keys(schema).length === 0;
    const contentType = type.includes('*') ? typeWithin(type, schema) : type;
    const kind = bodyKind(contentType);
    const usable = kind === 'text' || kind === 'bytes' ? isText && !/^multipart\//i.test(type) : true;
    return { contentType, kind, usable, media: objectOf(media) };
  });
  if (offered.length === 0) return { parameters: [] };
  const chosen = PREFERRED_BODIES.flatMap((kind) =>
    offered.filter((one) => one.usable && one.kind === kind),
  )[0];
  if (!chosen)
    throw new Unusable(
      `Its body type (${offered.map((one) => one.contentType).join(', ')}) is not supported. Permitry builds JSON, form and multipart bodies, and sends text and files as they are.`,
    );
  const { contentType, kind, media } = chosen;
  const whole = { name: 'body', in: 'body', required: isTrue(body.required) } as const;
  const words = textOf(body.description) || wordsFor(description, media.schema) || 'The request body.';
  if (kind === 'text' || kind === 'bytes') {
    const form = kind === 'text' ? `As ${contentType} text.` : 'The bytes, in base64.';
    return {
      contentType,
      parameters: [{ ...whole, description: `${words} ${form}`, source: { type: 'string' } }],
    };
  }
  const fields = fieldsOf(description, media.schema);
  if (!fields) return { contentType, parameters: [{ ...whole, description: words, source: media.schema }] };
  const parameters = [...fields.schemas].map(([name, sources]): SourceParameter => {
    const source = sources.length === 1 ? sources[0] : { allOf: sources };
    return {
      name,
      in: 'field',
      required: fields.required.has(name),
      description:
        wordsFor(description, source) || (fields.schemas.size === 1 ? textOf(body.description) : ''),
      source,
      ...(kind === 'form' && styleOf(objectOf(objectOf(media.encoding)[name]))),
    };
  });
  return { contentType, parameters };
}

/** The named fields of an object and its `allOf` parts. Undefined when naming fields would lose some. */
function fieldsOf(description: Description, source: unknown) {
  const schemas = new Map<string, unknown[]>();
  const required = new Set<unknown>();
  const parts = new Set([source]);
  let closed = false;
  for (const part of parts) {
    const node = description.resolve(part);
    const choices = listOf(node.anyOf ?? node.oneOf).map((choice) => description.resolve(choice));
    const hasOtherFields = choices.some(
      (choice) => choice.properties ?? choice.allOf ?? choice.anyOf ?? choice.oneOf,
    );
    if (hasOtherFields || node.additionalProperties || node.patternProperties) return undefined;
    closed ||= node.additionalProperties === false;
    for (const [name, field] of writableFields(description, node.properties))
      schemas.set(name, [...(schemas.get(name) ?? []), field]);
    for (const name of listOf(node.required)) required.add(name);
    for (const inner of listOf(node.allOf)) parts.add(inner);
  }
  return schemas.size > 0 || closed ? { schemas, required } : undefined;
}
