// The same questions from 40 ms away, which is what users have.
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { askRepeatedly, byHand, changedWorkloads, REVERTED } from './answers.ts';
import { cli, startBot } from './bot.ts';
import { report, timeEach } from './measure.ts';

const ROUND_TRIP_MS = 40;

function relay(from, to, notBefore = 0) {
  let sent = Promise.resolve();
  function later(send) {
    const due = Math.max(performance.now(), notBefore) + ROUND_TRIP_MS / 2;
    sent = sent.then(() => new Promise((resolve) => setTimeout(resolve, due - performance.now()))).then(send);
  }
  from.setNoDelay();
  from.on('data', (chunk) => later(() => to.write(chunk)));
  from.on('close', () => later(() => to.destroy()));
  from.on('error', () => to.destroy());
}

/** A kubeconfig that reaches the lab through a relay. A new connection first waits one round trip, as TCP's does. */
export async function distantKubeconfig(lab) {
  const text = readFileSync(lab.kubeconfig, 'utf8');
  const [address, port] = /127\.0\.0\.1:(\d+)/.exec(text);
  const server = createServer((client) => {
    const upstream = connect(Number(port), '127.0.0.1');
    relay(client, upstream, performance.now() + ROUND_TRIP_MS);
    relay(upstream, client);
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const kubeconfig = join(lab.dir, 'distant-kubeconfig');
  writeFileSync(kubeconfig, text.replace(address, `127.0.0.1:${server.address().port}`));
  return kubeconfig;
}

export async function timeFromAfar(lab) {
  const kubeconfig = await distantKubeconfig(lab);
  const env = { ...lab.env, KUBECONFIG: kubeconfig };
  const file = join(lab.dir, 'changes-300.yaml');
  writeFileSync(file, changedWorkloads(300));
  const [hand, cold, checked] = await timeEach(
    5,
    () => byHand({ kubectl: (words) => lab.kubectl([`--kubeconfig=${kubeconfig}`, ...words]) }),
    () => cli(['kube-dns'], env, REVERTED),
    () => cli(['check', '-f', file], env, /300 objects/),
  );
  const beside = { name: 'kubectl by hand', value: hand.median };
  report('explain kube-dns, terminal, cold, 40 ms away', cold.median, { ...beside, most: 0.5 });
  report('check, 300 objects, terminal, 40 ms away', checked.median, {
    name: 'a cold answer',
    value: cold.median,
    most: 3,
  });
}

/** The bot records the revert first, as it would in use. */
export async function timeSlackFromAfar(lab, revert: () => Promise<void>) {
  const bot = await startBot(lab, { kubeconfig: await distantKubeconfig(lab) });
  try {
    await bot.ready;
    await revert();
    const warm = await askRepeatedly(bot, 'kube-dns', REVERTED, (asked) => asked < 50);
    report('explain kube-dns, Slack, warm, 40 ms away', warm.median, {
      name: 'two round trips',
      value: 2 * ROUND_TRIP_MS,
      most: 1.375,
    });
  } finally {
    await bot.stop();
  }
}
