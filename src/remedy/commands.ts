import { join, quote } from 'shlex';
import type { DraftStep } from '../diagnosis/enforcer.ts';
import type { ClusterInfo } from '../diagnosis/evidence.ts';
import type { Change } from '../kube/diff.ts';
import type { Operation } from '../kube/json-patch.ts';
import { patchOf } from '../kube/merge-patch.ts';
import { type KubeObject, type ObjectRef, refOf } from '../kube/object.ts';
import { builtinSchema } from '../kube/schema.ts';
import { takesStrategicMerge } from '../kube/via.ts';
import { writesOf } from './writes.ts';

export const MANIFEST_FILE = 'remedy.yaml';

/** Every suggested command names its cluster, so that nobody applies a fix to the wrong one. */
function contextFlag({ context }: ClusterInfo): string[] {
  return context ? [`--context=${context}`] : [];
}

export function kubectl(cluster: ClusterInfo, ...words: string[]): string {
  return join(['kubectl', ...contextFlag(cluster), ...words]);
}

/** A step that runs kubectl, and knows from its arguments what it writes. */
export function kubectlStep(cluster: ClusterInfo, text: string, ...words: string[]): DraftStep {
  return { text, command: kubectl(cluster, ...words), writes: writesOf(words) };
}

/** Programs take such a word for an option, however it is quoted. */
function looksLikeOption(word: string): boolean {
  return word.startsWith('-');
}

/** An object as the words of a command. A custom kind carries its group, since kinds are not unique. */
export function objectWords(ref: ObjectRef): string[] {
  const kind = builtinSchema(ref) || !ref.group ? ref.kind : `${ref.kind}.${ref.group}`;
  // No real kind starts with a dash, so the command only fails.
  return [`${kind.toLowerCase().replace(/^-+/, '')}/${ref.name}`, ...namespaceWords(ref.namespace)];
}

export function namespaceWords(namespace: string | undefined): string[] {
  if (!namespace) return [];
  return looksLikeOption(namespace) ? [`--namespace=${namespace}`] : ['-n', namespace];
}

export function askCommand(cluster: ClusterInfo, ref: ObjectRef, ...words: string[]): string {
  return join(['addon-why', ...objectWords(ref), ...contextFlag(cluster), ...words]);
}

/** A shell word for a value. One that is unknown or would be an option is read from a variable, and the shell stops if that is unset. */
export function wordOr(value: string | undefined, variable: string): string {
  return value === undefined || looksLikeOption(value) ? `"\${${variable}:?}"` : quote(value);
}

export function patchWords(object: KubeObject, changes: readonly Change[]): string[] {
  return [...(takesStrategicMerge(object) ? [] : ['--type=merge']), '-p', JSON.stringify(patchOf(object, changes))];
}

/** The `kubectl patch` that makes exactly these changes. */
export function patchCommand(
  cluster: ClusterInfo,
  object: KubeObject,
  changes: readonly Change[],
  ...flags: string[]
): string {
  return kubectl(cluster, 'patch', ...objectWords(refOf(object)), ...flags, ...patchWords(object, changes));
}

export function jsonPatchCommand(cluster: ClusterInfo, ref: ObjectRef, operations: readonly Operation[]): string {
  return kubectl(cluster, 'patch', ...objectWords(ref), '--type=json', '-p', JSON.stringify(operations));
}

export function rolloutCommand(cluster: ClusterInfo, ref: ObjectRef): string {
  return kubectl(cluster, 'rollout', 'status', ...objectWords(ref), '--timeout=5m');
}

export function reversed(changes: readonly Change[]): Change[] {
  return changes.map(({ path, before, after }) => ({ path, before: after, after: before }));
}

export function applyStep(cluster: ClusterInfo, text: string): DraftStep {
  return kubectlStep(cluster, text, 'apply', '-f', MANIFEST_FILE);
}

export function deleteStep(cluster: ClusterInfo, text: string): DraftStep {
  return kubectlStep(cluster, text, 'delete', '-f', MANIFEST_FILE);
}

export function selectorText(labels: Record<string, unknown>): string {
  return Object.entries(labels)
    .map(([key, value]) => `${key}=${value}`)
    .join(',');
}
