import { indentOf, textOf } from './rows.ts';
import { yamlLibrary } from './yaml-library.ts';

/** A value that opens on the row with the index `first`, and goes on to `last`. */
export interface Span {
  kind: 'block' | 'quoted' | 'brackets';
  first: number;
  last: number;
}

interface Lexed {
  /** The strings and the outermost brackets. */
  spans: Span[];
  /** The offsets of the tabs that only separate two things on a row. */
  tabs: Set<number>;
}

interface Place {
  offset: number;
  row: number;
  /** How many spans open before it. */
  count: number;
}

/** Many short rows under one far-indented key would otherwise grow to the square of their size. */
const MAX_ADDED_SPACES = 8_000_000;
const DOCUMENT_MARK = /^(?:---|\.\.\.)(?!\S)/;

function breaksIn(token: string): number {
  let count = 0;
  for (let at = token.indexOf('\n'); at >= 0; at = token.indexOf('\n', at + 1)) count++;
  return count;
}

function isClosed(quoted: string): boolean {
  const rest = quoted.slice(1).replace(quoted.startsWith('"') ? /\\./g : /''/g, '');
  return rest.endsWith(quoted.charAt(0));
}

/** The lexer gives up on quotes and brackets that go on further left than they may. Returns where those opened. */
function lexFrom(start: Place, text: string, { spans, tabs }: Lexed): Place | undefined {
  const { CST, Lexer } = yamlLibrary();
  let { offset, row } = start;
  let [opening, depth, afterHeader, previous] = [start, 0, false, ''];
  spans.length = start.count;
  for (const token of new Lexer().lex(text.slice(offset))) {
    const type = previous === CST.SCALAR ? 'text' : (CST.tokenType(token) ?? '');
    const [isQuoted, opens] = [type.endsWith('quoted-scalar'), /^flow-.*-start/.test(type)];
    const last = row + breaksIn(token);
    if (depth === 0 && (isQuoted || opens)) opening = { offset, row, count: spans.length };
    const isCut = type === 'flow-error-end' || (isQuoted && !isClosed(token));
    if (isCut && opening.offset > start.offset) return opening;
    if (opens && depth++ === 0) spans.push({ kind: 'brackets', first: row, last: Infinity });
    if (depth > 0 && /^flow-.*-end/.test(type)) {
      depth = isCut ? 0 : depth - 1;
      if (depth === 0) (spans[opening.count] as Span).last = isCut ? row - 1 : row;
    }
    // What cuts a string short is a row such as `...`, which belongs to it.
    if (isQuoted && (last > row || isCut)) spans.push({ kind: 'quoted', first: row, last: isCut ? last + 1 : last });
    if (type === 'space' && /\S/.test(text.charAt(offset - 1)))
      for (const { index } of token.matchAll(/\t/g)) tabs.add(offset + index);
    if (type === 'text' && afterHeader) spans.push({ kind: 'block', first: row - 1, last: last - 1 });
    afterHeader = type !== 'text' && (afterHeader || type === 'block-scalar-header');
    if (!['scalar', 'doc-mode', 'flow-error-end'].includes(type)) offset += token.length;
    [row, previous] = [last, type === 'text' ? '' : token];
  }
  return undefined;
}

/** Works also on text that does not parse. */
function lex(text: string): Lexed {
  const lexed: Lexed = { spans: [], tabs: new Set() };
  // At the start of a text, a value may go on at any margin. That is what kubectl allows everywhere.
  let place: Place | undefined = { offset: 0, row: 0, count: 0 };
  while (place) place = lexFrom(place, text, lexed);
  return lexed;
}

/** The indexes of rows that continue a block or quoted string. They are somebody's data, and are never tidied. */
export function rowsInStrings(rows: string[]): Set<number> {
  const inside = new Set<number>();
  for (const { kind, first, last } of lex(textOf(rows)).spans)
    if (kind !== 'brackets') for (let row = first + 1; row <= last; row++) inside.add(row);
  return inside;
}

/**
 * Indents the rest of each value in quotes or brackets under its key, as YAML wants. The parser also takes a tab
 * near brackets for indentation. Neither change alters a value or a line number.
 */
export function mendIndentation(written: string[]): { rows: string[]; spans: Span[] } {
  const text = textOf(written);
  const { spans, tabs } = lex(text);
  const rows = text.replace(/\t/g, (tab, offset) => (tabs.has(offset) ? ' ' : tab)).split('\n', written.length);
  let [done, added] = [0, 0];
  for (const { kind, first, last } of spans) {
    if (kind === 'block' || first < done || last <= first) continue;
    const margin = ' '.repeat((rows[first] ?? '').search(/[^ ?:-]|$/) + 1);
    done = Math.min(last, rows.length - 1);
    for (let index = first + 1; index <= done && added < MAX_ADDED_SPACES; index++) {
      const row = rows[index] as string;
      if (indentOf(row) >= margin.length || DOCUMENT_MARK.test(row)) continue;
      rows[index] = margin + row;
      added += margin.length;
    }
  }
  return { rows, spans };
}
