import { describe, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { check } from '../../src/app/check.ts';
import { readManifests } from '../../src/manifests/read.ts';
import { createRedactor } from '../../src/redaction/redactor.ts';
import { podPatch, poolAffinity } from '../lab/gke.ts';
import { addonPatch, ask, fates, find, historyWith, objectsOf, placeOf, recordedObjects } from './recorded-cluster.ts';

function withoutRevisions() {
  return recordedObjects().filter(({ kind }) => kind !== 'ReplicaSet' && kind !== 'Event');
}

function pasted({ metadata: { name, namespace, labels }, status: _status, ...rest }) {
  return { ...rest, metadata: { name, namespace, labels } };
}

describe('a lost change in the revisions', () => {
  test("is replayed on today's object, never on the old template", async () => {
    const objects = recordedObjects();
    find(objects, 'Deployment', 'kube-dns').spec.template.spec.containers[0].image = 'example.com/kube-dns:upgraded';
    const [copy] = objectsOf((await ask('kube-dns', objects)).remedies[0]);
    expect(copy.spec.template.spec.containers[0].image).toBe('example.com/kube-dns:upgraded');
    expect(copy.spec.template.spec.affinity.nodeAffinity).toEqual(poolAffinity('system-pool'));
  });

  test('carries only its own flag over to a command that was upgraded since', async () => {
    const objects = recordedObjects();
    find(objects, 'Deployment', 'metrics-server').spec.template.spec.containers[0].command.push('--added-by-upgrade');
    const [{ yours }] = (await ask('metrics-server', objects)).fields;
    expect(yours).toContain('--added-by-upgrade');
    expect(yours.filter((word) => word.startsWith('--metric-resolution'))).toEqual(['--metric-resolution=10s']);
  });

  test('is dropped when its container has gone', async () => {
    const objects = recordedObjects().filter(({ kind }) => kind !== 'Event');
    find(objects, 'Deployment', 'l7-default').spec.template.spec.containers[0].name = 'renamed';
    expect(Object.values(fates(await ask('default-backend', objects)))).not.toContain('reverted');
  });

  test('is not claimed for the rollback of an upgrade', async () => {
    const objects = recordedObjects();
    const lost = objects.find(({ kind, spec }) => kind === 'ReplicaSet' && spec.template.spec.affinity?.nodeAffinity);
    lost.spec.template.metadata.annotations['components.gke.io/component-version'] = '2';
    expect((await ask('kube-dns', objects)).fields).toEqual([]);
  });

  test('is not blamed on an addon manager that has written nothing since', async () => {
    const objects = recordedObjects();
    for (const entry of find(objects, 'Deployment', 'kube-dns').metadata.managedFields)
      entry.time = '2020-01-01T00:00:00Z';
    const { cause, fields } = await ask('kube-dns', objects);
    expect(cause).toMatchObject({ id: 'unknown', confidence: 'possible' });
    expect(fields[0].reason).toContain('rollout undo');
  });

  test('ignores the ReplicaSets of an earlier object of the same name', async () => {
    const objects = recordedObjects();
    find(objects, 'Deployment', 'kube-dns').metadata.uid = 'another';
    expect((await ask('kube-dns', objects)).fields).toEqual([]);
  });
});

describe('with no revert to be found', () => {
  test('says which fields are enforced, by what, and which are free', async () => {
    const { cause, enforced, free } = await ask('kube-dns', withoutRevisions());
    expect(cause.summary).toContain('no trace');
    expect(enforced).toMatchObject([
      { cause: 'addon-manager', fields: expect.arrayContaining(['spec.template.spec.tolerations']) },
      { cause: 'proportional-autoscaler', fields: ['spec.replicas'] },
    ]);
    expect(free).toContain('spec.template.spec.affinity.nodeAffinity');
    expect(free).not.toContain('spec.replicas');
  });

  test('never calls free what the resizer holds', async () => {
    const { free } = await ask('metrics-server', withoutRevisions());
    expect(free.filter((path) => path.includes('[metrics-server].resources'))).toEqual([]);
  });
});

/** Gives the Deployment a new revision, as an upgrade does. */
function upgrade(objects, name, alter) {
  const live = find(objects, 'Deployment', name);
  alter(live.spec.template.spec.containers[0]);
  const { metadata, ...rest } = find(objects, 'ReplicaSet', name);
  const annotations = { 'deployment.kubernetes.io/revision': '20' };
  objects.push({ ...rest, metadata: { ...metadata, name: 'upgraded', uid: 'upgraded', annotations }, spec: live.spec });
}

describe('a file saved before an upgrade', () => {
  async function copyFrom(edit) {
    const objects = recordedObjects();
    const mine = structuredClone(pasted(find(objects, 'Deployment', 'kube-dns')));
    edit(mine.spec.template.spec);
    upgrade(objects, 'kube-dns', (container) => Object.assign(container, { image: 'example.com/dns:upgraded' }));
    const { remedies, notes } = await ask('kube-dns', objects, { mine });
    return { notes, pod: objectsOf(remedies[0])[0].spec.template.spec };
  }

  test('does not bring the old image back with the change', async () => {
    const { pod, notes } = await copyFrom((spec) =>
      Object.assign(spec.affinity, { nodeAffinity: poolAffinity('system-pool') }),
    );
    expect(pod.containers[0].image).toBe('example.com/dns:upgraded');
    expect(pod.affinity.nodeAffinity).toEqual(poolAffinity('system-pool'));
    expect(notes.join()).toContain('before an upgrade');
  });

  test('asks for the old image when it differs in nothing else', async () => {
    expect((await copyFrom(() => {})).pod.containers[0].image).not.toContain('upgraded');
  });

  test("keeps the upgrade's flags beside the person's own", async () => {
    const objects = recordedObjects();
    const [{ yours: command }] = (await ask('metrics-server', objects)).fields;
    const mine = structuredClone(pasted(find(objects, 'Deployment', 'metrics-server')));
    mine.spec.template.spec.containers[0].command = command;
    upgrade(objects, 'metrics-server', (container) => container.command.push('--added-by-upgrade'));
    const [{ yours }] = (await ask('metrics-server', objects, { mine })).fields;
    expect(yours).toEqual(expect.arrayContaining(['--added-by-upgrade', '--metric-resolution=10s']));
  });
});

describe("the person's file", () => {
  test('with a misspelt container is refused, with the real names', async () => {
    const { spec } = podPatch({ containers: [{ name: 'kube-dns', resources: { limits: { memory: '1Gi' } } }] });
    const mine = addonPatch('kube-dns', spec);
    const message = /no container `kube-dns`, only `kubedns`/;
    await expect(ask('kube-dns', recordedObjects(), { mine })).rejects.toThrow(message);
    const files = readManifests(stringify(mine), 'mine.yaml');
    await expect(check(files, { via: 'patch' }, placeOf(recordedObjects()))).rejects.toThrow(message);
  });

  test('with its replica count in quotes is refused', () => {
    expect(() => readManifests(stringify(addonPatch('a', { replicas: '3' })), 'mine.yaml')).toThrow(
      /line 7.*replicas: 3/,
    );
  });

  test('with lines cut out is still checked as the apply that it will be', async () => {
    const { spec } = podPatch({ affinity: { nodeAffinity: poolAffinity('system-pool') } });
    const files = readManifests(
      `${stringify(addonPatch('kube-dns', spec))}      containers:\n      ....\n`,
      'mine.yaml',
    );
    const outcomeVia = async (via) => (await check(files, { via }, placeOf(recordedObjects())))[0].outcome;
    expect(await outcomeVia('apply')).not.toBe('will-stay');
    expect(await outcomeVia('edit')).toBe('will-stay');
  });

  test('left-out fields, server defaults and respelled quantities are no changes', async () => {
    const containers = [{ name: 'dnsmasq', resources: { requests: { cpu: '0.15' } }, imagePullPolicy: 'IfNotPresent' }];
    const answer = await ask('kube-dns', withoutRevisions(), {
      mine: addonPatch('kube-dns', podPatch({ containers }).spec),
    });
    expect(answer).toMatchObject({ cause: { id: 'none' }, fields: [], remedies: [] });
    expect(answer.notes.join()).toContain('judged it as a patch');
  });

  test('each field gets its own cause, and a stale replica count does not lead', async () => {
    const { spec } = podPatch({ containers: [{ name: 'dnsmasq', resources: { requests: { cpu: '50m' } } }] });
    const answer = await ask('kube-dns', withoutRevisions(), {
      mine: addonPatch('kube-dns', { ...spec, replicas: 1 }),
    });
    expect(answer.fields.map(({ cause }) => cause)).toEqual(['addon-manager', 'proportional-autoscaler']);
    expect(objectsOf(answer.remedies[0])[0].spec.replicas).toBe(2);
  });

  test('that holds another object is refused, with what it does hold', async () => {
    await expect(ask('kube-dns', recordedObjects(), { mine: addonPatch('web', { replicas: 1 }) })).rejects.toThrow(
      /mine.yaml does not hold Deployment `kube-system\/kube-dns`. It holds Deployment `kube-system\/web`/,
    );
  });

  test('a backend pasted with no addon label is recognised, with lower confidence', async () => {
    const live = pasted(find(recordedObjects(), 'Deployment', 'l7-default'));
    live.metadata = { name: 'default-backend', namespace: 'kube-system', labels: { app: 'backend' } };
    const mine = structuredClone(live);
    mine.spec.replicas = 3;
    mine.spec.template.spec.containers[0].resources.limits.cpu = '100m';
    const answer = await ask('default-backend', [live], { mine, complete: false });
    expect(answer.cause).toMatchObject({ id: 'addon-manager', confidence: 'possible' });
    expect(fates(answer)).toEqual({
      'spec.replicas': 'reverted',
      'containers[default-http-backend].resources.limits.cpu': 'reverted',
      nodeSelector: 'kept',
    });
    expect(objectsOf(answer.remedies[0]).map(({ kind }) => kind)).toEqual(['Deployment', 'Service']);
  });

  test('a paste with its containers cut out gets no manifest, and no step that stops DNS', async () => {
    const paste = (affinity) => `
apiVersion: apps/v1
kind: Deployment
metadata:
  name: kube-dns
  namespace: kube-system
  labels: {addonmanager.kubernetes.io/mode: Reconcile}
spec:
  template:
    spec:
      affinity: ${JSON.stringify(affinity)}
      containers:
      ....
      dnsPolicy: Default
`;
    const live = objectsOf({
      manifest: paste({ podAffinity: { preferredDuringSchedulingIgnoredDuringExecution: [{ weight: 1 }] } }),
    });
    const answer = await ask('kube-dns', live, { mine: paste({ nodeAffinity: poolAffinity('a') }), complete: false });
    expect(fates(answer)).toEqual({ 'affinity.nodeAffinity': 'reverted' });
    expect(answer.fields[0].reason).toContain('kubectl apply');
    expect(answer.remedies[0].manifest).toBeNull();
    expect(JSON.stringify(answer.remedies[0])).not.toContain('--replicas=0');
  });
});

describe('near misses', () => {
  const service = (labels, metadata = {}) => ({
    apiVersion: 'v1',
    kind: 'Service',
    metadata: { name: 'dns', namespace: 'kube-system', labels, ...metadata },
    spec: { selector: { app: 'dns' } },
  });
  const mine = { ...service({}), spec: { selector: { app: 'other' } } };

  test('EnsureExists reverts no edit, but re-creates', async () => {
    const live = service({
      'addonmanager.kubernetes.io/mode': 'EnsureExists',
      'kubernetes.io/cluster-service': 'true',
    });
    expect((await ask('dns', [live], { mine })).cause.id).toBe('unknown');
    expect((await ask('dns', [live], { deleted: true })).cause.id).toBe('addon-manager-recreate');
  });

  test('the legacy label counts, but not where another installer set it', async () => {
    const labels = { 'kubernetes.io/cluster-service': 'true' };
    expect((await ask('dns', [service(labels)], { mine })).cause.id).toBe('addon-manager');
    const managedFields = [{ manager: 'kubeadm', operation: 'Update', fieldsV1: { 'f:metadata': { 'f:labels': {} } } }];
    expect((await ask('dns', [service(labels, { managedFields })], { mine })).cause.id).not.toBe('addon-manager');
  });

  test.each([
    [
      'targets another workload',
      (autoscaler) => {
        const [container] = autoscaler.spec.template.spec.containers;
        container.command = container.command.map((word) => word.replace('/kube-dns', '/kube-dns-two'));
      },
    ],
    ['is scaled to zero', (autoscaler) => Object.assign(autoscaler.spec, { replicas: 0 })],
  ])('an autoscaler that %s is not blamed', async (_, alter) => {
    const objects = withoutRevisions();
    alter(find(objects, 'Deployment', 'kube-dns-autoscaler'));
    const answer = await ask('kube-dns', objects, { mine: addonPatch('kube-dns', { replicas: 8 }) });
    expect(answer.cause.id).not.toBe('proportional-autoscaler');
  });

  test("the resizer's own ups and downs are not a lost change", async () => {
    const objects = recordedObjects();
    const live = find(objects, 'Deployment', 'metrics-server');
    const lost = objects.find(
      ({ kind, spec }) => kind === 'ReplicaSet' && JSON.stringify(spec).includes('resolution=10s'),
    );
    // What the flags give for 10 nodes.
    const size = { cpu: '45m', memory: '75Mi' };
    lost.spec.template = structuredClone(live.spec.template);
    lost.spec.template.spec.containers[0].resources = { limits: size, requests: size };
    expect((await ask('metrics-server', objects)).fields).toEqual([]);
  });
});

describe('for readers who may not see free text', () => {
  test('a credential in the lost change reaches neither the fields nor a manifest', async () => {
    const containers = [{ name: 'dnsmasq', env: [{ name: 'API_TOKEN', value: 'planted-marker-value' }] }];
    const answer = await ask('kube-dns', withoutRevisions(), {
      mine: addonPatch('kube-dns', podPatch({ containers }).spec),
      redactor: createRedactor(),
    });
    expect(JSON.stringify(answer)).not.toContain('planted-marker');
    expect(answer.remedies[0]).toMatchObject({
      manifest: null,
      steps: [{ command: expect.stringMatching(/^addon-why /) }],
    });
  });

  test('an addon gives the same answer as in a terminal', async () => {
    const [masked, clear] = await Promise.all([
      ask('kube-dns', recordedObjects(), { redactor: createRedactor() }),
      ask('kube-dns', recordedObjects()),
    ]);
    expect([masked.fields, masked.remedies]).toEqual([clear.fields, clear.remedies]);
  });
});

test('an edit that the recorder saw made is judged by the value that it replaced', async () => {
  const objects = withoutRevisions();
  find(objects, 'Deployment', 'kube-dns').spec.replicas = 8;
  const doomed = [{ cause: 'proportional-autoscaler', fields: [{ path: ['spec', 'replicas'], yours: 8, theirs: 2 }] }];
  const history = historyWith([], { doomed });
  const { fields, remedies } = await ask('kube-dns', objects, { history });
  expect(fields).toMatchObject([{ fate: 'will-revert', yours: 8, theirs: 2 }]);
  expect(remedies[0].manifest).toContain('"min":8');
});
