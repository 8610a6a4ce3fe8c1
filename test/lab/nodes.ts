import type { Lab } from './lab.ts';

/** Ready Node objects of one GKE node pool, named `gke-lab-POOL-N`. */
export function addNodes(lab: Lab, { pool = 'default-pool', count = 3 } = {}) {
  const capacity = { cpu: '4', memory: '16Gi', pods: '110' };
  const nodes = Array.from({ length: count }, (_, index) => {
    const name = `gke-lab-${pool}-${index}`;
    const zone = `us-central1-${'abc'[index % 3]}`;
    return {
      apiVersion: 'v1',
      kind: 'Node',
      metadata: {
        name,
        labels: {
          'cloud.google.com/gke-nodepool': pool,
          'cloud.google.com/gke-os-distribution': 'cos',
          'kubernetes.io/arch': 'amd64',
          'kubernetes.io/hostname': name,
          'kubernetes.io/os': 'linux',
          'node.kubernetes.io/instance-type': 'e2-standard-4',
          'topology.kubernetes.io/region': 'us-central1',
          'topology.kubernetes.io/zone': zone,
        },
      },
      spec: { providerID: `gce://lab-project/${zone}/${name}` },
      status: { capacity, allocatable: capacity, conditions: [{ type: 'Ready', status: 'True' }] },
    };
  });
  return Promise.all(nodes.map((node) => lab.create(node, { userAgent: 'kubelet' })));
}

/**
 * Plays the scheduler and the kubelets once: every waiting Pod lands on the first node and reports Ready, so that
 * rollouts move on and Services get endpoints, and every terminating Pod goes.
 */
export async function markPodsReady(lab: Lab) {
  const [[node], pods] = await Promise.all([lab.list('Node'), lab.list('Pod', '')]);
  for (const { metadata, spec, status } of pods) {
    const path = await lab.pathOf('Pod', metadata.name, metadata.namespace);
    const call = (method: string, suffix: string, body?: object) =>
      lab.request(method, `${path}${suffix}`, body, { userAgent: 'kubelet' }).catch((error) => {
        if (error.status !== 404 && error.status !== 409) throw error;
      });
    if (metadata.deletionTimestamp) await call('DELETE', '?gracePeriodSeconds=0');
    if (metadata.deletionTimestamp || status.phase !== 'Pending') continue;
    if (node && !spec.nodeName) {
      // A DaemonSet's Pod names its node, and would be replaced without end on another.
      const terms = spec.affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution?.nodeSelectorTerms;
      const name = terms?.[0].matchFields?.[0].values[0] ?? node.metadata.name;
      await call('POST', '/binding', { metadata: { name: metadata.name }, target: { name } });
    }
    const serial = Number(metadata.resourceVersion);
    const podIP = `10.8.${(serial >> 8) % 256}.${serial % 256}`;
    const conditions = [{ type: 'Ready', status: 'True' }];
    await call('PATCH', '/status', { status: { phase: 'Running', podIP, podIPs: [{ ip: podIP }], conditions } });
  }
}
