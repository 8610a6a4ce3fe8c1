import type { KubeObject } from '../kube/object.ts';
import { type EntryKey, indexOfEntry, listAt, type Path } from '../kube/path.ts';
import { type Lines, linesAt, startOf } from './lines.ts';

/** One parsed value of a file. */
export interface Located<T = unknown> {
  value: T;
  lines: Lines;
}

/** One object of a file. Plain data, so that it can pass between threads. */
export interface Manifest {
  object: KubeObject;
  /** The same with its null labels and annotations, each of which asks for a removal. */
  written: KubeObject;
  file: string;
  line: number;
  /** Parts are left out, so it is a patch: a field that it lacks is not removed. */
  partial: boolean;
  /** What it lacks to be a whole manifest, such as "a name". */
  missing?: string;
  /** Partial because lines were cut out of a paste: the person's real file is whole. */
  elided: boolean;
  /** A list that it shows is cut, and was left out of `object`. No answer may say that the change will stay. */
  unjudged?: boolean;
  /** Its `apiVersion` is removed or missing, so the server would refuse it. */
  isRefused?: boolean;
  /** It is in the output of `helm template`. */
  isRendered?: boolean;
  notes: string[];
  lines?: Lines;
}

/** The object that a bare patch is about. */
export interface Fallback {
  apiVersion: string;
  kind: string;
  name: string;
}

/** An entry of a list without keys is named by its position. */
function positionOf(list: unknown, key: EntryKey): number {
  return typeof key.index === 'number' ? key.index : indexOfEntry(listAt(list), key);
}

/** The line of a field, or of its nearest parent that is written. */
export function lineOf(manifest: Manifest, path: Path): number {
  let lines = manifest.lines ?? manifest.line;
  let value: unknown = manifest.object;
  for (const step of path) {
    const key = typeof step === 'string' ? step : positionOf(value, step);
    lines = linesAt(lines, key);
    value = (value as Record<string | number, unknown> | undefined)?.[key];
  }
  return startOf(lines);
}
