import type { Circumstances, Enforcer, Verdict } from '../diagnosis/enforcer.ts';
import type { Evidence } from '../diagnosis/evidence.ts';
import { writerSign } from '../diagnosis/names.ts';
import type { Change } from '../kube/diff.ts';
import { HELM_RELEASE_NAME, releaseOf } from '../kube/helm-release.ts';
import { controllerOf, describeRef, type KubeObject, LAST_APPLIED, refOf } from '../kube/object.ts';
import { textAt } from '../kube/path.ts';
import { takesStrategicMerge } from '../kube/via.ts';
import { isAppliedBy, writerAmong, writesTo } from '../kube/writers.ts';
import { helmUpgrade } from '../remedy/helm-upgrade.ts';
import { sourceFixes, type ToolSource } from '../remedy/source-fixes.ts';
import { code } from '../util/text.ts';
import { blockedBy, type Declarer, judgeDeclared } from './common/declared.ts';
import { sourceEnforcer } from './common/source-tool.ts';
import type { Mechanism } from './mechanism.ts';

/** Helm writes under the name of its program file; its older versions under Go's default. */
const DECLARER: Declarer = {
  source: 'the chart',
  writesAs: (manager) => /^(?:helm(?:[\d.-].*)?|Helm|Go-http-client)$/.test(manager) && manager !== 'helm-controller',
};

const K3S_GROUP = 'helm.cattle.io';
const CONFLICT = 'the next `helm upgrade` or rollback will fail with a conflict unless it is given `--force-conflicts`';

/** Helm 4 applies server-side, for a release that it installed. */
function appliesServerSide(object: KubeObject): boolean {
  return isAppliedBy(object, (manager) => manager === 'helm');
}

/** The Helm controller of K3s and RKE2 runs Helm itself, and leaves no mark of its own. */
async function runnerOf({ object, reader }: Evidence): Promise<ToolSource | undefined> {
  const { name, namespace } = releaseOf(object);
  if (!name) return undefined;
  const { items } = await reader.list({ group: K3S_GROUP, kind: 'HelmChart', fields: { 'metadata.name': name } });
  const chart = items.find(
    (each) => (textAt(each, 'spec', 'targetNamespace') ?? each.metadata.namespace) === namespace,
  );
  if (!chart) return undefined;
  const { object: config } = await reader.get({ ...refOf(chart), kind: 'HelmChartConfig' });
  const holder = config ?? chart;
  return {
    place: `the \`spec.valuesContent\` of ${describeRef(refOf(holder))}`,
    holder,
    chart: textAt(chart, 'spec', 'chart')?.match(/^(?:[\w-]+\/)?([\w-]+)$/)?.[1],
    values: ['set', 'values', 'valuesContent'].map((field) => ['spec', field]),
    risks: ['If the upgrade fails, the controller by default uninstalls the chart and installs it again.'],
    sources: ['https://github.com/k3s-io/docs/blob/main/docs/helm.md'],
  };
}

function judge(evidence: Evidence, change: Change, how: Circumstances): Verdict {
  const verdict = judgeDeclared(evidence, DECLARER, change, how);
  if (verdict.outcome !== 'reverts' || how.lost) return verdict;
  if (appliesServerSide(evidence.object)) return blockedBy(`${CONFLICT}, which undoes it`, verdict, change);
  if (takesStrategicMerge(evidence.object)) return verdict;
  return {
    outcome: 'unsure',
    reason: `${verdict.reason} In a custom resource, Helm's client-side apply overwrites it only when the chart's value changes.`,
  };
}

async function find(evidence: Evidence): Promise<Enforcer[]> {
  const { object } = evidence;
  const { annotations = {}, labels = {} } = object.metadata;
  const release = releaseOf(object).installed;
  const isLabelled = [labels['app.kubernetes.io/managed-by'], labels.heritage].some(
    (value) => value === 'Helm' || value === 'Tiller',
  );
  const writer = writerAmong(object, DECLARER.writesAs);
  if (!release && !isLabelled && writer !== 'helm') return [];
  // `helm template` leaves the label too, whoever applies the result; and a ReplicaSet inherits the annotations.
  const isOthers = !release && (writesTo(object).length > 0 || LAST_APPLIED in annotations);
  if (!writer && (isOthers || controllerOf(object))) return [];
  const runner = await runnerOf(evidence);
  const name = runner ? 'the Helm controller of K3s or RKE2' : 'Helm';
  const enforcer = sourceEnforcer(evidence, {
    cause: 'helm',
    deploysFrom: 'git',
    name: release ? `${name} (${runner ? 'Helm ' : ''}release ${code(release)})` : name,
    timing: runner ? 'when the controller next upgrades the release' : 'at the next `helm upgrade` or rollback',
    trigger: 'deploy',
    confidence: release || writer ? 'inferred' : 'possible',
    evidence: [
      ...(release ? [`Its annotation ${code(HELM_RELEASE_NAME)} names release ${code(release)}.`] : []),
      ...writerSign(writer),
      ...(release || writer ? [] : ['It has a Helm label, which other tools that render charts leave too.']),
    ],
    yields: !writer,
    conflict: appliesServerSide(object) ? CONFLICT : undefined,
    declarer: DECLARER,
    judge: (change, how) => judge(evidence, change, how),
    remedies: async (intent) =>
      runner ? sourceFixes(evidence, intent, runner) : [await helmUpgrade(evidence, intent, appliesServerSide(object))],
  });
  return [enforcer];
}

/** Helm has no loop: it overwrites on an upgrade or a rollback. */
export const helm: Mechanism = {
  id: 'helm',
  find,
  reads: { namespaced: { [K3S_GROUP]: ['helmchartconfigs', 'helmcharts'] } },
  annotations: [/meta\.helm\.sh\/release-name(?:space)?/],
};
