import pLimit from 'p-limit';
import type { ClusterContext } from '../evidence/context.ts';
import type { ObjectSource } from '../evidence/source.ts';
import { UserError } from '../util/errors.ts';
import { memoize } from '../util/memoize.ts';
import { pause } from '../util/pause.ts';

export class BusyError extends UserError {
  constructor() {
    super('I am busy with other questions. Ask again in a minute.');
  }
}

/** After this, the asker has stopped looking for an answer. */
const LONGEST_WAIT_MS = 60_000;

/** Work that finds the queue full, or waits too long, fails with a `BusyError`. */
export function createQueue(running: number, waiting: number) {
  const limit = pLimit(running);
  return <T>(work: () => Promise<T>, longestWaitMs = LONGEST_WAIT_MS): Promise<T> => {
    if (limit.activeCount + limit.pendingCount >= running + waiting) return Promise.reject(new BusyError());
    return new Promise((resolve, reject) => {
      let isLate = false;
      const timer = setTimeout(() => {
        isLate = true;
        reject(new BusyError());
      }, longestWaitMs);
      limit(async () => {
        clearTimeout(timer);
        await pause();
        if (!isLate) resolve(await work().finally(pause));
      }).catch(reject);
    });
  };
}

const queueOf = memoize((_source: ObjectSource) => createQueue(8, 100));
const scanQueueOf = memoize((_source: ObjectSource) => createQueue(2, 100));

/**
 * Bounds memory, and keeps requests from timing out behind each other, which would make a healthy cluster look down.
 * Each cluster has its own queue, so one that hangs holds up no other. Work with a deadline should wait for only a part of it.
 */
export function inTurn<T>({ source }: ClusterContext, work: () => Promise<T>, longestWaitMs?: number): Promise<T> {
  return queueOf(source)(work, longestWaitMs);
}

/** The same for work that may examine a thousand objects. More of it at once would only make each miss its deadline. */
export function scanInTurn<T>(context: ClusterContext, work: () => Promise<T>, longestWaitMs: number): Promise<T> {
  return (context.namespaces ? queueOf : scanQueueOf)(context.source)(work, longestWaitMs);
}
