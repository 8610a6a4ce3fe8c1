import type { KubeObject, ManagedFieldsEntry } from './object.ts';

/** Field managers that stand for a person at a terminal or a console, or for a script that runs the same tools. */
const PEOPLES_TOOLS =
  /^(?:kubectl.*|oc|k9s|lens|headlamp|dashboard|GoogleCloudConsole|Mozilla|node-fetch|curl|before-first-apply|flux-client-side-apply|addon-why)$/i;
const KUBERNETES = /^(?:kube-(?:controller-manager|scheduler|apiserver)|kubelet|k3s)$/;

export function isPeoplesTool(manager: string): boolean {
  return PEOPLES_TOOLS.test(manager);
}

/** kubectl writing a whole manifest, which a person, a pipeline and a client-side addon manager all do. */
export function appliesManifest(manager: string): boolean {
  return /^kubectl(?:-client-side-apply|-last-applied|-create|-replace)?$/.test(manager);
}

/** A person's tool that changes single fields, such as `kubectl edit` or k9s. */
export function isHandEdit(manager: string): boolean {
  return isPeoplesTool(manager) && !appliesManifest(manager) && manager !== 'before-first-apply';
}

/** Whether a chart or a manifest made the write. Plain `kubectl` is also the name of `kubectl scale`. */
export function isDeployed(manager: string | undefined): boolean {
  return manager !== undefined && manager !== 'kubectl' && !isHandEdit(manager);
}

export function isKubernetes(manager: string): boolean {
  return KUBERNETES.test(manager);
}

/** The object's record of writers, less those of its status. */
export function writesTo({ metadata }: KubeObject): ManagedFieldsEntry[] {
  return (metadata.managedFields ?? []).filter(({ subresource }) => subresource !== 'status');
}

export function writerAmong(object: KubeObject, writesAs: (manager: string) => boolean): string | undefined {
  return writesTo(object).find(({ manager }) => typeof manager === 'string' && writesAs(manager))?.manager;
}

/** Whether one of these field managers applies the object server-side. */
export function isAppliedBy(object: KubeObject, writesAs: (manager: string) => boolean): boolean {
  return writesTo(object).some(({ manager = '', operation }) => operation === 'Apply' && writesAs(manager));
}
