import { mkdirSync, mkdtempSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { loadConfig } from '../../src/config/load.ts';
import { packageFile } from '../../src/util/package-files.ts';
import { runCli } from '../lab/cli.ts';
import { describeLab } from '../lab/describe-lab.ts';
import { playGke, poolAffinity } from '../lab/gke.ts';
import { startLab } from '../lab/lab.ts';
import { freePorts, run } from '../lab/process.ts';
import { spawnServe } from '../lab/serve.ts';
import { startSlackStandIn, visibleText } from '../lab/slack.ts';
import { installChart } from './helm.ts';

const [, OWN_RULE] = /```yaml\n(.+?)```/s.exec(readFileSync(packageFile('docs', 'writing-a-rule.md'), 'utf8'));
const ACCOUNT = 'addon-why@lab-project.iam.gserviceaccount.com';

describeLab('the chart, installed', () => {
  let lab;

  beforeAll(async () => {
    lab = await startLab({ controllers: true });
    const gke = await playGke(lab, 'client-side');
    await gke.applyEdited('Deployment', 'kube-dns', ({ spec }) => {
      spec.template.spec.affinity.nodeAffinity = poolAffinity('system-pool');
    });
    await gke.reconcile();
  });

  afterAll(() => lab?.stop());

  /** Plays the kubelet: waits for the Pod to be admitted, and lays out its ConfigMaps under a folder of ours. */
  async function install(namespace, values) {
    const account = await installChart(lab, namespace, values);
    const pod = await lab.waitFor(async () => (await lab.list('Pod', namespace))[0], 'an admitted Pod');
    const [container] = pod.spec.containers;
    const root = mkdtempSync(join(lab.dir, 'pod-'));
    for (const { name, configMap } of pod.spec.volumes.filter((volume) => volume.configMap)) {
      const folder = join(root, container.volumeMounts.find((mount) => mount.name === name).mountPath);
      mkdirSync(join(folder, '..data'), { recursive: true });
      for (const [key, text] of Object.entries((await lab.get('ConfigMap', configMap.name, namespace)).data)) {
        writeFileSync(join(folder, '..data', key), text);
        symlinkSync(join('..data', key), join(folder, key));
      }
    }
    const config = join(root, container.env.find(({ name }) => name === 'ADDON_WHY_CONFIG').value);
    return { pod, env: { ...account, ADDON_WHY_CONFIG: config, ADDON_WHY_DB: join(root, 'history.db') } };
  }

  /** Starts the bot, waits until it records everything that it watches, and gives a way to ask it. */
  async function serve(env) {
    const slack = await startSlackStandIn();
    const [port] = await freePorts(1);
    const bot = spawnServe({ ...env, ...slack.env, PORT: String(port) });
    onTestFinished(async () => {
      await bot.end('SIGTERM');
      await slack.stop();
    });
    await lab.waitFor(async () => {
      const { clusters } = await (await bot.get('/readyz')).json();
      return clusters[0].state === 'synced';
    }, 'recording');
    return async (text) => visibleText(await (await slack.command(text)).reply());
  }

  async function can(env, ...words) {
    return (await run('kubectl', ['auth', 'can-i', ...words], { env })).stdout.trim() === 'yes';
  }

  test('runs one restricted Pod, with a role that reads all but Secrets', async () => {
    const metadata = { name: 'own-rules', namespace: 'whole' };
    await lab.create({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'whole' } });
    await lab.create({ apiVersion: 'v1', kind: 'ConfigMap', metadata, data: { 'tenant-quota.yaml': OWN_RULE } });
    const { pod, env } = await install('whole', {
      config: { clusters: [{ name: 'prod' }], retention: { days: 7 }, timezone: 'Europe/Berlin' },
      rules: { existingConfigMap: metadata.name },
      kubeconfig: { existingSecret: 'clusters' },
      workloadIdentity: { googleServiceAccount: ACCOUNT },
      priorityClass: { name: 'addon-why', create: true },
      rbac: { extraRules: [{ apiGroups: ['coordination.k8s.io'], resources: ['leases'] }] },
    });

    expect(pod.spec).toMatchObject({ dnsPolicy: 'Default', priority: 1_000_000, serviceAccountName: 'addon-why' });
    expect(pod.spec.containers[0].securityContext.readOnlyRootFilesystem).toBe(true);
    const get = (kind) => lab.get(kind, 'addon-why', 'whole');
    expect((await get('Deployment')).spec).toMatchObject({ replicas: 1, strategy: { type: 'Recreate' } });
    const service = await get('Service');
    expect(service.spec.publishNotReadyAddresses).toBe(true);
    expect(pod.metadata.labels).toMatchObject(service.spec.selector);
    expect((await get('ServiceAccount')).metadata.annotations['iam.gke.io/gcp-service-account']).toBe(ACCOUNT);

    const { rules } = await lab.get('ClusterRole', 'whole:addon-why');
    expect(new Set(rules.flatMap(({ verbs }) => verbs))).toEqual(new Set(['get', 'list', 'watch']));
    expect(JSON.stringify(rules)).not.toMatch(/\*|"secrets/);
    expect([await can(env, 'get', 'secrets', '-n', 'whole'), await can(env, 'list', 'leases', '-A')]).toEqual([
      false,
      true,
    ]);

    expect(await loadConfig(env)).toMatchObject({ retention: { days: 7 }, timezone: 'Europe/Berlin' });
    expect((await runCli(['rules'], { env })).stdout).toContain('tenant-quota');
    // A name that fits nothing is looked for in every kind.
    const { stderr } = await runCli(['no-such-object'], { env });
    expect(stderr).toContain('I found no object');
    const triage = await (await serve(env))('triage');
    expect(triage).toContain('kube-dns');
    expect(stderr + triage).not.toContain('may not read');

    await run('helm', ['uninstall', '-n', 'whole', 'addon-why'], { env: lab.env });
    expect(await lab.get('ClusterRole', 'whole:addon-why')).toBeUndefined();
    expect((await get('PersistentVolumeClaim')).metadata.deletionTimestamp).toBeUndefined();
  });

  test.each([false, true])('limited to a namespace, with clusterScoped: %s', async (clusterScoped) => {
    const { env } = await install(`limited-${clusterScoped}`, { rbac: { namespaces: ['kube-system'], clusterScoped } });
    expect(await can(env, 'list', 'deployments', '-n', 'default')).toBe(false);
    expect(await can(env, 'get', 'secrets', '-n', 'kube-system')).toBe(false);
    expect(await can(env, 'list', 'nodes')).toBe(clusterScoped);

    const ask = await serve(env);
    const answer = await ask('kube-dns');
    expect(answer).toMatch(/addon manager removed affinity.nodeAffinity/);
    expect(answer.includes('may not read')).toBe(!clusterScoped);
    expect(await ask('triage')).toContain('kube-dns');
    expect(await ask('deploy/web -n default')).toContain('Only these namespaces');
  });
});
