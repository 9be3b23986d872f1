import type { Connection, Prisma } from '@/generated/prisma/client';
import { applyDiscovery, type DiscoveryReport } from '@/lib/operations/apply-discovery';
import { commitTransitions } from '@/lib/operations/record-transitions';
import { circumstancesOf, loadOperations } from '@/lib/operations/store';
import { sealCredential } from '@/lib/platform/credentials/store';
import { askAgain } from '@/lib/rules/consent';
import { heldIfTwin } from '@/lib/rules/restrictions';
import { uniqueSlug } from '@/lib/rules/slugs';
import { defaultToolPrefix } from '@/lib/rules/tool-names';
import type { Context, Transaction } from '@/lib/use-case/define';
import { noteDiscovery, setAsideBy } from './discovery';
import type { Proof, ReadSetup } from './setup';

export interface Naming {
  name: string;
  description?: string;
  toolPrefix?: string;
}

const setupColumns = ({ prepared: { address, origin, settings } }: ReadSetup) => ({
  address,
  origin,
  settings: settings as Prisma.InputJsonObject,
});

/** Stores a new connection. It fails the Connection check until `applyProof`. */
export async function saveConnection(
  { sealer }: Context,
  { db, record }: Transaction,
  { name, description, toolPrefix }: Naming,
  setup: ReadSetup,
): Promise<Connection> {
  const { type, label } = setup.connector;
  const slugs = (await db.connection.findMany({ select: { slug: true } })).map(({ slug }) => slug);
  const slug = uniqueSlug(name, slugs, type);
  const connection = await db.connection.create({
    data: {
      slug,
      type,
      name,
      description,
      toolPrefix: toolPrefix ?? defaultToolPrefix(slug),
      ...setupColumns(setup),
    },
  });
  await db.credential.create({ data: sealCredential(sealer, connection.id, setup.prepared.secret) });
  record({
    action: 'connection.created',
    summary: `added the ${label} ${name}`,
    connectionId: connection.id,
    after: { name, address: connection.address },
  });
  return connection;
}

/** Whether the setup reaches other data than an admin saw: another origin, or another account at the same. */
export function voidsApprovals(
  { origin, settings }: Pick<Connection, 'origin' | 'settings'>,
  { connector, prepared }: ReadSetup,
): boolean {
  return prepared.origin !== origin || connector.actsOn?.(prepared.settings) !== connector.actsOn?.(settings);
}

/** Replaces the address and credential. On another origin or account, what an admin approved is asked for again. */
export async function replaceSetup(
  { sealer, actor }: Context,
  transaction: Transaction,
  { id, name, address, origin, settings }: Connection,
  setup: ReadSetup,
): Promise<Connection> {
  const { db, record } = transaction;
  const connection = await db.connection.update({ where: { id }, data: setupColumns(setup) });
  await db.credential.deleteMany({ where: { connectionId: id } });
  await db.credential.create({ data: sealCredential(sealer, id, setup.prepared.secret) });
  record({
    action: 'connection.set_up_again',
    summary: `set up ${name} again`,
    connectionId: id,
    before: { address },
    after: { address: connection.address },
  });
  const moved = voidsApprovals({ origin, settings }, setup);
  if (moved || connection.address !== address) {
    const present = await circumstancesOf(db, actor, id);
    // What is restricted beside an operation moves with it. On one origin, only a search path can bring the two together.
    const beside = moved && connection.origin === origin;
    const restrictions = present.restrictions.filter(({ elsewhere }) => elsewhere || beside);
    const circumstances = { ...present, restrictions };
    const operations = await loadOperations(db, { connectionId: id });
    await commitTransitions(
      transaction,
      operations.map((before) => ({
        before,
        after: moved ? askAgain(before, circumstances) : heldIfTwin(before, restrictions),
      })),
    );
  }
  return connection;
}

/** Marks the connection as tested, and takes in what it offers. */
export async function applyProof(
  context: Context,
  transaction: Transaction,
  connection: Connection,
  { discovery, source }: Proof,
): Promise<DiscoveryReport> {
  const { db } = transaction;
  await db.connection.update({ where: { id: connection.id }, data: { testedAt: new Date() } });
  const seen = (await db.operation.count({ where: { connectionId: connection.id } })) === 0;
  const report = await applyDiscovery(context, transaction, connection, discovery, { source, seen });
  await noteDiscovery(db, connection.id, {
    setAside: setAsideBy(source, connection, report.setAside),
    problem: null,
  });
  return report;
}
