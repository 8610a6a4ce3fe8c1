import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { stringify } from 'yaml';
import { fates } from '../app/recorded-cluster.ts';
import { addonManager } from '../lab/addon-manager.ts';
import { gkeAddons } from '../lab/addons.ts';
import { runCli } from '../lab/cli.ts';
import { describeLab } from '../lab/describe-lab.ts';
import { poolAffinity } from '../lab/gke.ts';
import { startLab } from '../lab/lab.ts';

function kubeDns(edit) {
  const object = gkeAddons().find(({ kind, metadata }) => kind === 'Deployment' && metadata.name === 'kube-dns');
  edit(object.spec.template.spec, object);
  return stringify(object, { aliasDuplicateObjects: false });
}

const withAffinity = kubeDns((pod) => Object.assign(pod.affinity, { nodeAffinity: poolAffinity('a') }));
const withFlag = kubeDns((pod) => pod.containers[1].args.push('--log-queries'));
const settings = (name, metadata = {}) => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name, ...metadata },
  data: { a: 'b' },
});

describeLab('addon-why check', () => {
  let lab;
  beforeAll(async () => {
    lab = await startLab();
    await addonManager(lab, 'api').pass();
  });
  afterAll(() => lab?.stop());

  function run(input, words = '', env = {}) {
    const text = typeof input === 'string' ? input : JSON.stringify(input);
    return runCli(['check', '-f', '-', ...words.split(' ').filter(Boolean)], {
      input: text,
      env: { ...lab.env, ...env },
    });
  }

  async function check(input, words = '') {
    const { status, stdout, stderr } = await run(input, `${words} -o json`);
    expect(stderr).toBe('');
    return { status, answers: JSON.parse(stdout) };
  }

  it('fails on a declared field, with its line, and writes nothing', async () => {
    const before = await lab.get('Deployment', 'kube-dns');
    const { status, answers } = await check(withFlag);
    expect([status, fates(answers[0])]).toEqual([1, { 'containers[dnsmasq].args': 'will-revert' }]);
    expect(withFlag.split('\n')[answers[0].fields[0].at.line - 1]).toContain('args:');
    expect(answers[0].remedies[0].manifest).toContain('--log-queries');
    expect(await lab.get('Deployment', 'kube-dns')).toEqual(before);
  });

  it("warns of apply against today's GKE, and prints the way that is certain", async () => {
    const { status, stdout } = await run(withAffinity);
    expect(status).toBe(0);
    expect(stdout).toMatch(/^WARNING.*may undo.*kubectl .*patch deployment\/kube-dns.*1 uncertain, 0 will stay/s);
    expect((await run(withAffinity, '--strict')).status).toBe(1);
    expect(fates((await check(withAffinity, '--via patch')).answers[0])).toEqual({
      'affinity.nodeAffinity': 'will-stay',
    });
  });

  it('blames the autoscaler for replicas', async () => {
    const { answers } = await check(kubeDns((_, { spec }) => Object.assign(spec, { replicas: 8 })));
    expect(answers[0].cause.id).toBe('proportional-autoscaler');
  });

  it('warns of a new object that will be pruned, and passes it elsewhere', async () => {
    const labels = { 'addonmanager.kubernetes.io/mode': 'Reconcile' };
    const pruned = await check(settings('copy', { namespace: 'kube-system', labels }));
    expect([pruned.status, pruned.answers[0].cause.id]).toEqual([1, 'addon-manager-prune']);
    expect((await check(settings('copy', { namespace: 'default', labels }))).status).toBe(0);
  });

  it('warns of a field that the server will drop, on a new object too', async () => {
    for (const name of ['kube-dns', 'new-dns']) {
      const file = kubeDns((pod, { metadata }) => {
        Object.assign(metadata, { name }, name === 'new-dns' && { labels: {} });
        pod.nodeAffinity = poolAffinity('a');
      });
      const { status, answers } = await check(file);
      expect([status, answers[0].cause.id]).toEqual([1, 'schema-pruning']);
    }
  });

  it('warns of a server-side conflict, with the addon manager or anyone else', async () => {
    expect((await check(withFlag, '--via server-side')).answers[0].fields[0].reason).toContain('conflict');
    await lab.apply(settings('shared'), { fieldManager: 'a-colleague' });
    const { answers } = await check({ ...settings('shared'), data: { a: 'c' } }, '--via server-side');
    expect(answers[0]).toMatchObject({
      outcome: 'unknown',
      fields: [{ reason: expect.stringContaining('a-colleague') }],
    });
  });

  it('judges a partial file with no namespace as a patch, and warns against applying it', async () => {
    const partial =
      'kind: Deployment\nmetadata:\n  name: kube-dns\nspec:\n  template:\n    spec:\n      hostname: dns\n';
    const { status, answers } = await check(partial);
    expect([status, fates(answers[0])]).toEqual([0, { hostname: 'will-stay' }]);
    expect(answers[0].notes.join()).toMatch(/Do not apply it.*names no namespace/);
  });

  it('judges a list with a comment in it, and does not pass one with a gap', async () => {
    const withRow = (row) => withFlag.replace(/^( *)- --log-queries/m, `$1${row}\n$&`);
    expect((await check(withRow('# ...'))).answers[0].outcome).toBe('will-revert');
    expect((await check(withRow('....'))).answers[0].outcome).toBe('unknown');
  });

  it("passes a chart's own rendering of an object that Helm manages", async () => {
    const labels = { 'app.kubernetes.io/managed-by': 'Helm' };
    const annotations = { 'meta.helm.sh/release-name': 'shop', 'meta.helm.sh/release-namespace': 'default' };
    await lab.create(settings('charted', { labels, annotations }), { fieldManager: 'helm' });
    const changed = (metadata) => ({ ...settings('charted', metadata), data: { a: 'c' } });
    expect((await check(changed({ labels }))).status).toBe(0);
    expect((await check(changed({ labels, annotations }))).answers[0].cause.id).toBe('helm');
  });

  it('never reads or shows a Secret, and does not pass it', async () => {
    const { answers } = await check({
      apiVersion: 'v1',
      kind: 'Secret',
      metadata: { name: 'db' },
      stringData: { password: 'planted' },
    });
    expect(answers[0].outcome).toBe('unknown');
    expect(JSON.stringify(answers)).not.toContain('planted');
  });

  it('takes folders and several files, and annotates under GitHub Actions', async () => {
    const folder = join(lab.dir, 'many');
    mkdirSync(folder);
    for (let index = 0; index < 30; index++)
      writeFileSync(join(folder, `${index}.json`), JSON.stringify(settings(`new-${index}`)));
    const file = join(lab.dir, 'a,b.yaml');
    writeFileSync(file, withFlag);
    const { status, stdout } = await runCli(['check', '-f', folder, '-f', file], {
      env: { ...lab.env, GITHUB_ACTIONS: 'true' },
    });
    expect(status).toBe(1);
    expect(stdout).toContain('31 objects: 1 will revert, 0 uncertain, 30 will stay.');
    expect(stdout).toMatch(/^::error file=.*a%2Cb.yaml,line=\d+,title=addon-why::.*will-revert/m);
  });

  it('tells a mistake in a file, whatever is wrong with the cluster', async () => {
    const silent = createServer().listen(0, '127.0.0.1').unref();
    await once(silent, 'listening');
    const hanging = join(lab.dir, 'hanging');
    const address = `127.0.0.1:${silent.address().port}`;
    writeFileSync(hanging, readFileSync(lab.kubeconfig, 'utf8').replace(/127\.0\.0\.1:\d+/, address));
    for (const KUBECONFIG of ['', hanging]) {
      const { status, stderr } = await run('kind: [', '', { KUBECONFIG });
      expect([status, stderr]).toEqual([2, expect.stringMatching(/^addon-why: standard input, line 1: .*\n$/)]);
    }
    expect((await run(withFlag, '', { KUBECONFIG: '' })).stderr).toMatch(/kubeconfig/i);
  });

  it('gives the same fates from files', async () => {
    const saved = join(lab.dir, 'saved.yaml');
    writeFileSync(
      saved,
      await lab.kubectl(['get', 'deploy', '-n', 'kube-system', '-o', 'yaml', '--show-managed-fields']),
    );
    for (const file of [withFlag, withAffinity]) {
      expect((await check(file, `--from ${saved}`)).answers[0].fields).toEqual((await check(file)).answers[0].fields);
    }
  });
});
