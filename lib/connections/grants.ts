import { z } from 'zod';
import type { Connection, Grant } from '@/generated/prisma/client';
import type { Queries } from '@/lib/platform/database/types';
import { PermitryError } from '@/lib/rules/errors';
import type { Actor, Context, Transaction } from '@/lib/use-case/define';

export const signInInput = {
  signIn: z.uuid().optional().describe('The id of an OAuth sign-in that you began with POST /sign-ins.'),
};

/** A sign-in that this person began for this origin, and that no connection has taken yet. */
export async function ownGrant(db: Queries, { personId }: Actor, id: string, origin: string): Promise<Grant> {
  const grant = await db.grant.findFirst({ where: { id, personId, connectionId: null } });
  if (!grant)
    throw new PermitryError('not_found', 'That sign-in is too old, or was already used. Sign in again.');
  if (grant.origin !== origin) {
    throw new PermitryError(
      'invalid_input',
      `That sign-in is for ${grant.origin} and is never sent anywhere else. Sign in to ${origin}.`,
    );
  }
  if (grant.status !== 'active' && grant.status !== 'needs_client') {
    throw new PermitryError('conflict', grant.problem ?? 'That sign-in has not finished yet.');
  }
  return grant;
}

export async function storedGrantId(db: Queries, { id }: Connection): Promise<string | undefined> {
  return (await db.grant.findUnique({ where: { connectionId: id }, select: { id: true } }))?.id;
}

/** `change`, for work that may delete the connection's grant. Once that is committed, the grant is revoked. */
export async function changeGrantOf<T>(
  context: Context,
  slug: string,
  work: (transaction: Transaction) => Promise<T>,
): Promise<T> {
  const { result, dropped } = await context.change(async (transaction) => {
    const { grant } = transaction.db;
    const before = await grant.findFirst({ where: { connection: { slug } } });
    const result = await work(transaction);
    return { result, dropped: before && !(await grant.count({ where: { id: before.id } })) && before };
  });
  if (dropped) context.events.emit('grantDropped', dropped);
  return result;
}

/** Gives the grant to the connection, in place of any that it had. */
export async function attachGrant(
  { db, record }: Transaction,
  actor: Actor,
  connection: Connection,
  grantId: string,
): Promise<void> {
  const { id, name, origin } = connection;
  const { status } = await ownGrant(db, actor, grantId, origin);
  await db.grant.deleteMany({ where: { connectionId: id } });
  await db.grant.update({ where: { id: grantId }, data: { connectionId: id } });
  // Writing the connection raises the policy epoch, which is how every replica learns of the new grant.
  await db.connection.update({ where: { id }, data: { origin } });
  if (status === 'active')
    record({ action: 'connection.signed_in', summary: `signed in to ${name}`, connectionId: id });
}

/** Why each of these connections needs a sign-in, for those that do. It is stored, so it outlasts a restart. */
export async function signInProblems(db: Queries, ids: string[]) {
  const grants = await db.grant.findMany({
    where: { connectionId: { in: ids }, status: { not: 'active' } },
    select: { connectionId: true, problem: true, updatedAt: true },
  });
  return new Map(
    grants.map(({ connectionId, problem, updatedAt }) => [
      connectionId,
      {
        error: { code: 'needs_sign_in' as const, message: problem ?? 'Nobody has signed in yet.' },
        since: updatedAt,
      },
    ]),
  );
}
