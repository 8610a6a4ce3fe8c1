import type { Evidence } from '../../diagnosis/evidence.ts';
import type { Missing } from '../../diagnosis/reader.ts';
import { fillIdentity } from '../../knowledge/identity.ts';
import { ruleMatches } from '../../knowledge/match.ts';
import type { Rule } from '../../knowledge/rule.ts';
import { builtinKinds } from '../../kube/builtin-kinds.ts';
import {
  controllerOf,
  describeRef,
  type KindRef,
  type KubeObject,
  type ObjectRef,
  ownerRef,
  refKey,
  refOf,
} from '../../kube/object.ts';
import { lastApplied, managersOf, ownersOf } from '../../kube/ownership.ts';
import { parsePath, textAt, valueAt } from '../../kube/path.ts';
import { kindAmong } from '../../kube/query.ts';
import { isPeoplesTool, writesTo } from '../../kube/writers.ts';
import { code } from '../../util/text.ts';
import { fieldsWritten } from '../other-writers/identify.ts';

/** Longer than any real chain. It also ends a cycle. */
const LONGEST = 8;
/** These write whatever a person's manifest holds. */
const DEPLOY_TOOLS = /^(?:helm|(?:helm|kustomize|argocd(?:-application)?)-controller|terraform.*|pulumi.*)$/i;

export interface Owner {
  ref: ObjectRef;
  /** Absent when it cannot be read. */
  object?: KubeObject;
  missing?: Missing;
  /** `reference`: one that is not marked as the controller. `mark`: a label or an annotation. */
  link?: 'controller' | 'reference' | 'mark';
}

/** The owner, or only its name where it could not be read. */
export function objectOf({ object, ref: { group, kind, namespace, name } }: Owner): KubeObject {
  return object ?? { apiVersion: `${group}/v1`, kind, metadata: { name, namespace } };
}

/** A ReplicaSet is named after its Deployment and the hash of its template, which its Pods carry as a label. */
function deploymentBehind({ metadata }: KubeObject, { ref }: Owner): Owner[] {
  const suffix = `-${metadata.labels?.['pod-template-hash']}`;
  if (ref.kind !== 'ReplicaSet' || !ref.name.endsWith(suffix)) return [];
  return [{ ref: { ...ref, kind: 'Deployment', name: ref.name.slice(0, -suffix.length) } }];
}

export function isCustom(kind: KindRef): boolean {
  return !kindAmong(builtinKinds, kind);
}

/** The programs that wrote the object's link to its owner. */
export function linkWriters(object: KubeObject, link: Owner['link']): string[] {
  const fields = link === 'mark' ? ['labels', 'annotations'] : ['ownerReferences'];
  const entries = fields.flatMap((field) => ownersOf(object, ['metadata', field]));
  const writesContent = (manager: string): boolean =>
    fieldsWritten(writesTo(object).filter((entry) => entry.manager === manager)).some(([top]) => top !== 'metadata');
  return managersOf(entries).filter(
    (manager) =>
      !isPeoplesTool(manager) && (link === 'controller' || (!DEPLOY_TOOLS.test(manager) && writesContent(manager))),
  );
}

/** A link that is no controller's may only tie lifetimes together, or have been copied by a person. */
function isOperatorsLink(object: KubeObject, link: Owner['link']): boolean {
  if (writesTo(object).length > 0) return linkWriters(object, link).length > 0;
  return link === 'mark' || !lastApplied(object)?.metadata.ownerReferences;
}

export async function readOwner({ reader }: Evidence, named: ObjectRef): Promise<Owner> {
  const found = await reader.get(named);
  if (found.status === 'found') return { ref: refOf(found.object), object: found.object };
  const isGlobal = kindAmong(builtinKinds, named)?.namespaced === false;
  return { ref: { ...named, namespace: isGlobal ? undefined : named.namespace }, missing: found.status };
}

/** The object that a rule names, from the labels and annotations of the child. */
export async function namedBy(
  evidence: Evidence,
  child: KubeObject,
  pick: (operator: NonNullable<Rule['operator']>) => NonNullable<Rule['operator']>['owner'],
  owners: (Owner | undefined)[] = [],
): Promise<Owner | undefined> {
  const rule = evidence.rules.find((each) => each.operator && pick(each.operator) && ruleMatches(each, child));
  const named = rule?.operator && pick(rule.operator);
  if (!named) return undefined;
  const fill = (template: string | undefined): string | undefined => template && fillIdentity(template, rule, child);
  const [group, kind] = [named.group ?? '', named.kind].map(fill);
  const refs = owners.flatMap((owner) => named.refAt?.map((path) => valueAt(owner?.object, parsePath(path))));
  const at = refs.find(Boolean);
  const name = textAt(at, 'name') ?? fill(named.name);
  const namespace = textAt(at, 'namespace') ?? fill(named.namespace) ?? child.metadata.namespace;
  if (group === undefined || !kind) return undefined;
  const listed = named.where && (await evidence.reader.list({ group, kind, namespace }));
  const conditions = Object.entries(named.where ?? {});
  const object = listed?.items.find((item) =>
    conditions.every(([path, value]) => textAt(item, ...parsePath(path)) === (fill(value) ?? '')),
  );
  if (object) return { ref: refOf(object), object };
  return name && listed?.missing !== 'absent' ? readOwner(evidence, { group, kind, namespace, name }) : undefined;
}

async function ownerOf(evidence: Evidence, child: KubeObject): Promise<Owner | undefined> {
  const controller = controllerOf(child);
  if (controller) return { ...(await readOwner(evidence, ownerRef(child, controller))), link: 'controller' };
  const custom = child.metadata.ownerReferences?.map((each) => ownerRef(child, each)).find(isCustom);
  if (custom && isOperatorsLink(child, 'reference'))
    return { ...(await readOwner(evidence, custom)), link: 'reference' };
  const marked = await namedBy(evidence, child, ({ owner }) => owner);
  if (!marked || marked.missing === 'absent' || refKey(marked.ref) === refKey(refOf(child))) return undefined;
  return isOperatorsLink(child, 'mark') ? { ...marked, link: 'mark' } : undefined;
}

/** The object's owner, that one's owner, and so on to the top. */
export async function ownersAbove(evidence: Evidence, start: KubeObject): Promise<Owner[]> {
  const chain: Owner[] = [];
  for (let child = start; chain.length < LONGEST; ) {
    const owner = await ownerOf(evidence, child);
    if (!owner) break;
    chain.push(owner);
    if (!owner.object) return [...chain, ...deploymentBehind(child, owner)];
    child = owner.object;
  }
  return chain;
}

/** The nearest owner with an operator behind it, or else the workload at the top. */
export function writerIn(chain: Owner[]): Owner | undefined {
  return chain.find(({ ref }) => isCustom(ref)) ?? chain.at(-1);
}

/** Says which right would let the owner be read. */
export async function missingRight({ reader }: Evidence, { ref, missing }: Owner): Promise<string[]> {
  const resource = missing === 'forbidden' && (await reader.resourceName(ref));
  if (!resource) return [];
  return [
    `I may not read ${describeRef(ref)}. That takes the right to \`get\` ${code([resource, ref.group].filter(Boolean).join('.'))}, which the chart grants through \`rbac.extraRules\`.`,
  ];
}
