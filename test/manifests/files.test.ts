import { mkdtempSync, rmSync, truncateSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { Readable } from 'node:stream';
import { afterAll, expect, it, vi } from 'vitest';
import { readManifestFiles } from '../../src/manifests/files.ts';
import { readManifestsIsolated } from '../../src/manifests/isolated-read.ts';
import { readManifests } from '../../src/manifests/read.ts';
import { UserError } from '../../src/util/errors.ts';
import { writeIn } from '../files.ts';

const root = mkdtempSync(join(tmpdir(), 'manifests-'));
const config = (name) => `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\n`;
const namesIn = async (...paths) => (await readManifestFiles(paths)).map(({ object }) => object.metadata.name);
afterAll(() => rmSync(root, { recursive: true }));

const write = (name, content) => writeIn(root, name, content);

it('reads a folder in order, passing over what is no manifest', async () => {
  write('app/b/c.yml', config('c'));
  write('app/a.yaml', `\ufeff${config('a')}`);
  write('app/.git/x.yaml', config('hidden'));
  write('app/kustomization.yaml', 'kind: Kustomization');
  write('app/package.json', '{"name": "x"}');
  expect(await namesIn(join(root, 'app'), write('other.txt', config('d')))).toEqual(['a', 'c', 'd']);
});

it('goes by what a file in a folder holds, not by its name', async () => {
  for (const name of ['values-dns.yaml', 'kustomization.yaml', '.hidden.yaml', 'saved.txt'])
    write(`any/${name}`, config(name));
  write('any/Chart.yaml', 'apiVersion: v2\nname: chart');
  write('any/values.yaml', 'controller:\n  apiVersion: apps/v1\n  kind: DaemonSet');
  write('any/overlay.yaml', 'apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization');
  write('any/README.md', `Use this:\n\n${config('quoted')}`);
  write('any/a.tpl', config('{{ .Name }}'));
  write('any/a.png', Buffer.from([0x89, 0xff, 0]));
  expect(await namesIn(join(root, 'any'))).toEqual([
    '.hidden.yaml',
    'kustomization.yaml',
    'saved.txt',
    'values-dns.yaml',
  ]);
});

it('refuses a manifest in another encoding, in a folder too', async () => {
  const path = write('windows/a.yaml', Buffer.from(`\ufeff${config('a')}`, 'utf16le'));
  for (const given of [path, dirname(path)]) await expect(namesIn(given)).rejects.toThrow('a.yaml is not UTF-8 text');
});

it('reads standard input', async () => {
  vi.spyOn(process, 'stdin', 'get').mockReturnValueOnce(
    Readable.from([Buffer.from(config('piped'))], { objectMode: false }),
  );
  expect(await namesIn('-')).toEqual(['piped']);
});

it('says what is wrong with a path', async () => {
  await expect(namesIn(join(root, 'absent'))).rejects.toThrow(/absent: there is no such file/);
  await expect(namesIn(dirname(write('empty/a.md', '')))).rejects.toThrow(/holds no manifests/);
  await expect(namesIn(dirname(write('bad/a.yaml', `${config('a')}\tb: c`)))).rejects.toThrow(/a.yaml, line 5/);
  const large = write('large.yaml', '');
  truncateSync(large, 65 * 1024 * 1024);
  await expect(namesIn(large)).rejects.toThrow(/limit of 64 MB/);
});

it('gives the same results and refusals from threads, with more readers than threads', async () => {
  const texts = [config('a'), 'NAME  READY', config('b')];
  const [a, table, b] = await Promise.allSettled(texts.map((text) => readManifestsIsolated(text, 'paste')));
  expect([a.value, b.value]).toEqual([texts[0], texts[2]].map((text) => readManifests(text, 'paste')));
  expect(table.reason).toBeInstanceOf(UserError);
});

it.each([
  [{ deadlineMs: 1, memoryMb: 256 }, /more than 0.001 s/],
  [{ deadlineMs: 60_000, memoryMb: 48 }, /more than 48 MB/],
])('stops a thread at %j', async (limits, message) => {
  const text = `${config('a')}list: [${'a,'.repeat(500_000)}]`;
  await expect(readManifestsIsolated(text, 'paste', undefined, limits)).rejects.toThrow(message);
});
