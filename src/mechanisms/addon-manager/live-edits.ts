import { patching } from '../../diagnosis/attribute.ts';
import type { JudgedEdit, Verdict } from '../../diagnosis/enforcer.ts';
import type { Evidence } from '../../diagnosis/evidence.ts';
import { commonFields } from '../../diagnosis/held-fields.ts';
import type { Revision } from '../../diagnosis/revisions.ts';
import { ADDON_FIELD_MANAGER, upgradeIn } from '../../kube/addon-labels.ts';
import { isServerDefault } from '../../kube/defaults.ts';
import { type Change, diff, sameAt } from '../../kube/diff.ts';
import type { ManagedFieldsEntry } from '../../kube/object.ts';
import { apartFrom } from '../../kube/overlap.ts';
import { CLIENT_SIDE_APPLY, lastApplied, ownedPaths, ownersOf } from '../../kube/ownership.ts';
import { type Path, parsePath, startsWith, valueAt, withValues } from '../../kube/path.ts';
import { wantedChanges } from '../../kube/wanted.ts';
import { isReplicas, POD_TEMPLATE } from '../../kube/workload.ts';
import { isPeoplesTool, writesTo } from '../../kube/writers.ts';
import { reversed } from '../../remedy/commands.ts';
import { code } from '../../util/text.ts';
import { MINUTE_MS } from '../../util/time.ts';
import type { Addon } from './identify.ts';
import { isKnownUndeclared, judgeEdit, REASONS } from './judge.ts';
import { judgeNewerRevision } from './newer-revision.ts';

/** An edit this old has lived through several passes. */
const SEVERAL_PASSES_MS = 3 * MINUTE_MS;

const STAYS: Verdict = { outcome: 'keeps', reason: REASONS.undeclared };

function isRecent(time: string | undefined, now: Date): boolean {
  return time === undefined || now.getTime() - Date.parse(time) < SEVERAL_PASSES_MS;
}

/** The values at these paths, as additions to an object without them. */
function additionsAt({ object, schema }: Evidence, paths: Path[]): Change[] {
  const removals = paths.map((path) => ({ path }));
  return diff(withValues(object, removals), object, schema).filter(
    ({ path }) => !isServerDefault(object, path, schema),
  );
}

/** A person's `kubectl apply` replaces the very record that shows what is declared. Only a new revision betrays it. */
function justApplied(evidence: Evidence, revisions: Revision[], known: Change[]): JudgedEdit[] {
  const [previous, latest] = revisions.slice(-2);
  if (!previous || !latest?.since || !isRecent(latest.since, evidence.now)) return [];
  const changes = diff(previous.object, latest.object, evidence.schema);
  const isNew = ({ path }: Change): boolean =>
    !revisions.slice(0, -1).some(({ object }) => sameAt(object, latest.object, path, evidence.schema));
  const reason = `It was changed at ${latest.since} with \`kubectl apply\`, which the addon manager uses too. If that was you, it will be undone.`;
  const fresh = upgradeIn(changes) === 'yes' ? [] : apartFrom(changes, known);
  return fresh.filter(isNew).map((change) => ({ change, verdict: { outcome: 'unsure', reason } }));
}

function againstLastApplied(evidence: Evidence, revisions: Revision[], addon: Addon): JudgedEdit[] {
  const { object, schema } = evidence;
  const declared = { ...lastApplied(object), apiVersion: object.apiVersion, kind: object.kind };
  const changes = reversed(wantedChanges(object, { metadata: object.metadata, ...declared }, schema, 'whole'));
  const edits = changes.map((change) => ({
    change,
    verdict: judgeEdit(evidence, addon, change, patching(changes)),
  }));
  return [...edits, ...justApplied(evidence, revisions, changes)];
}

/** A write takes its fields from the addon manager, so ownership no longer shows whether they are declared. */
function judgeTakenField(
  evidence: Evidence,
  revisions: Revision[],
  change: Change,
  editor: ManagedFieldsEntry,
): JudgedEdit {
  const { object, schema, now } = evidence;
  const { path } = change;
  if (!isRecent(editor.time, now)) return { change, verdict: STAYS };
  const earlier = startsWith(path, POD_TEMPLATE) ? revisions.slice(0, -1) : [];
  const passedAt = object.metadata.managedFields?.find(({ manager }) => manager === ADDON_FIELD_MANAGER)?.time ?? '';
  const inPrevious = earlier.length > 0 && sameAt(earlier.at(-1)?.object, object, path, schema);
  if (editor.time && (passedAt > editor.time || (inPrevious && passedAt === editor.time)))
    return { change, verdict: STAYS };

  const original = earlier.find((revision) => !sameAt(revision.object, object, path, schema))?.object;
  const before = valueAt(original, path);
  if (original && before !== undefined && !isServerDefault(original, path, schema)) {
    const reason = 'The managed manifest sets this field, and will soon be applied again.';
    return { change: { ...change, before }, verdict: { outcome: 'reverts', reason } };
  }
  const applied = editor.manager === CLIENT_SIDE_APPLY;
  if (!applied && (original || isKnownUndeclared(evidence, path))) return { change, verdict: STAYS };
  const when = editor.time ? ` at ${editor.time}` : '';
  const reason = `Field manager ${code(editor.manager ?? '')} set it${when}, and I cannot see that the addon manager has run since. If it is still there in a few minutes, it stays.`;
  // The value that it replaced is not known.
  return { change: { ...change, before: change.after }, verdict: { outcome: 'unsure', reason } };
}

function againstOwnership(evidence: Evidence, revisions: Revision[]): JudgedEdit[] {
  const { object, schema } = evidence;
  const isDeclared = (path: Path): boolean =>
    ownersOf(object, path, schema).some(({ manager }) => manager === ADDON_FIELD_MANAGER);
  const editors = writesTo(object).filter(({ manager }) => manager !== ADDON_FIELD_MANAGER);
  // A write through `scale` takes no ownership of a field that nobody owned.
  const unowned = commonFields(object).filter((path) => ownersOf(object, path, schema).length === 0);
  const taken = editors.flatMap((editor) => {
    const roots = ownedPaths(editor).flatMap((leaf) => {
      const depth = leaf.findIndex((_, index) => !isDeclared(leaf.slice(0, index + 1)));
      return depth < 0 || leaf[0] === 'status' ? [] : [leaf.slice(0, depth + 1)];
    });
    const own = (change: Change): boolean => ownersOf(object, change.path, schema).includes(editor);
    return additionsAt(evidence, roots)
      .filter(own)
      .map((change) => judgeTakenField(evidence, revisions, change, editor));
  });
  return [...taken, ...additionsAt(evidence, unowned).map((change) => ({ change, verdict: STAYS }))];
}

/** The fate of a field that someone has only just taken from the server-side manager, which may well take it back. */
export function judgeIfJustTaken(evidence: Evidence, revisions: Revision[], path: Path): Verdict | undefined {
  const { object, schema, now } = evidence;
  const owners = ownersOf(object, path, schema);
  const editor = owners.find(({ manager = '', time }) => isPeoplesTool(manager) && time && isRecent(time, now));
  const after = valueAt(object, path);
  if (!editor || after === undefined) return undefined;
  const { verdict } = judgeTakenField(evidence, revisions, { path, before: undefined, after }, editor);
  return verdict.outcome === 'keeps' ? undefined : verdict;
}

/** Other people's changes that are on the addon now. */
export function liveEditsOn(evidence: Evidence, revisions: Revision[], addon: Addon): JudgedEdit[] {
  if (addon.mode === 'EnsureExists') return [];
  if (addon.style?.style === 'client-side') return againstLastApplied(evidence, revisions, addon);
  if (addon.style) {
    const edits = againstOwnership(evidence, revisions);
    if (addon.mode !== 'NewerRevision') return edits;
    return edits.map(({ change, verdict }) => ({
      change,
      verdict: judgeNewerRevision(evidence, change, patching([change])) ?? verdict,
    }));
  }
  const undeclared = evidence.rules
    .flatMap((rule) => rule.undeclared.map(parsePath))
    .filter((path) => !isReplicas(path));
  return additionsAt(evidence, undeclared).map((change) => ({ change, verdict: { ...STAYS, confidence: 'possible' } }));
}
