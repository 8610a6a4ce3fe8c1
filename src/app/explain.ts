import { explorerLink, type Gke, resourceNames } from '../audit/filter.ts';
import type { Answer } from '../diagnosis/answer.ts';
import { diagnose } from '../diagnosis/diagnose.ts';
import type { Recorded } from '../diagnosis/evidence.ts';
import type { ClusterReader } from '../diagnosis/reader.ts';
import { revisionsOf } from '../diagnosis/revisions.ts';
import type { ClusterContext, Question, Target } from '../evidence/context.ts';
import { createReader } from '../evidence/reader.ts';
import { ONE_NODE } from '../knowledge/platform.ts';
import { builtinKinds } from '../kube/builtin-kinds.ts';
import type { Change } from '../kube/diff.ts';
import { refOf } from '../kube/object.ts';
import { knownSchema, type Schema } from '../kube/schema.ts';
import { unknownFields } from '../kube/unknown-fields.ts';
import { wantedChanges } from '../kube/wanted.ts';
import { findKind } from '../lookup/kinds.ts';
import { coordinatesOf } from '../remedy/coordinates.ts';
import { putBackOf } from '../remedy/put-back.ts';
import { pause } from '../util/pause.ts';
import { count } from '../util/text.ts';
import { answerOf } from './answer.ts';
import { gather, readingAhead } from './gather.ts';
import { allowingForGaps, fileNotes, requireKnownContainers, withNamespace } from './own-file.ts';
import { redactAnswer } from './redact-answer.ts';
import { revealHistory } from './sealed-values.ts';
import { resolveSubject } from './subject.ts';

const MAX_GAPS = 3;
const MAX_ALTERNATIVES = 10;

function historyNotes({ gaps, revertCount, notes = [] }: Recorded): string[] {
  const blind = gaps
    .slice(0, MAX_GAPS)
    .map(
      ({ from, to, reason }) =>
        `Nothing was recorded ${to ? `from ${from} to ${to}` : `since ${from}`} (${reason}), so a revert in that time would be missing.`,
    );
  const more = gaps.length > MAX_GAPS ? [`History has ${count(gaps.length - MAX_GAPS, 'more gap')}.`] : [];
  return [
    ...(revertCount > 1 ? [`History holds ${revertCount} reverts of this object.`] : []),
    ...blind,
    ...more,
    ...notes,
  ];
}

/** A field manager is a program. Only the audit log knows the person. */
async function auditOf(
  { object, cause, audit }: Answer,
  gke: Partial<Gke>,
  context: ClusterContext,
): Promise<Answer['audit']> {
  const { project, location, cluster } = gke;
  if (!project || !cluster || cause.id === 'none') return audit;
  const names = await resourceNames(object, context.source);
  return names.length > 0 ? { ...audit, link: explorerLink({ project, location, cluster }, names) } : audit;
}

/** A custom kind's schema is needed before any mechanism runs, so it is read while the object is looked up. */
async function readCustomSchema(
  { kind: word }: Target,
  { source }: ClusterContext,
  reader: ClusterReader,
): Promise<void> {
  const kind = word && !findKind(builtinKinds, word) ? findKind(await source.kinds(), word) : undefined;
  if (kind) await reader.schema(kind);
}

/** Why a change to one object did not last, and what to do instead. */
export async function explain(question: Question, context: ClusterContext, now = new Date()): Promise<Answer> {
  const { target, deleted } = question;
  const reader = createReader(context);
  const ahead = readingAhead(context, reader);
  const [subject] = await Promise.all([
    resolveSubject(question, ahead),
    readCustomSchema(target, context, reader),
    // A node tells which platform this is, which decides the rules.
    reader.list(ONE_NODE),
  ]);
  const { exists, mine, alternatives } = subject;
  const object = withNamespace(subject.object, target.namespace ?? mine?.object.metadata.namespace, context);
  if (mine && exists) requireKnownContainers(object, mine);
  const ref = refOf(object);
  const recorded = ahead.history?.recorded(ref);
  const notes = [...subject.notes, ...(mine ? fileNotes(mine) : []), ...(recorded ? historyNotes(recorded) : [])];
  const changesBy = (schema: Schema): Change[] =>
    mine && exists ? wantedChanges(object, mine.written, schema, 'patch') : [];
  const known = knownSchema(ref);
  const changes = changesBy(known);
  const askedFields = changes.map(({ path }) => path);
  // The cluster may be newer than the table of built-in kinds.
  const exactSchema = mine && unknownFields(mine.object, known).length > 0 ? true : undefined;
  if (mine && exists) context.redactor?.judged(mine.object, object);
  const [inspection, gke, revisions] = await Promise.all([
    gather(object, context, { exists, askedFields: mine && askedFields, exactSchema, reader, now }, recorded),
    coordinatesOf({ object, cluster: context.cluster, reader }),
    revisionsOf({ ref, object, reader }),
  ]);
  const { evidence } = inspection;
  const file = mine && { ...mine, changes: evidence.schema === known ? changes : changesBy(evidence.schema) };
  await pause();
  // History holds masks. Their text may be stored encrypted, or still be in the object, a revision or the person's file.
  const others = [...revisions.map(({ holder }) => holder), ...(mine ? [mine.object] : [])];
  const { revealed, locked } = await revealHistory(recorded, ref, [object, ...others], context);
  const diagnosis = allowingForGaps(await diagnose(inspection, { mine: file, deleted, recorded: revealed }), mine);
  const answer = await answerOf(diagnosis, evidence, notes);
  const audit = await auditOf(answer, gke, context);
  const putBack = putBackOf(diagnosis, inspection);
  const whole = { ...answer, putBack, alternatives: alternatives.slice(0, MAX_ALTERNATIVES), audit };
  const { source } = question;
  const traced = source && (await (await import('./source.ts')).withSource(whole, source, diagnosis, inspection));

  return redactAnswer(traced ?? whole, { ...diagnosis, locked }, evidence, context);
}
