/** What has had the focus and is still on the page, latest last. */
let visited: HTMLElement[] = [];

/** A menu's item is gone once it is chosen, so the button that opened the menu stands for it. */
function lastingPlaceOf(element: HTMLElement): HTMLElement {
  const trigger = element.closest('[role=menu]')?.getAttribute('aria-labelledby');
  return document.getElementById(trigger ?? '') ?? element;
}

function remember({ target }: FocusEvent): void {
  if (!(target instanceof HTMLElement)) return;
  const place = lastingPlaceOf(target);
  visited = [...visited.filter((element) => element.isConnected && element !== place), place];
}

/** Returns what stops the tracking. */
export function trackFocus(): () => void {
  document.addEventListener('focusin', remember);
  return () => document.removeEventListener('focusin', remember);
}

/**
 * For when a dialog has closed. Radix gives the focus back only to a trigger of its own, but a dialog may be opened
 * by a menu, by another dialog or by a row that it then deletes.
 */
export function returnFocus(): void {
  visited.findLast((element) => element.isConnected)?.focus({ preventScroll: true });
}
