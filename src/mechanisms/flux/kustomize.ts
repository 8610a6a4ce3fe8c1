import type { Circumstances, Draft, Enforcer, Intent, Verdict } from '../../diagnosis/enforcer.ts';
import type { Evidence } from '../../diagnosis/evidence.ts';
import type { Change } from '../../kube/diff.ts';
import { describeRef, type KubeObject, labelsAndAnnotations } from '../../kube/object.ts';
import { listAt, textAt } from '../../kube/path.ts';
import { isReplicas } from '../../kube/workload.ts';
import { patchCommand, reversed } from '../../remedy/commands.ts';
import { sourceFixes } from '../../remedy/source-fixes.ts';
import { redoSteps } from '../../remedy/steps.ts';
import { code } from '../../util/text.ts';
import { type Declarer, declarationOf, judgeDeclared } from '../common/declared.ts';
import { unlessIgnored } from '../common/ignore-rules.ts';
import { sourceEnforcer } from '../common/source-tool.ts';
import type { Mechanism } from '../mechanism.ts';
import { ignoring, missedRule } from './ignoring.ts';
import {
  holderOf,
  ignoreFields,
  type Reconciler,
  reconcilerOf,
  SPARED_BY_FLUX,
  SPARED_MANAGER,
  sourcesFor,
  suspend,
  whileSuspended,
  withIgnoreRules,
} from './reconciler.ts';

const FLUX_KUSTOMIZE = 'kustomize.toolkit.fluxcd.io';
const MANAGER = 'kustomize-controller';
const SOURCES = sourcesFor('Kustomization');
const IGNORE = ['spec', 'ignore'];
const RECONCILE = `${FLUX_KUSTOMIZE}/reconcile`;
const SSA = `${FLUX_KUSTOMIZE}/ssa`;
const DECLARER: Declarer = { source: 'the manifest in Git', writesAs: (manager) => manager === MANAGER };

function setting(object: KubeObject, key: string): string | undefined {
  return labelsAndAnnotations(object)[key]?.toLowerCase();
}

function whySkipped({ object }: Evidence): string | undefined {
  const policy = setting(object, SSA);
  if (setting(object, RECONCILE) === 'disabled') return `It has ${code(`${RECONCILE}: disabled`)}, so Flux skips it.`;
  return policy === 'ignore' || policy === 'ifnotpresent'
    ? `Its ${code(SSA)} policy keeps Flux from updating it.`
    : undefined;
}

function isAddition(evidence: Evidence, { path, before }: Change): boolean {
  const declaration = declarationOf(evidence, DECLARER, path);
  return declaration === 'undeclared' || (declaration === 'unknown' && before === undefined);
}

function judge(evidence: Evidence, rules: unknown[], change: Change, how: Circumstances): Verdict {
  if (ignoring(evidence, rules, change.path) === 'yes') {
    return { outcome: 'keeps', reason: 'The Kustomization ignores this field.' };
  }
  // A count is set through `scale`, which Flux does not clean up after; and removing a field never leaves a value.
  const isSpared =
    setting(evidence.object, SSA) === 'merge' ||
    isReplicas(change.path) ||
    change.after === undefined ||
    (how.lost && change.before !== undefined);
  if (isSpared || !isAddition(evidence, change)) return judgeDeclared(evidence, DECLARER, change, how);
  return {
    outcome: 'reverts',
    assumed: true,
    reason: 'Flux removes fields that were added with kubectl, even those that Git does not set.',
  };
}

async function placeInGit({ reader }: Evidence, { object, ref }: Reconciler): Promise<string> {
  const source = (field: string): string | undefined => textAt(object, 'spec', 'sourceRef', field);
  const [kind, name] = [source('kind'), source('name')];
  if (!kind || !name) return `the Git repository of ${describeRef(ref)}, which \`flux trace\` shows`;
  const sourceRef = { group: 'source.toolkit.fluxcd.io', kind, name, namespace: source('namespace') ?? ref.namespace };
  const url = textAt((await reader.get(sourceRef)).object, 'spec', 'url');
  return `${code(textAt(object, 'spec', 'path') ?? './')} of ${describeRef(sourceRef)}${url ? ` (${code(url)})` : ''}`;
}

function addUnderSparedName(evidence: Evidence, { changes }: Intent): Draft[] {
  if (changes.length === 0 || !changes.every((change) => isAddition(evidence, change))) return [];
  const { cluster, object } = evidence;
  return [
    {
      title: 'Write it under the field manager that Flux leaves alone',
      supported: true,
      steps: [
        { text: `Add ${code(SPARED_BY_FLUX)} to your kubectl command. That works for \`rollout restart\` too.` },
        ...redoSteps(evidence, changes, SPARED_BY_FLUX),
      ],
      undo: [{ text: 'Remove the field.', command: patchCommand(cluster, object, reversed(changes)) }],
      risks: ['The field is not in Git, so it is lost if the object is created again.'],
      sources: SOURCES,
    },
  ];
}

/** A Kustomization that applies itself, as the one from `flux bootstrap` does, would undo a patch to itself. */
function appliesItself({ object, ref }: Reconciler): boolean {
  const label = (key: string): string | undefined =>
    object ? object.metadata.labels?.[`${FLUX_KUSTOMIZE}/${key}`] : 'flux-system';
  return label('name') === ref.name && label('namespace') === ref.namespace;
}

async function remedies(evidence: Evidence, reconciler: Reconciler, intent: Intent): Promise<Draft[]> {
  const { object: holder } = reconciler;
  const { name, group, kind } = evidence.ref;
  const hasNamesake = inventoryOf(reconciler).filter((id) => id?.endsWith(`_${name}_${group}_${kind}`)).length > 1;
  const patches = { list: ['spec', 'patches'], names: holder?.spec, hasNamesake };
  const place = await placeInGit(evidence, reconciler);
  const tool = { ...holderOf(reconciler), place };
  const inGit = await sourceFixes(evidence, intent, appliesItself(reconciler) ? tool : { ...tool, patches });
  if (intent.action !== 'edit') return inGit;
  // Older versions of Flux drop `spec.ignore`, so it is offered only to someone who uses it.
  const isMissed = holder && intent.changes.some(({ path }) => missedRule(evidence, listAt(holder, ...IGNORE), path));
  return [
    ...addUnderSparedName(evidence, intent),
    ...inGit,
    ...(isMissed ? [await ignoreFields(evidence, holder, IGNORE, intent)] : []),
    ...(await suspend(evidence, reconciler, intent)),
  ];
}

function inventoryOf({ object }: Reconciler): (string | undefined)[] {
  return listAt(object, 'status', 'inventory', 'entries').map((entry) => textAt(entry, 'id'));
}

/** A copy keeps the labels, but is not in the Kustomization's inventory. */
function isCopy({ ref }: Evidence, reconciler: Reconciler): boolean {
  const ids = inventoryOf(reconciler);
  return (
    ids.length > 0 &&
    !ids.includes([ref.namespace ?? '', ref.name.replaceAll(':', '__'), ref.group, ref.kind].join('_'))
  );
}

async function find(evidence: Evidence): Promise<Enforcer[]> {
  const reconciler = await reconcilerOf(evidence, FLUX_KUSTOMIZE, 'Kustomization', MANAGER);
  if (!reconciler || isCopy(evidence, reconciler)) return [];
  const rules = listAt(reconciler.object, ...IGNORE);
  const enforcer = sourceEnforcer(evidence, {
    cause: 'flux',
    deploysFrom: 'git',
    deployer: reconciler.object,
    name: reconciler.name,
    timing: reconciler.interval,
    trigger: 'reconcile',
    confidence: 'inferred',
    evidence: reconciler.signs,
    outranks: ['helm'],
    sparedManager: SPARED_MANAGER,
    declarer: DECLARER,
    paused: whySkipped(evidence),
    ...whileSuspended(reconciler),
    ignores: (path) => ignoring(evidence, rules, path) === 'yes',
    judge(change, how) {
      const verdict = withIgnoreRules(evidence, rules, change.path, judge(evidence, rules, change, how), how);
      const isOpen = !reconciler.object && !how.lost && verdict.outcome === 'reverts';
      return isOpen ? unlessIgnored(verdict, 'Kustomization') : verdict;
    },
    remedies: (intent) => remedies(evidence, reconciler, intent),
  });
  return [enforcer];
}

export const fluxKustomization: Mechanism = {
  id: 'flux',
  find,
  reads: {
    namespaced: {
      [FLUX_KUSTOMIZE]: ['kustomizations'],
      'source.toolkit.fluxcd.io': ['buckets', 'externalartifacts', 'gitrepositories', 'ocirepositories'],
    },
  },
  annotations: [/kustomize\.toolkit\.fluxcd\.io\/(?:reconcile|prune|ssa|force)|reconcile\.fluxcd\.io\/requestedAt/],
};
