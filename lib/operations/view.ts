import { hash } from 'node:crypto';
import { z } from 'zod';
import { shownConsent } from '@/lib/rules/consent';
import type { ControlState } from '@/lib/rules/controls';
import { missingDescriptions, presentOperation } from '@/lib/rules/operation-definition';
import { PermitryError } from '@/lib/rules/errors';
import type { StoredOperation } from './store';

export const operationIdInput = { id: z.guid().describe("The operation's id.") };

/** Names exactly what a person was shown, so that their decision cannot cover something newer. */
export const revisionOf = ({ definition, proposedDefinition, withdrawn, timesAskedAgain }: StoredOperation) =>
  hash('sha256', JSON.stringify([definition, proposedDefinition, withdrawn, timesAskedAgain]), 'base64url');

export function requireRevision(operation: StoredOperation, seen: string | undefined): void {
  if (seen === undefined || seen === revisionOf(operation)) return;
  throw new PermitryError(
    'conflict',
    `${operation.name} changed after you looked, so nothing was saved. Look at it once more.`,
  );
}

/** An operation as lists show it: without its schema, so that thousands stay light. */
export function summariseOperation(operation: StoredOperation) {
  const { definition } = operation;
  return {
    id: operation.id,
    name: operation.name,
    toolName: operation.toolName,
    title: definition.title ?? null,
    description: presentOperation(operation).description,
    source: operation.source,
    enabled: operation.enabled,
    access: operation.access,
    accessSource: operation.accessSource,
    accessSetBy: operation.accessSetBy,
    accessSetAt: operation.accessSetAt?.toISOString() ?? null,
    accessChecked: operation.accessChecked,
    readClaimed: operation.readClaimed,
    consent: shownConsent(operation),
    consentBy: operation.consentBy,
    consentAt: operation.consentAt?.toISOString() ?? null,
    consentNeedsAdmin: operation.consentNeedsAdmin,
    twinOf: operation.twinOf,
    availableToAgents: operation.availableToAgents,
    availableToFunctions: operation.availableToFunctions,
    controls: (operation as Partial<ControlState>).controls ?? {},
    tested: operation.testedAt !== null,
    withdrawn: operation.withdrawn,
    changed: operation.proposedDefinition !== null,
    notice: operation.notice,
    revision: revisionOf(operation),
    missing: missingDescriptions(operation),
    requiredParameters: definition.inputSchema.required ?? [],
  };
}

export function detailOperation(operation: StoredOperation) {
  return {
    ...summariseOperation(operation),
    inputSchema: presentOperation(operation).inputSchema,
    definition: operation.definition,
    proposedDefinition: operation.proposedDefinition,
    writtenDescription: operation.writtenDescription,
    writtenParameters: operation.writtenParameters,
  };
}
