import type { Cancellation } from '../cancellation';
import { oneAtATime } from '../one-at-a-time';
import { Turns } from '../turns';
import { runOnThread } from './thread';

/** Parsing or rewriting a longer text could hold up every other call. */
export const INLINE_LENGTH = 512 * 1024;

const THREADS = 3;
const MOST_WAITING_LENGTH = 256 * 1024 * 1024;
const MOST_WAIT_MS = 60_000;

const threads = new Turns(THREADS);
/** Each owner's jobs run one after another, so that no owner can take every thread. */
const lines = new Map<string, { jobs: number; length: number; inTurn: ReturnType<typeof oneAtATime> }>();

interface Terms {
  /** Whose doing the job is: a caller or an origin. */
  owner: string;
  /** How much text it holds while it waits. */
  length: number;
  cancellation?: Cancellation | undefined;
}

/**
 * Work that `<name>.worker.ts` does off the main thread. Only text and other small values should pass in or out,
 * since copying a large structure costs as much as parsing it. The output is undefined when the job was too costly.
 */
export function jobAside<Input, Output>(name: string, mostMs = 60_000) {
  async function run(input: Input, { cancellation }: Terms, askedAt: number): Promise<Output | undefined> {
    const turn = threads.take('all');
    try {
      await turn.begins;
      if (cancellation?.reason) throw cancellation.reason;
      if (Date.now() - askedAt > MOST_WAIT_MS) return undefined;
      const done = await runOnThread(name, input, mostMs);
      if (done?.fault !== undefined) throw new Error(done.fault);
      return done?.output as Output | undefined;
    } finally {
      turn.leave();
    }
  }

  return async (input: Input, terms: Terms): Promise<Output | undefined> => {
    const askedAt = Date.now();
    const line = lines.get(terms.owner) ?? { jobs: 0, length: 0, inTurn: oneAtATime() };
    if (line.length > MOST_WAITING_LENGTH) return undefined;
    line.length += terms.length;
    line.jobs++;
    lines.set(terms.owner, line);
    try {
      return await line.inTurn(() => run(input, terms, askedAt));
    } finally {
      line.length -= terms.length;
      if (--line.jobs === 0) lines.delete(terms.owner);
    }
  };
}

/** Resolves once the jobs that the owner has now are done. Undefined when it has none. */
export const jobsOf = (owner: string): Promise<unknown> | undefined => lines.get(owner)?.inTurn(() => {});
