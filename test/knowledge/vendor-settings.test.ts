import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { createRedactor } from '../../src/redaction/redactor.ts';
import { forwardingOf, serversOf } from '../../src/remedy/corefile.ts';
import { ask, edited, lost, object, web } from '../mechanisms/ask.ts';
import { around, GKE, node, resource, rules, titlesOf } from './addons.ts';
import { fakeCli, hasJq } from './fake-cli.ts';

const ROOT = '.:53 {\n    errors\n    forward . /etc/resolv.conf\n}\n';
const inSystem = (apiVersion, kind, name, body, metadata) =>
  object(apiVersion, kind, name, body, { namespace: 'kube-system', ...metadata });

describe('a Corefile', () => {
  it.each([
    ['another directive', ROOT.replace('errors', 'log')],
    ['a zone that does more', `${ROOT}a.example {\n  rewrite name a b\n  forward . 192.0.2.1\n}\n`],
    ['a zone that forwards only a part', `${ROOT}a.example {\n  forward b.a.example 192.0.2.1\n}\n`],
    ['TLS', ROOT.replace('/etc/resolv.conf', 'tls://192.0.2.1')],
    ['braces that do not balance', `${ROOT}a.example {\n`],
  ])('is no mere forwarding with %s', (_, after) => {
    expect(forwardingOf({ path: [], before: ROOT, after })).toBeUndefined();
  });

  it.each([
    ['a top-level import', `${ROOT}import own/*.server\n`],
    ['another port', ROOT.replace(':53', ':5353')],
    ['a block on one line', ROOT.replace('errors', 'health { lameduck 5s }')],
  ])("has no form as a chart's servers with %s", (_, text) => {
    expect(serversOf(text)).toBeUndefined();
  });

  it("keeps a plugin's block as a chart's server", () => {
    const [{ plugins }] = serversOf(ROOT.replace('errors', 'hosts {\n  192.0.2.1 a.example\n  fallthrough\n }'));
    expect(plugins[0]).toEqual({ name: 'hosts', configBlock: '192.0.2.1 a.example\nfallthrough' });
  });

  it('that holds a credential does not reach Slack as settings', async () => {
    const annotations = {
      'meta.helm.sh/release-name': 'rke2-coredns',
      'meta.helm.sh/release-namespace': 'kube-system',
    };
    const live = inSystem(
      'v1',
      'ConfigMap',
      'rke2-coredns-rke2-coredns',
      { data: { Corefile: ROOT } },
      { annotations },
    );
    const mine = ROOT.replace(
      'errors',
      'route53 a.example:Z1 {\n  aws_access_key AK Zq7x9Lm2Pw8Rt4Vn6\n }\n etcd Kp3v8Qw1Xz5Ty7',
    );
    const fixes = async (more) =>
      JSON.stringify((await lost([live], 'data.Corefile', mine, { rules, ...more })).remedies);
    expect(await fixes()).toMatch(/9Lm2Pw8.*8Qw1Xz5/);
    expect(await fixes({ redactor: createRedactor() })).not.toMatch(/9Lm2Pw8|8Qw1Xz5/);
  });
});

describe("K3s's Traefik", () => {
  const labels = { 'helm.sh/chart': 'traefik-34.2.1_up34.2.0' };
  const annotations = { 'meta.helm.sh/release-name': 'traefik', 'meta.helm.sh/release-namespace': 'kube-system' };
  const containers = [{ name: 'traefik', image: 'traefik:3', args: ['--ping=true'] }];
  const live = web(
    { name: 'traefik', namespace: 'kube-system', labels, annotations },
    { template: { spec: { containers } } },
  );
  const ARGS = ['spec', 'template', 'spec', 'containers', { name: 'traefik' }, 'args'];

  it('gets a flag after those that its HelmChartConfig has', async () => {
    const spec = { valuesContent: 'additionalArguments: [--log.level=INFO]\n' };
    const config = inSystem('helm.cattle.io/v1', 'HelmChartConfig', 'traefik', { spec });
    const [{ manifest }] = (await lost([live, config], ARGS, ['--ping=true', '--api'], { rules })).remedies;
    expect(parse(parse(manifest).spec.valuesContent).additionalArguments).toEqual(['--log.level=INFO', '--api=true']);
  });

  it('gets a flag with a credential only in a terminal', async () => {
    const question = [[live], ARGS, ['--ping=true', '--hub.token', 'Zq7x9Lm2Pw8Rt4Vn6']];
    expect(JSON.stringify(await lost(...question, { rules, redactor: createRedactor() }))).not.toContain('9Lm2Pw8');
  });

  it('is turned off only for someone who removed it, and others still get a fix', async () => {
    expect(titlesOf(await ask([live], { rules, deleted: true }))[0]).toMatch(/^Turn the component off/);
    expect(titlesOf(await lost([live], ARGS, ['--api'], { rules }))).toEqual([
      "Set the chart's value in a HelmChartConfig",
    ]);
  });
});

it("AKS's shared mesh settings are offered only for an addition, since the add-on's own take precedence", async () => {
  const labels = {
    'helm.toolkit.fluxcd.io/name': 'azure-service-mesh-istio-discovery-helmrelease',
    'helm.toolkit.fluxcd.io/namespace': '64d3b6fd33657900012606aa',
  };
  const live = object(
    'v1',
    'ConfigMap',
    'istio-asm-1-24',
    { data: { mesh: 'a: 1\n' } },
    { namespace: 'aks-istio-system', labels },
  );
  const fix = async (mesh) => (await lost([live], 'data.mesh', mesh, { rules })).remedies[0];
  expect(parse((await fix('a: 1\nb: 2\n')).manifest)).toMatchObject({
    metadata: { name: 'istio-shared-configmap-asm-1-24' },
    data: { mesh: 'b: 2\n' },
  });
  expect((await fix('a: 2\n')).manifest).toBeNull();
});

describe('on a cluster that uses Cloud DNS', () => {
  const cache = (upstream) =>
    inSystem('v1', 'ConfigMap', 'node-local-dns', {
      data: { Corefile: `cluster.local:53 {\n  forward . ${upstream}\n}\n.:53 {\n  forward . 169.254.169.254\n}\n` },
    });
  const lease = inSystem('coordination.k8s.io/v1', 'Lease', 'clouddns-lock');
  const answer = (sign) =>
    lost([...around('Deployment', 'kube-dns'), sign], resource('dnsmasq', 'requests', 'cpu'), '1', {
      rules,
      cluster: GKE,
    });

  it('no kube-dns of your own is offered', async () => {
    expect(titlesOf(await answer(lease))).not.toContain('Run your own kube-dns');
    expect(titlesOf(await answer(cache('169.254.169.254')))).not.toContain('Run your own kube-dns');
    expect(titlesOf(await answer(cache('__PILLAR__CLUSTER__DNS__')))).toContain('Run your own kube-dns');
  });

  it.skipIf(!hasJq).each([
    ['CLOUD_DNS', '169.254.169.254', true],
    ['CLOUD_DNS', '10.0.0.10', false],
    ['CLOUD_DNS', undefined, false],
    ['KUBE_DNS', '169.254.20.10', false],
  ])('with %s and a node that uses %s, kube-dns is stopped: %s', async (provider, resolver, isStopped) => {
    const config = (address) => `echo '{"kubeletconfig":{"clusterDNS":["${address}"]}}'`;
    const kubectl = `case "$*" in *nodes/a/*) ${config('169.254.20.10')};; *nodes/b/*) ${resolver ? config(resolver) : 'false'};;
      *nodes*) echo node/a node/b;; *) echo "$*" >> calls;; esac`;
    const last = await fakeCli(provider, kubectl).follow((await answer(lease)).remedies[0].steps);
    expect(last.includes('scale deployment/kube-dns ')).toBe(isStopped);
  });
});

it.skipIf(!hasJq)("an EKS node group gets the person's label and taint, and none of the system's", async () => {
  const cordon = { key: 'node.kubernetes.io/unschedulable', effect: 'NoSchedule' };
  const live = node('a', 'aws:///a', { 'eks.amazonaws.com/nodegroup': 'main' }, { taints: [cordon] });
  const taints = [cordon, { key: 'gpu', effect: 'PreferNoSchedule' }];
  const mine = edited(edited(live, 'spec.taints', taints), 'metadata.labels.team', 'shop');
  const cluster = { context: 'arn:aws:eks:eu-west-1:111122223333:cluster/prod' };
  const [{ steps, undo }] = (await ask([live], { mine, rules, cluster })).remedies;
  const sent = async (list) =>
    JSON.parse(
      (await fakeCli().follow([{ command: list.map(({ command }) => command).join('\n') }])).split('-json ')[1],
    );
  const taint = { key: 'gpu', value: '', effect: 'PREFER_NO_SCHEDULE' };
  expect(await sent(steps)).toEqual({
    labels: { addOrUpdateLabels: { team: 'shop' } },
    taints: { addOrUpdateTaints: [taint] },
  });
  expect(await sent([...steps, ...undo])).toEqual({
    labels: { removeLabels: ['team'] },
    taints: { removeTaints: [taint] },
  });
});

it.skipIf(!hasJq).each([
  [[{ kind: 'Service', metadata: { name: 'web' } }], true],
  [[{ kind: 'Ingress', metadata: { name: 'web' } }], false],
  [[{ kind: 'Service', metadata: { name: 'web', annotations: { 'cloud.google.com/neg-status': '{}' } } }], false],
  [undefined, false],
])('with %j in the cluster, load balancing is turned off: %s', async (items, isOff) => {
  const [{ steps }] = (await ask(around('Deployment', 'l7-default-backend'), { rules, deleted: true, cluster: GKE }))
    .remedies;
  const last = await fakeCli('', items ? `echo '${JSON.stringify({ items })}'` : 'false').follow(steps);
  expect(last.includes('HttpLoadBalancing=DISABLED')).toBe(isOff);
});
