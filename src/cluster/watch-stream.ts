import type { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import type { KubeObject } from '../kube/object.ts';
import { numberAt, textAt } from '../kube/path.ts';
import type { KindInfo } from '../kube/query.ts';
import { ApiError } from './api-error.ts';
import { collectionPath } from './paths.ts';
import { parseLazily } from './watch-json.ts';
import { arriving, type Collection, objectOf } from './watch-list.ts';

export interface WatchEvent {
  type: 'ADDED' | 'MODIFIED' | 'DELETED';
  object: KubeObject;
}

export interface Batch {
  events: WatchEvent[];
  /** Where to resume once the events are stored. */
  version: string;
}

export interface WatchTiming {
  firstRetryMs: number;
  longestRetryMs: number;
  /** The server ends each watch after this long, or up to half as long again. */
  watchSeconds: number;
  /** A watch that outlives its server timeout by this much in silence is dead. */
  graceMs: number;
  /** A refusal to resume comes in a successful response. This much silence shows that none is coming, nor any backlog. */
  acceptedMs: number;
}

export const GONE = 410;
const NEWLINE = 0x0a;

/** Versions are opaque in principle. Those that are not numbers are never taken to be in any order. */
export function isOlder(a: string, b: string): boolean {
  return /^\d+$/.test(a) && /^\d+$/.test(b) && BigInt(a) < BigInt(b);
}

/** One watch request. It yields whatever has arrived together, and an empty batch once no more is waiting. */
export async function* batchesFrom(
  { api, kind, namespace, signal }: Collection,
  from: string,
  { watchSeconds, graceMs, acceptedMs }: WatchTiming,
): AsyncGenerator<Batch> {
  const timeoutSeconds = Math.floor(watchSeconds * (1 + Math.random() / 2));
  const query = { watch: true, resourceVersion: from, allowWatchBookmarks: true, timeoutSeconds };
  const body = await api.stream(collectionPath(kind, namespace), { query, signal });
  const reader = linesOf(body, timeoutSeconds * 1000 + graceMs);
  let version = from;
  try {
    for (;;) {
      const next = reader.next();
      if (!(await Promise.race([next, sleep(acceptedMs)]))) yield { events: [], version };
      const read = await next;
      if (read.done) break;
      const { failure, ...batch } = readEvents(read.value, kind, version);
      if (batch.version !== version || !failure) yield batch;
      if (failure) throw failure;
      version = batch.version;
    }
    yield { events: [], version };
  } finally {
    body.destroy();
  }
}

function readEvents(lines: string[], kind: KindInfo, from: string): Batch & { failure?: ApiError } {
  const batch: Batch = { events: [], version: from };
  for (const line of lines.filter(Boolean)) {
    const event = parseLazily(line, ({ object }) => object);
    // Resuming would meet the same line again, so only a list gets past it.
    if (!event) return { ...batch, failure: new ApiError('The watch sent something that is not JSON.', GONE) };
    const { type, object: item } = event;
    if (type === 'ERROR') {
      const message = textAt(item, 'message') ?? 'The watch failed.';
      const retryAfterSeconds = numberAt(item, 'details', 'retryAfterSeconds');
      return { ...batch, failure: new ApiError(message, numberAt(item, 'code') ?? 500, { retryAfterSeconds }) };
    }
    const version = textAt(item, 'metadata', 'resourceVersion');
    if (!version || version === batch.version || isOlder(version, batch.version)) continue;
    batch.version = version;
    const object = objectOf(item, kind);
    if (object && (type === 'ADDED' || type === 'MODIFIED' || type === 'DELETED')) batch.events.push({ type, object });
  }
  return batch;
}

/** readline would hand over a last line that was cut short, and would read ahead of a slow database without limit. */
async function* linesOf(body: Readable, idleMs: number): AsyncGenerator<string[]> {
  const rest: Buffer[] = [];
  for await (const chunk of arriving(body, idleMs, 'The watch went silent.')) {
    // Each line is decoded by itself, or whatever is kept of it would keep the whole chunk in memory.
    const lines = [];
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      const last = chunk.subarray(start, end);
      lines.push((rest.length > 0 ? Buffer.concat([...rest.splice(0), last]) : last).toString());
      start = end + 1;
    }
    if (start < chunk.length) rest.push(chunk.subarray(start));
    if (lines.length > 0) yield lines;
  }
}
