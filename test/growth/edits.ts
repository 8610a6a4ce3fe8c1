// Edits of any size, the things that undo them, and the questions about them. No cluster is needed.

import { check } from '../../src/app/check.ts';
import { findDrift } from '../../src/app/drift/drift.ts';
import { explain } from '../../src/app/explain.ts';
import { driftDocument } from '../../src/document/drift.ts';
import { checkDocuments, comparisonDocuments } from '../../src/document/reply.ts';
import { inspect } from '../../src/evidence/inspect.ts';
import { detect } from '../../src/history/detect/detect.ts';
import { predictRevert } from '../../src/history/detect/predict-revert.ts';
import { describeWrite } from '../../src/history/detect/write.ts';
import { diff } from '../../src/kube/diff.ts';
import { isMap, LAST_APPLIED, refOf } from '../../src/kube/object.ts';
import { withValue, withValues } from '../../src/kube/path.ts';
import { childSchema, keyedEntries, knownSchema } from '../../src/kube/schema.ts';
import { createRedactor } from '../../src/redaction/redactor.ts';
import { fitMessage } from '../../src/slack/views/fit.ts';
import { placeOf } from '../app/recorded-cluster.ts';
import { manifestsOf, object, ownedBy, targetOf, web } from '../mechanisms/ask.ts';

const NOW = new Date().toISOString();
const HOUR_AGO = new Date(Date.now() - 3_600_000).toISOString();
const MODE = { 'addonmanager.kubernetes.io/mode': 'Reconcile' };

const times = (size: number, item) => Array.from({ length: size }, (_, index) => item(index));
const keys = (size: number, value) => Object.fromEntries(times(size, (i) => [`key-${i}`, `${value}-${i}`]));
const variables = (size: number, value) => times(size, (i) => ({ name: `VAR_${i}`, value: `${value}-${i}` }));
const configMap = (data) => object('v1', 'ConfigMap', 'web', { data });
const rbac = (kind: string, body) => object('rbac.authorization.k8s.io/v1', kind, 'web', body);
const withPod = (spec) =>
  web({}, { template: { ...web().spec.template, spec: { ...web().spec.template.spec, ...spec } } });
const withApp = (fields) => withPod({ containers: [{ name: 'app', image: 'app:1', ...fields }] });
const ifNew = (side: string, size: number) => (side === 'new' ? size : 1);

/** Each gives the object for the side `old` or `new`. */
export const SHAPES = {
  'changed variables': (size, side) => withApp({ env: variables(size, side) }),
  'added variables': (size, side) => withApp({ env: variables(ifNew(side, size), 'old') }),
  'removed variables': (size, side) => withApp({ env: variables(size + 1 - ifNew(side, size), 'old') }),
  'changed keys': (size, side) => configMap(keys(size, side)),
  'added keys': (size, side) => configMap(keys(ifNew(side, size), 'old')),
  annotations: (size, side) => web({ annotations: keys(size, side) }),
  arguments: (size, side) => withApp({ args: times(size, (i) => `--flag-${i}=${side}`) }),
  tolerations: (size, side) =>
    withPod({ tolerations: times(size, (i) => ({ key: `${side}-${i}`, operator: 'Exists' })) }),
  mounts: (size, side) => withApp({ volumeMounts: times(size, (i) => ({ name: 'data', mountPath: `/${side}/${i}` })) }),
  containers: (size, side) => withPod({ containers: times(size, (i) => ({ name: `app-${i}`, image: `app:${side}` })) }),
  'unknown fields': (size, side) => withApp(keys(ifNew(side, size) - 1, side)),
  lines: (size, side) => configMap({ 'app.conf': times(size, (i) => `setting_number_${i} ${side}-${i}\n`).join('') }),
  'words of one line': (size, side) =>
    configMap({ 'app.conf': times(size, (i) => `setting_number_${i}=${side}-${i}`).join(' ') }),
  'custom fields': (size, side) =>
    object('example.com/v1', 'Widget', 'web', { spec: { items: variables(size, side) } }),
  rules: (size, side) =>
    rbac('Role', { rules: times(size, (i) => ({ apiGroups: [''], resources: [`${side}-${i}`], verbs: ['get'] })) }),
  subjects: (size, side) =>
    rbac('RoleBinding', { subjects: times(size, (i) => ({ kind: 'User', name: `${side}-${i}` })) }),
};

const owner = object('example.com/v1', 'Shop', 'web', { spec: { env: [], replicas: 2 } }, { uid: 'shop' });
const helm = { annotations: { 'meta.helm.sh/release-name': 'web' } };

export const ENFORCERS = {
  'a client-side addon manager': { manager: 'kubectl-client-side-apply', labels: MODE },
  'a server-side addon manager': { manager: 'kube-addon-manager', operation: 'Apply', labels: MODE },
  'Helm 3': { manager: 'helm', ...helm },
  'Helm 4': { manager: 'helm', operation: 'Apply', ...helm },
  'Argo CD': {
    manager: 'argocd-controller',
    annotations: { 'argocd.argoproj.io/tracking-id': 'web:apps/Deployment:shop/web' },
  },
  Flux: {
    manager: 'kustomize-controller',
    operation: 'Apply',
    labels: { 'kustomize.toolkit.fluxcd.io/name': 'web', 'kustomize.toolkit.fluxcd.io/namespace': 'shop' },
  },
  'an operator': { manager: 'shop-operator', ...ownedBy(owner) },
  'a pipeline': { manager: 'kubectl-client-side-apply' },
  'an unknown program': { manager: 'mystery' },
  'RBAC auto-update': {
    manager: 'kube-apiserver',
    annotations: { 'rbac.authorization.kubernetes.io/autoupdate': 'true' },
  },
};

/** As the API server records the owner of a whole value. */
function fieldSet(value, schema) {
  const entries = Array.isArray(value) && keyedEntries(value, schema);
  const members = entries
    ? [...entries.values()].map(({ key, item }) => [`k:${JSON.stringify(key)}`, item, key])
    : Object.entries(isMap(value) ? value : {}).map(([name, inner]) => [`f:${name}`, inner, name]);
  const fields = members.map(([member, inner, step]) => [member, fieldSet(inner, childSchema(schema, step))]);
  return Object.fromEntries(fields.length > 0 ? [['.', {}], ...fields] : []);
}

/** The object as the enforcer declares it, and as the person wants it. */
export function versionsOf(shape, { labels, annotations, ownerReferences }, size: number, name = 'web') {
  return ['old', 'new'].map((side) => {
    const { metadata, ...rest } = shape(size, side);
    const marks = { labels, ownerReferences, annotations: { ...metadata.annotations, ...annotations } };
    return { ...rest, metadata: { ...marks, name, namespace: 'kube-system' } };
  });
}

/** The object as its enforcer left it (`live`), as the person wants it (`mine`), and after their edit (`edited`). */
export function editOf(shape, enforcer, size: number) {
  const { manager, operation = 'Update' } = enforcer;
  const [declared, mine] = versionsOf(shape, enforcer, size);
  const schema = knownSchema(refOf(declared));
  const changes = diff(declared, mine, schema);
  const entry = { manager, operation, time: HOUR_AGO, fieldsV1: fieldSet(declared, schema) };
  const isClientSide = operation === 'Update' && /kubectl|argocd/.test(manager);
  function stored(written, managedFields) {
    const whole = { ...written, metadata: { ...written.metadata, uid: 'web', managedFields } };
    return withValue(
      whole,
      ['metadata', 'annotations', LAST_APPLIED],
      isClientSide ? JSON.stringify(declared) : undefined,
    );
  }
  const member = (step) => (isMap(step) ? `k:${JSON.stringify(step)}` : `f:${step}`);
  const taken = changes.map(({ path, after }) => ({ path: path.map(member), after: after && fieldSet(after) }));
  const released = taken.map(({ path }) => ({ path, after: undefined }));
  const edited = stored(mine, [
    { ...entry, fieldsV1: withValues(entry.fieldsV1, released) },
    { manager: 'kubectl-edit', operation: 'Update', time: NOW, fieldsV1: withValues({}, taken) },
  ]);
  const fields = changes.map(({ path, before, after }) => ({ path, yours: after, theirs: before }));
  return { live: stored(declared, [entry]), mine, edited, fields, manifests: manifestsOf(mine) };
}

/** A ReplicaSet that holds the object's Pod template under these revision numbers. */
export function revision(workload, ...numbers: number[]) {
  const annotations = {
    'deployment.kubernetes.io/revision': String(numbers.at(-1)),
    'deployment.kubernetes.io/revision-history': numbers.slice(0, -1).join() || undefined,
  };
  const metadata = { namespace: 'kube-system', labels: { app: 'web' }, annotations, creationTimestamp: NOW };
  const name = `${workload.metadata.name}-${numbers[0]}`;
  return object('apps/v1', 'ReplicaSet', name, { spec: workload.spec }, { ...metadata, ...ownedBy(workload) });
}

function inSlack(objects, recorded?: object) {
  const history = recorded && {
    named: () => [],
    recorded: () => ({ reverts: [], revertCount: 0, gaps: [], ...recorded }),
  };
  const around = withValue(owner, ['metadata', 'namespace'], 'kube-system');
  return placeOf([...objects, around], { cluster: { name: 'lab' }, redactor: createRedactor(), history });
}

function post(documents, { redactor }) {
  return Array.from(documents, (document) => fitMessage(redactor.resultNow(document)));
}

export async function explained(objects, recorded?: object, mine?: unknown) {
  const context = inSlack(objects, recorded);
  return post(comparisonDocuments(await explain({ target: targetOf(objects[0]), mine }, context)), context);
}

async function checked(live, manifests, via) {
  const context = inSlack([live]);
  return post(checkDocuments(await check(manifests, { via }, context)), context);
}

const REVERT = { action: 'overwritten', cause: 'helm', by: 'Helm', editedAt: HOUR_AGO, revertedAt: NOW };

/** Each question goes as far as its message in Slack. */
export const QUESTIONS = {
  'check of an apply': ({ live, manifests }) => checked(live, manifests, 'apply'),
  'check of a server-side apply': ({ live, manifests }) => checked(live, manifests, 'server-side'),
  'check of a deploy over a hand edit': ({ live, edited }) =>
    checked(
      edited,
      manifestsOf({ ...live, metadata: { ...live.metadata, uid: undefined, managedFields: undefined } }),
      'deploy',
    ),
  'explain with a file': ({ live, fields, manifests }) =>
    explained([live], { reverts: [{ ...REVERT, fields }] }, manifests),
  'explain with no change': ({ live }) => explained([live]),
  'explain from revisions': ({ live, mine }) =>
    explained([live, revision(live, 1, 3), revision({ ...live, spec: mine.spec }, 2)]),
  'explain from history': ({ live, mine, fields }) =>
    explained([live, revision(live, 1, 3), revision({ ...live, spec: mine.spec }, 2)], {
      reverts: [{ ...REVERT, fields }],
    }),
  'explain of a recorded hand edit': ({ edited, fields }) => explained([edited], { handEdits: fields }),
  async 'recording of the edit and its revert'({ live, edited }) {
    let liveEdits = [];
    for (const [before, after] of [
      [live, edited],
      [edited, live],
    ]) {
      const write = describeWrite({
        action: 'updated',
        version: '2',
        at: Date.now(),
        before,
        after,
        schema: knownSchema(refOf(live)),
      });
      const [was, is] = await Promise.all([before, after].map((each) => inspect(each, placeOf([each]))));
      ({ liveEdits } = predictRevert(write, detect(write, liveEdits, is.enforcers), was.enforcers));
    }
  },
  async drift({ live, edited }) {
    const context = inSlack([edited, revision(live, 1), revision(edited, 2)]);
    return post([driftDocument(await findDrift([context], { kinds: [edited.kind] }), 10)], context);
  },
};
