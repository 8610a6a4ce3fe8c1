import type { types, webApi } from '@slack/bolt';
import type { Document } from '../document/document.ts';
import type { Redacted } from '../redaction/redacted.ts';
import type { Redactor } from '../redaction/redactor.ts';
import type { Log } from '../util/log.ts';
import { pause } from '../util/pause.ts';
import type { Reply, Sent } from './reply.ts';

/** The only reply that a handler gets. Whatever it says passes the redactor of its question. */
export function redactingReply(reply: Reply<Redacted<Document>>, { result }: Redactor): Reply {
  function by(method: keyof Reply): (message: Document) => Promise<Sent> {
    return async (message) => {
      await pause();
      const redacted = await result(message);
      await pause();
      const sent = await reply[method](redacted);
      return { ...sent, update: async (next) => sent.update(await result(next)) };
    };
  }
  return { send: by('send'), whisper: by('whisper'), share: by('share') };
}

export function openView(
  client: webApi.WebClient,
  triggerId: string,
  view: Redacted<types.ModalView>,
): Promise<unknown> {
  return client.views.open({ trigger_id: triggerId, view });
}

/** An error's message can quote an object that the question read. */
export function redactingLog(log: Log, { resultNow }: Redactor): Log {
  function at(level: keyof Log): Log['info'] {
    return (fields, message) => log[level]<typeof fields>(resultNow(fields), message);
  }
  return { info: at('info'), warn: at('warn'), error: at('error') };
}
