import type { Answer, Remedy } from '../../diagnosis/answer.ts';
import type { RecordedRevert } from '../../diagnosis/evidence.ts';
import { targetOf } from '../../document/actions.ts';
import type { ClusterContext, Target } from '../../evidence/context.ts';
import { isAllowed } from '../../evidence/restrict.ts';
import type { WatchedFix } from '../../history/alerts.ts';
import type { DoomedEdit, StoredRevert } from '../../history/records.ts';
import type { Store } from '../../history/store.ts';
import { type KubeObject, type ObjectRef, refKey } from '../../kube/object.ts';
import { withValues } from '../../kube/path.ts';
import { readManifests } from '../../manifests/read.ts';
import { maskAside } from '../../redaction/aside.ts';
import { createRedactor } from '../../redaction/redactor.ts';
import { asManifest } from '../../remedy/amend.ts';
import { stackOf, UserError } from '../../util/errors.ts';
import { nameOf } from '../clusters.ts';
import { explain } from '../explain.ts';
import { addFixes, fixesAmong } from './fixes.ts';
import type { AlertChannel } from './follow.ts';
import { show } from './show.ts';
import { latestOf } from './state.ts';

const UNDOING = { updated: 'overwritten', deleted: 'recreated', created: 'pruned' } as const;

/** Finds what lasts instead for the newest alert that lacks it, and says whether there was one. */
export async function adviseNext(alerts: AlertChannel): Promise<boolean> {
  const { store, channel, log } = alerts;
  const [id] = store.alerts.withTask('advise', channel);
  const asked = id && store.alerts.get(id);
  if (!asked) return false;
  const context = alerts.contexts.find((each) => nameOf(each) === asked.state.cluster);
  let remedies: Remedy[] = [];
  let fixes: WatchedFix[] = [];
  try {
    const limited = context && {
      ...context,
      namespaces: alerts.limits.namespaces,
      redactor: createRedactor(context.masker),
    };
    const answer = limited && (await explainUndoing(latestOf(asked.state), limited, store));
    remedies = answer?.remedies ?? [];
    fixes = fixesAmong(remedies, store, asked.state, context?.masker);
  } catch (error) {
    // The alert goes out all the same, and its button asks again.
    if (!(error instanceof UserError)) log.error({ stack: stackOf(error) }, 'Could not find a remedy for an alert');
  }
  store.transaction(() => {
    const alert = store.alerts.get(asked.id);
    if (!alert) return;
    const [best] = remedies;
    if (best) alert.state.lasts = { title: best.title, supported: best.supported };
    const wasRevertedMeanwhile = asked.state.reverts === 0 && alert.state.reverts > 0;
    const canWatch = addFixes(store, alert.id, fixes);
    if (!wasRevertedMeanwhile) alert.task = canWatch ? 'watch' : null;
    store.alerts.save(alert);
    show(alerts, alert);
  });
  return true;
}

/** Asks the question as it will stand once the edit has been undone, whether or not that has happened yet. */
export async function explainUndoing(
  item: DoomedEdit | StoredRevert,
  context: ClusterContext,
  store: Store,
): Promise<Answer | undefined> {
  const { cluster, object } = item;
  const { source, masker } = context;
  const revert = { ...asReverted(item), fields: store.wholeFields(item) };
  const isIt = (ref: ObjectRef): boolean => refKey(ref) === refKey(object);
  const last = store.lastSeen(cluster, object)?.body;

  async function undone(live: KubeObject | undefined): Promise<KubeObject | undefined> {
    if (revert.action === 'pruned') return undefined;
    const changes = revert.fields.map(({ path, yours, theirs }) => ({ path, before: yours, after: theirs }));
    if (!live) return revert.action === 'recreated' ? last : undefined;
    return withValues(live, masker ? await maskAside(masker, live, 'reveal', changes, [live]) : changes);
  }

  // Of a pruned object, only the recorder still has a copy.
  const copy = revert.action === 'pruned' && last ? JSON.stringify(asManifest(last)) : undefined;

  const answer = await explain(
    { target: targetOf(object), mine: copy ? readManifests(copy, 'the recorded object') : undefined },
    {
      ...context,
      source: { ...source, get: async (ref) => (isIt(ref) ? undone(await source.get(ref)) : source.get(ref)) },
      history: { named: () => [object], recorded: () => ({ reverts: [revert], revertCount: 1, gaps: [] }) },
    },
  );
  // A remedy against something else would be a confident wrong answer.
  return isIt(answer.object) && answer.cause.id === revert.cause ? answer : undefined;
}

function asReverted(item: DoomedEdit | StoredRevert): RecordedRevert {
  return 'revertedAt' in item ? item : { ...item, action: UNDOING[item.action], revertedAt: item.editedAt };
}

/** A doomed edit that still stands, or the pruning of an object that has not come back. */
export function knownOnlyToRecorder(
  store: Store,
  context: ClusterContext,
  target: Target,
): DoomedEdit | StoredRevert | undefined {
  const cluster = nameOf(context);
  function isIt(ref: ObjectRef): boolean {
    const { kind, namespace, name } = targetOf(ref);
    return isAllowed(context, ref) && kind === target.kind && namespace === target.namespace && name === target.name;
  }
  const edit = store.pendingEdits({ clusters: [cluster] }).findLast(({ object }) => isIt(object));
  if (edit) return edit;
  const gone = store.everNamed(cluster, target.name).find((ref) => isIt(ref) && !store.existsSince(cluster, ref));
  return gone && store.historyOf(cluster, gone, 1).reverts.find(({ action }) => action === 'pruned');
}
