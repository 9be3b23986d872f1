import { restClient } from '@/testing/rest-client';
import { ADMIN, expect, expectAccessible, open, screenshots, signIn, test } from './support';
import { inspect } from './support/journey';

const PASSWORD = 'correct horse battery';

async function takeSecret(page) {
  const secret = await page.getByTestId('secret').innerText();
  await page.getByRole('button', { name: 'Done' }).click();
  return secret.trim();
}

test('an invited person joins, and a lower role or removal applies on their next request', async ({
  page,
  product,
  visitor,
}) => {
  const email = 'invited@example.com';
  await open(page, '/people');
  await page.getByRole('button', { name: 'Invite' }).click();
  await page.getByLabel('Email').fill('Invited@Example.com');
  await page.getByLabel('Role', { exact: true }).selectOption('admin');
  await screenshots(page, 'invite');
  await page.getByRole('button', { name: 'Make the link' }).click();
  await expect(page.getByTestId('secret')).toBeVisible();
  await expectAccessible(page);
  await page.keyboard.press('Escape');
  await expect(page.getByText('You have not copied it')).toBeVisible();
  const link = await takeSecret(page);
  await expect(page.getByRole('table', { name: 'Open invitations' })).toContainText(email);
  await expect(page.getByRole('button', { name: 'Invite' })).toBeFocused();
  await screenshots(page, 'people');

  await open(visitor, link);
  await visitor.getByLabel('Name').fill('<b>Invited</b>');
  await visitor.getByLabel('Password').fill('too short');
  await visitor.getByRole('button', { name: 'Join' }).click();
  await expect(visitor.getByText('Use 12 characters or more')).toBeVisible();
  await screenshots(visitor, 'join');
  await visitor.getByLabel('Password').fill(PASSWORD);
  await visitor.getByRole('button', { name: 'Join' }).click();
  await visitor.getByRole('link', { name: 'Settings', exact: true }).click();
  await expect(visitor.getByRole('switch', { name: 'Automatic consent' })).toBeChecked();

  await open(page, '/people');
  await expect(page.getByText('<b>Invited</b>')).toBeVisible();
  await expectAccessible(page);
  await page.getByLabel(`Role of ${email}`).selectOption('viewer');
  await page.getByRole('button', { name: 'Change role' }).click();
  await expect(page.getByText('Role changed')).toBeVisible();
  await visitor.getByRole('switch', { name: 'Automatic consent' }).click();
  await expect(visitor.getByText('This needs the admin role')).toBeVisible();
  expect(await product.api('GET', '/settings')).toMatchObject({ automaticConsent: true });
  await visitor.reload();
  await expect(visitor.getByText('Your role does not open this page')).toBeVisible();

  await page.getByRole('button', { name: `Actions for ${email}` }).click();
  await page.getByRole('menuitem', { name: 'Remove' }).click();
  await page.getByRole('button', { name: 'Remove' }).click();
  await expect(page.getByText(email)).toBeHidden();
  await visitor.goto(`${product.url}/people`);
  await expect(visitor.getByRole('heading', { name: 'Sign in' })).toBeVisible();
  await visitor.goto(link);
  await expect(visitor.getByText('This link has been used or has expired')).toBeVisible();
});

test('a person signs in, makes a key, changes their password and signs out', async ({
  page,
  product,
  visitor,
}) => {
  const email = 'account@example.com';
  const { link } = await product.api('POST', '/invitations', { email, role: 'operator' });
  const token = new URL(link).searchParams.get('token');
  await product.api('POST', '/links/redeem', { token, name: 'Operator', password: PASSWORD });

  await open(visitor, `${product.url}/account`);
  await signIn(visitor, email, 'not the password');
  await expect(visitor.getByText('That email and password do not match')).toBeVisible();
  await inspect(visitor, 'sign-in');
  await signIn(visitor, email, PASSWORD);
  await visitor.getByRole('button', { name: 'New API key' }).click();
  await visitor.getByLabel('Name').fill('Deploy script');
  await visitor.getByRole('button', { name: 'Make the key' }).click();
  await visitor.getByRole('button', { name: 'Copy' }).click();
  const key = await takeSecret(visitor);
  expect(await visitor.evaluate(() => navigator.clipboard.readText())).toBe(key);
  expect(await restClient(product.url, key).ok('GET', '/me')).toMatchObject({ email, role: 'operator' });
  await expect(visitor.getByRole('table', { name: 'API keys' })).toContainText('Deploy script');
  await inspect(visitor, 'account');

  const canRead = async (cookies) => {
    await page.context().addCookies(cookies);
    return (await (await page.request.get('/studio/query/getMe')).json()).ok;
  };
  const before = await visitor.context().cookies();
  expect(await canRead(before)).toBe(true);
  await visitor.getByLabel('Current password').fill(PASSWORD);
  await visitor.getByLabel('New password').fill('a different passphrase');
  await visitor.getByRole('button', { name: 'Change password' }).click();
  await expect(visitor.getByText('Password changed')).toBeVisible();
  expect(await canRead(before)).toBe(false);

  const after = await visitor.context().cookies();
  expect(await canRead(after)).toBe(true);
  await visitor.getByRole('button', { name: 'Account: Operator' }).click();
  await visitor.getByRole('menuitem', { name: 'Sign out' }).click();
  await expect(visitor.getByRole('heading', { name: 'Sign in' })).toBeVisible();
  expect(await canRead(after)).toBe(false);
});

test('settings: a private host is allowed and removed, and the last admin stays', async ({ page }) => {
  await open(page, '/settings');
  await page.getByLabel('Allow another host').fill('10.0.0.0/8');
  await page.getByRole('button', { name: 'Allow' }).click();
  await expect(page.getByText('Ranges and wildcards cannot be allowed')).toBeVisible();
  await page.getByLabel('Allow another host').fill('https://Wiki.internal/mcp');
  await page.getByRole('button', { name: 'Allow' }).click();
  const row = page.getByRole('row', { name: /wiki\.internal:443/ });
  await expect(row).toContainText(ADMIN.email);
  await screenshots(page, 'settings');
  await page.emulateMedia({ colorScheme: 'dark' });
  await expect(page.locator('html')).toHaveClass(/dark/);
  await expectAccessible(page);
  await row.getByRole('button', { name: 'Remove' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Remove' }).click();
  await expect(page.getByText('is no longer allowed')).toBeVisible();
  await expect(row).toBeHidden();

  await page.getByRole('link', { name: 'People' }).click();
  await page.getByLabel(`Role of ${ADMIN.email}`).selectOption('operator');
  await page.getByRole('button', { name: 'Change role' }).click();
  await expect(page.getByText('is the last admin')).toBeVisible();
});
