import pMap, { pMapIterable } from 'p-map';
import type { Answer } from '../diagnosis/answer.ts';
import type { Inspection } from '../diagnosis/evidence.ts';
import type { Finding } from '../diagnosis/finding.ts';
import { releaseObjectsOf } from '../diagnosis/later-deploy.ts';
import { predict } from '../diagnosis/predict.ts';
import { predictDeploy } from '../diagnosis/predict-deploy.ts';
import type { ClusterReader } from '../diagnosis/reader.ts';
import type { ClusterContext } from '../evidence/context.ts';
import { inspect } from '../evidence/inspect.ts';
import { withPlannedScalers } from '../evidence/planned-scalers.ts';
import { createReader } from '../evidence/reader.ts';
import { ifUnreadable } from '../evidence/source.ts';
import { serverSideConflicts } from '../kube/conflicts.ts';
import type { Change } from '../kube/diff.ts';
import { HELM_RELEASE_NAME } from '../kube/helm-release.ts';
import { describeRef, type KubeObject, refOf } from '../kube/object.ts';
import { apartFrom, overlapFinder } from '../kube/overlap.ts';
import { knownSchema, type Schema } from '../kube/schema.ts';
import { type CheckVia, changesVia, type Via } from '../kube/via.ts';
import { wantedChanges } from '../kube/wanted.ts';
import { kindInfoOf } from '../lookup/kinds.ts';
import { forManyObjects } from '../lookup/many-objects.ts';
import { lineOf, type Manifest } from '../manifests/manifest.ts';
import { sharesNumber } from '../mechanisms/kubernetes/shared-port.ts';
import { answerOf } from './answer.ts';
import type { IsIgnored } from './ignore-file.ts';
import { allowingForGaps, fileNotes, liveCounterpart, requireKnownContainers, withNamespace } from './own-file.ts';
import { redactAnswer } from './redact-answer.ts';
import { revealedHistory } from './revealed-history.ts';
import { isSyncedFrom } from './synced-source.ts';

/** The API server takes this many requests at once on one connection. */
const CONCURRENT_OBJECTS = 100;
/** How many objects may have been read, and wait to be judged. */
const READ_AHEAD = 300;
const MANY_OBJECTS = 20;

export interface CheckOptions {
  /** Left out: `deploy` for a chart's output and for files that are synced from Git, and otherwise `apply`. */
  via?: CheckVia;
  /** The Git remotes of the repository that holds a file. */
  remotesOf?(file: string): Promise<string[]>;
  isIgnored?: IsIgnored;
  /** For manifests that name none. */
  namespace?: string;
  onProgress?(done: number): void;
}

export interface CheckAnswer extends Answer {
  /** Where the object starts. */
  at: { file: string; line: number };
  /** The worst of its fields' fates. */
  outcome: 'will-revert' | 'unknown' | 'will-stay';
  via: CheckVia;
  /** How many of its findings the ignore file left out. */
  ignored?: number;
  /** It cannot be checked, and fails nothing: a Secret among the files of a deploy, or an object that is ignored. */
  skipped?: boolean;
}

type Checked = Answer & Pick<CheckAnswer, 'via' | 'ignored' | 'skipped'>;

/** A manifest, and the read of its live object. */
interface Started {
  manifest: Manifest;
  reading: Promise<KubeObject | undefined>;
}

function outcomeOf({ fields, cause }: Answer): CheckAnswer['outcome'] {
  if (fields.some(({ fate }) => fate === 'will-revert')) return 'will-revert';
  return cause.id === 'unknown' || fields.some(({ fate }) => fate === 'unknown') ? 'unknown' : 'will-stay';
}

function unchecked(manifest: Manifest, options: CheckOptions, { cluster }: ClusterContext, reason: string): Checked {
  const { object } = manifest;
  const isIgnored = options.isIgnored?.(
    { ...refOf(object), namespace: object.metadata.namespace ?? options.namespace },
    'unknown',
  );
  const summary = `I cannot check ${describeRef(refOf(object))}. ${reason}`;
  const empty = { fields: [], enforced: [], free: [], remedies: [], evidence: [], notes: [], alternatives: [] };
  return {
    object: refOf(object),
    cluster: cluster.name,
    cause: { id: 'unknown', confidence: 'possible', summary },
    ...empty,
    via: options.via ?? (isChartOutput(manifest) ? 'deploy' : 'apply'),
    ...(isIgnored && { ignored: 1, skipped: true }),
  };
}

/**
 * With a whole manifest, `patch` stands for patching in what differs. Fed the whole file, kubectl would also scramble
 * untouched ports that share a number.
 */
function changesMade(live: KubeObject, { written, partial, elided }: Manifest, schema: Schema, via: Via): Change[] {
  const changes = changesVia(live, written, schema, via);
  if (via === 'apply') {
    // kubectl drops these in silence, which the person needs to hear.
    const dropped = apartFrom(
      wantedChanges(live, written, schema, 'patch').filter((change) => sharesNumber(live, change)),
      changes,
    );
    return [...changes, ...dropped];
  }
  if (via !== 'patch' || (partial && !elided)) return changes;
  const differsAt = overlapFinder(wantedChanges(live, written, schema, 'whole'));
  return changes.filter(({ path }) => {
    const ports = path.slice(0, path.indexOf('ports') + 1);
    return ports.length === 0 || differsAt({ path: ports });
  });
}

/** Where its comments have been dropped, `helm template` still gives the label, and not the release's annotations. */
function isChartOutput({ isRendered, object: { metadata } }: Manifest): boolean {
  return (
    isRendered ||
    (metadata.labels?.['app.kubernetes.io/managed-by'] === 'Helm' && !metadata.annotations?.[HELM_RELEASE_NAME])
  );
}

/** A file that was saved from the cluster is nobody's source, wherever it lies. */
async function isToolsSource(
  manifest: Manifest,
  inspection: Inspection,
  { remotesOf }: CheckOptions,
): Promise<boolean> {
  if (manifest.object.metadata.uid) return false;
  if (
    manifest.isRendered ||
    (isChartOutput(manifest) && inspection.evidence.object.metadata.annotations?.[HELM_RELEASE_NAME])
  )
    return true;
  return remotesOf !== undefined && isSyncedFrom(inspection, () => remotesOf(manifest.file));
}

async function checkOne(
  { manifest, reading }: Started,
  options: CheckOptions,
  context: ClusterContext,
  reader: ClusterReader,
): Promise<Checked> {
  const mine = manifest.object;
  const live = await reading;
  if (!live && manifest.partial)
    return unchecked(manifest, options, context, 'The file holds only part of it, and the object itself is not there.');
  if (live) requireKnownContainers(live, manifest);
  const namespace = mine.metadata.namespace ?? options.namespace;
  const object = withNamespace(live ?? mine, namespace, context);
  // Only a server-side apply takes part of an object as it is.
  const asked = options.via === undefined || options.via === 'deploy' ? 'apply' : options.via;
  const readAs = manifest.partial && asked !== 'server-side' ? 'patch' : asked;
  // What was cut out of a paste is no removal, but the whole file will still be applied, with what that does to additions.
  const via = manifest.elided ? asked : readAs;
  const isElsewhere =
    live?.metadata.namespace && !namespace && live.metadata.namespace !== (context.defaultNamespace ?? 'default');
  const isServed = live || !context.source.complete || (await kindInfoOf(refOf(mine), context.source));
  const notes = [
    ...fileNotes(manifest),
    ...(isElsewhere
      ? [`The file names no namespace, so I took the one in \`${live.metadata.namespace}\`. Give kubectl \`-n\` too.`]
      : []),
    ...(isServed ? [] : [`The cluster has no kind ${mine.kind} yet, so its fields were not checked.`]),
  ];

  const schema = (await reader.schema(refOf(object))) ?? knownSchema(refOf(object));
  const changes = live ? changesMade(object, manifest, schema, readAs) : [];
  const askedFields = changes.map(({ path }) => path);
  const [inspection] = await Promise.all([
    inspect(object, context, { exists: Boolean(live), askedFields, reader, exactSchema: true }),
    (options.via ?? 'deploy') === 'deploy' && releaseObjectsOf({ ref: refOf(object), object, reader }),
  ]);
  if (live) context.redactor?.judged(mine, live);
  const conflicts = live && via === 'server-side' ? serverSideConflicts(live, mine, schema) : [];
  let ignored = 0;
  function sift(findings: Finding[]): Finding[] {
    const kept = findings.filter(
      ({ fate, cause, change }) => fate === 'will-stay' || !options.isIgnored?.(refOf(object), cause, change.path),
    );
    ignored += findings.length - kept.length;
    return kept;
  }
  const plan = { mine, via, changes, conflicts, sift };
  const isDeploy = options.via ? options.via === 'deploy' : await isToolsSource(manifest, inspection, options);
  const predicted = isDeploy
    ? await predictDeploy(inspection, {
        ...plan,
        partial: manifest.partial,
        recorded: await revealedHistory(inspection.evidence, context),
      })
    : predict(inspection, plan);
  const diagnosis = allowingForGaps(predicted, manifest.isRefused ? { ...manifest, unjudged: true } : manifest);
  const answer = await answerOf(diagnosis, inspection.evidence, notes);
  const lines = diagnosis.findings.map(({ change }) => lineOf(manifest, change.path));
  const { file, line } = manifest;
  const fields = answer.fields.map((field, index) => ({ ...field, at: { file, line: lines[index] ?? line } }));
  const checked: Checked = { ...answer, fields, via: isDeploy ? 'deploy' : asked, ...(ignored > 0 && { ignored }) };
  return redactAnswer(checked, diagnosis, inspection.evidence, context);
}

/** Makes the reads that judging will need, while the schema is still on the way. Most serve the other objects too. */
async function readBeside(
  live: KubeObject,
  manifest: Manifest,
  context: ClusterContext,
  reader: ClusterReader,
): Promise<void> {
  const askedFields = changesMade(live, manifest, knownSchema(refOf(live)), 'patch').map(({ path }) => path);
  const options = { askedFields, reader: reader.ahead(), exactSchema: false, guesses: false };
  await inspect(live, { ...context, redactor: undefined }, options);
}

/** For each object in the person's files: which changes will stay, which will be reverted, and what to do instead. */
export async function check(
  manifests: Manifest[],
  options: CheckOptions,
  where: ClusterContext,
): Promise<CheckAnswer[]> {
  const namespace = options.namespace ?? where.defaultNamespace ?? 'default';
  const refs = manifests.map(({ object }) => ({ ...refOf(object), namespace: object.metadata.namespace ?? namespace }));
  const context = manifests.length > MANY_OBJECTS ? { ...where, source: forManyObjects(where.source, refs) } : where;
  const source = withPlannedScalers(
    context.source,
    manifests.map(({ object }) => object),
  );
  const reader = createReader({ ...context, source });
  let done = 0;
  async function start(manifest: Manifest, index: number): Promise<Started> {
    const { object } = manifest;
    const reading = liveCounterpart(object, options.namespace, context);
    // Whatever fails here is met again when the object is judged, if that needs the read.
    reader.schema(refOf(object)).catch(() => {});
    if (index === 0) reading.then((live) => live && readBeside(live, manifest, context, reader)).catch(() => {});
    await reading.catch(() => {});
    return { manifest, reading };
  }
  async function answerFor(started: Started): Promise<CheckAnswer> {
    const { manifest } = started;
    const answer = await checkOne(started, options, context, reader).catch(
      ifUnreadable(({ message }) => unchecked(manifest, options, context, message)),
    );
    options.onProgress?.(++done);
    return { ...answer, at: { file: manifest.file, line: manifest.line }, outcome: outcomeOf(answer) };
  }
  const started = pMapIterable(manifests, start, { concurrency: CONCURRENT_OBJECTS, backpressure: READ_AHEAD });
  const answers = await pMap(started, answerFor, { concurrency: CONCURRENT_OBJECTS });
  const isDeploy = answers.some(({ via }) => via === 'deploy');
  return answers.map((answer) =>
    isDeploy && answer.object.kind === 'Secret' && answer.outcome === 'unknown' ? { ...answer, skipped: true } : answer,
  );
}
