import { randomUUID } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { WatchSink } from '../cluster/watch.ts';
import type { Batch, WatchEvent } from '../cluster/watch-stream.ts';
import { type KubeObject, refKey, refOf } from '../kube/object.ts';
import { pause } from '../util/pause.ts';
import { allowingForAdoption } from './earlier-deploy.ts';
import { prepareWrite } from './findings.ts';
import { prepareSave, readObject, type SinkOptions, SLICE_MS, setAside } from './intake.ts';
import { type Judge, judgeUnenforced } from './judge.ts';
import { startListing } from './listing.ts';
import { loadObject } from './objects.ts';
import type { StoredEvent } from './records.ts';
import { revealWrite, type Seen } from './revealed-write.ts';

/** The bodies that watches saw last, sized by their JSON. Writes to status come in runs, and leave the body as it is. */
const recent = new LRUCache<string, KubeObject>({ maxSize: 2 ** 19 });

/** The writes that one watch event needs. */
type Step = () => StoredEvent[];

/** Turns what one watch delivers into rows. Writes are judged in clear, and stored redacted. */
export function createSink(options: SinkOptions): Pick<WatchSink, 'startList' | 'advance'> {
  const { sql, key, cursor, masker, onCommit } = options;
  // Marks this watch's entries in `recent`. It changes whenever the store may no longer agree with them.
  let run = randomUUID();

  async function prepare(type: WatchEvent['type'], seen: Seen, judge: Judge): Promise<Step | undefined> {
    const stored = loadObject(sql, key.cluster, seen.snapshot.ref);
    if (type === 'MODIFIED' && stored?.matches(seen.snapshot)) return undefined;
    const { write, liveEdits, inBothForms, redact } = await revealWrite(seen, stored, masker, type === 'DELETED');
    await pause(SLICE_MS);
    const judgement =
      (await judge(write, liveEdits).catch((error) => setAside(options, seen.clear, error))) ??
      judgeUnenforced(write, liveEdits);
    await pause(SLICE_MS);
    const edits = judgement.liveEdits.map(inBothForms);
    const record = redact(allowingForAdoption(sql, key.cluster, write, judgement));
    await pause(SLICE_MS);
    const saveObject = await prepareSave(options, seen, stored, edits, record);
    await pause(SLICE_MS);
    const saveWrite = prepareWrite(record);
    return () => saveWrite(sql, saveObject());
  }

  async function advance({ events, version }: Batch): Promise<void> {
    const judge = options.newJudge();
    const steps = new Map<string, Step>();
    function commit(upTo: string): void {
      const told = sql.transaction(() => {
        cursor.moveTo(upTo, events.length === 0);
        return [...steps.values()].flatMap((step) => step());
      });
      steps.clear();
      onCommit(told);
    }

    // `run` is restored only after the commit, so a batch that fails leaves its entries in `recent` unused.
    const mine = run;
    run = randomUUID();
    let reached = '';
    for (const { type, object } of events) {
      const id = mine + refKey(refOf(object));
      const seen = await readObject(options, object, type === 'MODIFIED' ? recent.get(id) : undefined);
      if (seen) {
        // An object's next write is compared with what its last one stored.
        if (steps.has(id)) {
          commit(reached);
          await pause(SLICE_MS);
        }
        const step = await prepare(type, seen, judge);
        if (step) steps.set(id, step);
        const isKept = object.status && type !== 'DELETED';
        recent.set(id, isKept ? seen.clear : undefined, { size: seen.snapshot.text.length });
      }
      await pause(SLICE_MS);
      reached = object.metadata.resourceVersion ?? '';
    }
    commit(version);
    run = mine;
  }

  function startList(): ReturnType<WatchSink['startList']> {
    run = randomUUID();
    return startListing(options);
  }

  return { startList, advance };
}
