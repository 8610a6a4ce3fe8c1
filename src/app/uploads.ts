import type { Answer } from '../diagnosis/answer.ts';
import type { ClusterContext, Question } from '../evidence/context.ts';
import { isManifestName } from '../manifests/files.ts';
import { readManifestsIsolated } from '../manifests/isolated-read.ts';
import type { Fallback, Manifest } from '../manifests/manifest.ts';
import { UserError } from '../util/errors.ts';
import { type CheckAnswer, type CheckOptions, check } from './check.ts';
import { explain } from './explain.ts';
import { createQueue, inTurn } from './queue.ts';
import { identityOf } from './subject.ts';

/** A file or a paste that someone gave the bot. */
export interface Upload {
  name: string;
  text: string;
}

/** More than this belongs in a pipeline, and would keep the bot from others. */
const MAX_OBJECTS = 1000;
const LARGE_CHARACTERS = 64 * 1024;

/** Reading and checking take a few hundred times an upload's size in memory. */
const largeUploads = createQueue(1, 8);

/** Slack also turns long pasted output into a file. */
export function isManifest({ name, text }: Upload): boolean {
  return isManifestName(name) || /^\W{0,9}(?:kind|spec)"?:/m.test(text);
}

export function checkUploads(
  uploads: Upload[],
  options: CheckOptions,
  context: ClusterContext,
): Promise<CheckAnswer[]> {
  return whenThereIsRoom(uploads, context, async () => check(await manifestsIn(uploads), options, context));
}

/** Answers with the uploads as what the person wanted. */
export function explainWithUploads(uploads: Upload[], question: Question, context: ClusterContext): Promise<Answer> {
  return whenThereIsRoom(uploads, context, async () => {
    const mine = await manifestsIn(uploads, await identityOf(question.target, context));
    return explain({ ...question, mine }, context);
  });
}

function whenThereIsRoom<T>(uploads: Upload[], context: ClusterContext, work: () => Promise<T>): Promise<T> {
  const isLarge = uploads.reduce((sum, { text }) => sum + text.length, 0) > LARGE_CHARACTERS;
  return isLarge ? largeUploads(() => inTurn(context, work)) : inTurn(context, work);
}

async function manifestsIn(uploads: Upload[], fallback?: Fallback): Promise<Manifest[]> {
  let manifests: Manifest[] = [];
  for (const { name, text } of uploads) {
    manifests = manifests.concat(await readManifestsIsolated(text, name, fallback));
    if (manifests.length > MAX_OBJECTS) {
      throw new UserError(
        `That is more than the ${MAX_OBJECTS} objects that I take here. Run \`addon-why check\` in a terminal.`,
      );
    }
  }
  return manifests;
}
