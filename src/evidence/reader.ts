import type { ClusterReader, ListQuery, ListRead, ObjectRead } from '../diagnosis/reader.ts';
import { collectionKey, type KubeObject, type ObjectRef, refKey } from '../kube/object.ts';
import { kindAmong } from '../kube/query.ts';
import type { ClusterContext } from './context.ts';
import { restrictSource } from './restrict.ts';
import { ifUnreadable } from './source.ts';

type Reads = Map<string, Promise<unknown>>;

function once<T>(reads: Reads, key: string, read: () => Promise<T>, ifForbidden: T): Promise<T> {
  if (!reads.has(key)) reads.set(key, read().catch(ifUnreadable(() => ifForbidden)));
  return reads.get(key) as Promise<T>;
}

/** Whole objects that a selector picks in one namespace are a workload's revisions or Events, which no other needs. */
function servesOneObject({ namespace, labels, fields, metadataOnly }: ListQuery): boolean {
  return Boolean(namespace && (labels || fields) && !metadataOnly);
}

/** It keeps all that it has read, so use it for one question and drop it. */
export function createReader(context: Pick<ClusterContext, 'source' | 'namespaces' | 'redactor'>): ClusterReader {
  const source = restrictSource(context.source, context.namespaces);
  const missing = source.complete ? 'absent' : 'not-in-files';
  const shared: Reads = new Map();

  /** The lists that hold every object of a kind, in one namespace or in all, and so answer later reads there. */
  const wholeLists = new Map<string, KubeObject[]>();

  async function get(ref: ObjectRef): Promise<ObjectRead> {
    const listed = ref.namespace ? wholeLists.get(collectionKey(ref)) : undefined;
    const object = listed ? listed.find(({ metadata }) => metadata.name === ref.name) : await source.get(ref);
    context.redactor?.read(object ? [object] : []);
    return object ? { status: 'found', object } : { status: missing };
  }

  async function list(query: ListQuery): Promise<ListRead> {
    const { labels, fields, metadataOnly, limit = Number.POSITIVE_INFINITY } = query;
    const isPlain = source.complete && !(labels || fields);
    const known = isPlain ? wholeLists.get(collectionKey(query)) : undefined;
    if (known) return { items: known.slice(0, limit), missing };
    const items = await source.list(query);
    context.redactor?.read(items);
    if (isPlain && !metadataOnly && items.length < limit) wholeLists.set(collectionKey(query), items);
    return { items, missing };
  }

  function readerUnder(own: Reads, tellParent?: (kind: string) => void): ClusterReader {
    const forbidden = new Set<string>();
    function note(kind: string): void {
      forbidden.add(kind);
      tellParent?.(kind);
    }
    return {
      async get(ref) {
        const read = await once(shared, refKey(ref), () => get(ref), { status: 'forbidden' });
        if (read.status === 'forbidden') note(ref.kind);
        return read;
      },
      async list(query) {
        const reads = servesOneObject(query) ? own : shared;
        const read = await once(reads, JSON.stringify(query), () => list(query), { items: [], missing: 'forbidden' });
        if (read.missing === 'forbidden') note(query.kind);
        return read;
      },
      schema: (kind) => once(shared, `schema ${kind.group}/${kind.kind}`, () => source.schema(kind), undefined),
      kinds: () => source.kinds(),
      servedVersion: async (kind) => (source.complete ? kindAmong(await source.kinds(), kind)?.version : undefined),
      resourceName: async (kind) => kindAmong(await source.kinds(), kind)?.plural,
      forbidden: () => [...forbidden].sort(),
      child: () => readerUnder(own, note),
      ahead: () => readerUnder(own),
      forOneObject: () => readerUnder(new Map(), note),
    };
  }

  return readerUnder(shared);
}
