import type { KindRef, KubeObject, ObjectRef } from '../kube/object.ts';
import type { Query } from '../kube/query.ts';
import type { Schema } from '../kube/schema.ts';

/** Why a read did not give an object. Only `absent` shows that there is none. */
export type Missing = 'absent' | 'forbidden' | 'not-in-files';

export type ObjectRead = { status: 'found'; object: KubeObject } | { status: Missing; object?: undefined };

/** A read is remembered by its query's text, which cannot hold a function. */
export type ListQuery = Query & { where?: never; signal?: never };

export interface ListRead {
  items: KubeObject[];
  /** What it means that an object is not among the items. */
  missing: Missing;
}

/** Reads for one question. Each is made once, so code asks for what it needs where it needs it. */
export interface ClusterReader {
  get(ref: ObjectRef): Promise<ObjectRead>;
  list(query: ListQuery): Promise<ListRead>;
  /** The cluster's own schema for a kind, which is a large download. */
  schema(kind: KindRef): Promise<Schema | undefined>;
  kinds(): Promise<KindRef[]>;
  /** The version in which discovery lists a kind. */
  servedVersion(kind: KindRef): Promise<string | undefined>;
  /** The name by which a role grants a kind, such as `deployments`. */
  resourceName(kind: KindRef): Promise<string | undefined>;
  /** The kinds that this reader was asked for and may not read. */
  forbidden(): string[];
  /** A reader that shares this one's reads, and keeps its own list of forbidden kinds as well. */
  child(): ClusterReader;
  /** The same for reads that may prove needless. What it may not read, this one is not told. */
  ahead(): ClusterReader;
  /** A child for one of many objects. The object's own revisions and Events are dropped with it. */
  forOneObject(): ClusterReader;
}
