// Kubernetes' own reverters, against the real controller manager and kubectl. Each fix is run as it is printed.

import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { parse } from 'yaml';
import { check } from '../../src/app/check.ts';
import { explain } from '../../src/app/explain.ts';
import { withValue } from '../../src/kube/path.ts';
import { resource, rules } from '../knowledge/addons.ts';
import { labContext } from '../lab/context.ts';
import { definitionOf } from '../lab/definition.ts';
import { describeLab } from '../lab/describe-lab.ts';
import { startLab } from '../lab/lab.ts';
import { addNodes, markPodsReady } from '../lab/nodes.ts';
import { run } from '../lab/process.ts';
import { runSteps } from '../lab/remedy.ts';
import { edited, manifestsOf, object, targetOf } from './ask.ts';

describeLab("Kubernetes' own reverters", () => {
  let lab;
  let context;

  beforeAll(async () => {
    const moreControllers = ['endpointslicemirroring', 'root-ca-cert-publisher', 'nodelifecycle'];
    lab = await startLab({ controllers: true, moreControllers });
    await lab.apply({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'shop' } });
    await lab.waitFor(() => lab.get('ServiceAccount', 'default', 'shop'));
    context = await labContext(lab, rules);
  });

  afterAll(() => lab?.stop());

  const current = ({ kind, metadata }) => lab.get(kind, metadata.name, metadata.namespace);
  const why = (mine) => explain({ target: targetOf(mine), mine: manifestsOf(mine) }, context);
  const follow = async (remedy, steps = remedy.steps) => expect(await runSteps(lab, remedy, steps)).toEqual([]);
  const patch = ({ kind, metadata: { name, namespace = 'default' } }, body) =>
    lab.kubectl(['patch', kind, name, '-n', namespace, '--type=merge', '-p', JSON.stringify(body)]);
  const partOf = ({ apiVersion, kind, metadata: { name, namespace } }, body) => ({
    apiVersion,
    kind,
    metadata: { name, namespace },
    ...body,
  });
  async function fateOf(mine, via = 'patch') {
    const [{ fields }] = await check(manifestsOf(mine), { via }, context);
    return fields.map(({ fate }) => fate).join();
  }

  const slicesOf = (name) => lab.list('EndpointSlice', 'shop', `kubernetes.io/service-name=${name}`);
  const served = async (name) =>
    (await slicesOf(name)).flatMap(({ endpoints }) => (endpoints ?? []).flatMap(({ addresses }) => addresses)).sort();
  const serves = (name, addresses) =>
    lab.waitFor(
      async () => (await served(name)).join() === addresses.toSorted().join(),
      `${name} to serve ${addresses}`,
    );

  /** A Service with one ready Pod. */
  async function serviceWithPod(name) {
    await addNodes(lab, { pool: name, count: 1 });
    // With no kubelet, the node and its Pods soon count as not ready.
    const spec = { selector: { app: name }, ports: [{ port: 80 }], publishNotReadyAddresses: true };
    const service = await lab.create(object('v1', 'Service', name, { spec }));
    const containers = [{ name: 'app', image: 'app' }];
    await lab.create(object('v1', 'Pod', name, { spec: { containers } }, { labels: { app: name } }));
    await markPodsReady(lab);
    const { podIP } = (await lab.get('Pod', name, 'shop')).status;
    await serves(name, [podIP]);
    await lab.waitFor(async () => (await lab.get('Endpoints', name, 'shop'))?.subsets);
    return { service, podIP };
  }

  it('Endpoints follow the selector, until it is removed', async () => {
    const { service, podIP } = await serviceWithPod('backend');
    const subsets = [{ addresses: [{ ip: '192.0.2.7' }], ports: [{ port: 80, protocol: 'TCP' }] }];
    const mine = object('v1', 'Endpoints', 'backend', { subsets });
    expect(await fateOf(mine)).toBe('will-revert');
    await patch(mine, { subsets });
    await patch(service, { metadata: { labels: { round: '1' } } });
    await lab.waitFor(async () => (await current(mine)).subsets[0].addresses[0].ip === podIP);

    const { cause, remedies } = await why(mine);
    expect(cause.summary).toMatch(/^The endpoints controller reverted/);
    await follow(remedies[0]);
    await patch(service, { metadata: { labels: { round: '2' } } });
    await serves('backend', ['192.0.2.7']);
    expect((await current(mine)).subsets).toEqual(subsets);
    expect(await fateOf(withValue(mine, ['subsets'], [{ ...subsets[0], addresses: [{ ip: '192.0.2.8' }] }]))).toBe(
      'will-stay',
    );
    const [mirror] = await slicesOf('backend');
    const mirrored = await why(partOf(mirror, { endpoints: [{ addresses: ['192.0.2.9'] }] }));
    expect(mirrored.remedies[0].title).toBe('Change Endpoints backend instead');

    await follow(remedies[0], remedies[0].undo);
    await serves('backend', [podIP]);
  });

  it('an address that is added to a slice lasts in a slice of its own, beside the Pods or alone', async () => {
    const { service, podIP } = await serviceWithPod('mixed');
    const [slice] = await slicesOf('mixed');
    const mine = partOf(slice, { endpoints: [...slice.endpoints, { addresses: ['192.0.2.7'] }] });
    await patch(slice, { endpoints: mine.endpoints });
    await serves('mixed', [podIP]);

    const { cause, remedies } = await why(mine);
    expect(cause.summary).toMatch(/^The EndpointSlice controller reverted/);
    expect(remedies.map(({ title }) => title)).toEqual([
      expect.stringMatching(/^Add/),
      expect.stringMatching(/^Remove/),
    ]);
    for (const [round, remedy] of remedies.entries()) {
      await follow(remedy);
      await patch(service, { metadata: { labels: { round: String(round) } } });
      await serves('mixed', [podIP, '192.0.2.7']);
      await follow(remedy, remedy.undo);
      await serves('mixed', [podIP]);
    }
  });

  it("taints follow a node's conditions and its cordon", async () => {
    const [node] = await addNodes(lab, { count: 1 });
    const keys = async () => ((await current(node)).spec.taints ?? []).map(({ key }) => key.split('/')[1]).join();
    const hasTaints = (wanted) => lab.waitFor(async () => (await keys()) === wanted, `the taints "${wanted}"`);
    async function lose(taints, after) {
      const mine = partOf(node, { spec: { taints } });
      expect(await fateOf(mine)).toBe('will-revert');
      await patch(node, mine);
      await hasTaints(after);
      const { cause, remedies } = await why(mine);
      expect(cause.summary).toMatch(/^The node lifecycle controller/);
      await follow(remedies[0]);
      return remedies[0].title;
    }
    await hasTaints('');
    const cordoned = { key: 'node.kubernetes.io/unschedulable', effect: 'NoSchedule' };
    expect(await lose([cordoned], '')).toBe('Cordon the node instead');
    await hasTaints('unschedulable');
    expect(await lose([], 'unschedulable')).toBe('Uncordon the node');
    await hasTaints('');

    const conditions = [
      { type: 'Ready', status: 'True' },
      { type: 'DiskPressure', status: 'True' },
    ];
    await lab.request('PATCH', `${await lab.pathOf('Node', node.metadata.name)}/status`, { status: { conditions } });
    await hasTaints('disk-pressure');
    expect(await lose([], 'disk-pressure')).toBe('Fix the condition behind node.kubernetes.io/disk-pressure');
    const own = [...(await current(node)).spec.taints, { key: 'example.com/gpu', effect: 'NoSchedule' }];
    expect((await why(partOf(node, { spec: { taints: own } }))).cause.id).toBe('node-pool');
    await lab.kubectl(['delete', 'node', node.metadata.name]);
  });

  it('the default service account comes back, and keeps its edits', async () => {
    const account = object('v1', 'ServiceAccount', 'default');
    await lab.kubectl(['delete', 'serviceaccount/default', '-n', 'shop']);
    await lab.waitFor(() => current(account));
    const { cause, remedies } = await explain({ target: targetOf(account), deleted: true }, context);
    expect(cause.summary).toMatch(/^The service account controller re-created/);
    expect(await fateOf({ ...account, automountServiceAccountToken: false })).toBe('will-stay');
    await follow(remedies[0]);
    const spec = { containers: [{ name: 'app', image: 'app' }] };
    expect((await lab.create(object('v1', 'Pod', 'no-token', { spec }))).spec.volumes).toBeUndefined();
    await follow(remedies[0], remedies[0].undo);
    expect(await current(account)).not.toHaveProperty('automountServiceAccountToken');
  });

  it('kube-root-ca.crt loses other keys, and a copy keeps them', async () => {
    const mine = object('v1', 'ConfigMap', 'kube-root-ca.crt', { data: { 'corp.crt': 'ours' } });
    await lab.waitFor(() => current(mine));
    expect(await fateOf(mine)).toBe('will-revert');
    await patch(mine, mine);
    await lab.waitFor(async () => !(await current(mine)).data['corp.crt']);
    const { cause, remedies } = await why(mine);
    expect(cause.summary).toMatch(/^The root CA publisher removed/);
    await follow(remedies[0]);
    const copy = parse(remedies[0].manifest);
    expect(Object.keys((await current(copy)).data)).toEqual(['ca.crt', 'corp.crt']);
    await follow(remedies[0], remedies[0].undo);
    expect(await current(copy)).toBeUndefined();
  });

  const pod = (ports) => ({
    metadata: { labels: { app: 'echo' } },
    spec: { containers: [{ name: 'app', image: 'app', ports }] },
  });
  it.each([
    ['Service', 'v1', 'port', (ports) => ({ ports })],
    [
      'Deployment',
      'apps/v1',
      'containerPort',
      (ports) => ({ replicas: 0, selector: { matchLabels: { app: 'echo' } }, template: pod(ports) }),
    ],
  ])('client-side apply loses the second port with one number on a %s', async (kind, apiVersion, key, specOf) => {
    const [tcp, udp] = ['TCP', 'UDP'].map((protocol) => ({ name: protocol.toLowerCase(), [key]: 7000, protocol }));
    const withPorts = (...ports) => object(apiVersion, kind, 'echo', { spec: specOf(ports) });
    const mine = withPorts(tcp, udp);
    const protocols = async () =>
      JSON.stringify((await current(mine)).spec)
        .match(/TCP|UDP/g)
        .join();
    await lab.kubectl(['apply', '-f', '-'], withPorts(tcp));
    expect(await fateOf(mine, 'apply')).toBe('will-revert');
    expect(await fateOf(withPorts(udp), 'apply')).toBe('will-stay,will-stay');
    expect(await fateOf(mine, 'server-side')).toBe('will-stay');
    await lab.kubectl(['apply', '-f', '-'], mine);
    expect(await protocols()).toBe('TCP');

    const { cause, remedies } = await why(mine);
    expect(cause).toMatchObject({ id: 'none', summary: expect.stringMatching(/^Client-side `kubectl apply`/) });
    await follow(remedies[0]);
    for (const flags of [[], ['--server-side']]) {
      await lab.kubectl(['apply', ...flags, '-f', '-'], mine);
      expect(await protocols()).toBe('TCP,UDP');
    }
    await follow(remedies[0], remedies[0].undo);
    expect(await protocols()).toBe('TCP');
  });

  it("the real kubeadm undoes a change to CoreDNS, unless it is given the fix's patch", async () => {
    const root = mkdtempSync(join(lab.dir, 'kubeadm-'));
    async function kubeadm(patches) {
      const apiVersion = 'kubeadm.k8s.io/v1beta4';
      const nodeRegistration = { name: 'lab', criSocket: `unix://${root}/none.sock` };
      const documents = [
        {
          apiVersion,
          kind: 'InitConfiguration',
          localAPIEndpoint: { advertiseAddress: '192.0.2.1' },
          nodeRegistration,
          patches,
        },
        { apiVersion, kind: 'ClusterConfiguration', kubernetesVersion: 'v1.34.0', networking: { serviceSubnet } },
      ];
      writeFileSync(join(root, 'config.yaml'), documents.map((each) => JSON.stringify(each)).join('\n---\n'));
      const line = 'kubeadm init phase addon coredns --config config.yaml --kubeconfig "$KUBECONFIG"';
      const { status, stderr } = await run('bash', ['-c', line], { cwd: root, env: lab.env });
      expect(status, stderr).toBe(0);
      return lab.get('Deployment', 'coredns');
    }
    const [serviceSubnet] = (await lab.get('ServiceCIDR', 'kubernetes')).spec.cidrs;
    const memory = resource('coredns', 'limits', 'memory');
    const limitOf = ({ spec }) => spec.template.spec.containers[0].resources.limits.memory;
    const mine = partOf(await kubeadm(), withValue({}, memory, '1Gi'));
    await lab.kubectl(['set', 'resources', 'deployment/coredns', '-n', 'kube-system', '--limits=memory=1Gi']);
    await lab.kubectl(['scale', 'deployment/coredns', '-n', 'kube-system', '--replicas=1']);
    const upgraded = await kubeadm();
    expect([limitOf(upgraded), upgraded.spec.replicas]).toEqual(['170Mi', 1]);
    expect(await fateOf(partOf(upgraded, { spec: { replicas: 3 } }))).toBe('will-stay');

    const { cause, remedies } = await why(mine);
    expect(cause.summary).toMatch(/^Kubeadm reverted/);
    const [{ command }] = remedies[0].steps;
    const unprivileged = { command: command.replaceAll('sudo ', '').replaceAll('/etc/kubernetes', root) };
    // Twice, since a second fix adds to the same file.
    await follow(remedies[0], [unprivileged, unprivileged]);
    expect(readFileSync(join(root, 'patches/corednsdeployment+strategic.yaml'), 'utf8')).toContain('1Gi');
    expect(limitOf(await kubeadm({ directory: join(root, 'patches') }))).toBe('1Gi');
  });

  it('a HelmChartConfig is created, or keeps the values that it has', async () => {
    for (const kind of ['HelmChart', 'HelmChartConfig']) await lab.create(definitionOf('helm.cattle.io/v1', kind));
    await lab.kubectl(['wait', '--for=condition=Established', 'crd', '--all']);
    const fresh = await labContext(lab, rules);
    const annotations = { 'objectset.rio.cattle.io/owner-gvk': 'k3s.cattle.io/v1, Kind=Addon' };
    const chart = object(
      'helm.cattle.io/v1',
      'HelmChart',
      'traefik',
      { spec: { valuesContent: 'a: 1\n' } },
      { namespace: 'kube-system', annotations },
    );
    await lab.create(chart, { fieldManager: 'deploy@server-1' });
    const values = async () => (await lab.get('HelmChartConfig', 'traefik'))?.spec.valuesContent;
    async function fix(valuesContent) {
      const mine = manifestsOf(edited(chart, 'spec.valuesContent', valuesContent));
      const [remedy] = (await explain({ target: targetOf(chart), mine }, fresh)).remedies;
      await follow(remedy);
      return remedy;
    }
    const first = await fix('a: 1\nlogs: { level: DEBUG }\n');
    const second = await fix('a: 2\n');
    expect(parse(await values())).toEqual({ logs: { level: 'DEBUG' }, a: 2 });
    await follow(second, second.undo);
    expect(parse(await values())).toEqual({ logs: { level: 'DEBUG' } });
    await follow(first, first.undo);
    expect(await values()).toBeUndefined();
  });
});
