import { setImmediate } from 'node:timers/promises';

let resumedAt = 0;
let last = Promise.resolve();

/**
 * Await it between the steps of a long piece of work, so that acks and probes get through. It waits only when a slice
 * of time is used up. Those who wait go on one at a time, each in a turn of the event loop of its own.
 */
export function pause(sliceMs = 20): Promise<void> | undefined {
  if (performance.now() - resumedAt < sliceMs) return undefined;
  last = last.then(async () => {
    // The first may come before the loop has looked at its sockets again.
    await setImmediate().then(() => setImmediate());
    resumedAt = performance.now();
  });
  return last;
}

/** Long work that yields between its steps, so that its caller can choose whether to pause there. */
export type Steps<Result = void> = Generator<void, Result>;

/** `map`, with a step for each item. */
export function* mapInSteps<Item, Result>(items: Iterable<Item>, map: (item: Item) => Result): Steps<Result[]> {
  const results: Result[] = [];
  for (const item of items) yield void results.push(map(item));
  return results;
}

export function atOnce<Result>(steps: Steps<Result>): Result {
  for (;;) {
    const { done, value } = steps.next();
    if (done) return value;
  }
}

export async function withPauses<Result>(steps: Steps<Result>): Promise<Result> {
  for (;;) {
    const { done, value } = steps.next();
    if (done) return value;
    const paused = pause();
    if (paused) await paused;
  }
}
