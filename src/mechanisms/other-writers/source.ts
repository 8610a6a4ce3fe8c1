import type { Draft, Intent } from '../../diagnosis/enforcer.ts';
import type { Evidence } from '../../diagnosis/evidence.ts';
import { CONFIG_MAP, SYSTEM_NAMESPACE } from '../../kube/kinds.ts';
import { type KubeObject, labelsAndAnnotations, refKey, refOf } from '../../kube/object.ts';
import { flatMapAsync } from '../../util/lists.ts';
import { splitWords } from '../../util/text.ts';
import { isCustom, readOwner } from '../owner/chain.ts';
import { intoResource } from '../owner/climb.ts';
import { patchOwner } from '../owner/patch.ts';
import type { Writer } from './identify.ts';

/** Each costs a read. */
const MOST = 8;
const COMMON = /^(?:.|io|com|org|net|dev|app|sig|the|program|field|kubernete|operator|controller|manager)$/;

/** Custom resources of the writer's product that the object names, and ConfigMaps that are named after the writer. */
async function sourcesOf({ reader, object, ref }: Evidence, writer: Writer): Promise<KubeObject[]> {
  const marks = labelsAndAnnotations(object);
  const domains = Object.keys(marks).flatMap((key) => /^(?!.*kubernetes\.io\/)(.+)\//.exec(key)?.[1] ?? []);
  const isAmong = (name: string, ...texts: string[]): boolean =>
    splitWords(name).some((word) => !COMMON.test(word) && splitWords(texts.join(' ')).includes(word));
  const kinds = (await reader.kinds()).filter((kind) => isCustom(kind) && isAmong(kind.group, writer.name, ...domains));
  const isNamed = ({ metadata: { name } }: KubeObject): boolean =>
    Object.values(marks).includes(name) || `${ref.name}-`.startsWith(`${name}-`);
  const { namespace } = ref;
  const queries = kinds.slice(0, MOST).map(({ group, kind }) => ({ group, kind, namespace, metadataOnly: true }));
  const resources = await flatMapAsync(queries, async (query) => (await reader.list(query)).items);
  const { items } = await reader.list({ ...CONFIG_MAP, namespace: namespace ?? SYSTEM_NAMESPACE, metadataOnly: true });
  const settings = items.filter(({ metadata }) => isAmong(metadata.name, writer.name));
  const sources = [...resources.filter(isNamed), ...settings];
  // What has an owner is made beside the object, and is not its source.
  return sources.filter((each) => refKey(refOf(each)) !== refKey(ref) && !each.metadata.ownerReferences?.length);
}

/** A patch for the one object that looks like an unknown program's source, and that has a setting for every change. */
export async function patchSource(evidence: Evidence, writer: Writer, { changes }: Intent): Promise<Draft[]> {
  if (writer.isPerson || changes.length === 0 || evidence.ref.kind === 'Secret') return [];
  const ends = await flatMapAsync((await sourcesOf(evidence, writer)).slice(0, MOST), async (source) => {
    const end = await intoResource(evidence, evidence.object, changes, await readOwner(evidence, refOf(source)));
    return end && end.changes.length > 0 && end.open.length === 0 ? [end] : [];
  });
  return ends[0] && ends.length === 1 ? patchOwner(evidence, { ...ends[0], isGuess: true }) : [];
}
