import { afterAll, beforeAll, expect, test } from 'vitest';
import { isServerDefault, withoutDefaults } from '../../src/kube/defaults.ts';
import { diff } from '../../src/kube/diff.ts';
import { refOf } from '../../src/kube/object.ts';
import { schemaFromCrd, schemaFromOpenApi } from '../../src/kube/openapi.ts';
import { builtinSchema } from '../../src/kube/schema.ts';
import { changesVia } from '../../src/kube/via.ts';
import { wantedChanges } from '../../src/kube/wanted.ts';
import { readManifests } from '../../src/manifests/read.ts';
import { describeLab } from '../lab/describe-lab.ts';
import { startLab } from '../lab/lab.ts';
import { widgetDefinition } from './survival-kinds.ts';
import { APP, byPath, deployment, service } from './workload.ts';

test.each([
  ['app:1', 'IfNotPresent'],
  ['app:latest', 'Always'],
  ['registry.example:5000/app', 'Always'],
  ['app@sha256:0123', 'IfNotPresent'],
])('the default pull policy of %s is %s', (image, policy) => {
  const defaults = ['Always', 'IfNotPresent'].filter((imagePullPolicy) =>
    isServerDefault(deployment({ app: { image, imagePullPolicy } }), [...APP, 'imagePullPolicy']),
  );
  expect(defaults).toEqual([policy]);
});

test('a chosen value is no default', () => {
  expect(isServerDefault(deployment({ spec: { replicas: 2 } }), ['spec', 'replicas'])).toBe(false);
  expect(isServerDefault(service({ clusterIP: 'None' }), ['spec', 'clusterIP'])).toBe(false);
  expect(
    isServerDefault({ ...deployment({ spec: { replicas: 1 } }), apiVersion: 'example.com/v1' }, ['spec', 'replicas']),
  ).toBe(false);
});

function object(apiVersion, kind, name, body) {
  return { apiVersion, kind, metadata: { name }, ...body };
}

const fieldRef = { fieldPath: 'metadata.name' };
const pod = {
  serviceAccountName: 'web',
  initContainers: [{ name: 'init', image: 'init' }],
  containers: [
    {
      name: 'app',
      image: 'app:1',
      ports: [{ containerPort: 80 }],
      env: [
        { name: 'A', valueFrom: { fieldRef } },
        { name: 'B', valueFrom: { resourceFieldRef: { resource: 'limits.cpu' } } },
      ],
      livenessProbe: { httpGet: { port: 80 } },
      readinessProbe: { grpc: { port: 80 } },
    },
  ],
  volumes: [
    { name: 'a', emptyDir: {} },
    { name: 'b', configMap: { name: 'b' } },
    { name: 'c', secret: { secretName: 'c' } },
    { name: 'd', hostPath: { path: '/d' } },
    { name: 'e', downwardAPI: { items: [{ path: 'e', fieldRef }] } },
    { name: 'f', projected: { sources: [{ serviceAccountToken: { path: 'f' } }] } },
  ],
};
const selector = { matchLabels: { app: 'web' } };
const workload = { selector, template: { metadata: { labels: { app: 'web' } }, spec: pod } };
const job = { template: { spec: { ...pod, restartPolicy: 'Never' } } };
const claim = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } };
const ports = [{ port: 80 }];
const webhook = {
  name: 'a.example.com',
  sideEffects: 'None',
  admissionReviewVersions: ['v1'],
  clientConfig: { service: { name: 'a', namespace: 'a' } },
  rules: [{ apiGroups: ['example.org'], apiVersions: ['v1'], operations: ['CREATE'], resources: ['gadgets'] }],
};

const written = [
  object('apps/v1', 'Deployment', 'web', { spec: workload }),
  object('apps/v1', 'DaemonSet', 'web', { spec: workload }),
  object('apps/v1', 'StatefulSet', 'web', {
    spec: { ...workload, volumeClaimTemplates: [{ metadata: { name: 'data' }, spec: claim }] },
  }),
  object('batch/v1', 'Job', 'web', { spec: job }),
  object('batch/v1', 'CronJob', 'web', { spec: { schedule: '@daily', jobTemplate: { spec: job } } }),
  object('v1', 'Service', 'plain', { spec: { ports } }),
  object('v1', 'Service', 'headless', { spec: { ports, clusterIP: 'None', selector: { app: 'web' } } }),
  object('v1', 'Service', 'balanced', {
    spec: { ports, type: 'LoadBalancer', externalTrafficPolicy: 'Local', sessionAffinity: 'ClientIP' },
  }),
  object('v1', 'Namespace', 'shop', {}),
  object('v1', 'PersistentVolumeClaim', 'web', { spec: claim }),
  object('autoscaling/v2', 'HorizontalPodAutoscaler', 'web', {
    spec: { maxReplicas: 2, scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' } },
  }),
  object('policy/v1', 'PodDisruptionBudget', 'web', { spec: { selector: {}, minAvailable: 1 } }),
  object('networking.k8s.io/v1', 'NetworkPolicy', 'web', { spec: { podSelector: {}, ingress: [{ ports }] } }),
  object('rbac.authorization.k8s.io/v1', 'RoleBinding', 'web', {
    roleRef: { kind: 'Role', name: 'a' },
    subjects: [{ kind: 'User', name: 'a' }],
  }),
  object('storage.k8s.io/v1', 'StorageClass', 'web', { provisioner: 'example.com/disk' }),
  object('scheduling.k8s.io/v1', 'PriorityClass', 'web', { value: 0 }),
  object('admissionregistration.k8s.io/v1', 'MutatingWebhookConfiguration', 'web', { webhooks: [webhook] }),
  widgetDefinition,
];

describeLab('the tables, against the API server', () => {
  let lab;
  beforeAll(async () => {
    lab = await startLab();
  });
  afterAll(() => lab?.stop());

  test.each(written)('$kind $metadata.name without its defaults is what was written', async (mine) => {
    const stored = await lab.create(mine);
    const schema = builtinSchema(refOf(mine));
    expect(byPath(diff(mine, withoutDefaults(stored, schema), schema))).toEqual({});
    expect(wantedChanges(stored, mine, schema, 'whole')).toEqual([]);
  });

  const zeros = {
    hostNetwork: false,
    dnsPolicy: '',
    nodeName: '',
    containers: [
      {
        name: 'app',
        image: 'app:1',
        imagePullPolicy: '',
        workingDir: '',
        ports: [{ containerPort: 80, hostPort: 0, name: '' }],
        livenessProbe: { httpGet: { port: 80, host: '' }, timeoutSeconds: 0 },
      },
    ],
    volumes: [
      { name: 'a', azureFile: { secretName: 'a', shareName: 'a', readOnly: false } },
      { name: 'b', gcePersistentDisk: { pdName: 'b', fsType: '', partition: 0 } },
      { name: 'c' },
    ],
  };
  const scaleTargetRef = { apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' };

  test.each([
    object('apps/v1', 'Deployment', 'zeros', {
      spec: { ...workload, template: { ...workload.template, spec: zeros } },
    }),
    object('v1', 'Service', 'zeros', {
      spec: { type: 'NodePort', clusterIP: '', ports: [{ port: 80, nodePort: 0, targetPort: 0 }] },
    }),
    object('v1', 'Endpoints', 'zeros', { subsets: [{ addresses: [{ ip: '10.0.0.1' }], ports }] }),
    object('discovery.k8s.io/v1', 'EndpointSlice', 'zeros', {
      addressType: 'IPv4',
      endpoints: [{ addresses: ['10.0.0.1'] }],
      ports,
    }),
    object('storage.k8s.io/v1', 'CSIDriver', 'zeros', { spec: {} }),
    object('autoscaling/v1', 'HorizontalPodAutoscaler', 'zeros', {
      spec: { maxReplicas: 2, scaleTargetRef, targetCPUUtilizationPercentage: 50 },
    }),
  ])('$apiVersion $kind, just applied, changes nothing when applied again', async (file) => {
    const text = JSON.stringify(file);
    await lab.kubectl(['apply', '-f', '-'], text);
    const stored = JSON.parse(await lab.kubectl(['get', file.kind, 'zeros', '-o', 'json']));
    const [{ written }] = readManifests(text, 'file');
    const schema = builtinSchema(refOf(file));
    expect(changesVia(stored, written, schema, 'apply')).toEqual([]);
    expect(wantedChanges(stored, written, schema, 'whole')).toEqual([]);
  });

  test('the generated schema is the one that the server publishes', async () => {
    const gvk = { group: 'apps', version: 'v1', kind: 'Deployment' };
    const document = await lab.request('GET', '/openapi/v3/apis/apps/v1');
    expect(schemaFromOpenApi(document, gvk)).toEqual(builtinSchema(gvk));
    expect(schemaFromOpenApi(document, { ...gvk, kind: 'Widget' })).toBeUndefined();
  });

  test('a custom resource has the same schema by its definition as by OpenAPI', async () => {
    await lab.apply(widgetDefinition);
    const document = await lab.waitFor(() => lab.request('GET', '/openapi/v3/apis/example.com/v1'));
    const schema = schemaFromCrd(widgetDefinition, 'v1');
    expect(schemaFromOpenApi(document, { group: 'example.com', version: 'v1', kind: 'Widget' })).toEqual(schema);
    expect(schema.fields.spec.fields).toMatchObject({
      size: { default: 1 },
      parts: { keys: ['name'] },
      tags: { set: true },
    });
    expect(schemaFromCrd(widgetDefinition, 'v2')).toBeUndefined();
  });
});
