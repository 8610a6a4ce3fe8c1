import { randomBytes } from 'node:crypto';
import pLimit from 'p-limit';
import { controllerOf, type KubeObject, ownerRef, refKey, refOf } from '../kube/object.ts';
import type { Path } from '../kube/path.ts';
import { isPlatformAddon } from '../kube/platform-addon.ts';
import { atOnce, pause, type Steps, withPauses } from '../util/pause.ts';
import { maskAside } from './aside.ts';
import { isCustomResource } from './free-text.ts';
import { createHiddenText } from './hidden-text.ts';
import { createMasker } from './mask.ts';
import { isOrdinary } from './ordinary.ts';
import type { Redacted } from './redacted.ts';
import { rewriteResult, textsToMask } from './result.ts';
import { type Study, TASKS } from './tasks.ts';
import { maskText, type Shown } from './text.ts';

/**
 * The exit for one question in Slack. It is told of every object that the question reads, and whatever the masker
 * hides in those is looked for in the finished result. So no remedy, sentence or new key has to think about masks.
 */
export interface Redactor {
  /** Objects that were read for what they say about another. */
  read(objects: readonly KubeObject[]): void;
  /** An object that the question is about. For a person's own copy, `live` is the object that it is meant for. */
  judged(object: KubeObject, live?: KubeObject): void;
  /** A field's value, masked by its place in the object. */
  value(object: KubeObject, path: Path, clear: unknown): Promise<unknown>;
  /** Any plain data. A fix that needs hidden text gives way to `elsewhere`, the terminal command that prints it. */
  result: <T>(clear: T, elsewhere?: string) => Promise<Redacted<T>>;
  /** The same with no pause, for a line of the log. */
  resultNow: <T>(clear: T) => Redacted<T>;
}

interface Unstudied {
  copy: KubeObject;
  /** The object whose rule holds for it. */
  live: KubeObject;
  isSettings: boolean;
  done(): void;
}

/** An answer is there to quote a controller's settings, but not the env and arguments that it hands to a workload. */
const PASSED_ON = /^(?:[A-Z][A-Z\d_]+|-.*|args|command|value)$/;
const SOURCE_FIELD = /^(?:repoURL|path|targetRevision|chart)$/;

/** With no masker, masks match none in history, and no namespace is left unmasked. */
export function createRedactor(masker = createMasker({ key: randomBytes(32), unmaskedNamespaces: [] })): Redactor {
  const hidden = createHiddenText();
  const seen = new Set<string>();
  const inTurn = pLimit(1);
  const around = new Set<KubeObject>();
  const subjects = new Map<KubeObject, KubeObject>();
  /** For an addon, its revisions and its Pods: the addon. */
  const addons = new Map<string, KubeObject>();

  /** A remedy may copy one line of a file, and a sentence one word of an argument, so parts are hidden too. */
  function hideParts(text: string, name: string, pieces: string[], isQuoted: boolean): void {
    const isWhole = pieces[0] === text;
    for (const block of blocksOf(isWhole ? text : pieces.join('\n'))) {
      hidden.later(block, () => {
        const odd = isWhole ? oddPieces(block, name, isQuoted && SOURCE_FIELD.test(name) ? 'all' : 'words') : [block];
        for (const line of odd.flatMap((piece) => piece.split('\n'))) hidden.hide(line, name, isOrdinary(line));
        for (const line of isWhole && !isQuoted ? block.split('\n') : []) hidden.hide(line, name, false);
      });
    }
  }

  function* learn({ masked, hidden: texts }: Study, isSettings: boolean): Steps {
    hidden.show(masked);
    for (const { text, name, pieces, masked: stored } of texts) {
      const isQuoted = isSettings && !PASSED_ON.test(name);
      const id = `${isQuoted} ${name} ${stored}`;
      if (!seen.has(id)) hideParts(text, name, pieces, isQuoted);
      seen.add(id);
      yield;
    }
  }

  /** Left until there is a result, when the owners of what was read are known. */
  function unstudied(): Unstudied[] {
    const objects = [...subjects.values(), ...around];
    for (const object of objects.filter(isPlatformAddon)) addons.set(refKey(refOf(object)), object);
    // Twice, for a Pod's owner's owner.
    for (const object of addons.size > 0 ? [...objects, ...objects] : []) {
      const owner = controllerOf(object);
      const addon = owner && addons.get(refKey(ownerRef(object, owner)));
      if (addon) addons.set(refKey(refOf(object)), addon);
    }
    return [...new Set([...subjects.keys(), ...around])].map((object) => {
      const isSubject = subjects.has(object);
      const live = subjects.get(object) ?? addons.get(refKey(refOf(object))) ?? object;
      return {
        copy: { ...object, metadata: { ...object.metadata, managedFields: undefined } },
        live,
        isSettings: !isSubject && isCustomResource(object),
        done() {
          if (subjects.get(object) === live) subjects.delete(object);
          around.delete(object);
        },
      };
    });
  }

  /** An object stays unstudied until it is learnt, since a line of the log may come during a pause. */
  async function catchUp(): Promise<void> {
    for (const { copy, live, isSettings, done } of unstudied()) {
      await pause();
      await withPauses(learn(await maskAside(masker, live, 'studyCopy', copy, live), isSettings));
      done();
    }
  }

  function* rewrite<T>(clear: T, elsewhere?: string): Steps<Redacted<T>> {
    const masked = new Map<string, string>();
    for (const text of textsToMask(clear)) masked.set(text, yield* hidden.mask(text));
    const redacted = rewriteResult(clear, (text) => masked.get(text) ?? atOnce(hidden.mask(text)), elsewhere);
    // A result passes again inside its message, and must come out the same.
    hidden.show(redacted);
    return redacted as Redacted<T>;
  }

  return {
    read(objects) {
      for (const object of objects) around.add(object);
    },
    judged: (object, live = object) => void subjects.set(object, live),
    async value(object, path, clear) {
      const study = await maskAside<Study>(masker, object, 'studyValue', clear, object, path);
      await withPauses(learn(study, false));
      return study.masked;
    },
    async result(clear, elsewhere) {
      await inTurn(catchUp);
      return withPauses(rewrite(clear, elsewhere));
    },
    resultNow(clear) {
      for (const { copy, live, isSettings, done } of unstudied()) {
        atOnce(learn(TASKS.studyCopy(masker, copy, live), isSettings));
        done();
      }
      return atOnce(rewrite(clear));
    },
  };
}

/** A large text is worked on in whole lines, 200 at a time. */
function blocksOf(text: string): string[] {
  return text.length < 16_000 ? [text] : (text.match(/(?:[^\n]*\n){1,200}|[^\n]+/g) ?? []);
}

function oddPieces(text: string, name: string, shown: Shown): string[] {
  const pieces: string[] = [];
  maskText(text, name, shown, (piece) => {
    pieces.push(piece);
    return piece && '<masked>';
  });
  return pieces;
}
