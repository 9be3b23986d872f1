import { readdirSync } from 'node:fs';
import { ADMIN, expect, makeFirstAdmin, open, signIn, testAlone as test } from './support';
import { LAN_NAME } from './support/browser';
import { button, inspect } from './support/journey';
import { keyboardProblems } from './support/keyboard';
import { MARKUP, populate } from './support/populate';

/** Each page in app/ as its address, such as `/agents/[slug]`. */
const ROUTES = readdirSync('app', { recursive: true, encoding: 'utf8' })
  .map((file) => `/${file.replaceAll('\\', '/')}`)
  .filter((file) => file.endsWith('/page.tsx'))
  .map((file) => file.replace(/\/\(\w+\)|\/page\.tsx$/g, '') || '/');

/** A signed-in person is sent away from these. */
const FOR_VISITORS = ['/sign-in', '/join'];
const SHOW_THE_TOOL = ['/connections/[slug]', '/connections/[slug]/tools', '/agents/[slug]'];
/** Between them they hold each kind of control. `KEYBOARD=all` walks every page. */
const WALKED_BY_TAB = ['/connections/[slug]/tools', '/agents/[slug]', '/functions/[slug]'];

async function watchPolicy(page, violations) {
  await page.exposeFunction('reportViolation', (violation) => violations.push(violation));
  await page.addInitScript(() =>
    document.addEventListener('securitypolicyviolation', (event) =>
      window.reportViolation(`${location.pathname}: ${event.violatedDirective} ${event.blockedURI}`),
    ),
  );
}

async function check(page, name) {
  await expect(page.getByRole('status', { name: 'Loading' })).toHaveCount(0);
  await expect(page.getByText(/could not be shown|nothing at this address/)).toHaveCount(0);
  await expect(page.locator('[data-planted]')).toHaveCount(0);
  await inspect(page, name);
  const wide = page.viewportSize();
  await page.setViewportSize({ width: 390, height: 844 });
  await expect
    .poll(() => page.evaluate(() => document.documentElement.scrollWidth), 'fits a phone')
    .toBeLessThanOrEqual(390);
  const cutOff = await page
    .locator('main section, main [data-frame] > div')
    .evaluateAll((frames) =>
      frames
        .filter((frame) => frame.scrollWidth > frame.clientWidth + 1)
        .map((frame) => frame.innerText.slice(0, 80)),
    );
  expect(cutOff, 'cards and tables fit a phone').toEqual([]);
  await page.setViewportSize(wide);
}

test('every page is accessible, fits a phone, keeps to its content security policy and shows markup as text', async ({
  page,
  visitor,
  start,
}) => {
  test.slow();
  const product = await start();
  const violations = [];
  for (const each of [page, visitor]) await watchPolicy(each, violations);
  await makeFirstAdmin(page, product);
  // There a browser withholds some of its APIs, which it never does on 127.0.0.1.
  const studio = product.url.replace('127.0.0.1', LAN_NAME);
  await open(page, `${studio}/sign-in`);
  await signIn(page, ADMIN.email, ADMIN.password);
  await page.waitForURL(`${studio}/`);
  expect(await page.evaluate(() => isSecureContext)).toBe(false);
  const made = await populate(product);
  const slugs = {
    connections: made.connection,
    agents: made.agent,
    functions: made.function,
    manual: 'controls',
  };
  const addressOf = (route) => studio + route.replace(/\[\w+\]/, slugs[route.split('/')[1]]);

  expect(ROUTES).toEqual(expect.arrayContaining([...FOR_VISITORS, ...SHOW_THE_TOOL]));
  for (const route of ROUTES) {
    await test.step(route, async () => {
      const viewer = FOR_VISITORS.includes(route) ? visitor : page;
      await open(viewer, addressOf(route));
      expect(viewer.url()).toBe(addressOf(route));
      if (SHOW_THE_TOOL.includes(route)) await expect(page.getByRole('main')).toContainText(MARKUP);
      if (WALKED_BY_TAB.includes(route) || process.env.KEYBOARD === 'all')
        expect(await keyboardProblems(viewer)).toEqual([]);
      await check(viewer, `page${route.replace(/\W+/g, '-')}`);
    });
  }

  const dialog = page.getByRole('dialog');
  await test.step('a hostile schema and result', async () => {
    await open(page, `${addressOf('/connections/[slug]/tools')}?tool=${made.hostileId}`);
    await expect(dialog).toContainText(MARKUP);
    await check(page, 'hostile-about');
    await dialog.getByRole('tab', { name: 'Run' }).click();
    await button(dialog, 'Run this tool').click();
    await expect(dialog.getByRole('group', { name: 'Result' })).toContainText(MARKUP);
    await check(page, 'hostile-result');
  });

  await test.step('a refusal with hostile arguments is explained, and fixed where it is read', async () => {
    await open(page, `${studio}/activity?call=${made.refusedCallId}`);
    await expect(dialog).toContainText(MARKUP);
    await check(page, 'hostile-call');
    await button(dialog, 'Enable it').click();
    await expect(dialog).toContainText('Passes the checks now');
  });

  await test.step('the access review names pauses and narrowed arguments', async () => {
    await product.api('PATCH', '/controls', { writesPaused: true });
    await open(page, `${studio}/activity/access?agent=${made.agent}`);
    await expect(page.getByRole('row', { name: /send_message/ })).toContainText(
      /text must be one of.*every write in the organisation is paused/,
    );
  });

  expect(violations).toEqual([]);
  await test.step('markup that did get in would be stopped, and seen here', async () => {
    await page.evaluate((markup) => document.body.insertAdjacentHTML('beforeend', markup), MARKUP);
    await expect.poll(() => violations.join()).toContain('script-src');
  });
  await test.step('a control without a focus ring would be seen here', async () => {
    await open(visitor, addressOf('/sign-in'));
    await visitor.addStyleTag({ content: 'button { outline: none }' });
    expect(await keyboardProblems(visitor)).toEqual(['button "Sign in" shows no focus ring']);
  });
  await made.close();
});
