import { isMap, type JsonMap, type Metadata } from '../kube/object.ts';
import { type Lines, linesAt, startOf } from './lines.ts';
import { fieldName, Problem, unrenderedTemplate } from './problem.ts';

const TEXT_FIELDS = ['name', 'generateName', 'namespace', 'uid', 'resourceVersion', 'creationTimestamp'];
const ENTRY_FIELDS = {
  ownerReferences: { required: ['apiVersion', 'kind', 'name'], optional: ['uid'] },
  managedFields: { required: [], optional: ['manager', 'operation', 'subresource', 'apiVersion', 'time'] },
};
const TYPED_FIELDS = [...TEXT_FIELDS, ...Object.keys(ENTRY_FIELDS), 'labels', 'annotations'];

export function checkText(map: JsonMap, key: string, lines: Lines): void {
  const value = map[key];
  if (value === undefined || value === null || typeof value === 'string') return;
  const advice =
    typeof value === 'object'
      ? 'Check the indentation, or put it in quotes.'
      : 'Put it in quotes, as kubectl needs too.';
  throw new Problem(startOf(linesAt(lines, key)), `the value of ${fieldName(key)} must be text. ${advice}`);
}

function checkTextMap(value: unknown, name: string, lines: Lines): void {
  if (value === undefined) return;
  if (!isMap(value)) {
    throw new Problem(
      startOf(lines),
      `\`metadata.${name}\` must be a map. Write each as \`key: value\`, with no dash.`,
    );
  }
  for (const key of Object.keys(value)) checkText(value, key, lines);
}

function checkEntries(value: unknown, name: keyof typeof ENTRY_FIELDS, lines: Lines): void {
  if (value === undefined) return;
  const { required, optional } = ENTRY_FIELDS[name];
  const isSound = (entry: unknown): boolean =>
    isMap(entry) &&
    required.every((key) => typeof entry[key] === 'string') &&
    optional.every((key) => entry[key] === undefined || typeof entry[key] === 'string') &&
    (entry.fieldsV1 === undefined || isMap(entry.fieldsV1));
  const broken = Array.isArray(value) ? value.findIndex((entry) => !isSound(entry)) : 0;
  if (broken < 0) return;
  throw new Problem(
    startOf(linesAt(lines, broken)),
    `\`metadata.${name}\` is not a list of entries as the server writes them. Copy it again, or remove it.`,
  );
}

function withoutNulls<T>(map: Record<string, T>): Record<string, T> {
  return Object.fromEntries(Object.entries(map).filter(([, value]) => value !== null));
}

/** Checks every field that `Metadata` gives a type. The name may still be missing. */
export function checkedMetadata(value: unknown, lines: Lines): Partial<Metadata> {
  if (value === undefined || value === null) return {};
  if (!isMap(value)) throw new Problem(startOf(lines), '`metadata` must be a map, with `name` indented under it.');
  // Templates leave these empty without meaning anything by it. Any other null asks for a removal.
  const metadata = Object.fromEntries(
    Object.entries(value).filter(([key, field]) => field !== null || !TYPED_FIELDS.includes(key)),
  );
  for (const key of TEXT_FIELDS) {
    checkText(metadata, key, lines);
    if (String(metadata[key]).includes('{{')) throw unrenderedTemplate(startOf(linesAt(lines, key)));
  }
  if (metadata.namespace === '') delete metadata.namespace;
  for (const name of ['labels', 'annotations']) checkTextMap(metadata[name], name, linesAt(lines, name));
  for (const name of ['ownerReferences', 'managedFields'] as const)
    checkEntries(metadata[name], name, linesAt(lines, name));
  return metadata;
}

export function withoutNullEntries(metadata: Metadata): Metadata {
  const { labels, annotations } = metadata;
  return {
    ...metadata,
    ...(labels && { labels: withoutNulls(labels) }),
    ...(annotations && { annotations: withoutNulls(annotations) }),
  };
}
