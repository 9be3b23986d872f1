import { Prisma } from '@/generated/prisma/client';
import { connectorFor } from '@/lib/connectors/registry';
import type { Queries } from '@/lib/platform/database/types';
import { sameJson } from '@/lib/rules/json';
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

const PLACE = { id: true, type: true, origin: true, address: true };

type Place = Record<keyof typeof PLACE, string>;

async function connectionsToSameSystem(db: Queries, own: Place): Promise<Place[]> {
  if (isOwnStore(own.origin)) return [own];
  const system = systemAt(own.origin).toLowerCase();
  const alike = await db.connection.findMany({ select: PLACE, where: { type: own.type } });
  return alike.filter(({ origin }) => systemAt(origin).toLowerCase() === system);
}

async function reachTest({ spec }: OperationDefinition, { type, address }: Place, from: Place) {
  const twins = await connectorFor(type).registration?.twinsOf?.(spec, address);
  return (other: OperationDefinition) =>
    twins?.includes(other.spec, from.address) ?? sameJson(other.spec, spec);
}

/** What admins restricted on a connection's system, through any connection to it. */
export async function restrictionsAround(db: Queries, connectionId: string): Promise<Restriction[]> {
  const own = await db.connection.findUnique({ where: { id: connectionId }, select: PLACE });
  if (!own) return [];
  const places = new Map((await connectionsToSameSystem(db, own)).map((place) => [place.id, place]));
  const narrowed = new Set(await narrowedByAdmins(db));
  const rows = await db.operation.findMany({
    where: {
      connectionId: { in: [...places.keys()] },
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
  const restrictions: Restriction[] = [];
  for (const row of rows) {
    const definition = row.definition as unknown as OperationDefinition;
    const restriction = restrictionOf(
      { ...row, definition },
      {
        controlled: row.adminControls !== null,
        narrowed: narrowed.has(row.id),
        elsewhere: row.connectionId !== connectionId,
      },
    );
    if (!restriction) continue;
    const isReachedBy = await reachTest(definition, places.get(row.connectionId) ?? own, own);
    restrictions.push({ ...restriction, isReachedBy });
  }
  return restrictions;
}
