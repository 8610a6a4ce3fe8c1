import type { Evidence, Recorded } from '../diagnosis/evidence.ts';
import { revisionsOf } from '../diagnosis/revisions.ts';
import type { ClusterContext } from '../evidence/context.ts';
import { MASK } from '../redaction/credentials.ts';
import { revealHistory } from './sealed-values.ts';

/** History holds masks. Their text is often still in the object or in one of its revisions. */
export async function revealedHistory(evidence: Evidence, context: ClusterContext): Promise<Recorded | undefined> {
  const recorded = context.history?.recorded(evidence.ref);
  if (!recorded) return undefined;
  const revisions = MASK.test(JSON.stringify(recorded.handEdits ?? [])) ? await revisionsOf(evidence) : [];
  const holders = revisions.map(({ holder }) => holder);
  return (await revealHistory(recorded, evidence.ref, [evidence.object, ...holders], context)).revealed;
}
