import type { KnownRead } from '@/lib/connectors/connector';
import { connectorFor } from '@/lib/connectors/registry';
import type { Queries } from '@/lib/platform/database/types';
import type { OperationDefinition } from '@/lib/rules/operation-definition';

const MOST_LOADED = 200;

/**
 * The reads that a connection test may try: those of a saved connection, and those that a new setup brings.
 * One that is marked as a write, revoked, held or under any control is left out, whatever the new setup says of it.
 */
export async function knownReads(
  db: Queries,
  { id: connectionId, type }: { id?: string | undefined; type: string },
  offered: OperationDefinition[] = [],
): Promise<KnownRead[]> {
  if (!connectorFor(type).testsWithReads) return [];
  const stored = connectionId
    ? await db.operation.findMany({
        where: { connectionId },
        select: {
          id: true,
          name: true,
          access: true,
          consent: true,
          twinOf: true,
          controls: true,
          withdrawn: true,
        },
        orderBy: [{ testedAt: { sort: 'desc', nulls: 'last' } }, { name: 'asc' }],
      })
    : [];
  const usable = stored.filter(
    ({ access, consent, twinOf, controls, withdrawn }) =>
      access === 'read' && consent !== 'revoked' && !twinOf && controls === null && !withdrawn,
  );
  const rows = await db.operation.findMany({
    where: { id: { in: usable.slice(0, MOST_LOADED).map(({ id }) => id) } },
    select: { name: true, definition: true, testedAt: true },
  });
  const names = new Set(stored.map(({ name }) => name));
  return [
    ...rows.map(({ name, definition, testedAt }) => ({
      name,
      spec: (definition as unknown as OperationDefinition).spec,
      tested: testedAt !== null,
    })),
    ...offered
      .filter(({ name, marking }) => marking?.access === 'read' && !names.has(name))
      .map(({ name, spec }) => ({ name, spec, tested: false })),
  ];
}
