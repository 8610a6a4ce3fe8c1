import type { Evidence } from '../../diagnosis/evidence.ts';
import { writerSign } from '../../diagnosis/names.ts';
import { HELM_RELEASE_NAME } from '../../kube/helm-release.ts';
import { controllerOf, isMap, type JsonMap, type KindRef, type KubeObject, type ObjectRef } from '../../kube/object.ts';
import { listAt, textAt, valueAt } from '../../kube/path.ts';
import { writerAmong } from '../../kube/writers.ts';
import type { Address } from '../../manifests/editing/documents.ts';
import { wordOr } from '../../remedy/commands.ts';
import { code, listOf } from '../../util/text.ts';

const APPLICATION: KindRef = { group: 'argoproj.io', kind: 'Application' };
/** Each Application lists all its resources, so it is often 30 KB or more. */
const MAX_SEARCHED = 200;
const ARGO_TRACKING_ID = 'argocd.argoproj.io/tracking-id';
const ARGO_INSTANCE = 'argocd.argoproj.io/instance';
const INSTANCE_LABEL = 'app.kubernetes.io/instance';

/** How an object is tied to an Application. */
export interface Tracking {
  name: string;
  /** Absent when it cannot be read, or lives in another cluster. */
  application?: KubeObject;
  signs: string[];
  isWeak?: boolean;
}

export function isArgoManager(manager: string): boolean {
  return /^argocd(?:-application)?-controller$/.test(manager);
}

function namesItself(trackingId: string, { group, kind, namespace, name }: ObjectRef): boolean {
  const [, type, space, named] = /^[^:]*:([^:]*):([^/]*)\/(.*)$/.exec(trackingId) ?? [];
  // An object outside any namespace is given the Application's destination.
  return type === `${group}/${kind}` && named === name && (!namespace || !space || space === namespace);
}

/** Whether the Application counts the object among its own; `undefined` when it shows no list. */
export function lists(application: KubeObject | undefined, ref: ObjectRef): boolean | undefined {
  const resources = listAt(application, 'status', 'resources').filter(isMap);
  if (resources.length === 0) return undefined;
  return resources.some(
    ({ group = '', kind, name, namespace = ref.namespace }) =>
      group === ref.group && kind === ref.kind && name === ref.name && namespace === ref.namespace,
  );
}

/** An Application outside Argo CD's own namespace goes by `namespace_name`. That namespace is usually `argocd`. */
export function applicationRef(instance: string): ObjectRef {
  const [name = '', namespace = 'argocd'] = instance.split('_').reverse();
  return { ...APPLICATION, namespace, name };
}

async function applicationNamed({ reader, ref }: Evidence, instance: string): Promise<KubeObject | undefined> {
  if (instance.includes('_')) return (await reader.get(applicationRef(instance))).object;
  const { items: namesakes } = await reader.list({ ...APPLICATION, fields: { 'metadata.name': instance } });
  return (
    namesakes.find((each) => lists(each, ref)) ??
    namesakes.find(({ metadata }) => metadata.namespace === 'argocd') ??
    namesakes[0]
  );
}

async function byLabel(evidence: Evidence, writer: string | undefined): Promise<Tracking | undefined> {
  const { object, ref } = evidence;
  const { labels = {}, annotations = {} } = object.metadata;
  const key = ARGO_INSTANCE in labels ? ARGO_INSTANCE : INSTANCE_LABEL;
  const name = labels[key];
  if (!name) return undefined;
  const isOwnLabel = key === ARGO_INSTANCE;
  // Charts set the common label too, and owners hand their labels down.
  if (!writer && controllerOf(object)) return undefined;
  const application = await applicationNamed(evidence, name);
  const isListed = lists(application, ref);
  const isLikely = isOwnLabel || (application !== undefined && !(HELM_RELEASE_NAME in annotations));
  if (!writer && !(isListed ?? isLikely)) return undefined;
  return { name, application, signs: [`It has the label ${code(`${key}=${name}`)}.`], isWeak: !writer && !application };
}

async function byListing(
  { reader, ref, fromFiles }: Evidence,
  writer: string | undefined,
): Promise<Tracking | undefined> {
  // In files the search is free. In a cluster it is a long list.
  const query = { ...APPLICATION, limit: fromFiles ? undefined : MAX_SEARCHED };
  const application =
    writer || fromFiles ? (await reader.list(query)).items.find((each) => lists(each, ref)) : undefined;
  if (!application) return writer ? { name: '', signs: [] } : undefined;
  return { name: application.metadata.name, application, signs: ['An Application lists it among its resources.'] };
}

export async function trackingOf(evidence: Evidence): Promise<Tracking | undefined> {
  const { object, ref } = evidence;
  const id = object.metadata.annotations?.[ARGO_TRACKING_ID];
  // A copy, or a ReplicaSet that inherited the annotation, is not tracked.
  if (id !== undefined && !namesItself(id, ref)) return undefined;
  const writer = writerAmong(object, isArgoManager);
  const name = id?.slice(0, id.indexOf(':'));
  const tracking = name
    ? {
        name,
        application: await applicationNamed(evidence, name),
        signs: [`Its annotation ${code(ARGO_TRACKING_ID)} names it.`],
      }
    : // Argo CD writes to every Application, tracked or not.
      ref.kind === APPLICATION.kind
      ? await byLabel(evidence, undefined)
      : ((await byLabel(evidence, writer)) ?? (await byListing(evidence, writer)));
  return tracking && { ...tracking, signs: [...tracking.signs, ...writerSign(writer)] };
}

export function isAutomatic(application: KubeObject | undefined, what: 'selfHeal' | 'prune'): boolean {
  const automated = valueAt(application, ['spec', 'syncPolicy', 'automated']);
  return isMap(automated) && automated[what] === true && automated.enabled !== false;
}

export function hasSyncOption(application: KubeObject | undefined, option: string): boolean {
  return listAt(application, 'spec', 'syncPolicy', 'syncOptions').includes(option);
}

/** An Application has one source, or a list of them. */
export function sourcesOf(application: KubeObject | undefined): { source: JsonMap; address: Address }[] {
  const several = listAt(application, 'spec', 'sources').map((source, index) => ({
    source,
    address: ['spec', 'sources', index],
  }));
  const all =
    several.length > 0 ? several : [{ source: valueAt(application, ['spec', 'source']), address: ['spec', 'source'] }];
  return all.flatMap(({ source, address }) => (isMap(source) ? { source, address } : []));
}

function describeSource(source: unknown): string {
  const [repository, path, chart, revision] = ['repoURL', 'path', 'chart', 'targetRevision'].map((field) =>
    textAt(source, field),
  );
  if (chart)
    return `the values that the Application gives chart ${code(chart)} (${code('helm.valuesObject')}, or its value files)`;
  const folder = path ? `${code(path)} of ` : 'the value files of ';
  return `${folder}${code(repository ?? 'its repository')} at ${code(revision || 'HEAD')}`;
}

export function placeInGit({ name, application }: Tracking): string {
  const all = sourcesOf(application).map(({ source }) => source);
  if (all.length === 0)
    return `the Git repository of its Application${name ? `, which ${code(`argocd app get ${wordOr(name.replace('_', '/'), 'APPLICATION')}`)} shows` : ''}`;
  const places = listOf(all.map(describeSource), 5);
  return all.length > 1 ? `whichever of its sources has it: ${places}` : `Git: ${places}`;
}
