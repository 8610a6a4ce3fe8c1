import { setMaxListeners } from 'node:events';
import { ApiError } from '../cluster/api-error.ts';
import type { Cluster } from '../cluster/fleet.ts';
import { backOff, WATCH_TIMING, watchCollection } from '../cluster/watch.ts';
import type { WatchTiming } from '../cluster/watch-stream.ts';
import type { Config } from '../config/schema.ts';
import { PROMPT_MS } from '../diagnosis/rollback.ts';
import type { Rule } from '../knowledge/rule.ts';
import { builtinKinds } from '../kube/builtin-kinds.ts';
import { refOf, sameKind } from '../kube/object.ts';
import type { KindInfo } from '../kube/query.ts';
import { findKind } from '../lookup/kinds.ts';
import { createMasker } from '../redaction/mask.ts';
import { messageOf } from '../util/errors.ts';
import type { Log } from '../util/log.ts';
import { countGaps, cursorOf, forgetWatches } from './cursor.ts';
import { withdrawExpired } from './findings.ts';
import { gapReason, type RecorderHealth, summarize, troubleOf, type WatchHealth } from './health.ts';
import { checkIdentity, clusterUidReader } from './identity.ts';
import { createJudge } from './judge.ts';
import type { StoredEvent } from './records.ts';
import type { SealKey } from './seal-key.ts';
import { createSink } from './sink.ts';
import { storageProblem } from './sql.ts';
import { type Store, sqlOf } from './store.ts';
import { watchedKinds } from './watched-kinds.ts';

export interface RecorderOptions {
  cluster: Cluster;
  store: Store;
  config: Pick<Config, 'watch' | 'unmaskedNamespaces'>;
  rules: Rule[];
  /** Left out: the masked values of hand edits are not kept. */
  sealKey?: SealKey;
  log: Log;
  /** Called after the commit. A crash can lose the call but not the event, which `store.eventsAfter` keeps. */
  onEvent?(event: StoredEvent): void;
  timing?: WatchTiming;
}

export interface RecorderStatus extends RecorderHealth {
  cluster: string;
  gaps: number;
}

export interface Recorder {
  status(): RecorderStatus;
  stop(): Promise<void>;
}

/** Raise it when `bodyOf` changes, so that stored bodies are listed again before any is compared. */
const BODY_FORM = 1;
const SWEEP_MS = 60_000;

export function startRecorder(options: RecorderOptions): Recorder {
  const { cluster, store, config, rules, log, onEvent, timing = WATCH_TIMING } = options;
  const sql = sqlOf(store);
  const { name } = cluster.info;
  const words = watchedKinds(config.watch);
  const masker = createMasker({ key: store.maskKey, unmaskedNamespaces: config.unmaskedNamespaces });
  const watches = new Map<string, WatchHealth>();
  const kinds = new Map<string, KindInfo | undefined>();
  const stopping = new AbortController();
  const { signal } = stopping;
  setMaxListeners(0, signal);
  // A recorder that is kept to some namespaces asks for nothing outside them.
  const identity = { name, uid: config.watch.namespaces ? undefined : clusterUidReader({ api: cluster.api, signal }) };

  /** Logs each problem once, and its end. */
  function report(watch: string, { state, reason }: Omit<WatchHealth, 'seenAt'>): void {
    const last = watches.get(watch);
    watches.set(watch, { state, reason, seenAt: last && state !== 'synced' ? last.seenAt : Date.now() });
    if (reason === last?.reason) return;
    if (state === 'failed') log.error({ cluster: name, watch, reason }, 'Cannot record');
    else if (reason) log.warn({ cluster: name, watch, reason }, 'Cannot watch');
    else log.info({ cluster: name, watch }, 'Recording again');
  }

  function watchIn(kind: KindInfo, namespace: string, watch: string): Promise<void> {
    const key = { cluster: name, group: kind.group, kind: kind.kind, namespace };
    const cursor = cursorOf(sql, key, JSON.stringify([BODY_FORM, kind.version, config.unmaskedNamespaces.toSorted()]));
    // The reason to give for a gap, should the server now refuse the stored resourceVersion.
    let gapCause = 'the recorder was not running';
    const sink = createSink({
      sql,
      key,
      cursor,
      masker,
      sealKey: options.sealKey,
      newJudge: () => createJudge(sql, { source: cluster.source, cluster: cluster.info, rules }),
      onCommit(events) {
        gapCause = 'the API server no longer held the changes since then';
        report(watch, { state: 'synced' });
        for (const event of events) onEvent?.(event);
      },
      onOddObject: (object, error) =>
        log.warn({ cluster: name, object: refOf(object), reason: troubleOf(error).reason }, 'Cannot judge an object'),
    });
    function fail(error: unknown): void {
      gapCause = gapReason(error);
      try {
        if (!storageProblem(error)) cursor.blame(gapCause);
        report(watch, troubleOf(error));
      } catch (storageError) {
        report(watch, troubleOf(storageError));
      }
    }
    const collection = { api: cluster.api, kind, namespace, signal };
    const expire = (): void => cursor.lose(gapCause);
    const checkCluster = (): Promise<void> => checkIdentity(sql, identity, collection, cursor, expire);
    return watchCollection(collection, { ...sink, resumeFrom: cursor.resumeFrom, expire, checkCluster, fail }, timing);
  }

  async function watchKind(word: string, isRetry: boolean): Promise<void> {
    const builtin = isRetry ? undefined : findKind(builtinKinds, word);
    const kind = builtin ?? findKind(await cluster.source.kinds(isRetry), word);
    const isTaken = kind && [...kinds].some(([other, taken]) => other !== word && taken && sameKind(taken, kind));
    kinds.set(word, isTaken ? undefined : kind);
    const namespaces = kind?.namespaced ? [...new Set(config.watch.namespaces ?? [''])] : [''];
    forgetWatches(sql, (stored) => {
      if (stored.cluster !== name) return false;
      if (kind && sameKind(stored, kind)) return !namespaces.includes(stored.namespace);
      return (
        !isRetry && kinds.size === words.length && ![...kinds.values()].some((each) => each && sameKind(each, stored))
      );
    });
    if (!kind)
      throw new ApiError(`Cluster \`${name}\` has no kind \`${word}\`. Install it, or correct \`watch\`.`, 404);
    if (!isRetry || isTaken || namespaces[0]) watches.delete(word);
    if (isTaken) return;
    await Promise.all(
      namespaces.map((namespace) => {
        const watch = namespace ? `${word} in ${namespace}` : word;
        if (!watches.has(watch)) report(watch, { state: 'syncing' });
        return watchIn(kind, namespace, watch);
      }),
    );
  }

  /** A watch ends only when its kind goes. It may come back, perhaps in another version. */
  async function keepWatching(word: string): Promise<void> {
    report(word, { state: 'syncing' });
    for (let round = 0; !signal.aborted; round++) {
      await watchKind(word, round > 0).catch((error: unknown) => signal.aborted || report(word, troubleOf(error)));
      await backOff(round, undefined, { ...timing, longestRetryMs: 6 * timing.longestRetryMs }, signal);
    }
  }

  const sweeper = setInterval(() => {
    // While a watch is behind, an edit that seems to stand may be long gone.
    if (summarize(watches).state !== 'synced') return;
    try {
      for (const event of sql.transaction(() => withdrawExpired(sql, name, Date.now() - PROMPT_MS))) onEvent?.(event);
    } catch (error) {
      log.warn({ cluster: name, reason: messageOf(error) }, 'Cannot close old doomed edits');
    }
  }, SWEEP_MS);
  const running = Promise.all(words.map(keepWatching));

  return {
    status: () => ({
      cluster: name,
      ...summarize(watches),
      gaps: sql.damage ? 0 : countGaps(sql, name),
    }),
    async stop() {
      clearInterval(sweeper);
      stopping.abort();
      await running;
    },
  };
}
