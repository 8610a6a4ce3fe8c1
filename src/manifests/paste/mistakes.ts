import { GET_YAML, lostIndentation, Problem } from '../problem.ts';
import { contentBefore, isContent, type LineRange } from '../rows.ts';
import { hasNote } from '../scalars.ts';

export const TABLE_HEAD = /^(?:NAME(?:SPACE)?|LAST SEEN|REVISION)\s+[A-Z]/;
export const SENTENCE = /^[^\s:#"'{}[\]&!*?-][^\s:]* +[^\s:#]/;

const USE_YAML = `not a manifest. Use the output of ${GET_YAML}.`;
const STRAY = 'this line is not part of a manifest. Remove it, or put `#` before it.';
const DIFF = 'this is a diff, not a manifest. Remove the marks and the old lines, and give the object as you want it.';
/** Each is recognised by a row at the margin, where no manifest has such a row. */
const OTHER_TEXTS: [RegExp, string][] = [
  [
    /^(?:Name:\s+\S|(?:Labels|Annotations|Containers|Limits|Requests|Pod Template):)/,
    `this is \`kubectl describe\` output, ${USE_YAML}`,
  ],
  [TABLE_HEAD, `this is a table from \`kubectl get\`, ${USE_YAML}`],
  [/^(?:Error from server|[Ee]rror: )/, 'this is an error message. Remove it, or mend the command and run it again.'],
  [/^(?:Terraform will perform|[~+-]? ?resource ")/, `this is Terraform, ${USE_YAML}`],
  [/^<{7} /, 'this is an unresolved merge conflict. Resolve it first.'],
  [/^(?:diff -|@@ -\d|--- \S+[/.]|\+|[<>!~] )/, DIFF],
  [/^[A-Z][a-z]*:/, STRAY],
  [SENTENCE, STRAY],
];
const MAY_FOLLOW_EMPTY = /^(?:apiVersion|kind|metadata|spec|status|data|binaryData|stringData|type|immutable|items):/;

/** YAML would take a diff's mark, or a note such as `<--- here`, for part of an unquoted key or value. */
export function refuseMarks(text: string, line: number, isKey: boolean): void {
  // Kyverno's `+(name)` is a real key.
  if (isKey && /^\+(?!\(|\d|$)/.test(text)) throw new Problem(line, DIFF);
  if (hasNote(text))
    throw new Problem(line, 'this value seems to end in a note. Put `#` before the note, or the value in quotes.');
}

/** Refuses text that is something else than a manifest, even where it would parse as YAML. */
export function refuseMistakes({ rows, firstLine }: LineRange): void {
  let atMargin = '-';
  for (let index = 0; index < rows.length; index++) {
    const row = rows[index] as string;
    if (row.startsWith(' ') || !isContent(row)) continue;
    const line = firstLine + index;
    const other = OTHER_TEXTS.find(([pattern]) => pattern.test(row));
    if (other) throw new Problem(line, other[1]);
    const previous = rows[contentBefore(rows, index)] ?? '';
    const followsOpening = /^(?:metadata|spec|data):\s*$/.test(previous);
    if (followsOpening && /^\w[\w./-]*:/.test(row) && !MAY_FOLLOW_EMPTY.test(row)) throw lostIndentation(line);
    // A list cannot start under these keys, nor after a map has.
    const endsMap = previous.startsWith(' ') && !atMargin.startsWith('-');
    if (row.startsWith('-') && row !== '---' && (followsOpening || endsMap)) throw new Problem(line, DIFF);
    atMargin = row;
  }
}
