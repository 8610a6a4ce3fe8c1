import type { Path } from '../kube/path.ts';
import { iso } from '../util/time.ts';
import type { Action, HistoryFilter, Located, Origin, Period } from './records.ts';
import { AT_MOST, IN_SCOPE, LOCATION, type LocationRow, locationFrom, scopeParameters } from './rows.ts';
import type { Sql } from './sql.ts';

/** A write with the names of its first fields, and none of their values. */
export interface RecentWrite extends Located, Origin {
  at: string;
  action: Action;
  writer?: string;
  undid?: 'reverted' | 'replaced';
  paths: Path[];
  /** A controller's writes to one object are counted, and the rest describes the latest. */
  count: number;
}

export interface RecentWrites {
  /** Newest first. */
  writes: RecentWrite[];
  /** How many objects the scope has had. */
  objects: number;
  /** The latest change that has been removed. */
  droppedAt: number | null;
}

type Row = LocationRow & Pick<RecentWrite, 'action' | 'count'> & { made_at: number; paths: string; known: string };

/** One release's writes that are no further apart than this are taken for one deploy. */
export const DEPLOY_MS = 60_000;

const MAX_PATHS = 20;
const LATEST = `SELECT max(c.id) AS latest, count(*) AS count
  FROM changes c INDEXED BY changes_by_time CROSS JOIN objects o ON o.id = c.object_id
  WHERE made_at >= @from AND ${IN_SCOPE}
  GROUP BY iif(made_by = 'controller', json_array(object_id, writer, undid), c.id)
  ORDER BY max(made_at) DESC, latest DESC ${AT_MOST}`;
const WRITES = `SELECT ${LOCATION}, made_at, action, g.count,
    json_patch('{}', json_object('writer', writer, 'madeBy', made_by, 'tool', tool, 'release', release_key, 'undid', undid)) AS known,
    (SELECT json_group_array(value -> 'path') FROM json_each(c.fields) WHERE key < ${MAX_PATHS}) AS paths
  FROM (${LATEST}) g CROSS JOIN changes c ON c.id = g.latest CROSS JOIN objects o ON o.id = c.object_id
  ORDER BY made_at DESC, c.id DESC`;

export function recentWrites(sql: Sql, since: Period['from'], scope: HistoryFilter, most: number): RecentWrites {
  // The server's times count whole seconds.
  const parameters = { ...scopeParameters(scope), from: Math.floor(since.getTime() / 1000) * 1000, most };
  const writes = sql.map(WRITES, parameters, (row: Row): RecentWrite => {
    const { action, count, made_at, paths, known } = row;
    return { ...locationFrom(row), ...JSON.parse(known), at: iso(made_at), action, count, paths: JSON.parse(paths) };
  });
  const totals = `SELECT count(*) AS objects, max(change_dropped_at) AS droppedAt FROM objects WHERE ${IN_SCOPE}`;
  return { writes, ...(sql.get(totals, parameters) as Omit<RecentWrites, 'writes'>) };
}
