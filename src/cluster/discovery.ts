import { builtinKinds } from '../kube/builtin-kinds.ts';
import type { KindInfo } from '../kube/query.ts';
import type { KubeApi } from './api.ts';
import { statusOf } from './api-error.ts';

interface Resource {
  resource: string;
  responseKind?: { kind: string };
  scope: string;
  shortNames?: string[];
  verbs?: string[];
}

interface Group {
  metadata?: { name?: string };
  /** The preferred one first. */
  versions?: { version: string; freshness?: string; resources?: Resource[] }[];
}

export interface Discovery {
  kinds: KindInfo[];
  /** Whether a kind of this group that is not listed is surely not served. */
  covers(group: string): boolean;
}

const AGGREGATED = ['v2', 'v2beta1']
  .map((version) => `application/json;g=apidiscovery.k8s.io;v=${version};as=APIGroupDiscoveryList`)
  .concat('application/json')
  .join(',');

async function groupsAt(api: KubeApi, path: string): Promise<Group[] | undefined> {
  try {
    return (await api.json<{ items?: Group[] }>(path, { accept: AGGREGATED })).items;
  } catch (error) {
    if (statusOf(error) === 403) return undefined;
    throw error;
  }
}

export async function discover(api: KubeApi): Promise<Discovery> {
  const [core, named] = await Promise.all([groupsAt(api, '/api'), groupsAt(api, '/apis')]);
  // Discovery is forbidden, or the server is older than aggregated discovery (1.27).
  if (!core || !named) return { kinds: builtinKinds, covers: () => false };

  const kinds: KindInfo[] = [];
  const stale = new Set<string>();
  for (const { metadata, versions = [] } of [...core, ...named]) {
    const group = metadata?.name ?? '';
    const seen = new Set<string>();
    for (const { version, freshness, resources } of versions) {
      if (freshness === 'Stale') stale.add(group);
      for (const { resource, responseKind, scope, shortNames, verbs } of resources ?? []) {
        if (!responseKind || !verbs?.includes('list') || seen.has(responseKind.kind)) continue;
        const { kind } = responseKind;
        seen.add(kind);
        const namespaced = scope === 'Namespaced';
        kinds.push({ group, kind, version, plural: resource, shortNames: shortNames ?? [], namespaced });
      }
    }
  }
  return { kinds, covers: (group) => !stale.has(group) };
}
