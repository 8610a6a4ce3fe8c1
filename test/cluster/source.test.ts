import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { ApiError } from '../../src/cluster/api-error.ts';
import { openFleet } from '../../src/cluster/fleet.ts';
import { loadConfig } from '../../src/config/load.ts';
import { UnreadableError } from '../../src/evidence/source.ts';
import { builtinKinds } from '../../src/kube/builtin-kinds.ts';
import { CONFIG_MAP, DEPLOYMENT, EVENT, NODE } from '../../src/kube/kinds.ts';
import { LAST_APPLIED } from '../../src/kube/object.ts';
import { describeLab } from '../lab/describe-lab.ts';
import { startLab } from '../lab/lab.ts';
import { addNodes } from '../lab/nodes.ts';

describeLab('a cluster as a source of objects', () => {
  let lab;
  beforeAll(async () => {
    lab = await startLab();
    await addNodes(lab, { count: 1 });
    const configMap = (index) => ({
      apiVersion: 'v1',
      kind: 'ConfigMap',
      metadata: { name: `map-${index}`, labels: { odd: String(index % 2) } },
      data: { text: 'x'.repeat(300) },
    });
    await Promise.all(Array.from({ length: 520 }, (_, index) => lab.create(configMap(index))));
  });
  afterAll(() => lab?.stop());

  async function open(KUBECONFIG = lab.kubeconfig) {
    const [{ api, source, close }] = await openFleet(await loadConfig({}), { env: { KUBECONFIG } });
    onTestFinished(close);
    const json = vi.spyOn(api, 'json');
    return { source, requests: () => json.mock.calls.splice(0).map(([path]) => path) };
  }

  async function install(kind, version, properties = {}) {
    const plural = `${kind.toLowerCase()}s`;
    const schema = { openAPIV3Schema: { type: 'object', properties } };
    const versions = ['v1', 'v2'].map((name) => ({ name, schema, served: name === version, storage: name === 'v1' }));
    await lab.apply({
      apiVersion: 'apiextensions.k8s.io/v1',
      kind: 'CustomResourceDefinition',
      metadata: { name: `${plural}.example.com` },
      spec: { group: 'example.com', scope: 'Namespaced', names: { kind, plural }, versions },
    });
    const { source } = await open();
    await lab.waitFor(async () =>
      (await source.kinds(true)).some((each) => each.kind === kind && each.version === version),
    );
  }

  test('a built-in kind takes one request, with no discovery', async () => {
    const { source, requests } = await open();
    expect(await source.get({ ...CONFIG_MAP, name: 'map-1' })).toMatchObject({ kind: 'ConfigMap' });
    expect(await source.get({ ...CONFIG_MAP, namespace: 'nowhere', name: 'a b?c#d' })).toBeUndefined();
    expect(await source.get({ ...NODE, namespace: 'ignored', name: 'gke-lab-default-pool-0' })).toBeDefined();
    expect(requests()).toHaveLength(3);
  });

  test('lists are paged, limited, selected and typed', async () => {
    const { source, requests } = await open();
    const query = { ...CONFIG_MAP, namespace: 'default' };
    expect(await source.list(query)).toHaveLength(520);
    expect(requests()).toHaveLength(2);
    expect(await source.list({ ...query, limit: 3 })).toHaveLength(3);
    expect(await source.list({ ...query, labels: { odd: '1' } })).toHaveLength(260);
    expect(await source.list({ ...CONFIG_MAP, fields: { 'metadata.name': 'map-7' }, metadataOnly: true })).toEqual([
      { apiVersion: 'v1', kind: 'ConfigMap', metadata: expect.objectContaining({ name: 'map-7' }) },
    ]);
  });

  test('a long list ends at the next page once it is aborted', async () => {
    const { source, requests } = await open();
    const stopping = new AbortController();
    const where = () => void stopping.abort(new Error('deadline'));
    const query = { ...CONFIG_MAP, namespace: 'default', where, signal: stopping.signal };
    await expect(source.list(query)).rejects.toThrow('deadline');
    expect(requests()).toHaveLength(1);
  });

  test('lists of metadata and of nodes leave out the bulk, though a filter sees it', async () => {
    const { source } = await open();
    const metadata = { name: 'bulky', annotations: { [LAST_APPLIED]: '{}', team: 'shop' } };
    const conditions = [{ type: 'Ready', status: 'True', message: 'kubelet is posting ready status' }];
    const status = { capacity: { cpu: '4' }, conditions, images: [{ names: ['app:1'] }] };
    await lab.create({ apiVersion: 'v1', kind: 'Node', metadata, status }, { fieldManager: 'kubelet' });
    const where = ({ metadata }) => metadata.name === 'bulky' && 'fieldsV1' in metadata.managedFields[0];
    const [[whole], [brief]] = await Promise.all(
      [false, true].map((metadataOnly) => source.list({ ...NODE, metadataOnly, where })),
    );
    for (const node of [whole, brief]) {
      expect(node.metadata.annotations).toEqual({ team: 'shop' });
      expect(node.metadata.managedFields).toMatchObject([{ manager: 'kubelet', time: expect.any(String) }]);
      expect(JSON.stringify(node)).not.toMatch(/fieldsV1|app:1|posting/);
    }
    expect(whole.status).toMatchObject({ capacity: { cpu: '4' }, conditions: [{ type: 'Ready', status: 'True' }] });
  });

  test('names and selector values stay text', async () => {
    const { source } = await open();
    for (const name of ['', '.', '..', '../configmaps/map-1', 'map%2D1', '\ud800']) {
      expect(await source.get({ ...CONFIG_MAP, name })).toBeUndefined();
    }
    expect(await source.list({ ...CONFIG_MAP, namespace: '..' })).toEqual([]);
    expect(await source.list({ ...CONFIG_MAP, labels: { odd: '1,odd' } })).toEqual([]);
    expect(
      await source.list({ ...CONFIG_MAP, fields: { 'metadata.name': 'map-1,metadata.namespace=default' } }),
    ).toEqual([]);
    expect(await source.list({ ...EVENT, fields: { 'involvedObject.name': 'a\\b=c' } })).toEqual([]);
  });

  test('discovery agrees with the built-in table', async () => {
    const { source } = await open();
    expect(builtinKinds).toEqual(expect.arrayContaining(await source.kinds()));
    expect(await source.kinds()).toContainEqual(expect.objectContaining({ ...DEPLOYMENT, shortNames: ['deploy'] }));
  });

  test('an absent kind costs one small request, and is followed as it comes, changes version and goes', async () => {
    const widget = { group: 'example.com', kind: 'Widget' };
    const { source, requests } = await open();
    expect(await source.list(widget)).toEqual([]);
    requests();
    expect(await source.get({ ...widget, name: 'one' })).toBeUndefined();
    expect(requests()).toEqual(['/apis/example.com']);

    await install('Widget', 'v1');
    await lab.create({ apiVersion: 'example.com/v1', kind: 'Widget', metadata: { name: 'one' } });
    vi.setSystemTime(Date.now() + 31_000);
    onTestFinished(vi.useRealTimers);
    await lab.waitFor(() => source.get({ ...widget, name: 'one' }));

    await install('Widget', 'v2');
    expect(await source.get({ ...widget, name: 'one' })).toMatchObject({ apiVersion: 'example.com/v2' });

    await lab.kubectl(['delete', 'crd', 'widgets.example.com']);
    expect(await source.list(widget)).toEqual([]);
  });

  test('a schema is fetched once, and again when it changes', async () => {
    const gadget = { group: 'example.com', kind: 'Gadget' };
    await install('Gadget', 'v1', { size: { type: 'integer' } });
    const { source, requests } = await open();
    expect((await source.schema(DEPLOYMENT)).fields.spec.fields).toHaveProperty('replicas');
    requests();
    await source.schema(DEPLOYMENT);
    expect(requests()).toEqual([]);

    await lab.waitFor(async () => (await source.schema(gadget)).fields.size);
    await install('Gadget', 'v1', { colour: { type: 'string' } });
    await lab.waitFor(async () => (await source.schema(gadget)).fields.colour);
  });

  test('Secrets, forbidden kinds and a broken aggregated API are unreadable; the rest goes on', async () => {
    await lab.apply({
      apiVersion: 'apiregistration.k8s.io/v1',
      kind: 'APIService',
      metadata: { name: 'v1.broken.example.com' },
      spec: {
        group: 'broken.example.com',
        version: 'v1',
        groupPriorityMinimum: 1,
        versionPriority: 1,
        service: { namespace: 'default', name: 'absent' },
      },
    });
    const rules = [{ apiGroups: [''], resources: ['configmaps', 'secrets'], verbs: ['get', 'list'] }];
    const { source } = await open(await lab.limitedKubeconfig('reader', rules, 'default'));
    await lab.waitFor(() => source.get({ ...CONFIG_MAP, name: 'map-1' }));
    await expect(source.list({ group: '', kind: 'Secret', namespace: 'default' })).rejects.toThrow(
      'never reads Secrets',
    );
    await expect(source.list(DEPLOYMENT)).rejects.toThrow(UnreadableError);
    await expect(source.list(CONFIG_MAP)).rejects.toThrow('cannot list resource "configmaps"');
    await lab.waitFor(async () => {
      await source.kinds(true);
      return (
        (await source.list({ group: 'broken.example.com', kind: 'Thing' }).catch((error) => error)) instanceof
        UnreadableError
      );
    });
  });

  test('a refused token and a stopped server fail the read, and a restarted server is read again', async () => {
    const ref = { ...CONFIG_MAP, name: 'map-1' };
    await expect((await open(lab.writeKubeconfig('expired'))).source.get(ref)).rejects.toMatchObject({ status: 401 });

    const { source } = await open();
    await source.get(ref);
    await lab.stopApiServer();
    await expect(source.get(ref)).rejects.toThrow(ApiError);
    await expect(source.kinds()).rejects.toThrow('Cannot reach cluster `lab`');
    await lab.startApiServer();
    expect(await source.get(ref)).toBeDefined();
    expect(await source.kinds()).not.toEqual([]);
  });
});
