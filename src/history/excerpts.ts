import type { RecordedField } from '../diagnosis/evidence.ts';
import { sharedEnds } from '../util/lists.ts';
import type { StoredChange } from './records.ts';

/** In characters of JSON. Of a larger value, history keeps the part that changed. */
const LARGE = 4096;
const MAX_EXCERPT = 1500;
/** How far an excerpt reaches for the ends of its first and last lines. */
const CONTEXT = 120;

function isLarge(value: unknown): boolean {
  // JSON takes at most six characters for one.
  if (typeof value === 'string' && (value.length > LARGE || value.length * 6 + 2 <= LARGE)) return value.length > LARGE;
  return value !== undefined && JSON.stringify(value).length > LARGE;
}

function asText(value: unknown): string {
  if (typeof value === 'string') return value;
  return Array.isArray(value) ? value.map((item) => JSON.stringify(item)).join('\n') : (JSON.stringify(value) ?? '');
}

/** The lines of `text` from the first to the last that differ from `other`. */
function differingPart(text: string, other: string): string {
  const { head, tail } = sharedEnds(text, other);
  const end = text.length - tail;
  const lineStart = head === 0 ? 0 : text.lastIndexOf('\n', head - 1) + 1;
  const lineEnd = text.includes('\n', end) ? text.indexOf('\n', end) : text.length;
  return text.slice(Math.max(lineStart, head - CONTEXT), Math.min(lineEnd, end + CONTEXT));
}

function excerptOf(value: unknown, other: unknown): unknown {
  if (!isLarge(value)) return value;
  const otherText = asText(other);
  let part = differingPart(asText(value), otherText);
  if (part.length > MAX_EXCERPT) {
    const shared = new Set(otherText.split('\n'));
    const own = part.split('\n').filter((line) => !shared.has(line));
    if (own.length > 0) part = own.join('\n');
  }
  // A slice would keep the whole text in memory.
  return structuredClone(`…\n${part.slice(0, MAX_EXCERPT)}\n…`);
}

export function abridgeChange(change: StoredChange['fields'][number]): StoredChange['fields'][number] {
  const { path, before, after } = change;
  if (!isLarge(before) && !isLarge(after)) return change;
  return { path, before: excerptOf(before, after), after: excerptOf(after, before), excerpt: true };
}

export function abridgeField(field: RecordedField): RecordedField {
  const { before, after, excerpt } = abridgeChange({ path: field.path, before: field.yours, after: field.theirs });
  return excerpt ? { ...field, yours: before, theirs: after, excerpt } : field;
}
