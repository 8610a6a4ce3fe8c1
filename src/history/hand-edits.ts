import type { Recorded } from '../diagnosis/evidence.ts';
import type { ObjectRef } from '../kube/object.ts';
import { apartFrom, overlapFinder } from '../kube/overlap.ts';
import { iso } from '../util/time.ts';
import { isChunked } from './chunks.ts';
import { isUnsigned } from './detect/live-edits.ts';
import { loadObject } from './objects.ts';
import type { StoredChange } from './records.ts';
import { IN_NAMESPACES, LOCATION, type LocationRow, locationFrom, scopeParameters } from './rows.ts';
import type { Sql } from './sql.ts';

const LATEST_CHANGES = 20;

/** What the recorder knows of the fields that people have written. */
export function handEditsOf(sql: Sql, cluster: string, ref: ObjectRef): Pick<Recorded, 'handEdits' | 'settled'> {
  const stored = loadObject(sql, cluster, ref);
  if (!stored?.exists) return {};
  const edits = stored.liveEdits().filter(({ action }) => action === 'updated');
  const written = sql
    .all<{ fields: string }>(
      `SELECT fields FROM changes WHERE object_id = @id ORDER BY id DESC LIMIT ${LATEST_CHANGES}`,
      { id: stored.id },
    )
    .flatMap(({ fields }): StoredChange['fields'] => JSON.parse(fields));
  // The recorder forgets an edit that a person has taken back, and credits an adopted one to the deploy.
  const takenBack = apartFrom(written, edits);
  const latestAt = overlapFinder(takenBack);
  const adopted = edits.filter(({ madeBy }) => madeBy === 'deploy');
  return {
    handEdits: edits
      .filter((edit) => edit.madeBy === 'hand' || (isUnsigned(edit) && edit.takenFrom))
      .map(({ path, before, after, editor, at, takenFrom, madeBy }) => ({
        path,
        yours: after,
        theirs: before,
        editor,
        editedAt: iso(at),
        takenFrom,
        orMadeBy: madeBy ? undefined : takenFrom,
      })),
    settled: [
      ...adopted.map(({ path, after }) => ({ path, value: after })),
      ...takenBack.filter((change) => latestAt(change) === change).map(({ path, after }) => ({ path, value: after })),
    ],
  };
}

/** The objects that may hold a hand edit. A long list of edits is stored in chunks, which cannot be searched. */
export function handEdited(sql: Sql, cluster: string, namespaces?: string[]): ObjectRef[] {
  return sql.map(
    `SELECT ${LOCATION} FROM bodies INDEXED BY hand_edited CROSS JOIN objects o ON o.id = object_id
     WHERE cluster = @cluster AND deleted_at IS NULL AND ${IN_NAMESPACES}
       AND (instr(standing, '"madeBy":"hand"') OR instr(standing, '"takenFrom"') OR ${isChunked('standing')})`,
    { ...scopeParameters({ namespaces }), cluster },
    (row: LocationRow) => locationFrom(row).object,
  );
}
