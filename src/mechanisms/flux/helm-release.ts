import type { Draft, Enforcer, Intent } from '../../diagnosis/enforcer.ts';
import type { Evidence } from '../../diagnosis/evidence.ts';
import { describeRef, labelsAndAnnotations } from '../../kube/object.ts';
import { listAt, textAt } from '../../kube/path.ts';
import { sourceFixes } from '../../remedy/source-fixes.ts';
import { type Declarer, judgeDeclared } from '../common/declared.ts';
import { deferring, sourceEnforcer } from '../common/source-tool.ts';
import type { Mechanism } from '../mechanism.ts';
import { ignoring } from './ignoring.ts';
import {
  holderOf,
  ignoreFields,
  type Reconciler,
  reconcilerOf,
  suspend,
  whileSuspended,
  withIgnoreRules,
} from './reconciler.ts';

const FLUX_HELM = 'helm.toolkit.fluxcd.io';
const MANAGER = 'helm-controller';
const IGNORE = ['spec', 'driftDetection', 'ignore'];
const DECLARER: Declarer = { source: 'the chart', writesAs: (manager) => manager === MANAGER };

function correctsDrift({ object }: Evidence, release: Reconciler): boolean {
  const isExempt = labelsAndAnnotations(object)[`${FLUX_HELM}/driftDetection`] === 'disabled';
  return textAt(release.object, 'spec', 'driftDetection', 'mode') === 'enabled' && !isExempt;
}

async function remedies(evidence: Evidence, release: Reconciler, intent: Intent): Promise<Draft[]> {
  const { object: holder, ref } = release;
  const isCorrecting = intent.action === 'edit' && holder !== undefined && correctsDrift(evidence, release);
  const isCorrected = intent.changes.some(({ path }) => ignoring(evidence, listAt(holder, ...IGNORE), path) !== 'yes');
  const inSource = await sourceFixes(evidence, intent, {
    ...holderOf(release),
    place: `the \`spec.values\` of ${describeRef(ref)}, or in its \`spec.postRenderers\` if the chart has no such value`,
    chart: textAt(holder, 'spec', 'chart', 'spec', 'chart')?.split('/').at(-1),
    values: [['spec', 'values']],
    patches: { list: ['spec', 'postRenderers'], wrap: (entry) => ({ kustomize: { patches: [entry] } }) },
    ignore: isCorrecting && isCorrected ? [await ignoreFields(evidence, holder, IGNORE, intent)] : [],
  });
  const isPausable = isCorrecting && (isCorrected || intent.changes.length === 0);
  return isPausable ? [...inSource, ...(await suspend(evidence, release, intent))] : inSource;
}

async function find(evidence: Evidence): Promise<Enforcer[]> {
  const release = await reconcilerOf(evidence, FLUX_HELM, 'HelmRelease', MANAGER);
  if (!release) return [];
  const { isSuspended } = release;
  const corrects = correctsDrift(evidence, release);
  const rules = corrects ? listAt(release.object, ...IGNORE) : [];
  const upgrade = 'at the next upgrade of the release';
  const policy = corrects
    ? 'Its `driftDetection` is enabled.'
    : 'Its `driftDetection` does not correct this, so a change lasts until the next upgrade.';
  const enforcer = sourceEnforcer(evidence, {
    cause: 'flux',
    deploysFrom: 'git',
    deployer: release.object,
    name: release.name,
    timing: corrects ? release.interval : `${upgrade}${release.object ? '' : ', or sooner with drift detection'}`,
    trigger: corrects ? 'reconcile' : 'deploy',
    confidence: 'inferred',
    evidence: [...release.signs, ...(release.object && !isSuspended ? [policy] : [])],
    outranks: ['helm'],
    declarer: DECLARER,
    ...whileSuspended(release),
    judge: (change, how) =>
      withIgnoreRules(evidence, rules, change.path, judgeDeclared(evidence, DECLARER, change, how), how),
    remedies: (intent) => remedies(evidence, release, intent),
  });
  return deferring(enforcer, (path) => ignoring(evidence, rules, path) === 'yes', upgrade);
}

/** Between upgrades, Flux restores a release's objects only where drift detection is enabled. */
export const fluxHelmRelease: Mechanism = {
  id: 'flux',
  find,
  reads: { namespaced: { [FLUX_HELM]: ['helmreleases'] } },
  annotations: [/helm\.toolkit\.fluxcd\.io\/driftDetection/],
};
