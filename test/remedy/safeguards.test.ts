import { split } from 'shlex';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { check } from '../../src/app/check.ts';
import { fileSource } from '../../src/evidence/file-source.ts';
import { askCommand } from '../../src/remedy/commands.ts';
import { RECONCILE } from '../history/helpers.ts';
import { around, node, ON_GKE, resource, rules, titlesOf } from '../knowledge/addons.ts';
import { fakeCli } from '../knowledge/fake-cli.ts';
import { ask, edited, hpaOf, lost, manifestsOf, object, planned, stepsText, web } from '../mechanisms/ask.ts';

function addon(kind, name, body = {}) {
  return object('apps/v1', kind, name, body, { namespace: 'kube-system', labels: RECONCILE });
}

describe('a fix keeps to the wish', () => {
  it.each([
    ['ConfigMap', 'fluentbit-gke-config-v1.4.0'],
    ['DaemonSet', 'fluentbit-gke'],
    ['Deployment', 'kube-dns'],
    ['Deployment', 'metrics-server-v1.35.1'],
    ['DaemonSet', 'collector'],
  ])('%s %s with no known change gets a question, and nothing drastic', async (kind, name) => {
    const answer = await ask(around(kind, name), ON_GKE);
    expect(answer.remedies[0].steps[0].command).toContain('--mine');
    expect(stepsText(answer)).not.toMatch(/clusters update|pools update|--replicas=0|delete pod/);
  });

  it.each([
    [around('DaemonSet', 'collector')],
    [[addon('DaemonSet', 'node-local-dns')]],
    [[addon('Deployment', 'kubernetes-dashboard')]],
  ])('turns addon %# off for a deletion, and never for an edit', async (objects) => {
    expect(stepsText(await ask(objects, { ...ON_GKE, deleted: true }))).toMatch(/DISABLED|--disable/);
    expect(stepsText(await lost(objects, 'spec.minReadySeconds', 5, ON_GKE))).not.toMatch(/DISABLED|--disable/);
  });

  it("keeps the other containers' settings in a custom resource", async () => {
    const memory = resource('git-sync', 'requests', 'memory');
    const [{ manifest }] = (await lost(around('Deployment', 'root-reconciler'), memory, '1Gi', ON_GKE)).remedies;
    expect(parse(manifest).spec.override.resources).toEqual([
      { containerName: 'reconciler', memoryLimit: '2Gi' },
      { containerName: 'git-sync', cpuRequest: '10m', memoryRequest: '1Gi' },
    ]);
  });

  it('is called supported only with a source', async () => {
    const sourceless = rules.map((rule) => ({ ...rule, sources: [] }));
    const supported = async (context) =>
      (await ask([addon('Deployment', 'kubernetes-dashboard')], { ...context, deleted: true })).remedies[0].supported;
    expect([await supported({ rules }), await supported({ rules: sourceless })]).toEqual([true, false]);
  });
});

describe('steps that are run unread', () => {
  it.each([
    ['a volume uses the driver', 'echo disk-1', ''],
    ['the volumes cannot be listed', 'false', ''],
    ['no volume uses it', 'true', expect.stringContaining('GcePersistentDiskCsiDriver=DISABLED')],
  ])('turn the disk driver off only when that is safe: %s', async (_, kubectl, call) => {
    const [{ steps }] = (await ask([addon('DaemonSet', 'pdcsi-node')], { ...ON_GKE, deleted: true })).remedies;
    expect(await fakeCli('', kubectl).follow(steps)).toEqual(call);
  });

  async function dnsFix(title) {
    const { remedies } = await lost(
      around('Deployment', 'kube-dns'),
      resource('dnsmasq', 'requests', 'cpu'),
      '1',
      ON_GKE,
    );
    return remedies.find((remedy) => remedy.title.includes(title));
  }

  it('make no copy of kube-dns and stop nothing where Cloud DNS serves', async () => {
    const { follow, read } = fakeCli('CLOUD_DNS\n', 'echo "$*" >> kubectl-calls');
    await follow((await dnsFix('your own')).steps);
    expect(read('kubectl-calls')).not.toMatch(/ (apply|scale) /);
  });

  it('stop kube-dns only once every pool has moved to Cloud DNS, and start it first on the way back', async () => {
    const { steps, undo } = await dnsFix('Cloud DNS');
    const { follow, read } = fakeCli('pool-1\t1.33.1\n', 'echo "$*" >> calls');
    await follow(steps);
    expect(read('calls')).not.toContain('scale');
    await follow([{ command: "printf 'pool-1\\t1.33.2\\n' > described" }, ...steps.slice(1), ...undo]);
    expect(read('calls')).toMatch(
      /autoscaler .*--replicas=0\n.*kube-dns -n kube-system --replicas=0\n.*rollout status .*--cluster-dns=kubedns/s,
    );
  });

  it('offer no copy of a kube-dns that is already stopped', async () => {
    const [live, ...rest] = around('Deployment', 'kube-dns');
    const answer = await lost(
      [edited(live, 'spec.replicas', 0), ...rest],
      resource('dnsmasq', 'requests', 'cpu'),
      '1',
      ON_GKE,
    );
    expect(titlesOf(answer)[0]).toBe('Make the change on what has replaced it');
    expect(stepsText(answer)).not.toContain('custom-kube-dns');
  });

  it("leave GKE's logging on while the own agent is not ready", async () => {
    const objects = around('ConfigMap', 'fluentbit-gke-config-v1.4.0');
    const [{ steps }] = (await lost(objects, ['data', 'fluent-bit.conf'], '[INPUT]\n', ON_GKE)).remedies;
    expect(await fakeCli('SYSTEM_COMPONENTS;WORKLOADS\n', 'false').follow(steps)).toBe('');
  });

  it('never take a value for an option', async () => {
    const pool = { 'cloud.google.com/gke-nodepool': '--impersonate' };
    const { remedies } = await lost(
      [node('gke---x---impersonate-1a2b3c4d-x7k2', 'gce://p/z/n', pool)],
      'metadata.labels.a',
      'b',
    );
    expect(remedies[0].steps.map(({ command }) => command).join()).not.toMatch(/[ ']--(impersonate|x)/);
    expect(split(askCommand({}, { group: '', kind: '--from=x', name: '--y', namespace: '--mine' }))).toEqual([
      'addon-why',
      'from=x/--y',
      '--namespace=--mine',
    ]);
  });
});

describe('a count under an HPA', () => {
  it('in a chart or a checked manifest is taken out, and never lowers the floor', async () => {
    const live = web({}, { replicas: 4 });
    const chart = web({ annotations: { 'meta.helm.sh/release-name': 'web' } }, { replicas: 4 });
    const context = { cluster: {}, rules: [], source: fileSource([live, hpaOf(4, 8)]) };
    const [checked] = await check(manifestsOf(web()), { via: 'apply' }, context);
    for (const answer of [checked, await lost([chart, hpaOf(4, 8)], 'spec.replicas', 2)]) {
      expect(titlesOf(answer)[0]).toMatch(/^Take replicas out/);
      expect(stepsText(answer)).not.toContain('"minReplicas":2');
    }
  });

  it('above the ceiling keeps the room to grow, and says what is true', async () => {
    const [roomy] = (await lost([web(), hpaOf(2, 5)], 'spec.replicas', 12)).remedies;
    expect(roomy.steps[0].command).toContain('{"minReplicas":12,"maxReplicas":15}');
    const [fixed] = (await lost([web(), hpaOf(2, 2)], 'spec.replicas', 12)).remedies;
    expect(fixed.risks[0]).toContain('does not follow the load');
  });

  it('stays where the HPA is fixed at that count', async () => {
    expect(await planned([web(), hpaOf(5, 5)], 'spec.replicas', 5)).toBe('will-stay none');
    expect(await planned([web(), hpaOf(5, 5)], 'spec.replicas', 6)).toBe('will-revert hpa');
  });
});

describe('placement', () => {
  const taint = { key: 'dedicated', value: 'system', effect: 'NoSchedule' };
  const nodes = ['a', 'b'].map((name) => node(name, 'gce://p/z/n', { pool: 'system' }, { taints: [taint] }));

  it.each([
    [[], true],
    [[{ ...taint, value: 'other' }], true],
    [[{ operator: 'Exists', effect: 'NoExecute' }], true],
    [[taint], false],
    [[{ operator: 'Exists' }], false],
  ])('on a tainted pool with tolerations %j warns: %s', async (tolerations, warns) => {
    const objects = [...around('Deployment', 'kube-dns'), ...nodes];
    const pinned = edited(objects[0], 'spec.template.spec.nodeSelector', { pool: 'system' });
    const mine = edited(pinned, 'spec.template.spec.tolerations', tolerations);
    const { remedies } = await ask(objects, { mine, ...ON_GKE });
    expect(/Pending.*`dedicated`/.test(remedies[0].risks[0])).toBe(warns);
  });
});
