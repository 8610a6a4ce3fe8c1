import type { Gap } from '../../diagnosis/evidence.ts';
import { PROMPT_MS } from '../../diagnosis/rollback.ts';
import { ROUTINE, revertSentence, warningSentence } from '../../document/revert.ts';
import type { ClusterContext } from '../../evidence/context.ts';
import type { ClusterGap, DoomedEdit, Period, RevertGroup, SupersededGroup } from '../../history/records.ts';
import type { Store } from '../../history/store.ts';
import { WORKLOADS } from '../../kube/kinds.ts';
import { mapInSteps, type Steps } from '../../util/pause.ts';
import { ago, DAY_MS } from '../../util/time.ts';
import { nameOf } from '../clusters.ts';
import { harmOf } from '../digest/harm.ts';
import type { TriageItem } from './item.ts';

export interface History {
  store: Store;
  retentionDays: number;
}

/** What history holds of one cluster in a period. */
export interface Recalled {
  items: TriageItem[];
  /** Since when every workload that was asked about has been recorded. */
  recordedSince?: Date;
  /** Whether anything that was asked about is recorded. */
  isRecorded: boolean;
  gaps: ClusterGap[];
}

/** Each read follows the size of the period, not of the database. */
export function* recall({ store, retentionDays }: History, context: ClusterContext, period: Period): Steps<Recalled> {
  const { namespaces, rules } = context;
  const name = nameOf(context);
  const scope = { clusters: [name], namespaces };
  const lost = [...store.revertGroups(period, scope), ...store.supersededGroups('replaced', period, scope)];
  const found = [...lost.map((group) => lostItem(group, period.to)), ...store.pendingEdits(scope).map(pendingItem)];
  const starts = WORKLOADS.flatMap((kind) =>
    (namespaces ?? [undefined]).map((namespace) => store.watchedSince(name, { ...kind, namespace })),
  );
  const oldestKept = Math.max(period.to.getTime() - retentionDays * DAY_MS, store.completeSince(scope));
  return {
    items: yield* mapInSteps(
      found,
      (item): TriageItem => ({ ...item, source: 'history', harm: harmOf(store, rules, item) }),
    ),
    recordedSince: starts.every((start) => start !== undefined) ? new Date(Math.max(oldestKept, ...starts)) : undefined,
    isRecorded: store.records(name),
    gaps: store.gaps(period, scope),
  };
}

/** Where the recorder was looking and saw no revert, there was none, whatever the revisions suggest. */
export function wasWatched(
  { at, cluster, object }: TriageItem,
  gaps: Omit<ClusterGap, 'cluster'>[],
  history: History,
): boolean {
  if (!at) return false;
  const time = Date.parse(at);
  const began = history.store.watchedSince(cluster, object) ?? Infinity;
  // Both the edit and its revert had to be seen.
  const isNear = ({ from, to }: Gap): boolean =>
    time + 1000 >= Date.parse(from) && (!to || time - PROMPT_MS <= Date.parse(to));
  const isKept =
    Date.now() - time < history.retentionDays * DAY_MS && time >= history.store.completeSince({ clusters: [cluster] });
  return isKept && time - PROMPT_MS > began && !gaps.some((gap) => gap.kinds.includes(object.kind) && isNear(gap));
}

type Found = Omit<TriageItem, 'source' | 'harm'>;

function lostItem({ cluster, object, cause, count, latest }: RevertGroup | SupersededGroup, now: Date): Found {
  const { by, fields, revertedAt: at, routine, unconfirmed } = latest;
  const summary = revertSentence({ by, action: 'fight' in latest ? latest.action : 'replaced', fields }, ago(at, now));
  const confidence = unconfirmed ? 'inferred' : 'observed';
  const item = {
    cluster,
    object,
    cause,
    confidence,
    at,
    summary: routine ? `${summary} ${ROUTINE}` : summary,
  } as const;
  if (!('fight' in latest)) return { ...item, state: 'replaced', reverts: 0, replaced: count };
  const isFight = !routine && latest.fight.round > 1 && now.getTime() - Date.parse(at) <= PROMPT_MS;
  return { ...item, state: isFight ? 'fight' : 'reverted', reverts: count };
}

function pendingItem(edit: DoomedEdit): Found {
  const { cluster, object, cause, editedAt: at, fightId } = edit;
  const state = fightId === undefined ? 'pending' : 'fight';
  return { cluster, object, state, cause, confidence: 'inferred', summary: warningSentence(edit), at, reverts: 0 };
}
