import { open, readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { codeOf, messageOf, UserError } from '../util/errors.ts';
import { withPauses } from '../util/pause.ts';
import { utf8Text } from '../util/utf8.ts';
import { checkSize } from './limits.ts';
import type { Fallback, Manifest } from './manifest.ts';
import { manifestsIn } from './read.ts';

export const STANDARD_INPUT = 'standard input';
/** Files that have a manifest's header, but are read by a tool and never sent to a cluster. */
const TOOL_FILE = /^apiVersion: *["']?(?:kustomize\.config\.k8s\.io|skaffold|kpt\.dev|kind\.x-k8s\.io)\//m;
const REASONS: Record<string, string> = {
  ENOENT: 'there is no such file or folder. Check the path.',
  EACCES: 'permission is denied. Check who may read it.',
};

export function isManifestName(file: string): boolean {
  return /\.(?:ya?ml|json)$/i.test(file);
}

function cannotRead(path: string): (error: unknown) => never {
  return (error) => {
    throw new UserError(`Cannot read ${path}: ${REASONS[codeOf(error) ?? ''] ?? messageOf(error)}`);
  };
}

/** A pipe has no size to check beforehand, so the limit is applied as it is read. */
async function textOf(stream: AsyncIterable<Buffer>, name: string): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    checkSize(size, name);
    chunks.push(chunk);
  }
  return utf8Text(Buffer.concat(chunks), name);
}

export async function fileText(path: string): Promise<string> {
  const file = await open(path).catch(cannotRead(path));
  return textOf(file.createReadStream(), path);
}

/** Whether two of `apiVersion`, `kind` and `metadata` stand at its top. A chart's values may have them further in. */
function holdsManifest(text: string): boolean {
  const [, margin = '', first = ''] = /^([ -]*)([^\s#-])/m.exec(text) ?? [];
  const before = '{['.includes(first) ? '(?:^|[\\s{,])' : `^[ -]{${margin.length}}`;
  const keys = ['apiVersion["\']? *: *["\'\\w]', 'kind["\']? *: *["\'\\w]', 'metadata["\']? *:'];
  return keys.filter((key) => new RegExp(`${before}["']?${key}`, 'm').test(text)).length >= 2 && !TOOL_FILE.test(text);
}

/** It pauses, so that a handshake with the cluster can go on meanwhile. */
function read(text: string, file: string, fallback?: Fallback): Promise<Manifest[]> {
  return withPauses(manifestsIn(text, file, fallback));
}

/** A file of any other name may be a picture, a template, or a page that only quotes a manifest. */
async function readEntry(path: string, fallback?: Fallback): Promise<Manifest[]> {
  const isNamedSo = isManifestName(path);
  const text = await (isNamedSo ? fileText(path) : fileText(path).catch(() => ''));
  const start = /^(?!---) *[^\s#].*/m.exec(text)?.[0] ?? '';
  const isPlain = /^ *(?:\w+:|[{[])/.test(start) && !/^```|^[^"'#\n]*\{[{%]/m.test(text);
  return holdsManifest(text) && (isNamedSo || isPlain) ? read(text, path, fallback) : [];
}

/** Links to folders are not followed, so the walk always ends. */
async function readFolder(folder: string, fallback?: Fallback): Promise<Manifest[]> {
  const entries = await readdir(folder, { withFileTypes: true }).catch(cannotRead(folder));
  const found: Manifest[][] = [];
  for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) {
      if (!/^\.|^node_modules$/.test(entry.name)) found.push(await readFolder(path, fallback));
    } else if (entry.isFile() || isManifestName(path)) found.push(await readEntry(path, fallback));
  }
  return found.flat();
}

async function readPath(path: string, fallback?: Fallback): Promise<Manifest[]> {
  if (path === '-') return read(await textOf(process.stdin, STANDARD_INPUT), STANDARD_INPUT, fallback);
  if (!(await stat(path).catch(cannotRead(path))).isDirectory()) return read(await fileText(path), path, fallback);
  const found = await readFolder(path, fallback);
  if (found.length === 0) throw new UserError(`${path} holds no manifests. Check the path.`);
  return found;
}

/** The objects in files and folders, in order. `-` is standard input. */
export async function readManifestFiles(paths: string[], fallback?: Fallback): Promise<Manifest[]> {
  const found: Manifest[][] = [];
  for (const path of new Set(paths)) found.push(await readPath(path, fallback));
  return found.flat();
}
