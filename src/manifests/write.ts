import {
  CORE_SCHEMA,
  DEFAULT_SCALAR_STYLE_RULES,
  type DumpOptions,
  dump,
  SCALAR_STYLE,
  type ScalarLayout,
  type ScalarStyle,
  strTag,
} from 'js-yaml';
import type { KubeObject } from '../kube/object.ts';
import { hasNote, isElision, plainValue } from './scalars.ts';

/** Control characters, lone surrogates, and what some parsers take for line breaks or editors do not show. */
const UNPRINTABLE = /(?![\n\t])[\p{Cc}\p{Cs}\p{Bidi_Control}\u2028\u2029\ufeff\ufffe\uffff]/u;
/** Other readers of a manifest take these for merge keys, dates and times. */
const AMBIGUOUS = /^(?:<<|=|\d{4}-\d\d?-\d\d?(?:[Tt ].*)?|[-+]?\d[\d_]*(?::[0-5]?\d)+(?:\.[\d_]*)?)$/;
const SIMPLE_NAME = /^[A-Za-z][\w./-]*$/;

function needsQuotes(text: string, isKey: boolean): boolean {
  // Most strings are names, which need none of the other tests.
  if (SIMPLE_NAME.test(text)) return plainValue(text) !== text;
  if (UNPRINTABLE.test(text)) return true;
  // Parsers disagree on blocks that start with white space, or end in a line of it.
  if (text.includes('\n')) return isKey || /^\s|\n[ \t]+(?:\n|$)/.test(text);
  if (isElision(text) || hasNote(text) || text.startsWith('+')) return true;
  return plainValue(text) !== text || AMBIGUOUS.test(text) || /^\s|\t|\s$/.test(text);
}

function styleOf({ node: { value, tag }, isKey, allowedStylesMask }: ScalarLayout): ScalarStyle {
  if (tag !== strTag.tagName) return SCALAR_STYLE.PLAIN;
  if (needsQuotes(value, isKey)) return SCALAR_STYLE.DOUBLE_QUOTED;
  if (value.includes('\n')) return SCALAR_STYLE.LITERAL_BLOCK;
  if (allowedStylesMask & (1 << SCALAR_STYLE.PLAIN)) return SCALAR_STYLE.PLAIN;
  return value.includes('"') && !value.includes("'") ? SCALAR_STYLE.SINGLE_QUOTED : SCALAR_STYLE.DOUBLE_QUOTED;
}

const AS_KUBECTL: DumpOptions = {
  schema: CORE_SCHEMA,
  noRefs: true,
  skipInvalid: true,
  seqNoIndent: true,
  lineWidth: -1,
  scalarStyleRules: [
    (layout) => {
      layout.style = styleOf(layout);
    },
    DEFAULT_SCALAR_STYLE_RULES.fallbackToDoubleQuoted,
  ],
};

/** YAML that kubectl reads back as exactly this value, laid out as kubectl lays it out. */
export function writeYaml(value: unknown): string {
  return (
    dump(value, AS_KUBECTL)
      // The library leaves these as they are, even in double quotes.
      .replace(/\p{Bidi_Control}/gu, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`)
      // It also marks the document's end after a `|+` block, which would cut off what a caller puts after it.
      .replace(/(?<=\n)\.\.\.\n$/, '')
  );
}

export function writeManifests(objects: KubeObject[]): string {
  return objects.map(writeYaml).join('---\n');
}
