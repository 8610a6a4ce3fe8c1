import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startTriage } from '../../src/app/triage/triage.ts';
import { openFleet } from '../../src/cluster/fleet.ts';
import { configSchema } from '../../src/config/schema.ts';
import { startRecorder } from '../../src/history/recorder.ts';
import { openStore } from '../../src/history/store.ts';
import { loadRules } from '../../src/knowledge/load.ts';
import { createMasker } from '../../src/redaction/mask.ts';
import { runCli } from '../lab/cli.ts';
import { describeLab } from '../lab/describe-lab.ts';
import { playGke, podPatch } from '../lab/gke.ts';
import { startLab } from '../lab/lab.ts';
import { buttonsOf, CHANNELS, liveMarkupOf, USERS, visibleText } from '../lab/slack.ts';
import { startBot } from '../slack/bot.ts';

const wholeTriage = async (...args) => (await startTriage(...args)).whole();
const HOUR = { sinceMs: 3_600_000 };
const BACKEND = 'l7-default-backend';
const HOSTILE = '<!channel>';
const ADDON = { 'addonmanager.kubernetes.io/mode': 'Reconcile' };
const brief = ({ items }) => items.map(({ state, object }) => `${state} ${object.name}`);

function deployment(name, namespace, labels = {}, image = 'web:1') {
  const containers = [{ name: 'main', image, env: [{ name: HOSTILE, value: '1' }] }];
  const spec = {
    selector: { matchLabels: { name } },
    template: { metadata: { labels: { name } }, spec: { containers } },
  };
  return { apiVersion: 'apps/v1', kind: 'Deployment', metadata: { name, namespace, labels }, spec };
}

describeLab('triage', () => {
  let prod;
  let staging;
  let gke;
  let env;
  let fleet;
  let contexts;
  let store;
  let recorder;
  let bot;

  async function edit(name, container) {
    await gke.patch('Deployment', name, podPatch({ containers: [container] }));
    await prod.settled('Deployment', name);
  }
  const editDns = (flag) => edit('kube-dns', { name: 'dnsmasq', args: [flag] });
  const editDashboard = () => edit('dashboard', { name: 'main', env: [{ name: HOSTILE, value: '2' }] });
  const recorded = (asked = HOUR) => wholeTriage([contexts[0]], asked, { store, retentionDays: 30 });

  beforeAll(async () => {
    [prod, staging] = await Promise.all([
      startLab({ context: 'prod', controllers: true }),
      startLab({ context: 'staging' }),
    ]);
    gke = await playGke(prod, 'api');
    gke.manager.manifests.push(...['dashboard', 'rolled-back'].map((name) => deployment(name, 'kube-system', ADDON)));
    await gke.reconcile();
    const config = { clusters: [{ context: 'prod' }, { context: 'staging' }] };
    env = { KUBECONFIG: `${prod.kubeconfig}:${staging.kubeconfig}`, ADDON_WHY_CONFIG: join(prod.dir, 'config.json') };
    writeFileSync(env.ADDON_WHY_CONFIG, JSON.stringify(config));
    fleet = await openFleet(configSchema.parse(config), { env });
    const [rules, masker] = [await loadRules(), createMasker({ key: Buffer.alloc(32), unmaskedNamespaces: [] })];
    contexts = fleet.map(({ info, source }) => ({ cluster: info, source, rules, masker }));

    for (const image of ['web:1', 'web:2', 'web:1']) {
      await prod.kubectl(['apply', '-f', '-'], deployment('web', 'default', {}, image));
      await prod.settled('Deployment', 'web', 'default');
    }
    // `managedFields` counts whole seconds.
    await sleep(2000);
    await edit('rolled-back', { name: 'main', args: ['--mine'] });
    await prod.kubectl(['rollout', 'undo', 'deploy/rolled-back', '-n', 'kube-system']);
    await editDns('--first');
    await editDashboard();
    await gke.reconcile();
  });

  afterAll(async () => {
    staging?.signalApiServer('SIGCONT');
    await bot?.stop();
    await recorder?.stop();
    store?.close();
    for (const cluster of fleet ?? []) cluster.close();
    await Promise.all([prod?.stop(), staging?.stop()]);
  });

  test('with no history it finds reverts and doomed edits, DNS first, and no deploy or rollback', async () => {
    await edit(BACKEND, { name: 'default-http-backend', image: 'mine:1' });
    await gke.rolledOut();
    const triage = JSON.parse((await runCli(['triage', '-o', 'json'], { env })).stdout);
    expect(brief(triage)).toEqual(['reverted kube-dns', `pending ${BACKEND}`, 'reverted dashboard']);
    expect(triage.items[0]).toMatchObject({ cluster: 'prod', cause: 'addon-manager', source: 'scan' });
    expect(triage.items.filter(({ unhealthy }) => unhealthy)).toEqual([]);
    expect(triage.clusters).toMatchObject(
      ['prod', 'staging'].map((name) => ({ name, recording: 'no', scanned: true })),
    );
  });

  test("each line's command gives its answer", async () => {
    const { stdout } = await runCli(['triage'], { env });
    expect(stdout).toContain('I scanned revisions and field managers');
    const [, words] = /^ +addon-why (.+)$/m.exec(stdout);
    expect((await runCli(words.split(' '), { env })).stdout).toMatch(/^The GKE addon manager reverted.*kube-dns/);
  });

  test('the period and the namespace narrow it', async () => {
    expect(brief(await wholeTriage(contexts, { ...HOUR, namespace: 'default' }))).toEqual([]);
    await sleep(1100);
    expect(brief(await wholeTriage(contexts, { sinceMs: 1 }))).toEqual([]);
  });

  test('kinds that may not be read are named', async () => {
    const rules = [{ apiGroups: ['apps'], resources: ['deployments', 'replicasets'], verbs: ['get', 'list'] }];
    const KUBECONFIG = await prod.limitedKubeconfig('narrow', rules);
    const { stdout } = await runCli(['triage'], { env: { KUBECONFIG } });
    expect(stdout).toMatch(/kube-dns.*I may not read ConfigMap/s);
  });

  test('history adds fights, a scan covers the time before it, and an unhealthy workload moves up', async () => {
    await gke.reconcile();
    store = openStore(join(prod.dir, 'history.db'), 'record');
    const log = { info() {}, warn() {}, error() {} };
    recorder = startRecorder({
      cluster: fleet[0],
      store,
      config: configSchema.parse({}),
      rules: contexts[0].rules,
      log,
    });
    await prod.waitFor(() => recorder.status().state === 'synced');
    for (const _round of [1, 2]) {
      await editDashboard();
      await gke.reconcile();
    }
    await prod.waitFor(async () => (await recorded()).items.some(({ reverts }) => reverts === 2));
    const triage = await recorded();
    expect(brief(triage)).toEqual(['reverted kube-dns', 'fight dashboard', `reverted ${BACKEND}`]);
    expect(triage.items.map(({ source }) => source)).toEqual(['scan', 'history', 'scan']);
    expect(triage.clusters[0]).toMatchObject({ recording: 'yes', scanned: true, recordedSince: expect.any(String) });

    await prod.kubectl(['delete', 'pod', '-n', 'kube-system', '-l', 'k8s-app=glbc', '--force']);
    await prod.waitFor(async () => (await recorded()).items[1].unhealthy === '0 of 1 Pods available');
    expect(brief(await recorded())).toEqual(['reverted kube-dns', `reverted ${BACKEND}`, 'fight dashboard']);
  });

  test('a period that history covers needs no scan, unless it has a gap', async () => {
    store.sql.run('UPDATE cursors SET first_listed_at = first_listed_at - 7200000');
    const covered = await recorded();
    expect(brief(covered)).toEqual(['fight dashboard']);
    expect(covered.clusters[0]).toMatchObject({ scanned: false, gaps: [] });

    store.sql.run(
      `INSERT INTO gaps (cluster, api_group, kind, namespace, began_at, ended_at, reason)
       VALUES ('prod', 'apps', 'Deployment', '', @now - 600000, @now, 'the cluster could not be reached')`,
      { now: Date.now() },
    );
    expect(brief(await recorded())).toContain('reverted kube-dns');
  });

  test('in Slack a line is one click from its answer, inert, and within the channel’s scope', async () => {
    const channels = { [CHANNELS.team]: { namespaces: ['default'] }, default: { defaultCluster: 'staging' } };
    bot = await startBot({ contexts, store, config: { channels } });
    const message = await bot.ask('triage');
    expect(visibleText(message)).toMatch(
      /Reverted: Deployment kube-system\/kube-dns in prod.*were not recorded.*staging has no recorded/s,
    );
    expect(visibleText(message)).toContain(HOSTILE);
    expect(liveMarkupOf(message)).toEqual([]);
    expect(visibleText(await bot.press(message, 'Explain'))).toMatch(/reverted a change.*kube-dns/);

    const team = { channel: CHANNELS.team };
    expect(visibleText(await bot.ask('triage', team))).not.toMatch(/kube-dns|dashboard/);
    expect(visibleText(await bot.ask('triage -n kube-system', team))).toContain('Only these namespaces');
  });

  test('App Home shows the list and what is recorded, and its buttons answer', async () => {
    await bot.slack.openHome();
    const home = await bot.slack.until(() => bot.slack.views.find(({ user }) => user === USERS.member));
    expect(visibleText(home)).toMatch(
      /Keeps being reverted: .*dashboard.*prod is being recorded.*staging has no recorded history/s,
    );
    expect(liveMarkupOf(home)).toEqual([]);
    expect(visibleText(await bot.press(home, 'Explain'))).toContain('kube-dns');
  });

  test('a cluster that hangs is named, and added when it answers', async () => {
    staging.signalApiServer('SIGSTOP');
    const message = await (await bot.slack.mention('triage')).reply();
    expect(visibleText(message)).toContain('could not read staging');
    expect(buttonsOf(message)).toHaveLength(3);
    staging.signalApiServer('SIGCONT');
    await bot.slack.until(() => !visibleText(message).includes('could not read'));
    expect(bot.slack.rejections).toEqual([]);
  });

  test('a stopped cluster is named, and alone it is an error', async () => {
    await staging.stopApiServer();
    const both = await runCli(['triage'], { env });
    expect(both.status).toBe(0);
    expect(both.stdout).toMatch(/could not read `staging`.*kube-dns/s);
    expect(await runCli(['triage', '--context', 'staging'], { env })).toMatchObject({ status: 2, stdout: '' });
  });
});
