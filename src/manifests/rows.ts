/** Consecutive lines of a file. Tidying blanks lines and never removes them, so line numbers stay true. */
export interface LineRange {
  rows: string[];
  firstLine: number;
}

/** With one kind of line break. The last ends a line and does not start another, which a `|+` block would keep. */
export function bodyOf(text: string): string {
  const unified = text.replace(/\r\n?/g, '\n');
  return unified.endsWith('\n') ? unified.slice(0, -1) : unified;
}

export function textOf(rows: string[]): string {
  return `${rows.join('\n')}\n`;
}

export function indentOf(row: string): number {
  return row.search(/[^ ]|$/);
}

/** Neither blank nor a comment. */
export function isContent(row: string): boolean {
  return /^\s*[^\s#]/.test(row);
}

/** The index of the nearest row of content above this one, or -1. */
export function contentBefore(rows: string[], index: number): number {
  let above = index - 1;
  while (above >= 0 && !isContent(rows[above] as string)) above--;
  return above;
}

export function splitBefore({ rows, firstLine }: LineRange, startsPart: (row: string) => boolean): LineRange[] {
  const starts: number[] = [];
  rows.forEach((row, index) => {
    if (startsPart(row) || index === 0) starts.push(index);
  });
  return starts.map((start, part) => ({ rows: rows.slice(start, starts[part + 1]), firstLine: firstLine + start }));
}

export function dedent(rows: string[]): string[] {
  const margin = rows.reduce((least, row) => (isContent(row) ? Math.min(least, indentOf(row)) : least), Infinity);
  return rows.map((row) => row.slice(Math.min(margin, indentOf(row))));
}
