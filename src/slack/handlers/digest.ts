import type { CommandNamed } from '../../app/command.ts';
import type { DigestSource } from '../../app/digest/findings.ts';
import { liveEditsIn } from '../../app/digest/live.ts';
import { digestSteps, periodEndingNow } from '../../app/digest/read.ts';
import { acceptedDocument } from '../../document/accepted.ts';
import { digestDocument } from '../../document/digest.ts';
import { byline, type Document } from '../../document/document.ts';
import { jsonDocument } from '../../document/notice.ts';
import { withPauses } from '../../util/pause.ts';
import { historyScope, type SlackRequest, storeOf } from '../request.ts';

export function digestSource(request: SlackRequest): DigestSource {
  return { store: storeOf(request), rules: request.contexts[0]?.rules ?? [], config: request.services.config };
}

/** Even with `--post`, the next scheduled digest covers the same period as it would have. */
export async function digestCommand(request: SlackRequest, command: CommandNamed<'digest'>): Promise<unknown> {
  const { sinceMs, post, accepted, output } = command;
  const { reply, origin } = request;
  const scope = historyScope(request, command);
  function send(document: Document, result: unknown): Promise<unknown> {
    const message = output === 'json' ? jsonDocument(document.text, 'digest.json', result) : document;
    return post ? reply.share(message) : reply.send(message);
  }
  if (accepted) {
    const all = storeOf(request).accepted.list(scope);
    return send(acceptedDocument(all), all);
  }
  const digest = {
    ...(await withPauses(digestSteps(digestSource(request), { period: periodEndingNow(sinceMs), scope }))),
    live: await liveEditsIn(request.contexts, request.services.config, scope),
  };
  const remarks = post ? [byline('Posted by', origin.user)] : [];
  return send(digestDocument(digest, { filter: scope, remarks }), digest);
}
