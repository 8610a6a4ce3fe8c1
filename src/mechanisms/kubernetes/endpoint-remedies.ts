import type { Draft, DraftStep, Intent } from '../../diagnosis/enforcer.ts';
import type { Evidence } from '../../diagnosis/evidence.ts';
import { ENDPOINT_SLICE, SERVICE } from '../../kube/kinds.ts';
import type { KubeObject } from '../../kube/object.ts';
import { listAt, textAt, valueAt } from '../../kube/path.ts';
import { applyStep, deleteStep, kubectlStep, namespaceWords } from '../../remedy/commands.ts';
import { firstFree } from '../../remedy/copy.ts';
import { redoSteps, setSteps } from '../../remedy/steps.ts';
import { groupBy } from '../../util/lists.ts';
import { code } from '../../util/text.ts';

export const SERVICE_NAME = 'kubernetes.io/service-name';
export const SLICE_MANAGER = 'endpointslice.kubernetes.io/managed-by';
export const SLICE_CONTROLLER = 'endpointslice-controller.k8s.io';

const sources = ['https://kubernetes.io/docs/concepts/services-networking/endpoint-slices/'];
const UNCHECKED = 'Nothing checks these addresses, so they get traffic even when they are down.';

interface Address {
  ip: string;
  ports: unknown[];
}

/** The ready addresses of an Endpoints object or an EndpointSlice. */
function addressesOf(object: KubeObject): Address[] {
  const inSubsets = listAt(object, 'subsets').flatMap((subset) =>
    listAt(subset, 'addresses').map((address) => ({ ip: textAt(address, 'ip') ?? '', ports: listAt(subset, 'ports') })),
  );
  const inSlice = listAt(object, 'endpoints')
    .filter((endpoint) => valueAt(endpoint, ['conditions', 'ready']) !== false)
    .map((endpoint) => ({ ip: String(listAt(endpoint, 'addresses')[0]), ports: listAt(object, 'ports') }));
  return [...inSubsets, ...inSlice];
}

function missingFrom(list: Address[], addresses: Address[]): Address[] {
  const listed = new Set(list.map(({ ip }) => ip));
  return addresses.filter(({ ip }) => !listed.has(ip));
}

/** One slice holds one address family and one list of ports. */
function ownSlices({ reader, ref }: Evidence, service: string, addresses: Address[]): Promise<KubeObject[]> {
  const family = ({ ip }: Address): string => (ip.includes(':') ? 'IPv6' : 'IPv4');
  const groups = groupBy(addresses, (address) => family(address) + JSON.stringify(address.ports));
  const kind = { ...ENDPOINT_SLICE, namespace: ref.namespace };
  return Promise.all(
    [...groups.values()].map(async (group, index) => ({
      apiVersion: `${kind.group}/v1`,
      kind: kind.kind,
      metadata: {
        name: await firstFree(reader, { ...kind, name: `${service}-own${index}` }),
        namespace: ref.namespace,
        labels: { [SERVICE_NAME]: service, [SLICE_MANAGER]: 'cluster-admins' },
      },
      addressType: family(group[0] as Address),
      ports: group[0]?.ports,
      endpoints: group.map(({ ip }) => ({ addresses: [ip], conditions: { ready: true } })),
    })),
  );
}

async function addBeside(evidence: Evidence, service: string, added: Address[]): Promise<Draft> {
  return {
    title: 'Add the addresses in an EndpointSlice of your own',
    supported: true,
    objects: await ownSlices(evidence, service, added),
    steps: [applyStep(evidence.cluster, 'Create your slice. The Service then sends traffic to these addresses too.')],
    undo: [deleteStep(evidence.cluster, 'Delete your slice.')],
    risks: [UNCHECKED, 'Programs that read only the Endpoints object do not see them.'],
    sources,
  };
}

async function dropSelector(evidence: Evidence, name: string, { wanted, changes }: Intent): Promise<Draft[]> {
  const { cluster, reader, ref } = evidence;
  const { object: service } = await reader.get({ ...SERVICE, namespace: ref.namespace, name });
  const title = 'Remove the selector from the Service, and keep its addresses yourself';
  const risks = [
    'The Service no longer follows its Pods: traffic goes only to the addresses that you list.',
    UNCHECKED,
  ];
  if (!service || changes.length === 0) {
    const text = `Take \`spec.selector\` out of Service ${code(name)}. Then write the addresses, and delete the EndpointSlices that Kubernetes made for it. For the commands, ask against the cluster with \`--mine\`.`;
    return [{ title, supported: true, steps: [{ text }], risks, sources }];
  }
  const path = ['spec', 'selector'];
  const removal = { path, before: valueAt(service, path), after: undefined };
  const selector = await setSteps(evidence, service, [removal], 'Remove the selector, here and in your manifest.');
  const remove = (text: string, ...words: string[]): DraftStep =>
    kubectlStep(cluster, text, 'delete', ...words, ...namespaceWords(ref.namespace), '--ignore-not-found');
  const isSlice = ref.kind === 'EndpointSlice';
  const objects = isSlice ? await ownSlices(evidence, name, addressesOf(wanted)) : [];
  const own = objects.length > 0 ? [applyStep(cluster, 'Create your own slice.')] : [];
  const steps = [
    ...selector.steps,
    ...(isSlice
      ? [...own, remove('Delete the old Endpoints object, which would be copied into new slices.', `endpoints/${name}`)]
      : redoSteps(evidence, changes)),
    remove(
      'Delete the slices that Kubernetes made from the selector, since their addresses would stay in use.',
      'endpointslices',
      `--selector=${SERVICE_NAME}=${name},${SLICE_MANAGER}=${SLICE_CONTROLLER}`,
    ),
  ];
  const undo = [...selector.undo, ...own.map(() => deleteStep(cluster, 'Delete your slice.'))];
  return [{ title, supported: true, objects, steps, undo, risks: [...risks, ...selector.risks], sources }];
}

export async function endpointRemedies(evidence: Evidence, service: string, intent: Intent): Promise<Draft[]> {
  const { action, changes, wanted } = intent;
  if (action !== 'edit' || (changes.length > 0 && changes.every(({ path }) => path[0] === 'metadata'))) {
    const text = `This object follows Service ${code(service)}. Its labels are copied from there, and it goes when the Service is deleted.`;
    return [{ title: 'Change the Service instead', supported: true, steps: [{ text }], sources }];
  }
  const [live, mine] = [addressesOf(evidence.object), addressesOf(wanted)];
  const added = missingFrom(live, mine);
  if (changes.length > 0 && added.length === 0) {
    const text = `The addresses are those of the ready Pods that Service ${code(service)} selects, and the ports are its \`targetPort\`s. To take one Pod out, remove a label from it that the selector needs.`;
    return [{ title: 'Change the Service or its Pods instead', supported: true, steps: [{ text }], sources }];
  }
  const beside = added.length > 0 ? [await addBeside(evidence, service, added)] : [];
  const alone = await dropSelector(evidence, service, intent);
  // Where the person kept the Pods' addresses, they still want the selector.
  return live.length > 0 && missingFrom(mine, live).length === 0 ? [...beside, ...alone] : [...alone, ...beside];
}

export function changeEndpointsInstead({ cluster, ref }: Evidence, name: string): Draft {
  const text = 'Kubernetes copies the Endpoints object into this slice, so make the change there.';
  const steps = [kubectlStep(cluster, text, 'edit', `endpoints/${name}`, ...namespaceWords(ref.namespace))];
  return { title: `Change Endpoints ${name} instead`, supported: true, steps, sources };
}
