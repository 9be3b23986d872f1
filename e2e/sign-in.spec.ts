import { startProtectedServer } from '@/testing/oauth';
import { SCOPE, startOidcProvider } from '@/testing/oidc-provider';
import { restClient } from '@/testing/rest-client';
import { expect, open, screenshots, test } from './support';
import { inspect, press } from './support/journey';

async function protectedServer(options) {
  const provider = await startOidcProvider(options);
  const server = await startProtectedServer(provider, {
    challenge: (origin) =>
      `Bearer scope="${SCOPE}", resource_metadata="${origin}/.well-known/oauth-protected-resource/team/mcp"`,
  });
  return { provider, server, close: () => Promise.all([provider.close(), server.close()]) };
}

async function answerProvider(page, begin, answer) {
  const [popup] = await Promise.all([page.context().waitForEvent('page'), begin()]);
  await popup.getByRole('link', { name: answer }).click();
  return popup;
}

async function agentFor(product, slug) {
  const admin = restClient(product.url, product.adminKey);
  const { echo } = await admin.operationsOf(slug);
  const agent = await admin.agentWith([echo]);
  return async (count) => {
    const replies = await Promise.all(Array.from({ length: count }, () => agent.call(echo.toolName)));
    return [...new Set(replies.map(({ status }) => status))];
  };
}

test('sign-in by dynamic registration lasts across expiry and rotation', async ({ page, product }) => {
  const { provider, server, close } = await protectedServer({ accessSeconds: 3 });
  await open(page, '/connections/new?type=mcp');
  await page.getByLabel('Address', { exact: true }).fill(server.url);

  await press(page, 'Check this address');
  await expect(page.getByText('Sign in, or if your vendor gave you a key')).toBeVisible();
  const denied = await answerProvider(page, () => press(page, 'Sign in to this server'), 'Deny');
  await expect(page.getByText('Access was denied at the provider')).toBeVisible();
  await screenshots(page, 'sign-in-denied');
  await screenshots(denied, 'sign-in-callback');
  await denied.close();

  const allowed = await answerProvider(page, () => press(page, 'Sign in'), 'Allow');
  await expect(page.getByRole('heading', { name: 'What it can do' })).toBeVisible();
  await expect.poll(() => allowed.isClosed()).toBe(true);
  await page.getByLabel('Name', { exact: true }).fill('Registered');
  await press(page, 'Add it');
  await page.waitForURL('**/connections/registered');

  const calls = await agentFor(product, 'registered');
  expect(await calls(1)).toEqual([200]);
  // The next token outlasts the test, so the count is exact however slow the machine is.
  await expect.poll(() => Date.now() > provider.expiresAt, { timeout: 10_000 }).toBe(true);
  provider.accessSeconds = 3600;
  const before = provider.refreshes;
  expect([await calls(50), provider.refreshes - before]).toEqual([[200], 1]);
  await provider.revokeAccessTokens();
  expect([await calls(50), provider.refreshes - before]).toEqual([[200], 2]);

  await provider.revokeEverything();
  expect(await calls(1)).toEqual([502]);
  await open(page, '/');
  await page
    .getByRole('listitem')
    .filter({ hasText: 'Registered' })
    .getByRole('link', { name: 'Sign in' })
    .click();
  await expect(page.locator('form').getByText('The provider has ended the sign-in')).toBeVisible();
  await screenshots(page, 'sign-in-ended');
  await answerProvider(page, () => press(page, 'Sign in again'), 'Allow');
  await expect(page.getByText('Healthy')).toBeVisible();
  expect(await calls(1)).toEqual([200]);
  await close();
});

test('sign-in with a typed client ID, from Overview and past a pop-up blocker', async ({ page, product }) => {
  const client = {
    client_id: 'permitry-studio',
    client_secret: 'cs_3e8b-41d7.a90f',
    redirect_uris: [`${product.url}/oauth/callback`],
    grant_types: ['authorization_code', 'refresh_token'],
  };
  const { provider, server, close } = await protectedServer({ registration: false, clients: [client] });
  await page.addInitScript(() => void (window.open = () => null));
  await open(page, '/connections/new?type=mcp');
  await page.getByLabel('Address', { exact: true }).fill(server.url);
  await press(page, 'Sign in');
  await expect(page.getByText('This provider needs a client ID')).toBeVisible();
  await page.getByLabel('Name', { exact: true }).fill('Typed client');
  await screenshots(page, 'sign-in-needs-client');
  await press(page, 'Add it');
  await page.waitForURL('**/connections/typed-client');

  await expect(page.getByText('Needs sign-in').first()).toBeVisible();
  await expect(page.getByText(client.redirect_uris[0])).toBeVisible();
  await page.getByLabel('Client ID').fill(client.client_id);
  await page.getByLabel('Client secret').fill(client.client_secret);
  await page.keyboard.press('Enter');
  await expect(page.getByText('Your browser blocked the sign-in window')).toBeVisible();
  await inspect(page, 'sign-in-blocked');
  await answerProvider(
    page,
    () => page.getByRole('link', { name: 'Open the sign-in page' }).click(),
    'Allow',
  );
  await expect(page.getByText('Healthy')).toBeVisible();
  await screenshots(page, 'sign-in-done');

  const calls = await agentFor(product, 'typed-client');
  await provider.revokeAccessTokens();
  expect([await calls(50), provider.refreshes, provider.registrations]).toEqual([[200], 1, 0]);
  await page.reload();
  expect(await page.content()).not.toContain(client.client_secret);
  await close();
});
