import type { Circumstances, Verdict } from '../../diagnosis/enforcer.ts';
import type { Evidence } from '../../diagnosis/evidence.ts';
import type { ListRead } from '../../diagnosis/reader.ts';
import type { Change } from '../../kube/diff.ts';
import { controllerOf, type KindRef, type KubeObject } from '../../kube/object.ts';
import { lastApplied, ownersOf } from '../../kube/ownership.ts';
import { numberAt, textAt } from '../../kube/path.ts';
import { isReplicas, REPLICAS } from '../../kube/workload.ts';

export const HPA: KindRef = { group: 'autoscaling', kind: 'HorizontalPodAutoscaler' };
export const SCALED_OBJECT: KindRef = { group: 'keda.sh', kind: 'ScaledObject' };

export interface Range {
  min: number;
  max: number;
}

export function isScalable({ ref, object }: Evidence): boolean {
  return ['Deployment', 'StatefulSet'].includes(ref.kind) || numberAt(object, ...REPLICAS) !== undefined;
}

function scales(scaler: KubeObject, { ref }: Evidence): boolean {
  const target = (field: string): string | undefined => textAt(scaler, 'spec', 'scaleTargetRef', field);
  return target('name') === ref.name && (target('kind') ?? 'Deployment') === ref.kind;
}

/** The HPAs or ScaledObjects that target the object. */
export async function scalersOf(evidence: Evidence, kind: KindRef): Promise<ListRead> {
  const { items, missing } = await evidence.reader.list({ ...kind, namespace: evidence.ref.namespace });
  return { items: items.filter((scaler) => scales(scaler, evidence)), missing };
}

/** The ScaledObject for which KEDA keeps this HPA. */
export function scaledObjectBehind(hpa: KubeObject): string | undefined {
  const owner = controllerOf(hpa);
  return owner?.kind === 'ScaledObject' ? owner.name : hpa.metadata.labels?.['scaledobject.keda.sh/name'];
}

function isWithin({ min, max }: Range, replicas: unknown): boolean {
  return typeof replicas === 'number' && replicas >= min && replicas <= max;
}

/** An autoscaler's own ups and downs stay inside its range. */
export function staysWithin(range: Range, changes: readonly Change[]): boolean {
  return changes.every(({ path, after }) => isReplicas(path) && isWithin(range, after));
}

export function wantedCount([change]: readonly Change[]): number | undefined {
  return typeof change?.after === 'number' ? change.after : undefined;
}

/** The changes to an autoscaler's two bounds under which it keeps the wanted count. */
export function rangeChanges(
  scaler: KubeObject,
  fields: [string, string],
  range: Range,
  { before, after }: Change,
): Change[] {
  const wanted = Number(after);
  // Fewer than it runs now, yet inside its range: only a lower ceiling holds the count down.
  const isCapped = isWithin(range, wanted) && wanted < Number(before);
  // A floor at or above the ceiling would leave no room to grow, so the whole range moves up.
  const ceiling = wanted < range.max ? range.max : wanted + range.max - range.min;
  const [min, max] = isCapped ? [range.min, wanted] : [wanted, ceiling];
  const bounds = [
    { path: ['spec', fields[0]], today: range.min, after: min },
    { path: ['spec', fields[1]], today: range.max, after: max },
  ];
  return bounds
    .filter(({ today, after }) => today !== after)
    .map(({ path, after }) => ({ path, before: numberAt(scaler, ...path), after }));
}

/** Whether today's count looks like the work of something that deploys, which overwrites an autoscaler too. */
function looksDeployed({ object }: Evidence, { before }: Change): boolean | undefined {
  const owners = ownersOf(object, REPLICAS);
  if (owners.length > 0) return owners.every(({ subresource }) => subresource !== 'scale');
  const applied = lastApplied(object);
  return applied && numberAt(applied, ...REPLICAS) === before;
}

export function judgeCount(evidence: Evidence, range: Range, change: Change, { lost }: Circumstances): Verdict {
  const bounds = `between ${range.min} and ${range.max}`;
  const inside = isWithin(range, change.after ?? 1);
  if (lost && change.before !== undefined && !isWithin(range, change.before)) {
    return { outcome: 'unsure', reason: `It keeps the count ${bounds}, so it did not set today's count.` };
  }
  if (inside && range.min === range.max)
    return { outcome: 'keeps', reason: `It is fixed at ${range.min}, which is your count.` };
  if (!inside) return { outcome: 'reverts', reason: `It keeps the count ${bounds}.` };
  const isDeployed = lost && looksDeployed(evidence, change);
  if (isDeployed) {
    return { outcome: 'unsure', reason: `It moves the count ${bounds}, but today's count may come from a manifest.` };
  }
  return {
    outcome: 'reverts',
    yields: isDeployed === undefined,
    reason: `Your count is ${bounds}, but within that range the autoscaler sets the count from its metrics.`,
  };
}
