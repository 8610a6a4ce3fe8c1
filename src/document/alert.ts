import { latestOf } from '../app/alerts/state.ts';
import type { Answer } from '../diagnosis/answer.ts';
import { describeEditor, nameFields } from '../diagnosis/names.ts';
import type { AlertState, AlertTotals, Mute } from '../history/alerts.ts';
import type { DoomedEdit, StoredRevert, Withdrawal } from '../history/records.ts';
import { describeRef, type ObjectRef } from '../kube/object.ts';
import { capitalize, code, count, listOf } from '../util/text.ts';
import { formatDuration, iso } from '../util/time.ts';
import { action, explainAction, targetOf, timelineAction } from './actions.ts';
import { fixParts, whereOf } from './answer.ts';
import { diffLines } from './diff.ts';
import {
  actions,
  byline,
  type Document,
  type Part,
  type Prose,
  paragraph,
  type Row,
  smallPrint,
  title,
} from './document.ts';
import { FATES } from './fields.ts';
import { clip } from './prose.ts';
import { remedyTitle } from './remedy.ts';
import { describeLocated, fightSentence, lostValues, revertSentence, warningSentence } from './revert.ts';

export const MUTE_HOURS = 24;
const DIFF = { lines: 10, width: 120 };

const WITHDRAWN: Record<Withdrawal, string> = {
  undone: 'Someone took it back or replaced it first.',
  expired: 'It is still there long after I expected the revert, so my warning may have been wrong.',
  unseen: 'It disappeared while I was not recording, so I cannot tell what undid it.',
};

export function alertDocument(state: AlertState, mute: Mute | undefined): Document {
  const { cluster, object, lasts, held, pending, revert } = state;
  const { fields, editor, editedAt } = latestOf(state);
  const heading = `${labelOf(state)}: ${describeLocated(state)}`;
  const isOver = revert && pending.length === 0;
  const lines = diffLines(lostValues(fields), DIFF);
  const when = isOver ? `Reverted at ${revert.revertedAt}` : `Changed by ${describeEditor(editor)} at ${editedAt}`;
  const { legend } = FATES[isOver ? 'reverted' : 'will-revert'];
  const parts: Part[] = [title(heading), paragraph(sentenceOf(state))];
  if (lines.length > 0 && (revert || pending.length > 0)) {
    parts.push(smallPrint(`${when} (${legend})`), { type: 'diff', lines });
  } else parts.push(smallPrint(when));
  if (held) parts.push(paragraph(`${clip(held, 500)}.`, 'The fix has lasted:'));
  else if (lasts) parts.push(paragraph(`${clip(remedyTitle(lasts), 500)}.`, 'Fix:'));
  if (mute) parts.push(byline(`Muted until ${iso(mute.ends_at)} by`, mute.user));
  const next = actions([
    action('lasting-fix', lasts ? 'Get the fix' : 'Explain', { cluster, target: targetOf(object) }),
    timelineAction(object, cluster, 'Timeline'),
    action(mute ? 'unmute' : 'mute', mute ? 'Unmute' : `Mute for ${MUTE_HOURS} h`, { cluster, object }),
  ]);
  return { text: `${heading}. ${sentenceOf(state)}`, parts: [...parts, ...next] };
}

function labelOf({ pending, reverts }: AlertState): string {
  if (reverts > 1) return `Fight, ${count(reverts, 'revert')}`;
  if (pending.length > 0) return 'Will be reverted';
  return reverts > 0 ? 'Reverted' : 'No revert seen';
}

function sentenceOf({ edit, revert, reverts, enforcers, pending, withdrawal }: AlertState): Prose {
  if (revert && reverts > 1) {
    const sides = enforcers.length > 1 ? enforcers : [describeEditor(revert.editor), ...enforcers];
    return clip(fightSentence(sides, revert.fields), 1000);
  }
  if (edit && pending.length > 0) return clip(warningSentence(edit), 1000);
  if (revert) return clip(revertSentence(revert), 1000);
  const { action, fields } = edit as DoomedEdit;
  const change = { updated: `a change to ${nameFields(fields)}`, created: 'its creation', deleted: 'its deletion' };
  return `I warned that ${clip(change[action], 800)} would be undone. ${WITHDRAWN[withdrawal ?? 'unseen']}`;
}

/** The fix that an alert promised, where only the recorder knows what it is for. */
export function lastingFixDocument(item: DoomedEdit | StoredRevert, answer: Answer): Document {
  const text = 'revertedAt' in item ? revertSentence(item) : warningSentence(item);
  return { text, parts: [title(text), smallPrint(whereOf(answer)), ...fixParts(answer, answer.remedies.slice(0, 1))] };
}

/** Stands for the alerts that would have flooded the channel. */
export function floodDocument(worst: AlertState[], totals: AlertTotals): Document {
  const text = `Too many alerts to post one by one: ${count(totals.objects, 'more object')}, ${count(totals.reverts, 'revert')} so far`;
  return listDocument(text, worst, totals);
}

/** Stands for the alerts of all the objects that one deploy reverted. */
export function deployDocument(worst: AlertState[], totals: AlertTotals): Document {
  const [{ cluster, enforcers }] = worst as [AlertState];
  const text = `${capitalize(enforcers[0] ?? '')} reverted changes to ${totals.objects} objects in ${code(cluster)}`;
  const { parts } = listDocument(clip(text, 400), worst, totals);
  const lasts = worst.find((state) => state.lasts)?.lasts;
  return { text, parts: lasts ? [...parts, paragraph(`${clip(remedyTitle(lasts), 500)}.`, 'Fix:')] : parts };
}

function listDocument(text: Prose, worst: AlertState[], totals: AlertTotals): Document {
  const rows = worst.map(
    (state): Row => ({
      title: `${labelOf(state)}: ${describeLocated(state)}`,
      detail: clip(sentenceOf(state), 300),
      action: explainAction(state.object, state.cluster, 'Explain'),
    }),
  );
  return {
    text,
    parts: [
      title(text),
      smallPrint('Worst first. I keep this message up to date.'),
      { type: 'rows', rows, omitted: totals.alerts - worst.length, hint: '`/addon-why digest` counts them all.' },
    ],
  };
}

export function heldDocument(state: AlertState, refs: ObjectRef[], heldMs: number): Document {
  const objects = `${listOf(refs.map(describeRef), 4)} ${refs.length > 1 ? 'have' : 'has'}`;
  const proof = `${objects} been in place for ${formatDuration(heldMs)}, and nothing was reverted.`;
  return {
    text: `The fix has lasted for ${describeLocated(state)}. ${proof}`,
    parts: [
      paragraph(`${clip(state.held ?? '', 500)}.`, 'The fix has lasted:'),
      paragraph(proof),
      smallPrint(`Cluster ${state.cluster} · I have not checked the fix's other steps, or that the Pods are ready.`),
    ],
  };
}
