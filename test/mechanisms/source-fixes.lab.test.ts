import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { check } from '../../src/app/check.ts';
import { explain } from '../../src/app/explain.ts';
import { valueAt, withValue } from '../../src/kube/path.ts';
import { historyWith } from '../app/recorded-cluster.ts';
import { writeAll } from '../files.ts';
import { labContext } from '../lab/context.ts';
import { definitionOf } from '../lab/definition.ts';
import { describeLab } from '../lab/describe-lab.ts';
import { startLab } from '../lab/lab.ts';
import { run } from '../lab/process.ts';
import { runSteps } from '../lab/remedy.ts';
import { APP, ask, edited, IMAGE, manifestsOf, object, TOOLS, targetOf, web } from './ask.ts';

const CPU = [...APP, 'resources', 'requests', 'cpu'];
const CHART = {
  'Chart.yaml': 'apiVersion: v2\nname: web\nversion: 1.2.3\n',
  'values.yaml': 'replicaCount: 2\nimage: {tag: "1"}\nresources: {requests: {cpu: 100m}}\n',
  'templates/web.yaml': `apiVersion: apps/v1
kind: Deployment
metadata: {name: web, labels: {tier: front}}
spec:
  {{ if .Values.replicaCount }}replicas: {{ .Values.replicaCount }}{{ end }}
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: app, image: "app:{{ .Values.image.tag }}", resources: {{ toJson .Values.resources }} }]
`,
};

describeLab('fixes at the source', () => {
  let lab;
  let context;
  let chart;
  let count = 0;

  const folderWith = (files) => writeAll(mkdtempSync(join(lab.dir, 'source-')), files);

  async function namespace() {
    const name = `shop-${count++}`;
    await lab.apply({ apiVersion: 'v1', kind: 'Namespace', metadata: { name } });
    return name;
  }

  beforeAll(async () => {
    lab = await startLab();
    await lab.apply(definitionOf('argoproj.io/v1alpha1', 'Application'));
    await lab.apply(definitionOf('kustomize.toolkit.fluxcd.io/v1', 'Kustomization'));
    await lab.apply(definitionOf('helm.toolkit.fluxcd.io/v2', 'HelmRelease'));
    await lab.kubectl(['wait', '--for=condition=Established', 'crd', '--all']);
    context = await labContext(lab, TOOLS);
    chart = folderWith(CHART);
  });

  afterAll(() => lab?.stop());

  const helm = (...args) => run('helm', args, { env: lab.env });
  const live = (space) => lab.get('Deployment', 'web', space);
  const why = (mine) => explain({ target: targetOf(mine), mine: manifestsOf(mine) }, context);

  describe.each([true, false])('Helm, with server-side apply %s', (isServerSide) => {
    async function install() {
      const space = await namespace();
      await helm('install', 'web', chart, '-n', space, `--server-side=${isServerSide}`, '--set', 'replicaCount=3');
      return space;
    }

    /** Gives what the steps printed. */
    async function carryOut(steps, cwd) {
      let output = '';
      for (const { command } of steps.filter(({ command }) => command && !command.startsWith('addon-why'))) {
        const { status, stdout, stderr } = await run('bash', ['-c', command], {
          cwd,
          env: { ...lab.env, CHART: chart },
        });
        expect(status, `${command}\n${stderr}`).toBe(0);
        output += stdout;
      }
      return output;
    }

    test('does with a change that was put back what the answer says', async () => {
      const space = await install();
      const { putBack } = await why(edited(await live(space), IMAGE, 'app:2'));
      await helm('upgrade', 'web', chart, '-n', space);
      await runSteps(lab, { steps: [putBack] });
      const results = [await helm('rollback', 'web', '-n', space), await helm('upgrade', 'web', chart, '-n', space)];
      expect(putBack.lasts).toContain(isServerSide ? 'will fail with a conflict' : 'undone again');
      expect(results.map(({ stderr }) => stderr.includes('conflict'))).toEqual([isServerSide, isServerSide]);
      expect(valueAt(await live(space), IMAGE)).toBe(isServerSide ? 'app:2' : 'app:1');
    });

    test.each(['the cluster', 'a paste'])('the fix and its undo work after hand edits, asked of %s', async (from) => {
      const [space, cwd] = [await install(), folderWith({})];
      const mine = edited(await live(space), CPU, '300m');
      const answer = from === 'a paste' ? await ask([edited(mine, CPU, '100m')], { mine }) : await why(mine);
      await runSteps(lab, { steps: [answer.putBack] });
      await lab.kubectl(['set', 'image', 'deploy/web', 'app=app:9', '-n', space]);
      const [{ steps, undo }] = answer.remedies;
      expect(await carryOut(steps, cwd)).toMatch(/^>.*300m/m);
      expect((await helm('upgrade', 'web', chart, '-n', space, '--reuse-values')).status).toBe(0);
      const fixed = await live(space);
      expect([valueAt(fixed, CPU), fixed.spec.replicas]).toEqual(['300m', 3]);
      await carryOut(undo, cwd);
      expect(valueAt(await live(space), CPU)).toBe('100m');
    });
  });

  describe('a kustomize patch', () => {
    const PROXY = ['spec', 'template', 'spec', 'containers', { name: 'proxy' }];
    const base = withValue(
      withValue(web(), PROXY, { name: 'proxy', image: 'proxy:1', ports: [{ containerPort: 80 }] }),
      [...APP, 'env'],
      [
        { name: 'A', value: '1' },
        { name: 'B', value: '2' },
      ],
    );
    const kinds = {
      Kustomization: {
        apiVersion: 'kustomize.toolkit.fluxcd.io/v1',
        spec: { path: './' },
        marks: (space) => ({
          labels: { 'kustomize.toolkit.fluxcd.io/name': 'apps', 'kustomize.toolkit.fluxcd.io/namespace': space },
        }),
        patchesOf: ({ spec }) => spec.patches,
      },
      HelmRelease: {
        apiVersion: 'helm.toolkit.fluxcd.io/v2',
        spec: { postRenderers: [] },
        marks: (space) => ({
          labels: { 'helm.toolkit.fluxcd.io/name': 'apps', 'helm.toolkit.fluxcd.io/namespace': space },
        }),
        patchesOf: ({ spec }) => spec.postRenderers.flatMap(({ kustomize }) => kustomize.patches),
      },
      Application: {
        apiVersion: 'argoproj.io/v1alpha1',
        spec: { sources: [{ ref: 'other' }, { path: 'web', kustomize: {} }] },
        marks: (space) => ({
          annotations: { 'argocd.argoproj.io/tracking-id': `${space}_apps:apps/Deployment:${space}/web` },
        }),
        patchesOf: ({ spec }) => spec.sources[1].kustomize.patches,
      },
    };
    const MANAGERS = {
      Kustomization: 'kustomize-controller',
      HelmRelease: 'helm-controller',
      Application: 'argocd-controller',
    };

    test.each([
      ['Kustomization', CPU, '300m'],
      ['Kustomization', [...PROXY, 'resources', 'limits', 'memory'], '1Gi'],
      ['Kustomization', [...APP, 'env', { name: 'C' }], { name: 'C', value: '$(A)' }],
      ['Application', [...APP, 'env', { name: 'B' }, 'value'], '3'],
      ['Application', [...PROXY, 'ports', { containerPort: 80, protocol: 'TCP' }, 'name'], 'http'],
      ['HelmRelease', ['spec', 'replicas'], 5],
    ])('for a %s gives %j', async (kind, path, value) => {
      const [space, { apiVersion, spec, marks, patchesOf }] = [await namespace(), kinds[kind]];
      const manifest = { ...base, metadata: { name: 'web', ...marks(space) } };
      await lab.create(object(apiVersion, kind, 'apps', { spec }, { namespace: space }));
      async function reconcile() {
        const patches = patchesOf(await lab.get(kind, 'apps', space));
        const folder = folderWith({
          'web.json': manifest,
          'kustomization.yaml': { namespace: space, resources: ['web.json'], patches },
        });
        await lab.kubectl([
          'apply',
          '--server-side',
          '--force-conflicts',
          `--field-manager=${MANAGERS[kind]}`,
          '-k',
          folder,
        ]);
        return live(space);
      }
      const before = await reconcile();
      const mine = withValue(before, path, value);
      const revert = {
        action: 'overwritten',
        cause: kind === 'Application' ? 'argocd' : 'flux',
        by: '',
        editedAt: '2026-01-01T10:00:00Z',
        revertedAt: '2026-01-01T10:01:00Z',
        fields: [{ path, yours: value, theirs: valueAt(before, path) }],
      };
      const history = historyWith([revert]);
      const { remedies } = await explain({ target: targetOf(mine) }, { ...context, history });
      const remedy = remedies.find(({ title }) => title.startsWith('Add a patch'));
      await runSteps(lab, remedy);
      // Kustomize moves a variable that it merges to the front.
      const sorted = ({ spec }) =>
        JSON.parse(JSON.stringify(spec), (key, list) =>
          key === 'env' && kind === 'Application' ? list.toSorted((a, b) => a.name.localeCompare(b.name)) : list,
        );
      expect(sorted(await reconcile())).toEqual(sorted(mine));
      await runSteps(lab, remedy, remedy.undo);
      expect(sorted(await reconcile())).toEqual(sorted(before));
    });
  });

  test.each([
    [
      'valuesObject',
      { valuesObject: { image: { tag: '1' }, resources: { requests: { cpu: '100m' } } } },
      (helm) => helm.valuesObject,
    ],
    ['values', { values: '# ours\nimage:\n  tag: "1"\nresources: {requests: {cpu: 100m}}\n' }, (helm) => helm.values],
  ])("an Application's %s render the change", async (_, settings, valuesOf) => {
    const space = await namespace();
    const annotations = { 'argocd.argoproj.io/tracking-id': `${space}_apps:apps/Deployment:${space}/web` };
    const spec = { source: { chart: 'web', helm: settings } };
    await lab.create(object('argoproj.io/v1alpha1', 'Application', 'apps', { spec }, { namespace: space }));
    const deployed = await lab.create(web({ namespace: space, annotations }), { fieldManager: 'argocd-controller' });
    const [remedy] = (await why(edited(edited(deployed, CPU, '300m'), IMAGE, 'app:1.10'))).remedies;
    const now = async () => (await lab.get('Application', 'apps', space)).spec.source.helm;
    await runSteps(lab, remedy);
    const folder = folderWith({ 'values.yaml': valuesOf(await now()) });
    const rendered = parse((await helm('template', chart, '-f', join(folder, 'values.yaml'))).stdout);
    expect([CPU, IMAGE].map((path) => valueAt(rendered, path))).toEqual(['300m', 'app:1.10']);
    await runSteps(lab, remedy, remedy.undo);
    expect(await now()).toEqual(settings);
  });

  test('a mended ignore rule covers the field', async () => {
    const space = await namespace();
    const annotations = { 'argocd.argoproj.io/tracking-id': `${space}_apps:apps/Deployment:${space}/web` };
    const spec = { ignoreDifferences: [{ kind: 'Deployment', jsonPointers: ['/spec/replicas'] }] };
    await lab.create(object('argoproj.io/v1alpha1', 'Application', 'apps', { spec }, { namespace: space }));
    const deployed = await lab.create(web({ namespace: space, annotations }), { fieldManager: 'argocd-controller' });
    await runSteps(lab, (await why(edited(deployed, 'spec.replicas', 5))).remedies[0]);
    const [{ outcome }] = await check(
      manifestsOf(edited(await live(space), 'spec.replicas', 6)),
      { via: 'edit' },
      context,
    );
    expect([(await live(space)).spec.replicas, outcome]).toEqual([5, 'will-stay']);
  });
});
