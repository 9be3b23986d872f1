import { COMMANDS } from '@/components/shell/navigation';
import { expect, expectAccessible, open, screenshots, test } from './support';
import { keyboardProblems } from './support/keyboard';

test('the command palette finds pages, agents and a pasted call id by keyboard', async ({
  page,
  product,
}) => {
  const { slug } = await product.api('POST', '/agents', { name: 'Palette finder' });
  await open(page, '/people');
  await page.keyboard.press('Control+k');
  await expect(page.getByRole('option', { name: 'New connection' })).toBeVisible();
  await screenshots(page, 'palette');
  await page.keyboard.type('palette f');
  await expect(page.getByRole('option', { name: 'Palette finder', selected: true })).toBeVisible();
  await expectAccessible(page);
  await page.keyboard.press('Enter');
  await expect(page).toHaveURL(`/agents/${slug}`);

  const id = '019a1b2c-3d4e-7f00-8a00-0123456789ab';
  await page.getByRole('button', { name: 'Go to…' }).click();
  await page.getByRole('combobox', { name: 'Search' }).fill(`The call was refused (call ${id}).`);
  await page.getByRole('option', { name: `Open call ${id}` }).click();
  await expect(page).toHaveURL(`/activity?call=${id}`);

  await page.getByRole('button', { name: 'Close' }).click();
  await page.keyboard.press('Control+k');
  await expect(page.getByRole('group', { name: 'Recent' }).getByRole('option')).toHaveText([
    'Palette finder',
  ]);
});

test('every action in the palette leads to a page, and a missing record is a 404', async ({ page }) => {
  for (const { href } of COMMANDS) {
    expect((await page.request.get(href)).status(), href).toBe(200);
  }
  expect((await page.goto('/agents/no-such-agent')).status()).toBe(404);
  await expect(page.getByRole('heading', { name: 'There is nothing at this address' })).toBeVisible();
});

test('a page runs only the scripts that the server gave it', async ({ page }) => {
  const blocked = [];
  page.on(
    'console',
    (message) => message.text().includes('Content Security Policy') && blocked.push(message.text()),
  );
  await open(page, '/people');
  expect(blocked).toEqual([]);

  await page.evaluate(() =>
    document.body.insertAdjacentHTML('beforeend', '<img src="data:," onerror="document.title = 1">'),
  );
  await expect.poll(() => blocked.length).toBe(1);
  await expect(page).toHaveTitle('People · Permitry');

  const [first, second] = [
    (await page.request.get('/people')).headers(),
    (await page.request.get('/people')).headers(),
  ];
  expect(first['content-security-policy']).toContain("frame-ancestors 'none'");
  expect(first['content-security-policy']).not.toBe(second['content-security-policy']);
});

test("the Studio's own routes need a session, and change nothing for a link or a plain form", async ({
  page,
  product,
  visitor,
}) => {
  const input = JSON.stringify({ host: 'unwanted.internal' });
  const byLink = await page.request.get('/studio/query/allowHost', { params: { input } });
  expect(await byLink.json()).toMatchObject({ error: { code: 'method_not_allowed' } });
  const byForm = await page.request.post('/studio/stream/allowHost', {
    data: input,
    headers: { 'content-type': 'text/plain' },
  });
  expect(await byForm.text()).toContain('unsupported_media_type');
  const signedOut = await visitor.request.post(`${product.url}/studio/stream/allowHost`, {
    data: JSON.parse(input),
  });
  expect(await signedOut.text()).toContain('unauthorized');
  expect(JSON.stringify(await product.api('GET', '/allowed-hosts'))).not.toContain('unwanted');

  const signedIn = await page.request.post('/studio/stream/getMe', { data: {} });
  expect(await signedIn.text()).toContain('"role":"admin"');
});

test('the manual is found from the palette, its links work, and it needs a session', async ({
  page,
  product,
  visitor,
}) => {
  await open(page, '/manual');
  await page.getByRole('main').locator('a[href="/manual/stackone"]').first().click();
  await expect(page).toHaveTitle(/StackOne/);
  await page.getByRole('main').locator('a[href$="#what-has-not-been-tried"]').first().click();
  await expect(page.getByRole('heading', { name: 'What has not been tried' })).toBeInViewport();

  await page.keyboard.press('Control+k');
  await page.keyboard.type('ask each time');
  await page.getByRole('group', { name: 'Manual' }).getByRole('option', { name: 'Controls' }).click();
  await expect(page).toHaveURL('/manual/controls');

  await visitor.goto(`${product.url}/manual/controls`);
  await expect(visitor).toHaveURL(/sign-in/);
});

test('a table sorts by keyboard, and keeps its order in the address', async ({ page, product }) => {
  for (const name of ['Sorted 10', 'Sorted 9']) await product.api('POST', '/agents', { name });
  await open(page, '/agents?search=Sorted');
  const header = page.getByRole('columnheader', { name: 'Agent' });
  const names = page.getByRole('table').getByRole('link');
  await expect(names).toHaveText(['Sorted 10', 'Sorted 9']);
  await header.getByRole('button').press('Enter');
  await expect(header).toHaveAttribute('aria-sort', 'ascending');
  await expect(names).toHaveText(['Sorted 9', 'Sorted 10']);
  await page.keyboard.press('Space');
  await expect(page).toHaveURL(/sort=-agent/);
  await page.reload();
  await expect(header).toHaveAttribute('aria-sort', 'descending');
  await expect(names).toHaveText(['Sorted 10', 'Sorted 9']);
});

test('a dialog holds the focus and gives it back, and its disabled button says why', async ({
  page,
  product,
}) => {
  const { slug } = await product.api('POST', '/agents', { name: 'Kept' });
  await open(page, `/agents/${slug}/settings`);
  const opener = page.getByRole('main').getByRole('button', { name: 'Delete agent' });
  const confirm = page.getByRole('dialog').getByRole('button', { name: 'Delete agent' });
  await opener.press('Enter');
  await confirm.press('Enter');
  await expect(confirm).toHaveAccessibleDescription(`Type ${slug} first.`);
  expect(await keyboardProblems(page)).toEqual([]);
  await page.getByRole('button', { name: 'Cancel' }).press('Enter');
  await expect(opener).toBeFocused();
  expect(await product.api('GET', `/agents/${slug}`)).toMatchObject({ slug });
});

test('a page says when its live reads stop being answered, and recovers by itself', async ({
  page,
  product,
}) => {
  await product.api('POST', '/connections', { type: 'knowledge', name: 'Outlasts an outage' });
  await page.route('**/studio/query/**', (route) => route.abort());
  await open(page, '/connections');
  const notice = page.getByText('Permitry is not answering');
  await expect(notice).toBeVisible();
  await page.unrouteAll();
  await expect(notice).toBeHidden();
});
