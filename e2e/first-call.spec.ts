import { exec } from 'node:child_process';
import { promisify } from 'node:util';
import { MCP_CLIENTS } from '@/testing/mcp-clients';
import { agentClient } from '@/testing/rest-client';
import { startServerEverything } from '@/testing/server-everything';
import { expect, makeFirstAdmin, open, testAlone as test } from './support';
import { button, inspect, row } from './support/journey';

const SECRET = 'planted-3f9a71c2d4e8';

test('from the first start to an agent’s call, and off again', async ({ page, start }) => {
  test.slow();
  const [product, everything] = await Promise.all([
    start({ PERMITRY_ALLOW_HOSTS: '' }),
    startServerEverything('streamableHttp'),
  ]);
  const link = (name) => page.getByRole('link', { name });

  const dialog = page.getByRole('dialog');
  await makeFirstAdmin(page, product);

  await test.step('connect the server', async () => {
    await link('Connections').first().click();
    await link('New connection').first().click();
    await link('I will set it up').click();
    await link('MCP server').click();
    await page
      .getByLabel('Paste what your vendor gave you')
      .fill(`claude mcp add --transport http everything ${everything.url} --header "X-Key: ${SECRET}"`);
    await button(page, 'Read it').click();
    await expect(page.getByLabel('Address', { exact: true })).toHaveValue(everything.url);
    await button(page, 'Check this address').click();
    await button(page, `Allow ${new URL(everything.url).host}`).click();
    await expect(page.getByRole('list', { name: 'Tools' })).toContainText('get-resource-reference');
    await button(page, 'Add it').click();
    await page.waitForURL('**/connections/everything');
  });

  await test.step('ready two tools', async () => {
    await page.getByRole('navigation', { name: 'Connection' }).getByRole('link', { name: 'Tools' }).click();
    for (const name of ['echo', 'get-resource-reference'])
      await page.getByLabel(`Enable ${name}`, { exact: true }).click();
    await page.getByLabel('Access for get-env').selectOption('write');
    await expect(row(page, 'get-env')).toContainText('Set by');

    await button(row(page, 'echo'), 'Run this tool').click();
    await dialog.getByLabel('message').fill(`the key is ${SECRET}`);
    await button(dialog, 'Run this tool').click();
    await expect(dialog.getByRole('group', { name: 'Result' })).toContainText('Echo: the key is [redacted]');
    await button(dialog, 'Close').click();
    await expect(row(page, 'echo').getByText('Tested', { exact: true })).toBeVisible();

    const reference = row(page, 'get-resource-reference');
    await button(reference, 'Write it').click();
    await reference.getByLabel('Description of resourceType').fill('Text or Blob.');
    await button(reference, 'Save descriptions').click();
    await expect(reference).not.toContainText('missing');
    for (const tool of [reference, row(page, 'echo')]) {
      await tool.getByLabel('Available to agents').click();
      await expect(tool.getByLabel('Available to agents')).toBeChecked();
    }
  });

  const key = await test.step('make an agent and its key', async () => {
    await button(page, 'New agent').click();
    await dialog.getByLabel('Name').fill('Assistant');
    await button(dialog, 'Make the agent').click();
    await expect(button(page, 'Save version')).toBeVisible();
    await inspect(page, 'agent-resources');
    await button(page, 'Save and activate').click();
    await expect(page.getByText('Version 1 active', { exact: true })).toBeVisible();
    await link('New key').click();
    await button(dialog, 'Make the key').click();
    const made = await page.getByTestId('secret').innerText();
    await expect(dialog.getByRole('tabpanel')).toContainText(
      `${product.url}/api/mcp --header "Authorization: Bearer ${made.trim()}"`,
    );
    await expect(dialog).toContainText('No call has arrived yet');
    await dialog.getByRole('tab', { name: 'curl' }).click();
    await promisify(exec)(await dialog.getByRole('tabpanel').locator('pre').innerText());
    await expect(dialog).toContainText(/Latest call.*everything_get-resource-reference Succeeded/);
    await inspect(page, 'agent-key');
    await button(dialog, 'Done').click();
    return made.trim();
  });

  const plain = agentClient(product.url, key);
  const clients = await Promise.all(Object.values(MCP_CLIENTS).map((connect) => connect(product.url, key)));
  const names = ['everything_echo', 'everything_get-resource-reference'];
  const echo = { name: names[0], arguments: { message: 'hello' } };
  expect((await plain.tools()).map(({ name }) => name)).toEqual(names);
  expect((await plain.call(echo.name, echo.arguments)).body.content[0].text).toBe('Echo: hello');
  for (const client of clients) {
    expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(names);
    expect((await client.callTool(echo)).content[0].text).toBe('Echo: hello');
  }

  await test.step('switching it off stops the very next call', async () => {
    await open(page, `${product.url}/connections/everything/tools`);
    const saved = page.waitForResponse((response) => response.request().method() === 'POST');
    await page.getByLabel('Enable echo', { exact: true }).click();
    await saved;
    expect((await plain.call(echo.name, echo.arguments)).body.error.check).toBe('lifecycle');
    for (const client of clients) expect((await client.callTool(echo)).isError).toBe(true);
  });

  await test.step('the five checks say why, and fix it', async () => {
    await open(page, `${product.url}/agents/assistant`);
    await page.getByRole('button', { name: 'Stopped by Lifecycle' }).click();
    await expect(button(dialog, 'Enable it')).toBeVisible();
    await inspect(page, 'five-checks');
    await button(dialog, 'Enable it').click();
    await expect(dialog).toContainText('The operation is enabled.');
    expect((await plain.call(echo.name, echo.arguments)).status).toBe(200);
    await button(dialog, 'Close').click();
  });

  await test.step('a second version shows its difference, and rolls back', async () => {
    await page.getByLabel(`Assign ${names[0]}`).uncheck();
    await button(page, 'Save version').click();
    await button(page, 'Activate').click();
    await expect(page.getByText('Version 2 active', { exact: true })).toBeVisible();
    expect((await plain.call(echo.name, echo.arguments)).status).toBe(404);
    await link('Versions').click();
    await button(page, 'Show difference').first().click();
    await expect(dialog.getByRole('listitem')).toHaveText([/Removed.*everything_echo/]);
    await inspect(page, 'agent-versions');
    await button(dialog, 'Close').click();
    await button(page, 'Roll back to this').click();
    await expect(page.getByText('Version 1 active', { exact: true })).toBeVisible();
    expect((await plain.call(echo.name, echo.arguments)).status).toBe(200);
  });

  await test.step('the home page maps who reaches what', async () => {
    await link('Home').click();
    await expect(page.getByRole('list', { name: 'Agents' })).toHaveText(/Assistant.*reads everything/);
    await inspect(page, 'home-map');
  });

  await test.step('no page or log holds the credential', async () => {
    const tabs = ['', '/tools', '/settings', '/history', '/settings/setup'].map(
      (tab) => `/connections/everything${tab}`,
    );
    for (const path of ['/', '/connections', '/activity', '/agents', '/agents/assistant/settings', ...tabs]) {
      const response = await page.request.get(product.url + path);
      expect([path, response.status(), (await response.text()).includes(SECRET)]).toEqual([path, 200, false]);
    }
    expect(product.output()).not.toContain(SECRET);
  });
  await Promise.all([...clients.map((client) => client.close()), everything.close()]);
});
