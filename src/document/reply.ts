// An answer for a reader who can press a button for more.

import type { CheckAnswer } from '../app/check.ts';
import type { Answer } from '../diagnosis/answer.ts';
import { describeRef } from '../kube/object.ts';
import { action, explainAction, type Subject } from './actions.ts';
import { detailParts, fixParts, followUp, leadOf, leadParts, wholeAnswer } from './answer.ts';
import { notable, tally, verdictOf } from './check.ts';
import { type Action, type Document, list, type Part, title } from './document.ts';
import { remedyId } from './remedy.ts';
import { gistParts, summaryParts, wordsIn } from './summary.ts';

/** With the labels of the buttons, the reply has at most 110 words. */
const WORDS = 96;
const MAX_DETAILED = 5;

/** Said beside an answer, such as that other clusters have the object too, with the way to ask about them. */
export interface Remarks {
  parts: Part[];
  menu: Action[];
}

interface Options {
  /** What the actions ask again. */
  subject: Subject;
  /** Every remedy, and all the evidence. */
  verbose?: boolean;
  /** With the best fix's steps. */
  withFix?: boolean;
  /** Whether only the asker can see it. */
  shareable?: boolean;
  /** Whether there is history to show. */
  recorded?: boolean;
  remarks?: Remarks[];
}

export function answerDocument(answer: Answer, options: Options): Document {
  const { subject, verbose, withFix, shareable, recorded, remarks = [] } = options;
  const [best, ...others] = answer.remedies;
  const fix = { ...subject, fix: best && remedyId(best) };
  const said = remarks.flatMap(({ parts }) => parts);
  const needsChange = answer.fields.length === 0 && !best;
  const wanted = action('wanted', 'Here is what I wanted', subject);
  const actions = [
    best && !verbose && !withFix && action('fix', 'Get the fix', fix),
    needsChange && wanted,
    !verbose && action('evidence', 'Evidence', subject),
    shareable && action('share', 'Share to channel', subject),
  ];
  const menu = [
    action('explain', 'Check again', subject),
    others.length > 0 && !verbose && action('other-fixes', `Other fixes (${others.length})`, fix),
    recorded && action('timeline', 'Timeline', subject),
    !needsChange && wanted,
    action('incident-note', 'Incident note', subject),
    ...answer.alternatives.slice(0, 5).map((ref) => explainAction(ref, answer.cluster, `Explain ${describeRef(ref)}`)),
    ...remarks.flatMap((remark) => remark.menu),
  ];
  const short = withFix
    ? [...gistParts(answer).essential, ...list('Notes', answer.notes), ...fixParts(answer, answer.remedies.slice(0, 1))]
    : summaryParts(answer, WORDS - wordsIn(said), 'under Evidence');
  const body = verbose ? wholeAnswer(answer, subject) : short;
  return {
    text: notificationOf(answer),
    parts: [...body, ...said, { type: 'actions', actions: actions.filter(isAction), menu: menu.filter(isAction) }],
  };
}

function notificationOf({ cluster, cause }: Answer): string {
  return cluster ? `${cluster}: ${leadOf(cause)}` : leadOf(cause);
}

/** For a question that no button can ask again, since it came with a file. The rest follows in a second message. */
function shortParts(answer: Answer): Part[] {
  return summaryParts(answer, WORDS - 15, 'in the details below');
}

function isAction(each: Action | false | undefined): each is Action {
  return Boolean(each);
}

function everythingElse(answer: Answer): Part[] {
  return detailParts(answer, fixParts(answer, answer.remedies));
}

/** An answer about the person's own file, and then all the rest. */
export function comparisonDocuments(answer: Answer): Document[] {
  return [
    { text: notificationOf(answer), parts: shortParts(answer) },
    followUp(answer, 'The details', everythingElse(answer)),
  ];
}

/** Every verdict, and then the fixes for the first few objects that need one. */
export function* checkDocuments(answers: CheckAnswer[]): Generator<Document> {
  const text = tally(answers);
  const shown = notable(answers);
  const verdicts = shown.map(
    (answer, index): Part => ({
      type: 'group',
      parts: [verdictOf(answer), ...(index < MAX_DETAILED ? shortParts(answer) : leadParts(answer))],
    }),
  );
  yield { text, parts: [title(text), ...verdicts] };
  const isAlone = answers.length === 1;
  for (const answer of shown.slice(0, MAX_DETAILED)) {
    const remedies = answer.remedies.slice(0, isAlone ? undefined : 1);
    if (isAlone || answer.outcome !== 'will-stay' || answer.notes.length > 0)
      yield followUp(answer, 'The details', everythingElse({ ...answer, remedies }));
  }
}
