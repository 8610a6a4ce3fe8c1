import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { causeOf, edited, lost, object, planned, stepsText } from '../mechanisms/ask.ts';
import { around, node, ON_GKE, resource, rules, titlesOf } from './addons.ts';

describe('Dataplane V2', () => {
  it("gets the cluster's flag only for a feature that the person turned on", async () => {
    const [config] = around('ConfigMap', 'cilium-config');
    const on = await lost([config], 'data.enable-hubble', 'true', ON_GKE);
    expect(on.remedies.map(({ steps }) => steps[0].command)).toEqual([
      expect.stringMatching(/--enable-.*-observability$/),
    ]);
    const off = await lost([edited(config, 'data.enable-hubble', 'true')], 'data.enable-hubble', 'false', ON_GKE);
    expect(stepsText(off)).not.toContain('observability');
  });
});

describe("managed Prometheus's Alertmanager", () => {
  const alertmanager = (replicas) =>
    object('apps/v1', 'StatefulSet', 'alertmanager', { spec: { replicas } }, { namespace: 'gmp-system' });

  it.each([
    [0, 1, /^Create a ClusterRules/],
    [1, 3, /^For more than one/],
    [1, 0, /^It stops by itself/],
  ])('from %i to %i replicas, with no managedFields', async (live, wanted, title) => {
    const answer = await lost([alertmanager(live)], 'spec.replicas', wanted, ON_GKE);
    expect(answer.cause.summary).toContain('gmp-operator');
    expect(titlesOf(answer)).toEqual([expect.stringMatching(title)]);
  });
});

describe('Config Sync under the fleet', () => {
  it("holds root-sync's source, but not its overrides or a RootSync of one's own", async () => {
    const objects = around('RootSync', 'root-sync');
    const answer = await lost(objects, 'spec.git.branch', 'next', ON_GKE);
    expect(answer.cause.id).toBe('gke-controller');
    expect(stepsText(answer)).toMatch(/config-management describe .*config-management update/s);
    expect(await planned(objects, 'spec.override.reconcileTimeout', '9m', ON_GKE)).not.toContain('gke-controller');
    const own = edited(objects[0], 'metadata.annotations', undefined);
    expect(await causeOf(lost([own], 'spec.git.branch', 'next', ON_GKE))).not.toContain('gke-controller');
  });
});

describe('managed certificates', () => {
  const LIST = 'metadata.annotations[ingress.gcp.kubernetes.io/pre-shared-cert]';
  const { examples } = rules.find(({ id }) => id === 'managed-certificates');

  it("are taken off only for someone who named certificates of their own and none of GKE's", async () => {
    expect(stepsText(await lost([examples.match], LIST, 'mine', ON_GKE))).toMatch(/managed-certificates- .*cert=mine/);
    for (const list of ['', 'mine,mcrt-0a1b'])
      expect(stepsText(await lost([examples.match], LIST, list, ON_GKE))).not.toContain('annotate');
  });
});

describe("a proportional autoscaler's --default-params", () => {
  const COMMAND = ['spec', 'template', 'spec', 'containers', { name: 'autoscaler' }, 'command'];
  const [autoscaler] = around('Deployment', 'kube-dns-autoscaler');
  const data = { linear: '{"min":2}' };
  const configMap = object('v1', 'ConfigMap', 'kube-dns-autoscaler', { data }, { namespace: 'kube-system' });

  async function fixFor(params) {
    const { command } = autoscaler.spec.template.spec.containers[0];
    const words = command.map((word) => word.replace(/(?<=--default-params=).*/, JSON.stringify(params)));
    return (await lost([autoscaler, configMap], COMMAND, words, ON_GKE)).remedies[0];
  }

  it('go into its ConfigMap, with an undo to the earlier ones', async () => {
    const { manifest, undo } = await fixFor({ linear: { min: 5 } });
    expect(parse(manifest).data).toEqual({ linear: '{"min":5}' });
    expect(undo[0].command).toContain('\\"min\\":2');
  });

  it('in the other mode remove the old one, since the autoscaler fails on both', async () => {
    expect((await fixFor({ ladder: { nodesToReplicas: [[1, 3]] } })).steps[0].command).toMatch(
      /"ladder":.*"linear":null/,
    );
  });
});

it("names the cluster's only node pool", async () => {
  const pool = (name) => node(`n-${name}`, 'gce://p/z/n', { 'cloud.google.com/gke-nodepool': name });
  const command = async (...pools) => {
    const objects = [...around('DaemonSet', 'fluentbit-gke'), ...pools.map(pool)];
    return stepsText(await lost(objects, resource('fluentbit', 'limits', 'memory'), '1Gi', ON_GKE));
  };
  expect(await command('main')).toContain('node-pools update main ');
  expect(await command('main', 'spot')).toMatch(/node-pools update "\$\{POOL:\?}"/);
});
