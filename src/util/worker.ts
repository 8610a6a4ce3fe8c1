import { once } from 'node:events';
import { createRequire } from 'node:module';
import { basename } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parentPort, Worker, type WorkerOptions } from 'node:worker_threads';
import pLimit from 'p-limit';

/** `file` is a path in `src`, without its ending, that the build has as an entry point. */
export function startWorker(file: string, options: WorkerOptions): Worker {
  if (!import.meta.url.endsWith('.ts')) return new Worker(new URL(`./${basename(file)}.cjs`, import.meta.url), options);
  // Run from source, the thread needs a TypeScript loader of its own.
  const api = createRequire(import.meta.url).resolve('tsx/esm/api');
  const loader = JSON.stringify(pathToFileURL(api.replace(/cjs$/, 'mjs')));
  const entry = JSON.stringify(new URL(`../${file}.ts`, import.meta.url));
  const code = `import(${loader}).then((tsx) => tsx.tsImport(${entry}, ${entry}))`;
  return new Worker(code, { ...options, eval: true, execArgv: [] });
}

/** A thread takes about 20 MB, so it ends when no more work comes. */
const IDLE_MS = 2000;

/** Gives a function that has one message at a time answered by a file's `answerMessages`, in a thread. */
export function threadFor(file: string): (message: unknown) => Promise<unknown> {
  const inTurn = pLimit(1);
  let worker: Worker | undefined;
  let idle: NodeJS.Timeout | undefined;
  function end(): void {
    worker?.terminate();
    worker = undefined;
  }
  return (message) =>
    inTurn(async () => {
      clearTimeout(idle);
      try {
        worker ??= startWorker(file, {});
        worker.ref();
        worker.postMessage(message);
        const [answer] = await once(worker, 'message');
        worker.unref();
        idle = setTimeout(end, IDLE_MS).unref();
        return answer;
      } catch (error) {
        end();
        throw error;
      }
    });
}

export function answerMessages<Message>(answer: (message: Message) => unknown): void {
  parentPort?.on('message', (message) => parentPort?.postMessage(answer(message)));
}
