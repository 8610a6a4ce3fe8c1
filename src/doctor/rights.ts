// Asking the server what is allowed takes a POST, so each right is tried instead, with a read that costs next to nothing.

import type { KubeApi } from '../cluster/api.ts';
import { ApiError } from '../cluster/api-error.ts';
import { METADATA_ONLY } from '../cluster/list.ts';
import { collectionPath } from '../cluster/paths.ts';
import { SYSTEM_NAMESPACE } from '../kube/kinds.ts';
import { textAt } from '../kube/path.ts';
import type { KindInfo } from '../kube/query.ts';

export interface Need {
  kind: KindInfo;
  /** Left out: all. */
  namespace?: string;
  isWatched: boolean;
}

export interface Denial extends Need {
  verbs: string[];
  account?: string;
}

/** Rejects when the server gives any answer but yes or no. */
export async function tryRights(api: KubeApi, need: Need): Promise<Denial> {
  const { kind, namespace, isWatched } = need;
  const path = collectionPath(kind, namespace);
  const denial: Denial = { ...need, verbs: [] };
  function noting(verb: string): (error: unknown) => undefined {
    return (error) => {
      if (!(error instanceof ApiError)) throw error;
      // The right is checked before the object is looked for.
      if (error.status === 404 && verb === 'get') return;
      if (error.status !== 403) throw error;
      denial.verbs.push(verb);
      denial.account = /User "([^"]+)"/.exec(error.message)?.[1];
    };
  }

  await api.json(`${collectionPath(kind, namespace ?? SYSTEM_NAMESPACE)}/addon-why-doctor`).catch(noting('get'));
  const page = await api.json(path, { query: { limit: 1 }, accept: METADATA_ONLY }).catch(noting('list'));
  if (isWatched) {
    const query = { watch: true, timeoutSeconds: 1, resourceVersion: textAt(page, 'metadata', 'resourceVersion') };
    await api.stream(path, { query }).then((body) => body.destroy(), noting('watch'));
  }
  return denial;
}
