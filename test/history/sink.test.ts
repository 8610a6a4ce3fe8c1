// The shortcuts of the sink: each must store what the long way stores.
import { once } from 'node:events';
import { dirname, join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { expect, onTestFinished, test, vi } from 'vitest';
import { cursorOf } from '../../src/history/cursor.ts';
import { judgeUnenforced } from '../../src/history/judge.ts';
import { createSink } from '../../src/history/sink.ts';
import { openStore } from '../../src/history/store.ts';
import { refOf } from '../../src/kube/object.ts';
import { createMasker } from '../../src/redaction/mask.ts';
import { cliPath } from '../lab/cli.ts';
import { ALWAYS, configMap, deployment, scratch } from './helpers.ts';

function recording(kind = { group: 'apps', kind: 'Deployment' }) {
  const files = scratch();
  const store = openStore(files.path, 'record');
  onTestFinished(() => {
    store.close();
    files.remove();
  });
  const key = { cluster: 'c', ...kind, namespace: '' };
  const masker = createMasker({ key: store.maskKey, unmaskedNamespaces: [] });
  const masking = vi.spyOn(masker, 'object');
  const cursor = cursorOf(store.sql, key, '');
  const sink = createSink({
    ...{ sql: store.sql, key, cursor, masker, onCommit() {} },
    newJudge: () => async (write, edits) => judgeUnenforced(write, edits),
    onOddObject: (_, error) => expect.unreachable(error),
  });
  const send = (type, ...objects) =>
    sink.advance({ events: objects.map((object) => ({ type, object })), version: '1' });
  const changes = () => store.historyOf('c', refOf(app('')), 99).changes.toReversed();
  return {
    store,
    sink,
    cursor,
    masker,
    masking,
    send,
    images: () => changes().map(({ action, fields }) => fields[0]?.after ?? action),
  };
}

const app = (image, replicas = 0) => ({ ...deployment('web', { image }, { uid: 'a' }), status: { replicas } });

test('writes to status cost no masking, and hide no change that lies between them', async () => {
  const { send, images, masking } = recording();
  await send('ADDED', app('a'));
  await send('MODIFIED', app('a', 1), app('b', 1), app('b', 2), app('a', 2), app('a', 3));
  await send('DELETED', app('a', 3));
  await send('MODIFIED', app('a', 3));
  expect(images()).toEqual(['created', 'b', 'a', 'deleted', 'created']);
  expect(masking).toHaveBeenCalledTimes(5);
});

test('a write that could not be stored is not taken for known when it comes again', async () => {
  const { send, images, cursor } = recording();
  await send('ADDED', app('a'));
  vi.spyOn(cursor, 'moveTo').mockImplementationOnce(() => expect.unreachable('disk full'));
  await expect(send('MODIFIED', app('b'))).rejects.toThrow('disk full');
  await send('MODIFIED', app('b'));
  expect(images()).toEqual(['created', 'b']);
});

test('after a list, a write is compared with what the list found', async () => {
  const { send, images, sink } = recording();
  await send('ADDED', app('a'));
  const listing = sink.startList();
  await listing.add([app('b')]);
  listing.end('2');
  await send('MODIFIED', app('a'));
  expect(images()).toEqual(['created', 'a']);
});

test('a list that needs several commits stores every object, and the next one finds what has gone', async () => {
  const { sink, store } = recording();
  const apps = Array.from({ length: 150 }, (_, index) => deployment(`web-${index}`, { image: 'a'.repeat(10_000) }));
  async function existingAfter(objects) {
    const listing = sink.startList();
    await listing.add(objects);
    listing.end('1');
    return apps.filter((each) => store.lastSeen('c', refOf(each))?.exists);
  }
  expect(await existingAfter(apps)).toHaveLength(150);
  expect(await existingAfter(apps.slice(1))).toHaveLength(149);
  expect(await existingAfter(apps)).toHaveLength(150);
});

test('a gap begins when the watch was last known to have caught up, not in the middle of a backlog', async () => {
  const { send, sink, store } = recording();
  onTestFinished(() => vi.useRealTimers());
  vi.setSystemTime('2030-01-01T10:00:00Z');
  sink.startList().end('1');
  vi.setSystemTime('2030-01-01T10:01:00Z');
  await send('MODIFIED');
  vi.setSystemTime('2030-01-01T10:05:00Z');
  await send('ADDED', app('a'));
  vi.setSystemTime('2030-01-01T10:06:00Z');
  sink.startList().end('9');
  expect(store.gaps(ALWAYS)).toMatchObject([{ from: '2030-01-01T10:01:00.000Z', to: '2030-01-01T10:06:00.000Z' }]);
});

const managedFields = [{ manager: 'kube-addon-manager', operation: 'Apply', fieldsV1: {} }];
const routes = Array.from({ length: 5000 }, (_, index) => `route ${index} uses Zq8vXw${index}k`).join('\n');
const addon = configMap('routes', { routes }, { namespace: 'kube-system', uid: 'a', managedFields });

test('a large addon is masked in a thread, with the same result', async () => {
  const { send, store, masker, masking } = recording({ group: '', kind: 'ConfigMap' });
  await send('ADDED', addon);
  expect(masking).not.toHaveBeenCalled();
  const { data } = store.lastSeen('c', refOf(addon)).body;
  expect([data, data.routes.includes('Zq8vXw')]).toEqual([masker.object(addon).data, false]);
});

// Without it the recorder would mask on the event loop, and say nothing.
test('the build has the masking thread', async () => {
  const options = { key: Buffer.from('one'), unmaskedNamespaces: [] };
  const worker = new Worker(join(dirname(cliPath()), 'mask-worker.cjs'));
  onTestFinished(() => worker.terminate());
  worker.postMessage({ options, task: 'object', args: [addon] });
  const [masked] = await once(worker, 'message');
  expect(masked).toEqual(createMasker(options).object(addon));
});
