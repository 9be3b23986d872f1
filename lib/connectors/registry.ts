import { PermitryError } from '@/lib/rules/errors';
import type { Connector } from './connector';
import { httpConnector } from './http';
import { knowledgeConnector } from './knowledge';
import { mcpConnector } from './mcp';
import { modelConnector } from './model';
import { postgresConnector } from './postgres';
import { sheetsConnector } from './sheets';
import { stackOneConnector } from './stackone';

export const CONNECTORS = [
  httpConnector,
  mcpConnector,
  postgresConnector,
  sheetsConnector,
  knowledgeConnector,
  modelConnector,
  stackOneConnector,
] as const satisfies readonly Connector[];

export function connectorFor(type: string): Connector {
  const connector = (CONNECTORS as readonly Connector[]).find((candidate) => candidate.type === type);
  if (connector) return connector;
  const types = CONNECTORS.map((known) => known.type).join(', ');
  throw new PermitryError('invalid_input', `There is no connection type "${type}". The types are ${types}.`);
}
