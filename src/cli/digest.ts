import type { CommandNamed } from '../app/command.ts';
import type { Digest, LiveEdits } from '../app/digest/digest.ts';
import { accept, unaccept } from '../app/digest/findings.ts';
import { periodEndingNow, readDigest } from '../app/digest/read.ts';
import { openApp } from '../app/open.ts';
import { acceptedDocument, justAccepted } from '../document/accepted.ts';
import { digestDocument } from '../document/digest.ts';
import type { Document } from '../document/document.ts';
import type { HistoryFilter } from '../history/records.ts';
import { UserError } from '../util/errors.ts';
import { using } from './context.ts';
import { recordedScope, recordedText } from './recorded.ts';
import { print, printJson } from './terminal.ts';

export async function runDigest(command: CommandNamed<'digest'>): Promise<void> {
  const { sinceMs, post, output, accept: id, reason = '', by = process.env.USER } = command;
  const history = id || command.unaccept ? 'write' : 'read';
  await using(openApp({ clusters: false, history }), async (app) => {
    const { config, store } = app;
    const scope = recordedScope(app, command);
    const question = { period: periodEndingNow(sinceMs), scope };
    const show = (result: unknown, document: Document): void =>
      output === 'json' ? printJson(result) : print(recordedText(document, config));
    if (command.unaccept) return print(unaccept(store, command.unaccept, scope));
    if (command.accepted) {
      const all = store.accepted.list(scope);
      return show(all, acceptedDocument(all));
    }
    if (id) {
      if (!by) throw new UserError('Say who accepts it, with `--by NAME`.');
      const acceptance = await accept(app, question, { id, by, reason });
      return show(acceptance, justAccepted(acceptance));
    }
    const read = async (part: HistoryFilter): Promise<Digest> => ({
      ...readDigest(app, { ...question, scope: part }),
      live: await liveEdits(command.context, part),
    });
    if (post) await (await import('./digest-post.ts')).postDigests(config, read, scope);
    const digest = await read(scope);
    show(digest, digestDocument(digest, { filter: scope, withIds: true }));
  });
}

/** The rest of a digest needs no kubeconfig. */
async function liveEdits(context: string | undefined, scope: HistoryFilter): Promise<LiveEdits | undefined> {
  try {
    return await using(openApp({ context, history: 'read' }), async ({ contexts, config }) =>
      (await import('../app/digest/live.ts')).liveEditsIn(contexts, config, scope),
    );
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
  }
}
