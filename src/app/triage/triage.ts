import { setTimeout as sleep } from 'node:timers/promises';
import pMap from 'p-map';
import type { ClusterContext } from '../../evidence/context.ts';
import { requireAllowed } from '../../evidence/restrict.ts';
import type { ClusterGap, Period } from '../../history/records.ts';
import { refKey } from '../../kube/object.ts';
import { isWorkload } from '../../kube/workload.ts';
import { redactRecorded } from '../../redaction/result.ts';
import { messageOf } from '../../util/errors.ts';
import { withPauses } from '../../util/pause.ts';
import { periodEndingNow } from '../digest/read.ts';
import { inTurn } from '../queue.ts';
import { PARALLEL_READS, SLOW } from '../scan.ts';
import { shortageOf } from './health.ts';
import { type History, type Recalled, recall, wasWatched } from './history.ts';
import { type TriageItem, worstFirst } from './item.ts';
import { SCANNED, scan } from './scan.ts';

export interface ClusterReport {
  name: string;
  /** `partly`: not every workload. `blind`: a gap is open. */
  recording: 'yes' | 'partly' | 'blind' | 'no';
  /** Set when recording began inside the period. */
  recordedSince?: string;
  gaps: Omit<ClusterGap, 'cluster'>[];
  /** Revisions and ownership were read, for what history does not cover. */
  scanned: boolean;
  /** Why the cluster itself was not read. What history holds of it is still listed. */
  problem?: string;
  notes: string[];
}

export interface Triage {
  from: string;
  to: string;
  /** Worst first, one for each object. */
  items: TriageItem[];
  clusters: ClusterReport[];
}

export interface RunningTriage {
  /** Waits for all clusters, but once one has answered, only `graceMs` for the rest. */
  prompt(graceMs: number): Promise<Triage>;
  /** Waits for all clusters, until the deadline. */
  whole(): Promise<Triage>;
  /** How many clusters have answered or failed so far. */
  finished(): number;
}

interface Part {
  items: TriageItem[];
  report: ClusterReport;
}

const DEADLINE_MS = 20_000;
const MAX_HEALTH_CHECKS = 50;
const NO_HISTORY: Recalled = { items: [], isRecorded: false, gaps: [] };

/** What is being reverted across a fleet. */
export async function startTriage(
  contexts: ClusterContext[],
  asked: { sinceMs: number; namespace?: string },
  history?: History,
): Promise<RunningTriage> {
  const { sinceMs, namespace } = asked;
  const period = periodEndingNow(sinceMs);
  const signal = AbortSignal.timeout(DEADLINE_MS);
  const narrowed = contexts.map((context) => {
    if (namespace) requireAllowed(context, { namespace });
    return namespace ? { ...context, namespaces: [namespace] } : context;
  });
  const runs = await pMap(narrowed, async (context) => {
    const recalled = history ? await withPauses(recall(history, context, period)) : NO_HISTORY;
    const part = { items: onePerObject(recalled.items), report: reportOf(context, recalled, period) };
    return { part, work: look(part, context, period, signal, history) };
  });

  function snapshot(): Triage {
    const items = runs.flatMap(({ part }) => part.items).sort(worstFirst);
    const clusters = runs.map(({ part }) => part.report);
    const triage = { from: period.from.toISOString(), to: period.to.toISOString(), items, clusters };
    return structuredClone(redactRecorded(triage));
  }
  const wait = (ms: number): Promise<void> => sleep(ms, undefined, { ref: false });
  const ended = Promise.race([Promise.all(runs.map(({ work }) => work)), wait(DEADLINE_MS)]);
  // A cluster that fails at once says nothing of how long the others should take.
  const firstAnswer = new Promise((resolve) => {
    for (const { work, part } of runs) work.then(() => part.report.problem === undefined && resolve(undefined));
  });
  return {
    prompt: (graceMs) => Promise.race([ended, firstAnswer.then(() => wait(graceMs))]).then(snapshot),
    whole: () => ended.then(snapshot),
    finished: () => runs.filter(({ part }) => part.report.problem !== SLOW).length,
  };
}

function reportOf(
  { cluster }: ClusterContext,
  { isRecorded, recordedSince, gaps }: Recalled,
  { from }: Period,
): ClusterReport {
  const isBlind = gaps.some((gap) => !gap.to && hidesWorkloads(gap));
  return {
    name: cluster.name ?? '',
    recording: !isRecorded ? 'no' : isBlind ? 'blind' : recordedSince ? 'yes' : 'partly',
    recordedSince: recordedSince && recordedSince > from ? recordedSince.toISOString() : undefined,
    gaps: gaps.map(({ cluster: _cluster, ...gap }) => gap),
    scanned: false,
    problem: SLOW,
    notes: [],
  };
}

function hidesWorkloads({ kinds }: Pick<ClusterGap, 'kinds'>): boolean {
  return SCANNED.some(({ kind }) => kinds.includes(kind));
}

/** Adds to `part` what only the cluster can say, as it arrives. */
async function look(
  part: Part,
  context: ClusterContext,
  period: Period,
  signal: AbortSignal,
  history?: History,
): Promise<void> {
  const { report } = part;
  async function read(): Promise<void> {
    if (report.recording !== 'yes' || report.recordedSince || report.gaps.some(hidesWorkloads)) {
      const { items, notes } = await scan(context, period, signal);
      const known = new Set(part.items.map(({ object }) => refKey(object)));
      const unseen = items.filter(
        (item) => !known.has(refKey(item.object)) && !(history && wasWatched(item, report.gaps, history)),
      );
      part.items = [...part.items, ...onePerObject(unseen)];
      Object.assign(report, { scanned: true, notes: [...notes] });
    }
    const workloads = part.items.filter(({ object }) => isWorkload(object)).sort(worstFirst);
    if (workloads.length > MAX_HEALTH_CHECKS)
      report.notes.push(`I checked the health of the first ${MAX_HEALTH_CHECKS} workloads.`);
    await pMap(
      workloads.slice(0, MAX_HEALTH_CHECKS),
      async (item) => Object.assign(item, { unhealthy: await shortageOf(item.object, context.source) }),
      { concurrency: PARALLEL_READS, signal },
    );
    report.problem = undefined;
  }
  await inTurn(context, read, DEADLINE_MS / 2).catch((error) => {
    if (!signal.aborted) report.problem = messageOf(error);
  });
}

function onePerObject(items: TriageItem[]): TriageItem[] {
  const worst = new Map<string, TriageItem>();
  for (const item of items.toSorted(worstFirst)) {
    const kept = worst.get(refKey(item.object));
    const replaced = (kept?.replaced ?? 0) + (item.replaced ?? 0) || undefined;
    worst.set(refKey(item.object), { ...(kept ?? item), reverts: (kept?.reverts ?? 0) + item.reverts, replaced });
  }
  return [...worst.values()];
}
