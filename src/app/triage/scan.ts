import { diagnose } from '../../diagnosis/diagnose.ts';
import type { Enforcer } from '../../diagnosis/enforcer.ts';
import type { Inspection } from '../../diagnosis/evidence.ts';
import type { Finding } from '../../diagnosis/finding.ts';
import { groupFindings } from '../../diagnosis/summary.ts';
import { revertSentence, warningSentence } from '../../document/revert.ts';
import type { ClusterContext } from '../../evidence/context.ts';
import type { ObjectSource } from '../../evidence/source.ts';
import { isIdentified } from '../../history/detect/authors.ts';
import type { Period } from '../../history/records.ts';
import { addonMode, MODE_LABEL } from '../../kube/addon-labels.ts';
import { CONFIG_MAP, SERVICE, WORKLOADS } from '../../kube/kinds.ts';
import type { KubeObject } from '../../kube/object.ts';
import type { Query } from '../../kube/query.ts';
import { memoize } from '../../util/memoize.ts';
import { sharingWork } from '../../util/share.ts';
import { ago } from '../../util/time.ts';
import { harmOfObject } from '../digest/harm.ts';
import { type ScanPlan, scanCluster } from '../scan.ts';
import type { TriageItem } from './item.ts';

export interface Scan {
  items: TriageItem[];
  notes: string[];
}

const MAX_EXAMINED = 200;

/** Other kinds leave no trace of a revert, but an addon's can hold an edit that is about to go. */
export const SCANNED: Query[] = [
  ...WORKLOADS,
  ...[CONFIG_MAP, SERVICE].map((kind) => ({ ...kind, labels: { [MODE_LABEL]: 'Reconcile' } })),
];

const scansOf = memoize((_source: ObjectSource) => sharingWork<Scan>());

/** What revisions and ownership show. People who ask the same thing while it runs share it. */
export function scan(context: ClusterContext, period: Period, signal: AbortSignal): Promise<Scan> {
  const key = `${period.to.getTime() - period.from.getTime()} ${JSON.stringify(context.namespaces)}`;
  return scansOf(context.source)(key, () => scanNow(context, period.from, signal));
}

async function scanNow(context: ClusterContext, from: Date, signal: AbortSignal): Promise<Scan> {
  const items: TriageItem[] = [];
  const examine = async (inspection: Inspection) => items.push(...(await itemsOf(inspection, from)));
  return { items, notes: await scanCluster(context, candidatesSince(from, context), examine, signal) };
}

/** The objects that were written to since a time, the most harmful first. */
function candidatesSince(from: Date, { rules }: ClusterContext): ScanPlan {
  function rank(object: KubeObject): number[] | undefined {
    const isAddon = addonMode(object) !== undefined;
    const writtenAt = lastWrite(object, isAddon);
    // Times count whole seconds.
    const isChanged = object.metadata.generation !== 1 && writtenAt + 1000 > from.getTime();
    return isChanged ? [-harmOfObject(rules, object), Number(!isAddon), -writtenAt] : undefined;
  }
  return { queries: SCANNED, rank, most: MAX_EXAMINED };
}

/** A write through `scale` has no time, so where something may scale the object, the status that follows stands in. */
function lastWrite({ metadata: { managedFields = [] } }: KubeObject, isAddon: boolean): number {
  const mayBeScaled = isAddon || managedFields.some(({ subresource }) => subresource === 'scale');
  const entries = managedFields.filter(({ subresource }) => mayBeScaled || subresource !== 'status');
  return Math.max(0, ...entries.map(({ time = '' }) => Date.parse(time) || 0));
}

/** Deploy tools are left out: without history, their reverts cannot be told from ordinary releases. */
function isLoop(enforcer: Enforcer | undefined): enforcer is Enforcer {
  return enforcer !== undefined && isIdentified(enforcer) && enforcer.trigger === 'reconcile';
}

async function itemsOf(inspection: Inspection, from: Date): Promise<TriageItem[]> {
  const { evidence, enforcers } = inspection;
  if (!enforcers.some(isLoop)) return [];
  const { ref: object, cluster, rules } = evidence;
  const findings = (await diagnose(inspection, {})).findings.filter(
    (finding) => finding.confidence !== 'possible' && (isPending(finding) || isRevertSince(finding, from)),
  );
  return groupFindings(findings).flatMap((group): TriageItem[] => {
    const [{ enforcer, trace, cause, confidence }] = group as [Finding];
    if (!isLoop(enforcer)) return [];
    const changes = group.map(({ change }) => change);
    const harm = harmOfObject(rules, evidence.object);
    const common = { cluster: cluster.name ?? '', object, cause, confidence, harm, source: 'scan' } as const;
    const { name: by, timing } = enforcer;
    if (!trace?.at) {
      const summary = warningSentence({ action: 'updated', by, timing, fields: changes });
      return [{ ...common, state: 'pending', summary, reverts: 0 }];
    }
    const summary = revertSentence({ by, action: 'overwritten', fields: changes }, ago(trace.at, new Date()));
    return [{ ...common, state: 'reverted', summary, at: trace.at, reverts: 1 }];
  });
}

/** An autoscaler may leave a count that it could have chosen for as long as the load stays the same. */
function isPending({ fate, enforcer, change }: Finding): boolean {
  return fate === 'will-revert' && !enforcer?.couldHaveMade?.([change]);
}

/** Times count whole seconds. */
function isRevertSince({ fate, trace }: Finding, from: Date): boolean {
  return fate === 'reverted' && Date.parse(trace?.at ?? '') + 1000 > from.getTime();
}
