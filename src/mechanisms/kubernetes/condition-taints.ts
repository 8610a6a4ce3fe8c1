import type { Circumstances, Draft, Enforcer, Intent, Verdict } from '../../diagnosis/enforcer.ts';
import type { Evidence } from '../../diagnosis/evidence.ts';
import type { Change } from '../../kube/diff.ts';
import { NODE } from '../../kube/kinds.ts';
import { sameKind } from '../../kube/object.ts';
import { isUnder, listAt, textAt } from '../../kube/path.ts';
import { isKubernetes } from '../../kube/writers.ts';
import { kubectlStep } from '../../remedy/commands.ts';
import { differing } from '../../util/lists.ts';
import { code, listOf } from '../../util/text.ts';
import type { Mechanism } from '../mechanism.ts';

const TAINTS = 'spec.taints';
const CORDON = 'node.kubernetes.io/unschedulable:NoSchedule';
const FROM_CONDITION =
  /^node\.kubernetes\.io\/(?:(?:not-ready|unreachable):No(?:Schedule|Execute)|(?:(?:memory|disk|pid)-pressure|network-unavailable|unschedulable):NoSchedule)$/;
const sources = ['https://kubernetes.io/docs/concepts/scheduling-eviction/taint-and-toleration/'];

function namesOf(taints: unknown): string[] {
  return listAt(taints).map((taint) => `${textAt(taint, 'key')}:${textAt(taint, 'effect')}`);
}

/** The taints that a change adds or removes, as `KEY:EFFECT`. */
function movedBy({ path, before, after }: Change): string[] {
  if (!isUnder(path, TAINTS)) return [];
  return differing(namesOf(before), namesOf(after)).flat();
}

function movesOnlyConditions(change: Change): boolean {
  const moved = movedBy(change);
  return moved.length > 0 && moved.every((name) => FROM_CONDITION.test(name));
}

function judge(change: Change, { lost, edit }: Circumstances): Verdict | undefined {
  const moved = movedBy(change).filter((name) => FROM_CONDITION.test(name));
  const cordons = moved.includes(CORDON) && edit?.changes?.some(({ path }) => isUnder(path, 'spec.unschedulable'));
  const held = cordons ? moved.filter((name) => name !== CORDON) : moved;
  // A file that was saved earlier lacks such taints without anyone meaning to remove them.
  if (held.length === 0 || (lost && !movesOnlyConditions(change))) return undefined;
  const source = held.every((name) => name === CORDON) ? 'whether the node is cordoned' : "the node's conditions";
  return {
    outcome: 'reverts',
    reason: `Kubernetes adds and removes ${listOf(held.map(code))} according to ${source}.`,
  };
}

function remedyFor({ cluster, ref, object }: Evidence, taint: string): Draft {
  const step = (text: string, verb: string, ...rest: string[]) =>
    kubectlStep(cluster, text, verb, `node/${ref.name}`, ...rest);
  const cordon = step('Cordon the node. Its Pods keep running, and no new ones are put on it.', 'cordon');
  const uncordon = step('Uncordon the node.', 'uncordon');
  if (!namesOf(listAt(object, 'spec', 'taints')).includes(taint))
    return { title: 'Cordon the node instead', supported: true, steps: [cordon], undo: [uncordon], sources };
  if (taint === CORDON) {
    const risks = ['If an upgrade or an autoscaler cordoned it, the node is about to be drained, with any new Pods.'];
    return { title: 'Uncordon the node', supported: true, steps: [uncordon], undo: [cordon], risks, sources };
  }
  const [key] = taint.split(':');
  const steps = [
    step('Read the conditions and events. The taint goes by itself when its condition clears.', 'describe'),
    { text: `To run a Pod there meanwhile, give it the toleration ${code(`{ key: ${key}, operator: Exists }`)}.` },
  ];
  const risks = ['A Pod that tolerates the taint runs on a node that is not healthy.'];
  return { title: `Fix the condition behind ${key}`, supported: true, steps, risks, sources };
}

function remedies(evidence: Evidence, { changes }: Intent): Draft[] {
  const taints = changes.length > 0 ? changes.flatMap(movedBy) : namesOf(listAt(evidence.object, 'spec', 'taints'));
  return taints.filter((name) => FROM_CONDITION.test(name)).map((taint) => remedyFor(evidence, taint));
}

function find(evidence: Evidence): Enforcer[] {
  if (!sameKind(evidence.ref, NODE)) return [];
  const held = namesOf(listAt(evidence.object, 'spec', 'taints')).filter((name) => FROM_CONDITION.test(name));
  const enforcer: Enforcer = {
    cause: 'another-writer',
    name: 'the node lifecycle controller',
    timing: 'within seconds',
    trigger: 'reconcile',
    confidence: 'inferred',
    evidence: held.map((name) => `It has the taint ${code(name)}, which Kubernetes sets.`),
    holds: held.map((name) => `the taint ${name}`),
    isRoutine: true,
    couldHaveMade: (changes) => changes.every(movesOnlyConditions),
    writesAs: isKubernetes,
    judge,
    remedies: (intent) => remedies(evidence, intent),
  };
  return [enforcer];
}

/** Kubernetes keeps some taints equal to the node's conditions. */
export const conditionTaints: Mechanism = { id: 'condition-taints', find };
