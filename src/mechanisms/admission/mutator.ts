import type { Evidence } from '../../diagnosis/evidence.ts';
import type { Change } from '../../kube/diff.ts';
import type { KubeObject } from '../../kube/object.ts';
import { listAt, mapAt, textAt, valueAt } from '../../kube/path.ts';
import { matchesSelector } from '../../kube/selector.ts';
import type { Addition } from '../../remedy/steps.ts';
import { matchesWildcard } from '../../util/text.ts';

const NAME_LABEL = 'kubernetes.io/metadata.name';

/** `always`: it sets the field. `fills`: only when it is left out. `maybe`: what it does cannot be read. */
export type Effect = 'always' | 'fills' | 'maybe' | undefined;

/** A webhook or a policy that matches the object as it is written. */
export interface Mutator {
  name: string;
  /** The object that configures it. */
  holder: KubeObject;
  /** How to take an object out of its reach. Follows "In HOLDER, ". */
  exemption: string;
  /** The same as entries to add to the holder's lists, where it can be written so. */
  exclusions?(changes: Change[]): Addition[];
  /** The vendor's page on that. */
  source: string;
  effectOn(change: Change): Effect;
  /** True for a policy, and for a webhook that needs a label on the object or its namespace. */
  isTargeted: boolean;
}

/** An object on its way in, with the labels of its namespace. */
export interface Admitted extends Evidence {
  namespaceLabels?: Record<string, string>;
}

/** An empty list of patterns lets everything through. */
export function allowsName(patterns: unknown[], text: string | undefined): boolean {
  return patterns.length === 0 || patterns.some((pattern) => matchesWildcard(pattern, text ?? ''));
}

/** Whether a selector goes by labels of a namespace that could not be seen. Its name is the one label that is known. */
function isUndecided({ ref, namespaceLabels }: Admitted, selector: unknown): boolean {
  const expressions = listAt(selector, 'matchExpressions').map((each) => textAt(each, 'key'));
  const keys = [...Object.keys(mapAt(selector, 'matchLabels')), ...expressions];
  return Boolean(ref.namespace) && !namespaceLabels && keys.some((key) => key !== NAME_LABEL);
}

/** Whether any `namespaceSelector` in a part of a policy is such a one. */
export function hasUndecidedSelector(evidence: Admitted, part: unknown): boolean {
  return Object.entries(typeof part === 'object' ? (part ?? {}) : {}).some(([key, child]) =>
    key === 'namespaceSelector' ? isUndecided(evidence, child) : hasUndecidedSelector(evidence, child),
  );
}

/** True also where it cannot be decided. */
export function selectsNamespace(evidence: Admitted, selector: unknown): boolean {
  const { ref, object, namespaceLabels } = evidence;
  if (ref.kind === 'Namespace') return matchesSelector(selector, object.metadata.labels);
  if (!ref.namespace || isUndecided(evidence, selector)) return true;
  return matchesSelector(selector, { ...namespaceLabels, [NAME_LABEL]: ref.namespace });
}

function namesKind(resource: unknown, kind: string): boolean {
  const singular = kind.toLowerCase();
  return ['*', '*/*', singular, `${singular}s`, `${singular}es`, singular.replace(/y$/, 'ies')].includes(
    String(resource),
  );
}

export function rulesMatch({ ref }: Evidence, rules: unknown[]): boolean {
  return rules.some(
    (rule) =>
      listAt(rule, 'operations').some((operation) => ['*', 'CREATE', 'UPDATE'].includes(String(operation))) &&
      listAt(rule, 'apiGroups').some((group) => group === '*' || group === ref.group) &&
      listAt(rule, 'resources').some((resource) => namesKind(resource, ref.kind)) &&
      textAt(rule, 'scope') !== (ref.namespace ? 'Cluster' : 'Namespaced'),
  );
}

/** Whether the selectors of a webhook, a policy or a binding let the object through. */
export function selectorsMatch(evidence: Admitted, scope: unknown): boolean {
  return (
    matchesSelector(valueAt(scope, ['objectSelector']), evidence.object.metadata.labels) &&
    selectsNamespace(evidence, valueAt(scope, ['namespaceSelector']))
  );
}
