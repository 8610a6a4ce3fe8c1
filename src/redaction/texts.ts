import { isMap } from '../kube/object.ts';

/** Each text in plain data. `read` gives what is to count as a field's value. */
export function textsIn(data: unknown, read = (value: unknown, _key: string): unknown => value): Set<string> {
  const texts = new Set<string>();
  function visit(value: unknown): void {
    if (typeof value === 'string') texts.add(value);
    else if (Array.isArray(value)) for (const item of value) visit(item);
    else if (isMap(value)) for (const key in value) visit(read(value[key], key));
  }
  visit(data);
  return texts;
}
