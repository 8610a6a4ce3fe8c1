import type { JsonMap, KubeObject } from '../kube/object.ts';
import { threadFor } from '../util/worker.ts';
import type { Masker } from './mask.ts';
import { runTask, type Task } from './tasks.ts';

/** In characters. Judging this much text word by word can take a tenth of a second. */
const LARGE = 100_000;
const inThread = threadFor('redaction/mask-worker');

/** Leaves out `managedFields`, which holds next to no free text and is slow to read. */
function textSize(value: unknown): number {
  if (typeof value === 'string') return value.length;
  let size = 0;
  if (typeof value === 'object')
    for (const key in value) if (key !== 'managedFields') size += textSize((value as JsonMap)[key]);
  return size;
}

/** Calls the masker about an object, in a thread of its own where that would hold up answers. */
export async function maskAside<Result>(
  masker: Masker,
  about: KubeObject,
  task: Task,
  ...args: unknown[]
): Promise<Result> {
  const here = (): Result => runTask(masker, task, args) as Result;
  // A task masks its first argument, or searches its second for the first one's masks.
  if (!masker.readsWords(about) || textSize(args.slice(0, task === 'reveal' ? 2 : 1)) < LARGE) return here();
  // A thread that cannot start must not cost a write or an answer.
  return inThread({ options: masker.options, task, args }).catch(here) as Promise<Result>;
}
