// Fixes that carry a change into a vendor's own settings, run as they are printed.

import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { parse } from 'yaml';
import { withValue } from '../../src/kube/path.ts';
import { RECONCILE } from '../history/helpers.ts';
import { definitionOf, OPEN } from '../lab/definition.ts';
import { describeLab } from '../lab/describe-lab.ts';
import { startLab } from '../lab/lab.ts';
import { run } from '../lab/process.ts';
import { ask, lost, object } from '../mechanisms/ask.ts';
import { rules } from './addons.ts';

const COREFILE = '.:53 {\n    errors\n    forward . /etc/resolv.conf\n}\n';
const FORWARDED = `${COREFILE.replace('/etc/resolv.conf', '192.0.2.1')}corp.example:53 {\n    forward . 192.0.2.2\n}\n`;
/** Runs its command on the copy of `/etc` in the working folder. */
const SUDO = `#!/bin/bash\nexec "\${@/#\\/etc\\//$PWD/etc/}"\n`;

const configMap = (name, data, metadata) =>
  object('v1', 'ConfigMap', name, { data }, { namespace: 'kube-system', ...metadata });

describeLab("a vendor's settings", () => {
  let lab;
  beforeAll(async () => {
    lab = await startLab();
  });
  afterAll(() => lab?.stop());

  function machine(env = {}) {
    const cwd = mkdtempSync(join(lab.dir, 'machine-'));
    writeFileSync(join(cwd, 'sudo'), SUDO, { mode: 0o755 });
    writeFileSync(join(cwd, 'systemctl'), '#!/bin/sh\n', { mode: 0o755 });
    async function shell(script) {
      const PATH = cwd + delimiter + lab.env.PATH;
      const { status, stderr } = await run('bash', ['-eo', 'pipefail', '-c', `${script} || exit`], {
        cwd,
        env: { ...lab.env, ...env, PATH },
      });
      expect(status, stderr).toBe(0);
    }
    const follow = (steps) => shell(steps.flatMap(({ command }) => command ?? []).join(' || exit\n'));
    return { cwd, shell, follow, read: (file) => parse(readFileSync(join(cwd, file), 'utf8')) };
  }

  async function define(apiVersion, kind, plural, body) {
    await lab.create(definitionOf(apiVersion, kind, OPEN, { plural, scope: 'Cluster' }));
    await lab.kubectl(['wait', '--for=condition=Established', 'crd', '--all']);
    await lab.create({ apiVersion, kind, metadata: { name: 'default' }, ...body });
    return async () =>
      JSON.parse(await lab.kubectl(['get', `${plural}.${apiVersion.split('/')[0]}/default`, '-ojson'])).spec;
  }

  async function controlPlane() {
    const node = machine();
    const file = 'etc/kubernetes/manifests/kube-scheduler.yaml';
    mkdirSync(join(node.cwd, 'etc/kubernetes/manifests'), { recursive: true });
    mkdirSync(join(node.cwd, 'etc/kubernetes/patches'));
    const apiVersion = 'kubeadm.k8s.io/v1beta4';
    const init = {
      apiVersion,
      kind: 'InitConfiguration',
      localAPIEndpoint: { advertiseAddress: '192.0.2.1' },
      nodeRegistration: { name: 'cp-1', criSocket: `unix://${node.cwd}/none.sock` },
      patches: { directory: join(node.cwd, 'etc/kubernetes/patches') },
    };
    const documents = [init, { apiVersion, kind: 'ClusterConfiguration', kubernetesVersion: 'v1.34.0' }];
    writeFileSync(join(node.cwd, 'config.yaml'), documents.map((each) => JSON.stringify(each)).join('\n---\n'));
    // A dry run writes the same file, but in the folder that it is given.
    const kubeadm = () =>
      node.shell(
        `KUBEADM_INIT_DRYRUN_DIR=$PWD/dry kubeadm init phase control-plane scheduler --config config.yaml --dry-run && mv "$(find dry -name kube-scheduler.yaml)" ${file}`,
      );
    await kubeadm();
    const { metadata, spec } = node.read(file);
    const annotations = { 'kubernetes.io/config.mirror': 'c0ffee' };
    const mirror = object('v1', 'Pod', 'kube-scheduler-cp-1', { spec: { ...spec, nodeName: 'cp-1' } });
    mirror.metadata = { ...metadata, name: mirror.metadata.name, annotations };
    return { ...node, file, kubeadm, mirror, container: () => node.read(file).spec.containers[0] };
  }
  const SCHEDULER = ['spec', 'containers', { name: 'kube-scheduler' }];

  it("a static Pod's flag is in its file, also after the real kubeadm writes that again", async () => {
    const { mirror, follow, kubeadm, container, read, file } = await controlPlane();
    const command = [...container().command, '--v=4', '--profiling=false'];
    await follow((await lost([mirror], [...SCHEDULER, 'command'], command, { rules })).remedies[0].steps);
    expect([read(file).metadata.name, container().command]).toEqual(['kube-scheduler', command]);
    await kubeadm();
    expect(container().command).toEqual(command);
  });

  it("a static Pod's CPU request is in its file after kubeadm writes that again", async () => {
    const { mirror, follow, kubeadm, container } = await controlPlane();
    const path = [...SCHEDULER, 'resources', 'requests', 'cpu'];
    await follow((await lost([mirror], path, '300m', { rules })).remedies[0].steps);
    await kubeadm();
    expect(container().resources.requests.cpu).toBe('300m');
  });

  it("a static Pod's file is removed, and put back", async () => {
    const { mirror, follow, container, file } = await controlPlane();
    const before = container();
    const [{ steps, undo }] = (await ask([mirror], { rules, deleted: true })).remedies;
    await follow([...steps, { command: `test ! -e ${file}` }, ...undo]);
    expect(container()).toEqual(before);
  });

  it("k0s's configuration keeps its other settings and patches", async () => {
    const { cwd, follow, read } = machine();
    mkdirSync(join(cwd, 'etc/k0s'), { recursive: true });
    const spec = { network: { provider: 'calico', coreDNS: { patches: [{ target: { kind: 'Service' } }] } } };
    const config = { apiVersion: 'k0s.k0sproject.io/v1beta1', kind: 'ClusterConfig', metadata: { name: 'k0s' }, spec };
    writeFileSync(join(cwd, 'etc/k0s/k0s.yaml'), JSON.stringify(config));
    const live = configMap('coredns', { Corefile: COREFILE }, { labels: { 'k0s.k0sproject.io/stack': 'coredns' } });
    const [{ steps, undo }] = (await lost([live], 'data.Corefile', FORWARDED, { rules })).remedies;
    await follow(steps);
    const { provider, coreDNS } = read('etc/k0s/k0s.yaml').spec.network;
    expect([provider, coreDNS.patches.length]).toEqual(['calico', 2]);
    expect(JSON.parse(coreDNS.patches[1].patch.content).data.Corefile).toBe(FORWARDED);
    await follow(undo);
    expect(read('etc/k0s/k0s.yaml')).toEqual(config);
  });

  it("forwarding in NodeLocal DNSCache's Corefile joins the stub domains of kube-dns", async () => {
    const data = { stubDomains: '{"old.example":["192.0.2.9"]}' };
    await lab.create(configMap('kube-dns', data));
    const live = configMap('node-local-dns', { Corefile: COREFILE }, { labels: RECONCILE });
    const [{ steps, undo }] = (await lost([live], 'data.Corefile', FORWARDED, { rules })).remedies;
    const { follow } = machine();
    await follow(steps);
    expect((await lab.get('ConfigMap', 'kube-dns')).data).toEqual({
      stubDomains: '{"old.example":["192.0.2.9"],"corp.example":["192.0.2.2"]}',
      upstreamNameservers: '["192.0.2.1"]',
    });
    await follow(undo);
    expect((await lab.get('ConfigMap', 'kube-dns')).data).toEqual(data);
  });

  it("forwarding in OpenShift's Corefile goes into its DNS resource", async () => {
    const spec = { servers: [{ name: 'old', zones: ['old.example'] }] };
    const current = await define('operator.openshift.io/v1', 'DNS', 'dnses', { spec });
    const labels = { 'dns.operator.openshift.io/owning-dns': 'default' };
    const live = configMap('dns-default', { Corefile: COREFILE }, { namespace: 'openshift-dns', labels });
    const [{ steps, undo }] = (await lost([live], 'data.Corefile', FORWARDED, { rules })).remedies;
    const { follow } = machine();
    await follow(steps);
    expect(await current()).toEqual({
      servers: [
        ...spec.servers,
        { name: 'zcorpexample', zones: ['corp.example'], forwardPlugin: { upstreams: ['192.0.2.2'] } },
      ],
      upstreamResolvers: { upstreams: [{ type: 'Network', address: '192.0.2.1', port: 53 }] },
    });
    await follow(undo);
    expect(await current()).toEqual(spec);
  });

  it("ip-masq-agent's ranges are added to the EgressNATPolicy, and taken from it", async () => {
    const ranges = (...cidrs) => ({ destinations: cidrs.map((cidr) => ({ cidr })) });
    const spec = ranges('10.0.0.0/8', '100.64.0.0/10');
    const current = await define('networking.gke.io/v1', 'EgressNATPolicy', 'egressnatpolicies', { spec });
    const live = configMap('ip-masq-agent', { config: 'nonMasqueradeCIDRs: [10.0.0.0/8, 100.64.0.0/10, 35.0.0.0/8]' });
    const mine = 'nonMasqueradeCIDRs: [10.0.0.0/8, 35.0.0.0/8, 192.0.2.0/24]';
    const [{ steps, undo }] = (await lost([live], 'data.config', mine, { rules })).remedies;
    const { follow } = machine();
    await follow(steps);
    expect(await current()).toEqual(ranges('10.0.0.0/8', '192.0.2.0/24'));
    await follow(undo);
    expect(await current()).toEqual(spec);
  });

  it("a class of one's own becomes the default beside the provider's", async () => {
    const annotations = { 'storageclass.kubernetes.io/is-default-class': 'true' };
    const storageClass = (name, metadata) =>
      object(
        'storage.k8s.io/v1',
        'StorageClass',
        name,
        { provisioner: 'a.b/c' },
        { namespace: undefined, ...metadata },
      );
    const managed = storageClass('managed', { labels: RECONCILE, annotations });
    await lab.create(managed);
    await lab.create(storageClass('fast'));
    const path = ['metadata', 'annotations', ...Object.keys(annotations)];
    await machine({ OWN_CLASS: 'fast' }).follow((await lost([managed], path, 'false', { rules })).remedies[0].steps);
    const spec = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } };
    const claim = withValue(object('v1', 'PersistentVolumeClaim', '', { spec }), ['metadata'], { generateName: 'a' });
    await lab.waitFor(async () => (await lab.create(claim)).spec.storageClassName === 'fast');
  });

  it("GKE's LimitRange is emptied, and filled again", async () => {
    const spec = { limits: [{ type: 'Container', defaultRequest: { cpu: '100m' } }] };
    const live = object('v1', 'LimitRange', 'limits', { spec }, { namespace: 'default' });
    await lab.create(live);
    const cluster = { gke: { project: 'shop', location: 'europe-west1', cluster: 'prod' } };
    const [{ steps, undo }] = (await ask([live], { rules, deleted: true, cluster })).remedies;
    const { follow } = machine();
    await follow(steps);
    expect((await lab.get('LimitRange', 'limits', 'default')).spec.limits ?? []).toEqual([]);
    await follow(undo);
    expect((await lab.get('LimitRange', 'limits', 'default')).spec).toEqual(spec);
  });
});
