import { NODE } from '../kube/kinds.ts';
import { type KubeObject, sameKind } from '../kube/object.ts';
import { nodeOutlineOf, outlineOf } from '../kube/outline.ts';
import { apiVersionOf, type KindInfo, type Query } from '../kube/query.ts';
import type { KubeApi } from './api.ts';
import { createListTurns } from './list-turns.ts';
import { collectionPath } from './paths.ts';

interface Page {
  metadata?: { continue?: string };
  items: KubeObject[] | null;
}

const PAGE_SIZE = 500;
/** A page is held whole while it is parsed, and a Node is 10 to 20 KB. */
const NODE_PAGE_SIZE = 200;
export const METADATA_ONLY = 'application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,application/json';

const takeTurn = createListTurns();

export async function listPages(api: KubeApi, kind: KindInfo, query: Query): Promise<KubeObject[]> {
  const { limit = Number.POSITIVE_INFINITY, where, signal } = query;
  const type = { apiVersion: apiVersionOf(kind), kind: kind.kind };
  const selectors = { labelSelector: selector(query.labels), fieldSelector: selector(query.fields) };
  const isWholeNode = sameKind(kind, NODE) && !query.metadataOnly;
  const pageSize = isWholeNode ? NODE_PAGE_SIZE : PAGE_SIZE;
  const kept = isWholeNode ? nodeOutlineOf : query.metadataOnly ? outlineOf : (item: KubeObject) => item;
  const objects: KubeObject[] = [];

  /** Gives the token for the next page. The page itself is not held while the list waits. */
  async function readPage(token?: string): Promise<string | undefined> {
    signal?.throwIfAborted();
    const page = await api.json<Page>(collectionPath(kind, query.namespace), {
      query: { ...selectors, limit: Math.min(pageSize, limit - objects.length), continue: token },
      accept: query.metadataOnly ? METADATA_ONLY : undefined,
    });
    // Items have no type, or that of PartialObjectMetadata. Spreading it twice also puts it first.
    const items = (page.items ?? []).map((item) => ({ ...type, ...item, ...type }));
    for (const item of items) if (where?.(item) ?? true) objects.push(kept(item));
    return objects.length < limit ? page.metadata?.continue : undefined;
  }

  let next = await readPage();
  // Scans of many large clusters would otherwise all advance at once, and none would end by its deadline.
  const turn = next && where ? await takeTurn() : undefined;
  try {
    for (; next; turn?.keep()) next = await readPage(next);
  } finally {
    turn?.end();
  }
  return objects.slice(0, limit);
}

function selector(terms: Record<string, string> = {}): string | undefined {
  const pairs = Object.entries(terms).map(([key, value]) => `${key}=${value.replace(/[\\,=]/g, '\\$&')}`);
  return pairs.join(',') || undefined;
}
