import type { CauseId } from '../../diagnosis/answer.ts';
import { PROMPT_MS } from '../../diagnosis/rollback.ts';
import { isServerDefault } from '../../kube/defaults.ts';
import { type Change, diffAt, hasValue } from '../../kube/diff.ts';
import { apartFrom, overlapFinder } from '../../kube/overlap.ts';
import { CLIENT_SIDE_APPLY, lastApplied, ownersOf } from '../../kube/ownership.ts';
import { type Path, startsWith, valueAt } from '../../kube/path.ts';
import { isRestart } from '../../kube/workload.ts';
import { isHandEdit } from '../../kube/writers.ts';
import { memoize } from '../../util/memoize.ts';
import type { Action } from '../records.ts';
import { isWrittenByHand, type Write } from './write.ts';

/** A change that is still on the object, and so can still be undone. */
export interface LiveEdit extends Change {
  /** `updated`: one field changed. `applied`: last-applied changed, and `before` is the digest of its earlier text. */
  action: Action | 'applied';
  at: number;
  editor?: string;
  /** The enforcer that made it, if one did. */
  side?: CauseId;
  madeBy?: 'hand' | 'deploy';
  /** The field manager that had set the field before a hand edit. */
  takenFrom?: string;
  mayBeUpgrade?: true;
  /** The key of the prediction that it will be reverted. */
  pendingRevert?: string;
}

const MAX_LIVE_EDITS = 100;

export function isRecent(edit: LiveEdit, write: Write, withinMs = PROMPT_MS): boolean {
  return write.at - edit.at <= withinMs;
}

/** A removal with no name on it. A person leaves that, and so does a tool that updates and does not apply. */
export function isUnsigned({ editor, madeBy, side, after }: LiveEdit): boolean {
  return !editor && !madeBy && !side && after === undefined;
}

const editFinder = memoize((edits: LiveEdit[]) => overlapFinder(edits.filter(({ action }) => action === 'updated')));
const deployedFinder = memoize((edits: LiveEdit[]) => overlapFinder(edits.filter(({ madeBy }) => madeBy === 'deploy')));
const changeFinder = memoize(({ changes }: Write) => overlapFinder(changes));

export function isEdited(path: Path, liveEdits: LiveEdit[]): boolean {
  return editFinder(liveEdits)({ path }) !== undefined;
}

/** Whether the write replaced a value that the edit had set. Adding something inside that value does not. */
export function overwrites(write: Write, edit: LiveEdit): boolean {
  const { path } = edit;
  const change = edit.action === 'updated' ? changeFinder(write)(edit) : undefined;
  if (!change || change.path.length <= path.length) return change !== undefined;
  const inside = diffAt(valueAt(write.before, path), valueAt(write.after, path), path, write.schema);
  return inside.some((each) => valueAt(edit.after, each.path.slice(path.length)) !== undefined);
}

/** Whether the write left the field as it was before the edit. */
export function restores(write: Write, edit: LiveEdit): boolean {
  return hasValue(write.after, edit.path, edit.before, write.schema);
}

/** Hand edits that the write overwrote, made before recording began or in a gap. `managedFields` still named them. */
export function unseenEdits({ before, changes, schema }: Write, liveEdits: LiveEdit[]): LiveEdit[] {
  if (!before?.metadata.managedFields?.some(({ manager = '' }) => isHandEdit(manager))) return [];
  const applied = lastApplied(before);
  return changes.flatMap(({ path, before: after }): LiveEdit[] => {
    const [owner, ...others] = isEdited(path, liveEdits) || isRestart(path) ? [] : ownersOf(before, path, schema);
    if (after === undefined || !owner?.time || !isHandEdit(owner.manager ?? '') || others.length > 0) return [];
    const declared = valueAt(applied, path);
    // A person who sets a field back to the manifest's value still owns it.
    if (hasValue(applied, path, after, schema)) return [];
    const at = Date.parse(owner.time);
    return [{ action: 'updated', path, before: declared, after, at, editor: owner.manager, madeBy: 'hand' }];
  });
}

/** The edits that are live after an update. `made` are those that it made or amended. */
export function liveEditsAfter(
  write: Write,
  liveEdits: LiveEdit[],
  { side, isDeploy }: { side?: CauseId; isDeploy: boolean },
): { kept: LiveEdit[]; made: LiveEdit[] } {
  const { mayBeUpgrade } = write;
  const madeBy = isDeploy ? 'deploy' : !side && isWrittenByHand(write) ? 'hand' : undefined;
  const mayBeByHand = madeBy === 'hand' || (!write.writer && !side);
  const common = { action: 'updated', at: write.at, editor: write.writer, side, madeBy, mayBeUpgrade } as const;
  // A second try at one field carries on the first, whose starting value is what a revert goes back to.
  const amended = liveEdits.filter(
    (edit) =>
      edit.action === 'updated' &&
      edit.side === side &&
      (edit.madeBy === 'deploy') === isDeploy &&
      (mayBeUpgrade || !edit.mayBeUpgrade) &&
      (side !== undefined || isRecent(edit, write) || (madeBy === 'hand' && !edit.pendingRevert)) &&
      startsWith(changeFinder(write)(edit)?.path ?? [], edit.path),
  );
  const others = apartFrom(write.changes, amended);
  const made = [
    ...amended
      .filter((edit) => !restores(write, edit))
      .map((edit) => ({ ...edit, ...common, after: valueAt(write.after, edit.path) })),
    ...others.map((change) => ({
      ...change,
      ...common,
      takenFrom: mayBeByHand ? declarerOf(change.path, write, liveEdits) : undefined,
    })),
  ];
  const carriedOn = new Set(amended);
  const kept = liveEdits.filter(
    (edit) =>
      edit.action !== 'applied' &&
      !carriedOn.has(edit) &&
      !overwrites(write, edit) &&
      // An object that its enforcer has written to is not one that it will prune.
      !(side && edit.action === 'created'),
  );
  return { kept: [...latest(kept), ...appliesAfter(write, liveEdits, side)], made };
}

/** Who had set the field before this write. Its creator also owns what the server filled in, but never declared it. */
function declarerOf(path: Path, { before, schema }: Write, liveEdits: LiveEdit[]): string | undefined {
  const deployed = deployedFinder(liveEdits)({ path });
  if (deployed && startsWith(path, deployed.path)) return deployed.editor;
  if (!before) return undefined;
  const [owner] = ownersOf(before, path, schema);
  return owner?.operation === 'Update' && isServerDefault(before, path, schema) ? undefined : owner?.manager;
}

/** A hand edit may have to outlive any number of deploys, so other edits make room first. */
function latest(edits: LiveEdit[]): LiveEdit[] {
  const weight = ({ madeBy }: LiveEdit): number => Number(madeBy === 'hand');
  return edits.length > MAX_LIVE_EDITS ? edits.toSorted((a, b) => weight(a) - weight(b)).slice(-MAX_LIVE_EDITS) : edits;
}

function recentApplies(write: Write, liveEdits: LiveEdit[]): LiveEdit[] {
  return liveEdits.filter((edit) => edit.action === 'applied' && isRecent(edit, write));
}

/** Whether last-applied is again what it was before the recent applies. */
export function restoresManifest(write: Write, liveEdits: LiveEdit[]): boolean {
  const applies = recentApplies(write, liveEdits);
  // If the first of them was really an upgrade, the manifest in force is the one that it left.
  const firsts = [applies[0], applies.find((edit) => !edit.mayBeUpgrade)];
  return firsts.some((edit) => edit && edit.before === write.manifest.after);
}

function appliesAfter(write: Write, liveEdits: LiveEdit[], side: CauseId | undefined): LiveEdit[] {
  if ((side && write.writer === CLIENT_SIDE_APPLY) || restoresManifest(write, liveEdits)) return [];
  const applies = recentApplies(write, liveEdits);
  const { before, after } = write.manifest;
  if (before === after) return applies;
  const apply = { action: 'applied', at: write.at, path: [], before, after: undefined } as const;
  return [...applies, { ...apply, mayBeUpgrade: write.mayBeUpgrade }].slice(-MAX_LIVE_EDITS);
}
