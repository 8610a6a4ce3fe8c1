import { type Change, sameValue } from '../../kube/diff.ts';
import { controllerOf, isMap, type KubeObject } from '../../kube/object.ts';
import { listAt, mapAt, type Path, startsWith, stepText, textAt, valueAt } from '../../kube/path.ts';
import { matchesSelector } from '../../kube/selector.ts';
import { isWorkload, POD_TEMPLATE } from '../../kube/workload.ts';
import type { Addition } from '../../remedy/steps.ts';
import { flatMapAsync } from '../../util/lists.ts';
import { code, matchesWildcard } from '../../util/text.ts';
import {
  type Admitted,
  allowsName,
  type Effect,
  hasUndecidedSelector,
  type Mutator,
  selectsNamespace,
} from './mutator.ts';
import { celMutator, isInScope } from './webhooks.ts';

export const KYVERNO_GROUP = 'kyverno.io';
export const KYVERNO_CEL_GROUP = 'policies.kyverno.io';
export const KYVERNO_PAGES = 'https://github.com/kyverno/website/blob/main/src/content/docs/docs/policy-types';
export const KYVERNO_EXCLUDE_PAGE = `${KYVERNO_PAGES}/cluster-policy/match-exclude.md`;

function fitsFilter(evidence: Admitted, filter: unknown, kind: string): boolean {
  const { ref, object } = evidence;
  const resources = mapAt(filter, 'resources');
  const kinds = listAt(resources, 'kinds').map((each) => String(each).split('/').at(-1));
  return (
    ['resources', 'subjects', 'roles', 'clusterRoles'].some(
      (part) => Object.keys(Object(valueAt(filter, [part]))).length > 0,
    ) &&
    allowsName(kinds, kind) &&
    allowsName(listAt(resources, 'namespaces'), ref.namespace) &&
    allowsName([...listAt(resources, 'names'), ...(resources.name ? [resources.name] : [])], ref.name) &&
    Object.entries(mapAt(resources, 'annotations')).every(
      ([key, value]) =>
        key in (object.metadata.annotations ?? {}) && matchesWildcard(value, object.metadata.annotations?.[key] ?? ''),
    ) &&
    matchesSelector(resources.selector, object.metadata.labels) &&
    selectsNamespace(evidence, resources.namespaceSelector)
  );
}

function fits(evidence: Admitted, block: unknown, kind: string): boolean {
  const all = listAt(block, 'all');
  const test = (filter: unknown): boolean => fitsFilter(evidence, filter, kind);
  return all.length > 0 ? all.every(test) : [block, ...listAt(block, 'any')].some(test);
}

/** In a pattern, `+(key)` adds a missing field, and any other key in brackets is a condition. */
function effectOfPattern(pattern: unknown, [step, ...rest]: Path, wanted: unknown): Effect {
  if (step === undefined && sameValue(pattern, wanted, undefined)) return undefined;
  if (!isMap(pattern) && !Array.isArray(pattern)) return String(pattern).includes('{{') ? 'maybe' : 'always';
  if (step === undefined) return 'maybe';
  if (Array.isArray(pattern)) {
    const isFor = (entry: unknown): boolean => {
      const name = textAt(entry, 'name') ?? textAt(entry, '(name)') ?? '*';
      return name.includes('{{') || matchesWildcard(name.replace('?*', '*'), stepText(step));
    };
    return pattern
      .filter(isFor)
      .map((entry) => effectOfPattern(entry, rest, wanted))
      .find(Boolean);
  }
  if (typeof step !== 'string') return undefined;
  if (Object.hasOwn(pattern, step)) return effectOfPattern(pattern[step], rest, wanted);
  return Object.hasOwn(pattern, `+(${step})`) && effectOfPattern(pattern[`+(${step})`], rest, wanted)
    ? 'fills'
    : undefined;
}

function effectOfMutation(mutation: unknown, path: Path, wanted: unknown): Effect {
  const pattern = valueAt(mutation, ['patchStrategicMerge']);
  const field = String(path.findLast((step) => typeof step === 'string')).replaceAll('/', '~1');
  return (
    (isMap(pattern) ? effectOfPattern(pattern, path, wanted) : undefined) ??
    (textAt(mutation, 'patchesJson6902')?.includes(`/${field}`) ? 'maybe' : undefined) ??
    listAt(mutation, 'foreach')
      .map((each) => effectOfMutation(each, path, wanted))
      .find(Boolean)
  );
}

/** Conditions on the request or on who makes it, which are not evaluated here. */
function isConditional(part: unknown): boolean {
  return /"(?:preconditions|celPreconditions|subjects|roles|clusterRoles|operations|<?\((?!name\))[^"]*\))":/.test(
    JSON.stringify(part ?? {}),
  );
}

function effectOfRule(evidence: Admitted, policy: KubeObject, rule: unknown, { path, after }: Change): Effect {
  const { ref } = evidence;
  const isUncertain = (part: unknown): boolean => isConditional(part) || hasUndecidedSelector(evidence, part);
  const exclusion = valueAt(rule, ['exclude']);
  const applies = (kind: string): boolean =>
    fits(evidence, valueAt(rule, ['match']), kind) && (isUncertain(exclusion) || !fits(evidence, exclusion, kind));
  const mutation = valueAt(rule, ['mutate']);
  // Kyverno extends a rule for Pods to the templates of their workloads.
  const isExtended =
    isWorkload(ref) &&
    startsWith(path, POD_TEMPLATE) &&
    policy.metadata.annotations?.['pod-policies.kyverno.io/autogen-controllers'] !== 'none';
  const own = applies(ref.kind) ? effectOfMutation(mutation, path, after) : undefined;
  const effect =
    own ??
    (isExtended && applies('Pod') ? effectOfMutation(mutation, path.slice(POD_TEMPLATE.length), after) : undefined);
  const isSet = effect === 'always' || (effect === 'fills' && after === undefined);
  if (isSet && isUncertain(rule)) return 'maybe';
  // Such a rule matches its trigger, and changes other objects.
  const isTarget = listAt(mutation, 'targets').some((target) => textAt(target, 'kind') === ref.kind);
  return effect ?? (isTarget && effectOfMutation(mutation, path, after) ? 'maybe' : undefined);
}

/** `any` cannot stand beside another form of `exclude`. A Pod that has an owner comes back under another name. */
function exclusionsIn(evidence: Admitted, policy: KubeObject, changes: Change[]): Addition[] {
  const { kind, name, namespace } = evidence.ref;
  const rules = listAt(policy, 'spec', 'rules').filter((rule) =>
    changes.some((change) => effectOfRule(evidence, policy, rule, change)),
  );
  const isPlain = (rule: unknown): boolean =>
    fits(evidence, valueAt(rule, ['match']), kind) && Object.keys(mapAt(rule, 'exclude')).every((key) => key === 'any');
  if (controllerOf(evidence.object) || !rules.every(isPlain)) return [];
  const item = { resources: { kinds: [kind], names: [name], ...(namespace && { namespaces: [namespace] }) } };
  return rules.map((rule) => ({
    list: ['spec', 'rules', { name: textAt(rule, 'name') ?? '' }, 'exclude', 'any'],
    item,
  }));
}

function listPolicies(
  { reader, ref }: Admitted,
  group: string,
  clusterKind: string,
  namespacedKind: string,
): Promise<KubeObject[]> {
  const own = ref.namespace ? [{ group, kind: namespacedKind, namespace: ref.namespace }] : [];
  return flatMapAsync([{ group, kind: clusterKind }, ...own], async (query) => (await reader.list(query)).items);
}

/** These extend a MutatingAdmissionPolicy. They need no binding, and one for Pods also reaches workloads' templates. */
async function celPolicies(evidence: Admitted): Promise<Mutator[]> {
  const { ref } = evidence;
  const subjects = [evidence, ...(isWorkload(ref) ? [{ ...evidence, ref: { ...ref, group: '', kind: 'Pod' } }] : [])];
  const policies = await listPolicies(evidence, KYVERNO_CEL_GROUP, 'MutatingPolicy', 'NamespacedMutatingPolicy');
  return policies.map((policy) => {
    const scopes = ['matchConstraints', 'targetMatchConstraints'].map((field) => valueAt(policy, ['spec', field]));
    const [isOwn, isPods] = subjects.map((subject) => scopes.some((scope) => isInScope(subject, scope, true)));
    const mutator = celMutator(policy, `${KYVERNO_PAGES}/mutating-policy.mdx`);
    return {
      ...mutator,
      name: `the Kyverno policy ${code(policy.metadata.name)}`,
      effectOn: (change) =>
        isOwn || (isPods && startsWith(change.path, POD_TEMPLATE)) ? mutator.effectOn(change) : undefined,
    };
  });
}

export async function kyvernoMutators(evidence: Admitted): Promise<Mutator[]> {
  const [inCel, policies, exceptions] = await Promise.all([
    celPolicies(evidence),
    listPolicies(evidence, KYVERNO_GROUP, 'ClusterPolicy', 'Policy'),
    evidence.reader.list({ group: KYVERNO_GROUP, kind: 'PolicyException' }),
  ]);
  const excepted = exceptions.items.flatMap((each) =>
    listAt(each, 'spec', 'exceptions').map((entry) => textAt(entry, 'policyName')?.split('/').at(-1)),
  );
  const inPatterns = policies.map(
    (holder): Mutator => ({
      source: KYVERNO_EXCLUDE_PAGE,
      name: `the Kyverno policy ${code(holder.metadata.name)}`,
      holder,
      exemption:
        "add this object to the rule's `exclude`, or write the key as `+(key)` so that your own value stays. A PolicyException also excludes it, with no change to the policy",
      exclusions: (changes) => exclusionsIn(evidence, holder, changes),
      effectOn(change) {
        const effects = listAt(holder, 'spec', 'rules').map((rule) => effectOfRule(evidence, holder, rule, change));
        const effect = (['always', 'maybe', 'fills'] as const).find((each) => effects.includes(each));
        return effect === 'always' && excepted.includes(holder.metadata.name) ? 'maybe' : effect;
      },
      isTargeted: true,
    }),
  );
  return [...inPatterns, ...inCel];
}
