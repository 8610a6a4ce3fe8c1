import { z } from 'zod';
import { USUAL_HARM } from './match.ts';
import { unknownVariables } from './variables.ts';

const text = z.string().min(1);
const texts = z.array(text).default([]);
const sources = z.array(z.url({ protocol: /^https?$/ }));
const fieldPatterns = z.array(text).describe('Field paths. A step that ends in * matches by prefix.');

const pattern = text
  .refine((source) => {
    try {
      return Boolean(new RegExp(source));
    } catch {
      return false;
    }
  }, 'is not a regular expression')
  .describe('A regular expression that must match the whole value.');
const patterns = z.record(z.string(), pattern);

function checkVariables(value: unknown, context: z.RefinementCtx): void {
  for (const placeholder of unknownVariables(JSON.stringify(value)))
    context.addIssue({ code: 'custom', message: `${placeholder} is not a variable` });
}

const template = text.superRefine(checkVariables);

const kubeObject = z.looseObject({
  apiVersion: text,
  kind: text,
  metadata: z.looseObject({ name: text }),
});

const match = z
  .strictObject({
    kind: text.optional(),
    namespace: text.optional(),
    name: pattern.optional(),
    image: pattern.optional(),
    manager: pattern.optional().describe('A field manager that has written to it.'),
    owner: pattern.optional().describe('The `Kind.group` of one of its owners.'),
    mark: pattern.optional().describe('The key of a label or annotation, on it or on its Pod template.'),
    labels: patterns.optional(),
    annotations: patterns.optional(),
    values: patterns.optional().describe('Fields by path. One that is not text is matched as JSON.'),
  })
  .refine((keys) => Object.keys(keys).length > 0, 'is empty, and would match every object');

const enforcer = z.strictObject({
  cause: text.regex(/^[a-z][a-z0-9-]*$/).describe('A built-in cause id, or one of your own.'),
  name: text.describe('Lower case, to stand inside a sentence.'),
  fields: fieldPatterns.optional().describe('Left out: the whole object.'),
  timing: text.describe('Completes "it is undone …".'),
  reason: text.optional().describe('A sentence on why a change does not last.'),
  managers: z.array(pattern).default([]).describe('Its field managers.'),
  refills: z.union([z.boolean(), pattern]).default(false).describe('It only puts back what is removed, at once.'),
  recreates: z.boolean().default(false).describe('It brings a deleted object back.'),
  confidence: z
    .enum(['inferred', 'possible', 'suspect'])
    .default('possible')
    .describe('A `suspect` is named only for a change that is lost, and that nothing else explains.'),
  flags: z
    .record(z.string(), z.string())
    .optional()
    .describe('For an autoscaler or resizer: how it runs, where it cannot be read.'),
});

const tool = enforcer.pick({ timing: true, managers: true, reason: true }).extend({
  cause: enforcer.shape.cause.default('another-writer'),
  name: template.describe('To stand inside a sentence.'),
  trigger: z.enum(['reconcile', 'deploy']).describe('It runs in a loop, or only when someone or something starts it.'),
  deploysFrom: z
    .enum(['git', 'platform'])
    .optional()
    .describe("`git`: people's own manifests, which `--source` can change. `platform`: its vendor's."),
  source: text.describe('Where it takes its values from, such as "the Terraform code".'),
  fields: fieldPatterns.optional().describe('The only fields that it writes. Left out: those that its source sets.'),
  replaces: z
    .union([z.boolean(), z.enum(['all', 'unknown'])])
    .default(false)
    .describe(
      'It also removes what its source does not set: outside the metadata or, with `all`, there too. `unknown`: it may.',
    ),
  spares: z
    .array(z.strictObject({ fields: fieldPatterns, when: match.optional() }))
    .default([])
    .describe('Fields that it leaves as they are.'),
  routine: z
    .boolean()
    .default(false)
    .describe('Moving its `fields` is its job, so history counts a revert only where it promptly puts a value back.'),
  activeOn: z
    .array(match)
    .optional()
    .describe('It is certain to act only on an object that fits one of these. On others it only may.'),
  removesAdditions: z
    .strictObject({
      manager: pattern,
      paths: pattern.describe('Where it is certain to.'),
      except: pattern.describe('Where it never does.'),
    })
    .optional()
    .describe('Where it writes under this field manager, it may remove what its source does not set.'),
  conflict: text
    .optional()
    .describe('Where it applies server-side without force: "the next … will fail with a conflict".'),
  recreates: z.boolean().default(true).describe('It brings a deleted object back.'),
  confidence: z
    .enum(['inferred', 'possible'])
    .default('possible')
    .describe('`inferred`: a match proves it. `possible`: only a write by one of its `managers` does.'),
  pausedBy: z.array(match).default([]).describe('It leaves edits alone on an object that fits one of these.'),
  outranks: texts.describe('The ids of rules and mechanisms, such as `helm`, whose marks it leaves too.'),
});

const signs = z.strictObject({
  platform: text.describe('The id that rules give as their `platform`.'),
  addonManager: text.optional().describe('What to call its addon manager. Left out: it runs none.'),
  objects: z.array(match).default([]).describe('Objects that only this platform makes.'),
  contexts: z.array(pattern).default([]).describe('The names that its tools give to kubeconfig contexts.'),
  images: z.array(pattern).default([]),
  nodes: z.array(match).default([]),
});

const objectName = z.strictObject({
  group: template.optional().describe('Left out: the core group.'),
  kind: template,
  name: template.optional().describe('With `where` or `refAt`: the name to assume where those cannot be read.'),
  namespace: template.optional().describe("Left out: the object's own."),
  where: z.record(z.string(), template).optional().describe('Text fields by path.'),
  refAt: z.array(text).optional().describe('Fields of the owner, of which one holds its `name` and `namespace`.'),
});

const ownerSetting = z.strictObject({
  field: template
    .optional()
    .describe('A field of the object. For a block, such as `spec.template` or `.`, the setting has the same shape.'),
  names: z.array(text).optional().describe('Only the fields with these names. Without `field`, `to` has each of them.'),
  part: pattern.optional().describe('A flag, variable or key in that field, or a setting in the file that it holds.'),
  to: template.describe('`[name=X]` is a list entry and `[]` the first one. `*` is the part, or else the container.'),
  in: objectName.optional().describe('The object that has this setting, where that is not the usual one.'),
  whole: z.boolean().optional().describe('The setting replaces the field. Left out: only in a block.'),
  existing: z.boolean().optional().describe('The list entry in `to` must be there already.'),
  as: z
    .enum(['text', 'scalar', 'yaml', 'json', 'json-patch', 'pairs', 'taints'])
    .optional()
    .describe('How the setting is written. `scalar` makes a number or a boolean of text that spells one.'),
  becomes: z
    .array(
      z.strictObject({
        from: pattern,
        value: z.union([z.boolean(), z.string(), z.record(text, z.union([text, z.boolean()]))]),
      }),
    )
    .optional()
    .describe("The setting's value for each wanted value, where the two differ. `$1` is the group in `from`."),
  with: z.record(text, z.unknown()).optional().describe('Other fields that it needs, set where they are missing.'),
  risk: text.optional().describe('What a change to it may do besides.'),
  when: match.optional(),
});

const operator = z.strictObject({
  name: text.optional().describe('To stand inside a sentence.'),
  timing: enforcer.shape.timing.optional(),
  owner: objectName.optional().describe('The owner that labels or annotations name, for an object with no reference.'),
  settingsIn: objectName.optional().describe('The object that holds the settings, where that is not the owner.'),
  settings: z.array(ownerSetting).default([]).describe('The first that fits. The field `exists` means a deletion.'),
  risks: texts.describe('What a change to these settings may do besides.'),
  pause: z
    .union([z.literal(false), z.strictObject({ field: text, value: z.union([z.string(), z.boolean()]) })])
    .optional()
    .describe('What stops the operator, set on the owner. `false`: a field such as `spec.paused` does not.'),
  secrets: z
    .strictObject({ apiVersion: text, kind: text, nameAt: z.array(text), unless: match.optional() })
    .optional()
    .describe('A kind that writes a Secret, whose name is in the first of these fields that is set.'),
});

const resources = z.record(z.string(), z.array(text.regex(/^(?!secrets$)[a-z\d]+$/))).optional();

const step = z.union([
  z.strictObject({ text: template, command: template.optional() }),
  z.literal('redo').describe("The patch that makes the person's change again."),
  z.literal('restore').describe("The patch that takes the person's change out again."),
]);

const recipe = z.discriminatedUnion('recipe', [
  z.strictObject({
    recipe: z.literal('second-object').describe('A copy that adds to the original, as a second Role does.'),
    fields: fieldPatterns.describe('Every change is at or below one of these, and none removes a field.'),
    lists: texts.describe('A list, and any list inside its entries. The copy has only the new and changed entries.'),
    onlyAdditions: z.boolean().default(false).describe('Every entry of the original must still be wanted.'),
    keep: pattern.optional().describe('The keys of the labels and annotations that the copy must have too.'),
    set: z.record(text, text.nullable()).default({}).describe('Fields in which the copy differs. `null` removes one.'),
    holds: pattern.default('.*').describe('The copy, as JSON, must fit this.'),
  }),
  z
    .strictObject({ recipe: z.literal('helm-chart-config'), chart: template, namespace: text })
    .describe("The remedy's `values`, added to the HelmChartConfig of a chart that K3s or RKE2 installs."),
  z
    .strictObject({ recipe: z.literal('config-file'), configMap: template, namespace: text, key: text })
    .describe("The remedy's `values`, added to the YAML file under one key of a ConfigMap."),
  z
    .strictObject({ recipe: z.literal('settings'), object: kubeObject.superRefine(checkVariables) })
    .describe('Sets these fields on the object that they name, keeping the rest of it, or creates it.'),
  z
    .strictObject({
      recipe: z.literal('separate-copy'),
      namespace: text.optional().describe('A new namespace for a workload, with its account and ConfigMaps.'),
      keepAnnotations: pattern.optional().describe('The keys of the annotations that the copy must have too.'),
      statePaths: pattern
        .optional()
        .describe("A log agent's settings that end in the path of a position or buffer file."),
    })
    .describe("A copy under a new name, with the person's change, that works beside the original."),
  z
    .strictObject({
      recipe: z.literal('replacement'),
      autoscalerImage: text.optional().describe('For the own autoscaler, where the managed one cannot be read.'),
    })
    .describe("A Deployment with the person's change that stands in for the original behind the same Service."),
  z
    .strictObject({ recipe: z.literal('autoscaler-settings') })
    .describe("The ConfigMap of a cluster-proportional autoscaler, with the person's `--default-params`."),
  z
    .strictObject({ recipe: z.literal('ingress-backend'), healthPath: text, port: z.int() })
    .describe('An own default backend for each Ingress that has none.'),
  z
    .strictObject({
      recipe: z.literal('imported-lines'),
      key: text.describe("The key of the managed ConfigMap's file."),
      configMap: text.describe('The ConfigMap from which that file imports.'),
      directivesSuffix: text.describe('Ends the keys that are imported inside a block.'),
      blocksSuffix: text.describe('Ends the keys that are imported at the top level.'),
      repeatable: texts.describe('Directives that may stand twice in one block.'),
    })
    .describe('Moves what the person added to a CoreDNS Corefile into the ConfigMap that it imports.'),
]);

const otherObjects = z.array(
  z.strictObject({
    group: z.string().default(''),
    kind: text,
    namespace: template.optional(),
    name: template.optional().describe('Left out: the first object of the kind.'),
    values: patterns.optional(),
  }),
);

const setting = z.strictObject({
  to: template.default('.'),
  as: z
    .enum(['number', 'boolean', 'flag-list', 'additions', 'coredns-servers', 'dns-forwarding'])
    .describe("The setting's form, where it differs from the field's."),
});

const remedy = z.strictObject({
  title: template,
  supported: z.boolean().describe('Whether the vendor supports this way.'),
  impact: z
    .enum(['disruptive', 'turns-off'])
    .optional()
    .describe('`disruptive`: offered only for a known change. `turns-off`: only to someone who removed the object.'),
  when: z
    .strictObject({
      causes: z
        .array(text)
        .optional()
        .describe("Left out: this rule's tool, or else the addon manager and this rule's enforcers."),
      actions: z.array(z.enum(['edit', 'delete', 'create'])).default(['edit']),
      object: match.optional().describe('The object also fits this.'),
      wanted: match.optional().describe("The object with the person's change fits this."),
      fields: fieldPatterns.optional().describe('One of the changes is at or below one of these.'),
      flag: text.optional().describe('The change sets or alters this command-line flag.'),
      text: pattern.optional().describe('Its first group finds a value in a changed field that was not there before.'),
      platformKnown: z.boolean().optional().describe('The platform of the cluster is, or is not, known.'),
      autopilot: z.boolean().optional().describe('The cluster is, or is not, in Autopilot mode.'),
      found: otherObjects.optional().describe('The cluster shows one of these objects.'),
      notFound: otherObjects.optional().describe('It shows none of these.'),
      otherwise: z.boolean().default(false).describe('Only when no other remedy of a rule applies.'),
    })
    .prefault({}),
  rank: z.enum(['first', 'last', 'last-resort']).optional().describe('Puts it before or after the other remedies.'),
  values: z
    .record(z.string(), z.union([template, setting]))
    .optional()
    .describe("The tool's setting for each field. The remedy is offered only when every change has one."),
  manifest: recipe.optional(),
  steps: z.array(step).default([]),
  undo: z.array(step).default([]),
  risks: z.array(template).default([]).describe('The worst first.'),
  sources: sources.optional().describe("Left out: the rule's sources."),
});

export const ruleSchema = z.strictObject({
  title: text,
  about: text.describe('What people need to know about this object. It is shown as evidence.'),
  platform: text.optional().describe('The rule is ignored where the platform is another.'),
  platformRequired: z.boolean().default(false).describe('It is also ignored where the platform is not known.'),
  signs: signs.optional().describe('How to recognise a platform. One rule gives them for each platform.'),
  aliases: texts.describe('What people call the object, where that is not its name.'),
  match: z.array(match).min(1).describe('The rule applies when all the keys of one entry fit.'),
  unless: z.array(match).default([]).describe('The rule does not apply when one of these fits.'),
  fallback: z.boolean().default(false).describe('Its remedies are used only when no other rule gives one.'),
  harm: z
    .int()
    .min(0)
    .max(100)
    .default(USUAL_HARM)
    .describe('How much a revert here can hurt. Orders triage and digests.'),
  usualMode: z
    .enum(['Reconcile', 'EnsureExists', 'NewerRevision'])
    .optional()
    .describe(
      "The addon mode to assume for a paste with no label. With it, the rule ignores people's own installs of that name.",
    ),
  undeclared: fieldPatterns.default([]).describe("Fields that the vendor's manifest is known to leave out."),
  editable: z.boolean().default(false).describe("The vendor's manifest holds only metadata; the rest is for people."),
  enforcers: z.array(enforcer).default([]).describe('Controllers that hold its fields, besides the addon manager.'),
  tool: tool.optional().describe('The operator, distribution or deploy tool that writes the matching objects.'),
  operator: operator.optional().describe('What is known of the operator that owns the matching objects.'),
  helmValues: z
    .array(z.strictObject({ chart: text.optional(), when: match, values: z.record(z.string(), text) }))
    .default([])
    .describe('The Helm value for each field. The first entry that fits is used. One with no `chart` is a guess.'),
  variables: z
    .record(
      z.string(),
      z.array(z.strictObject({ when: match.optional(), value: template, extract: pattern.optional() })),
    )
    .default({})
    .describe('For `{{var NAME}}`: the first entry that fits and has a value. `extract` keeps only its first group.'),
  reads: z
    .strictObject({ namespaced: resources, clusterScoped: resources })
    .optional()
    .describe(
      "The custom resources that answers read, by API group. The chart's role is made from those of shipped rules.",
    ),
  remedies: z.array(remedy).default([]).describe('Best first.'),
  sources: sources.min(1),
  examples: z
    .strictObject({ match: kubeObject, nearMiss: kubeObject })
    .describe('An object that the rule must match, and a like one that it must not.'),
});
