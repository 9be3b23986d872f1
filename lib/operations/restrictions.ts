import { Prisma } from '@/generated/prisma/client';
import type { Queries } from '@/lib/platform/database/types';
import type { OperationDefinition } from '@/lib/rules/operation-definition';
import { type Restriction, restrictionOf } from '@/lib/rules/restrictions';

/** An origin's query holds only how it is reached, such as TLS. */
const systemAt = (origin: string) => origin.replace(/\?.*/s, '');
/** What Permitry itself stores belongs to one connection. */
const isOwnStore = (origin: string) => origin.startsWith('permitry:');

/** The ids of the operations that an admin narrowed for any agent. */
export async function narrowedByAdmins(db: Queries): Promise<string[]> {
  const rows = await db.$queryRaw<{ id: string }[]>`
    SELECT DISTINCT json_object_keys("adminNarrowing") AS id FROM "Agent"`;
  return rows.map(({ id }) => id);
}

async function connectionsToSameSystem(db: Queries, id: string): Promise<string[]> {
  const own = await db.connection.findUnique({ where: { id }, select: { origin: true } });
  if (!own || isOwnStore(own.origin)) return [id];
  const system = systemAt(own.origin).toLowerCase();
  const alike = await db.connection.findMany({
    where: { origin: { startsWith: system, mode: 'insensitive' } },
    select: { id: true, origin: true },
  });
  return [
    id,
    ...alike.filter(({ origin }) => systemAt(origin).toLowerCase() === system).map((row) => row.id),
  ];
}

/** What admins restricted on a connection's system, through any connection to it. */
export async function restrictionsAround(db: Queries, connectionId: string): Promise<Restriction[]> {
  const narrowed = new Set(await narrowedByAdmins(db));
  const rows = await db.operation.findMany({
    where: {
      connectionId: { in: await connectionsToSameSystem(db, connectionId) },
      OR: [
        { consent: 'revoked' },
        { consent: 'pending', consentBy: { not: null } },
        { accessSource: 'admin', access: 'write' },
        { adminControls: { not: Prisma.DbNull } },
        { id: { in: [...narrowed] } },
      ],
    },
    omit: { proposedDefinition: true, replacedDefinition: true },
    orderBy: { toolName: 'asc' },
  });
  return rows.flatMap(
    (row) =>
      restrictionOf(
        { ...row, definition: row.definition as unknown as OperationDefinition },
        {
          controlled: row.adminControls !== null,
          narrowed: narrowed.has(row.id),
          elsewhere: row.connectionId !== connectionId,
        },
      ) ?? [],
  );
}
