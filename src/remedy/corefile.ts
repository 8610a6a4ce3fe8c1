import type { Change } from '../kube/diff.ts';

/** A directive or a server block of a CoreDNS Corefile: one line, with all lines up to its closing brace. */
export type Statement = string[];

/** `undefined` when the braces do not balance. */
export function statementsOf(lines: string[]): Statement[] | undefined {
  const statements: Statement[] = [];
  let depth = 0;
  for (const line of lines) {
    const bare = wordsOf(line);
    if (bare.length === 0) continue;
    if (depth === 0) statements.push([]);
    statements.at(-1)?.push(line);
    depth += bare.filter((word) => word === '{').length - bare.filter((word) => word === '}').length;
    if (depth < 0) return undefined;
  }
  return depth === 0 ? statements : undefined;
}

export function wordsOf(line = ''): string[] {
  return line.replace(/(^|\s)#.*/, '').match(/\S+/g) ?? [];
}

function keyOf(statement: Statement): string {
  return statement.flatMap((line) => wordsOf(line)).join(' ');
}

/** `undefined` when something was changed or removed as well, which an import cannot do. */
export function additions(before: Statement[], after: Statement[]): Statement[] | undefined {
  const [had, has] = [new Set(before.map(keyOf)), new Set(after.map(keyOf))];
  return [...had].every((key) => has.has(key)) ? after.filter((statement) => !had.has(keyOf(statement))) : undefined;
}

export function zonesOf([header]: Statement): string[] {
  return wordsOf(header)
    .filter((word) => word !== '{')
    .map((zone) => zone.replace(/^dns:\/\/|\.?(:53)?$/g, ''));
}

export function blocksIn(text: unknown): Statement[] {
  return statementsOf(String(text ?? '').split('\n')) ?? [];
}

function directivesOf(block: Statement): Statement[] {
  return statementsOf(block.slice(1, -1)) ?? [];
}

function pluginOf([line, ...body]: Statement): object {
  const [name, ...words] = wordsOf(line).filter((word) => word !== '{');
  // RKE2's chart writes the cluster's domain itself.
  const parameters = words.slice(name === 'kubernetes' ? 1 : 0).join(' ');
  const configBlock = body
    .slice(0, -1)
    .map((each) => each.trim())
    .join('\n');
  return { name, ...(parameters && { parameters }), ...(configBlock && { configBlock }) };
}

/** A Corefile as the `servers` of the CoreDNS chart. `undefined` unless it is all plain server blocks on port 53. */
export function serversOf(text: unknown): object[] | undefined {
  const blocks = blocksIn(text);
  const isPlain = (block: Statement): boolean =>
    block.length > 2 && zonesOf(block).every((zone) => /^[\w.-]*$/.test(zone));
  // What shares a line with a brace would be lost.
  const isOneToALine = blocks.flat().every((line) =>
    /^([^{}]*|[^{}]* \{|\})$/.test(
      wordsOf(line)
        .join(' ')
        .replace(/\{\S{1,200}?\}|\{\{.{0,200}?\}\}/g, ''),
    ),
  );
  if (blocks.length === 0 || !blocks.every(isPlain) || !isOneToALine) return undefined;
  return blocks.map((block) => ({
    zones: zonesOf(block).map((zone) => ({ zone: zone || '.', use_tcp: true })),
    port: 53,
    plugins: directivesOf(block).map(pluginOf),
  }));
}

/** What people copy into a block that only forwards. */
const BESIDE_FORWARD = ['forward', 'errors', 'cache', 'reload', 'loop', 'loadbalance', 'bind', 'prometheus'];

/** The addresses that a block forwards everything to. */
function upstreamsOf(block: Statement): string[] | undefined {
  const [line, ...others] = block.map((each) => wordsOf(each)).filter(([name]) => name === 'forward');
  const addresses = line?.slice(2).filter((word) => word !== '{') ?? [];
  const isPlain = line?.[1] === '.' && others.length === 0 && addresses.every((word) => /^[\da-f.:]+$/.test(word));
  return isPlain && addresses.length > 0 ? addresses : undefined;
}

/** A change to a Corefile as `stubDomains` and `upstreamNameservers`. `undefined` when it does anything else. */
export function forwardingOf({ before, after }: Change): Change[] | undefined {
  const [old = [], now = []] = [before, after].map(blocksIn);
  const isRoot = (block: Statement): boolean => zonesOf(block).includes('');
  const blanked = (block: Statement): Statement =>
    isRoot(block) ? block.map((line) => line.replace(/^\s*forward \. [^{]*/, 'forward ')) : block;
  const added = additions(old.map(blanked), now.map(blanked));
  const onlyForwards = (block: Statement): boolean =>
    !isRoot(block) && directivesOf(block).every(([line]) => BESIDE_FORWARD.includes(wordsOf(line)[0] ?? ''));
  if (!added?.every(onlyForwards)) return undefined;
  const had = new Set(old.map(keyOf));
  const roots = now.filter((block) => isRoot(block) && !had.has(keyOf(block)));
  const settings = [
    ...added.flatMap((block) => zonesOf(block).map((zone) => ({ path: ['stubDomains', zone], block }))),
    ...roots.map((block) => ({ path: ['upstreamNameservers'], block })),
  ].map(({ path, block }) => ({ path, before: undefined, after: upstreamsOf(block) }));
  return settings.every((setting) => setting.after) ? settings : undefined;
}
