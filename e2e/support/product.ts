import { randomBytes } from 'node:crypto';
import type { Browser, Page } from '@playwright/test';
import { freshDatabase } from '@/testing/database';
import { restClient } from '@/testing/rest-client';
import { spawnServer } from '@/testing/server-process';

export const ADMIN = { name: 'Admin', email: 'admin@example.com', password: 'a long test passphrase' };

/** The built product on a free port and an empty database. Nobody has signed in yet. */
export async function startProduct(env: Record<string, string> = {}, command?: string[]) {
  const database = await freshDatabase();
  const adminKey = randomBytes(32).toString('hex');
  const server = spawnServer(
    {
      ...database.env,
      PERMITRY_ADMIN_KEY: adminKey,
      PERMITRY_ALLOW_HOSTS: '127.0.0.1',
      ...env,
    },
    command,
  );
  const url = await server.ready();

  return {
    url,
    adminKey,
    env: database.env,
    output: server.output,
    firstAdminLink: () => server.printed(/first admin.*\s+(http\S+)\n/),
    /** Calls a path under `/api/v1` as the admin. It must succeed, and gives the JSON. */
    api: restClient(url, adminKey).ok,
    async stop() {
      await server.stop();
      await database.remove();
    },
  };
}

export type Product = Awaited<ReturnType<typeof startProduct>>;

/** Opens an address and waits until the page reacts to clicks. */
export async function open(page: Page, address: string): Promise<void> {
  await page.goto(address);
  await page.locator('body[data-hydrated]').waitFor();
}

/** Leaves the page signed in as the admin. */
export async function makeFirstAdmin(page: Page, product: Product): Promise<void> {
  await open(page, await product.firstAdminLink());
  await page.getByLabel('Name').fill(ADMIN.name);
  await page.getByLabel('Email').fill(ADMIN.email);
  await page.getByLabel('Password', { exact: true }).fill(ADMIN.password);
  await page.getByRole('button', { name: 'Create the admin' }).click();
  await page.waitForURL(`${product.url}/`);
}

export async function signIn(page: Page, email: string, password: string): Promise<void> {
  await page.getByLabel('Email').fill(email);
  await page.getByLabel('Password').fill(password);
  await page.getByRole('button', { name: 'Sign in' }).click();
}

export async function adminSession(browser: Browser, product: Product) {
  const page = await browser.newPage();
  await makeFirstAdmin(page, product);
  const session = await page.context().storageState();
  await page.close();
  return session;
}
