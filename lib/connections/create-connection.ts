import { z } from 'zod';
import { inferAccess } from '@/lib/models/infer-access';
import { MAX_TOOL_PREFIX } from '@/lib/rules/tool-names';
import { defineUseCase } from '@/lib/use-case/define';
import { connectionDescription, connectionName } from './find';
import { attachGrant, ownGrant, signInInput } from './grants';
import { applyProof, saveConnection } from './save';
import { proveSetup, readSetup, setupBytes, typeInput } from './setup';

export const newConnectionInput = z.looseObject({
  ...typeInput,
  ...signInInput,
  name: connectionName,
  description: connectionDescription.optional(),
  toolPrefix: z
    .string()
    .trim()
    .max(MAX_TOOL_PREFIX)
    .regex(/^[\w-]*$/, 'can hold only letters, digits, _ and -')
    .optional()
    .describe('Put before each tool name. It defaults to the slug, may be empty, and never changes.'),
});

export const createConnection = defineUseCase({
  summary: 'Test a setup, save it as a connection, and discover its operations, which arrive switched off.',
  route: 'POST /connections',
  role: 'operator',
  maxBytes: setupBytes,
  input: newConnectionInput,
  async run(context, { type, name, description, toolPrefix, signIn, ...fields }) {
    const setup = readSetup(type, fields);
    const grant = signIn
      ? await ownGrant(context.db, context.actor, signIn, setup.prepared.origin)
      : undefined;
    // Without a client nobody can sign in yet, so the connection is saved as needing sign-in.
    const proof = grant?.status === 'needs_client' ? undefined : await proveSetup(context, setup, signIn);
    const created = await context.change(async (transaction) => {
      const connection = await saveConnection(context, transaction, { name, description, toolPrefix }, setup);
      if (grant) await attachGrant(transaction, context.actor, connection, grant.id);
      const { added, setAside } = proof
        ? await applyProof(context, transaction, connection, proof)
        : { added: [], setAside: [] };
      return { id: connection.id, slug: connection.slug, operationCount: added.length, setAside };
    });
    await inferAccess(context, created.id);
    return { ...created, warning: proof?.warning ?? null };
  },
});
