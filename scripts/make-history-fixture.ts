// Writes this version's database to test/history/fixtures. Remake it until the version is released, and never after.
import { readFileSync, rmSync } from 'node:fs';
import { packageFile } from '../src/util/package-files.ts';
import { caughtUp, configMap, RECONCILE, record, scratch } from '../test/history/helpers.ts';
import { addonManager } from '../test/lab/addon-manager.ts';
import { startLab } from '../test/lab/lab.ts';

const { version } = JSON.parse(readFileSync(packageFile('package.json'), 'utf8'));
if (readFileSync(packageFile('CHANGELOG.md'), 'utf8').includes(`\n## ${version}\n`))
  throw new Error(`${version} is released, so its fixture must stay as it is. Raise the version first.`);
const fixture = packageFile('test', 'history', 'fixtures', `${version}.db`);
const files = scratch();
const lab = await startLab();
// Other ConfigMaps hold the lab's certificates.
const watch = { kinds: ['configmaps'], extraKinds: [], namespaces: ['default'] };
const metadata = { labels: RECONCILE };
const manager = addonManager(lab, 'api', [configMap('addon', { level: 'info' }, metadata)]);
await manager.pass();

let recorder = await record(lab.kubeconfig, files.path, { watch });
await recorder.reaches('synced');
for (const level of ['debug', 'trace', 'warn']) {
  await manager.pass();
  await lab.kubectl(['patch', 'configmap/addon', '-p', JSON.stringify({ data: { level } })]);
}
await caughtUp(lab, recorder.store, ['ConfigMap']);
await recorder.stop();

// Other settings make it list again, which leaves a gap.
recorder = await record(lab.kubeconfig, files.path, { watch, unmaskedNamespaces: ['other'] });
await recorder.reaches('synced');
rmSync(fixture, { force: true });
recorder.store.backUp(fixture);
await recorder.stop();
await lab.stop();
files.remove();
