import { z } from 'zod';
import type { Connection } from '@/generated/prisma/client';
import { inferAccess } from '@/lib/models/infer-access';
import { circumstancesOf } from '@/lib/operations/store';
import { openCredential } from '@/lib/platform/credentials/store';
import { PermitryError } from '@/lib/rules/errors';
import { type Context, defineUseCase } from '@/lib/use-case/define';
import { findConnection, protectOrganisationModel, slugInput } from './find';
import { attachGrant, changeGrantOf, ownGrant, signInInput, storedGrantId } from './grants';
import { applyProof, replaceSetup } from './save';
import { proveSetup, readSetup, type ReadSetup, setupBytes } from './setup';

export async function withStoredCredential(
  { db, sealer }: Context,
  connection: Connection,
  setup: ReadSetup,
): Promise<ReadSetup> {
  if (setup.prepared.origin !== connection.origin) {
    throw new PermitryError(
      'invalid_input',
      `The stored credential is for ${connection.origin} and is never sent anywhere else. Enter the credential for ${setup.prepared.origin}.`,
    );
  }
  const row = await db.credential.findUnique({ where: { connectionId: connection.id } });
  // The origin is read again after the credential, in case someone moved the connection in between.
  const unmoved = await db.connection.count({ where: { id: connection.id, origin: connection.origin } });
  if (!row || !unmoved) throw new PermitryError('conflict', 'The connection was just changed. Try again.');
  return { ...setup, prepared: { ...setup.prepared, secret: openCredential(sealer, row) } };
}

/** Routes follow the address. Under another path a restricted one would point elsewhere, and its old route be free. */
async function protectRestrictedRoutes(
  { db, actor }: Context,
  { id, type, address }: Connection,
  { prepared }: ReadSetup,
) {
  if (type !== 'http' || new URL(prepared.address).pathname === new URL(address).pathname) return;
  const restricted = (await circumstancesOf(db, actor, id)).restrictions.find(({ elsewhere }) => !elsewhere);
  if (!restricted) return;
  throw new PermitryError(
    'forbidden',
    `An admin restricted ${restricted.name}, so the stored credential stays with this path. Enter the credential, or ask an admin.`,
  );
}

export const setUpConnectionAgain = defineUseCase({
  summary:
    "Prove a new address and credential, then replace a connection's old ones. A failure changes nothing.",
  route: 'PUT /connections/{slug}/setup',
  role: 'operator',
  maxBytes: setupBytes,
  input: z.looseObject({
    ...slugInput,
    ...signInInput,
    keepCredential: z
      .boolean()
      .default(false)
      .describe('Use the stored credential. Only for the same origin.'),
  }),
  async run(context, { slug, keepCredential, signIn, type: _type, ...fields }) {
    const connection = await findConnection(context.db, slug);
    protectOrganisationModel(connection, context.actor);
    const given = readSetup(connection.type, fields);
    const setup = keepCredential ? await withStoredCredential(context, connection, given) : given;
    if (keepCredential) await protectRestrictedRoutes(context, connection, given);
    if (signIn) await ownGrant(context.db, context.actor, signIn, setup.prepared.origin);
    const keptGrantId = keepCredential ? await storedGrantId(context.db, connection) : undefined;
    const proof = await proveSetup(context, setup, signIn ?? keptGrantId, connection);
    const report = await changeGrantOf(context, slug, async (transaction) => {
      const current = await findConnection(transaction.db, slug);
      if (current.id !== connection.id)
        throw new PermitryError('conflict', 'The connection was just deleted.');
      const replaced = await replaceSetup(context, transaction, current, setup);
      if (signIn) await attachGrant(transaction, context.actor, replaced, signIn);
      else if (!keepCredential)
        await transaction.db.grant.deleteMany({ where: { connectionId: current.id } });
      return { slug, ...(await applyProof(context, transaction, replaced, proof)) };
    });
    await inferAccess(context, connection.id);
    return { ...report, warning: proof.warning };
  },
});
