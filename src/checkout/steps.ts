import { diffLines } from 'diff';
import type { Change } from '../kube/diff.ts';
import { isMap } from '../kube/object.ts';
import { listAt } from '../kube/path.ts';

const MAX_STEPS = 10;

/** Each run of changed lines, or each line where the texts have as many, is one step. */
function textSteps(before: string, after: string): string[] {
  const [old, wanted] = [before.split('\n'), after.split('\n')];
  if (old.length === wanted.length) {
    const changed = old.flatMap((line, index) => (line === wanted[index] ? [] : index));
    // Each step is a copy of the whole text, so they are counted before they are built.
    if (changed.length > MAX_STEPS) return [];
    return changed.map((index) => [...wanted.slice(0, index + 1), ...old.slice(index + 1)].join('\n'));
  }
  const parts = diffLines(before, after, { maxEditLength: 200 }) ?? [];
  const upTo = (last: number): string =>
    parts.map((part, index) => ((index <= last ? part.removed : part.added) ? '' : part.value)).join('');
  return parts.flatMap((part, index) => (part.added || (part.removed && !parts[index + 1]?.added) ? upTo(index) : []));
}

function valuesOnTheWay({ path, before, after }: Change): unknown[] {
  if (typeof before === 'string' && typeof after === 'string') {
    const tag = /:[\w.-]+$/;
    return path.at(-1) === 'image'
      ? [after.replace(tag, tag.exec(before)?.[0] ?? ''), after]
      : textSteps(before, after);
  }
  if (Array.isArray(after)) {
    const asText = (list: unknown): string =>
      listAt(list)
        .map((item) => `${JSON.stringify(item)}\n`)
        .join('');
    return textSteps(asText(before), asText(after)).map((text) =>
      text
        .split('\n')
        .filter(Boolean)
        .map((line) => JSON.parse(line)),
    );
  }
  if (!isMap(after) || before !== undefined || typeof path.at(-1) !== 'string') return [];
  const entries = Object.entries(after);
  return entries.length > MAX_STEPS ? [] : entries.map((_, index) => Object.fromEntries(entries.slice(0, index + 1)));
}

/** A change that no single value gives may be several smaller ones, such as an image's repository and then its tag. */
export function stepsOf(change: Change): unknown[] {
  const steps = valuesOnTheWay(change);
  return steps.length > 1 && steps.length <= MAX_STEPS ? steps : [];
}
