import type { Answer } from '../diagnosis/answer.ts';
import type { Diagnosis } from '../diagnosis/diagnosis.ts';
import type { Evidence } from '../diagnosis/evidence.ts';
import type { ClusterContext } from '../evidence/context.ts';
import type { KubeObject, ObjectRef } from '../kube/object.ts';
import { formatPath } from '../kube/path.ts';
import { MASK } from '../redaction/credentials.ts';
import type { Redactor } from '../redaction/redactor.ts';
import { withoutMaskedFixes } from '../redaction/result.ts';
import { askCommand } from '../remedy/commands.ts';
import { pause } from '../util/pause.ts';

const ONLY_MASK = 'History has your value only in masked form. Give the value in a terminal, with `--mine FILE`.';
const PRINTS_PATCH = 'This prints the patch, for `kubectl patch --type=json --patch-file=FILE`.';

/** A Pod's own cluster has no context, so there it goes by the name that the config gives it. */
function whereTheBotRuns({ cluster, exec }: ClusterContext, ref: ObjectRef, ...words: string[]): string {
  if (!exec) return askCommand(cluster, ref, ...words);
  const context = cluster.context ?? (cluster.name === 'in-cluster' ? undefined : cluster.name);
  return `${exec} ${askCommand({ context }, ref, ...words)}`;
}

async function maskedFields(
  answer: Answer,
  findings: Diagnosis['findings'],
  object: KubeObject,
  redactor: Redactor,
): Promise<Answer['fields']> {
  const paths = new Map(findings.map(({ change }) => [formatPath(change.path), change.path]));
  const fields = answer.fields.map((field) => ({ ...field }));
  for (const field of fields) {
    const path = paths.get(field.path);
    for (const side of ['yours', 'theirs'] as const) {
      await pause();
      field[side] = (path && (await redactor.value(object, path, field[side]))) ?? null;
    }
  }
  return fields;
}

/**
 * The last step of every answer. All that comes before it works on clear objects. `locked` says why a value that
 * history holds encrypted was not opened.
 */
export async function redactAnswer<A extends Answer>(
  answer: A,
  { findings, locked }: Diagnosis & { locked?: string },
  { object, ref, cluster }: Evidence,
  context: ClusterContext,
): Promise<A> {
  const { redactor } = context;
  const isMissing = MASK.test(JSON.stringify(findings.map(({ change }) => [change.path, change.after])));
  const isSealed = isMissing && locked !== undefined;
  const elsewhere = isSealed ? whereTheBotRuns(context, ref, '--verbose') : askCommand(cluster, ref, '--verbose');
  const fields = redactor ? await maskedFields(answer, findings, object, redactor) : answer.fields;
  const redacted = await (redactor?.result ?? withoutMaskedFixes)({ ...answer, fields }, elsewhere);

  const { putBack, notes } = redacted;
  if (!putBack || putBack.patch) return isSealed ? { ...redacted, notes: [locked, ...notes] } : redacted;
  const reason = isMissing ? locked : 'A value is masked here.';
  const withheld = reason ? [reason, ...(redactor ? [PRINTS_PATCH] : [])].join(' ') : ONLY_MASK;
  const command = reason ? whereTheBotRuns(context, ref, '-o', 'patch') : askCommand(cluster, ref, '-o', 'patch');
  return { ...redacted, putBack: { ...putBack, command, withheld } };
}
