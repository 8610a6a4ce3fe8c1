import { mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Lab } from './lab.ts';
import { markPodsReady } from './nodes.ts';
import { run } from './process.ts';

/** These need a cloud, the internet, a running container or a person at an editor. */
const NEEDS_MORE_THAN_THE_LAB =
  /\b(gcloud|curl) |(^|&& |\$\()(aws|az|helm|flux|argocd|addon-why) |^kubectl (\S+ )?(run|edit|logs|exec) /;

/** Plays the kubelets for as long as `work` takes. */
async function withKubelets<T>(lab: Lab, work: () => Promise<T>) {
  let working = true;
  const kubelets = (async () => {
    for (; working; await sleep(100)) await markPodsReady(lab);
  })();
  try {
    return await work();
  } finally {
    working = false;
    await kubelets;
  }
}

/** Runs a remedy's commands as a person would, in a shell beside `remedy.yaml`. Gives those that it had to skip. */
export function runSteps(lab: Lab, remedy, steps = remedy.steps, { afterEach = async () => {} } = {}) {
  const cwd = mkdtempSync(join(lab.dir, 'remedy-'));
  if (remedy.manifest) writeFileSync(join(cwd, 'remedy.yaml'), remedy.manifest);
  return withKubelets(lab, async () => {
    const skipped: string[] = [];
    for (const { command } of steps.filter((step) => step.command)) {
      const canRun = !NEEDS_MORE_THAN_THE_LAB.test(command);
      if (!canRun) skipped.push(command);
      // `-n` still checks the syntax of a command that cannot run.
      const flags = canRun ? ['-o', 'pipefail', '-c'] : ['-n', '-c'];
      const { status, stderr } = await run('bash', [...flags, command], { cwd, env: lab.env });
      if (status !== 0) throw new Error(`${command}\n${stderr}`);
      await afterEach();
    }
    return skipped;
  });
}
