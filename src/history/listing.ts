import type { WatchSink } from '../cluster/watch.ts';
import { sameValue } from '../kube/diff.ts';
import { type KubeObject, refOf } from '../kube/object.ts';
import { valueAt } from '../kube/path.ts';
import { pause } from '../util/pause.ts';
import type { LiveEdit } from './detect/live-edits.ts';
import { withdrawUnseen } from './findings.ts';
import { prepareSave, readObject, type SinkOptions, SLICE_MS } from './intake.ts';
import { dropUnlisted, hasObjects, loadObject } from './objects.ts';
import type { StoredEvent } from './records.ts';
import { revealWrite } from './revealed-write.ts';

/** In characters of JSON. Each commit writes the indexes' pages again, but a long one holds up answers. */
const COMMIT_SIZE = 2 ** 19;

/** A list only brings bodies up to date. What it finds changed is no history, since no one saw how it came about. */
export function startListing(options: SinkOptions): ReturnType<WatchSink['startList']> {
  const { sql, key, cursor, masker, onCommit } = options;
  const isFirst = !hasObjects(sql, key);
  const listed: number[] = [];
  const told: StoredEvent[] = [];
  let waiting: { save(): number; edits?: LiveEdit[] }[] = [];
  let waitingSize = 0;

  async function prepareListed(object: KubeObject): Promise<void> {
    const seen = await readObject(options, object);
    const stored = isFirst ? undefined : loadObject(sql, key.cluster, refOf(object));
    if (stored) listed.push(stored.id);
    if (!seen || stored?.matches(seen.snapshot)) return;
    const isLive = ({ action, path, after }: LiveEdit): boolean =>
      action === 'updated' && sameValue(valueAt(seen.clear, path), after, undefined);
    const earlier = stored && (await revealWrite(seen, stored, masker));
    const edits = earlier?.write.action === 'updated' ? earlier.liveEdits.filter(isLive).map(earlier.inBothForms) : [];
    waiting.push({
      save: await prepareSave(options, seen, stored, edits),
      edits: stored && edits.map(({ clear }) => clear),
    });
    waitingSize += seen.snapshot.text.length;
  }

  function saveWaiting(): StoredEvent[] {
    const due = waiting;
    [waiting, waitingSize] = [[], 0];
    return due.flatMap(({ save, edits }) => {
      const id = save();
      listed.push(id);
      return edits ? withdrawUnseen(sql, id, edits) : [];
    });
  }

  return {
    async add(objects) {
      for (const object of objects) {
        await pause(SLICE_MS);
        await prepareListed(object);
        if (waitingSize >= COMMIT_SIZE) told.push(...sql.transaction(saveWaiting));
      }
    },
    end(version) {
      const last = sql.transaction(() => {
        const events = saveWaiting();
        const gone = isFirst ? [] : dropUnlisted(sql, key, listed);
        cursor.listed(version);
        return [...events, ...gone.flatMap((id) => withdrawUnseen(sql, id, []))];
      });
      onCommit([...told, ...last]);
    },
  };
}
