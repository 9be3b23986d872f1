/** What has had the focus and is still on the page, latest last. */
let visited: HTMLElement[] = [];

/** A menu or a dialog can open without its button having had the focus: by the mouse, or from a link. */
function buttonBehind(element: HTMLElement): HTMLElement | null {
  const id = element.closest('[role=menu], [role=dialog]')?.id;
  return id ? document.querySelector(`[aria-controls="${CSS.escape(id)}"]`) : null;
}

function remember({ target }: FocusEvent): void {
  if (!(target instanceof HTMLElement)) return;
  const latest = [buttonBehind(target), target].filter((element) => element !== null);
  visited = [...visited.filter((element) => element.isConnected && !latest.includes(element)), ...latest];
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
