import { setMaxListeners } from 'node:events';
import { createSecureContext } from 'node:tls';
import { LRUCache } from 'lru-cache';
import { WALL_CLOCK } from './cached.ts';
import { type Credentials, logIn } from './credentials.ts';
import { http2Reader } from './http2.ts';
import type { Target } from './kubeconfig.ts';
import { systemCas } from './system-cas.ts';
import type { Transport } from './transport.ts';

/** What a request needs in order to reach a cluster and be known there. */
export interface Session extends Pick<Credentials, 'headers'> {
  transport: Transport;
}

interface Sessions {
  /** Concurrent callers share one login. One that the server has `refused` is renewed. */
  current(refused?: Session): Promise<Session>;
  close(): void;
}

export function createSessions(target: Target, proxy: string | undefined, timeout: number): Sessions {
  const closing = new AbortController();
  const { signal } = closing;
  setMaxListeners(0, signal);
  const transports = new Map<string, Transport>();

  async function connect({ ca, cert, key, servername, rejectUnauthorized = true }: Credentials): Promise<Transport> {
    const { server } = target;
    const isSecure = server.protocol === 'https:';
    const secureContext = createSecureContext({
      ca: ca ?? (isSecure ? await systemCas(process.env) : undefined),
      cert,
      key,
    });
    const route = { server, proxy, tls: { secureContext, servername, rejectUnauthorized }, timeout, signal };
    let opened: Promise<Transport> | undefined;
    const http1 = (): Promise<Transport> => (opened ??= import('./http1.ts').then(({ openHttp1 }) => openHttp1(route)));
    const http2 = isSecure && !proxy ? http2Reader(route) : undefined;
    return {
      read: async (request) => (await http2?.(request)) ?? (await http1()).read(request),
      // The server allows 100 requests at once on one HTTP/2 connection, and watches would fill it.
      stream: async (request) => (await http1()).stream(request),
    };
  }

  const sessions = new LRUCache<0, Session>({
    max: 1,
    perf: WALL_CLOCK,
    ttlResolution: 0,
    async fetchMethod(_key, _old, { options }) {
      // A credential plugin may itself have to call a cloud API.
      const login = await logIn(target, { timeout: 3 * timeout, signal });
      options.ttl = Math.max(1, Math.min(login.expiresAt - Date.now(), Number.MAX_SAFE_INTEGER));
      // Connections outlive a token, but not a certificate. Watches on the old ones run to their end.
      const certificates = `${login.ca}${login.cert}`;
      const transport = transports.get(certificates) ?? (await connect(login));
      signal.throwIfAborted();
      transports.set(certificates, transport);
      return { transport, headers: login.headers };
    },
  });

  return {
    current: (refused) => sessions.forceFetch(0, { forceRefresh: refused && refused === sessions.peek(0) }),
    close: () => closing.abort(),
  };
}
