import type { Intent } from '../../diagnosis/enforcer.ts';
import type { Evidence } from '../../diagnosis/evidence.ts';
import { CONFIG_MAP, DAEMON_SET, NAMESPACE, RBAC_GROUP } from '../../kube/kinds.ts';
import { isMap, type KubeObject, refOf } from '../../kube/object.ts';
import { listAt, mapAt, textAt } from '../../kube/path.ts';
import { isWorkload, POD_SPEC } from '../../kube/workload.ts';
import { code, listOf } from '../../util/text.ts';
import { applyStep, deleteStep, rolloutCommand } from '../commands.ts';
import { copyName, copyOf, copyRisks, firstFree, isRunnable, wantedCopy } from '../copy.ts';
import { placementRisks } from '../placement.ts';
import { type Built, NEEDS_WHOLE_OBJECT } from './built.ts';
import { besideOriginal, withOwnPositionFiles } from './log-agent.ts';
import { binding } from './own-autoscaler.ts';

const CLUSTER_ROLE_BINDING = { group: RBAC_GROUP, kind: 'ClusterRoleBinding' };

/** The names under `key` (such as `configMap` or `secretKeyRef`), wherever they stand in a Pod's spec. */
function referencesIn(value: unknown, key: RegExp): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => referencesIn(item, key));
  if (!isMap(value)) return [];
  return Object.entries(value).flatMap(([field, child]) =>
    key.test(field) && isMap(child)
      ? (textAt(child, 'name') ?? textAt(child, 'secretName') ?? [])
      : referencesIn(child, key),
  );
}

function configMapsOf(workload: KubeObject): string[] {
  return [...new Set(referencesIn(mapAt(workload, ...POD_SPEC), /^configMap/))];
}

/** A service account of the same name, with the cluster roles that the original is bound to. */
async function accountFor({ reader, ref }: Evidence, copy: KubeObject): Promise<KubeObject[]> {
  const name = textAt(copy, ...POD_SPEC, 'serviceAccountName');
  if (!name || name === 'default') return [];
  const metadata = { name, namespace: copy.metadata.namespace };
  const isOriginal = (subject: unknown): boolean =>
    textAt(subject, 'name') === name && textAt(subject, 'namespace') === ref.namespace;
  const roles = (await reader.list(CLUSTER_ROLE_BINDING)).items
    .filter((candidate) => listAt(candidate, 'subjects').some(isOriginal))
    .flatMap((candidate) => textAt(candidate, 'roleRef', 'name') ?? []);
  const bindings = [...new Set(roles)].map((role) =>
    binding({ kind: 'ClusterRole', name: role }, metadata, `${metadata.namespace}:${role}`),
  );
  return [{ apiVersion: 'v1', kind: 'ServiceAccount', metadata }, ...bindings];
}

async function workloadCopy(
  evidence: Evidence,
  intent: Intent,
  namespace: string,
  edited?: KubeObject,
): Promise<Built> {
  if (!isRunnable(intent.wanted)) return NEEDS_WHOLE_OBJECT;
  const { cluster, reader, ref } = evidence;
  async function configMapCopy(name: string): Promise<KubeObject | string> {
    const found =
      edited?.metadata.name === name
        ? edited
        : (await reader.get({ ...CONFIG_MAP, namespace: ref.namespace, name })).object;
    return found ? copyOf(found, name, namespace) : name;
  }
  // The namespace is new, so every name in it is free.
  const name = copyName(ref);
  const copy = besideOriginal(wantedCopy(evidence, intent, { name, namespace, traffic: 'separate' }));
  const [account, placement, configMaps] = await Promise.all([
    accountFor(evidence, copy),
    placementRisks(evidence, copy),
    Promise.all(configMapsOf(copy).map(configMapCopy)),
  ]);
  const missing = [
    ...configMaps.filter((item) => typeof item === 'string'),
    ...referencesIn(mapAt(copy, ...POD_SPEC), /^secret/),
  ];
  return {
    objects: [...account, ...configMaps.filter((item) => typeof item !== 'string'), copy],
    steps: [
      applyStep(cluster, `Create your copy in the new namespace ${code(namespace)}.`),
      {
        text: 'Wait until its Pods are ready.',
        command: rolloutCommand(cluster, refOf(copy)),
      },
    ],
    warnings: [
      ...placement,
      ...(missing.length > 0
        ? [`The copy also needs ${listOf(missing.map(code), 6)} in its namespace, which I could not read.`]
        : []),
    ],
    risks: [
      "The copy does not use the host's network and has no system priority, so that it fits beside the managed Pods.",
      ...copyRisks(intent),
    ],
    variables: { copy: name, copyNamespace: namespace },
  };
}

/** The person edited an agent's ConfigMap, so the copy is of the agent that reads it. */
async function configuredCopy(evidence: Evidence, { wanted }: Intent, namespace: string): Promise<Built> {
  const { cluster, reader, ref } = evidence;
  const agent = (await reader.list({ ...DAEMON_SET, namespace: ref.namespace })).items.find((each) =>
    configMapsOf(each).includes(ref.name),
  );
  if (agent) {
    return workloadCopy(
      { ...evidence, object: agent, ref: refOf(agent) },
      { action: 'edit', changes: [], wanted: agent },
      namespace,
      wanted,
    );
  }
  return {
    objects: [copyOf(wanted, ref.name, namespace)],
    steps: [
      applyStep(cluster, `Create your copy of the configuration in your own namespace, ${code(namespace)}.`),
      {
        text: 'Run a copy of the agent there that mounts it, and wait until that works. I could not see the agent, so it is not in the manifest.',
      },
    ],
    variables: { copy: ref.name, copyNamespace: namespace },
  };
}

/** A copy of a workload, or of the agent that reads a ConfigMap, in a namespace of its own with what it needs there. */
export async function copyInNewNamespace(
  evidence: Evidence,
  intent: Intent,
  wantedName: string,
  statePaths: string | undefined,
): Promise<Built> {
  const { cluster, ref, reader, fromFiles } = evidence;
  const name = await firstFree(reader, { ...NAMESPACE, name: wantedName });
  const copy = await (isWorkload(ref) ? workloadCopy : configuredCopy)(evidence, intent, name);
  if (!copy.objects) return copy;
  const objects = [{ apiVersion: 'v1', kind: 'Namespace', metadata: { name } }, ...copy.objects];
  const unseen = `I could not see whether the namespace ${code(name)} exists. If it does, use another name, since the undo deletes it.`;
  return {
    ...copy,
    objects: statePaths ? objects.map((object) => withOwnPositionFiles(object, statePaths, name)) : objects,
    undo: [deleteStep(cluster, `Delete your copy. This deletes the namespace ${code(name)} with all that is in it.`)],
    warnings: [...(copy.warnings ?? []), ...(fromFiles ? [unseen] : [])],
  };
}
