// Compares many paths with many others, in time that follows their number. Paths overlap when one is or holds the other.
import { type Path, stepId } from './path.ts';

type AtPath = { path: Path } | { change: { path: Path } };

/** One path in a tree of paths, with the first item that ends at it and the first that is at or below it. */
interface Branch {
  ending?: number;
  passing: number;
  below?: Map<string, Branch>;
}

function pathOf(item: AtPath): Path {
  return 'path' in item ? item.path : item.change.path;
}

function treeOf(items: readonly AtPath[]): Branch {
  const root: Branch = { passing: 0 };
  for (const [index, item] of items.entries()) {
    let branch = root;
    for (const id of pathOf(item).map(stepId)) {
      branch.below ??= new Map();
      const next = branch.below.get(id) ?? { passing: index };
      branch.below.set(id, next);
      branch = next;
    }
    branch.ending ??= index;
  }
  return root;
}

/** Gives a function that finds the first of the items to overlap its argument. */
export function overlapFinder<Item extends AtPath>(items: readonly Item[]): (other: AtPath) => Item | undefined {
  let root: Branch | undefined;
  return (other) => {
    root ??= treeOf(items);
    let branch: Branch | undefined = root;
    let first = items.length;
    for (const step of pathOf(other)) {
      first = Math.min(first, branch.ending ?? first);
      branch = branch.below?.get(stepId(step));
      if (!branch) return items[first];
    }
    return items[Math.min(first, branch.passing)];
  };
}

/** The items that overlap none of the others. */
export function apartFrom<Item extends AtPath>(items: readonly Item[], others: readonly AtPath[]): Item[] {
  const find = overlapFinder(others);
  return items.filter((item) => !find(item));
}

/** The items that lie inside no other, each path once. */
export function outermost<Item extends { path: Path }>(items: readonly Item[]): Item[] {
  const find = overlapFinder(items.toSorted((a, b) => a.path.length - b.path.length));
  return items.filter((item) => find(item) === item);
}
