// Times every feature through every interface, with its baseline in the same run. Prints a Markdown table.
// Usage: npm run bench [-- small | large]. With no argument it goes on to 20 clusters and 100,000 objects.
// `npm run bench -- fixes` times the work around a hotfix.
// `npm run bench -- bounds [PATTERN]` runs the loads of bounds.ts instead, or those whose name matches.
import { cpus, totalmem } from 'node:os';
import { startLab } from '../test/lab/lab.ts';
import { timeCheck, timeExplain, timeFromFiles, timeHistory, timeLookups, timeScans } from './answers.ts';
import { startBot } from './bot.ts';
import { timeBounds } from './bounds.ts';
import { growTo10000Deployments, growTo100000Objects, smallCluster } from './cluster.ts';
import { timeFromAfar, timeSlackFromAfar } from './distant.ts';
import { timeFixes } from './fixes.ts';
import { report } from './measure.ts';
import { firstSync, timeFirstSync, timeFleet, timeWrites } from './recorder.ts';
import { timeStoredChanges } from './stored.ts';

async function run(lab, stopAfter: string | undefined) {
  const { revertKubeDns } = await smallCluster(lab);
  const bot = await startBot(lab);
  let hand;
  try {
    report('First sync, small cluster', await bot.ready);
    await timeSlackFromAfar(lab, revertKubeDns);
    await timeExplain(lab, bot, 'small cluster');
    await timeFromFiles(lab, 'one namespace', ['-n', 'kube-system']);
    await timeHistory(lab, bot, 'small cluster');
    if (stopAfter === 'small') return;

    await growTo10000Deployments(lab);
    hand = await timeExplain(lab, bot, '10,000 Deployments');
    await timeLookups(lab, bot);
    await timeHistory(lab, bot, '10,000 Deployments');
    await timeScans(lab, bot);
    await timeCheck(lab, bot);
    await timeFromAfar(lab);
    await timeWrites(lab, bot);
  } finally {
    await bot.stop();
  }
  await timeStoredChanges(lab, bot.database);
  const peak = await timeFirstSync(lab, hand);
  if (stopAfter === 'large') return;

  await timeFleet(lab, peak);
  await growTo100000Objects(lab);
  const { ms, mib } = await firstSync(lab);
  report('First sync, 100,000 objects', ms);
  report('Peak memory, 100,000 objects', mib, { name: '10,000', value: peak, most: 1.5 }, 'MiB');
}

console.log(
  `${cpus().length} × ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GiB, Node ${process.version}\n`,
);
const [part, only] = process.argv.slice(2);
const lab = await startLab({ controllers: part !== 'bounds' });
if (part === 'bounds') await timeBounds(lab, new RegExp(only ?? '.')).finally(lab.stop);
else {
  console.log('| Work | Ours | Beside | Ratio | Target |\n|---|---|---|---|---|');
  await (part === 'fixes' ? timeFixes(lab) : run(lab, part)).finally(lab.stop);
}
