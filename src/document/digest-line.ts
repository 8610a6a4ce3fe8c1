import { type DigestGroup, groupWeight, subjectOf, totalOf } from '../app/digest/digest.ts';
import { isAutoscaler } from '../diagnosis/answer.ts';
import { describeEditor } from '../diagnosis/names.ts';
import { describeRef } from '../kube/object.ts';
import { isDeployed } from '../kube/writers.ts';
import { groupBy } from '../util/lists.ts';
import { capitalize, code, count, listOf } from '../util/text.ts';
import { explainAction } from './actions.ts';
import type { Prose, Row } from './document.ts';
import { clip } from './prose.ts';
import { describeLocated, fightSentence, ROUTINE, revertSentence } from './revert.ts';
import { severityOf } from './severity.ts';

/** The groups of one release, or of two enforcers that undo each other. Worst first. */
export type Line = [DigestGroup, ...DigestGroup[]];

export function linesOf(groups: DigestGroup[]): Line[] {
  const open = groups.filter(({ accepted }) => !accepted);
  return [...groupBy(open, ({ line }) => line).values()];
}

function objectsOf(line: Line): DigestGroup[] {
  return [...groupBy(line, subjectOf).values()].map(([first]) => first);
}

/** The object, or the release when it stands for several. */
function nameOfLine(line: Line): Prose {
  const [first] = line;
  return objectsOf(line).length > 1 ? `${capitalize(first.by)} in ${code(first.cluster)}` : describeLocated(first);
}

export function rowOf(line: Line): Row {
  const [first] = line;
  const { status, action } = first;
  const objects = objectsOf(line).length;
  const total =
    count(totalOf(line), action === 'replaced' ? 'edit' : 'revert') + (objects > 1 ? ` of ${objects} objects` : '');
  const isNew = line.every((group) => group.status === 'new');
  const amount = status === 'fixed' ? `none now, ${total} before` : `${total}, ${isNew ? 'new' : 'recurring'}`;
  const teams = listOf([...new Set(line.flatMap(({ team }) => (team ? code(team) : [])))]);
  const weight =
    action === 'replaced' ? { label: 'Replaced', tone: 'warning' as const } : severityOf(groupWeight(first));
  return {
    ...(status === 'fixed' ? { label: 'Fixed', tone: 'good' } : weight),
    title: `${nameOfLine(line)}${teams && `, team ${teams}`}: ${amount}`,
    detail: clip(storyOf(line), 300) + (status === 'fixed' ? '' : ` Next: ${nextStep(line)}.`),
    action: explainAction(first.object, first.cluster, 'Explain'),
  };
}

function storyOf(line: Line): Prose {
  const [{ fight, fields, by, editor, action, routine }, rival] = line;
  const objects = objectsOf(line).map(({ object }) => describeRef(object));
  if (routine) return `${ROUTINE}${objects.length > 1 ? ` This affects ${listOf(objects, 7)}.` : ''}`;
  if (objects.length > 1) return `It ${action === 'replaced' ? action : 'reverted'} changes to ${listOf(objects, 7)}.`;
  if (fight) return fightSentence([rival?.by ?? describeEditor(editor), by], fields);
  return revertSentence({ action, by, editor, fields });
}

/** Only what history alone shows. The answer has the steps. */
function nextStep(line: Line): Prose {
  const [{ cause, by, editor, action, routine, release }, rival] = line;
  if (routine) return 'write the new image into the manifest before it is applied';
  if (rival && objectsOf(line).length === 1) return 'let only one of them set it';
  if (isAutoscaler(cause))
    return isDeployed(editor)
      ? 'take `replicas` out of the chart or manifest'
      : "change the autoscaler's limits instead";
  const source = `the source that ${by} deploys`;
  if (action === 'replaced') return `check that the new release has the fix, and put it in ${source} if not`;
  return release
    ? `make the change in ${source}, if it is still needed`
    : 'do not repeat the edit; get the fix that lasts';
}
