// Fills the lab with ordinary objects beside the addons.
import { randomBytes } from 'node:crypto';
import pMap from 'p-map';
import { playGke, podPatch, poolAffinity } from '../test/lab/gke.ts';

const NAMESPACES = 100;
const REVISIONS = 40;

export const namespaceOf = (index: number) => `team-${index % NAMESPACES}`;
const token = (bytes: number) => randomBytes(bytes).toString('hex');

export function inParallel(from: number, to: number, work: (index: number) => Promise<unknown>) {
  const indexes = Array.from({ length: to - from }, (_, offset) => from + offset);
  return pMap(indexes, (index) => work(index).then(() => {}), { concurrency: 24 });
}

/** About 6.5 KB as the server returns it. Its free text is new in every run, so no cache of masks can help. */
export function workload(index: number) {
  const name = `app-${index}`;
  const container = (role: string) => ({
    name: role,
    image: `example.com/${role}:1.${index % 50}`,
    args: [`--instance=${token(6)}`, '--log-level=info'],
    env: Array.from({ length: 7 }, (_, key) => ({ name: `SETTING_${key}`, value: token(12) })),
    ports: [{ name: role, containerPort: role === 'app' ? 8080 : 9090 }],
    resources: { requests: { cpu: '100m', memory: '128Mi' }, limits: { memory: '256Mi' } },
    readinessProbe: { httpGet: { path: '/healthz', port: role } },
  });
  const labels = { app: name, team: namespaceOf(index) };
  return {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { name, namespace: namespaceOf(index), labels, annotations: { 'example.com/owner': token(8) } },
    spec: {
      replicas: 0,
      selector: { matchLabels: { app: name } },
      template: { metadata: { labels }, spec: { containers: [container('app'), container('proxy')] } },
    },
  };
}

function configMap(index: number, bytes: number) {
  const metadata = { name: `settings-${index}`, namespace: namespaceOf(index) };
  return { apiVersion: 'v1', kind: 'ConfigMap', metadata, data: { 'settings.conf': token(bytes / 2) } };
}

/** About 13 KB as the server returns it, with the images and conditions that a kubelet reports. */
export function busyNode(index: number) {
  const name = `gke-lab-system-pool-${index}`;
  const now = new Date().toISOString().replace(/\.\d+/, '');
  const images = Array.from({ length: 50 }, (_, image) => ({
    names: [`example.com/team/app-${image}@sha256:${token(32)}`, `example.com/team/app-${image}:1.${index}`],
    sizeBytes: 100_000_000 + image,
  }));
  const conditions = Array.from({ length: 20 }, (_, problem) => ({
    ...{ type: `Problem${problem}`, status: 'False', reason: 'NoProblem', message: 'The node is working properly' },
    ...{ lastHeartbeatTime: now, lastTransitionTime: now },
  }));
  const labels = { 'cloud.google.com/gke-nodepool': 'system-pool', 'kubernetes.io/hostname': name };
  const room = { cpu: '4', memory: '16Gi', pods: '110' };
  return {
    apiVersion: 'v1',
    kind: 'Node',
    metadata: { name, labels, annotations: { 'container.googleapis.com/instance_id': token(9) } },
    spec: { providerID: `gce://lab-project/us-central1-a/${name}` },
    status: { capacity: room, allocatable: room, images, conditions },
  };
}

/** The addons with one reverted edit, and a Deployment with deep revision history. Then the controllers stop. */
export async function smallCluster(lab) {
  const gke = await playGke(lab, 'server-side');
  await inParallel(0, NAMESPACES, (index) =>
    lab.create({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: namespaceOf(index) } }),
  );
  const deep = workload(0);
  Object.assign(deep.spec, { revisionHistoryLimit: REVISIONS });
  await lab.create(deep);
  for (let revision = 1; revision < REVISIONS; revision++) {
    const patch = podPatch({ terminationGracePeriodSeconds: 30 + revision });
    await lab.request('PATCH', await lab.pathOf('Deployment', 'app-0', namespaceOf(0)), patch);
    await lab.settled('Deployment', 'app-0', namespaceOf(0));
  }
  async function revertKubeDns() {
    await gke.applyEdited('Deployment', 'kube-dns', ({ spec }) => {
      spec.template.spec.affinity.nodeAffinity = poolAffinity('system-pool');
    });
    await gke.reconcile();
  }
  return { revertKubeDns };
}

export async function growTo10000Deployments(lab) {
  await lab.stopControllers();
  await inParallel(1, 10_000, (index) => lab.create(workload(index)));
  await inParallel(0, 20, (index) => lab.create(configMap(index, 900_000)));
}

export function growTo100000Objects(lab) {
  return inParallel(20, 90_000, (index) => lab.create(configMap(index, 1000)));
}
