import type { AuditLog } from '../evidence/audit-log.ts';
import { DAY_MS, iso, MINUTE_MS } from '../util/time.ts';
import { ADDON_MANAGER_ACCOUNT, type Entry, entryOf } from './entry.ts';
import { LOOKBACK_DAYS, objectTerms, quoted } from './filter.ts';

/** A stretch of one object's log, oldest first. */
export interface LogWindow {
  entries: Entry[];
  /** False when older entries were left unread. */
  complete: boolean;
}

const MAX_ENTRIES = 300;
/** Enough to look past a few failed writes and dry runs. */
const FEW_ENTRIES = 20;
/** The addon manager has made several passes by then. */
const AFTERMATH_MS = 15 * MINUTE_MS;

export interface ObjectLog {
  /** The writes up to a time. */
  until(time: number): Promise<LogWindow>;
  /** The latest writes by anyone but the addon manager, with all that came between and straight after. */
  latest(): Promise<LogWindow>;
}

export function objectLog(log: AuditLog, names: string[], signal: AbortSignal): ObjectLog {
  // In whole days, so that two people's searches are the same search.
  const start = (Math.floor(Date.now() / DAY_MS) - LOOKBACK_DAYS) * DAY_MS;
  const stamp = (time: number): string => quoted(iso(time));

  async function read(term: string, most: number): Promise<LogWindow> {
    const terms = [...objectTerms(log.gke, names), `timestamp>=${stamp(start)}`, term];
    const { entries, complete } = await log.search(terms, most, signal);
    return { entries: entries.flatMap((raw) => entryOf(raw, names)).reverse(), complete };
  }

  function until(time: number): Promise<LogWindow> {
    return read(`timestamp<=${stamp(time)}`, MAX_ENTRIES);
  }

  // The addon manager may log a patch a minute that changes nothing, which would bury yesterday's edit.
  async function latest(): Promise<LogWindow> {
    const others = await read(
      `NOT protoPayload.authenticationInfo.principalEmail=${quoted(ADDON_MANAGER_ACCOUNT)}`,
      FEW_ENTRIES,
    );
    const last = others.entries.at(-1);
    return last ? until(last.at + AFTERMATH_MS) : others;
  }

  return { until, latest };
}

/** Some writes are logged without the object, so what they changed is unknown. */
export function lacksContent({ entries }: LogWindow): boolean {
  return entries.some(({ verb, response }) => verb !== 'delete' && !response);
}
