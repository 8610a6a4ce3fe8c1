import type { Located } from '../../history/records.ts';
import type { Store } from '../../history/store.ts';
import { matchingRules, USUAL_HARM } from '../../knowledge/match.ts';
import type { Rule } from '../../knowledge/rule.ts';
import type { KubeObject } from '../../kube/object.ts';

/** How much a revert of a recorded object can hurt. One whose body has gone is matched by its name alone. */
export function harmOf(store: Store, rules: Rule[], { cluster, object }: Located): number {
  const { kind, name, namespace } = object;
  const body = store.lastSeen(cluster, object)?.body;
  return harmOfObject(rules, body ?? { apiVersion: '', kind, metadata: { name, namespace } });
}

export function harmOfObject(rules: Rule[], object: KubeObject): number {
  const matching = matchingRules(rules, object);
  // A rule for a whole platform or tool matches every addon, and knows less than the addon's own.
  const own = matching.find(({ fallback, tool, signs }) => !fallback && !tool && !signs);
  return (own ?? matching.find(({ fallback }) => !fallback) ?? matching[0])?.harm ?? USUAL_HARM;
}
