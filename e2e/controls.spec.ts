import { chatTools } from '@/testing/controlled-system';
import { startHttpUpstream } from '@/testing/http-upstream';
import { startMcpUpstream } from '@/testing/mcp-upstream';
import { restClient } from '@/testing/rest-client';
import { expect, open, type Product, screenshots, test } from './support';
import { button, inspect } from './support/journey';

async function chat(product: Product, name: string) {
  const upstream = await startMcpUpstream({ tools: chatTools() });
  const admin = restClient(product.url, product.adminKey);
  const { slug } = await admin.ok('POST', '/connections', { type: 'mcp', name, url: upstream.url });
  const operations = await admin.operationsOf(slug);
  const agent = await admin.agentWith(Object.values(operations));
  const call = (tool: string, values = {}) => agent.call(operations[tool].toolName, values);
  return { upstream, admin, slug, operations, agent, call };
}

test('a field inside an argument is narrowed', async ({ page, product }) => {
  const api = await startHttpUpstream();
  const admin = restClient(product.url, product.adminKey);
  const { slug } = await admin.ok('POST', '/connections', {
    type: 'http',
    name: 'Nested orders',
    url: api.url,
  });
  const schema = { type: 'object', properties: { customer: { type: 'integer' }, note: { type: 'string' } } };
  const spec = {
    method: 'POST',
    path: '/orders',
    parameters: [{ name: 'body', in: 'body', description: 'The order.', schema }],
  };
  const order = await admin.ok('POST', `/connections/${slug}/operations`, {
    name: 'order',
    description: 'Orders.',
    spec,
  });
  const agent = await admin.agentWith([order]);

  await open(page, `/agents/${agent.slug}?show=assigned`);
  await button(page, `Narrow ${order.toolName}`).click();
  const sheet = page.getByRole('dialog');
  await sheet.getByLabel('A field inside an argument').selectOption('body.customer');
  await sheet.getByLabel('Rule for body.customer').selectOption('Fixed');
  await sheet.getByLabel('Value', { exact: true }).fill('7');
  await screenshots(page, 'narrow-inside');
  await button(sheet, 'Save in the draft').click();
  await expect(page.getByRole('table')).toContainText('body.customer is fixed to 7');
  await api.close();
});

test('an assignment is narrowed, and an agent and a connection are limited and paused', async ({
  page,
  product,
}) => {
  const { upstream, admin, slug, operations, agent, call } = await chat(product, 'Narrowed chat');
  const sheet = page.getByRole('dialog');

  await test.step('narrow', async () => {
    await open(page, `/agents/${agent.slug}?show=assigned`);
    await button(page, `Narrow ${operations.invoices.toolName}`).click();
    await sheet.getByLabel('Rule for customer').selectOption('Fixed');
    await sheet.getByLabel('Value', { exact: true }).fill('seven');
    await sheet.getByLabel('Rule for limit').selectOption('Within a range');
    await sheet.getByLabel('At most').fill('20');
    await sheet.getByLabel('Rule for states').selectOption('One of a list');
    await sheet.getByLabel('Allowed values').fill('open \r\nlate\n\n');
    await button(sheet, 'Save in the draft').click();
    await expect(sheet.getByRole('alert')).toContainText('customer must be integer');
    await inspect(page, 'narrow');
    await sheet.getByLabel('Value', { exact: true }).fill(' 7');
    await button(sheet, 'Save in the draft').click();
    await expect(page.getByRole('table')).toContainText(
      'customer is fixed to 7; limit must be at most 20; states must be one of ["open","late"]',
    );
    await screenshots(page, 'narrowed');
    await button(page, 'Save version').click();
    await button(page, 'Activate').click();
    await expect(page.getByText('Version 2 active')).toBeVisible();
    expect((await call('invoices', { limit: 21, states: ['open'] })).status).toBe(403);
    expect((await call('invoices', { limit: 5, states: ['late'] })).body.content[0].text).toContain(
      '"customer":7',
    );
  });

  await test.step('pause the agent, and lift that from the five checks', async () => {
    await open(page, `/agents/${agent.slug}/settings`);
    await page.getByRole('spinbutton', { name: 'Calls a minute' }).fill('50');
    await button(page, 'Set limit').click();
    await expect(page.getByText('Only an admin can raise it above 50.')).toBeVisible();
    await page.getByRole('switch', { name: 'Pause this agent' }).click();
    await expect(page.getByText('Paused', { exact: true })).toBeVisible();
    await inspect(page, 'agent-controls');
    expect((await call('post')).body.error.code).toBe('paused');
    await open(page, `/agents/${agent.slug}?checks=${operations.invoices.id}`);
    await expect(sheet).toContainText('this agent is paused');
    await screenshots(page, 'checks-paused');
    await button(sheet, 'Lift the pause').click();
    await expect(sheet).not.toContainText('paused');
    expect((await call('post')).status).toBe(200);
  });

  await test.step('pause every write', async () => {
    await open(page, '/');
    await button(page, 'Pause every write').click();
    await button(sheet, 'Pause').click();
    await expect(page.getByText('Every write is paused')).toBeVisible();
    expect((await call('post')).body.error.code).toBe('paused');
    await screenshots(page, 'writes-paused');
    await button(page, 'Resume writes').click();
    await expect(page.getByText('Every write is paused')).toBeHidden();
  });

  await test.step('limit the connection', async () => {
    await open(page, `/connections/${slug}/settings`);
    for (const name of ['Calls a minute', 'Calls at once']) {
      const form = page.getByRole('form', { name });
      await form.getByRole('spinbutton').fill('1');
      await button(form, 'Set limit').click();
      await expect(form).toContainText('raise it above 1');
    }
    await inspect(page, 'connection-limits');
    expect((await admin.ok('GET', `/connections/${slug}/controls`)).controls).toEqual({
      callsPerMinute: 1,
      concurrentCalls: 1,
    });
    expect([(await call('post')).status, (await call('post')).status]).toEqual([200, 429]);
  });
  await upstream.close();
});

test('an admin is asked each time, hears of it by webhook, and approves or denies', async ({
  page,
  product,
}) => {
  const { upstream, slug, operations, call } = await chat(product, 'Approved chat');
  const receiver = await startHttpUpstream();
  const dialog = page.getByRole('dialog');
  const waiting = page.getByRole('listitem', { name: operations.post.toolName });

  await open(page, `/connections/${slug}/tools?tool=${operations.post.id}`);
  await dialog.getByRole('tab', { name: 'Controls' }).click();
  await dialog.getByRole('switch', { name: 'Ask each time' }).click();
  await expect(dialog.getByText('Asks each time')).toBeVisible();
  await dialog.getByRole('switch', { name: 'Mask what comes back' }).click();
  await expect(dialog.getByText('Masked', { exact: true })).toBeVisible();
  await inspect(page, 'tool-controls');

  await open(page, '/settings');
  await page.getByLabel('Webhook address').fill(`${receiver.url}/hook`);
  await button(page, 'Set webhook').click();
  await expect(page.getByTestId('secret')).toContainText('whsec_');
  await button(dialog, 'Done').click();
  await button(page, 'Send a test').click();
  await expect(page.getByText('The test was delivered')).toBeVisible();

  const wanted = { channel: 'billing', text: 'Ask payer@example.com about <b>invoice 7</b>' };
  const disguised = { channel: 'general', text: 'Pay \u202Eenoyreve' };
  await call('post', wanted);
  await call('post', disguised);
  await open(page, '/');
  await page
    .getByRole('listitem')
    .filter({ hasText: 'Approved chat awaits approval' })
    .getByRole('link')
    .click();
  await expect(waiting).toContainText([wanted.text, 'Pay ⟨U+202E⟩enoyreve']);
  await inspect(page, 'approvals');

  await button(waiting.last(), 'Deny').click();
  await dialog.getByLabel('Reason').fill('Wrong channel');
  await button(dialog, 'Deny the call').click();
  await expect(waiting).toHaveCount(1);
  await button(waiting, 'Approve once').click();
  await expect(page.getByText('No call is waiting')).toBeVisible();
  await screenshots(page, 'approvals-empty');
  expect((await call('post', disguised)).body.error.message).toContain('Wrong channel');
  expect((await call('post', wanted)).body.content[0].text).toContain('Ask [email] about');
  expect(upstream.calls().map(({ message }) => message.params.arguments)).toEqual([wanted]);

  await open(page, '/settings');
  await expect(page.getByRole('table', { name: 'Latest announcements' }).getByText('Delivered')).toHaveCount(
    2,
  );
  await inspect(page, 'webhook');
  await button(page, 'Remove webhook').click();
  await button(dialog, 'Remove').click();
  await expect(button(page, 'Send a test')).toBeHidden();
  receiver.close();
  await upstream.close();
});
