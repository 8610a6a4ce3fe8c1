import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { loadRules } from '../../src/knowledge/load.ts';
import { packageFile } from '../../src/util/package-files.ts';
import { writeAll } from '../files.ts';
import { runCli } from '../lab/cli.ts';
import { edited, object } from '../mechanisms/ask.ts';
import { rules } from './addons.ts';

/** The manual's own example, so that it cannot go stale. */
const [, RULE] = /```yaml\n(.+?)```/s.exec(readFileSync(packageFile('docs', 'writing-a-rule.md'), 'utf8'));

function folderWith(files: Record<string, string>) {
  const folder = mkdtempSync(join(tmpdir(), 'addon-why-rules-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeAll(folder, { 'config.yaml': 'rules: ./rules', ...files });
  const options = { cwd: folder, env: { ADDON_WHY_CONFIG: join(folder, 'config.yaml') } };
  return { rules: join(folder, 'rules'), cli: (...words) => runCli(words, options) };
}

describe("a team's own rules", () => {
  it('add a cause, and a remedy with the wanted value', async () => {
    const live = object('v1', 'ResourceQuota', 'tenant-quota', { spec: { hard: { pods: '10' } } });
    const { cli } = folderWith({
      'rules/tenant-quota.yaml': RULE,
      'live.json': JSON.stringify(live),
      'mine.json': JSON.stringify(edited(live, 'spec.hard.pods', '40')),
    });
    const { stdout } = await cli('quota/tenant-quota', '--from', 'live.json', '--mine', 'mine.json', '-o', 'json');
    const { cause, remedies } = JSON.parse(stdout);
    expect(cause).toMatchObject({ id: 'tenant-operator', confidence: 'inferred' });
    expect(remedies[0].manifest).toMatch(/kind: Tenant\n.*name: shop\n.*quota:\n +pods: "40"/s);
  });

  it('replace a shipped rule that has their file name', async () => {
    const loaded = await loadRules(folderWith({ 'rules/kube-dns.yaml': RULE }).rules);
    expect(loaded.filter(({ id }) => id === 'kube-dns').map(({ title }) => title)).toEqual(["a tenant's quota"]);
    expect(loaded).toHaveLength(rules.length);
  });

  it.each([
    ['an unknown key', 'harm: 40', 'hram: 40', /hram/],
    ['a bad pattern', 'name: tenant-quota }', 'name: "tenant-(" }', /not a regular expression/],
    ['an empty match', /\{ kind: ResourceQuota, name: tenant-quota \}/, '{}', /every object/],
    ['an unknown variable', 'tenant/{{namespace}}', 'tenant/{{tenant}}', /\{\{tenant\}\} is not a variable/],
    ['a near miss that matches', 'name: team-quota', 'name: tenant-quota', /must not match/],
    ['broken YAML', 'harm: 40', 'harm: 40: 50', /mappings/],
  ])('are refused for %s, by file and line', async (_, good, bad, problem) => {
    const text = RULE.replace(good, bad);
    const line = text.split('\n').findIndex((each, index) => each !== RULE.split('\n')[index]) + 1;
    const error = await loadRules(folderWith({ 'rules/mine.yaml': text }).rules).catch((thrown) => thrown);
    expect(error.message).toContain(`mine.yaml:${line}:`);
    expect(error.message).toMatch(problem);
  });

  it('may not share an id', async () => {
    const { rules: folder } = folderWith({ 'rules/a/quota.yaml': RULE, 'rules/b/quota.yaml': RULE });
    await expect(loadRules(folder)).rejects.toThrow(/`quota` is taken by/);
  });
});

describe('addon-why rules', () => {
  it('lists own and shipped rules, and shows one by id or alias', async () => {
    const { cli } = folderWith({ 'rules/tenant-quota.yaml': RULE });
    const [list, shown, unknown] = await Promise.all([
      cli('rules'),
      cli('rules', 'show', 'typha'),
      cli('rules', 'show', 'calco'),
    ]);
    for (const id of ['tenant-quota', ...rules.map((rule) => rule.id)]) expect(list.stdout).toContain(id);
    expect(shown.stdout).toMatch(/Calico.*Matches.*Fixes.*Sources/s);
    expect(unknown).toMatchObject({ status: 2, stderr: expect.stringMatching(/Did you mean .?calico/) });
  });

  it('validates a folder', async () => {
    const { cli } = folderWith({ 'rules/good.yaml': RULE, 'bad/bad.yaml': RULE.replace('harm: 40', 'harm: 400') });
    const [good, bad] = await Promise.all([cli('rules', 'validate'), cli('rules', 'validate', 'bad')]);
    expect(good).toMatchObject({ status: 0, stdout: expect.stringContaining('1 rule in') });
    expect(bad).toMatchObject({ status: 2, stderr: expect.stringMatching(/bad\.yaml:\d+: harm/) });
  });
});
