import type { Connection, Prisma } from '@/generated/prisma/client';
import { connectorFor } from '@/lib/connectors/registry';
import type { Queries } from '@/lib/platform/database/types';
import type { ErrorCode } from '@/lib/rules/errors';
import type { Services } from '@/lib/use-case/services';
import { signInProblems } from './grants';

export interface OperationCounts {
  operations: number;
  enabled: number;
  tested: number;
  /** Enabled, with an Access that nobody has looked at. */
  unchecked: number;
  changed: number;
  added: number;
  withdrawn: number;
  /** Everything that waits in the change review. */
  toReview: number;
  pendingConsents: number;
}

const NONE: OperationCounts = {
  operations: 0,
  enabled: 0,
  tested: 0,
  unchecked: 0,
  changed: 0,
  added: 0,
  withdrawn: 0,
  toReview: 0,
  pendingConsents: 0,
};

async function countOperations(db: Queries, ids: string[]): Promise<Map<string, OperationCounts>> {
  const rows = await db.$queryRaw<(OperationCounts & { id: string })[]>`
    SELECT "connectionId"::text AS id,
      count(*)::int AS operations,
      count(*) FILTER (WHERE enabled)::int AS enabled,
      count(*) FILTER (WHERE "testedAt" IS NOT NULL)::int AS tested,
      count(*) FILTER (WHERE enabled AND NOT "accessChecked")::int AS unchecked,
      count(*) FILTER (WHERE "proposedDefinition" IS NOT NULL AND NOT withdrawn)::int AS changed,
      count(*) FILTER (WHERE notice = 'added')::int AS added,
      count(*) FILTER (WHERE notice = 'withdrawn')::int AS withdrawn,
      count(*) FILTER (
        WHERE notice IS NOT NULL OR NOT withdrawn AND ("proposedDefinition" IS NOT NULL OR "readClaimed")
      )::int AS "toReview",
      count(*) FILTER (WHERE enabled AND consent = 'pending' AND (access = 'write' OR "twinOf" IS NOT NULL))::int AS "pendingConsents"
    FROM "Operation" WHERE "connectionId" = ANY(${ids}::uuid[]) GROUP BY "connectionId"`;
  return new Map(rows.map(({ id, ...counts }) => [id, counts]));
}

export type ConnectionStatus = 'ok' | 'off' | 'untested' | 'needs_sign_in' | 'failing';

function statusOf(connection: Connection, problem: { code: ErrorCode } | null): ConnectionStatus {
  if (!connection.enabled) return 'off';
  if (problem?.code === 'needs_sign_in') return 'needs_sign_in';
  if (!connection.testedAt) return 'untested';
  return problem ? 'failing' : 'ok';
}

export async function describeConnections(services: Services, connections: Connection[]) {
  return connections.map(await describerOf(services, connections));
}

export async function describeConnection(services: Services, connection: Connection) {
  const describe = await describerOf(services, [connection]);
  return describe(connection);
}

/** Reads what all of these connections need at once. */
async function describerOf({ db, gateway }: Services, connections: Connection[]) {
  const ids = connections.map(({ id }) => id);
  const counts = await countOperations(db, ids);
  const needingSignIn = await signInProblems(db, ids);
  return (connection: Connection) => {
    const health = needingSignIn.get(connection.id) ?? gateway.problemOf(connection.id);
    const problem = health ? { ...health.error, since: health.since.toISOString() } : null;
    return {
      id: connection.id,
      slug: connection.slug,
      type: connection.type,
      typeLabel: connectorFor(connection.type).label,
      name: connection.name,
      description: connection.description,
      address: connection.address,
      toolPrefix: connection.toolPrefix,
      enabled: connection.enabled,
      tested: connection.testedAt !== null,
      sendLabels: connection.sendLabels,
      createdAt: connection.createdAt.toISOString(),
      status: statusOf(connection, problem),
      problem,
      counts: counts.get(connection.id) ?? NONE,
    };
  };
}

/** The agents that have any of these operations, in any version or in their draft, or through a function. */
export async function agentsUsing(db: Queries, operation: Prisma.OperationWhereInput) {
  const ids = (await db.operation.findMany({ where: operation, select: { id: true } })).map(({ id }) => id);
  const throughFunction = { pins: { some: { functionVersion: { operationIds: { hasSome: ids } } } } };
  return db.agent.findMany({
    where: { versions: { some: { OR: [{ assignments: { some: { operation } } }, throughFunction] } } },
    select: { slug: true, name: true },
    orderBy: { name: 'asc' },
  });
}
