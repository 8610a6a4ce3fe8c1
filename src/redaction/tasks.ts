// The masker's work as plain data in and out, so that it can run in a thread.
import type { KubeObject } from '../kube/object.ts';
import type { Path } from '../kube/path.ts';
import type { Masker, OnText } from './mask.ts';
import type { Hints } from './reveal.ts';

/** One free text, and the pieces of it that are hidden. */
interface HiddenPieces {
  text: string;
  name: string;
  pieces: string[];
  masked: string;
}

export interface Study {
  masked: unknown;
  hidden: HiddenPieces[];
}

/** An Event's message can quote a probe's path. */
const QUOTING_FIELD = /^(?:message|note)$/;

function studyOf(mask: (onText: OnText) => unknown): Study {
  const hidden: HiddenPieces[] = [];
  const masked = mask((text, name, pieces, masked) => {
    if (pieces.length > 0) hidden.push({ text, name, pieces, masked });
    return QUOTING_FIELD.test(name) ? '' : masked;
  });
  return { masked, hidden };
}

export const TASKS = {
  object: (masker: Masker, clear: KubeObject) => masker.object(clear),
  reveal: (masker: Masker, value: unknown, objects: KubeObject[], hints?: Hints, unsealed?: Map<string, unknown>) =>
    masker.reveal(value, objects, { unseal: (masked) => unsealed?.get(masked), ...hints }),
  studyCopy: (masker: Masker, copy: KubeObject, live: KubeObject) =>
    studyOf((onText) => masker.copy(copy, live, onText)),
  studyValue: (masker: Masker, clear: unknown, object: KubeObject, path: Path) =>
    studyOf((onText) => masker.value(object, path, clear, onText)),
};

export type Task = keyof typeof TASKS;

export function runTask(masker: Masker, task: Task, args: unknown[]): unknown {
  return Reflect.apply(TASKS[task], undefined, [masker, ...args]);
}
