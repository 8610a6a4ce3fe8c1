import { describe, expect, it } from 'vitest';
import { ask, lost, object, stepsText } from '../mechanisms/ask.ts';
import { around, ON_GKE, rules, titlesOf } from './addons.ts';
import { fakeCli } from './fake-cli.ts';

const labels = { 'addonmanager.kubernetes.io/mode': 'Reconcile' };
const RBAC = 'rbac.authorization.k8s.io/v1';

function addon(apiVersion, kind, name, namespace, body = {}) {
  return object(apiVersion, kind, name, body, { namespace, labels });
}

describe('a deleted addon', () => {
  it.each([
    ['StatefulSet', 'gkebackup', 'gkebackup-agent', '--update-addons=BackupRestore=DISABLED'],
    ['Deployment', 'knative-serving', 'activator', '--update-addons=CloudRun=DISABLED'],
    ['Deployment', 'gke-managed-dpv2-observability', 'hubble-relay', '--disable-dataplane-v2-flow-observability'],
    ['DaemonSet', 'kube-system', 'csi-secrets-store-gke', '--no-enable-secret-manager'],
    ['DaemonSet', 'kube-system', 'lustre-csi-node', '--update-addons=LustreCsiDriver=DISABLED'],
    ['DaemonSet', 'gke-managed-system', 'dcgm-exporter', 'grep -vxE DCGM '],
    ['DaemonSet', 'kube-system', 'gke-metadata-server', '--workload-metadata=GCE_METADATA'],
    ['Deployment', 'kube-system', 'stackdriver-metadata-agent-cluster-level', '--monitoring=NONE'],
    ['Deployment', 'istio-system', 'istio-pilot', '--update-addons=Istio=DISABLED'],
  ])('%s %s/%s gets its own switch', async (kind, namespace, name, flag) => {
    const { remedies } = await ask([addon('apps/v1', kind, name, namespace)], { ...ON_GKE, deleted: true });
    expect(remedies[0].steps.map(({ command }) => command).join('\n')).toContain(flag);
  });

  it.each([
    ['ClusterFirst', ''],
    ['None', 'scale deployment/kube-dns-autoscaler'],
  ])('kube-dns is stopped only if no Pod needs it: dnsPolicy %s', async (dnsPolicy, call) => {
    const [{ steps }] = (await ask(around('Deployment', 'kube-dns'), { ...ON_GKE, deleted: true })).remedies;
    const pods = JSON.stringify({ items: [{ metadata: { namespace: 'shop', name: 'web' }, spec: { dnsPolicy } }] });
    const cli = fakeCli('', `case "$*" in *'get pods'*) echo '${pods}' ;; *scale*) echo "$*" >> calls ;; esac`);
    await cli.follow(steps);
    expect(cli.read('calls').match(/scale \S+/)?.[0] ?? '').toBe(call);
  });
});

describe('a well-known edit', () => {
  it("of kube-dns's --server becomes a stub domain, beside those that are there", async () => {
    const objects = around('Deployment', 'kube-dns');
    const { args } = objects[0].spec.template.spec.containers.find(({ name }) => name === 'dnsmasq');
    const path = ['spec', 'template', 'spec', 'containers', { name: 'dnsmasq' }, 'args'];
    const { remedies } = await lost(objects, path, [...args, '--server=/corp.example/10.0.0.53'], ON_GKE);
    const saved = JSON.stringify({ data: { stubDomains: '{"a":["10.1.1.1"]}' } });
    const cli = fakeCli('', `case "$*" in *get*) printf %s '${saved}' ;; *) cat > sent ;; esac`);
    await cli.follow(remedies[0].steps);
    expect(JSON.parse(JSON.parse(cli.read('sent')).data.stubDomains)).toEqual({
      a: ['10.1.1.1'],
      'corp.example': ['10.0.0.53'],
    });
  });

  it("of the logging agent's excluded paths becomes an exclusion of the new namespaces", async () => {
    const config = (paths) => `Path /var/log/containers/*_shop_*.log\nExclude_Path ${paths}\n`;
    const data = { conf: config('*_kube-system_*') };
    const live = addon('v1', 'ConfigMap', 'fluentbit-gke-config-v1', 'kube-system', { data });
    const { remedies } = await lost([live], 'data.conf', config('*_kube-system_*,*_a_*,*_b_*'), ON_GKE);
    expect(await fakeCli().follow(remedies[0].steps)).toMatch(/cluster_name="prod" AND .*_name=\("a" OR "b"\)$/);
  });

  it("of the cache's Corefile is sent to ConfigMap kube-dns only where that can hold it", async () => {
    const data = { Corefile: '.:53 {\n    cache 30\n    forward . 10.0.0.1\n}\n' };
    const live = addon('v1', 'ConfigMap', 'node-local-dns', 'kube-system', { data });
    const answer = await lost([live], 'data.Corefile', data.Corefile.replace('30', '5'), ON_GKE);
    expect(titlesOf(answer)).toEqual(['Replace the managed cache with your own copy']);
  });

  it("of Policy Controller's replicas goes to the fleet, and is undone there", async () => {
    const { match } = rules.find(({ id }) => id === 'policy-controller').examples;
    const live = { ...match, metadata: { ...match.metadata, name: 'gatekeeper-controller-manager' } };
    const [{ steps, undo }] = (await lost([live], 'spec.replicas', 3, ON_GKE)).remedies;
    expect(await fakeCli().follow(steps)).toContain('deployment set admission replica-count 3 --memberships=prod');
    expect(await fakeCli().follow(undo)).toContain('deployment remove admission replica-count --memberships=prod');
  });
});

describe('an addon with no rule', () => {
  it('gets a role of its own for added permissions, and none for removed ones', async () => {
    const rule = (...verbs) => [{ apiGroups: [''], resources: ['pods'], verbs }];
    const role = addon(RBAC, 'ClusterRole', 'system:some-agent', undefined, { rules: rule('get', 'list') });
    expect(titlesOf(await lost([role], 'rules', rule('get', 'list', 'watch'), ON_GKE))[0]).toMatch(/^Grant the added/);
    expect(titlesOf(await lost([role], 'rules', rule('get'), ON_GKE)).join()).not.toContain('Grant');
  });

  it("is sent to the control plane's files only where the platform is not known", async () => {
    const agent = addon('apps/v1', 'DaemonSet', 'some-agent', 'kube-system');
    expect(stepsText(await ask([agent], { rules, deleted: true }))).toContain('/etc/kubernetes/addons');
    expect(stepsText(await ask([agent], { ...ON_GKE, deleted: true }))).not.toContain('/etc/kubernetes/addons');
  });
});
