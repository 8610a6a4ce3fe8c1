import type { CauseId, Confidence } from '../../diagnosis/answer.ts';
import type { Located } from '../../history/records.ts';

/** One object that needs a look. It holds no values, so there is nothing in it to mask. */
export interface TriageItem extends Located {
  /**
   * `fight`: reverted again and again, and still going on. `pending`: about to be reverted.
   * `replaced`: a deploy overwrote a hand edit with a third value.
   */
  state: 'fight' | 'pending' | 'reverted' | 'replaced';
  cause: CauseId;
  confidence: Confidence;
  /** A sentence, in which backticks mark code. */
  summary: string;
  /** The latest revert or edit, where its time is known. */
  at?: string;
  /** In the period. A scan finds at most one. */
  reverts: number;
  /** Hand edits that deploys replaced in the period. */
  replaced?: number;
  /** Such as "0 of 2 Pods available". */
  unhealthy?: string;
  /** From the rules, 0 to 100. */
  harm: number;
  source: 'history' | 'scan';
}

/** An addon's harm counts for most: a revert of DNS outranks the worst state of an ordinary workload. */
const URGENCY = { fight: 1.4, pending: 1.2, reverted: 1, replaced: 0.8 };
const UNHEALTHY = 2;

export function weightOf({ harm, state, unhealthy }: TriageItem): number {
  return harm * URGENCY[state] * (unhealthy ? UNHEALTHY : 1);
}

export function worstFirst(a: TriageItem, b: TriageItem): number {
  return weightOf(b) - weightOf(a) || (b.at ?? '').localeCompare(a.at ?? '');
}
