import { posix } from 'node:path';
import type { Change } from '../../kube/diff.ts';
import type { KubeObject } from '../../kube/object.ts';
import { listAt, textAt } from '../../kube/path.ts';
import { isReplicas } from '../../kube/workload.ts';
import { type Address, get, put } from '../../manifests/editing/documents.ts';
import { type Checkout, type Edits, isInside } from '../checkout.ts';
import { type Proposal, readSlot, wholeFile, writeSlot } from '../yaml/slot.ts';
import type { Kustomization } from './graph.ts';
import { editedPatches, newPatches } from './patches.ts';

export interface Task {
  checkout: Checkout;
  overlay: Kustomization;
  change: Change;
  object: KubeObject;
  edits: Edits;
}

/** A change to the kustomization file. */
type Setting = [Address, unknown];

/** The entries of a list in the kustomization whose name may be the object's, before a prefix or a suffix. */
function entriesFor(content: unknown, list: string, { metadata }: KubeObject): [number, unknown][] {
  return [...listAt(content, list).entries()].filter(([, entry]) =>
    metadata.name.includes(textAt(entry, 'name') ?? '?'),
  );
}

function replicas(content: unknown, { change, object }: Task): Setting[] {
  if (!isReplicas(change.path)) return [];
  return entriesFor(content, 'replicas', object).map(([index]) =>
    change.after === undefined ? [['replicas', index], undefined] : [['replicas', index, 'count'], change.after],
  );
}

function partsOf(image: unknown): Record<'newName' | 'newTag' | 'digest', string | undefined> {
  const [, newName, newTag, digest] = /^(.*?)(?::([\w.-]+))?(?:@(.*))?$/s.exec(String(image)) ?? [];
  return { newName, newTag, digest };
}

/** The entry of `images` that gives this image, changed; or else a new entry. */
function image(content: unknown, { change }: Task): { edited: Setting[]; added: Setting[] } {
  if (change.path.at(-1) !== 'image' || !change.before || !change.after) return { edited: [], added: [] };
  const [old, wanted] = [partsOf(change.before), partsOf(change.after)];
  const entries = listAt(content, 'images');
  const index = entries.findIndex((entry) => (textAt(entry, 'newName') ?? textAt(entry, 'name')) === old.newName);
  const entry = Object.entries(wanted)
    .filter(([part, value]) => value !== get(old, [part]))
    .reduce<unknown>((result, [part, value]) => put(result, [part], value), entries[index] ?? { name: old.newName });
  if (index >= 0) return { edited: [[['images', index], entry]], added: [] };
  return { edited: [], added: [[['images'], [...entries, entry]]] };
}

function* generated(content: unknown, task: Task, write: (setting: Setting) => Proposal): Generator<Proposal> {
  const { checkout, overlay, change, object, edits } = task;
  const [field, key] = change.path;
  if (object.kind !== 'ConfigMap' || field !== 'data' || typeof key !== 'string') return;
  const literal = change.after === undefined ? undefined : `${key}=${change.after}`;
  const setsKey = (line: unknown): boolean => String(line).startsWith(`${key}=`);
  for (const [index, entry] of entriesFor(content, 'configMapGenerator', object)) {
    for (const source of listAt(entry, 'files').map(String)) {
      if (!setsKey(source) && posix.basename(source) !== key) continue;
      const file = posix.join(overlay.folder, source.slice(source.indexOf('=') + 1));
      if (typeof change.after === 'string') yield { file, text: change.after };
    }
    const envFiles = listAt(entry, 'envs').map((source) => posix.join(overlay.folder, String(source)));
    for (const file of envFiles) {
      const lines = checkout.text(file, edits).split(/(?<=\n)/);
      const changed = lines.map((line) => (!setsKey(line) ? line : literal ? line.replace(/.*/, () => literal) : ''));
      if (lines.some(setsKey)) yield { file, text: changed.join('') };
    }
    const literals = listAt(entry, 'literals');
    const at = literals.findIndex(setsKey);
    yield write([['configMapGenerator', index, 'literals'], put(literals, [at < 0 ? literals.length : at], literal)]);
  }
}

/** First what already sets the field, then something new. Only files in the overlay's own folder are changed. */
export function overlayProposals(task: Task): Proposal[] {
  const { checkout, overlay, edits } = task;
  const slot = wholeFile(overlay.file);
  const content = readSlot(checkout, slot, edits);
  const write = ([address, value]: Setting): Proposal => writeSlot(checkout, slot, edits, put(content, address, value));
  const { edited, added } = image(content, task);
  const patches = editedPatches(content, task);
  return [
    ...[...replicas(content, task), ...edited].map(write),
    ...patches.setting,
    ...generated(content, task, write),
    ...added.map(write),
    ...patches.others,
    ...newPatches(task).map((patch) => write([['patches'], [...listAt(content, 'patches'), patch]])),
  ].filter(({ file }) => isInside(file, overlay.folder));
}
