import { setImmediate } from 'node:timers/promises';
import { dropUnusedChunks } from './chunks.ts';
import { DROP_DELETED_BODIES, DROP_FORGOTTEN_OBJECTS, dropOldest, STEP, STILL_NEEDED_MS } from './retention.ts';
import { LATEST_REVERTS } from './rows.ts';
import type { Sql } from './sql.ts';
import { EMPTY_LOG, logBytes } from './write-ahead-log.ts';

/** Trimming starts at this share of the cap, since writing goes on meanwhile, and ends at the second. */
const HIGH_WATER = 0.9;
const LOW_WATER = 0.8;
const OBJECTS_AT_ONCE = 200;

const DROP_TOLD_EVENTS = dropOldest(
  'events',
  'recorded_at < @before OR id <= coalesce((SELECT event_id FROM alert_cursor), id)',
);
const LARGEST = `SELECT id, history_bytes AS bytes FROM objects o WHERE EXISTS (SELECT 1 FROM changes WHERE object_id = o.id)
  OR EXISTS (SELECT 1 FROM superseded WHERE object_id = o.id LIMIT 1 OFFSET ${LATEST_REVERTS})
  OR EXISTS (SELECT 1 FROM reverts WHERE object_id = o.id LIMIT 1 OFFSET ${LATEST_REVERTS})
  ORDER BY history_bytes DESC, id LIMIT ${OBJECTS_AT_ONCE}`;

/** What the write-ahead log leaves of the cap. The log can pass its limit by one transaction. */
function roomOf(maxMegabytes: number): number {
  const cap = maxMegabytes * 2 ** 20;
  return Math.max(cap - 2 * logBytes(maxMegabytes), cap / 2);
}

function sizeOf(sql: Sql): { file: number; used: number } {
  return sql.get(`SELECT page_count * page_size AS file, (page_count - freelist_count) * page_size AS used
    FROM pragma_page_count, pragma_freelist_count, pragma_page_size`) as { file: number; used: number };
}

export function isNearCap(sql: Sql, maxMegabytes: number): boolean {
  return sizeOf(sql).file > HIGH_WATER * roomOf(maxMegabytes);
}

/** Removes the oldest eighth of an object's changes or, once those are gone, of its reverts. The latest reverts stay. */
function trim(sql: Sql, id: number): void {
  for (const [table, kept] of Object.entries({ changes: 0, superseded: LATEST_REVERTS, reverts: LATEST_REVERTS })) {
    const rows = `FROM ${table} WHERE object_id = @id`;
    const most = `(SELECT max(0, min(${STEP}, (count(*) - ${kept} + 7) / 8)) ${rows})`;
    if (sql.run(`DELETE FROM ${table} WHERE id IN (SELECT id ${rows} ORDER BY id LIMIT ${most})`, { id }).changes > 0)
      break;
  }
  dropUnusedChunks(sql, id);
}

/**
 * Takes from the objects with the most history, so that a noisy one pays for its own noise, and then shrinks the file.
 * False when what has to stay does not fit.
 */
export async function enforceCap(sql: Sql, maxMegabytes: number, now: number, signal?: AbortSignal): Promise<boolean> {
  const room = roomOf(maxMegabytes);
  const isOver = (): boolean => sizeOf(sql).used > LOW_WATER * room;
  const pause = (): Promise<void> => setImmediate(undefined, { signal });
  const parameters = { before: now - STILL_NEEDED_MS };

  for (const statement of [DROP_TOLD_EVENTS, DROP_DELETED_BODIES])
    while (isOver() && sql.run(statement, parameters).changes > 0) await pause();
  while (isOver()) {
    const forgotten = sql.run(DROP_FORGOTTEN_OBJECTS, parameters).changes;
    const largest = sql.all<{ id: number; bytes: number }>(LARGEST);
    if (largest.length + forgotten === 0) break;
    const most = largest[0]?.bytes ?? 0;
    for (const { id, bytes } of largest) {
      if (bytes < most - Math.abs(most) / 8 || !isOver()) break;
      sql.transaction(() => trim(sql, id));
      await pause();
    }
  }
  for (let size = sizeOf(sql), last = Infinity; size.file > size.used && size.file < last; size = sizeOf(sql)) {
    last = size.file;
    sql.exec(`PRAGMA incremental_vacuum(${STEP / 4})`);
    await pause();
  }
  sql.exec(EMPTY_LOG);
  return !isNearCap(sql, maxMegabytes);
}
