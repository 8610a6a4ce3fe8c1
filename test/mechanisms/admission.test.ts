import { describe, expect, test } from 'vitest';
import { fileSource } from '../../src/evidence/file-source.ts';
import { LAST_APPLIED } from '../../src/kube/object.ts';
import { APP, ask, causeOf, edited, IMAGE, lost, object, planned, pod, stepsText, web, wrote } from './ask.ts';

const POLICY = [...APP, 'imagePullPolicy'];
const global = (apiVersion, kind, name, body) => object(apiVersion, kind, name, body, { namespace: undefined });
const rules = (resource, group = 'apps') => [
  { apiGroups: [group], operations: ['CREATE', 'UPDATE'], resources: [resource] },
];

describe('mutating webhooks', () => {
  const webhook = (hook) =>
    global('admissionregistration.k8s.io/v1', 'MutatingWebhookConfiguration', 'mirror', {
      webhooks: [{ name: 'mirror.example.com', rules: rules('deployments'), ...hook }],
    });
  const altered = web({
    annotations: { [LAST_APPLIED]: JSON.stringify(edited(web(), IMAGE, 'app:2')) },
    managedFields: [wrote('kubectl-client-side-apply', [IMAGE])],
  });

  test('one that matches is blamed when the value was sent and another stored', async () => {
    expect(await causeOf(lost([altered, webhook()], IMAGE, 'app:2'))).toBe('admission possible');
  });

  test.each([
    { rules: rules('pods', '') },
    { rules: rules('deployments/scale') },
    { objectSelector: { matchLabels: { mirror: 'yes' } } },
    {
      namespaceSelector: {
        matchExpressions: [{ key: 'kubernetes.io/metadata.name', operator: 'NotIn', values: ['shop'] }],
      },
    },
  ])('one with %j does not match', async (hook) => {
    expect((await lost([altered, webhook(hook)], IMAGE, 'app:2')).cause.id).toBe('unknown');
  });

  test('merely being there is not enough', async () => {
    expect((await lost([web(), webhook()], IMAGE, 'app:2')).cause.id).toBe('unknown');
    expect(await planned([web(), webhook()], IMAGE, 'app:2')).toBe('will-stay none');
  });

  test('an admission policy needs a binding, and must name the field', async () => {
    const kind = (name, spec) => global('admissionregistration.k8s.io/v1beta1', name, 'pin', { spec });
    const policy = kind('MutatingAdmissionPolicy', {
      matchConstraints: { resourceRules: rules('deployments') },
      mutations: [{ applyConfiguration: { expression: 'Object{spec: Object.spec{replicas: 2}}' } }],
    });
    const binding = kind('MutatingAdmissionPolicyBinding', { policyName: 'pin' });
    expect((await lost([web(), policy, binding], 'spec.replicas', 5)).cause.id).toBe('admission');
    expect((await lost([web(), policy, binding], IMAGE, 'app:2')).cause.id).toBe('unknown');
    expect((await lost([web(), policy], 'spec.replicas', 5)).cause.id).toBe('unknown');
  });
});

describe('Kyverno', () => {
  const policy = (rule) =>
    global('kyverno.io/v1', 'ClusterPolicy', 'house-rules', { spec: { rules: [{ name: 'one', ...rule }] } });
  const mutate = (key, more = {}) =>
    policy({
      match: { any: [{ resources: { kinds: ['Pod'] } }] },
      mutate: { patchStrategicMerge: { spec: { containers: [{ '(name)': '?*', [key]: 'Always' }] } } },
      ...more,
    });

  test.each([
    ['sets the field', mutate('imagePullPolicy'), POLICY, 'Never', 'will-revert admission'],
    ['sets that very value', mutate('imagePullPolicy'), POLICY, 'Always', 'will-stay none'],
    ['only fills it in', mutate('+(imagePullPolicy)'), POLICY, 'Never', 'will-stay none'],
    ['sets another field', mutate('imagePullPolicy'), IMAGE, 'app:2', 'will-stay none'],
    [
      'excludes the namespace',
      mutate('imagePullPolicy', { exclude: { resources: { namespaces: ['sh*'] } } }),
      POLICY,
      'Never',
      'will-stay none',
    ],
  ])('a rule for Pods that %s', async (_, rule, path, value, fate) => {
    expect(await planned([web(), rule], path, value, { complete: false })).toBe(fate);
  });

  test.each([
    [true, 'another-writer inferred'],
    [false, 'none inferred'],
  ])('a generated object with synchronize: %s', async (synchronize, cause) => {
    const generated = web({ labels: { 'generate.kyverno.io/policy-name': 'house-rules' } });
    expect(await causeOf(ask([generated, policy({ generate: { synchronize } })]))).toBe(cause);
  });
});

describe('Gatekeeper', () => {
  const assign = (match = {}) =>
    global('mutations.gatekeeper.sh/v1', 'Assign', 'pull', {
      spec: {
        applyTo: [{ groups: [''], kinds: ['Pod'] }],
        match,
        location: 'spec.containers[name: *].imagePullPolicy',
        parameters: { assign: { value: 'Always' } },
      },
    });
  const causeFor = async (live, mutator, path) =>
    (await lost([live, mutator], path, 'Never', { complete: false })).cause.id;

  test('claims its location on the kinds and namespaces that it matches', async () => {
    expect(await causeFor(pod(), assign(), POLICY.slice(2))).toBe('admission');
    expect(await causeFor(pod(), assign(), IMAGE.slice(2))).toBe('unknown');
    expect(await causeFor(pod(), assign({ excludedNamespaces: ['shop'] }), POLICY.slice(2))).toBe('unknown');
    expect(await causeFor(web(), assign(), POLICY)).toBe('unknown');
  });
});

describe('schema-pruning', () => {
  test.each([
    ['spec.template.spec.env', [{ name: 'A' }], 'spec.template.spec.containers[app].env'],
    ['spec.template.spec.nodeselector', { pool: 'a' }, 'spec.template.spec.nodeSelector'],
    ['spec.tolerations', [{ operator: 'Exists' }], 'spec.template.spec.tolerations'],
  ])('%s belongs elsewhere', async (path, value, place) => {
    const answer = await lost([web()], path, value);
    expect(answer.cause).toMatchObject({ id: 'schema-pruning', confidence: 'inferred' });
    expect(stepsText(answer)).toContain(`to \`${place}\``);
  });

  test('a field that only the table lacks is left to a newer cluster', async () => {
    const source = { ...fileSource([web()]), schema: async () => ({ open: true }) };
    expect((await lost([web()], 'spec.brandNew', true, { source })).cause.id).toBe('unknown');
    expect(await causeOf(lost([web()], 'spec.brandNew', true))).toBe('schema-pruning possible');
  });

  test('a kind without a schema loses nothing', async () => {
    expect(await planned([object('example.com/v1', 'Widget', 'w', { spec: { a: 1 } })], 'spec.b', 2)).toBe(
      'will-stay none',
    );
  });
});
