import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { openFleet } from '../../src/cluster/fleet.ts';
import { findTarget, readKubeconfig } from '../../src/cluster/kubeconfig.ts';
import { configSchema } from '../../src/config/schema.ts';
import { UserError } from '../../src/util/errors.ts';
import { writeIn } from '../files.ts';

const dir = mkdtempSync(join(tmpdir(), 'fleet-'));
afterAll(() => rmSync(dir, { recursive: true }));

const write = (name, content) => writeIn(dir, name, content);

const GKE = 'gke_acme_europe-west1_main';
const first = write(
  'first',
  `current-context: prod
contexts:
- {name: prod, context: {cluster: ${GKE}, user: me, namespace: shop}}
- {name: 007, context: {cluster: other}}
clusters:
- {name: ${GKE}, cluster: {server: "https://127.0.0.1:1"}}
users:
- {name: me, user: {tokenFile: token, exec: {command: ./bin/login, env: null}}}`,
);
const second = write(
  'second',
  `current-context: "007"
clusters:
- {name: ${GKE}, cluster: {server: "https://127.0.0.1:2"}}
- {name: other, cluster: {server: "https://127.0.0.1:3", insecure-skip-tls-verify: true}}`,
);
const env = { HOME: dir, KUBECONFIG: [first, join(dir, 'absent'), second].join(delimiter) };

async function infos(clusters, context) {
  return (await openFleet(configSchema.parse({ clusters }), { context, env })).map(({ info }) => info);
}

test('files merge as for kubectl, and paths are relative to their own file', () => {
  const kubeconfig = readKubeconfig(env);
  expect(findTarget(kubeconfig)).toMatchObject({
    namespace: 'shop',
    server: { port: '1' },
    user: { tokenFile: join(dir, 'token'), exec: { command: join(dir, 'bin/login') } },
  });
  expect(findTarget(kubeconfig, '007').cluster['insecure-skip-tls-verify']).toBe(true);
});

test('with no config the current context is used, and a renamed one is still known to be GKE', async () => {
  const gke = { project: 'acme', location: 'europe-west1', cluster: 'main' };
  expect(await infos([])).toEqual([{ name: 'prod', context: 'prod', gke }]);
});

test('the config names clusters, and a context or a name picks one', async () => {
  const gke = { project: 'p', location: 'l', cluster: 'c' };
  const clusters = [{ name: 'live', gke }, { context: '007' }];
  const live = { name: 'live', context: 'prod', gke };
  expect(await infos(clusters)).toEqual([live, { name: '007', context: '007' }]);
  expect(await infos(clusters, 'live')).toEqual([live]);
  expect(await infos(clusters, 'prod')).toEqual([live]);
  expect(await infos([clusters[0]], '007')).toEqual([{ name: '007', context: '007' }]);
  await expect(infos(clusters, 'nope')).rejects.toThrow('no context `nope`. Choose one of `prod`, `007`.');
  await expect(infos([{ name: 'live' }, { context: 'prod' }])).rejects.toThrow('lists context `prod` twice');
});

test('in a Pod the service account is used, but never in place of a mistyped KUBECONFIG', () => {
  mkdirSync(join(dir, 'account'));
  const tokenFile = write('account/token', 'x');
  const pod = { HOME: dir, KUBERNETES_SERVICE_HOST: '::1', KUBERNETES_SERVICE_PORT: '6443' };
  const target = (extra) => findTarget(readKubeconfig({ ...pod, ...extra }, join(dir, 'account')));
  expect(target({})).toMatchObject({ server: { origin: 'https://[::1]:6443' }, user: { tokenFile } });
  expect(() => target({ KUBECONFIG: join(dir, 'absent') })).toThrow('No kubeconfig was found');
});

const context = 'current-context: a\ncontexts: [{name: a, context: {cluster: b, user: c}}]\n';

test.each([
  [undefined, 'No kubeconfig was found'],
  ['', 'no current context'],
  ['users:\n- user:\n    token: planted: x', 'broken:3: the kubeconfig is not valid YAML'],
  ['token: *planted', 'broken YAML alias'],
  ['planted', 'is not a kubeconfig'],
  [context, 'names a cluster, `b`, that is not defined'],
  [`${context}clusters: [{name: b}]`, 'names a user, `c`, that is not defined'],
  [`${context}clusters: [{name: b}]\nusers: [{name: c}]`, 'has no `server`'],
])('kubeconfig %j gives one message that quotes no credential', async (content, message) => {
  const env = { HOME: dir, KUBECONFIG: content === undefined ? '' : write('broken', content) };
  const error = await openFleet(configSchema.parse({}), { env }).catch((error) => error);
  expect(error).toBeInstanceOf(UserError);
  expect(error.message).toContain(message);
  expect(error.message).not.toContain('planted');
});
