import type { ClusterContext, Target } from '../evidence/context.ts';
import { isAllowed, requireAllowed, restrictSource } from '../evidence/restrict.ts';
import { ifUnreadable, type ObjectSource } from '../evidence/source.ts';
import { builtinKinds } from '../kube/builtin-kinds.ts';
import { SYSTEM_NAMESPACE } from '../kube/kinds.ts';
import {
  controllerOf,
  describeRef,
  groupOf,
  type KubeObject,
  type ObjectRef,
  refKey,
  refOf,
  sameKind,
} from '../kube/object.ts';
import { isWorkload, withoutVersion } from '../kube/workload.ts';
import { UserError } from '../util/errors.ts';
import { compareRanks } from '../util/lists.ts';
import { listOf } from '../util/text.ts';
import { findKind, requireKind, UnknownKindError } from './kinds.ts';
import { Search } from './search.ts';
import { requireSecret, SECRET, unreadSecret } from './secret.ts';

export class NotFoundError extends UserError {
  constructor(
    message: string,
    readonly suggestions: ObjectRef[],
  ) {
    super(message);
  }
}

export interface Resolved {
  ref: ObjectRef;
  /** Absent for an object that only history remembers. */
  object?: KubeObject;
  alternatives: ObjectRef[];
  notes: string[];
}

interface Candidate {
  ref: ObjectRef;
  /** Set when the whole object has been read already. */
  object?: KubeObject;
}

function ranked(candidates: Candidate[], context: ClusterContext): Candidate[] {
  const distinct = new Map(candidates.toReversed().map((candidate) => [refKey(candidate.ref), candidate]));
  const allowed = [...distinct.values()].toReversed().filter(({ ref }) => isAllowed(context, ref));
  if (allowed.length < 2) return allowed;
  const scored = allowed.map((candidate) => {
    const { ref } = candidate;
    const revertedAt = context.history?.lastLossAt?.(ref) ?? 0;
    const nearness = [SYSTEM_NAMESPACE, context.defaultNamespace].includes(ref.namespace) ? 0 : 1;
    return { candidate, score: [-revertedAt, Number(!isWorkload(ref)), nearness] };
  });
  return scored.sort((a, b) => compareRanks(a.score, b.score)).map(({ candidate }) => candidate);
}

/** The workload above a Pod or ReplicaSet, as far up as can be read. */
async function workloadOf(object: KubeObject, source: ObjectSource): Promise<KubeObject> {
  const owner = ['Pod', 'ReplicaSet'].includes(object.kind) ? controllerOf(object) : undefined;
  if (!owner || groupOf(owner.apiVersion) !== 'apps') return object;
  const ref = { group: 'apps', kind: owner.kind, namespace: object.metadata.namespace, name: owner.name };
  const parent = await source.get(ref).catch(ifUnreadable(() => undefined));
  return parent ? workloadOf(parent, source) : object;
}

function notFound(
  { name, namespace }: Target,
  what: string,
  context: ClusterContext,
  search: Search,
  similar: ObjectRef[],
): UserError {
  const [refusal] = search.refusals.values();
  if (refusal && what !== 'object') return refusal;
  const where = context.source.complete
    ? `in ${context.cluster.name ? `cluster \`${context.cluster.name}\`` : 'the cluster'}`
    : 'in the files';
  const sentences = [
    `I found no ${what} named \`${name}\`${namespace ? ` in namespace \`${namespace}\`` : ''} ${where}.`,
    refusal && `I may not read ${listOf([...search.refusals.keys()], 4)} everywhere.`,
    similar.length > 0
      ? `Did you mean ${similar.map(describeRef).join(', or ')}?`
      : 'Check the spelling, or name its kind and namespace, as in `deployment/web -n shop`. If it was yours and has vanished, give its manifest.',
  ];
  return new NotFoundError(sentences.filter(Boolean).join(' '), similar);
}

/** Answers print `namespace/name`, so people type that too. It is parsed like `kind/name`, which comes first. */
export function asNamespaced({ kind, name, namespace }: Target): Target | undefined {
  const mayBeNamespace = kind && !namespace && /^[a-z\d-]+$/.test(kind) && !findKind(builtinKinds, kind);
  return mayBeNamespace ? { namespace: kind, name } : undefined;
}

/** The object that a person most likely means, and the others that they could mean. */
export async function resolveTarget(target: Target, context: ClusterContext): Promise<Resolved> {
  const namespaced = asNamespaced(target);
  if (!namespaced) return resolveExactly(target, context);
  try {
    return await resolveExactly(target, context);
  } catch (kindError) {
    if (!(kindError instanceof UnknownKindError || kindError instanceof NotFoundError)) throw kindError;
    return resolveExactly(namespaced, context).catch((error: unknown) => {
      if (kindError instanceof NotFoundError) throw kindError;
      if (!(error instanceof NotFoundError) || error.suggestions.length > 0) throw error;
      throw new NotFoundError(`No namespace \`${target.kind}\` holds an object of that name. ${kindError.message}`, []);
    });
  }
}

async function resolveExactly(target: Target, context: ClusterContext): Promise<Resolved> {
  const { name, namespace } = target;
  if (namespace) requireAllowed(context, { namespace });
  const source = restrictSource(context.source, context.namespaces);
  const kind = target.kind === undefined ? undefined : await requireKind(source, target.kind);
  const isSecret = kind && sameKind(kind, SECRET);
  if (isSecret && source.complete) return requireSecret(target, context);
  const likely = context.namespaces ?? [...new Set([SYSTEM_NAMESPACE, context.defaultNamespace ?? 'default'])];
  const search = new Search(source, { kind, namespaces: namespace ? [namespace] : likely, anywhere: !namespace });
  const whole = (objects: KubeObject[]): Candidate[] => objects.map((object) => ({ ref: refOf(object), object }));
  const named = (objects: KubeObject[]): Candidate[] => objects.map((object) => ({ ref: refOf(object) }));

  const remembered = (context.history?.named(name) ?? [])
    .filter((ref) => (!kind || sameKind(kind, ref)) && (!namespace || (ref.namespace ?? namespace) === namespace))
    .map((ref) => ({ ref }));
  let similar: KubeObject[] = [];
  const stages: (() => Promise<Candidate[]>)[] = [
    // A remembered workload spares the search. Other kinds often share their name with a workload that goes by an alias.
    async () => (kind || remembered.some(({ ref }) => isWorkload(ref)) ? remembered : []),
    async () => {
      const addons = whole(await search.knownAddon(name, context.rules));
      return addons.some(({ ref }) => isWorkload(ref)) ? [...addons, ...remembered] : [];
    },
    async () => {
      const [exact, aliased] = await Promise.all([search.nearby(name), search.byAlias(name, context.rules)]);
      return [...whole(exact), ...(kind && exact.length > 0 ? [] : named(aliased)), ...remembered];
    },
    async () => named(await search.everywhere(name)),
    async () => named(await search.workloadOfPod(name)),
    async () => {
      similar = await search.similar(name);
      return named(similar.filter(({ metadata }) => withoutVersion(metadata.name) === withoutVersion(name)));
    },
  ];

  for (const stage of stages) {
    const candidates = ranked(await stage(), context);
    for (const [index, { ref, object: known }] of candidates.entries()) {
      const found = known ?? (await source.get(ref));
      if (!found && context.history?.recorded(ref).reverts[0]?.action !== 'pruned') continue;
      const object = found && (await workloadOf(found, source));
      const notes = [
        ...(object !== found
          ? [`${describeRef(ref)} is made from a workload, so this answer is about the workload.`]
          : []),
        ...(search.refusals.size > 0
          ? [`I may not read ${listOf([...search.refusals.keys()], 6)}, so the name may mean one of those too.`]
          : []),
      ];
      return {
        ref: object ? refOf(object) : ref,
        object,
        alternatives: candidates.slice(index + 1).map((other) => other.ref),
        notes,
      };
    }
  }
  const secret = isSecret ? await requireSecret(target, context) : !kind && (await unreadSecret(target, context));
  if (secret) return secret;
  const suggestions = similar.map(refOf).filter((ref) => isAllowed(context, ref));
  throw notFound(target, kind?.kind ?? 'object', context, search, suggestions);
}
