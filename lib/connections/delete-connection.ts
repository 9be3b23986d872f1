import { z } from 'zod';
import { protectAdminControls } from '@/lib/controls/protect-admin-controls';
import { protectAdminRestrictions } from '@/lib/operations/delete-operation';
import { defineUseCase } from '@/lib/use-case/define';
import { findConnection, protectOrganisationModel, slugInput } from './find';
import { changeGrantOf } from './grants';
import { agentsUsing } from './view';

export const deleteConnection = defineUseCase({
  summary: 'Delete a connection with its credential and operations, and name the agents that lose tools.',
  route: 'DELETE /connections/{slug}',
  role: 'operator',
  input: z.object(slugInput),
  run: (context, { slug }) =>
    changeGrantOf(context, slug, async ({ db, record }) => {
      const connection = await findConnection(db, slug);
      const connectionId = connection.id;
      protectOrganisationModel(connection, context.actor);
      protectAdminControls(context.actor, connection);
      await protectAdminRestrictions(db, context.actor, { connectionId });
      const agents = await agentsUsing(db, { connectionId });
      await db.connection.delete({ where: { id: connectionId } });
      await db.lease.deleteMany({ where: { name: { endsWith: connectionId } } });
      record({
        action: 'connection.deleted',
        summary: `deleted the connection ${connection.name}`,
        connectionId,
        before: {
          name: connection.name,
          address: connection.address,
          agents: agents.map(({ name }) => name),
        },
      });
      return { slug, agents };
    }),
});
