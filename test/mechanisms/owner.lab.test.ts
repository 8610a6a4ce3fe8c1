import { afterAll, beforeAll, expect, test } from 'vitest';
import { parse } from 'yaml';
import { explain } from '../../src/app/explain.ts';
import { fileSource } from '../../src/evidence/file-source.ts';
import { loadRules } from '../../src/knowledge/load.ts';
import { valueAt } from '../../src/kube/path.ts';
import { labContext } from '../lab/context.ts';
import { definitionOf } from '../lab/definition.ts';
import { describeLab } from '../lab/describe-lab.ts';
import { startLab } from '../lab/lab.ts';
import { runSteps } from '../lab/remedy.ts';
import { APP, edited, IMAGE, manifestsOf, object, ownedBy, targetOf, web } from './ask.ts';
import { deploymentOf, SHOP_CRD, settingsOf, store } from './operator.ts';

const OLM = 'operators.coreos.com/v1alpha1';
const GATEWAY = 'gateway.networking.k8s.io/v1';
const TOLERATIONS = ['spec', 'template', 'spec', 'tolerations'];
const spot = [{ key: 'spot', operator: 'Exists' }];
const MEMORY = [...APP, 'resources', 'limits', 'memory'];

describeLab('fixes on an owner', () => {
  let lab;
  let context;

  const current = ({ kind, metadata }) => lab.get(kind, metadata.name, metadata.namespace);
  const why = (mine, where = context) => explain({ target: targetOf(mine), mine: manifestsOf(mine) }, where);

  /** Writes the whole object, as most operators do. */
  async function write(child) {
    await lab.kubectl([(await current(child)) ? 'replace' : 'create', '--field-manager=operator', '-f', '-'], child);
  }

  beforeAll(async () => {
    lab = await startLab();
    await lab.apply({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'shop' } });
    const others = [
      [OLM, 'ClusterServiceVersion'],
      [OLM, 'Subscription'],
      ['argoproj.io/v1alpha1', 'ApplicationSet'],
      ['gateway.example.com/v1', 'Proxy'],
      ['monitoring.coreos.com/v1', 'Alertmanager'],
      ['awx.ansible.com/v1beta1', 'AWX'],
    ];
    const gateways = edited(definitionOf(GATEWAY, 'Gateway'), 'metadata.annotations', {
      'api-approved.kubernetes.io': 'unapproved, for a test',
    });
    for (const each of [SHOP_CRD, gateways, ...others.map(([version, kind]) => definitionOf(version, kind))])
      await lab.apply(each);
    await lab.kubectl(['wait', '--for=condition=Established', 'crd', '--all']);
    await lab.apply(store({ api: { replicas: 2 } }));
    context = await labContext(lab, await loadRules());
    await lab.waitFor(
      async () => (await labContext(lab, [])).source.schema({ group: 'example.com', kind: 'Store' }),
      'the schema',
    );
  });

  afterAll(() => lab?.stop());

  /** The fix brings the value and nothing else, it outlasts the operator's next run, and the undo restores the owner. */
  async function prove(holder, render, path, value, choose = ([first]) => first) {
    async function operate() {
      const owner = await current(holder);
      if (!owner.spec.paused) await write(render(owner));
      return current(render(owner));
    }
    const { spec } = await current(holder);
    const mine = edited(await operate(), path, value);
    const remedy = choose((await why(mine)).remedies);
    expect(await runSteps(lab, remedy)).toEqual([]);
    const fixed = await operate();
    expect(valueAt(fixed, path)).toEqual(value);
    expect(fixed.spec ?? fixed.data).toEqual(mine.spec ?? mine.data);
    await runSteps(lab, remedy, remedy.undo);
    expect((await current(holder)).spec).toEqual(spec);
    expect(valueAt(await operate(), path)).not.toEqual(value);
  }

  test.each([
    ['a limit', 'worker', MEMORY, '1Gi'],
    ['a limit that is not set yet', 'api', MEMORY, '1Gi'],
    ['a toleration', 'api', TOLERATIONS, spot],
    ['a variable', 'worker', [...APP, 'env', { name: 'DEBUG' }], { name: 'DEBUG', value: "it's on" }],
    ['a flag', 'worker', [...APP, 'args'], ['--queue-depth=500']],
    ['a tag', 'api', IMAGE, 'store:1.5.0'],
    ['the replicas', 'api', ['spec', 'replicas'], 4],
  ])('%s is set through the owner, and undone', (_, name, path, value) =>
    prove(store(), (owner) => deploymentOf(owner, name), path, value),
  );

  test('a new key of a ConfigMap is set through the owner', () => prove(store(), settingsOf, ['data', 'retries'], '7'));

  test('a change that the owner has no setting for lasts while the owner is paused', () =>
    prove(
      store(),
      (owner) => deploymentOf(owner, 'api'),
      IMAGE,
      'fork:1',
      (remedies) => remedies.at(-1),
    ));

  test("an operator's memory limit is set through OLM's Subscription", async () => {
    const subscription = object(OLM, 'Subscription', 'db', { spec: { name: 'db' }, status: { installedCSV: 'db.v1' } });
    await lab.apply(subscription);
    await lab.apply(object(OLM, 'ClusterServiceVersion', 'db.v1'));
    const installed = web({ labels: { 'olm.owner': 'db.v1' } });
    const render = ({ spec }) =>
      spec.config ? edited(installed, [...APP, 'resources'], spec.config.resources) : installed;
    await prove(subscription, render, MEMORY, '1Gi');
  });

  /** An owner with no schema, and its Deployment with the changes that `adjust` reads from it. */
  async function operated(apiVersion, kind, name, spec, adjust) {
    const owner = object(apiVersion, kind, name.split('-')[0], { spec });
    await lab.apply(owner);
    return [owner, (now) => adjust(web({ name, ...ownedBy(now) }), now.spec)];
  }

  test('a setting that is guessed for an owner with no schema carries the change', async () => {
    const place = (child, { scheduling }) => edited(child, TOLERATIONS, scheduling.tolerations);
    const spec = { scheduling: { tolerations: [] } };
    await prove(...(await operated('gateway.example.com/v1', 'Proxy', 'edge-cache', spec, place)), TOLERATIONS, spot);
  });

  test('a setting that holds YAML in a string carries the change', async () => {
    const place = (child, spec) => edited(child, TOLERATIONS, parse(spec.web_tolerations ?? '') ?? undefined);
    await prove(
      ...(await operated('awx.ansible.com/v1beta1', 'AWX', 'awx-web', { no_log: true }, place)),
      TOLERATIONS,
      spot,
    );
  });

  test('a deleted object is switched off in its owner', async () => {
    const spec = { console: { enabled: true } };
    const [owner, render] = await operated('gateway.example.com/v1', 'Proxy', 'inner-console', spec, (child) => child);
    const child = render(await current(owner));
    await write(child);
    const [remedy] = (await explain({ target: targetOf(child), deleted: true }, context)).remedies;
    await runSteps(lab, remedy);
    expect((await current(owner)).spec).toEqual({ console: { enabled: false } });
    await runSteps(lab, remedy, remedy.undo);
    expect((await current(owner)).spec).toEqual(spec);
  });

  test('a change goes into the ConfigMap of a program that sets no owner reference', async () => {
    const source = object('v1', 'ConfigMap', 'acme-settings', { data: { endpoint: 'https://a.example.com' } });
    const made = object('v1', 'ConfigMap', 'rendered', { data: { url: 'https://a.example.com' } });
    await lab.apply(source);
    await lab.kubectl(['create', '--field-manager=acme-sync', '-f', '-'], made);
    await runSteps(lab, (await why(edited(made, 'data.url', 'https://b.example.com'))).remedies[0]);
    expect((await current(source)).data).toEqual({ endpoint: 'https://b.example.com' });
  });

  test('a patch for an owner that was not read fills an unset list, and replaces none', async () => {
    const owner = object('monitoring.coreos.com/v1', 'Alertmanager', 'main', { spec: { replicas: 2 } });
    await lab.apply(owner);
    const pasted = { ...web(ownedBy(owner)), kind: 'StatefulSet' };
    const fixFor = async (key) =>
      (await why(edited(pasted, TOLERATIONS, [{ key }]), { ...context, source: fileSource([pasted]) })).remedies[0];
    await runSteps(lab, await fixFor('first'));
    await expect(runSteps(lab, await fixFor('second'))).rejects.toThrow();
    expect((await current(owner)).spec).toEqual({ replicas: 2, tolerations: [{ key: 'first' }] });
  });

  test("a Gateway's parameters are made once, and then added to", async () => {
    const gateway = object(GATEWAY, 'Gateway', 'door', { spec: { gatewayClassName: 'istio' } });
    await lab.apply(gateway);
    const labels = { 'gateway.istio.io/managed': 'istio.io-gateway-controller' };
    const proxy = web({ name: 'door-istio', labels, ...ownedBy(await current(gateway), false) });
    await write(proxy);
    await runSteps(lab, (await why(edited(proxy, 'spec.replicas', 4))).remedies[0]);
    await runSteps(lab, (await why(edited(proxy, TOLERATIONS, spot))).remedies[0]);
    const { name } = (await current(gateway)).spec.infrastructure.parametersRef;
    const { data } = await lab.get('ConfigMap', name, 'shop');
    expect(parse(data.deployment)).toEqual({ spec: { replicas: 4, template: { spec: { tolerations: spot } } } });
  });

  test('a LoadBalancer is made beside a headless Service', async () => {
    const spec = { clusterIP: 'None', selector: { app: 'api' }, ports: [{ port: 9090 }] };
    const headless = object('v1', 'Service', 'prometheus-operated', { spec }, ownedBy(await current(store()), false));
    await write(headless);
    const [remedy] = (await why(edited(headless, 'spec.type', 'LoadBalancer'))).remedies;
    await runSteps(lab, remedy);
    const own = await lab.get('Service', remedy.objects[0].name, 'shop');
    expect(own.spec).toMatchObject({ type: 'LoadBalancer', selector: spec.selector });
  });

  test('the patch for an ApplicationSet that was not read replaces no list', async () => {
    const set = object('argoproj.io/v1alpha1', 'ApplicationSet', 'apps', { spec: {} });
    await lab.apply(set);
    const application = object('argoproj.io/v1alpha1', 'Application', 'web', { spec: { project: 'a' } }, ownedBy(set));
    const { remedies } = await why(edited(application, 'spec.project', 'b'), {
      ...context,
      source: fileSource([application]),
    });
    const spare = { steps: remedies[0].steps.slice(0, 1) };
    await runSteps(lab, spare);
    expect((await current(set)).spec.ignoreApplicationDifferences).toEqual([
      { name: 'web', jsonPointers: ['/spec/project'] },
    ]);
    await expect(runSteps(lab, spare)).rejects.toThrow();
  });
});
