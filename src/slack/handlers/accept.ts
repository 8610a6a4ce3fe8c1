import type { ViewOutput } from '@slack/bolt';
import { z } from 'zod';
import { narrow } from '../../app/digest/filter.ts';
import { accept, unaccept } from '../../app/digest/findings.ts';
import { type DigestQuestion, digestSteps } from '../../app/digest/read.ts';
import { acceptedDocument, justAccepted } from '../../document/accepted.ts';
import { action } from '../../document/actions.ts';
import { linesOf, rowOf } from '../../document/digest-line.ts';
import { notice } from '../../document/notice.ts';
import type { JsonMap } from '../../kube/object.ts';
import { textAt } from '../../kube/path.ts';
import { UserError } from '../../util/errors.ts';
import { withPauses } from '../../util/pause.ts';
import { historyScope, type SlackRequest, storeOf } from '../request.ts';
import { OUTDATED } from '../views/controls.ts';
import { acceptForm } from '../views/forms.ts';
import { openForm } from './check.ts';
import { digestSource } from './digest.ts';

const names = z.array(z.string()).optional();
const digestSchema = z.object({ from: z.coerce.date(), to: z.coerce.date(), clusters: names, namespaces: names });

/** The digest that was shown, within what may be asked about here. */
function questionOf(request: SlackRequest, value: JsonMap): DigestQuestion {
  const { data } = digestSchema.safeParse(value);
  if (!data) throw new UserError(OUTDATED);
  return { period: { from: data.from, to: data.to }, scope: narrow(data, historyScope(request)) };
}

export async function acceptPressed(request: SlackRequest, value: JsonMap): Promise<unknown> {
  const { groups, replacedGroups } = await withPauses(digestSteps(digestSource(request), questionOf(request, value)));
  const lines = linesOf([...groups, ...replacedGroups]).map((line) => ({ ...rowOf(line), id: line[0].line }));
  if (lines.length === 0) throw new UserError('That digest has nothing left to accept.');
  const form = acceptForm(lines, { ...value, channel: request.origin.channel });
  return openForm(request, form, action('accept', 'Accept a finding', value));
}

export async function acceptSubmitted(
  request: SlackRequest,
  values: ViewOutput['state']['values'],
  saved: JsonMap,
): Promise<unknown> {
  const { user } = request.origin;
  const name = (await request.client.users.info({ user }).catch(() => undefined))?.user?.name;
  const acceptance = await accept(digestSource(request), questionOf(request, saved), {
    id: textAt(values, 'line', 'line', 'selected_option', 'value') ?? '',
    reason: textAt(values, 'reason', 'reason', 'value') ?? '',
    by: name ? `${name} (${user})` : user,
  });
  return request.reply.send(justAccepted(acceptance));
}

export function acceptedPressed(request: SlackRequest): Promise<unknown> {
  return request.reply.send(acceptedDocument(storeOf(request).accepted.list(historyScope(request))));
}

export function unacceptPressed(request: SlackRequest, value: JsonMap): Promise<unknown> {
  return request.reply.whisper(notice(unaccept(storeOf(request), textAt(value, 'id') ?? '', historyScope(request))));
}
