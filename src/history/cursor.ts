import type { KindRef } from '../kube/object.ts';
import { IS_KIND } from './rows.ts';
import type { Sql } from './sql.ts';

/** One watch. An empty namespace means all of them. */
export interface WatchKey extends KindRef {
  cluster: string;
  namespace: string;
}

const IS_WATCH = `${IS_KIND} AND namespace = @namespace`;
export const IN_WATCH = `${IS_KIND} AND (@namespace = '' OR namespace = @namespace)`;

/** Where a watch has got to. Call its writes inside the transaction that stores what they stand for. */
export interface Cursor {
  /** Absent when only a list can bring the store up to date. */
  resumeFrom(): string | undefined;
  /** Only one that `isCurrent` vouches for the time up to now. Events may be a backlog, with more to come. */
  moveTo(version: string, isCurrent?: boolean): void;
  /** The first problem since the cursor last moved is kept, since it is the cause of any gap. */
  blame(problem: string): void;
  /** Forgets the resourceVersion, so that the watch has to list again. */
  lose(problem: string): void;
  /** Like `lose`, but this reason replaces any earlier problem. */
  restart(reason: string): void;
  clusterUid(): string | undefined;
  setClusterUid(uid: string): void;
  /** Ends a list. After any but the first, the time since the cursor last moved becomes a gap. */
  listed(version: string): void;
}

/** `form` names how bodies are written. Bodies of another form cannot be compared with new ones. */
export function cursorOf(sql: Sql, key: WatchKey, form: string): Cursor {
  function update(assignments: string, values: object): void {
    const parameters = { ...key, ...values, form, now: Date.now() };
    const columns = 'cluster, api_group, kind, namespace, seen_at';
    sql.run(
      `INSERT OR IGNORE INTO cursors (${columns}) VALUES (@cluster, @group, @kind, @namespace, @now)`,
      parameters,
    );
    sql.run(`UPDATE cursors SET ${assignments} WHERE ${IS_WATCH}`, parameters);
  }

  const moved = 'version = @version, problem = NULL';
  const current = `${moved}, seen_at = @now`;
  const blamed = 'problem = coalesce(problem, @problem)';
  return {
    resumeFrom: () => sql.value(`SELECT version FROM cursors WHERE ${IS_WATCH} AND form = @form`, { ...key, form }),
    moveTo: (version, isCurrent = true) => update(isCurrent ? current : moved, { version }),
    blame: (problem) => update(blamed, { problem }),
    lose: (problem) => update(`version = NULL, ${blamed}`, { problem }),
    restart: (reason) => update('version = NULL, problem = @reason', { reason }),
    clusterUid: () => sql.value(`SELECT cluster_uid FROM cursors WHERE ${IS_WATCH}`, key),
    setClusterUid: (uid) => update('cluster_uid = @uid', { uid }),
    listed(version) {
      sql.run(
        `INSERT INTO gaps (cluster, api_group, kind, namespace, began_at, ended_at, reason)
         SELECT cluster, api_group, kind, namespace, min(seen_at, @now), @now, coalesce(problem, 'the recorder was restarted with other settings')
         FROM cursors WHERE ${IS_WATCH} AND form IS NOT NULL`,
        { ...key, now: Date.now() },
      );
      const first = 'first_listed_at = coalesce(first_listed_at, @now)';
      update(`${current}, ${first}, form = @form`, { version });
    },
  };
}

interface StoredCursor extends WatchKey {
  seenAt: number;
}

/** Drops the cursors and bodies of watches that have been given up. Their history stays until it is old. */
export function forgetWatches(sql: Sql, isGivenUp: (cursor: StoredCursor) => boolean): void {
  const stored = 'SELECT cluster, api_group AS "group", kind, namespace, seen_at AS seenAt FROM cursors';
  for (const key of sql.all<StoredCursor>(stored).filter(isGivenUp)) {
    sql.transaction(() => {
      sql.run(`DELETE FROM bodies WHERE object_id IN (SELECT id FROM objects WHERE ${IN_WATCH})`, key);
      sql.run(`UPDATE objects SET deleted_at = @seenAt WHERE ${IN_WATCH} AND deleted_at IS NULL`, key);
      sql.run(`DELETE FROM cursors WHERE ${IS_WATCH}`, key);
    });
  }
}

export function countGaps(sql: Sql, cluster: string): number {
  return sql.value('SELECT count(*) FROM gaps WHERE cluster = @cluster', { cluster }) ?? 0;
}
