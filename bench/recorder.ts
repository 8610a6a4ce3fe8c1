// First sync, restart, memory and throughput.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { build } from 'rolldown';
import { withStore } from '../src/history/store.ts';
import { STRATEGIC_MERGE } from '../test/lab/client.ts';
import { run } from '../test/lab/process.ts';
import { askRepeatedly, byHand } from './answers.ts';
import { startBot } from './bot.ts';
import { inParallel, namespaceOf } from './cluster.ts';
import { peakMiB, report, summarize, timeOnce } from './measure.ts';

const RUNS = 3;
const EDITS = 2000;

async function stockInformer(lab) {
  const started = performance.now();
  const child = spawn(process.execPath, ['bench/informer.mjs'], { env: lab.env, stdio: ['ignore', 'pipe', 'inherit'] });
  await once(child.stdout, 'data');
  const result = { ms: performance.now() - started, mib: peakMiB(child.pid) };
  child.kill();
  await once(child, 'exit');
  return result;
}

export async function firstSync(lab, options = {}) {
  const bot = await startBot(lab, options);
  const result = { ms: await bot.ready, mib: bot.peakMiB(), database: bot.database };
  await bot.stop();
  return result;
}

/** Gives our peak memory, for the larger runs to stand beside. */
export async function timeFirstSync(lab, hand) {
  const [theirs, same, whole] = [[], [], []];
  for (let round = 0; round < RUNS; round++) {
    theirs.push(await stockInformer(lab));
    same.push(await firstSync(lab, { config: { watch: { kinds: ['deployments'] } }, recordOnly: true }));
    whole.push(await firstSync(lab));
  }
  const middle = (runs, key) => summarize(runs.map((each) => each[key])).median;
  for (const [runs, what] of [
    [same, 'Deployments only'],
    [whole, 'all default kinds, with Slack'],
  ]) {
    report(`First sync, stored, ${what}`, middle(runs, 'ms'), {
      name: 'stock informer',
      value: middle(theirs, 'ms'),
      most: 1,
    });
    report(
      `Peak memory, ${what}`,
      middle(runs, 'mib'),
      { name: 'stock informer', value: middle(theirs, 'mib'), most: 0.33 },
      'MiB',
    );
  }
  report('Restart on that database, until ready', (await firstSync(lab, { database: whole[0].database })).ms);

  const bot = await startBot(lab);
  let syncing = true;
  bot.ready.then(() => {
    syncing = false;
  });
  await bot.ask('help', /kube-dns/);
  const { p95 } = await askRepeatedly(bot, 'kube-dns', /addon manager/, () => syncing);
  report('explain kube-dns, Slack, 95th percentile during a first sync', p95, {
    name: 'kubectl by hand',
    value: hand.median,
    most: 1,
  });
  await bot.stop();
  return middle(whole, 'mib');
}

export async function timeFleet(lab, oneCluster: number) {
  const kubeconfig = JSON.parse(readFileSync(lab.kubeconfig, 'utf8'));
  const contexts = Array.from({ length: 20 }, (_, index) => ({ ...kubeconfig.contexts[0], name: `cluster-${index}` }));
  const file = join(lab.dir, 'fleet.json');
  writeFileSync(file, JSON.stringify({ ...kubeconfig, contexts, 'current-context': 'cluster-0' }));
  const config = { clusters: contexts.map(({ name }) => ({ context: name })), retention: { maxMegabytes: 4096 } };
  const bot = await startBot(lab, { kubeconfig: file, config });
  try {
    report('First sync, 20 clusters of 10,000 Deployments', await bot.ready);
    const one = { name: 'one', value: oneCluster, most: 1.5 };
    report('Peak memory, 20 clusters of 10,000 Deployments', bot.peakMiB(), one, 'MiB');
    await bot.usage();
    const drift = await bot.slack.command('drift');
    await bot.slack.until(() => drift.replies()[0], 60_000);
    report('Longest hold during a drift of those 20 clusters', (await bot.usage()).holdMs);
    report('Peak memory during that drift', bot.peakMiB(), undefined, 'MiB');
  } finally {
    await bot.stop();
  }
}

/** Each edit is followed by two writes to status, as a controller would make. */
async function churn(lab) {
  await inParallel(1, EDITS + 1, async (index) => {
    const path = await lab.pathOf('Deployment', `app-${index}`, namespaceOf(index));
    const spec = { template: { spec: { containers: [{ name: 'app', image: `example.com/app:${Date.now()}` }] } } };
    const { metadata } = await lab.request(
      'PATCH',
      path,
      { spec },
      { contentType: STRATEGIC_MERGE, fieldManager: 'kubectl-set' },
    );
    for (const replicas of [1, 0]) {
      const status = { observedGeneration: metadata.generation, replicas };
      await lab.request('PATCH', `${path}/status`, { status }, { fieldManager: 'kube-controller-manager' });
    }
  });
}

export async function timeWrites(lab, bot) {
  const collection = await lab.pathOf('Deployment', '', '');
  const { metadata, items } = await lab.request('GET', collection);
  const [listFile, streamFile] = [join(lab.dir, 'list.json'), join(lab.dir, 'stream.json')];
  writeFileSync(
    listFile,
    JSON.stringify(items.map((item) => ({ apiVersion: 'apps/v1', kind: 'Deployment', ...item }))),
  );
  const stored = () =>
    withStore(
      bot.database,
      async ({ sql }) => sql.get("SELECT count(*) AS count FROM changes WHERE writer = 'kubectl-set'").count,
    );

  let writing = true;
  const asking = askRepeatedly(bot, 'kube-dns', /addon manager/, () => writing);
  const hand = (async () => {
    const samples = [];
    while (writing) samples.push(await sleep(1000).then(() => timeOnce(() => byHand(lab))));
    return summarize(samples);
  })();
  const took = await timeOnce(() => churn(lab));
  writing = false;
  const lag = await timeOnce(() => lab.waitFor(async () => (await stored()) >= EDITS, 'the recorder to catch up'));
  const rate = Math.round((3 * EDITS) / (took / 1000));
  report(`Recorder's lag after writes at ${rate} a second, the most that the lab took`, lag);
  report('explain kube-dns, Slack, 95th percentile during those writes', (await asking).p95, {
    name: 'kubectl by hand, meanwhile',
    value: (await hand).median,
    most: 1,
  });

  writeFileSync(
    streamFile,
    await lab.kubectl([
      'get',
      '--raw',
      `${collection}?watch=true&timeoutSeconds=8&resourceVersion=${metadata.resourceVersion}`,
    ]),
  );
  const outfile = '.lab/replay.mjs';
  await build({
    input: 'bench/replay.ts',
    platform: 'node',
    external: ['better-sqlite3'],
    output: { file: outfile, codeSplitting: false },
  });
  const { stdout, stderr } = await run(process.execPath, [outfile, listFile, streamFile, join(lab.dir, 'replay.db')]);
  const { parsing, recording, changes } = JSON.parse(stdout || '{}');
  if (changes !== EDITS) throw new Error(`The replay stored ${changes} of ${EDITS} changes. ${stderr}`);
  report(`Replay of ${3 * EDITS} watch events`, recording, { name: 'parsing alone', value: parsing, most: 4 });
}
