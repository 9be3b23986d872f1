import { setImmediate as afterThisTurn, setTimeout as sleep } from 'node:timers/promises';

/** Work that is shorter than this earns no rest. */
const NOTICED_MS = 10;
const REST_PER_MS = 2;

let free: Promise<void> = Promise.resolve();

/**
 * Await this before long work that has to be done on the main thread. Such work goes one piece at a time, and rests
 * for twice as long as it took, so ordinary calls keep two thirds of the thread and wait for one piece at most.
 */
export function pace(): Promise<void> {
  const begins = free;
  free = begins.then(async () => {
    const began = performance.now();
    await afterThisTurn();
    const tookMs = performance.now() - began;
    if (tookMs > NOTICED_MS) await sleep(tookMs * REST_PER_MS);
  });
  return begins;
}
