import { neighboursOf, usualFlags } from '../diagnosis/autoscaler.ts';
import type { Draft, Enforcer, Intent } from '../diagnosis/enforcer.ts';
import type { Evidence } from '../diagnosis/evidence.ts';
import { DAEMON_SET } from '../kube/kinds.ts';
import { sameKind } from '../kube/object.ts';
import { numberAt, overlaps, type Path, textAt, valueAt, withValue } from '../kube/path.ts';
import { containersOf, flagsOf, REPLICAS, resizedContainer, resourcePath } from '../kube/workload.ts';
import { amend } from '../remedy/amend.ts';
import { code } from '../util/text.ts';
import type { Mechanism } from './mechanism.ts';
import { mayBeResized } from './proportional-resizer.ts';

const CAUSE = 'fluentd-scaler';
const POLICY = { group: 'scalingpolicy.kope.io', kind: 'ScalingPolicy' };
const SETTINGS = ['requests', 'limits'].flatMap((side) => ['cpu', 'memory'].map((resource) => ({ side, resource })));

interface Scaler {
  /** Absent when only a rule says that there is one. */
  deployment?: string;
  policy: string;
  container: string;
}

async function findScaler(evidence: Evidence): Promise<Scaler | undefined> {
  const { object, ref } = evidence;
  const usual = usualFlags(evidence, CAUSE);
  const { items, missing } = await neighboursOf(evidence);
  const found = items
    .flatMap((deployment) => containersOf(deployment).map((each) => ({ deployment, flags: flagsOf(each) })))
    .find(({ flags }) => flags.get('ds-name') === ref.name);
  if (numberAt(found?.deployment, ...REPLICAS) === 0) return undefined;
  const policy = (found?.flags ?? (missing === 'absent' ? undefined : usual))?.get('scaling-policy');
  const container = usual?.get('container') ?? textAt(containersOf(object)[0], 'name');
  return policy && container ? { deployment: found?.deployment.metadata.name, policy, container } : undefined;
}

function fieldOf({ container }: Scaler, { side, resource }: (typeof SETTINGS)[number]): Path {
  return resourcePath(container, side, resource);
}

async function setPolicy(evidence: Evidence, scaler: Scaler, { wanted }: Intent): Promise<Draft[]> {
  const { ref, reader } = evidence;
  const metadata = { name: scaler.policy, namespace: ref.namespace };
  const spec = SETTINGS.reduce(
    (result, setting) => {
      const value = valueAt(wanted, fieldOf(scaler, setting));
      const { side, resource } = setting;
      const at: Path = ['containers', { name: scaler.container }, 'resources', side, { resource }, 'base'];
      return value === undefined ? result : withValue(result, at, `${value}`);
    },
    (await reader.get({ ...POLICY, ...metadata })).object?.spec ?? {},
  );
  const policy = { apiVersion: `${POLICY.group}/v1alpha1`, kind: POLICY.kind, metadata, spec };
  const amendment = await amend(
    evidence,
    policy,
    'Apply the policy. Within a minute the scaler replaces the Pods, node by node.',
  );
  if (!amendment) return [];
  return [
    {
      ...amendment,
      title: `Set CPU and memory in ScalingPolicy ${scaler.policy}`,
      supported: true,
      impact: 'disruptive',
      risks: ['With too little memory the agent is killed, and what it had buffered may be lost.', ...amendment.risks],
      sources: evidence.rules.find(({ enforcers }) => enforcers.some(({ cause }) => cause === CAUSE))?.sources,
    },
  ];
}

async function find(evidence: Evidence): Promise<Enforcer[]> {
  const scaler = sameKind(evidence.ref, DAEMON_SET) && mayBeResized(evidence) ? await findScaler(evidence) : undefined;
  if (!scaler) return [];
  const { deployment, container } = scaler;
  const enforcer: Enforcer = {
    cause: CAUSE,
    name: deployment ? `the scaler ${code(deployment)}` : "the agent's scaler",
    timing: 'within about a minute',
    trigger: 'reconcile',
    confidence: deployment ? 'inferred' : 'possible',
    evidence: [
      deployment
        ? `Deployment ${code(deployment)} runs with ${code(`--ds-name=${evidence.ref.name}`)}.`
        : 'I could not see the scaler that usually sizes this agent.',
    ],
    holds: [`spec.template.spec.containers[${container}].resources`],
    // It runs `kubectl set resources`.
    writesAs: (manager) => manager === 'kubectl-set' || manager === 'kubectl',
    judge: ({ path }) =>
      SETTINGS.some((setting) => overlaps(path, fieldOf(scaler, setting))) && resizedContainer(path)
        ? {
            outcome: 'reverts',
            assumed: !deployment,
            reason: "The scaler sets this container's CPU and memory every minute.",
          }
        : undefined,
    remedies: (intent) => (intent.action === 'edit' ? setPolicy(evidence, scaler, intent) : []),
  };
  return [enforcer];
}

/** A script that sets one DaemonSet's CPU and memory every minute, from its defaults or from a ScalingPolicy. */
export const policyScaler: Mechanism = {
  id: CAUSE,
  find,
  concerns: (path) => resizedContainer(path) !== undefined,
  reads: { namespaced: { [POLICY.group]: ['scalingpolicies'] } },
};
