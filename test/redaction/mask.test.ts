import { describe, expect, it } from 'vitest';
import { LAST_APPLIED } from '../../src/kube/object.ts';
import { createMasker } from '../../src/redaction/mask.ts';
import { scrubCredentials } from '../../src/redaction/text.ts';
import { RECONCILE } from '../history/helpers.ts';

const SECRET = 'hunter2';
const mask = createMasker({ key: Buffer.from('one'), unmaskedNamespaces: ['open'] }).object;
const object = (apiVersion, kind, rest, metadata = {}) => ({
  apiVersion,
  kind,
  metadata: { name: 'x', namespace: 'shop', ...metadata },
  ...rest,
});
const pod = {
  containers: [
    {
      name: 'app',
      image: 'example.com/token:1',
      args: ['--word', SECRET],
      env: [{ name: 'WORD', value: SECRET }],
      livenessProbe: { httpGet: { path: `/up?token=${SECRET}`, httpHeaders: [{ name: 'X-Word', value: SECRET }] } },
      lifecycle: { preStop: { exec: { command: [SECRET] } } },
    },
  ],
  volumes: [{ name: 'v', csi: { volumeAttributes: { password: SECRET } } }],
};
const template = { metadata: { annotations: { word: SECRET } }, spec: pod };
const deployment = (metadata?) => object('apps/v1', 'Deployment', { spec: { template } }, metadata);
const withArgs = (args, metadata) => object('v1', 'Pod', { spec: { containers: [{ name: 'a', args }] } }, metadata);
const addon = { namespace: 'kube-system', labels: RECONCILE, managedFields: [{ manager: 'kube-addon-manager' }] };

describe('masking objects', () => {
  it.each([
    deployment(),
    deployment({ namespace: 'kube-system' }),
    deployment({ namespace: 'gke-demo' }),
    deployment({ labels: RECONCILE }),
    object('v1', 'Pod', { spec: pod }),
    object('batch/v1', 'CronJob', { spec: { jobTemplate: { spec: { template } } } }),
    object('apps/v1', 'ControllerRevision', { data: { spec: { template } } }),
    object('apps/v1', 'ControllerRevision', { data: { word: SECRET } }),
    object('v1', 'ConfigMap', { data: { a: SECRET, linear: SECRET }, binaryData: { b: SECRET } }),
    object(
      'v1',
      'Secret',
      { data: { a: SECRET }, stringData: { b: SECRET } },
      { namespace: 'open', annotations: { a: SECRET } },
    ),
    object('v1', 'Event', { message: `cannot reach https://me:${SECRET}@db` }),
    object('storage.k8s.io/v1', 'StorageClass', {
      parameters: { restuserkey_password: SECRET },
      mountOptions: [`password=${SECRET}`],
    }),
    object('admissionregistration.k8s.io/v1', 'MutatingWebhookConfiguration', {
      webhooks: [{ name: 'a', clientConfig: { url: `https://a/${SECRET}` } }],
    }),
    object('example.com/v1', 'Thing', {
      spec: { name: SECRET, list: [{ name: 'a', word: SECRET }] },
      status: { word: SECRET },
    }),
    object(
      'example.com/v1',
      'Thing',
      { spec: { db: { password: SECRET }, env: [{ name: 'API_KEY', value: SECRET }] } },
      addon,
    ),
    object('example.com/v1', 'Thing', { spec: { steps: ['format', { toString: SECRET }] } }),
    withArgs(['--password', SECRET, `--api-key=${SECRET}`], addon),
    object(
      'v1',
      'ConfigMap',
      { data: { 'db.password': SECRET, file: `a: 1\npassword: ${SECRET}\n` } },
      { namespace: 'open' },
    ),
  ])('hides the free text of a $kind, in its last-applied copy too (%#)', (plain) => {
    const annotations = { ...plain.metadata.annotations, [LAST_APPLIED]: `${JSON.stringify(plain)}\n` };
    const live = { ...plain, metadata: { ...plain.metadata, annotations } };
    const before = structuredClone(live);
    const masked = mask(live);
    expect(JSON.stringify(masked)).not.toContain(SECRET);
    expect(JSON.parse(masked.metadata.annotations[LAST_APPLIED])).toEqual(mask(plain));
    expect(mask(masked)).toEqual(masked);
    expect(live).toEqual(before);
  });

  it('keeps names and structure, and gives one value one mask for each key', () => {
    const [app] = mask(deployment()).spec.template.spec.containers;
    const hidden = app.args[1];
    expect(hidden).toMatch(/^<masked:[0-9a-f]{8}>$/);
    expect(app).toMatchObject({ name: 'app', image: 'example.com/token:1', env: [{ name: 'WORD', value: hidden }] });
    expect(app.args[0]).not.toBe(hidden);
    expect(
      JSON.stringify(createMasker({ key: Buffer.from('two'), unmaskedNamespaces: [] }).object(deployment())),
    ).not.toContain(hidden);
  });

  it("masks a custom resource's ownership to match its values", () => {
    const fieldsV1 = {
      'f:spec': { 'f:hosts': { [`k:{"host":"${SECRET}"}`]: {} }, 'f:tags': { [`v:"${SECRET}"`]: {} } },
    };
    const masked = mask(
      object('example.com/v1', 'Thing', { spec: { hosts: [{ host: SECRET }] } }, { managedFields: [{ fieldsV1 }] }),
    );
    const [entry] = masked.spec.hosts;
    expect(masked.metadata.managedFields[0].fieldsV1['f:spec']).toEqual({
      'f:hosts': { [`k:${JSON.stringify(entry)}`]: {} },
      'f:tags': { [`v:"${entry.host}"`]: {} },
    });
  });

  it.each([`{"a":"${SECRET}"`, `${'{"a":'.repeat(20_000)}1${'}'.repeat(20_000)}`])(
    'hides a copy that it cannot walk (%#)',
    (copy) => {
      expect(mask(deployment({ annotations: { [LAST_APPLIED]: copy } })).metadata.annotations[LAST_APPLIED]).toMatch(
        /^<masked/,
      );
    },
  );

  it.each([
    withArgs(
      [
        '--token-file=/path',
        '--tls-private-key-file=/a/tls.key',
        '--secret-name',
        'tls',
        '--authorization-mode=Webhook',
        '--authentication-token-webhook=true',
        '--metric-resolution=30s',
        '--token=$(TOKEN)',
        '--server=/cluster.local/127.0.0.1#10053',
      ],
      addon,
    ),
    object(
      'v1',
      'ConfigMap',
      {
        data: {
          linear: '{"coresPerReplica":256,"preventSinglePointFailure":true}',
          ladder: '{"nodesToReplicas":[[1,1]]}',
        },
      },
      { namespace: 'kube-system' },
    ),
    object(
      'v1',
      'Service',
      {},
      {
        annotations: {
          'meta.helm.sh/release-name': 'web',
          'cloud.google.com/neg': '{"ingress":true}',
          'argocd.argoproj.io/tracking-id': 'auth:/Service:shop/x',
        },
      },
    ),
    object('keda.sh/v1alpha1', 'ScaledObject', {
      spec: { scaleTargetRef: { name: 'web', kind: 'Deployment' }, minReplicaCount: 0 },
    }),
  ])('leaves a $kind that explains a revert readable (%#)', (plain) => {
    expect(mask(plain)).toEqual(plain);
  });
});

describe('scrubbing text', () => {
  it.each([
    ['dial postgres://me:p@ss@db:5432/x failed', 'dial postgres://<masked>@db:5432/x failed'],
    ['run --db-password hunter2 --v=2', 'run --db-password <masked> --v=2'],
    ['--opts=user=me,password=hunter2', '--opts=user=me,password=<masked>'],
    ['key=a,password=b', 'key=a,password=<masked>'],
    ['me:pw@tcp(db)/x', 'me:<masked>@tcp(db)/x'],
    ['GET /a?access_token=abc&page=2', 'GET /a?access_token=<masked>&page=2'],
    ['{"clientSecret":"a \\" b","token":12,"secret":{}}', '{"clientSecret":"<masked>","token":"<masked>","secret":{}}'],
    ['"{\\"password\\":\\"a\\",\\"b\\":\\"c\\"}"', '"{\\"password\\":\\"<masked>\\",\\"b\\":\\"c\\"}"'],
    ['password: |\n  a\n  b\nnext: 1', 'password: <masked>\nnext: 1'],
    ['password: correct horse battery\nnext: 1', 'password: <masked>\nnext: 1'],
    ['<store>\n  aws_sec_key abc\n</store>', '<store>\n  aws_sec_key <masked>\n</store>'],
    ['<password>abc</password>', '<password><masked></password>'],
    ['Authorization: Bearer abc.def-123', 'Authorization: <masked>'],
    ['a -----BEGIN PRIVATE KEY-----\nabc\n-----END PRIVATE KEY----- b', 'a <masked> b'],
    [`got eyJ${'a'.repeat(10)}.${'b'.repeat(10)}.c and ghp_${'x'.repeat(36)}`, 'got <masked> and <masked>'],
  ])('replaces only the credential in %j', (text, scrubbed) => {
    expect(scrubCredentials(text)).toBe(scrubbed);
    expect(scrubCredentials(scrubbed)).toBe(scrubbed);
  });

  it.each([
    'Pulled example.com/token:1.2 and secret "tls" not found',
    'topologyKey: kubernetes.io/hostname, key: CriticalAddonsOnly',
    'Write each as `key: value`',
    'deployment.apps/token-service: scaled',
    'the flag `--token=$(TOKEN)` stays',
  ])('leaves %j', (text) => expect(scrubCredentials(text)).toBe(text));
});

describe('revealing', () => {
  const masker = createMasker({ key: Buffer.from('one'), unmaskedNamespaces: [] });

  it('puts back what the clear objects hold, byte for byte, and nothing else', () => {
    const clear = deployment({ annotations: { [LAST_APPLIED]: `${JSON.stringify(deployment(), null, 1)}\n` } });
    const masked = masker.object(clear);
    expect(masker.reveal(masked, [clear])).toEqual(clear);
    expect(masker.reveal(masked, [withArgs(['other'], {})])).toBe(masked);
  });
});
