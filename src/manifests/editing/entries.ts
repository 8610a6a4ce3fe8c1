import type { ParsedNode, YAMLMap, YAMLSeq } from 'yaml';
import { isCollection, isScalar, isSeq } from './syntax.ts';

export type Collection = YAMLMap.Parsed | YAMLSeq.Parsed;

/** A map's key and value, or a list's item. The numbers are offsets in the text. */
export interface Entry {
  key?: string;
  node: ParsedNode | null;
  start: number;
  /** Just after the `:` or `-`. */
  mark: number;
  end: number;
}

export function isEmpty(node: ParsedNode | null): boolean {
  return !node || node.range[0] === node.range[1];
}

export function isBlock(node: ParsedNode | null): boolean {
  return isCollection(node) ? !node.flow : isScalar(node) && /^BLOCK/.test(node.type ?? '');
}

/** The parser's own range takes in the blank lines and comments that follow. */
export function endOf(node: ParsedNode, text: string): number {
  if (isCollection(node) && !node.flow) return entriesOf(node, text).at(-1)?.end ?? node.range[1];
  return node.range[0] + text.slice(node.range[0], node.range[1]).trimEnd().length;
}

export function entriesOf(collection: Collection, text: string): Entry[] {
  const entry = (node: ParsedNode | null, start: number, mark: number, key?: string): Entry => {
    return { key, node, start, mark, end: node && !isEmpty(node) ? endOf(node, text) : mark };
  };
  if (!isSeq(collection)) {
    return collection.items.map(({ key, value }) =>
      entry(value, key.range[0], text.indexOf(':', key.range[1]) + 1, isScalar(key) ? String(key.value) : undefined),
    );
  }
  const tokens = collection.srcToken?.type === 'block-seq' ? collection.srcToken.items : [];
  const dashes = tokens.flatMap(({ start }) => start.filter(({ type }) => type === 'seq-item-ind'));
  return collection.items.map((item, index) => {
    const start = dashes[index]?.offset ?? item.range[0];
    return entry(item, start, start + 1);
  });
}
