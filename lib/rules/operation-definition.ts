export type Access = 'read' | 'write';
export type AccessSource = 'admin' | 'hints' | 'model' | 'stated' | 'method' | 'sql' | 'none';
export type Consent = 'pending' | 'granted' | 'revoked';

export type JsonSchema = Record<string, unknown>;

export type ObjectSchema = JsonSchema & {
  type: 'object';
  properties?: Record<string, JsonSchema>;
  required?: string[];
};

/** In a content block's `_meta`: the block is about the result, and no part of its data. */
export const NOTE_MARK = 'permitry/note';

export interface ToolHints {
  readOnlyHint?: boolean;
  destructiveHint?: boolean;
  idempotentHint?: boolean;
  openWorldHint?: boolean;
}

/** What an operation is, as its connector describes it. Every connection type yields this one shape. */
export interface OperationDefinition<Spec = unknown> {
  name: string;
  title?: string;
  description: string;
  inputSchema: ObjectSchema;
  outputSchema?: JsonSchema;
  /** An MCP server's own hints, with no defaults filled in. */
  hints?: ToolHints;
  /** Set by connectors that know whether it reads or writes. */
  marking?: { access: Access; source: 'stated' | 'method' | 'sql' };
  /** What the connector needs to run it: a route, a statement, a prompt. Never shown to agents. */
  spec?: Spec;
}

/** An operation's definition with the descriptions that an operator wrote for it. */
export interface Described {
  definition: OperationDefinition;
  writtenDescription: string | null;
  writtenParameters: Record<string, string>;
}

/** The description and schema that agents see. */
export function presentOperation({ definition, writtenDescription, writtenParameters }: Described): {
  description: string;
  inputSchema: ObjectSchema;
} {
  const description = writtenDescription ?? definition.description;
  const { inputSchema } = definition;
  if (!inputSchema.properties || Object.keys(writtenParameters).length === 0)
    return { description, inputSchema };
  const properties = Object.entries(inputSchema.properties).map(([name, schema]): [string, JsonSchema] => [
    name,
    Object.hasOwn(writtenParameters, name) ? { ...schema, description: writtenParameters[name] } : schema,
  ]);
  return { description, inputSchema: { ...inputSchema, properties: Object.fromEntries(properties) } };
}

export interface MissingDescriptions {
  operation: boolean;
  parameters: string[];
}

const isBlank = (text: unknown) => typeof text !== 'string' || text.trim() === '';

export function missingDescriptions(operation: Described): MissingDescriptions {
  const { description, inputSchema } = presentOperation(operation);
  const parameters = Object.entries(inputSchema.properties ?? {})
    .filter(([, schema]) => isBlank(schema.description))
    .map(([name]) => name);
  return { operation: isBlank(description), parameters };
}

export function isFullyDescribed(operation: Described): boolean {
  const missing = missingDescriptions(operation);
  return !missing.operation && missing.parameters.length === 0;
}
