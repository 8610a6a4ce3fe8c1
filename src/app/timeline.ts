import type { CauseId } from '../diagnosis/answer.ts';
import { isAutoscaler } from '../diagnosis/answer.ts';
import type { Gap, RecordedRevert } from '../diagnosis/evidence.ts';
import { describeEditor, UNCONFIRMED } from '../diagnosis/names.ts';
import { editSentence, fightSentence, gapSentence, ROUTINE, revertSentence } from '../document/revert.ts';
import type { ObjectHistory } from '../history/object-history.ts';
import type { StoredChange, StoredRevert } from '../history/records.ts';
import { apartFrom } from '../kube/overlap.ts';
import { formatPath } from '../kube/path.ts';
import { isDeployed } from '../kube/writers.ts';
import { groupBy } from '../util/lists.ts';
import { count } from '../util/text.ts';

/** One line of an object's history. In `summary`, backticks mark code. */
export interface TimelineEntry {
  type: 'change' | 'revert' | 'replaced' | 'fight' | 'gap';
  at: string;
  summary: string;
  /** `null` where the field is absent. For a revert or a fight, `before` is the value that was lost. */
  fields: { path: string; before: unknown; after: unknown; editor?: string; excerpt?: true }[];
  cause?: CauseId;
  /** The reverts that the entry stands for. */
  count?: number;
  /** Both sides of a fight. */
  sides?: string[];
}

/** Newest first. A fight stands for all its edits and reverts, and a revert for the fields that it wrote. */
export function timelineOf({ changes, reverts, replaced, gaps }: ObjectHistory): TimelineEntry[] {
  const fights = [...groupBy(reverts, ({ fight }) => fight.id).values()];
  const inFights = fights.filter(([latest]) => latest.fight.round > 1).flat();
  const order = new Map(changes.map(({ version }, index) => [version, index]));
  const undoneAt = groupBy([...reverts, ...replaced], ({ version }) => version);
  const losses = [
    ...fights.map((rounds) => ({ version: rounds[0].version, entry: revertEntry(rounds) })),
    ...replaced.map((edit) => ({
      version: edit.version,
      entry: lossEntry('replaced', { ...edit, action: 'replaced' }),
    })),
  ];

  const entries = changes.flatMap((change, index) => {
    const own = undoneAt.get(change.version) ?? [];
    const undoing = inFights.filter(({ version }) => (order.get(version) ?? index) < index);
    const told = [
      ...own.flatMap(({ fields }) => fields),
      ...undoing.flatMap(({ fields, editedAt }) =>
        fields.filter((field) => (field.editedAt ?? editedAt) === change.at),
      ),
    ];
    const fields = apartFrom(change.fields, told);
    const isTold =
      change.action === 'updated'
        ? told.length > 0 && fields.length === 0
        : own.length > 0 || undoing.some(({ action, editedAt }) => action !== 'overwritten' && editedAt === change.at);
    const ended = losses.filter(({ version }) => version === change.version).map(({ entry }) => entry);
    return isTold ? ended : [...ended, changeEntry({ ...change, fields })];
  });
  // The size cap drops changes before reverts.
  const older = losses.filter(({ version }) => !order.has(version)).map(({ entry }) => entry);
  // Times count whole seconds, so among equals the order of writing holds.
  return [...entries, ...older, ...gaps.map(gapEntry)].sort((a, b) =>
    b.at.slice(0, 19).localeCompare(a.at.slice(0, 19)),
  );
}

function changeEntry({ at, action, writer, fields }: StoredChange): TimelineEntry {
  const summary = action === 'deleted' ? 'Deleted.' : editSentence(action, writer, fields);
  const shown = fields.map(({ path, before = null, after = null, excerpt }) => ({
    path: formatPath(path),
    before,
    after,
    excerpt,
  }));
  return { type: 'change', at, summary, fields: shown };
}

function remarksOn({ cause, editor, unconfirmed, routine }: RecordedRevert & { routine?: true }): string {
  const reset =
    isAutoscaler(cause) && isDeployed(editor)
      ? ' The chart or manifest sets `replicas`, so each deploy resets the count.'
      : '';
  return `${reset}${routine ? ` ${ROUTINE}` : ''}${unconfirmed ? ` ${UNCONFIRMED}` : ''}`;
}

function lossEntry(type: TimelineEntry['type'], loss: RecordedRevert): TimelineEntry {
  const fields = loss.fields.map(({ path, yours = null, theirs = null, editor, excerpt }) => {
    return { path: formatPath(path), before: yours, after: theirs, editor, excerpt };
  });
  const summary = `${revertSentence(loss)}${remarksOn(loss)}`;
  return { type, at: loss.revertedAt, summary, cause: loss.cause, fields };
}

function revertEntry(rounds: [StoredRevert, ...StoredRevert[]]): TimelineEntry {
  const [latest] = rounds;
  const { fields, fight } = latest;
  const entry = { ...lossEntry('revert', latest), count: fight.round };
  if (fight.round === 1) return entry;
  const enforcers = [...groupBy(rounds, ({ cause }) => cause).values()].map(
    (own) => (own.find(({ unconfirmed }) => !unconfirmed) ?? own[0]).by,
  );
  // Two enforcers that revert each other are each other's editors.
  const people = rounds.filter(
    (round) => enforcers.length < 2 || !rounds.some(({ reverter }) => reverter === round.editor),
  );
  const editors = people.flatMap((round) =>
    round.fields[0]?.editedAt ? round.fields.map((field) => field.editor) : [round.editor],
  );
  const sides = [...new Set(editors.map(describeEditor)), ...enforcers];
  const summary = `${fightSentence(sides, fields)} ${count(fight.round, 'revert')} so far.${remarksOn(latest)}`;
  return { ...entry, type: 'fight', summary, sides };
}

function gapEntry(gap: Gap): TimelineEntry {
  return { type: 'gap', at: gap.from, summary: gapSentence(gap), fields: [] };
}
