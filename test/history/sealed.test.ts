import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { keyForRecording, sealedValues } from '../../src/app/sealed-values.ts';
import { checkKey } from '../../src/doctor/key.ts';
import { fileSource } from '../../src/evidence/file-source.ts';
import { cursorOf } from '../../src/history/cursor.ts';
import { createJudge } from '../../src/history/judge.ts';
import { expireHistory } from '../../src/history/retention.ts';
import { keyFile, readSealKey } from '../../src/history/seal-key.ts';
import { createSink } from '../../src/history/sink.ts';
import { openStore } from '../../src/history/store.ts';
import { EMPTY_LOG } from '../../src/history/write-ahead-log.ts';
import { loadRules } from '../../src/knowledge/load.ts';
import { refOf } from '../../src/kube/object.ts';
import { createMasker } from '../../src/redaction/mask.ts';
import { configMap, scratch } from './helpers.ts';

const HELM = {
  labels: { 'app.kubernetes.io/managed-by': 'Helm' },
  annotations: { 'meta.helm.sh/release-name': 'shop', 'meta.helm.sh/release-namespace': 'default' },
};
const REF = refOf(configMap('settings', {}));
const rules = await loadRules();
let files;
let env;
let store;
let masker;
let sink;
let version;

beforeEach(() => {
  files = scratch();
  env = { ADDON_WHY_DB: files.path };
  store = openStore(files.path, 'record');
  masker = createMasker({ key: store.maskKey, unmaskedNamespaces: [] });
  const key = { cluster: 'lab', group: '', kind: 'ConfigMap', namespace: '' };
  version = 0;
  sink = createSink({
    sql: store.sql,
    key,
    cursor: cursorOf(store.sql, key, ''),
    masker,
    sealKey: readSealKey(env, { create: true }),
    newJudge: () => createJudge(store.sql, { source: fileSource([]), rules, cluster: { name: 'lab' } }),
    onCommit() {},
    onOddObject(_object, error) {
      throw error;
    },
  });
});

afterEach(() => {
  store.close();
  files.remove();
});

/** Helm's ConfigMap, whose one key `manager` wrote last. */
function written(manager, text) {
  const time = new Date(Date.now() + 2000 * ++version).toISOString();
  const entry = (name, fieldsV1) => ({ manager: name, operation: 'Update', time, fieldsV1 });
  const data = { 'f:data': { 'f:conf': {} } };
  const labels = { 'f:metadata': { 'f:labels': { 'f:app.kubernetes.io/managed-by': {} } } };
  const managedFields =
    manager === 'helm'
      ? [entry('helm', { ...labels, ...data })]
      : [{ ...entry('helm', labels), time: '2020-01-01T00:00:00Z' }, entry(manager, data)];
  return configMap('settings', { conf: text }, { ...HELM, uid: 'a', resourceVersion: `${version}`, managedFields });
}

async function list(manager, text) {
  const listing = sink.startList();
  await listing.add([written(manager, text)]);
  listing.end(`${version}`);
}

function write(manager, text) {
  return sink.advance({ events: [{ type: 'MODIFIED', object: written(manager, text) }], version: `${version}` });
}

async function loseHotfix(text = 'hotfix Zq8vXw31') {
  await list('helm', 'released');
  await write('kubectl-edit', text);
  await write('helm', 'released');
}

const maskOf = (text) => masker.object(configMap('settings', { conf: text })).data.conf;
const opened = (text, terminal = env, from = store) => sealedValues(from, 'lab', terminal)(REF, maskOf(text));
const onDisk = () => readdirSync(files.dir).map((name) => readFileSync(join(files.dir, name), 'latin1'));
const storedParts = () => store.sql.all('SELECT parts FROM sealed').flatMap(({ parts }) => JSON.parse(parts));

test('only what a person wrote is kept, and only a terminal with the key opens it', async () => {
  await loseHotfix();
  expect(store.reader('lab').recorded(REF).reverts).toMatchObject([{ fields: [{ yours: maskOf('hotfix Zq8vXw31') }] }]);
  expect(opened('hotfix Zq8vXw31')).toEqual({ value: 'hotfix Zq8vXw31' });
  expect(opened('released')).toEqual({});
  expect(sealedValues(store, 'lab')(REF, maskOf('hotfix Zq8vXw31'))).toEqual({ locked: expect.any(String) });
  expect(statSync(keyFile(env)).mode & 0o777).toBe(0o600);
});

test('a hand edit from before recording began is kept too', async () => {
  await list('kubectl-edit', 'older hotfix');
  expect(opened('older hotfix')).toEqual({ value: 'older hotfix' });
});

test.each([
  [{ ADDON_WHY_KEY: 'another key'.repeat(4) }, /does not open/],
  [{ ADDON_WHY_KEY: 'short' }, /fewer than 32/],
  [{ ADDON_WHY_KEY_FILE: '/nonexistent/key' }, /cannot be read/],
])('with %o, the answer and the doctor say why the value is missing', async (other, reason) => {
  await loseHotfix();
  expect(opened('hotfix Zq8vXw31', other)).toEqual({ locked: expect.stringMatching(reason) });
  const check = (more) => checkKey({ ...env, ...more }, { keepMaskedValues: true });
  expect(await check(other)).toMatchObject([{ level: 'warn', text: expect.stringMatching(reason) }]);
  expect(await check({})).toMatchObject([{ level: 'ok' }]);
});

test('a key that is saved with a line break is the same key', async () => {
  await loseHotfix();
  const secret = readFileSync(keyFile(env), 'utf8').trim();
  writeFileSync(keyFile(env), `${secret}\r\n`);
  for (const terminal of [env, { ADDON_WHY_KEY: secret }])
    expect(opened('hotfix Zq8vXw31', terminal)).toHaveProperty('value');
});

test('parts that are changed, moved or filed under another name do not open', () => {
  const key = readSealKey(env);
  const [tag, a, b] = key.seal('name', [Buffer.from('one'), Buffer.from('two')]);
  expect(`${key.open('name', [tag, a, b])}`).toBe('onetwo');
  for (const parts of [[tag, b, a], [tag, a], [tag, a, `A${b}`], []]) expect(key.open('name', parts)).toBeUndefined();
  expect(key.open('other', [tag, a, b])).toBeUndefined();
});

test('a backup holds neither the value nor the key, and opens with the key', async () => {
  await loseHotfix();
  const path = join(files.dir, 'backup.db');
  store.backUp(path);
  const secret = readFileSync(keyFile(env), 'utf8').trim();
  expect(onDisk().filter((text) => text.includes('Zq8vXw31') || text.includes(secret))).toEqual([`${secret}\n`]);
  const backup = openStore(path, 'read');
  expect(opened('hotfix Zq8vXw31', env, backup)).toHaveProperty('value');
  backup.close();
});

test('a value goes with its history, but not while the edit is live', async () => {
  await loseHotfix();
  const parts = storedParts();
  await write('kubectl-edit', 'still there');
  await expireHistory(store.sql, { now: Date.now() + 40 * 86_400_000, days: 30, clusters: ['lab'] });
  expect([opened('hotfix Zq8vXw31'), opened('still there')]).toEqual([{}, { value: 'still there' }]);
  store.sql.exec(EMPTY_LOG);
  expect(parts.filter((part) => onDisk().join().includes(part))).toEqual([]);
});

test('turning it off removes what is stored, from free pages and the log too', async () => {
  await loseHotfix('a long hotfix '.repeat(5000));
  const samples = store.sql.all('SELECT bytes FROM chunks').map(({ bytes }) => bytes.toString('latin1', 100, 140));
  const found = () => samples.filter((sample) => onDisk().join().includes(sample));
  expect(found()).not.toEqual([]);
  expect(keyForRecording({ store, config: { keepMaskedValues: false } }, env, console)).toBeUndefined();
  expect([store.sealed.count(), found()]).toEqual([0, []]);
  expect(store.reader('lab').recorded(REF).reverts).toHaveLength(1);
});

test('twenty edits of one line in 900 KB add less than 5 MB, and each can be had back', async () => {
  const lines = Array.from(
    { length: 18_000 },
    (_, n) => `${n}=${createHash('sha256').update(`${n}`).digest('base64')}`,
  );
  const edited = (round) => lines.with(round * 800, `edit=${round}`).join('\n');
  await list('helm', lines.join('\n'));
  for (let round = 0; round < 20; round++) {
    await write('kubectl-edit', edited(round));
    await write('helm', lines.join('\n'));
  }
  store.sql.exec(EMPTY_LOG);
  expect(onDisk().join('').length).toBeLessThan(5_000_000);
  for (const round of [0, 19]) expect(opened(edited(round)).value === edited(round)).toBe(true);
});
