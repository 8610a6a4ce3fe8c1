import { mkdtempSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { parse } from 'yaml';
import { loadRules } from '../../src/knowledge/load.ts';
import { valueAt } from '../../src/kube/path.ts';
import { writeAll, writeIn } from '../files.ts';
import { providerFolder } from '../lab/binaries.ts';
import { definitionOf } from '../lab/definition.ts';
import { describeLab } from '../lab/describe-lab.ts';
import { startLab } from '../lab/lab.ts';
import { run } from '../lab/process.ts';
import { ask, edited, IMAGE, lost, object, web } from './ask.ts';

const REPLICAS = 'spec.replicas';
const PASTE = { complete: false, rules: await loadRules() };

// Each question holds only the objects that a person would paste. Its fix then runs against the whole cluster.
describeLab('fixes that carry the change', () => {
  let lab;
  let count = 0;

  beforeAll(async () => {
    lab = await startLab({ controllers: true, moreControllers: ['pvc-protection'] });
    await lab.apply(definitionOf('argoproj.io/v1alpha1', 'Application'));
    await lab.apply(definitionOf('kustomize.toolkit.fluxcd.io/v1', 'Kustomization'));
    await lab.apply(definitionOf('keda.sh/v1alpha1', 'ScaledObject'));
    await lab.apply(definitionOf('kyverno.io/v1', 'Policy'));
    await lab.apply(definitionOf('packaging.carvel.dev/v1alpha1', 'PackageInstall'));
    await lab.kubectl(['wait', '--for=condition=Established', 'crd', '--all']);
  });

  afterAll(() => lab?.stop());

  /** A namespace, and a shell in a folder with these files. */
  async function place(files = {}) {
    const namespace = `shop-${count++}`;
    await lab.apply({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: namespace } });
    const cwd = writeAll(mkdtempSync(join(lab.dir, 'fix-')), files);
    const write = (name, content) => writeIn(cwd, name, content);
    const env = {
      ...lab.env,
      FILE: 'web.json',
      KUBE_CONFIG_PATH: lab.kubeconfig,
      CHECKPOINT_DISABLE: '1',
      HELM_REPOSITORY_CONFIG: join(cwd, 'repositories.yaml'),
      HELM_REPOSITORY_CACHE: join(cwd, 'cache'),
    };
    async function sh(command) {
      const { status, stdout, stderr } = await run('bash', ['-c', command], { cwd, env });
      expect(status, `${command}\n${stderr}`).toBe(0);
      return stdout;
    }
    /** Gives what the last command printed. */
    async function carryOut(steps) {
      let output = '';
      for (const { command } of steps) if (command && !command.startsWith('addon-why')) output = await sh(command);
      return output;
    }
    const get = (kind, name) => lab.get(kind, name, namespace);
    return { namespace, cwd, write, sh, carryOut, get };
  }

  const firstFix = async (objects, path, value) => (await lost(objects, path, value, PASTE)).remedies[0];
  const afterDeleting = async (objects) => (await ask(objects, { deleted: true, ...PASTE })).remedies[0];
  const ofFlux = (namespace) => ({
    'kustomize.toolkit.fluxcd.io/name': 'apps',
    'kustomize.toolkit.fluxcd.io/namespace': namespace,
  });

  test('an Application that was not seen keeps its own ignore rules', async () => {
    const { namespace, carryOut, get } = await place();
    const spec = { ignoreDifferences: [{ kind: 'Service' }] };
    await lab.create(object('argoproj.io/v1alpha1', 'Application', 'apps', { spec }, { namespace }));
    const annotations = { 'argocd.argoproj.io/tracking-id': `${namespace}_apps:apps/Deployment:${namespace}/web` };
    await lab.create(web({ namespace, annotations }));
    const { steps, undo } = await firstFix([web({ namespace, annotations })], REPLICAS, 0);
    await carryOut(steps);
    expect((await get('Application', 'apps')).spec).toMatchObject({
      ignoreDifferences: [{ kind: 'Service' }, { name: 'web', jsonPointers: ['/spec/replicas'] }],
      syncPolicy: { syncOptions: ['RespectIgnoreDifferences=true'] },
    });
    await carryOut(undo);
    expect((await get('Application', 'apps')).spec).toEqual({ ...spec, syncPolicy: { syncOptions: [] } });
  });

  test('a Kustomization that was not seen leaves a deleted object out', async () => {
    const { namespace, carryOut, get, write, sh } = await place({ 'web.json': web() });
    await lab.create(object('kustomize.toolkit.fluxcd.io/v1', 'Kustomization', 'apps', { spec: {} }, { namespace }));
    async function built() {
      write('kustomization.yaml', { resources: ['web.json'], ...(await get('Kustomization', 'apps')).spec });
      return sh('kubectl kustomize');
    }
    const { steps, undo } = await afterDeleting(
      [await lab.create(web({ namespace, labels: ofFlux(namespace) }))].map((each) => edited(each, REPLICAS, 2)),
    );
    await carryOut(steps);
    expect([await built(), await sh(`kubectl get deployments -n ${namespace} -o name`)]).toEqual(['', '']);
    await carryOut(undo);
    expect(await built()).toContain('name: web');
  });

  test('a manifest is printed with the change, and Flux can be paused for a core kind', async () => {
    const { namespace, carryOut, write, get } = await place();
    const settings = object(
      'v1',
      'ConfigMap',
      'web',
      { data: { a: '1', b: '2' } },
      { namespace, labels: ofFlux(namespace) },
    );
    write('web.json', settings);
    await lab.create(settings);
    const { remedies } = await lost([settings], 'data.a', "it's 3", PASTE);
    expect(parse(await carryOut(remedies[0].steps)).data).toEqual({ a: "it's 3", b: '2' });
    await carryOut(remedies.at(-1).steps);
    expect((await get('ConfigMap', 'web')).metadata.annotations).toEqual({
      'kustomize.toolkit.fluxcd.io/reconcile': 'disabled',
    });
  });

  test("Helm's fix finds the release's chart and version in a repository, and sets a subchart's value", async () => {
    const chart = (name, version) => ({ apiVersion: 'v2', name, version });
    const labels = { 'helm.sh/chart': 'metrics-server-3.1.0' };
    const { namespace, cwd, sh, write, carryOut, get } = await place({
      'shop/Chart.yaml': chart('shop', '1.0.0'),
      'shop/charts/metrics-server/Chart.yaml': chart('metrics-server', '3.1.0'),
      'shop/charts/metrics-server/values.yaml': { replicas: 2 },
      'other/Chart.yaml': chart('shop-tools', '1.0.0'),
    });
    const manifest = JSON.stringify(web({ name: 'metrics-server', namespace, labels }, { replicas: 'N' }));
    write('shop/charts/metrics-server/templates/web.yaml', manifest.replace('"N"', ' {{ .Values.replicas }} '));
    await sh('helm package shop other -d repo && helm package shop --version 2.0.0 -d repo && helm repo index repo');
    const server = createServer(({ url }, response) => response.end(readFileSync(join(cwd, 'repo', url))));
    await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
    try {
      await sh(`helm repo add ours http://127.0.0.1:${server.address().port}`);
      await sh(`helm install a ours/shop --version 1.0.0 -n ${namespace}`);
      await carryOut((await firstFix([await get('Deployment', 'metrics-server')], REPLICAS, 4)).steps);
    } finally {
      server.close();
    }
    expect((await get('Deployment', 'metrics-server')).spec.replicas).toBe(4);
    expect(await sh(`helm get metadata a -n ${namespace}`)).toContain('VERSION: 1.0.0');
  });

  test("Terraform leaves the fields in the fix's lifecycle block alone", async () => {
    const { namespace, write, sh, carryOut, get } = await place();
    const code = (lifecycle) => `
      terraform {
        required_providers { kubernetes = { source = "registry.terraform.io/hashicorp/kubernetes" } }
      }
      resource "kubernetes_deployment_v1" "web" {
        wait_for_rollout = false
        metadata {
          name = "web"
          namespace = "${namespace}"
        }
        spec {
          replicas = 2
          selector { match_labels = { app = "web" } }
          template {
            metadata { labels = { app = "web", tier = "a" } }
            spec {
              container {
                name = "app"
                image = "app:1"
                resources { limits = { memory = "1Gi" } }
              }
            }
          }
        }
        ${lifecycle}
      }`;
    write('main.tf', code(''));
    await sh(`tofu init -plugin-dir=${providerFolder} && tofu apply -auto-approve`);
    const live = await get('Deployment', 'web');
    const changes = [
      [IMAGE, 'app:2'],
      [REPLICAS, 3],
      [[...IMAGE.slice(0, -1), 'resources', 'limits', 'memory'], '2Gi'],
      ['spec.template.metadata.labels.tier', 'b'],
    ];
    const mine = changes.reduce((result, [path, value]) => edited(result, path, value), live);
    write('main.tf', code(await carryOut((await ask([live], { mine, ...PASTE })).remedies[0].steps)));
    write('web.json', { spec: mine.spec });
    await sh(`kubectl patch deployment web -n ${namespace} --patch-file web.json && tofu apply -auto-approve`);
    expect((await get('Deployment', 'web')).spec).toEqual(mine.spec);
  });

  test('an HPA that was not seen is found by its target, and an applied count is forgotten', async () => {
    const { namespace, write, sh, carryOut, get } = await place();
    write('web.json', web({ namespace }));
    await sh('kubectl apply -f web.json');
    for (const name of ['web', 'api']) {
      const spec = {
        scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name },
        minReplicas: 3,
        maxReplicas: 9,
      };
      await lab.create(object('autoscaling/v2', 'HorizontalPodAutoscaler', `${name}-scaler`, { spec }, { namespace }));
    }
    await expect.poll(async () => (await get('Deployment', 'web')).spec.replicas, { timeout: 40_000 }).toBe(3);
    const [bound, leave] = (await lost([await get('Deployment', 'web')], REPLICAS, 5, PASTE)).remedies;
    await carryOut(bound.steps);
    expect((await get('HorizontalPodAutoscaler', 'web-scaler')).spec.minReplicas).toBe(5);
    write('web.json', await carryOut(leave.steps));
    await sh('kubectl apply -f web.json');
    expect((await get('Deployment', 'web')).spec.replicas).toBeGreaterThan(2);
  });

  test("a change to KEDA's HPA goes into a ScaledObject that was not seen", async () => {
    const { namespace, carryOut, get } = await place();
    await lab.create(
      object('keda.sh/v1alpha1', 'ScaledObject', 'web', { spec: { minReplicaCount: 1 } }, { namespace }),
    );
    const labels = { 'scaledobject.keda.sh/name': 'web' };
    const hpa = object(
      'autoscaling/v2',
      'HorizontalPodAutoscaler',
      'keda-hpa-web',
      { spec: { maxReplicas: 3 } },
      { namespace, labels },
    );
    const behavior = { scaleDown: { stabilizationWindowSeconds: 30 } };
    await carryOut((await firstFix([hpa], 'spec.behavior', behavior)).steps);
    expect((await get('ScaledObject', 'web')).spec).toEqual({
      minReplicaCount: 1,
      advanced: { horizontalPodAutoscalerConfig: { behavior } },
    });
  });

  test("a Kyverno policy's data is changed, and an object that is excluded is no longer claimed", async () => {
    const { namespace, carryOut, get } = await place();
    const rules = [
      { name: 'quota', generate: { synchronize: true, data: { spec: { hard: { pods: '8' } } } } },
      {
        name: 'two',
        match: { resources: { kinds: ['Deployment'] } },
        mutate: { patchStrategicMerge: { spec: { replicas: 2 } } },
      },
    ];
    const policy = () => get('Policy', 'ours');
    await lab.create(object('kyverno.io/v1', 'Policy', 'ours', { spec: { rules } }, { namespace }));
    const labels = { 'generate.kyverno.io/policy-name': 'ours', 'generate.kyverno.io/policy-namespace': namespace };
    const quota = object('v1', 'ResourceQuota', 'pods', rules[0].generate.data, { namespace, labels });
    await carryOut((await firstFix([quota, await policy()], 'spec.hard.pods', '20')).steps);
    expect((await policy()).spec.rules[0].generate.data.spec.hard.pods).toBe('20');
    await lab.create(web({ namespace }));
    const { steps, undo } = await firstFix([web({ namespace }), await policy()], REPLICAS, 5);
    const cause = async () => (await lost([web({ namespace }), await policy()], REPLICAS, 5, PASTE)).cause.id;
    await carryOut(steps);
    expect(await cause()).toBe('unknown');
    await carryOut(undo);
    expect(await cause()).toBe('admission');
  });

  test("kapp's overlay reaches the PackageInstall behind the app, which can be paused", async () => {
    const { namespace, carryOut, get } = await place();
    const record = { data: { spec: '{"labelValue":"17"}' } };
    await lab.create(
      object('v1', 'ConfigMap', 'serving.app', record, { namespace, labels: { 'kapp.k14s.io/is-app': '' } }),
    );
    await lab.create(object('packaging.carvel.dev/v1alpha1', 'PackageInstall', 'serving', { spec: {} }, { namespace }));
    const marks = { labels: { 'kapp.k14s.io/app': '17' }, annotations: { 'kapp.k14s.io/identity': 'v1' } };
    const settings = object('v1', 'ConfigMap', 'network', { data: { tls: 'off' } }, { namespace, ...marks });
    await lab.create(settings);
    const { remedies } = await lost([settings], 'data.tls', 'on', PASTE);
    await carryOut([...remedies[0].steps, ...remedies.at(-1).steps]);
    const { metadata, spec } = await get('PackageInstall', 'serving');
    const [secret] = Object.values(metadata.annotations);
    expect([parse(atob((await get('Secret', secret)).data['overlay.yaml'])), spec]).toEqual([
      { data: { tls: 'on' } },
      { paused: true },
    ]);
    await carryOut([...remedies[0].undo, ...remedies.at(-1).undo]);
    expect((await get('PackageInstall', 'serving')).metadata.annotations).toBeUndefined();
  });

  test('a service account that an apply cannot remove is removed', async () => {
    const { namespace, write, sh, carryOut, get } = await place();
    const account = ['spec', 'template', 'spec', 'serviceAccountName'];
    for (const manifest of [edited(web({ namespace }), account, 'old'), web({ namespace })]) {
      write('web.json', manifest);
      await sh('kubectl apply -f web.json');
    }
    const live = await get('Deployment', 'web');
    expect(valueAt(live, account)).toBe('old');
    await carryOut((await ask([live], { mine: web({ namespace }), ...PASTE })).remedies[0].steps);
    expect(valueAt(await get('Deployment', 'web'), account)).toBeUndefined();
  });

  test('a Namespace ignores an edit of its finalizers and its name label, and is finalized', async () => {
    const { namespace, sh, carryOut } = await place();
    await sh(`kubectl label namespace ${namespace} --overwrite kubernetes.io/metadata.name=other`);
    const label = ['metadata', 'labels', 'kubernetes.io/metadata.name'];
    await carryOut((await firstFix([await lab.get('Namespace', namespace)], label, 'other')).steps);
    expect((await lab.get('Namespace', namespace)).metadata.labels).toEqual({ [label[2]]: namespace, alias: 'other' });
    await lab.create(object('v1', 'ConfigMap', 'stuck', {}, { namespace, finalizers: ['example.com/gone'] }));
    await sh(`kubectl delete namespace ${namespace} --wait=false`);
    await sh(`kubectl patch namespace ${namespace} --type=merge -p '{"spec":{"finalizers":[]}}'`);
    await carryOut((await firstFix([await lab.get('Namespace', namespace)], 'spec.finalizers', [])).steps);
    expect(await sh(`kubectl get namespace ${namespace} --ignore-not-found`)).toBe('');
  });

  test("a ReplicaSet's count goes to a Deployment that was not seen", async () => {
    const { namespace, sh, carryOut } = await place();
    await lab.create(web({ namespace }));
    const replicaSet = async () => JSON.parse(await sh(`kubectl get replicasets -n ${namespace} -o json`)).items[0];
    await expect.poll(replicaSet, { timeout: 20_000 }).toBeDefined();
    await carryOut((await firstFix([await replicaSet()], REPLICAS, 4)).steps);
    await expect.poll(async () => (await replicaSet()).spec.replicas, { timeout: 20_000 }).toBe(4);
  });

  test("a StatefulSet's claim stays deleted", async () => {
    const { namespace, sh, carryOut, get } = await place();
    const claim = {
      metadata: { name: 'data' },
      spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } },
    };
    const spec = { ...web().spec, podManagementPolicy: 'Parallel', volumeClaimTemplates: [claim] };
    await lab.create(object('apps/v1', 'StatefulSet', 'my-db', { spec }, { namespace }));
    const claims = () => sh(`kubectl get pvc -n ${namespace} -o jsonpath='{.items[*].metadata.name}'`);
    await expect.poll(claims, { timeout: 20_000 }).toBe('data-my-db-0 data-my-db-1');
    const { steps, undo } = await afterDeleting([await get('PersistentVolumeClaim', 'data-my-db-1')]);
    await carryOut(steps);
    expect(await claims()).toBe('data-my-db-0');
    await carryOut(undo);
    await expect.poll(claims, { timeout: 20_000 }).toBe('data-my-db-0 data-my-db-1');
  });
});
