import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { fileSource } from '../../src/evidence/file-source.ts';
import { withValue } from '../../src/kube/path.ts';
import { ask, hpaOf, lost, object, web, wrote } from '../mechanisms/ask.ts';

const OWNER = { ownerReferences: [{ apiVersion: 'example.com/v1', kind: 'Store', name: 'main', controller: true }] };
const RBAC = 'rbac.authorization.k8s.io/v1';

function make(apiVersion, kind, body, metadata = OWNER) {
  return object(apiVersion, kind, 'main', body, metadata);
}

const askWith = (live, mine) => ask([live], { mine, source: fileSource([live]) });

async function secondOf(apiVersion, kind, before, after) {
  const { remedies } = await askWith(make(apiVersion, kind, before), make(apiVersion, kind, after));
  return remedies[0].manifest ? parse(remedies[0].manifest) : undefined;
}

describe('a second object', () => {
  const rule = (...verbs) => ({ apiGroups: [''], resources: ['pods'], verbs });
  const from = (app) => ({ from: [{ podSelector: { matchLabels: { app } } }] });
  const policy = (...ingress) => ({ spec: { podSelector: {}, policyTypes: ['Ingress'], ingress } });
  const alerts = (...list) => ({ spec: { groups: [{ name: 'a', rules: list }] } });
  const service = (type, selector = { app: 'web' }) => ({ spec: { type, selector, ports: [{ port: 80 }] } });
  const [up, down] = [
    { alert: 'Up', expr: 'up' },
    { alert: 'Down', expr: 'up == 0' },
  ];
  const [NET, PROM] = ['networking.k8s.io/v1', 'monitoring.coreos.com/v1'];

  test.each([
    [RBAC, 'Role', { rules: [rule('get')] }, { rules: [rule('get', 'list')] }, { rules: [rule('get', 'list')] }],
    [NET, 'NetworkPolicy', policy(from('a')), policy(from('a'), from('b')), { spec: { ingress: [from('b')] } }],
    [PROM, 'PrometheusRule', alerts(up), alerts(up, down), alerts(down)],
    [
      'storage.k8s.io/v1',
      'StorageClass',
      { provisioner: 'a' },
      { provisioner: 'a', reclaimPolicy: 'Retain' },
      { reclaimPolicy: 'Retain' },
    ],
  ])('carries what was added to a %s %s', async (apiVersion, kind, before, after, copy) => {
    expect(await secondOf(apiVersion, kind, before, after)).toMatchObject({
      metadata: { name: 'custom-main' },
      ...copy,
    });
  });

  test.each([
    [RBAC, 'Role', { rules: [rule('get', 'list')] }, { rules: [rule('get', 'watch')] }],
    [NET, 'NetworkPolicy', policy(from('a')), policy(from('b'))],
    [PROM, 'PrometheusRule', alerts(up, down), alerts(up)],
    [PROM, 'PrometheusRule', alerts({ record: 'a', expr: '1' }), alerts({ record: 'a', expr: '2' })],
    ['v1', 'Service', service('LoadBalancer'), service('ClusterIP')],
    ['v1', 'Service', service('ClusterIP', {}), service('NodePort', {})],
  ])('is not offered where it would not help: %s %s', async (...change) => {
    expect(await secondOf(...change)).toBeUndefined();
  });
});

describe('a file that only drops what Kubernetes puts back', () => {
  const toleration = {
    key: 'node.kubernetes.io/not-ready',
    operator: 'Exists',
    effect: 'NoExecute',
    tolerationSeconds: 300,
  };
  const claim = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } };
  test.each([
    [
      make('v1', 'PersistentVolumeClaim', { spec: claim }, { finalizers: ['kubernetes.io/pvc-protection'] }),
      ['metadata', 'finalizers'],
      undefined,
    ],
    [
      make('v1', 'Service', { spec: { type: 'NodePort', ports: [{ port: 80, nodePort: 30080 }] } }, {}),
      ['spec', 'ports'],
      [{ port: 80 }],
    ],
    [
      make('v1', 'Pod', { spec: { containers: [{ name: 'a', image: 'a:1' }], tolerations: [toleration] } }, {}),
      ['spec', 'tolerations'],
      undefined,
    ],
  ])('is told so for a $kind', async (live, path, value) => {
    const { cause, remedies } = await askWith(live, withValue(live, path, value));
    expect(cause).toMatchObject({ id: 'admission', summary: expect.stringContaining('puts that back') });
    expect(remedies).not.toEqual([]);
    expect((await askWith(live, live)).cause.id).toBe('none');
  });
});

test.each([
  ['migrate', 'Make your change again, and see whether the writer comes back'],
  ['shop-operator', 'Find the writer, and make the change there'],
])('the unknown writer %s', async (manager, title) => {
  const live = web({ managedFields: [wrote(manager, ['spec.replicas'])] });
  expect((await lost([live], 'spec.replicas', 9)).remedies[0].title).toBe(title);
});

test("a count below an HPA's floor moves the floor, where nothing deploys the count", async () => {
  const hpa = hpaOf(2, 4);
  expect((await lost([web(), hpa], 'spec.replicas', 1)).remedies[0].title).toMatch(/^Have HPA web keep/);
});

test.each([
  { annotations: { 'reflector.v1.k8s.emberstack.com/reflects': 'infra/main' } },
  { annotations: { 'reconcile.external-secrets.io/data-hash': 'a' } },
  { labels: { 'kubed.appscode.com/origin.name': 'main' } },
  { labels: { 'kustomize.toolkit.fluxcd.io/name': 'apps' } },
  { managedFields: [wrote('migrate', ['data.key'])] },
])('no fix prints the values of a Secret with %j', async (metadata) => {
  const [live, mine] = ['dGhlaXJz', 'b3Vycw=='].map((key) => make('v1', 'Secret', { data: { key } }, metadata));
  const remedies = JSON.stringify((await askWith(live, mine)).remedies);
  expect(remedies).toContain('FILE:?');
  expect(remedies).not.toMatch(/dGhlaXJz|b3Vycw==/);
});
