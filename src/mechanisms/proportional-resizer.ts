import { neighboursOf } from '../diagnosis/autoscaler.ts';
import type { Draft, Enforcer, Intent } from '../diagnosis/enforcer.ts';
import type { Evidence } from '../diagnosis/evidence.ts';
import { isAboutAddon } from '../knowledge/match.ts';
import { addonMode } from '../kube/addon-labels.ts';
import type { Change } from '../kube/diff.ts';
import { CONFIG_MAP } from '../kube/kinds.ts';
import { isMap, type JsonMap, parseJsonMap } from '../kube/object.ts';
import { managersOf } from '../kube/ownership.ts';
import { formatPath, mapAt, numberAt, type Path, textAt, valueAt, withValue } from '../kube/path.ts';
import { type Targeting, targeting } from '../kube/proportional-scaling.ts';
import { parseQuantity } from '../kube/quantity.ts';
import { configMapAt, isWorkload, POD_SPEC, REPLICAS, resizedContainer, resourcePath } from '../kube/workload.ts';
import { amend } from '../remedy/amend.ts';
import { kubectl, namespaceWords } from '../remedy/commands.ts';
import { code } from '../util/text.ts';
import type { Mechanism } from './mechanism.ts';

const FIELD_MANAGER = 'cpvpa';
const SOURCES = ['https://github.com/kubernetes-sigs/cluster-proportional-vertical-autoscaler'];

interface Scaler {
  name: string;
  /** Where its settings file comes from. Absent when it has only `--default-config`. */
  file?: { configMap: string; key: string };
  /** Formulas by container, then `requests` or `limits`, then resource. Absent when they cannot be read. */
  config?: JsonMap;
}

async function scalerOf({ reader, ref }: Evidence, { deployment, container, flags }: Targeting): Promise<Scaler> {
  const path = flags.get('config-file');
  const configMap = path && configMapAt(deployment, container, path);
  const file = path && configMap ? { configMap, key: path.slice(path.lastIndexOf('/') + 1) } : undefined;
  const stored = file && (await reader.get({ ...CONFIG_MAP, namespace: ref.namespace, name: file.configMap })).object;
  const text = file ? textAt(stored, 'data', file.key) : flags.get('default-config');
  return { name: deployment.metadata.name, file, config: parseJsonMap(text) };
}

/** Where a field's formula stands in the settings. */
function formulaPath(path: Path): Path | undefined {
  const container = resizedContainer(path);
  const rest = path.slice(POD_SPEC.length + 3);
  return container && rest.length === 2 ? [container, ...rest] : undefined;
}

function formulaOf({ config }: Scaler, path: Path): JsonMap | undefined {
  const at = formulaPath(path);
  const formula = at && valueAt(config, at);
  return isMap(formula) ? formula : undefined;
}

function heldPaths({ config }: Scaler): Path[] {
  return Object.keys(config ?? {}).flatMap((name) =>
    ['requests', 'limits'].flatMap((side) =>
      Object.keys(mapAt(config, name, side)).map((resource) => resourcePath(name, side, resource)),
    ),
  );
}

/** Its own values are the base plus whole steps, or the maximum. */
function isOwnValue(scaler: Scaler, { path, after }: Change): boolean {
  const formula = formulaOf(scaler, path);
  if (!formula) return false;
  const [value, base = 0, step, max] = [after, formula.base, formula.step, formula.max].map(parseQuantity);
  if (value === undefined || value === base || value === max) return true;
  const steps = step ? (value - base) / step : Number.NaN;
  return steps > 0 && value < (max ?? Number.POSITIVE_INFINITY) && Math.abs(steps - Math.round(steps)) < 1e-6;
}

async function pin(evidence: Evidence, scaler: Scaler, { changes, wanted }: Intent): Promise<Draft[]> {
  const { cluster, ref } = evidence;
  const { name, file, config } = scaler;
  const common = { supported: true, sources: SOURCES };
  if (!file) {
    const text = `Change ${code('--default-config')} where ${code(name)} is deployed from. With \`base\` equal to \`max\`, the value stays fixed.`;
    return [{ ...common, title: "Change the vertical autoscaler's settings", steps: [{ text }] }];
  }
  const title = `Pin the value in ConfigMap ${file.configMap}`;
  const replaces = `When the size changes, every Pod of ${code(ref.name)} is replaced.`;
  if (!config) {
    const text = `I could not read its settings. Under the key ${code(file.key)}, set \`base\` and \`max\` to the value that you want.`;
    const command = kubectl(cluster, 'edit', `configmap/${file.configMap}`, ...namespaceWords(ref.namespace));
    return [{ ...common, title, steps: [{ text, command }], risks: [replaces] }];
  }
  const pinned = (changes.length > 0 ? changes.map(({ path }) => path) : heldPaths(scaler)).reduce((result, path) => {
    const [at, value] = [formulaPath(path), valueAt(wanted, path)];
    // `max` does not bound the growth by cores.
    const { coresPerStep: _coresPerStep, ...formula } = formulaOf(scaler, path) ?? {};
    return at && value !== undefined
      ? withValue(result, at, { ...formula, base: `${value}`, max: `${value}` })
      : result;
  }, config);
  const metadata = { name: file.configMap, namespace: ref.namespace };
  const settings = { apiVersion: 'v1', kind: 'ConfigMap', metadata, data: { [file.key]: JSON.stringify(pinned) } };
  const whose = changes.length > 0 ? 'your value' : "today's value";
  const text = `Apply the settings, in which \`base\` and \`max\` are both ${whose}. The autoscaler then replaces the Pods within a few minutes, if their size differs.`;
  const amendment = await amend(evidence, settings, text);
  if (!amendment) {
    const restored = `The addon manager restores ConfigMap ${code(file.configMap)} too, so no setting lasts here. Ask the platform's support.`;
    return [{ ...common, title: 'No lasting way to set the size', supported: false, steps: [{ text: restored }] }];
  }
  const risks = [replaces, 'A pinned value no longer grows with the cluster.', ...amendment.risks];
  return [{ ...common, ...amendment, title, impact: 'disruptive', risks }];
}

async function enforcerOf(evidence: Evidence, found: Targeting): Promise<Enforcer> {
  const scaler = await scalerOf(evidence, found);
  const { name, file, config } = scaler;
  return {
    cause: 'vertical-autoscaler',
    name: `the vertical autoscaler ${code(name)}`,
    timing: "when the cluster's size calls for a new value, or the autoscaler restarts",
    trigger: 'reconcile',
    confidence: config ? 'inferred' : 'possible',
    evidence: [
      `Deployment ${code(name)} runs with ${code(`--target=${found.flags.get('target')}`)}.`,
      ...(file && config ? [`ConfigMap ${code(file.configMap)} holds its formulas.`] : []),
    ],
    holds: config ? heldPaths(scaler).map(formatPath) : ['spec.template.spec.containers[*].resources'],
    writesAs: (manager) => manager === FIELD_MANAGER,
    judge: ({ path }) =>
      (config ? formulaOf(scaler, path) : formulaPath(path)) && {
        outcome: 'reverts',
        assumed: !config,
        reason: 'The vertical autoscaler sets this value from the number of nodes and cores.',
      },
    couldHaveMade: (changes) => changes.every((change) => isOwnValue(scaler, change)),
    remedies: (intent) => (intent.action === 'edit' ? pin(evidence, scaler, intent) : []),
  };
}

/** Finding a scaler means reading the neighbouring Deployments, which is spared for people's own workloads. */
export function mayBeResized({ object, ref, rules, fromFiles }: Evidence): boolean {
  return isWorkload(ref) && Boolean(addonMode(object) || rules.some(isAboutAddon) || fromFiles);
}

async function find(evidence: Evidence): Promise<Enforcer[]> {
  const hasWritten = managersOf(evidence.object.metadata.managedFields).includes(FIELD_MANAGER);
  if (!hasWritten && !mayBeResized(evidence)) return [];
  const scalers = targeting((await neighboursOf(evidence)).items, evidence.ref)
    .filter(({ flags }) => flags.has('config-file') || flags.has('default-config'))
    .filter(({ deployment }) => numberAt(deployment, ...REPLICAS) !== 0);
  return Promise.all(scalers.map((found) => enforcerOf(evidence, found)));
}

/** The cluster-proportional vertical autoscaler, which sizes a workload's containers from the size of the cluster. */
export const proportionalResizer: Mechanism = {
  id: 'proportional-resizer',
  find,
  concerns: (path) => resizedContainer(path) !== undefined,
};
