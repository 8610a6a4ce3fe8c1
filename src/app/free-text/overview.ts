import { DAY_MS } from '../../util/time.ts';
import { UNIT_MS } from '../command.ts';
import { isFiller } from './vocabulary.ts';
import { wordsIn } from './words.ts';

/** A question about everything, such as "what got reverted in prod today?". */
export interface Overview {
  /** Left out: the question names no time. */
  sinceMs?: number;
  /** A cluster or a namespace. */
  place?: string;
}

const MAX_CHARACTERS = 200;
const COUNTED = /\b(?:(?:in|over) the )?(?:last|past|this) (\d{1,3})? ?(m|h|d|w)(?:in|inute|our|r|ay|eek)?s?\b/;
const NAMED: [RegExp, number][] = [
  [/\b(?:since )?yesterday\b/, 2 * DAY_MS],
  [/\b(?:today|tonight|overnight|last night|this (?:morning|afternoon)|recently|lately)\b/, DAY_MS],
];
const PLACE = /\b(?:in|on) (?:the )?(?:(?:namespace|cluster|ns) )?(?!(?:in|on|the|right|now|here|cluster)\b)([\w.-]+)/;

export function overviewIn(text: string): Overview | undefined {
  if (text.length > MAX_CHARACTERS) return undefined;
  const sentence = wordsIn(text).join(' ');
  const [counted, amount = '1', unit = ''] = COUNTED.exec(sentence) ?? [];
  const [period, sinceMs] = counted
    ? [counted, Number(amount) * (UNIT_MS[unit] ?? 0) || undefined]
    : (NAMED.find(([words]) => words.test(sentence)) ?? ['']);
  const timeless = sentence.replace(period, '');
  const rest = wordsIn(timeless.replace(PLACE, ''));
  const isOpen = rest.some((word) => /^(?:whats?|which|any|anything|something)$/.test(word));
  const isAboutOne = rest.some((word) => /^(?:it|that|this|you|why|how|do)$/.test(word));
  return isOpen && !isAboutOne && rest.every(isFiller) ? { sinceMs, place: PLACE.exec(timeless)?.[1] } : undefined;
}
