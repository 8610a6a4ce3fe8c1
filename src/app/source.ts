import { join } from 'shlex';
import { traceToSource } from '../checkout/trace.ts';
import type { Answer, Remedy, SourceAnswer, SourceField } from '../diagnosis/answer.ts';
import { isAutoscaler } from '../diagnosis/answer.ts';
import type { Diagnosis } from '../diagnosis/diagnosis.ts';
import type { Enforcer } from '../diagnosis/enforcer.ts';
import type { Evidence, Inspection } from '../diagnosis/evidence.ts';
import type { Question } from '../evidence/context.ts';
import type { Change } from '../kube/diff.ts';
import type { KubeObject } from '../kube/object.ts';
import { formatPath, shortPath, valueAt } from '../kube/path.ts';
import { isReplicas, REPLICAS } from '../kube/workload.ts';
import { askCommand } from '../remedy/commands.ts';
import { draftsFor } from '../remedy/remedies.ts';
import { capitalize, code, listOf } from '../util/text.ts';

type Asked = NonNullable<Question['source']>;

/** The changes that a checkout can make last, and why it cannot for the rest. */
function sortChanges({ findings }: Diagnosis, { evidence, enforcers }: Inspection): [Change[], SourceField[]] {
  const isScaled = enforcers.some(({ cause, holds }) => isAutoscaler(cause) && holds.length > 0);
  const removal = { path: REPLICAS, before: valueAt(evidence.object, REPLICAS), after: undefined };
  const [changes, blocked]: [Change[], SourceField[]] = [isScaled && findings.length === 0 ? [removal] : [], []];
  for (const { change, enforcer } of findings) {
    const undoes = (other: Enforcer): boolean =>
      other === enforcer || other.judge(change, { via: 'apply', lost: false })?.outcome === 'reverts';
    const blocker = [...enforcers, ...(enforcer ? [enforcer] : [])].find(
      (each) => each.deploysFrom !== 'git' && undoes(each),
    );
    if (isScaled && isReplicas(change.path)) changes.push(removal);
    else if (!blocker) changes.push(change);
    else {
      const problem = `${capitalize(blocker.name)} sets it, so a change in the checkout would not last.`;
      blocked.push({ path: formatPath(change.path), problem });
    }
  }
  return [changes, blocked];
}

function placeOf({ path, file, line, value }: SourceField): string {
  const place = file ? ` is at ${code(`${file}:${line}`)}${value ? `, as the value ${code(value)}` : ''}.` : ':';
  return code(shortPath(path)) + place;
}

/** What the diff does not cover, as sentences. */
export function sourceNotes({ fields, notes, diff }: SourceAnswer): string[] {
  const left = fields.filter(({ problem }) => problem || !diff);
  return [...notes, ...left.map((field) => `${placeOf(field)} ${field.problem ?? ''}`.trim())];
}

function remedyFor(fields: SourceField[], diff: string, { folder, flags }: Asked, { cluster, ref }: Evidence): Remedy {
  const apply = join(['git', '-C', folder, 'apply']);
  const step = flags.includes('-')
    ? { text: 'Ask again with `-o diff`, and pipe that into this command.', command: apply }
    : { text: 'Apply the diff.', command: `${askCommand(cluster, ref, ...flags, '-o', 'diff')} | ${apply}` };
  return {
    title: `Make the change in ${listOf([...new Set(fields.map(({ file, line }) => `${file}:${line}`))])}`,
    supported: true,
    manifest: null,
    objects: [],
    diff,
    steps: [step, { text: 'Commit it, and deploy as you usually do.' }],
    undo: [{ text: 'Revert that commit, and deploy again.' }],
    risks: [],
    sources: [],
  };
}

/** Adds what the person's checkout says to an answer. A diff becomes its first fix. */
export async function withSource(
  answer: Answer,
  asked: Asked,
  diagnosis: Diagnosis,
  inspection: Inspection,
): Promise<Answer> {
  const { evidence, enforcers } = inspection;
  const deployer = enforcers.findLast((each) => each.deployer)?.deployer;
  const { object: live, schema, reader } = evidence;
  const [changes, blocked] = sortChanges(diagnosis, inspection);
  const read = async (ref: Evidence['ref']): Promise<KubeObject | undefined> => (await reader.get(ref)).object;
  const unknown = 'I know of no changed field to look for in the checkout. Give what you wanted with `--mine FILE`.';
  const found: SourceAnswer =
    changes.length > 0
      ? await traceToSource({ ...asked, live, schema, changes, read, deployer })
      : { fields: [], diff: null, notes: blocked.length > 0 ? [] : [unknown] };
  const source = { ...found, fields: [...found.fields, ...blocked] };
  const result = { ...answer, source, notes: [...sourceNotes(source), ...answer.notes] };
  if (!source.diff) return result;

  const solved = source.fields.filter(({ problem }) => !problem);
  const fix = remedyFor(solved, source.diff, asked, evidence);
  // Where `replicas` is taken out, the general fix for that knows the steps, the risk and whether it comes first.
  const isRemoved = changes.some(({ path, after }) => isReplicas(path) && after === undefined);
  const draft = isRemoved ? (await draftsFor(diagnosis, evidence)).find((each) => each.removesReplicas) : undefined;
  const general = answer.remedies.find(({ title }) => title === draft?.title);
  const before = general?.steps.filter(({ command }) => command) ?? [];
  const risks =
    isRemoved && before.length === 0 ? ['The deploy that removes `replicas` may set the count to 1 once.'] : [];
  const place = general && solved.length === 1 ? answer.remedies.indexOf(general) : 0;
  const others = answer.remedies.filter((remedy) => remedy !== general);
  return { ...result, remedies: others.toSpliced(place, 0, { ...fix, steps: [...before, ...fix.steps], risks }) };
}
