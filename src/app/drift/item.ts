import type { Cause, Fate, FieldFinding, Remedy } from '../../diagnosis/answer.ts';
import { diagnoseFields } from '../../diagnosis/diagnose.ts';
import type { Inspection } from '../../diagnosis/evidence.ts';
import { findHandEdits, type HandEdit } from '../../diagnosis/hand-edits.ts';
import type { ClusterContext } from '../../evidence/context.ts';
import type { Located } from '../../history/records.ts';
import { answerOf } from '../answer.ts';
import { nameOf } from '../clusters.ts';
import { redactAnswer } from '../redact-answer.ts';
import { revealedHistory } from '../revealed-history.ts';

/** `theirs` is the value from before the edit, and is left out where that is not known. */
interface DriftField extends FieldFinding, Pick<HandEdit, 'by' | 'since'> {
  undoneBy?: string;
  timing?: string;
}

/** One object with live hand edits. `fate`, `blocks` and `cause` are those of its worst field. */
export interface DriftItem extends Located {
  fate: Fate;
  blocks?: boolean;
  cause: Cause;
  /** Each of its edits may be a deploy's own doing. */
  doubtful?: boolean;
  /** Its oldest edit. */
  since?: string;
  fields: DriftField[];
  /** The best way to make the edits last. */
  fix: Remedy | null;
}

export async function driftItemOf(inspection: Inspection, context: ClusterContext): Promise<DriftItem[]> {
  const { evidence, enforcers } = inspection;
  const found = await findHandEdits(inspection, await revealedHistory(evidence, context));
  if (found.length === 0) return [];
  const diagnosis = { ...diagnoseFields(evidence, enforcers, found), via: 'edit' as const };
  const { cause, fields, remedies } = await redactAnswer(
    await answerOf(diagnosis, evidence, []),
    diagnosis,
    evidence,
    context,
  );
  const edits = diagnosis.findings as [HandEdit, ...HandEdit[]];
  const described = edits.map(({ change, by, since, enforcer }, index): DriftField => {
    const field = fields[index] as FieldFinding;
    const isKnown = field.fate !== 'kept' && change.before !== change.after;
    const theirs = change.before === undefined ? null : isKnown ? field.theirs : undefined;
    return { ...field, theirs, by, since, undoneBy: enforcer?.name, timing: enforcer?.timing };
  });
  const [since] = edits.flatMap((edit) => edit.since ?? []).sort();
  const [{ fate, blocks }] = edits;
  return [
    {
      cluster: nameOf(context),
      object: evidence.ref,
      fate,
      blocks,
      doubtful: edits.every(({ doubt }) => doubt) || undefined,
      cause,
      since,
      fields: described,
      fix: remedies[0] ?? null,
    },
  ];
}
