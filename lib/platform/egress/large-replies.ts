import type { Dispatcher } from 'undici';
import { INLINE_LENGTH, jobsOf } from '../aside/jobs';
import { Turns } from '../turns';

export const LARGE_REPLY_BYTES = INLINE_LENGTH;
const AT_ONCE_FROM_ONE_ORIGIN = 4;

const turns = new Turns(AT_ONCE_FROM_ONE_ORIGIN);

export interface Download {
  leave(): void;
}

/**
 * For a reply that has grown large: the rest of it stays with its sender until its turn has begun and the origin's
 * earlier replies have been read.
 */
export function downloadInTurn(origin: string, controller: Dispatcher.DispatchController): Download {
  const turn = turns.take(origin);
  const ready = turn.begins?.then(() => jobsOf(origin)) ?? jobsOf(origin);
  let hasLeft = false;
  if (ready) {
    controller.pause();
    void ready.then(() => hasLeft || controller.resume());
  }
  return {
    leave() {
      hasLeft = true;
      turn.leave();
    },
  };
}
