import { splitAtSeparators } from '../documents.ts';
import { dedent, indentOf, isContent, type LineRange, splitBefore } from '../rows.ts';
import { rowsInStrings } from '../spans.ts';
import { unfence } from './fences.ts';
import { SENTENCE, TABLE_HEAD } from './mistakes.ts';

// These start at the margin, where no line of a manifest looks like them. `> key:` is a line of a diff.
const PROMPT =
  /^(?:[$%➜❯λ](?:\s|$)|> *$|> [a-z]+ |(?:\([\w.-]+\) )?\[?[\w.-]+@[\w.-]+[: ]|PS [A-Z/]|[A-Z]:\\|(?:kubectl|k|oc|helm) [a-z-]|EOF$)/;
const CHATTER = /^(?:Warning: |WARNING: |[IWE]\d{4} \d\d:\d\d:|%YAML )/;
const REPLY =
  /^[a-z][\w.]*\/\S*[^\s:] (?:created|configured|unchanged|edited|patched|replaced|scaled|serverside-applied)\b/;
const NO_BREAK_INDENT = /^ *(?:- *)?\u00a0|^[ -]*[\w./][\w./-]*:\u00a0/;

function withPlainSpaces(rows: string[]): string[] {
  if (!rows.some((row) => row.includes('\u00a0'))) return rows;
  const inStrings = rowsInStrings(rows);
  if (!rows.some((row, index) => !inStrings.has(index) && NO_BREAK_INDENT.test(row))) return rows;
  return rows.map((row) => row.replace(/^[ \u00a0-]*(?:[\w./-]+:\u00a0)?/, (lead) => lead.replaceAll('\u00a0', ' ')));
}

/** The frame that a terminal UI draws around its text. */
function unboxed(rows: string[]): string[] {
  if (!rows.every((row) => /^(?:[│┌└╭╰]|$)/.test(row))) return rows;
  return rows.map((row) => (row.startsWith('│') ? row.slice(1).replace(/│$/, '').trimEnd() : ''));
}

/** Prompts and tables stand between documents. Warnings and kubectl's replies may stand anywhere. */
function splitAtTerminalLines({ rows, firstLine }: LineRange): LineRange[] {
  let inTable = false;
  const kept = rows.map((row) => {
    inTable = TABLE_HEAD.test(row) || (inTable && SENTENCE.test(row));
    return inTable || PROMPT.test(row) ? '---' : CHATTER.test(row) || REPLY.test(row) ? '' : row;
  });
  return splitAtSeparators({ rows: kept, firstLine }).map((part) => ({ ...part, rows: aligned(part.rows) }));
}

/** Blanks an introduction, such as "Here is my file:". A selection also often starts off the first line's margin. */
function aligned(all: string[]): string[] {
  const first = all.findIndex((row) => isContent(row) && !SENTENCE.test(row));
  const head = all[first] ?? '';
  if (!/^ *(?:(?:apiVersion|kind): +\S|\{)/.test(head)) return dedent(all);
  const rows = all.map((row, index) => (index < first && isContent(row) ? '' : row));
  const second = rows.find((row, index) => index > first && isContent(row)) ?? '';
  const isKeys = /^ *\w+:/.test(head) && /^ *\w+:/.test(second);
  return dedent(isKeys ? rows.with(first, ' '.repeat(indentOf(second)) + head.trimStart()) : rows);
}

/** Outputs that were joined with no `---`: a new one starts where a complete one's first key comes again. */
function splitAtRestarts(document: LineRange): LineRange[] {
  const opening = /^(?:apiVersion|kind):/.exec(document.rows.find(isContent) ?? '')?.[0];
  let hasBody = false;
  return splitBefore(document, (row) => {
    const restarts = hasBody && opening !== undefined && row.startsWith(opening);
    hasBody = !restarts && (hasBody || /^(?:metadata|items):/.test(row));
    return restarts;
  });
}

/** The documents of a paste, without what surrounds them. */
export function tidyDocuments({ rows, firstLine }: LineRange): LineRange[] {
  const bare = { rows: dedent(unfence(withPlainSpaces(unboxed(rows)))), firstLine };
  // Twice, because the separators of an indented paste reach the margin only once its prompt is gone.
  return splitAtTerminalLines(bare).flatMap(splitAtTerminalLines).flatMap(splitAtRestarts);
}
