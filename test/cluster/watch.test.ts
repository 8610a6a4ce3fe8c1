// A scripted API server, for the faults that a real one cannot be made to show on demand.
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import Sqlite from 'better-sqlite3';
import { expect, onTestFinished, test, vi } from 'vitest';
import { backOff } from '../../src/cluster/watch.ts';
import { ALWAYS, configMap, QUICK, record, scratch } from '../history/helpers.ts';
import { waitFor } from '../lab/process.ts';

vi.mock('node:timers/promises', { spy: true });

const REF = { group: '', kind: 'ConfigMap', namespace: 'default', name: 'a' };

function item(name, version, value = 'x') {
  return configMap(name, { value }, { uid: name, resourceVersion: String(version) });
}

function line(type, object) {
  return `${JSON.stringify({ type, object })}\n`;
}

function expired(message = 'too old resource version') {
  return line('ERROR', { kind: 'Status', code: 410, message });
}

/** The longest back-off that this test's recorder has waited out, in milliseconds. */
function longestBackOff() {
  const { calls, settledResults } = vi.mocked(sleep).mock;
  const ended = calls.filter((_, index) => settledResults[index].type === 'fulfilled');
  // The recorder's other waits have no signal.
  return Math.max(...ended.flatMap(([ms, , options]) => (options?.signal ? ms : [])));
}

async function scripted({ items = [item('a', 1)], version = 10, watch = {}, timing = {}, uid = 'first' } = {}) {
  vi.mocked(sleep).mockClear();
  const files = scratch();
  const state = { items, version, refusals: [], requests: [], watches: [], answered: 0, uid };
  const server = createServer((request, response) => {
    const url = new URL(request.url, 'http://127.0.0.1');
    const query = Object.fromEntries(url.searchParams);
    if (url.pathname === '/api/v1/namespaces/kube-system' && !watch.namespaces)
      return response.writeHead(state.uid ? 200 : 403).end(JSON.stringify({ metadata: { uid: state.uid } }));
    state.requests.push({ path: url.pathname, ...query });
    const refusal = state.refusals.shift();
    if (refusal === 'reset') return request.socket.destroy();
    if (refusal) return response.writeHead(refusal.status, refusal.headers).end('{}');
    if (query.watch) {
      response.writeHead(200).flushHeaders();
      return state.watches.push(Object.assign(response, { query }));
    }
    const start = Number(query.continue ?? 0);
    const end = start + Number(query.limit);
    const resourceVersion = query.resourceVersion ?? String(state.version);
    const metadata = { resourceVersion, continue: end < state.items.length ? String(end) : undefined };
    return response.end(JSON.stringify({ metadata, items: state.items.slice(start, end) }));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');

  const kubeconfig = join(files.dir, 'kubeconfig');
  const clusters = [{ name: 'c', cluster: { server: `http://127.0.0.1:${server.address().port}` } }];
  const contexts = [{ name: 'c', context: { cluster: 'c', user: 'c' } }];
  writeFileSync(
    kubeconfig,
    JSON.stringify({ clusters, contexts, users: [{ name: 'c', user: {} }], 'current-context': 'c' }),
  );
  const defaults = { watch: { kinds: ['configmaps'], extraKinds: [], ...watch }, unmaskedNamespaces: ['default'] };
  const start = (settings) => record(kubeconfig, files.path, { ...defaults, ...settings }, { ...QUICK, ...timing });
  const run = Object.assign(state, {
    path: files.path,
    recorder: await start({}),
    async restart(settings = {}) {
      await run.recorder.stop();
      run.recorder = await start(settings);
    },
    async nextWatch() {
      const index = state.answered++;
      return waitFor(() => state.watches[index], 'a watch request', 10_000);
    },
    values: () =>
      run.recorder.store
        .historyOf('c', REF, 99)
        .changes.map(({ fields }) => fields[0]?.after)
        .reverse(),
    gaps: () => run.recorder.store.gaps(ALWAYS),
  });
  onTestFinished(async () => {
    await run.recorder.stop();
    server.close().closeAllConnections();
    files.remove();
  });
  return run;
}

test('a watch that goes silent is replaced, and its age is reported', async () => {
  const run = await scripted({ timing: { watchSeconds: 1, graceMs: 100 } });
  const silent = await run.nextWatch();
  expect(silent.query).toMatchObject({ timeoutSeconds: '1', allowWatchBookmarks: 'true', resourceVersion: '10' });
  await waitFor(() => run.recorder.status().watchAgeSeconds > 0.5);
  (await run.nextWatch()).write(line('MODIFIED', item('a', 11, 'y')));
  await expect.poll(run.values).toEqual(['y']);
  expect(run.gaps()).toEqual([]);
});

test('a quiet watch outlives the timeout of ordinary requests', async () => {
  const run = await scripted();
  const quiet = await run.nextWatch();
  await sleep(10_500);
  quiet.write(line('MODIFIED', item('a', 11, 'y')));
  await expect.poll(run.values).toEqual(['y']);
  expect(run.watches).toHaveLength(1);
});

test('it resumes from the stored bookmark, and events that are sent again are not stored again', async () => {
  const run = await scripted();
  const events = line('MODIFIED', item('a', 11, 'y')) + line('MODIFIED', item('a', 12, 'z'));
  (await run.nextWatch()).write(events + line('BOOKMARK', { metadata: { resourceVersion: '20' } }));
  await expect.poll(run.values).toEqual(['y', 'z']);
  run.version = 20;
  await run.restart();
  const resumed = await run.nextWatch();
  resumed.write(events + line('MODIFIED', item('a', 21, 'last')));
  await expect.poll(run.values).toEqual(['y', 'z', 'last']);
  expect([resumed.query.resourceVersion, run.gaps()]).toEqual(['20', []]);
});

test('lines and characters may be split anywhere, and a last line that is cut short is read again', async () => {
  const run = await scripted();
  const first = await run.nextWatch();
  const bytes = Buffer.from(line('MODIFIED', item('a', 11, 'é€😀')));
  const middle = bytes.indexOf('😀') + 2;
  first.write(bytes.subarray(0, middle));
  await sleep(20);
  first.write(bytes.subarray(middle));
  first.end(line('MODIFIED', item('a', 12, 'z')).slice(0, 40));
  expect((await run.nextWatch()).query.resourceVersion).toBe('11');
  expect([run.values(), run.gaps()]).toEqual([['é€😀'], []]);
});

test('after a 410, a list of many pages catches up, deletions too, and stores a gap but no change', async () => {
  const many = Array.from({ length: 600 }, (_, index) => item(`other-${index}`, 2));
  const run = await scripted({ items: [item('a', 1), 'malformed', ...many] });
  const first = await run.nextWatch();
  Object.assign(run, { items: [item('a', 25, 'unseen'), ...many.slice(0, -1), item('new', 26)], version: 30 });
  first.end(expired());
  (await run.nextWatch()).write(line('MODIFIED', item('a', 31, 'seen')));
  await expect.poll(run.values).toEqual(['seen']);
  const { store, status } = run.recorder;
  expect(store.historyOf('c', REF, 9).changes[0].fields[0].before).toBe('unseen');
  expect(status()).toMatchObject({ state: 'synced', gaps: 1 });
  expect(['other-598', 'other-599'].map((name) => store.reader('c').named(name).length)).toEqual([1, 0]);
  expect(store.reader('c').recorded(REF).gaps).toEqual([
    { from: expect.any(String), to: expect.any(String), reason: expect.any(String) },
  ]);
});

test('it goes back to the oldest version that the server holds, but only once', async () => {
  const run = await scripted({ timing: { acceptedMs: 60_000 } });
  const first = await run.nextWatch();
  run.version = 90;
  first.end(expired('too old resource version: 10 (50)'));
  const second = await run.nextWatch();
  expect(run.requests.at(-2)).toMatchObject({ resourceVersion: '50', resourceVersionMatch: 'Exact' });
  second.end(expired('too old resource version: 50 (60)'));
  expect([second, await run.nextWatch()].map(({ query }) => query.resourceVersion)).toEqual(['50', '90']);
});

test('a cluster that has gone back in time is listed again', async () => {
  const run = await scripted();
  await run.nextWatch();
  run.version = 5;
  await run.restart();
  expect((await run.nextWatch()).query.resourceVersion).toBe('5');
  expect(run.gaps()).toMatchObject([{ reason: 'the recorder was not running', kinds: ['ConfigMap'] }]);
});

test('a change of masking is no change to an object', async () => {
  const run = await scripted();
  await run.nextWatch();
  await run.restart({ unmaskedNamespaces: [] });
  (await run.nextWatch()).write(line('MODIFIED', item('a', 11)) + line('MODIFIED', item('a', 12, 'y')));
  await expect.poll(run.values).toEqual([expect.stringMatching(/^<masked:/)]);
});

test('a list refused with 429 waits as long as it is told', async () => {
  const run = await scripted();
  const first = await run.nextWatch();
  // The check of the cluster comes first, and its failure must not make the recorder forget the 410.
  run.refusals.push({ status: 500 }, { status: 429, headers: { 'retry-after': '2' } });
  first.end(expired());
  await run.nextWatch();
  expect(longestBackOff()).toBeGreaterThanOrEqual(2000);
  expect(run.gaps()).toMatchObject([{ to: expect.any(String) }]);
});

test('each wait draws its own jitter, and ends at once on stop', async () => {
  const random = vi.spyOn(Math, 'random');
  await backOff(50, undefined, { ...QUICK, longestRetryMs: 1e9 }, AbortSignal.abort());
  expect(random).toHaveBeenCalledOnce();
  random.mockRestore();
});

test.each([
  ['reset', 'the cluster could not be reached'],
  [{ status: 500 }, 'the cluster could not be reached'],
  [{ status: 401 }, "the cluster refused the recorder's credentials"],
  [{ status: 403 }, 'the recorder may not watch this kind'],
])('failed reconnects (%j) are an open gap, logged once, until the watch resumes', async (refusal, reason) => {
  const run = await scripted();
  const first = await run.nextWatch();
  run.refusals = Array(1000).fill(refusal);
  first.end();
  await waitFor(() => run.refusals.length < 995);
  expect([run.recorder.status().state, run.gaps()]).toMatchObject(['unreachable', [{ reason, to: undefined }]]);
  run.refusals = [];
  (await run.nextWatch()).write(line('MODIFIED', item('a', 11, 'y')));
  await expect.poll(run.values).toEqual(['y']);
  expect([run.gaps(), run.recorder.logged.map(({ message }) => message)]).toEqual([
    [],
    ['Cannot watch', 'Recording again'],
  ]);
});

test('a server that ends every watch at once is not flooded, and no watch is left open', async () => {
  const run = await scripted({ timing: { acceptedMs: 5000, firstRetryMs: 20, longestRetryMs: 10_000 } });
  for (let round = 0; round < 6; round++) (await run.nextWatch()).end();
  const last = await run.nextWatch();
  expect(longestBackOff()).toBeGreaterThanOrEqual(300);
  await Promise.all([once(last, 'close'), run.restart()]);
});

test.each([
  ['locked', /locked the database/],
  ['full', /disk is full/],
])('while the database is %s nothing is half stored, and afterwards nothing is lost', async (fault, reason) => {
  const run = await scripted();
  const first = await run.nextWatch();
  await run.recorder.reaches('synced');
  const { sql } = run.recorder.store;
  const other = new Sqlite(run.path);
  if (fault === 'locked') other.exec('BEGIN IMMEDIATE');
  else sql.get('PRAGMA max_page_count = 1');
  const large = 'y '.repeat(50_000);
  const event = line('MODIFIED', item('a', 11, large));
  first.write(event);
  // A full disk still takes a cursor, so the state can be `synced` again before it is polled.
  const failure = await waitFor(() => run.recorder.logged.find(({ message }) => message === 'Cannot record'));
  expect(failure.reason).toMatch(reason);
  expect([run.values(), run.recorder.store.reader('c').named('a')]).toEqual([[], [REF]]);

  if (fault === 'locked') other.exec('ROLLBACK');
  else sql.get('PRAGMA max_page_count = 100000');
  const resumed = await waitFor(() => run.watches.findLast((watch) => watch !== first && !watch.closed));
  resumed.write(event);
  await expect.poll(run.values, { timeout: 10_000 }).toEqual([expect.stringContaining('y y y')]);
  expect(run.recorder.store.lastSeen('c', REF).body.data.value).toBe(large);
  expect([resumed.query.resourceVersion, run.recorder.status().state]).toEqual(['10', 'synced']);
  expect(other.pragma('integrity_check', { simple: true })).toBe('ok');
  other.close();
});

test('with namespaces in the config, each has its own watch and nothing else is asked for', async () => {
  const run = await scripted({ items: [] });
  await run.nextWatch();
  run.requests.length = 0;
  await run.restart({ watch: { extraKinds: [], namespaces: ['a', 'b'] } });
  await run.recorder.reaches('synced');
  const paths = new Set(run.requests.map(({ path }) => path));
  expect([...paths].filter((path) => !/\/namespaces\/[ab]\//.test(path) || /secrets|pods$/.test(path))).toEqual([]);
  expect([paths.size, run.recorder.store.watches('c', REF), run.gaps()]).toEqual([20, false, []]);
});

test.each([
  ['by the uid of kube-system', 'first', 'second', []],
  ['by an unknown old object, where the role may not read kube-system', '', '', [item('b', 3)]],
])('a cluster that was made anew is a gap, told %s', async (_, uid, newUid, items) => {
  const run = await scripted({ uid });
  await run.nextWatch();
  await run.restart();
  await run.nextWatch();
  expect(run.gaps()).toEqual([]);

  Object.assign(run, { uid: newUid, items, version: 11 });
  await run.restart();
  expect((await run.nextWatch()).query.resourceVersion).toBe('11');
  expect([run.gaps(), run.values()]).toMatchObject([[{ reason: 'the cluster was deleted and created again' }], []]);
  expect(run.recorder.store.existsSince('c', REF)).toBeUndefined();
});
