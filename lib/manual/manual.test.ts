import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { manualFileOf, manualHref } from '@/lib/rules/manual';
import { PAGES } from '@/testing/manual/pages';
import { getManualPage, listManualPages } from '.';
import { pageNames } from './pages';

test.each([
  ['agents.md#keys', 'controls', '/manual/agents#keys'],
  ['#pauses', 'controls', '/manual/controls#pauses'],
  ['../README.md#limits', 'oauth', '/manual/readme#limits'],
  ['docs/security.md', 'security-policy', '/manual/security'],
  ['../SECURITY.md', 'security', '/manual/security-policy'],
  ['https://example.com/a.md', 'oauth', 'https://example.com/a.md'],
  ['LICENSE', 'readme', undefined],
  ['javascript:alert(1)', 'readme', undefined],
  ['//example.com/README.md', 'readme', undefined],
])('the link %s on the page %s leads to %s', (link, page, href) => {
  expect(manualHref(link, page)).toBe(href);
});

test('a page is read by its name, and no other file is', async () => {
  expect(await getManualPage.run({}, { name: 'controls' })).toMatchObject({ title: 'Controls' });
  for (const name of ['../README', 'no-such-page', 'studio.png', ''])
    await expect(getManualPage.run({}, { name })).rejects.toMatchObject({ code: 'not_found' });
});

test('a search finds words in the text, and puts a match in the title first', async () => {
  const found = async (search) => (await listManualPages.run({}, { search })).items.map(({ name }) => name);
  expect((await found('  STACKONE '))[0]).toBe('stackone');
  expect(await found('ask each time')).toContain('controls');
  expect(await found('words that no page has')).toEqual([]);
  expect(await found('')).toHaveLength(PAGES.length);
});

test('each link from the Studio into the manual leads to a page and a heading', async () => {
  const links = ['app', 'components']
    .flatMap((folder) => readdirSync(folder, { recursive: true }).map((file) => join(folder, file)))
    .filter((file) => file.endsWith('.tsx'))
    .flatMap((file) => [...readFileSync(file, 'utf8').matchAll(/(?: manual="|"\/manual\/)([\w#-]+)"/g)])
    .map(([, link]) => link);
  const targets = (await pageNames()).flatMap((name) => [
    name,
    ...PAGES.find(({ path }) => path === join(manualFileOf(name))).anchors.map(
      (anchor) => `${name}#${anchor}`,
    ),
  ]);
  expect(links.length).toBeGreaterThan(10);
  expect(links.filter((link) => !targets.includes(link))).toEqual([]);
});
