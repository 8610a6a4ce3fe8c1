import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, beforeEach, expect, test, vi } from 'vitest';
import { withAuditLog } from '../../src/app/audit.ts';
import { explain } from '../../src/app/explain.ts';
import { openAuditLogs } from '../../src/audit/logging.ts';
import { probeAuditLog } from '../../src/audit/probe.ts';
import { openFleet } from '../../src/cluster/fleet.ts';
import { configSchema } from '../../src/config/schema.ts';
import { loadRules } from '../../src/knowledge/load.ts';
import { historyWith } from '../app/recorded-cluster.ts';
import { RECONCILE } from '../history/helpers.ts';
import { addonManager } from '../lab/addon-manager.ts';
import { runCli } from '../lab/cli.ts';
import { STRATEGIC_MERGE } from '../lab/client.ts';
import { PERSON } from '../lab/control-plane.ts';
import { describeLab } from '../lab/describe-lab.ts';
import { podPatch } from '../lab/gke.ts';
import { GKE, startGoogleStandIn } from '../lab/google.ts';
import { compileFilter } from '../lab/google-filter.ts';
import { startLab } from '../lab/lab.ts';
import { addNodes } from '../lab/nodes.ts';
import { autoscalerPass } from '../lab/scalers.ts';
import { liveMarkupOf, visibleText } from '../lab/slack.ts';
import { startBot } from '../slack/bot.ts';

const MANAGER = 'system:addon-manager';
const PASSWORD = '--password=hunter2-hunter2';

function addon(name) {
  const template = {
    metadata: { labels: { name } },
    spec: { containers: [{ name: 'main', image: 'a:1', args: ['-v'] }] },
  };
  const metadata = { name, namespace: 'kube-system', labels: RECONCILE };
  return {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata,
    spec: { selector: { matchLabels: { name } }, template },
  };
}

// With no controllers there are no revisions, so whatever is recovered comes from the log.
describeLab('audit logs', () => {
  let lab;
  let google;
  let manager;
  let cluster;
  let rules;

  function context(extra = {}) {
    const auditLog = openAuditLogs([cluster], google.env).get('prod');
    return { cluster: cluster.info, source: cluster.source, rules, auditLog, ...extra };
  }

  async function ask(name, { kind = 'Deployment', where = context(), timeoutMs = 30_000 } = {}) {
    const question = { target: { kind, name, namespace: kind === 'ClusterRole' ? undefined : 'kube-system' } };
    return withAuditLog(await explain(question, where), question, where, timeoutMs);
  }

  async function setArgs(name, args, query = '', container = 'main') {
    const body = podPatch({ containers: [{ name: container, args }] });
    const options = { contentType: STRATEGIC_MERGE, fieldManager: 'kubectl-patch' };
    return lab.request('PATCH', `${await lab.pathOf('Deployment', name)}${query}`, body, options);
  }

  function alterEach(change) {
    google.behaviour.alter = (entries) => entries.flatMap((entry) => change(entry, entry.protoPayload) ?? entry);
  }

  function cli(args, entry = { auditLogs: true }) {
    const config = join(lab.dir, 'config.json');
    writeFileSync(config, JSON.stringify({ clusters: [{ name: 'prod', gke: GKE, ...entry }] }));
    return runCli(args, { env: { ...lab.env, ...google.env, ADDON_WHY_CONFIG: config } });
  }

  beforeAll(async () => {
    lab = await startLab({ audit: true, context: 'prod' });
    google = await startGoogleStandIn(lab);
    for (const [name, value] of Object.entries({ ...google.env, HOME: lab.dir })) vi.stubEnv(name, value);
    rules = await loadRules();
    const config = configSchema.parse({ clusters: [{ name: 'prod', gke: GKE, auditLogs: true }] });
    [cluster] = await openFleet(config, { env: lab.env });
    manager = addonManager(lab, 'api');
    const settings = { apiVersion: 'v1', kind: 'ConfigMap', metadata: addon('settings').metadata, data: { a: '1' } };
    manager.manifests.push(addon('edited'), addon('quiet'), addon('deleted'), settings);
    await addNodes(lab);
    await manager.pass();
    await setArgs('edited', ['--mine', PASSWORD]);
    await setArgs('quiet', ['--dry'], '?dryRun=All');
    await expect(setArgs('quiet', 'not a list')).rejects.toThrow();
    await lab.request('DELETE', await lab.pathOf('Deployment', 'deleted'));
    await manager.pass();
    await manager.pass();
  });
  beforeEach(() => google.reset());
  afterAll(async () => {
    vi.unstubAllEnvs();
    google?.stop();
    cluster?.close();
    await lab?.stop();
  });

  test('the terminal recovers a change that nothing recorded, names both accounts, and contacts nothing else', async () => {
    const answer = JSON.parse((await cli(['deploy/edited', '-o', 'json'])).stdout);
    expect(answer.cause).toMatchObject({ id: 'addon-manager', confidence: 'observed' });
    expect(answer.fields).toMatchObject([{ fate: 'reverted', yours: ['--mine', PASSWORD], theirs: ['-v'] }]);
    expect(answer.audit).toMatchObject({ editors: [PERSON], reverter: MANAGER });
    expect(google.calls.map(({ path }) => path)).toEqual(['/token', '/v2/entries:list', '/v2/entries:list']);
    expect((await cli(['deploy/edited'])).stdout).toContain(`\`${PERSON}\` made the change; \`${MANAGER}\` undid it.`);
  });

  test('unconfigured, Google is not contacted, and the link finds the writes to that object alone', async () => {
    const { audit, cause } = JSON.parse((await cli(['deploy/kube-dns', '-o', 'json'], {})).stdout);
    expect(cause.confidence).not.toBe('observed');
    expect((await cli(['deploy/kube-dns', '-v'], {})).stdout).toContain(audit.link);
    expect(google.calls).toEqual([]);
    expect(new URL(audit.link).searchParams.get('project')).toBe(GKE.project);
    const found = google.entries().filter(compileFilter(decodeURIComponent(/;query=([^;]+)/.exec(audit.link)[1])));
    expect([...new Set(found.map(({ protoPayload }) => protoPayload.resourceName))]).toEqual([
      'apps/v1/namespaces/kube-system/deployments/kube-dns',
    ]);
  });

  test('audit logs with no coordinates are refused', async () => {
    expect(await cli(['deploy/edited'], { auditLogs: true, gke: undefined })).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('Give it `gke`'),
    });
  });

  test('dry runs, failed writes and patches that change nothing are no revert', async () => {
    const answer = await ask('quiet');
    expect(answer.cause.confidence).toBe('inferred');
    expect(answer.audit.summary).toContain('shows no edit in the last 30 days');
  });

  test('a deleted object that came back', async () => {
    expect(await ask('deleted')).toMatchObject({
      cause: { id: 'addon-manager-recreate', confidence: 'observed' },
      audit: { editors: [PERSON], reverter: MANAGER },
    });
  });

  test('writes through scale, down to zero', async () => {
    await autoscalerPass(lab);
    await lab.kubectl(['scale', 'deploy/kube-dns', '-n', 'kube-system', '--replicas=0']);
    await autoscalerPass(lab);
    await manager.pass();
    const answer = await ask('kube-dns');
    expect(answer.cause).toMatchObject({ id: 'proportional-autoscaler', confidence: 'observed' });
    expect(answer.fields[0]).toMatchObject({ path: 'spec.replicas', yours: 0 });
    expect(answer.audit).toMatchObject({ editors: [PERSON], reverter: expect.stringContaining('kube-dns-autoscaler') });
  });

  test("a client-side pass is a revert, and a person's putting the manifest back is not", async () => {
    const apply = (object, ...flags) => lab.kubectl(['apply', '-f', '-', ...flags], object);
    const asManager = `--token=${lab.tokens[MANAGER]}`;
    for (const [name, flags] of [
      ['by-manager', [asManager]],
      ['by-hand', []],
    ]) {
      await apply(addon(name), asManager);
      await setArgs(name, ['--mine']);
      await apply(addon(name), ...flags);
    }
    expect((await ask('by-manager')).audit).toMatchObject({ editors: [PERSON], reverter: MANAGER });
    expect((await ask('by-hand')).cause.confidence).not.toBe('observed');
  });

  test('responses without managedFields still show the revert', async () => {
    alterEach((_, { response }) => void delete response?.metadata?.managedFields);
    expect((await ask('edited')).audit).toMatchObject({ editors: [PERSON], reverter: MANAGER });
  });

  test("a day of the addon manager's idle patches does not bury the edit", async () => {
    google.behaviour.alter = (entries) => {
      const own = entries.filter(({ protoPayload }) => protoPayload.resourceName.endsWith('/edited'));
      const back = (entry, minutes) => ({
        ...entry,
        timestamp: new Date(Date.parse(entry.timestamp) - minutes * 60_000).toISOString(),
      });
      return [
        ...own.map((entry) => back(entry, 1441)),
        ...Array.from({ length: 1440 }, (_, index) => back(own.at(-1), 1440 - index)),
      ];
    };
    expect((await ask('edited')).cause.confidence).toBe('observed');
  });

  test.each([
    ['cut', (entry) => ({ ...entry, labels: { 'audit.k8s.io/truncated': 'true' } })],
    ['missing', () => []],
  ])('the next writer is not blamed for an entry that is %s', async (how, spoil) => {
    const name = `spoilt-${how}`;
    const pass = () => lab.apply(addon(name), { token: lab.tokens[MANAGER], fieldManager: 'kube-addon-manager' });
    await pass();
    await setArgs(name, ['--first']);
    const bystander = { token: lab.tokens['system:kube-controller-manager'] };
    await lab.request('PATCH', await lab.pathOf('Deployment', name), { spec: { minReadySeconds: 1 } }, bystander);
    await pass();
    expect((await ask(name)).audit.editors).toEqual([PERSON]);
    alterEach((entry, { request }) => (JSON.stringify(request ?? '').includes('--first') ? spoil(entry) : entry));
    expect((await ask(name)).audit.editors).toEqual([]);
  });

  test('entries without content name a recorded revert by its times, unless two accounts fit', async () => {
    await sleep(2100);
    const path = await lab.pathOf('ConfigMap', 'settings');
    const editedAt = new Date().toISOString();
    await lab.request('PATCH', path, { data: { a: '2' } });
    await manager.pass();
    const fields = [{ path: ['data', 'a'], yours: '2', theirs: '1' }];
    const revert = { action: 'overwritten', cause: 'addon-manager', by: 'the addon manager', editedAt, fields };
    const reverts = [{ ...revert, revertedAt: new Date().toISOString() }];
    const where = context({ history: historyWith(reverts) });
    expect((await ask('settings', { kind: 'ConfigMap', where })).audit).toMatchObject({
      editors: [PERSON],
      reverter: MANAGER,
    });

    const unrecorded = await ask('settings', { kind: 'ConfigMap' });
    expect(unrecorded.audit.summary).toContain(`may not have made this change: \`${PERSON}\``);
    expect(unrecorded.notes.join()).toContain('no content');

    alterEach((entry, payload) => {
      const twin = { ...entry, protoPayload: { ...payload, authenticationInfo: { principalEmail: 'ci@example.com' } } };
      return payload.authenticationInfo.principalEmail === PERSON ? [entry, twin] : entry;
    });
    expect((await ask('settings', { kind: 'ConfigMap', where })).audit).toMatchObject({
      editors: [],
      reverter: MANAGER,
    });
  });

  test('empty pages are followed, up to a limit that is told', async () => {
    google.behaviour.emptyPages = 3;
    expect((await ask('edited')).cause.confidence).toBe('observed');
    google.behaviour.emptyPages = 1000;
    const { notes, audit } = await ask('edited');
    expect(notes.join()).toContain('incomplete');
    expect(audit.summary).not.toContain('30 days');
  });

  test('a name cannot alter the filter', async () => {
    const name = 'a" OR "b\\") OR x:*';
    await lab.create({ apiVersion: 'rbac.authorization.k8s.io/v1', kind: 'ClusterRole', metadata: { name } });
    expect((await ask(name, { kind: 'ClusterRole' })).audit.summary).toContain(PERSON);
  });

  test('a refusal or silence costs only a note, and a 429 stops further calls', async () => {
    const where = context();
    google.behaviour.refusal = 403;
    const denied = await ask('edited', { where });
    expect(denied.cause.id).toBe('addon-manager');
    expect(denied.notes.at(-1)).toContain('roles/logging.viewer');

    google.behaviour.gate = new Promise(() => {});
    expect((await ask('edited', { where, timeoutMs: 50 })).notes.at(-1)).toContain('did not answer in time');

    google.reset();
    google.behaviour.refusal = 429;
    await ask('edited', { where });
    google.reset();
    expect((await ask('edited', { where })).notes.at(-1)).toContain('Ask again in a minute');
    expect(google.calls).toEqual([]);
  });

  test("a project's clusters share one quota, and equal searches share one call", async () => {
    google.behaviour.alter = () => [];
    const logs = openAuditLogs([cluster, { ...cluster, info: { name: 'other', gke: GKE } }], google.env);
    const search = (name, most) => logs.get(name).search(['resource.type="x"'], most, AbortSignal.timeout(50_000));
    await Promise.all([search('prod', 1), search('other', 1)]);
    expect(google.calls.filter(({ path }) => path !== '/token')).toHaveLength(1);
    google.behaviour.refusal = 503;
    await Promise.allSettled(Array.from({ length: 70 }, (_, index) => search(index % 2 ? 'prod' : 'other', index + 1)));
    expect(google.calls.filter(({ path }) => path !== '/token')).toHaveLength(50);
  });

  test('the probe tells a wrong cluster name from access that works', async () => {
    const { auditLog } = context();
    await probeAuditLog(auditLog);
    await expect(probeAuditLog({ ...auditLog, gke: { ...GKE, cluster: 'typo' } })).rejects.toThrow('Check `gke`');
    google.behaviour.emptyPages = 99;
    await expect(probeAuditLog(auditLog)).rejects.toThrow('did not finish');
  });

  test('Slack answers first, then updates, masked and inert', async () => {
    const bot = await startBot({ contexts: [context()] });
    try {
      const hostile = '<!channel> <https://evil.example|x>';
      alterEach((_, { authenticationInfo: who }) => {
        if (who.principalEmail === PERSON) who.principalEmail = hostile;
      });
      let open;
      google.behaviour.gate = new Promise((resolve) => {
        open = resolve;
      });
      const message = await (await bot.slack.mention('deploy/edited')).reply();
      expect(visibleText(message)).toContain('no trace');
      open();
      await bot.slack.until(() => visibleText(message).includes(`${hostile} made the change`));
      expect(visibleText(message)).toContain('--mine');
      expect(liveMarkupOf(await bot.press(message, 'Evidence'))).toEqual(
        expect.arrayContaining([expect.stringContaining('console.cloud.google.com')]),
      );
      expect(liveMarkupOf(message).join()).not.toMatch(/evil|channel/);
      expect((await (await bot.slack.click(message, 'Incident note')).file()).file.content).toContain(
        'made the change',
      );

      const privately = await bot.slack.command('deploy/edited');
      expect(visibleText(await privately.reply((each) => visibleText(each).includes('adds to my answer')))).toContain(
        '--mine',
      );
      const brief = await (await bot.slack.command('deploy/quiet')).reply((each) =>
        visibleText(each).includes('no edit'),
      );
      expect(brief.blocks).toHaveLength(2);
      expect(JSON.stringify([bot.slack.calls, bot.slack.messages, bot.logs])).not.toContain('hunter2');
      expect(bot.slack.rejections).toEqual([]);
    } finally {
      await bot.stop();
    }
  });

  test('a recovered change has its fix, which the updated answer’s button gives too', async () => {
    await setArgs('kube-dns', ['--cache-size=4321'], '', 'dnsmasq');
    await manager.pass();
    expect((await cli(['deploy/kube-dns', '-o', 'manifest'])).stdout).toContain('--cache-size=4321');
    const bot = await startBot({ contexts: [context()] });
    try {
      const asked = await bot.slack.mention('deploy/kube-dns');
      const message = await asked.reply((each) => visibleText(each).includes('made the change'));
      const { file } = await (await bot.slack.click(message, 'Get the fix')).file();
      expect(file.content).toContain('--cache-size=4321');
    } finally {
      await bot.stop();
    }
  });
});
