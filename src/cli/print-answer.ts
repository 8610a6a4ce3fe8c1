import type { CommandNamed } from '../app/command.ts';
import { explain } from '../app/explain.ts';
import { incidentOf } from '../app/incident.ts';
import { bestManifest, patchOf } from '../app/manifest.ts';
import type { App } from '../app/open.ts';
import { identityOf } from '../app/subject.ts';
import type { Answer } from '../diagnosis/answer.ts';
import { incidentNote } from '../document/incident-note.ts';
import { toMarkdown } from '../document/markdown.ts';
import { reportParts } from '../document/report.ts';
import type { ClusterContext } from '../evidence/context.ts';
import { askCommand, MANIFEST_FILE } from '../remedy/commands.ts';
import { UserError } from '../util/errors.ts';
import { toText } from './render.ts';
import { inert, oneLine, print, printJson } from './terminal.ts';

const AUDIT_TIMEOUT_MS = 10_000;

function printManifest(answer: Answer): void {
  const { manifest, remark } = bestManifest(answer);
  if (remark) console.error(oneLine(remark));
  print(manifest);
}

function printPatch(answer: Answer): void {
  const { patch, lasts } = patchOf(answer);
  console.error(oneLine(lasts));
  printJson(patch);
}

/** The diff holds the checkout's own bytes, such as carriage returns. Only a screen needs them escaped. */
async function printDiff({ source }: Answer): Promise<void> {
  const { sourceNotes } = await import('../app/source.ts');
  const notes = source ? sourceNotes(source) : [];
  if (!source?.diff) throw new UserError(`This answer has no diff. ${notes.join(' ')}`);
  for (const note of notes) console.error(oneLine(note));
  print(process.stdout.isTTY ? inert(source.diff) : source.diff);
}

export async function printAnswer(
  command: CommandNamed<'explain'>,
  context: ClusterContext,
  { store, config }: App,
): Promise<void> {
  const { target, deleted, from, source: folder, chart, output, verbose } = command;
  const mine = command.mine
    ? await (await import('../manifests/files.ts')).readManifestFiles([command.mine], await identityOf(target, context))
    : undefined;
  const flags = [
    ...from.flatMap((file) => ['--from', file]),
    ...(command.mine ? ['--mine', command.mine] : []),
    ...(deleted ? ['--deleted'] : []),
    ...(folder ? ['--source', folder] : []),
    ...(chart ? ['--chart', chart] : []),
  ];
  const question = { target, mine, deleted, source: folder ? { folder, chart, flags } : undefined };
  const first = await explain(question, context);
  const answer = context.auditLog
    ? await (await import('../app/audit.ts')).withAuditLog(first, question, context, AUDIT_TIMEOUT_MS)
    : first;
  if (output === 'json') return printJson(answer);
  if (output === 'diff') return printDiff(answer);
  if (output === 'patch') return printPatch(answer);
  if (output === 'manifest') return printManifest(answer);
  if (output === 'markdown') {
    const incident = incidentOf(answer, context, store, new Date());
    return print(
      toMarkdown(incidentNote({ ...incident, command: askCommand(context.cluster, answer.object, ...flags) })),
    );
  }
  const again = `${askCommand(context.cluster, answer.object, ...flags, '-o', 'manifest')} > ${MANIFEST_FILE}`;
  // Standard input cannot be read again.
  const commandFor = (): string | undefined => ([...from, command.mine].includes('-') ? undefined : again);
  print(toText(reportParts(answer, verbose), { commandFor, timezone: config.timezone }));
}
