import type { Connection } from '@/generated/prisma/client';
import type { Discovery } from '@/lib/connectors/connector';
import { inferAccess } from '@/lib/models/infer-access';
import { applyDiscovery, type DiscoveryReport, planDiscovery } from '@/lib/operations/apply-discovery';
import type { Queries } from '@/lib/platform/database/types';
import { isPermitryError, PermitryError } from '@/lib/rules/errors';
import type { Context } from '@/lib/use-case/define';
import { connectorFor } from '@/lib/connectors/registry';
import { knownReads } from './known-reads';

export async function noteDiscovery(
  db: Queries,
  connectionId: string,
  outcome: { setAside?: Discovery['setAside']; problem: string | null },
): Promise<void> {
  const data = { at: new Date(), ...outcome };
  await db.lastDiscovery.upsert({ where: { connectionId }, create: { connectionId, ...data }, update: data });
}

/** What an import set aside outlasts a discovery, which reads no description. */
export const setAsideBy = (
  source: 'discovered' | 'imported',
  { type }: Connection,
  setAside: Discovery['setAside'],
) => (source === 'discovered' && connectorFor(type).operationsInSetup ? undefined : setAside);

/** Reads a saved connection's list again. A failure is noted and thrown, and withdraws nothing. */
export async function rediscover(context: Context, connection: Connection): Promise<DiscoveryReport> {
  try {
    const report = await discoverAndApply(context, connection);
    const { added, changed, withdrawn, returned } = report;
    if (connection.testedAt)
      context.events.emit('toolsChanged', connection.id, { added, changed, withdrawn, returned });
    // In the background, the model is not paid again and again for tools that it could not place.
    const news = [...report.added, ...report.changed, ...report.returned];
    await inferAccess(context, connection.id, context.actor.via === 'system' ? news : undefined);
    return report;
  } catch (error) {
    if (isPermitryError(error) && error.code !== 'conflict') {
      await noteDiscovery(context.db, connection.id, { problem: error.message }).catch(() => undefined);
    }
    throw error;
  }
}

async function discoverAndApply(context: Context, connection: Connection): Promise<DiscoveryReport> {
  const { id, testedAt } = connection;
  const reads = await knownReads(context.db, connection);
  const discovery = await context.gateway.withSession(id, async (session, signal) => {
    await session.test(signal, reads);
    return session.discover(signal);
  });
  // A discovery that finds nothing new is no change: it leaves no audit row and wakes no replica.
  const { transitions, fresh, setAside } = await planDiscovery(context, context.db, id, discovery);
  if (testedAt && transitions.length === 0 && fresh.length === 0) {
    await noteDiscovery(context.db, id, {
      setAside: setAsideBy('discovered', connection, setAside),
      problem: null,
    });
    return { added: [], changed: [], withdrawn: [], returned: [], setAside };
  }
  return context.change(async (transaction) => {
    const { db } = transaction;
    const { origin } = connection;
    if ((await db.connection.count({ where: { id, origin, ...(testedAt && { testedAt }) } })) === 0) {
      throw new PermitryError(
        'conflict',
        'The connection changed while its tools were being read. Try again.',
      );
    }
    if (!testedAt) await db.connection.update({ where: { id }, data: { testedAt: new Date() } });
    const seen = !testedAt && (await db.operation.count({ where: { connectionId: id } })) === 0;
    const report = await applyDiscovery(context, transaction, connection, discovery, { seen });
    await noteDiscovery(db, id, {
      setAside: setAsideBy('discovered', connection, report.setAside),
      problem: null,
    });
    return report;
  });
}
