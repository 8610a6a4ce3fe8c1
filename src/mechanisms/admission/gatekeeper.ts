import { type Change, sameValue } from '../../kube/diff.ts';
import type { KubeObject } from '../../kube/object.ts';
import { listAt, stepText, textAt, valueAt } from '../../kube/path.ts';
import { matchesSelector } from '../../kube/selector.ts';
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

export const GATEKEEPER_GROUP = 'mutations.gatekeeper.sh';
export const GATEKEEPER_PAGE = 'https://github.com/open-policy-agent/gatekeeper/blob/master/website/docs/mutation.md';
const KINDS = ['Assign', 'AssignMetadata', 'AssignImage', 'ModifySet'];

function matches(evidence: Admitted, mutator: KubeObject): boolean {
  const { ref, object } = evidence;
  const match = valueAt(mutator, ['spec', 'match']);
  const coversKind = (entries: unknown[], groups: string): boolean =>
    entries.length === 0 ||
    entries.some(
      (entry) => allowsName(listAt(entry, groups), ref.group) && allowsName(listAt(entry, 'kinds'), ref.kind),
    );
  return (
    coversKind(listAt(mutator, 'spec', 'applyTo'), 'groups') &&
    coversKind(listAt(match, 'kinds'), 'apiGroups') &&
    allowsName(listAt(match, 'namespaces'), ref.namespace) &&
    !listAt(match, 'excludedNamespaces').some((pattern) => matchesWildcard(pattern, ref.namespace ?? '')) &&
    matchesWildcard(textAt(match, 'name') ?? '*', ref.name) &&
    matchesSelector(valueAt(match, ['labelSelector']), object.metadata.labels) &&
    selectsNamespace(evidence, valueAt(match, ['namespaceSelector']))
  );
}

/** A location reads `spec.containers[name: *].imagePullPolicy`, with quotes around a key that has dots. */
function stepsOf(location: string): string[] {
  return Array.from(
    location.matchAll(/\[[^:[\]]*:\s*"?([^[\]"]{0,300})"?\]|"([^"]*)"|[^.["]+/g),
    (match) => match[1] ?? match[2] ?? match[0],
  );
}

function effectOf(mutator: KubeObject, { path, after }: Change): Effect {
  const steps = stepsOf(textAt(mutator, 'spec', 'location') ?? '');
  const reaches = steps
    .slice(0, path.length)
    .every((step, depth) => step === '*' || step === stepText(path[depth] ?? ''));
  const value = valueAt(mutator, ['spec', 'parameters', 'assign', 'value', ...path.slice(steps.length)]);
  if (steps.length === 0 || !reaches || (after !== undefined && sameValue(value, after, undefined))) return undefined;
  const tests = listAt(mutator, 'spec', 'parameters', 'pathTests');
  if (mutator.kind === 'AssignMetadata' || tests.some((test) => textAt(test, 'condition') === 'MustNotExist'))
    return 'fills';
  return mutator.kind === 'Assign' && steps.length <= path.length && tests.length === 0 && value !== undefined
    ? 'always'
    : 'maybe';
}

export async function gatekeeperMutators(evidence: Admitted): Promise<Mutator[]> {
  const all = await flatMapAsync(
    KINDS,
    async (kind) => (await evidence.reader.list({ group: GATEKEEPER_GROUP, kind })).items,
  );
  return all
    .filter((holder) => matches(evidence, holder))
    .map((holder) => ({
      name: `Gatekeeper's ${holder.kind} ${code(holder.metadata.name)}`,
      holder,
      exemption:
        'add the namespace to `spec.match.excludedNamespaces`, or add a `MustNotExist` path test so that your own value stays',
      source: GATEKEEPER_PAGE,
      effectOn(change) {
        const effect = effectOf(holder, change);
        const isSet = effect === 'always' || (effect === 'fills' && change.after === undefined);
        return isSet && hasUndecidedSelector(evidence, holder.spec) ? 'maybe' : effect;
      },
      isTargeted: true,
    }));
}
