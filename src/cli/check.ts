import { type CheckAnswer, type CheckOptions, check } from '../app/check.ts';
import type { CommandNamed } from '../app/command.ts';
import { notable, tally, verdictOf } from '../document/check.ts';
import { reportParts } from '../document/report.ts';
import type { ClusterContext } from '../evidence/context.ts';
import { fileText, readManifestFiles } from '../manifests/files.ts';
import type { Manifest } from '../manifests/manifest.ts';
import { count, listOf } from '../util/text.ts';
import { requireOneStdin, withContext } from './context.ts';
import { gitRemotes } from './git-remotes.ts';
import { withProgress } from './progress.ts';
import { toText } from './render.ts';
import { inert, paint, print, printJson } from './terminal.ts';

const EXIT_WILL_REVERT = 1;

function report(answer: CheckAnswer, verbose: boolean): string {
  return `${toText([verdictOf(answer)])}\n${toText(reportParts(answer, verbose))}`;
}

/** GitHub Actions' workflow commands, with its own escapes. */
function annotations({ outcome, at, cause, fields }: CheckAnswer): string[] {
  const escaped = (text: string, special: RegExp): string => inert(text.replace(special, encodeURIComponent));
  function annotation(fate: string, { file, line }: CheckAnswer['at'], message: string): string {
    const level = fate === 'will-revert' ? 'error' : 'warning';
    return `::${level} file=${escaped(file, /[%\r\n:,]/g)},line=${line},title=addon-why::${escaped(message, /[%\r\n]/g)}`;
  }
  const flagged = fields.filter(({ fate }) => fate !== 'will-stay');
  if (flagged.length === 0) return outcome === 'will-stay' ? [] : [annotation(outcome, at, cause.summary)];
  return flagged.map((field) =>
    annotation(field.fate, field.at ?? at, `${field.path}: ${field.fate} (${field.cause}). ${field.reason}`),
  );
}

function checkWithProgress(
  manifests: Manifest[],
  options: CheckOptions,
  context: ClusterContext,
): Promise<CheckAnswer[]> {
  let done = 0;
  return withProgress(
    () => `Checked ${done} of ${count(manifests.length, 'object')}`,
    (draw) => {
      function onProgress(now: number): void {
        done = now;
        draw();
      }
      return check(manifests, { ...options, onProgress }, context);
    },
  );
}

export async function runCheck(command: CommandNamed<'check'>): Promise<void> {
  const { files, from, via, ignore, namespace, strict, output, verbose } = command;
  requireOneStdin([...files, ...from]);
  const known = ignore
    ? (await import('../app/ignore-file.ts')).parseIgnoreFile(await fileText(ignore), ignore)
    : undefined;
  const options = { via, namespace, isIgnored: known?.isIgnored, remotesOf: gitRemotes() };
  const reading = readManifestFiles(files);
  const checking = withContext({ ...command, recorded: !via || via === 'deploy' }, async (context) =>
    checkWithProgress(await reading, options, context),
  );
  // A mistake in a file is told, whatever is wrong with the cluster.
  checking.catch(() => {});
  await reading;
  const answers = await checking;

  if (output === 'json') printJson(answers);
  else
    print(
      [...notable(answers, verbose).map((answer) => report(answer, verbose)), paint('bold', tally(answers))].join(
        '\n\n',
      ),
    );
  const judged = answers.filter(({ skipped }) => !skipped);
  // The runner reads both streams, and standard output must stay JSON.
  const emit = output === 'json' ? console.error : print;
  if (process.env.GITHUB_ACTIONS === 'true') for (const line of judged.flatMap(annotations)) emit(line);
  if (!judged.some(({ outcome }) => outcome === 'will-revert' || (strict && outcome === 'unknown'))) return;
  process.exitCode = EXIT_WILL_REVERT;
  const unused = known?.unused() ?? [];
  if (unused.length > 0) console.error(inert(`addon-why: no finding fits the entry at ${listOf(unused, 5)}.`));
}
