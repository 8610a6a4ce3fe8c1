import { copyFileSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { timelineOf } from '../../src/app/timeline.ts';
import { databasePath } from '../../src/history/database-path.ts';
import { withdrawExpired } from '../../src/history/findings.ts';
import { readsOn } from '../../src/history/reads.ts';
import { expireHistory } from '../../src/history/retention.ts';
import { openStore } from '../../src/history/store.ts';
import { packageFile } from '../../src/util/package-files.ts';
import { DAY_MS } from '../../src/util/time.ts';
import { ALWAYS, scratch } from './helpers.ts';

vi.mock('../../src/util/package-files.ts', { spy: true });

const FIXTURES = packageFile('test', 'history', 'fixtures');
const ADDON = { group: '', kind: 'ConfigMap', namespace: 'default', name: 'addon' };
let files;

beforeEach(() => {
  files = scratch();
});

afterEach(() => {
  vi.useRealTimers();
  files.remove();
});

function open(mode: 'record' | 'read' = 'record', path = files.path) {
  const store = openStore(path, mode);
  onTestFinished(store.close);
  return store;
}

/** A fixture, with the clock set to the moment at which it was written. */
function openFixture(name = '0.1.0.db') {
  copyFileSync(join(FIXTURES, name), files.path);
  const store = open();
  vi.setSystemTime(store.sql.get('SELECT max(seen_at) + 1 AS at FROM cursors').at);
  return store;
}

function daysLater(days: number) {
  vi.setSystemTime(Date.now() + days * DAY_MS);
}

test.each(readdirSync(FIXTURES))('the database written by %s still opens, with all its history', (name) => {
  const store = openFixture(name);
  const entries = timelineOf(store.historyOf('lab', ADDON, 99));
  expect(entries.map(({ type }) => type).sort()).toEqual(['change', 'fight', 'gap']);
  expect(entries.find(({ type }) => type === 'fight').summary).toBe(
    '`kubectl-patch` and the addon manager keep changing `data.level` back and forth. 2 reverts so far.',
  );
  expect(store.revertGroups(ALWAYS)).toMatchObject([
    { cluster: 'lab', object: ADDON, cause: 'addon-manager', count: 2 },
  ]);
  expect(store.pendingEdits()).toMatchObject([{ object: ADDON, editor: 'kubectl-patch', fightId: 1 }]);
  expect(store.eventsAfter(1, 99).map(({ type }) => type)).toEqual(['revert', 'doomed', 'revert', 'doomed']);
  expect(store.existsSince('lab', ADDON)).toBeInstanceOf(Date);
});

test('the files are private, and the mask key is made once', () => {
  const path = join(files.dir, 'new', 'folder', 'history.db');
  const { maskKey } = open('record', path);
  expect(['', '-wal', '-shm', '.lock'].map((ending) => statSync(path + ending).mode & 0o777)).toEqual(
    Array(4).fill(0o600),
  );
  expect(open('read', path).maskKey).toEqual(maskKey);
  expect(open().maskKey).not.toEqual(maskKey);
});

test('the default place follows XDG', () => {
  const environments = [{ HOME: '/h' }, { HOME: '/h', XDG_STATE_HOME: '/s' }, { HOME: '/h', ADDON_WHY_DB: 'x.db' }];
  expect(environments.map(databasePath)).toEqual([
    '/h/.local/state/addon-why/history.db',
    '/s/addon-why/history.db',
    'x.db',
  ]);
});

test('a second recorder is refused under any name for the file, and a reader cannot write', () => {
  const first = openStore(files.path, 'record');
  symlinkSync(files.path, join(files.dir, 'link.db'));
  expect(() => open('record', join(files.dir, 'link.db'))).toThrow(/Another addon-why is recording/);
  expect(() => open('read').sql.run('DELETE FROM settings')).toThrow(/readonly/);
  first.close();
  expect(open().revertTotal(ALWAYS)).toBe(0);
});

test.each([
  [/written by a newer addon-why/, (path) => new Sqlite(path).exec('PRAGMA user_version = 999').close()],
  [/another program's database/, (path) => new Sqlite(path).exec('CREATE TABLE notes (text)').close()],
  [/not a database/, (path) => writeFileSync(path, 'some notes that are not a database')],
])('a file that is not ours to change is refused untouched: %s', (message, make) => {
  make(files.path);
  const bytes = readFileSync(files.path);
  expect(() => open()).toThrow(message);
  expect(() => open('read')).toThrow(message);
  expect(readFileSync(files.path)).toEqual(bytes);
});

test('reading where nothing was recorded says what to do, and makes no file', () => {
  expect(() => open('read')).toThrow(/Run `addon-why serve`/);
  expect(readdirSync(files.dir)).toEqual([]);
});

test('a migration that fails halfway leaves nothing behind', () => {
  const folder = packageFile('migrations');
  for (const file of readdirSync(folder)) copyFileSync(join(folder, file), join(files.dir, file));
  writeFileSync(join(files.dir, '999-broken.sql'), 'DELETE FROM reverts; CREATE TABLE settings (name);');
  copyFileSync(join(FIXTURES, '0.1.0.db'), files.path);
  vi.mocked(packageFile).mockReturnValueOnce(files.dir);
  expect(() => open()).toThrow(/already exists/);
  expect(open().revertTotal(ALWAYS)).toBe(2);
});

test('a backup taken beside the recorder can be recorded to, and never replaces a file', () => {
  const { maskKey } = openFixture();
  const [reader, copy] = [open('read'), join(files.dir, 'copy.db')];
  reader.backUp(copy);
  expect(() => reader.backUp(copy)).toThrow(/already exists/);
  const restored = open('record', copy);
  expect([restored.revertTotal(ALWAYS), restored.maskKey, statSync(copy).mode & 0o777]).toEqual([2, maskKey, 0o600]);
});

test('periods join without overlap, and scopes narrow every read', () => {
  const store = openFixture();
  const middle = new Date(store.sql.get('SELECT max(recorded_at) AS at FROM reverts').at);
  expect(
    [
      { ...ALWAYS, to: middle },
      { ...ALWAYS, from: middle },
    ].map((period) => store.revertTotal(period)),
  ).toEqual([1, 1]);
  const sizes = (scope) =>
    [store.revertGroups(ALWAYS, scope), store.gaps(ALWAYS, scope), store.pendingEdits(scope)].map(
      ({ length }) => length,
    );
  expect(sizes({ clusters: ['lab'], namespaces: ['default'] })).toEqual([1, 1, 1]);
  for (const scope of [{ clusters: ['other'] }, { namespaces: ['other'] }, { namespaces: [] }])
    expect(sizes(scope)).toEqual([0, 0, 0]);
});

test('a recorder that has stopped is an open gap', () => {
  const store = openFixture();
  const from = new Date();
  expect(store.gaps({ ...ALWAYS, from })).toEqual([]);
  daysLater(1);
  const gap = { to: undefined, reason: 'the recorder is not running' };
  expect([store.gaps({ ...ALWAYS, from }), store.reader('lab').recorded(ADDON).gaps[0]]).toMatchObject([[gap], gap]);
});

test('a doomed edit that outlasts its time is withdrawn once', () => {
  const { sql, pendingEdits } = openFixture();
  const sweeps = [0, Date.now(), Date.now()].map((before) => withdrawExpired(sql, 'lab', before));
  expect([sweeps, pendingEdits()]).toMatchObject([[[], [{ type: 'withdrawn', reason: 'expired' }], []], []]);
});

test('no read walks a table that grows', () => {
  const { sql } = openFixture();
  const plans = [];
  const planned = (method) => (text, parameters) => {
    plans.push(...sql.all(`EXPLAIN QUERY PLAN ${text}`, parameters).map(({ detail }) => detail));
    return sql[method](text, parameters);
  };
  const reads = readsOn({ ...sql, get: planned('get'), all: planned('all') });
  reads.historyOf('lab', ADDON, 9);
  reads.reader('lab').named('addon');
  reads.existsSince('lab', ADDON);
  reads.eventsAfter(0, 9);
  for (const read of [reads.revertTotal, reads.revertGroups, reads.gaps]) read(ALWAYS, { clusters: ['lab'] });
  expect(plans.filter((step) => /^SCAN (?!cursors|json_each|g$)/.test(step))).toEqual([]);
  expect(plans.length).toBeGreaterThan(10);
});

test('history older than the retention goes, and a cluster that has left goes with it', async () => {
  const store = openFixture();
  async function remaining(clusters) {
    await expireHistory(store.sql, { now: Date.now(), days: 30, clusters });
    return ['changes', 'reverts', 'events', 'gaps', 'doomed', 'bodies', 'objects'].filter((table) =>
      store.sql.get(`SELECT 1 FROM ${table}`),
    );
  }
  daysLater(29);
  expect(await remaining([])).toHaveLength(7);
  daysLater(2);
  expect(await remaining(['lab'])).toEqual(['bodies', 'objects']);
  expect(await remaining([])).toEqual([]);
});
