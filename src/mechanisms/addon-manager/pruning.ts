import type { Circumstances, Draft, Verdict } from '../../diagnosis/enforcer.ts';
import type { Evidence } from '../../diagnosis/evidence.ts';
import { LEGACY_LABEL, MODE_LABEL } from '../../kube/addon-labels.ts';
import { CONFIG_MAP, DAEMON_SET, DEPLOYMENT, SYSTEM_NAMESPACE } from '../../kube/kinds.ts';
import { withValue } from '../../kube/path.ts';
import { asManifest } from '../../remedy/amend.ts';
import { applyStep, deleteStep } from '../../remedy/commands.ts';
import { code } from '../../util/text.ts';
import type { Addon } from './identify.ts';

const CAUSE = 'addon-manager-prune';

/** The open-source manager's list. GKE's own is not public. */
const PRUNED_KINDS = new Set(
  'ConfigMap Endpoints Namespace PersistentVolumeClaim PersistentVolume Pod ReplicationController Secret Service Job CronJob DaemonSet Deployment ReplicaSet StatefulSet Ingress'.split(
    ' ',
  ),
);

/** Pruning visits only the namespaces in which the manager applies something. `undefined`: that cannot be seen. */
export async function isPrunedNamespace({ ref, reader }: Evidence): Promise<boolean | undefined> {
  const { name, namespace = SYSTEM_NAMESPACE } = ref;
  const kinds = [DEPLOYMENT, DAEMON_SET, CONFIG_MAP];
  const labels = { [MODE_LABEL]: 'Reconcile' };
  const lists = await Promise.all(
    kinds.map((kind) => reader.list({ ...kind, namespace, labels, metadataOnly: true, limit: 2 })),
  );
  if (lists.some(({ items }) => items.some(({ metadata }) => metadata.name !== name))) return true;
  if (lists.every(({ missing }) => missing === 'absent')) return false;
  return namespace === SYSTEM_NAMESPACE ? true : undefined;
}

export function judgePruning(
  evidence: Evidence,
  { mode }: Addon,
  visited: boolean | undefined,
  { via, lost }: Circumstances,
): Verdict {
  if (mode !== 'Reconcile') return { outcome: 'keeps', reason: `Objects in mode ${code(mode)} are not pruned.` };
  if (visited === false)
    return {
      outcome: 'keeps',
      reason: 'The addon manager deletes objects only in namespaces that have addons, and this one has none.',
    };
  const reason = 'The addon manager deletes any object that has its labels and is not in its own files.';
  const doubt = [
    visited === undefined && 'It does so only in namespaces that have addons, and I cannot see whether this one does.',
    !PRUNED_KINDS.has(evidence.ref.kind) &&
      "The open-source addon manager does not delete objects of this kind. Whether GKE's does is not public.",
    !lost &&
      via !== 'apply' &&
      'The open-source addon manager deletes only objects that were made with `kubectl apply`. Whether that is true on GKE is not public.',
  ].find(Boolean);
  const path = ['metadata', 'labels', evidence.object.metadata.labels?.[MODE_LABEL] ? MODE_LABEL : LEGACY_LABEL];
  return { outcome: doubt ? 'unsure' : 'reverts', cause: CAUSE, path, reason: doubt ? `${reason} ${doubt}` : reason };
}

export function unlabelled({ object, cluster }: Evidence): Draft {
  const labels = [MODE_LABEL, LEGACY_LABEL];
  return {
    title: 'Remove the addon labels from your manifest',
    supported: true,
    rank: 'first',
    objects: [
      labels.reduce((rest, label) => withValue(rest, ['metadata', 'labels', label], undefined), asManifest(object)),
    ],
    steps: [
      { text: `Take ${code(MODE_LABEL)} and ${code(LEGACY_LABEL)} out of your own files, for every object in them.` },
      applyStep(cluster, 'Apply it again without them.'),
    ],
    undo: [deleteStep(cluster, 'Delete it.')],
    sources: ['https://github.com/kubernetes/ingress-gce/issues/474'],
  };
}
