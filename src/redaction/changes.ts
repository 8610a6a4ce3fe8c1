import type { Change } from '../kube/diff.ts';
import type { JsonMap, KubeObject } from '../kube/object.ts';
import { type Path, type Step, valueAt } from '../kube/path.ts';
import { MASK } from './credentials.ts';
import type { Redacted } from './redacted.ts';

/** One thing in both forms, which have the same shape. */
export interface BothForms<T> {
  clear: T;
  redacted: Redacted<T>;
}

/** A key can be masked too. It is then found by its position. */
function redactedPath(path: Path, objects: BothForms<KubeObject>[]): Path {
  let places: { clear: unknown; redacted: unknown }[] = objects;
  return path.map((step) => {
    places = places.filter(({ clear }) => valueAt(clear, [step]) !== undefined);
    const steps = places.map(({ clear, redacted }) => redactedStep(step, clear as JsonMap, redacted as JsonMap));
    places = places.map(({ clear, redacted }, index) => ({
      clear: valueAt(clear, [step]),
      redacted: valueAt(redacted, [steps[index] as Step]),
    }));
    return steps[0] ?? step;
  });
}

function redactedStep(step: Step, clear: JsonMap, redacted: JsonMap): Step {
  if (valueAt(redacted, [step]) !== undefined) return step;
  if (typeof step === 'string') return Object.keys(redacted)[Object.keys(clear).indexOf(step)] ?? '';
  const position = Object.values(clear).indexOf(valueAt(clear, [step]));
  const entry = Object.values(redacted)[position] as JsonMap;
  return Object.fromEntries(Object.keys(step).map((key) => [key, entry[key] as string]));
}

/**
 * Redacts changes that were worked out on clear objects. Each value is taken from the redacted form of the object, or
 * of the earlier change, that it came from, so none can pass in clear.
 */
export function changeRedactor(
  objects: BothForms<KubeObject>[],
  earlier: BothForms<Change>[],
): <C extends Change>(change: C) => Redacted<C> {
  const earlierByPath = new Map(earlier.map((change) => [change.clear.path, change]));
  return <C extends Change>(change: C) => {
    // One that has no path is about the whole object, and holds none of its values.
    if (change.path.length === 0) return change as Redacted<C>;
    const known = earlierByPath.get(change.path);
    const path = known?.redacted.path ?? redactedPath(change.path, objects);
    function redact(side: 'before' | 'after'): unknown {
      if (known && known.clear[side] === change[side]) return known.redacted[side];
      const source = objects.find(({ clear }) => valueAt(clear, change.path) === change[side]);
      return source && valueAt(source.redacted, path);
    }
    return { ...change, path, before: redact('before'), after: redact('after') } as Redacted<C>;
  };
}

/** Each masked text in the changes' paths and new values, with the text or number that it stands for. */
export function maskedTexts(changes: { clear: Change; redacted: Change }[]): Map<string, unknown> {
  const texts = new Map<string, unknown>();
  function pair(clear: unknown, redacted: unknown): void {
    if (typeof redacted === 'string' && MASK.test(redacted)) texts.set(redacted, clear);
    if (typeof redacted !== 'object' || !redacted || !clear) return;
    const parts = Object.values(clear);
    for (const [index, part] of Object.values(redacted).entries()) pair(parts[index], part);
  }
  for (const { clear, redacted } of changes) pair([clear.path, clear.after], [redacted.path, redacted.after]);
  return texts;
}
