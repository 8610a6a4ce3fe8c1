import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { DEFAULT_RETENTION } from '../config/defaults.ts';
import { messageOf, UserError } from '../util/errors.ts';
import { packageFile } from '../util/package-files.ts';
import { eraseOldText, maskAgain } from './mask-again.ts';
import { DamagedError, isCorruption } from './sql.ts';
import { logLimits } from './write-ahead-log.ts';

export type Database = Sqlite.Database;

/** `record` migrates the file and holds its lock. `read` and `write` work beside a recorder. */
export type Mode = 'record' | 'read' | 'write';

/** Waiting for a lock blocks the event loop, and with it every answer. */
const BUSY_MS = 100;
const CACHE_KIB = 2048;
/** For the migrations that SQL alone cannot do. */
const CODE_AFTER: Record<string, (db: Database) => void> = { '003-mask-again.sql': maskAgain };

export function openDatabase(path: string, mode: Mode): { db: Database; close(): void } {
  const opened: Database[] = [];
  function close(): void {
    for (const connection of opened.toReversed()) connection.close();
  }
  try {
    if (mode === 'record') {
      createPrivately(path);
      opened.push(takeLock(path));
    } else if (!existsSync(path)) {
      throw new UserError(`Nothing has been recorded in ${path}. Run \`addon-why serve\`, or set ADDON_WHY_DB.`);
    }
    const db = new Sqlite(path, { readonly: mode === 'read' });
    opened.push(db);
    if (mode === 'record') bringUpToDate(db);
    else if (migrationsDue(db).length > 0) {
      if (mode === 'write') throw new UserError(`${path} is from an older addon-why. Start \`addon-why serve\` first.`);
      opened.push(upgradedCopy(db));
    }
    return { db: opened.at(-1) ?? db, close };
  } catch (error) {
    close();
    if (error instanceof UserError) throw error;
    if (isCorruption(error)) throw new DamagedError(`${path}: ${error.message}`);
    throw new UserError(`Cannot open the database ${path}: ${messageOf(error)}. Check ADDON_WHY_DB.`);
  }
}

/** SQLite gives its side files the same mode. */
function createPrivately(path: string): void {
  // Closing any descriptor of a file drops the locks that this process holds on it, so an old one is left alone.
  if (existsSync(path)) return;
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  appendFileSync(path, '', { mode: 0o600 });
}

/** A transaction that never ends, on a file of its own. The kernel releases it however the process dies. */
function takeLock(path: string): Database {
  const lockPath = `${realpathSync(path)}.lock`;
  createPrivately(lockPath);
  const lock = new Sqlite(lockPath, { timeout: 0 });
  try {
    return lock.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
  } catch (error) {
    lock.close();
    if (!(error instanceof Sqlite.SqliteError && error.code === 'SQLITE_BUSY')) throw error;
    throw new UserError(`Another addon-why is recording to ${path}. Stop it, or give this one its own ADDON_WHY_DB.`);
  }
}

/** The files that have yet to run, in order. */
function migrationsDue(db: Database): string[] {
  const folder = packageFile('migrations');
  const files = readdirSync(folder).filter((file) => /^\d+-.*\.sql$/.test(file));
  const version = db.pragma('user_version', { simple: true }) as number;
  if (version > files.length) {
    throw new UserError(`${db.name} was written by a newer addon-why. Upgrade, or set ADDON_WHY_DB to another file.`);
  }
  if (version === 0 && db.prepare('SELECT 1 FROM sqlite_schema').get()) {
    throw new UserError(`${db.name} is another program's database. Set ADDON_WHY_DB to a file of its own.`);
  }
  return files
    .sort()
    .slice(version)
    .map((file) => join(folder, file));
}

function migrate(db: Database, files: string[]): void {
  db.transaction(() => {
    for (const file of files) {
      db.exec(readFileSync(file, 'utf8'));
      CODE_AFTER[basename(file)]?.(db);
      db.pragma(`user_version = ${Number.parseInt(basename(file), 10)}`);
    }
  })();
}

/** A reader changes no file, and must not show what the upgrade would mask. */
function upgradedCopy(db: Database): Database {
  const isEmpty = db.pragma('page_count', { simple: true }) === 0;
  // These two bytes of the header ask for a write-ahead log, which memory cannot have.
  const copy = new Sqlite(isEmpty ? ':memory:' : db.serialize().fill(1, 18, 20));
  migrate(copy, migrationsDue(copy));
  return copy;
}

function bringUpToDate(db: Database): void {
  const due = migrationsDue(db);
  // Without this the file could never shrink. A file from 0.1.0 gets it when `eraseOldText` rebuilds it.
  db.pragma('auto_vacuum = INCREMENTAL');
  db.pragma('journal_mode = WAL');
  migrate(db, due);
  // An encrypted value must not outlive its history in a free page.
  db.pragma('secure_delete = ON');
  eraseOldText(db);
  db.pragma(`cache_size = -${CACHE_KIB}`);
  db.exec(logLimits(DEFAULT_RETENTION.maxMegabytes));
  db.pragma(`busy_timeout = ${BUSY_MS}`);
}
