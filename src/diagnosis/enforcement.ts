import { describeRef } from '../kube/object.ts';
import { overlapFinder } from '../kube/overlap.ts';
import { isUnder, parsePath } from '../kube/path.ts';
import { capitalize } from '../util/text.ts';
import type { Cause } from './answer.ts';
import type { Diagnosis } from './diagnosis.ts';
import type { Enforcer } from './enforcer.ts';
import type { Inspection, RecordedRevert } from './evidence.ts';

/** Those that hold something in place, the one that holds most first. */
export function activeEnforcers(enforcers: readonly Enforcer[]): Enforcer[] {
  const weight = ({ declares, trigger, isGuess }: Enforcer): number =>
    (isGuess ? 4 : 0) + (trigger === 'deploy' ? 2 : 0) + (declares ? 0 : 1);
  return enforcers.filter(({ holds }) => holds.length > 0).sort((a, b) => weight(a) - weight(b));
}

/** Which fields are enforced, by what, and which are free. */
export function describeEnforcement(enforcers: readonly Enforcer[]): Pick<Diagnosis, 'enforced' | 'free'> {
  const active = activeEnforcers(enforcers);
  const pathOf = (field: string): { path: readonly string[] } => ({ path: parsePath(field) });
  const held = active.flatMap(({ holds }) => holds);
  const [heldAt, patterns] = [overlapFinder(held.map(pathOf)), held.filter((field) => field.includes('*'))];
  const within = (inner: string, outer: string): boolean => isUnder(parsePath(inner), outer);
  const isHeld = (field: string): boolean =>
    Boolean(heldAt(pathOf(field))) ||
    (field.includes('*') ? held : patterns).some((path) => within(path, field) || within(field, path));
  return {
    enforced: active.map(({ cause, name, timing, holds }) => ({ cause, by: name, timing, fields: holds })),
    free: [...new Set(enforcers.flatMap(({ leaves = [] }) => leaves))].filter((field) => !isHeld(field)),
  };
}

function describeThreat({ name, timing, confidence, isGuess, conflict }: Enforcer): string {
  if (isGuess) return `${capitalize(name)} has written to it, and may write again.`;
  if (conflict) return `${capitalize(name)} manages it. An edit to a field that it sets stays, but ${conflict}.`;
  return `${capitalize(name)} ${confidence === 'possible' ? 'probably undoes' : 'undoes'} edits to the fields that it sets, ${timing}.`;
}

/** The lead of an answer in which no change was found to judge. `earlier` is the latest revert in its history. */
export function causeWithoutChange({ evidence, enforcers, blindSpot }: Inspection, earlier?: RecordedRevert): Cause {
  const object = describeRef(evidence.ref);
  const [main] = activeEnforcers(enforcers);
  if (earlier && (!main || main.isGuess) && enforcers.some(({ cause }) => cause === earlier.cause)) {
    const summary = `No change to ${object} is missing now, but ${earlier.by} has undone one before, and may do so again.`;
    return { id: earlier.cause, confidence: 'observed', summary };
  }
  if (main) {
    const summary = `I found no trace of a reverted change on ${object}. ${describeThreat(main)}`;
    return { id: main.cause, confidence: main.confidence, summary };
  }
  const unseen = blindSpot();
  if (unseen)
    return {
      id: 'unknown',
      confidence: 'possible',
      summary: `I cannot tell whether edits to ${object} stay. ${unseen}`,
    };
  return {
    id: 'none',
    confidence: 'inferred',
    summary: `Nothing that I can see reverts changes to ${object}: edits stay.`,
  };
}
