import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { findDrift } from '../../src/app/drift/drift.ts';
import { inTurn } from '../../src/app/queue.ts';
import { SLOW } from '../../src/app/scan.ts';
import { driftHeadline } from '../../src/document/drift.ts';
import { ENFORCERS, editOf, SHAPES } from '../growth/edits.ts';
import { placeOf } from './recorded-cluster.ts';

const never = () => new Promise(() => {});

function hangingCluster() {
  const place = placeOf([], { cluster: { name: 'prod' } });
  return { ...place, source: { ...place.source, kinds: never } };
}

test('a cluster that hangs is named at the deadline, and is not said to be free of hand edits', async () => {
  const drift = await findDrift([hangingCluster()], { kinds: ['deployments'], deadlineMs: 50 });
  expect(drift.clusters).toEqual([{ name: 'prod', notes: [], problem: SLOW }]);
  expect(driftHeadline(drift)).toBe('I could not read `prod`.');
});

test('a scan gives what it has found by its deadline', async () => {
  const { edited } = editOf(SHAPES['changed keys'], ENFORCERS['Helm 4'], 1);
  const place = placeOf([edited, { ...edited, metadata: { ...edited.metadata, name: 'last' } }]);
  const source = { ...place.source, get: (ref) => (ref.name === 'last' ? never() : place.source.get(ref)) };
  const { items, clusters } = await findDrift([{ ...place, source }], { kinds: ['configmaps'], deadlineMs: 2000 });
  expect(items.map(({ object }) => object.name)).toEqual(['web']);
  expect(clusters[0].problem).toBe(SLOW);
});

test('two scans of a whole cluster run at once, and hold up no other question', async () => {
  const cluster = hangingCluster();
  const ask = (namespace?: string) => findDrift([cluster], { kinds: ['deployments'], namespace, deadlineMs: 100 });
  const drifts = await Promise.all([...Array.from({ length: 9 }, () => ask()), ask('shop')]);
  const isBusy = drifts.map(({ clusters }) => clusters[0].problem.startsWith('I am busy'));
  expect(isBusy).toEqual([false, false, ...Array(7).fill(true), false]);
  expect(await inTurn(cluster, async () => 'answered')).toBe('answered');
});

// A digest's `clusters` and its channel's limits may have none in common.
test('with no cluster to ask, the deadline passes without ending the process', async () => {
  const onRejection = vi.fn();
  process.on('unhandledRejection', onRejection);
  onTestFinished(() => void process.off('unhandledRejection', onRejection));
  expect(await findDrift([], { kinds: [], deadlineMs: 10 })).toEqual({ items: [], policies: [], clusters: [] });
  await sleep(100);
  expect(onRejection).not.toHaveBeenCalled();
});
