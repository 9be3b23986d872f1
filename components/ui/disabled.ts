import type { MouseEvent } from 'react';

export interface Explained {
  /** Disables the control and says why. It stays focusable, so the reason can be reached by keyboard. */
  disabledReason?: string | false | null;
}

/** The props of a control that can be reached and read, but does nothing. */
export const DISABLED = {
  'aria-disabled': true,
  onClick: (event: MouseEvent) => event.preventDefault(),
};
