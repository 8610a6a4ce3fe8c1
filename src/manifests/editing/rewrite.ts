import { isDeepStrictEqual } from 'node:util';
import type { Document, ParsedNode, YAMLMap, YAMLSeq } from 'yaml';
import { isMap, type JsonMap } from '../../kube/object.ts';
import { mendIndentation } from '../spans.ts';
import { documentsIn, get } from './documents.ts';
import { type Collection, type Entry, entriesOf } from './entries.ts';
import { Layout } from './layout.ts';
import { isCollection, isMapNode, isSeq, syntaxOf } from './syntax.ts';

/** Changes only the parts of a node that differ, so that the rest keeps its comments and layout. */
function update(layout: Layout, node: ParsedNode | null, old: unknown, value: unknown): boolean {
  if (isDeepStrictEqual(old, value)) return true;
  if (!isCollection(node) || node.items.length === 0) return false;
  if (isMapNode(node) && isMap(old) && isMap(value)) return updateMap(layout, node, old, value);
  return isSeq(node) && Array.isArray(old) && Array.isArray(value) && updateList(layout, node, old, value);
}

function updateEntry(layout: Layout, node: Collection, entry: Entry, old: unknown, value: unknown): void {
  if (!update(layout, entry.node, old, value)) layout.replace(entry, value, node);
}

function updateMap(layout: Layout, node: YAMLMap.Parsed, old: JsonMap, value: JsonMap): boolean {
  const entries = entriesOf(node, layout.text);
  const isGone = ({ key = '' }: Entry): boolean => Object.hasOwn(old, key) && !Object.hasOwn(value, key);
  if (entries.every(isGone)) return false;
  // Of two keys with one name, the last counts.
  const byKey = new Map(entries.map((entry) => [entry.key, entry]));
  const added: [string, unknown][] = [];
  for (const [key, wanted] of Object.entries(value)) {
    const entry = byKey.get(key);
    if (entry) updateEntry(layout, node, entry, old[key], wanted);
    else if (!isDeepStrictEqual(get(old, [key]), wanted)) added.push([key, wanted]);
  }
  layout.remove(entries, isGone, node);
  if (added.length > 0) layout.insert(entries, entries.length, Object.fromEntries(added), node);
  return true;
}

function updateList(layout: Layout, node: YAMLSeq.Parsed, old: unknown[], value: unknown[]): boolean {
  if (value.length === 0) return false;
  const entries = entriesOf(node, layout.text);
  const shorter = Math.min(old.length, value.length);
  let tail = 0;
  while (tail < shorter && isDeepStrictEqual(old.at(-1 - tail), value.at(-1 - tail))) tail++;
  const paired = shorter - tail;
  for (const [index, entry] of entries.slice(0, paired).entries()) {
    updateEntry(layout, node, entry, old[index], value[index]);
  }
  const gone = new Set(entries.slice(paired, old.length - tail));
  layout.remove(entries, (entry) => gone.has(entry), node);
  if (value.length > old.length) layout.insert(entries, paired, value.slice(paired, value.length - tail), node);
  return true;
}

/** kubectl reads some indentation that the library does not. */
function withSyntax(written: string, index: number): [text: string, document?: Document.Parsed] {
  const document = syntaxOf(written)[index];
  if (!document?.errors.length || documentsIn(written)[index] === undefined) return [written, document];
  const text = mendIndentation(written.split('\n')).rows.join('\n');
  return [text, syntaxOf(text)[index]];
}

/** The text of a YAML or JSON file, with the fewest changes that give one of its documents this content. */
export function rewrite(written: string, index: number, content: unknown): string {
  const [text, document] = withSyntax(written, index);
  const layout = new Layout(text);
  const root = document?.contents ?? null;
  const old = document?.errors.length === 0 ? documentsIn(written)[index] : undefined;
  if (!update(layout, root, old, content)) layout.replaceRoot(root, content);
  return layout.result();
}
