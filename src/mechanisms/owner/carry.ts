import { type Change, isBlank, valueId } from '../../kube/diff.ts';
import { listAt, textAt, valueAt, withValues } from '../../kube/path.ts';
import { type Place, showsIn } from './places.ts';
import type { FieldWish, Wish } from './wishes.ts';

/** Operators add these to their own entries. Any other setting replaces the default, so it must repeat all of it. */
export const ADDED_TO = /^(?:env|envFrom|volumes|volumeMounts|(?:init)?containers|labels|annotations|data|args)$/i;

/** Each changed entry is looked for among all of the owner's. */
const MAX_CARRIED = 100;

export interface Setting extends Pick<Change, 'path' | 'after'> {
  /** It is text with other settings in it, which was written as if it had been empty. */
  isText?: boolean;
}

/** The items, if there are some and none is missing. */
export function all<T>(items: (T | undefined)[]): T[] | undefined {
  return items.length > 0 && items.every(Boolean) ? (items as T[]) : undefined;
}

/** A flag and its value may be two words, so their order counts. The owner's words are one run among the child's. */
export function carryWords(
  current: unknown[],
  { before, after }: Pick<Wish, 'before' | 'after'>,
): unknown[] | undefined {
  const [old, now] = [listAt(before), listAt(after)];
  const hasAt = (list: unknown[], run: unknown[], at: number): boolean =>
    run.every((word, index) => list[at + index] === word);
  const start = current.length > 0 ? old.findIndex((_, at) => hasAt(old, current, at)) : old.length;
  if (start < 0) return undefined;
  if (hasAt(now, old, 0)) return [...current, ...now.slice(old.length)];
  const tail = old.slice(start + current.length);
  const end = now.length - tail.length;
  return end >= start && hasAt(now, old.slice(0, start), 0) && hasAt(now, tail, end)
    ? now.slice(start, end)
    : undefined;
}

function carryList(current: unknown[], { before, after }: Wish, overrides: boolean): unknown[] | undefined {
  function missing(from: unknown, list: unknown): unknown[] {
    const held = new Set(listAt(list).map(valueId));
    return listAt(from).filter((item) => !held.has(valueId(item)));
  }
  const [removed, added] = [missing(before, after), missing(after, before)];
  if (removed.length > MAX_CARRIED) return undefined;
  const successor = (old: unknown): unknown =>
    textAt(old, 'name') && added.find((each) => textAt(each, 'name') === textAt(old, 'name'));
  if (!removed.every((old) => current.some((own) => showsIn(own, old)) || (overrides && successor(old))))
    return undefined;
  const kept = current.flatMap((own) => (removed.some((old) => showsIn(own, old)) ? successor(own) || [] : [own]));
  return [...kept, ...missing(added, kept)];
}

/**
 * The owner's value with the person's change in it, or `undefined` where the setting cannot carry that. What the
 * operator puts there itself can be changed only where the setting is known to override it.
 */
export function carry(current: unknown, wish: FieldWish, overrides = false): { after: unknown } | undefined {
  const { name, path, after, changes } = wish;
  const isAdded = ADDED_TO.test(name);
  if (isBlank(current, name, undefined) && !isAdded && !overrides) return after === undefined ? undefined : { after };
  if (Array.isArray(after ?? wish.before)) {
    const isWords = name === 'args' || name === 'command';
    const list = isWords ? carryWords(listAt(current), wish) : carryList(listAt(current), wish, overrides);
    return list && { after: list };
  }
  const inner = changes.map((change) => ({ ...change, path: change.path.slice(path.length) }));
  const isOperators = (change: Change): boolean =>
    change.before !== undefined && valueAt(current, change.path) === undefined;
  const isStuck = inner.some(
    (change) => isOperators(change) && (change.after === undefined || (isAdded && !overrides)),
  );
  return isStuck ? undefined : { after: withValues(current, inner) };
}

export function asScalar(text: string): unknown {
  return /^(?:true|false|-?(?:0|[1-9]\d*)(?:\.\d+)?)$/.test(text) ? JSON.parse(text) : text;
}

/** A flag's value is text, and the setting may be a number or a boolean. */
export function asTypeOf({ path, value }: Pick<Place, 'path' | 'value'>, { before, after }: Wish): Setting | undefined {
  if (typeof after !== 'string')
    return value === undefined
      ? undefined
      : { path, after: typeof value === 'string' && after !== undefined ? String(after) : after };
  const parsed = asScalar(after);
  if (value === undefined) return before !== undefined && parsed === after ? { path, after } : undefined;
  if (typeof value === 'string') return { path, after };
  return typeof parsed === typeof value ? { path, after: parsed } : undefined;
}
