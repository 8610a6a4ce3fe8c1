import { groupOf, isMap, type JsonMap } from '../../kube/object.ts';
import { textAt } from '../../kube/path.ts';
import { childSchema, entryKey, itemSchema, knownSchema, type Schema } from '../../kube/schema.ts';
import { builtinVersion, successorOf } from '../api-versions.ts';
import { objectsIn } from '../documents.ts';
import { identify } from '../identify.ts';
import { insideOf, type Lines, linesAt, startOf } from '../lines.ts';
import type { Fallback, Located, Manifest } from '../manifest.ts';
import { indentOf } from '../rows.ts';
import { GAP } from '../scalars.ts';
import type { Elided } from './elisions.ts';

/** Puts a `GAP` in each map, list or empty value that an elision between these lines may have cut. */
function markGaps({ value, lines }: Located, from: number, to: number, document: Elided): unknown {
  const rowAt = (at: Lines): string => document.rows[startOf(at) - document.firstLine] ?? '';
  let depth = -1;
  for (let line = from; line < to; line++) depth = Math.max(depth, document.gaps.get(line) ?? -1);
  if (depth < 0) return value;
  if (value === null) return /:\s+(?:null|~)/i.test(rowAt(lines)) ? null : GAP;
  const children = [...insideOf(lines)];
  const first = children[0]?.[1];
  // A merge may have put a scalar in place of what is written.
  if (first === undefined || typeof value !== 'object') return value;
  const isOneLine = startOf(first) === startOf(lines) && !/^ *-/.test(rowAt(first));
  if (Array.isArray(value) && (isOneLine || depth < indentOf(rowAt(first)))) return value;
  const holder = value as Record<string | number, unknown>;
  for (const [index, [key, inner]] of children.entries()) {
    const end = startOf(children[index + 1]?.[1] ?? to);
    holder[key] = markGaps({ value: holder[key], lines: inner }, startOf(inner), end, document);
  }
  return Array.isArray(value) ? [...value, GAP] : { ...holder, [GAP]: null };
}

function hasGap(value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return value === GAP;
  return GAP in value || Object.values(value).some(hasGap);
}

/** Drops what the gaps make unknown: a key with no value left, and a list that would look shortened. */
function prune(value: unknown, lines: Lines, schema: Schema | undefined, cutLists: number[]): unknown {
  if (!hasGap(value)) return value;
  if (value === GAP) return undefined;
  const isList = Array.isArray(value);
  const kept = Object.entries(value as JsonMap).flatMap(([key, inner]): [string, unknown, Lines][] => {
    const at = linesAt(lines, isList ? Number(key) : key);
    const rest = prune(inner, at, isList ? itemSchema(schema) : childSchema(schema, key), cutLists);
    return key === GAP || rest === undefined ? [] : [[key, rest, at]];
  });
  if (kept.length === 0) return undefined;
  if (!isList) return Object.fromEntries(kept);
  // A patch merges such a list entry by entry. It would replace any other with the part that is shown.
  const key = schema?.mergeKey;
  if (!key || !kept.every(([, entry]) => entryKey(entry, [key]))) return void cutLists.push(startOf(lines));
  if (typeof lines !== 'number') lines.inside = new Map(kept.map(([, , at], index) => [index, at]));
  return kept.map(([, entry]) => entry);
}

function schemaOf(map: JsonMap, fallback?: Fallback): Schema {
  const kind = textAt(map, 'kind') ?? fallback?.kind ?? '';
  const written = textAt(map, 'apiVersion') ?? fallback?.apiVersion ?? builtinVersion(kind) ?? '';
  return knownSchema({ group: groupOf(successorOf(written, kind) ?? written), kind });
}

/** The objects of a document in which something is left out. */
export function readWithGaps(root: Located, document: Elided, file: string, fallback?: Fallback): Manifest[] {
  const { firstLine, rows, gaps } = document;
  const marked = { ...root, value: markGaps(root, firstLine, firstLine + rows.length, document) };
  const gapLines = [...gaps.keys()].sort((a, b) => a - b);
  return objectsIn(marked).map(({ value, lines }) => {
    if (!hasGap(value)) return identify({ value, lines }, file, fallback);
    const cutLists: number[] = [];
    const pruned = prune(value, lines, schemaOf(value, fallback), cutLists);
    const manifest = identify({ value: isMap(pruned) ? pruned : {}, lines }, file, fallback, true);
    const notes = [
      `Something is left out at line ${gapLines.find((line) => line >= manifest.line) ?? gapLines[0]}.`,
      ...cutLists.map((line) => `The list on line ${line} is not shown whole, so it is not judged. Give all of it.`),
      ...manifest.notes,
    ];
    return { ...manifest, notes, unjudged: manifest.unjudged || cutLists.length > 0 };
  });
}
