import { posix } from 'node:path';
import { isMap, type KubeObject } from '../../kube/object.ts';
import { documentsIn, nodesOf } from '../../manifests/editing/documents.ts';
import { type Checkout, isInside, pathFrom } from '../checkout.ts';
import type { Chart } from './chart.ts';

const MAX_VALUES_BYTES = 1024 * 1024;
/** Files that several environments put below their own. */
const COMMON = /^(?:values|(?:values[._-])?(?:common|base|defaults?|global|shared)(?:[._-]values)?)\.\w+$/;

/** Whether most of a file's top-level keys are ones that the chart knows. */
function isValuesFor(text: string, keys: Set<unknown>): boolean {
  // Most of a repository's files are ruled out before they are parsed.
  if (text.length > MAX_VALUES_BYTES || /^\W?apiVersion"?:/m.test(text)) return false;
  const written = text.match(/^\W?\s*\{/) ? undefined : text.match(/(?<=^\W?)\w[\w.-]*(?=["']? *:)/gm);
  if (written && !written.some((key) => keys.has(key))) return false;
  const [content] = documentsIn(text);
  const names = isMap(content) ? Object.keys(content) : [];
  return names.length > 0 && names.filter((key) => keys.has(key)).length * 2 >= names.length;
}

/** How many of a file's values show in the object, less those that do not. */
function likeness(text: string, shown: Set<string>): number {
  const scalars = nodesOf(documentsIn(text)[0]).filter(({ value }) => typeof value !== 'object');
  return scalars.reduce((sum, { value }) => sum + (shown.has(String(value)) ? 1 : -0.1), 0);
}

/** The files that may hold a chart's values for some environment, likeliest first. */
export function valuesFiles(checkout: Checkout, chart: Chart, chartFolders: string[], live: KubeObject): string[] {
  const keys = new Set<unknown>([...Object.keys(chart.defaults), ...chart.references.map(([key]) => key)]);
  const shown = new Set(
    nodesOf(live).flatMap(({ value }) =>
      typeof value === 'object' ? [] : [String(value), ...String(value).split(/[:=]/)],
    ),
  );
  function isPlace(file: string): boolean {
    const owner = chartFolders.findLast((folder) => isInside(file, folder));
    if (owner === undefined) return true;
    const inChart = pathFrom(owner, file);
    return (
      owner === chart.folder &&
      !/^(?:values\.yaml$|values\.schema|Chart\.|(?:templates|crds|ci|tests?)\/)/.test(inChart)
    );
  }
  function isValues(file: string): boolean {
    const text = checkout.text(file);
    // A file that sets nothing yet, or that is broken, is known by its name alone.
    return (
      isValuesFor(text, keys) ||
      (/values/.test(posix.basename(file)) && Object.keys(documentsIn(text)[0] ?? {}).length === 0)
    );
  }
  return checkout.manifests
    .filter((file) => isPlace(file) && isValues(file))
    .map((file) => ({ file, score: likeness(checkout.text(file), shown) }))
    .sort((a, b) => b.score - a.score)
    .map(({ file }) => file);
}

export function isCommon(file: string): boolean {
  return COMMON.test(posix.basename(file));
}

/** A file alone, and on top of the common files in its folder and those above. */
export function stacksOf(file: string, common: string[]): string[][] {
  const below = common
    .filter((other) => other !== file)
    .filter((other) => isInside(file, posix.dirname(other).replace(/\/?(?:common|base|shared)$/, '') || '.'))
    .sort((a, b) => a.length - b.length);
  return below.length > 0 ? [[...below, file], [file]] : [[file]];
}
