// The sentences about an edit and its undoing, which alerts, history, triage, digests and incident notes share.
import type { Gap, RecordedField, RecordedRevert } from '../diagnosis/evidence.ts';
import { nameFields } from '../diagnosis/names.ts';
import type { Action, ClusterGap, HistoryFilter, Located } from '../history/records.ts';
import { describeRef } from '../kube/object.ts';
import { formatPath, type Path, shortPath } from '../kube/path.ts';
import { groupBy } from '../util/lists.ts';
import { capitalize, code, count, listOf } from '../util/text.ts';
import { formatDuration } from '../util/time.ts';
import type { FieldChange } from './diff.ts';
import { list, type Part, type Prose, smallPrint } from './document.ts';
import { clip } from './prose.ts';

/** A digest has only the written paths. */
type Fields = { path: Path }[] | string[];

/** What is not known is not said. */
interface Undoing extends Pick<RecordedRevert, 'action' | 'by' | 'editor'> {
  fields: Fields;
  editedAt?: string;
  revertedAt?: string;
}

export const EDIT_UNDONE_BY = {
  overwritten: 'updated',
  replaced: 'updated',
  recreated: 'deleted',
  pruned: 'created',
} as const;

export const ROUTINE = 'Each run of the pipeline applies a manifest with another image, and then sets the new one.';

const MAX_GAPS = 4;

export function describeLocated({ cluster, object }: Located): Prose {
  return `${describeRef(object)} in ${code(cluster)}`;
}

export function named(fields: Fields): Prose {
  const written = fields.filter((field) => typeof field === 'string');
  if (written.length > 0) return listOf(written.map((path) => code(shortPath(path))));
  return nameFields(fields as { path: Path }[]);
}

/** Such as "`kubectl-edit` changed `spec.replicas`." */
export function editSentence(action: Action, editor: string | undefined, fields: Fields): Prose {
  const verb = action === 'updated' ? `changed ${named(fields)}` : `${action} it`;
  return `${editor ? code(editor) : 'Someone'} ${verb}.`;
}

/** Such as "Argo CD reverted `spec.replicas`, 38 s after `kubectl-edit` changed it." `when` is told after the verb. */
export function revertSentence(undoing: Undoing, when = ''): Prose {
  const { action, by, fields } = undoing;
  // One write can undo several people's edits, and each field keeps its own writer.
  const edits = groupBy(fields as (RecordedField | string)[], (field) => typeof field !== 'string' && field.editor);
  const parts = [...edits.values()].map((own) => {
    const [first] = own;
    const edit = typeof first !== 'string' && first.editedAt ? { editor: first.editor, editedAt: first.editedAt } : {};
    return `${named(own as Fields)}${when && ` ${when}`}${afterEdit({ ...undoing, ...edit })}`;
  });
  const verb = { overwritten: 'reverted', replaced: 'replaced', recreated: 're-created', pruned: 'deleted' }[action];
  return `${capitalize(by)} ${verb} ${parts.join(', and ') || `it${when && ` ${when}`}${afterEdit(undoing)}`}.`;
}

function afterEdit({ action, editor, editedAt, revertedAt }: Undoing): Prose {
  const verb = { overwritten: 'changed', replaced: 'changed', recreated: 'deleted', pruned: 'created' }[action];
  // A deletion leaves no field manager behind.
  const edit = editor && action !== 'recreated' ? `${code(editor)} ${verb} it` : `it was ${verb}`;
  const delay = editedAt && revertedAt ? `${formatDuration(Date.parse(revertedAt) - Date.parse(editedAt))} ` : '';
  return delay || editor ? `, ${delay}after ${edit}` : '';
}

/** Such as "Argo CD will revert `spec.replicas` within seconds." */
export function warningSentence(edit: { action: Action; by: string; timing: string; fields: Fields }): Prose {
  const verb = { updated: `revert ${named(edit.fields)}`, created: 'delete it', deleted: 're-create it' }[edit.action];
  return `${capitalize(edit.by)} will ${verb} ${edit.timing}.`;
}

export function fightSentence(sides: Prose[], fields: Fields): Prose {
  const matter = fields.length > 0 ? `changing ${named(fields)} back and forth` : 'creating and deleting it';
  return `${capitalize(listOf(sides, 5))} keep ${matter}.`;
}

/** `before` is the value that was lost. */
export function lostValues(fields: RecordedRevert['fields']): FieldChange[] {
  return fields.map(({ path, yours = null, theirs = null }) => ({
    path: formatPath(path),
    before: yours,
    after: theirs,
  }));
}

/** A gap in one object's history names no kinds. */
export function gapSentence({ from, to, reason, kinds = [] }: Gap & { kinds?: string[] }): Prose {
  const what = kinds.length > 0 ? `Changes to ${listOf(kinds)} objects` : 'Changes';
  if (!to) return `${what} have not been recorded since ${from}: ${reason}.`;
  return `${what} were not recorded for ${formatDuration(Date.parse(to) - Date.parse(from))} from ${from}: ${reason}.`;
}

export function gapList(label: Prose, all: ClusterGap[]): Part[] {
  const gaps = all.slice(-MAX_GAPS).map((gap) => clip(`${code(gap.cluster)}: ${gapSentence(gap)}`, 280));
  const earlier = all.length - gaps.length;
  return list(label, earlier > 0 ? [...gaps, `And ${count(earlier, 'earlier gap')}.`] : gaps);
}

export function scopeWords({ clusters, namespaces }: HistoryFilter): Prose[] {
  return Object.entries({ Clusters: clusters, Namespaces: namespaces }).flatMap(([what, names]) =>
    names ? `${what}: ${listOf(names, 5)}` : [],
  );
}

export function namespaceParts(namespaces: string[] | undefined): Part[] {
  return scopeWords({ namespaces }).map((line) => smallPrint(clip(line, 300)));
}

/** To follow a headline. Empty when every cluster was read. */
export function unreadRemark(clusters: { name: string; problem?: string }[]): Prose {
  const unread = clusters.filter(({ problem }) => problem).map(({ name }) => code(name));
  return unread.length > 0 ? ` I could not read ${listOf(unread)}.` : '';
}
