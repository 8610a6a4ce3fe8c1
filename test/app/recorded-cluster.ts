import { readFileSync } from 'node:fs';
import { explain } from '../../src/app/explain.ts';
import { fileSource } from '../../src/evidence/file-source.ts';
import { loadRules } from '../../src/knowledge/load.ts';
import { readManifests } from '../../src/manifests/read.ts';
import { packageFile } from '../../src/util/package-files.ts';

const rules = await loadRules();

/** A fresh copy of what the lab held after the demo's three reverts. */
export function recordedObjects() {
  return JSON.parse(readFileSync(packageFile('demo', 'cluster.json'), 'utf8')).items;
}

export function find(objects, kind, name) {
  return objects.find((object) => object.kind === kind && object.metadata.name.startsWith(name));
}

/** `complete: false` makes the objects files rather than a cluster. */
export function placeOf(objects, { complete = true, ...context } = {}) {
  return { cluster: {}, rules, source: { ...fileSource(objects), complete }, ...context };
}

/** A history that holds these reverts, whichever object is asked about. */
export function historyWith(reverts, more = {}) {
  return { named: () => [], recorded: () => ({ reverts, revertCount: reverts.length, gaps: [], ...more }) };
}

/** `mine` is an object, or the text of a file. */
export function ask(name, objects, { mine, deleted, ...context } = {}) {
  const text = typeof mine === 'string' ? mine : JSON.stringify(mine);
  return explain(
    { target: { name }, deleted, mine: mine && readManifests(text, 'mine.yaml') },
    placeOf(objects, context),
  );
}

export function fates({ fields }) {
  return Object.fromEntries(fields.map(({ path, fate }) => [path.replace('spec.template.spec.', ''), fate]));
}

export function objectsOf({ manifest }) {
  return readManifests(manifest, 'remedy.yaml').map(({ object }) => object);
}

/** A partial file for a Deployment among the addons. */
export function addonPatch(name, spec) {
  return { apiVersion: 'apps/v1', kind: 'Deployment', metadata: { name, namespace: 'kube-system' }, spec };
}
