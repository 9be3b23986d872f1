import { z } from 'zod';
import type { Connection } from '@/generated/prisma/client';
import type { Connector, Discovery, KnownRead, Prepared } from '@/lib/connectors/connector';
import { connectorFor } from '@/lib/connectors/registry';
import type { Limits } from '@/lib/platform/config';
import { requireRoom } from '@/lib/operations/add-operations';
import { PermitryError } from '@/lib/rules/errors';
import type { Context } from '@/lib/use-case/define';
import { parseInput } from '@/lib/use-case/parse-input';
import { knownReads, offeredReads } from './known-reads';

export const typeInput = {
  type: z.string().max(40).describe('The connection type. Its own fields, such as `url`, stand beside it.'),
};

/** A setup may carry an OpenAPI description, which grows when it is escaped as JSON. */
export const setupBytes = (limits: Limits) => Math.max(limits.requestBytes, 2 * limits.openApiBytes);

export interface ReadSetup {
  connector: Connector;
  setup: unknown;
  prepared: Prepared<unknown, unknown>;
}

/** A setup's fields stand beside a use case's own, so the use case's schema cannot catch a misspelt one. */
export function refuseUnknownFields({ type, setup }: Connector, fields: object): void {
  if (!(setup instanceof z.ZodObject)) return;
  const known = Object.keys(setup.shape);
  const unknown = Object.keys(fields).find((name) => !known.includes(name));
  if (unknown === undefined) return;
  const message = `A ${type} setup has no field "${unknown}". It has: ${known.join(', ') || 'none'}.`;
  throw new PermitryError('invalid_input', message, { fields: { [unknown]: message } });
}

export function readSetup(type: string, fields: object = {}): ReadSetup {
  const connector = connectorFor(type);
  refuseUnknownFields(connector, fields);
  const setup = parseInput(connector.setup, fields);
  return { connector, setup, prepared: connector.prepare(setup) };
}

/** What a setup that passed its test offers. */
export interface Proof {
  discovery: Discovery;
  source: 'discovered' | 'imported';
}

const UNPROVEN =
  'The system answered, but nothing showed that it accepts this credential. To prove it, give a test path that needs the credential, such as /me.';

/** Keeps a setup that gets in from being replaced by one that is merely not turned down. */
async function protectWorkingSetup(
  { gateway }: Context,
  { id }: Replaced,
  reads: KnownRead[],
): Promise<void> {
  const stored = await gateway.sessions
    .use(id, (session, testing) => session.test(testing, reads))
    .catch(() => undefined);
  if (stored === 'proven' || stored === 'likely')
    throw new PermitryError(
      'upstream_unauthorized',
      'The stored setup gets in and this one does not, so nothing was replaced. Check the credential and the address. If they are right, give a test path that needs the credential, such as /me.',
    );
}

type Replaced = Pick<Connection, 'id' | 'origin'>;

/** Tests a setup and reads its operations, saving nothing. `replaces` is the connection that it is meant for. */
export async function proveSetup(
  context: Context,
  { connector, setup, prepared: { settings, secret, origin } }: ReadSetup,
  grantId?: string,
  replaces?: Replaced,
): Promise<Proof & { warning: string | null }> {
  const { db, gateway, egress, signal, config } = context;
  const { limits } = config;
  const { type } = connector;
  const grant = grantId === undefined ? undefined : { id: grantId, origin };
  const sessionSetup = { type, settings, secret, grant };
  // Reading a description is our own work, so it is outside the system's time limit.
  const imported = await connector.operationsInSetup?.(setup, { egress, limits }, signal);
  const reads = replaces
    ? await knownReads(db, { id: replaces.id, type })
    : await offeredReads(db, origin, imported?.operations);
  const { evidence, discovery } = await gateway.trySession(sessionSetup, async (session, testing) => ({
    evidence: await session.test(testing, reads),
    discovery: imported ?? (await session.discover(testing)),
  }));
  if (evidence === 'none' && replaces?.origin === origin) await protectWorkingSetup(context, replaces, reads);
  requireRoom(discovery.operations.length, limits);
  const warning = evidence === 'none' || evidence === 'likely' ? UNPROVEN : null;
  return { discovery, source: imported ? 'imported' : 'discovered', warning };
}
