// kubectl's YAML is neither 1.1 nor 1.2: it has `yes` and `0644`, but no dates and no base 60.
// Reading and writing both take a bare word's meaning from here.

const WORDS = new Map<string, boolean | number | null>(
  (
    [
      [true, 'y Y yes Yes YES on On ON true True TRUE'],
      [false, 'n N no No NO off Off OFF false False FALSE'],
      [null, ' ~ null Null NULL'],
      [Infinity, '.inf .Inf .INF +.inf +.Inf +.INF'],
      [-Infinity, '-.inf -.Inf -.INF'],
      [NaN, '.nan .NaN .NAN'],
    ] as const
  ).flatMap(([value, words]) => words.split(' ').map((word) => [word, value] as const)),
);

/** Rules out most text, such as `100m` and hashes, at little cost. */
const MAY_BE_NUMBER = /^[-+.\d](?:[-+._\de]*$|[0_]*[xob])/i;
const PREFIXED_INTEGER = /^([-+]?)(0x[\da-f]+|0o[0-7]+|0b[01]+)$/i;
const DECIMAL = /^[-+]?(?:\.\d+|\d+(?:\.\d*)?)(?:e[-+]?\d+)?$/i;

function numberOf(text: string): number | undefined {
  if (text.startsWith('.') && /(?<!\d)_|_(?!\d)/.test(text)) return undefined;
  const digits = text.replaceAll('_', '').replace(/^0b([-+])/, '$10b');
  const [, sign, integer] = PREFIXED_INTEGER.exec(digits.replace(/^([-+]?)0(?=[0-7]+$)/, '$10o')) ?? [];
  if (integer && Number(integer) < 2 ** 64) return sign === '-' ? 0 - Number(integer) : Number(integer);
  return DECIMAL.test(digits) && Number.isFinite(Number(digits)) ? Number(digits) : undefined;
}

/** What kubectl makes of an unquoted scalar. */
export function plainValue(text: string): string | number | boolean | null {
  const word = text.length <= 'false'.length ? WORDS.get(text) : undefined;
  if (word !== undefined) return word;
  return (MAY_BE_NUMBER.test(text) ? numberOf(text) : undefined) ?? text;
}

/** Stands for what the writer of a paste left out, as a value, an entry or a key. */
export const GAP = '\0gap';

const MARK = String.raw`(?:\.{3,}|…+|\. \. \.)`;
const WORD = '(?:snip(?:ped)?|redacted|omitted|truncated|elided)';
const ELISION = new RegExp(
  String.raw`^(?:${MARK}|[[(<{] ?(?:${MARK}|${WORD}) ?[\])>}]|(?:${MARK}|--+) ?${WORD} ?(?:${MARK}|--+))$`,
  'i',
);

/** Whether this is how people write "something is left out here". */
export function isElision(text: string): boolean {
  return text.length < 100 && ELISION.test(text);
}

const ARROW = /(?:^|\s)(?:<--|<==|[←⬅👈])|\w<---/u;
/** Ordinary text has these too, so they count only after a number, a tag or a boolean. */
const REMARK = /^(?:[^\s\d]*\d\S*|true|false) +(?:<-|<<|[-=]+>|→|\/\/ |\((?:was|changed|new|added))/;

/** Whether someone has written a remark after this value, with no `#`. */
export function hasNote(text: string): boolean {
  return ARROW.test(text) || REMARK.test(text);
}
