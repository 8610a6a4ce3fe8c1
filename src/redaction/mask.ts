import { hash } from 'node:crypto';
import type { KubeObject } from '../kube/object.ts';
import { type Path, valueAt, withValue } from '../kube/path.ts';
import { isPlatformAddon, platformTexts } from '../kube/platform-addon.ts';
import { memoize } from '../util/memoize.ts';
import { causeAnnotations } from './annotations.ts';
import { ONLY_MASK } from './credentials.ts';
import { mapFreeText } from './free-text.ts';
import type { Redacted } from './redacted.ts';
import { type Hints, reveal } from './reveal.ts';
import { maskText, type Shown } from './text.ts';

export interface MaskOptions {
  key: Uint8Array;
  unmaskedNamespaces: string[];
  /** More annotations that identify a cause. Each must match the whole name. */
  readableAnnotations?: readonly RegExp[];
}

/** Is told the pieces that were hidden of one free text, and gives what is to stand in its place. */
export type OnText = (text: string, name: string, pieces: string[], masked: string) => string;

/** Hides free text behind keyed hashes, so that "changed" and "changed back" still show. */
export interface Masker {
  options: MaskOptions;
  /** Whether the object's text is judged word by word, which takes far longer than hiding it whole. */
  readsWords(object: KubeObject): boolean;
  object(clear: KubeObject): Redacted<KubeObject>;
  /**
   * A value that the object had, or was meant to have, at this path. Who owns the field now says nothing of who wrote
   * that value, so only the lines that the platform has in `object` count as the platform's.
   */
  value(object: KubeObject, path: Path, clear: unknown, onText?: OnText): Redacted<NonNullable<unknown>> | undefined;
  /** Masks a copy of `live`, or a manifest that is meant for it, by the rule that holds for `live`. */
  copy(clear: KubeObject, live: KubeObject, onText?: OnText): Redacted<KubeObject>;
  /** Puts back the text of every mask in `value` that the hints give, or that occurs in these objects. Other masks stay. */
  reveal<T>(value: T, clearObjects: readonly KubeObject[], hints?: Hints): T;
}

const platformLinesOf = memoize(
  (addon: KubeObject) => new Set(platformTexts(addon).flatMap((text) => text.split('\n'))),
);

export function createMasker(options: MaskOptions): Masker {
  const { key, unmaskedNamespaces, readableAnnotations } = options;
  const secret = Buffer.from(key).toString('hex');
  const listed = new Set<string | undefined>(unmaskedNamespaces);
  const annotations = causeAnnotations(readableAnnotations);

  function maskOf(text: string): string {
    // Not an HMAC, which takes several times as long: a digest that is cut this short cannot be extended anyway.
    return ONLY_MASK.test(text) ? text : `<masked:${hash('sha256', secret + text).slice(0, 8)}>`;
  }

  function shownIn(object: KubeObject): Shown {
    if (object.kind === 'Secret') return 'nothing';
    if (listed.has(object.metadata.namespace)) return 'all';
    return isPlatformAddon(object) ? 'words' : 'setting';
  }

  function maskAs(object: KubeObject, live: KubeObject, onText?: OnText): Redacted<KubeObject> {
    const usual = shownIn(live);
    const platformLines = usual === 'words' ? platformLinesOf(live) : undefined;
    // Hashing is most of the cost, and last-applied repeats every value.
    const masks = new Map<string, string>();
    let pieces: string[] = [];
    function hide(text: string): string {
      const mask = masks.get(text) ?? maskOf(text);
      masks.set(text, mask);
      if (onText && mask !== text) pieces.push(text);
      return mask;
    }
    return mapFreeText(object, annotations, (text, name, shown = usual) => {
      pieces = [];
      const masked = maskText(text, name, shown === 'words' && usual === 'all' ? usual : shown, hide, platformLines);
      return onText ? onText(text, name, pieces, masked) : masked;
    }) as Redacted<KubeObject>;
  }

  function freeTextOf(object: KubeObject): (string | number)[] {
    const texts: (string | number)[] = [];
    mapFreeText(object, annotations, (text, _name, _shown, number) => {
      texts.push(number ?? text);
      return text;
    });
    return texts;
  }

  return {
    options,
    readsWords: (object) => ['words', 'all'].includes(shownIn(object)),
    object: (clear) => maskAs(clear, clear),
    copy: maskAs,
    value(object, path, clear, onText) {
      const alone = withValue({ apiVersion: object.apiVersion, kind: object.kind } as KubeObject, path, clear);
      // An entry's key may be masked too, but it is the only entry.
      return path.reduce<unknown>(
        (parent, step) => (Array.isArray(parent) ? parent[0] : valueAt(parent, [step])),
        maskAs(alone, object, onText),
      ) as ReturnType<Masker['value']>;
    },
    reveal: (value, clearObjects, hints) => reveal(value, clearObjects, { freeTextOf, maskOf, ...hints }),
  };
}
