// These share what does not change, which is most of an object.
import { isMap, type JsonMap, parseJsonMap } from '../kube/object.ts';

export function mapFields(map: JsonMap, change: (value: unknown, key: string) => unknown): JsonMap {
  let copy = map;
  for (const key in map) {
    const value = map[key];
    const next = change(value, key);
    if (next === value) continue;
    if (copy === map) copy = { ...map };
    copy[key] = next;
  }
  return copy;
}

export function mapItems(list: unknown[], change: (item: unknown, index: number) => unknown): unknown[] {
  const changed = list.map(change);
  return changed.every((item, index) => item === list[index]) ? list : changed;
}

/** For plain data, where it is ten times as fast as `isDeepStrictEqual`. */
export function isSameJson(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (typeof a !== 'object' || typeof b !== 'object') return false;
  if (Array.isArray(a))
    return Array.isArray(b) && a.length === b.length && a.every((item, at) => isSameJson(item, b[at]));
  if (!isMap(a) || !isMap(b)) return false;
  const others = Object.keys(b);
  let count = 0;
  for (const key in a) if (key !== others[count++] || !isSameJson(a[key], b[key])) return false;
  return count === others.length;
}

/** A key of `managedFields` can hold a list entry's key, or a value, as JSON. */
export function mapOwnedKey(key: string, change: (held: unknown) => unknown): string {
  const held = /^[kv]:/.test(key) && parseJsonMap(`{"item":${key.slice(2)}}`);
  return held ? key.slice(0, 2) + JSON.stringify(change(held.item)) : key;
}

/** Changes the map that `text` holds. Gives `undefined` if it nests deeper than the stack, as any annotation may. */
export function rewriteJson(text: string, map: JsonMap, change: (map: JsonMap) => JsonMap): string | undefined {
  try {
    const changed = change(map);
    return changed === map ? text : JSON.stringify(changed) + (text.endsWith('\n') ? '\n' : '');
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}
