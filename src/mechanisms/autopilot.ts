import type { Circumstances, Draft, DraftStep, Enforcer, Intent, Verdict } from '../diagnosis/enforcer.ts';
import type { Evidence } from '../diagnosis/evidence.ts';
import { nameField } from '../diagnosis/names.ts';
import { autopilotAnnotation } from '../knowledge/platform.ts';
import type { Change } from '../kube/diff.ts';
import { controllerOf, describeRef, isMap, type JsonMap, parseJsonMap, refOf } from '../kube/object.ts';
import { formatPath, listAt, mapAt, type Path, startsWith, stepText, valueAt, withValues } from '../kube/path.ts';
import { parseQuantity } from '../kube/quantity.ts';
import { isWorkload, POD_SPEC } from '../kube/workload.ts';
import { patchCommand, reversed } from '../remedy/commands.ts';
import { code, listOf } from '../util/text.ts';
import { AT_ADMISSION } from './common/at-admission.ts';
import type { Mechanism } from './mechanism.ts';

const ANNOTATION = 'autopilot.gke.io/resource-adjustment';
const SOURCES = ['https://docs.cloud.google.com/kubernetes-engine/docs/concepts/autopilot-resource-requests'];

/** The least that a class with a minimum grants a whole Pod. DaemonSets may ask for less. */
const MINIMUMS: Record<string, string> = { cpu: '50m', memory: '52Mi' };

function podSpecOf({ ref }: Evidence): Path {
  if (ref.kind === 'Pod') return ['spec'];
  return ref.kind === 'CronJob' ? ['spec', 'jobTemplate', ...POD_SPEC] : POD_SPEC;
}

function sameAmount(a: unknown, b: unknown): boolean {
  return parseQuantity(a) === parseQuantity(b);
}

/** What Autopilot altered and the object still holds: `before` is what it granted, `after` what was asked for. */
function adjustments(evidence: Evidence, record: JsonMap | undefined): Change[] {
  const granted = ['containers', 'initContainers'].flatMap((list) =>
    listAt(record, 'output', list)
      .filter(isMap)
      .flatMap((container) =>
        ['requests', 'limits'].flatMap((side) =>
          Object.entries(mapAt(container, side)).map(([resource, before]) => {
            const entry = [list, { name: String(container.name) }];
            const path = [...podSpecOf(evidence), ...entry, 'resources', side, resource];
            return { path, before, after: valueAt(record, ['input', ...entry, side, resource]) };
          }),
        ),
      ),
  );
  return granted.filter(
    ({ path, before, after }) => !sameAmount(before, after) && sameAmount(before, valueAt(evidence.object, path)),
  );
}

/** Pods that get a node of their own kind: the Performance class, a chosen machine series, or an accelerator. */
function hasNoMinimum(pod: unknown): boolean {
  const placement = JSON.stringify([valueAt(pod, ['nodeSelector']), valueAt(pod, ['affinity', 'nodeAffinity'])]);
  const resources = JSON.stringify(listAt(pod, 'containers').map((container) => valueAt(container, ['resources'])));
  return (
    /"(Performance|Accelerator|cloud\.google\.com\/(machine-family|gke-accelerator|gke-tpu-accelerator))"/.test(
      placement,
    ) || /"(nvidia\.com\/gpu|google\.com\/tpu)"/.test(resources)
  );
}

/** The minimum is the Pod's, so only a lone container's request shows that it is missed. */
function missedMinimum(evidence: Evidence, { path, after }: Change): string | undefined {
  const containers = [...podSpecOf(evidence), 'containers'];
  const isRequest = startsWith(path, containers) && path.at(-2) === 'requests';
  if (!isRequest || evidence.ref.kind === 'DaemonSet' || listAt(evidence.object, ...containers).length !== 1)
    return undefined;
  const minimum = MINIMUMS[stepText(path.at(-1) ?? '')];
  return (parseQuantity(after) ?? Number.POSITIVE_INFINITY) < (parseQuantity(minimum) ?? 0) ? minimum : undefined;
}

function judge(
  evidence: Evidence,
  adjusted: Change[],
  change: Change,
  { edit, lost }: Circumstances,
): Verdict | undefined {
  const known = adjusted.find(({ path }) => formatPath(path) === formatPath(change.path));
  const minimum = missedMinimum(evidence, change);
  if (!known && !minimum) return undefined;
  const isExempt = hasNoMinimum(valueAt(withValues(evidence.object, edit?.changes ?? []), podSpecOf(evidence)));
  if (!lost && isExempt) return undefined;
  if (known && sameAmount(known.after, change.after)) {
    const asked = known.after === undefined ? 'no value' : code(String(known.after));
    return {
      outcome: 'reverts',
      reason: `The request was for ${asked}, and Autopilot stored ${code(String(known.before))}.`,
    };
  }
  const [wanted = Number.NaN, asked = Number.NaN, granted = Number.NaN] = [
    change.after,
    known?.after,
    known?.before,
  ].map(parseQuantity);
  if (asked < granted && wanted < granted) {
    const reason = `Autopilot raised this to ${code(String(known?.before))} before, for its minimum or its ratio of CPU to memory.`;
    return { outcome: 'reverts', assumed: true, confidence: 'possible', reason };
  }
  return minimum && !isExempt
    ? { outcome: 'reverts', reason: `Autopilot raises this to at least ${code(minimum)}.` }
    : undefined;
}

function describeSetting(path: Path, value: unknown): string {
  return `${nameField(path)} to ${code(String(value))}`;
}

/** Without bursting a limit is cut to its request, so only a higher request keeps it. */
function raiseRequests({ object, cluster }: Evidence, altered: Change[], source: string): Draft[] {
  const changes = altered.flatMap((limit) => {
    const path = limit.path.with(-2, 'requests');
    const before = valueAt(object, path);
    const isCut = limit.path.at(-2) === 'limits' && (parseQuantity(limit.after) ?? 0) > (parseQuantity(before) ?? 0);
    return isCut && sameAmount(before, limit.before) ? [{ path, before, after: limit.after }, limit] : [];
  });
  if (changes.length === 0) return [];
  const settings = changes.map(({ path, after }) => describeSetting(path, after));
  const patch = (text: string, made: Change[]): DraftStep[] =>
    controllerOf(object) || !isWorkload(refOf(object)) ? [] : [{ text, command: patchCommand(cluster, object, made) }];
  return [
    {
      title: 'Raise the request to the limit that you need',
      supported: true,
      steps: [
        {
          text: `Without bursting, Autopilot makes each limit equal to its request. In ${source}, set ${listOf(settings, 6)}.`,
        },
        ...patch('Deploy that, or make the same change now.', changes),
      ],
      undo: [{ text: `Put the earlier values back in ${source}.` }, ...patch('Put them back now.', reversed(changes))],
      risks: [
        'Autopilot bills for requests, and may raise the other resource to keep its ratio of CPU to memory.',
        'The Pods are replaced.',
      ],
      sources: SOURCES,
    },
  ];
}

function remedies(evidence: Evidence, { changes }: Intent, adjusted: Change[]): Draft[] {
  const { object } = evidence;
  const altered = adjusted.filter(({ path, after }) =>
    changes.length > 0 ? changes.some((other) => startsWith(path, other.path)) : after,
  );
  const granted = altered.map(({ path, before }) => describeSetting(path, before));
  const owner = controllerOf(object);
  const source = owner ? `${describeRef(owner)}, from which its operator writes this ${object.kind}` : 'your manifest';
  return [
    ...raiseRequests(evidence, altered, source),
    {
      title: `Ask for what Autopilot grants${owner ? `, in ${owner.kind} ${owner.name}` : ''}`,
      supported: true,
      steps: [
        ...(granted.length > 0
          ? [
              {
                text: `In ${source}, set ${listOf(granted, 6)}. Your Pods already run with that, and are billed for it.`,
              },
            ]
          : []),
        {
          text: 'In the general-purpose class the minimum for a Pod is 50m and 52Mi where the cluster supports bursting, and otherwise 250m and 512Mi, in steps of 250m. Each vCPU needs 1 to 6.5 GiB. Autopilot raises whichever of the two is too low.',
        },
      ],
      sources: SOURCES,
    },
    {
      title: 'For smaller requests, run the workload on a Standard cluster',
      supported: true,
      steps: [
        {
          text: "Standard nodes take any request. A cluster's mode cannot be changed, so this means moving the workload.",
        },
      ],
      sources: SOURCES,
    },
  ];
}

function find(evidence: Evidence): Enforcer[] {
  const { object } = evidence;
  const sign = autopilotAnnotation(object);
  if (!sign) return [];
  const adjusted = adjustments(evidence, parseJsonMap(object.metadata.annotations?.[ANNOTATION]));
  // A value that Autopilot only filled in was nobody's change.
  const lost = adjusted.filter(({ after }) => after !== undefined);
  const enforcer: Enforcer = {
    cause: 'autopilot',
    name: 'GKE Autopilot',
    ...AT_ADMISSION,
    confidence: 'inferred',
    evidence: [`It is on an Autopilot cluster, as shown by ${sign}.`],
    holds: lost.map(({ path }) => formatPath(path)),
    judge: (change, how) => judge(evidence, adjusted, change, how),
    trace:
      lost.length > 0 ? { changes: lost, evidence: [`${code(ANNOTATION)} records what was asked for.`] } : undefined,
    remedies: (intent) => (intent.action === 'edit' ? remedies(evidence, intent, adjusted) : []),
  };
  return [enforcer];
}

/** GKE Autopilot, which fits CPU and memory to its minimums and ratios on the way in. */
export const autopilot: Mechanism = {
  id: 'autopilot',
  find,
  annotations: [/autopilot\.gke\.io\/(?:resource-adjustment|warden-version)/],
};
