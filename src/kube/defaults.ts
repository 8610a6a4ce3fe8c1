import { isBlank, sameValue } from './diff.ts';
import { RBAC_GROUP } from './kinds.ts';
import { isMap, type JsonMap, type KubeObject, refOf, setField } from './object.ts';
import { childAt, type Path, textAt, valueAt } from './path.ts';
import { builtinSchema, childSchema, itemSchema, knownSchema, type Schema, schemaAt } from './schema.ts';

/** A default, or how to work it out from the map that holds the field. */
type Default = string | number | boolean | ((holder: JsonMap, object: KubeObject) => unknown);

const CONTAINER = 'containers initContainers ephemeralContainers';
const PROBE = 'livenessProbe readinessProbe startupProbe';
const DEFAULT_METRIC = {
  type: 'Resource',
  resource: { name: 'cpu', target: { type: 'Utilization', averageUtilization: 80 } },
};

/** In these fields the server cannot tell `false` or `0` from no value: in Go they are not pointers. */
const ZERO_IS_UNSET = new Set(
  `chapAuthDiscovery chapAuthSession deprecated exclusiveMaximum exclusiveMinimum failureThreshold globalDefault
  healthCheckNodePort hostIPC hostNetwork hostPID hostPort initialDelaySeconds insecureSkipTLSVerify minReadySeconds
  nodePort nullable partition paused periodSeconds preserveUnknownFields priority publishNotReadyAddresses readOnly
  sslEnabled stdin stdinOnce successThreshold targetPort timeoutSeconds tty uniqueItems unschedulable`.split(/\s+/),
);
/** In any other text field, `''` is the same as no value. */
const EMPTY_IS_A_CHOICE = new Set(['storageClassName', 'volumeAttributesClassName']);

/** Each row names the maps that hold the fields, by their own field name, with the kind in front where that matters. */
const DEFAULT_ROWS: [holders: string, fields: Record<string, Default>][] = [
  ['Deployment.spec StatefulSet.spec ReplicaSet.spec ReplicationController.spec', { replicas: 1 }],
  ['Deployment.spec StatefulSet.spec DaemonSet.spec', { revisionHistoryLimit: 10 }],
  ['Deployment.spec', { progressDeadlineSeconds: 600 }],
  ['StatefulSet.spec', { podManagementPolicy: 'OrderedReady' }],
  ['strategy updateStrategy', { type: 'RollingUpdate' }],
  ['Deployment.rollingUpdate', { maxSurge: '25%', maxUnavailable: '25%' }],
  ['DaemonSet.rollingUpdate', { maxSurge: 0, maxUnavailable: unavailableFor }],
  ['persistentVolumeClaimRetentionPolicy', { whenDeleted: 'Retain', whenScaled: 'Retain' }],
  ['volumeClaimTemplates', { apiVersion: 'v1', kind: 'PersistentVolumeClaim' }],
  ['StatefulSet.status', { phase: 'Pending' }],
  ['spec', { volumeMode: 'Filesystem' }],
  ['Job.spec', { parallelism: 1, completions: 1, backoffLimit: 6, completionMode: 'NonIndexed', suspend: false }],
  ['Job.spec', { manualSelector: false, podReplacementPolicy: 'TerminatingOrFailed' }],
  ['Job.spec', { selector: (_, job) => ({ matchLabels: { 'batch.kubernetes.io/controller-uid': job.metadata.uid } }) }],
  ['Job.labels', { 'controller-uid': uidOf, 'batch.kubernetes.io/controller-uid': uidOf }],
  ['Job.labels', { 'job-name': nameOf, 'batch.kubernetes.io/job-name': nameOf }],
  ['CronJob.spec', { concurrencyPolicy: 'Allow', suspend: false }],
  ['CronJob.spec', { successfulJobsHistoryLimit: 3, failedJobsHistoryLimit: 1 }],
  ['HorizontalPodAutoscaler.spec', { minReplicas: 1, metrics: () => [DEFAULT_METRIC] }],
  ['PersistentVolumeClaim.metadata', { finalizers: () => ['kubernetes.io/pvc-protection'] }],
  ['PersistentVolume.metadata', { finalizers: () => ['kubernetes.io/pv-protection'] }],
  ['PersistentVolume.spec', { persistentVolumeReclaimPolicy: 'Retain' }],
  ['CSIDriver.spec', { attachRequired: true, podInfoOnMount: false, storageCapacity: false, requiresRepublish: false }],
  ['CSIDriver.spec', { seLinuxMount: false, fsGroupPolicy: 'ReadWriteOnceWithFSType' }],
  ['CSIDriver.spec', { volumeLifecycleModes: () => ['Persistent'] }],
  ['CustomResourceDefinition.conversion', { strategy: 'None' }],
  ['CustomResourceDefinition.names', { listKind: ({ kind }) => `${kind}List` }],
  ['CustomResourceDefinition.names', { singular: ({ kind }) => String(kind).toLowerCase() }],
  ['spec', { dnsPolicy: 'ClusterFirst', restartPolicy: 'Always', schedulerName: 'default-scheduler' }],
  ['spec', { terminationGracePeriodSeconds: 30, serviceAccount: (pod) => pod.serviceAccountName }],
  ['Pod.spec', { enableServiceLinks: true, preemptionPolicy: 'PreemptLowerPriority' }],
  [CONTAINER, { terminationMessagePath: '/dev/termination-log', terminationMessagePolicy: 'File' }],
  [CONTAINER, { imagePullPolicy: pullPolicyFor }],
  [PROBE, { timeoutSeconds: 1, periodSeconds: 10, successThreshold: 1, failureThreshold: 3 }],
  ['httpGet', { path: '/', scheme: 'HTTP' }],
  ['fieldRef', { apiVersion: 'v1' }],
  ['resourceFieldRef', { divisor: '0' }],
  ['configMap secret downwardAPI projected', { defaultMode: 0o644 }],
  ['serviceAccountToken', { expirationSeconds: 3600 }],
  ['Service.spec', { type: 'ClusterIP', sessionAffinity: 'None' }],
  ['Service.spec', { internalTrafficPolicy: 'Cluster', externalTrafficPolicy: 'Cluster' }],
  ['Service.spec', { ipFamilyPolicy: 'SingleStack', allocateLoadBalancerNodePorts: true }],
  ['Service.spec', { clusterIPs: (spec) => [spec.clusterIP], ipFamilies: () => ['IPv4'] }],
  ['Service.ports', { targetPort: (port) => port.port }],
  ['clientIP', { timeoutSeconds: 10800 }],
  ['Namespace.labels', { 'kubernetes.io/metadata.name': nameOf }],
  ['Namespace.spec', { finalizers: (_, { metadata }) => (metadata.deletionTimestamp ? undefined : ['kubernetes']) }],
  ['ports', { protocol: 'TCP' }],
  ['NetworkPolicy.spec', { policyTypes: (spec) => (spec.egress ? ['Ingress', 'Egress'] : ['Ingress']) }],
  ['roleRef', { apiGroup: RBAC_GROUP }],
  ['subjects', { apiGroup: (subject) => (subject.kind === 'ServiceAccount' ? '' : RBAC_GROUP) }],
  ['StorageClass.', { reclaimPolicy: 'Delete', volumeBindingMode: 'Immediate' }],
  ['PriorityClass.', { preemptionPolicy: 'PreemptLowerPriority' }],
  ['webhooks', { failurePolicy: 'Fail', matchPolicy: 'Equivalent', timeoutSeconds: 10, reinvocationPolicy: 'Never' }],
  ['webhooks', { namespaceSelector: () => ({}) }],
  ['rules', { scope: '*' }],
  ['service', { port: (_, object) => (object.kind === 'Ingress' ? undefined : 443) }],
];

const DEFAULTS = new Map(
  DEFAULT_ROWS.flatMap(([holders, fields]) =>
    holders.split(' ').flatMap((holder) => Object.entries(fields).map(([name, value]) => [`${holder}.${name}`, value])),
  ) as [string, Default][],
);

/** Fields to which the server gives a value of its own choosing. */
const ALLOCATED = new Set(['Service.spec.clusterIP', 'Service.spec.healthCheckNodePort', 'Service.ports.nodePort']);

/** Most fields have no default, and their name alone shows that. */
const DEFAULTED_NAMES = new Set([
  ...DEFAULT_ROWS.flatMap(([, fields]) => Object.keys(fields)),
  ...Array.from(ALLOCATED, (place) => place.split('.').at(-1)),
]);

/** Under `OnDelete` the field has no effect: the server leaves an earlier 1 there, and stores 0 for none. */
function unavailableFor({ maxUnavailable }: JsonMap, daemonSet: KubeObject): number {
  return maxUnavailable === 0 && textAt(daemonSet, 'spec', 'updateStrategy', 'type') === 'OnDelete' ? 0 : 1;
}

function nameOf(_: JsonMap, object: KubeObject): string {
  return object.metadata.name;
}

function uidOf(_: JsonMap, object: KubeObject): string | undefined {
  return object.metadata.uid;
}

function pullPolicyFor(container: JsonMap): string {
  const image = textAt(container, 'image') ?? '';
  const [name = '', digest] = image.slice(image.lastIndexOf('/') + 1).split('@');
  const tag = name.split(':')[1];
  return tag === 'latest' || (!tag && !digest) ? 'Always' : 'IfNotPresent';
}

interface Scope {
  object: KubeObject;
  builtin: boolean;
  keepAllocated: boolean;
}

function scopeOf(object: KubeObject, keepAllocated: boolean): Scope {
  return { object, keepAllocated, builtin: builtinSchema(refOf(object)) !== undefined };
}

/** Whether the server reads this value, in this field of a built-in kind, as no value at all. */
export function isUnset(value: unknown, name: string, holder: Schema | undefined): boolean {
  if (value === '') return holder?.fields !== undefined && !EMPTY_IS_A_CHOICE.has(name);
  return (value === false || value === 0) && ZERO_IS_UNSET.has(name);
}

function isDefault(
  scope: Scope,
  holder: JsonMap,
  holderName: string,
  name: string,
  schema: Schema | undefined,
): boolean {
  const value = holder[name];
  if (schema?.default !== undefined) return sameValue(value, schema.default, schema);
  if (!scope.builtin || !DEFAULTED_NAMES.has(name)) return false;
  const place = `${scope.object.kind}.${holderName}.${name}`;
  if (ALLOCATED.has(place)) return !scope.keepAllocated && value !== 'None';
  const rule = DEFAULTS.get(place) ?? DEFAULTS.get(`${holderName}.${name}`);
  const filled = typeof rule === 'function' ? rule(holder, scope.object) : rule;
  return filled !== undefined && sameValue(value, filled, schema);
}

function strip(scope: Scope, value: unknown, holderName: string, schema: Schema | undefined): unknown {
  if (Array.isArray(value)) return value.map((item) => strip(scope, item, holderName, itemSchema(schema)));
  if (!isMap(value)) return value;
  const kept: JsonMap = {};
  for (const name of Object.keys(value)) setField(kept, name, stripField(scope, value, holderName, name, schema));
  return kept;
}

function isLeftToServer(scope: Scope, holder: JsonMap, holderName: string, name: string, schema?: Schema): boolean {
  if (scope.builtin && isUnset(holder[name], name, schema)) return true;
  return isDefault(scope, holder, holderName, name, childSchema(schema, name));
}

function stripField(
  scope: Scope,
  holder: JsonMap,
  holderName: string,
  name: string,
  holderSchema: Schema | undefined,
): unknown {
  // It is about half of an object and has no defaults, so it is not searched.
  if (name === 'managedFields') return holder[name];
  if (isLeftToServer(scope, holder, holderName, name, holderSchema)) return undefined;
  const schema = childSchema(holderSchema, name);
  const rest = strip(scope, holder[name], name, schema);
  // A custom resource is stored as written, and an empty map there may be a switch.
  if (!scope.builtin && isMap(holder[name]) && Object.keys(holder[name]).length === 0) return rest;
  return isBlank(rest, name, schema) ? undefined : rest;
}

/** Whether all that is at the path is what the API server fills in or allocates by itself. */
export function isServerDefault(object: KubeObject, path: Path, schema: Schema = knownSchema(refOf(object))): boolean {
  const name = path.at(-1);
  const holder = valueAt(object, path.slice(0, -1));
  if (typeof name !== 'string' || !isMap(holder) || valueAt(holder, [name]) === undefined) return false;
  const holderName = path.slice(0, -1).findLast((step) => typeof step === 'string') ?? '';
  return (
    stripField(scopeOf(object, false), holder, holderName, name, schemaAt(schema, path.slice(0, -1))) === undefined
  );
}

/** The object as a person would write it. In a person's own file, an address or a node port is a choice to keep. */
export function withoutDefaults(object: KubeObject, schema: Schema, { keepAllocated = false } = {}): KubeObject {
  return strip(scopeOf(object, keepAllocated), object, '', schema) as KubeObject;
}

/** What `withoutDefaults` has at one path, for far less work. */
export function chosenAt(object: KubeObject, path: Path, schema: Schema, { keepAllocated = false } = {}): unknown {
  const scope = scopeOf(object, keepAllocated);
  let [value, name, held]: [unknown, string, Schema | undefined] = [object, '', schema];
  for (const step of path) {
    const inner = childAt(value, step);
    if (inner === undefined) return undefined;
    if (typeof step === 'string') {
      if (isLeftToServer(scope, value as JsonMap, name, step, held)) return undefined;
      name = step;
    }
    [value, held] = [inner, childSchema(held, step)];
  }
  return strip(scope, value, name, held);
}
