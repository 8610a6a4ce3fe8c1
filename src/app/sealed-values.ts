import type { Config } from '../config/schema.ts';
import type { ClusterContext } from '../evidence/context.ts';
import { keySource, readSealKey, type SealKey } from '../history/seal-key.ts';
import type { Store } from '../history/store.ts';
import type { KubeObject, ObjectRef } from '../kube/object.ts';
import { maskAside } from '../redaction/aside.ts';
import { MASK } from '../redaction/credentials.ts';
import { textsIn } from '../redaction/texts.ts';
import { messageOf } from '../util/errors.ts';
import type { Log } from '../util/log.ts';

/** The recorder's key. Whatever goes wrong with it costs the masked values, and nothing else. */
export function keyForRecording(
  { store, config }: { store: Store; config: Config },
  env: NodeJS.ProcessEnv,
  log: Log,
): SealKey | undefined {
  try {
    if (!config.keepMaskedValues) return void store.sealed.erase();
    const key = readSealKey(env, { create: true });
    const values = store.sealed.count(key);
    if (values > 0) log.warn({ values, source: keySource(env) }, 'Some values were encrypted with another key');
    return key;
  } catch (error) {
    log.warn({ reason: messageOf(error) }, 'The masked values of hand edits will not be kept');
    return undefined;
  }
}

/** With `env`, the key is read and opens the values. Only a command that prints to a terminal may give it. */
export function sealedValues(store: Store, cluster: string, env?: NodeJS.ProcessEnv): ClusterContext['sealed'] {
  return (ref, masked) => {
    if (!store.sealed.find(cluster, ref, masked)) return {};
    if (!env) return { locked: 'Your value is stored encrypted. Only a terminal can show it.' };
    try {
      const { value } = store.sealed.find(cluster, ref, masked, readSealKey(env)) ?? {};
      return value === undefined ? unopened(`The key in ${keySource(env)} does not open it.`) : { value };
    } catch (error) {
      return unopened(messageOf(error));
    }
  };
}

function unopened(reason: string): { locked: string } {
  return {
    locked: `Your value is stored encrypted. ${reason} Ask where the bot runs, or name its key in ADDON_WHY_KEY_FILE.`,
  };
}

/** Puts back the text of the masks in an object's history. `locked` says why an encrypted one stays. */
export async function revealHistory<T>(
  recorded: T,
  ref: ObjectRef,
  clearObjects: [KubeObject, ...KubeObject[]],
  { masker, sealed }: ClusterContext,
): Promise<{ revealed: T; locked?: string }> {
  const masks = [...textsIn(recorded)].filter((text) => MASK.test(text));
  if (!masker || masks.length === 0) return { revealed: recorded };
  const found = masks.map((masked) => ({ masked, ...sealed?.(ref, masked) }));
  const unsealed = new Map(found.map(({ masked, value }) => [masked, value]));
  const revealed = await maskAside<T>(masker, clearObjects[0], 'reveal', recorded, clearObjects, {}, unsealed);
  return { revealed, locked: found.find(({ locked }) => locked)?.locked };
}
