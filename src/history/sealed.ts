// What people wrote in hand edits and the masker hides. A value is sealed while it is live, since that is the last time
// that it is seen. Each history row that names it gets a copy, which a trigger removes with that row.
import { hash } from 'node:crypto';
import type { Change } from '../kube/diff.ts';
import type { KubeObject, ObjectRef } from '../kube/object.ts';
import { ownedPaths } from '../kube/ownership.ts';
import { valueAt } from '../kube/path.ts';
import { isHandEdit, isPeoplesTool, writesTo } from '../kube/writers.ts';
import { type BothForms, changeRedactor, maskedTexts } from '../redaction/changes.ts';
import { chunksOf, dropUnusedChunks, packList, unpackList } from './chunks.ts';
import type { LiveEdit } from './detect/live-edits.ts';
import type { WriteRecord } from './revealed-write.ts';
import { OBJECT_ID, objectParameters } from './rows.ts';
import type { SealKey } from './seal-key.ts';
import type { Sql } from './sql.ts';
import { EMPTY_LOG } from './write-ahead-log.ts';

/** Every write looks through an object's large values, so their number is bounded. */
const MAX_LARGE = 50;
const LIVE = "object_id = @objectId AND kept_for = 'bodies' AND version = ''";
const ADD_LIVE = "INSERT INTO sealed VALUES (@objectId, @name, 'bodies', '', @id, @parts)";

export interface Sealed {
  /** `undefined` where nothing is stored for this masked text. A stored one has a `value` only with the right key. */
  find(cluster: string, ref: ObjectRef, masked: string, key?: SealKey): { value?: unknown } | undefined;
  /** How many values are stored, leaving out those that this key sealed. */
  count(except?: SealKey): number;
  erase(): void;
}

/** An object as it is now, and the edits that are live on it. */
type LiveState = { object: BothForms<KubeObject>; edits: BothForms<LiveEdit>[] };

function nameOf(masked: string): string {
  return hash('sha256', masked, 'base64url');
}

/** A person's `kubectl apply` looks like a pipeline's, but it is no deploy where a loop is about to undo it. */
function isByHand({ madeBy, pendingRevert, side, editor = '' }: LiveEdit): boolean {
  return madeBy === 'hand' || (pendingRevert !== undefined && !side && isPeoplesTool(editor));
}

/** `managedFields` also shows hand edits from before recording began. */
function ownedByHand(object: BothForms<KubeObject>): BothForms<Change>[] {
  const writes = writesTo(object.clear);
  const byHand = writes.filter(({ manager = '' }) => isHandEdit(manager));
  const redact = changeRedactor([object], []);
  return (byHand.length < writes.length ? byHand : []).flatMap(ownedPaths).map((path) => {
    const clear = { path, before: undefined, after: valueAt(object.clear, path) };
    return { clear, redacted: redact(clear) };
  });
}

function keepFor(sql: Sql, objectId: number, table: string, version: string, changes: Change[]): void {
  for (const masked of maskedTexts(changes.map((change) => ({ clear: change, redacted: change }))).keys()) {
    sql.run(
      `INSERT OR IGNORE INTO sealed SELECT object_id, masked, @table, @version, key_id, parts FROM sealed
       WHERE ${LIVE} AND masked = @name`,
      { objectId, table, version, name: nameOf(masked) },
    );
  }
  if (changes.length === 0) return;
  sql.run(
    `DELETE FROM sealed WHERE rowid IN (SELECT rowid FROM sealed WHERE object_id = @objectId AND kept_for = @table
     AND parts LIKE '{%' AND version != @version ORDER BY rowid DESC LIMIT -1 OFFSET ${MAX_LARGE})`,
    { objectId, table, version },
  );
}

/** Runs in the transaction that stores the object, before `saveWrite`. A list has no `record`. */
export function sealEdits(sql: Sql, key: SealKey, objectId: number, live: LiveState, record?: WriteRecord): void {
  const texts = maskedTexts([...live.edits.filter(({ clear }) => isByHand(clear)), ...ownedByHand(live.object)]);
  const stored = `SELECT masked, key_id FROM sealed WHERE ${LIVE}`;
  const rows = sql.all<{ masked: string; key_id: string }>(stored, { objectId });
  if (texts.size + rows.length === 0) return;
  const unused = new Map(rows.map(({ masked, key_id }) => [masked, key_id]));
  const drop = (name: string): unknown =>
    sql.run(`DELETE FROM sealed WHERE ${LIVE} AND masked = @name`, { objectId, name });

  for (const [masked, clear] of texts) {
    const name = nameOf(masked);
    if (clear !== masked && unused.get(name) !== key.id) {
      const parts = packList(sql, objectId, key.seal(name, chunksOf(Buffer.from(JSON.stringify(clear)))));
      drop(name);
      sql.run(ADD_LIVE, { objectId, name, id: key.id, parts });
    }
    unused.delete(name);
  }
  if (record) {
    const { version, changes, reverts, superseded } = record;
    for (const [table, groups] of Object.entries({ changes: [{ edits: changes }], reverts, superseded })) {
      const edits = groups.flatMap((group): Change[] => group.edits);
      keepFor(sql, objectId, table, version, edits);
    }
  }
  for (const name of unused.keys()) drop(name);
}

export function sealedOn(sql: Sql): Sealed {
  return {
    find(cluster, ref, masked, key) {
      const name = nameOf(masked);
      const row = sql.get<{ parts: string }>(
        `SELECT parts FROM sealed WHERE object_id = ${OBJECT_ID} AND masked = @masked ORDER BY key_id = @id DESC`,
        { ...objectParameters(cluster, ref), masked: name, id: key?.id },
      );
      const bytes = row && key?.open(name, unpackList<string>(sql, row.parts));
      return row && { value: bytes && JSON.parse(bytes.toString()) };
    },
    count: (except) =>
      sql.value('SELECT count(DISTINCT object_id || masked) FROM sealed WHERE key_id IS NOT @id', { id: except?.id }) ??
      0,
    erase() {
      const objects = sql.all<{ id: number }>('SELECT DISTINCT object_id AS id FROM sealed');
      sql.transaction(() => {
        sql.run('DELETE FROM sealed');
        for (const { id } of objects) dropUnusedChunks(sql, id);
      });
      sql.exec(EMPTY_LOG);
    },
  };
}
