import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { workerPath } from '../paths';
import type { Done } from './serve';

const HEAP_MB = 768;
/** A thread that has grown past this is ended after its job, which gives the memory back at once. */
const KEPT_BYTES = 128 * 1024 * 1024;
const KEPT_MS = 30_000;

const idle = new Map<string, { worker: Worker; timer: NodeJS.Timeout }>();

function take(name: string): Worker {
  const kept = idle.get(name);
  idle.delete(name);
  clearTimeout(kept?.timer);
  kept?.worker.ref();
  return (
    kept?.worker ??
    new Worker(workerPath(name), { resourceLimits: { maxOldGenerationSizeMb: HEAP_MB }, execArgv: [] })
  );
}

function keep(name: string, worker: Worker): void {
  worker.unref();
  idle.set(name, { worker, timer: setTimeout(() => void take(name).terminate(), KEPT_MS).unref() });
}

/** Has `<name>.worker.ts` do one job. Gives undefined when the job ran out of time or memory. */
export async function runOnThread(name: string, input: unknown, mostMs: number): Promise<Done | undefined> {
  const worker = take(name);
  let done: Done | undefined;
  try {
    worker.postMessage(input);
    [done] = (await once(worker, 'message', { signal: AbortSignal.timeout(mostMs) })) as [Done];
    return done;
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'ABORT_ERR' || code === 'ERR_WORKER_OUT_OF_MEMORY') return undefined;
    throw error;
  } finally {
    if (done && done.heldBytes <= KEPT_BYTES && !idle.has(name)) keep(name, worker);
    // It may still run out of memory while it ends.
    else await worker.on('error', () => {}).terminate();
  }
}
