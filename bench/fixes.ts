// Hotfixes to a release of the real Helm, from 40 ms away: finding them, and putting one back after a deploy.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { binFolder } from '../test/lab/binaries.ts';
import { STRATEGIC_MERGE } from '../test/lab/client.ts';
import { deployer } from '../test/lab/deployers.ts';
import { cli, startBot } from './bot.ts';
import { inParallel } from './cluster.ts';
import { distantKubeconfig } from './distant.ts';
import { report, timeEach } from './measure.ts';

const RUNS = 3;

async function timeRelease(lab, size: number) {
  const namespace = `release-${size}`;
  await lab.create({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: namespace } });
  const helm = deployer(lab, 'helm-server-side', { namespace, force: true });
  const apps = Array.from({ length: size }, (_, index) => {
    return { name: `shop-${index}`, image: 'shop:1', replicas: 0, env: { MODE: 'fast' }, data: { mode: 'fast' } };
  });
  await helm.deploy(apps);
  const kubeconfig = await distantKubeconfig(lab);
  const bot = await startBot(lab, { kubeconfig, config: { watch: { namespaces: [namespace] } } });
  const env = { ...lab.env, KUBECONFIG: kubeconfig, ADDON_WHY_DB: bot.database, PATH: binFolder };
  async function time(work: string, words: string, expected: RegExp, { inSlack = true } = {}) {
    const asked = `${words} -n ${namespace}`;
    const ways = { terminal: () => cli(asked.split(' '), env, expected), Slack: () => bot.ask(asked, expected) };
    for (const [way, run] of Object.entries(ways).slice(0, inSlack ? 2 : 1))
      report(`${work}, ${way}, release of ${2 * size} objects`, (await timeEach(RUNS, run))[0].median);
  }

  try {
    await bot.ready;
    const hotfix = { spec: { template: { spec: { containers: [{ name: 'app', image: 'shop:hot' }] } } } };
    await inParallel(0, size, async (index) => {
      const path = await lab.pathOf('Deployment', `shop-${index}`, namespace);
      await lab.request('PATCH', path, hotfix, { contentType: STRATEGIC_MERGE, fieldManager: 'kubectl-set' });
    });
    await time('drift', 'drift', new RegExp(`\\b${size} `));
    const rendered = join(lab.dir, `${namespace}.yaml`);
    writeFileSync(rendered, await helm.render(apps));
    await time('check --via deploy', `check -f ${rendered} --via deploy`, new RegExp(`: ${size} will revert`), {
      inSlack: false,
    });

    await helm.deploy(apps);
    await time('explain -o patch', 'deploy/shop-1 -o patch', /shop:hot|patch\.json/);
    await time('explain -o markdown', 'deploy/shop-1 -o markdown', /shop-1/);
    const source = `deploy/shop-1 --source ${join(lab.dir, namespace)} -o diff`;
    await time('explain --source -o diff', source, /^\+.*shop:hot/m, { inSlack: false });
  } finally {
    await bot.stop();
  }
}

export async function timeFixes(lab) {
  for (const size of [10, 100]) await timeRelease(lab, size);
}
