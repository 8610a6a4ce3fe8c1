export type JsonMap = Record<string, unknown>;

export interface ManagedFieldsEntry {
  manager?: string;
  operation?: string;
  subresource?: string;
  apiVersion?: string;
  time?: string;
  fieldsV1?: JsonMap;
}

export interface OwnerReference {
  apiVersion: string;
  kind: string;
  name: string;
  uid?: string;
  controller?: boolean;
}

export interface Metadata {
  name: string;
  namespace?: string;
  uid?: string;
  resourceVersion?: string;
  creationTimestamp?: string;
  labels?: Record<string, string>;
  annotations?: Record<string, string>;
  ownerReferences?: OwnerReference[];
  managedFields?: ManagedFieldsEntry[];
  [field: string]: unknown;
}

/** An object as raw JSON. Typed clients drop and rename fields, so none is used. */
export interface KubeObject {
  apiVersion: string;
  kind: string;
  metadata: Metadata;
  [field: string]: unknown;
}

export interface KindRef {
  /** Empty for the core group. */
  group: string;
  kind: string;
}

export interface ObjectRef extends KindRef {
  namespace?: string;
  name: string;
}

export const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';
export const LAST_APPLIED_PATH = ['metadata', 'annotations', LAST_APPLIED];

export function isMap(value: unknown): value is JsonMap {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** For a map that is being built. Assigning to `__proto__`, which any file may name, would change its prototype. */
export function setField(map: JsonMap, name: string, value: unknown): void {
  if (value === undefined) delete map[name];
  else if (name !== '__proto__') map[name] = value;
  else Object.defineProperty(map, name, { value, enumerable: true, writable: true, configurable: true });
}

export function groupOf(apiVersion: string): string {
  return apiVersion.slice(0, Math.max(apiVersion.indexOf('/'), 0));
}

export function refOf({ apiVersion, kind, metadata }: KubeObject): ObjectRef {
  return { group: groupOf(apiVersion), kind, namespace: metadata.namespace, name: metadata.name };
}

export function refKey(ref: ObjectRef): string {
  return `${ref.group}/${ref.kind}/${ref.namespace ?? ''}/${ref.name}`;
}

/** The same for all objects of one kind in one namespace. */
export function collectionKey(ref: Omit<ObjectRef, 'name'>): string {
  return refKey({ ...ref, name: '' });
}

export function sameKind(a: KindRef, b: KindRef): boolean {
  return a.kind === b.kind && a.group === b.group;
}

/** Such as "Deployment `shop/web`". Backticks mark code in all of an answer's prose. */
export function describeRef(ref: Omit<ObjectRef, 'group'>): string {
  return `${ref.kind} \`${ref.namespace ? `${ref.namespace}/` : ''}${ref.name}\``;
}

export function labelsAndAnnotations({ metadata }: KubeObject): Record<string, string> {
  return { ...metadata.labels, ...metadata.annotations };
}

export function controllerOf(object: KubeObject): OwnerReference | undefined {
  return object.metadata.ownerReferences?.find((owner) => owner.controller);
}

/** An owner is in its dependent's namespace, or in none. */
export function ownerRef({ metadata }: KubeObject, { apiVersion = '', kind, name }: OwnerReference): ObjectRef {
  return { group: groupOf(apiVersion), kind, name, namespace: metadata.namespace };
}

/** A map held as JSON text, as in an annotation or a flag. Anything else gives `undefined`. */
export function parseJsonMap(text: unknown): JsonMap | undefined {
  if (typeof text !== 'string') return undefined;
  try {
    const value: unknown = JSON.parse(text);
    return isMap(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** Whether a manifest carries the server's own fields, as one from `kubectl get` does. */
export function isFromCluster(manifest: KubeObject | undefined): boolean {
  const metadata = manifest?.metadata;
  return Boolean(metadata?.uid || metadata?.resourceVersion || metadata?.creationTimestamp || metadata?.generation);
}
