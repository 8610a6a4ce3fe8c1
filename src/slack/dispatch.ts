import { LRUCache } from 'lru-cache';
import type { Access } from '../app/access.ts';
import { withRedactor } from '../app/clusters.ts';
import { explanationOf, notice } from '../document/notice.ts';
import type { Masker } from '../redaction/mask.ts';
import { createRedactor } from '../redaction/redactor.ts';
import { messageOf, stackOf, UserError } from '../util/errors.ts';
import { pause } from '../util/pause.ts';
import { HOUR_MS } from '../util/time.ts';
import { slackErrorCode } from './client.ts';
import { openView, redactingLog, redactingReply } from './redacting.ts';
import { type Connections, createReply, type Origin } from './reply.ts';
import type { Services, SlackRequest } from './request.ts';

export type Dispatch = (origin: Origin, handle: (request: SlackRequest) => Promise<unknown>) => Promise<void>;

interface Parts extends Connections {
  access: Access;
  masker?: Masker;
  services: Services;
}

/** Slack retries an event for up to a day. */
const RETRIES_END_MS = 25 * HOUR_MS;

/** The one way from a listener to a handler: each event once, access checked, and every failure told to the asker. */
export function createDispatcher({ access, masker, services, ...connections }: Parts): {
  dispatch: Dispatch;
  idle(): Promise<unknown>;
} {
  const seen = new LRUCache<string, true>({ max: 10_000, ttl: RETRIES_END_MS });
  const running = new Set<Promise<void>>();

  const run: Dispatch = async (origin, handle) => {
    const started = performance.now();
    const asker = { user: origin.user, channel: origin.channel, surface: origin.surface };
    const redactor = createRedactor(masker);
    const reply = redactingReply(createReply(origin, connections, access.whyNotPublic), redactor);
    const log = redactingLog(services.log, redactor);
    try {
      const allowed = await access.admit(origin.user, origin.channel).catch((error) => {
        log.warn({ ...asker, reason: messageOf(error) }, 'Refused a question');
        throw error;
      });
      if (!allowed) return;
      const record = (question: object): void => log.info({ ...asker, question }, 'Question');
      const clusters = withRedactor(allowed, redactor);
      const { client } = connections;
      await pause();
      await handle({
        ...{ ...clusters, origin, reply, client, record, services: { ...services, log } },
        openView: async (triggerId, view) => openView(client, triggerId, await redactor.result(view)),
      });
      services.onAnswer?.((performance.now() - started) / 1000);
    } catch (error) {
      if (!(error instanceof UserError)) log.error({ ...asker, stack: stackOf(error) }, 'Could not answer');
      await reply.whisper(notice(explanationOf(error))).catch((failure) => {
        log.error({ ...asker, reason: slackErrorCode(failure) }, 'Could not reach the asker');
      });
    }
  };

  return {
    async dispatch(origin, handle) {
      if (origin.eventId) {
        if (seen.get(origin.eventId)) return;
        seen.set(origin.eventId, true);
      }
      const work = run(origin, handle);
      running.add(work);
      await work.finally(() => running.delete(work));
    },
    idle: () => Promise.allSettled(running),
  };
}
