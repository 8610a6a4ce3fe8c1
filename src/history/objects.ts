import type { KubeObject, ObjectRef } from '../kube/object.ts';
import type { Redacted } from '../redaction/redacted.ts';
import { packList, unpackList } from './chunks.ts';
import { IN_WATCH, type WatchKey } from './cursor.ts';
import type { LiveEdit } from './detect/live-edits.ts';
import { IS_OBJECT, objectParameters } from './rows.ts';
import type { Sql } from './sql.ts';

/** An object as it was last seen. Most events change nothing, so its JSON is parsed only on request. */
export interface StoredObject {
  id: number;
  exists: boolean;
  /** Whether saving this snapshot would change nothing. */
  matches(snapshot: ObjectSnapshot): boolean;
  body(): Redacted<KubeObject>;
  liveEdits(): Redacted<LiveEdit>[];
}

export interface ObjectSnapshot {
  ref: ObjectRef;
  version: string;
  createdAt: number;
  body: Redacted<KubeObject>;
  /** The body as JSON. */
  text: string;
  liveEdits?: Redacted<LiveEdit>[];
  deletedAt?: number;
  scales?: string;
}

interface ObjectRow {
  id: number;
  body: string;
  standing: string;
  scales: string | null;
  deleted_at: number | null;
}

export function loadObject(sql: Sql, cluster: string, ref: ObjectRef): StoredObject | undefined {
  const row = sql.get<ObjectRow>(
    `SELECT id, body, standing, scales, deleted_at FROM objects JOIN bodies ON object_id = id WHERE ${IS_OBJECT}`,
    objectParameters(cluster, ref),
  );
  if (!row) return undefined;
  const exists = row.deleted_at === null;
  return {
    id: row.id,
    exists,
    matches: ({ text, scales = null }) => exists && scales === row.scales && text === row.body,
    body: () => JSON.parse(row.body),
    liveEdits: () => unpackList<LiveEdit>(sql, row.standing),
  };
}

/** Gives the object's id. */
export function saveObject(sql: Sql, cluster: string, snapshot: ObjectSnapshot): number {
  const { ref, createdAt, deletedAt, scales, version, liveEdits = [], text } = snapshot;
  const parameters = { ...objectParameters(cluster, ref), createdAt, deletedAt, scales };
  sql.run(
    `INSERT INTO objects (cluster, api_group, kind, namespace, name, created_at, deleted_at, scales)
     VALUES (@cluster, @group, @kind, @namespace, @name, @createdAt, @deletedAt, @scales)
     ON CONFLICT DO UPDATE SET created_at = @createdAt, deleted_at = @deletedAt, scales = @scales`,
    parameters,
  );
  // RETURNING takes longer than this.
  const id = sql.value(`SELECT id FROM objects WHERE ${IS_OBJECT}`, parameters) as number;
  sql.run(
    `INSERT INTO bodies VALUES (@id, @version, @liveEdits, @text)
     ON CONFLICT DO UPDATE SET version = excluded.version, standing = excluded.standing, body = excluded.body`,
    { id, version, liveEdits: packList(sql, id, liveEdits), text },
  );
  return id;
}

/** Marks as deleted what a complete list did not hold, and gives the ids. */
export function dropUnlisted(sql: Sql, key: WatchKey, listed: number[]): number[] {
  const parameters = { ...key, listed: JSON.stringify(listed), now: Date.now() };
  const unlisted = `${IN_WATCH} AND deleted_at IS NULL AND id NOT IN (SELECT value FROM json_each(@listed))`;
  sql.run(`DELETE FROM bodies WHERE object_id IN (SELECT id FROM objects WHERE ${unlisted})`, parameters);
  const marked = `UPDATE objects SET deleted_at = @now WHERE ${unlisted} RETURNING id`;
  return sql.map(marked, parameters, ({ id }: ObjectRow) => id);
}

/** The scalers in an object's namespace that name it as their target. */
export function storedScalers(sql: Sql, cluster: string, ref: ObjectRef): KubeObject[] {
  return sql.map(
    `SELECT body FROM objects INDEXED BY scalers CROSS JOIN bodies ON object_id = id
     WHERE cluster = @cluster AND namespace = @namespace AND scales = @name AND deleted_at IS NULL`,
    objectParameters(cluster, ref),
    ({ body }: ObjectRow) => JSON.parse(body),
  );
}
