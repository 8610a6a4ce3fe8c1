// The fixtures are release 0.1.0's own database and the objects that it recorded: scripts/make-upgrade-fixture.ts.
import { copyFileSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { afterEach, beforeEach, expect, onTestFinished, test } from 'vitest';
import { bodyOf } from '../../src/history/body.ts';
import { openStore, sqlOf } from '../../src/history/store.ts';
import { refOf } from '../../src/kube/object.ts';
import { createMasker } from '../../src/redaction/mask.ts';
import { ALWAYS, scratch } from '../history/helpers.ts';
import { leaksIn } from './planted.ts';

const FIXTURE = new URL('fixtures/0.1.0.db', import.meta.url);
const objects = JSON.parse(readFileSync(new URL('fixtures/objects.json', import.meta.url), 'utf8'));
let files;

beforeEach(() => {
  files = scratch();
  copyFileSync(FIXTURE, files.path);
});
afterEach(() => files.remove());

function open(mode) {
  const store = openStore(files.path, mode);
  onTestFinished(() => store.close());
  return store;
}

function bytesOnDisk() {
  return readdirSync(files.dir)
    .map((name) => readFileSync(join(files.dir, name), 'latin1'))
    .join();
}

function rowsOf(sql) {
  const tables = sql.all("SELECT name FROM sqlite_schema WHERE type = 'table'");
  return Object.fromEntries(tables.map(({ name }) => [name, sql.all(`SELECT * FROM ${name}`)]));
}

test('nothing that 0.1.0 kept in clear is left in the file or its log, and no row is lost', () => {
  const old = new Sqlite(files.path);
  const before = rowsOf({ all: (text) => old.prepare(text).all() });
  old.close();
  const leaking = Object.keys(before).filter((table) => leaksIn(before[table]).length > 0);
  expect(leaking.sort()).toEqual(['alerts', 'bodies', 'changes', 'doomed', 'events', 'outbox', 'reverts']);

  const store = open('record');
  expect(leaksIn(bytesOnDisk())).toEqual([]);
  const after = rowsOf(sqlOf(store));
  for (const table of Object.keys(before)) expect(after[table], table).toHaveLength(before[table].length);
  expect(after.cursors).toMatchObject(before.cursors.map(({ missed: _, ...kept }) => kept));
  expect(store.revertTotal(ALWAYS)).toBe(2);
  expect(JSON.parse(store.outbox.next([]).payload).text).toMatch(/^Will be reverted: Deployment kube-system\/l7/);
});

test('each stored object still stands for the live one, so recording sees no change', () => {
  const store = open('record');
  const masker = createMasker({ key: store.maskKey, unmaskedNamespaces: [] });
  expect(objects.length).toBeGreaterThan(5);
  for (const live of objects) {
    const { body } = store.lastSeen(store.clusters()[0], refOf(live));
    expect(masker.reveal(body, [live])).toEqual(bodyOf(live));
  }
});

test('a reader sees the old file as it will be, and leaves it alone', () => {
  const store = open('read');
  expect(store.revertTotal(ALWAYS)).toBe(2);
  expect(leaksIn(rowsOf(sqlOf(store)))).toEqual([]);
  expect(readFileSync(files.path).equals(readFileSync(FIXTURE))).toBe(true);
});
