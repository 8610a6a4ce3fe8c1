import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { fileSource } from '../../src/evidence/file-source.ts';
import { inspect } from '../../src/evidence/inspect.ts';
import { detect } from '../../src/history/detect/detect.ts';
import { describeWrite } from '../../src/history/detect/write.ts';
import { withValue } from '../../src/kube/path.ts';
import { builtinSchema } from '../../src/kube/schema.ts';
import { createRedactor } from '../../src/redaction/redactor.ts';
import { ask, lost, object, planned, stepsText, web, wrote } from '../mechanisms/ask.ts';
import { node, resource, rules } from './addons.ts';
import { fakeCli, hasJq } from './fake-cli.ts';

const MODE = 'addonmanager.kubernetes.io/mode';
const ADDON = {
  'objectset.rio.cattle.io/owner-gvk': 'k3s.cattle.io/v1, Kind=Addon',
  'objectset.rio.cattle.io/owner-name': 'coredns',
};
const IMPORTS = '.:53 {\n    errors\n    import custom/*.override\n}\nimport custom/*.server\n';
const RELEASE = (name) => ({ 'meta.helm.sh/release-name': name, 'meta.helm.sh/release-namespace': 'kube-system' });

function workload(name, container, metadata = {}, image = 'image:1') {
  const containers = [{ name: container, image, resources: { limits: { memory: '170Mi' } } }];
  return web({ name, namespace: 'kube-system', ...metadata }, { template: { spec: { containers } } });
}

function corefile(metadata = {}, text = IMPORTS) {
  return object('v1', 'ConfigMap', 'coredns', { data: { Corefile: text } }, { namespace: 'kube-system', ...metadata });
}

describe('a platform is named only on its own signs', () => {
  const reconcile = { labels: { [MODE]: 'Reconcile' } };
  const azure = (name, labels) => node(name, 'azure:///subscriptions/1', labels);

  it.each([
    ['The AKS addon manager', [corefile(reconcile), azure('aks-a-1', { 'kubernetes.azure.com/agentpool': 'a' })]],
    ['The aks-engine addon manager', [corefile(reconcile), azure('k8s-a-1', { 'kubernetes.azure.com/cluster': 'a' })]],
    ['The addon manager', [corefile(reconcile), azure('capz-1')]],
    ['The addon manager', [corefile(reconcile)]],
    ['DigitalOcean probably', [corefile({ labels: { 'doks.digitalocean.com/managed': 'true' } })]],
    ['Gardener', [corefile({ annotations: { 'resources.gardener.cloud/description': 'DO NOT EDIT - gardener' } })]],
    [
      "K3s's deploy controller",
      [corefile({ annotations: ADDON }, IMPORTS.replaceAll('custom/', '/etc/coredns/custom/'))],
    ],
    ["The cluster's provider probably", [corefile()]],
  ])('%s reverts a Corefile, and the fix is coredns-custom', async (culprit, objects) => {
    const mine = objects[0].data.Corefile.replace('errors', 'errors\n    log');
    const { cause, remedies } = await lost(objects, 'data.Corefile', mine, { rules });
    expect(cause.summary).toMatch(new RegExp(`^${culprit} reverted`));
    expect(parse(remedies[0].manifest)).toMatchObject({
      metadata: { name: 'coredns-custom' },
      data: { 'addon-why.override': 'log\n' },
    });
  });

  it.each([
    [
      'RKE2',
      [
        workload('rke2-coredns-rke2-coredns', 'coredns', {
          labels: { 'kubernetes.io/cluster-service': 'true' },
          annotations: RELEASE('rke2-coredns'),
        }),
      ],
    ],
    [
      'Minikube',
      [workload('metrics-server', 'coredns', reconcile), node('m', undefined, { 'minikube.k8s.io/name': 'm' })],
    ],
    [
      'RKE2',
      [
        workload('own', 'coredns', { annotations: ADDON }),
        { ...node('n'), status: { nodeInfo: { kubeletVersion: 'v1.33.1+rke2r1' } } },
      ],
    ],
  ])('%s runs no addon manager', async (culprit, objects) => {
    const answer = await lost(objects, resource('coredns', 'limits', 'memory'), '1Gi', { rules });
    expect(answer.cause.summary).toMatch(new RegExp(`^${culprit}`));
    expect(JSON.stringify(answer)).not.toMatch(/addon-manager|AKS|GKE|K3s/);
  });

  it("minikube's default class is not said to keep its edits, whatever its mode label", async () => {
    const metadata = { namespace: undefined, labels: { [MODE]: 'EnsureExists' } };
    const standard = object(
      'storage.k8s.io/v1',
      'StorageClass',
      'standard',
      { provisioner: 'k8s.io/minikube-hostpath' },
      metadata,
    );
    expect((await ask([standard], { rules })).cause.summary).toMatch(/Minikube undoes edits/);
  });

  it("Microsoft's registry does not tell AKS from aks-engine", async () => {
    const dns = workload('coredns', 'coredns', reconcile, 'mcr.microsoft.com/oss/kubernetes/coredns:1.9');
    expect(JSON.stringify(await ask([dns], { rules }))).not.toMatch(/AKS|aks-engine/);
  });

  it("AKS's own Flux is no repository of the person's", async () => {
    const { match } = rules.find(({ id }) => id === 'aks-addon').examples;
    const answer = await lost([web(match.metadata)], 'spec.replicas', 5, { rules });
    expect(answer.cause.summary).toMatch(/^AKS's add-on management/);
    expect(JSON.stringify(answer.remedies)).not.toMatch(/Git|HelmRelease/);
  });
});

describe('each tool', () => {
  it.each(rules.filter(({ tool }) => tool))(
    '$id claims its example, and not its near miss',
    async ({ id, examples, platform }) => {
      const claims = async (example) => {
        const { enforcers } = await inspect(example, { source: fileSource([]), rules, cluster: { context: platform } });
        return enforcers.some(({ rule }) => rule === id);
      };
      expect([await claims(examples.match), await claims(examples.nearMiss)]).toEqual([true, false]);
    },
  );

  const memory = (container) => resource(container, 'limits', 'memory');
  it.each([
    [
      workload('cattle-cluster-agent', 'c', { namespace: 'cattle-system' }),
      memory('c'),
      '1Gi',
      '{"spec":{"clusterAgentDeploymentCustomization":{"overrideResourceRequirements":{"limits":{"memory":"1Gi"}}}}}',
    ],
    [
      workload('router-default', 'c', {
        labels: { 'ingresscontroller.operator.openshift.io/owning-ingresscontroller': 'default' },
      }),
      'spec.replicas',
      5,
      `ingresscontroller/default -n openshift-ingress-operator --type=merge -p '{"spec":{"replicas":5}}'`,
    ],
    [
      workload('kube-proxy', 'kube-proxy', {}, 'eks/kube-proxy:v1.33.0-eksbuild.2'),
      memory('kube-proxy'),
      '1Gi',
      '{"resources":{"limits":{"memory":"1Gi"}}}',
    ],
    [
      web({ annotations: { 'objectset.rio.cattle.io/id': 'default-shop-web', ...RELEASE('web') } }),
      'spec.replicas',
      5,
      'metadata.name=shop-web',
    ],
  ])('$metadata.name gets a first fix that carries the change', async (live, path, value, expected) => {
    const { remedies } = await lost([live], path, value, { rules });
    expect(stepsText({ remedies: remedies.slice(0, 1) })).toContain(expected);
  });

  it("an addition is not promised to stay where the vendor's handling of it is not known", async () => {
    const live = web({ managedFields: [wrote('cluster-version-operator', ['spec.replicas'])] });
    expect(await planned([live], 'spec.minReadySeconds', 5, { rules })).toBe('unknown another-writer');
  });

  it('a change with no setting is never left out of a fix in silence', async () => {
    const live = workload('kube-proxy', 'kube-proxy', {}, 'eks/kube-proxy:v1.33.0-eksbuild.2');
    const mine = withValue(withValue(live, memory('kube-proxy'), '1Gi'), ['spec', 'replicas'], 5);
    expect(stepsText(await ask([live], { rules, mine }))).not.toContain('--argjson');
  });

  it("RKE2's values keep their comments, and stay text for Helm", async () => {
    const metadata = { namespace: 'kube-system', annotations: RELEASE('rke2-ingress-nginx') };
    const live = object('v1', 'ConfigMap', 'rke2-ingress-nginx-controller', { data: { hsts: 'true' } }, metadata);
    const spec = { valuesContent: '# ours\ncontroller:\n  hostPort:\n    enabled: yes\n  config:\n    a: b\n' };
    const config = object(
      'helm.cattle.io/v1',
      'HelmChartConfig',
      'rke2-ingress-nginx',
      { spec },
      { namespace: 'kube-system' },
    );
    const { remedies } = await lost([live, config], 'data.hsts', 'off', { rules });
    expect(parse(remedies[0].manifest).spec.valuesContent).toBe(`${spec.valuesContent}    hsts: "off"\n`);
  });

  it('values that hold a credential do not reach Slack in a fix', async () => {
    const secret = 'Zq7x"9Lm2Pw8Rt4Vn6';
    const metadata = { namespace: 'kube-system', annotations: ADDON };
    const chart = object('helm.cattle.io/v1', 'HelmChart', 'traefik', { spec: { valuesContent: 'a: 1\n' } }, metadata);
    const spec = { valuesContent: `env: [{name: CF_KEY,   value: '${secret}'}]\n` };
    const config = object('helm.cattle.io/v1', 'HelmChartConfig', 'traefik', { spec }, { namespace: 'kube-system' });
    const env = (name) => ['spec', 'template', 'spec', 'containers', { name }, 'env', { name: 'KEY' }, 'value'];
    const questions = [
      [[chart, config], 'spec.valuesContent', 'a: 2\n'],
      [[chart], 'spec.valuesContent', `a: 1\nauth: {k: '${secret}'}\n`],
      [[workload('aws-node', 'aws-node', {}, 'cni:v1-eksbuild.1')], env('aws-node'), secret],
      [[workload('coredns', 'coredns', {}, 'registry.k8s.io/coredns:1')], env('coredns'), secret],
    ];
    for (const question of questions) {
      expect(JSON.stringify((await lost(...question, { rules })).remedies)).toContain('9Lm2Pw8');
      expect(JSON.stringify(await lost(...question, { rules, redactor: createRedactor() }))).not.toContain('9Lm2Pw8');
    }
  });

  it("a copy of AKS's internal gateway stays internal, and claims no address", async () => {
    const prefix = 'service.beta.kubernetes.io/azure-load-balancer';
    const annotations = { [`${prefix}-internal`]: 'true', [`${prefix}-ipv4`]: '10.0.0.9' };
    const spec = { type: 'LoadBalancer', clusterIP: '10.1.0.1', ports: [{ port: 443, nodePort: 31443 }] };
    const live = object(
      'v1',
      'Service',
      'aks-istio-ingressgateway-internal',
      { spec },
      { namespace: 'aks-istio-ingress', annotations },
    );
    const [{ manifest }] = (await lost([live], 'metadata.annotations.team', 'shop', { rules })).remedies;
    expect(parse(manifest).metadata.annotations).toEqual({ team: 'shop', [`${prefix}-internal`]: 'true' });
    expect(manifest).not.toMatch(/10\.1\.0\.1|31443/);
  });

  it.each([
    [{ 'downscaler/original-replicas': '2' }, 'will-revert another-writer'],
    [{ 'downscaler/uptime': 'Mon-Fri 08:00-19:00 UTC' }, 'unknown another-writer'],
    [{ 'downscaler/exclude': 'true' }, 'will-stay none'],
  ])('kube-downscaler with %j', async (annotations, fate) => {
    expect(await planned([web({ annotations })], 'spec.replicas', 5, { rules })).toBe(fate);
  });
});

it.skipIf(!hasJq)("an env var joins the EKS add-on's values, with its role and version", async () => {
  const live = workload('aws-node', 'aws-node', {}, 'amazon-k8s-cni:v1.19.0-eksbuild.1');
  const path = [
    'spec',
    'template',
    'spec',
    'containers',
    { name: 'aws-node' },
    'env',
    { name: 'WARM_IP_TARGET' },
    'value',
  ];
  const cluster = { context: 'arn:aws:eks:eu-west-1:111122223333:cluster/prod' };
  const [{ steps }] = (await lost([live], path, "5'", { rules, cluster })).remedies;
  const addon = {
    addonVersion: 'v1.19.0',
    serviceAccountRoleArn: 'arn:role',
    configurationValues: '{"env":{"A":"b"}}',
  };
  const { follow, read } = fakeCli(JSON.stringify({ addon }));
  expect(await follow(steps)).toMatch(/--addon-name vpc-cni .*--addon-version v1.19.0 .*role-arn=arn:role/);
  expect(JSON.parse(read('values.yaml'))).toEqual({ env: { A: 'b', WARM_IP_TARGET: "5'" } });
  expect(await fakeCli(JSON.stringify({ addon: { ...addon, configurationValues: 'env: {}' } })).follow(steps)).toBe('');
});

describe("in history, kube-downscaler's scale-down", () => {
  /** Each step is a field manager, the count that it writes, and the minute. */
  async function revertsOf(...steps) {
    let [before, liveEdits] = [web({ annotations: { 'downscaler/uptime': 'x' } }, { replicas: steps[0] }), []];
    const reverts = [];
    for (const [manager, replicas, minute] of steps.slice(1)) {
      const at = 1e12 + minute * 60_000;
      const managedFields = [wrote(manager, ['spec.replicas'], { time: new Date(at).toISOString() })];
      const after = web({ annotations: before.metadata.annotations, managedFields }, { replicas });
      const schema = builtinSchema({ group: 'apps', kind: 'Deployment' });
      const write = describeWrite({ action: 'updated', version: String(minute), at, before, after, schema });
      const { enforcers } = await inspect(after, { source: fileSource([]), rules, cluster: {} });
      const detection = detect(write, liveEdits, enforcers);
      reverts.push(...detection.reverts.map(({ enforcer }) => enforcer.name));
      [before, liveEdits] = [after, detection.liveEdits];
    }
    return reverts;
  }

  it('is no revert of a deploy, even just after it', async () => {
    expect(await revertsOf(2, ['pipeline', 3, 0], ['pykube-ng', 0, 1], ['pykube-ng', 3, 600])).toEqual([]);
  });

  it("is no revert of the morning's scale-up by hand", async () => {
    expect(await revertsOf(0, ['kubectl-edit', 2, 0], ['pykube-ng', 0, 720])).toEqual([]);
  });

  it('is a revert when it puts a count back at once', async () => {
    expect(await revertsOf(0, ['kubectl-edit', 2, 0], ['pykube-ng', 0, 1])).toEqual(['kube-downscaler']);
  });
});
