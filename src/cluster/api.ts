import { posix } from 'node:path';
import { addAbortSignal, PassThrough, pipeline, type Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { createGunzip, type Gunzip, gunzip } from 'node:zlib';
import { UnreadableError } from '../evidence/source.ts';
import { parseJsonMap } from '../kube/object.ts';
import { textAt } from '../kube/path.ts';
import { codeOf, UserError } from '../util/errors.ts';
import { pause } from '../util/pause.ts';
import { ApiError, connectionError, refusalError } from './api-error.ts';
import type { Target } from './kubeconfig.ts';
import { proxyFromEnvironment } from './proxy.ts';
import { createSessions, type Session } from './session.ts';
import type { Reply, Request, Transport } from './transport.ts';

const LARGE_BODY = 2 ** 18;

export interface ReadOptions {
  query?: Record<string, string | number | boolean | undefined>;
  accept?: string;
  signal?: AbortSignal;
}

/** GET requests to one cluster. They fail with a `UserError` (`ApiError` from the server or network), or the signal's reason. */
export interface KubeApi {
  json<T = unknown>(path: string, options?: ReadOptions): Promise<T>;
  /** Resolves with the headers. The body has no timeout: end it with `signal` or `destroy()`. */
  stream(path: string, options?: ReadOptions): Promise<Readable>;
  /** The server's own time at its latest answer. */
  lastAnsweredAt(): number | undefined;
  close(): void;
}

const SECRETS = /^\/api\/[^/]+\/(watch\/)?(namespaces\/[^/]+\/)?secrets(\/|$)/i;
const DROPPED = new Set<unknown>(['UND_ERR_SOCKET', 'ECONNRESET', 'EPIPE']);
const LONGEST_RETRY_SECONDS = 1;
/** Each chunk is a trip to the thread pool, and a page of a list is a megabyte. */
const GUNZIP = { chunkSize: 2 ** 17 };

export function createApi(target: Target, { timeoutMs = 10_000 } = {}): KubeApi {
  const { server } = target;
  const cluster = `cluster \`${target.name}\` at ${server.origin}`;
  const proxy = textAt(target.cluster, 'proxy-url') || proxyFromEnvironment(server, process.env);
  const noAnswer = `no answer within ${timeoutMs / 1000} s`;
  const sessions = createSessions(target, proxy, timeoutMs);
  let date: string | undefined;

  function requestFor(path: string, { query, accept, signal }: ReadOptions): Request {
    const url = new URL(`${server.origin}${path}`);
    if (SECRETS.test(posix.normalize(decodeURIComponent(url.pathname)))) {
      throw new UnreadableError('addon-why never reads Secrets. Ask about the object that owns or uses this one.');
    }
    for (const [key, value] of Object.entries(query ?? {})) {
      if (value !== undefined) url.searchParams.set(key, String(value));
    }
    const encoding = target.cluster['disable-compression'] ? 'identity' : 'gzip';
    const headers = { accept: accept ?? 'application/json', 'accept-encoding': encoding, 'user-agent': 'addon-why' };
    return { path: `${server.pathname.replace(/\/$/, '')}${url.pathname}${url.search}`, headers, signal };
  }

  /** Sends a request until it succeeds, or until its failure is one that trying again will not mend. */
  async function get<Body extends Buffer | Readable>(
    request: Request,
    by: (transport: Transport, request: Request) => Promise<Reply<Body>>,
  ): Promise<Reply<Body>> {
    const send = ({ transport, headers }: Session): Promise<Reply<Body>> =>
      by(transport, { ...request, headers: { ...headers, ...request.headers } });
    const retried = new Set<number>();
    for (let session = await sessions.current(); ; ) {
      // A kept connection may have been dropped in the meantime.
      const reply = await send(session).catch((error) =>
        DROPPED.has(codeOf(error)) ? send(session) : Promise.reject(error),
      );
      const { statusCode: status, headers, body } = reply;
      date = headers.date;
      if (status === 200) return reply;

      const bytes = Buffer.isBuffer(body)
        ? body
        : await buffer(addAbortSignal<Readable>(AbortSignal.timeout(timeoutMs), body));
      const refusal = await textOf({ ...reply, body: bytes });
      const token = String(session.headers.Authorization).replace(/^\w+ /, '');
      const error = refusalError(cluster, {
        status,
        body: session.headers.Authorization ? refusal.replaceAll(token, '[token]') : refusal,
        retryAfter: headers['retry-after'],
      });
      const wait = error.retryAfterSeconds ?? 0.2;
      if (retried.has(status)) throw error;
      retried.add(status);
      if (status === 401) session = await sessions.current(session);
      else if (status === 429 && wait <= LONGEST_RETRY_SECONDS) await sleep(wait * 1000, undefined, request);
      else throw error;
    }
  }

  function explain(error: unknown, signal?: AbortSignal): never {
    signal?.throwIfAborted();
    if (error instanceof UserError) throw error;
    throw connectionError(cluster, /_TIMEOUT$/.test(codeOf(error) ?? '') ? noAnswer : error, proxy);
  }

  return {
    async json<T>(path: string, options: ReadOptions = {}) {
      const body = await get(requestFor(path, options), (transport, request) => transport.read(request))
        .then(textOf)
        .catch((error: unknown) => explain(error, options.signal));
      // Pages from many lists can arrive in one turn of the event loop.
      if (body.length > LARGE_BODY) await pause();
      const reply = parseJsonMap(body);
      if (reply) return reply as T;
      throw new ApiError(`The answer from ${cluster} is not JSON. Check the server's address in the kubeconfig.`, 0);
    },
    async stream(path, options = {}) {
      const reply = await get(requestFor(path, options), (transport, request) => transport.stream(request)).catch(
        (error: unknown) => explain(error, options.signal),
      );
      // The reader meets any error on the stream that it is given. undici's own stream does not decode text.
      return pipeline(reply.body, isZipped(reply) ? gunzipStream() : new PassThrough(), () => {});
    },
    lastAnsweredAt: () => Date.parse(date ?? '') || undefined,
    close: sessions.close,
  };
}

function isZipped({ headers }: Reply<unknown>): boolean {
  return headers['content-encoding'] === 'gzip';
}

/** The server sends 2 KB at a time. What arrives during one trip to the thread pool makes the next trip together. */
function gunzipStream(): Gunzip {
  const stream = createGunzip({ ...GUNZIP, ...{ writableHighWaterMark: 2 ** 16 } });
  stream._writev = (parts, done) => stream._write(Buffer.concat(parts.map(({ chunk }) => chunk)), 'binary', done);
  return stream;
}

async function textOf(reply: Reply<Buffer>): Promise<string> {
  return (isZipped(reply) ? await promisify(gunzip)(reply.body, GUNZIP) : reply.body).toString();
}
