import type { Gap, Recorded, RecordedField, RecordedRevert } from '../diagnosis/evidence.ts';
import type { ObjectRef } from '../kube/object.ts';
import { iso, toSecond } from '../util/time.ts';
import { unpackList } from './chunks.ts';
import { abridgeChange } from './excerpts.ts';
import { gapsOf } from './gaps.ts';
import { handEditsOf } from './hand-edits.ts';
import type { StoredChange, StoredRevert, SupersededEdit } from './records.ts';
import {
  AT_MOST,
  DOOMED,
  type DoomedRow,
  type EditRow,
  IS_OBJECT,
  LATEST_REVERTS,
  OBJECT_ID,
  objectParameters,
  REVERTS,
  type RevertRow,
  revertFrom,
  SUPERSEDED,
  type SupersededRow,
  supersededFrom,
} from './rows.ts';
import type { Sql } from './sql.ts';

/** Each list is newest first. Large values are excerpts. */
export interface ObjectHistory {
  changes: StoredChange[];
  reverts: StoredRevert[];
  replaced: SupersededEdit[];
  revertCount: number;
  gaps: Gap[];
  /** Says where the history begins, if older parts have been removed. */
  notes: string[];
}

type ChangeRow = Pick<StoredChange, 'version' | 'action'> & { made_at: number; writer: string | null; fields: string };

const CHANGES = `SELECT * FROM changes WHERE object_id = ${OBJECT_ID} ORDER BY id DESC ${AT_MOST}`;
const LATEST = `${REVERTS} WHERE object_id = ${OBJECT_ID} ORDER BY r.id DESC ${AT_MOST}`;
const REPLACED = `${SUPERSEDED} WHERE object_id = ${OBJECT_ID} AND action = 'replaced' ORDER BY r.id DESC ${AT_MOST}`;
const DOUBTFUL = `${SUPERSEDED} WHERE object_id = ${OBJECT_ID} AND action = 'doubtful' ORDER BY r.id DESC ${AT_MOST}`;

/** How many of the latest writes it takes to pass 1 MB, if that is ten or more. */
const ENOUGH = `SELECT min(count) FROM (SELECT count(*) OVER latest AS count, sum(size) OVER latest AS bytes
  FROM (SELECT id, octet_length(fields) AS size FROM changes WHERE object_id = ${OBJECT_ID} ORDER BY id DESC ${AT_MOST})
  WINDOW latest AS (ORDER BY id DESC)) WHERE count >= 10 AND bytes > 1e6`;

function changeFrom({ version, made_at, action, writer, fields }: ChangeRow): StoredChange {
  return {
    version,
    at: iso(made_at),
    action,
    writer: writer ?? undefined,
    fields: JSON.parse(fields).map(abridgeChange),
  };
}

/** An excerpt must never pass for the value itself. */
export function wholeFields(sql: Sql, { fields, whole }: Pick<EditRow, 'fields' | 'whole'>): RecordedField[] {
  return unpackList<RecordedField>(sql, whole ?? fields).filter(({ excerpt }) => !excerpt);
}

function summaryOf(sql: Sql, cluster: string, ref: ObjectRef, most: number) {
  const query = `SELECT (SELECT count(*) FROM reverts WHERE object_id = o.id) AS revertCount,
    change_dropped_at AS changes, revert_dropped_at AS reverts FROM objects o WHERE ${IS_OBJECT}`;
  const none = { revertCount: 0, changes: null as number | null, reverts: null as number | null };
  const { revertCount, ...dropped } = sql.get<typeof none>(query, objectParameters(cluster, ref)) ?? none;
  return { revertCount, gaps: gapsOf(sql, cluster, ref, most), dropped };
}

function beginning(what: string, droppedAt: number | null): string[] {
  if (droppedAt === null) return [];
  return [
    `The history of this object's ${what} begins after ${toSecond(iso(droppedAt))}. Older ones were removed, as \`retention\` in the config asks.`,
  ];
}

export function historyOf(sql: Sql, cluster: string, ref: ObjectRef, most: number): ObjectHistory {
  const parameters = { ...objectParameters(cluster, ref), most };
  const { dropped, ...summary } = summaryOf(sql, cluster, ref, most);
  parameters.most = sql.value(ENOUGH, parameters) ?? most;
  const changes = sql.map(CHANGES, parameters, changeFrom);
  const cut = changes.length === parameters.most ? [`Only the latest ${changes.length} writes are shown.`] : [];
  return {
    ...summary,
    changes,
    reverts: sql.map(LATEST, parameters, revertFrom),
    replaced: sql.map(REPLACED, parameters, supersededFrom),
    notes: [...beginning('changes', dropped.changes), ...beginning('reverts', dropped.reverts), ...cut],
  };
}

/** What an answer reads: the latest reverts and replaced edits, with their values in full. */
export function recordedOf(sql: Sql, cluster: string, ref: ObjectRef): Recorded {
  const parameters = { ...objectParameters(cluster, ref), most: LATEST_REVERTS };
  const { dropped, ...summary } = summaryOf(sql, cluster, ref, LATEST_REVERTS);
  const rows = [...sql.all<RevertRow>(LATEST, parameters), ...sql.all<SupersededRow>(REPLACED, parameters)]
    .sort((a, b) => b.reverted_at - a.reverted_at || Number(b.version) - Number(a.version))
    .slice(0, LATEST_REVERTS);
  function whole(row: RevertRow | SupersededRow): RecordedRevert {
    const recorded = 'round' in row ? revertFrom(row) : { ...supersededFrom(row), action: 'replaced' as const };
    return { ...recorded, fields: wholeFields(sql, row) };
  }
  const doomed = sql
    .all<DoomedRow>(`${DOOMED} WHERE object_id = ${OBJECT_ID}`, parameters)
    .map((row) => ({ cause: row.cause, fields: wholeFields(sql, row) }));
  return {
    ...summary,
    ...handEditsOf(sql, cluster, ref),
    reverts: rows.map(whole),
    doubtful: sql.all<SupersededRow>(DOUBTFUL, parameters).map(whole),
    doomed,
    notes: beginning('reverts', dropped.reverts),
  };
}
