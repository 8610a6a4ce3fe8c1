import { isMap, type JsonMap } from '../kube/object.ts';
import { textAt } from '../kube/path.ts';
import { linesAt, startOf } from './lines.ts';
import type { Located } from './manifest.ts';
import { GET_YAML, Problem } from './problem.ts';
import { isContent, type LineRange, splitBefore } from './rows.ts';
import { GAP } from './scalars.ts';

const SEPARATOR = /^---(?:\s+(?:#.*)?)?$/;

/** Splits at `---`, as kubectl does before it parses. */
export function splitAtSeparators(text: LineRange): LineRange[] {
  return splitBefore(text, (row) => SEPARATOR.test(row))
    .map((part) => (SEPARATOR.test(part.rows[0] ?? '') ? { ...part, rows: part.rows.with(0, '') } : part))
    .filter(({ rows }) => rows.some(isContent));
}

/**
 * The items of a `List` as kubectl prints it, each as a list of one. A cluster's dump is too large to parse as one
 * syntax tree. Any other document, and one whose items may share anchors, stays whole.
 */
export function splitListItems(document: LineRange): LineRange[] {
  if (!document.rows.includes('kind: List')) return [document];
  const parts = splitBefore(document, (row) => /^[^\s#]/.test(row)).filter(({ rows }) => rows.some(isContent));
  const outline = parts.map(({ rows }) => /^(?:-|\w+)/.exec(rows[0] ?? '')?.[0]).join(' ');
  const isPlain = /^(?:(?:apiVersion|kind|metadata) )*items(?: -)+(?: (?:apiVersion|kind|metadata))*$/.test(outline);
  const hasAnchor = document.rows.some((row) => /(?:[:,-] {1,9}|[[{] ?)&[\w-]/.test(row));
  return isPlain && !hasAnchor ? parts.filter(({ rows }) => rows[0]?.startsWith('-')) : [document];
}

/** One at a time: the rows of a large file, all kept at once, would keep the garbage collector busy. */
export function* documentsOf(text: string): Generator<LineRange> {
  let firstLine = 1;
  for (const part of text.split(/\n(?=---\n)/)) {
    const rows = part.split('\n');
    yield* splitAtSeparators({ rows, firstLine }).flatMap(splitListItems);
    firstLine += rows.length;
  }
}

/** The maps that should be objects: the value itself, or the items of an array or a `List`. */
export function objectsIn({ value, lines }: Located, shared: JsonMap = {}): Located<JsonMap>[] {
  const line = startOf(lines);
  if (value === undefined || value === GAP) return [];
  if (Array.isArray(value))
    return value.flatMap((item, index) => objectsIn({ value: item, lines: linesAt(lines, index) }, shared));
  if (!isMap(value))
    throw new Problem(line, `this is not a Kubernetes object. Use a manifest, or the output of ${GET_YAML}.`);
  if ('op' in value && 'path' in value)
    throw new Problem(line, 'this is a JSON patch. Give the changed fields as they would stand in the manifest.');
  const [, kind] = /^(.*)List$/.exec(textAt(value, 'kind') ?? 'List') ?? [];
  const isList = kind !== undefined && 'items' in value && !textAt(value, 'metadata', 'name');
  if (!isList) return [{ value: { ...shared, ...value }, lines }];
  // The server leaves the kind out of the items of, say, a DeploymentList.
  const items = { value: value.items ?? [], lines: linesAt(lines, 'items') };
  return objectsIn(items, kind ? { apiVersion: value.apiVersion, kind } : {});
}
