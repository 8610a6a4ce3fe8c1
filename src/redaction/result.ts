// The rules for a finished result. They go by the names of keys, so that they hold for any result's shape.

import { isMap, type JsonMap } from '../kube/object.ts';
import { listAt } from '../kube/path.ts';
import { MASK } from './credentials.ts';
import { mapFields, mapItems } from './json.ts';
import type { Redacted } from './redacted.ts';
import { scrubCredentials } from './text.ts';
import { textsIn } from './texts.ts';

/** What people run or apply. With a mask in it, it would write the mask to their cluster. */
const RUNNABLE = ['manifest', 'patch', 'command'];
/** One word under these is a name, or comes from a fixed list that scripts, buttons and renderers depend on. */
const IDENTIFIER = /^(?:id|name|label|kind|group|cause|confidence|fate|outcome|action|via|op|type|tone)$/;
/** Sentences that quote other programs, whose text no object need hold. */
const QUOTING = new Set(['text', 'reason', 'evidence', 'notes', 'problem', 'detail', 'items']);
const NEEDS_TERMINAL =
  'needs values that are masked here. Get it in a terminal. If they are masked there too, add `--mine FILE`.';

function codeText(code: unknown): string {
  return typeof code === 'string' ? code : JSON.stringify(code);
}

/** The texts that `rewriteResult` will mask. */
export function textsToMask(result: unknown): Set<string> {
  return textsIn(result, (value, key) => (RUNNABLE.includes(key) ? codeText(value) : value));
}

/** Masks every string with `mask`, and takes out whatever cannot then be run. */
export function rewriteResult<T>(result: T, mask: (text: string) => string, elsewhere?: string): T {
  // Many fields share one reason.
  const sentences = new Map<string, string>();

  function isSpoilt(part: unknown): boolean {
    return RUNNABLE.some((key) => {
      const code = isMap(part) ? part[key] : undefined;
      if (code === undefined) return false;
      const text = codeText(code);
      return MASK.test(text) || mask(text) !== text;
    });
  }

  /** Half a fix is worse than none, unless only its last step is missing. */
  function runnable(map: JsonMap): JsonMap {
    const [steps, undo] = [listAt(map.steps), listAt(map.undo)];
    if (steps.length > 0 && [map, ...steps.slice(0, -1), ...undo].some(isSpoilt)) {
      const step = { text: `This fix ${NEEDS_TERMINAL}`, command: elsewhere };
      return { ...map, ...('manifest' in map && { manifest: null, undo: [] }), steps: [step] };
    }
    if (!isSpoilt(map)) return map;
    const emptied = mapFields(map, (value, key) => (RUNNABLE.includes(key) ? null : value));
    const text = typeof map.text === 'string' && { text: `${map.text} Its command ${NEEDS_TERMINAL}` };
    return { ...emptied, ...('command' in map && { command: elsewhere }), ...text };
  }

  function rewrite(value: unknown, key: string): unknown {
    if (typeof value === 'string') {
      if (key === 'sources' || (IDENTIFIER.test(key) && /^[\w.-]*$/.test(value))) return value;
      if (!QUOTING.has(key)) return mask(value);
      if (!sentences.has(value)) sentences.set(value, scrubCredentials(mask(value)));
      return sentences.get(value);
    }
    if (Array.isArray(value)) return mapItems(value, (item) => rewrite(item, key));
    if (!isMap(value)) return value;
    // A field's value may be a container, whose `command` is nothing to run.
    const isData = key === 'yours' || key === 'theirs';
    return mapFields(isData ? value : runnable(value), (inner, name) =>
      !isData && RUNNABLE.includes(name) ? inner : rewrite(inner, isData ? key : name),
    );
  }

  return rewrite(result, '') as T;
}

/** For a terminal, which reads with its user's own rights. Only what history holds as a mask is missing there. */
export function withoutMaskedFixes<T>(result: T, elsewhere: string): T {
  return rewriteResult(result, (text) => text, elsewhere);
}

/** For a result whose only values come from history, where they are masked already. */
export function redactRecorded<T>(message: T): Redacted<T> {
  return rewriteResult(message, (text) => text) as Redacted<T>;
}
