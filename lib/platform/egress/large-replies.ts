import { setImmediate as afterThisTurn } from 'node:timers/promises';
import type { Dispatcher } from 'undici';
import { INLINE_LENGTH, jobsOf } from '../aside/jobs';
import { pace } from '../aside/pace';
import { Turns } from '../turns';

export const LARGE_REPLY_BYTES = INLINE_LENGTH;
const AT_ONCE_FROM_ONE_ORIGIN = 4;

const turns = new Turns(AT_ONCE_FROM_ONE_ORIGIN);

export interface Download {
  leave(): void;
}

/** For a reply that has grown large: the rest of it stays with its sender until the turn begins. */
export function downloadInTurn(origin: string, controller: Dispatcher.DispatchController): Download {
  const turn = turns.take(origin);
  let hasLeft = false;
  if (turn.begins) {
    controller.pause();
    void turn.begins.then(() => hasLeft || controller.resume());
  }
  // Downloading is faster than reading, so the turn lasts until the reply has been read.
  async function leaveOnceRead() {
    await afterThisTurn();
    await pace();
    await jobsOf(origin);
    turn.leave();
  }
  return {
    leave() {
      hasLeft = true;
      void leaveOnceRead();
    },
  };
}
