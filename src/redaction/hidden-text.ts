// Finds hidden text again in a finished result. Text is compared by its runs of letters and digits alone, which JSON's
// escapes, a shell's quotes and YAML's folding all leave as they are.
import type { Steps } from '../util/pause.ts';
import { suggestsCredential } from './credentials.ts';
import { isOrdinary } from './ordinary.ts';

const NO_WORD = /<masked(?::\w{8})?>|\\{1,16}(?:[nrt]|u00[\da-f]{2})/g;
const WORD = /[a-zA-Z\d\u0080-\u1fff\u2c00-\uffff]+/g;
const PART = 20_000;
const PARTS = new RegExp(`[^]{1,${PART}}(?:${WORD.source}|[\\\\:>]){0,${PART}}`, 'g');
/** What is shown is seldom needed, so it is kept as it came, up to this many values. */
const MOST_UNREAD = 100;
const LONGEST_PHRASE = 16;
const BEFORE_VALUE = /(?:["'`]|: |^[ +-]*)[^\p{L}\p{N}\s]*$/u;
/** `test`, `add` and `replace` are common values too. */
const PATCH_VERB = /"op": ?"$/;
const AFTER_VALUE = /^[^\p{L}\p{N}\s]*(?:["'`\n]|\\n|$)/u;

interface Phrase {
  /** An ordinary word or two can be in any sentence, so they count only where they stand as a whole value. */
  anywhere: boolean;
  /** Most phrases are passed over when all their words are shown anyway, or every name that a value repeats would go. */
  evenIfKnown: boolean;
}

export interface HiddenText {
  /** The words in this plain data are no secret: they are names, or text that the allow-list shows. */
  show(data: unknown): void;
  /** Puts off the work on a text until one of its words turns up in a result, which for most texts is never. */
  later(text: string, work: () => void): void;
  /** `isCredential` is set where a key or a name made the text suspect. */
  hide(text: string, name: string, isCredential: boolean): void;
  /** `text`, with a mask wherever it holds something hidden. */
  mask(text: string): Steps<string>;
}

/** Masks and escapes become spaces, so that every word keeps its place. */
function blanked(text: string): string {
  return text.replace(NO_WORD, (found) => ' '.repeat(found.length));
}

function wordsOf(text: string): string[] {
  return blanked(text).match(WORD) ?? [];
}

/** A long text in parts of one step's work. No word, mask or escape is cut. */
function partsOf(text: string): string[] {
  return text.length < PART ? [text] : (text.match(PARTS) ?? []);
}

function standsAlone(text: string, start: number, end: number): boolean {
  const before = text.slice(Math.max(start - 40, 0), start);
  if (PATCH_VERB.test(before)) return false;
  return BEFORE_VALUE.test(before.slice(before.lastIndexOf('\n') + 1)) && AFTER_VALUE.test(text.slice(end, end + 40));
}

export function createHiddenText(): HiddenText {
  const shown = new Set<string>();
  const phrases = new Map<string, Phrase>();
  /** For each first word, the numbers of words in the phrases that start with it, as bits. */
  const lengths = new Map<string, number>();
  const unread: [text: string, work: () => void][] = [];
  const waiting = new Map<string, (() => void)[]>();
  const shownUnread: unknown[] = [];

  function* readShown(): Steps {
    for (let next = shownUnread.pop(); next !== undefined; next = shownUnread.pop()) {
      const parts = typeof next === 'string' ? partsOf(next) : [];
      if (parts.length === 1) for (const word of wordsOf(next as string)) shown.add(word);
      else shownUnread.push(...(typeof next === 'string' ? parts : [JSON.stringify(next)]));
      yield;
    }
  }

  /** Does the work that was put off on the texts that have these words. */
  function* prepare(words: string[]): Steps {
    for (let next = unread.pop(); next; next = unread.pop()) {
      const [text, work] = next;
      let isDone = false;
      const once = (): void => {
        if (!isDone) work();
        isDone = true;
      };
      for (const word of new Set(wordsOf(text))) waiting.get(word)?.push(once) ?? waiting.set(word, [once]);
      yield;
    }
    // Work leaves its list only when its turn comes, since another result may be masked during a pause.
    for (const word of words) for (const list = waiting.get(word); list?.length; ) yield list.pop()?.();
  }

  function add(words: string[], phrase: Phrase): void {
    for (let start = 0; start < words.length; start += LONGEST_PHRASE) {
      // The last part overlaps the one before it, so that it is never just a common word.
      const part = words.slice(Math.max(Math.min(start, words.length - LONGEST_PHRASE), 0), start + LONGEST_PHRASE);
      const [key, first = ''] = [part.join(' '), part[0]];
      if (!phrases.get(key)?.anywhere || phrase.evenIfKnown) phrases.set(key, phrase);
      lengths.set(first, (lengths.get(first) ?? 0) | (1 << part.length));
    }
  }

  /** Where the longest hidden phrase that starts at this word ends. */
  function* endOfPhrase(text: string, words: string[], starts: number[], at: number): Steps<number> {
    const bits = lengths.get(words[at] ?? '') ?? 0;
    for (let length = Math.min(31 - Math.clz32(bits), words.length - at); length > 0; length--) {
      if (!(bits & (1 << length))) continue;
      const run = words.slice(at, at + length);
      const phrase = phrases.get(run.join(' '));
      const end = (starts[at + length - 1] ?? 0) + (run.at(-1)?.length ?? 0);
      if (!phrase || !(phrase.anywhere || standsAlone(text, starts[at] ?? 0, end))) continue;
      const isKnown = (): boolean => !phrase.evenIfKnown && run.every((word) => shown.has(word));
      if (!phrase.evenIfKnown && !isKnown()) yield* readShown();
      if (!isKnown()) return end;
    }
    return 0;
  }

  function* mask(text: string): Steps<string> {
    if (shownUnread.length > MOST_UNREAD) yield* readShown();
    const [words, starts]: [string[], number[]] = [[], []];
    let offset = 0;
    for (const written of partsOf(text)) {
      const part = blanked(written);
      const found = part.match(WORD) ?? [];
      let end = 0;
      for (const word of found) {
        end = part.indexOf(word, end) + word.length;
        words.push(word);
        starts.push(offset + end - word.length);
      }
      offset += part.length;
      yield* prepare(found);
      yield;
    }
    let [result, done] = ['', 0];
    for (let at = 0; at < words.length; at++) {
      if (at % 1000 === 999) yield;
      const end = lengths.has(words[at] as string) ? yield* endOfPhrase(text, words, starts, at) : 0;
      if (end <= done) continue;
      if ((starts[at] as number) >= done) result += `${text.slice(done, starts[at])}<masked>`;
      done = end;
    }
    return result + text.slice(done);
  }

  return {
    show: (data) => void shownUnread.push(data ?? null),
    later: (text, work) => void unread.push([text, work]),
    mask,
    hide(text, name, isCredential) {
      const words = wordsOf(text);
      const size = words.join('').length;
      if (size < 3) return;
      const isTelling = isCredential || words.length > 2 || !words.every(isOrdinary);
      add(words, { anywhere: isTelling && size >= 6, evenIfKnown: false });
      // A password after its user, or a token in an address, may be quoted without the rest.
      for (const word of words.length > 1 ? new Set(words) : []) {
        const isPassword = isCredential && text.endsWith(`:${word}`);
        if (word.length >= 8 && (isPassword || !isOrdinary(word))) add([word], { anywhere: true, evenIfKnown: false });
      }
      if (!name || words.length > 2) return;
      // Beside its key, even a password that is also a name gives itself away.
      const beside = { anywhere: true, evenIfKnown: suggestsCredential(name) };
      for (const key of [wordsOf(name), [...wordsOf(name), 'value']]) add([...key, ...words], beside);
    },
  };
}
