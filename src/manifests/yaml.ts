import { parseEvents, YAMLException } from 'js-yaml';
import { MAX_DEPTH, MAX_YAML_MARKS, overLimit, tooDeep } from './limits.ts';
import type { Located } from './manifest.ts';
import { type LineRange, textOf } from './rows.ts';
import { mendIndentation } from './spans.ts';
import { syntaxProblem } from './yaml-errors.ts';
import type { Parsed } from './yaml-events.ts';
import { applyKubectlRules, type YamlOptions } from './yaml-rules.ts';

/** The parser cannot be stopped midway, so what may start a field or an entry is counted beforehand. */
function checkMarks({ rows, firstLine }: LineRange): void {
  const mark = /[:,[{]|[?-](?!\S)/g;
  let count = 0;
  for (const [index, row] of rows.entries()) {
    while (mark.test(row)) {
      if (++count <= MAX_YAML_MARKS) continue;
      const what = 'colons, commas, dashes and brackets in one YAML document';
      throw overLimit(firstLine + index, MAX_YAML_MARKS, what, 'Split it, or use JSON.');
    }
  }
}

function parse({ rows, firstLine }: LineRange): Parsed | YAMLException {
  const text = textOf(rows);
  if (text.length > MAX_YAML_MARKS) checkMarks({ rows, firstLine });
  try {
    // The parser counts a scalar as up to two levels.
    return { rows, firstLine, text, events: parseEvents(text, { maxDepth: MAX_DEPTH + 2 }) };
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    if (error.reason.includes('maxDepth')) throw tooDeep(firstLine + (error.mark?.line ?? 0));
    return error;
  }
}

/** Unlike YAML, kubectl lets a value in quotes or brackets go on at any margin. */
function parseLeniently(source: LineRange): Parsed {
  const parsed = parse(source);
  if (!(parsed instanceof YAMLException)) return parsed;
  if (parsed.reason !== 'deficient indentation') throw syntaxProblem(source, parsed);
  const { rows, spans } = mendIndentation(source.rows);
  const indented = { rows, firstLine: source.firstLine };
  const again = parse(indented);
  if (again instanceof YAMLException) throw syntaxProblem(indented, again, spans);
  return again;
}

/** One document, as kubectl reads it. */
export function parseYaml(source: LineRange, options: YamlOptions): Located {
  return applyKubectlRules(parseLeniently(source), options);
}
