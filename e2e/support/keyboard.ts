import type { Page } from '@playwright/test';

/** Runs in the page. It looks at where each Tab lands, until the focus leaves the page or comes round again. */
function watchTabs() {
  const scope = [...document.querySelectorAll('[role=dialog]')].at(-1) ?? document.body;
  const nameOf = (element) =>
    `${element.localName} "${(element.ariaLabel ?? element.labels?.[0]?.innerText ?? element.innerText).slice(0, 50)}"`;
  const controls = [
    ...scope.querySelectorAll('a[href], button, input, select, textarea, summary, [contenteditable=true]'),
  ].filter(
    (control) =>
      control.checkVisibility({ visibilityProperty: true }) &&
      // The arrow keys reach the rest of a group of tabs or choices.
      !control.matches(
        ':disabled, [aria-hidden=true], [role=tab][aria-selected=false], [role=radio][aria-checked=false]',
      ),
  );
  const outlined = (element, pseudo?) => {
    const { outlineStyle, outlineWidth } = getComputedStyle(element, pseudo);
    return outlineStyle !== 'none' && parseFloat(outlineWidth) > 0;
  };
  const hasRing = (element) =>
    outlined(element, '::after') || outlined(element) || inRing(element.parentElement);
  const inRing = (element) => element && (outlined(element) || inRing(element.parentElement));
  const inView = (element) =>
    [...element.getClientRects()].some(({ left, right, top, bottom }) => {
      const middle = (from, to, most) => (Math.max(from, 0) + Math.min(to, most)) / 2;
      return element.contains(
        document.elementFromPoint(middle(left, right, innerWidth), middle(top, bottom, innerHeight)),
      );
    });

  const stops = [];
  const problems = [];
  let repeats = 0;
  function finish() {
    const missed = controls.filter((control) => control.isConnected && !stops.includes(control));
    return [...problems, ...missed.map((control) => `${nameOf(control)} is not reached`)];
  }
  window.afterTab = () => {
    const [now, before] = [document.activeElement, stops.at(-1)];
    // A date has several parts, each with a Tab of its own.
    if (now === before && stops.length > 1)
      return ++repeats < 10 ? undefined : [`${nameOf(now)} keeps the focus`];
    repeats = 0;
    if (now === document.body) return undefined;
    if (stops.includes(now)) return finish();
    if (!scope.contains(now)) problems.push(`${nameOf(now)} is outside the dialog`);
    if (now.tabIndex > 0) problems.push(`${nameOf(now)} jumps the order`);
    if (!hasRing(now)) problems.push(`${nameOf(now)} shows no focus ring`);
    if (!inView(now)) problems.push(`${nameOf(now)} is hidden when it has the focus`);
    stops.push(now);
    return undefined;
  };
}

const MOST_TABS = 1000;

/** Tabs once round the page, or round the open dialog, and gives what a keyboard user would stumble on. */
export async function keyboardProblems(page: Page): Promise<string[]> {
  await page.evaluate(watchTabs);
  for (let tab = 0; tab < MOST_TABS; tab++) {
    await page.keyboard.press('Tab');
    const problems = await page.evaluate(() => window.afterTab());
    if (problems) return problems;
  }
  return ['Tab never comes round'];
}
