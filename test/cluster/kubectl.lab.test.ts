// The same kubeconfig and environment, given to kubectl and to the built command.
import { mkdtempSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { writeIn } from '../files.ts';
import { binFolder } from '../lab/binaries.ts';
import { runCli } from '../lab/cli.ts';
import { describeLab } from '../lab/describe-lab.ts';
import { startLab } from '../lab/lab.ts';
import { run } from '../lab/process.ts';
import { startProxy } from './http-proxy.ts';

describeLab('connecting, beside kubectl', () => {
  let lab: Awaited<ReturnType<typeof startLab>>;
  beforeAll(async () => {
    lab = await startLab();
    await lab.apply({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'a', namespace: 'default' } });
  });
  afterAll(() => lab?.stop());

  /** The lab under an address that is this machine, but is not exempt from proxies as loopback is. */
  const remote = ({ cluster }) =>
    Object.assign(cluster, { server: cluster.server.replace('127.0.0.1', '0.0.0.0'), 'tls-server-name': '127.0.0.1' });

  function withoutCa({ cluster, write }) {
    const file = write('ca.crt', Buffer.from(cluster['certificate-authority-data'], 'base64'));
    delete cluster['certificate-authority-data'];
    return file;
  }

  function plugin({ user, write }) {
    const reply = {
      apiVersion: 'client.authentication.k8s.io/v1',
      kind: 'ExecCredential',
      status: { token: user.token },
    };
    const args = [write('reply.json', JSON.stringify(reply))];
    user.exec = { apiVersion: reply.apiVersion, command: 'cat', args, env: null, interactiveMode: 'Never' };
    delete user.token;
  }

  test.each([
    ['HTTPS_PROXY', 'proxy', (it) => remote(it) && { HTTPS_PROXY: it.proxy }],
    ['https_proxy with no scheme', 'proxy', (it) => remote(it) && { https_proxy: it.proxy.slice(7) }],
    ['a range in NO_PROXY', 'direct', (it) => remote(it) && { HTTPS_PROXY: it.proxy, NO_PROXY: 'a.test,0.0.0.0/8' }],
    ['HTTP_PROXY alone', 'direct', (it) => remote(it) && { HTTP_PROXY: it.proxy }],
    ['HTTPS_PROXY and loopback', 'direct', (it) => ({ HTTPS_PROXY: it.proxy })],
    [
      'proxy-url and NO_PROXY',
      'proxy',
      (it) => Object.assign(it.cluster, { 'proxy-url': it.proxy }) && { NO_PROXY: '*' },
    ],
    ['SSL_CERT_FILE', 'direct', (it) => ({ SSL_CERT_FILE: withoutCa(it) })],
    ['SSL_CERT_DIR', 'direct', (it) => ({ SSL_CERT_DIR: join(withoutCa(it), '..') })],
    ['no CA', 'fails', (it) => void withoutCa(it)],
    [
      'insecure-skip-tls-verify',
      'direct',
      (it) => void (withoutCa(it) && Object.assign(it.cluster, { 'insecure-skip-tls-verify': true })),
    ],
    ['a token beside a missing tokenFile', 'direct', ({ user }) => void Object.assign(user, { tokenFile: 'absent' })],
    [
      'a wrong token beside a tokenFile',
      'direct',
      ({ user, write }) => void Object.assign(user, { tokenFile: write('token', user.token), token: 'old' }),
    ],
    [
      'only a missing tokenFile',
      'fails',
      ({ user }) => void Object.assign(user, { tokenFile: 'absent', token: undefined }),
    ],
    ['a credential plugin', 'direct', plugin],
    ['impersonating nobody', 'fails', ({ user }) => void Object.assign(user, { as: 'nobody' })],
    [
      'impersonating a group',
      'direct',
      ({ user }) => void Object.assign(user, { as: 'a', 'as-groups': ['b', 'system:masters'] }),
    ],
  ])('%s: %s', async (_, expected, arrange) => {
    const proxy = await startProxy();
    const config = JSON.parse(readFileSync(lab.kubeconfig, 'utf8'));
    const folder = mkdtempSync(join(lab.dir, 'case-'));
    const write = (name, content) => writeIn(folder, name, content);
    const extra = arrange({
      cluster: config.clusters[0].cluster,
      user: config.users[0].user,
      proxy: proxy.url,
      write,
    });
    const env = { ...lab.env, ...extra, KUBECONFIG: write('config', JSON.stringify(config)) };
    async function outcome(result) {
      proxy.tunnels = 0;
      return (await result).status !== 0 ? 'fails' : proxy.tunnels > 0 ? 'proxy' : 'direct';
    }
    expect(
      await outcome(
        run(join(binFolder, 'kubectl'), ['get', '--raw', '/api/v1/namespaces/default/configmaps/a'], { env }),
      ),
    ).toBe(expected);
    expect(await outcome(runCli(['configmap/a', '-n', 'default'], { env }))).toBe(expected);
  });
});
