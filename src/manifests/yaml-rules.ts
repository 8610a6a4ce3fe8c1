import {
  COLLECTION_STYLE,
  EVENT_ID,
  type Event,
  getScalarValue,
  type MappingEvent,
  SCALAR_STYLE,
  type ScalarEvent,
  type SequenceEvent,
} from 'js-yaml';
import { isMap, type JsonMap, setField } from '../kube/object.ts';
import { MAX_ALIASED_VALUES, MAX_DEPTH, overLimit, tooDeep } from './limits.ts';
import { addLine, closeLine, type LineTable, lineOfKey, linesIn } from './lines.ts';
import type { Located } from './manifest.ts';
import { BrokenAlias, duplicateKey, notYaml, Problem, unrenderedTemplate } from './problem.ts';
import { EventCursor, type Parsed } from './yaml-events.ts';

export interface YamlOptions {
  /** Shared by the documents of one file. */
  aliased: { values: number };
  /** The meaning of an unquoted scalar. */
  plainValue(text: string, line: number, isKey: boolean): unknown;
  /** With this a repeated key is no mistake, and the last one counts. */
  onRepeatedKey?(): void;
}

/** Each `<<` copies the keys above it, so many in one map would take quadratic time. */
const MAX_MERGES = 5;
const { BLOCK } = COLLECTION_STYLE;
const KEY = -1;
const STANDARD_TAG = /^!(?:!|<tag:yaml\.org,2002:)(\w+)>?$/;

function badKey(isInBraces: boolean, line: number): Problem {
  return isInBraces
    ? unrenderedTemplate(line)
    : new Problem(line, 'this key is empty or is not text. Put it in quotes.');
}

/** In kubectl `<<` overrides the keys above it, and the first of several maps overrides the others. */
function merged(above: JsonMap, value: unknown, line: number): JsonMap {
  const map: JsonMap = {};
  for (const source of [...(Array.isArray(value) ? value : [value]), above]) {
    if (!isMap(source)) throw new Problem(line, '`<<` merges maps only. Give it the alias of a map.');
    for (const key of Object.keys(source)) if (!Object.hasOwn(map, key)) setField(map, key, source[key]);
  }
  return map;
}

/** Builds values from the parser's events, as kubectl does. */
class Builder {
  readonly #text: string;
  readonly #events: EventCursor;
  readonly #options: YamlOptions;
  readonly #anchors = new Map<string, unknown>();
  readonly #lines: LineTable = [];

  constructor(source: Parsed, options: YamlOptions) {
    this.#text = source.text;
    this.#events = new EventCursor(source);
    this.#options = options;
  }

  document(): Located {
    const events = this.#events;
    events.take();
    const value = this.#entry(0, events.line(), 0) ?? undefined;
    events.take();
    if (!events.peek()) return { value, lines: linesIn(this.#lines, 0) };
    events.take();
    throw new Problem(events.line(), 'a document starts here. Put `---` on a line of its own before it.');
  }

  #entry(step: string | number, line: number, depth: number): unknown {
    const at = addLine(this.#lines, step, line);
    const value = this.#value(line, depth, at);
    closeLine(this.#lines, at);
    return value;
  }

  /** `at` is its place among the lines. A key has none. */
  #value(line: number, depth: number, at: number): unknown {
    const event = this.#events.take() as Extract<Event, { anchorStart: number }>;
    const anchor = event.anchorStart < 0 ? '' : this.#text.slice(event.anchorStart, event.anchorEnd);
    let value: unknown;
    if (event.type === EVENT_ID.SCALAR) value = this.#scalar(event, line, at === KEY);
    else if (event.type === EVENT_ID.ALIAS) {
      if (!this.#anchors.has(anchor)) throw new BrokenAlias(line);
      return this.#copy(this.#anchors.get(anchor), line, depth);
    } else if (at === KEY) throw badKey(event.type === EVENT_ID.MAPPING, line);
    else if (depth >= MAX_DEPTH) throw tooDeep(line);
    else value = event.type === EVENT_ID.MAPPING ? this.#map(event, line, depth + 1, at) : this.#list(event, depth + 1);
    if (anchor) this.#anchors.set(anchor, value);
    return value;
  }

  #scalar(event: ScalarEvent, line: number, isKey: boolean): unknown {
    const text = getScalarValue(this.#text, event);
    if (event.tagStart >= 0) {
      const [, tag = ''] = STANDARD_TAG.exec(this.#text.slice(event.tagStart, event.tagEnd)) ?? [];
      if (tag === 'binary') return Buffer.from(text, 'base64').toString();
      if (!/^(?:int|float|bool|null)$/.test(tag)) return text;
    } else if (event.style !== SCALAR_STYLE.PLAIN) return text;
    const plain = this.#options.plainValue(text, line, isKey);
    if (typeof plain !== 'number' || Number.isFinite(plain)) return plain;
    throw new Problem(line, 'Kubernetes has no infinite or undefined numbers. If this is text, put it in quotes.');
  }

  /** Counts as it copies, so that aliases of aliases are stopped early. */
  #copy(value: unknown, line: number, depth: number): unknown {
    const { aliased } = this.#options;
    aliased.values += 1 + (typeof value === 'string' ? value.length >> 5 : 0);
    if (aliased.values > MAX_ALIASED_VALUES)
      throw overLimit(line, MAX_ALIASED_VALUES, 'values made by aliases', 'Use fewer aliases of aliases.');
    if (typeof value !== 'object' || value === null) return value;
    if (depth >= MAX_DEPTH) throw tooDeep(line);
    const copy = (inner: unknown): unknown => this.#copy(inner, line, depth + 1);
    if (Array.isArray(value)) return value.map(copy);
    return Object.fromEntries(Object.entries(value).map((field) => field.map(copy)));
  }

  #list({ start, style }: SequenceEvent, depth: number): unknown[] {
    const events = this.#events;
    const column = events.column(start);
    const list: unknown[] = [];
    while (events.hasEntry()) {
      const line = list.length > 0 && style === BLOCK ? events.entryLine(column) : events.line();
      list.push(this.#entry(list.length, line, depth));
    }
    return list;
  }

  #map({ style }: MappingEvent, start: number, depth: number, at: number): JsonMap {
    const events = this.#events;
    let map: JsonMap = {};
    let merges = 0;
    /** Once something is merged, the map has keys that may come again. */
    let written: Set<string> | undefined;
    for (let lastLine = 0; events.hasEntry(); lastLine = events.lastLine) {
      const line = events.line();
      const keyEvent = events.peek() as Event;
      const key = this.#key(line, depth);
      // The parser lets `- "a" b: c` and `a: &x b: c` pass, and kubectl does not.
      const value = events.peek();
      const nestsInline = events.line() === line && value?.type === EVENT_ID.MAPPING && value.style === BLOCK;
      if (nestsInline || (style === BLOCK && line === lastLine)) throw notYaml(line);
      if (key === '<<' && keyEvent.type === EVENT_ID.SCALAR && keyEvent.style === SCALAR_STYLE.PLAIN) {
        if (++merges > MAX_MERGES)
          throw overLimit(start, MAX_MERGES, '`<<` keys in one map', 'Give one of them a list of aliases.');
        written ??= new Set(Object.keys(map));
        const size = this.#lines.length;
        map = merged(map, this.#entry(key, line, depth), line);
        this.#lines.length = size;
        continue;
      }
      if (written ? written.has(key) : Object.hasOwn(map, key)) {
        if (!this.#options.onRepeatedKey) throw duplicateKey(line, key, lineOfKey(this.#lines, at, key));
        this.#options.onRepeatedKey();
      }
      written?.add(key);
      setField(map, key, this.#entry(key, line, depth));
    }
    return map;
  }

  #key(line: number, depth: number): string {
    const key = this.#value(line, depth, KEY);
    if (typeof key === 'object') throw badKey(isMap(key), line);
    return String(key);
  }
}

/** One document's value with kubectl's scalars and merges, and its line numbers. Duplicate keys are refused. */
export function applyKubectlRules(source: Parsed, options: YamlOptions): Located {
  if (source.events.length === 0) return { value: undefined, lines: source.firstLine };
  return new Builder(source, options).document();
}
