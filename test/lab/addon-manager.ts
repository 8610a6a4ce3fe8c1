import { gkeAddons } from './addons.ts';
import type { Lab } from './lab.ts';

export const MANAGER_STYLES = ['client-side', 'server-side', 'api'] as const;
export type ManagerStyle = (typeof MANAGER_STYLES)[number];

const MODE = 'addonmanager.kubernetes.io/mode';
const LEGACY = 'kubernetes.io/cluster-service';
const FIELD_MANAGER = 'kube-addon-manager';

/** The open-source manager applies and prunes twice: by the legacy label, then by the mode label. */
const ROUNDS = [
  {
    selector: `${LEGACY}=true,${MODE}!=EnsureExists`,
    selects: (labels) => labels[LEGACY] === 'true' && labels[MODE] !== 'EnsureExists',
  },
  {
    selector: `${LEGACY}!=true,${MODE}=Reconcile`,
    selects: (labels) => labels[LEGACY] !== 'true' && labels[MODE] === 'Reconcile',
  },
];

// kubectl's prune list, in two parts: the first kinds get their labels from other objects.
const INHERITING_KINDS = ['Endpoints', 'Pod', 'ReplicaSet'];
const PRUNED_KINDS = `ConfigMap Namespace PersistentVolumeClaim PersistentVolume ReplicationController Secret Service
Job CronJob DaemonSet Deployment StatefulSet Ingress`.split(/\s/);

/**
 * Plays the addon manager as user `system:addon-manager`. The first `pass()` installs the addons.
 * Changing `manifests` between passes plays an upgrade.
 */
export function addonManager(lab: Lab, style: ManagerStyle, manifests = gkeAddons()) {
  const token = lab.tokens['system:addon-manager'];
  const identity = { token, fieldManager: FIELD_MANAGER, userAgent: FIELD_MANAGER };

  function kubectl(args: string[], items: object[]) {
    return lab.kubectl([...args, `--token=${token}`, '-f', '-'], { apiVersion: 'v1', kind: 'List', items });
  }

  async function createMissing() {
    const missing = [];
    for (const object of manifests.filter(({ metadata }) => metadata.labels?.[MODE] === 'EnsureExists')) {
      if (!(await lab.get(object.kind, object.metadata.name, object.metadata.namespace))) missing.push(object);
    }
    if (missing.length === 0) return;
    if (style === 'client-side') await kubectl(['create', '-l', `${MODE}=EnsureExists`], missing);
    else await Promise.all(missing.map((object) => lab.create(object, identity)));
  }

  async function labelled(selector: string, kinds: string[]) {
    return (await Promise.all(kinds.map((kind) => lab.list(kind, '', selector)))).flat();
  }

  /** kubectl lists each prunable kind at five requests a second. Naming only those with a match changes no outcome. */
  async function applyAndPrune(selector: string, objects: object[]) {
    const candidates = await labelled(selector, [...PRUNED_KINDS, ...INHERITING_KINDS]);
    const kinds = candidates.map(({ apiVersion, kind }) => `${apiVersion === 'v1' ? 'core/v1' : apiVersion}/${kind}`);
    const allowlist = [...new Set(['apps/v1/Deployment', ...kinds])].map((kind) => `--prune-allowlist=${kind}`);
    return kubectl(['apply', '-l', selector, '--prune=true', ...allowlist], objects);
  }

  /**
   * How GKE's server-side manager prunes is not public. This is the harsher guess, so that a remedy that survives here
   * survives either way: the labels alone doom a copy, with or without a last-applied annotation.
   */
  async function prune(selector: string, applied) {
    const keyOf = ({ kind, metadata }) => `${kind}/${metadata.namespace}/${metadata.name}`;
    const shipped = new Set(applied.map(keyOf));
    const namespaces = new Set(['kube-system', undefined, ...applied.map(({ metadata }) => metadata.namespace)]);
    for (const object of await labelled(selector, PRUNED_KINDS)) {
      const { name, namespace, ownerReferences } = object.metadata;
      if (shipped.has(keyOf(object)) || !namespaces.has(namespace) || ownerReferences) continue;
      await lab.request('DELETE', await lab.pathOf(object.kind, name, namespace), undefined, identity);
    }
  }

  async function reconcile(selector: string, objects: object[]) {
    if (style === 'client-side') return applyAndPrune(selector, objects);
    if (style === 'api') for (const object of objects) await lab.apply(object, identity);
    else await kubectl(['apply', '--server-side', '--force-conflicts', `--field-manager=${FIELD_MANAGER}`], objects);
    return prune(selector, objects);
  }

  async function pass() {
    await createMissing();
    for (const { selector, selects } of ROUNDS) {
      const objects = manifests.filter(({ metadata }) => selects(metadata.labels ?? {}));
      // kubectl refuses an empty round, and then prunes nothing.
      if (objects.length > 0) await reconcile(selector, objects);
    }
  }

  return { manifests, pass };
}
