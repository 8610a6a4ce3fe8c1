import type { SourceAnswer, SourceField } from '../diagnosis/answer.ts';
import { nameField } from '../diagnosis/names.ts';
import type { KubeObject } from '../kube/object.ts';
import { apartFrom } from '../kube/overlap.ts';
import { formatPath, valueAt, withValues } from '../kube/path.ts';
import { listOf } from '../util/text.ts';
import { type Checkout, NO_EDITS } from './checkout.ts';
import type { Rendering } from './choose.ts';
import { hasField } from './compare.ts';
import { type Origin, type SourceQuestion, versionIn } from './origin.ts';
import { refusal } from './refusal.ts';
import { createSolver, type Solution, type State } from './solver.ts';
import { lineOfEdit, unifiedDiff } from './unified-diff.ts';

function placeOf(checkout: Checkout, { place }: Solution): Pick<SourceField, 'file' | 'line' | 'value'> {
  if (!place) return {};
  const { file, text, value } = place.proposal;
  return {
    file: checkout.shown(file),
    line: lineOfEdit(checkout.text(file), checkout.text(file, place.edits), text),
    value,
  };
}

/** A value that differs from the rendered one, only to find out what sets the field. */
function probe(value: unknown): unknown {
  if (typeof value === 'number') return value + 1;
  if (typeof value === 'boolean') return !value;
  if (typeof value !== 'string') return undefined;
  return /\d/.test(value) ? value.replace(/\d+(?=\D*$)/, '$&1') : value.replace(/\n?$/, '1$&');
}

/** Each field is solved on top of the edits for those before it. */
export async function traceFields(
  checkout: Checkout,
  origins: Origin[],
  rendering: Rendering,
  question: SourceQuestion,
): Promise<SourceAnswer> {
  const { origin, objects, mismatches } = rendering;
  const start: State = { edits: NO_EDITS, objects };
  const original = versionIn(objects, question.live) as KubeObject;
  const refusals = question.changes.map((change) => refusal(change, rendering, original, question));
  const solve = createSolver(checkout, origin, origins, {
    ...question,
    changes: question.changes.filter((_, index) => !refusals[index]),
  });
  const fields: SourceField[] = [];
  let state = start;
  for (const [index, change] of question.changes.entries()) {
    const { path, after } = change;
    const object = versionIn(state.objects, question.live) as KubeObject;
    const problem = refusals[index];
    // An earlier field's value may have set this one too.
    const isDone = !problem && hasField(object, withValues(object, [change]), path, question.schema);
    const held = valueAt(original, path);
    let solution: Solution = {};
    if (!problem) solution = await solve(isDone ? start : state, path, after);
    else if (held !== undefined) solution = await solve(start, path, probe(held));
    if (!problem && !isDone) state = solution.state ?? state;
    fields.push({
      path: formatPath(path),
      ...placeOf(checkout, solution),
      problem: isDone ? undefined : (problem ?? solution.problem),
    });
  }
  const others = apartFrom(mismatches, question.changes).filter(({ before }) => before !== undefined);
  const differing = listOf(others.map(({ path }) => nameField(path)));
  const notes =
    others.length > 0 ? [`The best fit is ${origin.name}, though the cluster differs from it in ${differing}.`] : [];
  return { tool: origin.tool, fields, diff: unifiedDiff(checkout, state.edits) || null, notes };
}
