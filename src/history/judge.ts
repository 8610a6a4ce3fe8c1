import type { Evidence } from '../diagnosis/evidence.ts';
import type { ClusterContext } from '../evidence/context.ts';
import { fileSource } from '../evidence/file-source.ts';
import { inspect } from '../evidence/inspect.ts';
import { createReader } from '../evidence/reader.ts';
import { fits } from '../knowledge/match.ts';
import { NAMESPACE, NODE } from '../kube/kinds.ts';
import { type KubeObject, refOf, sameKind } from '../kube/object.ts';
import { managersOf } from '../kube/ownership.ts';
import type { Query } from '../kube/query.ts';
import { isReplicas, isWorkload, resizedContainer } from '../kube/workload.ts';
import { isPeoplesTool } from '../kube/writers.ts';
import { UserError } from '../util/errors.ts';
import { pause, withPauses } from '../util/pause.ts';
import { isIdentified } from './detect/authors.ts';
import { detect, detectInSteps } from './detect/detect.ts';
import { promptlyDeleted } from './detect/existence.ts';
import type { LiveEdit } from './detect/live-edits.ts';
import { type Judgement, predictRevert, threatTo } from './detect/predict-revert.ts';
import type { Write } from './detect/write.ts';
import { storedScalers } from './objects.ts';
import type { Sql } from './sql.ts';

export type Judge = (write: Write, liveEdits: LiveEdit[]) => Promise<Judgement>;

type Surroundings = Pick<ClusterContext, 'source' | 'rules'> & {
  cluster: ClusterContext['cluster'] & { name: string };
};

/** What a write means where nothing enforces anything. */
export function judgeUnenforced(write: Write, liveEdits: LiveEdit[]): Judgement {
  return { ...detect(write, liveEdits, []), doomed: [] };
}

/**
 * Runs the mechanisms on what is stored, and again on the cluster only where that shows a contest, so that ordinary
 * churn costs no requests. A judge keeps what it has read: use it for one batch.
 */
export function createJudge(sql: Sql, context: Surroundings): Judge {
  const live = createReader(context);

  return async (write, liveEdits) => {
    const { action, changes } = write;
    const mayAdopt = write.writer !== undefined && liveEdits.some(({ madeBy }) => madeBy === 'hand');
    const isPlain =
      action === 'deleted' ? !promptlyDeleted(write, liveEdits) : action === 'updated' && !changes[0] && !mayAdopt;
    if (isPlain) return judgeUnenforced(write, liveEdits);

    // Only scalers are found through other objects. Every other enforcer marks the object itself.
    const scales = changes.some(({ path }) => isReplicas(path) || resizedContainer(path));
    const scalers = scales ? storedScalers(sql, context.cluster.name, refOf(write.after)) : [];
    const stored = fileSource(scalers);
    // A workload that scales another is set up by its flags, which are stored masked.
    let needsCluster = scalers.map(refOf).some(isWorkload);
    function list(query: Query): Promise<KubeObject[]> {
      // Stored nodes have no capacity.
      needsCluster ||= scales && sameKind(query, NODE) && query.limit === undefined;
      return stored.list(query);
    }
    const { judgement, isThreatened } = await consult(write, liveEdits, { ...context, source: { ...stored, list } });

    if (!(isThreatened || judgement.reverts.length > 0 || needsCluster)) return judgement;
    try {
      const confirmed = (await consult(write, liveEdits, context, live)).judgement;
      const isReinstall = action === 'created' && confirmed.reverts[0] && (await isInNewNamespace(write, context));
      return isReinstall ? { ...confirmed, reverts: [] } : confirmed;
    } catch (error) {
      if (error instanceof UserError) return judgement;
      throw error;
    }
  };
}

/** Whoever makes a namespace again is installing its objects, unless it is the enforcer that put the namespace back. */
async function isInNewNamespace({ before, after, writer = '' }: Write, { source }: Surroundings): Promise<boolean> {
  const name = after.metadata.namespace;
  const { creationTimestamp = '', managedFields } =
    (name && (await source.get({ ...NAMESPACE, name }))?.metadata) || {};
  const isEnforcers = !isPeoplesTool(writer) && managersOf(managedFields).includes(writer);
  return creationTimestamp > (before?.metadata.creationTimestamp ?? '') && !isEnforcers;
}

async function consult(
  write: Write,
  liveEdits: LiveEdit[],
  context: Surroundings,
  reader = createReader(context),
): Promise<{ judgement: Judgement; isThreatened?: boolean }> {
  // A revert is never put down to a guess.
  const options = { reader, guesses: false, askedFields: write.changes.map(({ path }) => path) };
  const exists = write.action !== 'deleted';
  const { evidence, enforcers } = await inspect(write.after, context, { ...options, exists });
  const isKnownAddon = isKnownByName(evidence);
  await pause();
  const detection = await withPauses(detectInSteps(write, liveEdits, enforcers, isKnownAddon));
  // Only a change of metadata can hide an enforcer that was there before.
  const mayBeHeld = enforcers.some(isIdentified) || write.changes.some(({ path }) => path[0] === 'metadata');
  if (detection.fresh.length === 0 || !mayBeHeld) return { judgement: { ...detection, doomed: [] } };
  const before = write.action === 'updated' ? write.before : undefined;
  const holders = (await inspect(before ?? write.after, context, { ...options, exists: Boolean(before) })).enforcers;
  await pause();
  return {
    judgement: predictRevert(write, detection, holders, isKnownAddon),
    isThreatened: detection.fresh.some((edit) => threatTo(edit, write, holders)),
  };
}

function isKnownByName({ rules, object }: Evidence): boolean {
  return rules.some(({ match }) => match.some((each) => each.name && fits(each, object)));
}
