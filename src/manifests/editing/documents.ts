import { LRUCache } from 'lru-cache';
import { isMap, type KubeObject } from '../../kube/object.ts';
import { listAt, textAt } from '../../kube/path.ts';
import { Problem } from '../problem.ts';
import { bodyOf, isContent, splitBefore } from '../rows.ts';
import { plainValue } from '../scalars.ts';
import { parseYaml } from '../yaml.ts';

/** A place in a document. Unlike in a field's `Path`, a list's entry goes by its position. */
export type Address = readonly (string | number)[];

const withRepeatedKey = new WeakSet<object>();

/** Whether a document had the same key twice in one map. Helm takes the last, and stricter tools refuse it. */
export function repeatsKey(content: object): boolean {
  return withRepeatedKey.has(content);
}

/** The rows of each document, counted as YAML counts them: one that `---` starts may be empty. */
function rowsOfDocuments(text: string): string[][] {
  let hasEnded = false;
  const parts = splitBefore({ rows: bodyOf(text).split('\n'), firstLine: 1 }, (row) => {
    const starts = hasEnded || /^---(?!\S)/.test(row);
    hasEnded = /^\.\.\.(?!\S)/.test(row);
    return starts;
  });
  return parts.map(({ rows }) => rows).filter((rows) => rows.some((row) => isContent(row) && !row.startsWith('%')));
}

function read(rows: string[], aliased: { values: number }): unknown {
  let repeats = false;
  const onRepeatedKey = (): void => {
    repeats = true;
  };
  try {
    const content = parseYaml({ rows, firstLine: 1 }, { aliased, plainValue, onRepeatedKey }).value ?? null;
    if (repeats && isMap(content)) withRepeatedKey.add(content);
    return content;
  } catch (error) {
    if (error instanceof Problem) return undefined;
    throw error;
  }
}

const parsed = new LRUCache<string, unknown[]>({
  maxSize: 32_000_000,
  sizeCalculation: (_, text) => text.length + 1,
  memoMethod: (text) => {
    const aliased = { values: 0 };
    return rowsOfDocuments(text).map((rows) => read(rows, aliased));
  },
});

/** Each document's content as Helm and kubectl read it, or `undefined` for one that is not valid. */
export function documentsIn(text: string): unknown[] {
  // A text whose lines end in bare carriage returns could be read, but not rewritten.
  return /^[^\n\r]*\r(?!\n)/.test(text) ? [undefined] : parsed.memo(text);
}

/** Whatever follows `name:`. It rules out most files far sooner than parsing does. */
export function namesIn(text: string): string[] {
  return Array.from(text.matchAll(/\bname["']?\s*:\s*(?:&\S+ )?["']?([\w.:-]+)/g), ([, name = '']) => name);
}

function isObject(value: unknown): value is KubeObject {
  return Boolean(textAt(value, 'apiVersion') && textAt(value, 'kind') && textAt(value, 'metadata', 'name'));
}

/** The objects of a file, with those in a `List`. */
export function objectsIn(text: string): { object: KubeObject; document: number; address: Address }[] {
  return documentsIn(text).flatMap((content, document) => {
    if (isObject(content)) return [{ object: content, document, address: [] as Address }];
    return listAt(content, 'items').flatMap((object, index) =>
      isObject(object) ? { object, document, address: ['items', index] } : [],
    );
  });
}

export function get(root: unknown, address: Address): unknown {
  return address.reduce<unknown>(
    (value, key) =>
      value && typeof value === 'object' && Object.hasOwn(value, key) ? Reflect.get(value, key) : undefined,
    root,
  );
}

/** A copy with the value set, or removed when it is `undefined`. */
export function put(root: unknown, [key, ...rest]: Address, value: unknown): unknown {
  if (key === undefined) return value;
  const held = get(root, [key]);
  if (held === undefined && value === undefined) return root;
  const next = put(held, rest, value);
  if (Array.isArray(root)) return root.toSpliced(Number(key), 1, ...(next === undefined ? [] : [next]));
  const entries = Object.entries({ ...(isMap(root) ? root : {}), [key]: next });
  return Object.fromEntries(entries.filter(([, each]) => each !== undefined));
}

/** Every map, list and scalar below the root. */
export function nodesOf(root: unknown, above: Address = []): { address: Address; value: unknown }[] {
  const children = Array.isArray(root) ? [...root.entries()] : isMap(root) ? Object.entries(root) : [];
  return children.flatMap(([key, value]) => [{ address: [...above, key], value }, ...nodesOf(value, [...above, key])]);
}
