import type { Prose } from './document.ts';

export type Span =
  | { type: 'text' | 'code'; text: string }
  /** With `at`, the span stands for "at" and its time, so that a renderer can say "today at 14:02" or "3 min ago". */
  | { type: 'time'; time: string; at: boolean };

const TIME = /(\bat )?\b(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d{1,9})?Z)/;
const CODE_OR_TIME = new RegExp(`\`([^\`]+)\`|${TIME.source}`, 'g');

/** Control characters, and those that hide or reorder text. */
const UNSEEN = /(?![\n\t])[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/gu;

export function spansOf(prose: Prose): Span[] {
  const spans: Span[] = [];
  let end = 0;
  for (const { 0: whole, 1: code, 2: at, 3: time = '', index } of prose.matchAll(CODE_OR_TIME)) {
    if (!code && Number.isNaN(Date.parse(time))) continue;
    if (index > end) spans.push({ type: 'text', text: prose.slice(end, index) });
    spans.push(code ? { type: 'code', text: code } : { type: 'time', time, at: Boolean(at) });
    end = index + whole.length;
  }
  return end < prose.length ? [...spans, { type: 'text', text: prose.slice(end) }] : spans;
}

/** Such as "2027-01-04 09:00:00 UTC", or "at 2027-01-04 09:00:00 UTC". */
export function absoluteTime({ time, at }: Extract<Span, { type: 'time' }>, timeZone = 'UTC'): string {
  const prefix = at ? 'at ' : '';
  // Making a formatter loads the time zone data, which a cold answer can do without.
  if (timeZone === 'UTC') return `${prefix}${time.slice(0, 19).replace('T', ' ')} UTC`;
  // Sweden writes dates as ISO 8601 does.
  return prefix + new Date(time).toLocaleString('sv-SE', { timeZone, timeZoneName: 'short' });
}

/** For places that show no formatting, such as a button. */
export function plain(prose: Prose): string {
  return spansOf(prose)
    .map((span) => (span.type === 'time' ? absoluteTime(span) : span.text))
    .join('');
}

export function visible(text: string): string {
  return /[^\n\t -~]/.test(text) ? text.replace(UNSEEN, '\uFFFD') : text;
}

/** A line break in someone's text could pass for a line of ours. */
export function flattened(text: string): string {
  return visible(text).replace(/[\n\t]+/g, ' ');
}

export function clip(text: string, most: number): string {
  return text.length <= most ? text : `${text.slice(0, most - 1).replace(/\p{Cs}$/u, '')}…`;
}

export function isWebAddress(url: string): boolean {
  return /^https?:\/\/[\x21-\x7e]{1,2900}$/.test(url);
}

/** A result's sentence says "3 min ago", which a posted message cannot. This puts the time itself in its place. */
export function withTime(sentence: Prose, time: string | undefined): Prose {
  return time ? sentence.replace(/\b\d+ (?:s|min|h|days) ago\b(?!.*\bago\b)/, `at ${time}`) : sentence;
}
