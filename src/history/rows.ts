import type { RecordedField } from '../diagnosis/evidence.ts';
import type { ObjectRef } from '../kube/object.ts';
import { iso } from '../util/time.ts';
import { abridgeField } from './excerpts.ts';
import type { DoomedEdit, HistoryFilter, Located, StoredRevert, SupersededEdit } from './records.ts';

// SQL fragments that several queries share, and the rows that they give. `o` is always `objects`.

export const IS_KIND = 'cluster = @cluster AND api_group = @group AND kind = @kind';
export const IS_OBJECT = `${IS_KIND} AND namespace = @namespace AND name = @name`;
export const OBJECT_ID = `(SELECT id FROM objects WHERE ${IS_OBJECT})`;
export const IN_CLUSTERS = '(@clusters IS NULL OR cluster IN (SELECT value FROM json_each(@clusters)))';
export const IN_NAMESPACES = '(@namespaces IS NULL OR namespace IN (SELECT value FROM json_each(@namespaces)))';
export const IN_SCOPE = `${IN_CLUSTERS} AND ${IN_NAMESPACES}`;
export const LOCATION = 'o.cluster, o.api_group, o.kind, o.namespace, o.name';
export const REVERTS = `SELECT r.*, ${LOCATION} FROM reverts r JOIN objects o ON o.id = r.object_id`;
export const SUPERSEDED = `SELECT r.*, ${LOCATION} FROM superseded r JOIN objects o ON o.id = r.object_id`;
export const DOOMED = `SELECT d.*, ${LOCATION} FROM doomed d CROSS JOIN objects o ON o.id = d.object_id`;
/** Without the `+`, SQLite compiles the statement again each time that its limit is bound. */
export const AT_MOST = 'LIMIT +@most';

/** How many of an object's reverts an answer reads. These keep their large values whole, and outlast the size cap. */
export const LATEST_REVERTS = 5;

export function objectParameters(cluster: string, ref: ObjectRef): Required<ObjectRef> & { cluster: string } {
  return { cluster, group: ref.group, kind: ref.kind, namespace: ref.namespace ?? '', name: ref.name };
}

export function scopeParameters(scope: HistoryFilter): Record<keyof HistoryFilter, string | undefined> {
  return { clusters: JSON.stringify(scope.clusters), namespaces: JSON.stringify(scope.namespaces) };
}

export interface LocationRow {
  cluster: string;
  api_group: string;
  kind: string;
  namespace: string;
  name: string;
}

export interface EditRow extends LocationRow {
  id: number;
  fight_id: number | null;
  cause: string;
  enforcer: string;
  editor: string | null;
  edited_at: number;
  fields: string;
  whole: string | null;
}

export interface RevertRow<Action = StoredRevert['action']> extends EditRow {
  action: Action;
  unconfirmed: number;
  version: string;
  round: number;
  routine: number;
  release_key: string | null;
  reverter: string | null;
  reverted_at: number;
}

export type SupersededRow = Omit<RevertRow<SupersededEdit['action']>, 'round' | 'routine' | 'fight_id'>;

export interface DoomedRow extends EditRow {
  action: DoomedEdit['action'];
  timing: string;
}

export function locationFrom({ cluster, api_group, kind, namespace, name }: LocationRow): Located {
  return { cluster, object: { group: api_group, kind, namespace: namespace || undefined, name } };
}

function editFrom(row: Omit<EditRow, 'fight_id'>): Omit<DoomedEdit, 'action' | 'timing'> {
  return {
    id: row.id,
    ...locationFrom(row),
    cause: row.cause,
    by: row.enforcer,
    editor: row.editor ?? undefined,
    editedAt: iso(row.edited_at),
    fields: (JSON.parse(row.fields) as RecordedField[]).map(abridgeField),
  };
}

function outcomeFrom(row: Omit<SupersededRow, 'action'>): Omit<SupersededEdit, 'action'> {
  return {
    ...editFrom(row),
    // Every sentence about a revert names the enforcer in these words.
    ...(row.unconfirmed ? { by: `${row.enforcer} (probably)`, unconfirmed: true } : {}),
    version: row.version,
    release: row.release_key ?? undefined,
    reverter: row.reverter ?? undefined,
    revertedAt: iso(row.reverted_at),
  };
}

export function revertFrom(row: RevertRow): StoredRevert {
  const fight = { id: row.fight_id ?? row.id, round: row.round };
  return { ...outcomeFrom(row), action: row.action, fight, ...(row.routine ? { routine: true } : {}) };
}

export function supersededFrom(row: SupersededRow): SupersededEdit {
  return { ...outcomeFrom(row), action: row.action };
}

export function doomedFrom(row: DoomedRow): DoomedEdit {
  return { ...editFrom(row), action: row.action, timing: row.timing, fightId: row.fight_id ?? undefined };
}
