import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { request as httpRequest } from 'node:http';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { removeFolder, temporaryFolder } from '@/testing/database';
import { freePort } from '@/testing/free-port';
import { NEXT_START_COMMAND } from '@/testing/server-process';
import { ADMIN, expect, makeFirstAdmin, open, signIn, test, testAlone } from './support';

async function selfSigned() {
  const cwd = await temporaryFolder();
  const make =
    'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=localhost -keyout key -out cert';
  execFileSync('openssl', make.split(' '), { cwd, stdio: 'ignore' });
  const pair = { key: readFileSync(join(cwd, 'key')), cert: readFileSync(join(cwd, 'cert')) };
  await removeFolder(cwd);
  return pair;
}

/** Ends TLS, replaces `Host` and sends bodies in chunks, as some proxies do. */
async function startTlsProxy(port) {
  const proxy = { forwardedFor: 'first' };
  const server = createServer(await selfSigned(), (request, response) => {
    const headers = {
      ...request.headers,
      host: `127.0.0.1:${port}`,
      'x-forwarded-proto': 'https',
      'x-forwarded-for': proxy.forwardedFor,
    };
    delete headers['content-length'];
    const onward = httpRequest(
      { host: '127.0.0.1', port, path: request.url, method: request.method, headers },
      (reply) => reply.pipe(response.writeHead(reply.statusCode, reply.headers)),
    );
    request.pipe(onward.on('error', () => response.destroy()));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return Object.assign(proxy, {
    url: `https://127.0.0.1:${server.address().port}`,
    close: () => server.close().closeAllConnections(),
  });
}

testAlone.describe(() => {
  testAlone.use({ ignoreHTTPSErrors: true });

  testAlone(
    'behind a TLS proxy, the cookie is secure and wrong passwords count by address',
    async ({ page, start }) => {
      const port = await freePort();
      const proxy = await startTlsProxy(port);
      const product = await start({
        PORT: String(port),
        PERMITRY_URL: proxy.url,
        PERMITRY_TRUST_PROXY: 'true',
      });
      await makeFirstAdmin(page, product);
      expect(await page.context().cookies()).toContainEqual(
        expect.objectContaining({
          name: '__Secure-authjs.session-token',
          secure: true,
          httpOnly: true,
          sameSite: 'Lax',
        }),
      );
      const streamed = await page.request.post(`${proxy.url}/studio/stream/getMe`, { data: {} });
      expect(await streamed.text()).toContain(ADMIN.email);

      await page.context().clearCookies();
      await open(page, `${proxy.url}/people`);
      for (let attempt = 0; attempt < 10; attempt++) {
        proxy.forwardedFor = `claimed-${attempt}, first`;
        await Promise.all([
          page.waitForResponse((reply) => reply.request().method() === 'POST'),
          signIn(page, ADMIN.email, 'wrong'),
        ]);
      }
      await signIn(page, ADMIN.email, ADMIN.password);
      await expect(page.getByText('Too many attempts')).toBeVisible();
      proxy.forwardedFor = 'second';
      await signIn(page, ADMIN.email, ADMIN.password);
      await expect(page).toHaveURL(`${proxy.url}/people`);
      expect(await page.context().cookies()).toContainEqual(
        expect.objectContaining({ name: 'permitry.browser', httpOnly: true, secure: true }),
      );
      expect(product.output()).not.toMatch(/failed|error/i);
      proxy.close();
    },
  );
});

testAlone('plain `next start` serves sign-in, changes and the security headers', async ({ page, start }) => {
  const product = await start({ PORT: String(await freePort()) }, NEXT_START_COMMAND);
  await makeFirstAdmin(page, product);
  await open(page, `${product.url}/settings`);
  // Believed, this header would make Next refuse the change as coming from another site.
  await page.setExtraHTTPHeaders({ 'x-forwarded-host': 'other.example' });
  await page.getByRole('switch', { name: 'Automatic consent' }).click();
  await expect(page.getByText('Automatic consent is off')).toBeVisible();
  expect((await page.reload()).headers()['content-security-policy']).toContain("script-src 'nonce-");
});

test('a large upload gets through whole, but only for someone signed in', async ({ page, product }) => {
  const { slug } = await product.api('POST', '/connections', { type: 'knowledge', name: 'Large upload' });
  await open(page, `/connections/${slug}`);
  const buffer = Buffer.alloc(12 * 1024 * 1024, ' ');
  buffer.write('The last word', buffer.length - 20);
  await page
    .getByLabel('Drop files here')
    .setInputFiles({ name: 'large.txt', mimeType: 'text/plain', buffer });
  await expect
    .poll(async () => (await product.api('GET', `/connections/${slug}/documents`)).items)
    .toMatchObject([{ name: 'large.txt' }]);

  const refused = await fetch(`${product.url}/sign-in`, { method: 'POST', body: 'x'.repeat(70_000) });
  expect(refused.status).toBe(413);
});
