import { check } from '../../src/app/check.ts';
import { explain } from '../../src/app/explain.ts';
import { fileSource } from '../../src/evidence/file-source.ts';
import { loadRules } from '../../src/knowledge/load.ts';
import { parsePath, withValue } from '../../src/kube/path.ts';
import { readManifests } from '../../src/manifests/read.ts';

export const TOOLS = (await loadRules()).filter(
  ({ id, tool, signs, fallback }) => tool || signs || (fallback && id !== 'any-addon'),
);

export const APP = ['spec', 'template', 'spec', 'containers', { name: 'app' }];
export const IMAGE = [...APP, 'image'];

export function object(apiVersion: string, kind: string, name: string, body = {}, metadata = {}) {
  return { apiVersion, kind, metadata: { name, namespace: 'shop', ...metadata }, ...body };
}

export function web(metadata = {}, spec = {}) {
  const containers = [{ name: 'app', image: 'app:1', resources: { requests: { cpu: '100m' } } }];
  const template = { metadata: { labels: { app: 'web' } }, spec: { containers } };
  const whole = { replicas: 2, selector: { matchLabels: { app: 'web' } }, template, ...spec };
  return object('apps/v1', 'Deployment', 'web', { spec: whole }, metadata);
}

export function pod(metadata = {}) {
  return object('v1', 'Pod', 'web-abc-x', { spec: web().spec.template.spec }, metadata);
}

/** An HPA for `web()`. */
export function hpaOf(minReplicas: number, maxReplicas: number) {
  const spec = { scaleTargetRef: { kind: 'Deployment', name: 'web' }, minReplicas, maxReplicas };
  return object('autoscaling/v2', 'HorizontalPodAutoscaler', 'web', { spec });
}

export function ownedBy({ apiVersion, kind, metadata }, controller = true) {
  return { ownerReferences: [{ apiVersion, kind, name: metadata.name, uid: metadata.uid, controller }] };
}

/** A `managedFields` entry that owns these paths. */
export function wrote(manager: string, paths, more = {}) {
  const member = (step) => (typeof step === 'string' ? `f:${step}` : `k:${JSON.stringify(step)}`);
  const fieldsV1 = paths.reduce((fields, path) => withValue(fields, stepsOf(path).map(member), {}), {});
  return { manager, operation: 'Update', fieldsV1, ...more };
}

function stepsOf(path) {
  return typeof path === 'string' ? parsePath(path) : path;
}

export function edited(live, path, value) {
  return withValue(withValue(live, ['metadata', 'managedFields'], undefined), stepsOf(path), value);
}

export function manifestsOf(mine) {
  return readManifests(JSON.stringify(mine), 'mine.json');
}

export function targetOf({ kind, metadata }) {
  return { kind, name: metadata.name, namespace: metadata.namespace };
}

/** With `complete`, the objects stand for a whole cluster, where absence means something. */
function placeOf(objects, { complete = true, ...more }) {
  return { cluster: {}, rules: TOOLS, source: { ...fileSource(objects), complete }, ...more };
}

/** Asks about the first object. */
export function ask(objects, { mine, deleted, ...context } = {}) {
  return explain({ target: targetOf(objects[0]), mine: mine && manifestsOf(mine), deleted }, placeOf(objects, context));
}

/** "I set this field of the first object, and it is gone." */
export function lost(objects, path, value, context = {}) {
  return ask(objects, { mine: edited(objects[0], path, value), ...context });
}

/** "What will become of this change?", as `fate cause`. */
export async function planned(objects, path, value, { via = 'edit', ...context } = {}) {
  const [{ fields }] = await check(manifestsOf(edited(objects[0], path, value)), { via }, placeOf(objects, context));
  return fields.map(({ fate, cause }) => `${fate} ${cause}`).join();
}

export async function causeOf(answer) {
  const { cause } = await answer;
  return `${cause.id} ${cause.confidence}`;
}

export function stepsText({ remedies }) {
  return remedies.flatMap(({ steps }) => steps.flatMap(({ text, command = '' }) => [text, command])).join('\n');
}
