import { couldScaleTo, findAutoscaler, type ProportionalAutoscaler } from '../diagnosis/autoscaler.ts';
import type { Draft, DraftStep, Enforcer, Intent } from '../diagnosis/enforcer.ts';
import type { Evidence } from '../diagnosis/evidence.ts';
import { scaleUpTakenBack } from '../diagnosis/trace-scaling.ts';
import { isAboutAddon } from '../knowledge/match.ts';
import { addonMode } from '../kube/addon-labels.ts';
import { DEPLOYMENT, NODE } from '../kube/kinds.ts';
import type { KubeObject } from '../kube/object.ts';
import { ownersOf } from '../kube/ownership.ts';
import { numberAt } from '../kube/path.ts';
import { paramsFor } from '../kube/proportional-scaling.ts';
import { isReplicas, REPLICAS, selectorLabels } from '../kube/workload.ts';
import { kubectl, kubectlStep, namespaceWords, objectWords, selectorText } from '../remedy/commands.ts';
import { setParams } from '../remedy/recipes/autoscaler-settings.ts';
import { code, count } from '../util/text.ts';
import type { Mechanism } from './mechanism.ts';

const FIELD_MANAGER = 'cluster-proportional-autoscaler';
const SCALABLE = ['Deployment', 'ReplicaSet', 'ReplicationController'];
const SOURCES = ['https://github.com/kubernetes-sigs/cluster-proportional-autoscaler'];

/** Finding one means reading the neighbouring Deployments, which is spared where someone else plainly sets the count. */
function isWorthLooking({ object, ref, rules, askedFields, fromFiles }: Evidence): boolean {
  if (!SCALABLE.includes(ref.kind)) return false;
  if (fromFiles || addonMode(object) || rules.some(isAboutAddon) || askedFields.some(isReplicas)) return true;
  return ownersOf(object, REPLICAS).every(({ subresource }) => subresource === 'scale');
}

/** Whole Nodes are a long list. They are read only where there is a count to compare with the autoscaler's own. */
async function nodesIfNeeded(evidence: Evidence): Promise<KubeObject[]> {
  const isNeeded = evidence.askedFields.some(isReplicas) || (await scaleUpTakenBack(evidence));
  return isNeeded ? (await evidence.reader.list(NODE)).items : [];
}

function stopAutoscaler({ cluster, ref, object }: Evidence, { name, found }: ProportionalAutoscaler): Draft {
  const autoscaler = objectWords({ ...DEPLOYMENT, namespace: ref.namespace, name });
  const scale = (text: string, words: string[], replicas: number): DraftStep =>
    kubectlStep(cluster, text, 'scale', ...words, `--replicas=${replicas}`);
  const selector = selectorText(selectorLabels(found?.deployment));
  const gone = [
    'wait',
    '--for=delete',
    'pod',
    ...namespaceWords(ref.namespace),
    `--selector=${selector}`,
    '--timeout=2m',
  ];
  return {
    title: `Stop ${name}, then scale to zero`,
    supported: false,
    impact: 'turns-off',
    steps: [
      { text: 'Make sure that something else does the work of these Pods. The last step stops them all.' },
      scale('Stop the autoscaler.', autoscaler, 0),
      { text: 'Wait until its Pod has gone.', ...(selector && { command: kubectl(cluster, ...gone) }) },
      scale('Scale the workload to zero.', objectWords(ref), 0),
    ],
    undo: [
      scale('Bring the Pods back.', objectWords(ref), numberAt(object, ...REPLICAS) || 1),
      scale('Start the autoscaler.', autoscaler, 1),
    ],
    risks: [
      'With no replicas, whatever depends on this workload fails at once.',
      "If the autoscaler's own replica count is enforced, it starts again.",
    ],
    sources: SOURCES,
  };
}

async function tune(
  evidence: Evidence,
  autoscaler: ProportionalAutoscaler,
  { changes, wanted }: Intent,
): Promise<Draft[]> {
  const { cluster, ref, object } = evidence;
  const { params, configMapName: name } = autoscaler;
  const current = numberAt(object, ...REPLICAS) ?? 1;
  const replicas = changes.length > 0 ? (numberAt(wanted, ...REPLICAS) ?? current) : current;
  if (replicas === 0) return changes.length > 0 ? [stopAutoscaler(evidence, autoscaler)] : [];
  const title =
    changes.length > 0
      ? `Have the autoscaler keep ${count(replicas, 'replica')}, through ConfigMap ${name}`
      : `Set the replica count through ConfigMap ${name}`;
  const common = { title, supported: true, sources: SOURCES };
  if (!params) {
    const edit = kubectl(cluster, 'edit', `configmap/${name}`, ...namespaceWords(ref.namespace));
    return [
      {
        ...common,
        steps: [
          { text: 'I could not read its parameters. Change `min` and `max`, or the ladder, by hand.', command: edit },
        ],
      },
    ];
  }
  const advice =
    changes.length > 0
      ? 'Apply the new parameters.'
      : "The manifest holds today's parameters. Change them (`min` is the lowest count), then apply it.";
  const amendment = await setParams(
    evidence,
    name,
    changes.length > 0 ? paramsFor(params, current, replicas) : params,
    advice,
  );
  if (!amendment) {
    const text = `The addon manager restores ConfigMap ${code(name)} too, so no setting lasts here. Ask the platform's support.`;
    return [{ ...common, title: 'No lasting way to set the replica count', supported: false, steps: [{ text }] }];
  }
  const isCapped = (numberAt(params.values, 'max') || Number.POSITIVE_INFINITY) <= replicas;
  const risk =
    replicas < current
      ? `This evicts ${count(current - replicas, 'Pod')}, and the count no longer grows with the cluster.`
      : isCapped
        ? 'The count no longer grows with the cluster, since `max` is no higher.'
        : 'The autoscaler still adds more as the cluster grows.';
  const check = {
    text: 'Check that the replica count has changed.',
    command: kubectl(cluster, 'get', ...objectWords(ref)),
  };
  return [
    {
      ...common,
      ...amendment,
      steps: [...amendment.steps, check],
      risks: [...(changes.length > 0 ? [risk] : []), ...amendment.risks],
    },
  ];
}

async function find(evidence: Evidence): Promise<Enforcer[]> {
  if (!isWorthLooking(evidence)) return [];
  // An addon most likely has one, so its nodes are read in the same round trip.
  const [autoscaler] = await Promise.all([
    findAutoscaler(evidence),
    addonMode(evidence.object) && nodesIfNeeded(evidence),
  ]);
  if (!autoscaler) return [];
  const { found, name, configMapName, params } = autoscaler;
  const nodes = await nodesIfNeeded(evidence);
  const stopped = numberAt(found?.deployment, ...REPLICAS) === 0;
  const signs = [
    found
      ? `Deployment ${code(name)} runs with ${code(`--target=${found.flags.get('target')}`)}.`
      : `I could not see ${code(name)}, which usually sets this workload's replicas.`,
    ...(stopped ? [`${code(name)} is scaled to zero, so it does nothing now.`] : []),
    ...(autoscaler.configMap && params
      ? [`ConfigMap ${code(configMapName)} holds its ${params.mode} parameters.`]
      : []),
  ];
  const enforcer: Enforcer = {
    cause: 'proportional-autoscaler',
    name: `the autoscaler ${code(name)}`,
    timing: 'within seconds',
    trigger: 'reconcile',
    confidence: found ? 'inferred' : 'possible',
    evidence: signs,
    holds: stopped ? [] : ['spec.replicas'],
    writesAs: (manager) => manager === FIELD_MANAGER,
    judge({ path }) {
      if (!isReplicas(path)) return undefined;
      if (stopped) return { outcome: 'keeps', reason: 'Its autoscaler is scaled to zero.' };
      return {
        outcome: 'reverts',
        assumed: !found,
        reason: 'The autoscaler sets the count from the number of nodes and cores.',
      };
    },
    couldHaveMade: (changes) =>
      !stopped &&
      changes.every(({ path, after }) => isReplicas(path) && couldScaleTo(nodes, autoscaler, Number(after))),
    remedies: (intent) => (intent.action === 'edit' ? tune(evidence, autoscaler, intent) : []),
  };
  return [enforcer];
}

/** Sets a workload's replicas from the size of the cluster. It leaves no trace in `managedFields`, so its flags tell. */
export const proportionalAutoscaler: Mechanism = { id: 'proportional-autoscaler', find, concerns: isReplicas };
