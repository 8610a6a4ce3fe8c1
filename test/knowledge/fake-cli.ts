import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { run } from '../lab/process.ts';

/** Some fixes pipe through jq. Their tests are skipped without it. */
export const hasJq = !spawnSync('jq', ['--version']).error;

const SCRIPT = `#!/bin/sh
case "$*" in
  *describe* | *list*) cat described ;;
  *) echo "$*" >> calls ;;
esac
`;

/** A folder with a `gcloud` and an `aws` that print `described` for a describe, or fail without it, and log the rest. Its `kubectl` runs the given script. */
export function fakeCli(described?: string, kubectl = 'true') {
  const cwd = mkdtempSync(join(tmpdir(), 'addon-why-cli-'));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  for (const name of ['gcloud', 'aws']) writeFileSync(join(cwd, name), SCRIPT, { mode: 0o755 });
  writeFileSync(join(cwd, 'kubectl'), `#!/bin/sh\n${kubectl}\n`, { mode: 0o755 });
  if (described !== undefined) writeFileSync(join(cwd, 'described'), described);
  const read = (file: string) => (existsSync(join(cwd, file)) ? readFileSync(join(cwd, file), 'utf8') : '');

  /** Runs every command, even after one that failed, as a hurried person would. Gives the last write. */
  async function follow(steps, env = {}) {
    for (const { command = '' } of steps) {
      await run('bash', ['-c', command], { cwd, env: { PATH: cwd + delimiter + process.env.PATH, HOME: cwd, ...env } });
    }
    return read('calls').trim().split('\n').at(-1);
  }
  return { follow, read };
}
