import { isMap, type JsonMap, type KindRef } from './object.ts';
import { type EntryKey, keyField, type Path, type Step, stepId } from './path.ts';
import table from './schemas.generated.json' with { type: 'json' };

/** What merging needs to know of a schema. It has no cycles. A scalar's schema is `{}`. */
export interface Schema {
  /** A struct's fields. */
  fields?: Record<string, Schema>;
  /** The values of a map whose keys are free. */
  values?: Schema;
  /** A list's entries. */
  item?: Schema;
  /** The fields by which server-side apply tells a list's entries apart. */
  keys?: string[];
  /** The field by which a strategic merge patch, and so client-side apply, tells them apart. */
  mergeKey?: string;
  /** A list of scalars that server-side apply merges value by value. */
  set?: true;
  /** A list of scalars that a strategic merge patch merges value by value. */
  mergesValues?: true;
  /** A map or list that server-side apply owns and replaces whole. */
  atomic?: true;
  /** Client-side apply, when it changes this map, clears the keys that it does not name. */
  retainKeys?: true;
  quantity?: true;
  /** Anything is allowed here besides `fields`. */
  open?: true;
  default?: unknown;
}

/** A schema in the generated table, where a child is the index of another row. */
export type SchemaRow = Omit<Schema, 'fields' | 'values' | 'item'> & {
  fields?: Record<string, number>;
  values?: number;
  item?: number;
};

export const OPEN_SCHEMA: Schema = { open: true };

const { kinds, rows } = table as unknown as { kinds: Record<string, number>; rows: SchemaRow[] };
const built = new Map<number, Schema>();

function schemaOfRow(index: number): Schema {
  const known = built.get(index);
  if (known) return known;
  const { fields, values, item, ...flags } = rows[index] as SchemaRow;
  const schema: Schema = flags;
  if (fields) schema.fields = Object.fromEntries(Object.entries(fields).map(([name, row]) => [name, schemaOfRow(row)]));
  if (values !== undefined) schema.values = schemaOfRow(values);
  if (item !== undefined) schema.item = schemaOfRow(item);
  built.set(index, schema);
  return schema;
}

export function builtinSchema({ group, kind }: KindRef): Schema | undefined {
  const row = kinds[`${group}/${kind}`];
  return row === undefined ? undefined : schemaOfRow(row);
}

/** For a kind with no schema: standard metadata, and anything else allowed. */
export const UNKNOWN_SCHEMA: Schema = {
  open: true,
  fields: {
    apiVersion: {},
    kind: {},
    metadata: builtinSchema({ group: '', kind: 'ConfigMap' })?.fields?.metadata ?? OPEN_SCHEMA,
  },
};

/** The schema to go by where the cluster's own cannot be asked for. */
export function knownSchema(kind: KindRef): Schema {
  return builtinSchema(kind) ?? UNKNOWN_SCHEMA;
}

/** The schema of a field or of a list's entry; `undefined` where the schema allows none. */
export function childSchema(schema: Schema | undefined, step: Step): Schema | undefined {
  if (!schema) return undefined;
  if (typeof step === 'string' && schema.fields && Object.hasOwn(schema.fields, step)) return schema.fields[step];
  return (typeof step === 'string' ? schema.values : schema.item) ?? (schema.open ? OPEN_SCHEMA : undefined);
}

export function schemaAt(schema: Schema, path: Path): Schema | undefined {
  return path.reduce<Schema | undefined>(childSchema, schema);
}

/** The outermost map or list above the path that server-side apply treats as one value. */
export function atomicParent(schema: Schema, path: Path): Path | undefined {
  const depth = path.findIndex((step, index) => {
    const holder = schemaAt(schema, path.slice(0, index));
    return holder?.atomic || (typeof step !== 'string' && !holder?.keys);
  });
  return depth < 0 ? undefined : path.slice(0, depth);
}

/** The schema of any entry of a list. */
export function itemSchema(schema: Schema | undefined): Schema | undefined {
  return childSchema(schema, {});
}

export function entryKey(item: unknown, keys: readonly string[]): EntryKey | undefined {
  if (!isMap(item)) return undefined;
  const key: EntryKey = {};
  for (const field of keys) {
    const value = keyField(item, field);
    if (typeof value !== 'string' && typeof value !== 'number' && typeof value !== 'boolean') return undefined;
    key[field] = value;
  }
  return key;
}

export type Entries = Map<unknown, { key: EntryKey; item: JsonMap }>;

/** A list's entries by key, if it is a keyed list and each entry has a key of its own. With no schema, names serve. */
export function keyedEntries(list: unknown, schema: Schema | undefined): Entries | undefined {
  const keys = schema?.keys ?? (schema?.item ? undefined : ['name']);
  const items = list ?? [];
  if (!keys || !Array.isArray(items)) return undefined;
  const entries: Entries = new Map();
  for (const item of items) {
    const key = entryKey(item, keys);
    if (key) entries.set(keys.length === 1 ? key[keys[0] as string] : stepId(key), { key, item });
  }
  return entries.size === items.length ? entries : undefined;
}
