import { repeatEvery } from '@/lib/platform/repeat';
import type { BackgroundJob } from '@/lib/use-case/services';

const EVERY_MS = 5 * 60_000;

/** Deletes expired approvals, with the arguments that they hold, and the counts of calls that have lapsed. */
export const sweepControls: BackgroundJob = ({ db, log }) => {
  async function sweep() {
    const now = new Date();
    await db.approval.deleteMany({ where: { expiresAt: { lte: now } } });
    await db.rateWindow.deleteMany({ where: { endsAt: { lt: new Date(now.getTime() - EVERY_MS) } } });
  }
  return repeatEvery(EVERY_MS, sweep, (err) => log.warn({ err }, 'Expired approvals were not deleted'));
};
