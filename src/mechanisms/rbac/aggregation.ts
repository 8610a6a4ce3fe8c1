import type { Draft, Enforcer, Intent } from '../../diagnosis/enforcer.ts';
import type { Evidence } from '../../diagnosis/evidence.ts';
import { RBAC_GROUP } from '../../kube/kinds.ts';
import type { KubeObject } from '../../kube/object.ts';
import { listAt, mapAt } from '../../kube/path.ts';
import { matchesSelector } from '../../kube/selector.ts';
import { deleteStep, kubectl, MANIFEST_FILE } from '../../remedy/commands.ts';
import { code, listOf } from '../../util/text.ts';
import type { Mechanism } from '../mechanism.ts';
import { rulesBeyond, SOURCES } from './rules.ts';

function selectorsOf(role: KubeObject): unknown[] {
  return listAt(role, 'aggregationRule', 'clusterRoleSelectors');
}

export function isAggregated(role: KubeObject): boolean {
  return role.kind === 'ClusterRole' && selectorsOf(role).length > 0;
}

function ownRole(
  { cluster, object }: Evidence,
  metadata: KubeObject['metadata'],
  rules: unknown[],
): Omit<Draft, 'title'> {
  return {
    supported: true,
    objects: [{ apiVersion: object.apiVersion, kind: object.kind, metadata, rules }],
    // `create` refuses to overwrite a role of the same name.
    steps: [{ text: 'Create the role.', command: kubectl(cluster, 'create', '-f', MANIFEST_FILE) }],
    undo: [deleteStep(cluster, 'Delete the role.')],
    sources: SOURCES,
  };
}

function contribute(evidence: Evidence, rules: unknown[]): Draft {
  const { object, ref } = evidence;
  const title = `Add the rules through a ClusterRole that ${ref.name} aggregates`;
  const labels = selectorsOf(object)
    .map((selector) => ({ selector, labels: mapAt(selector, 'matchLabels') as Record<string, string> }))
    .find((each) => matchesSelector(each.selector, each.labels))?.labels;
  if (!labels || rules.length === 0) {
    const text =
      'Put the rules in a ClusterRole of your own, with labels that `aggregationRule.clusterRoleSelectors` matches.';
    return { title, supported: true, steps: [{ text }], sources: SOURCES };
  }
  return {
    title,
    ...ownRole(evidence, { name: `${ref.name}-additions`, labels }, rules),
    risks: [`Everyone who is bound to ${code(ref.name)}, or to a role that aggregates it, gains these rights.`],
  };
}

async function narrowerCopy(evidence: Evidence, removed: unknown[], { wanted }: Intent): Promise<Draft> {
  const { object, ref, reader } = evidence;
  const contributors = (await reader.list({ group: RBAC_GROUP, kind: 'ClusterRole' })).items
    .filter((role) => selectorsOf(object).some((selector) => matchesSelector(selector, role.metadata.labels)))
    .filter((role) => rulesBeyond(removed, role.rules).length < removed.length)
    .map(({ metadata }) => code(metadata.name));
  const role = ownRole(evidence, { name: `${ref.name}-restricted` }, listAt(wanted, 'rules'));
  const origin = contributors.length > 0 ? ` The rights that you took away come from ${listOf(contributors)}.` : '';
  return {
    title: 'Bind people to a narrower role of your own',
    ...role,
    steps: [...role.steps, { text: `Bind people to it, then remove their bindings to ${code(ref.name)}.${origin}` }],
    risks: ['The copy does not gain the rules that are aggregated later.'],
  };
}

async function remedies(evidence: Evidence, intent: Intent): Promise<Draft[]> {
  const { rules } = evidence.object;
  const removed = rulesBeyond(rules, intent.wanted.rules);
  const added = rulesBeyond(intent.wanted.rules, rules);
  return [
    ...(added.length > 0 || removed.length === 0 ? [contribute(evidence, added)] : []),
    ...(removed.length > 0 ? [await narrowerCopy(evidence, removed, intent)] : []),
  ];
}

function find(evidence: Evidence): Enforcer[] {
  if (evidence.ref.group !== RBAC_GROUP || !isAggregated(evidence.object)) return [];
  const enforcer: Enforcer = {
    cause: 'rbac-autoupdate',
    name: 'ClusterRole aggregation',
    timing: 'within seconds',
    trigger: 'reconcile',
    confidence: 'inferred',
    evidence: ['It has an `aggregationRule`.'],
    holds: ['rules'],
    writesAs: (manager) => manager === 'clusterrole-aggregation-controller',
    judge({ path }, { edit }) {
      if (path[0] !== 'rules') return undefined;
      const isDetached = edit?.changes?.some(
        (other) => other.path.join() === 'aggregationRule' && other.after === undefined,
      );
      if (isDetached) return undefined;
      return {
        outcome: 'reverts',
        reason:
          'The controller manager overwrites `rules` with those of the ClusterRoles that `aggregationRule` selects.',
      };
    },
    remedies: (intent) => remedies(evidence, intent),
  };
  return [enforcer];
}

/** The rules of an aggregated ClusterRole are the sum of the roles that it selects. */
export const roleAggregation: Mechanism = { id: 'role-aggregation', find };
