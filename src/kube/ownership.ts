import { memoize, memoizeText } from '../util/memoize.ts';
import {
  isMap,
  type JsonMap,
  type KubeObject,
  LAST_APPLIED,
  type ManagedFieldsEntry,
  parseJsonMap,
  refOf,
} from './object.ts';
import { type EntryKey, indexOfEntry, listAt, type Path, type Step, valueAt } from './path.ts';
import { entryKey, knownSchema, type Schema, schemaAt } from './schema.ts';

/** The field manager of a plain `kubectl apply`, whoever runs it. */
export const CLIENT_SIDE_APPLY = 'kubectl-client-side-apply';

/** Far deeper than any real object. It keeps a malformed entry from exhausting the stack. */
const MAX_DEPTH = 100;

/** What the last client-side `kubectl apply` declared. */
export const lastApplied = memoize((object: KubeObject): KubeObject | undefined => {
  const applied = parseJsonMap(object.metadata.annotations?.[LAST_APPLIED]);
  return applied && ({ ...applied, metadata: isMap(applied.metadata) ? applied.metadata : {} } as KubeObject);
});

export function managersOf(entries: readonly ManagedFieldsEntry[] = []): string[] {
  const managers = new Set<string>();
  for (const { manager } of entries) if (typeof manager === 'string') managers.add(manager);
  return [...managers];
}

/** The entries that own the path, something inside it, or an atomic map or list that holds it. */
export function ownersOf(object: KubeObject, path: Path, schema?: Schema): ManagedFieldsEntry[] {
  const reaches = listAt(object.metadata, 'managedFields')
    .filter((entry): entry is ManagedFieldsEntry => isMap(entry) && entry.subresource !== 'status')
    .map((entry) => reach(entry, object, path));

  function ownsWhole(depth: number): boolean {
    const ancestor = path.slice(0, depth);
    const held = schemaAt(schema ?? knownSchema(refOf(object)), ancestor);
    if (held?.atomic) return true;
    // With no schema, a value is atomic if nobody owns a part of it.
    const isDivided = reaches.some((other) => other.depth > depth || (other.depth === depth && !isEmpty(other.node)));
    return (!held || held.open === true) && !isDivided && valueAt(object, ancestor) !== undefined;
  }

  return reaches
    .filter(({ depth, node }) => depth === path.length || (depth > 0 && isEmpty(node) && ownsWhole(depth)))
    .map(({ entry }) => entry);
}

/** The values that an entry owns in a list that is merged value by value. Any other field has none. */
export function ownedValues(entry: ManagedFieldsEntry, object: KubeObject, path: Path): unknown[] {
  const { depth, node } = reach(entry, object, path);
  const members = depth === path.length ? Object.keys(node) : [];
  return members.filter((name) => name.startsWith('v:')).map((name) => parseJsonMap(`{"v":${name.slice(2)}}`)?.v);
}

/** Whether the entry's writer made the map or list entry at the path, and did not only change a field in it. */
export function hasCreated(entry: ManagedFieldsEntry, object: KubeObject, path: Path): boolean {
  const { depth, node } = reach(entry, object, path);
  return depth === path.length && '.' in node;
}

interface Reach {
  entry: ManagedFieldsEntry;
  depth: number;
  node: JsonMap;
}

const fieldMember = memoizeText(64, (field) => `f:${field}`);
const entryMember = memoize((key: EntryKey) => `k:${JSON.stringify(key, Object.keys(key).sort())}`);

/** How many of a path's steps a field set follows, and what it holds there. */
function reach(entry: ManagedFieldsEntry, object: KubeObject, path: Path): Reach {
  let node: JsonMap = isMap(entry.fieldsV1) ? entry.fieldsV1 : {};
  let depth = 0;
  const item = (): unknown => valueAt(object, path.slice(0, depth + 1));
  for (const step of path) {
    const name = typeof step === 'string' ? fieldMember(step) : memberFor(node, step, item);
    const child = name === undefined ? undefined : node[name];
    if (!isMap(child)) break;
    node = child;
    depth++;
  }
  return { entry, depth, node };
}

const isEmpty = memoize((node: JsonMap) => Object.keys(node).length === 0);

const entriesOf = memoize((node: JsonMap) => {
  const members = Object.keys(node).filter((member) => member.startsWith('k:'));
  return { members, keys: members.map(stepOf) };
});

/** The API server writes a key's fields in alphabetical order, so most entries are found without a search. */
function memberFor(node: JsonMap, step: EntryKey, item: () => unknown): string | undefined {
  const usual = entryMember(step);
  if (usual in node) return usual;
  const { members, keys } = entriesOf(node);
  // The live entry is tried too, since a list with no schema is addressed by name whatever its real key.
  const own = isMap(keys[0]) && entryKey(item(), Object.keys(keys[0]));
  return members[indexOfEntry(keys, step)] ?? (own ? members[indexOfEntry(keys, own)] : undefined);
}

function stepOf(member: string): Step | undefined {
  if (member.startsWith('f:')) return member.slice(2);
  const key = member.startsWith('k:') ? parseJsonMap(member.slice(2)) : undefined;
  return key && Object.keys(key).length > 0 ? entryKey(key, Object.keys(key)) : undefined;
}

function leavesOf({ fieldsV1 }: ManagedFieldsEntry, depth: number): readonly Path[] {
  const leaves: Path[] = [];
  function visit(node: unknown, path: Path): void {
    if (!isMap(node)) return;
    const before = leaves.length;
    for (const member of path.length < depth ? Object.keys(node) : []) {
      const step = stepOf(member);
      if (step !== undefined) visit(node[member], [...path, step]);
    }
    if (leaves.length === before && path.length > 0) leaves.push(path);
  }
  visit(fieldsV1, []);
  return leaves;
}

/** The leaves of an entry's field set. A list that is owned value by value is one leaf. */
export const ownedPaths = memoize((entry: ManagedFieldsEntry) => leavesOf(entry, MAX_DEPTH));

/** The same, cut off at the depth of a label. */
export const ownedParts = memoize((entry: ManagedFieldsEntry) => leavesOf(entry, 3));
