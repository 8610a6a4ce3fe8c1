/**
 * Three slots for each value of a document, in the order written: its key or position, its line, and where its last
 * field or entry ends in the table. A tree of maps takes far longer to build, and to pass between threads.
 */
export type LineTable = (string | number)[];

/** Where a value starts, and where its fields or entries do. A field starts at its key. */
export type Lines = number | { line: number; table: LineTable; at: number; inside?: Map<string | number, Lines> };

const SLOTS = 3;

/** Returns the value's place. A map or list must be closed after its last entry. */
export function addLine(table: LineTable, key: string | number, line: number): number {
  return table.push(key, line, table.length + SLOTS) - SLOTS;
}

export function closeLine(table: LineTable, at: number): void {
  table[at + 2] = table.length;
}

export function linesIn(table: LineTable, at: number): Lines {
  const line = table[at + 1] as number;
  return table[at + 2] === at + SLOTS ? line : { line, table, at };
}

/** The lines of each field or entry, in the order written. */
export function insideOf(lines: Lines): Map<string | number, Lines> {
  if (typeof lines === 'number') return new Map();
  if (lines.inside) return lines.inside;
  const { table, at } = lines;
  lines.inside = new Map();
  for (let inner = at + SLOTS; inner < (table[at + 2] as number); inner = table[inner + 2] as number)
    lines.inside.set(table[inner] as string | number, linesIn(table, inner));
  return lines.inside;
}

export function startOf(lines: Lines): number {
  return typeof lines === 'number' ? lines : lines.line;
}

/** The lines of a field or entry, or of its nearest parent that is written. */
export function linesAt(lines: Lines, ...steps: (string | number)[]): Lines {
  return steps.reduce<Lines>((at, step) => (typeof at === 'number' ? at : (insideOf(at).get(step) ?? at.line)), lines);
}

/** The line of a key in a map that is still being read. */
export function lineOfKey(table: LineTable, at: number, key: string): number {
  closeLine(table, at);
  return startOf(linesAt(linesIn(table, at), key));
}
