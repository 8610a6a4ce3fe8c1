import { describe, expect, it } from 'vitest';
import { RECONCILE } from '../history/helpers.ts';
import { ask, causeOf, lost, object, planned, stepsText, wrote } from '../mechanisms/ask.ts';
import { around, GKE, node, resource, rules, titlesOf } from './addons.ts';

const AUTOPILOT_NODE = node('gk3-prod-pool-1-1a2b3c4d-x7k2', 'gce://shop-prod/europe-west1-b/n');

function addon(kind, name, metadata = {}) {
  return object('apps/v1', kind, name, {}, { namespace: 'kube-system', labels: RECONCILE, ...metadata });
}

describe("a GKE rule's advice", () => {
  const dashboard = addon('Deployment', 'kubernetes-dashboard');
  const advice = async (objects, cluster = {}) => stepsText(await ask(objects, { rules, cluster, deleted: true }));

  it('names the cluster from the context or, failing that, a node', async () => {
    expect(await advice([dashboard], GKE)).toContain('update prod --location=europe-west1 --project=shop-prod');
    const pool = { 'cloud.google.com/gke-nodepool': 'pool-1' };
    const short = node('gke-web-eu-pool-1-1a2b3c4d-x7k2', 'gce://shop-prod/europe-west1-b/n', pool);
    expect(await advice([dashboard, short])).toMatch(
      /update web-eu --location="\$\(gcloud container clusters list .*name~\^web-eu\$.*\)" --project=shop-prod/,
    );
    const shortened = node('gke-a-very-long-cluster-name-t-pool-1-1a2b3c4d-x7k2', 'gce://shop-prod/z/n', pool);
    expect(await advice([dashboard, shortened])).toMatch(/update "\$\{CLUSTER:\?}"/);
  });

  it.each([
    [
      "AKS's label",
      [
        addon('Deployment', 'kubernetes-dashboard', {
          labels: { ...RECONCILE, 'kubernetes.azure.com/managedby': 'aks' },
        }),
      ],
    ],
    ['an Azure node', [dashboard, node('aks-1', 'azure:///subscriptions/1')]],
    ["another provider's node", [dashboard, node('n', 'openstack:///1')]],
    ['a Compute Engine node that GKE did not make', [dashboard, node('worker-1', 'gce://shop/zone/worker-1')]],
    ['an EKS context', [dashboard], { context: 'arn:aws:eks:eu-west-1:111122223333:cluster/prod' }, 'unknown'],
    ['a minikube context', [dashboard], { context: 'minikube' }, 'another-writer'],
  ])('is withheld for %s', async (_, objects, cluster, cause) => {
    const answer = await ask(objects, { rules, cluster: cluster ?? {}, deleted: true });
    expect(answer.cause.id).toBe(cause ?? 'addon-manager-recreate');
    expect(JSON.stringify(answer)).not.toMatch(/gcloud|GKE/);
  });

  it.each([
    ["Helm's labels", { labels: { 'app.kubernetes.io/managed-by': 'Helm' } }],
    ["a person's field manager", { labels: {}, managedFields: [wrote('kubectl-create', ['spec'])] }],
  ])('is withheld for an install of the same name with %s', async (_, metadata) => {
    const answer = await ask([addon('Deployment', 'kubernetes-dashboard', metadata)], { rules, cluster: GKE });
    expect(JSON.stringify(answer)).not.toMatch(/gcloud|addon manager/);
  });

  it('gives way to the live mode label', async () => {
    const labels = { 'addonmanager.kubernetes.io/mode': 'EnsureExists' };
    expect(await causeOf(ask([addon('DaemonSet', 'netd', { labels })], { rules }))).toBe('none inferred');
  });

  it('never copies an unknown addon', async () => {
    const answer = await lost([addon('Deployment', 'unheard-of')], 'spec.minReadySeconds', 5, { rules });
    expect(answer.remedies.map(({ manifest }) => manifest)).not.toContainEqual(expect.any(String));
  });
});

describe('on Autopilot', () => {
  it.each([
    ['Deployment', 'kube-dns', resource('dnsmasq', 'requests', 'cpu'), '1'],
    ['Deployment', 'kube-dns', ['spec', 'replicas'], 8],
    ['Deployment', 'metrics-server-v1.35.1', resource('metrics-server', 'limits', 'memory'), '1Gi'],
    ['DaemonSet', 'calico-node', resource('calico-node', 'requests', 'cpu'), '1'],
    ['DaemonSet', 'fluentbit-gke', resource('fluentbit', 'limits', 'memory'), '1Gi'],
  ])('%s %s gets no remedy that would be refused', async (kind, name, path, value) => {
    const standard = await lost(around(kind, name), path, value, { rules, cluster: GKE });
    expect(standard.remedies.map(({ manifest }) => manifest)).toContainEqual(expect.any(String));
    const answer = await lost([...around(kind, name), AUTOPILOT_NODE], path, value, { rules, cluster: GKE });
    expect(titlesOf(answer)).toEqual([expect.stringMatching(/^On Autopilot/)]);
  });

  it('is recognised with no nodes, and keeps the remedies that work there', async () => {
    const namespace = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'gke-gmp-system' } };
    const answer = await ask([addon('DaemonSet', 'ip-masq-agent'), namespace], { rules, cluster: GKE });
    expect(titlesOf(answer)).toEqual(['Set the ranges in an EgressNATPolicy']);
  });

  it('drops advice in words that leads to kube-system', async () => {
    const answer = await lost([...around('Service', 'kube-dns'), AUTOPILOT_NODE], 'spec.type', 'NodePort', { rules });
    expect(titlesOf(answer)).toEqual([expect.stringMatching(/^On Autopilot/)]);
  });
});

describe('objects that are meant to be edited', () => {
  it.each([
    ['ConfigMap', 'kube-dns', 'data.upstreamNameservers', /more than three upstream/],
    ['OperatorConfig', 'config', 'collection.compression', /meant to be edited/],
    ['StorageClass', 'standard-rwo', 'metadata.annotations[storageclass.kubernetes.io/is-default-class]', /stays/],
  ])('%s %s keeps its edits', async (kind, name, path, background) => {
    const answer = await ask(around(kind, name), { rules });
    expect(answer.cause.id).toBe('none');
    expect(answer.evidence.join()).toMatch(background);
    expect(await planned(around(kind, name), path, 'x', { rules })).toBe('will-stay none');
  });

  it("the autoscaler's ConfigMap comes back from the autoscaler, not the addon manager", async () => {
    const config = object('v1', 'ConfigMap', 'kube-dns-autoscaler', {}, { namespace: 'kube-system' });
    expect(await causeOf(ask([config], { rules }))).toBe('none inferred');
    expect(await causeOf(ask([config], { rules, deleted: true }))).toBe('proportional-autoscaler inferred');
  });

  it('a suspect explains a lost NEG annotation, but raises no alarm beforehand', async () => {
    const path = 'metadata.annotations[cloud.google.com/neg]';
    const service = object('v1', 'Service', 'web', {}, { annotations: { 'cloud.google.com/neg': '{"ingress":true}' } });
    expect(await causeOf(lost([service], path, '{}', { rules }))).toBe('gke-controller possible');
    expect(await planned([service], path, '{}', { rules })).toBe('will-stay none');
    expect(await causeOf(ask([service], { rules }))).toBe('none inferred');
  });
});
