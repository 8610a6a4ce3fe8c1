import type { Operation } from '../kube/json-patch.ts';
import type { ObjectRef } from '../kube/object.ts';

/** Built-in ids are listed in docs/diagnosis.md. A team's own rule may add more. */
export type CauseId = string;
export type Confidence = 'observed' | 'inferred' | 'possible';
export type Fate = 'reverted' | 'kept' | 'will-revert' | 'will-stay' | 'unknown';

export interface Cause {
  id: CauseId;
  confidence: Confidence;
  /** One sentence: what undid which change, and when. */
  summary: string;
  /** The time that `summary` tells as "3 min ago". */
  at?: string;
}

export function isAutoscaler(cause: CauseId): boolean {
  return cause === 'hpa' || cause === 'keda';
}

export interface FieldFinding {
  path: string;
  fate: Fate;
  cause: CauseId;
  /** `null` where the field is absent. */
  yours: unknown;
  theirs: unknown;
  reason: string;
  /** A server-side deploy fails with a conflict over it. */
  blocks?: boolean;
  /** Where `check` read the field. */
  at?: { file: string; line: number };
}

export interface RemedyStep {
  text: string;
  command?: string;
}

export interface Remedy {
  title: string;
  /** Whether the vendor of whatever reverted the change supports this way. */
  supported: boolean;
  /** YAML text, which the steps call `remedy.yaml`. */
  manifest: string | null;
  /** A change to the person's checkout, which the steps apply. */
  diff?: string;
  /** The objects in the manifest. */
  objects: ObjectRef[];
  steps: RemedyStep[];
  undo: RemedyStep[];
  risks: string[];
  sources: string[];
}

/** Restores a change that a deploy undid, until the lasting fix is made. */
export interface PutBack {
  /** Where the patch is withheld, the command that asks again in a terminal. */
  command: string;
  /** `null` where it would need a value that is masked. */
  patch: Operation[] | null;
  /** Says why `patch` is `null`. */
  withheld?: string;
  /** Sentences: what to know before running it, and how long it lasts. */
  lasts: string;
}

/** Where a checkout sets one field. */
export interface SourceField {
  path: string;
  /** From the folder that `--source` names. */
  file?: string;
  line?: number;
  /** The Helm value that sets the field. */
  value?: string;
  /** Why the diff leaves this field out. */
  problem?: string;
}

/** What `--source` found. */
export interface SourceAnswer {
  tool?: 'manifest' | 'kustomize' | 'helm' | 'terraform';
  fields: SourceField[];
  /** For `git apply`. */
  diff: string | null;
  notes: string[];
}

/** What one controller holds in place on an object. */
export interface Enforcement {
  cause: CauseId;
  by: string;
  /** Such as "within about a minute". */
  timing: string;
  /** Field paths, or a phrase where they cannot be listed. */
  fields: string[];
}

/**
 * The one result that Slack, the terminal and JSON render. Its prose is plain text in which backticks mark code.
 * Any string may hold text from a cluster or a person, so each renderer escapes it.
 */
export interface Answer {
  object: ObjectRef;
  /** Absent for an answer from files. */
  cluster?: string;
  cause: Cause;
  fields: FieldFinding[];
  /** Filled when no change was found to judge. */
  enforced: Enforcement[];
  free: string[];
  putBack?: PutBack;
  /** Best first. */
  remedies: Remedy[];
  evidence: string[];
  /** What narrows the answer: kinds that could not be read, gaps in history, a partial file. */
  notes: string[];
  source?: SourceAnswer;
  /** Other objects that the name could mean. */
  alternatives: ObjectRef[];
  /** Who did it. Only `link`, to Logs Explorer, is there when Cloud Audit Logs were not read. */
  audit?: { link?: string; summary?: string; editors?: string[]; reverter?: string };
}
