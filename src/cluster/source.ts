import { type ObjectSource, UnreadableError } from '../evidence/source.ts';
import { builtinKinds } from '../kube/builtin-kinds.ts';
import type { KindRef, KubeObject, ObjectRef } from '../kube/object.ts';
import { type KindInfo, kindAmong, type Query } from '../kube/query.ts';
import { sharingWork } from '../util/share.ts';
import type { KubeApi } from './api.ts';
import { ApiError, statusOf } from './api-error.ts';
import { cached } from './cached.ts';
import { discover } from './discovery.ts';
import { listPages } from './list.ts';
import { collectionPath } from './paths.ts';
import { schemaReader } from './schemas.ts';

const LABEL_KEY = /^([a-z\d]([-.a-z\d]{0,251}[a-z\d])?\/)?[A-Za-z\d]([-.\w]{0,61}[A-Za-z\d])?$/;
const LABEL_VALUE = /^([A-Za-z\d]([-.\w]{0,61}[A-Za-z\d])?)?$/;

/** As with kubectl, a `get` that names no namespace looks in `defaultNamespace`. */
export function clusterSource(api: KubeApi, defaultNamespace = 'default'): ObjectSource {
  const discovery = cached(() => discover(api));
  const readSchema = schemaReader(api);
  /** A question about many namespaces asks for the same groups in each. */
  const probe = sharingWork<boolean>();

  async function discovered(wanted: KindRef, refresh: boolean): Promise<KindInfo | undefined> {
    const { kinds, covers } = await discovery.get(refresh);
    const kind = kindAmong(kinds, wanted);
    if (kind || covers(wanted.group)) return kind;
    throw new UnreadableError(
      `The cluster does not say what \`${wanted.group}\` serves. Check \`kubectl api-resources\`.`,
    );
  }

  async function locate(wanted: KindRef): Promise<KindInfo | undefined> {
    const known = discovery.peek()?.kinds;
    const builtin = isBuiltin(wanted) ? kindAmong(known ?? builtinKinds, wanted) : undefined;
    if (builtin) return builtin;
    if (known?.some(({ group }) => group === wanted.group)) return discovered(wanted, false);
    return (await mayServe(wanted.group)) ? discovered(wanted, known !== undefined) : undefined;
  }

  /** Most clusters lack most controllers. Asking for one group is cheaper than discovery, and never out of date. */
  async function mayServe(group: string): Promise<boolean> {
    if (!isPossibleName(group)) return true;
    return probe(group, () =>
      api.json(`/apis/${encodeURIComponent(group)}`).then(
        () => true,
        (error: unknown) => statusOf(error) !== 404,
      ),
    );
  }

  async function read<T>(
    wanted: KindRef,
    fetch: (kind: KindInfo) => Promise<T>,
    mayRetry = true,
  ): Promise<T | undefined> {
    const kind = await locate(wanted);
    try {
      return kind && (await fetch(kind));
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      // An aggregated API or a conversion webhook can be down while the cluster is well.
      if (error.status === 403 || (error.status >= 500 && !isBuiltin(wanted))) throw new UnreadableError(error.message);
      if (error.status !== 404) throw error;
      if (error.objectName) return undefined;
      // The kind itself is not there: it was removed, or this cluster serves another version.
      const current = await discovered(wanted, mayRetry);
      if (mayRetry && current && current.version !== kind?.version) return read(wanted, fetch, false);
      if (current && isBuiltin(wanted)) throw error;
      return undefined;
    }
  }

  async function get(ref: ObjectRef): Promise<KubeObject | undefined> {
    const namespace = ref.namespace || defaultNamespace;
    if (!isPossibleName(ref.name) || !isPossibleName(namespace)) return undefined;
    return read(ref, (kind) => api.json(`${collectionPath(kind, namespace)}/${encodeURIComponent(ref.name)}`));
  }

  async function list(query: Query): Promise<KubeObject[]> {
    if (query.namespace && !isPossibleName(query.namespace)) return [];
    // Label selectors have no escapes, but what would need one cannot be a label.
    const labels = Object.entries(query.labels ?? {});
    if (!labels.every(([key, value]) => LABEL_KEY.test(key) && LABEL_VALUE.test(value))) return [];
    return (await read(query, (kind) => listPages(api, kind, query))) ?? [];
  }

  return {
    complete: true,
    kinds: async (refresh) => (await discovery.get(refresh)).kinds,
    get,
    list,
    async schema(wanted) {
      const kind = await locate(wanted);
      return kind && readSchema(kind, !isBuiltin(wanted));
    },
  };
}

function isBuiltin(kind: KindRef): boolean {
  return kindAmong(builtinKinds, kind) !== undefined;
}

/** Kubernetes allows no name that would change the meaning of a path. */
function isPossibleName(name: string): boolean {
  return !/^\.{0,2}$|[/%\p{Surrogate}]/u.test(name);
}
