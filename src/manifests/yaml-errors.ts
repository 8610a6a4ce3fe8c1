import type { YAMLException } from 'js-yaml';
import { notYaml, type Problem, unrenderedTemplate } from './problem.ts';
import { contentBefore, type LineRange } from './rows.ts';
import { rowsInStrings, type Span } from './spans.ts';

const MISSING = 'A quote, bracket, comma, colon or dash is missing, or the indentation is off.';
const NO_COLON = 'A colon is missing after the key, or this text is not part of the manifest.';
const TAB = 'It is indented with a tab: use spaces.';
/** The parser's own messages can quote the text. */
const ADVICE: [reason: RegExp, advice: string][] = [
  [/^tab /, TAB],
  [
    /escape seq|hexadecimal|code point/,
    'A backslash in double quotes starts an escape: double it, or use single quotes.',
  ],
  [
    /non-printable|JSON character|null byte/,
    "It has a control character, such as a terminal's colour code: remove it.",
  ],
  [/^(?:missed comma|unexpected end|deficient)/, MISSING],
  [/multiline key|expected ':'|after the key-value/, NO_COLON],
];

function adviceFor({ reason, mark }: YAMLException, row: string): string | undefined {
  const known = ADVICE.find(([pattern]) => pattern.test(reason));
  if (known) return known[1];
  if (/^ *\t/.test(row)) return TAB;
  return /[@`%,]/.test(row.charAt(mark?.column ?? 0))
    ? 'The value starts with a reserved character: put it in quotes.'
    : undefined;
}

function templateRow(rows: string[], last: number): number {
  const opensTemplate = (row: string, index: number): boolean => index <= last && /^[^"'#{]*\{\{/.test(row);
  if (!rows.some(opensTemplate)) return -1;
  const inStrings = rowsInStrings(rows);
  return rows.findIndex((row, index) => opensTemplate(row, index) && !inStrings.has(index));
}

/** The row of a key that lacks its colon, and so ran on into the key at which the parser stopped. */
function keyWithoutColon(rows: string[], stop: number, { reason, mark }: YAMLException): number | undefined {
  const above = contentBefore(rows, stop);
  const isAtColon = rows[stop]?.charAt(mark?.column ?? 0) === ':' && !/:(?:\s|$)/.test(rows[above] ?? ':');
  return above >= 0 && (isAtColon || reason.includes('multiline key')) ? above : undefined;
}

/** Says where the mistake is likely to be, which can be well above the place where the parser stopped. */
export function syntaxProblem({ rows, firstLine }: LineRange, error: YAMLException, spans: Span[] = []): Problem {
  const stop = Math.min(error.mark?.line ?? 0, rows.length - 1);
  const unclosed = spans.find(
    ({ kind, first, last }) => first < stop && (kind === 'quoted' ? stop <= last : last === Infinity),
  );
  const bareKey = keyWithoutColon(rows, stop, error);
  const index = unclosed?.first ?? bareKey ?? stop;
  const template = templateRow(rows, index + 1);
  if (template >= 0) return unrenderedTemplate(firstLine + template);
  if (unclosed) return notYaml(firstLine + index, MISSING);
  return notYaml(firstLine + index, bareKey === undefined ? adviceFor(error, rows[stop] ?? '') : NO_COLON);
}
