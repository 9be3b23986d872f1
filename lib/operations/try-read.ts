import { randomUUID } from 'node:crypto';
import type { OperationEntry } from '@/lib/gateway/policy/load';
import { PermitryError } from '@/lib/rules/errors';
import type { JsonObject } from '@/lib/rules/json';
import type { OperationDefinition } from '@/lib/rules/operation-definition';
import { newOperationState } from '@/lib/rules/operation-state';
import type { Context } from '@/lib/use-case/define';
import { invokeAsPerson } from './run-as-person';
import { circumstancesOf } from './store';

/** Runs a definition that is not registered, as a switched-on read: the connection's check and controls apply. */
export async function tryRead(
  context: Context,
  connectionId: string,
  definition: OperationDefinition,
  values: JsonObject,
) {
  const circumstances = await circumstancesOf(context.db, context.actor, connectionId);
  const restricted = circumstances.restrictions.find(
    (each) => each.coversReads && each.bindsPeople && each.isReachedBy(definition),
  );
  if (restricted) {
    throw new PermitryError(
      'forbidden',
      `An admin restricted ${restricted.toolName}, and this could read the same, so only an admin can try it. Register it, and ask an admin for consent.`,
    );
  }
  const state = newOperationState(definition, 'registered', { ...circumstances, restrictions: [] });
  const { name } = definition;
  const unregistered: OperationEntry = {
    ...state,
    id: randomUUID(),
    connectionId,
    name,
    toolName: name,
    access: 'read',
    enabled: true,
    fullyDescribed: false,
    replacedDefinition: null,
    controls: null,
    adminControls: null,
    createdAt: new Date(),
  };
  return invokeAsPerson(context, { toolName: name, arguments: values, unregistered });
}
