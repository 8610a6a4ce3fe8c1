import { posix } from 'node:path';
import type { KubeObject } from '../../kube/object.ts';
import { listAt, mapAt, textAt } from '../../kube/path.ts';
import { get, objectsIn } from '../../manifests/editing/documents.ts';
import { sourcesOf } from '../../mechanisms/argocd/application.ts';
import { groupBy } from '../../util/lists.ts';
import { code } from '../../util/text.ts';
import type { Checkout } from '../checkout.ts';
import { inCheckout } from '../deployer.ts';
import { wholeFile } from '../yaml/slot.ts';
import { type Found, inline, type Layer, settings, valuesFrom } from './layers.ts';

/** A Helm release as an Application, a HelmRelease or a HelmChart declares it. */
export interface Declared {
  name: string;
  object: KubeObject;
  /** A chart's name, or its folder. */
  chart?: string;
  release?: string;
  namespace?: string;
  /** The last one wins. */
  layers: Layer[];
  isBase?: boolean;
}

const KINDS = /\bkind"?: *["']?(?:Application|HelmRelease|HelmChart|HelmChartConfig)\b/;

function ofApplication(checkout: Checkout, found: Found): Omit<Declared, 'name' | 'object'>[] {
  return sourcesOf(found.object).map(({ source, address }) => {
    const path = textAt(source, 'path');
    const helm = mapAt(source, 'helm');
    const files = listAt(helm, 'valueFiles')
      .map(String)
      .map((file) => (/^[$/]/.test(file) ? file.replace(/^[^/]*\//, '') : posix.join(path ?? '?', file)))
      .map((file) => inCheckout(checkout, file))
      .filter((file) => checkout.bytes(file));
    // `valuesObject` replaces `values`. Where there is neither, a values file is the place for a new value.
    const field = ['valuesObject', 'values'].find((each) => helm[each]) ?? (files.length > 0 ? [] : 'valuesObject');
    const parameters = listAt(helm, 'parameters').map((each): [string, unknown] => [
      textAt(each, 'name') ?? '',
      get(each, ['value']),
    ]);
    return {
      chart: textAt(source, 'chart') ?? (path && inCheckout(checkout, path)) ?? '?',
      release: textAt(helm, 'releaseName') ?? found.object.metadata.name,
      namespace: textAt(found.object, 'spec', 'destination', 'namespace'),
      layers: [
        ...files.map(wholeFile),
        ...[field].flat().map((each) => inline(found, ...address, 'helm', each)),
        ...settings(parameters),
      ],
    };
  });
}

/** Flux's HelmRelease, and the HelmChart and HelmChartConfig of K3s and RKE2. */
function ofRelease(checkout: Checkout, found: Found): Omit<Declared, 'name' | 'object'> {
  const { kind, spec, metadata } = found.object;
  const target = textAt(spec, 'targetNamespace');
  if (kind !== 'HelmRelease') {
    const layers = [inline(found, 'spec', 'valuesContent'), ...settings(Object.entries(mapAt(spec, 'set')))];
    return { release: metadata.name, namespace: target, layers };
  }
  const chart = textAt(spec, 'chart', 'spec', 'chart');
  const files = listAt(spec, 'chart', 'spec', 'valuesFiles').map((file) => inCheckout(checkout, String(file)));
  return {
    chart: chart && inCheckout(checkout, chart),
    release: textAt(spec, 'releaseName') ?? (target ? `${target}-${metadata.name}` : metadata.name),
    namespace: target,
    layers: [
      ...files.filter((file) => checkout.bytes(file)).map(wholeFile),
      ...listAt(spec, 'valuesFrom').flatMap((reference) => valuesFrom(checkout, found, reference)),
      inline(found, 'spec', 'values'),
    ],
  };
}

function declaredBy(checkout: Checkout, found: Found): Declared[] {
  const { object, slot } = found;
  if (!KINDS.test(`kind: ${object.kind}`)) return [];
  const name = `${object.kind} ${code(object.metadata.name)}${slot ? ` in ${code(checkout.shown(slot.file))}` : ''}`;
  const releases = object.kind === 'Application' ? ofApplication(checkout, found) : [ofRelease(checkout, found)];
  return releases.map((release) => ({ ...release, name, object }));
}

function isPatch({ kind, spec }: KubeObject): boolean {
  return (
    kind === 'HelmChartConfig' ||
    (kind === 'HelmRelease' && !get(spec, ['chart', 'spec', 'chart']) && !get(spec, ['chartRef']))
  );
}

/** The releases that the checkout declares, and the cluster's own where the checkout lacks it. */
export function declaredReleases(checkout: Checkout, deployer: KubeObject | undefined): Declared[] {
  const found = checkout.manifests
    .filter((file) => KINDS.test(checkout.text(file)))
    .flatMap((file) =>
      objectsIn(checkout.text(file)).map(({ object, ...place }): Found => ({ object, slot: { file, ...place } })),
    );
  const isKnown = found.some(
    ({ object }) => object.kind === deployer?.kind && object.metadata.name === deployer.metadata.name,
  );
  const all = [...found, ...(deployer && !isKnown ? [{ object: deployer }] : [])].flatMap((each) =>
    declaredBy(checkout, each),
  );
  // An overlay's patch, or a HelmChartConfig, adds its values to those of the release of the same name.
  return [...groupBy(all, ({ object }) => object.metadata.name).values()].flatMap((namesakes) => {
    const patches = namesakes.filter(({ object }) => isPatch(object));
    const bases = namesakes.filter(({ object }) => !isPatch(object));
    if (patches.length === 0 || bases.length === 0) return namesakes;
    const patched = bases.flatMap((base) =>
      patches.map(({ name, layers }) => ({ ...base, name, layers: [...base.layers, ...layers] })),
    );
    return [...patched, ...bases.map((base) => ({ ...base, isBase: true }))];
  });
}
