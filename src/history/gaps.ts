import type { Gap } from '../diagnosis/evidence.ts';
import type { ObjectRef } from '../kube/object.ts';
import { iso, MINUTE_MS } from '../util/time.ts';
import type { ClusterGap, HistoryFilter, Period } from './records.ts';
import { AT_MOST, IN_CLUSTERS, IN_NAMESPACES, IS_KIND, objectParameters, scopeParameters } from './rows.ts';
import type { Sql } from './sql.ts';

/** A live watch moves its cursor about once a minute, even when nothing changes. */
const STALE_MS = 3 * MINUTE_MS;

/** A gap is stored once it is certain. Until then it is a cursor that has a problem or has stopped moving. */
const OPEN_GAPS = `
  SELECT cluster, kind, seen_at AS began_at, NULL AS ended_at, coalesce(problem, 'the recorder is not running') AS reason
  FROM cursors WHERE (problem IS NOT NULL OR seen_at < @now - ${STALE_MS})`;
const CLOSED_GAPS = 'SELECT cluster, kind, began_at, ended_at, reason FROM gaps';

interface GapRow {
  cluster: string;
  kind: string;
  began_at: number;
  ended_at: number | null;
  reason: string;
}

/** Oldest first. One outage hits every kind, so a cluster's overlapping gaps are joined. */
export function gapsIn(sql: Sql, { from, to }: Period, scope: HistoryFilter): ClusterGap[] {
  const inScope = `${IN_CLUSTERS} AND (namespace = '' OR ${IN_NAMESPACES})`;
  const rows = sql.all<GapRow>(
    `${CLOSED_GAPS} WHERE ended_at > @from AND began_at < @to AND ${inScope}
     UNION ALL ${OPEN_GAPS} AND seen_at < @to AND ${inScope} ORDER BY began_at`,
    { ...scopeParameters(scope), from: from.getTime(), to: to.getTime(), now: Date.now() },
  );
  const joined: (GapRow & { kinds: Set<string> })[] = [];
  for (const row of rows) {
    // An open gap takes in no closed one: a kind that is always refused would hide every outage.
    const same = joined.findLast(({ cluster, ended_at, reason }) => {
      if (cluster !== row.cluster) return false;
      if (row.ended_at === null) return ended_at === null && reason === row.reason;
      return ended_at !== null && ended_at >= row.began_at;
    });
    if (!same) joined.push({ ...row, kinds: new Set([row.kind]) });
    else if (same.ended_at && row.ended_at) same.ended_at = Math.max(same.ended_at, row.ended_at);
    same?.kinds.add(row.kind);
  }
  return joined.map((gap) => ({ ...gapFrom(gap), cluster: gap.cluster, kinds: [...gap.kinds].sort() }));
}

/** The latest gaps in which a change to this object could have been missed, newest first. */
export function gapsOf(sql: Sql, cluster: string, ref: ObjectRef, most: number): Gap[] {
  const covers = "namespace IN ('', @namespace)";
  const parameters = { ...objectParameters(cluster, ref), most, now: Date.now() };
  const open = sql.all<GapRow>(`${OPEN_GAPS} AND ${covers} AND ${IS_KIND} ORDER BY seen_at LIMIT 1`, parameters);
  const closed = sql.all<GapRow>(
    `${CLOSED_GAPS} WHERE ${IS_KIND} AND ${covers} ORDER BY ended_at DESC ${AT_MOST}`,
    parameters,
  );
  return [...open, ...closed].map(gapFrom);
}

function gapFrom({ began_at, ended_at, reason }: GapRow): Gap {
  return { from: iso(began_at), to: ended_at === null ? undefined : iso(ended_at), reason };
}
