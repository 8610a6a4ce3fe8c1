import { serverSideConflicts } from '../kube/conflicts.ts';
import { type Change, sameValue } from '../kube/diff.ts';
import { merge } from '../kube/merge.ts';
import { describeRef, isMap, type KubeObject } from '../kube/object.ts';
import { apartFrom, overlapFinder } from '../kube/overlap.ts';
import { managersOf, ownersOf } from '../kube/ownership.ts';
import { type Path, valueAt } from '../kube/path.ts';
import { afterApply } from '../kube/via.ts';
import { changesBeyondDefaults } from '../kube/wanted.ts';
import { isReplicas, REPLICAS } from '../kube/workload.ts';
import { isAppliedBy } from '../kube/writers.ts';
import { code, listOf } from '../util/text.ts';
import { attribute, type Claim } from './attribute.ts';
import type { Diagnosis } from './diagnosis.ts';
import { deployedManifest } from './earlier-value.ts';
import type { Enforcer } from './enforcer.ts';
import type { Evidence, Inspection, Recorded } from './evidence.ts';
import { blame, type Finding } from './finding.ts';
import { findHandEdits, type HandEdit } from './hand-edits.ts';
import { describeEditor, nameFields } from './names.ts';
import { diagnosePlan, findPlanned, type Plan, predict } from './predict.ts';

/** A tool that is about to deploy `mine`, which is `partial` if a field that it lacks may be in the real source. */
interface Deploy {
  evidence: Evidence;
  tool: Enforcer;
  tools: Enforcer[];
  mine: KubeObject;
  partial: boolean;
  isServerSide: boolean;
  /** Finds a value that it writes over a hand edit. */
  overwrites(edit: Change): Change | undefined;
}

/** What the tool does to a field that its source sets. It may have been told to leave the field alone. */
function onceDeclared({ tools, tool }: Deploy, change: Change): Claim {
  const claim = attribute(tools, change, { via: 'patch', lost: false, handEdit: { isDeclared: true } });
  if (!claim) return { enforcer: tool, verdict: { outcome: 'reverts', reason: '' } };
  const isPaused = !tool.declares && !tool.isPipeline;
  return isPaused ? { ...claim, verdict: { ...claim.verdict, outcome: 'unsure' } } : claim;
}

/** A list entry that the tool made goes when the source drops it, with whatever others have put in it. */
function dropsEntryAround({ evidence: { object, schema }, tool, mine }: Deploy, path: Path): boolean {
  return path.slice(0, -1).some((step, depth) => {
    const entry = path.slice(0, depth + 1);
    if (!isMap(step) || valueAt(mine, entry) !== undefined) return false;
    return managersOf(ownersOf(object, [...entry, ...Object.keys(step).slice(0, 1)], schema)).some(tool.writesAs);
  });
}

function fateOf(edit: HandEdit, deploy: Deploy): Finding[] {
  const { tool, tools, mine, partial, isServerSide, overwrites } = deploy;
  const { path, after, before } = edit.change;
  const how = edit.orMadeBy ? 'removed' : `changed by hand, with ${describeEditor(edit.by)}`;
  const made = `This field was ${how}${edit.since ? ` at ${edit.since}` : ''}.`;
  const change = { path, before: valueAt(mine, path), after };
  const finding = (claim: Claim, what: string): Finding[] => {
    const { outcome, blocks, reason } = claim.verdict;
    if (outcome === 'keeps') return [];
    const isSure = outcome === 'reverts' || blocks;
    const verdict = {
      ...claim.verdict,
      outcome: isSure ? 'reverts' : outcome,
      blocks: undefined,
      reason: `${made} ${what}${isSure ? '' : ` ${reason}`}`,
    } as const;
    return [{ change, fate: isSure ? 'will-revert' : 'unknown', ...blame({ ...claim, verdict }), isHandEdit: true }];
  };

  if (overwrites(edit.change)) {
    const what = change.before === undefined ? 'Your files no longer set it.' : 'Your files have another value.';
    const claim = onceDeclared(deploy, edit.change);
    // Files that still have the value from before the edit show that no deploy has adopted it.
    const isOld = after !== undefined && before !== undefined && sameValue(change.before, before, undefined);
    if (!edit.doubt || isOld || claim.verdict.outcome === 'keeps') return finding(claim, what);
    return finding({ ...claim, verdict: { outcome: 'unsure', reason: edit.doubt } }, what);
  }
  if (partial || after === undefined || change.before !== undefined) return [];
  if (dropsEntryAround(deploy, path))
    return finding(onceDeclared(deploy, edit.change), 'Your files remove the entry that contains it.');
  if (isServerSide || !edit.enforcer || !tools.includes(edit.enforcer)) return [];
  // A client-side deploy removes what the one before it set. People's labels and annotations are seldom among that.
  if (edit.fate === 'will-revert')
    return finding(
      { enforcer: tool, verdict: { outcome: 'reverts', reason: '' } },
      'Your files do not set it, and the deploy removes it.',
    );
  const reason = edit.isDeclared === undefined ? 'It stays, unless the last deploy set it.' : edit.reason;
  return path[0] === 'metadata' && before === after
    ? []
    : finding({ enforcer: tool, verdict: { outcome: 'unsure', reason } }, 'Your files do not set it.');
}

function conflictsOf({ evidence: { object, schema }, tool, mine }: Deploy): Finding[] {
  if (!tool.conflict) return [];
  return serverSideConflicts(object, mine, schema, tool.isPipeline ? undefined : tool.writesAs).map(
    ({ path, managers }) => ({
      change: { path, before: valueAt(mine, path), after: valueAt(object, path) },
      fate: 'will-revert',
      cause: tool.cause,
      confidence: 'inferred',
      reason: `${listOf(managers.map(code))} owns this field, and your files have another value. So ${tool.conflict}.`,
      enforcer: tool,
      blocks: true,
    }),
  );
}

function headline({ findings }: Diagnosis, { ref }: Evidence): string | undefined {
  const [first] = findings;
  if (!first?.enforcer || !(first.blocks || first.isHandEdit)) return undefined;
  const alike = findings.filter(
    ({ fate, blocks, isHandEdit }) => fate === first.fate && blocks === first.blocks && isHandEdit === first.isHandEdit,
  );
  const fields = `${nameFields(alike.map(({ change }) => change))} on ${describeRef(ref)}`;
  if (first.blocks) return `This deploy will fail with a conflict over ${fields}.`;
  return `This deploy ${first.fate === 'unknown' ? 'may' : 'will'} wipe a hand edit to ${fields}.`;
}

/** What happens when the tool that manages an object deploys the person's file. */
export async function predictDeploy(
  inspection: Inspection,
  plan: Plan & { partial: boolean; recorded?: Recorded },
): Promise<Diagnosis> {
  const { evidence, enforcers } = inspection;
  const { object, schema } = evidence;
  const { mine, partial } = plan;
  const tools = enforcers.filter((each) => each.deploysFrom === 'git' && (!each.isGuess || each.isPipeline));
  const others = { ...inspection, enforcers: enforcers.filter((each) => !tools.includes(each)) };
  const tool = tools.find(({ declares }) => declares) ?? tools[0];
  if (!tool || !evidence.exists) return predict(others, plan);

  const isServerSide = isAppliedBy(object, tool.writesAs);
  const result = isServerSide
    ? merge(object, mine, schema, 'server')
    : afterApply(object, mine, schema, partial ? undefined : deployedManifest([tool], object));
  const changes = changesBeyondDefaults(object, result as KubeObject, schema);
  const [changeAt, lossAt] = [
    overlapFinder(changes),
    overlapFinder(changes.filter(({ before }) => before !== undefined)),
  ];
  // Adding something inside the edit's value takes nothing from it.
  const overwrites = (edit: Change): Change | undefined => (edit.after === undefined ? changeAt : lossAt)(edit);
  const deploy = { evidence, tool, tools, mine, partial, isServerSide, overwrites };

  // A count in the source fights an autoscaler at every deploy, even if the two agree just now.
  const count = valueAt(mine, REPLICAS);
  const agreed =
    count === undefined || changes.some(({ path }) => isReplicas(path))
      ? []
      : [{ path: REPLICAS, before: count, after: count }];
  const how = { via: isServerSide ? 'server-side' : 'apply', lost: false, edit: { mine, changes } } as const;
  const written = [...changes, ...agreed]
    .filter((change) => onceDeclared(deploy, change).verdict.outcome !== 'keeps')
    .map((change) => findPlanned(others, change, how))
    .filter(({ change, enforcer }) => enforcer?.couldHaveMade || !agreed.some((each) => each === change));
  const undone = written.filter(({ fate }) => fate === 'will-revert');
  const conflicts = conflictsOf(deploy);
  const refused = apartFrom(conflicts, undone);
  const handEdits = await findHandEdits(inspection, plan.recorded);
  const wiped = apartFrom(
    handEdits.flatMap((edit) => fateOf(edit, deploy)),
    [...undone, ...refused],
  );
  const flagged = [...refused, ...wiped];
  const diagnosis = diagnosePlan(others, { ...plan, via: how.via }, [...flagged, ...apartFrom(written, flagged)]);
  const notes = apartFrom(conflicts, refused)
    .filter(overlapFinder(diagnosis.findings))
    .map(({ reason }) => reason);
  const summary = headline(diagnosis, evidence) ?? diagnosis.cause.summary;
  return { ...diagnosis, cause: { ...diagnosis.cause, summary }, notes: [...diagnosis.notes, ...notes] };
}
