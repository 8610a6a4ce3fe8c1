import { builtinKinds } from '../kube/builtin-kinds.ts';
import { groupOf, isMap, type JsonMap, type KubeObject } from '../kube/object.ts';
import { textAt } from '../kube/path.ts';
import { builtinVersion, successorOf, withCurrentHpa } from './api-versions.ts';
import { type Lines, linesAt, startOf } from './lines.ts';
import type { Fallback, Located, Manifest } from './manifest.ts';
import { checkedMetadata, checkText, withoutNullEntries } from './metadata.ts';
import { fieldName, lostIndentation, Problem, unrenderedTemplate } from './problem.ts';
import { containersIn, missingField } from './required-fields.ts';

/** The fields that built-in kinds have at their top, and so those that a bare patch can start with. */
export const TOP_FIELDS = new Set(
  `apiVersion kind metadata spec status data binaryData stringData immutable rules aggregationRule subjects roleRef
  webhooks provisioner parameters reclaimPolicy allowVolumeExpansion volumeBindingMode mountOptions allowedTopologies
  secrets imagePullSecrets automountServiceAccountToken subsets globalDefault`.split(/\s+/),
);
const INNER_FIELDS = ['name', 'namespace', 'labels', 'annotations', 'replicas', 'selector', 'containers', 'template'];
const EXAMPLE = 'Give it from the top, with `kind`, `metadata.name` and each parent field down to the change.';

function refuseFragment(map: JsonMap, lines: Lines): void {
  const stray = Object.keys(map).find((key) => !TOP_FIELDS.has(key));
  // `spec.containers` with no kind is as likely to be a workload's Pod template as a Pod.
  const inner = isMap(map.spec) && 'containers' in map.spec ? 'spec' : undefined;
  const key = stray ?? inner;
  if (key === undefined) return;
  throw new Problem(
    startOf(linesAt(lines, key)),
    `this is a fragment: it is unclear where ${fieldName(key)} belongs. ${EXAMPLE}`,
  );
}

function kindOf(map: JsonMap, lines: Lines, fallback: Fallback | undefined): string {
  if (typeof map.kind === 'string' && map.kind) return map.kind;
  if (!map.apiVersion && !textAt(map, 'metadata', 'name')) refuseFragment(map, lines);
  if (fallback) return fallback.kind;
  throw new Problem(startOf(lines), `this has no \`kind\`, so it is unclear which object it is about. ${EXAMPLE}`);
}

function apiVersionOf(
  map: JsonMap,
  kind: string,
  line: number,
  fallback: Fallback | undefined,
  notes: string[],
): string {
  if (typeof map.apiVersion === 'string' && map.apiVersion) {
    const successor = successorOf(map.apiVersion, kind);
    if (!successor) return map.apiVersion;
    notes.push(
      `\`${map.apiVersion}\` was removed from Kubernetes, so the server will refuse this ${kind}. It is read as \`${successor}\`.`,
    );
    return successor;
  }
  const assumed = fallback?.apiVersion || builtinVersion(kind);
  if (!assumed)
    throw new Problem(line, `this has no \`apiVersion\`, and its kind is not built in. Add the \`apiVersion\`.`);
  if (map.kind) notes.push(`It has no \`apiVersion\`, so the server will refuse it. It is read as \`${assumed}\`.`);
  return assumed;
}

/** A built-in kind in another spelling would pass for a custom resource that nothing reverts. */
function refuseMisspelledKind({ apiVersion, kind }: KubeObject, line: number): void {
  if (!/^[a-z][a-z\d-]*$/i.test(kind)) throw new Problem(line, '`kind` must be one word, such as `Deployment`.');
  const group = groupOf(apiVersion);
  const meant = builtinKinds.find((info) => info.group === group && info.kind.toLowerCase() === kind.toLowerCase());
  if (meant && meant.kind !== kind)
    throw new Problem(line, `the server would refuse this \`kind\`. Write \`${meant.kind}\`.`);
}

/** A count in quotes would otherwise be passed over, and the remedy built without it. */
function refuseQuotedCount(object: KubeObject, lines: Lines): void {
  const replicas = textAt(object, 'spec', 'replicas') ?? '';
  if (groupOf(object.apiVersion) !== 'apps' || !/^\d+$/.test(replicas)) return;
  const line = startOf(linesAt(lines, 'spec', 'replicas'));
  throw new Problem(line, `the server would refuse \`replicas\` in quotes. Write \`replicas: ${replicas}\`.`);
}

function refuseMisplaced(object: KubeObject, lines: Lines): void {
  if (!builtinVersion(object.kind, groupOf(object.apiVersion)) || object.kind === 'PodTemplate') return;
  const misplaced = INNER_FIELDS.find((key) => key in object);
  if (misplaced) throw lostIndentation(startOf(linesAt(lines, misplaced)));
  if (containersIn(object).some((container) => textAt(container, 'image')?.includes('{{'))) {
    throw unrenderedTemplate(startOf(linesAt(lines, 'spec')));
  }
}

/** Makes a parsed map an object that later code can trust, or says why it is none. */
export function identify(
  { value: map, lines }: Located<JsonMap>,
  file: string,
  fallback?: Fallback,
  elided = false,
): Manifest {
  const line = startOf(lines);
  const notes: string[] = [];
  for (const key of ['apiVersion', 'kind']) checkText(map, key, lines);
  const kind = kindOf(map, lines, fallback);
  const about = fallback?.kind === kind ? fallback : undefined;
  const metadata = checkedMetadata(map.metadata, linesAt(lines, 'metadata'));
  const ownName = metadata.name || (metadata.generateName as string | undefined);
  const name = ownName || about?.name;
  const apiVersion = apiVersionOf(map, kind, line, about, notes);
  const object: KubeObject = { ...map, apiVersion, kind, metadata: { ...metadata, name: name ?? '' } };
  if (map.kind) refuseMisspelledKind(object, startOf(linesAt(lines, 'kind')));
  refuseMisplaced(object, lines);
  refuseQuotedCount(object, lines);
  if (!name)
    throw new Problem(startOf(linesAt(lines, 'metadata')), 'this object has no `metadata.name`. Add its name.');
  const missing = !map.kind ? 'a `kind`' : !ownName ? 'a name' : missingField(object);
  const stored = { ...object, metadata: withoutNullEntries(object.metadata) };
  const partial = elided || missing !== undefined;
  const isRefused = !partial && apiVersion !== map.apiVersion;
  return withCurrentHpa({
    object: stored,
    written: object,
    file,
    line,
    lines,
    partial,
    missing,
    elided,
    notes,
    ...(isRefused && { isRefused }),
  });
}
