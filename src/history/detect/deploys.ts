import type { Enforcer } from '../../diagnosis/enforcer.ts';
import { sameAt } from '../../kube/diff.ts';
import { CLIENT_SIDE_APPLY, lastApplied, ownersOf } from '../../kube/ownership.ts';
import { takesStrategicMerge } from '../../kube/via.ts';
import { isReplicas, isRestart } from '../../kube/workload.ts';
import { isPeoplesTool } from '../../kube/writers.ts';
import { isIdentified } from './authors.ts';
import { isUnsigned, type LiveEdit, overwrites, restores, unseenEdits } from './live-edits.ts';
import { isFromManifest, type Write } from './write.ts';

export type Deployer = Pick<Enforcer, 'cause' | 'name' | 'timing' | 'trigger' | 'isGuess'>;

/** What a deploy did to hand edits: it brought the earlier value back, wrote a third value, or wrote their own. */
export type DeployOutcome = Record<'overwritten' | 'replaced' | 'adopted' | 'doubtful', LiveEdit[]>;

/** The tool that made the write, if it is one that acts only when it is run and no loop would overrule it. */
export function deployerOf(write: Write, authors: Enforcer[], enforcers: readonly Enforcer[]): Deployer | undefined {
  const named = authors.find(({ trigger }) => trigger === 'deploy');
  if (named || authors.length > 0 || !isFromManifest(write)) return named;
  if (enforcers.some(isManifestLoop)) return undefined;
  const name = `a run of \`kubectl ${write.via === 'replace' ? 'replace' : 'apply'}\``;
  return { cause: 'another-writer', name, timing: 'when the same tool runs again', trigger: 'deploy', isGuess: true };
}

function isManifestLoop(enforcer: Enforcer): boolean {
  return isIdentified(enforcer) && enforcer.trigger === 'reconcile' && enforcer.declares === true;
}

export function deployOutcome(write: Write, liveEdits: LiveEdit[], deployer: Deployer): DeployOutcome {
  // Only last-applied shows whether a field that a person owns still differs from the manifest.
  const unseen = write.writer === CLIENT_SIDE_APPLY ? unseenEdits(write, liveEdits) : [];
  const edits = [...liveEdits, ...unseen].filter((edit) => edit.action === 'updated' && !isRestart(edit.path));
  const lost = edits.filter((edit) => overwrites(write, edit));
  const isByHand = ({ madeBy }: LiveEdit): boolean => madeBy === 'hand';
  const mayBeByHand = (edit: LiveEdit): boolean => isByHand(edit) || isUnsigned(edit);
  const counts = (edit: LiveEdit): boolean => isByHand(edit) || (isIdentified(deployer) && isByProgram(edit));
  return {
    overwritten: lost.filter((edit) => counts(edit) && restores(write, edit)),
    replaced: lost.filter((edit) => isByHand(edit) && !restores(write, edit)),
    adopted: edits.filter((edit) => mayBeByHand(edit) && !overwrites(write, edit) && adopts(write, edit)),
    // It brought back a field that it may have removed itself.
    doubtful: lost.filter((edit) => isUnsigned(edit) && edit.takenFrom === write.writer && restores(write, edit)),
  };
}

/** Another program's change to an object that a known tool manages. Rollbacks and autoscaling are not meant. */
function isByProgram({ side, editor, madeBy, path }: LiveEdit): boolean {
  return !side && editor !== undefined && (madeBy === 'deploy' || (!isPeoplesTool(editor) && !isReplicas(path)));
}

/** Whether a deploy that left the edit in place now declares it. */
function adopts({ writer, before, after, schema }: Write, { path, takenFrom, after: value }: LiveEdit): boolean {
  if (!before) return false;
  if (writer === CLIENT_SIDE_APPLY) return !sameAt(lastApplied(before), lastApplied(after), path, schema);
  const isApplier = after.metadata.managedFields?.some((each) => each.manager === writer && each.operation === 'Apply');
  if (isApplier && value !== undefined) return ownersOf(after, path, schema).some(({ manager }) => manager === writer);
  // A deploy that declared any other value for a field of its own would have written that value.
  return takenFrom === writer && (isApplier || takesStrategicMerge(after));
}

/**
 * A client-side addon manager's upgrade and a person's `kubectl apply` of a new manifest look alike. Either way the
 * edits are lost, so they are recorded, and the enforcer is not named for certain.
 */
export function lostToNewManifest(
  write: Write,
  liveEdits: LiveEdit[],
  enforcers: readonly Enforcer[],
): { enforcer: Enforcer; overwritten: LiveEdit[]; replaced: LiveEdit[] } | undefined {
  const isApply = write.writer === CLIENT_SIDE_APPLY && isFromManifest(write);
  const enforcer = enforcers.find((each) => isApply && isManifestLoop(each) && each.writesAs(CLIENT_SIDE_APPLY));
  if (!enforcer) return undefined;
  const lost = liveEdits.filter((edit) => !edit.side && !edit.mayBeUpgrade && overwrites(write, edit));
  if (write.mayBeUpgrade) return { enforcer, overwritten: lost, replaced: [] };
  // With no new version in it, a manifest that only brings back the earlier value is a person's change of mind.
  const replaced = lost.filter((edit) => edit.madeBy === 'hand' && !restores(write, edit));
  return { enforcer, overwritten: [], replaced };
}
