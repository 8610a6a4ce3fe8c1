// Where an object holds free text.
import { builtinKinds } from '../kube/builtin-kinds.ts';
import { groupOf, isMap, type JsonMap, type KubeObject, LAST_APPLIED, parseJsonMap } from '../kube/object.ts';
import { mapAt } from '../kube/path.ts';
import { suggestsCredential } from './credentials.ts';
import { mapFields, mapItems, mapOwnedKey, rewriteJson } from './json.ts';
import { isScalingParameters } from './ordinary.ts';
import type { Shown } from './text.ts';

/** Gives what is to stand in a text's place. `shown` is set where the field decides that, and not the object. */
export type Visit = (text: string, name: string, shown?: Shown, number?: number) => string;

interface Walk {
  visit: Visit;
  causeAnnotations: RegExp;
  kind: string;
  isCustom: boolean;
}

const BUILTIN_GROUPS = new Set(['extensions', ...builtinKinds.map(({ group }) => group)]);
/** Fields of built-in kinds that are worth reading, but where a credential can turn up. */
const OPTION_FIELDS = new Set(['parameters', 'options', 'volumeAttributes', 'mountOptions']);
const PROSE_FIELDS = new Set(['message', 'note', 'path', 'repository', 'description']);
const FREE_FIELDS = new Set(['command', 'args', 'url', 'stringData']);
const REFERENCE_FIELDS = new Set(['apiVersion', 'kind', 'name', 'namespace']);

export function isCustomResource({ apiVersion }: KubeObject): boolean {
  return !BUILTIN_GROUPS.has(groupOf(apiVersion));
}

/** A value goes by the flag before it, by the name in `{ name, value }`, or by a parent that suggests a credential. */
function nameWithin(parent: string, own: unknown): string {
  return typeof own === 'string' && !suggestsCredential(parent) ? own : parent;
}

function itemName(list: unknown[], index: number, name: string): string {
  const [previous, item] = [list[index - 1], list[index]];
  const isFlag = typeof item === 'string' && item.startsWith('--');
  const isValue = typeof previous === 'string' && /^[\w.-]{1,100}$/.test(previous) && !isFlag;
  return isValue ? nameWithin(name, previous) : name;
}

function fieldName(map: JsonMap, key: string, name: string): string {
  return nameWithin(name, key === 'value' ? (map.name ?? map.key ?? key) : key);
}

function visitNumber(value: number, name: string, visit: Visit, shown?: Shown): unknown {
  const text = visit(String(value), name, shown, value);
  return text === String(value) ? value : text;
}

/** Numbers count too: a file may hold an unquoted PIN where the server would want text. */
function everyValue(value: unknown, name: string, walk: Walk, shown?: Shown): unknown {
  if (typeof value === 'string') return walk.visit(value, name, shown);
  if (typeof value === 'number') return visitNumber(value, name, walk.visit, shown);
  if (Array.isArray(value))
    return mapItems(value, (item, index) => everyValue(item, itemName(value, index, name), walk, shown));
  if (!isMap(value)) return value;
  return mapFields(value, (inner, key) => everyValue(inner, fieldName(value, key, name), walk, shown));
}

function inAnnotation(value: unknown, key: string, walk: Walk): unknown {
  if (typeof value !== 'string') return everyValue(value, key, walk);
  const copy = value.startsWith('{') ? parseJsonMap(value) : undefined;
  if (copy && (key === LAST_APPLIED || (copy.kind === walk.kind && isMap(copy.metadata))))
    return rewriteJson(value, copy, (fields) => inObject(fields, walk)) ?? walk.visit(value, key, 'nothing');
  if (walk.kind !== 'Secret' && walk.causeAnnotations.test(key)) return walk.visit(value, '', 'all');
  return walk.visit(value, key.slice(key.indexOf('/') + 1));
}

/** Ownership names list entries by their values, which must match the masked ones. */
function inOwnedFields(fields: JsonMap, name: string, walk: Walk): JsonMap {
  const entries = Object.entries(fields).map(([key, inner]) => {
    const owned = isMap(inner) ? inOwnedFields(inner, key.startsWith('f:') ? key.slice(2) : name, walk) : inner;
    return [mapOwnedKey(key, (held) => inCustom(held, name, walk, '[]')), owned];
  });
  return Object.fromEntries(entries);
}

function inMetadata(metadata: JsonMap, walk: Walk): JsonMap {
  return mapFields(metadata, (value, key) => {
    if (key === 'annotations' && isMap(value)) return mapFields(value, (text, name) => inAnnotation(text, name, walk));
    if (key !== 'managedFields' || !Array.isArray(value) || !walk.isCustom) return value;
    return mapItems(value, (entry) => {
      if (!isMap(entry) || !isMap(entry.fieldsV1)) return entry;
      const { 'f:metadata': own, ...rest } = entry.fieldsV1;
      return { ...entry, fieldsV1: { ...(own ? { 'f:metadata': own } : {}), ...inOwnedFields(rest, '', walk) } };
    });
  });
}

function inBuiltin(value: unknown, name: string, walk: Walk): unknown {
  if (typeof value === 'string' && PROSE_FIELDS.has(name)) return walk.visit(value, name, 'all');
  if (FREE_FIELDS.has(name) || (name === 'env' && typeof value === 'string')) return everyValue(value, '', walk);
  if (typeof value !== 'object' || value === null || name === 'openAPIV3Schema') return value;
  if (OPTION_FIELDS.has(name)) return everyValue(value, '', walk, 'words');
  if (Array.isArray(value)) return mapItems(value, (item) => inBuiltin(item, name, walk));
  const map = value as JsonMap;
  if (name === 'metadata') return inMetadata(map, walk);
  // A file may have an env entry at the wrong level, so its shape counts as well as its place.
  const isEntry = name === 'env' || name === 'httpHeaders' || ('value' in map && 'name' in map && name !== 'sysctls');
  return mapFields(map, (inner, key) => {
    if (!isEntry)
      return name === 'httpGet' && key === 'path' ? everyValue(inner, '', walk) : inBuiltin(inner, key, walk);
    return key === 'name' || key === 'valueFrom' ? inner : everyValue(inner, fieldName(map, key, ''), walk);
  });
}

function inCustom(value: unknown, name: string, walk: Walk, parent = ''): unknown {
  if (typeof value === 'string') return walk.visit(value, name);
  if (typeof value === 'number' && /(?:pass(?:word|wd|code)?|pin|secret|token)$/i.test(name))
    return visitNumber(value, name, walk.visit, 'nothing');
  if (Array.isArray(value))
    return mapItems(value, (item, index) => inCustom(item, itemName(value, index, name), walk, '[]'));
  if (!isMap(value)) return value;
  return mapFields(value, (inner, key) => {
    const identifies =
      (parent === '[]' && (key === 'name' || key === 'protocol')) ||
      (parent.endsWith('Ref') && REFERENCE_FIELDS.has(key));
    if (identifies && typeof inner === 'string') return walk.visit(inner, '', 'all');
    return inCustom(inner, fieldName(value, key, name), walk, key);
  });
}

function inConfig(data: unknown, walk: Walk): unknown {
  if (!isMap(data)) return everyValue(data, '', walk);
  return mapFields(data, (value, key) =>
    everyValue(value, key, walk, typeof value === 'string' && isScalingParameters(key, value) ? 'all' : undefined),
  );
}

function inObject(object: JsonMap, walk: Walk): JsonMap {
  return mapFields(object, (value, key) => {
    if (key === 'apiVersion' || key === 'kind') return value;
    if (key === 'metadata' && isMap(value)) return inMetadata(value, walk);
    if (walk.kind === 'Secret') return key === 'type' ? value : everyValue(value, key, walk, 'nothing');
    if (walk.isCustom) return inCustom(value, key, walk, key);
    // Nothing can tell whether encoded bytes hold a credential.
    if (key === 'binaryData') return everyValue(value, key, walk, 'nothing');
    if (key !== 'data') return inBuiltin(value, key, walk);
    if (walk.kind !== 'ControllerRevision') return inConfig(value, walk);
    // Operators keep their own resources in revisions too.
    const isPodTemplate =
      'containers' in mapAt(value, 'spec', 'template', 'spec') && Object.keys(mapAt(value, 'spec')).length === 1;
    return isPodTemplate ? inBuiltin(value, key, walk) : inCustom(value, key, walk);
  });
}

/** The object with each free text replaced, in the same shape. Parts that do not change are shared with it. */
export function mapFreeText(object: KubeObject, causeAnnotations: RegExp, visit: Visit): KubeObject {
  const walk = { visit, causeAnnotations, kind: object.kind, isCustom: isCustomResource(object) };
  return inObject(object, walk) as KubeObject;
}
