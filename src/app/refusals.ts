import { readFile } from 'node:fs/promises';
import { z } from 'zod';
import { packageFile } from '../util/package-files.ts';
import { code, listOf } from '../util/text.ts';

const refusalSchema = z.strictObject({
  title: z.string(),
  /** Any one of these phrases identifies it. */
  phrases: z.array(z.string()).min(1),
  meaning: z.string(),
  steps: z.array(z.string()).min(1),
  sources: z.array(z.url()).min(1),
});

/** An error by which a cluster turns a change away, where another would revert it. */
export type Refusal = Omit<z.infer<typeof refusalSchema>, 'phrases'> & {
  /** The object has other writers, so its own answer is worth having too. */
  isConflict?: boolean;
};

let known: z.infer<typeof refusalSchema>[] | undefined;

export async function refusalIn(text: string): Promise<Refusal | undefined> {
  known ??= z.array(refusalSchema).parse(JSON.parse(await readFile(packageFile('knowledge', 'refusals.json'), 'utf8')));
  // Terminals wrap long errors.
  const flat = text.replace(/\s+/g, ' ');
  return known.find(({ phrases }) => phrases.some((phrase) => flat.includes(phrase))) ?? conflictIn(flat);
}

/** The API server's own words, which kubectl, Helm and the GitOps tools all quote. */
function conflictIn(text: string): Refusal | undefined {
  const [, error = ''] = /Apply failed with \d+ conflicts?: (.*)/.exec(text) ?? [];
  const managers = new Set(Array.from(error.matchAll(/conflicts? with \\?"([^"\\]{1,128})/g), ([, name = '']) => name));
  if (managers.size === 0) return undefined;
  const paths = Array.from(error.matchAll(/[:-] \.([a-z][^\s,]{0,300})/gi), ([, path = '']) => path);
  const fields = listOf([...new Set(paths)].map(code), 5) || 'fields that you set';
  const owners = listOf([...managers].map(code));
  return {
    isConflict: true,
    title: `The apply was refused, because ${owners} ${managers.size > 1 ? 'own' : 'owns'} ${fields}.`,
    meaning: `Nothing was reverted: the change to this object was never stored. A server-side apply fails when it would change a field that another field manager has set.`,
    steps: [
      'See what the cluster has now, with `kubectl get KIND/NAME -o yaml --show-managed-fields`. It may be a hotfix that someone needs.',
      'To keep that value, write it in your manifest too. If a controller should set it, as an autoscaler sets `replicas`, take the field out of your manifest.',
      'To overwrite it, add `--force-conflicts`. A controller that owns the field may then write its own value again.',
    ],
    sources: ['https://kubernetes.io/docs/reference/using-api/server-side-apply/#conflicts'],
  };
}
