import { upgradeIn } from '../kube/addon-labels.ts';
import { type Change, diff, hasValue } from '../kube/diff.ts';
import { overlapFinder } from '../kube/overlap.ts';
import type { Schema } from '../kube/schema.ts';
import { code, count } from '../util/text.ts';
import type { Enforcer } from './enforcer.ts';
import type { Evidence } from './evidence.ts';
import { type Revision, revisionsOf } from './revisions.ts';
import { elapsed, type Trace } from './trace.ts';

/** Only the latest are looked at for a revert, since each is compared with all the others. */
const MAX_REVISIONS = 100;

interface Undoing {
  lost: Revision;
  undo: Revision;
  changes: Change[];
}

function holds(revision: Revision, changes: Change[], side: 'before' | 'after', schema: Schema): boolean {
  return changes.every((change) => hasValue(revision.object, change.path, change[side], schema));
}

function undoingAt(revisions: Revision[], index: number, schema: Schema): Undoing | undefined {
  const [lost, undo] = [revisions[index - 1], revisions[index]];
  if (!lost || !undo || lost.number + 1 !== undo.number) return undefined;
  const changes = diff(undo.object, lost.object, schema);
  if (changes.length === 0 || upgradeIn(changes) === 'yes') return undefined;
  // In a fight each side undoes the other. The values that came first are the enforcer's.
  const base = revisions
    .toSorted((a, b) => a.firstUse - b.firstUse)
    .find((revision) => holds(revision, changes, 'before', schema) || holds(revision, changes, 'after', schema));
  if (!base || base.firstUse >= lost.firstUse || !holds(base, changes, 'before', schema)) return undefined;
  return { lost, undo, changes };
}

/** One edit can be undone in several steps, by several enforcers. */
function latestRun(undoings: Undoing[]): Undoing[] {
  const start = undoings.findLastIndex(({ lost }, index) => undoings[index - 1]?.undo !== lost);
  return undoings.slice(start);
}

function describe({ lost, undo }: Undoing): string {
  const restored = undo.firstUse < lost.firstUse ? 'is the earlier template again' : 'has the earlier values again';
  const holder = `${lost.holder.kind} ${code(lost.holder.metadata.name)}`;
  return `Revision ${lost.number} (${holder}) had the change; revision ${undo.number} ${restored}.`;
}

/** The latest change to the Pod template that a later revision took back. */
export async function traceInRevisions(evidence: Evidence, enforcers: readonly Enforcer[]): Promise<Trace | undefined> {
  const revisions = await revisionsOf(evidence);
  const undoings = [...revisions.keys()]
    .slice(-MAX_REVISIONS)
    .flatMap((index) => undoingAt(revisions, index, evidence.schema) ?? [])
    .filter(({ changes }) => !enforcers.some((enforcer) => enforcer.couldHaveMade?.(changes)));
  const run = latestRun(undoings);
  const [first] = run;
  if (!first) return undefined;

  const { lost, undo } = first;
  const revertedAt = undo.since ?? lost.until;
  const changes = run.flatMap((step) => step.changes);
  const earlier = undoings.slice(0, -run.length);
  const changeAt = overlapFinder(changes);
  const repeats = earlier.filter((step) => step.changes.some(changeAt));
  return {
    changes,
    at: revertedAt ?? lost.holder.metadata.creationTimestamp,
    isFromRevisions: true,
    notBefore: lost.holder.metadata.creationTimestamp,
    lasted: elapsed(lost.since, revertedAt),
    evidence: [
      ...run.map(describe),
      ...(repeats.length > 0
        ? [`The revisions show ${count(repeats.length, 'earlier attempt')} on these fields.`]
        : []),
      ...(earlier.length > repeats.length ? ['Older revisions show other lost changes. This is the latest.'] : []),
      '`kubectl rollout undo` would leave the same trace in the revisions.',
    ],
  };
}
