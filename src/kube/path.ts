import { groupBy } from '../util/lists.ts';
import { memoize, memoizeText } from '../util/memoize.ts';
import { isMap, type JsonMap, setField } from './object.ts';

/** The key fields of one list entry, such as `{ name: 'app' }` or `{ port: 53, protocol: 'UDP' }`. */
export type EntryKey = Record<string, string | number | boolean>;
export type Step = string | EntryKey;
export type Path = readonly Step[];

export function stepText(step: Step): string {
  return typeof step === 'string' ? step : Object.values(step).join('/');
}

/** A text that equal steps share. A port's protocol is TCP unless it says otherwise. */
export function stepId(step: Step): string {
  if (typeof step === 'string') return step;
  let id = '';
  for (const field of Object.keys(step).sort())
    if (field !== 'protocol' || step[field] !== 'TCP') id += `\0${field}=${JSON.stringify(step[field])}`;
  return id;
}

/** Brackets hold a list entry's key, or a map key that contains a dot. */
export function formatPath(path: Path): string {
  let text = '';
  for (const step of path) {
    if (typeof step !== 'string' || /[.[\]]|^$/.test(step)) text += `[${stepText(step)}]`;
    else text += text ? `.${step}` : step;
  }
  return text;
}

/** For prose, where the Pod template's prefix is noise. */
export function shortPath(path: string): string {
  return path.replace(/^spec\.template\.spec\./, '');
}

/** The steps of a written path, as text. */
export const parsePath = memoizeText(100, (text): readonly string[] =>
  Array.from(text.matchAll(/\[([^[\]]*)\]|[^.[\]]+/g), (match) => match[1] ?? match[0]),
);

function sameStep(a: Step, b: Step): boolean {
  if (typeof a === 'string' || typeof b === 'string') return a === b;
  return isEntry(a, b) && isEntry(b, a);
}

export function startsWith(path: Path, prefix: Path): boolean {
  return prefix.length <= path.length && prefix.every((step, index) => sameStep(step, path[index] as Step));
}

/** The path as far as its first list, for a write that can only replace a list whole. */
export function upToList(path: Path): Path {
  const entry = path.findIndex(isMap);
  return entry < 0 ? path : path.slice(0, entry);
}

/** One path is the other, or lies inside it. */
export function overlaps(a: Path, b: Path): boolean {
  return startsWith(a, b) || startsWith(b, a);
}

/** The path is at or below a written pattern. In a pattern, a step that ends in `*` matches by prefix. */
export function isUnder(path: Path, pattern: string): boolean {
  const steps = parsePath(pattern);
  return (
    steps.length <= path.length &&
    steps.every((wanted, index) => {
      const text = stepText(path[index] as Step);
      return wanted.endsWith('*') ? text.startsWith(wanted.slice(0, -1)) : text === wanted;
    })
  );
}

export function isUnderAny(path: Path, patterns: readonly string[]): boolean {
  return patterns.some((pattern) => isUnder(path, pattern));
}

/** Files often leave out a port's protocol, which is part of its key. */
export function keyField(item: JsonMap, field: string): unknown {
  return item[field] ?? (field === 'protocol' ? 'TCP' : undefined);
}

export function isEntry(item: unknown, key: EntryKey): boolean {
  if (!isMap(item)) return false;
  for (const field in key) if (keyField(item, field) !== key[field]) return false;
  return true;
}

/** Up to this length a search is faster than an index. */
const SHORT_LIST = 32;
/** For each key field, the positions of the entries by its value. */
const indexesOf = memoize((_list: unknown[]) => new Map<string, Map<unknown, number[]>>());

/** The entry's position, or -1. */
export function indexOfEntry(list: unknown[], key: EntryKey): number {
  const field = list.length > SHORT_LIST && Object.keys(key).find((name) => name !== 'protocol');
  if (!field) return list.findIndex((item) => isEntry(item, key));
  const positions = indexesOf(list).get(field) ?? groupBy(list.keys(), (index) => childAt(list[index], field));
  indexesOf(list).set(field, positions);
  return positions.get(key[field])?.find((index) => isEntry(list[index], key)) ?? -1;
}

export function childAt(value: unknown, step: Step): unknown {
  if (typeof step !== 'string') return Array.isArray(value) ? value[indexOfEntry(value, step)] : undefined;
  return isMap(value) && Object.hasOwn(value, step) ? value[step] : undefined;
}

export function valueAt(root: unknown, path: Path): unknown {
  let value = root;
  for (let depth = 0; depth < path.length && value !== undefined; depth++) value = childAt(value, path[depth] as Step);
  return value;
}

/** Whether each list entry that the path names is there. */
export function hasEntries(root: unknown, path: Path): boolean {
  return valueAt(root, path.slice(0, path.findLastIndex(isMap) + 1)) !== undefined;
}

export function textAt(root: unknown, ...path: Path): string | undefined {
  const value = valueAt(root, path);
  return typeof value === 'string' ? value : undefined;
}

export function numberAt(root: unknown, ...path: Path): number | undefined {
  const value = valueAt(root, path);
  return typeof value === 'number' ? value : undefined;
}

export function mapAt(root: unknown, ...path: Path): JsonMap {
  const value = valueAt(root, path);
  return isMap(value) ? value : {};
}

export function listAt(root: unknown, ...path: Path): unknown[] {
  const value = valueAt(root, path);
  return Array.isArray(value) ? value : [];
}

/** A copy of `root` with the value set, or removed when it is `undefined`. Missing parents are made. */
export function withValue<T>(root: T, path: Path, value: unknown): T {
  return withValues(root, [{ path, after: value }]);
}

/** The same for many values, in order. A setting with no `after` is a removal. Each map and list on the way is copied once. */
export function withValues<T>(root: T, settings: readonly { path: Path; after?: unknown }[], depth = 0): T {
  const whole = settings.findLastIndex(({ path }) => path.length === depth);
  const base = whole < 0 ? root : settings[whole]?.after;
  if (whole === settings.length - 1) return base as T;
  const children: { step: Step; current: unknown; next: unknown }[] = [];
  for (const group of groupBy(settings.slice(whole + 1), ({ path }) => stepId(path[depth] as Step)).values()) {
    const step = group[0].path[depth] as Step;
    const current = childAt(base, step);
    if (current === undefined && group.every(({ after }) => after === undefined)) continue;
    children.push({ step, current, next: withValues(current ?? (isMap(step) ? step : undefined), group, depth + 1) });
  }
  if (children.length === 0) return base as T;

  if (typeof children[0]?.step === 'string') {
    const fields = { ...mapAt(base) };
    for (const { step, next } of children) setField(fields, step as string, next);
    return fields as T;
  }
  const replaced = new Map(children.map(({ current, next }) => [current, next]));
  const added = children.filter(({ current }) => current === undefined).map(({ next }) => next);
  return [...listAt(base).map((item) => (replaced.has(item) ? replaced.get(item) : item)), ...added].filter(
    (item) => item !== undefined,
  ) as T;
}
