import { setTimeout as sleep } from 'node:timers/promises';
import type { Cluster } from '../cluster/fleet.ts';
import type { Config } from '../config/schema.ts';
import { messageOf } from '../util/errors.ts';
import { type RecorderOptions, type RecorderStatus, startRecorder } from './recorder.ts';
import { advanceExpiryClock, expireHistory } from './retention.ts';
import { enforceCap, isNearCap } from './size-cap.ts';
import { sqlOf } from './store.ts';
import { EMPTY_LOG, logLimits } from './write-ahead-log.ts';

interface RecordingStatus {
  /** The database is sound and can be written, and each cluster is synced or marked unreachable. */
  ready: boolean;
  /** Says that the database is damaged, and what to do. */
  damage?: string;
  clusters: RecorderStatus[];
}

export interface Recording {
  status(): RecordingStatus;
  stop(): Promise<void>;
}

type RecordingOptions = Omit<RecorderOptions, 'cluster'> & { fleet: Cluster[]; config: Config };

const EXPIRE_EVERY_MS = 5 * 60_000;
const MEASURE_EVERY_MS = 200;
/** After a failure, or where the cap cannot be met. */
const RETRY_MS = 10_000;

/** Records every cluster into one store, and keeps the store within its limits. */
export function startRecording({ fleet, ...options }: RecordingOptions): Recording {
  const { store, config, log } = options;
  const { days, maxMegabytes } = config.retention;
  const sql = sqlOf(store);
  sql.exec(logLimits(maxMegabytes));
  const clusters = fleet.map(({ info }) => info.name);
  const damage = sql.findDamage();
  if (damage) log.error({ reason: damage }, 'The database is damaged');
  const recorders = fleet.map((cluster) => startRecorder({ ...options, cluster }));
  const stopping = new AbortController();
  const { signal } = stopping;

  async function keepWithinLimits(): Promise<void> {
    let now: number | undefined;
    let expiredAt = performance.now();
    let didFit = true;
    while (!signal.aborted) {
      let wait = RETRY_MS;
      try {
        const ranMs = performance.now() - expiredAt;
        if (now === undefined || ranMs >= EXPIRE_EVERY_MS) {
          now = advanceExpiryClock(sql, ranMs, Math.max(0, ...fleet.map(({ api }) => api.lastAnsweredAt() ?? 0)));
          expiredAt += ranMs;
          await expireHistory(sql, { now, days, clusters }, signal);
          sql.exec(EMPTY_LOG);
        }
        const fits = !isNearCap(sql, maxMegabytes) || (await enforceCap(sql, maxMegabytes, now, signal));
        if (didFit && !fits) log.warn(config.retention, 'The watched objects do not fit; raise retention.maxMegabytes');
        didFit = fits;
        if (fits) wait = MEASURE_EVERY_MS;
      } catch (error) {
        if (!signal.aborted) log.warn({ reason: messageOf(error) }, 'Cannot remove old history');
      }
      await sleep(wait, undefined, { signal }).catch(() => {});
    }
  }
  const upkeep = keepWithinLimits();

  return {
    status() {
      const clusters = recorders.map((recorder) => recorder.status());
      const isWorking = clusters.every(({ state }) => state === 'synced' || state === 'unreachable');
      return { ready: isWorking && !sql.damage, damage: sql.damage, clusters };
    },
    async stop() {
      stopping.abort();
      await Promise.all([upkeep, ...recorders.map((recorder) => recorder.stop())]);
    },
  };
}
