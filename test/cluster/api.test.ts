import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { createServer as createHttpServer } from 'node:http';
import { createSecureServer } from 'node:http2';
import { createServer } from 'node:https';
import { createServer as createTcpServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { afterAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { createApi } from '../../src/cluster/api.ts';
import { UnreadableError } from '../../src/evidence/source.ts';
import { writeIn } from '../files.ts';
import { freePorts } from '../lab/process.ts';
import { startProxy } from './http-proxy.ts';

const dir = mkdtempSync(join(tmpdir(), 'api-'));
afterAll(() => rmSync(dir, { recursive: true }));

function certificate(name) {
  const [cert, key] = [join(dir, `${name}.crt`), join(dir, `${name}.key`)];
  const request = `req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=${name} -addext subjectAltName=DNS:${name}`;
  execFileSync('openssl', [...request.split(' '), '-out', cert, '-keyout', key], { stdio: 'pipe' });
  return { cert: readFileSync(cert), key: readFileSync(key) };
}

const serverKeys = certificate('api.test');
const PROTOCOLS = ['HTTP/2', 'HTTP/1.1'];
const TOKEN = 'planted-token';
const ok = (_, response) => response.end('{"ok":true}');

const write = (name, content) => writeIn(dir, name, content);

const sockets = [];

async function listen(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  server.on('connection', (socket) => sockets.push(socket));
  onTestFinished(() => {
    server.close();
    for (const socket of sockets.splice(0)) socket.destroy();
  });
  return `127.0.0.1:${server.address().port}`;
}

function client(url, { user = { token: TOKEN }, cluster = {}, timeoutMs } = {}) {
  const trust = { 'certificate-authority': join(dir, 'api.test.crt'), 'tls-server-name': 'api.test' };
  const api = createApi({ name: 'prod', server: new URL(url), cluster: { ...trust, ...cluster }, user }, { timeoutMs });
  onTestFinished(api.close);
  return api;
}

async function serve(handle, { prefix = '', protocol = 'HTTP/2', ...options } = {}) {
  const seen = [];
  const create = protocol === 'HTTP/2' ? createSecureServer : createServer;
  const server = create(
    { ...serverKeys, allowHTTP1: true, requestCert: true, rejectUnauthorized: false },
    (request, response) => {
      seen.push(request);
      handle(request, response, seen.length);
    },
  );
  return { seen, api: client(`https://${await listen(server)}${prefix}`, options) };
}

function plugin(script) {
  return { exec: { apiVersion: 'client.authentication.k8s.io/v1', command: process.execPath, args: ['-e', script] } };
}

test.each(PROTOCOLS)('%s requests share a connection, keep a path prefix, and are unzipped', async (protocol) => {
  const zipped = (_, response) => response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync('{"ok":true}'));
  const { api, seen } = await serve(zipped, {
    protocol,
    prefix: '/k8s/one/',
    user: { token: TOKEN, as: 'me', 'as-groups': ['a', 'b'] },
  });
  expect(await api.json('/api', { query: { a: 'x&y', b: undefined } })).toEqual({ ok: true });
  const opened = sockets.length;
  await api.json('/api');
  expect(sockets).toHaveLength(opened);
  expect(await text(await api.stream('/api'))).toBe('{"ok":true}');
  expect(seen[0].url).toBe('/k8s/one/api?a=x%26y');
  expect(seen[0].headers).toMatchObject({
    authorization: `Bearer ${TOKEN}`,
    'impersonate-user': 'me',
    'impersonate-group': 'a, b',
  });
});

test('no spelling of a Secret path is sent, but things named "secrets" are', async () => {
  const { api, seen } = await serve(ok);
  for (const path of [
    'secrets',
    'secrets?watch=1',
    'namespaces/a/secrets/b',
    'watch/namespaces/a/secrets',
    'pods/../%73ecrets',
  ]) {
    await expect(api.json(`/api/v1/${path}`)).rejects.toThrow(UnreadableError);
    await expect(api.stream(`/api/v1/${path}`)).rejects.toThrow('never reads Secrets');
  }
  expect(seen).toEqual([]);
  await api.json('/api/v1/namespaces/secrets');
  await api.json('/api/v1/namespaces/secrets/configmaps/secrets');
  expect(seen).toHaveLength(2);
});

test.each([
  [401, 2, 'have expired or were refused'],
  [403, 1, 'was denied: no Bearer [token]'],
  [429, 2, 'under load'],
  [500, 1, 'answered 500'],
  [302, 1, 'answered 302'],
])('%i gives one sentence without the token, after %i requests', async (status, requests, message) => {
  const { api, seen } = await serve((request, response) =>
    response.writeHead(status).end(JSON.stringify({ kind: 'Status', message: `no ${request.headers.authorization}` })),
  );
  const error = await api.json('/api').catch((error) => error);
  expect(error).toMatchObject({ status, message: expect.stringContaining(message) });
  expect(error.message).not.toContain(TOKEN);
  expect(seen).toHaveLength(requests);
});

test('a short Retry-After is waited out, and a long one is left to the caller', async () => {
  const { api } = await serve((request, response, count) =>
    count === 2 ? ok(request, response) : response.writeHead(429, { 'retry-after': count === 1 ? '0' : '30' }).end(),
  );
  expect(await api.json('/api')).toEqual({ ok: true });
  await expect(api.json('/api')).rejects.toMatchObject({ status: 429, retryAfterSeconds: 30 });
});

describe.each(PROTOCOLS)('over %s', (protocol) => {
  const drop = () => sockets.at(-1).destroy();

  test.each([
    ['before its answer', drop],
    ['during its answer', (response) => response.write('{', () => setTimeout(drop, 20))],
  ])('a request is sent again when the connection drops %s', async (_, fail) => {
    const { api } = await serve((request, response, count) => (count === 2 ? fail(response) : ok(request, response)), {
      protocol,
    });
    await api.json('/api');
    expect(await api.json('/api')).toEqual({ ok: true });
  });

  test.each([
    ['says nothing', () => {}, 'no answer within 0.3 s'],
    ['stops half way', (_, response) => response.write('{'), 'no answer within 0.3 s'],
    ['drops every connection', drop, 'Cannot reach'],
    ['is a web page', (_, response) => response.end('<html>'), 'is not JSON'],
  ])('a server that %s', async (_, handle, message) => {
    const { api } = await serve(handle, { timeoutMs: 300, protocol });
    await expect(api.json('/api')).rejects.toMatchObject({ status: 0, message: expect.stringContaining(message) });
  });

  test('requests that hang do not delay another', async () => {
    const { api } = await serve((request, response) => request.url === '/api' && ok(request, response), {
      timeoutMs: 60_000,
      protocol,
    });
    for (let count = 0; count < 20; count++) api.json('/hangs').catch(() => {});
    expect(await api.json('/api')).toEqual({ ok: true });
  });

  test('a connection that has gone silent is not used again', async () => {
    const { api } = await serve((request, response, count) => count > 1 && ok(request, response), {
      timeoutMs: 1000,
      protocol,
    });
    await expect(api.json('/api')).rejects.toThrow('no answer');
    const opened = sockets.length;
    await api.json('/api');
    expect(sockets.length).toBeGreaterThan(opened);
  });
});

test('requests at once share one handshake, and go on when the server retires the connection', async () => {
  const { api } = await serve((request, response, count) => {
    // Not `close`: Node 20's server then uses freed memory when it refuses a request.
    if (count === 40) request.stream.session.goaway();
    ok(request, response);
  });
  const many = () => Promise.all(Array.from({ length: 30 }, () => api.json('/api')));
  await many();
  expect(sockets).toHaveLength(1);
  expect([...(await many()), ...(await many())]).toEqual(Array(60).fill({ ok: true }));
  expect(sockets).toHaveLength(2);
});

test('a server that accepts a connection and never shakes hands', async () => {
  const address = await listen(createTcpServer());
  await expect(client(`https://${address}`, { timeoutMs: 300 }).json('/api')).rejects.toThrow('no answer within 0.3 s');
});

test('a stream may be silent for longer than the timeout, and ends with its signal', async () => {
  const late = (_, response) => {
    response.flushHeaders();
    setTimeout(() => response.write('late'), 1500);
  };
  const { api } = await serve(late, { timeoutMs: 1000 });
  const stop = new AbortController();
  const body = await api.stream('/api', { signal: stop.signal });
  expect(String(await once(body, 'data'))).toBe('late');
  stop.abort();
  await expect(text(body)).rejects.toThrow();
  await expect(api.json('/api', { signal: stop.signal })).rejects.toBe(stop.signal.reason);
});

test('a closed port and a wrong certificate each say what to check', async () => {
  const [port] = await freePorts(1);
  await expect(client(`https://127.0.0.1:${port}`).json('/api')).rejects.toThrow(
    /Cannot reach cluster `prod`.*ECONNREFUSED/,
  );
  const { api, seen } = await serve(ok, { cluster: { 'tls-server-name': 'other.test' } });
  await expect(api.json('/api')).rejects.toThrow('certificates in the kubeconfig');
  expect(seen).toEqual([]);
});

test('plain HTTP is sent no credentials', async () => {
  const address = await listen(createHttpServer((request, response) => response.end(JSON.stringify(request.headers))));
  expect(await client(`http://${address}`).json('/api')).not.toHaveProperty('authorization');
});

test('a rotated token file is read after a 401, and a rotated certificate within a minute', async () => {
  let valid = 'one';
  function rotate(name) {
    const { cert, key } = certificate(name);
    return { 'client-certificate': write('me.crt', cert), 'client-key': write('me.key', key) };
  }
  const { api } = await serve(
    (request, response) =>
      response
        .writeHead(request.headers.authorization === `Bearer ${valid}` ? 200 : 401)
        .end(JSON.stringify(request.socket.getPeerCertificate().subject)),
    { user: { tokenFile: write('token', 'one\n'), ...rotate('first') } },
  );
  await api.json('/api');
  valid = 'two';
  write('token', valid);
  expect(await api.json('/api')).toEqual({ CN: 'first' });

  rotate('second');
  vi.setSystemTime(Date.now() + 61_000);
  onTestFinished(vi.useRealTimers);
  expect(await api.json('/api')).toEqual({ CN: 'second' });
});

test('a plugin runs once for concurrent requests, and once more when its token is refused', async () => {
  const runs = JSON.stringify(write('runs', ''));
  const user = plugin(`fs.appendFileSync(${runs}, JSON.parse(process.env.KUBERNETES_EXEC_INFO).kind[0]);
    console.log(JSON.stringify({ status: { token: fs.readFileSync(${runs}, 'utf8') } }))`);
  let valid = 'E';
  const { api } = await serve(
    (request, response) =>
      response.writeHead(request.headers.authorization === `Bearer ${valid}` ? 200 : 401).end('{}'),
    { user },
  );
  for (valid of ['E', 'E', 'EE']) {
    await Promise.all(Array.from({ length: 10 }, () => api.json('/api')));
    expect(readFileSync(JSON.parse(runs), 'utf8')).toBe(valid);
  }
});

test.each([
  ['hangs', plugin('setInterval(() => {}, 1000)'), 'did not finish within 0.6 s', 200],
  ['fails', plugin(`console.error('${TOKEN}'); process.exit(1)`), 'failed. Run any kubectl command', undefined],
  ['prints something else', plugin(`console.log('${TOKEN}')`), 'gave no credentials', undefined],
  [
    'is missing',
    { exec: { command: join(dir, 'absent'), installHint: 'Get it.' } },
    'is not installed. Get it.',
    undefined,
  ],
])('a plugin that %s', async (_, user, message, timeoutMs) => {
  const { api } = await serve(ok, { user, timeoutMs });
  const error = await api.json('/api').catch((error) => error);
  expect(error.message).toContain(message);
  expect(error.message).not.toContain(TOKEN);
});

test("an auth-provider's token goes through proxy-url, over one tunnel", async () => {
  const proxy = await startProxy();
  const { api, seen } = await serve(ok, {
    cluster: { 'proxy-url': proxy.url },
    user: { 'auth-provider': { name: 'gcp', config: { 'access-token': TOKEN, expiry: '2999-01-01T00:00:00Z' } } },
  });
  await api.json('/api');
  await api.json('/api');
  expect(seen[1].headers.authorization).toBe(`Bearer ${TOKEN}`);
  expect(proxy.tunnels).toBe(1);
});

describe("where GKE's plugin is not installed", () => {
  const command = join(dir, 'gke-gcloud-auth-plugin');

  /** A Pod whose metadata server is on loopback. Gives the addresses of the token requests. */
  async function inPod(answer) {
    const asked = [];
    const host = await listen(
      createHttpServer((request, response) => {
        asked.push(decodeURIComponent(request.url));
        answer(response.setHeader('metadata-flavor', 'Google'), asked.length);
      }),
    );
    const env = {
      HOME: dir,
      KUBERNETES_SERVICE_HOST: '127.0.0.1',
      GOOGLE_APPLICATION_CREDENTIALS: '',
      METADATA_SERVER_DETECTION: 'assume-present',
      GCE_METADATA_HOST: host,
      GCE_METADATA_IP: host,
      NO_PROXY: '127.0.0.1',
    };
    for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
    onTestFinished(vi.unstubAllEnvs);
    return asked;
  }

  const issue = (response, count) => response.end(JSON.stringify({ access_token: `t${count}`, expires_in: 3600 }));

  test('a Pod uses its Workload Identity, and renews the token before it expires', async () => {
    const asked = await inPod(issue);
    const { api, seen } = await serve(ok, { user: { exec: { command } } });
    await api.json('/api');
    await api.json('/api');
    vi.setSystemTime(Date.now() + 3_570_000);
    onTestFinished(vi.useRealTimers);
    await api.json('/api');
    expect(seen.map(({ headers }) => headers.authorization)).toEqual(['Bearer t1', 'Bearer t1', 'Bearer t2']);
    expect(asked).toEqual(Array(2).fill(expect.stringMatching(/\/token\?scopes=.*cloud-platform.*userinfo\.email/)));
  });

  test.each([
    ['refuses', (response) => response.writeHead(403).end(), undefined],
    ['hangs', () => {}, 200],
  ])('a metadata server that %s is reported', async (_, answer, timeoutMs) => {
    await inPod(answer);
    const { api } = await serve(ok, { user: { exec: { command } }, timeoutMs });
    await expect(api.json('/api')).rejects.toThrow(/Google gave no token for cluster `prod`.*Check Workload Identity/s);
  });

  test.each([
    ['on a laptop', { command }, ''],
    ['for an entry that names an account', { command, args: ['--account=ci@example.com'] }, '127.0.0.1'],
    ['for an entry with variables', { command, env: [{ name: 'CLOUDSDK_CONFIG', value: dir }] }, '127.0.0.1'],
    ['for another plugin', { command: join(dir, 'kubelogin') }, '127.0.0.1'],
  ])('Google is not asked %s', async (_, exec, serviceHost) => {
    const asked = await inPod(issue);
    vi.stubEnv('KUBERNETES_SERVICE_HOST', serviceHost);
    const { api } = await serve(ok, { user: { exec } });
    await expect(api.json('/api')).rejects.toThrow('is not installed');
    expect(asked).toEqual([]);
  });
});
