import { quote } from 'shlex';
import type { Intent } from '../diagnosis/enforcer.ts';
import type { Evidence } from '../diagnosis/evidence.ts';
import { identityValue } from '../knowledge/identity.ts';
import type { Rule } from '../knowledge/rule.ts';
import { argumentsOf, fillPlaceholders, PLACEHOLDER, type VariableName } from '../knowledge/variables.ts';
import { patchOf } from '../kube/merge-patch.ts';
import { isMap, type KubeObject } from '../kube/object.ts';
import { mapAt, numberAt, parsePath, textAt, valueAt, withValue } from '../kube/path.ts';
import { terraformPath } from '../kube/terraform-path.ts';
import { containersOf, flagValue, REPLICAS, resizedContainer } from '../kube/workload.ts';
import { kubectl, wordOr } from './commands.ts';
import { coordinatesOf, coordinateWord } from './coordinates.ts';
import { fieldsOr } from './steps.ts';
import { chartValues } from './values/guess.ts';

/** Fills a rule's templates. Each gives `undefined` when it uses a variable that has no value. */
export interface Filler {
  text(template: string): string | undefined;
  /** Values are quoted for the shell, and `kubectl` is given the cluster's context unless it names another or needs none. */
  command(template: string): string | undefined;
  /** A string that is one placeholder becomes the value itself. A field with no value is left out. */
  object(template: KubeObject): KubeObject;
}

/** A provider's CLI needs these, so a command that lacks them asks the shell for them rather than being left out. */
const COORDINATES = ['cluster', 'location', 'project', 'pool'] as const;

/** With no change to go by, every container as it is today. */
function wantedResources({ wanted, changes }: Intent): object[] | undefined {
  const names = new Set<unknown>(changes.map(({ path }) => resizedContainer(path)));
  const resized = containersOf(wanted)
    .filter(({ name }) => changes.length === 0 || names.has(name))
    .map(({ name, resources = {} }) => ({ name, resources }));
  return resized.length > 0 ? resized : undefined;
}

function asOverrides(resized: object[] | undefined): object[] | undefined {
  return resized?.map((container) => ({
    containerName: textAt(container, 'name'),
    ...Object.fromEntries(
      Object.entries({ requests: 'Request', limits: 'Limit' }).flatMap(([side, suffix]) =>
        ['cpu', 'memory'].flatMap((resource) => {
          const value = valueAt(container, ['resources', side, resource]);
          return value === undefined ? [] : [[`${resource}${suffix}`, value]];
        }),
      ),
    ),
  }));
}

function namedPatch(object: KubeObject, { changes }: Intent): object | undefined {
  if (changes.length === 0) return undefined;
  const { apiVersion, kind, metadata } = object;
  return withValue({ apiVersion, kind, ...mapAt(patchOf(object, changes)) }, ['metadata', 'name'], metadata.name);
}

export async function createFiller(
  evidence: Evidence,
  intent: Intent,
  rule: Rule,
  extra: Partial<Record<VariableName, string>> = {},
): Promise<Filler> {
  const { object, cluster } = evidence;
  const coordinates = { ...(await coordinatesOf(evidence)), ...(extra.pool && { pool: extra.pool }) };
  const inTerraform = intent.changes.map(({ path, after }) => [
    terraformPath(object, path),
    JSON.stringify(after ?? null),
  ]);
  const resources = wantedResources(intent);
  const known: Record<string, unknown> = {
    fields: fieldsOr(intent.changes, 'the field'),
    replicas: numberAt(object, ...REPLICAS) || 1,
    resources,
    resourceOverrides: asOverrides(resources),
    patch: namedPatch(object, intent),
    change: intent.changes.length > 0 ? patchOf(object, intent.changes) : undefined,
    helmValues: chartValues(evidence, intent.changes)?.values,
    terraformFields: inTerraform.map(([name]) => name).join(', ') || undefined,
    terraformValues: inTerraform.map((setting) => setting.join(' = ')).join('\n') || undefined,
    context: cluster.context,
    namespaceOrEmpty: object.metadata.namespace ?? '',
    ...coordinates,
    ...extra,
  };

  function valueFor(name: string, rest: string): unknown {
    const [argument = '', fallback] = argumentsOf(rest);
    if (name === 'wanted') return valueAt(intent.wanted, parsePath(argument));
    if (name === 'flag') {
      const value = flagValue(intent.wanted, argument);
      return value === undefined || value === flagValue(object, argument) ? fallback : value;
    }
    return known[name] ?? identityValue(rule, object, name, argument);
  }

  function textFor(name: string, rest: string): string | undefined {
    const value = valueFor(name, rest);
    return typeof value === 'string' || value === undefined ? value : JSON.stringify(value);
  }

  const text = (template: string): string | undefined => fillPlaceholders(template, textFor);

  function command(template: string): string | undefined {
    const line = template.trim().replace(/(?<=^|[\s(])kubectl(?= (?!--context|patch --local))/g, '{{kubectl}}');
    return fillPlaceholders(line, (name, rest, offset) => {
      if (name === 'kubectl') return kubectl(cluster);
      const value = textFor(name, rest);
      if (name === 'var') return wordOr(value, rest.trim().toUpperCase());
      if (name === 'context') return wordOr(value, 'CONTEXT');
      const coordinate = COORDINATES.find((candidate) => candidate === name);
      if (coordinate) return coordinateWord(coordinates, coordinate);
      if (value === undefined) return undefined;
      const startsWord = /^\s?$/.test(line.charAt(offset - 1));
      return startsWord ? wordOr(value, name.toUpperCase()) : quote(value);
    });
  }

  function fillValues(value: unknown): unknown {
    if (typeof value === 'string') {
      const [[placeholder, name = '', rest = ''] = []] = value.matchAll(PLACEHOLDER);
      return placeholder === value ? valueFor(name, rest) : text(value);
    }
    if (Array.isArray(value)) return value.map(fillValues).filter((item) => item !== undefined);
    if (!isMap(value)) return value;
    const entries = Object.entries(value).map(([key, child]) => [key, fillValues(child)]);
    return Object.fromEntries(entries.filter(([, child]) => child !== undefined));
  }

  return { text, command, object: (template) => fillValues(template) as KubeObject };
}
