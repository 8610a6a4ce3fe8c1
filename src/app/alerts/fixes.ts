// Whether someone applied a remedy, and whether it lasted. Only the store is read, so watching costs no requests.

import type { Remedy } from '../../diagnosis/answer.ts';
import type { Alert, AlertState, WatchedFix } from '../../history/alerts.ts';
import type { Store } from '../../history/store.ts';
import { type KubeObject, type ObjectRef, refKey, refOf } from '../../kube/object.ts';
import { overlapFinder } from '../../kube/overlap.ts';
import type { Path } from '../../kube/path.ts';
import { knownSchema } from '../../kube/schema.ts';
import { wantedChanges } from '../../kube/wanted.ts';
import { readManifests } from '../../manifests/read.ts';
import type { Masker } from '../../redaction/mask.ts';
import { MINUTE_MS } from '../../util/time.ts';
import { hides } from '../digest/digest.ts';
import type { AlertChannel } from './follow.ts';
import { show } from './show.ts';

/** Five passes of the addon manager, and an HPA's stabilisation window. */
const HOLD_MS = 5 * MINUTE_MS;

type Part = WatchedFix['parts'][number];

function bodyOf(store: Store, cluster: string, ref: ObjectRef): KubeObject | undefined {
  const seen = store.lastSeen(cluster, ref);
  return seen?.exists ? seen.body : undefined;
}

function lacking(body: KubeObject, wanted: KubeObject): Path[] {
  return wantedChanges(body, wanted, knownSchema(refOf(body)), 'patch').map(({ path }) => path);
}

/** What is not yet as the remedy has it, among the objects that are recorded. */
function partsOf(store: Store, cluster: string, { manifest, objects }: Remedy, masker: Masker | undefined): Part[] {
  const written = manifest ? readManifests(manifest, 'remedy.yaml').map(({ object }) => object) : [];
  return objects.flatMap((ref): Part[] => {
    if (!store.watches(cluster, ref)) return [];
    const body = bodyOf(store, cluster, ref);
    const clear = written.find((object) => refKey(refOf(object)) === refKey(ref));
    const wanted = clear && masker?.copy(clear, body ?? clear);
    // A controller may create its own settings, so their being there proves nothing.
    if (!body) return [wanted?.data ? { ref, amendment: { wanted, paths: [['data']] } } : { ref }];
    const paths = wanted ? lacking(body, wanted) : [];
    return wanted && paths.length > 0 ? [{ ref, amendment: { wanted, paths } }] : [];
  });
}

/** The remedies whose effect the recorder could see. */
export function fixesAmong(
  remedies: Remedy[],
  store: Store,
  state: AlertState,
  masker: Masker | undefined,
): WatchedFix[] {
  // Until the revert, a change to the object itself could be the enforcer's work.
  const isTooEarly = ({ ref }: Part): boolean => state.reverts === 0 && refKey(ref) === refKey(state.object);
  return remedies
    .map((remedy) => ({ title: remedy.title, parts: partsOf(store, state.cluster, remedy, masker) }))
    .filter(({ parts }) => parts.length > 0 && !parts.some(isTooEarly));
}

/** Keeps those found earlier, which someone may have applied since. Says whether there is any to watch. */
export function addFixes({ alerts }: Store, id: number, found: WatchedFix[]): boolean {
  const known = alerts.fixesOf(id);
  const fixes = [...known, ...found.filter((fix) => !known.some(({ title }) => title === fix.title))];
  alerts.saveFixes(id, fixes);
  return fixes.length > 0;
}

/** Says in an alert's thread, once, that a fix has been in place for a while with nothing reverted. */
export function watchFixes(alerts: AlertChannel): void {
  const { store, channel } = alerts;
  const now = Date.now();
  for (const id of store.alerts.withTask('watch', channel)) {
    const alert = store.alerts.get(id);
    if (alert?.task !== 'watch') continue;
    const fixes = store.alerts.fixesOf(id).map((fix) => {
      if (!fix.parts.every((part) => isInPlace(store, alert.state.cluster, part))) return { ...fix, since: undefined };
      return { ...fix, since: fix.since !== undefined && wasCalm(store, alert, fix, fix.since) ? fix.since : now };
    });
    const held = fixes.find(({ since = now }) => now - since >= HOLD_MS);
    if (held) store.transaction(() => announceHeld(alerts, alert, held));
    else store.alerts.saveFixes(id, fixes);
  }
}

function isInPlace(store: Store, cluster: string, { ref, amendment }: Part): boolean {
  const body = bodyOf(store, cluster, ref);
  if (!body || !amendment) return body !== undefined;
  const askedAt = overlapFinder(amendment.paths.map((path) => ({ path })));
  return !lacking(body, amendment.wanted).some((path) => askedAt({ path }));
}

/** No revert, doomed edit or gap has touched the fix's objects, or the one that it is for. */
function wasCalm(store: Store, { state: { cluster, object } }: Alert, { parts }: WatchedFix, since: number): boolean {
  const scope = { clusters: [cluster] };
  const gaps = store.gaps({ from: new Date(since), to: new Date() }, scope);
  const doomed = new Set(store.pendingEdits(scope).map((edit) => refKey(edit.object)));
  return [object, ...parts.map(({ ref }) => ref)].every((ref) => {
    const [latest] = store.historyOf(cluster, ref, 1).reverts;
    // A revert's time may count whole seconds.
    const wasReverted = latest !== undefined && Date.parse(latest.revertedAt) + 1000 > since;
    return !wasReverted && !doomed.has(refKey(ref)) && !gaps.some((gap) => hides(gap, { cluster, object: ref }));
  });
}

function announceHeld(alerts: AlertChannel, alert: Alert, fix: WatchedFix): void {
  const { store, channel, announce } = alerts;
  const { subject, post } = alert;
  const fixed = { ...alert, task: null, state: { ...alert.state, held: fix.title } };
  // The object's other alerts would say the same.
  store.alerts.stopWatching(subject);
  store.alerts.save(fixed);
  show(alerts, fixed);
  if (store.alerts.muteOf(subject)) return;
  const refs = fix.parts.map(({ ref }) => ref);
  announce({ key: `held:${post}`, channel, parent: post }, { type: 'held', state: fixed.state, refs, heldMs: HOLD_MS });
}
