import type { Draft, DraftStep } from '../../diagnosis/enforcer.ts';
import type { ClusterInfo, Evidence } from '../../diagnosis/evidence.ts';
import type { Change } from '../../kube/diff.ts';
import type { ObjectRef } from '../../kube/object.ts';
import { type Path, parsePath, valueAt } from '../../kube/path.ts';
import { kubectl } from '../../remedy/commands.ts';
import { redoSteps, switchSteps } from '../../remedy/steps.ts';
import { isCustom, namedBy, type Owner, objectOf } from './chain.ts';

/** `pause` and `suspend` are left out: for many operators they stop the Pods. */
const PAUSES = Object.entries({
  paused: true,
  unmanaged: true,
  managementState: 'Unmanaged',
  pauseReconciliation: true,
  reconciliationPaused: true,
  suspendReconciliation: true,
});

interface Pause extends Owner {
  path: string[];
  value: unknown;
  isSet: boolean;
  /** Empty where only the field's name speaks for it. */
  sources: string[];
}

export function explainStep(cluster: ClusterInfo, { kind }: ObjectRef, path: Path, text: string): DraftStep {
  const field = [kind.toLowerCase().replace(/^-+/, ''), ...path.filter((step) => typeof step === 'string')].join('.');
  return { text, command: kubectl(cluster, 'explain', field) };
}

/** The operator's own switch, from its rule or, with `inSchema`, from the fields that the owner may have. */
export async function pauseOf(evidence: Evidence, owner: Owner, inSchema = false): Promise<Pause | undefined> {
  const rule = evidence.rules.find(({ operator }) => operator?.pause !== undefined);
  const known = rule?.operator?.pause;
  if (known === false || !isCustom(owner.ref)) return undefined;
  const holder = (known && (await namedBy(evidence, evidence.object, (operator) => operator.owner))) || owner;
  const fields = (!known && inSchema && (await evidence.reader.schema(owner.ref))?.fields?.spec?.fields) || {};
  const [name, guess] =
    PAUSES.find(([each]) => each in fields || valueAt(owner.object, ['spec', each]) !== undefined) ?? [];
  const path = known ? [...parsePath(known.field)] : name && ['spec', name];
  const value = known?.value ?? guess;
  return path
    ? { ...holder, path, value, isSet: valueAt(holder.object, path) === value, sources: rule?.sources ?? [] }
    : undefined;
}

export async function pauseRemedy(evidence: Evidence, owner: Owner, changes: Change[]): Promise<Draft[]> {
  const pause = await pauseOf(evidence, owner, true);
  if (!pause || pause.isSet || (!pause.object && pause.sources.length === 0)) return [];
  const { ref, path, value, sources } = pause;
  const { steps, undo } = await switchSteps(evidence, objectOf(pause), path, value, 'Pause its operator.');
  const read = explainStep(
    evidence.cluster,
    ref,
    path,
    'I chose this field by its name alone, so first read what it does.',
  );
  return [
    {
      title: `Pause ${ref.kind} ${ref.name} for a while`,
      supported: true,
      rank: 'last',
      steps: [...(sources.length > 0 ? [] : [read]), ...steps, ...redoSteps(evidence, changes)],
      undo,
      risks: [
        'While it is paused the operator repairs and updates nothing here. Your change is undone when the pause ends.',
      ],
      sources,
    },
  ];
}
