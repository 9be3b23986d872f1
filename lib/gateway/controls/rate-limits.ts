import type { Database } from '@/lib/platform/database/types';
import { slidingCount } from '@/lib/platform/sliding-count';
import type { Controls } from '@/lib/rules/controls';
import { PermitryError } from '@/lib/rules/errors';

const MINUTE_SECONDS = 60;
const countCall = slidingCount({ name: 'RateWindow', key: 'subjectId', ends: 'endsAt' });

interface Limited {
  id: string;
  controls: Controls | null;
}

/** Calls in any 60 seconds, counted in the database so that replicas share one count. */
export class RateLimits {
  /** So that a flood of refused calls makes no query. A changed limit is a new object, which starts afresh. */
  readonly #fullUntil = new WeakMap<Controls, number>();

  constructor(private readonly database: Database) {}

  async count(subject: Limited | undefined, name: string): Promise<void> {
    const controls = subject?.controls;
    if (!subject || !controls?.callsPerMinute) return;
    let leftMs = (this.#fullUntil.get(controls) ?? 0) - Date.now();
    if (leftMs <= 0) {
      const allowance = { most: controls.callsPerMinute, seconds: MINUTE_SECONDS };
      const waitMs = await countCall(this.database.pool, subject.id, allowance);
      if (waitMs === undefined) return;
      leftMs = waitMs;
      this.#fullUntil.set(controls, Date.now() + leftMs);
    }
    const retryAfterSeconds = Math.ceil(leftMs / 1000);
    throw new PermitryError(
      'rate_limited',
      `${name} has reached its limit of ${controls.callsPerMinute} a minute, so the call was not sent. Try again in ${retryAfterSeconds} s.`,
      { retryAfterSeconds },
    );
  }
}
