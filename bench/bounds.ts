// Puts the built bot under each kind of load, at its usual size and at ten times that, and then under the worst together.
import { setTimeout as sleep } from 'node:timers/promises';
import { stringify } from 'yaml';
import { LAST_APPLIED } from '../src/kube/object.ts';
import { withValue, withValues } from '../src/kube/path.ts';
import { ENFORCERS, revision, SHAPES, versionsOf } from '../test/growth/edits.ts';
import { CHANNELS, dmOf, visibleText } from '../test/lab/slack.ts';
import { expectText, startBot } from './bot.ts';
import { busyNode, inParallel } from './cluster.ts';
import { figure, timeOnce } from './measure.ts';

const PATIENCE_MS = 120_000;
const CLIENT_SIDE = 'a client-side addon manager';
const SERVER_SIDE = 'a server-side addon manager';
const FIELDS = [
  ['changed variables', CLIENT_SIDE, 50],
  ['changed keys', CLIENT_SIDE, 100],
  ['rules', 'RBAC auto-update', 100],
  ['added variables', SERVER_SIDE, 50],
  ['changed variables', 'Helm 4', 50],
  ['arguments', 'an operator', 50],
  ['tolerations', 'Argo CD', 50],
];

let made = 0;

/** An object in the lab, as its enforcer writes it, with a person's edit of it. */
async function install(lab, shape, enforcerName: string, size: number) {
  const { manager: fieldManager, operation } = ENFORCERS[enforcerName];
  const name = `load-${made++}`;
  const [declared, mine] = versionsOf(shape, ENFORCERS[enforcerName], size, name);
  const path = await lab.pathOf(declared.kind, name);
  const lastApplied = enforcerName === CLIENT_SIDE ? JSON.stringify(declared) : undefined;
  const written = (object) => withValue(object, ['metadata', 'annotations', LAST_APPLIED], lastApplied);
  const edit = (object = mine) => lab.request('PUT', path, written(object), { fieldManager: 'kubectl-edit' });
  const revert = () =>
    operation ? lab.apply(declared, { fieldManager }) : lab.request('PUT', path, written(declared), { fieldManager });
  const live = await (operation ? revert() : lab.create(written(declared), { fieldManager }));
  return { live, mine, edit, revert, words: `${declared.kind.toLowerCase()}/${name} -n kube-system` };
}

/** Gives the reply's text. Each question has an asker of its own, and fails without an ack in three seconds. */
async function ask({ slack }, words: string, expected: RegExp) {
  const exchange = await slack.command(words, { user: `UMEMBER${made++}` });
  // Alerts arrive in the same channel.
  const reply = () => exchange.replies().find(({ responseUrl }) => responseUrl);
  const text = visibleText(await slack.until(reply, PATIENCE_MS));
  expectText(text, expected);
  return text;
}

/** Opens the form, and gives the work of submitting it. */
async function formWith({ slack }, ...objects) {
  const text = objects.map((object) => stringify(object, { aliasDuplicateObjects: false, lineWidth: 0 })).join('---\n');
  const user = `UMEMBER${made++}`;
  await slack.command('check', { user });
  const view = await slack.until(() => slack.views.find((each) => each.user === user));
  const isReply = ({ visibleTo, channel }) => visibleTo === user || channel === dmOf(user);
  return async () => {
    await slack.submit(view, { files: { files: { files: [slack.uploaded('change.yaml', text)] } } });
    expectText(visibleText(await slack.until(() => slack.messages.find(isReply), PATIENCE_MS)), /^\d+ objects?:/);
  };
}

/** Returns once the recorder has stored the revert of one more ConfigMap, and so every write to one before it. */
async function recorded(lab, bot) {
  const marker = await install(lab, SHAPES['changed keys'], SERVER_SIDE, 1);
  await marker.edit().then(marker.revert);
  const isStored = async () => /1 revert/.test(await ask(bot, `history ${marker.words}`, /./));
  while (!(await isStored())) await sleep(250);
}

/** The 900 KB ConfigMap, or a smaller one, with one line edited and reverted again and again. */
async function fightOverLine(lab, bot, lines: number, rounds: number) {
  const config = await install(lab, SHAPES.lines, SERVER_SIDE, lines);
  const text = config.live.data['app.conf'];
  const edited = (round: number) => withValue(config.mine, ['data', 'app.conf'], text.replace('old-7\n', `${round}\n`));
  for (let round = 0; round < rounds; round++) await config.edit(edited(round)).then(config.revert);
  await recorded(lab, bot);
  return { ...config, mine: edited(0) };
}

function askAtOnce(bot, people: number) {
  return Promise.all(Array.from({ length: people }, () => ask(bot, 'no-such-thing', /I found no object|I am busy/)));
}

function withOwnSelector(workload, labels) {
  return withValues(workload, [
    { path: ['spec', 'selector', 'matchLabels'], after: labels },
    { path: ['spec', 'template', 'metadata', 'labels'], after: labels },
  ]);
}

/** Objects of about 1 KB each, none of which is in the cluster. */
function manyObjects(count: number) {
  return Array.from({ length: count }, () => versionsOf(SHAPES['changed variables'], {}, 9, `load-${made++}`)[1]);
}

export async function timeBounds(lab, only = /./) {
  /** Each size gets a new bot, so that its memory is its own. A late ack fails it. `prepare` gives the works, which are measured in turn. */
  async function dimension(name: string, sizes: number[], prepare) {
    for (const size of only.test(name) ? sizes : []) {
      const bot = await startBot(lab, { config: { alertChannel: CHANNELS.ops } });
      try {
        await bot.ready;
        for (const [work, run] of Object.entries(await prepare(bot, size))) {
          await bot.usage();
          const ms = await timeOnce(run);
          const { cpuMs, holdMs } = await bot.usage();
          const figures = [ms, cpuMs, holdMs].map((each) => figure(each, 'ms'));
          const cells = [name, size.toLocaleString('en'), work, ...figures, figure(bot.peakMiB(), 'MiB')];
          console.log(`| ${cells.join(' | ')} |`);
        }
      } catch (error) {
        console.log(
          `| ${name} | ${size.toLocaleString('en')} | **Failed:** ${error.message.replace(/\s+/g, ' ').slice(0, 150)} | | | | |`,
        );
        process.exitCode = 1;
      } finally {
        await bot.stop();
      }
      for (const kind of ['Deployment', 'ReplicaSet', 'ConfigMap', 'Role', 'Node'])
        await lab.request('DELETE', await lab.pathOf(kind));
    }
  }

  console.log('| Input | Size | Work | Time | CPU | Longest hold | Peak memory |\n|---|---|---|---|---|---|---|');
  for (const [shape, enforcer, usual] of FIELDS) {
    await dimension(`${shape}, under ${enforcer}`, [usual, usual * 10], async (bot, size) => {
      const { mine, edit, revert, words } = await install(lab, SHAPES[shape], enforcer, size);
      return {
        check: await formWith(bot, mine),
        'edit, drift, revert, explain, history': async () => {
          await edit();
          await ask(bot, 'drift', /edit/);
          await revert();
          await recorded(lab, bot);
          for (const verb of ['explain', 'history']) await ask(bot, `${verb} ${words}`, /load-/);
        },
      };
    });
  }
  for (const shape of ['lines', 'words of one line']) {
    await dimension(`${shape}, all changed`, [3000, 30_000], async (bot, size) => ({
      check: await formWith(bot, (await install(lab, SHAPES[shape], SERVER_SIDE, size)).mine),
    }));
  }
  await dimension('lines, one edited and reverted 10 times', [3000, 30_000], async (bot, size) => {
    let words;
    return {
      record: async () => ({ words } = await fightOverLine(lab, bot, size, 10)),
      explain: () => ask(bot, words, /reverted/),
      history: () => ask(bot, `history ${words}`, /10 reverts/),
    };
  });
  await dimension('revisions', [10, 100], async (bot, size) => {
    const { live, words } = await install(lab, SHAPES['changed variables'], SERVER_SIDE, 20);
    const spec = (index: number) => SHAPES['changed variables'](20, index < size - 1 ? `v${index}` : 'old').spec;
    await inParallel(0, size, (index) => lab.create(revision({ ...live, spec: spec(index) }, index + 1)));
    return { explain: () => ask(bot, words, /load-/) };
  });
  await dimension('reverts of 50 fields in one object', [10, 100], async (bot, size) => {
    const { edit, revert, words } = await install(lab, SHAPES['changed keys'], SERVER_SIDE, 50);
    for (let round = 0; round < size; round++) await edit().then(revert);
    await recorded(lab, bot);
    return {
      'explain, history': () => Promise.all([ask(bot, words, /reverted/), ask(bot, `history ${words}`, /reverts/)]),
    };
  });
  await dimension('reverted objects', [100, 1000], async (bot, size) => {
    await inParallel(0, size, async () => {
      const { edit, revert } = await install(lab, SHAPES['changed keys'], SERVER_SIDE, 2);
      await edit().then(revert);
    });
    await recorded(lab, bot);
    const verbs = ['triage', 'digest', 'history'];
    return { [verbs.join(', ')]: () => Promise.all(verbs.map((verb) => ask(bot, verb, /load-/))) };
  });
  await dimension('hotfixed workloads, with 5 revisions each', [100, 1000], async (bot, size) => {
    await inParallel(0, size, async (index) => {
      const labels = { app: `web-${index}` };
      const shape = (variables, side) => withOwnSelector(SHAPES['changed variables'](variables, side), labels);
      const { live, edit } = await install(lab, shape, 'Helm 3', 10);
      await edit();
      for (const [number, side] of ['a', 'b', 'c', 'old', 'new'].entries()) {
        const replicaSet = revision({ ...live, spec: shape(10, side).spec }, number + 1);
        await lab.create(withValue(replicaSet, ['metadata', 'labels'], labels));
      }
    });
    const drift = () => ask(bot, 'drift', /Live hand edits|I am busy/);
    return { drift, 'drift, for 8 people': () => Promise.all(Array.from({ length: 8 }, drift)) };
  });
  await dimension('nodes, for a lost node selector', [200, 2000], async (bot, size) => {
    await inParallel(0, size, (index) => lab.create(busyNode(index)));
    const pools = { old: 'default-pool', new: 'system-pool' };
    const shape = (variables, side) =>
      withValue(SHAPES['changed variables'](variables, 'old'), ['spec', 'template', 'spec', 'nodeSelector'], {
        'cloud.google.com/gke-nodepool': pools[side],
      });
    const { edit, revert, words } = await install(lab, shape, SERVER_SIDE, 1);
    await edit().then(revert);
    await recorded(lab, bot);
    const explain = () => ask(bot, words, /reverted.*nodeSelector/);
    return { explain, 'explain, for 8 people': () => Promise.all(Array.from({ length: 8 }, explain)) };
  });
  await dimension('objects in a file', [100, 1000], async (bot, size) => ({
    check: await formWith(bot, ...manyObjects(size)),
  }));
  await dimension('characters of free text', [4000, 40_000], (bot, size) => ({
    question: () => ask(bot, 'why is a-b: {"c": x/y, '.repeat(size).slice(0, size), /I found no object/),
  }));
  await dimension('people asking at once', [20, 200], (bot, size) => ({
    'an unknown name': () => askAtOnce(bot, size),
  }));

  await dimension('all together', [1], async (bot) => {
    const config = await fightOverLine(lab, bot, 30_000, 10);
    const edits = await Promise.all(
      FIELDS.slice(0, 3).map(([shape, enforcer, usual]) => install(lab, SHAPES[shape], enforcer, usual * 10)),
    );
    const files = [...edits.map(({ mine }) => [mine]), [config.mine], manyObjects(1000), manyObjects(1000)];
    const forms = await Promise.all(files.map((objects) => formWith(bot, ...objects)));
    const work = () => [
      ...forms.map((submit) => submit()),
      Promise.all(edits.map(({ edit, revert }) => edit().then(revert))).then(() => recorded(lab, bot)),
      ask(bot, `history ${config.words}`, /10 reverts/),
      // A moment later, or the others might only be told that the bot is busy.
      sleep(1000).then(() => askAtOnce(bot, 200)),
    ];
    return {
      '3 large edits checked and recorded, 3 forms of 1 MB, history, 200 questions': () =>
        bot.whileHealthy(Promise.all(work())),
    };
  });
}
