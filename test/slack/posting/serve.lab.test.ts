import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { configMap, deployment } from '../../history/helpers.ts';
import { addonManager } from '../../lab/addon-manager.ts';
import { runCli } from '../../lab/cli.ts';
import { describeLab } from '../../lab/describe-lab.ts';
import { startLab } from '../../lab/lab.ts';
import { freePorts } from '../../lab/process.ts';
import { spawnServe } from '../../lab/serve.ts';
import { CHANNELS, startSlackStandIn, visibleText } from '../../lab/slack.ts';

const MARKER = 'hunter2-marker';

describeLab('serve, posting', () => {
  test('warns, is killed in the middle of a post, and still tells each thing once', async () => {
    const [lab, slack, [port]] = await Promise.all([startLab({ context: 'prod' }), startSlackStandIn(), freePorts(1)]);
    slack.workspace.scopes.push('channels:history');
    let bot;
    onTestFinished(async () => {
      await bot?.end('SIGKILL');
      await Promise.all([lab.stop(), slack.stop()]);
    });
    const env = {
      ...slack.env,
      KUBECONFIG: lab.kubeconfig,
      PORT: `${port}`,
      ADDON_WHY_DB: join(lab.dir, 'history.db'),
      ADDON_WHY_ALERT_CHANNEL: CHANNELS.ops,
      ADDON_WHY_DIGEST_CHANNEL: CHANNELS.team,
      ADDON_WHY_DIGEST_CRON: '*/2 * * * * *',
    };
    function serve() {
      bot = spawnServe(env);
      return bot.ready();
    }
    const postsIn = (id) => slack.messages.filter(({ channel, visibleTo }) => channel === id && !visibleTo);
    const manager = addonManager(lab, 'api');
    await manager.pass();
    await serve();

    const args = ['--cache-size=5000', `--password=${MARKER}`];
    const patch = { spec: { template: { spec: { containers: [{ name: 'dnsmasq', args }] } } } };
    await lab.kubectl(['patch', 'deploy/kube-dns', '-n', 'kube-system', '-p', JSON.stringify(patch)]);
    const alert = await slack.until(() => postsIn(CHANNELS.ops).find((each) => /Fix:/.test(visibleText(each))));
    expect(visibleText(alert)).toMatch(/^Will be reverted: Deployment kube-system\/kube-dns in prod.*a minute/s);
    const fix = await (await slack.click(alert, 'Get the fix')).reply();
    expect(visibleText(fix)).toContain(`Fix: ${/Fix: (.*)\./.exec(visibleText(alert))[1]}`);

    // Slack takes the digest, and the process dies before it learns so.
    slack.fail('chat.postMessage', 'lost-reply');
    await manager.pass();
    await slack.until(() => postsIn(CHANNELS.team)[0]);
    await bot.end('SIGKILL');
    await serve();
    await slack.until(() => alert.text.startsWith('Reverted'));

    await lab.kubectl(['delete', 'deploy/l7-default-backend', '-n', 'kube-system']);
    await manager.pass();
    await slack.until(() => postsIn(CHANNELS.team)[1] && /re-created it/.test(postsIn(CHANNELS.ops)[1]?.text));
    expect(postsIn(CHANNELS.team).map((each) => visibleText(each).match(/Deployment .*, new$/gm))).toEqual([
      ['Deployment kube-system/kube-dns in prod: 1 revert, new'],
      ['Deployment kube-system/l7-default-backend in prod: 1 revert, new'],
    ]);
    expect(postsIn(CHANNELS.ops)).toHaveLength(2);

    const copy = structuredClone(manager.manifests.find(({ kind }) => kind === 'Deployment'));
    copy.metadata.name = 'my-copy';
    await lab.kubectl(['apply', '-f', '-'], copy);
    await manager.pass();
    const pruned = await slack.until(() => postsIn(CHANNELS.ops).find(({ text }) => text.includes('deleted it')));
    await slack.until(() => visibleText(pruned).includes('Fix:'));
    expect(visibleText(await (await slack.click(pruned, 'Get the fix')).reply())).toMatch(/deleted it.*Fix: /s);

    const timeline = await (await slack.click(alert, 'Timeline')).reply();
    expect(visibleText(timeline)).toMatch(/addon manager reverted.*kubectl-patch changed/s);
    expect(JSON.parse((await runCli(['digest', '-o', 'json'], { env })).stdout).reverts).toBe(3);

    // An ordinary workload and its ConfigMap, under Argo CD, with the marker in the source and in the edit.
    const tracked = (kind) => ({ annotations: { 'argocd.argoproj.io/tracking-id': `app:${kind}:default/private` } });
    const objectsWith = (text) => [
      deployment('private', { args: [text], env: [{ name: 'SETTING', value: text }] }, tracked('apps/Deployment')),
      configMap('private', { text }, tracked('/ConfigMap')),
    ];
    const sync = () =>
      Promise.all(objectsWith(`${MARKER}-git`).map((each) => lab.apply(each, { fieldManager: 'argocd-controller' })));
    await sync();
    await lab.kubectl(['apply', '-f', '-'], { apiVersion: 'v1', kind: 'List', items: objectsWith(`${MARKER}-mine`) });
    await sync();
    // Alerts arrive in the same channel.
    const ask = async (text) => visibleText(await (await slack.command(text)).reply(({ responseUrl }) => responseUrl));
    for (const object of ['deploy/private', 'cm/private']) {
      await lab.waitFor(async () => (await ask(`history ${object} -n default`)).includes('reverted'));
      expect(await ask(`${object} -n default --verbose`)).toMatch(/Argo CD.*Observed.*<masked:/s);
    }
    expect([await ask('triage'), await ask('digest')].join()).toMatch(/default\/private.*default\/private/s);
    expect(JSON.stringify([slack.calls, slack.messages])).not.toContain(MARKER);

    expect(await bot.end('SIGTERM')).toBe(0);
  });
});
