import type { RecordedField } from '../diagnosis/evidence.ts';
import { overlapFinder } from '../kube/overlap.ts';
import type { Redacted } from '../redaction/redacted.ts';
import { HOUR_MS, iso } from '../util/time.ts';
import { dropUnusedChunks, packList, savePacked } from './chunks.ts';
import { type EditGroup, pendingKeys } from './detect/detection.ts';
import type { LiveEdit } from './detect/live-edits.ts';
import { isRoutine } from './detect/routine.ts';
import { abridgeChange, abridgeField } from './excerpts.ts';
import type { HistoryEvent, StoredEvent, StoredRevert, Withdrawal } from './records.ts';
import type { WriteRecord } from './revealed-write.ts';
import { DOOMED, type DoomedRow, doomedFrom, LATEST_REVERTS, REVERTS, type RevertRow, revertFrom } from './rows.ts';
import type { Sql } from './sql.ts';

// Rows are written inside the transaction that moves the cursor, so no event is lost or told twice.

/** Reverts of one field that are further apart than this are separate fights. */
export const FIGHT_MS = 2 * HOUR_MS;
const MAX_FIGHTS = 20;

type Group = EditGroup<Redacted<LiveEdit>>;

const OUTCOME_COLUMNS = `object_id, version, recorded_at, action, cause, enforcer, editor, reverter, edited_at,
  reverted_at, fields, whole, unconfirmed, release_key`;
const OUTCOME_VALUES = `@objectId, @version, @now, @action, @cause, @by, @editor, @writer, @editedAt,
  max(@editedAt, @at), @fields, @whole, @unconfirmed, @release`;

const ADD_CHANGE = `INSERT INTO changes (object_id, version, made_at, action, writer, fields, made_by, tool, release_key, undid)
  VALUES (@objectId, @version, @at, @action, @writer, @fields, @madeBy, @tool, @release, @undid)`;

/** A group with the parameters that a revert, a superseded edit and a doomed edit have in common. */
type Ready<G extends Group> = G & { columns(sql: Sql, objectId: number): object };

/** Writes the JSON, which is slow for a large edit, and gives the work that is left for the transaction. */
export function prepareWrite(record: WriteRecord): (sql: Sql, objectId: number) => StoredEvent[] {
  const { version, at, action, writer, changes, origin, withdrawn } = record;
  const { madeBy, tool, release } = origin;
  const isReplacing = record.superseded.some((group) => group.action === 'replaced');
  const undid = record.reverts.length > 0 ? 'reverted' : isReplacing ? 'replaced' : undefined;
  const fields = (action !== 'updated' || changes.length > 0) && JSON.stringify(changes.map(abridgeChange));
  const ready = <G extends Group>(group: G): Ready<G> => ({ ...group, columns: columnsOf(record, group) });
  const [superseded, reverts, doomed] = [
    record.superseded.map(ready),
    record.reverts.map(ready),
    record.doomed.map(ready),
  ];

  return (sql, objectId) => {
    if (fields) sql.run(ADD_CHANGE, { objectId, version, at, action, writer, fields, madeBy, tool, release, undid });
    for (const group of superseded) {
      const columns = { ...group.columns(sql, objectId), action: group.action };
      sql.run(`INSERT INTO superseded (${OUTCOME_COLUMNS}) VALUES (${OUTCOME_VALUES})`, columns);
      keepLatestWhole(sql, 'superseded', objectId);
    }
    const events = [
      ...reverts.map((revert) => saveRevert(sql, objectId, record, revert)),
      ...withdraw(sql, takeDoomed(sql, objectId, withdrawn), 'undone'),
      ...doomed.map((group) => saveDoomed(sql, objectId, record, group)),
    ];
    dropUnusedChunks(sql, objectId);
    return events;
  };
}

function columnsOf({ version, at, writer, origin }: WriteRecord, group: Group): Ready<Group>['columns'] {
  const { cause, enforcer, edits, unconfirmed = false } = group;
  const last = edits.reduce((latest, edit) => (edit.at >= latest.at ? edit : latest));
  const isMixed = edits.some(({ editor, at }) => editor !== last.editor || at !== last.at);
  const whole = edits
    .filter(({ action }) => action === 'updated')
    .map(({ path, before, after, editor, at }): RecordedField => {
      return { path, yours: after, theirs: before, ...(isMixed && { editor, editedAt: iso(at) }) };
    });
  const abridged = whole.map(abridgeField);
  const fields = JSON.stringify(abridged);
  const packed = abridged.some(({ excerpt }) => excerpt) && packList(whole);
  return (sql, objectId) => ({
    ...{ objectId, version, at, writer, cause, by: enforcer.name, now: Date.now() },
    release: origin.tool === enforcer.name ? origin.release : undefined,
    editor: last.editor,
    editedAt: last.at,
    unconfirmed: Number(unconfirmed),
    fields,
    whole: packed ? savePacked(sql, objectId, packed) : null,
  });
}

function keepLatestWhole(sql: Sql, table: 'reverts' | 'superseded', objectId: number): void {
  const older = `SELECT id FROM ${table} WHERE object_id = @objectId ORDER BY id DESC LIMIT 1 OFFSET ${LATEST_REVERTS}`;
  sql.run(`UPDATE ${table} SET whole = NULL WHERE id = (${older}) AND whole IS NOT NULL`, { objectId });
}

function saveRevert(
  sql: Sql,
  objectId: number,
  record: WriteRecord,
  revert: Ready<WriteRecord['reverts'][number]>,
): StoredEvent {
  const earlier = latestReverts(sql, objectId);
  const fight = fightOver(earlier, revert, record.at);
  // A loop takes an image back at once, so whatever sets it again is really losing it.
  const routine = revert.enforcer.trigger === 'deploy' && isRoutine(revert.edits, earlier);
  const { lastInsertRowid: id } = sql.run(
    `INSERT INTO reverts (${OUTCOME_COLUMNS}, fight_id, round, routine) VALUES (${OUTCOME_VALUES}, @fightId, @round, @routine)`,
    {
      ...revert.columns(sql, objectId),
      action: revert.action,
      fightId: fight?.id,
      round: (fight?.round ?? 0) + 1,
      routine: Number(routine),
    },
  );
  keepLatestWhole(sql, 'reverts', objectId);
  const doomedIds = takeDoomed(sql, objectId, pendingKeys(revert.edits)).map((row) => row.id);
  const row = sql.get(`${REVERTS} WHERE r.id = @id`, { id }) as RevertRow;
  return tell(sql, { type: 'revert', revert: revertFrom(row), doomedIds });
}

function saveDoomed(
  sql: Sql,
  objectId: number,
  record: WriteRecord,
  doomed: Ready<WriteRecord['doomed'][number]>,
): StoredEvent {
  const { lastInsertRowid: id } = sql.run(
    `INSERT INTO doomed (object_id, key, recorded_at, fight_id, action, cause, enforcer, timing, editor, edited_at, fields, whole)
     VALUES (@objectId, @key, @now, @fightId, @action, @cause, @by, @timing, @writer, @at, @fields, @whole)`,
    {
      ...doomed.columns(sql, objectId),
      key: doomed.key,
      timing: doomed.enforcer.timing,
      action: record.action,
      fightId: fightOver(latestReverts(sql, objectId), doomed, record.at)?.id,
    },
  );
  return tell(sql, { type: 'doomed', edit: doomedFrom(sql.get(`${DOOMED} WHERE d.id = @id`, { id }) as DoomedRow) });
}

function latestReverts(sql: Sql, objectId: number): StoredRevert[] {
  return sql.map(
    `${REVERTS} WHERE object_id = @objectId ORDER BY r.id DESC LIMIT ${MAX_FIGHTS}`,
    { objectId },
    revertFrom,
  );
}

/** The object's running fight over one of these fields or, with no fields, over its existence. */
function fightOver(earlier: StoredRevert[], { edits }: Group, at: number): StoredRevert['fight'] | undefined {
  const fields = edits.filter(({ action }) => action === 'updated');
  const recent = earlier.filter(({ revertedAt }) => at - Date.parse(revertedAt) <= FIGHT_MS);
  const editAt = overlapFinder(fields);
  const related = recent.find((revert) =>
    fields.length === 0 ? revert.fields.length === 0 : revert.fields.some(editAt),
  );
  return related && recent.find(({ fight }) => fight.id === related.fight.id)?.fight;
}

function takeDoomed(sql: Sql, objectId: number, keys: string[]): DoomedRow[] {
  return keys.flatMap((key) => take(sql, 'object_id = @objectId AND key = @key', { objectId, key }));
}

function take(sql: Sql, condition: string, parameters: object): DoomedRow[] {
  const rows = sql.all<DoomedRow>(`${DOOMED} WHERE ${condition}`, parameters);
  for (const { id } of rows) sql.run('DELETE FROM doomed WHERE id = @id', { id });
  return rows;
}

function withdraw(sql: Sql, rows: DoomedRow[], reason: Withdrawal): StoredEvent[] {
  return rows.map((row) => tell(sql, { type: 'withdrawn', edit: doomedFrom(row), reason }));
}

/** Ends the object's doomed edits that a list no longer finds on it. */
export function withdrawUnseen(sql: Sql, objectId: number, liveEdits: LiveEdit[]): StoredEvent[] {
  const condition = 'object_id = @objectId AND key NOT IN (SELECT value FROM json_each(@keys))';
  return withdraw(sql, take(sql, condition, { objectId, keys: JSON.stringify(pendingKeys(liveEdits)) }), 'unseen');
}

export function withdrawExpired(sql: Sql, cluster: string, before: number): StoredEvent[] {
  return withdraw(sql, take(sql, 'cluster = @cluster AND recorded_at < @before', { cluster, before }), 'expired');
}

function tell(sql: Sql, event: HistoryEvent): StoredEvent {
  const now = Date.now();
  const { lastInsertRowid } = sql.run('INSERT INTO events (recorded_at, event) VALUES (@now, @event)', {
    now,
    event: JSON.stringify(event),
  });
  return { ...event, id: Number(lastInsertRowid), at: iso(now) };
}
