import { chosenAt, isUnset } from './defaults.ts';
import { type Change, diff, diffAt, sameValue } from './diff.ts';
import { merge } from './merge.ts';
import { type KubeObject, refOf } from './object.ts';
import { mapAt, type Path } from './path.ts';
import { builtinSchema, type Schema, schemaAt } from './schema.ts';

/**
 * What the person's file asks for that the live object lacks. As a `patch`, whatever the file leaves out is no change;
 * as a `whole`, it is a removal. What the server fills in by itself is never a change.
 */
export function wantedChanges(live: KubeObject, mine: KubeObject, schema: Schema, mode: 'patch' | 'whole'): Change[] {
  const wanted = merge(mode === 'patch' ? live : undefined, mine, schema, 'intent') as KubeObject;
  return changesBeyondDefaults(live, wanted, schema);
}

/** The difference between a stored object and one that the server has yet to fill in. */
export function changesBeyondDefaults(live: KubeObject, wanted: KubeObject, schema: Schema): Change[] {
  const changes = diff(live, wanted, schema);
  const typed = { ...wanted, apiVersion: live.apiVersion, kind: live.kind };
  function differsBeyondDefaults(path: Path): boolean {
    const [before, after] = [chosenAt(live, path, schema), chosenAt(typed, path, schema, { keepAllocated: true })];
    return diffAt(before, after, path, schema).length > 0;
  }
  return changes.filter(({ path, before, after }) => {
    const name = path.at(-1);
    // The server makes a volume with no source an `emptyDir`.
    const hasNoSource = name === 'emptyDir' && Object.keys(mapAt(wanted, ...path.slice(0, -1))).join() === 'name';
    if (hasNoSource && sameValue(before, {}, undefined)) return false;
    const isOverwrite = before !== undefined && after !== undefined && typeof after !== 'object';
    // A `nodePort: 0` asks the server to choose, and so overwrites nothing.
    const isLeftToServer =
      !after &&
      builtinSchema(refOf(live)) &&
      typeof name === 'string' &&
      isUnset(after, name, schemaAt(schema, path.slice(0, -1)));
    return (isOverwrite && !isLeftToServer) || differsBeyondDefaults(path);
  });
}
