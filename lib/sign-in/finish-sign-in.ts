import { z } from 'zod';
import type { Grant } from '@/generated/prisma/client';
import { findConnection } from '@/lib/connections/find';
import { attachGrant, changeGrantOf } from '@/lib/connections/grants';
import { applyProof } from '@/lib/connections/save';
import { inferAccess } from '@/lib/models/infer-access';
import { openGrant, sealGrant } from '@/lib/platform/oauth/grant-store';
import type { Answer } from '@/lib/platform/oauth/authorization';
import { redirectUriAt } from '@/lib/platform/oauth/own-client';
import { isPermitryError, PermitryError } from '@/lib/rules/errors';
import { type Context, defineUseCase } from '@/lib/use-case/define';
import { hashState, reachOf } from './begin';
import { savedSetup } from './saved-setup';
import { isOverdue, TIMED_OUT } from './time-limit';

const parameter = (what: string) => z.string().max(8192).optional().describe(what);

export const finishSignIn = defineUseCase({
  summary: 'Finish an OAuth sign-in with what the provider sent to the redirect URI.',
  route: 'POST /sign-ins/finish',
  role: 'operator',
  peopleOnly: true,
  // Providers add parameters of their own.
  input: z.looseObject({
    state: z.string().max(200).describe('Works once, and only for the person who began.'),
    code: parameter('The authorization code.'),
    iss: parameter("The provider's issuer."),
    error: parameter('Why the provider refused.'),
    error_description: parameter('The same, in words.'),
  }),
  async run(context, { state, ...answer }) {
    const grant = await claim(context, state);
    try {
      if (isOverdue(grant, context.config.limits.signInMs)) throw new PermitryError('timeout', TIMED_OUT);
      await storeTokens(context, grant, answer);
      return {
        id: grant.id,
        slug: grant.renewsId ? await renewConnection(context, grant, grant.renewsId) : null,
      };
    } catch (error) {
      // The page that began the sign-in is waiting to hear.
      const problem = isPermitryError(error) ? error.message : 'The sign-in failed. Sign in again.';
      await context.db.grant.updateMany({
        where: { id: grant.id, connectionId: null },
        data: { status: 'failed', problem },
      });
      throw error;
    }
  },
});

async function claim({ db, actor }: Context, state: string): Promise<Grant> {
  const [grant] = await db.grant.updateManyAndReturn({
    where: { stateHash: hashState(state), personId: actor.personId },
    data: { stateHash: null },
  });
  if (grant) return grant;
  throw new PermitryError(
    'not_found',
    'This sign-in was already used, is too old, or was begun by someone else. Nothing was lost: begin it again in the Studio.',
  );
}

async function storeTokens(context: Context, grant: Grant, answer: Answer): Promise<void> {
  const { db, sealer, config } = context;
  const { codeIn } = await import('@/lib/platform/oauth/authorization');
  const { exchangeCode } = await import('@/lib/platform/oauth/tokens');
  const { client, ...secret } = openGrant(sealer, grant);
  if (!client) throw new PermitryError('conflict', 'This sign-in has no client. Enter a client ID.');
  const code = codeIn(answer, secret.provider);
  const signedIn = await exchangeCode(
    { ...secret, client },
    code,
    redirectUriAt(config.publicUrl),
    reachOf(context),
  );
  await db.grant.update({
    where: { id: grant.id },
    data: { status: 'active', sealedSecret: sealGrant(sealer, grant, signedIn) },
  });
}

/** Proves the new grant before it replaces the old. A connection that never passed its test gets its tools now. */
async function renewConnection(context: Context, grant: Grant, connectionId: string): Promise<string> {
  const gone = new PermitryError('conflict', 'The connection was deleted during the sign-in.');
  const found = await context.db.connection.findUnique({
    where: { id: connectionId },
    select: { slug: true },
  });
  if (!found) throw gone;
  const { connection, prepared } = await savedSetup(context, found.slug);
  const { type, origin, slug, testedAt } = connection;
  const discovery = await context.gateway.trySession(
    { type, ...prepared, grant: { id: grant.id, origin } },
    async (session, signal) => {
      await session.test(signal);
      return testedAt ? undefined : session.discover(signal);
    },
  );
  await changeGrantOf(context, slug, async (transaction) => {
    const current = await findConnection(transaction.db, slug);
    if (current.id !== connectionId) throw gone;
    await attachGrant(transaction, context.actor, current, grant.id);
    if (discovery) await applyProof(context, transaction, current, { discovery, source: 'discovered' });
  });
  if (discovery) await inferAccess(context, connectionId);
  return slug;
}
