import type { Evidence } from '../../diagnosis/evidence.ts';
import { fits } from '../../knowledge/match.ts';
import type { Change } from '../../kube/diff.ts';
import { componentOf, releaseOf } from '../../kube/helm-release.ts';
import { isMap, type JsonMap } from '../../kube/object.ts';
import { isUnder, parsePath, withValues } from '../../kube/path.ts';
import { containersOf } from '../../kube/workload.ts';
import { code } from '../../util/text.ts';

export const VALUES_FILE = 'changed-values.yaml';
const TAG = /:([\w.-]+)$/;

export interface ChartValues {
  settings: { path: string[]; after: unknown }[];
  /** The same, as a values file holds them. */
  values: JsonMap;
  /** A rule knows this chart. Otherwise the names are only the usual ones. */
  isKnown: boolean;
  /** A sentence on how far the names can be trusted. */
  basis: string;
}

function settingFor(names: Record<string, string>, { path, before, after }: Change): ChartValues['settings'] {
  const [field, name] = Object.entries(names).find(([pattern]) => isUnder(path, pattern)) ?? [];
  const below = path.slice(parsePath(field ?? '').length);
  if (!name || after === undefined || below.some(isMap)) return [];
  if (path.at(-1) !== 'image') return [{ path: [...parsePath(name), ...below.map(String)], after }];
  const isSameImage =
    String(before).replace(TAG, '') === String(after).replace(TAG, '') && !String(after).includes('@');
  const tag = TAG.exec(String(after))?.[1];
  return isSameImage && tag ? [{ path: [...parsePath(name)], after: tag }] : [];
}

/** The values that would make these changes in the object's own chart, going by the rules' `helmValues`. */
export function chartValues({ object, rules }: Evidence, changes: readonly Change[]): ChartValues | undefined {
  const { chart } = releaseOf(object);
  // A chart with several components has a section of values for each.
  const component = componentOf(object);
  const isSection = component && component !== chart && object.metadata.name.endsWith(`-${component}`);
  const section = isSection ? [component.replace(/-(.)/g, (_, letter) => letter.toUpperCase())] : [];
  const isAmbiguous = containersOf(object).length > 1 && changes.some(({ path }) => path.includes('containers'));
  for (const entry of rules.flatMap(({ helmValues }) => helmValues)) {
    const isKnown = entry.chart !== undefined;
    if ((isKnown ? entry.chart !== chart : isAmbiguous) || !fits(entry.when, object)) continue;
    const settings = changes
      .flatMap((change) => settingFor(entry.values, change))
      .map(({ path, after }) => ({ path: isKnown ? path : [...section, ...path], after }));
    if (settings.length === 0 || settings.length < changes.length) continue;
    const basis = isKnown
      ? `Recent versions of chart ${code(String(chart))} take the change under this name.`
      : "The name is a guess, which fits many charts: check it in this chart's values.";
    return { settings, values: withValues({}, settings), isKnown, basis };
  }
  return undefined;
}
