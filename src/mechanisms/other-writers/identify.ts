import type { Evidence } from '../../diagnosis/evidence.ts';
import { hasLostApplier } from '../../kube/hand-owned.ts';
import { type KubeObject, labelsAndAnnotations, type ManagedFieldsEntry } from '../../kube/object.ts';
import { CLIENT_SIDE_APPLY, lastApplied, managersOf, ownedParts } from '../../kube/ownership.ts';
import type { Path } from '../../kube/path.ts';
import { wantedChanges } from '../../kube/wanted.ts';
import { isKubernetes, isPeoplesTool, writesTo } from '../../kube/writers.ts';
import { code } from '../../util/text.ts';

/** Someone or something that has written the object, and that no mechanism or rule knows. */
export interface Writer {
  /** Empty for one that only a label or an annotation gives away. */
  manager: string;
  /** To stand inside a sentence. */
  name: string;
  isPerson: boolean;
  sign: string;
  entries: ManagedFieldsEntry[];
}

export const WRITERS_HIDDEN =
  'The object comes without `managedFields`, so I cannot see who has written to it. Save it with `kubectl get -o yaml --show-managed-fields`.';

const LOST_APPLIER: Writer = {
  manager: '',
  name: 'the tool that applied it server-side',
  isPerson: false,
  sign: 'Something applied it server-side. Edits have taken all of its fields, so Kubernetes has dropped its name.',
  entries: [],
};

/** On these kinds Kubernetes only fills in what was left open, such as a Pod's node. */
const FILLED_IN = ['Pod', 'Node', 'PersistentVolume', 'PersistentVolumeClaim', 'ServiceAccount', 'Namespace'];
const MANAGED_BY = /managed-?by$/i;
const CONTROLLER_MARK =
  /\/.*(?:owning|owner-|reconcil|generated-by|origin$|managed$)|(?:spec|config|applied|data)-?hash$/i;
/** What `managed-by` says of a manifest that a person applies. */
const RENDERERS = /^(?:helm|tiller|kustomize|kubectl|skaffold|tilt|manual)/i;

/** The fields that a writer has set, to the depth of a label. Finalizers and owners only tie lifetimes together. */
export function fieldsWritten(entries: readonly ManagedFieldsEntry[]): Path[] {
  return entries
    .flatMap(ownedParts)
    .filter(
      ([top, field, key]) =>
        top !== 'status' &&
        (top !== 'metadata' || (key !== undefined && (field === 'labels' || field === 'annotations'))),
    );
}

function isNoise({ kind }: KubeObject, manager: string, entries: ManagedFieldsEntry[]): boolean {
  if (isPeoplesTool(manager)) return false;
  if (!isKubernetes(manager)) return fieldsWritten(entries).length === 0;
  // A count that was set through `scale` is left by an HPA that has gone.
  const content = fieldsWritten(entries.filter(({ subresource }) => !subresource)).filter(
    ([top]) => top !== 'metadata',
  );
  return kind !== 'Endpoints' && (FILLED_IN.includes(kind) || content.length === 0);
}

/** Who the labels say manages the object, unless a person's own manifest says it. */
function managedByLabel(object: KubeObject): [key: string, value: string] | undefined {
  const applied = lastApplied(object)?.metadata.labels ?? {};
  return Object.entries(object.metadata.labels ?? {}).find(
    ([key, value]) => MANAGED_BY.test(key) && value && !RENDERERS.test(value) && !(key in applied),
  );
}

function recordedWriter(object: KubeObject, manager: string, entries: ManagedFieldsEntry[]): Writer {
  const isPerson = isPeoplesTool(manager);
  const [key, label = manager] = managedByLabel(object) ?? [];
  const wroteLabel = label !== manager && fieldsWritten(entries).some((path) => path[2] === key);
  const program = wroteLabel ? `${code(label)} (field manager ${code(manager)})` : `the program ${code(manager)}`;
  const person =
    manager === CLIENT_SIDE_APPLY || manager === 'kubectl'
      ? 'another run of `kubectl`'
      : `someone using ${code(manager)}`;
  const time = entries
    .flatMap((entry) => entry.time ?? [])
    .sort()
    .at(-1);
  const sign = `Field manager ${code(manager)} has written to it${time ? `, last at ${time}` : ''}.`;
  return { manager, name: isPerson ? person : program, isPerson, sign, entries };
}

function markedWriter(object: KubeObject, knownMarks: readonly RegExp[]): Writer[] {
  const applied = lastApplied(object)?.metadata;
  const own = { ...applied?.labels, ...applied?.annotations };
  const [labelKey, label] = managedByLabel(object) ?? [];
  const key =
    labelKey ??
    Object.keys(labelsAndAnnotations(object)).find(
      (each) => CONTROLLER_MARK.test(each) && !(each in own) && !knownMarks.some((mark) => mark.test(each)),
    );
  if (!key) return [];
  const name = label ? code(label) : `the controller that set ${code(key)}`;
  return [
    {
      manager: '',
      name,
      isPerson: false,
      sign: `It carries ${code(key)}, which a controller usually sets.`,
      entries: [],
    },
  ];
}

/** Everyone in `managedFields` or, without that record, those whom the labels and annotations give away. */
export function identifyWriters(object: KubeObject, knownMarks: readonly RegExp[]): Writer[] {
  const writes = writesTo(object);
  if (writes.length === 0) {
    const applier = {
      ...recordedWriter(object, CLIENT_SIDE_APPLY, []),
      sign: 'It has the last-applied annotation of `kubectl apply`.',
    };
    return [...markedWriter(object, knownMarks), ...(lastApplied(object) ? [applier] : [])];
  }
  const recorded = managersOf(writes).flatMap((manager) => {
    const entries = writes.filter((entry) => entry.manager === manager);
    return isNoise(object, manager, entries) ? [] : [recordedWriter(object, manager, entries)];
  });
  return hasLostApplier(object) ? [LOST_APPLIER, ...recorded] : recorded;
}

/** Whether it was saved from a cluster without its record of writers, and `kubectl apply` does not account for all of it. */
export function hidesWriters({ object, schema, fromFiles, exists }: Evidence): boolean {
  const { uid, resourceVersion, creationTimestamp, managedFields } = object.metadata;
  if (!fromFiles || !exists || managedFields?.length || !(uid ?? resourceVersion ?? creationTimestamp)) return false;
  const applied = lastApplied(object);
  return (
    !applied ||
    wantedChanges(object, { ...applied, apiVersion: object.apiVersion, kind: object.kind }, schema, 'whole').length > 0
  );
}
