import { expect, test, vi } from 'vitest';
import { createReader } from '../../src/evidence/reader.ts';
import { DEPLOYMENT, REPLICA_SET } from '../../src/kube/kinds.ts';
import { LAST_APPLIED } from '../../src/kube/object.ts';
import { ENFORCERS, editOf, revision, SHAPES } from '../growth/edits.ts';
import { placeOf } from './recorded-cluster.ts';

const { live } = editOf(SHAPES['changed variables'], ENFORCERS['a pipeline'], 2);
const { namespace } = live.metadata;

test("a scan keeps what its objects share, and not each one's revisions", async () => {
  const place = placeOf([live, revision(live, 1)]);
  const list = vi.spyOn(place.source, 'list');
  const scan = createReader(place);
  for (const reader of [scan.forOneObject(), scan.forOneObject()]) {
    for (const each of [reader, reader.child(), reader.ahead()]) {
      await each.list({ ...REPLICA_SET, namespace, labels: { app: 'web' } });
      await each.list({ ...DEPLOYMENT, namespace });
    }
  }
  expect(list.mock.calls.map(([{ kind }]) => kind)).toEqual(['ReplicaSet', 'Deployment', 'ReplicaSet']);
});

test('a list of metadata keeps who wrote and when, without the fields', async () => {
  const { items } = await createReader(placeOf([live])).list({ ...DEPLOYMENT, namespace, metadataOnly: true });
  const [{ manager, operation, time }] = live.metadata.managedFields;
  expect(items[0].metadata.managedFields).toEqual([{ manager, operation, time }]);
  expect(live.metadata.annotations).toHaveProperty([LAST_APPLIED]);
  expect(items[0].metadata.annotations).toEqual({});
});
