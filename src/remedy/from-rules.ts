import type { Draft, DraftStep, Enforcer, Intent } from '../diagnosis/enforcer.ts';
import type { Evidence } from '../diagnosis/evidence.ts';
import { fits } from '../knowledge/match.ts';
import type { Recipe, Rule, RuleRemedy } from '../knowledge/rule.ts';
import { describeRef, type KubeObject, refOf } from '../kube/object.ts';
import { isUnderAny } from '../kube/path.ts';
import { flagValue } from '../kube/workload.ts';
import { flatMapAsync } from '../util/lists.ts';
import { amend } from './amend.ts';
import { newText } from './change-contents.ts';
import { kubectlStep, objectWords } from './commands.ts';
import { suitsCluster } from './conditions.ts';
import { onlyPool } from './coordinates.ts';
import { autoscalerSettings } from './recipes/autoscaler-settings.ts';
import type { Built } from './recipes/built.ts';
import { corefileImports } from './recipes/corefile-imports.ts';
import { ingressBackend } from './recipes/ingress-backend.ts';
import { replacement } from './recipes/replacement.ts';
import { secondObject } from './recipes/second-object.ts';
import { separateCopy } from './recipes/separate-copy.ts';
import { valuesFile } from './recipes/values-file.ts';
import { wasAsked } from './safeguards.ts';
import { redoSteps, restoreSteps } from './steps.ts';
import { createFiller, type Filler } from './template.ts';
import { type Setting, settingsFor, valueVariables } from './values.ts';
import { writesInLine } from './writes.ts';

function isOwnEnforcer({ id, tool }: Rule, { rule, cause }: Enforcer): boolean {
  return rule === id || (!tool && cause === 'addon-manager');
}

/** With no change to go by, every remedy for the action is offered. */
function applies({ when }: RuleRemedy, rule: Rule, enforcer: Enforcer, evidence: Evidence, intent: Intent): boolean {
  const { object } = evidence;
  const { causes, actions, fields, flag, text, platformKnown } = when;
  const { changes, wanted, action } = intent;
  if (!(causes?.includes(enforcer.cause) ?? isOwnEnforcer(rule, enforcer))) return false;
  if (!actions.includes(action) || (when.object && !fits(when.object, object))) return false;
  if (platformKnown !== undefined && platformKnown !== Boolean(evidence.platform)) return false;
  if (changes.length === 0) return !when.wanted && !text;
  return (
    (!text || newText(text, changes) !== '') &&
    (!when.wanted || fits(when.wanted, wanted)) &&
    (!fields || changes.some(({ path }) => isUnderAny(path, fields))) &&
    (!flag || flagValue(wanted, flag) !== flagValue(object, flag))
  );
}

async function build(
  recipe: Recipe | undefined,
  rule: Rule,
  evidence: Evidence,
  intent: Intent,
  settings: Setting[],
): Promise<Built | undefined> {
  switch (recipe?.recipe) {
    case undefined:
      return {};
    case 'replacement':
      return replacement(evidence, intent, recipe.autoscalerImage);
    case 'ingress-backend':
      return ingressBackend(evidence, intent, recipe);
    case 'separate-copy':
      return separateCopy(evidence, intent, recipe);
    case 'second-object':
      return secondObject(evidence, intent, recipe);
    case 'imported-lines':
      return corefileImports(evidence, intent, recipe);
    case 'helm-chart-config':
    case 'config-file':
      return valuesFile(evidence, rule, recipe, settings);
    case 'autoscaler-settings':
      return autoscalerSettings(evidence, intent);
    case 'settings': {
      const filled = (await createFiller(evidence, intent, rule)).object(recipe.object as KubeObject);
      return amend(evidence, filled, `Apply the settings in ${describeRef(refOf(filled))}.`);
    }
  }
}

/** Not for a kind that takes other objects or data with it, since those may have come back too. */
function deleteAgain({ cluster, ref }: Evidence): DraftStep[] {
  if (/^(Namespace|CustomResourceDefinition|PersistentVolume(Claim)?)$/.test(ref.kind)) return [];
  return [kubectlStep(cluster, 'Delete it again.', 'delete', ...objectWords(ref))];
}

function fillSteps(steps: RuleRemedy['steps'], filler: Filler, evidence: Evidence, intent: Intent): DraftStep[] {
  return steps.flatMap((step) => {
    if (step === 'redo')
      return intent.action === 'delete' ? deleteAgain(evidence) : redoSteps(evidence, intent.changes);
    if (step === 'restore') return restoreSteps(evidence, intent);
    const text = filler.text(step.text);
    if (text === undefined) return [];
    if (step.command === undefined) return [{ text }];
    const command = filler.command(step.command);
    return command === undefined ? [] : [{ text, command, writes: writesInLine(command) }];
  });
}

/** What the vendor does not support comes after the general fixes if it is drastic, and last if it is only advice. */
function rankOf({ supported, impact, manifest, steps }: RuleRemedy, { fallback }: Rule): Draft['rank'] {
  if (supported) return undefined;
  if (!manifest && (fallback || steps.every((step) => typeof step !== 'string' && !step.command))) return 'last-resort';
  return impact && 'last';
}

async function draftOf(remedy: RuleRemedy, rule: Rule, evidence: Evidence, intent: Intent): Promise<Draft[]> {
  if (!(await suitsCluster(remedy.when, rule, evidence))) return [];
  const settings = remedy.values ? settingsFor(remedy.values, rule, evidence.object, intent) : [];
  if (!settings) return [];
  const built = await build(remedy.manifest, rule, evidence, intent, settings);
  if (!built) return [];
  const needsPool = remedy.steps.some((step) => typeof step !== 'string' && step.command?.includes('{{pool}}'));
  const pool = needsPool ? await onlyPool(evidence) : undefined;
  const filler = await createFiller(evidence, intent, rule, {
    ...(pool && { pool }),
    ...(remedy.when.text && { text: newText(remedy.when.text, intent.changes) }),
    ...valueVariables(settings),
    ...built.variables,
  });
  const heading = {
    title: built.title ?? filler.text(remedy.title) ?? rule.title,
    supported: remedy.supported,
    rank: remedy.rank ?? rankOf(remedy, rule),
    sources: remedy.sources ?? rule.sources,
  };
  // Steps that retire the managed object must never be given without the manifest that replaces it.
  if (built.alone) return [{ ...heading, steps: built.steps ?? [], undo: built.undo, risks: built.risks }];
  return [
    {
      ...heading,
      impact: remedy.impact,
      objects: built.objects,
      steps: [...(built.steps ?? []), ...fillSteps(remedy.steps, filler, evidence, intent)],
      undo: [...fillSteps(remedy.undo, filler, evidence, intent), ...(built.undo ?? [])],
      risks: [
        ...(built.warnings ?? []),
        ...remedy.risks.flatMap((risk) => filler.text(risk) ?? []),
        ...(built.risks ?? []),
      ],
    },
  ];
}

/** The remedies that the object's rules give against one enforcer. */
export async function draftsFromRules(evidence: Evidence, enforcer: Enforcer, intent: Intent): Promise<Draft[]> {
  const offered = evidence.rules.flatMap((rule) =>
    rule.remedies
      .filter((remedy) => wasAsked(remedy, intent) && applies(remedy, rule, enforcer, evidence, intent))
      .map((remedy) => ({ rule, remedy, tier: rule.fallback ? 2 : Number(remedy.when.otherwise) })),
  );
  let advice: Draft[] = [];
  for (const wanted of [0, 1, 2]) {
    const drafts = await flatMapAsync(
      offered.filter(({ tier }) => tier === wanted),
      ({ rule, remedy }) => draftOf(remedy, rule, evidence, intent),
    );
    // Advice alone does not hide a more general fix that can be applied.
    const fixes = drafts.filter(({ rank }) => rank !== 'last-resort');
    if (fixes.length > 0) return advice.length > 0 ? [...fixes, ...advice] : drafts;
    if (advice.length === 0) advice = drafts;
  }
  return advice;
}
