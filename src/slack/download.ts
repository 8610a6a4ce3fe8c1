import { createQueue } from '../app/queue.ts';
import type { Upload } from '../app/uploads.ts';
import { listAt, textAt, valueAt } from '../kube/path.ts';
import { isManifestName } from '../manifests/files.ts';
import { UserError } from '../util/errors.ts';
import { utf8Text } from '../util/utf8.ts';
import { apiUrlOf } from './client.ts';

const MAX_BYTES = 1024 * 1024;
const MAX_FILES = 3;
const downloads = createQueue(4, 100);

/** The text files of a message. Screenshots and the like are passed over. */
export function downloadAttached(message: object, env: NodeJS.ProcessEnv): Promise<Upload[]> {
  const isText = (file: unknown): boolean =>
    /^text\/(?!html)|json|yaml/.test(textAt(file, 'mimetype') ?? '') || isManifestName(textAt(file, 'name') ?? '');
  const files = listAt(message, 'files').filter(isText).slice(0, MAX_FILES);
  return Promise.all(files.map((file) => downloadFile(file, env)));
}

/**
 * The text of a file that someone uploaded, given Slack's file object. A remote file's address can be anywhere, so
 * the token goes only to Slack's file host, or to the API's own host, and no redirect is followed.
 */
export async function downloadFile(file: unknown, env: NodeJS.ProcessEnv): Promise<Upload> {
  const address = textAt(file, 'url_private') ?? '';
  const api = new URL(apiUrlOf(env));
  const trusted = [`https://files.${api.host}`, ...(env.SLACK_API_URL ? [api.origin] : [])];
  if (valueAt(file, ['is_external']) || !URL.canParse(address) || !trusted.includes(new URL(address).origin)) {
    throw new UserError('I read only files that were uploaded to Slack. Upload it, or paste its text.');
  }
  if (!(Number(valueAt(file, ['size'])) <= MAX_BYTES)) {
    throw new UserError('That file is larger than 1 MiB. Upload only the part that matters.');
  }
  const headers = { authorization: `Bearer ${env.SLACK_BOT_TOKEN}` };
  const response = await downloads(() =>
    fetch(address, { headers, redirect: 'error', signal: AbortSignal.timeout(10_000) }).catch(() => undefined),
  );
  // Without the scope, Slack can answer with its sign-in page.
  if (!response?.ok || response.headers.get('content-type')?.startsWith('text/html')) {
    throw new UserError('Slack did not let me read that file. Paste its text, or ask my operator to add `files:read`.');
  }
  return { name: textAt(file, 'name') ?? 'Your file', text: utf8Text(await response.arrayBuffer(), 'That file') };
}
