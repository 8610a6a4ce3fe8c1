// The reads that an answer about one object needs, started as early as they can be known.
import { setImmediate } from 'node:timers/promises';
import type { Inspection, Recorded } from '../diagnosis/evidence.ts';
import { releaseObjectsOf } from '../diagnosis/later-deploy.ts';
import type { ClusterReader } from '../diagnosis/reader.ts';
import { revisionsOf } from '../diagnosis/revisions.ts';
import { scaleUpTakenBack } from '../diagnosis/trace-scaling.ts';
import type { ClusterContext } from '../evidence/context.ts';
import { type InspectOptions, inspect } from '../evidence/inspect.ts';
import { addonMode } from '../kube/addon-labels.ts';
import { NODE } from '../kube/kinds.ts';
import { type KubeObject, type ObjectRef, refKey, refOf } from '../kube/object.ts';
import { isWorkload } from '../kube/workload.ts';
import { readConditions } from '../remedy/conditions.ts';
import { affectsPlacement } from '../remedy/placement.ts';
import { podPoliciesOf } from '../remedy/pods/policy-status.ts';

/** All the nodes of most clusters, and little to read in vain. */
const FEW_NODES = { ...NODE, limit: 50 };

/** Inspects the object, and in the same round trip makes the reads that its diagnosis and fixes will need. */
export async function gather(
  object: KubeObject,
  context: ClusterContext,
  options: InspectOptions & { reader: ClusterReader },
  recorded: Recorded | undefined,
): Promise<Inspection> {
  const { reader, askedFields } = options;
  const ref = refOf(object);
  const lost = askedFields ?? recorded?.reverts[0]?.fields.map(({ path }) => path);
  const isAddon = addonMode(object) !== undefined;
  const [inspection] = await Promise.all([
    inspect(object, context, options),
    revisionsOf({ ref, object, reader }),
    isAddon && scaleUpTakenBack({ ref, object, reader }),
    isAddon && lost?.some(affectsPlacement) && reader.list(NODE),
    // With no file and no recorded revert, only the revisions will tell what was lost.
    isAddon && !lost && isWorkload(ref) && reader.ahead().list(FEW_NODES),
    podPoliciesOf({ ref, object, reader }),
    readConditions(context.rules, object, reader),
    releaseObjectsOf({ ref, object, reader }, recorded),
  ]);
  return inspection;
}

/**
 * While a recorded workload is being read, its stored body starts the reads that would otherwise follow. The answer
 * goes by the live object alone, and makes any read that this guess has missed. Use it for one question.
 */
export function readingAhead(context: ClusterContext, reader: ClusterReader): ClusterContext {
  const { source } = context;
  const read = new Map<string, Recorded>();
  const history = context.history && { ...context.history, recorded };
  function recorded(ref: ObjectRef): Recorded {
    const known = read.get(refKey(ref)) ?? (context.history?.recorded(ref) as Recorded);
    read.set(refKey(ref), known);
    return known;
  }
  async function readAhead(ref: ObjectRef): Promise<void> {
    // The object's own request leaves first.
    await setImmediate();
    const stored = history?.lastSeen?.(ref);
    const options = { reader: reader.ahead(), guesses: false };
    if (stored) await gather(stored, { ...context, redactor: undefined }, options, history?.recorded(ref));
  }
  function get(ref: ObjectRef): Promise<KubeObject | undefined> {
    // Whatever fails here is met again by the answer, if it needs that read.
    if (history && isWorkload(ref)) readAhead(ref).catch(() => {});
    return source.get(ref);
  }
  return { ...context, history, source: { ...source, get } };
}
