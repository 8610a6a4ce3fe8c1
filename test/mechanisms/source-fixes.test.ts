import { describe, expect, test } from 'vitest';
import { withValue } from '../../src/kube/path.ts';
import { APP, hpaOf, IMAGE, lost, object, planned, stepsText, web, wrote } from './ask.ts';

const REPLICAS = 'spec.replicas';
const applied = (manager) => ({ managedFields: [wrote(manager, [REPLICAS, IMAGE], { operation: 'Apply' })] });
const release = { 'meta.helm.sh/release-name': 'web', 'meta.helm.sh/release-namespace': 'shop' };
const labelsOf = (group) => ({ [`${group}/name`]: 'apps', [`${group}/namespace`]: 'shop', tier: 'front' });
const inArgo = { namespace: 'argocd' };

const tracked = web({
  annotations: { 'argocd.argoproj.io/tracking-id': 'shop:apps/Deployment:shop/web' },
  ...applied('argocd-controller'),
});
const synced = web({ labels: labelsOf('kustomize.toolkit.fluxcd.io'), ...applied('kustomize-controller') });
const charted = web({
  labels: labelsOf('helm.toolkit.fluxcd.io'),
  annotations: release,
  ...applied('helm-controller'),
});
const syncPolicy = { automated: { selfHeal: true }, syncOptions: ['RespectIgnoreDifferences=true'] };
const application = (spec = {}, more = {}) =>
  object(
    'argoproj.io/v1alpha1',
    'Application',
    'shop',
    { spec: { source: { path: 'web' }, syncPolicy, ...spec }, ...more },
    inArgo,
  );
const kustomization = (spec = {}) => object('kustomize.toolkit.fluxcd.io/v1', 'Kustomization', 'apps', { spec });
const helmRelease = (spec = {}) => object('helm.toolkit.fluxcd.io/v2', 'HelmRelease', 'apps', { spec });
const firstFix = async (...args) => (await lost(...args)).remedies[0];

describe('inline values', () => {
  test.each([
    [{ replicaCount: 2, worker: { replicaCount: 2 } }, '/spec/values/replicaCount'],
    [{ web: { replicas: 2 } }, '/spec/values/web/replicas'],
    [{ worker: { replicaCount: 2 } }, '/spec/postRenderers'],
    [{ replicaCount: 3 }, '/spec/postRenderers'],
    [{ replicaCount: 2, web: { replicas: 2 } }, '/spec/postRenderers'],
    [{ web: 2, retries: 2 }, '/spec/postRenderers'],
  ])('%j is changed at %s', async (values, pointer) => {
    const { steps } = await firstFix([charted, helmRelease({ values })], REPLICAS, 5);
    expect(steps[0].command).toContain(`"path":"${pointer}"`);
  });

  test("a sidecar does not get the main container's value", async () => {
    const sidecar = [...APP.slice(0, -1), { name: 'proxy' }];
    const live = withValue(charted, sidecar, { name: 'proxy', resources: { requests: { cpu: '100m' } } });
    const objects = [live, helmRelease({ values: { resources: { requests: { cpu: '100m' } } } })];
    const { remedies } = await lost(objects, [...sidecar, 'resources', 'requests', 'cpu'], '1');
    expect(JSON.stringify(remedies)).not.toContain('/spec/values');
  });

  test.each([
    [
      [
        tracked,
        application({ source: { chart: 'web', helm: { parameters: [{ name: 'replicaCount', value: '2' }] } } }),
      ],
      '"path":"/spec/source/helm/parameters/0/value","value":"5"',
    ],
    [
      [
        web({ annotations: { 'configmanagement.gke.io/managed': 'enabled' }, ...applied('configsync.gke.io') }),
        object(
          'configsync.gke.io/v1beta1',
          'RootSync',
          'root-sync',
          { spec: { sourceType: 'helm', helm: { values: { replicas: 2 } } } },
          { namespace: 'config-management-system' },
        ),
      ],
      '"path":"/spec/helm/values/replicas","value":5',
    ],
    [
      [
        web({ annotations: release, ...applied('helm') }),
        object('helm.cattle.io/v1', 'HelmChart', 'web', { spec: { valuesContent: 'replicas: 2 # two\n' } }),
      ],
      String.raw`"value":"replicas: 5 # two\n"`,
    ],
  ])('are found in other holders: %#', async (objects, operation) => {
    const { steps, risks, supported } = await firstFix(objects, REPLICAS, 5);
    expect([steps[0].command, risks.join(), supported]).toEqual([
      expect.stringContaining(operation),
      expect.stringContaining('not seen the chart'),
      true,
    ]);
  });

  test('a name that is only usual is called a guess, and is never patched in', async () => {
    const { steps } = await firstFix([tracked, application({ source: { chart: 'web' } })], REPLICAS, 5);
    expect(steps.at(-1)).toEqual({
      text: expect.stringContaining('a guess'),
      command: expect.stringMatching(/^printf .*\{"replicaCount":5\}/),
    });
  });

  const ofChart = (chart, name, labels = {}) =>
    withValue(withValue(charted, ['metadata', 'name'], name), ['metadata', 'labels'], {
      ...charted.metadata.labels,
      'helm.sh/chart': `${chart}-4.1.0`,
      ...labels,
    });

  test.each([
    ['ingress-nginx', '{"controller":{"replicaCount":5}}'],
    ['./charts/platform', '{"ingress-nginx":{"controller":{"replicaCount":5}}}'],
  ])("a known chart's value is added to a release of %s", async (chart, values) => {
    const objects = [
      ofChart('ingress-nginx', 'a-ingress-nginx-controller'),
      helmRelease({ chart: { spec: { chart } } }),
    ];
    expect((await firstFix(objects, REPLICAS, 5)).steps[0].command).toContain(
      `"path":"/spec/values","value":${values}`,
    );
  });

  test("another object of a known chart gets only a guess, in its component's section", async () => {
    const live = ofChart('argo-cd', 'argocd-commit-server', { 'app.kubernetes.io/component': 'commit-server' });
    const answer = await lost([live, helmRelease({ chart: { spec: { chart: 'argo-cd' } } })], REPLICAS, 5);
    expect(answer.remedies[0].title).toContain('Add a patch');
    expect(stepsText(answer)).toMatch(/a guess.*\n.*\{"commitServer":\{"replicaCount":5\}\}/);
  });
});

describe('patches', () => {
  test('an Application gets one only where kustomize renders it', async () => {
    const fixFor = (sourceType) => firstFix([tracked, application({}, { status: { sourceType } })], REPLICAS, 5);
    expect((await fixFor('Kustomize')).steps[0].command).toContain('/spec/source/kustomize');
    expect((await fixFor('Directory')).title).toBe('Make the change at its source');
  });

  test("a Secret's values go into no other object", async () => {
    const secret = object('v1', 'Secret', 'keys', { data: { key: 'b2xk' } }, { labels: synced.metadata.labels });
    expect(stepsText(await lost([secret, kustomization()], 'data.key', 'bmV3', { complete: false }))).not.toContain(
      '/spec/patches',
    );
  });

  test('an image is not pinned by the first fix', async () => {
    expect((await firstFix([synced, kustomization()], IMAGE, 'app:2')).title).toBe('Make the change at its source');
  });

  test('a count that an HPA sets is patched out, not in', async () => {
    const hpa = hpaOf(3, 9);
    const answer = await lost([synced, kustomization(), hpa], REPLICAS, 5);
    expect(answer.remedies[0].steps[0].command).toContain('replicas: null');
    expect(stepsText(answer)).not.toContain('replicas: 5');
  });
});

describe('ignore rules', () => {
  const pointer = { jsonPointers: ['/spec/replicas'] };

  test.each([
    [{ kind: 'Deployment', ...pointer }, 'no `group` where it needs `group: apps`'],
    [{ group: 'apps/v1', kind: 'deployments', ...pointer }, '`kind: deployments` where it needs `kind: Deployment`'],
    [{ group: 'apps', kind: 'Deployment', name: 'Web', ...pointer }, '`name: Web`'],
    [{ group: 'apps', kind: 'Deployment', jsonPointers: ['.spec.replicas'] }, 'the field is at `/spec/replicas`'],
    [{ group: 'apps', kind: 'Deployment', ...pointer }, 'without `RespectIgnoreDifferences=true`', {}],
  ])('%j is mended first', async (entry, why, policy = syncPolicy) => {
    const answer = await lost([tracked, application({ ignoreDifferences: [entry], syncPolicy: policy })], REPLICAS, 5);
    expect([answer.fields[0].reason, answer.remedies[0].title]).toEqual([
      expect.stringContaining(why),
      "Correct Argo CD's ignore rule",
    ]);
  });

  test.each([{ kind: 'StatefulSet' }, { name: 'worker' }, { jsonPointers: ['/spec/selector'] }])(
    '%j is about something else',
    async (other) => {
      const ignoreDifferences = [{ group: 'apps', kind: 'Deployment', ...pointer, ...other }];
      expect((await firstFix([tracked, application({ ignoreDifferences })], REPLICAS, 5)).title).not.toContain(
        'Correct',
      );
    },
  );

  const rule = 'jsonPointers:\n- /spec/replicas\n';
  test.each([
    [{ 'resource.customizations.ignoreDifferences.apps_Deployment': rule }, 'will-stay none'],
    [{ 'resource.customizations.ignoreDifferences.all': rule }, 'will-stay none'],
    [{ 'resource.customizations': JSON.stringify({ 'apps/*': { ignoreDifferences: rule } }) }, 'will-stay none'],
    [{ 'resource.customizations.ignoreDifferences.apps_StatefulSet': rule }, 'will-revert argocd'],
    [{ 'resource.customizations.ignoreDifferences.all': '{[' }, 'will-revert argocd'],
  ])('argocd-cm with %j', async (data, fate) => {
    const settings = object('v1', 'ConfigMap', 'argocd-cm', { data }, inArgo);
    expect(await planned([tracked, application(), settings], REPLICAS, 5)).toBe(fate);
  });

  test.each([
    [tracked, 'argocd'],
    [synced, 'flux'],
  ])('are unknown where their holder was not seen: %#', async (live, cause) => {
    expect(await planned([live], REPLICAS, 5, { complete: false })).toBe(`unknown ${cause}`);
    expect((await lost([live], REPLICAS, 5, { complete: false })).cause).toMatchObject({
      id: cause,
      confidence: 'inferred',
    });
  });

  test('argocd-cm that was not seen may hold one', async () => {
    expect(await planned([tracked, application()], REPLICAS, 5, { complete: false })).toBe('unknown argocd');
  });

  test.each([
    [{ labelSelector: 'tier in (front, edge), !canary' }, 'will-stay none'],
    [{ labelSelector: 'tier!=front' }, 'will-revert flux'],
    [{ annotationSelector: 'scaled = true' }, 'will-revert flux'],
    [{ name: '(api|w.*)', version: 'v1' }, 'will-stay none'],
    [{ name: 'w[a-e]b' }, 'unknown flux'],
    [{ labelSelector: 'size>1' }, 'unknown flux'],
  ])('Flux, with the target %j', async (target, fate) => {
    const ignore = [{ paths: ['/spec/replicas'], target }];
    expect(await planned([synced, kustomization({ ignore })], REPLICAS, 5)).toBe(fate);
  });

  test("a mistaken rule of Flux's is mended first", async () => {
    const driftDetection = { mode: 'enabled', ignore: [{ paths: ['/spec/replicas'], target: { kind: 'deployment' } }] };
    expect((await firstFix([charted, helmRelease({ driftDetection })], REPLICAS, 5)).title).toBe(
      "Correct Flux's ignore rule",
    );
  });
});

test.each([
  ['terraform-provider-helm_v2.12.1_x5', "Terraform's Helm provider", '`helm_release`'],
  ['pulumi-resource-kubernetes', 'Pulumi', 'Pulumi program'],
])('a release that %s runs is not upgraded by hand', async (manager, name, place) => {
  const answer = await lost([web({ annotations: release, managedFields: [wrote(manager, [IMAGE])] })], IMAGE, 'app:2');
  expect([answer.cause.id, answer.cause.summary]).toEqual(['helm', expect.stringContaining(name)]);
  expect(stepsText(answer)).toContain(place);
  expect(stepsText(answer)).not.toContain('helm upgrade');
});

describe('conditions that are not evaluated', () => {
  const cluster = { namespace: undefined };
  const mutate = { patchStrategicMerge: { spec: { replicas: 2 } } };
  const policy = (rule) =>
    object('kyverno.io/v1', 'ClusterPolicy', 'two', { spec: { rules: [{ mutate, ...rule }] } }, cluster);
  const namespaceSelector = { matchLabels: { tier: 'dev' } };
  const deployments = { resources: { kinds: ['Deployment'] } };

  test.each([
    policy({ match: { resources: { kinds: ['Deployment'], namespaceSelector } } }),
    policy({ match: deployments, exclude: { resources: { namespaceSelector } } }),
    policy({ match: { subjects: [{ kind: 'Group', name: 'developers' }] } }),
    policy({
      match: { resources: { kinds: ['ConfigMap'] } },
      mutate: { ...mutate, targets: [{ kind: 'Deployment' }] },
    }),
    object(
      'policies.kyverno.io/v1',
      'MutatingPolicy',
      'two',
      {
        spec: {
          matchConstraints: {
            resourceRules: [{ apiGroups: ['apps'], operations: ['UPDATE'], resources: ['deployments'] }],
          },
          mutations: [{ applyConfiguration: { expression: 'Object{spec: Object.spec{replicas: 2}}' } }],
        },
      },
      cluster,
    ),
  ])('give unknown: %#', async (holder) => {
    expect(await planned([web(), holder], REPLICAS, 5, { complete: false })).toBe('unknown admission');
  });
});
