import type { Intent } from '../diagnosis/enforcer.ts';
import type { Evidence } from '../diagnosis/evidence.ts';
import { nameFields } from '../diagnosis/names.ts';
import type { ClusterReader } from '../diagnosis/reader.ts';
import { COMPONENT_PREFIX, LEGACY_LABEL, MODE_LABEL } from '../kube/addon-labels.ts';
import { withoutDefaults } from '../kube/defaults.ts';
import type { Change } from '../kube/diff.ts';
import { isMap, type JsonMap, type KubeObject, type ObjectRef, refOf } from '../kube/object.ts';
import { isUnder, listAt, mapAt, numberAt, stepText, textAt, valueAt, withValue, withValues } from '../kube/path.ts';
import { parseQuantity } from '../kube/quantity.ts';
import { builtinSchema } from '../kube/schema.ts';
import {
  containersOf,
  isWorkload,
  POD_TEMPLATE,
  resourcePath,
  selectorLabels,
  withoutVersion,
} from '../kube/workload.ts';
import { code } from '../util/text.ts';

/** Tells a copy's Pods from the original's. */
export const COPY_LABEL = 'addon-why/copy';
const LEADING_KEYS = ['name', 'image', 'command'];

/** With these, the addon manager would take a copy for its own and prune it. */
function withoutMarkers(map: JsonMap): Record<string, string> | undefined {
  const isMarker = (key: string): boolean =>
    [MODE_LABEL, LEGACY_LABEL, 'pod-template-hash'].includes(key) || key.startsWith(COMPONENT_PREFIX);
  const kept = Object.entries(map).filter(([key]) => !isMarker(key));
  return kept.length > 0 ? (Object.fromEntries(kept) as Record<string, string>) : undefined;
}

export function copyName({ name }: ObjectRef): string {
  return `custom-${withoutVersion(name).replace(/[^a-z0-9-]+/g, '-')}`.slice(0, 48).replace(/-+$/, '');
}

/** A name that nothing has yet, so that applying the copy overwrites nothing. */
export function freeName({ reader, ref }: Evidence, namespace: string | undefined): Promise<string> {
  return firstFree(reader, { ...ref, namespace, name: copyName(ref) });
}

/** The wanted name or, where that is taken, the same with a number. */
export async function firstFree(reader: ClusterReader, wanted: ObjectRef): Promise<string> {
  for (let attempt = 1; ; attempt++) {
    const name = attempt === 1 ? wanted.name : `${wanted.name}-${attempt}`;
    if (!(await reader.get({ ...wanted, name })).object) return name;
  }
}

/** The API server and kubectl order keys differently, and the same object should give the same manifest. */
export function inReadingOrder(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(inReadingOrder);
  if (!isMap(value)) return value;
  const keys = new Set([...LEADING_KEYS.filter((key) => Object.hasOwn(value, key)), ...Object.keys(value).sort()]);
  return Object.fromEntries([...keys].map((key) => [key, inReadingOrder(value[key])]));
}

/** The object under a new name, without status, server defaults or any sign of who managed the original. */
export function copyOf(original: KubeObject, name: string, namespace: string | undefined): KubeObject {
  const schema = builtinSchema(refOf(original));
  const bare = schema ? withoutDefaults(original, schema) : original;
  const { apiVersion, kind, metadata: _metadata, status: _status, ...body } = bare;
  return {
    apiVersion,
    kind,
    metadata: { name, ...(namespace && { namespace }) },
    ...(inReadingOrder(body) as JsonMap),
  };
}

/**
 * The person's wanted object as a copy. A workload's Pods keep their labels, and so their Service's traffic,
 * only when `traffic` is `shared`.
 */
export function wantedCopy(
  { object }: Evidence,
  { wanted, changes }: Intent,
  place: { name: string; namespace: string | undefined; traffic: 'shared' | 'separate' },
): KubeObject {
  const ownMetadata = changes.filter(({ path }) => path[0] === 'metadata');
  const named = withValues(copyOf(wanted, place.name, place.namespace), ownMetadata);
  let copy = withValue(named, ['metadata', 'labels'], withoutMarkers(named.metadata.labels ?? {}));
  copy = withValue(copy, ['metadata', 'annotations'], withoutMarkers(named.metadata.annotations ?? {}));
  // A node port that the original holds would be refused, but one that the person chose is their change.
  const portsOf = (service: KubeObject): unknown[] => listAt(service, 'spec', 'ports');
  const taken = portsOf(object).map((port) => numberAt(port, 'nodePort'));
  const ports = portsOf(copy).map((port, index) => {
    const nodePort = numberAt(portsOf(wanted)[index], 'nodePort');
    return nodePort && !taken.includes(nodePort) ? { ...mapAt(port), nodePort } : port;
  });
  if (ports.length > 0) copy = withValue(copy, ['spec', 'ports'], ports);
  // Only a Service of type ClusterIP can be headless.
  if (wanted.kind === 'Service' && (textAt(wanted, 'spec', 'type') ?? 'ClusterIP') !== 'ClusterIP')
    return withValues(
      copy,
      ['clusterIP', 'clusterIPs'].map((field) => ({ path: ['spec', field] })),
    );
  if (!isWorkload(refOf(wanted))) return copy;

  const selected = selectorLabels(object);
  const podLabels = Object.entries(mapAt(wanted, ...POD_TEMPLATE, 'metadata', 'labels'));
  const selector = withoutMarkers({ ...(place.traffic === 'shared' && selected), [COPY_LABEL]: place.name });
  const labels = withoutMarkers({
    ...Object.fromEntries(podLabels.filter(([key]) => !(key in selected))),
    ...selector,
  });
  const annotations = withoutMarkers(mapAt(wanted, ...POD_TEMPLATE, 'metadata', 'annotations'));
  copy = withValue(copy, ['metadata', 'labels'], { ...copy.metadata.labels, ...selector });
  copy = withValues(copy, limitsRaised(wanted));
  copy = withValue(copy, ['spec', 'selector'], { matchLabels: selector });
  return withValue(copy, [...POD_TEMPLATE, 'metadata'], { labels, ...(annotations && { annotations }) });
}

/** A paste with its containers cut out cannot be made into a manifest. */
export function isRunnable(workload: KubeObject): boolean {
  const containers = containersOf(workload);
  return containers.length > 0 && containers.every(({ image }) => typeof image === 'string');
}

/** The server refuses a request above its limit. */
export function limitsRaised(workload: KubeObject): Change[] {
  return containersOf(workload).flatMap((container) =>
    Object.entries(mapAt(container, 'resources', 'limits')).flatMap(([resource, before]) => {
      const after = valueAt(container, ['resources', 'requests', resource]);
      const path = resourcePath(String(container.name), 'limits', resource);
      return Number(parseQuantity(after)) > Number(parseQuantity(before)) ? [{ path, before, after }] : [];
    }),
  );
}

/** What a copy has that the person may not have meant. An old saved file changes images, for one. */
export function copyRisks(intent: Intent): string[] {
  const raised = limitsRaised(intent.wanted);
  const limits = `Your request is above the limit, which the server refuses, so the copy raises ${nameFields(raised)} to match.`;
  return [...imageRisks(intent), ...(raised.length > 0 ? [limits] : [])];
}

export function imageRisks({ changes }: Intent): string[] {
  return changes
    .filter(({ path }) => isUnder(path, 'spec.template.spec.containers[*].image'))
    .map(({ path, before, after }) => {
      const container = code(stepText(path.at(-2) ?? ''));
      return `Container ${container} gets your image ${code(String(after))}, not today's ${code(String(before))}. If that comes from an old file, put today's back.`;
    });
}
