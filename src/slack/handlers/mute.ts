import { z } from 'zod';
import { setMute } from '../../app/alerts/show.ts';
import { contextsFor } from '../../app/clusters.ts';
import { notice } from '../../document/notice.ts';
import { describeLocated } from '../../document/revert.ts';
import { requireAllowed } from '../../evidence/restrict.ts';
import type { JsonMap } from '../../kube/object.ts';
import { UserError } from '../../util/errors.ts';
import { HOUR_MS, iso } from '../../util/time.ts';
import { announceTo } from '../outbox/enqueue.ts';
import { type SlackRequest, storeOf } from '../request.ts';
import { OUTDATED } from '../views/controls.ts';

const locatedSchema = z.object({
  cluster: z.string(),
  object: z.object({ group: z.string(), kind: z.string(), namespace: z.string().optional(), name: z.string() }),
});

/** Zero hours unmutes. */
export function muteFor(request: SlackRequest, value: JsonMap, hours: number): Promise<unknown> {
  const { data: located } = locatedSchema.safeParse(value);
  if (!located) throw new UserError(OUTDATED);
  for (const context of contextsFor(request, located.cluster)) requireAllowed(context, located.object);
  const store = storeOf(request);
  const { alertChannel } = request.services.config;
  const ends_at = Date.now() + hours * HOUR_MS;
  const mute = { ends_at, user: request.origin.user };
  setMute({ store, announce: announceTo(store) }, located, mute, alertChannel);
  const name = describeLocated(located);
  const text =
    hours > 0 ? `Muted ${name} until ${iso(ends_at)}. Digests still count its reverts.` : `Alerts for ${name} are on.`;
  return request.reply.whisper(notice(text));
}
