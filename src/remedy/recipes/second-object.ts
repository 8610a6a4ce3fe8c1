import type { Intent } from '../../diagnosis/enforcer.ts';
import type { Evidence } from '../../diagnosis/evidence.ts';
import { matchesPattern } from '../../knowledge/match.ts';
import type { Recipe } from '../../knowledge/rule.ts';
import { type KubeObject, refOf } from '../../kube/object.ts';
import { isUnderAny, listAt, mapAt, parsePath, textAt, withValue, withValues } from '../../kube/path.ts';
import { rulesBeyond } from '../../mechanisms/rbac/rules.ts';
import { groupBy } from '../../util/lists.ts';
import { inReadingOrder } from '../copy.ts';
import type { Built } from './built.ts';
import { separateCopy } from './separate-copy.ts';

type Options = Extract<Recipe, { recipe: 'second-object' }>;

/** The entries of a list, and of the lists inside it, that `held` lacks. */
function beyond(wanted: unknown, held: unknown, [list = '', ...inner]: string[]): unknown[] {
  const [mine = [], theirs = []] = [wanted, held].map((each) => listAt(each, ...parsePath(list)));
  if (textAt(wanted, 'kind')?.endsWith('Role')) return rulesBeyond(mine, theirs);
  const nameOf = (entry: unknown): string | undefined =>
    inner[0] ? textAt(entry, 'name') : JSON.stringify(inReadingOrder(entry));
  const namesakes = groupBy(theirs, nameOf);
  return mine.flatMap((entry) => {
    const [namesake] = namesakes.get(nameOf(entry)) ?? [];
    if (!inner[0]) return namesake ? [] : [entry];
    const rest = beyond(entry, namesake, inner);
    return rest.length > 0 ? [withValue(mapAt(entry), [inner[0]], rest)] : [];
  });
}

/** A copy of a kind that adds up. `undefined` where it would not give the person what they wanted. */
export async function secondObject(evidence: Evidence, intent: Intent, options: Options): Promise<Built | undefined> {
  const { object } = evidence;
  const { wanted, changes } = intent;
  const { fields, lists, keep } = options;
  const carried = changes.filter(({ path, after }) => after !== undefined && isUnderAny(path, fields));
  const added = lists.slice(0, 1).map((list) => ({ path: parsePath(list), after: beyond(wanted, object, lists) }));
  if (carried.length === 0 || carried.length < changes.length || added[0]?.after.length === 0) return undefined;
  if (options.onlyAdditions && beyond(object, wanted, lists).length > 0) return undefined;
  const built = await separateCopy(evidence, intent, { recipe: 'separate-copy', keepAnnotations: keep });
  const labels = Object.entries(wanted.metadata.labels ?? {}).filter(([key]) => keep && matchesPattern(keep, key));
  const copy = withValues(built.objects?.[0] as KubeObject, [
    ...added,
    ...labels.map(([key, after]) => ({ path: ['metadata', 'labels', key], after })),
    ...Object.entries(options.set).map(([field, after]) => ({ path: parsePath(field), after: after ?? undefined })),
  ]);
  const isTaken = (await evidence.reader.get(refOf(copy))).object;
  return !isTaken && matchesPattern(options.holds, JSON.stringify(copy)) ? { ...built, objects: [copy] } : undefined;
}
