import { DEPLOY_MS, type RecentWrite } from '../history/recent-writes.ts';
import type { ClusterGap, HistoryFilter, Located, Origin } from '../history/records.ts';
import type { Store } from '../history/store.ts';
import { refKey } from '../kube/object.ts';
import { formatPath } from '../kube/path.ts';
import { HOUR_MS } from '../util/time.ts';
import { periodEndingNow } from './digest/read.ts';

/** One deploy, one hand edit, or all that one controller did to one object. */
export interface ChangeEntry extends Pick<Origin, 'tool'> {
  type: NonNullable<Origin['madeBy']> | 'change';
  at: string;
  cluster: string;
  writer?: string;
  writes: (Pick<RecentWrite, 'action' | 'undid' | 'count'> & Pick<Located, 'object'> & { fields: string[] })[];
}

/** What `history -o json` prints with no object. It names fields and holds none of their values. */
export interface Changes {
  from: string;
  to: string;
  /** Newest first. */
  entries: ChangeEntry[];
  gaps: ClusterGap[];
  notes: string[];
}

const MAX_WRITES = 2000;

/** The recorded deploys, hand edits and other writes of a period that ends now. */
export function recentChanges(store: Store, scope: HistoryFilter, sinceMs = HOUR_MS): Changes {
  const period = periodEndingNow(sinceMs);
  const { writes, objects, droppedAt } = store.recentWrites(period.from, scope, MAX_WRITES);
  const since = new Date(Math.max(store.digests.recordingBegan(), droppedAt ?? 0));
  const notes = [
    objects === 0 &&
      'No object here has been recorded. Check the name, and `watch` in the config of `addon-why serve`.',
    since > period.from && `History is complete only from ${since.toISOString()}.`,
    writes.length === MAX_WRITES &&
      `Only the latest ${MAX_WRITES} writes are shown. Narrow it with \`-n\` or \`--since\`.`,
  ];
  return {
    from: period.from.toISOString(),
    to: period.to.toISOString(),
    entries: entriesOf(writes),
    gaps: store.gaps(period, scope),
    notes: notes.filter((note) => note !== false),
  };
}

function entriesOf(writes: RecentWrite[]): ChangeEntry[] {
  const entries: ChangeEntry[] = [];
  const open = new Map<string, { entry: ChangeEntry; earliest: number; objects: Set<string> }>();
  for (const { cluster, object, at, action, writer, madeBy, tool, release, undid, paths, count } of writes) {
    const type = madeBy ?? 'change';
    const key = JSON.stringify([cluster, type, release ?? [object.namespace, writer, action]]);
    let run = open.get(key);
    // A deploy writes each object once, so a second write belongs to the deploy before.
    const isSameRun = run && run.earliest - Date.parse(at) <= DEPLOY_MS && !run.objects.has(refKey(object));
    if (!run || !isSameRun || type === 'hand' || type === 'controller') {
      run = { entry: { type, at, cluster, tool, writer, writes: [] }, earliest: 0, objects: new Set() };
      entries.push(run.entry);
    }
    run.entry.writes.push({ object, action, undid, count, fields: paths.map(formatPath) });
    run.objects.add(refKey(object));
    open.set(key, { ...run, earliest: Date.parse(at) });
  }
  return entries;
}
