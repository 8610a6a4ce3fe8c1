import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { fileSource } from '../../src/evidence/file-source.ts';
import { loadRules } from '../../src/knowledge/load.ts';
import { withValue } from '../../src/kube/path.ts';
import { definitionOf } from '../lab/definition.ts';
import { describeLab } from '../lab/describe-lab.ts';
import { startLab } from '../lab/lab.ts';
import { run } from '../lab/process.ts';
import { ask } from '../mechanisms/ask.ts';

describeLab('the general fixes, as printed', () => {
  let lab;
  beforeAll(async () => {
    lab = await startLab({ controllers: true });
    await lab.apply({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'shop' } });
  });
  afterAll(() => lab?.stop());

  const named = (name, more = {}) => ({ name, namespace: 'shop', ...more });
  async function follow(steps) {
    const script = steps.flatMap(({ command }) => command ?? []).join('\n');
    const env = { ...lab.env, FILE: 'mine.json' };
    const { status, stdout, stderr } = await run('bash', ['-e', '-o', 'pipefail', '-c', script], { cwd: lab.dir, env });
    expect(status, stderr).toBe(0);
    return stdout;
  }
  async function fix(live, path, value) {
    const mine = withValue(live, path, value);
    const [remedy] = (await ask([live], { mine, source: fileSource([live]) })).remedies;
    writeFileSync(join(lab.dir, 'mine.json'), JSON.stringify(mine));
    writeFileSync(join(lab.dir, 'remedy.yaml'), remedy.manifest ?? '');
    return { ...remedy, printed: await follow(remedy.steps) };
  }
  const by = (live, manager) =>
    withValue(
      live,
      ['metadata', 'managedFields'],
      live.metadata.managedFields.map((entry) => ({ ...entry, manager })),
    );

  test('a second Role reaches those who have the first', async () => {
    const rule = (verb) => ({ apiGroups: [''], resources: ['pods'], verbs: [verb] });
    const role = await lab.create({
      apiVersion: 'rbac.authorization.k8s.io/v1',
      kind: 'Role',
      metadata: named('app'),
      rules: [rule('get')],
    });
    await lab.kubectl(['create', 'rolebinding', 'app', '-n', 'shop', '--role=app', '--serviceaccount=shop:app']);
    const { undo } = await fix(by(role, 'shop-operator'), ['rules'], [rule('get'), rule('list')]);
    expect(await lab.get('RoleBinding', 'custom-app-app', 'shop')).toMatchObject({
      roleRef: { name: 'custom-app' },
      subjects: [{ name: 'app' }],
    });
    await follow(undo);
    expect(await lab.kubectl(['get', 'roles,rolebindings', '-n', 'shop'])).not.toContain('custom');
  });

  test("a load balancer's node ports go, and come back", async () => {
    const spec = { type: 'LoadBalancer', ports: [{ port: 80 }] };
    const live = await lab.create({ apiVersion: 'v1', kind: 'Service', metadata: named('web'), spec });
    const { undo } = await fix(by(live, 'kubectl-create'), ['spec', 'ports'], spec.ports);
    expect((await lab.get('Service', 'web', 'shop')).spec.ports[0].nodePort).toBeUndefined();
    await follow(undo);
    expect((await lab.get('Service', 'web', 'shop')).spec).toEqual(live.spec);
  });

  test('the check after an unknown writer says that the change has stayed', async () => {
    const live = await lab.create({ apiVersion: 'v1', kind: 'ConfigMap', metadata: named('flags'), data: { a: '1' } });
    expect((await fix(by(live, 'migrate'), ['data', 'a'], '2')).printed).toContain('(no change)');
  });

  test('a Secret outlives the Certificate that owns it, and takes our data', async () => {
    await lab.apply(definitionOf('cert-manager.io/v1', 'Certificate'));
    await lab.kubectl(['wait', '--for=condition=Established', 'crd', '--all']);
    const type = { apiVersion: 'cert-manager.io/v1', kind: 'Certificate' };
    const { uid } = (await lab.create({ ...type, metadata: named('tls'), spec: {} })).metadata;
    const marks = {
      annotations: { 'cert-manager.io/certificate-name': 'tls' },
      ownerReferences: [{ ...type, name: 'tls', uid, controller: true }],
    };
    const live = await lab.create({
      apiVersion: 'v1',
      kind: 'Secret',
      metadata: named('tls', marks),
      data: { 'tls.crt': 'YQ==' },
    });
    const { undo } = await fix(by(live, 'cert-manager'), ['data', 'tls.crt'], 'Yg==');
    const { data, metadata } = await lab.get('Secret', 'tls', 'shop');
    expect([data, metadata.ownerReferences]).toEqual([{ 'tls.crt': 'Yg==' }, undefined]);
    expect(await follow(undo)).toContain('created');
  });

  test('an Ingress loses its issuer and its Certificate, and the undo brings the issuer back', async () => {
    const annotations = { 'cert-manager.io/cluster-issuer': 'public' };
    const spec = { defaultBackend: { service: { name: 'web', port: { number: 80 } } } };
    const type = { apiVersion: 'networking.k8s.io/v1', kind: 'Ingress' };
    const { uid } = (await lab.create({ ...type, metadata: named('web', { annotations }), spec })).metadata;
    await lab.apply(definitionOf('cert-manager.io/v1', 'Certificate'));
    await lab.kubectl(['wait', '--for=condition=Established', 'crd', '--all']);
    const metadata = named('web', { ownerReferences: [{ ...type, name: 'web', uid, controller: true }] });
    const live = await lab.create({ apiVersion: 'cert-manager.io/v1', kind: 'Certificate', metadata, spec: {} });
    const [{ steps, undo }] = (await ask([live], { deleted: true, complete: false, rules: await loadRules() }))
      .remedies;
    const issuer = async () => (await lab.get('Ingress', 'web', 'shop')).metadata.annotations;
    expect(await follow(steps)).toContain('deleted');
    expect(await issuer()).toBeUndefined();
    await follow(undo);
    expect(await issuer()).toEqual(annotations);
  });
});
