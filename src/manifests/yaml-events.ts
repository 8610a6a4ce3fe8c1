import { EVENT_ID, type Event, SCALAR_STYLE } from 'js-yaml';
import { indentOf, type LineRange } from './rows.ts';

export interface Parsed extends LineRange {
  text: string;
  events: Event[];
}

/** Where a value starts in the text. An empty one has no place, which is -1. */
function offsetOf(event: Event): number {
  if (event.type === EVENT_ID.ALIAS) return event.anchorStart;
  if (event.type === EVENT_ID.MAPPING || event.type === EVENT_ID.SEQUENCE) return event.start;
  if (event.type !== EVENT_ID.SCALAR) return -1;
  const isBlock = event.style === SCALAR_STYLE.LITERAL_BLOCK || event.style === SCALAR_STYLE.FOLDED_BLOCK;
  // A block's text starts on the line after its `|`.
  return isBlock ? event.valueStart - 1 : event.valueStart;
}

/** Goes through the parser's events once, and keeps count of the lines on the way. */
export class EventCursor {
  readonly #source: Parsed;
  #next = 0;
  #row = 0;
  #rowStart = 0;

  constructor(source: Parsed) {
    this.#source = source;
  }

  #nextRow(): void {
    this.#rowStart += (this.#source.rows[this.#row++] as string).length + 1;
  }

  /** Where the last value that was looked at starts. */
  get lastLine(): number {
    return this.#source.firstLine + this.#row;
  }

  peek(): Event | undefined {
    return this.#source.events[this.#next];
  }

  take(): Event {
    return this.#source.events[this.#next++] as Event;
  }

  /** Whether the map or list has another entry. If not, its end is taken. */
  hasEntry(): boolean {
    if (this.peek()?.type !== EVENT_ID.POP) return true;
    this.#next++;
    return false;
  }

  /** The line of the next value. For an empty one, that of the value before. */
  line(): number {
    const { rows, events } = this.#source;
    const offset = offsetOf(events[this.#next] as Event);
    while (offset > this.#rowStart + (rows[this.#row] as string).length) this.#nextRow();
    return this.lastLine;
  }

  /** The column of an offset on the current line. */
  column(offset: number): number {
    return offset - this.#rowStart;
  }

  /** The line of a later entry of a block list whose dashes are in this column. An empty entry is only its dash. */
  entryLine(column: number): number {
    const { rows, events } = this.#source;
    if (offsetOf(events[this.#next] as Event) >= 0) return this.line();
    const hasDash = (row = ''): boolean => row[column] === '-' && indentOf(row) === column;
    while (this.#row < rows.length - 1) {
      this.#nextRow();
      if (hasDash(rows[this.#row])) break;
    }
    return this.lastLine;
  }
}
