import type { Change } from '../kube/diff.ts';
import { type KubeObject, refOf } from '../kube/object.ts';
import { knownSchema } from '../kube/schema.ts';
import { maskAside } from '../redaction/aside.ts';
import { type BothForms, changeRedactor } from '../redaction/changes.ts';
import { isCustomResource } from '../redaction/free-text.ts';
import type { Masker } from '../redaction/mask.ts';
import type { Redacted } from '../redaction/redacted.ts';
import { pause } from '../util/pause.ts';
import type { EditGroup } from './detect/detection.ts';
import type { LiveEdit } from './detect/live-edits.ts';
import type { Judgement } from './detect/predict-revert.ts';
import { describeWrite, type Write } from './detect/write.ts';
import type { ObjectSnapshot, StoredObject } from './objects.ts';

/** All that is stored of one write. It holds no clear value. */
export interface WriteRecord
  extends Pick<Write, 'action' | 'version' | 'at' | 'writer'>,
    Omit<Judgement<Redacted<LiveEdit>>, 'liveEdits'> {
  changes: Redacted<Change>[];
}

/** An object as a list or a watch delivered it. */
export interface Seen extends BothForms<KubeObject> {
  snapshot: ObjectSnapshot;
}

interface Revealed {
  write: Write;
  liveEdits: LiveEdit[];
  inBothForms(edit: LiveEdit): BothForms<LiveEdit>;
  redact(judgement: Judgement): WriteRecord;
}

function withOwners<Body extends KubeObject>(body: Body | undefined, managedFields: unknown): Body | undefined {
  return body && { ...body, metadata: { ...body.metadata, managedFields } };
}

/**
 * Compares an event with what is stored, in clear. Stored text that is still on the object is revealed, so text that
 * is only masked in another way than before is no change. Text that has gone stays a mask.
 */
export async function revealWrite(
  { clear, redacted: body, snapshot }: Seen,
  stored: StoredObject | undefined,
  masker: Masker,
  isDeleted = false,
): Promise<Revealed> {
  const { version } = snapshot;
  const kept = { body: stored?.body(), edits: stored?.liveEdits() ?? [] };
  // Only a custom resource has masks in its field sets, and reading them is slow.
  const owners = isCustomResource(clear) ? undefined : kept.body?.metadata.managedFields;
  const masked = owners ? { ...kept, body: withOwners(kept.body, undefined) } : kept;
  const hints = { like: { clear: { body: clear }, redacted: { body } } };
  const revealed = await maskAside<typeof kept>(masker, clear, 'reveal', masked, [clear], hints);
  const liveEdits = revealed.edits;
  const before = owners ? withOwners(revealed.body, owners) : revealed.body;
  await pause();
  const isNew = !stored?.exists || before?.metadata.uid !== clear.metadata.uid;
  const action = isDeleted ? 'deleted' : isNew ? 'created' : 'updated';
  const write = describeWrite(
    { action, version, at: Date.now(), before, after: clear, schema: knownSchema(refOf(clear)) },
    { before: kept.body, after: body },
  );
  const redactChange = changeRedactor(
    [{ clear, redacted: body }, ...(before && kept.body ? [{ clear: before, redacted: kept.body }] : [])],
    kept.edits.map((redacted, index) => ({ clear: liveEdits[index] ?? redacted, redacted })),
  );
  function redactGroup<Group extends EditGroup>({ edits, ...group }: Group) {
    return { ...group, edits: edits.map(redactChange) };
  }
  return {
    write,
    liveEdits,
    inBothForms: (edit) => ({ clear: edit, redacted: redactChange(edit) }),
    redact: ({ withdrawn, origin, ...judgement }) => ({
      ...{ action, version, at: write.at, writer: write.writer, withdrawn, origin },
      changes: write.changes.map(redactChange),
      reverts: judgement.reverts.map(redactGroup),
      superseded: judgement.superseded.map(redactGroup),
      doomed: judgement.doomed.map(redactGroup),
    }),
  };
}
