import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

/** Feeds a process its input and collects its output. A non-zero status is a result, not an error. */
export async function finish(child: ChildProcessWithoutNullStreams, input = '') {
  // A process may exit without reading its input.
  child.stdin.on('error', () => {}).end(input);
  const [stdout, stderr] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  return { status: child.exitCode, stdout, stderr };
}

export function run(
  program: string,
  args: string[],
  { input, ...options }: { input?: string; env?: NodeJS.ProcessEnv; cwd?: string } = {},
) {
  return finish(spawn(program, args, options), input);
}

/** The shell becomes the server. Its helper kills it when our end of the pipe closes, even if we die by SIGKILL. */
const TIED_TO_STDIN = 'exec 3<&0; (read _ <&3; kill -9 $$) & exec "$@"';

export function startDaemon(program: string, args: string[], logFile: string) {
  const log = openSync(logFile, 'a');
  const child = spawn('/bin/sh', ['-c', TIED_TO_STDIN, 'sh', program, ...args], { stdio: ['pipe', log, log], env: {} });
  closeSync(log);
  const exited = once(child, 'exit');
  return {
    child,
    logFile,
    async stop() {
      child.stdin?.destroy();
      await exited;
    },
  };
}

export async function freePorts(count: number) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, '127.0.0.1'));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => (server.address() as AddressInfo).port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

/** Polls until `check` gives something truthy without throwing, and returns that. */
export async function waitFor<T>(check: () => T | Promise<T>, what = String(check), timeoutMs = 60_000) {
  const deadline = Date.now() + timeoutMs;
  let cause: unknown;
  while (Date.now() < deadline) {
    try {
      const value = await check();
      if (value) return value;
    } catch (error) {
      cause = error;
    }
    await sleep(50);
  }
  throw new Error(`Timed out waiting for ${what}`, { cause });
}
