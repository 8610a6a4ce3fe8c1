import type { GoogleAuth } from 'google-auth-library';
import type { Cluster } from '../cluster/fleet.ts';
import { googleAuth, googleReason, unlessAborted } from '../cluster/google-auth.ts';
import type { AuditLog, Found } from '../evidence/audit-log.ts';
import { listAt, numberAt, textAt } from '../kube/path.ts';
import { UserError } from '../util/errors.ts';
import { sharingWork } from '../util/share.ts';
import { code } from '../util/text.ts';
import { MINUTE_MS } from '../util/time.ts';

type Search = AuditLog['search'];

const SCOPE = 'https://www.googleapis.com/auth/logging.read';
/** Google allows a project 60, and others need some of those. */
const CALLS_A_MINUTE = 50;
const MAX_PAGES = 6;

/** By cluster name, for the clusters that have `auditLogs`. Nothing is loaded or contacted before the first search. */
export function openAuditLogs(
  fleet: Pick<Cluster, 'info' | 'auditLogs'>[],
  env: NodeJS.ProcessEnv,
): Map<string, AuditLog> {
  const address = env.ADDON_WHY_LOGGING_URL || 'https://logging.googleapis.com';
  const projects = new Map<string, Search>();
  const logs = new Map<string, AuditLog>();
  for (const { name, gke } of fleet.filter(({ auditLogs }) => auditLogs).map(({ info }) => info)) {
    if (!gke) {
      throw new UserError(
        `Cluster ${code(name)} has \`auditLogs\`, but its context does not say where it is. Give it \`gke\` in the config: \`project\`, \`location\` and \`cluster\`.`,
      );
    }
    const search = projects.get(gke.project) ?? projectSearch(gke.project, address);
    projects.set(gke.project, search);
    logs.set(name, { gke, search });
  }
  return logs;
}

function projectSearch(project: string, address: string): Search {
  const url = `${address.replace(/\/$/, '')}/v2/entries:list`;
  const shared = sharingWork<Found>();
  let auth: Promise<GoogleAuth> | undefined;
  let calls: number[] = [];
  let pausedUntil = 0;

  async function call(query: object, signal: AbortSignal): Promise<unknown> {
    const now = Date.now();
    calls = calls.filter((time) => now - time < MINUTE_MS);
    if (now < pausedUntil || calls.length >= CALLS_A_MINUTE) throw overQuota(project);
    calls.push(now);
    auth ??= googleAuth(project, [SCOPE]);
    const data = { resourceNames: [`projects/${project}`], orderBy: 'timestamp desc', ...query };
    try {
      // The signal is the only time limit: a search may be slower than a token.
      const reply = (await auth).request({ url, method: 'POST', data, signal, timeout: 0 });
      return (await unlessAborted(reply, signal)).data;
    } catch (error) {
      const status = numberAt(error, 'status');
      if (status === 429) pausedUntil = Date.now() + MINUTE_MS;
      throw signal.aborted
        ? new UserError('Cloud Logging did not answer in time. Ask again.')
        : refusal(project, status, error);
    }
  }

  async function readPages(filter: string, most: number, signal: AbortSignal): Promise<Found> {
    const entries: unknown[] = [];
    let pageToken: string | undefined;
    // An empty page that has a token means that the search is unfinished.
    for (let page = 0; page < MAX_PAGES && entries.length < most; page++) {
      const reply = await call({ filter, pageSize: most, pageToken }, signal).catch((error: unknown) => {
        if (entries.length === 0) throw error;
      });
      if (reply === undefined) break;
      entries.push(...listAt(reply, 'entries'));
      pageToken = textAt(reply, 'nextPageToken');
      if (!pageToken) return { entries, complete: true };
    }
    return { entries, complete: false };
  }

  // In an incident many people ask one question at once.
  return (terms, most, signal) => {
    const filter = terms.join('\n');
    return shared(`${most} ${filter}`, () => readPages(filter, most, signal));
  };
}

function overQuota(project: string): UserError {
  return new UserError(`Project ${code(project)} has used up this minute's log searches. Ask again in a minute.`);
}

function refusal(project: string, status: number | undefined, error: unknown): UserError {
  if (status === 429) return overQuota(project);
  const advice =
    status === 403
      ? `Grant \`roles/logging.viewer\` on project ${code(project)} to the account that addon-why runs as.`
      : 'Check the Google credentials, and that Cloud Logging can be reached.';
  return new UserError(`${googleReason(error)}. ${advice}`);
}
