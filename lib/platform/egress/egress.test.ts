import { once } from 'node:events';
import { createServer } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { readConfig } from '@/lib/platform/config';
import { selfSigned } from '@/testing/certificate';
import { createEgress } from './egress';
import { readBody } from './read-body';

const toLoopback = async () => [{ address: '127.0.0.1', family: 4 }];

function egressWith(env, resolver = toLoopback) {
  const egress = createEgress(readConfig(env), resolver);
  onTestFinished(() => egress.close());
  return egress;
}

async function listen(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return server.address().port;
}

const serve = (answer = (_request, response) => response.end('hello')) => listen(createServer(answer));

/** A proxy that tunnels every name to loopback. */
async function startProxy() {
  const tunnels = [];
  const server = createServer().on('connect', ({ url, headers }, socket) => {
    tunnels.push([url, headers['proxy-authorization']]);
    const onward = connect(Number(url.split(':')[1]), '127.0.0.1', () =>
      socket.write('HTTP/1.1 200 OK\r\n\r\n'),
    );
    socket
      .on('error', () => onward.destroy())
      .pipe(onward)
      .on('error', () => socket.destroy())
      .pipe(socket);
  });
  return { tunnels, host: `127.0.0.1:${await listen(server)}` };
}

test('a name that resolves to a private address needs an allowance, which can be taken back', async () => {
  const answer = vi.fn((_request, response) => response.end('hello'));
  const host = `app.test:${await serve(answer)}`;
  const resolver = vi.fn(toLoopback);
  const egress = egressWith({}, resolver);
  const refusal = { code: 'private_address', facts: { host, neverSent: true } };
  await expect(egress.fetch(`http://${host}`)).rejects.toMatchObject(refusal);

  egress.setAllowedHosts([host]);
  resolver.mockClear();
  expect(await (await egress.fetch(`http://${host}`)).text()).toBe('hello');
  expect(resolver).toHaveBeenCalledTimes(1);

  egress.setAllowedHosts([]);
  await expect(egress.fetch(`http://${host}`)).rejects.toMatchObject(refusal);
  expect(answer).toHaveBeenCalledTimes(1);
});

test('taking an allowance back closes the sockets that needed it', async () => {
  const host = `app.test:${await serve((_request, response) => response.write('never ends'))}`;
  const egress = egressWith({});
  egress.setAllowedHosts([host]);
  const reply = await egress.fetch(`http://${host}`, { signal: AbortSignal.timeout(15_000) });
  egress.setAllowedHosts([]);
  await expect(reply.text()).rejects.toThrow('terminated');
});

test('hosts from the configuration stay allowed, on their port only', async () => {
  const egress = egressWith({ PERMITRY_ALLOW_HOSTS: 'db.test:5432' });
  egress.setAllowedHosts([]);
  expect(await egress.resolve('db.test', 5432)).toBe('127.0.0.1');
  await expect(egress.resolve('db.test', 22)).rejects.toMatchObject({ code: 'private_address' });
});

test('fetch follows a redirect within the origin only', async () => {
  const other = vi.fn();
  const otherPort = await serve(other);
  const locations = { '/near': '/end', '/far': `http://127.0.0.1:${otherPort}/` };
  const port = await serve(async (request, response) => {
    if (locations[request.url]) response.writeHead(307, { location: locations[request.url] }).end();
    else response.end(`${request.method} ${await text(request)}`);
  });
  const { fetch } = egressWith({ PERMITRY_ALLOW_HOSTS: '127.0.0.1' });
  const response = await fetch(
    new Request(`http://127.0.0.1:${port}/near`, { method: 'POST', body: 'kept' }),
  );
  expect(response).toBeInstanceOf(Response);
  expect(await response.text()).toBe('POST kept');
  await expect(fetch(`http://127.0.0.1:${port}/far`)).rejects.toMatchObject({ code: 'redirected' });
  expect(other).not.toHaveBeenCalled();
});

test('a reset after sending does not claim that nothing was sent', async () => {
  const port = await serve((_request, response) => response.destroy());
  const error = await egressWith({ PERMITRY_ALLOW_HOSTS: '127.0.0.1' })
    .fetch(`http://127.0.0.1:${port}`)
    .catch((thrown) => thrown);
  expect([error.code, error.facts]).toEqual(['upstream_error', {}]);
});

test('an untrusted certificate is named, also through a proxy', async () => {
  const url = `https://app.test:${await listen(createSecureServer(selfSigned('app.test')))}`;
  const proxy = await startProxy();
  for (const env of [{}, { HTTPS_PROXY: proxy.host }]) {
    await expect(egressWith({ PERMITRY_ALLOW_HOSTS: 'app.test', ...env }).fetch(url)).rejects.toMatchObject({
      code: 'certificate',
      message: expect.stringContaining('NODE_EXTRA_CA_CERTS'),
    });
  }
  expect(proxy.tunnels).toHaveLength(1);
});

test('a proxy gets only checked names, with its own credential, and none in NO_PROXY', async () => {
  const port = await serve();
  const proxy = await startProxy();
  const resolver = (host) =>
    host === 'outside.test' ? Promise.reject(new Error('no answer')) : toLoopback();
  const { fetch } = egressWith(
    {
      HTTP_PROXY: `http://me:p%40ss@${proxy.host}`,
      NO_PROXY: 'near.test',
      PERMITRY_ALLOW_HOSTS: 'near.test',
    },
    resolver,
  );
  await expect(fetch(`http://inside.test:${port}`)).rejects.toMatchObject({ code: 'private_address' });
  for (const host of ['outside.test', 'near.test'])
    expect(await (await fetch(`http://${host}:${port}`)).text()).toBe('hello');
  expect(proxy.tunnels).toEqual([[`outside.test:${port}`, `Basic ${btoa('me:p@ss')}`]]);
});

test('a body is read up to the limit and no further', async () => {
  expect(String(await readBody(new Response('12345').body, 5))).toBe('12345');
  await expect(readBody(new Response('123456').body, 5)).rejects.toMatchObject({ code: 'result_too_large' });
});
