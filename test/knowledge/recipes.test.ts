import { describe, expect, it } from 'vitest';
import { parse, parseAllDocuments } from 'yaml';
import { lost, object, wrote } from '../mechanisms/ask.ts';
import { around, GKE, rules } from './addons.ts';
import { fakeCli, hasJq } from './fake-cli.ts';

describe("AKS's Corefile", () => {
  async function remedyFor(from: string, to: string) {
    const objects = around('ConfigMap', 'coredns');
    return (await lost(objects, 'data.Corefile', objects[0].data.Corefile.replace(from, to), { rules })).remedies[0];
  }

  it('has added directives and blocks moved to coredns-custom, beside what is there', async () => {
    const { manifest } = await remedyFor(
      '.:53 {\n',
      'lab.example {\n  forward . 10.0.0.2\n}\n.:53 {\n    hosts {\n      10.0.0.1 db\n    }\n',
    );
    expect(parse(manifest).data).toEqual({
      'corp.server': expect.stringContaining('corp.example'),
      'addon-why.override': 'hosts {\n  10.0.0.1 db\n}\n',
      'addon-why.server': 'lab.example {\n  forward . 10.0.0.2\n}\n',
    });
  });

  it.each([
    ['a changed line', 'cache 30', 'cache 300'],
    ['a line added inside a managed directive', 'lameduck 5s', 'lameduck 5s\nmore'],
    ['a second forward', 'cache 30', 'cache 30\nforward . 8.8.8.8'],
    ['a zone that is served already', '.:53 {', 'corp.example. {\n  errors\n}\n.:53 {'],
    ['an unclosed brace', 'cache 30', 'cache 30\nhosts {'],
  ])('gets advice but no manifest for %s', async (_, from, to) => {
    expect(await remedyFor(from, to)).toMatchObject({
      manifest: null,
      title: expect.stringContaining('coredns-custom'),
    });
  });
});

describe('the own logging agent', () => {
  async function remedy() {
    const objects = around('ConfigMap', 'fluentbit-gke-config-v1.4.0');
    const conf = '[INPUT]\n    Path /var/log/containers/*.log\n    DB   /var/log/flb.db\n';
    return (await lost(objects, ['data', 'fluent-bit.conf'], conf, { rules, cluster: GKE })).remedies[0];
  }

  it("reads the same logs, but keeps its place apart from the managed agent's", async () => {
    const config = parseAllDocuments((await remedy()).manifest)
      .map((each) => each.toJS())
      .find(({ data }) => data);
    expect(config.data['fluent-bit.conf']).toMatch(/containers\/\*\.log\n +DB +\/var\/log\/flb\.db-custom-logging\n/);
  });

  it('carries the other log components over, and restores them all', async () => {
    const { steps, undo } = await remedy();
    const { follow } = fakeCli('SYSTEM_COMPONENTS;WORKLOADS;APISERVER;KCP_HPA\n');
    expect(await follow(steps)).toMatch(/clusters update prod .* --logging=SYSTEM,API_SERVER,KCP_HPA$/);
    expect(await follow(undo)).toMatch(/--logging=SYSTEM,WORKLOAD,API_SERVER,KCP_HPA$/);
  });

  it('changes nothing when the describe fails', async () => {
    const { steps, undo } = await remedy();
    expect(await fakeCli().follow([...steps, ...undo])).toBe('');
  });
});

describe.skipIf(!hasJq)("EKS's Corefile", () => {
  const corefile = ".:53 {\n  # it's $(ours)\n}\n";

  it.each([
    [{}, {}],
    [{ configurationValues: '{"replicaCount":3}' }, { replicaCount: 3 }],
  ])("joins the add-on's values %j", async (described, kept) => {
    const labels = { 'eks.amazonaws.com/component': 'coredns' };
    const metadata = {
      namespace: 'kube-system',
      labels,
      managedFields: [wrote('eks', ['data.Corefile'], { operation: 'Apply' })],
    };
    const live = object('v1', 'ConfigMap', 'coredns', { data: { Corefile: '.:53 {\n}\n' } }, metadata);
    const cluster = { context: 'arn:aws:eks:eu-west-1:111122223333:cluster/prod' };
    const { remedies } = await lost([live], 'data.Corefile', corefile, { rules, cluster });
    const { follow, read } = fakeCli(JSON.stringify({ addon: { ...described, serviceAccountRoleArn: 'arn:role' } }));
    expect(await follow(remedies[0].steps)).toMatch(
      /update-addon --cluster-name prod --region eu-west-1 .*--service-account-role-arn=arn:role/,
    );
    expect(JSON.parse(read('values.json'))).toEqual({ ...kept, corefile });
  });
});
