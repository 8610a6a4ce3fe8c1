import type { Circumstances, Draft, Enforcer, Intent, Verdict } from '../diagnosis/enforcer.ts';
import type { Evidence } from '../diagnosis/evidence.ts';
import type { Change } from '../kube/diff.ts';
import { type KubeObject, refOf, sameKind } from '../kube/object.ts';
import { isUnder, numberAt, textAt, valueAt } from '../kube/path.ts';
import { isReplicas } from '../kube/workload.ts';
import { kubectl, objectWords } from '../remedy/commands.ts';
import { setSteps, switchSteps } from '../remedy/steps.ts';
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

const PAUSED = ['metadata', 'annotations', 'autoscaling.keda.sh/paused'];
const PAUSED_AT = ['metadata', 'annotations', 'autoscaling.keda.sh/paused-replicas'];
/** The ScaledObject's setting for each field of its HPA's `spec`. */
const SETTINGS: Record<string, string[]> = {
  minReplicas: ['minReplicaCount'],
  maxReplicas: ['maxReplicaCount'],
  behavior: ['advanced', 'horizontalPodAutoscalerConfig', 'behavior'],
};
const UNSEEN = 'I could not read the ScaledObject, so note its values first: the undo cannot restore them.';
const COMMON = { supported: true, sources: ['https://github.com/kedacore/keda'] };

interface Scaler {
  /** The ScaledObject, or only its name where it could not be read. */
  object: KubeObject;
  seen: boolean;
  range: Range;
}

function isKeda(manager: string): boolean {
  return /^keda(?:-operator)?$/.test(manager);
}

function scalerOf({ ref }: Evidence, found: KubeObject | undefined, name: string): Scaler {
  const object = found ?? {
    apiVersion: 'keda.sh/v1alpha1',
    kind: 'ScaledObject',
    metadata: { name, namespace: ref.namespace },
  };
  const range = {
    min: numberAt(found, 'spec', 'minReplicaCount') ?? 0,
    max: numberAt(found, 'spec', 'maxReplicaCount') ?? 100,
  };
  return { object, seen: found !== undefined, range };
}

async function pause(evidence: Evidence, { object }: Scaler, replicas: number): Promise<Draft> {
  const text = `Annotate the ScaledObject with ${code(`${PAUSED_AT[2]}: "${replicas}"`)}. KEDA sets that count and stops.`;
  return {
    ...COMMON,
    title: `Pause KEDA at ${count(replicas, 'replica')}`,
    ...(await switchSteps(evidence, object, PAUSED_AT, String(replicas), text)),
    risks: ['The workload does not follow its load until you remove the annotation.'],
  };
}

function editByHand({ cluster }: Evidence, { object }: Scaler): Draft {
  const text = `Change \`minReplicaCount\`, \`maxReplicaCount\`, \`triggers\` or \`advanced\` there, or pause it with the annotation ${code(String(PAUSED_AT[2]))}. KEDA rewrites its HPA from it.`;
  const steps = [{ text, command: kubectl(cluster, 'edit', ...objectWords(refOf(object))) }];
  return { ...COMMON, title: `Change ScaledObject ${object.metadata.name}`, steps };
}

async function moveBounds(evidence: Evidence, scaler: Scaler, bounds: Change[]): Promise<Draft> {
  if (bounds.length === 0) return editByHand(evidence, scaler);
  const fields = bounds
    .map(({ path, after }) => `${path.at(-1)}${typeof after === 'number' ? ` to ${after}` : ''}`)
    .join(' and ');
  const steps = await setSteps(
    evidence,
    scaler.object,
    bounds,
    'Change the ScaledObject, not its HPA, which KEDA rewrites.',
  );
  return {
    ...COMMON,
    title: `Set ${fields} on ScaledObject ${scaler.object.metadata.name}`,
    ...steps,
    risks: [...(scaler.seen ? boundsRisks(scaler.range, bounds) : [UNSEEN]), ...steps.risks],
  };
}

async function remedies(evidence: Evidence, scaler: Scaler, intent: Intent): Promise<Draft[]> {
  const { changes } = intent;
  const [change] = changes;
  const wanted = wantedCount(changes);
  if (!change || wanted === undefined) return [editByHand(evidence, scaler)];
  const paused = await pause(evidence, scaler, wanted);
  if (wanted === 0 || valueAt(scaler.object, PAUSED_AT) !== undefined) return [paused];
  const fields: [string, string] = ['minReplicaCount', 'maxReplicaCount'];
  const bounds = scaler.seen ? rangeChanges(scaler.object, fields, scaler.range, change) : [];
  const autoscaler = { name: 'KEDA', range: scaler.range, sources: COMMON.sources } as const;
  return scalingRemedies(evidence, intent, autoscaler, [await moveBounds(evidence, scaler, bounds), paused]);
}

function judgeReplicas(
  evidence: Evidence,
  { object, seen, range }: Scaler,
  change: Change,
  how: Circumstances,
): Verdict {
  const pausedAt = valueAt(object, PAUSED_AT);
  if (pausedAt !== undefined) {
    const reason = `KEDA is paused at ${code(String(pausedAt))} replicas, and sets that count when it next reconciles.`;
    return { outcome: Number(pausedAt) === change.after ? 'keeps' : 'reverts', reason };
  }
  if (isPaused(object)) return { outcome: 'keeps', reason: 'KEDA is paused, and leaves the count alone.' };
  if (change.after === 0) {
    return {
      outcome: 'reverts',
      reason: 'Zero does not pause KEDA: it scales up to its minimum, or when a trigger is active.',
    };
  }
  if (!seen || change.before === 0) return { outcome: 'reverts', reason: 'KEDA sets the count from its triggers.' };
  return judgeCount(evidence, range, change, how);
}

function isPaused(object: KubeObject): boolean {
  return textAt(object, ...PAUSED) === 'true' && valueAt(object, PAUSED_AT) === undefined;
}

function identity({ object }: Scaler): Pick<Enforcer, 'cause' | 'name' | 'timing' | 'trigger' | 'confidence'> {
  const name = `KEDA's ScaledObject ${code(object.metadata.name)}`;
  return { cause: 'keda', name, timing: 'within seconds to minutes', trigger: 'reconcile', confidence: 'inferred' };
}

function onWorkload(evidence: Evidence, scaler: Scaler): Enforcer {
  const { object, seen, range } = scaler;
  const name = code(object.metadata.name);
  return {
    ...identity(scaler),
    evidence: [
      seen
        ? `ScaledObject ${name} targets it, with a range of ${range.min} to ${range.max}${isPaused(object) ? ', and is paused' : ''}.`
        : `KEDA's labels or annotations point to ScaledObject ${name}, which I could not see.`,
    ],
    holds: isPaused(object) ? [] : ['spec.replicas'],
    writesAs: (manager) => isKeda(manager) || manager === 'kube-controller-manager',
    judge: (change, how) => (isReplicas(change.path) ? judgeReplicas(evidence, scaler, change, how) : undefined),
    couldHaveMade: (changes) => staysWithin(range, changes),
    remedies: (intent) => remedies(evidence, scaler, intent),
  };
}

function onItsHpa(evidence: Evidence, scaler: Scaler): Enforcer {
  const verdict = { outcome: 'reverts', reason: 'KEDA writes this HPA from its ScaledObject.' } as const;
  function boundsFor(changes: Change[]): Change[] {
    const bounds = changes.flatMap(({ path, after }) => {
      const setting = path[0] === 'spec' && SETTINGS[String(path[1])];
      const at = ['spec', ...(setting || []), ...path.slice(2)];
      return setting ? [{ path: at, before: valueAt(scaler.object, at), after }] : [];
    });
    return bounds.length === changes.length ? bounds : [];
  }
  return {
    ...identity(scaler),
    evidence: [`This HPA belongs to ScaledObject ${code(scaler.object.metadata.name)}.`],
    holds: ['spec', 'metadata.labels'],
    writesAs: isKeda,
    judge: ({ path }) => (isUnder(path, 'spec') || isUnder(path, 'metadata.labels') ? verdict : undefined),
    judgeDeletion: () => verdict,
    remedies: async ({ changes }) => [await moveBounds(evidence, scaler, boundsFor(changes))],
  };
}

async function find(evidence: Evidence): Promise<Enforcer[]> {
  const { object, ref, reader } = evidence;
  if (sameKind(ref, HPA)) {
    const name = scaledObjectBehind(object);
    if (!name) return [];
    const { object: owner } = await reader.get({ ...SCALED_OBJECT, namespace: ref.namespace, name });
    return [onItsHpa(evidence, scalerOf(evidence, owner, name))];
  }
  if (!isScalable(evidence)) return [];
  const [hpas, { items, missing }] = await Promise.all([scalersOf(evidence, HPA), scalersOf(evidence, SCALED_OBJECT)]);
  const [found] = items;
  const named = hpas.items.map(scaledObjectBehind).find(Boolean) ?? scaledObjectBehind(object);
  const name = found?.metadata.name ?? (missing === 'absent' ? undefined : named);
  return name ? [onWorkload(evidence, scalerOf(evidence, found, name))] : [];
}

/** KEDA scales a workload through an HPA of its own, and to and from zero by itself. */
export const keda: Mechanism = {
  id: 'keda',
  find,
  concerns: isReplicas,
  reads: { namespaced: { [SCALED_OBJECT.group]: ['scaledobjects'] } },
  annotations: [/autoscaling\.keda\.sh\/paused(?:-replicas|-scale-in|-scale-out)?/],
};
