import type { Grant } from '@/generated/prisma/client';
import { oneAtATime } from '@/lib/platform/one-at-a-time';
import { repeatEvery } from '@/lib/platform/repeat';
import { isPermitryError } from '@/lib/rules/errors';
import { systemContext } from '@/lib/use-case/run';
import type { BackgroundJob } from '@/lib/use-case/services';
import { revokeGrant } from './revoke-grant';

const SWEEP_EVERY_MS = 10 * 60_000;
/** How long a person has between signing in and pressing Add it. */
const UNCLAIMED_MS = 60 * 60_000;

/** Records a grant's end in its connection's history, deletes the sign-ins that no connection took, and revokes what is dropped. */
export const keepSignIns: BackgroundJob = (services) => {
  const { db, events, log, config } = services;
  const inTurn = oneAtATime();
  const warn = (err: unknown) => log.warn({ err }, 'Sign-in upkeep failed');

  const onEnded = (connectionId: string, problem: string) =>
    void inTurn(() =>
      systemContext(services).change(async ({ db, record }) => {
        const connection = await db.connection.findUnique({
          where: { id: connectionId },
          select: { name: true },
        });
        const summary = `found that ${connection?.name ?? 'a deleted connection'} needs sign-in`;
        record({ action: 'connection.sign_in_ended', summary, connectionId, after: { problem } });
      }),
    ).catch(warn);
  const stopping = new AbortController();
  const revocations = new Set<Promise<unknown>>();
  const onDropped = (grant: Grant) => {
    const signal = AbortSignal.any([stopping.signal, AbortSignal.timeout(config.limits.testMs)]);
    const revocation = revokeGrant(services, grant, signal)
      .catch((error: unknown) => {
        const reason = isPermitryError(error) ? error.message : undefined;
        log.warn({ origin: grant.origin, reason }, 'A dropped sign-in could not be revoked at its provider');
      })
      .finally(() => revocations.delete(revocation));
    revocations.add(revocation);
  };
  const sweep = async () => {
    const before = new Date(Date.now() - config.limits.signInMs - UNCLAIMED_MS);
    const where = { connectionId: null, startedAt: { lt: before } };
    for (const grant of await db.grant.findMany({ where })) {
      const { count } = await db.grant.deleteMany({ where: { ...where, id: grant.id } });
      if (count > 0) onDropped(grant);
    }
  };

  events.on('signInEnded', onEnded);
  events.on('grantDropped', onDropped);
  const stopSweeping = repeatEvery(SWEEP_EVERY_MS, sweep, warn);
  return async () => {
    events.off('signInEnded', onEnded);
    events.off('grantDropped', onDropped);
    await inTurn(stopSweeping);
    stopping.abort();
    await Promise.all(revocations);
  };
};
