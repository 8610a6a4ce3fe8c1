import { ifUnreadable, type ObjectSource } from '../evidence/source.ts';
import { collectionKey, type KindRef, type KubeObject, type ObjectRef } from '../kube/object.ts';
import type { Query } from '../kube/query.ts';
import { groupBy } from '../util/lists.ts';
import { memoize } from '../util/memoize.ts';

/** From this many objects of one kind in one namespace, a list is cheaper than a request for each. */
const LISTED_FROM = 10;
/** An object costs about a fifth as much in a list, so a list stops at five for each one that is wanted. */
const LISTED_FOR_EACH = 5;

/** For one question about many objects: reads and searches by name share lists, in place of a request or a scan each. */
export function forManyObjects(source: ObjectSource, wanted: readonly ObjectRef[]): ObjectSource {
  const places = groupBy(wanted, collectionKey);
  const listWanted = memoize(async (refs: [ObjectRef, ...ObjectRef[]]) => {
    const [{ group, kind, namespace }] = refs;
    const names = new Set(refs.map(({ name }) => name));
    const limit = LISTED_FOR_EACH * refs.length;
    // A role may grant `get` without `list`.
    const listed = await source.list({ group, kind, namespace, limit }).catch(ifUnreadable(() => []));
    return new Map(
      listed.flatMap((object) => (names.has(object.metadata.name) ? [[object.metadata.name, object]] : [])),
    );
  });
  const namespaces = new Set(wanted.map(({ namespace }) => namespace)).size;
  const repeated = new Map<string, { times: number; everywhere?: Promise<Map<unknown, KubeObject[]> | undefined> }>();

  /** Gives nothing where there are too many, or where the role allows only some namespaces. */
  async function listEverywhere(query: Query): Promise<Map<unknown, KubeObject[]> | undefined> {
    const limit = LISTED_FOR_EACH * namespaces;
    const listed = await source.list({ ...query, namespace: undefined, limit }).catch(ifUnreadable(() => undefined));
    return listed && listed.length < limit ? groupBy(listed, ({ metadata }) => metadata.namespace) : undefined;
  }

  /** A list that is asked for in one namespace after another is read once for them all. */
  async function listInNamespace(query: Query): Promise<KubeObject[]> {
    const key = JSON.stringify({ ...query, namespace: undefined });
    const asked = repeated.get(key) ?? { times: 0 };
    repeated.set(key, asked);
    if (++asked.times === LISTED_FROM) asked.everywhere = listEverywhere(query);
    const listed = await asked.everywhere;
    if (!listed) return source.list(query);
    // A kind that has no namespaces is listed whole, whichever is named.
    return (listed.get(query.namespace) ?? listed.get(undefined) ?? []).slice(0, query.limit);
  }

  const indexes = new Map<string, Promise<Map<string, KubeObject[]>>>();

  async function buildIndex({ group, kind }: KindRef): Promise<Map<string, KubeObject[]>> {
    const listed = await source.list({ group, kind, metadataOnly: true });
    const names = listed.map(({ apiVersion, metadata: { name, namespace } }) => ({
      apiVersion,
      kind,
      metadata: { name, namespace },
    }));
    return groupBy(names, ({ metadata }) => metadata.name);
  }

  return {
    complete: source.complete,
    kinds: (refresh) => source.kinds(refresh),
    schema: (kind) => source.schema(kind),
    async get(ref) {
      const beside = source.complete && ref.namespace ? places.get(collectionKey(ref)) : undefined;
      const listed = beside && beside.length >= LISTED_FROM ? await listWanted(beside) : undefined;
      return listed?.get(ref.name) ?? source.get(ref);
    },
    async list(query) {
      if (query.namespace && source.complete && !query.where) return listInNamespace(query);
      const name = query.fields?.['metadata.name'];
      if (name === undefined || !query.metadataOnly || query.namespace !== undefined) return source.list(query);
      const key = `${query.group}/${query.kind}`;
      const index = indexes.get(key) ?? buildIndex(query);
      indexes.set(key, index);
      return (await index).get(name) ?? [];
    },
  };
}
