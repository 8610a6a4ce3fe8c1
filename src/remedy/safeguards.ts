import type { Draft, DraftStep, Intent } from '../diagnosis/enforcer.ts';
import type { Evidence } from '../diagnosis/evidence.ts';
import { mapAt } from '../kube/path.ts';
import { isReplicas } from '../kube/workload.ts';
import { askCommand } from './commands.ts';

function askForChange({ cluster, ref }: Evidence, withheld: Draft[]): Draft {
  return {
    title: 'Show me your change, and I will write the fix for it',
    supported: true,
    rank: 'first',
    steps: [
      {
        text: 'I found no change of yours, and a fix here would disturb what is running. Save the manifest that you wanted, or just the fields that you changed, as `mine.yaml`, and ask again. In Slack, paste it with your question.',
        command: askCommand(cluster, ref, '--mine', 'mine.yaml'),
      },
    ],
    sources: [...new Set(withheld.flatMap(({ sources = [] }) => sources))],
  };
}

/** Nothing is turned off unless the person removed it. */
export function wasAsked({ impact }: Pick<Draft, 'impact'>, { action, changes }: Intent): boolean {
  const isRemoval = action === 'delete' || changes.some(({ path, after }) => isReplicas(path) && after === 0);
  return impact !== 'turns-off' || isRemoval;
}

/** Nothing is disturbed for a change that is not known. */
export function onlyWhatWasAsked(drafts: Draft[], intent: Intent, evidence: Evidence): Draft[] {
  const { action, changes } = intent;
  const allowed = drafts.filter((draft) => wasAsked(draft, intent));
  if (action !== 'edit' || changes.length > 0) return allowed;
  const withheld = allowed.filter(({ impact }) => impact);
  return withheld.length > 0 ? [askForChange(evidence, withheld), ...allowed.filter(({ impact }) => !impact)] : allowed;
}

/** Leaves out every step that would print a value of the Secret, whichever rule or mechanism wrote it. */
export function withoutSecretValues(drafts: Draft[], intent: Intent, { object }: Evidence): Draft[] {
  if (object.kind !== 'Secret') return drafts;
  const entries = [object, intent.wanted].flatMap((secret) => Object.entries(mapAt(secret, 'data')));
  const pairs = entries.map(([key, value]) => `${JSON.stringify(key)}:${JSON.stringify(value)}`);
  const isSafe = ({ command }: DraftStep): boolean => !pairs.some((pair) => command?.includes(pair));
  return drafts.map((draft) => ({ ...draft, steps: draft.steps.filter(isSafe), undo: draft.undo?.filter(isSafe) }));
}
