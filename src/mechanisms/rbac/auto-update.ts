import type { Circumstances, Draft, Enforcer, Intent, Verdict } from '../../diagnosis/enforcer.ts';
import type { Evidence } from '../../diagnosis/evidence.ts';
import type { Change } from '../../kube/diff.ts';
import { RBAC_GROUP } from '../../kube/kinds.ts';
import { managersOf } from '../../kube/ownership.ts';
import { listAt, startsWith, textAt, valueAt } from '../../kube/path.ts';
import { isPeoplesTool, writesTo } from '../../kube/writers.ts';
import { patchCommand, reversed } from '../../remedy/commands.ts';
import { redoSteps, switchSteps } from '../../remedy/steps.ts';
import { differing } from '../../util/lists.ts';
import { memoize } from '../../util/memoize.ts';
import { code } from '../../util/text.ts';
import type { Mechanism } from '../mechanism.ts';
import { isAggregated } from './aggregation.ts';
import { rulesBeyond, SOURCES } from './rules.ts';

const ANNOTATION = 'rbac.authorization.kubernetes.io/autoupdate';
const SWITCH = ['metadata', 'annotations', ANNOTATION];

function takesAway({ path, before, after }: Change): boolean {
  const identity = (subject: unknown): string =>
    ['kind', 'namespace', 'name'].map((field) => textAt(subject, field)).join('/');
  if (path[0] === 'rules') return rulesBeyond(before, after).length > 0;
  if (path[0] === 'subjects') return differing(listAt(before).map(identity), listAt(after).map(identity))[0].length > 0;
  return before !== undefined && (path[0] !== 'metadata' || after === undefined);
}

const turnsOff = ({ path, after }: Change): boolean => startsWith(path, SWITCH) && after === 'false';
const optsOut = memoize((changes: Change[]) => changes.some(turnsOff));

function judge({ object }: Evidence, change: Change, { edit }: Circumstances): Verdict | undefined {
  if (change.path[0] === 'rules' && isAggregated(object)) return undefined;
  if (turnsOff(change) || (edit?.changes && optsOut(edit.changes)))
    return { outcome: 'keeps', reason: `With ${code(`${ANNOTATION}: "false"`)} the API server leaves it alone.` };
  return takesAway(change)
    ? {
        outcome: 'reverts',
        reason: 'On every start the API server puts back what is missing from a default role or binding.',
      }
    : { outcome: 'keeps', reason: 'The API server only puts back what is missing. What you add stays.' };
}

async function optOut(evidence: Evidence, { action, changes }: Intent): Promise<Draft> {
  const { cluster, object } = evidence;
  const { steps, undo } = await switchSteps(evidence, object, SWITCH, 'false', `Set ${code(ANNOTATION)} to "false".`);
  const emptied = ['subjects', 'rules'].map((field) => ({
    path: [field],
    before: valueAt(object, [field]),
    after: undefined,
  }));
  const made = action === 'delete' ? emptied.filter(({ before }) => before) : changes;
  const redo = redoSteps(evidence, made).map((step) =>
    action === 'delete'
      ? { ...step, text: 'Empty it instead of deleting it, since the annotation would go with it.' }
      : step,
  );
  const restore =
    made.length > 0
      ? [{ text: 'Put back what you took away.', command: patchCommand(cluster, object, reversed(made)) }]
      : [];
  return {
    title: 'Turn auto-update off for it, then make your change',
    supported: true,
    impact: 'disruptive',
    steps: [...steps, ...redo],
    undo: [...restore, ...undo],
    risks: [
      'Missing defaults can stop parts of the cluster, or lock people out.',
      'It no longer gains the permissions that new versions of Kubernetes need.',
    ],
    sources: SOURCES,
  };
}

function find(evidence: Evidence): Enforcer[] {
  const { object, ref } = evidence;
  if (ref.group !== RBAC_GROUP || textAt(object, ...SWITCH) !== 'true') return [];
  const writers = managersOf(writesTo(object));
  // A person's copy keeps the annotation, but the API server goes by its own list of names.
  if (writers.length > 0 && writers.every(isPeoplesTool) && !ref.name.startsWith('system:')) return [];
  const enforcer: Enforcer = {
    cause: 'rbac-autoupdate',
    name: "the API server's RBAC auto-update",
    timing: 'when the control plane next restarts',
    trigger: 'deploy',
    confidence: 'inferred',
    evidence: [`It has the annotation ${code(`${ANNOTATION}: "true"`)}.`],
    holds: [ref.kind.endsWith('Binding') ? 'its default subjects' : 'its default rules'],
    writesAs: (manager) => manager.endsWith('-apiserver') || manager === 'k3s',
    judge: (change, how) => judge(evidence, change, how),
    judgeDeletion: () => ({
      outcome: 'reverts',
      reason: 'On every start the API server creates the default roles and bindings that are missing.',
    }),
    remedies: async (intent) => [await optOut(evidence, intent)],
  };
  return [enforcer];
}

/** The API server repairs its default roles and bindings each time it starts. */
export const rbacAutoUpdate: Mechanism = {
  id: 'rbac-autoupdate',
  find,
  annotations: [/rbac\.authorization\.kubernetes\.io\/autoupdate/],
};
