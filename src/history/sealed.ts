// What people wrote in hand edits and the masker hides. A value is sealed while it is live, since that is the last time
// that it is seen. Each history row that names it gets a copy, which a trigger removes with that row.
import { hash } from 'node:crypto';
import type { Change } from '../kube/diff.ts';
import type { KubeObject, ObjectRef } from '../kube/object.ts';
import { ownedPaths } from '../kube/ownership.ts';
import { valueAt } from '../kube/path.ts';
import { isHandEdit, isPeoplesTool, writesTo } from '../kube/writers.ts';
import { type BothForms, changeRedactor, maskedTexts } from '../redaction/changes.ts';
import { pause } from '../util/pause.ts';
import { chunksOf, dropUnusedChunks, isChunked, type Packed, packList, savePacked, unpackList } from './chunks.ts';
import type { LiveEdit } from './detect/live-edits.ts';
import type { StoredObject } from './objects.ts';
import type { WriteRecord } from './revealed-write.ts';
import { OBJECT_ID, objectParameters } from './rows.ts';
import type { SealKey } from './seal-key.ts';
import type { Sql } from './sql.ts';
import { EMPTY_LOG } from './write-ahead-log.ts';

/** Every write looks through an object's large values, so their number is bounded. */
const MAX_LARGE = 50;
const LIVE = "object_id = @objectId AND kept_for = 'bodies' AND version = ''";
const LIVE_KEYS = `SELECT masked, key_id FROM sealed WHERE ${LIVE}`;
// One edit can hold thousands of values, so each statement takes them all.
const NAMED = `${LIVE} AND masked IN (SELECT value FROM json_each(@names))`;
const ADD_LIVE = "INSERT INTO sealed SELECT @objectId, key, 'bodies', '', @id, value FROM json_each(@parts)";
const COPY_LIVE = `INSERT OR IGNORE INTO sealed SELECT object_id, masked, @table, @version, key_id, parts FROM sealed WHERE ${NAMED}`;
const DROP_LIVE = `DELETE FROM sealed WHERE ${NAMED}`;
const DROP_OLD_LARGE = `DELETE FROM sealed WHERE rowid IN (SELECT rowid FROM sealed WHERE object_id = @objectId
  AND kept_for = @table AND ${isChunked('parts')} AND version != @version ORDER BY rowid DESC LIMIT -1 OFFSET ${MAX_LARGE})`;
const FIND = `SELECT parts FROM sealed WHERE object_id = ${OBJECT_ID} AND masked = @masked ORDER BY key_id = @id DESC`;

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
  if (byHand.length === 0 || byHand.length === writes.length) return [];
  const redact = changeRedactor([object], []);
  return byHand.flatMap(ownedPaths).map((path) => {
    const clear = { path, before: undefined, after: valueAt(object.clear, path) };
    return { clear, redacted: redact(clear) };
  });
}

/** The `nameOf` each masked text in the changes, as a JSON list. It is sorted, as the table's indexes are. */
function namesIn(changes: Change[]): string {
  const texts = maskedTexts(changes.map((change) => ({ clear: change, redacted: change })));
  return JSON.stringify(Array.from(texts.keys(), nameOf).sort());
}

async function namesByTable({ changes, reverts, superseded }: WriteRecord): Promise<Map<string, string>> {
  const names = new Map<string, string>();
  for (const [table, groups] of Object.entries({ changes: [{ edits: changes }], reverts, superseded })) {
    const edits = groups.flatMap((group): Change[] => group.edits);
    if (edits.length > 0) names.set(table, namesIn(edits));
    await pause();
  }
  return names;
}

/**
 * Encrypts what is new, and gives the work that is left for the transaction that stores the object.
 * That work comes before the write's own rows. A list has no `record`.
 */
export async function prepareSealing(
  sql: Sql,
  key: SealKey,
  stored: StoredObject | undefined,
  live: LiveState,
  record?: WriteRecord,
): Promise<((objectId: number) => void) | undefined> {
  const texts = maskedTexts([...live.edits.filter(({ clear }) => isByHand(clear)), ...ownedByHand(live.object)]);
  const rows = stored ? sql.all<{ masked: string; key_id: string }>(LIVE_KEYS, { objectId: stored.id }) : [];
  if (texts.size + rows.length === 0) return undefined;
  const unused = new Map(rows.map(({ masked, key_id }) => [masked, key_id]));
  const added = new Map<string, Packed>();
  for (const [masked, clear] of texts) {
    await pause();
    const name = nameOf(masked);
    // A deleted object's values may expire at any time.
    const isSealed = stored?.exists && unused.get(name) === key.id;
    if (clear !== masked && !isSealed)
      added.set(name, packList(key.seal(name, chunksOf(Buffer.from(JSON.stringify(clear))))));
    unused.delete(name);
  }
  const replaced = rows.map(({ masked }) => masked).filter((name) => added.has(name));
  const addedNames = [...added.keys()].sort();
  const kept = record ? await namesByTable(record) : [];
  const version = record?.version;

  return (objectId) => {
    sql.run(DROP_LIVE, { objectId, names: JSON.stringify(replaced) });
    const parts = Object.fromEntries(
      addedNames.map((name) => [name, savePacked(sql, objectId, added.get(name) as Packed)]),
    );
    sql.run(ADD_LIVE, { objectId, id: key.id, parts: JSON.stringify(parts) });
    for (const [table, names] of kept) {
      for (const statement of [COPY_LIVE, DROP_OLD_LARGE]) sql.run(statement, { objectId, table, version, names });
    }
    sql.run(DROP_LIVE, { objectId, names: JSON.stringify([...unused.keys()]) });
  };
}

export function sealedOn(sql: Sql): Sealed {
  return {
    find(cluster, ref, masked, key) {
      const name = nameOf(masked);
      const row = sql.get<{ parts: string }>(FIND, { ...objectParameters(cluster, ref), masked: name, id: key?.id });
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
