import type { KubeObject } from '../kube/object.ts';
import { UserError } from '../util/errors.ts';
import { parseYamlFile, requireValid } from '../util/yaml-file.ts';
import { ruleMatches } from './match.ts';
import type { Rule } from './rule.ts';
import { ruleSchema } from './schema.ts';

export function parseRule(id: string, text: string, file: string): Rule {
  const parsed = parseYamlFile(text, file);
  function brokenAt(path: readonly PropertyKey[], problem: string): UserError {
    return new UserError(`${parsed.locate(path)}: ${path.join('.')}: ${problem}`);
  }

  const rule = { id, ...requireValid(ruleSchema, parsed, 'the rule') };
  const { match, nearMiss } = rule.examples;
  if (!ruleMatches(rule, match as KubeObject)) throw brokenAt(['examples', 'match'], 'the rule must match it');
  if (ruleMatches(rule, nearMiss as KubeObject)) throw brokenAt(['examples', 'nearMiss'], 'the rule must not match it');
  return rule;
}
