import { getHeapStatistics } from 'node:v8';
import { parentPort } from 'node:worker_threads';
import { messageOf } from '@/lib/rules/errors';

/** With neither an output nor a fault, the job overflowed the stack. */
export interface Done {
  output?: unknown;
  fault?: string;
  heldBytes: number;
}

/** The whole body of a worker that `jobAside` runs. */
export function serveJobs<Input>(work: (input: Input) => unknown): void {
  async function outcomeOf(input: Input) {
    try {
      return { output: await work(input) };
    } catch (error) {
      return error instanceof RangeError ? {} : { fault: messageOf(error) };
    }
  }
  async function answer(input: Input) {
    const outcome = await outcomeOf(input);
    const heap = getHeapStatistics();
    const done: Done = { ...outcome, heldBytes: heap.total_heap_size + heap.external_memory };
    parentPort?.postMessage(done);
  }
  parentPort?.on('message', (input: Input) => void answer(input));
}
