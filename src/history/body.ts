import { withFieldSets } from '../cluster/watch-json.ts';
import { NODE } from '../kube/kinds.ts';
import { type JsonMap, type KubeObject, type Metadata, refOf, sameKind } from '../kube/object.ts';
import { listAt, textAt } from '../kube/path.ts';
import { containersOf, flagsOf } from '../kube/workload.ts';
import { writesTo } from '../kube/writers.ts';
import { isSameJson } from '../redaction/json.ts';

/** Notes that controllers rewrite every few seconds: locks, heartbeats and status kept in an annotation. */
const CHURNING_ANNOTATION =
  /^(control-plane\.alpha\.kubernetes\.io\/leader$|autoscaling\.alpha\.kubernetes\.io\/(conditions|current-metrics)$)/;
const STATUS_REPORT = 'cluster-autoscaler.kubernetes.io/last-updated';

const NOT_KEPT = new Set(['resourceVersion', 'generation', 'finalizers', 'annotations', '__proto__']);
const NOT_CONTENT = new Set(['apiVersion', 'kind', 'metadata', 'status', '__proto__']);

/** Adds the fields that are not left out. This runs for every event, and `...rest` takes several times as long. */
function addFields<Target extends JsonMap>(target: Target, source: JsonMap, leftOut: Set<string>): Target {
  for (const key in source) if (!leftOut.has(key)) (target as JsonMap)[key] = source[key];
  return target;
}

/** What is worth keeping of an object, so that a write to anything else leaves its body as it was. */
export function bodyOf(object: KubeObject): KubeObject {
  const { apiVersion, kind, metadata: all } = object;
  const { annotations } = all;
  const metadata = addFields({} as Metadata, all, NOT_KEPT);
  metadata.managedFields = all.managedFields && writesTo(object);
  if (sameKind(refOf(object), NODE)) return { apiVersion, kind, metadata, spec: { taints: chosenTaints(object) } };
  if (annotations?.[STATUS_REPORT] && kind === 'ConfigMap') return { apiVersion, kind, metadata };
  const notes = annotations && Object.entries(annotations).filter(([key]) => !CHURNING_ANNOTATION.test(key));
  metadata.annotations = notes && Object.fromEntries(notes);
  return addFields({ apiVersion, kind, metadata }, object, NOT_CONTENT);
}

export function isSameBody(a: KubeObject, b: KubeObject): boolean {
  return isSameJson(withFieldSets(a, String), withFieldSets(b, String));
}

/** The name of the workload that a clear object scales, if any. */
export function scaleTargetOf(object: KubeObject): string | undefined {
  if (object.kind === 'HorizontalPodAutoscaler') return textAt(object, 'spec', 'scaleTargetRef', 'name');
  return containersOf(object).map(targetFlagOf).find(Boolean);
}

/** This runs for every object, so flags are parsed only where the word occurs. */
function targetFlagOf(container: JsonMap): string | undefined {
  const target = `${container.command} ${container.args}`.includes('-target') && flagsOf(container).get('target');
  return /^(?:deployment|replicaset|replicationcontroller|statefulset|daemonset)s?\/([\w.-]+)$/i.exec(
    target || '',
  )?.[1];
}

/** Kubernetes mirrors a node's conditions in taints of its own. */
function chosenTaints(node: KubeObject): unknown[] {
  return listAt(node, 'spec', 'taints').filter((taint) => !textAt(taint, 'key')?.startsWith('node.kubernetes.io/'));
}
