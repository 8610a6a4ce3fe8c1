import { contextsFor } from '../../app/clusters.ts';
import type { CommandNamed } from '../../app/command.ts';
import { SLOW } from '../../app/scan.ts';
import { type RunningTriage, startTriage, type Triage } from '../../app/triage/triage.ts';
import type { Document, Part } from '../../document/document.ts';
import { jsonDocument } from '../../document/notice.ts';
import { homeDocument, triageDocument, triageHeadline } from '../../document/triage.ts';
import { HOUR_MS } from '../../util/time.ts';
import { slackErrorCode } from '../client.ts';
import type { SlackRequest } from '../request.ts';
import { driftFor } from './drift.ts';

const GRACE_MS = 1000;

type Asked = Partial<Pick<CommandNamed<'triage'>, 'sinceMs' | 'namespace' | 'context'>>;

export async function triageCommand(request: SlackRequest, command: CommandNamed<'triage'>): Promise<unknown> {
  if (command.output === 'text') return showTriage(request, command);
  const triage = await (await start(request, command)).whole();
  return request.reply.send(jsonDocument(triageHeadline(triage), 'triage.json', triage));
}

/** `remarks` say why the reply is a list. */
export async function showTriage(request: SlackRequest, asked: Asked, remarks: Part[] = []): Promise<void> {
  const namespaces = asked.namespace ? [asked.namespace] : request.contexts[0]?.namespaces;
  return show(request, await start(request, asked), (triage) => {
    const document = triageDocument(triage, namespaces);
    return { ...document, parts: [...remarks, ...document.parts] };
  });
}

/** Hand edits take longer to find, so they are added once triage is shown. */
export async function showHome(request: SlackRequest): Promise<void> {
  const running = await start(request, {});
  const namespaces = request.contexts[0]?.namespaces;
  const sent = await request.reply.send(homeDocument(await running.prompt(GRACE_MS), namespaces));
  Promise.all([running.whole(), driftFor(request)])
    .then(([triage, drift]) => sent.update(homeDocument(triage, namespaces, drift)))
    .catch((error) => request.services.log.warn({ reason: slackErrorCode(error) }, 'Could not update App Home'));
}

/** Covers all that may be asked about in the channel, not only its default cluster. */
function start(
  { services, contexts }: SlackRequest,
  { sinceMs = HOUR_MS, namespace, context }: Asked,
): Promise<RunningTriage> {
  const { store, config } = services;
  const history = store && { store, retentionDays: config.retention.days };
  return startTriage(contextsFor({ contexts }, context), { sinceMs, namespace }, history);
}

/** Slow clusters are named at first, and added in the background if they answer after all. */
async function show(request: SlackRequest, running: RunningTriage, view: (triage: Triage) => Document): Promise<void> {
  const first = await running.prompt(GRACE_MS);
  const sent = await request.reply.send(view(first));
  const slow = first.clusters.filter(({ problem }) => problem === SLOW).map(({ name }) => name);
  running
    .whole()
    .then(
      (whole) =>
        whole.clusters.some(({ name, problem }) => slow.includes(name) && !problem) && sent.update(view(whole)),
    )
    .catch((error) => request.services.log.warn({ reason: slackErrorCode(error) }, 'Could not update triage'));
}
