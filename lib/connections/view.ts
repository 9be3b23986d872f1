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
  // By index from the operations. Asked of each version in turn, as Prisma does, it costs versions times operations.
  return db.$queryRaw<{ slug: string; name: string }[]>`
    WITH wanted AS (SELECT unnest(${ids}::uuid[]) AS id), versions AS (
      SELECT "versionId" AS id FROM wanted,
        LATERAL (SELECT "versionId" FROM "Assignment" WHERE "operationId" = wanted.id OFFSET 0) assigned
      UNION
      SELECT "agentVersionId" FROM "FunctionPin" WHERE "functionVersionId" IN (
        SELECT id FROM "FunctionVersion", unnest("operationIds") AS used WHERE used IN (SELECT id FROM wanted)
      )
    )
    SELECT slug, name FROM "Agent" WHERE id IN (SELECT "agentId" FROM "AgentVersion" JOIN versions USING (id))
    ORDER BY name`;
}
