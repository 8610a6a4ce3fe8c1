import { readFileSync } from 'node:fs';
import { parseAllDocuments } from 'yaml';
import { loadRules } from '../../src/knowledge/load.ts';
import { gkeAddons } from '../lab/addons.ts';

export const rules = await loadRules();
export const GKE = { context: 'prod', gke: { project: 'shop-prod', location: 'europe-west1', cluster: 'prod' } };
export const ON_GKE = { rules, cluster: GKE };

export function moreAddons() {
  const text = readFileSync(new URL('fixtures/addons.yaml', import.meta.url), 'utf8');
  return parseAllDocuments(text).map((document) => document.toJS());
}

/** Every addon, with the named one first, since that is the one that `ask` asks about. */
export function around(kind: string, name: string) {
  const all = [...gkeAddons(), ...moreAddons()];
  const subject = all.find((object) => object.kind === kind && object.metadata.name === name);
  return [subject, ...all.filter((object) => object !== subject)];
}

export function resource(container: string, side: string, name: string) {
  return ['spec', 'template', 'spec', 'containers', { name: container }, 'resources', side, name];
}

export function node(name: string, providerID: string, labels = {}, spec = {}) {
  return { apiVersion: 'v1', kind: 'Node', metadata: { name, labels }, spec: { providerID, ...spec } };
}

export function titlesOf({ remedies }) {
  return remedies.map(({ title }) => title);
}
