import { posix } from 'node:path';
import { releaseOf } from '../../kube/helm-release.ts';
import type { KubeObject } from '../../kube/object.ts';
import { listAt, textAt } from '../../kube/path.ts';
import { documentsIn } from '../../manifests/editing/documents.ts';
import { code } from '../../util/text.ts';
import { type Checkout, isInside, pathFrom } from '../checkout.ts';
import type { Origin, SourceQuestion } from '../origin.ts';
import { wholeFile } from '../yaml/slot.ts';
import { type Chart, chartAt, namedChart } from './chart.ts';
import { type Declared, declaredReleases } from './declared.ts';
import type { Layer } from './layers.ts';
import { releaseProposals } from './proposals.ts';
import { type Release, renderRelease } from './release.ts';
import { isCommon, stacksOf, valuesFiles } from './values-files.ts';

const MAX_CHARTS = 8;
const MAX_VALUES_FILES = 12;

export function chartFolders(checkout: Checkout): string[] {
  const folders = checkout.files
    .filter((file) => posix.basename(file) === 'Chart.yaml')
    .map((file) => posix.dirname(file));
  return folders.sort((a, b) => a.length - b.length);
}

/** The checkout's charts that may give the object, likeliest first. A subchart counts as a part of its parent. */
function likelyCharts(checkout: Checkout, folders: string[], live: KubeObject, declared: Declared[]): Chart[] {
  const release = releaseOf(live);
  const known = new Set(folders);
  return folders
    .filter(
      (folder) =>
        !known.has(posix.dirname(posix.dirname(folder))) || posix.basename(posix.dirname(folder)) !== 'charts',
    )
    .flatMap((folder) => {
      const [content] = documentsIn(checkout.text(posix.join(folder, 'Chart.yaml')));
      const parts = [content, ...listAt(content, 'dependencies')];
      const names = parts.flatMap((part) => [textAt(part, 'name') ?? [], textAt(part, 'alias') ?? []].flat());
      const isLabelled =
        release.chart !== undefined &&
        (names.includes(release.chart) || known.has(posix.join(folder, 'charts', release.chart)));
      if (textAt(content, 'type') === 'library' || (release.chart && content && !isLabelled)) return [];
      const isDeclared = declared.some((each) => each.chart === folder && each.release === release.name);
      const isNamesake = [...names, posix.basename(folder)].some((name) => live.metadata.name.includes(name));
      return {
        folder,
        score: Number(isDeclared) * 4 + Number(isInside(folder, checkout.scope)) * 2 + Number(isNamesake),
      };
    })
    .sort((a, b) => b.score - a.score)
    .slice(0, MAX_CHARTS)
    .map(({ folder }) => chartAt(checkout, folder));
}

function originOf(release: Release, traits: Pick<Origin, 'name' | 'isNamed' | 'isBase' | 'isElsewhere'>): Origin {
  const { chart, layers } = release;
  const isInChart = (file: string): boolean =>
    chart.folder !== undefined &&
    isInside(file, chart.folder) &&
    /^(?:values\.yaml$|templates\/|charts\/)/.test(pathFrom(chart.folder, file));
  return {
    tool: 'helm',
    ...traits,
    uses: (file) => isInChart(file) || layers.some((layer) => 'file' in layer && layer.file === file),
    render: (edits) => renderRelease(release, edits),
    proposals: (change, object, edits) => releaseProposals(release, change, object, edits),
  };
}

function originsOfChart(
  checkout: Checkout,
  question: SourceQuestion,
  chart: Chart,
  folders: string[],
  all: Declared[],
): Origin[] {
  const { live, deployer } = question;
  const { namespace: space = 'default', ...seen } = releaseOf(live);
  const [chartName = ''] = chart.names;
  const release = (layers: Layer[], name = seen.name ?? live.metadata.name, namespace = space): Release => {
    return { checkout, chart, layers, name, namespace, live };
  };
  const declared = all.filter((each) =>
    each.chart ? each.chart === chart.folder || each.chart === chartName : each.release === (seen.name ?? each.release),
  );
  const ofDeclared = declared.map((each) => {
    const { kind, metadata } = each.object;
    return originOf(release(each.layers, each.release, each.namespace), {
      name: each.name,
      isNamed: kind === deployer?.kind && metadata.name === deployer.metadata.name,
      isBase: each.isBase,
      isElsewhere: (each.namespace ?? space) !== space || (seen.installed ?? each.release) !== each.release,
    });
  });
  const taken = new Set(all.flatMap(({ layers }) => layers.flatMap((layer) => ('file' in layer ? layer.file : []))));
  const files = valuesFiles(checkout, chart, folders, live).filter((file) => !taken.has(file));
  const common = files.filter(isCommon);
  const ofFiles = files.flatMap((file, rank) =>
    stacksOf(file, common).map((stack) =>
      originOf(release(stack.map(wholeFile)), {
        name: code(checkout.shown(file)),
        isNamed: false,
        isElsewhere: rank >= MAX_VALUES_FILES,
      }),
    ),
  );
  if (ofDeclared.some(({ isElsewhere }) => !isElsewhere)) return [...ofDeclared, ...ofFiles];
  const name = `the defaults of chart ${code(chart.folder ? checkout.shown(chart.folder) : chartName)}`;
  return [
    ...ofDeclared,
    ...ofFiles,
    originOf(release([]), { name, isNamed: false, isBase: !chart.folder || !isInside(chart.folder, checkout.scope) }),
  ];
}

export async function helmOrigins(checkout: Checkout, question: SourceQuestion, folders: string[]): Promise<Origin[]> {
  const { live, chart, deployer } = question;
  const declared = declaredReleases(checkout, deployer);
  const charts = chart
    ? [await namedChart(checkout, chart, releaseOf(live).version)]
    : likelyCharts(checkout, folders, live, declared);
  return charts.flatMap((each) => originsOfChart(checkout, question, each, folders, declared));
}
