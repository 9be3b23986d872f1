import { Prisma } from '@/generated/prisma/client';
import { narrowedByAdmins } from '@/lib/operations/restrictions';
import { isAdminInPerson } from '@/lib/operations/store';
import type { Queries } from '@/lib/platform/database/types';
import { PermitryError } from '@/lib/rules/errors';
import type { Actor } from '@/lib/use-case/define';

const SET_BY_ADMIN = { adminControls: { not: Prisma.DbNull } };

function refuse(name: string, verb: 'delete' | 'edit'): never {
  throw new PermitryError('forbidden', `An admin set a control on ${name}, so only an admin can ${verb} it.`);
}

/** Deleting a thing and making it again would shed what an admin set on it. */
export function protectAdminControls(
  actor: Actor,
  row: { name: string; adminControls: unknown; adminNarrowing?: unknown },
): void {
  const set = row.adminControls !== null || Object.keys(row.adminNarrowing ?? {}).length > 0;
  if (set && !isAdminInPerson(actor)) refuse(row.name, 'delete');
}

/** An edit counts too: it could leave a narrowed argument unused, or change what an approved call does. */
export async function protectOperationControls(
  db: Queries,
  actor: Actor,
  where: Prisma.OperationWhereInput,
  verb: 'delete' | 'edit',
): Promise<void> {
  if (isAdminInPerson(actor)) return;
  const narrowed = await narrowedByAdmins(db);
  const found = await db.operation.findFirst({
    where: { AND: [where, { OR: [SET_BY_ADMIN, { id: { in: narrowed } }] }] },
    select: { name: true },
  });
  if (found) refuse(found.name, verb);
}
