import { z } from 'zod';
import type { Prisma } from '@/generated/prisma/client';
import { agentsUsing } from '@/lib/connections/view';
import { protectOperationControls } from '@/lib/controls/protect-admin-controls';
import type { Queries } from '@/lib/platform/database/types';
import { PermitryError } from '@/lib/rules/errors';
import { consentWithheld, markedWriteByAdmin } from '@/lib/rules/restrictions';
import { type Actor, defineUseCase } from '@/lib/use-case/define';
import { findOperation, isAdminInPerson } from './store';
import { operationIdInput } from './view';

export async function protectAdminRestrictions(db: Queries, actor: Actor, where: Prisma.OperationWhereInput) {
  if (isAdminInPerson(actor)) return;
  await protectOperationControls(db, actor, where, 'delete');
  const select = { name: true, access: true, accessSource: true, consent: true, consentBy: true };
  const restricted = (await db.operation.findMany({ where, select })).find(
    (operation) => consentWithheld(operation) || markedWriteByAdmin(operation),
  );
  if (!restricted) return;
  const decision = consentWithheld(restricted)
    ? `${restricted.consent === 'revoked' ? 'revoked' : 'withheld'} consent for`
    : 'set Write on';
  throw new PermitryError(
    'forbidden',
    `An admin ${decision} ${restricted.name}, and deleting would undo that. Switch it off, or ask an admin to delete it.`,
  );
}

export const deleteOperation = defineUseCase({
  summary: 'Delete a registered, imported or withdrawn operation, and name the agents that lose it.',
  route: 'DELETE /operations/{id}',
  role: 'operator',
  input: z.object(operationIdInput),
  run: (context, { id }) =>
    context.change(async ({ db, record }) => {
      const { name, toolName, source, withdrawn, connectionId } = await findOperation(db, id);
      if (source === 'discovered' && !withdrawn) {
        throw new PermitryError(
          'conflict',
          `The system still offers ${name}, so it would come back. Switch it off.`,
        );
      }
      await protectAdminRestrictions(db, context.actor, { id });
      const agents = await agentsUsing(db, { id });
      await db.operation.delete({ where: { id } });
      record({ action: 'operation.deleted', summary: `deleted ${toolName}`, connectionId, operationId: id });
      return { id, agents };
    }),
});
