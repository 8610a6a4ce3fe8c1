import { type JsonMap, parseJsonMap } from '../kube/object.ts';
import { ApiError } from './api-error.ts';
import { parseLazily } from './watch-json.ts';

export interface PageParser {
  /** The items that this chunk completes. */
  itemsIn(chunk: Buffer): JsonMap[];
  /** The page without its items: as far as it has come, or else `whole`. */
  outline(whole?: boolean): JsonMap | undefined;
}

const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const OPEN_MAP = 0x7b;
const CLOSE_MAP = 0x7d;
/** With this bit set, a square bracket is a brace. */
const AS_BRACE = 0x20;
const ALIKE_BYTES = '{"metadata":{"name":"'.length;

type Guess = { item: JsonMap; end: number };

export function notAList(): never {
  throw new ApiError('The API server answered a list with something else.', 0);
}

/** The next item usually begins as this one does. If what lies before it can be parsed, that is the whole of this one. */
function guessItem(chunk: Buffer, start: number): Guess | undefined {
  const end = chunk.indexOf(`},${chunk.toString('latin1', start, start + ALIKE_BYTES)}`, start, 'latin1') + 1;
  const item = end > 0 ? parseLazily(chunk.toString('utf8', start, end)) : undefined;
  return item && { item, end };
}

/**
 * Parses a page item by item, since it may turn out to hold 500 ConfigMaps of a megabyte. This only finds where each
 * item ends: streaming parsers build the values too, and far more slowly than `JSON.parse`.
 */
export function pageParser(): PageParser {
  let state = { index: 0, depth: 0, isQuoted: false, isList: false };
  // The page with a zero for each item, and the bytes that have come since.
  let outline = '';
  const rest: Buffer[] = [];
  return {
    itemsIn(chunk) {
      const items = [];
      let { index, depth, isQuoted, isList } = state;
      let start = 0;
      // One wrong guess ends guessing in this chunk, so that it can never cost much.
      let mayGuess = true;
      function textUpTo(end: number): string {
        const from = start;
        start = end;
        return rest.length > 0
          ? Buffer.concat([...rest.splice(0), chunk.subarray(from, end)]).toString()
          : chunk.toString('utf8', from, end);
      }
      for (const { length } = chunk; index < length; index++) {
        if (isQuoted) while (index < length && chunk[index] !== QUOTE) index += chunk[index] === BACKSLASH ? 2 : 1;
        if (index >= length) break;
        const byte = chunk[index] as number;
        if (byte === QUOTE) isQuoted = !isQuoted;
        else if ((byte | AS_BRACE) === OPEN_MAP) {
          if (++depth === 2) isList = byte !== OPEN_MAP;
          if (depth !== 3 || !isList || byte !== OPEN_MAP) continue;
          outline += `${textUpTo(index)}0`;
          const guess: Guess | undefined = mayGuess ? guessItem(chunk, index) : undefined;
          mayGuess = guess !== undefined;
          if (!guess) continue;
          items.push(guess.item);
          [index, start, depth] = [guess.end - 1, guess.end, 2];
        } else if ((byte | AS_BRACE) === CLOSE_MAP && --depth === 2 && isList && byte === CLOSE_MAP) {
          items.push(parseLazily(textUpTo(index + 1)) ?? notAList());
        }
      }
      rest.push(chunk.subarray(start));
      state = { index: index - chunk.length, depth, isQuoted, isList };
      return items;
    },
    outline: (whole) => parseJsonMap(outline + (whole ? Buffer.concat(rest) : ']}')),
  };
}
