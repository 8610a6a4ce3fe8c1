import { printParseErrorCode, visit } from 'jsonc-parser';
import { MAX_DEPTH, MAX_JSON_VALUES, overLimit, tooDeep } from './limits.ts';
import { addLine, closeLine, type Lines, type LineTable, lineOfKey, linesIn } from './lines.ts';
import type { Located } from './manifest.ts';
import { duplicateKey, GET_YAML, Problem } from './problem.ts';
import { isContent, type LineRange } from './rows.ts';

export function looksLikeJson({ rows }: LineRange): boolean {
  const start = rows.findIndex(isContent);
  return /^\s*(?:\[\s*)?\{\s*["“]/.test(rows.slice(start, start + 5).join(''));
}

/** One JSON value, or several in a row as `jq` prints them. The YAML library is too slow for a cluster's dump. */
export function parseJson({ rows, firstLine }: LineRange): Located[] {
  // Values in a row are read as an array that lacks its commas.
  const text = `[${rows.map((row) => (isContent(row) ? row : '')).join('\n')}]`;
  const table: LineTable = [];
  const open: { at: number; keys: Set<string>; size: number }[] = [];
  const spans: { start: number; end: number; lines: Lines }[] = [];
  let key: string | undefined;
  let start = 0;
  let values = 0;

  function add(row: number): number {
    const parent = open.at(-1);
    const line = firstLine + row;
    if (++values > MAX_JSON_VALUES) throw overLimit(line, MAX_JSON_VALUES, 'values in one document', 'Split it.');
    if (parent && key !== undefined) {
      if (parent.keys.has(key)) throw duplicateKey(line, key, lineOfKey(table, parent.at, key));
      parent.keys.add(key);
    }
    const step = key ?? (parent ? parent.size++ : 0);
    key = undefined;
    return addLine(table, step, line);
  }

  function begin(offset: number, _: number, row: number): void {
    if (open.length === 1) start = offset;
    if (open.push({ at: add(row), keys: new Set(), size: 0 }) > MAX_DEPTH) throw tooDeep(firstLine + row);
  }

  function end(offset: number): void {
    const { at = 0 } = open.pop() ?? {};
    closeLine(table, at);
    if (open.length === 1) spans.push({ start, end: offset + 1, lines: linesIn(table, at) });
  }

  function onError(code: number, _offset: number, _length: number, row: number): void {
    const cause = printParseErrorCode(code)
      .replace(/\B[A-Z]/g, ' $&')
      .toLowerCase();
    if (open.length === 1 && cause === 'comma expected') return;
    const advice = `Check the commas, quotes and brackets here, or use the unedited output of ${GET_YAML}.`;
    throw new Problem(firstLine + row, `the JSON is broken (${cause}). ${advice}`);
  }

  const brackets = { onObjectBegin: begin, onArrayBegin: begin, onObjectEnd: end, onArrayEnd: end };
  const onObjectProperty = (name: string): void => {
    key = name;
  };
  const onLiteralValue = (_value: unknown, _offset: number, _length: number, row: number): void => void add(row);
  visit(text, { ...brackets, onObjectProperty, onLiteralValue, onError }, { disallowComments: true });
  return spans.map(({ start, end, lines }) => ({ value: JSON.parse(text.slice(start, end)), lines }));
}
