// The fixes that every tool with a source shares, as exact as the tool's own object in the cluster allows.

import { quote } from 'shlex';
import type { Draft, DraftStep, Intent } from '../diagnosis/enforcer.ts';
import type { Evidence } from '../diagnosis/evidence.ts';
import { nameFields } from '../diagnosis/names.ts';
import type { Change } from '../kube/diff.ts';
import { releaseOf } from '../kube/helm-release.ts';
import { describeRef, type JsonMap, type KubeObject, type ObjectRef, refOf } from '../kube/object.ts';
import { isUnder, isUnderAny, type Path } from '../kube/path.ts';
import { isReplicas } from '../kube/workload.ts';
import { code, listOf } from '../util/text.ts';
import { kubectlStep, objectWords } from './commands.ts';
import { kustomizePatch } from './kustomize-patch.ts';
import { otherSetterOf } from './overwriter.ts';
import {
  appendSteps,
  appendUnseen,
  fieldsOr,
  findInCheckout,
  guardedSteps,
  handOverRisks,
  patchFileStep,
  redoSteps,
} from './steps.ts';
import { chartValues, VALUES_FILE } from './values/guess.ts';

export interface ToolSource {
  /** Follows "in". */
  place: string;
  sources: string[];
  /** Those of any deploy by this tool. */
  risks?: string[];
  /** The tool's own object, such as an Application, where it could be read. */
  holder?: KubeObject;
  /** Where it could not: its name, and the flags under which a write to it lasts. */
  unseen?: { ref: ObjectRef; flags: string[] };
  /** The name of the chart that the holder installs. */
  chart?: string;
  /** Set for a Helm chart: where the holder may have values, the strongest first. */
  values?: Path[];
  /** Where the holder takes kustomize patches. */
  patches?: {
    list: Path;
    wrap?(entry: JsonMap): unknown;
    /** Holds `namePrefix` and `nameSuffix`. */
    names?: unknown;
    /** It deploys an object of this kind and name to another namespace too. */
    hasNamesake?: boolean;
  };
  /** The fixes that have the tool leave the fields alone. */
  ignore?: Draft[];
}

const PRUNING = 'Where pruning is on, the object is then deleted, with whatever it owns or stores.';
const IF_UNPRUNED = 'After the next deploy, delete the object if it is still there.';
/** Kustomize leaves out an object that gets this patch. */
const REMOVAL: Change[] = [{ path: ['$patch'], before: undefined, after: 'delete' }];
const COMMIT_UNDO = [{ text: 'Revert that commit.' }];

function checkStep({ cluster, ref }: Evidence, more = ''): DraftStep {
  const text = `After the next deploy, check the object.${more}`;
  return kubectlStep(cluster, text, 'get', ...objectWords(ref), '-o', 'yaml');
}

function valuesStep(evidence: Evidence, changes: Change[]): DraftStep[] {
  const found = chartValues(evidence, changes);
  if (!found) return [];
  const text = `To do it by hand, merge this into the values. ${found.basis} For a subchart, put it under the subchart's name.`;
  return [{ text, command: `printf '%s\\n' ${quote(JSON.stringify(found.values))} | tee ${VALUES_FILE}` }];
}

function changeSource(evidence: Evidence, { action, changes }: Intent, { place, sources, values }: ToolSource): Draft {
  const common = { supported: true, undo: COMMIT_UNDO, sources };
  if (action === 'delete') {
    const steps = [{ text: `Remove the object from ${place}.` }];
    return { ...common, title: 'Remove it from its source', steps, risks: [PRUNING] };
  }
  const steps = [
    { text: `Change ${fieldsOr(changes, 'the field')} in ${place}.` },
    ...findInCheckout(evidence, changes),
    // Last, so that the other steps are still shown where its values are masked.
    ...(values ? valuesStep : patchFileStep)(evidence, changes),
  ];
  return { ...common, title: 'Make the change at its source', steps };
}

async function setValues(evidence: Evidence, changes: Change[], tool: ToolSource): Promise<Draft[]> {
  const { holder, values = [], chart, sources } = tool;
  const place = values.at(-1);
  if (!holder || !place) return [];
  const { valuesBehind, valuesFor } = await import('./values/inline.ts');
  const [known, own = ''] = [chartValues(evidence, changes), releaseOf(evidence.object).chart];
  const inline = valuesBehind(evidence.object, changes, holder, values);
  const isNew = inline.length === 0 && known?.isKnown && chart;
  const found = isNew ? valuesFor(known, own === chart ? [] : [own], holder, place) : inline;
  if (found.length === 0) return [];
  const named = found.map(({ name, value }) => `${code(name)} to ${code(JSON.stringify(value))}`);
  const made = found.map(({ change }) => change);
  const { steps, undo, risks } = await guardedSteps(evidence, holder, made, `set the Helm value ${listOf(named, 10)}`);
  const doubt = isNew
    ? `${known.basis} I have not seen your version.`
    : "I chose the value because its name and today's setting match the field. I have not seen the chart, so it may set other objects too, or not this one.";
  const title = `Change the values of ${describeRef(refOf(holder))}`;
  return [{ title, supported: true, steps: [...steps, checkStep(evidence)], undo, risks: [doubt, ...risks], sources }];
}

async function addPatch(
  evidence: Evidence,
  changes: Change[],
  { holder, unseen, patches, sources, values }: ToolSource,
): Promise<Draft[]> {
  const built = patches && kustomizePatch(evidence.object, changes, patches.names);
  // Flux would take `${` for a variable.
  if (!built || patches.hasNamesake || built.patch.includes('${')) return [];
  const { isByPosition, ...entry } = built;
  const addition = { list: patches.list, item: patches.wrap?.(entry) ?? entry };
  const added = holder
    ? await appendSteps(evidence, holder, [addition], 'Add the patch. The others stay.')
    : unseen && appendUnseen(evidence, unseen.ref, [addition], ...unseen.flags);
  if (!added) return [];
  const { steps, undo, risks } = added;
  const overridden =
    ' If it has not changed, the `images`, `replicas`, `namePrefix` or `nameSuffix` of `kustomization.yaml` is in the way. Then undo this, and make the change there.';
  const byPosition =
    'The patch goes by position in a list. If the source has another order, now or later, nothing is deployed until you correct the patch.';
  return [
    {
      title: `Add a patch to ${holder ? describeRef(refOf(holder)) : 'what deploys it'}`,
      supported: true,
      steps: [...steps, checkStep(evidence, values ? '' : overridden)],
      undo,
      risks: [
        ...(isByPosition ? [byPosition] : []),
        ...(holder ? [] : ['If it deploys an object of this kind and name to another namespace, that is patched too.']),
        `Later changes to ${changes === REMOVAL ? 'it' : nameFields(changes)} in the source no longer reach the cluster.`,
        ...risks,
      ],
      sources,
    },
  ];
}

async function handOver(evidence: Evidence, changes: Change[], setter: string, tool: ToolSource): Promise<Draft[]> {
  const { place, sources, ignore = [] } = tool;
  const [fields, risks] = [nameFields(changes), handOverRisks(changes)];
  const removals = changes.map((change) => ({ ...change, after: undefined }));
  const patched = (await addPatch(evidence, removals, tool)).map((draft) => ({
    ...draft,
    title: `Patch ${fields} out of what is deployed, and leave it to ${setter}`,
    steps: [...draft.steps, ...redoSteps(evidence, changes)],
    risks: [...risks, ...(draft.risks ?? [])],
  }));
  const steps = [
    { text: `Take ${fields} out of what is deployed. It comes from ${place}.` },
    ...(tool.values ? [] : patchFileStep(evidence, removals)),
    ...redoSteps(evidence, changes.filter(isDeclaredSwitch), ...(tool.unseen?.flags ?? [])),
  ];
  const title = `Take ${fields} out of the source, and leave it to ${setter}`;
  return [...ignore, ...patched, { title, supported: true, steps, undo: COMMIT_UNDO, risks, sources }];
}

/** People flip these for a while, which a value in the source forbids. */
function isDeclaredSwitch({ path, before }: Change): boolean {
  return before === false && isUnderAny(path, ['spec.suspend', 'spec.paused']);
}

/** A field that something else sets is handed over, since any value in the source would fight it. */
async function ordered(evidence: Evidence, intent: Intent, tool: ToolSource): Promise<Draft[]> {
  const { action, changes } = intent;
  const inSource = changeSource(evidence, intent, tool);
  if (action === 'delete') {
    const remove = kubectlStep(evidence.cluster, IF_UNPRUNED, 'delete', ...objectWords(evidence.ref));
    const patched = (await addPatch(evidence, REMOVAL, tool)).map(({ steps, risks = [], ...draft }) => ({
      ...draft,
      title: 'Patch it out of what is deployed',
      steps: [...steps.slice(0, -1), remove],
      risks: [PRUNING, ...risks],
    }));
    return [...patched, inSource];
  }
  if (action !== 'edit' || changes.length === 0) return [inSource];
  // Someone who switches an Application's syncing wants that switch in their own hands.
  if (changes.every(({ path }) => isUnder(path, 'spec.syncPolicy.automated')))
    return [...(tool.ignore ?? []), inSource];
  if (!tool.values && changes.every(isDeclaredSwitch))
    return [...(await handOver(evidence, changes, 'whoever switches it', { ...tool, patches: undefined })), inSource];
  const setter = await otherSetterOf(evidence, changes);
  if (setter) return handOver(evidence, changes, setter, tool);
  // A count of zero is nearly always for a night or for maintenance.
  if (changes.every(({ path, after }) => isReplicas(path) && after === 0))
    return [...(await handOver(evidence, changes, 'whoever scales it', tool)), inSource];
  const [values, patch] = await Promise.all([setValues(evidence, changes, tool), addPatch(evidence, changes, tool)]);
  // A patch on an image would hold back every later release.
  const isImage = changes.some(({ path }) => path.at(-1) === 'image');
  // A holder that was not seen may itself come from Git, so a source that takes the change is the surer place.
  const isSurer = !tool.holder && (!tool.values || chartValues(evidence, changes)?.isKnown);
  return [...values, ...(isImage || isSurer ? [inSource, ...patch] : [...patch, inSource]), ...(tool.ignore ?? [])];
}

/** Best first. */
export async function sourceFixes(evidence: Evidence, intent: Intent, tool: ToolSource): Promise<Draft[]> {
  // A Secret's values never go into another object.
  const drafts = await ordered(evidence, evidence.ref.kind === 'Secret' ? { ...intent, changes: [] } : intent, tool);
  return drafts.map((draft) => ({ ...draft, risks: [...(tool.risks ?? []), ...(draft.risks ?? [])] }));
}
