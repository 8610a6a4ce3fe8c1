import { attribute, type Claim } from '../../diagnosis/attribute.ts';
import type { Circumstances, Enforcer } from '../../diagnosis/enforcer.ts';
import { valueAt } from '../../kube/path.ts';
import { atOnce, type Steps } from '../../util/pause.ts';
import { authorsOf, credibleAmong, isOwnEdit, isUnconfirmed, tooLate } from './authors.ts';
import { type Deployer, type DeployOutcome, deployerOf, deployOutcome, lostToNewManifest } from './deploys.ts';
import { byEnforcer, type Detection, doubted, type Outcome, pendingKeys } from './detection.ts';
import { created, deleted } from './existence.ts';
import { isRecent, type LiveEdit, liveEditsAfter, overwrites, restores, unseenEdits } from './live-edits.ts';
import { originOf } from './origin.ts';
import type { Write } from './write.ts';

/**
 * What one write means, given the edits that were live before it and the enforcers of the object that it left.
 * `isKnownAddon`: a rule knows the object by name, so it is no one's copy.
 */
export function* detectInSteps(
  write: Write,
  liveEdits: LiveEdit[],
  enforcers: readonly Enforcer[],
  isKnownAddon = false,
): Steps<Detection> {
  const credible = credibleAmong(enforcers, write, isKnownAddon);
  const judged =
    write.action === 'updated'
      ? yield* updated(write, liveEdits, credible)
      : { created, deleted }[write.action](write, liveEdits, credible, isKnownAddon);
  const found = { reverts: [], superseded: [], fresh: [], ...judged };
  const outcome = doubted(found, tooLate(write, found.reverts));
  const accounted = pendingKeys([...outcome.liveEdits, ...outcome.reverts.flatMap(({ edits }) => edits)]);
  const withdrawn = pendingKeys(liveEdits).filter((key) => !accounted.includes(key));
  return { ...outcome, withdrawn, origin: originOf(write, liveEdits, credible) };
}

export function detect(...given: Parameters<typeof detectInSteps>): Detection {
  return atOnce(detectInSteps(...given));
}

function* updated(write: Write, liveEdits: LiveEdit[], enforcers: Enforcer[]): Steps<Outcome> {
  const authors = authorsOf(write, liveEdits, enforcers);
  const byLoops = yield* revertsByLoops(write, liveEdits, authors);
  yield;
  const deployer = byLoops.length > 0 ? undefined : deployerOf(write, authors, enforcers);
  const deployed = deployer && deployOutcome(write, liveEdits, deployer);
  const upgraded = authors.length > 0 ? undefined : lostToNewManifest(write, liveEdits, enforcers);
  const found = deployed
    ? outcomesOf(write, deployer, deployed, false)
    : upgraded && outcomesOf(write, upgraded.enforcer, upgraded, true);

  yield;
  // A write that changes no field is only looked at for what it adopts.
  const side = write.changes.length > 0 ? (byLoops[0]?.enforcer ?? authors[0])?.cause : undefined;
  const lost = new Set([...(upgraded?.overwritten ?? []), ...(upgraded?.replaced ?? [])]);
  const adopted = new Set(deployed?.adopted);
  // An adopted edit stays on the list as the deploy's own, since `managedFields` may go on naming the person.
  const asDeployed = { editor: write.writer, side, madeBy: 'deploy', pendingRevert: undefined } as const;
  const remaining = liveEdits.map((edit) => {
    if (adopted.has(edit)) return { ...edit, ...asDeployed };
    return lost.has(edit) ? { ...edit, pendingRevert: undefined } : edit;
  });
  const { kept, made } = liveEditsAfter(write, remaining, { side, isDeploy: deployer !== undefined });
  return {
    reverts: [...byLoops, ...(found?.reverts ?? [])],
    superseded: found?.superseded ?? [],
    liveEdits: [...kept, ...made],
    fresh: side ? [] : made.filter(({ pendingRevert }) => !pendingRevert),
  };
}

function asLost(write: Write, edit: LiveEdit): LiveEdit {
  return { ...edit, before: valueAt(write.after, edit.path) };
}

function* revertsByLoops(write: Write, liveEdits: LiveEdit[], authors: Enforcer[]): Steps<Detection['reverts']> {
  const loops = authors.filter(({ trigger }) => trigger !== 'deploy');
  if (loops.length === 0) return [];
  const overwritten = liveEdits.filter((edit) => overwrites(write, edit));
  const edits = [...overwritten, ...unseenEdits(write, overwritten)];
  const how = { lost: true, edit: { changes: edits.map((edit) => asLost(write, edit)) } };
  yield;
  return byEnforcer(edits, (edit) => undoer(write, edit, loops, how)).map((group) => ({
    ...group,
    action: 'overwritten',
    edits: group.edits.map((edit) => asLost(write, edit)),
    unconfirmed: isUnconfirmed(write, liveEdits, group.edits),
  }));
}

function undoer(write: Write, edit: LiveEdit, loops: Enforcer[], how: Circumstances): Claim | undefined {
  const suspects = loops.filter(
    (enforcer) =>
      !isOwnEdit(enforcer, edit) &&
      // An autoscaler that leaves a value alone for long, and then moves it, is following the load.
      (isRecent(edit, write) || !enforcer.couldHaveMade?.([edit])) &&
      (!enforcer.isRoutine || restores(write, edit)) &&
      // Moving another enforcer's value onwards is an upgrade. But an autoscaler corrects a deploy with any count.
      (!edit.side || restores(write, edit) || (edit.madeBy === 'deploy' && enforcer.couldHaveMade)),
  );
  const claim = attribute(suspects, asLost(write, edit), how, write.writer ? [write.writer] : []);
  return claim?.verdict.outcome === 'keeps' ? undefined : claim;
}

function outcomesOf(
  write: Write,
  enforcer: Deployer,
  outcome: Partial<DeployOutcome>,
  unconfirmed: boolean,
): Pick<Detection, 'reverts' | 'superseded'> {
  function groups<Action extends keyof DeployOutcome>(action: Action) {
    const edits = (outcome[action] ?? []).map((edit) => asLost(write, edit));
    return edits.length > 0 ? [{ action, cause: enforcer.cause, enforcer, edits, unconfirmed }] : [];
  }
  return { reverts: groups('overwritten'), superseded: (['replaced', 'adopted', 'doubtful'] as const).flatMap(groups) };
}
