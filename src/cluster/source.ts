import { type ObjectSource, UnreadableError } from '../evidence/source.ts';
import { builtinKinds } from '../kube/builtin-kinds.ts';
import { NODE } from '../kube/kinds.ts';
import type { KindRef, KubeObject, ObjectRef } from '../kube/object.ts';
import { sameKind } from '../kube/object.ts';
import { nodeOutlineOf, outlineOf } from '../kube/outline.ts';
import { apiVersionOf, type KindInfo, kindAmong, type Query } from '../kube/query.ts';
import { sharingWork } from '../util/share.ts';
import type { KubeApi } from './api.ts';
import { ApiError, statusOf } from './api-error.ts';
import { cached } from './cached.ts';
import { discover } from './discovery.ts';
import { collectionPath } from './paths.ts';
import { schemaReader } from './schemas.ts';

interface Page {
  metadata?: { continue?: string };
  items: KubeObject[] | null;
}

const PAGE_SIZE = 500;
/** A page is held whole while it is parsed, and a Node is 10 to 20 KB. */
const NODE_PAGE_SIZE = 200;
export const METADATA_ONLY = 'application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,application/json';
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

function selector(terms: Record<string, string> = {}): string | undefined {
  const pairs = Object.entries(terms).map(([key, value]) => `${key}=${value.replace(/[\\,=]/g, '\\$&')}`);
  return pairs.join(',') || undefined;
}

async function listPages(api: KubeApi, kind: KindInfo, query: Query): Promise<KubeObject[]> {
  const { limit = Number.POSITIVE_INFINITY } = query;
  const type = { apiVersion: apiVersionOf(kind), kind: kind.kind };
  const selectors = { labelSelector: selector(query.labels), fieldSelector: selector(query.fields) };
  const isWholeNode = sameKind(kind, NODE) && !query.metadataOnly;
  const pageSize = isWholeNode ? NODE_PAGE_SIZE : PAGE_SIZE;
  const kept = isWholeNode ? nodeOutlineOf : query.metadataOnly ? outlineOf : (item: KubeObject) => item;
  const objects: KubeObject[] = [];
  let next: string | undefined;
  while (objects.length < limit) {
    const page = await api.json<Page>(collectionPath(kind, query.namespace), {
      query: { ...selectors, limit: Math.min(pageSize, limit - objects.length), continue: next },
      accept: query.metadataOnly ? METADATA_ONLY : undefined,
    });
    // Items have no type, or that of PartialObjectMetadata. Spreading it twice also puts it first.
    const items = (page.items ?? []).map((item) => ({ ...type, ...item, ...type }));
    for (const item of items) if (query.where?.(item) ?? true) objects.push(kept(item));
    next = page.metadata?.continue;
    if (!next) break;
  }
  return objects.slice(0, limit);
}
