// How many requests and round trips a question costs.
import { setImmediate } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { check } from '../../src/app/check.ts';
import { explain } from '../../src/app/explain.ts';
import { fileSource } from '../../src/evidence/file-source.ts';
import { UnreadableError } from '../../src/evidence/source.ts';
import { loadRules } from '../../src/knowledge/load.ts';
import { refOf } from '../../src/kube/object.ts';
import { readManifestFiles } from '../../src/manifests/files.ts';
import { readManifests } from '../../src/manifests/read.ts';
import { deployment } from '../history/helpers.ts';

const rules = await loadRules();

/** A cluster that answers all waiting requests together, once nothing else can go on. */
function distant(objects, { refuses = () => false } = {}) {
  const files = fileSource(objects);
  const trips = [];
  let next;
  const remote = (verb) => async (query) => {
    if (!next) trips.push([]);
    next ??= setImmediate()
      .then(() => setImmediate())
      .then(() => setImmediate())
      .then(() => {
        next = undefined;
      });
    trips.at(-1).push(`${verb} ${query.kind}`);
    await next;
    if (refuses(verb, query)) throw new UnreadableError('Forbidden');
    return files[verb](query);
  };
  const source = { ...files, complete: true, get: remote('get'), list: remote('list') };
  return { context: { cluster: {}, rules, source }, trips };
}

test('a reverted placement of kube-dns is explained, with its fix, in two round trips', async () => {
  const objects = (await readManifestFiles(['demo/cluster.json'])).map(({ object }) => object);
  const { context, trips } = distant(objects);
  const patch = 'spec: { template: { spec: { nodeSelector: { pool: system } } } }';
  const mine = readManifests(patch, 'mine.yaml', { apiVersion: 'apps/v1', kind: 'Deployment', name: 'kube-dns' });
  mine[0].object.metadata.namespace = 'kube-system';
  const { remedies } = await explain({ target: { name: 'kube-dns' }, mine }, context);
  expect(remedies[0].manifest).toContain('pool: system');
  expect(trips).toHaveLength(2);
});

describe('kube-dns with no file', async () => {
  const objects = (await readManifestFiles(['demo/cluster.json'])).map(({ object }) => object);
  const live = objects.find(({ kind, metadata }) => kind === 'Deployment' && metadata.name === 'kube-dns');
  const now = new Date('2027-01-01T00:00:00Z');
  async function ask(stored, options) {
    const { context, trips } = distant(objects, options);
    const recorded = () => ({ reverts: [], revertCount: 0, gaps: [] });
    const history = { named: () => [refOf(live)], recorded, lastSeen: () => stored };
    const answer = await explain({ target: { name: 'kube-dns' } }, { ...context, history }, now);
    return { answer, trips };
  }

  test('takes two round trips, and one where history has its body', async () => {
    const [unknown, known] = [await ask(undefined), await ask(live)];
    expect(unknown.trips).toHaveLength(2);
    expect(known.trips).toHaveLength(1);
    expect(known.answer).toEqual(unknown.answer);
  });

  test('gets the same answer when the stored body is out of date', async () => {
    const ownerReferences = [{ apiVersion: 'example.com/v1', kind: 'Gone', name: 'old', controller: true }];
    const stale = { ...live, metadata: { ...live.metadata, labels: {}, ownerReferences }, spec: {} };
    const refuses = (_, { kind }) => kind === 'Gone';
    expect((await ask(stale, { refuses })).answer).toEqual((await ask(undefined, { refuses })).answer);
  });
});

test("a check makes its reads while the cluster's schema is on the way", async () => {
  const live = deployment('web');
  const { context, trips } = distant([live]);
  let before;
  context.source.schema = async () => {
    for (let turn = 0; turn < 30; turn++) await setImmediate();
    before ??= trips.flat();
  };
  const mine = { ...live, spec: { ...live.spec, replicas: 9 } };
  const [{ fields }] = await check(readManifests(JSON.stringify(mine), 'web.json'), {}, context);
  expect(fields).toMatchObject([{ path: 'spec.replicas', fate: 'will-stay' }]);
  expect(before).toContain('list HorizontalPodAutoscaler');
  expect(trips.flat()).toEqual(before);
});

describe('a check of one workload in each of 30 namespaces', () => {
  const inTeam = (index, object) => ({ ...object, metadata: { name: 'web', namespace: `team-${index}` } });
  const workloads = (replicas) =>
    Array.from({ length: 30 }, (_, index) =>
      inTeam(index, { ...deployment('web'), spec: { ...deployment('web').spec, replicas } }),
    );
  const spec = { scaleTargetRef: { kind: 'Deployment', name: 'web' }, minReplicas: 1, maxReplicas: 3 };
  const hpa = (index) => inTeam(index, { apiVersion: 'autoscaling/v2', kind: 'HorizontalPodAutoscaler', spec });
  const others = Array.from({ length: 150 }, (_, index) => hpa(100 + index));

  test.each([
    ['lists their autoscalers together', [], undefined, 10],
    ['lists each namespace where the cluster has too many', others, undefined, 31],
    ['lists each namespace where it may not list all', [], (verb, { namespace }) => verb === 'list' && !namespace, 31],
  ])('%s', async (_, more, refuses, lists) => {
    const { context, trips } = distant([...workloads(2), ...more, hpa(3), hpa(27)], { refuses });
    const answers = await check(readManifests(JSON.stringify(workloads(9)), 'all.json'), {}, context);
    const scaled = answers.filter(({ cause }) => cause.id === 'hpa').map(({ object }) => object.namespace);
    expect(scaled).toEqual(['team-3', 'team-27']);
    expect(trips.flat().filter((request) => request === 'list HorizontalPodAutoscaler')).toHaveLength(lists);
  });
});

describe('a check of 30 objects in one namespace', () => {
  const settings = (count, value) =>
    Array.from({ length: count }, (_, index) => ({
      apiVersion: 'v1',
      kind: 'ConfigMap',
      metadata: { name: `settings-${index}`, namespace: 'shop' },
      data: { mode: value },
    }));

  test.each([
    ['lists them', settings(100, 'old'), undefined, 0],
    ['asks for those that a long list did not reach', settings(170, 'old').reverse(), undefined, 20],
    [
      'asks for each where it may not list',
      settings(30, 'old'),
      (verb, { kind }) => verb === 'list' && kind === 'ConfigMap',
      30,
    ],
  ])('%s', async (_, live, refuses, gets) => {
    const { context, trips } = distant(live, { refuses });
    const answers = await check(readManifests(JSON.stringify(settings(30, 'new')), 'all.json'), {}, context);
    expect(answers.map(({ fields }) => fields[0].theirs)).toEqual(Array(30).fill('old'));
    expect(trips.flat().filter((request) => request === 'get ConfigMap')).toHaveLength(gets);
  });
});
