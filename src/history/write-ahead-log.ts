const MIB = 2 ** 20;
const PAGE_BYTES = 4096;

/** Copies the log into the database, so that the disk has it all and nothing deleted lingers. */
export const EMPTY_LOG = 'PRAGMA wal_checkpoint(TRUNCATE)';

/** A full log is copied, which waits for the disk, so a long one is faster. But it counts towards the size cap. */
export function logBytes(maxMegabytes: number): number {
  return Math.min(Math.ceil(maxMegabytes / 128), 8) * MIB;
}

/** The statements that keep the log to that length. */
export function logLimits(maxMegabytes: number): string {
  const bytes = logBytes(maxMegabytes);
  return `PRAGMA wal_autocheckpoint = ${bytes / PAGE_BYTES}; PRAGMA journal_size_limit = ${bytes}`;
}
