import type { WatchSink } from '../cluster/watch.ts';
import type { WatchEvent } from '../cluster/watch-stream.ts';
import type { ClusterContext } from '../evidence/context.ts';
import { DEPLOYMENT } from '../kube/kinds.ts';
import type { KubeObject } from '../kube/object.ts';
import { createMasker } from '../redaction/mask.ts';
import { cursorOf } from './cursor.ts';
import { createJudge } from './judge.ts';
import { createSink } from './sink.ts';
import { type Store, sqlOf } from './store.ts';

/** A watch of Deployments that was saved earlier. */
export interface SavedWatch {
  before: KubeObject[];
  events: WatchEvent[];
}

/** Stores the Deployments as a list would, and gives the function that records what a watch delivers after it. */
export async function startReplay(
  store: Store,
  name: string,
  before: KubeObject[],
  { source, rules }: Pick<ClusterContext, 'source' | 'rules'>,
): Promise<WatchSink['advance']> {
  const sql = sqlOf(store);
  const key = { cluster: name, ...DEPLOYMENT, namespace: '' };
  const sink = createSink({
    sql,
    key,
    cursor: cursorOf(sql, key, ''),
    masker: createMasker({ key: store.maskKey, unmaskedNamespaces: [] }),
    newJudge: () => createJudge(sql, { source, rules, cluster: { name } }),
    onCommit() {},
    onOddObject(_object, error) {
      throw error;
    },
  });
  const listing = sink.startList();
  await listing.add(before);
  listing.end('1');
  return sink.advance;
}

/** Records a saved watch as if it were live. */
export async function replayWatch(
  store: Store,
  name: string,
  { before, events }: SavedWatch,
  context: ClusterContext,
): Promise<void> {
  const advance = await startReplay(store, name, before, context);
  await advance({ events, version: events.at(-1)?.object.metadata.resourceVersion ?? '1' });
}
