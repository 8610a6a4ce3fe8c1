import type { Drift } from '../app/drift/drift.ts';
import type { DriftItem } from '../app/drift/item.ts';
import { describeEditor } from '../diagnosis/names.ts';
import { code, count, listOf } from '../util/text.ts';
import { explainAction } from './actions.ts';
import { diffLines } from './diff.ts';
import { type Document, list, type Prose, type Row, rows, smallPrint, title } from './document.ts';
import { clip } from './prose.ts';
import { describeLocated, namespaceParts, unreadRemark } from './revert.ts';

const DIFF = { lines: 8, width: 120 };
const MAX_POLICIES = 10;
const MAX_CLUSTER_LINES = 6;

export function driftHeadline({ items, clusters }: Drift): Prose {
  const isBlind = items.length === 0 && clusters.length > 0 && clusters.every(({ problem }) => problem);
  if (isBlind) return clip(unreadRemark(clusters).trim(), 400);
  const found =
    items.length > 0 ? `Live hand edits on ${count(items.length, 'object')}.` : 'I found no live hand edit.';
  return clip(`${found}${unreadRemark(clusters)}`, 400);
}

export function driftLabel({ fate, blocks }: Pick<DriftItem, 'fate' | 'blocks'>): Pick<Row, 'label' | 'tone'> {
  if (blocks) return { label: 'Blocks a deploy', tone: 'bad' };
  if (fate === 'will-revert') return { label: 'Will be undone', tone: 'bad' };
  return fate === 'kept' ? { label: 'Stays', tone: 'neutral' } : { label: 'Uncertain', tone: 'warning' };
}

function driftRow(item: DriftItem): Row {
  const { cluster, object, cause, since, fields, fix } = item;
  const editors = listOf([...new Set(fields.map(({ by }) => describeEditor(by)))]);
  const detail = [`Edited by ${editors}${since ? ` at ${since}` : ''}.`, cause.summary, fix && `Fix: ${fix.title}.`];
  const changes = fields.map(({ path, yours, theirs }) => ({
    path,
    before: theirs === undefined ? yours : theirs,
    after: yours,
  }));
  return {
    ...driftLabel(item),
    title: describeLocated(item),
    detail: clip(detail.filter(Boolean).join(' '), 700),
    diff: diffLines(changes, DIFF),
    action: explainAction(object, cluster, 'Explain'),
  };
}

/** `namespaces`: the only ones that were looked at. */
export function driftDocument(drift: Drift, most: number, namespaces?: string[]): Document {
  const text = driftHeadline(drift);
  const policies = drift.policies.toSorted((a, b) => Number(a.state === 'in-force') - Number(b.state === 'in-force'));
  const limits = drift.clusters.flatMap(({ name, problem, notes }) =>
    [...(problem ? [problem] : []), ...notes].map((note) => `${code(name)}: ${note}`),
  );
  return {
    text,
    parts: [
      title(text),
      ...namespaceParts(namespaces),
      ...rows(
        drift.items,
        most,
        driftRow,
        'Narrow the list with `-n` or `--cluster`, or get all with `drift -o json`.',
      ),
      ...list(
        'Pod policies',
        policies.slice(0, MAX_POLICIES).map((policy) => clip(`${describeLocated(policy)}: ${policy.summary}`, 500)),
      ),
      ...limits.slice(0, MAX_CLUSTER_LINES).map((line) => smallPrint(clip(line, 600))),
    ],
  };
}
