import { describe, expect, test } from 'vitest';
import { check } from '../../src/app/check.ts';
import { explain } from '../../src/app/explain.ts';
import { fileSource } from '../../src/evidence/file-source.ts';
import { UnreadableError } from '../../src/evidence/source.ts';
import { loadRules } from '../../src/knowledge/load.ts';
import { historyWith } from '../app/recorded-cluster.ts';
import {
  APP,
  ask,
  causeOf,
  edited,
  hpaOf,
  IMAGE,
  lost,
  manifestsOf,
  object,
  ownedBy,
  planned,
  targetOf,
  web,
  wrote,
} from './ask.ts';

const rules = await loadRules();
const CPU = [...APP, 'resources', 'requests', 'cpu'];
const writtenBy = (...managers) => web({ managedFields: managers.map((manager) => wrote(manager, [IMAGE])) });
const NOW = Date.now();
const minutesAgo = (minutes) => new Date(NOW - minutes * 60_000).toISOString();

function refusing(objects, kind) {
  const files = fileSource(objects);
  const list = async (query) => {
    if (query.kind === kind) throw new UnreadableError('forbidden');
    return files.list(query);
  };
  return { source: { ...files, complete: true, list } };
}

describe('"it will stay" needs evidence', () => {
  test('an object that only people and their kubectl apply have written gets a plain yes', async () => {
    const live = writtenBy('kubectl-client-side-apply', 'kubectl-edit', 'k9s');
    expect(await causeOf(ask([live]))).toBe('none inferred');
    expect(await planned([live], 'spec.replicas', 5)).toBe('will-stay none');
  });

  test.each(['Update', 'Apply'])(
    'an unknown program is named, for fields that it has not set too (%s)',
    async (operation) => {
      const live = web({ managedFields: [wrote('tuner', [IMAGE], { operation })] });
      expect((await ask([live])).cause.summary).toContain('The program `tuner` has written to it, and may write again');
      expect(await planned([live], 'spec.replicas', 5)).toBe('unknown another-writer');
    },
  );

  test('a program that only annotates is a threat to annotations alone', async () => {
    const note = ['metadata', 'annotations', 'seen'];
    const live = web({
      annotations: { seen: '1' },
      managedFields: [wrote('kubectl-create', [IMAGE]), wrote('watcher', [note])],
    });
    expect(await planned([live], 'spec.replicas', 5)).toBe('will-stay none');
    expect(await planned([live], note, '2')).toBe('unknown another-writer');
  });

  test('a bare manager takes its name from the label that it wrote', async () => {
    const label = ['metadata', 'labels', 'app.kubernetes.io/managed-by'];
    const live = web({ labels: { [label[2]]: 'queue-operator' }, managedFields: [wrote('manager', [IMAGE, label])] });
    expect((await ask([live])).cause.summary).toContain('`queue-operator` (field manager `manager`)');
  });

  test.each([
    [{ labels: { 'example.com/managed-by': 'tenancy' } }, 'another-writer possible'],
    [{ annotations: { 'example.com/spec-hash': 'abc' } }, 'another-writer possible'],
    [{ labels: { 'app.kubernetes.io/managed-by': 'kustomize', owner: 'team-a' } }, 'none inferred'],
    [{ resourceVersion: '7' }, 'unknown possible'],
  ])('a paste with %j', async (metadata, cause) => {
    expect(await causeOf(ask([web(metadata)], { complete: false }))).toBe(cause);
  });

  test('a paste that equals its last-applied annotation needs no managedFields', async () => {
    const annotations = { 'kubectl.kubernetes.io/last-applied-configuration': JSON.stringify(web()) };
    expect(await causeOf(ask([web({ annotations, resourceVersion: '7' })], { complete: false }))).toBe('none inferred');
    expect(await causeOf(ask([web({ annotations, resourceVersion: '7' }, { replicas: 0 })], { complete: false }))).toBe(
      'unknown possible',
    );
  });

  test('a forbidden kind puts in doubt the fields that it could hold, and no others', async () => {
    const live = [writtenBy('kubectl-create')];
    expect(await planned(live, 'spec.replicas', 5, refusing(live, 'HorizontalPodAutoscaler'))).toBe('unknown unknown');
    expect(await planned(live, IMAGE, 'app:2', refusing(live, 'HorizontalPodAutoscaler'))).toBe('will-stay none');
    expect(await planned(live, IMAGE, 'app:2', refusing(live, 'MutatingWebhookConfiguration'))).toBe('unknown unknown');
  });

  const match = { any: [{ resources: { kinds: ['Deployment'] } }] };
  const policy = (rule) =>
    object(
      'kyverno.io/v1',
      'ClusterPolicy',
      'pin',
      { spec: { rules: [{ match, mutate: { patchStrategicMerge: { spec: { replicas: 2 } } }, ...rule }] } },
      { namespace: undefined },
    );

  test.each([
    [{}, 'will-revert admission'],
    [{ preconditions: { all: [] } }, 'unknown admission'],
    [{ exclude: { any: [{ clusterRoles: ['admin'], resources: { kinds: ['Deployment'] } }] } }, 'unknown admission'],
    [{ match: { any: [{ ...match.any[0], subjects: [{ kind: 'User', name: 'ci' }] }] } }, 'unknown admission'],
    [{ mutate: { patchStrategicMerge: { spec: { replicas: '{{ count }}' } } } }, 'unknown admission'],
  ])('a Kyverno rule with %j', async (rule, fate) => {
    expect(await planned([web(), policy(rule)], 'spec.replicas', 5, { complete: false })).toBe(fate);
  });

  test('a Kyverno policy with an exception is uncertain', async () => {
    const exception = object('kyverno.io/v2', 'PolicyException', 'web', {
      spec: { exceptions: [{ policyName: 'pin' }] },
    });
    expect(await planned([web(), policy(), exception], 'spec.replicas', 5, { complete: false })).toBe(
      'unknown admission',
    );
  });

  test('the answer does not contradict its history', async () => {
    const revert = {
      action: 'overwritten',
      cause: 'another-writer',
      by: 'a run of `kubectl apply`',
      editedAt: minutesAgo(9),
      revertedAt: minutesAgo(8),
      fields: [{ path: ['spec', 'replicas'], yours: 2, theirs: 1 }],
    };
    const history = historyWith([revert]);
    expect(await causeOf(ask([writtenBy('kubectl-client-side-apply')], { history }))).toBe('another-writer observed');
  });
});

describe('the right thing is blamed', () => {
  const argo = { uid: 'u1', annotations: { 'argocd.argoproj.io/tracking-id': 'shop:apps/Deployment:shop/web' } };
  const application = object(
    'argoproj.io/v1alpha1',
    'Application',
    'shop',
    { spec: { syncPolicy: { automated: { selfHeal: true } } }, status: { history: [{ deployedAt: minutesAgo(600) }] } },
    { namespace: 'argocd' },
  );
  const deployed = (objects, ...minutes) =>
    objects.with(1, { ...application, status: { history: minutes.map((each) => ({ deployedAt: minutesAgo(each) })) } });

  /** Revision 2 had the value and revision 3 took it back. Today's template may be a fourth. */
  function undone(path, value, minutes, today = (live) => live) {
    const base = web({
      ...argo,
      managedFields: [wrote('argocd-controller', [IMAGE, CPU], { operation: 'Apply', time: minutesAgo(minutes) })],
    });
    const revision = (name, { spec }, number, more = {}) =>
      object(
        'apps/v1',
        'ReplicaSet',
        name,
        { spec },
        {
          ...ownedBy(base),
          labels: { app: 'web' },
          creationTimestamp: minutesAgo(minutes),
          annotations: { 'deployment.kubernetes.io/revision': number, ...more },
        },
      );
    const first = revision('web-a', base, '3', { 'deployment.kubernetes.io/revision-history': '1' });
    return [{ ...base, spec: today(base).spec }, application, first, revision('web-b', edited(base, path, value), '2')];
  }

  test.each([
    ['a prompt self-heal', undone(CPU, '1', 5), 'inferred', 1],
    ['a self-heal of an image', undone(IMAGE, 'app:2', 5), 'inferred', 1],
    ['a self-heal before a later deploy', deployed(undone(CPU, '1', 30), 600, 2), 'inferred', 1],
    ['a change that a deploy took back', deployed(undone(CPU, '1', 5), 600, 9, 5), 'possible', 1],
    ['a change from before the listed deploys', deployed(undone(CPU, '1', 30), 2), 'possible', 1],
    ['a change under a tool that lists no deploys', deployed(undone(CPU, '1', 5)), 'possible', 1],
    ['a change of months ago', undone(CPU, '1', 200 * 24 * 60), 'inferred', 0],
    [
      'a field that later releases have moved on',
      undone(IMAGE, 'app:2', 5, (live) => edited(live, IMAGE, 'app:4')),
      'inferred',
      0,
    ],
  ])('revisions that show %s', async (_, objects, confidence, lostFields) => {
    const { cause, fields } = await ask(objects);
    expect([cause.id, cause.confidence, fields.length]).toEqual(['argocd', confidence, lostFields]);
  });

  test('what may be a rollback is not called a revert', async () => {
    const { cause, fields } = await ask(deployed(undone(CPU, '1', 5), 600, 9, 5));
    expect([cause.summary, fields[0].reason]).toEqual([
      expect.stringContaining('may have undone'),
      expect.stringContaining('rollback'),
    ]);
  });

  test('an answer holds one attempt', async () => {
    const revert = (path, yours, from, to) => ({
      action: 'overwritten',
      cause: 'argocd',
      by: 'Argo CD',
      editedAt: minutesAgo(from),
      revertedAt: minutesAgo(to),
      fields: [{ path, yours }],
    });
    const pathsAfter = async (reverts) => {
      const history = historyWith(reverts);
      return (await ask([web(argo), application], { history })).fields.map(({ path }) => path.split('.').at(-1));
    };
    expect(await pathsAfter([revert(CPU, '1', 2, 1), revert(['spec', 'replicas'], 5, 4, 3)])).toEqual(['cpu']);
    expect(await pathsAfter([revert(CPU, '1', 3, 1), revert(['spec', 'replicas'], 5, 4, 3)])).toEqual(['cpu']);
    expect(await pathsAfter([revert(CPU, '1', 4, 1), revert(['spec', 'replicas'], 5, 4, 3)])).toEqual([
      'cpu',
      'replicas',
    ]);
  });

  test('absence from a file proves nothing', async () => {
    const mine = web({ namespace: 'kube-system', labels: { 'addonmanager.kubernetes.io/mode': 'Reconcile' } });
    const from = (objects) =>
      explain({ target: targetOf(mine), mine: manifestsOf(mine) }, { cluster: {}, rules, source: fileSource(objects) });
    expect(await causeOf(from([object('v1', 'ConfigMap', 'other')]))).toBe('unknown possible');
    const { cause } = await from([web({ name: 'other', namespace: 'kube-system' })]);
    expect(cause).toMatchObject({
      confidence: 'possible',
      summary: expect.stringContaining('does not show that it is gone'),
    });
  });

  test('a file that also changes the HPA is judged against the new HPA', async () => {
    const outcome = async (...mine) => {
      const context = { cluster: {}, rules, source: fileSource([web(), hpaOf(2, 2)]) };
      return (await check(mine.flatMap(manifestsOf), { via: 'apply' }, context))[0].outcome;
    };
    expect(await outcome(web({}, { replicas: 5 }))).toBe('will-revert');
    expect(await outcome(web({}, { replicas: 5 }), hpaOf(5, 5))).toBe('will-stay');
  });

  test('a tool that runs Helm outranks it', async () => {
    const annotations = { 'meta.helm.sh/release-name': 'web', 'objectset.rio.cattle.io/id': 'default-web' };
    for (const managedFields of [undefined, [wrote('fleetagent', [IMAGE])]]) {
      const answer = await lost([web({ annotations, managedFields })], IMAGE, 'app:2');
      expect(answer.cause.summary).toMatch(/^Rancher Fleet /);
      expect(JSON.stringify(answer.remedies)).not.toContain('helm upgrade');
    }
  });
});

test('a partial file gets one note', async () => {
  const { notes } = await ask([web()], { mine: object('apps/v1', 'Deployment', 'web', { spec: { replicas: 3 } }) });
  expect(notes).toEqual([expect.stringMatching(/^Your file lacks .*, so I judged it as a patch/)]);
});
