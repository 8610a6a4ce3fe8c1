import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

const PACKAGES = [
  'kubernetes-server=1.34',
  'kubernetes-client=1.34',
  'etcd',
  'kubernetes-helm',
  'opentofu',
  'terraform-provider-kubernetes',
];
const PROGRAMS = ['etcd', 'kube-apiserver', 'kube-controller-manager', 'kubectl', 'kubeadm', 'helm', 'tofu'];

const prefix = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'addon-why', 'lab');
const ownFolder = process.env.KUBEBUILDER_ASSETS;

export const binFolder = ownFolder || join(prefix, 'bin');
/** For `tofu init -plugin-dir`, which then asks no registry. */
export const providerFolder = join(binFolder, '..', 'plugins');

/** Why the lab cannot run, or `undefined` when it can. */
export function labProblem() {
  const missing = PROGRAMS.filter((program) => !existsSync(join(binFolder, program)));
  if (missing.length === 0) return undefined;
  return `${binFolder} lacks ${missing.join(', ')}. Install micromamba, mamba or conda, or set KUBEBUILDER_ASSETS to a folder that has them.`;
}

export function installBinaries() {
  if (ownFolder) return;
  for (const installer of ['micromamba', 'mamba', 'conda']) {
    if (!labProblem()) return;
    const verb = existsSync(join(prefix, 'conda-meta')) ? 'install' : 'create';
    spawnSync(installer, [verb, '-y', '-q', '-p', prefix, '--override-channels', '-c', 'conda-forge', ...PACKAGES], {
      stdio: 'inherit',
    });
  }
}
