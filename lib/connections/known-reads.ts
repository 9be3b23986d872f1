import { Prisma } from '@/generated/prisma/client';
import type { KnownRead } from '@/lib/connectors/connector';
import { connectorFor } from '@/lib/connectors/registry';
import { restrictionsAround } from '@/lib/operations/restrictions';
import type { Queries } from '@/lib/platform/database/types';
import type { OperationDefinition } from '@/lib/rules/operation-definition';

const MOST_LOADED = 200;

/** The reads of a saved connection that its test may try: those that anyone could run now, under no control. */
export async function knownReads(
  db: Queries,
  { id, type }: { id: string; type: string },
): Promise<KnownRead[]> {
  if (!connectorFor(type).testsWithReads) return [];
  const rows = await db.operation.findMany({
    where: {
      connection: { id, enabled: true },
      enabled: true,
      access: 'read',
      consent: { not: 'revoked' },
      twinOf: null,
      controls: { equals: Prisma.DbNull },
    },
    select: { name: true, definition: true, testedAt: true },
    orderBy: [{ testedAt: { sort: 'desc', nulls: 'last' } }, { name: 'asc' }],
    take: MOST_LOADED,
  });
  return rows.map(({ name, definition, testedAt }) => ({
    name,
    spec: (definition as unknown as OperationDefinition).spec,
    tested: testedAt !== null,
  }));
}

/**
 * The reads that a new connection's description brings. It may give any route any name, so none is tried on a system
 * where an admin restricted something.
 */
export async function offeredReads(
  db: Queries,
  origin: string,
  offered: OperationDefinition[] = [],
): Promise<KnownRead[]> {
  const reads = offered.filter(({ marking }) => marking?.access === 'read');
  const other =
    reads.length > 0 && (await db.connection.findFirst({ where: { origin }, select: { id: true } }));
  if (other && (await restrictionsAround(db, other.id)).length > 0) return [];
  return reads.map(({ name, spec }) => ({ name, spec, tested: false }));
}
