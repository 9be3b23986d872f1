import type { Queries } from '@/lib/platform/database/types';
import { PermitryError } from '@/lib/rules/errors';
import type { Actor } from '@/lib/use-case/define';
import { isAdminInPerson } from '@/lib/operations/store';
import { storableText } from '@/lib/use-case/storable-text';

export const slugInput = { slug: storableText(100).describe("The connection's slug.") };
export const connectionName = storableText(100)
  .min(1, 'cannot be empty')
  .describe('The name that people see.');
export const connectionDescription = storableText(2000).describe('What the system is for.');

export async function findConnection(db: Queries, slug: string) {
  const connection = await db.connection.findUnique({ where: { slug }, include: { modelOf: true } });
  if (!connection)
    throw new PermitryError(
      'not_found',
      `There is no connection "${slug}". List the connections to find its slug.`,
    );
  return connection;
}

export type FoundConnection = Awaited<ReturnType<typeof findConnection>>;

export function protectOrganisationModel(connection: FoundConnection, actor: Actor): void {
  if (!connection.modelOf || isAdminInPerson(actor)) return;
  throw new PermitryError(
    'forbidden',
    `${connection.name} is the organisation's model, so only an admin can do that.`,
  );
}
