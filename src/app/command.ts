import { parseArgs } from 'node:util';
import type { Target } from '../evidence/context.ts';
import { CHECK_VIAS, type CheckVia } from '../kube/via.ts';
import { UserError } from '../util/errors.ts';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../util/time.ts';

export type Surface = 'terminal' | 'slack';

const OUTPUTS = ['text', 'json'] as const;
const ANSWER_OUTPUTS = [...OUTPUTS, 'manifest', 'patch', 'markdown', 'diff'] as const;
const RULE_ACTIONS = ['list', 'show', 'validate'] as const;
const SHELLS = ['bash', 'zsh'] as const;
type Output = (typeof OUTPUTS)[number];

export type Command =
  | {
      name: 'explain';
      target: Target;
      context?: string;
      from: string[];
      mine?: string;
      source?: string;
      chart?: string;
      deleted: boolean;
      output: (typeof ANSWER_OUTPUTS)[number];
      verbose: boolean;
    }
  | {
      name: 'check';
      /** Empty in Slack, which takes the manifest from a form. */
      files: string[];
      /** Left out: chosen for each object. */
      via?: CheckVia;
      ignore?: string;
      from: string[];
      strict: boolean;
      verbose: boolean;
      namespace?: string;
      context?: string;
      output: Output;
    }
  | { name: 'history'; target?: Target; namespace?: string; sinceMs?: number; context?: string; output: Output }
  | { name: 'triage'; sinceMs: number; namespace?: string; context?: string; output: Output }
  | { name: 'drift'; namespace?: string; context?: string; output: Output }
  | ({ name: 'digest'; sinceMs: number; post: boolean; context?: string; output: Output } & Pick<
      Values,
      'namespace' | 'accept' | 'reason' | 'by' | 'unaccept' | 'accepted'
    >)
  | { name: 'rules'; action: 'list' | 'show' | 'validate'; argument?: string }
  | { name: 'backup'; file: string }
  | { name: 'completion'; shell: (typeof SHELLS)[number] }
  | { name: 'serve' }
  | { name: 'doctor' }
  | { name: 'demo' }
  | { name: 'help' }
  | { name: 'version' };

export type CommandNamed<Name extends Command['name']> = Extract<Command, { name: Name }>;

const OPTIONS = {
  namespace: { type: 'string', short: 'n' },
  context: { type: 'string' },
  cluster: { type: 'string' },
  from: { type: 'string', multiple: true },
  mine: { type: 'string' },
  source: { type: 'string' },
  chart: { type: 'string' },
  filename: { type: 'string', short: 'f', multiple: true },
  output: { type: 'string', short: 'o' },
  via: { type: 'string' },
  ignore: { type: 'string' },
  since: { type: 'string' },
  deleted: { type: 'boolean' },
  strict: { type: 'boolean' },
  post: { type: 'boolean' },
  accept: { type: 'string' },
  reason: { type: 'string' },
  by: { type: 'string' },
  unaccept: { type: 'string' },
  accepted: { type: 'boolean' },
  verbose: { type: 'boolean', short: 'v' },
  help: { type: 'boolean', short: 'h' },
  version: { type: 'boolean' },
} as const;

type Flag = keyof typeof OPTIONS;
type Values = ReturnType<typeof parseArgs<{ options: typeof OPTIONS }>>['values'];

const FILE_FLAGS: Flag[] = ['from', 'mine', 'source', 'chart', 'filename', 'ignore'];
const CLUSTER_FLAGS: Flag[] = ['context', 'cluster', 'output'];
const TERMINAL_ONLY: string[] = ['serve', 'doctor', 'demo', 'backup', 'completion'];

/** The flags that each command takes. */
const FLAGS: Record<Command['name'], Flag[]> = {
  explain: [...CLUSTER_FLAGS, 'namespace', 'from', 'mine', 'source', 'chart', 'deleted', 'verbose'],
  check: [...CLUSTER_FLAGS, 'namespace', 'filename', 'via', 'ignore', 'from', 'strict', 'verbose'],
  history: [...CLUSTER_FLAGS, 'namespace', 'since'],
  triage: [...CLUSTER_FLAGS, 'namespace', 'since'],
  drift: [...CLUSTER_FLAGS, 'namespace'],
  digest: [...CLUSTER_FLAGS, 'namespace', 'since', 'post', 'accept', 'reason', 'by', 'unaccept', 'accepted'],
  rules: [],
  backup: [],
  completion: [],
  serve: [],
  doctor: [],
  demo: [],
  help: [],
  version: [],
};

/** The words that may follow. An empty list stands for free text. */
type Takes = readonly string[] | 'file';

/** Each command with its flags, for a shell's completion. */
export function grammar(): { name: string; takes?: Takes; flags: { spellings: string[]; takes?: Takes }[] }[] {
  const operands: Record<string, Takes> = { rules: RULE_ACTIONS, completion: SHELLS, backup: 'file' };
  return Object.entries(FLAGS).map(([name, flags]) => {
    const choices: Partial<Record<Flag, Takes>> = {
      via: CHECK_VIAS,
      output: name === 'explain' ? ANSWER_OUTPUTS : OUTPUTS,
    };
    const described = flags.map((flag) => {
      const option = OPTIONS[flag];
      const takes = FILE_FLAGS.includes(flag) ? 'file' : (choices[flag] ?? []);
      const spellings = [`--${flag}`, ...('short' in option ? [`-${option.short}`] : [])];
      return { spellings, takes: option.type === 'string' ? takes : undefined };
    });
    return { name, takes: operands[name], flags: described };
  });
}

export function isCommandName(word: string | undefined): word is Command['name'] {
  return word !== undefined && Object.hasOwn(FLAGS, word);
}

/** Whether the word after this one is its value. */
export function takesValue(word: string): boolean {
  return Object.entries(OPTIONS).some(
    ([flag, option]) =>
      option.type === 'string' && (word === `--${flag}` || ('short' in option && word === `-${option.short}`)),
  );
}

/** The one parser for the terminal and Slack. A mistake is a `UserError`. */
export function parseCommand(words: string[], surface: Surface): Command {
  const { values, positionals, flags } = readWords(words);
  if (values.help || words.length === 0) return { name: 'help' };
  if (values.version) return { name: 'version' };
  const [first, ...rest] = positionals;
  const name = isCommandName(first) ? first : 'explain';
  if (surface === 'slack' && TERMINAL_ONLY.includes(name)) {
    throw new UserError(`\`${name}\` runs only in a terminal. For an object of that name, say \`explain ${name}\`.`);
  }
  for (const { flag, typed } of flags) {
    if (surface === 'slack' && FILE_FLAGS.includes(flag)) {
      throw new UserError(`\`${typed}\` names a file, so it works only in a terminal. Leave it out here.`);
    }
    if (!FLAGS[name].includes(flag)) throw new UserError(`\`${name}\` does not take \`${typed}\`. Leave it out.`);
  }
  return build(name, isCommandName(first) ? rest : positionals, values, surface);
}

/** Splits words into flags and the rest, without deciding on a command. */
function readWords(words: string[]): {
  values: Values;
  positionals: string[];
  flags: { flag: Flag; typed: string }[];
} {
  // kubectl takes `-n=x`, where parseArgs would keep the `=`.
  const args = words.map((word) => word.replace(/^(-[nof])=(?=.)/, '$1'));
  const { tokens } = parseArgs({ args, options: OPTIONS, strict: false, tokens: true });
  const flags = tokens
    .filter((token) => token.kind === 'option')
    .map(({ name, rawName, value, inlineValue }) => {
      if (!Object.hasOwn(OPTIONS, name)) throw new UserError(`There is no flag \`${rawName}\`. \`help\` lists them.`);
      const flag = name as Flag;
      if (OPTIONS[flag].type === 'boolean') {
        if (value !== undefined) throw new UserError(`\`${rawName}\` takes no value. Write it alone.`);
      } else if (!value || (!inlineValue && /^-./s.test(value))) {
        throw new UserError(`\`${rawName}\` needs a value after it.`);
      }
      return { flag, typed: rawName };
    });
  return { ...parseArgs({ args, options: OPTIONS, allowPositionals: true }), flags };
}

function build(name: Command['name'], operands: string[], values: Values, surface: Surface): Command {
  const { namespace, from = [] } = values;
  const context = values.context ?? values.cluster;
  if (name === 'explain') {
    const { mine, source, chart, deleted = false, verbose = false } = values;
    const output = oneOf('-o', values.output, ANSWER_OUTPUTS);
    if (!source && (chart || output === 'diff')) {
      throw new UserError(
        `\`${chart ? '--chart' : '-o diff'}\` needs your checkout. In a terminal, add \`--source DIR\`.`,
      );
    }
    return {
      name,
      target: parseTarget(operands, namespace),
      context,
      from,
      mine,
      source,
      chart,
      deleted,
      output,
      verbose,
    };
  }
  const output = oneOf('-o', values.output, OUTPUTS);
  if (name === 'history') {
    const where = operands.length > 0 ? { target: parseTarget(operands, namespace) } : { namespace };
    return { name, ...where, sinceMs: values.since ? parseSince(values.since) : undefined, context, output };
  }
  if (name === 'help') return { name };
  if (name === 'rules') return parseRules(operands, surface);
  if (name === 'completion') {
    if (operands.length !== 1) throw new UserError('Name your shell, as in `addon-why completion bash` or `zsh`.');
    return { name, shell: oneOf('completion', operands[0], SHELLS) };
  }
  if (name === 'backup') {
    if (operands.length !== 1) throw new UserError('Name one file to write, as in `addon-why backup history.db`.');
    return { name, file: operands[0] as string };
  }
  // A shell turns `-f *.yaml` into one flag and several names.
  if (operands.length > 0 && !values.filename) {
    const hint = name === 'check' && surface === 'terminal' ? 'Put `-f` before the files.' : 'Leave it out.';
    throw new UserError(`\`${name}\` does not take \`${operands[0]}\`. ${hint}`);
  }
  if (name === 'check') {
    const { filename = [], ignore, strict = false, verbose = false } = values;
    const files = [...filename, ...operands];
    const via = values.via === undefined ? undefined : oneOf('--via', values.via, CHECK_VIAS);
    if (surface === 'terminal' && files.length === 0) {
      throw new UserError('Name the manifest to check, as in `addon-why check -f change.yaml`.');
    }
    return { name, files, via, ignore, from, strict, verbose, namespace, context, output };
  }
  if (name === 'drift') return { name, namespace, context, output };
  if (name === 'triage') return { name, sinceMs: parseSince(values.since ?? '1h'), namespace, context, output };
  if (name === 'digest') return { name, ...parseDigest(values, surface), namespace, context, output };
  return { name };
}

function parseDigest(values: Values, surface: Surface): Omit<CommandNamed<'digest'>, 'name' | 'output'> {
  const { since = '24h', post = false, accept, reason, by, unaccept, accepted } = values;
  if (surface === 'slack' && (accept || unaccept || reason || by))
    throw new UserError('Here, use the buttons under a digest to accept a finding or to take that back.');
  if ([post, accept, unaccept, accepted].filter(Boolean).length > 1)
    throw new UserError('Use only one of `--post`, `--accept`, `--unaccept` and `--accepted`.');
  if (accept ? !reason : reason || by) throw new UserError('Accept a finding with `--accept ID --reason TEXT`.');
  return { sinceMs: parseSince(since), post, accept, reason, by, unaccept, accepted };
}

/** The first choice is the default. */
function oneOf<const T extends string>(flag: string, value: string | undefined, choices: readonly T[]): T {
  const choice = value === undefined ? choices[0] : choices.find((each) => each === value);
  if (choice === undefined) throw new UserError(`\`${flag}\` takes one of ${choices.join(', ')}, not \`${value}\`.`);
  return choice;
}

/** `NAME`, `KIND/NAME`, `KIND NAME`, or `KIND NAMESPACE/NAME` as answers print it. */
function parseTarget(operands: string[], namespace: string | undefined): Target {
  const parts = operands.flatMap((operand) => operand.split('/'));
  const name = parts.at(-1);
  if (name === undefined || operands.length > 2 || parts.length > 3 || parts.some((part) => /^\.{0,2}$/.test(part))) {
    throw new UserError('Name one object, such as `kube-dns`, `deploy/kube-dns` or `deployment web -n shop`.');
  }
  if (parts.some((part) => part.length > 253)) throw new UserError('A name has at most 253 characters. Shorten it.');
  const written = parts.length === 3 ? parts[1] : undefined;
  if (written && namespace && written !== namespace) {
    throw new UserError(`Both \`${written}\` and \`${namespace}\` are given as the namespace. Name one.`);
  }
  return { kind: parts.length > 1 ? parts[0] : undefined, name, namespace: written ?? namespace };
}

function parseRules([verb, argument, ...extra]: string[], surface: Surface): Command {
  const action = oneOf('rules', verb, RULE_ACTIONS);
  if (action === 'validate' && surface === 'slack') {
    throw new UserError('`rules validate` reads files, so run it in a terminal.');
  }
  if (extra.length > 0 || (action === 'list' && argument) || (action === 'show' && !argument)) {
    throw new UserError('Use `rules`, `rules show ID` or `rules validate FOLDER`.');
  }
  return { name: 'rules', action, argument };
}

export const UNIT_MS: Record<string, number> = { s: 1000, m: MINUTE_MS, h: HOUR_MS, d: DAY_MS, w: 7 * DAY_MS };
const MAX_SINCE_MS = 3650 * DAY_MS;

function parseSince(text: string): number {
  const parts = /^(\d+[smhdw])+$/.test(text) ? [...text.matchAll(/(\d+)(\w)/g)] : [];
  const ms = parts.reduce((sum, [, count, unit]) => sum + Number(count) * (UNIT_MS[unit as string] as number), 0);
  if (ms <= 0 || ms > MAX_SINCE_MS) {
    throw new UserError(`\`--since\` takes a time up to ten years, such as 30m, 1h30m or 7d, not \`${text}\`.`);
  }
  return ms;
}
