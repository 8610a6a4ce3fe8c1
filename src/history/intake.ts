// What a list and a watch both do with an object.
import { jsonOf } from '../cluster/watch-json.ts';
import { type KubeObject, refOf } from '../kube/object.ts';
import { maskAside } from '../redaction/aside.ts';
import type { BothForms } from '../redaction/changes.ts';
import type { Masker } from '../redaction/mask.ts';
import type { Redacted } from '../redaction/redacted.ts';
import { bodyOf, isSameBody, scaleTargetOf } from './body.ts';
import { packList } from './chunks.ts';
import type { Cursor, WatchKey } from './cursor.ts';
import type { LiveEdit } from './detect/live-edits.ts';
import type { Judge } from './judge.ts';
import { type StoredObject, saveObject } from './objects.ts';
import type { StoredEvent } from './records.ts';
import type { Seen, WriteRecord } from './revealed-write.ts';
import type { SealKey } from './seal-key.ts';
import { prepareSealing } from './sealed.ts';
import { type Sql, storageProblem } from './sql.ts';

export interface SinkOptions {
  sql: Sql;
  key: WatchKey;
  cursor: Cursor;
  masker: Masker;
  sealKey?: SealKey;
  newJudge(): Judge;
  /** The cursor has moved, and these were stored with it. */
  onCommit(events: StoredEvent[]): void;
  /** One object could not be handled, which must not stop the others. */
  onOddObject(object: KubeObject, error: unknown): void;
}

/** How long recording runs between pauses. It is short, since an answer may wait that long in each of its many turns. */
export const SLICE_MS = 3;

export function setAside({ onOddObject }: SinkOptions, object: KubeObject, error: unknown): undefined {
  if (storageProblem(error)) throw error;
  onOddObject(object, error);
}

/** Gives nothing for an odd object, or for one whose body is still `last`. */
export async function readObject(
  options: SinkOptions,
  object: KubeObject,
  last?: KubeObject,
): Promise<Seen | undefined> {
  try {
    const clear = bodyOf(object);
    if (last && isSameBody(last, clear)) return undefined;
    const { resourceVersion: version = '', creationTimestamp = '' } = object.metadata;
    const createdAt = Date.parse(creationTimestamp) || Date.now();
    const redacted = await maskAside<Redacted<KubeObject>>(options.masker, clear, 'object', clear);
    const text = jsonOf(redacted);
    return {
      clear,
      redacted,
      snapshot: { ref: refOf(object), version, createdAt, scales: scaleTargetOf(object), text },
    };
  } catch (error) {
    return setAside(options, object, error);
  }
}

/**
 * A transaction cannot pause, so this does all that can be done before it. The work that is left gives the object's id.
 * It may wait for a while, so it holds only what is to be stored.
 */
export async function prepareSave(
  { sql, key, sealKey }: SinkOptions,
  seen: Seen,
  stored: StoredObject | undefined,
  edits: BothForms<LiveEdit>[],
  record?: WriteRecord,
): Promise<() => number> {
  const { snapshot } = seen;
  const state = {
    deletedAt: record?.action === 'deleted' ? record.at : undefined,
    liveEdits: packList(edits.map(({ redacted }) => redacted)),
    // A deleted object's row may expire at any time.
    knownId: stored?.exists ? stored.id : undefined,
  };
  const seal = sealKey && (await prepareSealing(sql, sealKey, stored, { object: seen, edits }, record));
  return () => {
    const id = saveObject(sql, key.cluster, snapshot, state);
    seal?.(id);
    return id;
  };
}
