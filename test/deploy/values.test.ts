import { readFileSync } from 'node:fs';
import { devNull } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse, parseAllDocuments } from 'yaml';
import manifest from '../../package.json' with { type: 'json' };
import { CHART_SCHEMA } from '../../scripts/chart-schema.ts';
import { explain } from '../../src/app/explain.ts';
import { fileSource } from '../../src/evidence/file-source.ts';
import { watchedKinds } from '../../src/history/watched-kinds.ts';
import { loadRules } from '../../src/knowledge/load.ts';
import { CASES, readCase } from '../cases/reports.ts';
import { describeLab } from '../lab/describe-lab.ts';
import { CHART, helm } from './helm.ts';

const NO_CLUSTER = { KUBECONFIG: devNull };
const chartFile = (name) => parse(readFileSync(join(CHART, name), 'utf8'));

test('the values schema is current: run `npx vitest run test/deploy/values -u`', async () => {
  await expect(CHART_SCHEMA).toMatchFileSnapshot(join(CHART, 'values.schema.json'));
});

test("the chart names the package's version", () => {
  expect(chartFile('Chart.yaml').appVersion).toBe(manifest.version);
});

test('the role covers what is recorded, and what is read to answer the public reports', async () => {
  const granted = Object.values(chartFile('readable.yaml'))
    .flatMap(Object.entries)
    .flatMap(([group, resources]) => resources.map((name) => (group ? `${name}.${group}` : name)));
  expect(granted).toEqual(expect.arrayContaining(watchedKinds({ extraKinds: [] })));

  const read = new Set();
  function note({ group, kind }) {
    const singular = kind.toLowerCase();
    const plural = singular
      .replace(/(?<![aeiou])y$/, 'ie')
      .replace(/ss$/, 'sse')
      .replace(/s?$/, 's');
    const spellings = [plural, singular].map((name) => (group ? `${name}.${group}` : name));
    read.add(spellings.find((name) => granted.includes(name)) ?? spellings[0]);
  }
  const rules = await loadRules();
  for (const name of CASES) {
    const { live, question } = await readCase(name);
    const files = fileSource(live);
    const noting = (method) => (query) => {
      note(query);
      return method(query);
    };
    const source = { ...files, complete: true, get: noting(files.get), list: noting(files.list) };
    const answering = explain(question, { cluster: {}, source, rules });
    // A Secret with no known writer is answered only from files.
    await answering.catch(({ message }) => expect(message).toContain('never reads Secrets'));
  }
  expect(read.size).toBeGreaterThan(25);
  // The other kinds that operators define are for `rbac.extraRules`.
  expect([...read].filter((name) => !granted.includes(name)).sort()).toEqual([
    'alertingrules.monitoring.openshift.io',
    'cdis.cdi.kubevirt.io',
    'configconnectors.core.cnrm.cloud.google.com',
    'dataplanes.gateway-operator.konghq.com',
    'gitopsservices.pipelines.openshift.io',
    'prometheus.monitoring.coreos.com',
    'prometheusrules.monitoring.coreos.com',
    'quayregistries.quay.redhat.com',
    'redpandas.cluster.redpanda.com',
    'terminals.openwebui.com',
  ]);
});

describeLab('helm, without a cluster', () => {
  async function render(values) {
    const { stdout, stderr } = await helm(NO_CLUSTER, ['template', 'addon-why', '-n', 'tools'], values);
    expect(stderr).toBe('');
    return parseAllDocuments(stdout).map((document) => document.toJS());
  }

  test('finds nothing to lint', async () => {
    expect(await helm(NO_CLUSTER, ['lint', '--strict'])).toMatchObject({ status: 0, stderr: '' });
  });

  const extraRule = (apiGroup, resource) => ({
    rbac: { extraRules: [{ apiGroups: [apiGroup], resources: [resource] }] },
  });

  test.each([
    ['no image', { image: { repository: '' } }, 'Set image.repository'],
    ['more replicas', { replicas: 2 }, 'replicas'],
    ['a token in the values', { slack: { botToken: 'xoxb-1' } }, 'botToken'],
    ['a mistyped config key', { config: { retention: { day: 3 } } }, 'day'],
    ['a namespace pattern', { rbac: { namespaces: ['team-*'] } }, 'namespaces'],
    ['Secrets', extraRule('', 'secrets'), 'read Secrets'],
    ['every core resource', extraRule('', '*'), 'read Secrets'],
    ['every group', extraRule('*', '*'), 'apiGroups'],
    ['a subresource', extraRule('', 'nodes/proxy'), 'resources'],
    ['verbs', { rbac: { extraRules: [{ apiGroups: ['a.io'], resources: ['b'], verbs: ['delete'] }] } }, 'verbs'],
    [
      'a watch beyond the role',
      { rbac: { namespaces: ['shop'] }, config: { watch: { namespaces: ['bank'] } } },
      'namespace bank',
    ],
  ])('refuses %s', async (_, values, problem) => {
    const { status, stderr } = await helm(NO_CLUSTER, ['template', 'addon-why'], values);
    expect(status).toBe(1);
    expect(stderr).toContain(problem);
  });

  test("renders another cluster's role for a Google account", async () => {
    const user = 'addon-why@lab-project.iam.gserviceaccount.com';
    const { subjects } = (await render({ rbac: { user } })).find(({ kind }) => kind === 'ClusterRoleBinding');
    expect(subjects).toEqual([{ apiGroup: 'rbac.authorization.k8s.io', kind: 'User', name: user }]);
  });

  test('leaves out what the operator brings', async () => {
    const own = { rbac: { create: false }, persistence: { existingClaim: 'mine' }, slack: { existingSecret: '' } };
    const objects = await render(own);
    expect(objects.map(({ kind }) => kind)).toEqual(['ServiceAccount', 'ConfigMap', 'Service', 'Deployment']);
    expect(JSON.stringify(objects)).toContain('"claimName":"mine"');
    expect(JSON.stringify(objects)).not.toContain('SLACK_');
  });
});
