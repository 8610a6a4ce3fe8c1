import { neighboursOf } from '../../diagnosis/autoscaler.ts';
import type { Intent } from '../../diagnosis/enforcer.ts';
import type { Evidence } from '../../diagnosis/evidence.ts';
import { diff } from '../../kube/diff.ts';
import { type KubeObject, refOf } from '../../kube/object.ts';
import { startsWith, withValues } from '../../kube/path.ts';
import { hasLabels } from '../../kube/query.ts';
import { POD_TEMPLATE, selectorLabels } from '../../kube/workload.ts';
import { code } from '../../util/text.ts';
import { kubectl, objectWords, patchCommand, reversed, rolloutCommand } from '../commands.ts';
import { COPY_LABEL, imageRisks } from '../copy.ts';
import { placementRisks } from '../placement.ts';
import type { Built } from './built.ts';

/** A replacement that an earlier answer led to. */
export async function findReplacement(evidence: Evidence): Promise<KubeObject | undefined> {
  const selected = selectorLabels(evidence.object);
  return (await neighboursOf(evidence)).items.find((other) => {
    const labels = selectorLabels(other);
    return COPY_LABEL in labels && Object.keys(selected).length > 0 && hasLabels(labels, selected);
  });
}

/** Once a replacement takes all the traffic, changes belong on it. A second one would share that traffic with it. */
export async function changeReplacement(evidence: Evidence, intent: Intent, copy: KubeObject): Promise<Built> {
  const { cluster, schema } = evidence;
  const { name } = copy.metadata;
  const words = objectWords(refOf(copy));
  const asked = intent.changes.filter(({ path }) => startsWith(path, POD_TEMPLATE));
  const wanted = withValues(copy, asked);
  const changes = diff(copy, wanted, schema);
  const stands = `${code(name)} has taken over, and the managed Deployment is scaled to zero.`;
  const title = `Make the change on your copy, ${name}`;
  if (asked.length === 0) {
    const edit = { text: `${stands} Edit the copy, and your file of it.`, command: kubectl(cluster, 'edit', ...words) };
    return { alone: true, title, steps: [edit] };
  }
  if (changes.length === 0) {
    const look = { text: `${stands} Check that it is ready.`, command: kubectl(cluster, 'get', ...words) };
    return { alone: true, title: `Nothing more to do: your copy, ${name}, has the change`, steps: [look] };
  }
  return {
    alone: true,
    title,
    steps: [
      {
        text: `${stands} Patch the copy, which replaces its Pods one after another, and make the same change in your file of it.`,
        command: patchCommand(cluster, copy, changes),
      },
      {
        text: 'Wait until its Pods are ready. If this fails, undo.',
        command: rolloutCommand(cluster, refOf(copy)),
      },
    ],
    undo: [{ text: 'Remove the change.', command: patchCommand(cluster, wanted, reversed(changes)) }],
    risks: [...(await placementRisks(evidence, wanted)), ...imageRisks({ ...intent, changes })],
  };
}
