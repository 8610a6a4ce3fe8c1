// Writes the tables of built-in kinds and their schemas, from the lab's API server: npx tsx scripts/generate-schemas.ts
import { writeFileSync } from 'node:fs';
import { schemaFromOpenApi } from '../src/kube/openapi.ts';
import type { KindInfo } from '../src/kube/query.ts';
import type { Schema, SchemaRow } from '../src/kube/schema.ts';
import { startLab } from '../test/lab/lab.ts';

const lab = await startLab();

function get(path: string) {
  return lab.request('GET', path);
}

const kinds: KindInfo[] = [];
const rowOfKind: Record<string, number> = {};
/** Equal schemas share a row, which keeps the table small enough to load at every start. */
const rows = new Map<string, number>();

function rowOf({ fields, values, item, ...flags }: Schema): number {
  const row: SchemaRow = {
    ...flags,
    fields: fields && Object.fromEntries(Object.entries(fields).map(([name, field]) => [name, rowOf(field)])),
    values: values && rowOf(values),
    item: item && rowOf(item),
  };
  const text = JSON.stringify(row);
  if (!rows.has(text)) rows.set(text, rows.size);
  return rows.get(text) as number;
}

for (const { name: group, preferredVersion } of [
  { name: '', preferredVersion: { version: 'v1' } },
  ...(await get('/apis')).groups,
]) {
  const { version } = preferredVersion;
  const prefix = group ? `/apis/${group}/${version}` : `/api/${version}`;
  const document = await get(`/openapi/v3${prefix}`);
  for (const { name: plural, kind, namespaced, verbs, shortNames = [] } of (await get(prefix)).resources) {
    if (plural.includes('/') || !verbs.includes('list')) continue;
    const schema = schemaFromOpenApi(document, { group, version, kind });
    if (!schema) throw new Error(`The server has no schema for ${kind}`);
    kinds.push({ group, kind, version, plural, shortNames, namespaced });
    rowOfKind[`${group}/${kind}`] = rowOf(schema);
  }
}
await lab.stop();

writeFileSync('src/kube/kinds.generated.json', `[\n${kinds.map((kind) => JSON.stringify(kind)).join(',\n')}\n]\n`);
writeFileSync(
  'src/kube/schemas.generated.json',
  `{"kinds":${JSON.stringify(rowOfKind)},\n"rows":[\n${[...rows.keys()].join(',\n')}\n]}\n`,
);
