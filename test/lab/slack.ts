// A loopback stand-in for Slack: Web API, Socket Mode, response URLs, uploads and signed HTTP delivery.
import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { WebSocketServer } from 'ws';
import { BOT, callMethod, createWorkspace, post, Refusal, replace, TEAM } from './slack-api.ts';
import { createPeople } from './slack-people.ts';

export { CHANNELS, dmOf, USERS } from './slack-api.ts';
export { buttonsOf, checkMessage, codeBlocksOf, liveMarkupOf, visibleText } from './slack-blocks.ts';

const BOT_TOKEN = 'xoxb-stand-in';
const APP_TOKEN = 'xapp-stand-in';
const SIGNING_SECRET = 'stand-in-signing-secret';
const ACK_MS = 3000;
const JSON_ARGUMENTS = ['blocks', 'attachments', 'metadata', 'view', 'files'];

/**
 * Give `env` to the app. For `transport: 'http'`, then call `deliverTo(url)` with its `/slack/events` address.
 * `(await slack.command('kube-dns')).reply()` resolves to the answer; slack-people.ts has the other actions.
 */
export async function startSlackStandIn({ transport = 'socket' } = {}) {
  const workspace = createWorkspace();
  const calls = [];
  const rejections = [];
  const faults = [];
  const hooks = new Map();
  const acked = new Set();
  const revoked = new Set();
  const waiters = new Set();
  const stalled = [];
  const echoes = [];
  let looked = 0;
  let eventsUrl;

  const server = createServer((request, response) => {
    serve(request, response)
      .catch((error) => response.writeHead(400).end(error.message))
      .finally(changed);
  });
  const sockets = new WebSocketServer({
    server,
    verifyClient({ req }, accept) {
      if (!takeFault('handshake')) return accept(true);
      stalled.push(req.socket.on('error', () => {}));
    },
  });
  sockets.on('connection', (socket) => {
    socket.on('message', (data) => {
      acked.add(JSON.parse(data).envelope_id);
      changed();
    });
    socket.on('close', changed);
    socket.send(JSON.stringify({ type: 'hello' }));
    changed();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${server.address().port}`;

  function changed() {
    for (const waiter of waiters) waiter();
  }

  /** Resolves to the first truthy result. It is tried again after every request, so it adds no delay. */
  function until(find, timeoutMs = 20_000) {
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => {
        waiters.delete(attempt);
        reject(new Error(`Slack waited ${timeoutMs} ms for ${find}. It refused: ${JSON.stringify(rejections)}`));
      }, timeoutMs);
      function attempt() {
        const found = find();
        if (!found) return;
        clearTimeout(timer);
        waiters.delete(attempt);
        resolve(found);
      }
      waiters.add(attempt);
      attempt();
    });
  }

  function takeFault(method) {
    const fault = faults.find((each) => each.method === method && each.times > 0);
    if (fault) fault.times--;
    return fault;
  }

  async function serve(request, response) {
    const [, route, name] = request.url.split('/');
    const method = route === 'api' ? name : route;
    const args = await readArguments(request);
    const token = request.headers.authorization?.replace('Bearer ', '') ?? args.token;
    delete args.token;
    calls.push({ method, args });
    if (route === 'download') {
      const allowed = token === BOT_TOKEN && workspace.scopes.includes('files:read');
      response.writeHead(200, { 'content-type': allowed ? 'text/plain' : 'text/html' });
      return response.end(allowed ? workspace.files.get(name).content : '<html>Sign in</html>');
    }

    const fault = takeFault(method);
    if (fault?.kind === 'hang') return;
    if (typeof fault?.kind === 'number')
      return response.writeHead(fault.kind, { 'retry-after': fault.retryAfter }).end();

    let status = 200;
    let result;
    try {
      if (fault && fault.kind !== 'lost-reply') throw new Refusal(fault.kind);
      result = { ok: true, ...(await act(route, name, args, token)) };
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      rejections.push({ method, error: error.message, detail: error.detail });
      result = { ok: false, error: error.message };
      if (route !== 'api') status = /_url$/.test(error.message) ? 404 : 400;
    }
    echo();
    if (fault?.kind === 'lost-reply') return response.destroy();
    response.writeHead(status, { 'content-type': 'application/json', 'x-oauth-scopes': workspace.scopes.join(',') });
    response.end(JSON.stringify(result));
  }

  /** Slack tells an app of its own direct messages too. An upload comes from the bot's user, with no `bot_id`. */
  function echo() {
    for (const { channel, ts, thread_ts, text = '', file, visibleTo } of workspace.messages.slice(looked)) {
      if (!channel.startsWith('D') || visibleTo || !(eventsUrl || newestSocket())) continue;
      const sender = file
        ? { subtype: 'file_share', upload: true, files: [uploaded(file.name, file.content)] }
        : { bot_id: BOT.id };
      const event = { type: 'message', channel_type: 'im', user: BOT.user, channel, ts, thread_ts, text, ...sender };
      const payload = { type: 'event_callback', team_id: TEAM, event_id: workspace.nextId('Ev'), event };
      // The app may have stopped meanwhile.
      echoes.push(deliver('events_api', payload).catch(() => {}));
    }
    looked = workspace.messages.length;
  }

  /** A file as if it had been uploaded, for a message's `files` or a form's values. */
  function uploaded(name, content) {
    const id = workspace.nextId('F');
    workspace.files.set(id, { content });
    const url_private = `${origin}/download/${id}`;
    return { id, name, mimetype: 'text/plain', size: Buffer.byteLength(content), url_private };
  }

  async function act(route, name, args, token) {
    if (route === 'response_url') return respond(name, args);
    if (route === 'upload') {
      const file = workspace.files.get(name);
      if (file?.length !== args.body?.size) throw new Refusal('wrong_length');
      file.content = await args.body.text();
      return {};
    }
    const opensSocket = name === 'apps.connections.open';
    if (token !== (opensSocket ? APP_TOKEN : BOT_TOKEN)) throw new Refusal('invalid_auth');
    if (revoked.has(token)) throw new Refusal('token_revoked');
    return opensSocket ? { url: `${origin.replace('http', 'ws')}/socket` } : callMethod(workspace, name, args, origin);
  }

  function respond(id, message) {
    const hook = hooks.get(id);
    if (!hook || Date.now() > hook.expires) throw new Refusal('expired_url');
    if (++hook.uses > 5) throw new Refusal('used_url');
    // After a button press, the source message is replaced unless the reply says otherwise.
    if (hook.source && message.replace_original !== false) replace(hook.source, message);
    else {
      const visibleTo = message.response_type === 'in_channel' ? undefined : hook.user;
      post(workspace, { ...message, channel: hook.channel, visibleTo, responseUrl: hook.url });
    }
  }

  function responseUrl(origins) {
    const id = workspace.nextId('hook');
    const url = `${origin}/response_url/${id}`;
    hooks.set(id, { ...origins, url, uses: 0, expires: Date.now() + 30 * 60_000 });
    return url;
  }

  function newestSocket() {
    return [...sockets.clients].findLast((socket) => socket.readyState === socket.OPEN);
  }

  /** Fails, as Slack does, when no ack comes within three seconds. */
  async function deliver(type, payload, { retry = 0, ...signing } = {}) {
    const socket = transport === 'socket' && (await until(newestSocket));
    if (!socket) {
      const response = await fetch(eventsUrl, signedRequest(type, payload, retry, signing));
      await response.text();
      return { status: response.status };
    }
    const envelope_id = workspace.nextId('envelope');
    const accepts_response_payload = type !== 'events_api';
    socket.send(JSON.stringify({ envelope_id, type, payload, accepts_response_payload, retry_attempt: retry }));
    await until(() => acked.has(envelope_id), ACK_MS);
    return { status: 200 };
  }

  return {
    env: {
      SLACK_API_URL: `${origin}/api/`,
      SLACK_BOT_TOKEN: BOT_TOKEN,
      ...(transport === 'socket' ? { SLACK_APP_TOKEN: APP_TOKEN } : { SLACK_SIGNING_SECRET: SIGNING_SECRET }),
    },
    /** Its `users`, `channels` and `scopes` may be changed. */
    workspace,
    messages: workspace.messages,
    views: workspace.views,
    /** Every request, as `{ method, args }`, and every refusal, as `{ method, error, detail }`. */
    calls,
    rejections,
    until,
    ...createPeople({ workspace, deliver, responseUrl, until }),
    uploaded,
    /** Resolves, to their number, once the app has acked the echoes of its own messages. */
    echoed: async () => (await Promise.all(echoes)).length,
    deliverTo(url) {
      eventsUrl = url;
    },
    /**
     * Spoils the next calls of a Web API method, `response_url` or `upload`. `kind` is an HTTP status, `hang`,
     * `lost-reply` (the call takes effect and the connection breaks) or one of Slack's error codes.
     * A socket's `handshake` can only hang.
     */
    fail(method, kind, { times = 1, retryAfter = 1 } = {}) {
      faults.push({ method, kind, times, retryAfter });
    },
    clearFaults: () => faults.splice(0),
    revoke: (which = 'bot') => revoked.add(which === 'bot' ? BOT_TOKEN : APP_TOKEN),
    openSockets: () => sockets.clients.size,
    dropSockets() {
      for (const socket of sockets.clients) socket.terminate();
    },
    /** Asks the app for a new socket, and closes the old one once it has it. */
    async refreshSocket() {
      const old = await until(newestSocket);
      old.send(JSON.stringify({ type: 'disconnect', reason: 'refresh_requested' }));
      await until(() => newestSocket() && newestSocket() !== old);
      old.close();
    },
    async stop() {
      for (const socket of sockets.clients) socket.terminate();
      for (const socket of stalled) socket.destroy();
      server.close();
      server.closeAllConnections();
      await once(server, 'close');
    },
  };
}

async function readArguments(request) {
  const body = await buffer(request);
  const type = request.headers['content-type'] ?? '';
  if (type.includes('json')) return JSON.parse(body);
  const form = type.includes('multipart')
    ? await new Response(body, { headers: { 'content-type': type } }).formData()
    : new URLSearchParams(body.toString());
  return Object.fromEntries(
    [...form].map(([key, value]) => [key, JSON_ARGUMENTS.includes(key) ? JSON.parse(value) : value]),
  );
}

function signedRequest(type, payload, retry, signing) {
  const { signingSecret = SIGNING_SECRET, timestamp = Math.floor(Date.now() / 1000) } = signing;
  const json = JSON.stringify(payload);
  const isEvent = type === 'events_api';
  const body = isEvent ? json : String(new URLSearchParams(type === 'interactive' ? { payload: json } : payload));
  const headers = {
    'content-type': isEvent ? 'application/json' : 'application/x-www-form-urlencoded',
    'x-slack-request-timestamp': String(timestamp),
    'x-slack-signature': `v0=${createHmac('sha256', signingSecret).update(`v0:${timestamp}:${body}`).digest('hex')}`,
    ...(retry && { 'x-slack-retry-num': String(retry), 'x-slack-retry-reason': 'http_timeout' }),
  };
  return { method: 'POST', headers, body, signal: AbortSignal.timeout(ACK_MS) };
}
