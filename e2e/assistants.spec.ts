import { startMcpUpstream, tool, writeTool } from '@/testing/mcp-upstream';
import { calling, playReplies, startModelProvider } from '@/testing/model-provider';
import { restClient } from '@/testing/rest-client';
import { expect, open, test } from './support';
import { button, inspect } from './support/journey';

const TOKEN = 'desk-5f3a91c07be2d846';

let provider, upstream, admin;
let hung = false;
test.beforeAll(async () => {
  provider = await startModelProvider();
  const hang = () => new Promise(() => (hung = true));
  const tools = [
    tool('find_ticket'),
    writeTool('close_ticket', { description: '' }),
    tool('slow_report', { run: hang }),
  ];
  upstream = await startMcpUpstream({ tools, token: TOKEN });
});
test.beforeEach(({ product }) => {
  admin = restClient(product.url, product.adminKey);
  provider.mock.clearFixtures();
});
test.afterEach(() => admin.ok('PUT', '/organisation/model', { slug: null }));
test.afterAll(() => Promise.all([provider.close(), upstream.close()]));

async function withModel() {
  playReplies(provider, 'OK');
  const { slug } = await admin.ok('POST', '/connections', {
    type: 'model',
    name: 'Assistant model',
    ...provider.setup('anthropic'),
  });
  await admin.ok('PUT', '/organisation/model', { slug });
}

async function say(page, message) {
  await expect(button(page, 'Send')).toBeVisible();
  await page.getByLabel('Message').fill(message);
  await page.getByLabel('Message').press('Enter');
}

test('without a model, the builder says how to get one and carries the text to the wizard', async ({
  page,
}) => {
  await open(page, '/connections/new');
  await page.getByRole('link', { name: 'Describe it to the builder' }).click();
  await expect(page.getByText('The builder needs a model')).toBeVisible();
  await page.getByLabel('What do you want to connect?').fill('Our REST API at https://api.example.com/v2');
  await inspect(page, 'builder-no-model');
  await button(page, 'Continue in the wizard').click();
  await expect(page.getByLabel('Address', { exact: true })).toHaveValue('https://api.example.com/v2');
  await expect(page.getByText('What you typed in the builder')).toBeVisible();
});

test('the builder sets up a server, and the model never sees its key', async ({ page }) => {
  await withModel();
  const slug = 'builder-desk';
  const setup = { url: upstream.url, secretHeaders: [{ name: 'Authorization', scheme: 'Bearer' }] };
  const requests = playReplies(
    provider,
    {
      content: 'Enter your token in the form.',
      ...calling(['propose_connection', { type: 'mcp', name: 'Builder desk', setup }]),
    },
    calling([
      'describe_operations',
      { slug, operations: [{ name: 'close_ticket', description: 'Closes a ticket.' }] },
    ]),
    calling(['switch_operations', { slug, names: ['find_ticket', 'close_ticket'], enabled: true }]),
    '**Left off.** <img src="/x"> ![x](/x) [a link](/y) http://127.0.0.1/z',
    { error: { message: 'No credit is left.', type: 'invalid_request_error' }, status: 400 },
    'Back again.',
  );
  await open(page, '/connections/new/builder');
  await inspect(page, 'builder-empty');
  await say(page, `claude mcp add -t http desk ${upstream.url} -H "Authorization: Bearer ${TOKEN}"`);
  const log = page.getByRole('log');
  await expect(log).toContainText('Bearer <secret>');
  await expect(page.getByLabel('Address', { exact: true })).toHaveValue(upstream.url);
  await page.getByLabel(/^Value of/).fill(TOKEN);
  await button(page, 'Check this address').click();
  await expect(page.getByLabel('Name', { exact: true })).toHaveValue('Builder desk');
  await inspect(page, 'builder-form');
  await button(page, 'Add it').click();

  await expect(log).toContainText('Closes a ticket.');
  expect((await admin.operationsOf(slug)).close_ticket.description).toBe('');
  await button(page, 'Confirm').click();
  await expect(log).toContainText('Change switches on Builder desk');
  await inspect(page, 'builder-confirm');
  await button(page, 'Decline').click();
  await expect(log).toContainText('Left off. <img src="/x"> ![x](/x) [a link](/y) http://127.0.0.1/z');
  await expect(log.locator('strong')).toHaveText('Left off.');
  await expect(log.getByRole('link')).toHaveText(['Open the connection', 'Open the connection']);
  await expect(log.locator('img')).toHaveCount(0);
  expect((await admin.operationsOf(slug)).close_ticket).toMatchObject({
    description: 'Closes a ticket.',
    enabled: false,
  });

  await say(page, 'Anything else?');
  await expect(page.getByRole('main').getByRole('alert')).toContainText(
    /The model did not answer.*No credit is left/,
  );
  await button(page, 'Try again').click();
  await expect(log).toContainText('Back again.');
  expect(requests).toHaveLength(6);
  expect(JSON.stringify(requests)).not.toContain(TOKEN);
});

test('the builder reads an OpenAPI description, and fills in the form of each type', async ({ page }) => {
  await withModel();
  const proposals: [type: string, setup: object, label?: string, value?: string | RegExp][] = [
    ['postgres', { host: 'db.example.com', user: 'app' }, 'Host', 'db.example.com'],
    ['sheets', { link: 'https://docs.google.com/spreadsheets/d/abc' }, 'Link to the sheet', /spreadsheets/],
    ['model', { provider: 'openai', model: 'some-model' }, 'Model', 'some-model'],
    ['stackone', { accountId: '42' }, 'Linked account', '42'],
    ['knowledge', {}],
  ];
  const requests = playReplies(
    provider,
    calling(
      ...proposals.map(([type, setup]) => ['propose_connection', { type, name: `Some ${type}`, setup }]),
      [
        'propose_connection',
        {
          type: 'http',
          name: 'Builder shop',
          setup: { url: provider.url, testPath: '/health', auth: { type: 'bearer' } },
        },
      ],
    ),
    'All set.',
  );
  const paths = {
    '/orders': { get: { operationId: 'listOrders', summary: 'Only for the form.', responses: {} } },
  };
  await open(page, '/connections/new/builder');
  await say(page, `Add our shop: ${JSON.stringify({ openapi: '3.0.0', info: { title: 'Shop' }, paths })}`);
  for (const [type, , label, value] of proposals) {
    const form = page.getByRole('group', { name: `Some ${type}` });
    if (label) await expect(form.getByLabel(label, { exact: true }).first()).toHaveValue(value);
    await button(form, 'Decline').click();
  }
  await page.getByLabel('Token', { exact: true }).fill(provider.apiKey);
  await button(page, 'Check this address').click();
  await button(page, 'Add it').click();
  await expect(page.getByRole('log')).toContainText('All set.');
  expect(Object.keys(await admin.operationsOf('builder-shop'))).toHaveLength(1);
  expect(JSON.stringify(requests)).toContain('Operations: 1');
  expect(JSON.stringify(requests)).not.toContain('Only for the form.');
});

test('the playground shows calls and refusals, asks before a write, and stops', async ({ page }) => {
  await withModel();
  const headers = { Authorization: `Bearer ${TOKEN}` };
  const { slug } = await admin.ok('POST', '/connections', {
    type: 'mcp',
    name: 'Play desk',
    toolPrefix: 'play',
    url: upstream.url,
    headers,
  });
  const { find_ticket: find, close_ticket: close, slow_report: slow } = await admin.operationsOf(slug);
  await admin.ok('PATCH', `/operations/${close.id}`, { description: 'Closes a ticket.' });
  const agent = await admin.agentWith([find, close, slow]);
  playReplies(
    provider,
    {
      content: 'Let me look.',
      ...calling(
        [find.toolName, { text: 'The printer is on fire' }],
        ['play_wipe'],
        [close.toolName, { text: 'T-7' }],
      ),
    },
    'It is closed.',
    calling([slow.toolName]),
  );
  await open(page, `/agents/${agent.slug}`);
  await page.getByRole('link', { name: 'Playground' }).click();
  await page.getByLabel('Version').selectOption('Draft');
  await inspect(page, 'playground-empty');
  await say(page, 'Close the printer ticket');
  const callTo = (name) => page.getByRole('group', { name: `Call to ${name}` });
  await expect(callTo(find.toolName)).toContainText('Succeeded');
  await expect(callTo('play_wipe')).toContainText('There is no tool named');
  await expect(callTo(close.toolName)).toContainText('waits for you');
  await inspect(page, 'playground-write');
  expect(upstream.calls('close_ticket')).toHaveLength(0);
  const newTab = page.context().waitForEvent('page');
  await callTo(find.toolName).getByRole('link').click();
  await (await newTab).close();
  await button(page, `Run ${close.toolName}`).click();
  await expect(page.getByRole('log')).toContainText('It is closed.');
  expect(upstream.calls('close_ticket')).toHaveLength(1);

  await say(page, 'Now the report');
  await expect.poll(() => hung).toBe(true);
  await button(page, 'Stop').click();
  await expect(callTo(slow.toolName)).toContainText('Stopped');
  await expect
    .poll(async () => (await admin.api('GET', `/calls?agent=${agent.slug}`)).text)
    .toContain('cancelled');
  await open(page, await page.getByRole('link', { name: 'See this run in Activity' }).getAttribute('href'));
  await expect(page.getByRole('row').filter({ hasText: 'play_' })).toHaveCount(4);
});
