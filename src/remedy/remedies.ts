import type { Remedy } from '../diagnosis/answer.ts';
import type { Diagnosis } from '../diagnosis/diagnosis.ts';
import type { Draft, Enforcer, Intent } from '../diagnosis/enforcer.ts';
import type { Evidence } from '../diagnosis/evidence.ts';
import { type KubeObject, refOf } from '../kube/object.ts';
import { withValues } from '../kube/path.ts';
import { isHandEdit } from '../kube/writers.ts';
import { writeManifests } from '../manifests/write.ts';
import { flatMapAsync } from '../util/lists.ts';
import { possibleOnCluster } from './autopilot.ts';
import { draftsFromRules } from './from-rules.ts';
import { onlyWhatWasAsked, withoutSecretValues } from './safeguards.ts';

const RANKS = ['first', undefined, 'last', 'last-resort'];
const ONLY_LOOKS = /^(?:addon-why |kubectl (?:\S+ )?(?:get|edit|explain|describe|api-resources) [^|&]*$)/;

function madeBy({ via, recorded }: Diagnosis): Intent['madeBy'] {
  if (via) return via === 'edit' || via === 'patch' ? 'hand' : 'manifest';
  // A write through `scale` carries the bare name `kubectl`.
  if (!recorded?.editor || recorded.editor === 'kubectl') return undefined;
  return isHandEdit(recorded.editor) ? 'hand' : 'manifest';
}

function intentAgainst(enforcer: Enforcer, diagnosis: Diagnosis, { object }: Evidence): Intent {
  const { action, findings } = diagnosis;
  // A value that was refused on the way in would be refused in a copy too.
  const storable = findings.filter(
    (finding) => finding.enforcer === enforcer || finding.enforcer?.trigger !== 'admission',
  );
  let wanted: KubeObject | undefined;
  return {
    action,
    madeBy: madeBy(diagnosis),
    planned: findings.every(({ fate }) => fate !== 'reverted'),
    changes: findings.filter((finding) => finding.enforcer === enforcer).map(({ change }) => change),
    // Advice never looks at it.
    get wanted() {
      wanted ??= withValues(
        object,
        storable.map(({ change }) => change),
      );
      return wanted;
    },
  };
}

export function remedyOf(draft: Draft): Remedy {
  const { title, objects = [], risks = [], sources = [] } = draft;
  const supported = draft.supported && sources.length > 0;
  const [steps = [], undo = []] = [draft.steps, draft.undo].map((list) =>
    list?.map(({ writes: _writes, ...step }) => step),
  );
  const manifest = objects.length > 0 ? writeManifests(objects) : null;
  return { title, supported, manifest, objects: objects.map(refOf), steps, undo, risks, sources };
}

function isWeak({ objects, steps, rank }: Draft): boolean {
  return rank?.startsWith('last') || (!objects && steps.every(({ command }) => !command || ONLY_LOOKS.test(command)));
}

/** A remedy for `any` cause follows every setting and the person's own source, and precedes mere advice. */
async function withSecondObject(drafts: Draft[], main: Enforcer, intent: Intent, evidence: Evidence): Promise<Draft[]> {
  const hasCopy = drafts.some(({ objects }) => objects?.some(({ kind }) => kind === evidence.ref.kind));
  if (main.trigger === 'admission' || hasCopy) return drafts;
  const anyone = { ...main, cause: 'any', rule: undefined };
  const second = await draftsFromRules(evidence, anyone, intent);
  const weak = main.deploysFrom === 'git' ? -1 : drafts.findIndex(isWeak);
  return drafts.toSpliced(weak < 0 ? drafts.length : weak, 0, ...second.slice(0, 1));
}

/** Best first: those against the main culprit, and among them a rule's before a mechanism's general ones. */
export async function draftsFor(diagnosis: Diagnosis, evidence: Evidence): Promise<Draft[]> {
  const against = diagnosis.culprits.map(
    (enforcer) => [enforcer, intentAgainst(enforcer, diagnosis, evidence)] as const,
  );
  if (!against[0]) return [];
  const drafts = await flatMapAsync(against, async ([enforcer, intent]) => {
    const offered = await Promise.all([draftsFromRules(evidence, enforcer, intent), enforcer.remedies(intent)]);
    return withoutSecretValues(onlyWhatWasAsked(offered.flat(), intent, evidence), intent, evidence);
  });
  const ranked = RANKS.flatMap((rank) => drafts.filter((draft) => draft.rank === rank));
  return (await possibleOnCluster(await withSecondObject(ranked, ...against[0], evidence), evidence)).filter(
    (draft, index, all) => all.findIndex(({ title }) => title === draft.title) === index,
  );
}
