import type { Circumstances, Draft, DraftStep, Enforcer, Intent, Verdict } from '../../diagnosis/enforcer.ts';
import type { Evidence } from '../../diagnosis/evidence.ts';
import type { Change } from '../../kube/diff.ts';
import { ADMISSION_POLICY, MUTATING_WEBHOOK, NAMESPACE } from '../../kube/kinds.ts';
import { describeRef, refOf } from '../../kube/object.ts';
import { CLIENT_SIDE_APPLY, managersOf, ownersOf } from '../../kube/ownership.ts';
import { isKubernetes, writesTo } from '../../kube/writers.ts';
import { kubectl, kubectlStep, objectWords } from '../../remedy/commands.ts';
import { appendSteps, fieldsOr, redoSteps } from '../../remedy/steps.ts';
import { capitalize, code } from '../../util/text.ts';
import { AT_ADMISSION } from '../common/at-admission.ts';
import { sentCopy, wasSent } from '../common/sent.ts';
import type { Mechanism } from '../mechanism.ts';
import { GATEKEEPER_GROUP, GATEKEEPER_PAGE, gatekeeperMutators } from './gatekeeper.ts';
import { KYVERNO_CEL_GROUP, KYVERNO_EXCLUDE_PAGE, KYVERNO_GROUP, kyvernoMutators } from './kyverno.ts';
import type { Mutator } from './mutator.ts';
import { matchingAdmissionPolicies, matchingWebhooks } from './webhooks.ts';

const ON_PURPOSE = 'Someone set this up on purpose, often for security. Ask its owner first.';
const COMMON = { cause: 'admission', ...AT_ADMISSION } satisfies Partial<Enforcer>;
/** The policy engines, with the annotations that each leaves on what it has changed. */
const ENGINES = [
  {
    name: 'Kyverno',
    marks: ['policies.kyverno.io/last-applied-patches', 'policies.kyverno.io/patches'],
    page: KYVERNO_EXCLUDE_PAGE,
    search: kyvernoMutators,
  },
  {
    name: 'Gatekeeper',
    marks: ['gatekeeper.sh/mutations', 'gatekeeper.sh/mutation-id'],
    page: GATEKEEPER_PAGE,
    search: gatekeeperMutators,
  },
];

type Engine = (typeof ENGINES)[number];

/** The person's value was sent, another is stored, and nobody has written the field since. */
function wasAltered(evidence: Evidence, sent: unknown, change: Change): boolean {
  const writers = managersOf(ownersOf(evidence.object, change.path, evidence.schema));
  return (
    wasSent(evidence, sent, change) &&
    writers.every((writer) => writer === CLIENT_SIDE_APPLY || (evidence.ref.kind === 'Pod' && isKubernetes(writer)))
  );
}

function judge(
  evidence: Evidence,
  sent: unknown,
  mutator: Mutator,
  change: Change,
  { lost }: Circumstances,
): Verdict | undefined {
  const effect = mutator.effectOn(change);
  if (effect === 'always')
    return { outcome: 'reverts', reason: 'The policy matches this object and sets this field on every write.' };
  if (effect === 'fills' && change.after === undefined)
    return { outcome: 'reverts', reason: 'The policy fills this field in when it is left out.' };
  if (effect !== 'maybe') return undefined;
  if (lost && wasAltered(evidence, sent, change)) {
    // Without a record of writers, something may as well have overwritten it later.
    const outcome = writesTo(evidence.object).length > 0 ? 'reverts' : 'unsure';
    return {
      outcome,
      confidence: 'possible',
      reason: `Your value was sent, yet another was stored, and ${mutator.name} matches this object.`,
    };
  }
  // Most clusters have webhooks that match everything. In files, someone chose to show this one.
  const isSuspect = mutator.isTargeted || evidence.fromFiles;
  return isSuspect
    ? {
        outcome: 'unsure',
        reason: `${capitalize(mutator.name)} matches this object. I cannot work out whether it changes this field.`,
      }
    : undefined;
}

function dryRun({ cluster }: Evidence, { changes }: Intent): DraftStep {
  return {
    text: `To confirm it, set \`FILE\` to your manifest. A dry run shows ${fieldsOr(changes, 'the object')} as it would be stored.`,
    command: `${kubectl(cluster, 'apply', '--dry-run=server', '-o', 'yaml', '-f')} "\${FILE:?}"`,
  };
}

async function exempt(
  evidence: Evidence,
  { holder, exemption, exclusions, source }: Mutator,
  intent: Intent,
): Promise<Draft[]> {
  const ref = refOf(holder);
  const additions = exclusions?.(intent.changes) ?? [];
  const advice = `In ${describeRef(ref)}, ${exemption}.`;
  const byHand = kubectlStep(evidence.cluster, advice, 'get', ...objectWords(ref), '-o', 'yaml');
  const { steps, undo, risks } =
    additions.length > 0
      ? await appendSteps(evidence, holder, additions, 'Exclude this one object from each rule that sets the field.')
      : { steps: [dryRun(evidence, intent), byHand], undo: [{ text: 'Take the exemption out again.' }], risks: [] };
  const redo = evidence.ref.kind === 'Pod' ? [{ text: 'Create the Pod again.' }] : redoSteps(evidence, intent.changes);
  const title = `Exclude the object from ${ref.kind} ${ref.name}`;
  return [
    { title, supported: true, steps: [...steps, ...redo], undo, risks: [ON_PURPOSE, ...risks], sources: [source] },
  ];
}

function enforcerOf(evidence: Evidence, sent: unknown, mutator: Mutator): Enforcer {
  return {
    ...COMMON,
    name: mutator.name,
    confidence: 'inferred',
    evidence: [],
    judge: (change, how) => judge(evidence, sent, mutator, change, how),
    remedies: (intent) => exempt(evidence, mutator, intent),
  };
}

/** A policy engine that left its mark on the object, where its policies cannot be read. */
function marked(evidence: Evidence, { name: engine, page }: Engine, annotation: string): Enforcer {
  const text = `The annotation ${code(annotation)} names the policy. Exclude this object in it, or ask its owner for an exception.`;
  return {
    ...COMMON,
    name: `a ${engine} policy`,
    confidence: 'possible',
    evidence: [`Its annotation ${code(annotation)} says that ${engine} changed it before it was stored.`],
    judge: (_, { lost }) =>
      lost
        ? { outcome: 'unsure', reason: `${engine} changed this object, but I could not read which fields.` }
        : undefined,
    remedies: (intent) => [
      {
        title: `Exclude the object from the ${engine} policy`,
        supported: true,
        steps: [dryRun(evidence, intent), { text }],
        risks: [ON_PURPOSE],
        sources: [page],
      },
    ],
  };
}

async function find(evidence: Evidence): Promise<Enforcer[]> {
  const { object, ref, askedFields, reader, fromFiles } = evidence;
  if (askedFields.length === 0 && !fromFiles) return [];
  const [configurations, admissionPolicies, sent] = await Promise.all([
    reader.list(MUTATING_WEBHOOK),
    reader.list(ADMISSION_POLICY),
    sentCopy(evidence),
  ]);
  const isUnlisted = configurations.missing !== 'absent';
  const hasMutators = fromFiles || configurations.items.length + admissionPolicies.items.length > 0;
  const namespace = hasMutators && ref.namespace ? await reader.get({ ...NAMESPACE, name: ref.namespace }) : undefined;
  const admitted = { ...evidence, namespaceLabels: namespace?.object && (namespace.object.metadata.labels ?? {}) };
  const webhooks = matchingWebhooks(admitted, configurations.items);
  const serves = ({ name }: Engine, { holder }: Mutator): boolean => holder.metadata.name.includes(name.toLowerCase());
  const searches = ENGINES.map(async (engine) => {
    const mark = engine.marks.find((key) => object.metadata.annotations?.[key]);
    const isAround = isUnlisted || mark || webhooks.some((webhook) => serves(engine, webhook));
    return { engine, mark, policies: isAround ? await engine.search(admitted) : [] };
  });
  const [bound, engines] = await Promise.all([
    matchingAdmissionPolicies(admitted, admissionPolicies.items),
    Promise.all(searches),
  ]);
  // An engine's webhook does nothing but run its policies.
  const opaque = webhooks.filter(
    (webhook) => !engines.some(({ engine, policies }) => policies.length > 0 && serves(engine, webhook)),
  );
  const mutators = [
    ...engines.flatMap(({ policies }) => policies),
    ...bound,
    ...opaque.toSorted((a, b) => Number(b.isTargeted) - Number(a.isTargeted)),
  ];
  return [
    ...engines.flatMap(({ engine, mark, policies }) =>
      mark && policies.length === 0 ? [marked(evidence, engine, mark)] : [],
    ),
    ...mutators.map((mutator) => enforcerOf(evidence, sent, mutator)),
  ];
}

/** Webhooks and policies that change an object on its way in. Finding them takes reads, so it waits for a field to ask about. */
export const mutation: Mechanism = {
  id: 'admission',
  find,
  reads: {
    namespaced: {
      [KYVERNO_GROUP]: ['policies', 'policyexceptions'],
      [KYVERNO_CEL_GROUP]: ['namespacedmutatingpolicies'],
    },
    clusterScoped: {
      [KYVERNO_GROUP]: ['clusterpolicies'],
      [KYVERNO_CEL_GROUP]: ['mutatingpolicies'],
      [GATEKEEPER_GROUP]: ['assign', 'assignimage', 'assignmetadata', 'modifyset'],
    },
  },
  annotations: [/policies\.kyverno\.io\/(?:last-applied-)?patches|gatekeeper\.sh\/mutation(?:s|-id)/],
};
