import type { CommandNamed } from '../app/command.ts';
import { openApp } from '../app/open.ts';
import { startTriage } from '../app/triage/triage.ts';
import { clusterLine, triageDocument } from '../document/triage.ts';
import { UserError } from '../util/errors.ts';
import { count } from '../util/text.ts';
import { OPTIONAL_HISTORY, using } from './context.ts';
import { explainCommandAmong } from './explain-command.ts';
import { withProgress } from './progress.ts';
import { toText } from './render.ts';
import { print, printJson } from './terminal.ts';

const GRACE_MS = 4000;

export async function runTriage(command: CommandNamed<'triage'>): Promise<void> {
  await using(
    openApp({ context: command.context, ...OPTIONAL_HISTORY }),
    async ({ config, fleet, contexts, store }) => {
      const history = store && { store, retentionDays: config.retention.days };
      const running = await startTriage(contexts, command, history);
      const triage = await withProgress(
        () => `Scanned ${running.finished()} of ${count(contexts.length, 'cluster')}`,
        () => running.prompt(GRACE_MS),
      );
      // A script must not take "could not look" for "all is well".
      if (triage.items.length === 0 && triage.clusters.every(({ problem }) => problem)) {
        throw new UserError(triage.clusters.map(clusterLine).join('\n'));
      }
      if (command.output === 'json') return printJson(triage);
      const commandFor = explainCommandAmong(triage.items, fleet);
      print(toText(triageDocument(triage).parts, { commandFor, timezone: config.timezone }));
    },
  );
}
