import type { CauseId } from '../../diagnosis/answer.ts';
import type { RecordedRevert } from '../../diagnosis/evidence.ts';
import type { ClusterGap, Located, Period, RevertGroup, SupersededGroup } from '../../history/records.ts';
import { refKey } from '../../kube/object.ts';
import { formatPath } from '../../kube/path.ts';
import type { DriftItem } from '../drift/item.ts';

export type RatedGroup = (RevertGroup | SupersededGroup) & Pick<DigestGroup, 'harm' | 'line' | 'team' | 'routine'>;

/** All that a digest is made from. */
export interface Facts {
  period: Period;
  /** History reaches back to here. */
  recordedSince: Date;
  groups: (RatedGroup & { seenBefore: boolean })[];
  previousGroups: RatedGroup[];
  /** The totals of the equally long periods before this one, oldest first. */
  earlierTotals: number[];
  gaps: ClusterGap[];
}

/** The reverts, or the replaced edits, of one object by one cause. Everything after `harm` describes the latest. */
export interface DigestGroup extends Located {
  cause: CauseId;
  count: number;
  status: 'new' | 'recurring' | 'fixed';
  /** The id of its line, which the groups of one release share. */
  line: string;
  team?: string;
  accepted: boolean;
  harm: number;
  /** A release or an Application made it. */
  release: boolean;
  routine?: boolean;
  action: RecordedRevert['action'];
  by: string;
  editor?: string;
  fields: string[];
  revertedAt: string;
  fight?: { id: number; rounds: number };
}

type Summary = { fields: string[]; undoneBy?: string; fix?: string };

/** The hand edits that are live when the digest is made. */
export interface LiveEdits {
  /** Those that will be undone first. */
  items: (Pick<DriftItem, keyof Located | 'fate' | 'blocks' | 'since'> & Summary)[];
  /** The clusters that were not read to the end. */
  unread: string[];
}

/** What `digest -o json` prints. It names fields and holds none of their values. */
export interface Digest {
  from: string;
  to: string;
  recordedSince: string;
  reverts: number;
  /** The total of the equally long period before, or `null` when history does not cover it. */
  previous: number | null;
  /** Oldest first, ending with `reverts`. */
  trend: number[];
  /** Worst first. */
  groups: DigestGroup[];
  /** Hand edits that a deploy overwrote with a third value. They are no reverts. */
  replaced: number;
  replacedGroups: DigestGroup[];
  /** How many of the reverts and replaced edits are accepted. */
  accepted: number;
  /** Reverted in the previous period, whose counts these are, and not in this one. */
  fixed: DigestGroup[];
  live?: LiveEdits;
  gaps: ClusterGap[];
}

export function subjectOf({ cluster, object }: Located): string {
  return JSON.stringify([cluster, refKey(object)]);
}

export function hides(gap: ClusterGap, { cluster, object }: Located): boolean {
  return gap.cluster === cluster && gap.kinds.includes(object.kind);
}

export function composeDigest({ period, recordedSince, groups, previousGroups, earlierTotals, gaps }: Facts): Digest {
  const all = groups
    .map(({ seenBefore, ...group }) => summarize(group, seenBefore || group.routine ? 'recurring' : 'new'))
    .sort(worstFirst);
  const revertGroups = all.filter(({ action }) => action !== 'replaced');
  const replacedGroups = all.filter(({ action }) => action === 'replaced');
  const reverts = totalOf(revertGroups);
  const reverted = new Set(groups.map(subjectOf));
  // Silence proves nothing where the recorder was blind.
  const ended = previousGroups.filter(
    (group) =>
      group.latest.action !== 'replaced' &&
      !group.accepted &&
      !reverted.has(subjectOf(group)) &&
      !gaps.some((gap) => hides(gap, group)),
  );
  return {
    from: period.from.toISOString(),
    to: period.to.toISOString(),
    recordedSince: recordedSince.toISOString(),
    reverts,
    previous: earlierTotals.at(-1) ?? null,
    trend: [...earlierTotals, reverts],
    groups: revertGroups,
    replaced: totalOf(replacedGroups),
    replacedGroups,
    accepted: totalOf(all.filter(({ accepted }) => accepted)),
    fixed: ended.map((group) => summarize(group, 'fixed')).sort(worstFirst),
    gaps,
  };
}

/** Whether there is nothing that anyone needs to be told unasked. */
export function isQuiet({ groups, gaps }: Digest): boolean {
  return groups.every(({ accepted }) => accepted) && gaps.length === 0;
}

export function totalOf(groups: DigestGroup[]): number {
  return groups.reduce((total, { count }) => total + count, 0);
}

function summarize({ latest, ...group }: RatedGroup, status: DigestGroup['status']): DigestGroup {
  const { action, by, editor, fields, revertedAt, release } = latest;
  const fight = 'fight' in latest && latest.fight;
  return {
    ...group,
    status,
    release: release !== undefined,
    action: action as DigestGroup['action'],
    by,
    editor,
    revertedAt,
    fields: fields.map(({ path }) => formatPath(path)),
    fight: fight && fight.round > 1 ? { id: fight.id, rounds: fight.round } : undefined,
  };
}

/** Each tenfold count adds the harm once more, so that a noisy, harmless fight does not bury one revert of DNS. */
export function groupWeight({ harm, count }: DigestGroup): number {
  return harm * (1 + Math.log10(count));
}

function worstFirst(a: DigestGroup, b: DigestGroup): number {
  return groupWeight(b) - groupWeight(a) || b.count - a.count;
}
