import type { ClusterInfo, Recorded } from '../diagnosis/evidence.ts';
import type { Rule } from '../knowledge/rule.ts';
import type { KubeObject, ObjectRef } from '../kube/object.ts';
import type { Manifest } from '../manifests/manifest.ts';
import type { Masker } from '../redaction/mask.ts';
import type { Redactor } from '../redaction/redactor.ts';
import type { AuditLog } from './audit-log.ts';
import type { ObjectSource } from './source.ts';

/** An object as a person names it. `kind` is any spelling that kubectl takes: `deploy`, `deployments.apps`. */
export interface Target {
  kind?: string;
  name: string;
  namespace?: string;
}

export interface Question {
  target: Target;
  /** What the person wanted. */
  mine?: Manifest[];
  /** "I deleted it and it came back." */
  deleted?: boolean;
  /** The person's checkout, in a terminal only. `flags` ask the same question again. */
  source?: { folder: string; chart?: string; flags: string[] };
}

/** One cluster's recorded history, as answers read it. */
export interface HistoryReader {
  recorded(ref: ObjectRef): Recorded;
  /** Recorded objects with exactly this name, those with the latest revert first. Includes pruned ones. */
  named(name: string): ObjectRef[];
  /** When an edit of the object was last reverted or replaced. */
  lastLossAt?(ref: ObjectRef): number | undefined;
  /** Its last body, masked. It is never evidence, since it may be out of date. */
  lastSeen?(ref: ObjectRef): KubeObject | undefined;
  /** The objects on which a hand edit may be live. */
  handEdited?(namespaces?: string[]): ObjectRef[];
}

/** Where a question is answered, and for whom. */
export interface ClusterContext {
  cluster: ClusterInfo;
  source: ObjectSource;
  rules: Rule[];
  /** Where a bare name is looked for, besides the platform's namespaces. */
  defaultNamespace?: string;
  history?: HistoryReader;
  /** Set only where the config asks for it. */
  auditLog?: AuditLog;
  /** Set with `history`, whose masks it can open. */
  masker?: Masker;
  /** What history holds encrypted for a masked text: its `value`, or a sentence that says why that is `locked`. */
  sealed?(ref: ObjectRef, masked: string): { value?: unknown; locked?: string };
  /** What goes before a command so that it runs where the bot does, such as `kubectl exec … --`. */
  exec?: string;
  /** Set for one question in Slack. A terminal shows what its user may read anyway. */
  redactor?: Redactor;
  /** The only namespaces that the asker may learn about. Left out: all, and cluster-scoped objects too. */
  namespaces?: string[];
}
