import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import Sqlite from 'better-sqlite3';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { openStore } from '../../src/history/store.ts';
import { runCli } from '../lab/cli.ts';
import { STRATEGIC_MERGE } from '../lab/client.ts';
import { definitionOf } from '../lab/definition.ts';
import { describeLab } from '../lab/describe-lab.ts';
import { startLab } from '../lab/lab.ts';
import { freePorts, run } from '../lab/process.ts';
import { spawnServe } from '../lab/serve.ts';
import { ALWAYS, caughtUp, configMap, deployment, RECONCILE, scratch } from './helpers.ts';

/** `REVERTS=500 npx vitest run test/history/serve.test.ts` runs the full size. */
const REVERTS = Number(process.env.REVERTS ?? 60);
const ADDONS = 10;
const MARKER = 'planted-marker-7f3a';
const WIDGETS = definitionOf('example.com/v1', 'Widget');

describeLab('serve', () => {
  const files = scratch();
  let lab;
  let env;
  let serve;
  let store;

  const cli = (...args) => runCli(args, { env });

  beforeAll(async () => {
    lab = await startLab();
    await lab.apply(WIDGETS);
    await lab.waitFor(() => lab.list('Widget'));
    const config = join(files.dir, 'config.yaml');
    writeFileSync(config, 'watch: { extraKinds: [widgets.example.com] }');
    env = { ...lab.env, ADDON_WHY_DB: files.path, ADDON_WHY_CONFIG: config, PORT: String((await freePorts(1))[0]) };
    serve = spawnServe(env);
    await serve.ready();
    store = openStore(files.path, 'read');
  });

  afterAll(async () => {
    await serve?.end('SIGKILL');
    store?.close();
    await lab?.stop();
    files.remove();
  });

  function widget(spec) {
    return { apiVersion: 'example.com/v1', kind: 'Widget', metadata: { name: 'w' }, spec };
  }

  function widgetChanges() {
    return store.historyOf('lab', { group: 'example.com', kind: 'Widget', namespace: 'default', name: 'w' }, 99)
      .changes;
  }

  test('a planted marker reaches neither the database nor the log, though its changes show', async () => {
    for (const round of [1, 2]) {
      const text = `${MARKER}-${round}`;
      const container = { command: [text], args: [`--flag=${text}`], env: [{ name: 'SETTING', value: text }] };
      const workload = deployment('private', container, { annotations: { note: text } });
      const items = [workload, configMap('private', { text }), widget({ text })];
      await lab.kubectl(['apply', '-f', '-'], { apiVersion: 'v1', kind: 'List', items });
    }
    await caughtUp(lab, store);
    await lab.waitFor(() => widgetChanges().length === 2);
    const { stdout } = await cli('history', 'deploy/private');
    expect(stdout).toMatch(/env\[SETTING\]:\n +- +value: <masked:\w+>\n +\+ +value: <masked:\w+>/);
    // Reading the files in this process would drop its own SQLite locks.
    const { stdout: bytes } = await run('cat', readdirSync(files.dir), { cwd: files.dir });
    expect([bytes.includes('SETTING'), (bytes + serve.lines.join() + stdout).includes(MARKER)]).toEqual([true, false]);
  });

  test('a CRD that disappears is a gap for its kind alone, until it comes back', async () => {
    await lab.kubectl(['delete', 'crd', WIDGETS.metadata.name]);
    await lab.waitFor(() => store.gaps(ALWAYS).length > 0);
    expect(store.gaps(ALWAYS)).toMatchObject([{ kinds: ['Widget'], to: undefined }]);
    expect((await serve.get('/readyz')).status).toBe(200);
    await lab.apply(WIDGETS);
    await lab.waitFor(() => store.gaps(ALWAYS).every(({ to }) => to));
    await lab.apply(widget({ size: 1 }));
    await expect
      .poll(() => widgetChanges().map(({ action }) => action))
      .toEqual(['created', 'deleted', 'updated', 'created']);
    expect((await cli('history', 'widget/w')).stdout).toContain('Deleted.');
  });

  test('a second process refuses to record', async () => {
    const { status, stderr } = await cli('serve');
    expect([status, stderr]).toEqual([2, expect.stringContaining('Another addon-why is recording')]);
  });

  test(`${REVERTS} reverts among ten times as many other changes are counted exactly, through kill -9 and a restart of the API server`, async () => {
    const names = Array.from({ length: ADDONS }, (_, index) => `app-${index}`);
    const metadata = { namespace: 'kube-system', labels: RECONCILE };
    const addons = names.map((name) => deployment(name, { args: ['--v=0'] }, metadata));
    /** Half are applied server-side, and half under the field manager name that people use too. */
    async function pass() {
      const items = addons.slice(0, ADDONS / 2);
      await lab.kubectl(['apply', '-f', '-'], { apiVersion: 'v1', kind: 'List', items });
      for (const addon of addons.slice(ADDONS / 2)) await lab.apply(addon, { fieldManager: 'kube-addon-manager' });
    }
    async function patch(kind, name, namespace, body, fieldManager) {
      await lab.request('PATCH', await lab.pathOf(kind, name, namespace), body, {
        fieldManager,
        contentType: STRATEGIC_MERGE,
      });
    }
    const withContainer = (container) => ({
      spec: { template: { spec: { containers: [{ name: 'app', ...container }] } } },
    });

    /** Ten changes: two writers that undo each other, a deploy and its rollback, scaling, and an addon edit that stays. */
    async function churn(name, round) {
      await patch('ConfigMap', name, 'default', { data: { key: `${round}` } }, 'kubectl-edit');
      await patch('ConfigMap', name, 'default', { data: { key: 'first' } }, 'some-job');
      await patch('Deployment', name, 'default', withContainer({ image: 'app:2' }), 'kubectl-set');
      await patch('Deployment', name, 'default', withContainer({ image: 'app:1' }), 'kubectl');
      for (const replicas of [3, 5, 1])
        await patch('Deployment', name, 'default', { spec: { replicas } }, 'kubectl-patch');
      await patch('Deployment', name, 'kube-system', withContainer({ args: ['--oops'] }), 'kubectl-edit');
      await patch('Deployment', name, 'kube-system', withContainer({ args: ['--v=0'] }), 'kubectl-edit');
      await patch(
        'Deployment',
        name,
        'kube-system',
        withContainer({ env: [{ name: 'STAYS', value: `${round}` }] }),
        'kubectl-patch',
      );
    }

    await pass();
    for (const name of names)
      await Promise.all([lab.create(deployment(name)), lab.create(configMap(name, { key: 'first' }))]);
    await caughtUp(lab, store);
    const changeCount = () =>
      store.sql.get("SELECT count(*) AS n FROM changes JOIN objects o ON o.id = object_id WHERE name LIKE 'app-%'").n;
    const changesBefore = changeCount();

    const rounds = REVERTS / ADDONS;
    for (let round = 1; round <= rounds; round++) {
      const writes = Promise.all(
        names.map(async (name) => {
          await churn(name, round);
          await patch('Deployment', name, 'kube-system', withContainer({ args: [`--v=${round}`] }), 'kubectl-patch');
          const path = `${await lab.pathOf('Deployment', name)}/status`;
          await lab.request(
            'PATCH',
            path,
            { status: { replicas: round } },
            { fieldManager: 'kube-controller-manager' },
          );
        }),
      );
      // In the middle of the writes, and it stays down through the reverts.
      const isKilled = round % (rounds / 2) === 1;
      if (isKilled) await sleep(100).then(() => serve.end('SIGKILL'));
      await writes;
      if (round === rounds - 1) {
        // Between the edits and their reverts. What the recorder has not been sent by now, no one can have.
        await caughtUp(lab, store);
        serve.child.kill('SIGSTOP');
        // A watch can resume from the very last write, so that one is of another kind.
        await lab.create(configMap('last-write', {}));
        await lab.stopApiServer();
        await lab.startApiServer();
      }
      await pass();
      if (isKilled) serve = spawnServe(env);
      else serve.child.kill('SIGCONT');
      if (isKilled) await serve.ready();
    }
    await caughtUp(lab, store);

    const groups = store
      .revertGroups(ALWAYS)
      .map(({ object, cause, count }) => `${object.namespace}/${object.name} ${cause} ${count}`);
    expect(groups.sort()).toEqual(names.map((name) => `kube-system/${name} addon-manager ${rounds}`));
    expect(changeCount() - changesBefore).toBe(REVERTS * 12);
    const events = store.eventsAfter(0, 99_999);
    const idsOf = (type) =>
      events.filter((event) => event.type === type).flatMap((event) => event.doomedIds ?? event.edit.id);
    expect([...idsOf('revert'), ...idsOf('withdrawn')].sort()).toEqual(idsOf('doomed').sort());
    expect(events.filter(({ type }) => type === 'revert')).toHaveLength(REVERTS);
    expect(store.gaps(ALWAYS).flatMap(({ kinds }) => kinds)).toContain('Deployment');
  }, 600_000);

  test('the terminal reads the history while the bot runs, gaps included', async () => {
    const [timeline, answer] = await Promise.all([
      cli('history', 'deploy/app-0', '-n', 'kube-system', '-o', 'json'),
      cli('deploy/app-0', '-n', 'kube-system', '-o', 'json'),
    ]);
    const { reverts, entries } = JSON.parse(timeline.stdout);
    const count = REVERTS / ADDONS;
    expect([reverts, entries[0], entries.some(({ type }) => type === 'gap')]).toMatchObject([
      count,
      { type: 'fight', count },
      true,
    ]);
    const { cause, notes } = JSON.parse(answer.stdout);
    expect([cause, notes.join()]).toMatchObject([
      { id: 'addon-manager', confidence: 'observed' },
      expect.stringContaining('Nothing was recorded'),
    ]);
  });

  test('a locked database fails readiness but not liveness or answers, and nothing is lost', async () => {
    const other = new Sqlite(files.path).exec('BEGIN IMMEDIATE');
    await lab.create(configMap('while-locked', {}));
    await lab.waitFor(async () => (await serve.get('/readyz')).status === 503);
    expect([(await serve.get('/healthz')).status, (await cli('deploy/private')).status]).toEqual([200, 0]);
    expect(serve.lines.join()).toContain('another program has locked the database');
    other.close();
    await serve.ready();
    await caughtUp(lab, store);
    const ref = { group: '', kind: 'ConfigMap', namespace: 'default', name: 'while-locked' };
    expect(store.historyOf('lab', ref, 9).changes).toMatchObject([{ action: 'created' }]);
  });

  test('with the cluster down it is ready, backs up, tells history, and stops cleanly', async () => {
    await lab.stopApiServer();
    expect(await serve.end('SIGTERM')).toBe(0);
    serve = spawnServe(env);
    await serve.ready();
    expect(await (await serve.get('/readyz')).json()).toMatchObject({ clusters: [{ state: 'unreachable' }] });
    const copy = join(files.dir, 'copy.db');
    expect((await cli('backup', copy)).status).toBe(0);
    const { stdout } = await runCli(['history', 'app-1'], { env: { ...env, ADDON_WHY_DB: copy } });
    expect(stdout).toMatch(/not been recorded since .*: the cluster could not be reached[\s\S]*back and forth/);
    expect(store.sql.get('PRAGMA integrity_check')).toEqual({ integrity_check: 'ok' });
    expect(await serve.end('SIGTERM')).toBe(0);
  });
});
