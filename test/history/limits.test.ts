// The size cap, expiry and damage, through the recorder's own sink.

import { closeSync, openSync, statSync, writeSync } from 'node:fs';
import Sqlite from 'better-sqlite3';
import { expect, onTestFinished, test, vi } from 'vitest';
import { readDigest } from '../../src/app/digest/read.ts';
import { timelineOf } from '../../src/app/timeline.ts';
import { loadConfig } from '../../src/config/load.ts';
import { fileSource } from '../../src/evidence/file-source.ts';
import { cursorOf } from '../../src/history/cursor.ts';
import { createJudge } from '../../src/history/judge.ts';
import { startRecording } from '../../src/history/recording.ts';
import { advanceExpiryClock } from '../../src/history/retention.ts';
import { createSink } from '../../src/history/sink.ts';
import { enforceCap } from '../../src/history/size-cap.ts';
import { openStore } from '../../src/history/store.ts';
import { EMPTY_LOG } from '../../src/history/write-ahead-log.ts';
import { createMasker } from '../../src/redaction/mask.ts';
import { DAY_MS, HOUR_MS } from '../../src/util/time.ts';
import { ALWAYS, configMap, RECONCILE, scratch } from './helpers.ts';

const MEGABYTE = 2 ** 20;
const MANAGER = 'kube-addon-manager';
const refTo = (name) => ({ group: '', kind: 'ConfigMap', namespace: 'kube-system', name });
const lines = (count, seed = 0) =>
  Array.from({ length: count }, (_, n) => `rule ${seed} ${n} allow from all to any port`);

function recording(unmaskedNamespaces = ['kube-system']) {
  const files = scratch();
  const store = openStore(files.path, 'record');
  const { sql } = store;
  onTestFinished(() => {
    vi.useRealTimers();
    store.close();
    files.remove();
  });
  const key = { cluster: 'c', group: '', kind: 'ConfigMap', namespace: '' };
  const sink = createSink({
    ...{ sql, key, cursor: cursorOf(sql, key, ''), onCommit() {} },
    masker: createMasker({ key: store.maskKey, unmaskedNamespaces }),
    newJudge: () => createJudge(sql, { source: fileSource([]), rules: [], cluster: { name: 'c' } }),
    onOddObject: (_, error) => expect.unreachable(error),
  });
  let count = 0;

  /** As on a server, the key belongs to whoever wrote it last. */
  function write(name, manager, config) {
    const version = String(++count);
    const entry = (owner, fieldsV1) => {
      return {
        manager: owner,
        operation: owner === MANAGER ? 'Apply' : 'Update',
        time: new Date().toISOString(),
        fieldsV1,
      };
    };
    const [data, labels] = [
      { 'f:data': { 'f:config': {} } },
      { 'f:metadata': { 'f:labels': { 'f:addonmanager.kubernetes.io/mode': {} } } },
    ];
    const managedFields =
      manager === MANAGER ? [entry(MANAGER, { ...data, ...labels })] : [entry(MANAGER, labels), entry(manager, data)];
    const metadata = {
      namespace: 'kube-system',
      uid: name,
      labels: RECONCILE,
      resourceVersion: version,
      managedFields,
    };
    return sink.advance({ events: [{ type: 'MODIFIED', object: configMap(name, { config }, metadata) }], version });
  }

  return {
    store,
    path: files.path,
    write,
    async revert(name, theirs, yours) {
      await write(name, 'kubectl-edit', yours);
      await write(name, MANAGER, theirs);
    },
    size: () => (statSync(files.path).size + statSync(`${files.path}-wal`).size) / MEGABYTE,
  };
}

async function started(store, retention = {}) {
  const config = await loadConfig({});
  const log = { info: vi.fn(), warn: vi.fn(), error: vi.fn() };
  const running = startRecording({
    fleet: [],
    store,
    rules: [],
    log,
    config: { ...config, retention: { ...config.retention, ...retention } },
  });
  onTestFinished(running.stop);
  return running;
}

test('twenty edits and reverts of a 900 KB ConfigMap cost what they change, and the lost value stays whole', async () => {
  const { store, write, revert, size } = recording([]);
  const original = lines(24_000);
  const theirs = original.join('\n');
  await write('big', MANAGER, theirs);
  store.sql.exec(EMPTY_LOG);
  const before = size();
  let yours = '';
  for (let round = 0; round < 20; round++) {
    yours = original
      .with(round * 1000, 'deny all')
      .with(-1, 'log all')
      .join('\n');
    await revert('big', theirs, yours);
  }
  expect([theirs.length > 900_000, store.revertTotal(ALWAYS)]).toEqual([true, 20]);
  store.sql.exec(EMPTY_LOG);
  expect(size() - before).toBeLessThan(5);

  const recorded = store.historyOf('c', refTo('big'), 200);
  expect(JSON.stringify(recorded).length).toBeLessThan(50_000);
  expect(timelineOf(recorded)[0].fields).toMatchObject([{ before: '…\ndeny all\nlog all\n…', excerpt: true }]);
  const whole = [store.reader('c').recorded(refTo('big')).reverts[0].fields, store.wholeFields(recorded.reverts[0])];
  expect(whole.map(([field]) => field.yours === yours && field.theirs === theirs)).toEqual([true, true]);
  expect(store.wholeFields(recorded.reverts.at(-1))).toEqual([]);
});

test('a noisy object pays for its own history, the files stay under the cap, and readers say what is gone', async () => {
  const { store, write, revert, size } = recording();
  vi.setSystemTime(Date.now() + 1000);
  for (const name of ['quiet', 'noisy']) await write(name, MANAGER, 'a');
  await revert('quiet', 'a', 'b');
  for (let round = 0; round < 500; round++) {
    vi.setSystemTime(Date.now() + 60_000);
    await revert('noisy', 'a', lines(90, round).join('\n'));
  }
  expect(size()).toBeGreaterThan(8);
  await started(store, { maxMegabytes: 2 });
  await expect.poll(size, { timeout: 20_000 }).toBeLessThan(1);

  const [quiet, noisy] = ['quiet', 'noisy'].map((name) => store.historyOf('c', refTo(name), 999));
  expect([quiet.changes.length, quiet.revertCount, quiet.notes]).toEqual([3, 1, []]);
  expect(noisy.revertCount).toBeGreaterThan(5);
  expect(noisy.notes).toEqual(['changes', 'reverts'].map((what) => expect.stringContaining(`${what} begins after`)));
  expect(store.reader('c').recorded(refTo('noisy')).notes).toEqual([noisy.notes[1]]);

  const period = { from: new Date(Date.now() - 4 * HOUR_MS), to: new Date(Date.now() + 1) };
  const digest = readDigest({ store, rules: [], config: { retention: { days: 30 } } }, { period });
  expect(digest).toMatchObject({ previous: null, groups: [{ status: 'recurring' }] });
  expect(Date.parse(digest.recordedSince)).toBeGreaterThan(period.from.getTime());
  expect(store.completeSince({ namespaces: ['other'] })).toBe(0);
});

test('where the objects alone do not fit, their latest reverts stay', async () => {
  const { store, write, revert } = recording();
  await write('a', MANAGER, 'a');
  await revert('a', 'a', 'b');
  expect([await enforceCap(store.sql, 0.01, Date.now()), store.revertTotal(ALWAYS)]).toEqual([false, 1]);
});

test('a start with the clock far ahead deletes nothing, and after a real stop expiry catches up', async () => {
  const { store, write, revert } = recording();
  await write('a', MANAGER, 'a');
  await revert('a', 'a', 'b');
  const then = Date.now();
  vi.setSystemTime(then + 40 * DAY_MS);
  await (await started(store)).stop();
  expect([store.revertTotal(ALWAYS), store.historyOf('c', refTo('a'), 9).changes.length]).toEqual([1, 3]);
  expect(advanceExpiryClock(store.sql, HOUR_MS, Date.now())).toBeLessThan(then + DAY_MS);
  expect(advanceExpiryClock(store.sql, 4 * DAY_MS, Date.now())).toBe(Date.now());
});

test('with a clock that stays ahead, history expires by the time of the API server', () => {
  const { store } = recording();
  const then = Date.now();
  vi.setSystemTime(then + 400 * DAY_MS);
  expect(advanceExpiryClock(store.sql, 10 * DAY_MS, 0)).toBeLessThanOrEqual(then);
  expect(advanceExpiryClock(store.sql, 10 * DAY_MS, then + 10 * DAY_MS)).toBe(then + 10 * DAY_MS);
});

test.each(['outbox', 'reverts_by_object'])(
  'a damaged page of %s is called damaged, and fails readiness',
  async (table) => {
    const { store, path, write, revert } = recording();
    await write('a', MANAGER, 'a');
    await revert('a', 'a', 'b');
    store.close();
    const db = new Sqlite(path);
    const page = db.prepare('SELECT rootpage FROM sqlite_schema WHERE name = ?').pluck().get(table);
    db.close();
    const file = openSync(path, 'r+');
    writeSync(file, Buffer.alloc(4096, 7), 0, 4096, (page - 1) * 4096);
    closeSync(file);

    const damaged = openStore(path, 'record');
    onTestFinished(damaged.close);
    const advice = expect.stringMatching(/is damaged .* restore a backup/);
    expect((await started(damaged)).status()).toMatchObject({ ready: false, damage: advice });
    expect(damaged.reader('c').recorded(refTo('a')).notes).toEqual(table === 'outbox' ? [] : [advice]);
  },
);

test('the history of an object is read up to a size, and says where it stops', async () => {
  const { store, write } = recording();
  for (let round = 0; round < 30; round++) await write('wide', MANAGER, `${round}`);
  function readWith(fields) {
    const changes = Array.from({ length: fields }, (_, key) => ({ path: ['data', `${key}`], after: 'x'.repeat(70) }));
    store.sql.run('UPDATE changes SET fields = @changes', { changes: JSON.stringify(changes) });
    const { changes: read, notes } = store.historyOf('c', refTo('wide'), 200);
    return [read.length, ...notes];
  }
  expect(readWith(10)).toEqual([30]);
  expect(readWith(500)).toEqual([20, 'Only the latest 20 writes are shown.']);
  expect(readWith(5000)).toEqual([10, 'Only the latest 10 writes are shown.']);
});
