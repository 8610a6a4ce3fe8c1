import type { Draft, Enforcer, Intent, Verdict } from '../diagnosis/enforcer.ts';
import type { Evidence } from '../diagnosis/evidence.ts';
import type { Change } from '../kube/diff.ts';
import { describeRef, type ObjectRef } from '../kube/object.ts';
import { listAt, textAt, valueAt } from '../kube/path.ts';
import { fieldsOr, guardedSteps } from '../remedy/steps.ts';
import { code } from '../util/text.ts';
import { KYVERNO_GROUP, KYVERNO_PAGES } from './admission/kyverno.ts';
import type { Mechanism } from './mechanism.ts';

const PREFIX = 'generate.kyverno.io/';
const SOURCES = [`${KYVERNO_PAGES}/cluster-policy/generate.md`];
const EVERYWHERE = 'Every object that the rule generates changes too.';
const UNFOLLOWED = 'Nothing that the rule generated follows it any more. Keep the rule: deleting it can delete them.';

async function remedies(evidence: Evidence, ref: ObjectRef, rule: unknown, intent: Intent): Promise<Draft[]> {
  const { object: policy } = await evidence.reader.get(ref);
  const [namespace, name] = ['namespace', 'name'].map((field) => textAt(rule, 'generate', 'clone', field));
  async function draft(title: string, risk: string, setting: string, changes: Pick<Change, 'path' | 'after'>[]) {
    const made = changes.map(({ path: below, after }) => {
      const path = ['spec', 'rules', { name: textAt(rule, 'name') ?? '' }, 'generate', ...below];
      return { path, before: valueAt(policy, path), after };
    });
    const exact = policy && rule && made.length > 0 ? await guardedSteps(evidence, policy, made, setting) : undefined;
    const steps = [{ text: `For ${describeRef(ref)}, ${setting}.` }];
    return { title, supported: true, steps, ...exact, risks: [risk, ...(exact?.risks ?? [])], sources: SOURCES };
  }
  const off = [{ path: ['synchronize'], after: false }];
  const stop = await draft('Stop Kyverno from synchronizing', UNFOLLOWED, 'set `generate.synchronize` to false', off);
  if (intent.action !== 'edit') return [stop];
  // A Secret's values never go into a command.
  const isInline = valueAt(rule, ['generate', 'data']) && evidence.ref.kind !== 'Secret';
  const inData = isInline ? intent.changes.map(({ path, after }) => ({ path: ['data', ...path], after })) : [];
  const place = name ? `${code(`${namespace}/${name}`)}, which it clones` : '`generate.data`, or in what it clones';
  const setting = `change ${fieldsOr(intent.changes, 'the field')} in ${place}`;
  return [await draft('Change what the Kyverno policy generates', EVERYWHERE, setting, inData), stop];
}

async function find(evidence: Evidence): Promise<Enforcer[]> {
  const { labels = {} } = evidence.object.metadata;
  // Older versions use the second label.
  const label = [`${PREFIX}policy-name`, 'policy.kyverno.io/policy-name'].find((key) => labels[key]);
  if (!label) return [];
  const name = String(labels[label]);
  const namespace = labels[`${PREFIX}policy-namespace`] || undefined;
  const policy = { group: KYVERNO_GROUP, kind: namespace ? 'Policy' : 'ClusterPolicy', namespace, name };
  const ruleName = labels[`${PREFIX}rule-name`];
  const rule = listAt((await evidence.reader.get(policy)).object, 'spec', 'rules').find(
    (each) => valueAt(each, ['generate']) && (ruleName === undefined || textAt(each, 'name') === ruleName),
  );
  const isOff = rule
    ? valueAt(rule, ['generate', 'synchronize']) !== true
    : labels['policy.kyverno.io/synchronize'] === 'disable';
  const verdict: Verdict = isOff
    ? { outcome: 'keeps', reason: 'Its rule does not have `synchronize: true`, so Kyverno only created it.' }
    : {
        outcome: rule ? 'reverts' : 'unsure',
        reason: `With \`synchronize: true\`, Kyverno restores what it generated.${rule ? '' : ' I could not see whether the policy has that.'}`,
      };
  const enforcer: Enforcer = {
    cause: 'another-writer',
    name: `the Kyverno policy ${code(name)}`,
    timing: 'within seconds',
    trigger: 'reconcile',
    confidence: rule ? 'inferred' : 'possible',
    evidence: [`Its label ${code(label)} says that ${describeRef(policy)} generated it.`],
    declares: !isOff,
    holds: isOff ? [] : ['whatever the policy generates'],
    writesAs: (manager) => manager === 'background-controller' || manager.startsWith('kyverno'),
    judge: () => verdict,
    judgeDeletion: () => verdict,
    remedies: (intent) => remedies(evidence, policy, rule, intent),
  };
  return [enforcer];
}

/** Kyverno keeps an object that it generated in step with its policy, but only with `synchronize: true`. */
export const kyvernoGenerate: Mechanism = { id: 'kyverno-generate', find };
