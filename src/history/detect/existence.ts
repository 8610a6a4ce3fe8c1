import { claimsOn } from '../../diagnosis/attribute.ts';
import type { Enforcer } from '../../diagnosis/enforcer.ts';
import { controllerOf } from '../../kube/object.ts';
import { isPeoplesTool } from '../../kube/writers.ts';
import { HOUR_MS, MINUTE_MS } from '../../util/time.ts';
import { authorsOf, isIdentified } from './authors.ts';
import { claimed, type Outcome } from './detection.ts';
import { isEdited, isRecent, type LiveEdit } from './live-edits.ts';
import type { Write } from './write.ts';

/** GitOps tools may pass only once an hour. */
const RETURN_MS = 2 * HOUR_MS;
/** An enforcer that has to change an immutable field deletes and creates in one go. */
const REPLACEMENT_MS = 5000;
const SET_BY_OTHERS = new Set<unknown>(['clusterIP', 'clusterIPs', 'nodePort', 'healthCheckNodePort', 'replicas']);
/** An object that has outlived this many passes is one that its enforcer wants. */
const FEW_PASSES_MS = 3 * MINUTE_MS;

export function created(write: Write, liveEdits: LiveEdit[], enforcers: Enforcer[]): Outcome {
  const authors = authorsOf(write, liveEdits, enforcers);
  const deletion = liveEdits.find(({ action, side }) => action === 'deleted' && !side);
  const loops = authors.filter(({ trigger, isRoutine }) => trigger !== 'deploy' && !isRoutine);
  const [claim] = claimsOn(loops, (enforcer) => enforcer.judgeDeletion?.());
  if (deletion && claim && claim.verdict.outcome !== 'keeps' && isReturn(write, deletion, liveEdits)) {
    const unconfirmed = isPeoplesTool(write.writer ?? '');
    return { reverts: [{ ...claimed(claim, [deletion]), action: 'recreated', unconfirmed }], liveEdits: [] };
  }
  const made = authors.length > 0 ? [] : [whole(write)];
  return { liveEdits: made, fresh: made };
}

/** Whether the deleted object came back, as opposed to its enforcer putting a new one in its place. */
function isReturn(write: Write, deletion: LiveEdit, liveEdits: LiveEdit[]): boolean {
  const { before, after, changes } = write;
  const isNewInstall = !before || controllerOf(before)?.uid !== controllerOf(after)?.uid;
  // Deploy tools delete their hooks and make them again on every run.
  const isHook = Object.keys(after.metadata.annotations ?? {}).some((key) => key.endsWith('/hook'));
  const hasNewValues = changes.some(
    (change) =>
      change.before !== undefined &&
      change.after !== undefined &&
      change.path[0] !== 'metadata' &&
      !SET_BY_OTHERS.has(change.path.at(-1)) &&
      !isEdited(change.path, liveEdits),
  );
  const isReplaced = hasNewValues && isRecent(deletion, write, REPLACEMENT_MS);
  return isRecent(deletion, write, RETURN_MS) && !isNewInstall && !isHook && !isReplaced;
}

/** The creation that a deletion may be undoing. A deletion has no author on record, so only its promptness tells. */
export function promptlyDeleted(write: Write, liveEdits: LiveEdit[]): LiveEdit | undefined {
  return liveEdits.find(
    (edit) => edit.action === 'created' && isRecent(edit, write, edit.pendingRevert ? undefined : FEW_PASSES_MS),
  );
}

/** No revert is predicted for a deletion, since the enforcer itself may have made it. */
export function deleted(write: Write, liveEdits: LiveEdit[], enforcers: Enforcer[], isKnownAddon: boolean): Outcome {
  const creation = promptlyDeleted(write, liveEdits);
  const mayBePruned = creation && (creation.pendingRevert || !isKnownAddon);
  const loops = mayBePruned ? enforcers.filter((each) => isIdentified(each) && each.trigger === 'reconcile') : [];
  const [claim] = claimsOn(loops, (enforcer) => enforcer.judgeCreation?.({ lost: true }));
  if (creation && claim?.verdict.outcome === 'reverts') {
    const revert = { ...claimed(claim, [creation]), action: 'pruned', unconfirmed: !write.writer } as const;
    return { reverts: [revert], liveEdits: [{ ...whole(write), side: claim.enforcer.cause }] };
  }
  const edits = liveEdits.filter(({ action }) => action !== 'created');
  return { liveEdits: [...edits.map((edit) => ({ ...edit, pendingRevert: undefined })), whole(write)] };
}

function whole({ action, at, writer }: Write): LiveEdit {
  return { action, at, editor: writer, path: [], before: undefined, after: undefined };
}
