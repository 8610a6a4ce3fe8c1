import { once } from 'node:events';
import type { GoogleAuth } from 'google-auth-library';
import { scrubCredentials } from '../redaction/text.ts';
import { messageOf, UserError } from '../util/errors.ts';

interface Token {
  token: string;
  expiresAt: number;
}

const TOKEN_TIMEOUT_MS = 5000;
const RENEW_EARLY_MS = 60_000;
/** Without the second, GKE knows a service account by its number, and a binding to its address does not apply. */
const GKE_SCOPES = ['cloud-platform', 'userinfo.email'].map((name) => `https://www.googleapis.com/auth/${name}`);

/** Given no project, the library would look for one: in `gcloud`, the metadata server and Resource Manager. */
export async function googleAuth(projectId: string, scopes: string[]): Promise<GoogleAuth> {
  const library = await import('google-auth-library');
  const transporterOptions = { timeout: TOKEN_TIMEOUT_MS, retryConfig: { retry: 0 } };
  return new library.GoogleAuth({ projectId, scopes, clientOptions: { transporterOptions } });
}

/** The library waits for a metadata server for ever, whatever signal its request was given. */
export function unlessAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  const aborted = signal.aborted ? Promise.resolve() : once(signal, 'abort');
  return Promise.race([work, aborted.then(() => Promise.reject(signal.reason))]);
}

/** The library's error, short and safe enough to quote, with no full stop. */
export function googleReason(error: unknown): string {
  return scrubCredentials(messageOf(error)).slice(0, 300).replace(/\.$/, '');
}

async function fetchToken(): Promise<Token> {
  const client = await (await googleAuth('unused', GKE_SCOPES)).getClient();
  const { token } = await client.getAccessToken();
  if (!token) throw new Error('the reply held none');
  return { token, expiresAt: (client.credentials.expiry_date ?? Number.POSITIVE_INFINITY) - RENEW_EARLY_MS };
}

/** A token for GKE from Application Default Credentials. */
export async function googleLogin(cluster: string, timeout: number): Promise<Token> {
  const deadline = AbortSignal.timeout(timeout);
  return unlessAborted(fetchToken(), deadline).catch((error: unknown) => {
    const reason = deadline.aborted ? `no reply within ${timeout / 1000} s` : googleReason(error);
    throw new UserError(
      `Google gave no token for cluster \`${cluster}\`: ${reason}. Check Workload Identity, or GOOGLE_APPLICATION_CREDENTIALS.`,
    );
  });
}
