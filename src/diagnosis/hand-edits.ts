import { isServerDefault } from '../kube/defaults.ts';
import { type Change, diffAt, isBookkeeping } from '../kube/diff.ts';
import { handOwned } from '../kube/hand-owned.ts';
import type { KubeObject } from '../kube/object.ts';
import { apartFrom, overlapFinder } from '../kube/overlap.ts';
import { type Path, valueAt, withValues } from '../kube/path.ts';
import { wantedChanges } from '../kube/wanted.ts';
import { isRestart } from '../kube/workload.ts';
import { isAppliedBy, isHandEdit } from '../kube/writers.ts';
import { pause } from '../util/pause.ts';
import { DAY_MS } from '../util/time.ts';
import { attribute, type Claim, patching } from './attribute.ts';
import { deployedManifest, lastWriteBy, revisionBefore } from './earlier-value.ts';
import type { Enforcer } from './enforcer.ts';
import type { Evidence, Inspection, Recorded } from './evidence.ts';
import { doubting, type Finding, findLiveEdits, forecastLive } from './finding.ts';
import { adoptsSilently, type Deployed, type DeployedSince, laterDeploys, UNSEEN_ADOPTION } from './later-deploy.ts';
import { revisionsOf } from './revisions.ts';

interface UnjudgedEdit {
  /** Where the earlier value is not known, `before` is the same as `after`. */
  change: Change;
  /** The field manager. A removal leaves none. */
  by?: string;
  since?: string;
  /** Whether the managing tool had set the field before. */
  isDeclared?: boolean;
  /** A removal that this field manager may have made itself. */
  orMadeBy?: string;
}

/** A hand edit that is on the object now, and what will become of it. */
export type HandEdit = Finding & UnjudgedEdit;

function holds({ object, schema }: Evidence, path: Path, value: unknown): boolean {
  return diffAt(value, valueAt(object, path), path, schema).length === 0;
}

/** A list or map can be owned whole, though only a part of it was changed. */
function changesSince(earlier: KubeObject, path: Path, { object, schema }: Evidence): Change[] {
  if (path.some((step, depth) => isBookkeeping(path.slice(0, depth), String(step)))) return [];
  return diffAt(valueAt(earlier, path), valueAt(object, path), path, schema);
}

function fromHistory(evidence: Evidence, { handEdits = [] }: Partial<Recorded>): UnjudgedEdit[] {
  return handEdits
    .filter(({ path, yours }) => !isRestart(path) && holds(evidence, path, yours))
    .map(({ path, yours, theirs, editor, editedAt, takenFrom, orMadeBy }) => ({
      change: { path, before: theirs, after: yours },
      by: editor,
      since: editedAt,
      orMadeBy,
      isDeclared: theirs === undefined ? false : takenFrom && !isHandEdit(takenFrom) ? true : undefined,
    }));
}

/** The edits that ownership shows, apart from those that history has `known`. */
async function fromOwnership(evidence: Evidence, tools: Enforcer[], known: { path: Path }[]): Promise<UnjudgedEdit[]> {
  const { object, schema } = evidence;
  const owned = handOwned(object, schema);
  const knownAt = overlapFinder(known);
  const open = owned.filter((field) => (knownAt(field)?.path.length ?? Infinity) > field.path.length);
  const manifest = deployedManifest(tools, object);
  const revisions = !manifest && open.some(({ isAddition }) => !isAddition) ? await revisionsOf(evidence) : [];
  const deployedAt = lastWriteBy(tools, object);
  const additions = owned.filter(({ isAddition }) => isAddition);
  const unextended = withValues(object, additions);
  const edits = open.flatMap(({ path, entry, isAddition }): UnjudgedEdit[] => {
    const made = { by: entry.manager, since: entry.time };
    const value = valueAt(object, path);
    const earlier = manifest ?? (isAddition ? unextended : revisionBefore(path, revisions, deployedAt, evidence));
    if (!earlier) return [{ ...made, change: { path, before: value, after: value } }];
    return changesSince(earlier, path, evidence)
      .filter((change) => change.before !== undefined || !isServerDefault(object, change.path, schema))
      .map((change) => {
        const mayBeDefault = !manifest && isServerDefault(earlier, change.path, schema);
        return { ...made, change, isDeclared: mayBeDefault ? undefined : change.before !== undefined };
      });
  });
  // Nobody owns what was removed. Only entries count, since the server itself drops fields that it does not know.
  const removals = (manifest ? wantedChanges(object, manifest, schema, 'patch') : [])
    .filter(
      ({ path, before }) =>
        before === undefined &&
        (typeof path.at(-1) === 'object' || ['data', 'labels', 'annotations'].includes(String(path.at(-2)))),
    )
    .map(({ path, after }) => ({ change: { path, before: after, after: undefined }, isDeclared: true }));
  return apartFrom([...edits, ...removals], known);
}

/** What undoes an edit, given that it has lasted until now. `undefined`: nothing manages it, or a deploy adopted it. */
function claimOn(
  { change, since, isDeclared }: UnjudgedEdit,
  changes: Change[],
  managers: Enforcer[],
  { object, now }: Evidence,
  deployedSince: DeployedSince,
): Claim | undefined {
  const judged = (isDeclared?: boolean): Claim | undefined =>
    attribute(managers, change, { ...patching(changes), handEdit: { isDeclared } });
  const claim = judged(isDeclared);
  if (!claim || claim.verdict.outcome === 'keeps') return claim;
  const { enforcer, verdict } = claim;
  const madeAt = Date.parse(since ?? '');
  if (change.after !== undefined && deployedSince(since, enforcer) === 'yes') {
    if (isAppliedBy(object, enforcer.writesAs)) return judged(false);
    // A client-side deploy that writes the same value takes no ownership to show for it.
    if (verdict.outcome === 'reverts' && !verdict.assumed) return undefined;
    const reason =
      'A later deploy left it alone, so the deployed source either does not set this field or has the same value.';
    return isDeclared ? claim : { enforcer, verdict: { outcome: 'keeps', reason } };
  }
  if (enforcer.trigger !== 'reconcile' || verdict.outcome !== 'reverts' || !(now.getTime() - madeAt > DAY_MS))
    return claim;
  return {
    enforcer,
    verdict: { outcome: 'unsure', reason: `${verdict.reason} Yet the edit has lasted for more than a day.` },
  };
}

/** What looks like a hand edit may be the tool's own doing, where that tool leaves no record of what it declared. */
function allowingForDeploys(edit: HandEdit, tool: Enforcer, object: KubeObject, deployed: Deployed): HandEdit[] {
  const { orMadeBy, fate, reason } = edit;
  const isSilent = adoptsSilently(tool, object);
  if (orMadeBy) {
    const doubt = 'The removal left no name, so a deploy may have made it, and not a person.';
    const isOpen = isSilent && tool.writesAs(orMadeBy) && deployed !== 'yes';
    return isOpen ? [doubting({ ...edit, fate: 'unknown' }, doubt)] : [];
  }
  const doubt = 'A deploy since the edit may have had the same value, so this may no longer be a hand edit.';
  if (fate === 'kept' && deployed !== 'no' && !isAppliedBy(object, tool.writesAs)) return [{ ...edit, doubt }];
  if (deployed === 'maybe') return [doubting({ ...edit, fate: 'unknown' }, doubt)];
  return [isSilent && fate === 'will-revert' ? { ...edit, reason: `${reason} ${UNSEEN_ADOPTION}` } : edit];
}

/** A program that only leaves labels and annotations manages nothing. */
function isManager(enforcer: Enforcer): boolean {
  if (enforcer.trigger === 'admission') return false;
  // The addon manager works out `holds` when it is read, which is slow.
  return !enforcer.isGuess || enforcer.isPipeline || enforcer.holds.some((field) => !field.startsWith('metadata'));
}

/** The hand edits that are live on an object that something else manages. */
export async function findHandEdits(
  { evidence, enforcers }: Inspection,
  recorded: Partial<Recorded> = {},
): Promise<HandEdit[]> {
  const managers = enforcers.filter(isManager);
  if (!evidence.exists || managers.length === 0) return [];
  await pause();
  const manifest = deployedManifest(managers, evidence.object);
  const seen = fromHistory(evidence, recorded).filter(
    ({ change }) =>
      !manifest || change.after === undefined || !holds(evidence, change.path, valueAt(manifest, change.path)),
  );
  const settled = (recorded.settled ?? []).filter(({ path, value }) => holds(evidence, path, value));
  const deployedSince = await laterDeploys(evidence, recorded);
  const known = [...seen.map(({ change }) => change), ...settled];
  const edits = [...seen, ...(await fromOwnership(evidence, managers, known))];
  const changes = edits.map(({ change }) => change);
  await pause();
  const judgedByOwn = overlapFinder(edits.length > 0 ? findLiveEdits(enforcers) : []);
  return edits.flatMap((edit) => {
    const own = judgedByOwn(edit);
    if (own && (own.fate !== 'unknown' || edit.isDeclared === undefined)) return { ...own, ...edit };
    const claim = claimOn(edit, changes, managers, evidence, deployedSince);
    if (!claim) return [];
    const finding = forecastLive(edit.change, claim);
    const deployed = deployedSince(edit.since, claim.enforcer);
    return allowingForDeploys({ ...edit, ...finding }, claim.enforcer, evidence.object, deployed);
  });
}
