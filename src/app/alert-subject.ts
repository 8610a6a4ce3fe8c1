// An application's alert names a service, a job or a team's word for it, and seldom the workload.

import type { ClusterContext, Target } from '../evidence/context.ts';
import { isAllowed } from '../evidence/restrict.ts';
import { ifUnreadable } from '../evidence/source.ts';
import { WORKLOADS } from '../kube/kinds.ts';
import { type KubeObject, type ObjectRef, refOf } from '../kube/object.ts';
import { mapAt } from '../kube/path.ts';
import { hasLabels, type Query } from '../kube/query.ts';
import { isWorkload } from '../kube/workload.ts';
import { NotFoundError } from '../lookup/resolve.ts';
import { askClusters } from './fleet-search.ts';
import { tryResolve } from './subject.ts';

const NAME_LABELS = ['app', 'app.kubernetes.io/name', 'k8s-app'];

async function workloads({ source }: ClusterContext, query: Partial<Query>): Promise<KubeObject[]> {
  const lists = WORKLOADS.map((kind) => source.list({ ...kind, ...query }).catch(ifUnreadable(() => [])));
  return (await Promise.all(lists)).flat();
}

/** The workload of that name, the one behind a Service of that name, or the one whose Pods are labelled with it. */
export async function workloadBehind(target: Target, context: ClusterContext): Promise<ObjectRef> {
  const found = await tryResolve(target, context);
  if (found && isWorkload(found.ref)) return found.ref;
  const selector = found?.ref.kind === 'Service' ? mapAt(found.object, 'spec', 'selector') : {};
  const selectors = Object.keys(selector).length > 0 ? [selector] : NAME_LABELS.map((key) => ({ [key]: target.name }));
  const namespace = found?.ref.namespace ?? target.namespace;
  const where = (workload: KubeObject): boolean =>
    selectors.some((labels) => hasLabels(mapAt(workload, 'spec', 'template', 'metadata', 'labels'), labels));
  const [workload] = namespace ? await workloads(context, { namespace, where }) : [];
  if (!workload) throw new NotFoundError('I found no workload that the alert names.', []);
  return refOf(workload);
}

/** The first of the words that names a namespace with a workload. The shipped role may not read Namespaces themselves. */
export async function namespaceAmong(words: string[], contexts: ClusterContext[]): Promise<string | undefined> {
  async function inUse(context: ClusterContext): Promise<string[]> {
    const allowed = words.filter((namespace) => /^[a-z\d-]+$/.test(namespace) && isAllowed(context, { namespace }));
    const lists = allowed.map((namespace) => workloads(context, { namespace, metadataOnly: true, limit: 1 }));
    return (await Promise.all(lists)).flat().flatMap(({ metadata }) => metadata.namespace ?? []);
  }
  const outcomes = await askClusters(contexts, inUse, ({ length }) => length > 0);
  return words.find((word) => outcomes.some(({ answer }) => answer?.includes(word)));
}
