import { EVENT } from '../kube/kinds.ts';
import type { KubeObject } from '../kube/object.ts';
import { numberAt, textAt } from '../kube/path.ts';
import { REPLICAS } from '../kube/workload.ts';
import { attribute } from './attribute.ts';
import type { Enforcer } from './enforcer.ts';
import type { Evidence } from './evidence.ts';
import { elapsed, type Trace } from './trace.ts';

/** No autoscaler takes its own decision back this soon; an HPA waits five minutes by default. */
const QUICK_RETURN_MS = 150_000;

interface Scaling {
  replicaSet: string;
  to: number;
  up: boolean;
  at: string;
}

function scalingOf(event: KubeObject): Scaling[] {
  // Kubernetes has worded this "to 3", "to 3 from 1" and "from 1 to 3".
  const [, direction, replicaSet, to] =
    /Scaled (up|down) replica set (\S+) (?:from \d+ )?to (\d+)/.exec(textAt(event, 'message') ?? '') ?? [];
  const at = textAt(event, 'lastTimestamp');
  return replicaSet && at ? [{ replicaSet, to: Number(to), up: direction === 'up', at }] : [];
}

/** In order, each with the replicas of all ReplicaSets after it. */
async function scalingsOf({ ref, reader }: Pick<Evidence, 'ref' | 'reader'>): Promise<(Scaling & { total: number })[]> {
  const sizes = new Map<string, number>();
  const fields = { 'involvedObject.kind': ref.kind, 'involvedObject.name': ref.name, reason: 'ScalingReplicaSet' };
  const { items } = await reader.list({ ...EVENT, namespace: ref.namespace, fields });
  return items
    .toSorted((a, b) => Number(a.metadata.resourceVersion) - Number(b.metadata.resourceVersion))
    .flatMap(scalingOf)
    .map((scaling) => {
      sizes.set(scaling.replicaSet, scaling.to);
      return { ...scaling, total: [...sizes.values()].reduce((sum, size) => sum + size) };
    });
}

/**
 * A scale-up that was taken back at once, from the Deployment's Events, which last about an hour.
 * A scale-down cannot be told from a step of a rollout, so it is left to the recorder.
 */
export async function scaleUpTakenBack(
  evidence: Pick<Evidence, 'ref' | 'object' | 'reader'>,
): Promise<Trace | undefined> {
  const replicas = numberAt(evidence.object, ...REPLICAS);
  if (evidence.ref.kind !== 'Deployment' || replicas === undefined) return undefined;
  const scalings = await scalingsOf(evidence);
  // While two ReplicaSets share the replicas, neither shows the count that was asked for.
  const index = scalings.findLastIndex(({ up, to, total }) => up && to > replicas && to === total);
  const peak = scalings[index];
  if (!peak) return undefined;
  const back = scalings.slice(index).find(({ total }) => total <= replicas);
  const lasted = elapsed(peak.at, back?.at);
  if (lasted === undefined || lasted > QUICK_RETURN_MS) return undefined;
  return {
    changes: [{ path: REPLICAS, before: replicas, after: peak.to }],
    at: back?.at,
    lasted,
    evidence: [`Events show it scaled up to ${peak.to} and straight back down.`],
  };
}

/** The same, where a loop holds the count and would not have chosen the higher one itself. */
export async function traceInScaling(evidence: Evidence, enforcers: readonly Enforcer[]): Promise<Trace | undefined> {
  const replicas = numberAt(evidence.object, ...REPLICAS);
  if (replicas === undefined) return undefined;
  const scaleUp = { path: REPLICAS, before: replicas, after: replicas + 1 };
  const claim = attribute(enforcers, scaleUp, { via: 'patch', lost: false });
  if (claim?.verdict.outcome !== 'reverts' || claim.enforcer.trigger !== 'reconcile') return undefined;
  const trace = await scaleUpTakenBack(evidence);
  return trace && !claim.enforcer.couldHaveMade?.(trace.changes) ? trace : undefined;
}
