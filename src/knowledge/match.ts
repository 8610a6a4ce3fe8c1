import { addonMode, addonStyle } from '../kube/addon-labels.ts';
import { groupOf, type KubeObject, labelsAndAnnotations } from '../kube/object.ts';
import { lastApplied } from '../kube/ownership.ts';
import { listAt, mapAt, parsePath, textAt, valueAt } from '../kube/path.ts';
import { containersOf, POD_TEMPLATE } from '../kube/workload.ts';
import { writerAmong } from '../kube/writers.ts';
import { groupBy } from '../util/lists.ts';
import { memoize, memoizeText } from '../util/memoize.ts';
import type { Rule, RuleMatch } from './rule.ts';

/** For a rule that gives no `harm`, and for an object that has no rule. */
export const USUAL_HARM = 30;

/** A pattern that must match the whole value. It is compiled once, since every object is tried against it. */
export const compiled = memoizeText(Number.POSITIVE_INFINITY, (pattern) => new RegExp(`^(?:${pattern})$`, 's'));

export function matchesPattern(pattern: string, value: unknown): boolean {
  return typeof value === 'string' && compiled(pattern).test(value);
}

export function matchesAny(patterns: readonly string[], value: unknown): boolean {
  return patterns.some((pattern) => matchesPattern(pattern, value));
}

function matchesAll(patterns: Record<string, string>, valueFor: (key: string) => unknown): boolean {
  for (const key in patterns) if (!matchesPattern(patterns[key] as string, valueFor(key))) return false;
  return true;
}

const marksOf = memoize((object: KubeObject) =>
  [object.metadata, mapAt(object, ...POD_TEMPLATE, 'metadata')].flatMap((metadata) =>
    [mapAt(metadata, 'labels'), mapAt(metadata, 'annotations')].flatMap(Object.keys),
  ),
);

/** The keys of the labels and annotations, on the object or its Pod template, that fit a pattern. */
export function marksFitting(pattern: string, object: KubeObject): string[] {
  return marksOf(object).filter((key) => matchesPattern(pattern, key));
}

const imagesOf = memoize((object: KubeObject) => {
  const containers = object.kind === 'Pod' ? listAt(object, 'spec', 'containers') : containersOf(object);
  return containers.map((container) => textAt(container, 'image'));
});

type Tests = { [Key in keyof RuleMatch]-?: (wanted: NonNullable<RuleMatch[Key]>, object: KubeObject) => boolean };

const TESTS: Tests = {
  kind: (kind, object) => kind === object.kind,
  // Pasted objects often have no namespace.
  namespace: (namespace, { metadata }) => namespace === (metadata.namespace ?? namespace),
  name: (name, { metadata }) => matchesPattern(name, metadata.name),
  image: (image, object) => imagesOf(object).some((each) => matchesPattern(image, each)),
  manager: (manager, object) => writerAmong(object, (writer) => matchesPattern(manager, writer)) !== undefined,
  owner: (owner, { metadata: { ownerReferences } }) =>
    (ownerReferences ?? []).some((each) => matchesPattern(owner, `${each.kind}.${groupOf(each.apiVersion ?? '')}`)),
  mark: (mark, object) => marksFitting(mark, object).length > 0,
  labels: (labels, { metadata }) => matchesAll(labels, (key) => metadata.labels?.[key]),
  annotations: (annotations, { metadata }) => matchesAll(annotations, (key) => metadata.annotations?.[key]),
  values: (values, object) =>
    matchesAll(values, (path) => {
      const value = valueAt(object, parsePath(path));
      return typeof value === 'string' ? value : JSON.stringify(value);
    }),
};

export function fits(match: RuleMatch, object: KubeObject): boolean {
  for (const name in match) {
    const key = name as keyof RuleMatch;
    if (match[key] !== undefined && !TESTS[key](match[key] as never, object)) return false;
  }
  return true;
}

export function ruleMatches(rule: Rule, object: KubeObject): boolean {
  return rule.match.some((match) => fits(match, object)) && !rule.unless.some((match) => fits(match, object));
}

/** It has no sign of the addon manager, and has one of another installer. A bare paste has neither. */
function isOwnInstall(object: KubeObject): boolean {
  const { managedFields = [] } = object.metadata;
  if (addonMode(object) ?? addonMode(lastApplied(object) ?? object)) return false;
  if (addonStyle(object)?.style === 'server-side') return false;
  const isInstallers = (key: string): boolean => /\/managed-by$|helm\.sh\/|argoproj\.io\/|fluxcd\.io\//.test(key);
  return managedFields.length > 0 || Object.keys(labelsAndAnnotations(object)).some(isInstallers);
}

export function isAboutAddon({ tool, fallback }: Rule): boolean {
  return !tool && !fallback;
}

function generality({ tool, fallback }: Rule): number {
  return fallback ? 2 : Number(tool !== undefined);
}

/** Index keys that no label or kind can have: for the matches tried on every object, and on those with an owner. */
const ANY = '';
const OWNED = ' ';

/** Each label or annotation of an object, and its kind, leads to the few matches that ask for it. */
const indexOf = memoize((rules: readonly Rule[]) => {
  const entries = rules.flatMap((rule) => rule.match.map((match) => ({ rule, match })));
  return groupBy(
    entries,
    ({ match }) => Object.keys(match.labels ?? match.annotations ?? {})[0] ?? match.kind ?? (match.owner ? OWNED : ANY),
  );
});

/** In the order of the rules. */
export function matchingRules(rules: readonly Rule[], object: KubeObject): Rule[] {
  const { labels, annotations, ownerReferences } = object.metadata;
  const keys = [ANY, object.kind, ...Object.keys(labels ?? {}), ...Object.keys(annotations ?? {})];
  const found = new Set<Rule>();
  for (const key of ownerReferences ? [OWNED, ...keys] : keys)
    for (const { rule, match } of indexOf(rules).get(key) ?? []) if (fits(match, object)) found.add(rule);
  return [...found].filter((rule) => ruleMatches(rule, object)).sort((a, b) => rules.indexOf(a) - rules.indexOf(b));
}

/** The rules that know this object, the most specific first. A name that fits is outranked by what the object itself shows. */
export function rulesFor(rules: readonly Rule[], object: KubeObject): Rule[] {
  return matchingRules(rules, object)
    .filter((rule) => !(rule.usualMode && isOwnInstall(object)))
    .sort((a, b) => generality(a) - generality(b));
}
