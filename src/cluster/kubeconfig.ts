import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { isMap, type JsonMap } from '../kube/object.ts';
import { listAt, mapAt, textAt } from '../kube/path.ts';
import { BrokenAlias, Problem } from '../manifests/problem.ts';
import { bodyOf } from '../manifests/rows.ts';
import { plainValue } from '../manifests/scalars.ts';
import { parseYaml } from '../manifests/yaml.ts';
import { codeOf, UserError } from '../util/errors.ts';

/** One cluster and how to log in to it. `cluster` and `user` are kubeconfig entries, with absolute paths. */
export interface Target {
  /** What messages call it. */
  name: string;
  context?: string;
  clusterName?: string;
  namespace?: string;
  server: URL;
  cluster: JsonMap;
  user: JsonMap;
}

const SECTIONS = ['context', 'cluster', 'user'] as const;
const PATH_KEYS = ['certificate-authority', 'client-certificate', 'client-key', 'tokenFile'];
const SERVICE_ACCOUNT = '/var/run/secrets/kubernetes.io/serviceaccount';

export interface Kubeconfig extends Record<(typeof SECTIONS)[number], Map<string, JsonMap>> {
  /** The files that were looked for, and whether any was there. */
  files: string[];
  found: boolean;
  current?: string;
  pod?: Target;
}

/** Merges as kubectl does: missing files are skipped, and the first file to set a name or the current context wins. */
export function readKubeconfig(env: NodeJS.ProcessEnv, serviceAccount = SERVICE_ACCOUNT): Kubeconfig {
  const named = env.KUBECONFIG?.split(delimiter).filter(Boolean) ?? [];
  const files = named.length > 0 ? named : [join(env.HOME ?? homedir(), '.kube', 'config')];
  const present = files.filter((file) => existsSync(file));
  const found = present.length > 0;
  const merged: Kubeconfig = { files, found, context: new Map(), cluster: new Map(), user: new Map() };
  for (const file of present) {
    const content = parseFile(file);
    merged.current ||= textAt(content, 'current-context');
    for (const section of SECTIONS) {
      for (const entry of listAt(content, `${section}s`)) {
        const name = textAt(entry, 'name');
        if (name && !merged[section].has(name))
          merged[section].set(name, withAbsolutePaths(mapAt(entry, section), file));
      }
    }
  }
  // A mistyped KUBECONFIG must not lead to the cluster that we happen to run in.
  if (found || named.length === 0) merged.pod = podTarget(env, serviceAccount);
  return merged;
}

export function readNamedFile(file: string, what: string): string {
  try {
    return readFileSync(file, 'utf8');
  } catch (error) {
    throw new UserError(`Cannot read ${what} ${file}: ${codeOf(error)}. Check the path and its permissions.`);
  }
}

/** A name such as 007 or `no` stays as written. */
function settingValue(text: string): unknown {
  return /^(?:|~|null|true|false)$/i.test(text) ? plainValue(text) : text;
}

function parseFile(file: string): JsonMap {
  const rows = bodyOf(readNamedFile(file, 'the kubeconfig')).split('\n');
  const options = { aliased: { values: 0 }, plainValue: settingValue, onRepeatedKey() {} };
  try {
    const content = parseYaml({ rows, firstLine: 1 }, options).value ?? {};
    if (isMap(content)) return content;
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    if (error instanceof BrokenAlias)
      throw new UserError(`${file}: the kubeconfig has a broken YAML alias. Quote any value that starts with *.`);
    throw new UserError(`${file}:${error.line}: the kubeconfig is not valid YAML. Mend that line.`);
  }
  throw new UserError(`${file} is not a kubeconfig. Point KUBECONFIG at the file that kubectl uses.`);
}

function withAbsolutePaths(entry: JsonMap, file: string): JsonMap {
  const absolute = { ...entry };
  for (const key of PATH_KEYS) {
    const path = textAt(entry, key);
    if (path) absolute[key] = resolve(dirname(file), path);
  }
  const command = textAt(entry, 'exec', 'command');
  if (command?.includes('/')) absolute.exec = { ...mapAt(entry, 'exec'), command: resolve(dirname(file), command) };
  return absolute;
}

function podTarget(env: NodeJS.ProcessEnv, folder: string): Target | undefined {
  const { KUBERNETES_SERVICE_HOST: host, KUBERNETES_SERVICE_PORT: port } = env;
  const tokenFile = join(folder, 'token');
  if (!host || !port || !existsSync(tokenFile)) return undefined;
  return {
    name: 'in-cluster',
    server: new URL(`https://${host.includes(':') ? `[${host}]` : host}:${port}`),
    cluster: { 'certificate-authority': join(folder, 'ca.crt') },
    user: { tokenFile },
  };
}

/** The named context; else the current one; else the Pod's service account. No address is ever guessed. */
export function findTarget(kubeconfig: Kubeconfig, context = kubeconfig.current): Target {
  if (!context && kubeconfig.pod) return kubeconfig.pod;
  if (!kubeconfig.found) {
    throw new UserError(
      `No kubeconfig was found at ${kubeconfig.files.join(' or ')}. Set KUBECONFIG, run \`gcloud container clusters get-credentials\`, or answer from files with --from.`,
    );
  }
  const entry = kubeconfig.context.get(context ?? '');
  if (!context || !entry) {
    const names = [...kubeconfig.context.keys()].map((name) => `\`${name}\``);
    const choice = names.length > 0 ? `Choose one of ${names.join(', ')}` : 'It has no contexts: add one';
    throw new UserError(`The kubeconfig has no ${context ? `context \`${context}\`` : 'current context'}. ${choice}.`);
  }

  function broken(problem: string): never {
    throw new UserError(`The kubeconfig's context \`${context}\` ${problem}. Mend it, or fetch the credentials again.`);
  }
  const [clusterName = '', userName] = [textAt(entry, 'cluster'), textAt(entry, 'user')];
  const cluster =
    kubeconfig.cluster.get(clusterName) ?? broken(`names a cluster, \`${clusterName}\`, that is not defined`);
  const user = userName
    ? (kubeconfig.user.get(userName) ?? broken(`names a user, \`${userName}\`, that is not defined`))
    : {};
  const server = textAt(cluster, 'server') ?? '';
  if (!/^https?:\/\//.test(server) || !URL.canParse(server)) broken('has no `server` of the form https://HOST');
  const namespace = textAt(entry, 'namespace') || undefined;
  return { name: context, context, clusterName, namespace, server: new URL(server), cluster, user };
}
