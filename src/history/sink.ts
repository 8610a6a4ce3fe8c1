import { randomUUID } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { WatchSink } from '../cluster/watch.ts';
import type { Batch, WatchEvent } from '../cluster/watch-stream.ts';
import { sameValue } from '../kube/diff.ts';
import { type KubeObject, refKey, refOf } from '../kube/object.ts';
import { valueAt } from '../kube/path.ts';
import { maskAside } from '../redaction/aside.ts';
import type { BothForms } from '../redaction/changes.ts';
import { isSameJson } from '../redaction/json.ts';
import type { Masker } from '../redaction/mask.ts';
import type { Redacted } from '../redaction/redacted.ts';
import { pause } from '../util/pause.ts';
import { bodyOf, scaleTargetOf } from './body.ts';
import type { Cursor, WatchKey } from './cursor.ts';
import type { LiveEdit } from './detect/live-edits.ts';
import { allowingForAdoption } from './earlier-deploy.ts';
import { saveWrite, withdrawUnseen } from './findings.ts';
import { type Judge, judgeUnenforced } from './judge.ts';
import { dropUnlisted, loadObject, saveObject } from './objects.ts';
import type { StoredEvent } from './records.ts';
import { revealWrite, type Seen, type WriteRecord } from './revealed-write.ts';
import type { SealKey } from './seal-key.ts';
import { sealEdits } from './sealed.ts';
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

/** An answer takes many turns of the event loop, and may wait for one slice in each. */
const SLICE_MS = 3;

/** The bodies that watches saw last, sized by their JSON. Writes to status come in runs, and leave the body as it is. */
const recent = new LRUCache<string, KubeObject>({ maxSize: 2 ** 19 });

/** The writes that one watch event needs. */
type Step = () => StoredEvent[];

/** Turns what one watch delivers into rows. Writes are judged in clear, and stored redacted. */
export function createSink(options: SinkOptions): Pick<WatchSink, 'startList' | 'advance'> {
  const { sql, key, cursor, masker, sealKey, onCommit } = options;
  // Marks this watch's entries in `recent`. It changes whenever the store may no longer agree with them.
  let run = randomUUID();

  function setAside(object: KubeObject, error: unknown): undefined {
    if (storageProblem(error)) throw error;
    options.onOddObject(object, error);
  }

  /** Gives nothing for an odd object, or for one whose body is still `last`. */
  async function read(object: KubeObject, last?: KubeObject): Promise<Seen | undefined> {
    try {
      const clear = bodyOf(object);
      if (isSameJson(last, clear)) return undefined;
      const { resourceVersion: version = '', creationTimestamp = '' } = object.metadata;
      const createdAt = Date.parse(creationTimestamp) || Date.now();
      const facts = { ref: refOf(object), version, createdAt, scales: scaleTargetOf(object) };
      const body = await maskAside<Redacted<KubeObject>>(masker, clear, 'object', clear);
      return { clear, snapshot: { ...facts, body, text: JSON.stringify(body) } };
    } catch (error) {
      return setAside(object, error);
    }
  }

  /** Gives the object's id. */
  function save({ clear, snapshot }: Seen, edits: BothForms<LiveEdit>[], record?: WriteRecord): number {
    const deletedAt = record?.action === 'deleted' ? record.at : undefined;
    const id = saveObject(sql, key.cluster, {
      ...snapshot,
      deletedAt,
      liveEdits: edits.map(({ redacted }) => redacted),
    });
    if (sealKey) sealEdits(sql, sealKey, id, { object: { clear, redacted: snapshot.body }, edits }, record);
    return id;
  }

  async function prepare(type: WatchEvent['type'], seen: Seen, judge: Judge): Promise<Step | undefined> {
    const stored = loadObject(sql, key.cluster, seen.snapshot.ref);
    if (type === 'MODIFIED' && stored?.matches(seen.snapshot)) return undefined;
    const { write, liveEdits, inBothForms, redact } = await revealWrite(seen, stored, masker, type === 'DELETED');
    await pause(SLICE_MS);
    const judgement =
      (await judge(write, liveEdits).catch((error) => setAside(seen.clear, error))) ??
      judgeUnenforced(write, liveEdits);
    const edits = judgement.liveEdits.map(inBothForms);
    const record = redact(allowingForAdoption(sql, key.cluster, write, judgement));
    return () => saveWrite(sql, save(seen, edits, record), record);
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

    // A batch that fails does not put it back.
    const mine = run;
    run = randomUUID();
    let reached = '';
    for (const { type, object } of events) {
      const id = mine + refKey(refOf(object));
      const seen = await read(object, type === 'MODIFIED' ? recent.get(id) : undefined);
      if (seen) {
        // An object's next write is compared with what its last one stored.
        if (steps.has(id)) commit(reached);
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

  /** A list only brings bodies up to date. What it finds changed is no history, since no one saw how it came about. */
  function startList(): ReturnType<WatchSink['startList']> {
    run = randomUUID();
    const listed: number[] = [];
    const told: StoredEvent[] = [];

    async function prepareListed(object: KubeObject): Promise<Step | undefined> {
      const seen = await read(object);
      const stored = loadObject(sql, key.cluster, refOf(object));
      if (stored) listed.push(stored.id);
      if (!seen || stored?.matches(seen.snapshot)) return undefined;
      const isLive = ({ action, path, after }: LiveEdit): boolean =>
        action === 'updated' && sameValue(valueAt(seen.clear, path), after, undefined);
      const earlier = stored && (await revealWrite(seen, stored, masker));
      const edits =
        earlier?.write.action === 'updated' ? earlier.liveEdits.filter(isLive).map(earlier.inBothForms) : [];
      return () => {
        const id = save(seen, edits);
        listed.push(id);
        return stored
          ? withdrawUnseen(
              sql,
              id,
              edits.map(({ clear }) => clear),
            )
          : [];
      };
    }

    return {
      async add(objects) {
        const steps: (Step | undefined)[] = [];
        for (const object of objects) {
          await pause(SLICE_MS);
          steps.push(await prepareListed(object));
        }
        if (steps.some(Boolean)) told.push(...sql.transaction(() => steps.flatMap((step) => step?.() ?? [])));
      },
      end(version) {
        const last = sql.transaction(() => {
          const gone = dropUnlisted(sql, key, listed);
          cursor.listed(version);
          return gone.flatMap((id) => withdrawUnseen(sql, id, []));
        });
        onCommit([...told, ...last]);
      },
    };
  }

  return { startList, advance };
}
