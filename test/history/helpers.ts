import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openFleet } from '../../src/cluster/fleet.ts';
import { WATCH_TIMING } from '../../src/cluster/watch.ts';
import { loadConfig } from '../../src/config/load.ts';
import { startRecorder } from '../../src/history/recorder.ts';
import { openStore } from '../../src/history/store.ts';
import { loadRules } from '../../src/knowledge/load.ts';
import { waitFor } from '../lab/process.ts';

export const ALWAYS = { from: new Date(0), to: new Date('9999-01-01') };
export const QUICK = { ...WATCH_TIMING, acceptedMs: 30, firstRetryMs: 10, longestRetryMs: 100 };
export const RECONCILE = { 'addonmanager.kubernetes.io/mode': 'Reconcile' };

export function scratch() {
  const dir = mkdtempSync(join(tmpdir(), 'addon-why-history-'));
  return { dir, path: join(dir, 'history.db'), remove: () => rmSync(dir, { recursive: true, force: true }) };
}

/** A recorder in this process, on the kubeconfig's cluster. */
export async function record(kubeconfig: string, path: string, settings = {}, timing = QUICK) {
  const config = { ...(await loadConfig({})), ...settings };
  const [cluster] = await openFleet(config, { env: { KUBECONFIG: kubeconfig } });
  const store = openStore(path, 'record');
  const rules = await loadRules();
  const logged = [];
  const events = [];
  const note = (fields, message) => logged.push({ ...fields, message });
  const log = { info: note, warn: note, error: note };
  const recorder = startRecorder({
    cluster,
    store,
    config,
    rules,
    log,
    timing,
    onEvent: (event) => events.push(event),
  });
  return {
    ...{ cluster, store, rules, logged, events, status: recorder.status },
    reaches: (state: string) => waitFor(() => recorder.status().state === state, `the recorder to be ${state}`),
    async stop() {
      await recorder.stop();
      store.close();
      cluster.close();
    },
  };
}

/** A recorder that has synced with the lab, and stops with it. */
export async function recordLab(lab) {
  const recorder = await record(lab.kubeconfig, join(lab.dir, 'history.db'));
  lab.beforeStop(recorder.stop);
  await recorder.reaches('synced');
  return recorder;
}

export function configMap(name: string, data: object, metadata: object = {}) {
  return { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name, namespace: 'default', ...metadata }, data };
}

export function deployment(name: string, container: object = {}, metadata: object = {}, spec: object = {}) {
  const labels = { app: name };
  const containers = [{ name: 'app', image: 'app:1', ...container }];
  return {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { name, namespace: 'default', ...metadata },
    spec: { selector: { matchLabels: labels }, template: { metadata: { labels }, spec: { containers } }, ...spec },
  };
}

/** Returns once the store holds every write made so far to these kinds. A watch delivers one kind's writes in order. */
export async function caughtUp(lab, store, kinds = ['ConfigMap', 'Deployment']) {
  for (const kind of kinds) {
    const annotations = { at: String(Math.random()) };
    const marker =
      kind === 'ConfigMap' ? configMap('marker', {}, { annotations }) : deployment('marker', {}, { annotations });
    const version = Number((await lab.apply(marker)).metadata.resourceVersion);
    const query = 'SELECT version FROM cursors WHERE kind = @kind';
    await waitFor(() => Number(store.sql.get(query, { kind })?.version) >= version, `the ${kind} watch`);
  }
}
