import { groupOf, type KindRef, type KubeObject, sameKind } from './object.ts';
import { parsePath, valueAt } from './path.ts';

/** One kind, as API discovery describes it. */
export interface KindInfo extends KindRef {
  version: string;
  plural: string;
  shortNames: string[];
  namespaced: boolean;
}

export function kindAmong(kinds: readonly KindInfo[], wanted: KindRef): KindInfo | undefined {
  return kinds.find((kind) => sameKind(kind, wanted));
}

export function apiVersionOf({ group, version }: KindInfo): string {
  return group ? `${group}/${version}` : version;
}

export interface Query extends KindRef {
  /** Left out: every namespace, or a kind that has none. */
  namespace?: string;
  labels?: Record<string, string>;
  /** Field selectors, such as `{ 'involvedObject.name': 'web' }`. */
  fields?: Record<string, string>;
  /** Only `apiVersion`, `kind` and the outline of `metadata` are needed. */
  metadataOnly?: boolean;
  /** Stop after this many objects. */
  limit?: number;
  /** Applied as each page arrives, so that what it turns down is never held. It sees more than the outline. */
  where?(object: KubeObject): boolean;
  /** Ends a long list early. */
  signal?: AbortSignal;
}

export function hasLabels(actual: Record<string, unknown> | undefined, wanted: Record<string, unknown>): boolean {
  return Object.entries(wanted).every(([key, value]) => actual?.[key] === value);
}

export function matchesQuery(object: KubeObject, query: Query): boolean {
  return (
    object.kind === query.kind &&
    groupOf(object.apiVersion) === query.group &&
    (query.namespace === undefined || (object.metadata.namespace ?? query.namespace) === query.namespace) &&
    hasLabels(object.metadata.labels, query.labels ?? {}) &&
    Object.entries(query.fields ?? {}).every(([field, value]) => valueAt(object, parsePath(field)) === value) &&
    (query.where?.(object) ?? true)
  );
}
