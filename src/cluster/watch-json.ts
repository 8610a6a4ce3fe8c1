// The field sets in `managedFields` are half of an object's JSON, and most of the time that it takes to parse and to
// write. The recorder seldom looks into them, so they stay text until they are read.
import { randomUUID } from 'node:crypto';
import { isMap, type JsonMap, type KubeObject, type ManagedFieldsEntry, parseJsonMap } from '../kube/object.ts';

/** A field set holds only maps, under keys such as `f:spec` and `.`. Only `subresource` comes after it in its entry. */
const FIELD_SET =
  /,"fieldsType":"FieldsV1","fieldsV1":(\{(?:"(?:\.|[fkvi]:[^"\\]*(?:\\.[^"\\]*)*)":\{|\},?)*\})(?=,"subresource":|\}[,\]])/;
/** Stands for a field set while the rest is written. No object can hold it. */
const GAP = randomUUID();
const HELD = Symbol('field set');

type Entry = ManagedFieldsEntry & { [HELD]?: { text: string; parsed?: JsonMap } };

const ON_DEMAND = {
  get(this: Required<Entry>): JsonMap | undefined {
    this[HELD].parsed ??= JSON.parse(this[HELD].text);
    return this[HELD].parsed;
  },
};

function entriesOf(object: unknown): Entry[] {
  const entries = isMap(object) && isMap(object.metadata) && object.metadata.managedFields;
  return Array.isArray(entries) ? entries : [];
}

/** Gives what `parseJsonMap` gives. `objectIn` finds the object, where the JSON is not just that. */
export function parseLazily(json: string, objectIn = (map: JsonMap): unknown => map): JsonMap | undefined {
  const parts = json.split(FIELD_SET);
  const texts = parts.filter((_, index) => index % 2);
  const map = parseJsonMap(
    parts.filter((_, index) => index % 2 === 0).join(`,"fieldsType":"FieldsV1","fieldsV1":"${GAP}"`),
  );
  const entries = entriesOf(map && objectIn(map)).filter((entry) => (entry?.fieldsV1 as unknown) === GAP);
  // Something else looked like a field set, as a copy of another object does.
  if (entries.length !== texts.length) return parseJsonMap(json);
  for (const [index, entry] of entries.entries())
    Object.defineProperty(Object.defineProperty(entry, HELD, { value: { text: texts[index] } }), 'fieldsV1', ON_DEMAND);
  return map;
}

/** The object with something else in the place of each field set that came as text. */
export function withFieldSets(object: KubeObject, standIn: (text: string) => unknown): KubeObject {
  const managedFields = entriesOf(object).map((entry) => {
    const held = entry?.[HELD];
    if (!held) return entry;
    const copy: JsonMap = {};
    for (const key in entry)
      copy[key] = key === 'fieldsV1' ? standIn(held.text) : entry[key as keyof ManagedFieldsEntry];
    return copy;
  });
  return managedFields.length > 0 ? { ...object, metadata: { ...object.metadata, managedFields } } : object;
}

/** The object's JSON, written without parsing its field sets. */
export function jsonOf(object: KubeObject): string {
  const texts: string[] = [];
  const json = JSON.stringify(withFieldSets(object, (text) => texts.push(text) && GAP));
  // Joining copies the texts. Each is a slice, and would keep in memory all that it was cut from.
  return json
    .split(`"${GAP}"`)
    .map((part, index) => part + (texts[index] ?? ''))
    .join('');
}
