import { indentOf, isContent, type LineRange } from '../rows.ts';
import { isElision } from '../scalars.ts';
import { rowsInStrings } from '../spans.ts';

export interface Elided extends LineRange {
  /** The lines where something is left out, with how deep it may lie. That is -1 for a missing value. */
  gaps: Map<number, number>;
}

/** Most rows, which this tells at little cost. */
const FIELD_OR_ENTRY = /^ *(?:\w|- )/;

/** kubectl folds long unquoted text, so a deeper row after such a value is more of that value. */
function continuesText(row: string, previous: string): boolean {
  const lead = /^[ -]*(?=[\w./][\w./-]*: +[^\s"'[{&#]\S* +[^\s#])/.exec(previous.slice(0, 200))?.[0];
  return lead !== undefined && isContent(row) && indentOf(row) > lead.length;
}

/** Blanks the rows that only say "something is left out here". Only in a paste can a comment say that. */
export function takeElisions({ rows, firstLine }: LineRange, isPaste: boolean): Elided {
  const isElisionRow = (row: string): boolean =>
    !FIELD_OR_ENTRY.test(row) &&
    (isPaste || isContent(row)) &&
    isElision(row.trim().replace(/^(?:#|\/\/) ?|,$|(?<=[.…]) +#.*/g, ''));
  const gaps = new Map<number, number>();
  if (!rows.some(isElisionRow)) return { rows, firstLine, gaps };

  const inStrings = rowsInStrings(rows);
  const lastContent = rows.findLastIndex(isContent);
  let waiting: number[] = [];
  let previous = '';
  const kept = rows.map((row, index) => {
    if (isElisionRow(row) && !inStrings.has(index) && !continuesText(row, previous)) {
      if (index === lastContent && /^\.\.\.(?:\s|$)/.test(row)) return '';
      gaps.set(firstLine + index, indentOf(row));
      waiting.push(firstLine + index);
      return '';
    }
    if (!isContent(row)) return row;
    // Dots at the margin, in the middle of a list, still cut that list.
    for (const line of waiting) gaps.set(line, Math.max(gaps.get(line) ?? 0, indentOf(row)));
    waiting = [];
    previous = row;
    return row;
  });
  return { rows: kept, firstLine, gaps };
}
