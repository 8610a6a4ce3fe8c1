import { existsSync } from 'node:fs';
import type { Cluster } from '../cluster/fleet.ts';
import { loadConfig } from '../config/load.ts';
import type { Config } from '../config/schema.ts';
import type { ClusterContext } from '../evidence/context.ts';
import type { Mode } from '../history/database.ts';
import { databasePath } from '../history/database-path.ts';
import type { Store } from '../history/store.ts';
import { loadRules } from '../knowledge/load.ts';
import type { Rule } from '../knowledge/rule.ts';

export interface AppOptions {
  env?: NodeJS.ProcessEnv;
  /** One cluster, by its name or its kubeconfig context. Left out: all that the config lists. */
  context?: string;
  /** Files that stand in for the cluster. History is then left out. */
  from?: string[];
  /** False where history alone is read, which needs no kubeconfig. */
  clusters?: boolean;
  /** `record` is for the bot. `optional` reads history if there is any. */
  history?: Mode | 'optional';
  /** Opens the encrypted values of hand edits. Only for a command whose output goes to its terminal alone. */
  unseal?: boolean;
  /** Told why optional history could not be opened. */
  onHistoryError?(error: unknown): void;
}

export interface App {
  config: Config;
  rules: Rule[];
  fleet: Cluster[];
  /** One for each cluster, or one for the files. */
  contexts: ClusterContext[];
  store?: Store;
  close(): void;
}

export type AppWithHistory = App & { store: Store };

/** Opens what `serve` or a command works with. Nothing is contacted yet, and only what is asked for is loaded. */
export function openApp(options: AppOptions & { history: Mode }): Promise<AppWithHistory>;
export function openApp(options: AppOptions): Promise<App>;
export async function openApp(options: AppOptions): Promise<App> {
  const { env = process.env, context, from = [], clusters = true, history } = options;
  const config = await loadConfig(env);
  const rules = await loadRules(config.rules);
  if (from.length > 0) {
    const contexts = [{ cluster: { name: context, context }, source: await sourceOfFiles(from), rules }];
    return { config, rules, fleet: [], contexts, close() {} };
  }

  const fleet = clusters ? await (await import('../cluster/fleet.ts')).openFleet(config, { context, env }) : [];
  const isAudited = history && fleet.some(({ auditLogs }) => auditLogs);
  const auditLogs = isAudited ? (await import('../audit/logging.ts')).openAuditLogs(fleet, env) : undefined;
  const store = await openHistory(databasePath(env), options);
  const recorded =
    store &&
    (await import('./recorded-context.ts')).recordedContext(store, config, rules, options.unseal ? env : undefined);
  const contexts = fleet.map(({ info, source, defaultNamespace }) => ({
    cluster: info,
    source,
    defaultNamespace,
    rules,
    ...recorded?.(info.name),
    exec: history === 'record' ? env.ADDON_WHY_EXEC : undefined,
    auditLog: auditLogs?.get(info.name),
  }));
  function close(): void {
    // In this order: a read that failed because its cluster was closed must not be stored as evidence.
    store?.close();
    for (const cluster of fleet) cluster.close();
  }
  return { config, rules, fleet, contexts, store, close };
}

async function sourceOfFiles(files: string[]): Promise<ClusterContext['source']> {
  const [{ readManifestFiles }, { fileSource }] = await Promise.all([
    import('../manifests/files.ts'),
    import('../evidence/file-source.ts'),
  ]);
  return fileSource((await readManifestFiles(files)).map(({ object }) => object));
}

async function openHistory(path: string, { history, onHistoryError }: AppOptions): Promise<Store | undefined> {
  if (!history || (history === 'optional' && !existsSync(path))) return undefined;
  try {
    return (await import('../history/store.ts')).openStore(path, history === 'optional' ? 'read' : history);
  } catch (error) {
    if (history !== 'optional') throw error;
    onHistoryError?.(error);
    return undefined;
  }
}
