import type { Drift } from '../app/drift/drift.ts';
import { type TriageItem, weightOf } from '../app/triage/item.ts';
import type { ClusterReport, Triage } from '../app/triage/triage.ts';
import { code, count, listOf } from '../util/text.ts';
import { formatDuration } from '../util/time.ts';
import { explainAction } from './actions.ts';
import { type Document, type Part, type Prose, type Row, rows, smallPrint, title } from './document.ts';
import { driftDocument } from './drift.ts';
import { clip, withTime } from './prose.ts';
import { describeLocated, gapSentence, namespaceParts, unreadRemark } from './revert.ts';
import { severityOf } from './severity.ts';

const MAX_ROWS = 20;
const MAX_HOME_EDITS = 8;
const MAX_CLUSTER_LINES = 6;
const STATES = {
  fight: 'Keeps being reverted',
  pending: 'About to be reverted',
  reverted: 'Reverted',
  replaced: 'Replaced',
};
const RECORDING = {
  yes: 'is being recorded',
  partly: 'is only partly recorded',
  blind: 'is not being recorded right now',
  no: 'has no recorded history',
};

export function triageHeadline({ from, to, items, clusters }: Triage): Prose {
  const period = `in the last ${formatDuration(Date.parse(to) - Date.parse(from))}`;
  const found = items.length > 0 ? `${count(items.length, 'object')} to look at` : 'I found no revert';
  return clip(`${found} ${period}${items.length > 1 ? ', worst first' : ''}.${unreadRemark(clusters)}`, 400);
}

/** `namespaces`: the only ones that were looked at. */
export function triageDocument(triage: Triage, namespaces?: string[]): Document {
  const text = triageHeadline(triage);
  return {
    text,
    parts: [
      title(text),
      ...namespaceParts(namespaces),
      ...rows(triage.items, MAX_ROWS, rowOf, 'Narrow the list with `-n` or `--cluster`, or get all with `-o json`.'),
      ...clusterParts(triage.clusters),
    ],
  };
}

export function homeDocument(triage: Triage, namespaces: string[] | undefined, drift?: Drift): Document {
  const { text, parts } = triageDocument(triage, namespaces);
  const footer = `Open this tab again to refresh it. Answers arrive under Messages. Last updated at ${triage.to}`;
  return { text, parts: [...parts, ...(drift ? driftDocument(drift, MAX_HOME_EDITS).parts : []), smallPrint(footer)] };
}

function rowOf(item: TriageItem): Row {
  const { state, cluster, object, summary, at, reverts, replaced = 0, unhealthy, source } = item;
  const detail = [
    unhealthy && `Unhealthy: ${unhealthy}.`,
    reverts > 1 && `${reverts} reverts.`,
    replaced > (state === 'replaced' ? 1 : 0) && `Deploys replaced ${count(replaced, 'hand edit')}.`,
    source === 'scan' && state === 'reverted' && 'Inferred, not recorded.',
    withTime(summary, at),
  ];
  return {
    ...severityOf(weightOf(item)),
    title: `${STATES[state]}: ${describeLocated(item)}`,
    detail: clip(detail.filter(Boolean).join(' '), 400),
    action: explainAction(object, cluster, 'Explain'),
  };
}

/** Clusters that could not be read come first, and those with nothing to tell share a line. */
function clusterParts(clusters: ClusterReport[]): Part[] {
  const isNarrowed = ({ problem, scanned, gaps, notes }: ClusterReport): boolean =>
    Boolean(problem) || scanned || gaps.length + notes.length > 0;
  const names = (some: ClusterReport[]): Prose =>
    listOf(
      some.map(({ name }) => code(name)),
      15,
    );
  const narrowed = clusters.filter(isNarrowed).sort((a, b) => Number(!a.problem) - Number(!b.problem));
  const rest = narrowed.slice(MAX_CLUSTER_LINES);
  const well = clusters.filter((cluster) => !isNarrowed(cluster));
  return [
    ...narrowed.slice(0, MAX_CLUSTER_LINES).map(clusterLine),
    ...(rest.length > 0 ? [`Also not fully recorded or read: ${names(rest)}.`] : []),
    ...(well.length > 0 ? [`Recorded with no gaps: ${names(well)}.`] : []),
  ].map((text) => smallPrint(clip(text, 600)));
}

export function clusterLine({ name, recording, recordedSince, scanned, gaps, problem, notes }: ClusterReport): Prose {
  const gap = gaps.findLast(({ to }) => !to) ?? gaps.at(-1);
  return [
    `${code(name)} ${RECORDING[recording]}.`,
    problem && `I could not read it: ${problem}`,
    recordedSince && `Its history begins at ${recordedSince}.`,
    gap && `${gapSentence(gap)}${gaps.length > 1 ? ` That is one of ${gaps.length} gaps.` : ''}`,
    scanned && 'I scanned revisions and field managers, which show less than history does.',
    ...notes,
  ]
    .filter(Boolean)
    .join(' ');
}
