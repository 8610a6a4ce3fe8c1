import { ADMISSION_POLICY_BINDING } from '../../kube/kinds.ts';
import type { KubeObject } from '../../kube/object.ts';
import { listAt, type Step, stepText, textAt, valueAt } from '../../kube/path.ts';
import { matchesSelector } from '../../kube/selector.ts';
import { code } from '../../util/text.ts';
import { type Admitted, allowsName, type Mutator, rulesMatch, selectorsMatch } from './mutator.ts';

const WEBHOOK_PAGE = 'https://kubernetes.io/docs/reference/access-authn-authz/extensible-admission-controllers/';
const POLICY_PAGE =
  'https://kubernetes.io/docs/reference/kubernetes-api/admissionregistration/mutating-admission-policy-v1/';
/** Nearly every expression names these on its way to another field. */
const EVERYWHERE = ['spec', 'template', 'metadata', 'containers', 'initContainers', 'labels', 'annotations'];

export function matchingWebhooks(evidence: Admitted, configurations: KubeObject[]): Mutator[] {
  return configurations.flatMap((holder) => {
    const matching = listAt(holder, 'webhooks').filter(
      (hook) => rulesMatch(evidence, listAt(hook, 'rules')) && selectorsMatch(evidence, hook),
    );
    const needsLabel = (hook: unknown): boolean =>
      ['objectSelector', 'namespaceSelector'].some((field) => !matchesSelector(valueAt(hook, [field]), {}));
    if (matching.length === 0) return [];
    return {
      name: `the mutating webhook ${code(textAt(matching[0], 'name') ?? holder.metadata.name)}`,
      holder,
      exemption:
        "see which labels `objectSelector` and `namespaceSelector` use. Opt out with such a label, or change the settings of the webhook's own program",
      source: WEBHOOK_PAGE,
      effectOn: () => 'maybe' as const,
      isTargeted: matching.some(needsLabel),
    };
  });
}

export function isInScope(evidence: Admitted, scope: unknown, needsRules: boolean): boolean {
  const rules = listAt(scope, 'resourceRules');
  const isIncluded = (!needsRules && rules.length === 0) || rulesMatch(evidence, rules);
  // An exclusion may name other objects, or only creation.
  const exclusions = listAt(scope, 'excludeResourceRules').filter(
    (rule) =>
      allowsName(listAt(rule, 'resourceNames'), evidence.ref.name) && allowsName(listAt(rule, 'operations'), 'UPDATE'),
  );
  return isIncluded && !rulesMatch(evidence, exclusions) && selectorsMatch(evidence, scope);
}

/** CEL is not run here. It is only searched for the names of the field and of the maps and lists that hold it. */
export function celMutator(holder: KubeObject, source: string): Mutator {
  const expressions = JSON.stringify(['mutations', 'variables'].map((field) => listAt(holder, 'spec', field)));
  const isNamed = (step: Step): boolean =>
    typeof step === 'string' && !EVERYWHERE.includes(step) && expressions.includes(step.replace(/.*\//, ''));
  return {
    name: `the ${holder.kind} ${code(holder.metadata.name)}`,
    holder,
    exemption: 'add a `matchConditions` entry that leaves this object out',
    source,
    effectOn: ({ path }) => (path.some(isNamed) || isNamed(stepText(path.at(-1) ?? '')) ? 'maybe' : undefined),
    isTargeted: true,
  };
}

/** A MutatingAdmissionPolicy acts only through a binding. */
export async function matchingAdmissionPolicies(evidence: Admitted, policies: KubeObject[]): Promise<Mutator[]> {
  if (policies.length === 0) return [];
  const { items, missing } = await evidence.reader.list(ADMISSION_POLICY_BINDING);
  function isBound(name: string): boolean {
    const bindings = items.filter((binding) => textAt(binding, 'spec', 'policyName') === name);
    return bindings.length === 0
      ? missing !== 'absent'
      : bindings.some((binding) => isInScope(evidence, valueAt(binding, ['spec', 'matchResources']), false));
  }
  return policies
    .filter(
      (policy) =>
        isInScope(evidence, valueAt(policy, ['spec', 'matchConstraints']), true) && isBound(policy.metadata.name),
    )
    .map((holder) => celMutator(holder, POLICY_PAGE));
}
