import { groupBy } from '../util/lists.ts';
import { sameValue } from './diff.ts';
import { isMap, type JsonMap, setField } from './object.ts';
import { childAt, listAt, valueAt } from './path.ts';
import { childSchema, itemSchema, keyedEntries, type Schema } from './schema.ts';

/**
 * - `strategic`: a strategic merge patch, which kubectl sends for built-in kinds.
 * - `json`: a JSON merge patch, which it sends for custom resources. Lists are replaced.
 * - `three-way`: like `strategic`, but built by `kubectl apply`, which also honours `retainKeys`.
 * - `two-way`: the same, as `kubectl edit` builds it.
 * - `server`: server-side apply.
 * - `intent`: a partial file, read as its writer means it.
 */
export type MergeStyle = 'strategic' | 'json' | 'three-way' | 'two-way' | 'server' | 'intent';

const DIRECTIVE = /^\$(patch$|retainKeys$|setElementOrder\/|deleteFromPrimitiveList\/)/;

/**
 * `mine` laid over `live`. Nulls and `$patch` directives are carried out, and what only `original` has is removed.
 * Parts that do not change are shared with `live`, so that a diff passes over them.
 */
export function merge(
  live: unknown,
  mine: unknown,
  schema: Schema | undefined,
  style: MergeStyle,
  original?: unknown,
): unknown {
  if (Array.isArray(mine)) {
    const list = mergeList(live, mine, schema, style, original);
    return Array.isArray(live) && live.length === list.length && list.every((item, at) => item === live[at])
      ? live
      : list;
  }
  if (!isMap(mine)) return mine ?? undefined;
  if (mine.$patch === 'delete') return undefined;
  const isReplaced = mine.$patch === 'replace' || (style === 'server' && schema?.atomic);
  const base = isMap(live) && !isReplaced ? live : {};
  const kept = clearsOtherKeys(base, mine, schema, style) ? {} : base;
  let fields = kept;
  function set(name: string, value: unknown): void {
    if (value === childAt(kept, name)) return;
    if (fields === kept) fields = { ...kept };
    setField(fields, name, value);
  }
  if (isMap(original)) for (const name of Object.keys(original)) if (!Object.hasOwn(mine, name)) set(name, undefined);
  for (const name of Object.keys(mine)) {
    if (name.startsWith('$') && DIRECTIVE.test(name)) continue;
    set(name, merge(childAt(base, name), mine[name], childSchema(schema, name), style, childAt(original, name)));
  }
  return fields;
}

function clearsOtherKeys(live: JsonMap, mine: JsonMap, schema: Schema | undefined, style: MergeStyle): boolean {
  if (!schema?.retainKeys) return false;
  if (Array.isArray(mine.$retainKeys)) return true;
  if (style === 'three-way' || style === 'two-way') return Object.keys(mine).length > 0;
  // A volume has one source and a strategy one type, so to name another is to drop the old one.
  return (
    style === 'intent' &&
    Object.entries(mine).some(([name, value]) =>
      name === 'type' ? value !== (live.type ?? value) : isMap(value) && !Object.hasOwn(live, name),
    )
  );
}

/** How a list's entries are told apart. With no keys, the list is replaced whole. */
function keying(schema: Schema | undefined, style: MergeStyle): Schema | undefined {
  if (style === 'intent') return schema;
  const keys = style === 'server' ? schema?.keys : style !== 'json' && schema?.mergeKey ? [schema.mergeKey] : undefined;
  return { keys, item: {} };
}

function mergeList(
  live: unknown,
  mine: unknown[],
  schema: Schema | undefined,
  style: MergeStyle,
  original: unknown,
): unknown[] {
  const item = itemSchema(schema);
  const keyed = keying(schema, style);
  const [old, wanted, applied] = [live, mine, original].map((list) => keyedEntries(list, keyed));
  if (old && wanted && applied) {
    const merged = new Map<unknown, unknown>();
    for (const [id, entry] of old) merged.set(id, entry.item);
    for (const id of applied.keys()) if (!wanted.has(id)) merged.delete(id);
    for (const [id, entry] of wanted) {
      merged.set(id, merge(merged.get(id), entry.item, item, style, applied.get(id)?.item));
    }
    return [...merged.values()].filter((entry) => entry !== undefined);
  }
  const mergeKey = schema?.mergeKey;
  if (mergeKey && listAt(live).length > 0 && ['strategic', 'two-way', 'three-way'].includes(style)) {
    const grouped = [live, mine, original].map((list) => groupedBy(list, mergeKey));
    const keys = new Set(grouped.flatMap((groups) => [...groups.keys()]));
    if (!keys.has(undefined)) {
      return [...keys].flatMap((key) => {
        const [held = [], named = [], before = []] = grouped.map((groups) => groups.get(key));
        const entries = mergeSameKey(held, named, before, item, style);
        return entries.map((entry) => ({ [mergeKey]: key, ...entry }));
      });
    }
  }
  const entries = mine
    .filter((entry) => !(isMap(entry) && entry.$patch === 'replace'))
    .map((entry) => merge(undefined, entry, item, style));
  const mergesValues = style === 'server' ? schema?.set : style !== 'json' && schema?.mergesValues;
  const named = new Set([...entries, ...listAt(original)]);
  const kept = mergesValues && Array.isArray(live) ? live.filter((value) => !named.has(value)) : [];
  return [...kept, ...entries].filter((entry) => entry !== undefined);
}

function groupedBy(list: unknown, field: string): Map<unknown, JsonMap[]> {
  return groupBy(listAt(list) as JsonMap[], (entry) => valueAt(entry, [field]));
}

/**
 * Entries that share a merge key, as DNS's port 53 over UDP and TCP do. kubectl pairs them from the end. The server
 * merges every difference into the first of them, and deletes all of them when told to delete one.
 */
function mergeSameKey(
  live: JsonMap[],
  mine: JsonMap[],
  original: JsonMap[],
  schema: Schema | undefined,
  style: MergeStyle,
): JsonMap[] {
  const deletes = original.length > mine.length;
  if (live.length < 2 && mine.length < 2 && !deletes) {
    return mine[0] ? [merge(live[0], mine[0], schema, style, original[0])].filter(isMap) : live;
  }
  const patches =
    style === 'strategic'
      ? mine
      : mine.toReversed().map((entry, index) => patchFor(live.at(-1 - index), entry, original.at(-1 - index)));
  const keepsPatches = style === 'two-way' || patches.some((patch) => Object.values(patch).includes(null));
  if (deletes && !keepsPatches) return [];
  const [first, ...rest] = deletes ? [] : live;
  const merged = patches.reduce<unknown>((entry, patch) => merge(entry, patch, schema, 'strategic'), first);
  return isMap(merged) ? [merged, ...rest] : [];
}

function patchFor(live: JsonMap | undefined, mine: JsonMap, original: JsonMap = {}): JsonMap {
  const dropped = Object.keys(original).filter((name) => !Object.hasOwn(mine, name));
  const changed = Object.entries(mine).filter(([name, value]) => !sameValue(live?.[name], value, undefined));
  return Object.fromEntries([...dropped.map((name) => [name, null]), ...changed]);
}
