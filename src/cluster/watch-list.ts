import type { Readable } from 'node:stream';
import { isMap, type KubeObject } from '../kube/object.ts';
import { textAt } from '../kube/path.ts';
import { apiVersionOf, type KindInfo } from '../kube/query.ts';
import type { KubeApi, ReadOptions } from './api.ts';
import { ApiError } from './api-error.ts';
import { createListTurns } from './list-turns.ts';
import { collectionPath } from './paths.ts';
import { notAList, pageParser } from './watch-page.ts';

export interface Collection {
  api: KubeApi;
  kind: KindInfo;
  /** Left out: all. */
  namespace?: string;
  signal: AbortSignal;
}

/** The API server ends a request after a minute, so a page of large objects has fewer of them. */
const PAGE_BYTES = 2 ** 22;
const FIRST_PAGE = 4;
const LARGEST_PAGE = 500;
const SILENCE_MS = 60_000;

const takeTurn = createListTurns();

/** One malformed object must not stop the others. */
export function objectOf(item: unknown, kind: KindInfo): KubeObject | undefined {
  if (!isMap(item) || !textAt(item, 'metadata', 'name') || !textAt(item, 'metadata', 'resourceVersion'))
    return undefined;
  return Object.assign(item, { apiVersion: apiVersionOf(kind), kind: kind.kind }) as KubeObject;
}

/** Lists the collection as it is now, or as it was at one version. Gives the version from which to watch. */
export async function listInPages(
  { api, kind, namespace, signal }: Collection,
  exactly: string | undefined,
  onObjects: (objects: KubeObject[]) => Promise<void>,
): Promise<string> {
  function request(query: ReadOptions['query']): Promise<Readable> {
    const response = api.stream(collectionPath(kind, namespace), { query, signal });
    // Whatever goes wrong while the page waits is met when it is read.
    response.then((body) => body.on('error', () => {})).catch(() => {});
    return response;
  }

  let response = request({ limit: FIRST_PAGE, resourceVersion: exactly, resourceVersionMatch: exactly && 'Exact' });
  // A cluster that does not answer takes no turn.
  await response;
  const turn = await takeTurn();
  let [count, bytes] = [0, 0];
  /** The server makes the next page while this one is stored. A custom kind's token comes after its items. */
  function askForNext(outline: unknown): boolean {
    const token = textAt(outline, 'metadata', 'continue');
    const limit = Math.min(Math.ceil((count * PAGE_BYTES) / bytes), LARGEST_PAGE) || FIRST_PAGE;
    if (token) response = request({ limit, continue: token });
    return Boolean(token);
  }
  try {
    for (;;) {
      const page = pageParser();
      let hasNext = false;
      for await (const chunk of arriving(await response, SILENCE_MS, 'A list stopped halfway.')) {
        signal.throwIfAborted();
        turn.keep();
        const items = page.itemsIn(chunk);
        [count, bytes] = [count + items.length, bytes + chunk.length];
        hasNext ||= askForNext(page.outline());
        await onObjects(items.flatMap((item) => objectOf(item, kind) ?? []));
      }
      const version = textAt(page.outline(true), 'metadata', 'resourceVersion') || notAList();
      if (!hasNext && !askForNext(page.outline(true))) return version;
    }
  } finally {
    turn.end();
    response.then((body) => body.destroy()).catch(() => {});
  }
}

/** A response as it arrives. The time that the reader takes does not count as silence. */
export async function* arriving(body: Readable, silenceMs: number, complaint: string): AsyncGenerator<Buffer> {
  const deadline = (): NodeJS.Timeout => setTimeout(() => body.destroy(new ApiError(complaint, 0)), silenceMs);
  let silence = deadline();
  try {
    for await (const chunk of body) {
      clearTimeout(silence);
      yield chunk;
      silence = deadline();
    }
  } finally {
    clearTimeout(silence);
  }
}
