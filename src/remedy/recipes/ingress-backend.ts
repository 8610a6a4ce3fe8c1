import type { RemedyStep } from '../../diagnosis/answer.ts';
import type { Intent } from '../../diagnosis/enforcer.ts';
import type { Evidence } from '../../diagnosis/evidence.ts';
import { DEPLOYMENT, INGRESS } from '../../kube/kinds.ts';
import type { KubeObject } from '../../kube/object.ts';
import { listAt, numberAt, textAt, valueAt, withValue } from '../../kube/path.ts';
import { containersOf, POD_SPEC, REPLICAS } from '../../kube/workload.ts';
import { code, listOf } from '../../util/text.ts';
import { applyStep, deleteStep, kubectl, rolloutCommand, wordOr } from '../commands.ts';
import { COPY_LABEL, copyRisks, freeName, isRunnable, wantedCopy } from '../copy.ts';
import { placementRisks } from '../placement.ts';
import { type Built, NEEDS_WHOLE_OBJECT } from './built.ts';

const MAX_NAMESPACES = 5;
const SERVICE_PORT = 80;
const BACKEND_POINTER = '/spec/defaultBackend';

interface Health {
  healthPath: string;
  port: number;
}

/** GKE's controller goes by the annotation, and takes an Ingress with no class at all. */
function ingressClassOf(ingress: KubeObject): string {
  return (
    ingress.metadata.annotations?.['kubernetes.io/ingress.class'] ??
    textAt(ingress, 'spec', 'ingressClassName') ??
    'gce'
  );
}

function hasBackend(ingress: KubeObject): boolean {
  return Boolean(valueAt(ingress, ['spec', 'defaultBackend']) ?? valueAt(ingress, ['spec', 'backend']));
}

async function backendIn(
  namespace: string,
  evidence: Evidence,
  intent: Intent,
  health: Health,
): Promise<[KubeObject, KubeObject]> {
  const name = await freeName(evidence, namespace);
  let copy = wantedCopy(evidence, intent, { name, namespace, traffic: 'separate' });
  const [container = {}] = containersOf(copy);
  const at = [...POD_SPEC, 'containers', { name: String(container.name) }];
  const port = numberAt(listAt(container, 'ports')[0], 'containerPort') ?? health.port;
  const path = textAt(container, 'livenessProbe', 'httpGet', 'path') ?? health.healthPath;
  // The load balancer takes its health check from the readiness probe. It would otherwise ask for `/`, and get 404.
  copy = withValue(copy, [...at, 'readinessProbe'], container.readinessProbe ?? { httpGet: { path, port } });
  copy = withValue(copy, [...at, 'ports'], container.ports ?? [{ containerPort: port }]);
  copy = withValue(copy, REPLICAS, numberAt(intent.wanted, ...REPLICAS) ?? 1);
  // These exist, or are allowed, only in the original's namespace.
  for (const field of ['serviceAccount', 'serviceAccountName', 'priorityClassName', 'priority']) {
    copy = withValue(copy, [...POD_SPEC, field], undefined);
  }
  const spec = {
    type: 'NodePort',
    selector: { [COPY_LABEL]: name },
    ports: [{ name: 'http', port: SERVICE_PORT, targetPort: port }],
  };
  return [copy, { apiVersion: 'v1', kind: 'Service', metadata: { name, namespace }, spec }];
}

/** The `test` operations make each patch fail rather than replace a backend that is not ours. */
function pointIngressAt(
  { cluster }: Evidence,
  service: KubeObject,
  ingress: string | undefined,
): { on: RemedyStep; off: RemedyStep } {
  const { name, namespace = '' } = service.metadata;
  const value = { service: { name, port: { number: SERVICE_PORT } } };
  function patch(...operations: object[]): string {
    const flags = ['-n', namespace, '--type=json', '-p', JSON.stringify(operations)];
    return `${kubectl(cluster, 'patch', 'ingress', ...flags)} ${wordOr(ingress, 'INGRESS')}`;
  }
  const ready = rolloutCommand(cluster, { ...DEPLOYMENT, name, namespace });
  const which = ingress ? `Ingress ${code(`${namespace}/${ingress}`)}` : 'your Ingress (set `INGRESS` to its name)';
  return {
    on: {
      text: `Wait until the backend is ready, and then point ${which} at it. The patch fails if the Ingress has a default backend already.`,
      command: `${ready} && ${patch({ op: 'test', path: BACKEND_POINTER, value: null }, { op: 'add', path: BACKEND_POINTER, value })}`,
    },
    off: {
      text: `Take it off ${which}, and give the load balancer a few minutes.`,
      command: patch({ op: 'test', path: BACKEND_POINTER, value }, { op: 'remove', path: BACKEND_POINTER }),
    },
  };
}

/** An own default backend beside each Ingress that falls back on the managed one. */
export async function ingressBackend(evidence: Evidence, intent: Intent, health: Health): Promise<Built> {
  if (!isRunnable(intent.wanted)) return NEEDS_WHOLE_OBJECT;
  const { cluster, reader } = evidence;
  const [{ items }, placement] = await Promise.all([reader.list(INGRESS), placementRisks(evidence, intent.wanted)]);
  const ingresses = items.filter((ingress) => ingressClassOf(ingress).startsWith('gce'));
  const namespaceOf = ({ metadata }: KubeObject): string => metadata.namespace ?? 'default';
  const taken = ingresses.filter(hasBackend);
  const open = ingresses.filter((ingress) => !hasBackend(ingress));
  const wanted = [...new Set(open.map(namespaceOf))];
  const namespaces = open.length > 0 ? wanted.slice(0, MAX_NAMESPACES) : [taken.map(namespaceOf)[0] ?? 'default'];
  const backends = await Promise.all(namespaces.map((namespace) => backendIn(namespace, evidence, intent, health)));

  const switches = backends.flatMap(([, service]) => {
    const here = open.filter((ingress) => namespaceOf(ingress) === service.metadata.namespace);
    const names = ingresses.length > 0 ? here.map(({ metadata }) => metadata.name) : [undefined];
    return names.map((ingress) => pointIngressAt(evidence, service, ingress));
  });
  const takenNames = listOf(
    taken.map((ingress) => code(`${namespaceOf(ingress)}/${ingress.metadata.name}`)),
    5,
  );
  const risks = [
    ingresses.length === 0 &&
      'I found no GKE Ingress, so the manifest uses the namespace `default`. The backend must be in the namespace of the Ingress that uses it.',
    taken.length > 0 &&
      `I left ${takenNames} alone, because a \`defaultBackend\` is set there already and is often the application itself.`,
    ingresses.length > 0 &&
      open.length === 0 &&
      'No Ingress falls back on the managed backend today, so the copy gets no traffic until one names it.',
    wanted.length > MAX_NAMESPACES &&
      `Only the first ${MAX_NAMESPACES} namespaces are covered. Ask again afterwards for the rest.`,
    open.some((ingress) => ingressClassOf(ingress) === 'gce-internal') &&
      'An internal Ingress needs NEGs: annotate the Service with `cloud.google.com/neg: {"ingress": true}` unless GKE does.',
  ].filter((risk) => risk !== false);

  return {
    objects: backends.flat(),
    steps: [applyStep(cluster, 'Create the backend and its Service.'), ...switches.map(({ on }) => on)],
    undo: [...switches.map(({ off }) => off), deleteStep(cluster, 'Delete the backend.')],
    warnings: placement,
    risks: [...risks, ...copyRisks(intent)],
  };
}
