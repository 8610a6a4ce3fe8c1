import { addAbortListener, once } from 'node:events';
import { type ClientHttp2Session, connect, constants } from 'node:http2';
import { isIP } from 'node:net';
import { connect as connectTls } from 'node:tls';
import { urlToHttpOptions } from 'node:url';
import type { Reply, Request, Route } from './transport.ts';

/** With the default window of 64 KB, a list would wait one round trip for each 64 KB. */
const WINDOW_BYTES = 2 ** 22;
/** Keeps a firewall from forgetting an idle connection. */
const PROBE_AFTER_MS = 60_000;

const silence = (): Error => Object.assign(new Error('no answer'), { code: 'ERR_SOCKET_TIMEOUT' });

async function dial({ server, tls, timeout, signal }: Route): Promise<ClientHttp2Session | undefined> {
  const host = urlToHttpOptions(server).hostname ?? '';
  const servername = tls.servername ?? (isIP(host) ? undefined : host);
  const options = { ...tls, host, port: Number(server.port || 443), servername, timeout };
  signal.throwIfAborted();
  const socket = connectTls({ ...options, ALPNProtocols: ['h2', 'http/1.1'] });
  socket.once('timeout', () => socket.destroy(silence()));
  // The caller may abort while Node is still reading from the socket. Destroying it then corrupts Node's heap.
  const listening = addAbortListener(signal, () => setImmediate(() => socket.destroy()));
  socket.once('close', () => listening[Symbol.dispose]());
  await once(socket, 'secureConnect', { signal });
  if (socket.alpnProtocol !== 'h2') return void socket.destroy();
  socket.setTimeout(0).setKeepAlive(true, PROBE_AFTER_MS);
  const settings = { initialWindowSize: WINDOW_BYTES, enablePush: false };
  const session = connect(server.origin, { createConnection: () => socket, settings });
  // Each of its requests gets the error too.
  return session.on('error', () => {}).once('connect', () => session.setLocalWindowSize(4 * WINDOW_BYTES));
}

function exchange(session: ClientHttp2Session, request: Request, timeout: number): Promise<Reply<Buffer>> {
  const stream = session.request({ ...request.headers, ':path': request.path }, { signal: request.signal });
  stream.setTimeout(timeout, () => {
    // The connection itself may be dead, so later requests get a new one.
    session.close();
    stream.destroy(silence());
  });
  return new Promise((resolve, reject) => {
    const dropped = (): void => reject(Object.assign(new Error('the connection was closed'), { code: 'ECONNRESET' }));
    stream.once('response', (headers) => {
      const chunks: Buffer[] = [];
      stream.on('data', (chunk: Buffer) => chunks.push(chunk));
      stream.once('end', () => {
        if (!stream.rstCode) resolve({ statusCode: Number(headers[':status']), headers, body: Buffer.concat(chunks) });
      });
    });
    stream.on('error', (error) => (stream.rstCode === constants.NGHTTP2_REFUSED_STREAM ? dropped() : reject(error)));
    stream.once('close', () => (stream.rstCode || !stream.readableEnded) && dropped());
  });
}

/**
 * Reads over one shared connection, as kubectl does, so that an answer's many requests cost one handshake.
 * It gives `undefined` where the server does not speak HTTP/2.
 */
export function http2Reader(route: Route): (request: Request) => Promise<Reply<Buffer> | undefined> {
  let connection: ReturnType<typeof dial> | undefined;

  return async function read(request) {
    connection ??= dial(route).catch((error: unknown) => {
      connection = undefined;
      throw error;
    });
    const current = connection;
    const session = await current;
    if (!session?.closed && !session?.destroyed) return session && exchange(session, request, route.timeout);
    if (connection === current) connection = undefined;
    return read(request);
  };
}
