import { parseLazily } from '../cluster/watch-json.ts';
import type { KubeObject, ObjectRef } from '../kube/object.ts';
import type { Redacted } from '../redaction/redacted.ts';
import { type Packed, savePacked, unpackList } from './chunks.ts';
import { IN_WATCH, type WatchKey } from './cursor.ts';
import type { LiveEdit } from './detect/live-edits.ts';
import { IS_OBJECT, OBJECT_ID, objectParameters } from './rows.ts';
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
  /** The redacted body, as JSON. */
  text: string;
  scales?: string;
}

interface ObjectState {
  liveEdits?: Packed;
  deletedAt?: number;
  /** Spares the search for the object's row. */
  knownId?: number;
}

interface ObjectRow {
  id: number;
  body: string;
  standing: string;
  scales: string | null;
  deleted_at: number | null;
}

const LOAD = `SELECT id, body, standing, scales, deleted_at FROM objects JOIN bodies ON object_id = id WHERE ${IS_OBJECT}`;

export function loadObject(sql: Sql, cluster: string, ref: ObjectRef): StoredObject | undefined {
  const row = sql.get<ObjectRow>(LOAD, objectParameters(cluster, ref));
  if (!row) return undefined;
  const exists = row.deleted_at === null;
  return {
    id: row.id,
    exists,
    matches: ({ text, scales = null }) => exists && scales === row.scales && text === row.body,
    body: () => parseLazily(row.body) ?? JSON.parse(row.body),
    liveEdits: () => unpackList<LiveEdit>(sql, row.standing),
  };
}

const ADD_OBJECT = `INSERT INTO objects (cluster, api_group, kind, namespace, name, created_at, deleted_at, scales)
  VALUES (@cluster, @group, @kind, @namespace, @name, @createdAt, @deletedAt, @scales) ON CONFLICT DO NOTHING`;
const UPDATE_OBJECT =
  'UPDATE objects SET created_at = @createdAt, deleted_at = @deletedAt, scales = @scales WHERE id = @id';

/** Gives the object's id. */
export function saveObject(sql: Sql, cluster: string, snapshot: ObjectSnapshot, state: ObjectState = {}): number {
  const { ref, createdAt, scales, version, text } = snapshot;
  const { liveEdits = '[]', deletedAt, knownId } = state;
  const { group, kind, namespace = '', name } = ref;
  const parameters = { cluster, group, kind, namespace, name, createdAt, deletedAt, scales };
  const added = knownId ? undefined : sql.run(ADD_OBJECT, parameters);
  const id = knownId ?? Number(added?.changes ? added.lastInsertRowid : sql.value(`SELECT ${OBJECT_ID}`, parameters));
  if (!added?.changes) sql.run(UPDATE_OBJECT, { id, createdAt, deletedAt, scales });
  sql.run(
    `INSERT INTO bodies VALUES (@id, @version, @liveEdits, @text)
     ON CONFLICT DO UPDATE SET version = excluded.version, standing = excluded.standing, body = excluded.body`,
    { id, version, liveEdits: savePacked(sql, id, liveEdits), text },
  );
  return id;
}

export function hasObjects(sql: Sql, key: WatchKey): boolean {
  return sql.get(`SELECT 1 FROM objects WHERE ${IN_WATCH}`, key) !== undefined;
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
