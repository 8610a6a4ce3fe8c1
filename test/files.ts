import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

type Content = string | Buffer | object;

/** Writes a file and its folders, and gives its path. An object is written as JSON. */
export function writeIn(folder: string, name: string, content: Content) {
  const path = join(folder, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content));
  return path;
}

/** Writes each file under its name, and gives the folder. */
export function writeAll(folder: string, files: Record<string, Content>) {
  for (const [name, content] of Object.entries(files)) writeIn(folder, name, content);
  return folder;
}
