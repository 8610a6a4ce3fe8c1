import { once } from 'node:events';
import pMap from 'p-map';
import type { Inspection } from '../../diagnosis/evidence.ts';
import type { ClusterContext } from '../../evidence/context.ts';
import { createReader } from '../../evidence/reader.ts';
import { requireAllowed } from '../../evidence/restrict.ts';
import type { Located } from '../../history/records.ts';
import { ADMISSION_POLICY } from '../../kube/kinds.ts';
import { refKey } from '../../kube/object.ts';
import { WORKLOAD_KEY } from '../../remedy/pods/policy-manifest.ts';
import { describePolicy, type PolicyStatus, podPoliciesOf } from '../../remedy/pods/policy-status.ts';
import { messageOf } from '../../util/errors.ts';
import { nameOf } from '../clusters.ts';
import { scanInTurn } from '../queue.ts';
import { SLOW, scanCluster } from '../scan.ts';
import { type DriftScope, driftCandidates } from './candidates.ts';
import { type DriftItem, driftItemOf } from './item.ts';

export interface Drift {
  /** Those that will be undone first, and among them the newest. */
  items: DriftItem[];
  policies: (Located & Pick<PolicyStatus, 'name' | 'state'> & { summary: string })[];
  /** `problem`: why the cluster was not read, or not to the end. */
  clusters: { name: string; problem?: string; notes: string[] }[];
}

const DEADLINE_MS = 60_000;
const FATES = ['will-revert', 'unknown', 'kept'];

/** Adds one cluster's findings to `drift` as they arrive, and gives the notes on what was left out. */
async function scan(context: ClusterContext, scope: DriftScope, drift: Drift, signal: AbortSignal): Promise<string[]> {
  const reader = createReader(context);
  const policies = (await reader.child().list(ADMISSION_POLICY)).items;
  const withPolicy = new Set(policies.map(({ metadata }) => metadata.annotations?.[WORKLOAD_KEY]));

  async function examine(inspection: Inspection): Promise<void> {
    const { ref } = inspection.evidence;
    drift.items.push(...(await driftItemOf(inspection, context)));
    for (const policy of await podPoliciesOf(inspection.evidence)) {
      const { name, state } = policy;
      drift.policies.push({ cluster: nameOf(context), object: ref, name, state, summary: describePolicy(policy) });
    }
  }

  return scanCluster(context, await driftCandidates(context, scope, withPolicy), examine, signal, reader);
}

/** The hand edits that are live across a fleet. Values are masked where a context has a redactor. */
export async function findDrift(
  contexts: ClusterContext[],
  asked: DriftScope & { namespace?: string; deadlineMs?: number },
): Promise<Drift> {
  const { namespace, deadlineMs = DEADLINE_MS } = asked;
  for (const context of contexts) if (namespace) requireAllowed(context, { namespace });
  const signal = AbortSignal.timeout(deadlineMs);
  const late = once(signal, 'abort').then(() => ({ notes: [], problem: SLOW }));
  const drift: Drift = { items: [], policies: [], clusters: [] };
  const clusters = await pMap(contexts, async (whole) => {
    const context = namespace ? { ...whole, namespaces: [namespace] } : whole;
    const report = scanInTurn(context, () => scan(context, asked, drift, signal), deadlineMs / 2).then(
      (notes) => ({ notes }),
      (error) => ({ notes: [], problem: signal.aborted ? SLOW : messageOf(error) }),
    );
    return { name: nameOf(context), ...(await Promise.race([report, late])) };
  });
  const byName = (a: Located, b: Located): number =>
    `${a.cluster} ${refKey(a.object)}`.localeCompare(`${b.cluster} ${refKey(b.object)}`);
  const rank = ({ fate, blocks }: DriftItem): number => (blocks ? 0 : FATES.indexOf(fate));
  const items = drift.items.toSorted(
    (a, b) => rank(a) - rank(b) || (b.since ?? '').localeCompare(a.since ?? '') || byName(a, b),
  );
  return { items, policies: drift.policies.toSorted(byName), clusters };
}
