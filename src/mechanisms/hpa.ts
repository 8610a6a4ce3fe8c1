import type { Draft, Enforcer, Intent } from '../diagnosis/enforcer.ts';
import type { Evidence } from '../diagnosis/evidence.ts';
import type { Change } from '../kube/diff.ts';
import type { KubeObject } from '../kube/object.ts';
import { ownersOf } from '../kube/ownership.ts';
import { numberAt } from '../kube/path.ts';
import { isReplicas, REPLICAS } from '../kube/workload.ts';
import { kubectl, namespaceWords } from '../remedy/commands.ts';
import { redoSteps, setSteps } from '../remedy/steps.ts';
import { code, count } from '../util/text.ts';
import {
  HPA,
  isScalable,
  judgeCount,
  type Range,
  rangeChanges,
  SCALED_OBJECT,
  scaledObjectBehind,
  scalersOf,
  staysWithin,
  wantedCount,
} from './common/scaling.ts';
import { boundsRisks, scalingRemedies } from './common/scaling-remedies.ts';
import type { Mechanism } from './mechanism.ts';

const SOURCES = ['https://kubernetes.io/docs/tasks/run-application/horizontal-pod-autoscale/'];
const AUTOSCALER = { name: 'the HPA' as const, sources: SOURCES };
const COMMON = { cause: 'hpa', timing: 'within seconds to minutes', trigger: 'reconcile', writesAs } as const;

function writesAs(manager: string): boolean {
  return manager === 'kube-controller-manager' || manager === 'k3s';
}

function wasScaled({ object }: Evidence): boolean {
  return ownersOf(object, REPLICAS).some(
    ({ manager = '', subresource }) => subresource === 'scale' && writesAs(manager),
  );
}

/** For an HPA that could not be read, or a count that is not known. The server refuses a minimum above the maximum. */
function setBound({ cluster, ref }: Evidence, [change]: Change[]): Draft {
  const run = (verb: string, ...words: string[]): string =>
    kubectl(cluster, verb, ...namespaceWords(ref.namespace), ...words);
  const hpa = `hpa "$(${run('get', 'hpa', '-o', `jsonpath={.items[?(@.spec.scaleTargetRef.name==${JSON.stringify(ref.name)})].metadata.name}`)})"`;
  const bound = Number(change?.after) < Number(change?.before) ? 'maxReplicas' : 'minReplicas';
  const text = change?.after
    ? `Set ${code(bound)} on the HPA that targets this workload. If that is refused, move its other bound too.`
    : 'Change `minReplicas` and `maxReplicas` on the HPA that targets this workload.';
  const write = change?.after ? run('patch', '-p', JSON.stringify({ spec: { [bound]: change.after } })) : run('edit');
  const steps = [
    { text: 'Note its bounds.', command: `${run('get')} ${hpa}` },
    { text, command: `${write} ${hpa}` },
  ];
  return { title: 'Set the count on the HPA', supported: true, steps, sources: SOURCES };
}

async function moveBounds(evidence: Evidence, hpa: KubeObject, range: Range, { changes }: Intent): Promise<Draft> {
  const [change] = changes;
  const wanted = wantedCount(changes);
  if (!change || !wanted) return setBound(evidence, []);
  const bounds = rangeChanges(hpa, ['minReplicas', 'maxReplicas'], range, change);
  if (bounds.length === 0) return setBound(evidence, []);
  const fields = bounds.map(({ path }) => code(String(path.at(-1)))).join(' and ');
  const { steps, undo, risks } = await setSteps(evidence, hpa, bounds, `Change ${fields}.`);
  const isCeiling = bounds.every(({ path }) => path.at(-1) === 'maxReplicas');
  return {
    title: `Have HPA ${hpa.metadata.name} keep ${isCeiling ? 'at most' : 'at least'} ${count(wanted, 'replica')}`,
    supported: true,
    steps: [...steps, ...(wanted < range.min ? redoSteps(evidence, changes) : [])],
    undo,
    risks: [...boundsRisks(range, bounds), ...risks],
    sources: SOURCES,
  };
}

function enforcerOf(evidence: Evidence, hpa: KubeObject): Enforcer {
  const min = numberAt(hpa, 'spec', 'minReplicas') ?? 1;
  const range = { min, max: numberAt(hpa, 'spec', 'maxReplicas') ?? Number.POSITIVE_INFINITY };
  const pausesAt = (replicas: unknown): boolean => replicas === 0 && min > 0;
  const isPaused = pausesAt(numberAt(evidence.object, ...REPLICAS));
  const name = code(hpa.metadata.name);
  return {
    ...COMMON,
    name: `the HPA ${name}`,
    confidence: 'inferred',
    evidence: [
      `HorizontalPodAutoscaler ${name} targets it, with \`minReplicas\` ${min} and \`maxReplicas\` ${range.max}.`,
      ...(isPaused ? ['The HPA does nothing while the workload is scaled to zero.'] : []),
    ],
    holds: isPaused ? [] : ['spec.replicas'],
    judge(change, how) {
      if (!isReplicas(change.path)) return undefined;
      return pausesAt(change.after) || (how.lost && isPaused)
        ? { outcome: 'keeps', reason: 'An HPA does nothing while its workload has zero replicas.' }
        : judgeCount(evidence, range, change, how);
    },
    couldHaveMade: (changes) => staysWithin(range, changes),
    remedies: async (intent) =>
      scalingRemedies(evidence, intent, { ...AUTOSCALER, range }, [await moveBounds(evidence, hpa, range, intent)]),
  };
}

function unseen(evidence: Evidence): Enforcer {
  return {
    ...COMMON,
    name: 'an HPA',
    confidence: 'inferred',
    evidence: ['The controller manager set the count through `scale`, as an HPA does. I could not see the HPA itself.'],
    holds: ['spec.replicas'],
    judge: ({ path, after }) =>
      isReplicas(path) && after !== 0
        ? { outcome: 'reverts', reason: 'An HPA sets the count from its metrics.' }
        : undefined,
    couldHaveMade: (changes) => changes.every(({ path }) => isReplicas(path)),
    remedies: (intent) => scalingRemedies(evidence, intent, AUTOSCALER, [setBound(evidence, intent.changes)]),
  };
}

async function find(evidence: Evidence): Promise<Enforcer[]> {
  if (!isScalable(evidence)) return [];
  const { items: found, missing } = await scalersOf(evidence, HPA);
  if (found.length > 0)
    return found.filter((each) => !scaledObjectBehind(each)).map((each) => enforcerOf(evidence, each));
  const isUnseen =
    missing !== 'absent' && wasScaled(evidence) && (await scalersOf(evidence, SCALED_OBJECT)).items.length === 0;
  return isUnseen ? [unseen(evidence)] : [];
}

/** A HorizontalPodAutoscaler that KEDA does not drive. */
export const hpa: Mechanism = { id: 'hpa', find, concerns: isReplicas };
