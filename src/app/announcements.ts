// All that the bot says unasked. Each job reads what it has to do from the database, so a restart loses none of it.

import { randomUUID } from 'node:crypto';
import type { Config } from '../config/schema.ts';
import type { ClusterContext } from '../evidence/context.ts';
import type { AlertState, AlertTotals, Mute } from '../history/alerts.ts';
import type { Post } from '../history/outbox.ts';
import type { HistoryFilter } from '../history/records.ts';
import type { Store } from '../history/store.ts';
import type { ObjectRef } from '../kube/object.ts';
import { UserError } from '../util/errors.ts';
import type { Log } from '../util/log.ts';
import { code } from '../util/text.ts';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../util/time.ts';
import { adviseNext } from './alerts/advice.ts';
import { watchFixes } from './alerts/fixes.ts';
import { type AlertChannel, followEvents } from './alerts/follow.ts';
import { type Digest, isQuiet } from './digest/digest.ts';
import { narrow } from './digest/filter.ts';
import { liveEditsIn } from './digest/live.ts';
import { type DigestQuestion, readDigest } from './digest/read.ts';
import { isDue, runIfDue } from './digest/schedule.ts';
import { type Job, PROMPTLY_MS } from './jobs.ts';

export type Announcement =
  | { type: 'alert'; state: AlertState; mute?: Mute }
  | { type: 'summary' | 'deploy'; worst: AlertState[]; totals: AlertTotals }
  | { type: 'held'; state: AlertState; refs: ObjectRef[]; heldMs: number }
  | { type: 'digest'; digest: Digest; name?: string; scope: HistoryFilter };

/** Queues a post, or an edit of one. Call it in the transaction that stores the reason for it. */
export type Announce = (post: Post, announcement: Announcement) => void;

export interface Announcer {
  config: Config;
  store: Store;
  contexts: ClusterContext[];
  log: Log;
  announce: Announce;
  limitsOf(channel: string): Promise<HistoryFilter>;
  /** Whether the recorder has caught up. A digest made before that would report a gap that is about to close. */
  isReady(): boolean;
}

const LONGEST_START_MS = 2 * MINUTE_MS;
const ALERTS_KEPT_MS = 7 * DAY_MS;

export function announcingJobs(announcer: Announcer): Job[] {
  const { config, store } = announcer;
  function tidy(): void {
    const before = Date.now() - Math.min(ALERTS_KEPT_MS, config.retention.days * DAY_MS);
    store.alerts.forget(before);
    store.outbox.forget(before);
  }
  return [
    ...config.digests.map((digest) => digestJob(digest, announcer)),
    ...(config.alertChannel ? alertJobs(config.alertChannel, announcer) : []),
    { name: 'tidy', everyMs: HOUR_MS, run: tidy },
  ];
}

function digestJob(entry: Config['digests'][number], announcer: Announcer): Job {
  const { store, config, contexts, announce, limitsOf, isReady } = announcer;
  const { name, channel, cron, timezone = config.timezone } = entry;
  const schedule = { name: name ?? channel, cron, timezone };
  const source = { store, rules: contexts[0]?.rules ?? [], config };
  const started = performance.now();

  /** While Slack has not taken the last digest, the period grows, so that no pile of them builds up. */
  function mayEnd(post: string | null): boolean {
    return !(post && store.outbox.isUnposted(post)) && (isReady() || performance.now() - started > LONGEST_START_MS);
  }

  async function run(): Promise<void> {
    const scope = narrow(entry, await limitsOf(channel));
    if (scope.clusters?.length === 0 || scope.namespaces?.length === 0) {
      throw new UserError(
        `The limits of ${code(channel)} leave out all that this digest covers. Widen them under \`channels\`, or choose another channel.`,
      );
    }
    if (!isDue(store, schedule, mayEnd)) return;
    const live = await liveEditsIn(contexts, config, scope);
    function publish(question: DigestQuestion): string | undefined {
      const digest = { ...readDigest(source, { ...question, scope }), live };
      if (isQuiet(digest)) return undefined;
      const key = `digest:${randomUUID()}`;
      announce({ key, channel }, { type: 'digest', digest, name, scope });
      return key;
    }
    runIfDue(store, schedule, { publish, mayEnd });
  }
  return { name: `digest ${schedule.name}`, everyMs: 250, run };
}

function alertJobs(channel: string, announcer: Announcer): Job[] {
  function job(name: string, everyMs: number, run: (alerts: AlertChannel) => unknown): Job {
    return {
      name,
      everyMs,
      run: async () => run({ ...announcer, channel, limits: await announcer.limitsOf(channel) }),
    };
  }
  return [
    job('alerts', PROMPTLY_MS, followEvents),
    job('advice', PROMPTLY_MS, adviseNext),
    job('fixes', 10_000, watchFixes),
  ];
}
