// A field's two values as the lines of a YAML diff.
import { structuredPatch } from 'diff';
import { isMap } from '../kube/object.ts';
import { shortPath } from '../kube/path.ts';
import { writeYaml } from '../manifests/write.ts';
import { differing, sharedEnds } from '../util/lists.ts';
import { count } from '../util/text.ts';
import { clip } from './prose.ts';

/** `null` or `undefined` where the field is absent. */
export interface FieldChange {
  path: string;
  before: unknown;
  after: unknown;
  /** Such as the file and line that set it. */
  comment?: string;
}

export interface DiffSize {
  lines: number;
  width: number;
}

export const WHOLE: DiffSize = { lines: Number.POSITIVE_INFINITY, width: Number.POSITIVE_INFINITY };

/** Comparing costs the square of this. Past it, one value is shown as replacing the other. */
const MAX_EDITS = 500;
/** A value of up to this many lines is shown whole. */
const SHORT_LINES = 4;
const LEAD_IN = 30;

/** Fields of one parent share a line that names it. Long values show their changed lines, with one around each. */
export function diffLines(fields: FieldChange[], size: DiffSize): string[] {
  let heading = '';
  const lines: string[] = [];
  const hasTooMany = fields.length > size.lines;
  for (const { path, before, after, comment } of fields) {
    if (hasTooMany && lines.length >= size.lines) break;
    const { parent, key, isEntry } = split(shortPath(path), before ?? after);
    const wanted = [parent && `${parent}:`, comment && `# ${comment}`].filter(Boolean).join('  ');
    const above = wanted && wanted !== heading ? [`  ${clip(wanted, size.width)}`] : [];
    heading = wanted;
    const changed = compare(yamlLines(key, before, isEntry), yamlLines(key, after, isEntry));
    if (changed.length === 0) changed.push(` # ${key} is not set`);
    const indent = parent && !isEntry ? '  ' : '';
    lines.push(...above);
    for (const line of narrowed(changed, size.width)) lines.push(`${line[0]} ${indent}${line.slice(1)}`);
  }
  if (lines.length <= size.lines && !hasTooMany) return lines;
  const rest = hasTooMany ? `${fields.length} fields in all` : count(lines.length - size.lines + 1, 'more line');
  return [...lines.slice(0, size.lines - 1), `  … ${rest}`];
}

/** Brackets hold either a list entry's key or a map's key. Only an entry has that key among its own values. */
function split(path: string, value: unknown): { parent: string; key: string; isEntry: boolean } {
  const isBracketed = path.endsWith(']');
  const start = path.lastIndexOf(isBracketed ? '[' : '.');
  const key = path.slice(start + 1, isBracketed ? -1 : undefined);
  const isEntry =
    isBracketed && isMap(value) && Object.values(value).some((each) => `${key}/`.startsWith(`${String(each)}/`));
  return { parent: path.slice(0, Math.max(start, 0)), key, isEntry };
}

function yamlLines(key: string, value: unknown, isEntry: boolean): string[] {
  if (value === null || value === undefined) return [];
  const text = typeof value === 'string' ? indentedIfJson(value) : '';
  // A manifest would quote some files, which puts them on one line.
  if (text.includes('\n')) {
    const lines = text.replace(/\n$/, '').split('\n');
    return [`${key}: ${text.endsWith('\n') ? '|' : '|-'}`, ...lines.map((line) => `  ${line}`)];
  }
  return writeYaml(isEntry ? [value] : { [key]: value })
    .trimEnd()
    .split('\n');
}

function indentedIfJson(text: string): string {
  if (!/^[[{]/.test(text) || text.trimEnd().includes('\n')) return text;
  try {
    return JSON.stringify(JSON.parse(text), null, 2);
  } catch {
    return text;
  }
}

function replacing(before: string[], after: string[]): string[] {
  return [...before.map((line) => `-${line}`), ...after.map((line) => `+${line}`)];
}

/** Each line is its sign, then its text. */
function compare(before: string[], after: string[]): string[] {
  if (before.length <= 1 && after.length <= 1 && before[0] !== after[0]) return replacing(before, after);
  const [old = '', now = ''] = [before, after].map((lines) => lines.map((line) => `${line}\n`).join(''));
  if (old === now) return before.map((line) => ` ${line}`);
  const context = Math.max(before.length, after.length) <= SHORT_LINES ? SHORT_LINES : 1;
  const isFar = differing(before, after).flat().length > MAX_EDITS;
  const patch = !isFar && structuredPatch('', '', old, now, '', '', { context, maxEditLength: MAX_EDITS });
  if (!patch) return replacing(before, after);
  return patch.hunks.flatMap(({ oldStart, lines }, index) => [
    ...(index === 0 && oldStart > 1 ? [` ${before[0]}`] : []),
    ...(oldStart > 2 ? ['   …'] : []),
    ...lines,
  ]);
}

/** Where two long lines begin alike, the beginning is cut, so that what differs stays in sight. */
function narrowed(lines: string[], width: number): string[] {
  const [removed = '', added = ''] = ['-', '+'].map((sign) => lines.find((line) => line.startsWith(sign)));
  const shared = 1 + sharedEnds(removed.slice(1), added.slice(1)).head;
  return lines.map((line) => {
    const isHidden = shared > width - LEAD_IN && line.length > width && (line === removed || line === added);
    return clip(isHidden ? `${line.slice(0, LEAD_IN)}…${line.slice(shared - LEAD_IN)}` : line, width);
  });
}
