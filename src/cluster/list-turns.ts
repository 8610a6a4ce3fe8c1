import pLimit from 'p-limit';

const LISTS_AT_ONCE = 3;
const PATIENCE_MS = 1000;

export interface ListTurn {
  /** Call it whenever data arrives. A list that stalls loses its turn, and goes on without one. */
  keep(): void;
  end(): void;
}

/** Lets a few long lists run at once, across all clusters, so that memory does not grow with the fleet. */
export function createListTurns(): () => Promise<ListTurn> {
  const inTurn = pLimit(LISTS_AT_ONCE);
  return async () => {
    const release = await new Promise<() => void>((start) => inTurn(() => new Promise<void>((end) => start(end))));
    const patience = setTimeout(release, PATIENCE_MS);
    return {
      keep: () => void patience.refresh(),
      end() {
        clearTimeout(patience);
        release();
      },
    };
  };
}
