// The real process, where the cluster is a server that never answers.

import { once } from 'node:events';
import { copyFileSync, cpSync, existsSync, statSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { basename, dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { notice } from '../../src/document/notice.ts';
import { openStore, withStore } from '../../src/history/store.ts';
import { enqueue } from '../../src/slack/outbox/enqueue.ts';
import { packageFile } from '../../src/util/package-files.ts';
import { writeIn } from '../files.ts';
import { ALWAYS, scratch } from '../history/helpers.ts';
import { cliPath, runCli } from '../lab/cli.ts';
import { freePorts, startDaemon, waitFor } from '../lab/process.ts';
import { spawnServe } from '../lab/serve.ts';
import { CHANNELS, startSlackStandIn, visibleText } from '../lab/slack.ts';

async function setUp({ onTestFinished }, transport = 'socket') {
  const files = scratch();
  const cluster = createServer(() => {}).listen(0, '127.0.0.1');
  const [slack, [port]] = await Promise.all([
    startSlackStandIn({ transport }),
    freePorts(1),
    once(cluster, 'listening'),
  ]);
  const write = (name, content) => writeIn(files.dir, name, content);
  const kubeconfig = write('kubeconfig', {
    clusters: [{ name: 'lab', cluster: { server: `http://127.0.0.1:${cluster.address().port}` } }],
    contexts: [{ name: 'lab', context: { cluster: 'lab' } }],
    'current-context': 'lab',
  });
  const env = { ...slack.env, KUBECONFIG: kubeconfig, PORT: `${port}`, ADDON_WHY_DB: files.path };
  const bots = [];
  onTestFinished(async () => {
    await Promise.all(bots.map((bot) => bot.end('SIGKILL')));
    cluster.close().closeAllConnections();
    await slack.stop();
    files.remove();
  });
  slack.deliverTo(`http://127.0.0.1:${port}/slack/events`);
  return {
    ...{ slack, files, env, write },
    serve(more = {}) {
      bots.push(spawnServe({ ...env, ADDON_WHY_ALERT_CHANNEL: CHANNELS.ops, ...more }));
      return bots.at(-1);
    },
    queue(text) {
      const store = openStore(files.path, 'record');
      enqueue(store, { key: text, channel: CHANNELS.ops }, notice(text));
      store.close();
    },
    depth: () => withStore(files.path, ({ outbox }) => outbox.depth()),
    calls: (method) => slack.calls.filter((call) => call.method === method).length,
  };
}

const serving = (bot) => waitFor(() => bot.logged().some(({ msg }) => msg === 'Serving'), 'the start');
const sent = (bot) => waitFor(async () => (await bot.metrics()).addon_why_outbox_depth === 0, 'the outbox');

describe.concurrent('stopping', () => {
  test('it is live while the cluster and Slack hang, and stops cleanly before it has started', async (context) => {
    const { slack, serve, calls } = await setUp(context);
    for (const method of ['auth.test', 'apps.connections.open']) slack.fail(method, 'hang', { times: 100 });
    const bot = serve();
    await slack.until(() => calls('auth.test'));
    expect([(await bot.get('/healthz')).status, (await bot.get('/readyz')).status]).toEqual([200, 503]);
    expect(await bot.end('SIGTERM')).toBe(0);
    expect(bot.logged().at(-1)).toMatchObject({ msg: 'Stopped', signal: 'SIGTERM', severity: 'INFO' });
  });

  test('a hung answer and a hung post do not keep it from stopping, and the post is kept', async (context) => {
    const { slack, serve, queue, depth, calls, files } = await setUp(context);
    queue('waiting');
    for (const method of ['chat.postMessage', 'response_url']) slack.fail(method, 'hang', { times: 100 });
    const bot = serve();
    await slack.until(() => calls('chat.postMessage'));
    await Promise.all([slack.command('kube-dns'), slack.command('help')]);
    expect(await bot.end('SIGTERM')).toBe(0);
    expect([existsSync(`${files.path}-wal`), await depth()]).toEqual([false, 1]);
  });
});

describe.concurrent('failing', () => {
  test.for([
    ['a config mistake', ({ write }) => ({ ADDON_WHY_CONFIG: write('config.yaml', 'timezone: Mars') }), 'timezone'],
    ['a port that is taken', ({ env }) => ({ PORT: new URL(env.SLACK_API_URL).port }), 'Set PORT'],
    ['a wrong token', () => ({ SLACK_BOT_TOKEN: 'xoxb-wrong' }), 'SLACK_BOT_TOKEN (invalid_auth)'],
  ])('%s ends the start with one JSON line', async ([, envFor, reason], context) => {
    const run = await setUp(context);
    const { status, stderr } = await runCli(['serve'], { env: { ...run.env, ...envFor(run) } });
    expect([status, JSON.parse(stderr)]).toMatchObject([2, { level: 60, msg: expect.stringContaining(reason) }]);
  });

  test.for(['throw error', 'Promise.reject(error)'])('`%s` is logged without its secrets', async (raise, context) => {
    const { serve, write } = await setUp(context, 'http');
    const preload = write(
      'fault.cjs',
      `process.on('SIGUSR2', () => {
        const error = new Error('saw ' + process.env.SLACK_SIGNING_SECRET + ' and password=hunter2');
        error.request = { body: 'a private value' };
        ${raise};
      });`,
    );
    const bot = serve({ NODE_OPTIONS: `--require ${preload}` });
    await serving(bot);
    expect(await bot.end('SIGUSR2')).toBe(2);
    expect(bot.logged().find(({ level }) => level === 60)).toMatchObject({
      msg: 'Unexpected failure, please report it: saw <masked> and password=<masked>',
      stack: expect.stringContaining('fault.cjs'),
    });
    expect(bot.lines.join()).not.toMatch(/stand-in-signing-secret|hunter2|private value/);
  });

  test('a token that is revoked under a post ends the process, and the next one sends the post', async (context) => {
    const { slack, serve, queue } = await setUp(context);
    queue('waiting');
    slack.fail('chat.postMessage', 'token_revoked');
    const first = serve();
    expect(await first.exited).toBe(2);
    expect(first.logged().find(({ level }) => level === 60).msg).toContain('SLACK_BOT_TOKEN (token_revoked)');
    serve();
    expect(visibleText(await slack.until(() => slack.messages[0]))).toBe('waiting');
  });

  test('a second process neither posts nor connects, until the first is killed in its post', async (context) => {
    const { slack, serve, queue, calls } = await setUp(context);
    queue('waiting');
    slack.workspace.scopes.push('channels:history');
    slack.fail('chat.postMessage', 'hang');
    const first = serve();
    await slack.until(() => calls('chat.postMessage'));
    first.child.kill('SIGSTOP');
    const before = slack.calls.length;
    const second = serve({ PORT: `${(await freePorts(1))[0]}` });
    expect([await second.exited, slack.calls.length]).toEqual([2, before]);
    expect(second.logged()).toMatchObject([{ msg: expect.stringContaining('Another addon-why is recording') }]);

    await first.end('SIGKILL');
    const third = serve();
    await serving(third);
    await sent(third);
    expect(slack.messages.map(visibleText)).toEqual(['waiting']);
  });

  test('a process that is killed in a migration leaves the database as it was', async (context) => {
    const { serve, files, env, write } = await setUp(context);
    copyFileSync(packageFile('test/history/fixtures/0.1.0.db'), files.path);
    // The next release, whose migration destroys history and then takes very long.
    const next = join(files.dir, 'next');
    cpSync(dirname(cliPath()), join(next, 'dist'), { recursive: true });
    for (const name of ['package.json', 'migrations']) cpSync(packageFile(name), join(next, name), { recursive: true });
    for (const name of ['node_modules', 'knowledge']) symlinkSync(packageFile(name), join(next, name));
    const numbers = (most) => `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ${most})`;
    write(
      'next/migrations/999-slow.sql',
      `DELETE FROM reverts; CREATE TABLE half AS ${numbers(30_000)} SELECT zeroblob(1000) FROM n;
       ${numbers(1e10)} SELECT count(*) FROM n;`,
    );
    const settings = Object.entries(env).map(([name, value]) => `${name}=${value}`);
    const command = [...settings, process.execPath, join(next, 'dist', basename(cliPath())), 'serve'];
    const upgrade = startDaemon('/usr/bin/env', command, join(files.dir, 'log'));
    await waitFor(() => statSync(`${files.path}-wal`).size > 2 ** 22, 'the migration').finally(upgrade.stop);

    await serving(serve({ ADDON_WHY_CONFIG: write('config.yaml', 'retention: { days: 36500 }') }));
    const found = await withStore(files.path, ({ sql, revertTotal }) => [
      revertTotal(ALWAYS),
      sql.get("SELECT name FROM sqlite_schema WHERE name = 'half'"),
      sql.get('PRAGMA integrity_check').integrity_check,
    ]);
    expect(found).toEqual([2, undefined, 'ok']);
  });
});

describe.concurrent('running', () => {
  test('metrics follow the socket, the outbox and answers', async (context) => {
    const { slack, serve, queue } = await setUp(context);
    queue('waiting');
    slack.fail('chat.postMessage', 429, { times: 100 });
    const bot = serve();
    await serving(bot);
    await (await slack.command('help')).reply();
    await waitFor(async () => (await bot.metrics()).addon_why_answer_seconds_count === 1);
    expect(await bot.metrics()).toMatchObject({ addon_why_outbox_depth: 1, addon_why_slack_connected: 1 });
    slack.clearFaults();
    slack.dropSockets();
    for (const state of [0, 1]) await waitFor(async () => (await bot.metrics()).addon_why_slack_connected === state);
    await sent(bot);
  });

  test('over HTTP, a secret may end in a line break, and the public proxy gets no metrics', async (context) => {
    const { slack, serve, env } = await setUp(context, 'http');
    const bot = serve({ SLACK_SIGNING_SECRET: `${env.SLACK_SIGNING_SECRET}\n` });
    await serving(bot);
    expect(visibleText(await (await slack.command('help')).reply())).toContain('I explain why');
    const replies = await Promise.all([bot.get('/metrics'), bot.get('/metrics', { 'x-forwarded-for': '192.0.2.1' })]);
    expect(replies.map(({ status }) => status)).toEqual([200, 404]);
  });

  test('a post that waited when the backup was taken is not repeated by a restore', async (context) => {
    const { slack, serve, queue, files, env } = await setUp(context);
    slack.workspace.scopes.push('channels:history');
    queue('waiting');
    const copy = join(files.dir, 'copy.db');
    expect((await runCli(['backup', copy], { env })).status).toBe(0);
    for (const ADDON_WHY_DB of [files.path, copy]) {
      const bot = serve({ ADDON_WHY_DB });
      await serving(bot);
      await sent(bot);
      await bot.end('SIGTERM');
    }
    expect(slack.messages.map(visibleText)).toEqual(['waiting']);
  });
});
