import { takeLease } from '@/lib/platform/lease';
import { isPermitryError } from '@/lib/rules/errors';
import { systemContext } from '@/lib/use-case/run';
import type { BackgroundJob, Services } from '@/lib/use-case/services';
import type { Connector } from '@/lib/connectors/connector';
import { CONNECTORS } from '@/lib/connectors/registry';
import { rediscover } from './discovery';
import { knownReads } from './known-reads';

const SWEEP_MS = 60_000;
const AFTER_ANNOUNCEMENT_MS = 1000;
const AFTER_FAILURE_MS = 5 * 60_000;
const FIRST_PROBE_MS = 2000;
const LONGEST_PROBE_GAP_MS = 5 * 60_000;
/** A server that announces changes without end is read no more often than this. */
const DISCOVERY_GAP_MS = 5000;

/** Runs work after a delay, at most one piece per key at a time. */
class Timers {
  readonly #waiting = new Map<string, NodeJS.Timeout>();
  #stopped = false;

  constructor(private readonly services: Services) {}

  after(delayMs: number, key: string, work: () => Promise<void>): void {
    if (this.#stopped || this.#waiting.has(key)) return;
    const timer = setTimeout(() => {
      this.#waiting.delete(key);
      work().catch((err: unknown) => {
        // A system's failure is already on its connection, where people see it.
        if (!this.#stopped && !isPermitryError(err))
          this.services.log.warn({ err }, 'Background work on a connection failed');
      });
    }, delayMs);
    this.#waiting.set(key, timer.unref());
  }

  stop(): void {
    this.#stopped = true;
    this.#waiting.forEach(clearTimeout);
  }
}

/** The other types have no list to read, and testing one unasked may cost money, as a model does. */
const SELF_DESCRIBING = (CONNECTORS as readonly Connector[])
  .filter(({ registration }) => !registration)
  .map(({ type }) => type);
const IN_USE = { enabled: true, testedAt: { not: null } };

/** Discovers tools on a schedule and when a server announces a change: once across replicas. */
export const discoverInBackground: BackgroundJob = (services) => {
  const { db, events, config } = services;
  const timers = new Timers(services);

  function discoverAfter(delayMs: number, id: string, retry: boolean) {
    timers.after(delayMs, id, async () => {
      const connection = await db.connection.findFirst({ where: { id, ...IN_USE } });
      if (!connection) return;
      const running = await takeLease(db, `discovery:${id}`, 2 * config.limits.testMs);
      try {
        if (running && (await takeLease(db, `discovery-gap:${id}`, DISCOVERY_GAP_MS))) {
          await rediscover(systemContext(services), connection);
        } else if (retry) {
          // The other discovery may have read the list before this announcement.
          discoverAfter(AFTER_ANNOUNCEMENT_MS, id, true);
        }
      } finally {
        await running?.release();
      }
    });
  }

  async function sweep() {
    const gapMs = Math.min(SWEEP_MS, config.discoveryMs);
    timers.after(gapMs, 'sweep', sweep);
    const olderThan = (ms: number) => ({ lt: new Date(Date.now() - ms) });
    const overdue = [
      { discovery: null },
      { discovery: { at: olderThan(config.discoveryMs) } },
      { discovery: { problem: { not: null }, at: olderThan(AFTER_FAILURE_MS) } },
    ];
    const due = await db.connection.findMany({
      where: { ...IN_USE, type: { in: SELF_DESCRIBING }, OR: overdue },
      select: { id: true },
    });
    due.forEach(({ id }, index) => discoverAfter((index * gapMs) / due.length, id, false));
  }

  const onAnnouncement = (id: string) => discoverAfter(AFTER_ANNOUNCEMENT_MS, id, true);
  events.on('serverAnnouncedChange', onAnnouncement);
  timers.after(Math.min(SWEEP_MS, config.discoveryMs), 'sweep', sweep);
  return () => {
    events.off('serverAnnouncedChange', onAnnouncement);
    timers.stop();
  };
};

/** Tests a failing connection again, less and less often, so that its health recovers with no call. */
export const probeFailingConnections: BackgroundJob = (services) => {
  const { gateway, events } = services;
  const timers = new Timers(services);

  function probeAfter(delayMs: number, id: string) {
    timers.after(delayMs, id, async () => {
      const problem = gateway.problemOf(id);
      if (!problem) return;
      // A refused credential is tried rarely, so that the account is not locked.
      const refused = problem.error.code === 'upstream_unauthorized';
      try {
        const connection = await services.db.connection.findFirst({
          where: { id, enabled: true },
          select: { id: true, type: true },
        });
        if (connection) {
          const reads = await knownReads(services.db, connection);
          await gateway.withSession(id, (session, signal) => session.test(signal, reads));
        }
      } finally {
        probeAfter(refused ? LONGEST_PROBE_GAP_MS : Math.min(delayMs * 1.5, LONGEST_PROBE_GAP_MS), id);
      }
    });
  }

  const onHealth = (id: string, problem: unknown) => {
    if (problem) probeAfter(FIRST_PROBE_MS, id);
  };
  events.on('connectionHealthChanged', onHealth);
  return () => {
    events.off('connectionHealthChanged', onHealth);
    timers.stop();
  };
};
