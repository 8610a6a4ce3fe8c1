import pMap from 'p-map';
import type { Inspection } from '../diagnosis/evidence.ts';
import type { ClusterContext } from '../evidence/context.ts';
import { inspect } from '../evidence/inspect.ts';
import { createReader } from '../evidence/reader.ts';
import { ifUnreadable } from '../evidence/source.ts';
import { type KubeObject, type ObjectRef, refKey, refOf } from '../kube/object.ts';
import type { Query } from '../kube/query.ts';
import { compareRanks } from '../util/lists.ts';
import { listOf } from '../util/text.ts';

export const SLOW = 'That is taking too long. If the cluster is large, narrow the question with `-n`.';
export const PARALLEL_READS = 8;
/** Each waits for two or three round trips. */
const PARALLEL_OBJECTS = 32;

export interface ScanPlan {
  queries: Query[];
  /** From an object's metadata alone: the lowest is examined first, and one with no rank not at all. */
  rank(object: KubeObject): number[] | undefined;
  /** Examined whatever their metadata shows. */
  known?: ObjectRef[];
  most: number;
}

/** Lists metadata, and examines in full the objects that matter most. Gives notes on what it left out. */
export async function scanCluster(
  context: ClusterContext,
  { queries, rank, known = [], most }: ScanPlan,
  examine: (inspection: Inspection) => Promise<unknown>,
  signal: AbortSignal,
  reader = createReader(context),
): Promise<string[]> {
  const { source, namespaces } = context;
  const found = new Map(known.map((ref) => [refKey(ref), { ref, rank: [0] }]));
  const refused = new Set<string>();
  const unlessRefused = (kind: string) => ifUnreadable(() => void refused.add(kind));

  function note(object: KubeObject): false {
    const ranks = rank(object);
    if (ranks) found.set(refKey(refOf(object)), { ref: refOf(object), rank: ranks });
    return false;
  }

  async function list(query: Query): Promise<void> {
    for (const namespace of namespaces ?? [undefined])
      await source
        .list({ ...query, namespace, metadataOnly: true, where: note, signal })
        .catch(unlessRefused(query.kind));
  }

  async function read({ ref }: { ref: ObjectRef }): Promise<void> {
    const object = await source.get(ref).catch(unlessRefused(ref.kind));
    if (object) await examine(await inspect(object, context, { reader: reader.forOneObject() }));
  }

  await pMap(queries, list, { concurrency: PARALLEL_READS, signal });
  const ranked = [...found.values()].sort((a, b) => compareRanks(a.rank, b.rank));
  await pMap(ranked.slice(0, most), read, { concurrency: PARALLEL_OBJECTS, signal });
  const unread = [...new Set([...refused, ...reader.forbidden()])].sort();
  return [
    unread.length > 0 && `I may not read ${listOf(unread, 6)}, so I may have missed something.`,
    found.size > most && `Of ${found.size} objects, I examined the ${most} that matter most. Narrow it with \`-n\`.`,
  ].filter((note) => note !== false);
}
