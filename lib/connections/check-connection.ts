import { z } from 'zod';
import { markingOf } from '@/lib/rules/access-ladder';
import { defineUseCase } from '@/lib/use-case/define';
import { findConnection, protectOrganisationModel, slugInput } from './find';
import { ownGrant, signInInput, storedGrantId } from './grants';
import { withStoredCredential } from './set-up-connection-again';
import { type Proof, proveSetup, readSetup, type ReadSetup, setupBytes, typeInput } from './setup';

/** What a setup can do, as the wizard shows it. */
function previewOf({ prepared }: ReadSetup, { discovery }: Proof) {
  return {
    address: prepared.address,
    systemName: discovery.systemName ?? null,
    operations: discovery.operations.map((definition) => ({
      name: definition.name,
      description: definition.description,
      ...markingOf(definition),
    })),
    setAside: discovery.setAside,
  };
}

export const checkConnection = defineUseCase({
  summary: 'Test a setup and list what it can do, without saving anything.',
  route: 'POST /connections/check',
  role: 'operator',
  maxBytes: setupBytes,
  input: z.looseObject({
    ...typeInput,
    ...signInInput,
    keepCredentialOf: slugInput.slug
      .optional()
      .describe("Use this connection's stored credential. Only for the same origin."),
    replaces: slugInput.slug
      .optional()
      .describe('The connection that this setup is meant for, whose reads can then prove the credential.'),
  }),
  async run(context, { type, signIn, keepCredentialOf, replaces, ...fields }) {
    const kept = keepCredentialOf ? await findConnection(context.db, keepCredentialOf) : undefined;
    if (kept) protectOrganisationModel(kept, context.actor);
    const given = readSetup(kept?.type ?? type, fields);
    const setup = kept ? await withStoredCredential(context, kept, given) : given;
    if (signIn) await ownGrant(context.db, context.actor, signIn, setup.prepared.origin);
    const grantId = signIn ?? (kept && (await storedGrantId(context.db, kept)));
    const replaced = kept ?? (replaces ? await findConnection(context.db, replaces) : undefined);
    const proof = await proveSetup(
      context,
      setup,
      grantId,
      replaced?.type === setup.connector.type ? replaced : undefined,
    );
    return { ...previewOf(setup, proof), warning: proof.warning };
  },
});
