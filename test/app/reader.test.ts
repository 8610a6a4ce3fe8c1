import { expect, test, vi } from 'vitest';
import { createReader } from '../../src/evidence/reader.ts';
import { DEPLOYMENT, REPLICA_SET } from '../../src/kube/kinds.ts';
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
