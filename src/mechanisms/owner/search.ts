import { isBlank } from '../../kube/diff.ts';
import { isMap, type KubeObject, refOf } from '../../kube/object.ts';
import { formatPath, mapAt, type Path, startsWith, valueAt } from '../../kube/path.ts';
import { childSchema, knownSchema, type Schema, schemaAt } from '../../kube/schema.ts';
import { isReplicas, POD_SPEC } from '../../kube/workload.ts';
import { compareRanks } from '../../util/lists.ts';
import { splitWords } from '../../util/text.ts';
import { isSidecar, type Naming, namingFor } from './naming.ts';
import { type Pair, type Place, placesIn, showsIn, takes } from './places.ts';
import type { Wish } from './wishes.ts';

/** Other names for a field. Each can mean something else too, so it counts only with the same value. */
const ALIASES: Record<string, string[]> = {
  replicas: ['size', 'instance', 'count', 'node', 'member', 'replica'],
  version: ['tag'],
  data: ['config'],
  args: ['argument', 'flag'],
  env: ['environment', 'var'],
};
/** Values that match by chance. */
const COMMON = /^(?:[01]?|true|false|default|none|info|ClusterIP|IfNotPresent|Always|TCP)$/i;
/** A setting such as `memory` or `size` may hold any amount, so an amount alone proves nothing. */
const UNLIKE_AN_AMOUNT = /^\D.{4}/s;

/** Operators often have one of these for all of their components. */
const PLACEMENT = /^(?:tolerations|nodeSelector|affinity|priorityClassName|imagePullSecrets)$/;

interface Fit extends Place, Naming {
  /** `same`: it has the field's own name. */
  name: 'same' | 'like' | 'other';
  /** What the owner's value there says. */
  says: 'unset' | 'agrees' | 'differs';
}

export interface Found {
  sure?: Place;
  /** The best guess, where it cannot be the setting of another component. */
  likely?: Place;
  /** Best first. */
  candidates: Path[];
}

function nameFit({ name, isPart, container }: Wish, path: Path): Fit['name'] {
  const last = path.at(-1);
  // A Pod has `resources` and a `securityContext` of its own.
  if (typeof last !== 'string' || (container && /(?:\.pod[A-Z]|[tT]emplate\.spec\.)\w+$/.test(formatPath(path))))
    return 'other';
  const [wanted, words] = [splitWords(name), splitWords(last.replace(/(?<=.)_?(?:requirements|vars|variables)$/i, ''))];
  const [whole, joined] = [wanted.join(''), words.join('')];
  const isSame = isPart
    ? joined === whole || (words.length > 1 && words.every((word) => wanted.includes(word)))
    : joined.endsWith(whole) || joined === `${whole}count`;
  if (isSame && name !== 'data') return 'same';
  return words.some((word) => ALIASES[name]?.includes(word) || (isPart && wanted.includes(word))) ? 'like' : 'other';
}

function occurrences(within: unknown, value: unknown): number {
  if (JSON.stringify(within) === JSON.stringify(value)) return 1;
  if (typeof within !== 'object' || within === null) return 0;
  return Object.values(within).reduce((sum: number, inner) => sum + occurrences(inner, value), 0);
}

/** Whether an equal value shows by itself that the place produces the field. */
function isProof({ name, value }: Fit, wish: Wish, child: KubeObject, isShared: boolean): boolean {
  if (typeof value === 'object') return !isShared;
  if (COMMON.test(String(value))) return false;
  if (name === 'same') return !isShared;
  const isOnce = occurrences(child.spec ?? child.data, wish.before) <= 1;
  return isOnce && (name === 'like' ? Boolean(wish.isPart) : UNLIKE_AN_AMOUNT.test(String(value)));
}

/** Whether the settings beside a place show in the child, and so belong to its component. */
function isWitnessed({ path }: Fit, wish: Wish, child: KubeObject, owner: KubeObject): boolean {
  if (!isReplicas(wish.path) && !startsWith(wish.path, POD_SPEC)) return false;
  const container = valueAt(child, wish.container ? wish.path.slice(0, -1) : [...POD_SPEC, 'containers', {}]);
  const beside = mapAt(owner, ...path.slice(0, -1));
  const set = ['resources', 'env', 'image'].filter((field) => !isBlank(beside[field], field, undefined));
  // All of an operator's components may share the image that is set at the top.
  const isTelling = set.some(
    (field) => field !== 'image' || path.length > 2 || !(wish.container || isReplicas(wish.path)),
  );
  return isTelling && set.every((field) => showsIn(beside[field], valueAt(container, [field])));
}

function fitOf(place: Place, wish: Wish, naming: (path: Path) => Naming, inChild: Schema | undefined): Fit[] {
  const { path, value, schema } = place;
  const name = nameFit(wish, path);
  const says = isBlank(value, path.at(-1), schema) ? 'unset' : showsIn(value, wish.before) ? 'agrees' : 'differs';
  // A map of free keys may go by any name.
  const isByValue = says === 'agrees' && (wish.isPart || (wish.name === 'data' && isMap(value)));
  if ((name === 'other' && !isByValue) || !takes(schema, wish.after ?? wish.before)) return [];
  // A Pod's `securityContext` and a container's differ only in their fields.
  const foreign = Object.keys(schema.fields ?? {}).filter((field) => !childSchema(inChild, field));
  if (wish.name === 'securityContext' && !wish.isPart && foreign.length > 1) return [];
  const isAlias = ALIASES[wish.name]?.includes(splitWords(String(path.at(-1))).join());
  return [{ ...place, ...naming(name !== 'same' && (wish.isPart || isAlias) ? path.slice(0, -1) : path), name, says }];
}

function rank({ isOwn, isNew, hits, says, name, strangers, path }: Fit): number[] {
  return [
    Number(!isOwn),
    Number(isOwn ? Boolean(isNew) : says !== 'agrees'),
    -hits,
    ['agrees', 'unset', 'differs'].indexOf(says),
    Number(name !== 'same'),
    strangers,
    path.length,
    // `containerSecurityContext` is nearer than `securityContext`.
    Number(!/^(?:pod|container|extra|additional)[A-Z]/.test(String(path.at(-1)))),
  ];
}

export function only<T>(items: T[]): T | undefined {
  return items.length === 1 ? items[0] : undefined;
}

function bestGuess(fits: Fit[], { name, path, before, after }: Wish, { kind }: KubeObject): Fit | undefined {
  const isShared = PLACEMENT.test(name) || kind === 'Ingress';
  const isNear = (fit: Fit): boolean => fit.isPlausible && (fit.isNamed || fit.hits > 0 || isShared);
  const plausible = fits.filter((fit) => fit.name === 'same' && isNear(fit));
  const best = only(plausible.filter(({ hits }) => hits === plausible[0]?.hits));
  // A count that is wrong can stop a database, so it is guessed only in the child's own block, and only upwards.
  const isRisky = isReplicas(path) && !(best?.hits && Number(after) > Number(before));
  return best?.says === 'differs' || isRisky ? undefined : best;
}

/** The place in the owner that produces a field of its child. It is `sure` only where names or values leave no doubt. */
export function search(pair: Pair, wish: Wish): Found {
  const { child, owner } = pair;
  const places = placesIn(pair, wish);
  const naming = namingFor(pair, wish, places);
  const inChild = schemaAt(knownSchema(refOf(child)), wish.path);
  const fits = places
    .flatMap((place) => fitOf(place, wish, naming, inChild))
    .filter(({ isNew, isOwn }) => isOwn || !isNew)
    .sort((a, b) => compareRanks(rank(a), rank(b)));
  const candidates = fits
    .filter(({ name, says }) => name === 'same' || says === 'agrees' || wish.name === 'data')
    .map(({ path }) => path);
  const sidecar = isSidecar(child, owner, wish);
  const isShared = sidecar && occurrences(child.spec, wish.before) > 1;
  const proven = fits.filter((fit) => fit.says === 'agrees' && isProof(fit, wish, child, isShared));

  // By name.
  const isField = (fit: Fit): boolean =>
    fit.name === 'same' || proven.includes(fit) || (fit.says === 'agrees' && !wish.isPart);
  const [best, next] = fits.filter((fit) => fit.isOwn && isField(fit));
  // An unset field at the top is no answer while a component's field holds the value.
  if (best && !(best.says === 'unset' && best.hits === 0 && proven.length > 0)) {
    const isTied = next && compareRanks(rank(best), rank(next)) === 0;
    return { sure: isTied || best.says === 'differs' ? undefined : best, candidates };
  }

  // By value. Where the owner has a part that is named after the child, an equal value in another part is chance.
  const hasHome = places.some(({ path, value, isNew, schema: { fields } }) => {
    if (!(fields || isMap(value)) || isNew || path.length >= 5) return false;
    const { isOwn, hits } = naming(path);
    return isOwn && hits > 0;
  });
  const unset = fits.filter(({ says, path }) => says === 'unset' && !wish.isPart && path.at(-1) === wish.name);
  const isGlobal = ({ path, says }: Fit): boolean =>
    path.length === 2 && says === 'agrees' && !wish.path.includes('resources') && !isReplicas(wish.path);
  const near = (proven.length > 0 ? proven : unset).filter((fit) => !hasHome || fit.hits > 0 || isGlobal(fit));
  const witnessed = near.filter((fit) => !sidecar && isWitnessed(fit, wish, child, owner));
  const sure = (proven.length > 0 ? only(near) : undefined) ?? only(witnessed);
  return { sure, likely: proven.length > 0 ? undefined : bestGuess(fits, wish, child), candidates };
}
