import { describe, expect, test } from 'vitest';
import { explain } from '../../src/app/explain.ts';
import { fileSource } from '../../src/evidence/file-source.ts';
import { UnreadableError } from '../../src/evidence/source.ts';
import { loadRules } from '../../src/knowledge/load.ts';
import { definitionOf } from '../lab/definition.ts';
import { APP, ask, edited, IMAGE, lost, manifestsOf, object, ownedBy, stepsText, web, wrote } from './ask.ts';
import { deploymentOf, SHOP_CRD, settingsOf, store } from './operator.ts';

const rules = await loadRules();
const MEMORY = [...APP, 'resources', 'limits', 'memory'];
const TOLERATIONS = 'spec.template.spec.tolerations';
const spot = [{ key: 'spot', operator: 'Exists' }];
const memory = (amount) => ({ resources: { limits: { memory: amount } } });

/** The `spec` that the first fix patches in. */
function patchOf({ remedies }) {
  const [, patch] = /--type=merge -p '(.*)'$/s.exec(remedies[0].steps[0].command) ?? [];
  return patch && JSON.parse(patch).spec;
}

describe('an operator without a rule', () => {
  const owner = store();
  const change = (child, path, value, of = owner) => lost([child, of, SHOP_CRD], path, value);

  test.each(['api', 'worker'])('the name chooses between components with equal values: %s', async (name) => {
    expect(patchOf(await change(deploymentOf(owner, name), MEMORY, '1Gi'))).toEqual({ [name]: memory('1Gi') });
  });

  test('the name wins over a value that matches by chance', async () => {
    const unset = store({ worker: undefined });
    const child = deploymentOf(unset, 'worker', unset.spec.api);
    expect(patchOf(await change(child, MEMORY, '1Gi', unset))).toEqual({ worker: memory('1Gi') });
  });

  test('values choose where the name does not, for an addition too', async () => {
    const uneven = store({ worker: memory('300Mi') });
    const child = deploymentOf(uneven, 'jobs', uneven.spec.worker);
    expect(patchOf(await change(child, MEMORY, '1Gi', uneven))).toEqual({ worker: memory('1Gi') });
    expect(patchOf(await change(child, TOLERATIONS, spot, uneven))).toEqual({ worker: { tolerations: spot } });
  });

  test('lists the candidates where neither tells', async () => {
    const answer = await change(deploymentOf(owner, 'jobs', owner.spec.worker), MEMORY, '1Gi');
    expect(patchOf(answer)).toBeUndefined();
    expect(answer.remedies[0].steps[0].text).toMatch(/not sure.*`spec.api.resources`, `spec.worker.resources`/);
  });

  test("gives a sidecar none of the main container's settings", async () => {
    const sidecar = [...APP.slice(0, -1), { name: 'proxy' }];
    const child = edited(deploymentOf(owner, 'api'), sidecar, { name: 'proxy', image: 'p', ...memory('256Mi') });
    expect(patchOf(await change(child, [...sidecar, 'resources', 'limits', 'memory'], '1Gi'))).toBeUndefined();
  });

  test('gives no patch for what the operator puts there itself', async () => {
    const role = [...APP, 'env', { name: 'ROLE' }, 'value'];
    expect(patchOf(await change(deploymentOf(owner, 'api'), role, 'other'))).toBeUndefined();
  });

  test("finds a line of a file, and keeps the setting's type", async () => {
    const database = object('example.com/v1', 'Db', 'orders', { spec: { tuning: { maxConnections: 100 } } });
    const file = (limit) => `port = 5432\nmax_connections = ${limit}\n`;
    const child = object('v1', 'ConfigMap', 'orders', { data: { conf: file(100) } }, ownedBy(database));
    expect(patchOf(await lost([child, database], 'data.conf', file(300)))).toEqual({ tuning: { maxConnections: 300 } });
  });

  test('keeps a flag beside its value', async () => {
    const database = object('example.com/v1', 'Db', 'web', { spec: { extraArgs: ['--a', '1', '--b', '1'] } });
    const child = edited(web(ownedBy(database)), [...APP, 'args'], ['serve', '--a', '1', '--b', '1', '--own']);
    const argsFor = async (args) =>
      patchOf(await lost([child, database], [...APP, 'args'], args.split(' ')))?.extraArgs.join(' ');
    expect(await argsFor('serve --a 2 --b 1 --own')).toBe('--a 2 --b 1');
    expect(await argsFor('serve --a 1 --b 1 --own --c 1')).toBe('--a 1 --b 1 --c 1');
    expect(await argsFor('serve --a 1 --b 1')).toBeUndefined();
  });

  test('takes no equal amount for proof', async () => {
    const database = object('example.com/v1', 'Db', 'main', { spec: { storage: { size: '256Mi' } } });
    const child = { ...deploymentOf(owner, 'api'), metadata: web(ownedBy(database)).metadata };
    expect(patchOf(await lost([child, database], MEMORY, '1Gi'))).toBeUndefined();
  });

  test('climbs where the next owner sets the field, and blames the nearest', async () => {
    const platform = object('example.com/v1', 'Platform', 'all', { spec: { store: { version: '1.4.0' } } });
    const middle = store({}, ownedBy(platform));
    const objects = [deploymentOf(middle, 'api'), middle, platform, SHOP_CRD];
    const climbed = await lost(objects, IMAGE, 'store:1.5.0');
    expect(climbed.cause.summary).toContain('Store `shop/main`');
    expect(patchOf(climbed)).toEqual({ store: { version: '1.5.0' } });
    expect(patchOf(await lost(objects, TOLERATIONS, spot))).toEqual({ api: { tolerations: spot } });
  });

  test('follows the annotations of the Operator SDK, unless the owner is gone', async () => {
    const annotations = {
      'operator-sdk/primary-resource': 'shop/main',
      'operator-sdk/primary-resource-type': 'Store.example.com',
    };
    const child = { ...settingsOf(owner), metadata: { name: 'main-config', namespace: 'other', annotations } };
    const answer = await lost([child, owner, SHOP_CRD], 'data.mode', 'safe', { rules });
    expect(patchOf(answer)).toEqual({ settings: { mode: 'safe' } });
    expect((await lost([child], 'data.mode', 'safe', { rules })).cause.id).not.toBe('owner-controller');
  });

  test('names the right that is missing, and guesses no patch', async () => {
    const files = fileSource([deploymentOf(owner, 'api'), owner, SHOP_CRD]);
    const get = (ref) => (ref.kind === 'Store' ? Promise.reject(new UnreadableError('403')) : files.get(ref));
    const source = { ...files, complete: true, get };
    const answer = await lost([deploymentOf(owner, 'api')], MEMORY, '1Gi', { source });
    expect(stepsText(answer)).toContain('`get` `stores.example.com`');
    expect(stepsText(answer)).toContain('`spec.api.resources`');
    expect(stepsText(answer)).not.toContain('patch');
  });

  const database = (spec) => object('example.com/v1', 'Db', 'orders', { spec });
  const madeBy = (owner, name, kind = 'Deployment') => ({ ...web({ name, ...ownedBy(owner) }), kind });

  test('marks a guess, and makes none in the block of another component', async () => {
    const shared = database({ scheduling: { tolerations: [] } });
    const guessed = await lost([madeBy(shared, 'orders-proxy'), shared], TOLERATIONS, spot);
    expect([guessed.remedies[0].title, patchOf(guessed)]).toEqual([
      'Not confirmed: try the change on Db orders',
      { scheduling: { tolerations: spot } },
    ]);
    const other = database({ backup: { tolerations: [] } });
    expect(patchOf(await lost([madeBy(other, 'orders-proxy'), other], TOLERATIONS, spot))).toBeUndefined();
  });

  test("guesses an unset setting from a new flag's name", async () => {
    const unset = store({ api: {} });
    const child = edited(deploymentOf(unset, 'api'), [...APP, 'args'], ['serve']);
    const answer = await change(child, [...APP, 'args'], ['serve', '--queue-depth=70'], unset);
    expect([answer.remedies[0].title, patchOf(answer)]).toEqual([
      'Not confirmed: try the change on Store main',
      { api: { queueDepth: 70 } },
    ]);
  });

  test('turns off what was deleted, and only that', async () => {
    const db = database({ enabled: true, proxy: { enabled: true, tls: { enabled: true } }, disableBackup: false });
    const deleted = async (name, kind) => patchOf(await ask([madeBy(db, name, kind), db], { deleted: true }));
    expect(await deleted('orders-proxy')).toEqual({ proxy: { enabled: false } });
    expect(await deleted('orders-backup')).toEqual({ disableBackup: true });
    expect(await deleted('orders')).toBeUndefined();
    expect(await deleted('orders-proxy', 'ControllerRevision')).toBeUndefined();
  });

  test('never stops a database by taking its members away', async () => {
    const db = database({ members: 2 });
    const objects = [madeBy(db, 'orders', 'StatefulSet'), db];
    expect(patchOf(await lost(objects, 'spec.replicas', 3))).toEqual({ members: 3 });
    expect(patchOf(await lost(objects, 'spec.replicas', 0))).toBeUndefined();
    expect(patchOf(await ask(objects, { deleted: true }))).toBeUndefined();
  });

  test("changes the owner's text that stands in a file, and not the lines around it", async () => {
    const db = database({ tuning: 'a = 1\nb = 2\n' });
    const child = object('v1', 'ConfigMap', 'orders', { data: { conf: 'port = 1\na = 1\nb = 2\n' } }, ownedBy(db));
    const patchFor = async (text) => patchOf(await lost([child, db], 'data.conf', text));
    expect(await patchFor('port = 1\na = 1\nb = 2\nc = 3\n')).toEqual({ tuning: 'a = 1\nb = 2\nc = 3\n' });
    expect(await patchFor('port = 2\na = 1\nb = 2\n')).toBeUndefined();
  });

  test("does not take the operator's own Deployment for a template", async () => {
    const operator = web({ name: 'operator' });
    expect(stepsText(await lost([madeBy(operator, 'agent', 'DaemonSet'), operator], TOLERATIONS, spot))).not.toContain(
      'patch',
    );
  });

  test('finds the source of a program that sets no owner reference', async () => {
    const managedFields = [wrote('manager', ['spec.replicas'])];
    const child = (labels) => web({ labels, managedFields });
    const db = database({ replicas: 2 });
    expect(patchOf(await lost([child({ 'example.com/db': 'orders' }), db], 'spec.replicas', 3))).toEqual({
      replicas: 3,
    });
    expect(patchOf(await lost([child({ team: 'orders' }), db], 'spec.replicas', 3))).toBeUndefined();
  });

  test('offers no pause through a field that may stop the Pods', async () => {
    const cluster = object('example.com/v1', 'Db', 'orders', { spec: { pause: false, suspend: false } });
    expect(stepsText(await lost([web(ownedBy(cluster)), cluster], IMAGE, 'app:2'))).not.toMatch(/pause|suspend/i);
  });
});

describe('operators with a rule', () => {
  const ownedAs = (owner, child, name) => ({ ...child, metadata: { name, namespace: 'shop', ...ownedBy(owner) } });
  const knative = object('operator.knative.dev/v1beta1', 'KnativeServing', 'serving', { spec: {} });
  const calico = object('operator.tigera.io/v1', 'Installation', 'default', { spec: {} });
  const ceph = object('ceph.rook.io/v1', 'CephCluster', 'ceph', { spec: {} });
  const argo = object('argoproj.io/v1beta1', 'ArgoCD', 'argocd', { spec: {} });
  const configMap = object('v1', 'ConfigMap', '', { data: { a: 'b' } });
  const resources = { requests: { cpu: '100m' }, limits: { memory: '1Gi' } };

  test.each([
    [knative, configMap, 'config-network', 'data.class', 'kourier', { config: { network: { class: 'kourier' } } }],
    [
      knative,
      web(),
      'webhook',
      MEMORY,
      '1Gi',
      { workloads: [{ name: 'webhook', resources: [{ container: 'app', limits: resources.limits }] }] },
    ],
    [
      calico,
      web(),
      'calico-typha',
      MEMORY,
      '1Gi',
      { typhaDeployment: { spec: { template: { spec: { containers: [{ name: 'app', resources }] } } } } },
    ],
    [ceph, web(), 'rook-ceph-mgr-a', TOLERATIONS, spot, { placement: { mgr: { tolerations: spot } } }],
    [argo, configMap, 'argocd-rbac-cm', 'data[policy.csv]', 'g, a, b\n', { rbac: { policy: 'g, a, b\n' } }],
  ])('$kind gets the change in its own settings', async (owner, child, name, path, value, patch) => {
    expect(patchOf(await lost([ownedAs(owner, child, name), owner], path, value, { rules }))).toEqual(patch);
  });

  test("OLM keeps the Subscription's other variables, and never patches the ClusterServiceVersion", async () => {
    const version = object('operators.coreos.com/v1alpha1', 'ClusterServiceVersion', 'db.v1', { spec: web().spec });
    const [proxy, debug] = ['PROXY', 'DEBUG'].map((name) => ({ name, value: '1' }));
    const body = { spec: { config: { env: [proxy] } }, status: { installedCSV: 'db.v1' } };
    const subscription = object('operators.coreos.com/v1alpha1', 'Subscription', 'db', body);
    const child = edited(web({ labels: { 'olm.owner': 'db.v1' } }), [...APP, 'env'], [proxy]);
    const change = (...more) => lost([child, version, ...more], [...APP, 'env'], [proxy, debug], { rules });
    expect(patchOf(await change(subscription))).toEqual({ config: { env: [proxy, debug] } });
    expect(patchOf(await change())).toBeUndefined();
  });

  test('a setting in a YAML file keeps its place, whatever the file is called', async () => {
    const mesh = object('install.istio.io/v1alpha1', 'IstioOperator', 'mesh', { spec: {} });
    const file = (count) => `defaultConfig:\n  concurrency: ${count}\n`;
    const labels = { 'install.operator.istio.io/owning-resource': 'mesh' };
    const child = object('v1', 'ConfigMap', 'istio', { data: { mesh: file(2) } }, { labels });
    expect(patchOf(await lost([child, mesh], 'data.mesh', file(4), { rules }))).toEqual({
      meshConfig: { defaultConfig: { concurrency: 4 } },
    });
  });

  test('an entry that has to be there is never made up', async () => {
    const search = (name) =>
      object('elasticsearch.k8s.elastic.co/v1', 'Elasticsearch', 'logs', { spec: { nodeSets: [{ name, count: 7 }] } });
    const nodes = { ...ownedAs(search('hot'), web(), 'logs-es-hot'), kind: 'StatefulSet' };
    const scaled = (count, ...owners) => lost([nodes, ...owners], 'spec.replicas', count, { rules, complete: false });
    expect(patchOf(await scaled(3, search('hot')))).toEqual({ nodeSets: [{ name: 'hot', count: 3 }] });
    expect(patchOf(await scaled(3, search('warm')))).toBeUndefined();
    expect(patchOf(await scaled(3))).toBeUndefined();
    expect((await scaled(0, search('hot'))).remedies[0].title).toBe('Pause Elasticsearch logs for a while');
  });

  test('a setting that is YAML in a string keeps what it has', async () => {
    const awx = (text) => object('awx.ansible.com/v1beta1', 'AWX', 'awx', { spec: { extra_volumes: text } });
    const volume = { name: 'b', emptyDir: {} };
    const added = async (text) =>
      patchOf(
        await lost([ownedAs(awx(text), web(), 'awx-web'), awx(text)], 'spec.template.spec.volumes', [volume], {
          rules,
        }),
      );
    expect(await added('# ours\n- name: a\n')).toEqual({
      extra_volumes: '# ours\n- name: a\n- name: b\n  emptyDir: {}\n',
    });
    expect(await added('- [')).toBeUndefined();
  });

  test("Strimzi's pause goes on the resource that the labels name", async () => {
    const kafka = object('kafka.strimzi.io/v1beta2', 'Kafka', 'events', { spec: {} });
    const labels = {
      'strimzi.io/kind': 'Kafka',
      'strimzi.io/cluster': 'events',
      'app.kubernetes.io/managed-by': 'strimzi-cluster-operator',
    };
    const answer = await lost([web({ labels }), kafka], IMAGE, 'app:2', { rules });
    expect(stepsText(answer)).toMatch(/patch kafka.kafka.strimzi.io\/events .*pause-reconciliation":"true"/);
  });

  test("labels that a person's own manifest carries name no owner", async () => {
    const labels = { 'install.operator.istio.io/owning-resource': 'mesh' };
    const copy = web({ labels, managedFields: [wrote('kubectl-create', [IMAGE, 'metadata.labels'])] });
    expect((await ask([copy], { rules, complete: false })).cause.id).toBe('none');
  });
});

describe('a misplaced field in a custom resource', () => {
  test('is not moved into one of two components', async () => {
    const answer = await lost([store(), SHOP_CRD], 'spec.tolerations', spot);
    expect(answer.fields[0].reason).toContain('`spec.api.tolerations` or `spec.worker.tolerations`');
    expect(stepsText(answer)).not.toContain('patch');
  });

  test('gets the nearest spelling', async () => {
    const spec = { type: 'object', properties: { logLabel: { type: 'string' }, logLevel: { type: 'string' } } };
    const crd = definitionOf('example.com/v1', 'Db', { type: 'object', properties: { spec } });
    const answer = await lost([object('example.com/v1', 'Db', 'a', { spec: {} }), crd], 'spec.log_level', 'debug');
    expect(stepsText(answer)).toContain('{"spec":{"logLevel":"debug"}}');
  });
});

describe('a Secret', () => {
  const secret = object('v1', 'Secret', 'keys', { stringData: { token: 'planted' } });

  function askAbout(target, objects, mine) {
    const files = fileSource(objects);
    const guard = (read) => (ref) => (ref.kind === 'Secret' ? expect.unreachable('read a Secret') : read(ref));
    const source = { ...files, complete: true, get: guard(files.get), list: guard(files.list) };
    return explain({ target, mine }, { cluster: {}, rules, source });
  }

  test.each([
    object('external-secrets.io/v1', 'ExternalSecret', 'vault', { spec: { target: { name: 'keys' } } }),
    object('external-secrets.io/v1', 'ExternalSecret', 'keys', { spec: {} }),
    object('bitnami.com/v1alpha1', 'SealedSecret', 'keys'),
    object('cert-manager.io/v1', 'Certificate', 'web', { spec: { secretName: 'keys' } }),
  ])('gets its answer from $kind $metadata.name', async (writer) => {
    const target = { kind: 'secret', name: 'keys', namespace: 'shop' };
    for (const [asked, mine] of [[target], [{ name: 'keys' }], [target, manifestsOf(secret)]]) {
      const answer = await askAbout(asked, [writer], mine);
      expect(answer.cause.summary).toContain(`${writer.kind} \`shop/${writer.metadata.name}\``);
      expect(answer.remedies).not.toEqual([]);
      expect(JSON.stringify(answer)).not.toContain('planted');
    }
  });

  test('that nothing is known to write gets the command that pipes it in', async () => {
    const other = object('external-secrets.io/v1', 'ExternalSecret', 'keys', { spec: { target: { name: 'other' } } });
    await expect(askAbout({ kind: 'secret', name: 'keys', namespace: 'shop' }, [other])).rejects.toThrow(
      'kubectl get secret/keys -n shop -o yaml --show-managed-fields | addon-why secret/keys -n shop --from -',
    );
  });
});
