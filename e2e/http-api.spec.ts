import { startHttpUpstream } from '@/testing/http-upstream';
import { expect, open, screenshots, test } from './support';
import { addIt, asAgent, button, chooseType, inspect, row } from './support/journey';

const KEY = 'fin_live_5d0c7be19a4f4372';
const PASTED_KEY = 'fin_test_91b3e6aa07c84d15';
const INVOICE = { id: 'INV-7', total: 1250, supplier: { name: 'Acme', notes: 'A long history.' } };

const id = { name: 'id', in: 'path', required: true, description: 'Its number.', schema: { type: 'string' } };
const read = (operationId, summary, tag) => ({
  get: { operationId, summary, tags: [tag], parameters: [id] },
});
const describing = (url, paths) =>
  JSON.stringify({
    openapi: '3.0.3',
    info: { title: 'Finance system', version: '1' },
    servers: [{ url: `${url}/v1` }],
    components: { securitySchemes: { key: { type: 'apiKey', in: 'header', name: 'X-Finance-Key' } } },
    paths,
  });

const guarded = ({ headers }, response) =>
  headers['x-finance-key'] === KEY ? INVOICE : response.writeHead(401).end();

let api;
test.beforeAll(async () => {
  api = await startHttpUpstream(guarded);
});
test.afterAll(() => api.close());

test('an HTTP API, from the wizard to an agent that calls it', async ({ page, product }) => {
  await chooseType(page, 'HTTP API');
  await screenshots(page, 'http-wizard-empty');
  const first = describing(api.url, {
    '/invoices/{id}': read('get_invoice', 'Reads one invoice.', 'Invoices'),
  });
  await page.getByLabel('Choose or drop an OpenAPI file').setInputFiles({
    name: 'old.yaml',
    mimeType: 'text/plain',
    buffer: Buffer.from('title: Café', 'latin1'),
  });
  await expect(page.getByText('old.yaml could not be read as UTF-8 text')).toBeVisible();
  await page
    .getByLabel('Choose or drop an OpenAPI file')
    .setInputFiles({ name: 'finance.JSON', mimeType: 'text/plain', buffer: Buffer.from(`\uFEFF${first}`) });
  await expect(page.getByLabel('Address', { exact: true })).toHaveValue(`${api.url}/v1`);
  await expect(page.getByLabel('Header name')).toHaveValue('X-Finance-Key');
  await page.getByLabel('Key', { exact: true }).fill('not-the-key');
  await button(page, 'Check this address').click();
  await expect(page.getByText('answered 401 Unauthorized')).toBeVisible();
  await screenshots(page, 'http-wizard-failing');
  api.answerWith((_request, response) => response.writeHead(404).end());
  await button(page, 'Check this address').click();
  await expect(page.getByText('The credential is not proven')).toBeVisible();
  await screenshots(page, 'http-wizard-unproven');
  api.answerWith(guarded);
  await page.getByLabel('Key', { exact: true }).fill(KEY);
  await button(page, 'Check this address').click();
  await expect(page.getByText('Reads one invoice.')).toBeVisible();
  await expect(page.getByText('The credential is not proven')).toBeHidden();
  await inspect(page, 'http-wizard');
  const slug = await addIt(page, 'Finance over HTTP');

  const dialog = page.getByRole('dialog');

  await page.getByRole('navigation', { name: 'Connection' }).getByRole('link', { name: 'Tools' }).click();
  await button(page, 'Import OpenAPI').click();
  await dialog.getByRole('radio', { name: 'Paste' }).click();
  await dialog.getByLabel('OpenAPI text').fill(
    describing(api.url, {
      '/invoices/{id}': read('get_invoice', 'Reads one invoice, with its supplier.', 'Invoices'),
      '/suppliers/{id}': read('get_supplier', 'Reads one supplier.', 'Suppliers'),
      '/payments/{id}': { delete: { operationId: 'cancel_payment', summary: 'Cancels a payment.' } },
      '/archive': { get: { operationId: 'get_archive', servers: [{ url: 'https://archive.example.com' }] } },
    }),
  );
  await button(dialog, 'Read it').click();
  await dialog.getByRole('checkbox', { name: 'get_supplier' }).check();
  await dialog.getByText('1 can’t be imported').click();
  await expect(dialog.getByText('It runs on https://archive.example.com')).toBeVisible();
  await inspect(page, 'http-import');
  await button(dialog, 'Import 1 operation').click();
  await expect(row(page, 'get_supplier')).toBeVisible();
  await expect(row(page, 'cancel_payment')).toHaveCount(0);

  await button(page, 'Register an operation').click();
  await dialog
    .getByLabel('Paste a curl command')
    .fill(
      `curl ${api.url}/v1/suppliers/42/queries \\\n  -H "X-Finance-Key: ${PASTED_KEY}" \\\n  --json '{"question": "Why?"}'`,
    );
  await button(dialog, 'Read it').click();
  await expect(dialog.getByLabel('Path', { exact: true })).toHaveValue('/suppliers/{supplier_id}/queries');
  await dialog.getByLabel('Name', { exact: true }).fill('register_supplier_query');
  await dialog.getByLabel('Description', { exact: true }).fill('Asks a supplier a question.');
  await dialog.getByLabel('Description of supplier_id').fill("The supplier's number.");
  await dialog.getByLabel('Description of question').fill('What to ask.');
  await inspect(page, 'http-editor');
  await button(dialog, 'Save').click();
  await expect(row(page, 'register_supplier_query')).toBeVisible();
  await page.getByLabel('Select all 3').check();
  await button(page, 'Enable for agents').click();
  await expect(page.getByRole('switch', { checked: true })).toHaveCount(3);
  await expect(page.getByRole('checkbox', { name: 'Available to agents', checked: true })).toHaveCount(3);
  await screenshots(page, 'http-tools');

  const { items } = await product.api('GET', `/connections/${slug}/operations`);
  await open(page, `/connections/${slug}/tools?tool=${items.find(({ name }) => name === 'get_invoice').id}`);
  await button(dialog, 'Edit operation').click();
  await expect(dialog.getByLabel('Description of id')).toHaveValue('Its number.');
  await dialog.getByLabel('Response fields to keep').fill('total, supplier.name');
  await button(dialog, 'Save').click();
  await expect(page.getByText('Operation saved')).toBeVisible();

  await open(page, `/connections/${slug}/settings/setup`);
  await page.getByLabel('Keep the stored credential').check();
  await page.getByLabel('Test path').fill('/me');
  await button(page, 'Check this address').click();
  await button(page, 'Use this set-up').click();
  await page.waitForURL((url) => !url.pathname.endsWith('/setup'));

  const getInvoice = await asAgent(product, slug, 'get_invoice');
  expect((await getInvoice({ id: 'INV-7' })).structuredContent).toEqual({
    total: 1250,
    supplier: { name: 'Acme' },
  });
  const ask = await asAgent(product, slug, 'register_supplier_query');
  await ask({ supplier_id: '7', question: 'Is this due?' });
  expect(api.last()).toMatchObject({
    method: 'POST',
    path: '/v1/suppliers/7/queries',
    headers: { 'x-finance-key': KEY },
  });
  expect(JSON.parse(api.last().body)).toEqual({ question: 'Is this due?' });
  for (const key of [KEY, PASTED_KEY]) expect((await page.content()) + product.output()).not.toContain(key);
});
