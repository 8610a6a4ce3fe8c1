import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { toText } from '../../src/cli/render.ts';
import { answerDocument } from '../../src/document/reply.ts';
import { reportParts } from '../../src/document/report.ts';
import { diff } from '../../src/kube/diff.ts';
import { guardedPatch } from '../../src/kube/json-patch.ts';
import { withValues } from '../../src/kube/path.ts';
import { knownSchema } from '../../src/kube/schema.ts';
import { createRedactor } from '../../src/redaction/redactor.ts';
import { historyWith } from '../app/recorded-cluster.ts';
import { runCli } from '../lab/cli.ts';
import { describeLab } from '../lab/describe-lab.ts';
import { startLab } from '../lab/lab.ts';
import { runSteps } from '../lab/remedy.ts';
import { APP, ask, hpaOf, IMAGE, lost, web, wrote } from '../mechanisms/ask.ts';

const ENV = [...APP, 'env'];
const variable = (name, value = '1') => ({ name, value });
const by = (manager, more = {}) => web({ managedFields: [wrote(manager, [IMAGE, 'spec.replicas'], more)] });

function recording(fields, more = {}) {
  const times = { editedAt: '2026-01-01T10:00:00Z', revertedAt: '2026-01-01T12:00:00Z' };
  const revert = { action: 'overwritten', cause: 'helm', by: 'Helm', reverter: 'helm', fields, ...times, ...more };
  return { history: historyWith([revert]) };
}

describe('putting a change back', () => {
  test.each([
    ['helm', {}, 'undone again at the next `helm upgrade`'],
    ['helm', { operation: 'Apply' }, 'will fail with a conflict'],
    ['HashiCorp', {}, '`terraform apply`'],
    ['pulumi-kubernetes-1a2b', {}, '`pulumi up`'],
    ['kubectl-client-side-apply', {}, 'when the same tool runs again'],
  ])('after a deploy by %s %j', async (manager, more, lasts) => {
    const { putBack } = await lost([by(manager, more)], IMAGE, 'app:2');
    expect(putBack.lasts).toContain(lasts);
    expect(putBack.patch.at(-1)).toEqual({
      op: 'replace',
      path: '/spec/template/spec/containers/0/image',
      value: 'app:2',
    });
  });

  test('is not offered against a loop, a colleague or a program that may be a loop', async () => {
    const hpa = hpaOf(2, 4);
    for (const objects of [[by('helm'), hpa], [by('kubectl-edit')], [by('some-operator')]])
      expect((await lost(objects, 'spec.replicas', 9)).putBack).toBeUndefined();
  });

  test.each([
    [{ unconfirmed: true }, 'deliberate rollback'],
    [{ action: 'replaced' }, 'newer value'],
  ])('warns after %j', async (more, warning) => {
    const { putBack } = await ask([by('helm')], recording([{ path: IMAGE, yours: 'app:2', theirs: 'app:1' }], more));
    expect(putBack.lasts).toContain(warning);
  });

  test('never carries a mask or, in Slack, hidden text', async () => {
    const [path, live] = [[...APP, 'args'], withValues(by('helm'), [{ path: [...APP, 'args'], after: ['--old'] }])];
    live.metadata.managedFields = [wrote('helm', [path])];
    const recorded = await ask([live], recording([{ path, yours: ['<masked:0123abcd>'], theirs: ['--old'] }]));
    const inSlack = await lost([live], path, ['--key=hunter2hunter2'], { redactor: createRedactor() });
    for (const { putBack } of [recorded, inSlack])
      expect(putBack).toMatchObject({ patch: null, command: expect.stringMatching(/^addon-why /) });
  });

  test('comes before the fix, in a terminal and in the first message', async () => {
    const answer = await lost([by('helm')], 'spec.replicas', 5, { redactor: createRedactor() });
    for (const parts of [reportParts(answer, false), reportParts(answer, true), answerDocument(answer, {}).parts])
      expect(toText(parts)).toMatch(/Put it back now\n.*\n +(\$ )?kubectl patch [\s\S]*Fix:/);
  });
});

describeLab('the patch that puts a change back', () => {
  let lab;
  let count = 0;
  const schema = knownSchema({ group: 'apps', kind: 'Deployment' });

  beforeAll(async () => {
    lab = await startLab();
    await lab.apply({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'shop' } });
  });
  afterAll(() => lab?.stop());

  const fresh = () =>
    lab.create(withValues(web({ name: `web-${count++}` }), [{ path: ENV, after: [variable('A'), variable('B')] }]));
  const patch = async (live, operations) =>
    lab.request('PATCH', await lab.pathOf('Deployment', live.metadata.name, 'shop'), operations, {
      contentType: 'application/json-patch+json',
    });
  const set = (path, after) => ({ path, after });
  const entry = (name) => [...ENV, { name }];
  const LIMIT = [...APP, 'resources', 'limits', 'memory'];

  test.each([
    ['a value', [set(IMAGE, 'app:2')]],
    [
      'new maps',
      [set(LIMIT, '1Gi'), set(['metadata', 'annotations', 'a.b/c'], 'x'), set(['metadata', 'annotations', 'd'], 'y')],
    ],
    [
      'entries',
      [
        set(entry('A'), undefined),
        set(entry('C'), variable('C')),
        set([...entry('B'), 'value'], '2'),
        set(entry('D'), variable('D')),
      ],
    ],
    [
      'a new list',
      [set([...APP, 'ports', { containerPort: 53, protocol: 'UDP' }], { containerPort: 53, protocol: 'UDP' })],
    ],
  ])('writes %s, and only once', async (_, changes) => {
    const live = await fresh();
    const operations = guardedPatch(live, changes);
    expect(diff(await patch(live, operations), withValues(live, changes), schema)).toEqual([]);
    await expect(patch(live, operations)).rejects.toThrow();
  });

  test.each([
    ['the value is newer', set(IMAGE, 'app:2'), set(IMAGE, 'app:3')],
    ['the field has appeared', set(LIMIT, '1Gi'), set(LIMIT, '2Gi')],
    ['the entry has moved', set([...entry('A'), 'value'], '2'), set(ENV, [variable('B'), variable('A')])],
    ['the entry has appeared', set(entry('C'), variable('C')), set(entry('C'), variable('C', '2'))],
    ['the entry has replaced another', set(entry('C'), variable('C')), set(ENV, [variable('C', '2'), variable('B')])],
  ])('fails where %s', async (_, change, meanwhile) => {
    const live = await fresh();
    await patch(live, guardedPatch(live, [meanwhile]));
    await expect(patch(live, guardedPatch(live, [change]))).rejects.toThrow();
  });

  test('is printed by the CLI, and runs as printed', async () => {
    await lab.kubectl(['apply', '-f', '-'], web());
    const question = ['deploy/web', '-n', 'shop', '--mine', '-'];
    const cli = (image, output) =>
      runCli([...question, '-o', output], {
        env: lab.env,
        input: JSON.stringify(withValues(web(), [set(IMAGE, image)])),
      });
    const { putBack } = JSON.parse((await cli('app:2', 'json')).stdout);
    expect(JSON.parse((await cli('app:2', 'patch')).stdout)).toEqual(putBack.patch);
    await runSteps(lab, { steps: [putBack] });
    expect((await lab.get('Deployment', 'web', 'shop')).spec.template.spec.containers[0].image).toBe('app:2');
    expect(await cli('app:2', 'patch')).toMatchObject({ status: 2, stdout: '' });
  });
});
