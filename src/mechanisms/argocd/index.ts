import type { Circumstances, Enforcer, Verdict } from '../../diagnosis/enforcer.ts';
import type { Evidence } from '../../diagnosis/evidence.ts';
import type { Change } from '../../kube/diff.ts';
import { describeRef, LAST_APPLIED_PATH, refOf } from '../../kube/object.ts';
import { lastApplied, managersOf, ownersOf } from '../../kube/ownership.ts';
import type { Path } from '../../kube/path.ts';
import { isAppliedBy, isPeoplesTool } from '../../kube/writers.ts';
import { code } from '../../util/text.ts';
import { type Declarer, declarationOf, judgeDeclared } from '../common/declared.ts';
import { unlessIgnored } from '../common/ignore-rules.ts';
import { deferring, sourceEnforcer } from '../common/source-tool.ts';
import type { Mechanism } from '../mechanism.ts';
import { hasSyncOption, isArgoManager, isAutomatic, lists, type Tracking, trackingOf } from './application.ts';
import { type IgnoreRules, ignoreRulesOf, ignoring, missedRule } from './ignoring.ts';
import { argoRemedies, RESPECT } from './remedies.ts';

function declarerOf({ object }: Evidence): Declarer {
  // A person's `kubectl apply` puts their own file there, until the next sync.
  const isTheirs = managersOf(ownersOf(object, LAST_APPLIED_PATH)).some(isPeoplesTool);
  return {
    source: 'the manifest in Git',
    writesAs: isArgoManager,
    manifest: isTheirs ? undefined : lastApplied(object),
  };
}

function judgeUndeclared(
  { object }: Evidence,
  { application }: Tracking,
  { before }: Change,
  { via, lost }: Circumstances,
): Verdict | undefined {
  const options = object.metadata.annotations?.['argocd.argoproj.io/sync-options'] ?? '';
  if (hasSyncOption(application, 'Replace=true') || options.includes('Replace=true')) {
    return { outcome: 'reverts', assumed: true, reason: 'With `Replace=true`, each sync replaces the whole object.' };
  }
  const reason =
    'Git does not set this field, but `kubectl apply` adds it to the last-applied annotation. Argo CD then takes it for a field that Git has dropped, and removes it.';
  if (isAppliedBy(object, isArgoManager)) return undefined;
  if (via === 'apply') return { outcome: 'reverts', reason };
  return lost && !via && before === undefined ? { outcome: 'unsure', reason } : undefined;
}

function judge(
  evidence: Evidence,
  tracking: Tracking,
  rules: IgnoreRules,
  change: Change,
  how: Circumstances,
): Verdict {
  const { application } = tracking;
  const declarer = declarerOf(evidence);
  const ignored = ignoring(evidence, rules, change.path);
  if (ignored === 'yes' && hasSyncOption(application, RESPECT)) {
    return { outcome: 'keeps', reason: `Argo CD is set to ignore this field, with ${code(RESPECT)}.` };
  }
  const isUndeclared = declarationOf(evidence, declarer, change.path) === 'undeclared';
  const verdict =
    (isUndeclared && judgeUndeclared(evidence, tracking, change, how)) ||
    judgeDeclared(evidence, declarer, change, how);
  if (verdict.outcome !== 'reverts') return verdict;
  if (ignored === 'yes') {
    return {
      ...verdict,
      reason: `\`ignoreDifferences\` hides this field from the diff, but without ${code(RESPECT)} every sync still overwrites it.`,
    };
  }
  if (ignored === 'maybe' && !how.lost) {
    return { outcome: 'unsure', reason: `${verdict.reason} An \`ignoreDifferences\` entry may cover it.` };
  }
  const miss = missedRule(evidence, application, rules, change.path);
  if (miss || how.lost) return { ...verdict, reason: miss ?? verdict.reason };
  if (!application) return unlessIgnored(verdict, 'Application');
  // Without that option, a sync overwrites the field whatever `argocd-cm` says.
  const unread = `${verdict.reason} I could not read \`argocd-cm\`, where an ignore rule may cover it.`;
  return rules.isPartial && hasSyncOption(application, RESPECT) ? { outcome: 'unsure', reason: unread } : verdict;
}

function describePolicy({ application, name }: Tracking): string {
  if (!application)
    return `I could not see ${name ? `Application ${code(name)}` : 'its Application'}, which may be in another cluster.`;
  const policy = isAutomatic(application, 'selfHeal')
    ? '`selfHeal` on'
    : 'no `selfHeal`, so a change lasts until the next sync';
  return `${describeRef(refOf(application))} has ${policy}.`;
}

function pace({ application }: Tracking): Pick<Enforcer, 'timing' | 'trigger'> {
  if (!application)
    return { timing: 'within seconds if self-heal is on, and otherwise at the next sync', trigger: 'reconcile' };
  return isAutomatic(application, 'selfHeal')
    ? { timing: 'within seconds to minutes', trigger: 'reconcile' }
    : { timing: 'at the next sync', trigger: 'deploy' };
}

async function find(evidence: Evidence): Promise<Enforcer[]> {
  const tracking = await trackingOf(evidence);
  if (!tracking) return [];
  const { application, name, signs, isWeak } = tracking;
  const rules = await ignoreRulesOf(evidence, application);
  const isSpared = (path: Path): boolean =>
    hasSyncOption(application, RESPECT) && ignoring(evidence, rules, path) === 'yes';
  const isPruned = isAutomatic(application, 'prune') && !lists(application, evidence.ref);
  const enforcer = sourceEnforcer(evidence, {
    cause: 'argocd',
    deploysFrom: 'git',
    deployer: application,
    name: name ? `Argo CD (Application ${code(name)})` : 'Argo CD',
    ...pace(tracking),
    confidence: isWeak ? 'possible' : 'inferred',
    evidence: [...signs, describePolicy(tracking)],
    declarer: declarerOf(evidence),
    ignores: isSpared,
    judge: (change, how) => judge(evidence, tracking, rules, change, how),
    judgeCreation: ({ lost }) =>
      isPruned
        ? {
            outcome: lost ? 'reverts' : 'unsure',
            reason: 'The Application prunes objects that have its tracking label or annotation and are not in Git.',
          }
        : undefined,
    remedies: (intent) => argoRemedies(evidence, tracking, rules, intent),
  });
  return deferring(enforcer, (path) => ignoring(evidence, rules, path) === 'yes', 'at the next sync');
}

/** Argo CD syncs an object from Git: at once with self-heal, and otherwise at the next sync. */
export const argocd: Mechanism = {
  id: 'argocd',
  find,
  reads: { namespaced: { 'argoproj.io': ['applications', 'applicationsets', 'rollouts'] } },
  annotations: [
    /argocd\.argoproj\.io\/(?:tracking-id|instance|installation-id|sync-options|sync-wave|compare-options|hook|skip-reconcile)/,
  ],
};
