import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { findDrift } from '../../src/app/drift/drift.ts';
import { placeOf } from './recorded-cluster.ts';

test('a cluster that hangs is named at the deadline', async () => {
  const place = placeOf([], { cluster: { name: 'prod' } });
  const hanging = { ...place, source: { ...place.source, kinds: () => new Promise(() => {}) } };
  const { clusters } = await findDrift([hanging], { kinds: ['deployments'], deadlineMs: 50 });
  expect(clusters).toEqual([{ name: 'prod', notes: [], problem: 'It has not answered in time.' }]);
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
