import type { ClusterContext, Question, Target } from '../evidence/context.ts';
import { kindsAmong } from '../evidence/file-source.ts';
import { ruleMatches } from '../knowledge/match.ts';
import { describeRef, type KubeObject, type ObjectRef, refOf, sameKind } from '../kube/object.ts';
import { knownSchema } from '../kube/schema.ts';
import { wantedChanges } from '../kube/wanted.ts';
import { isWorkload, withoutVersion } from '../kube/workload.ts';
import { findKind } from '../lookup/kinds.ts';
import { NotFoundError, type Resolved, resolveTarget } from '../lookup/resolve.ts';
import { SECRET } from '../lookup/secret.ts';
import type { Manifest } from '../manifests/manifest.ts';
import { UserError } from '../util/errors.ts';
import { compareRanks } from '../util/lists.ts';
import { listOf } from '../util/text.ts';
import { liveCounterpart } from './own-file.ts';

/** The object that a question is about. */
export interface Subject {
  /** The live object or, where it has vanished, what is known of it. */
  object: KubeObject;
  exists: boolean;
  mine?: Manifest;
  alternatives: ObjectRef[];
  notes: string[];
}

function subjectOf({ ref, object, alternatives, notes }: Resolved): Subject {
  if (object) return { object, exists: true, alternatives, notes };
  const { group, kind, namespace, name } = ref;
  const remembered = { apiVersion: group ? `${group}/v1` : 'v1', kind, metadata: { name, namespace } };
  const advice = 'The object is gone. Give me its manifest, and I will return one that stays.';
  return { object: remembered, exists: false, alternatives, notes: [...notes, advice] };
}

/** `undefined` where the cluster has no such object. */
export async function tryResolve(target: Target, context: ClusterContext): Promise<Resolved | undefined> {
  return resolveTarget(target, context).catch((error: unknown) => {
    if (!(error instanceof NotFoundError)) throw error;
    return undefined;
  });
}

/** The kind and name for a bare patch, which has none of its own. */
export async function identityOf(
  target: Target,
  context: ClusterContext,
): Promise<{ apiVersion: string; kind: string; name: string } | undefined> {
  const object = (await tryResolve(target, context))?.object;
  return object && { apiVersion: object.apiVersion, kind: object.kind, name: object.metadata.name };
}

function manifestsNamed(
  { kind: word, name, namespace }: Target,
  manifests: Manifest[],
  { rules }: ClusterContext,
): Manifest[] {
  const kind = word === undefined ? undefined : findKind(kindsAmong(manifests.map(({ object }) => object)), word);
  const aliased = rules.filter(({ aliases }) => aliases.includes(name));
  return manifests.filter(
    ({ object }) =>
      (word === undefined || (kind !== undefined && sameKind(kind, refOf(object)))) &&
      (namespace === undefined || (object.metadata.namespace ?? namespace) === namespace) &&
      (withoutVersion(object.metadata.name) === withoutVersion(name) ||
        aliased.some((rule) => ruleMatches(rule, object))),
  );
}

async function subjectFor(mine: Manifest, target: Target, context: ClusterContext): Promise<Subject> {
  const { kind, metadata } = mine.object;
  const namespace = metadata.namespace ?? target.namespace;
  if (context.source.complete && sameKind(refOf(mine.object), SECRET))
    return subjectOf(await resolveTarget({ kind, namespace, name: metadata.name }, context));
  // A patch may name its object loosely. A whole manifest that the cluster lacks has vanished.
  const live =
    (await liveCounterpart(mine.object, namespace, context)) ??
    (mine.partial ? (await tryResolve({ kind, namespace, name: metadata.name }, context))?.object : undefined);
  return { object: live ?? mine.object, exists: Boolean(live), mine, alternatives: [], notes: [] };
}

function likelihood({ object, exists, mine }: Subject): number[] {
  const ref = refOf(object);
  const differs = !exists || wantedChanges(object, mine?.written ?? object, knownSchema(ref), 'patch').length > 0;
  return [Number(!differs), Number(!isWorkload(ref)), Number(!exists)];
}

export async function resolveSubject({ target, mine }: Question, context: ClusterContext): Promise<Subject> {
  if (!mine) return subjectOf(await resolveTarget(target, context));
  let named = manifestsNamed(target, mine, context);
  if (named.length === 0) {
    const { ref } = await resolveTarget(target, context);
    named = manifestsNamed(ref, mine, context);
    if (named.length === 0) {
      const held = listOf(
        mine.map(({ object }) => describeRef(refOf(object))),
        4,
      );
      throw new UserError(
        `${mine[0]?.file ?? 'Your file'} does not hold ${describeRef(ref)}. It holds ${held}. Name one of those.`,
      );
    }
  }
  const subjects = await Promise.all(named.map((manifest) => subjectFor(manifest, target, context)));
  const [best, ...others] = subjects.sort((a, b) => compareRanks(likelihood(a), likelihood(b))) as [
    Subject,
    ...Subject[],
  ];
  return { ...best, alternatives: others.map(({ object }) => refOf(object)) };
}
