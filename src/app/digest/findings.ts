import { hash } from 'node:crypto';
import type { Acceptance } from '../../history/accepted.ts';
import type { HistoryFilter, Located, Period } from '../../history/records.ts';
import type { Store } from '../../history/store.ts';
import type { Rule } from '../../knowledge/rule.ts';
import { NAMESPACE } from '../../kube/kinds.ts';
import { textAt } from '../../kube/path.ts';
import { scrubCredentials } from '../../redaction/text.ts';
import { UserError } from '../../util/errors.ts';
import { groupBy } from '../../util/lists.ts';
import { mapInSteps, type Steps, withPauses } from '../../util/pause.ts';
import { type RatedGroup, subjectOf } from './digest.ts';
import { harmOf } from './harm.ts';

export interface DigestSource {
  store: Store;
  rules: Rule[];
  config: { retention: { days: number }; teamLabel?: string };
}

export const MAX_REASON = 300;

/** A period's reverts and replaced edits, each with the id of its line in the digest. */
export function* findingsIn(
  { store, rules, config }: DigestSource,
  period: Period,
  scope?: HistoryFilter,
): Steps<RatedGroup[]> {
  const reverts = store.revertGroups(period, scope);
  const fights = groupBy(reverts, ({ latest, accepted }) => `${latest.fight.id} ${accepted}`);
  const rivals = new Set([...fights.values()].filter((sides) => sides.length > 1).flat<unknown[]>());
  return yield* mapInSteps([...reverts, ...store.supersededGroups('replaced', period, scope)], (group) => {
    const { cluster, cause, latest } = group;
    const routine = 'routine' in latest || undefined;
    const own = latest.release ? [cluster, latest.release, routine] : [subjectOf(group), cause];
    // Two enforcers that undo each other share a line.
    const key = rivals.has(group) ? [subjectOf(group)] : [...own, latest.action === 'replaced'];
    const line = hash('sha256', JSON.stringify(key)).slice(0, 10);
    const team = config.teamLabel && teamOf(store, group, config.teamLabel);
    return { ...group, line, routine, team, harm: harmOf(store, rules, group) };
  });
}

function teamOf(store: Store, { cluster, object }: Located, label: string): string | undefined {
  const body = store.lastSeen(cluster, object)?.body;
  const namespace = { ...NAMESPACE, name: object.namespace ?? '' };
  return (
    textAt(body, 'metadata', 'labels', label) ??
    textAt(body, 'spec', 'template', 'metadata', 'labels', label) ??
    textAt(store.lastSeen(cluster, namespace)?.body, 'metadata', 'labels', label)
  );
}

/** Accepts the objects and fields that one line of this period's digest stands for. */
export async function accept(
  source: DigestSource,
  { period, scope = {} }: { period: Period; scope?: HistoryFilter },
  { id, by, reason }: Pick<Acceptance, 'id' | 'by' | 'reason'>,
): Promise<Acceptance> {
  const why = scrubCredentials(reason.trim());
  if (!why || reason.length > MAX_REASON)
    throw new UserError(`Say why it is accepted, in at most ${MAX_REASON} characters.`);
  const findings = await withPauses(findingsIn(source, period, scope));
  const found = findings.filter(({ line, accepted }) => line === id && !accepted);
  if (found.length === 0)
    throw new UserError('The digest for this period has no such line. It may have been accepted already.');
  const { accepted } = source.store;
  accepted.add(
    { id, by, reason: why },
    found.map(({ latest }) => latest),
  );
  return accepted.list(scope).find((each) => each.id === id) as Acceptance;
}

export function unaccept({ accepted }: Store, id: string, scope: HistoryFilter): string {
  if (!accepted.remove(id, scope)) throw new UserError('No such finding is accepted. `digest --accepted` lists them.');
  return 'The finding is no longer accepted. Digests and alerts show it again.';
}
