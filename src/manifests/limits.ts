import { UserError } from '../util/errors.ts';
import { Problem } from './problem.ts';

const MEGABYTE = 1024 * 1024;
const MAX_FILE_BYTES = 64 * MEGABYTE;
const MAX_LINES = 2_000_000;
/** The YAML parser needs a few hundred bytes for each field or entry of the document that it is reading. */
export const MAX_YAML_MARKS = 2_000_000;
export const MAX_JSON_VALUES = 5_000_000;
export const MAX_DEPTH = 200;
/** What all aliases of a file may expand to. A long string counts once for each 32 characters. */
export const MAX_ALIASED_VALUES = 500_000;

export function checkSize(bytes: number, file: string): void {
  if (bytes <= MAX_FILE_BYTES) return;
  throw new UserError(
    `${file} is larger than the limit of ${MAX_FILE_BYTES / MEGABYTE} MB. Split it into several files.`,
  );
}

export function overLimit(line: number, limit: number, what: string, advice: string): Problem {
  return new Problem(line, `this passes the limit of ${limit.toLocaleString('en')} ${what}. ${advice}`);
}

export function checkLineCount(text: string): void {
  if (text.length < MAX_LINES) return;
  for (let lines = 1, at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1))
    if (++lines > MAX_LINES) throw overLimit(MAX_LINES, MAX_LINES, 'lines', 'Split it into several files.');
}

export function tooDeep(line: number): Problem {
  return overLimit(line, MAX_DEPTH, 'levels of nesting', 'Check that this file is a manifest.');
}
