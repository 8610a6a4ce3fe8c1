import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { webApi } from '@slack/bolt';
import { smallPrint } from '../../document/document.ts';
import type { Delivery, WaitingPost } from '../../history/outbox.ts';
import { numberAt, textAt } from '../../kube/path.ts';
import { MINUTE_MS } from '../../util/time.ts';
import { ATTEMPTS, backoffMs } from '../client.ts';
import { createDirectory } from '../directory.ts';
import type { Payload } from '../views/fit.ts';
import { blocksOf } from '../views/render.ts';
import { failureOf } from './failure.ts';

type Envelope = Pick<WaitingPost, 'channel' | 'token' | 'revision'> & Partial<WaitingPost>;

/** Slack's clock and ours may differ. */
const SKEW_MS = 10 * MINUTE_MS;
const MAX_PAGES = 5;
const MAY_REPEAT = 'Slack did not confirm my last try at this message, so you may see it twice.';

/** Posts the message or edits it. Slack has no idempotency key, so a post that may have arrived is looked for first. */
export async function deliver(client: webApi.WebClient, envelope: Envelope, payload: Payload): Promise<Delivery> {
  const earlier = envelope.doubtSince ? await readBack(client, envelope) : 'absent';
  if (typeof earlier === 'object') return earlier;
  const { channel, channelId, ts, threadTs, token, revision } = envelope;
  const metadata = { event_type: 'addon_why_post', event_payload: { token, revision } };
  const blocks = [...payload.blocks, ...(earlier === 'unreadable' ? blocksOf(smallPrint(MAY_REPEAT)) : [])];
  const sent = await (ts
    ? client.chat.update({ ...payload, channel: channelId ?? channel, ts })
    : client.chat.postMessage({ ...payload, blocks, channel, thread_ts: threadTs ?? undefined, metadata }));
  return { channelId: sent.channel, ts: sent.ts, revision };
}

/** For someone who is waiting, and so without the outbox. `client` must not retry by itself. */
export async function postNow(
  client: webApi.WebClient,
  to: Pick<Envelope, 'channel' | 'threadTs'>,
  payload: Payload,
): Promise<Delivery> {
  const envelope: Envelope = { ...to, token: randomUUID(), revision: 1 };
  const started = Date.now();
  for (let attempt = 1; ; attempt++) {
    try {
      return await deliver(client, envelope, payload);
    } catch (error) {
      const { kind, retryAfterMs } = failureOf(error);
      if (attempt === ATTEMPTS || (kind !== 'unavailable' && kind !== 'unknown')) throw error;
      if (kind === 'unknown') envelope.doubtSince = started;
      await sleep(backoffMs(attempt, retryAfterMs));
    }
  }
}

/** Where Slack refuses the blocks, the text alone is better than nothing. */
export function orTextAlone(payload: Payload, send: (payload: Payload) => Promise<Delivery>): Promise<Delivery> {
  return send(payload).catch((error) => {
    if (failureOf(error).kind !== 'content') throw error;
    return send({ ...payload, blocks: [] });
  });
}

/** Looks in the channel for a post whose reply was lost. Rejects while Slack cannot be asked. */
async function readBack(client: webApi.WebClient, envelope: Envelope): Promise<Delivery | 'absent' | 'unreadable'> {
  const { threadTs, token, doubtSince } = envelope;
  const oldest = ((Number(doubtSince) - SKEW_MS) / 1000).toFixed(6);
  let cursor: string | undefined;
  try {
    const channel = await createDirectory(client).channelId(envelope.channel);
    for (let page = 0; channel && page < MAX_PAGES; page++) {
      const query = { channel, oldest, cursor, limit: 200, include_all_metadata: true };
      const { messages = [], response_metadata } = await (threadTs
        ? client.conversations.replies({ ...query, ts: threadTs })
        : client.conversations.history(query));
      const found = messages.find(({ metadata }) => textAt(metadata, 'event_payload', 'token') === token);
      const revision = numberAt(found, 'metadata', 'event_payload', 'revision') ?? 0;
      if (found) return { channelId: channel, ts: found.ts, revision };
      cursor = response_metadata?.next_cursor;
      if (!cursor) return 'absent';
    }
  } catch (error) {
    if (['unavailable', 'unknown'].includes(failureOf(error).kind)) throw error;
  }
  return 'unreadable';
}
