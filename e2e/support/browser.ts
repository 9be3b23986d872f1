import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from '@playwright/test';

/** The tests' browser finds this machine under it, but treats it as any other host on plain http. */
export const LAN_NAME = 'studio.test';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];

/** The browser named by `PERMITRY_TEST_BROWSER`, one on the PATH, or Playwright's own. */
export function browserPath(): string {
  const folders = process.env.PATH?.split(delimiter) ?? [];
  const onPath = NAMES.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  return process.env.PERMITRY_TEST_BROWSER ?? onPath ?? chromium.executablePath();
}

export function ensureBrowser(): void {
  if (!existsSync(browserPath()) && !process.env.PERMITRY_TEST_BROWSER) {
    const install = ['node_modules/@playwright/test/cli.js', 'install', '--no-shell', 'chromium'];
    spawnSync(process.execPath, install, { stdio: 'inherit' });
  }
  if (existsSync(browserPath())) return;
  throw new Error(
    `The browser tests found no browser at ${browserPath()}. Install Chromium (on Debian: sudo apt-get install chromium), ` +
      'or set PERMITRY_TEST_BROWSER to the path of Chrome or Chromium.',
  );
}
