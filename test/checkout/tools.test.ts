import { expect, test } from 'vitest';
import { explain } from '../../src/app/explain.ts';
import { placeOf } from '../app/recorded-cluster.ts';
import { edited, IMAGE, manifestsOf, object, targetOf, web, wrote } from '../mechanisms/ask.ts';
import { repository } from './helpers.ts';

const copy = JSON.stringify(web());

function ask(objects, files, path, value) {
  const source = { folder: repository(files).root, flags: [] };
  const mine = path && manifestsOf(edited(objects[0], path, value));
  return explain({ target: targetOf(objects[0]), mine, source }, placeOf(objects));
}

test.each(['kubectl-client-side-apply', 'kapp', 'Terraform', 'argocd-controller'])(
  'what %s deploys can be changed in the checkout',
  async (manager) => {
    const live = web({ managedFields: [wrote(manager, [IMAGE])] });
    const { source } = await ask([live], { 'web.json': copy }, IMAGE, 'app:2');
    expect(source.diff).toContain('app:2');
  },
);

test.each([
  ['minikube', 'kubectl-client-side-apply', { labels: { 'kubernetes.io/minikube-addons': 'web' } }],
  ['K3s', 'deploy@server', {}],
])('a copy of what %s deploys gets no diff, though it runs kubectl or Helm too', async (_, manager, marks) => {
  const live = web({ ...marks, managedFields: [wrote(manager, [IMAGE])] });
  const { source } = await ask([live], { 'web.json': JSON.stringify(web(marks)) }, IMAGE, 'app:2');
  expect(source).toMatchObject({ diff: null, fields: [{ problem: expect.stringContaining('would not last') }] });
});

test("a Kustomization's path tells apart two folders that fit equally well", async () => {
  const flux = 'kustomize.toolkit.fluxcd.io';
  const labels = { [`${flux}/name`]: 'apps', [`${flux}/namespace`]: 'shop' };
  const live = web({ labels, managedFields: [wrote('kustomize-controller', [IMAGE], { operation: 'Apply' })] });
  const kustomization = object(`${flux}/v1`, 'Kustomization', 'apps', { spec: { path: './prod' } });
  const { source } = await ask([live, kustomization], { 'dev/web.json': copy, 'prod/web.json': copy }, IMAGE, 'app:2');
  expect(source.fields).toMatchObject([{ file: 'prod/web.json', problem: undefined }]);
});

test('a diff that takes `replicas` out stands in for the general fix', async () => {
  const scaleTargetRef = { apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' };
  const hpa = object('autoscaling/v2', 'HorizontalPodAutoscaler', 'web', { spec: { scaleTargetRef, maxReplicas: 8 } });
  const { remedies } = await ask([web(), hpa], { 'web.json': copy });
  const titles = remedies.map(({ title }) => title);
  expect(titles).toContain('Make the change in web.json:1');
  expect(titles.join()).not.toContain('Take replicas out');
});
