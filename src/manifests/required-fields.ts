import { groupOf, type KubeObject } from '../kube/object.ts';
import { listAt, textAt, valueAt } from '../kube/path.ts';

const CONTAINERS = 'spec.template.spec.containers';
const WORKLOAD = ['spec.selector', CONTAINERS, 'spec.template.metadata.labels'];
const REQUIRED = new Map<string, string[]>([
  ['apps/Deployment', WORKLOAD],
  ['apps/DaemonSet', WORKLOAD],
  ['apps/StatefulSet', WORKLOAD],
  ['apps/ReplicaSet', WORKLOAD],
  ['batch/Job', [CONTAINERS]],
  ['batch/CronJob', ['spec.schedule', `spec.jobTemplate.${CONTAINERS}`]],
  ['/Pod', ['spec.containers']],
  ['/Service', ['spec.ports']],
  ['/PersistentVolumeClaim', ['spec.accessModes', 'spec.resources']],
  ['autoscaling/HorizontalPodAutoscaler', ['spec.scaleTargetRef', 'spec.maxReplicas']],
  ['rbac.authorization.k8s.io/RoleBinding', ['roleRef']],
  ['rbac.authorization.k8s.io/ClusterRoleBinding', ['roleRef']],
  ['storage.k8s.io/StorageClass', ['provisioner']],
  ['networking.k8s.io/Ingress', ['spec']],
  ['apiextensions.k8s.io/CustomResourceDefinition', ['spec.names', 'spec.versions']],
]);

function requiredPaths(object: KubeObject): string[] {
  const needsNoPorts =
    textAt(object, 'spec', 'type') === 'ExternalName' || textAt(object, 'spec', 'clusterIP') === 'None';
  return needsNoPorts ? [] : (REQUIRED.get(`${groupOf(object.apiVersion)}/${object.kind}`) ?? []);
}

/** The containers of a built-in kind that runs Pods. */
export function containersIn(object: KubeObject): unknown[] {
  const path = requiredPaths(object).find((candidate) => candidate.endsWith('.containers'));
  return path ? listAt(object, ...path.split('.')) : [];
}

/** Something without which the server would not create this object, so that it can only be meant as a patch. */
export function missingField(object: KubeObject): string | undefined {
  const missing = requiredPaths(object).find((path) => (valueAt(object, path.split('.')) ?? null) === null);
  if (missing) return `\`${missing}\``;
  return containersIn(object).some((container) => !textAt(container, 'image')) ? "a container's `image`" : undefined;
}
