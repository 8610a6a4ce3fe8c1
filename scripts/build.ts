import { chmod, writeFile } from 'node:fs/promises';
import { build, type Plugin } from 'rolldown';
import { BUILTIN_RULES, readRules } from '../src/knowledge/load.ts';
import { licenceNotices } from './licence-notices.ts';

/** Only the bot and the rarer paths load these, from node_modules. The other dependencies are bundled, to load faster. */
const EXTERNAL = ['better-sqlite3', 'google-auth-library', 'node-cron', 'pino', 'prom-client', 'tar', 'undici', 'zod'];

/** Imports that give way to a few words of code. */
const STUBS: [importer: RegExp, imported: RegExp, code: string][] = [
  // We never call client-node's loader, proxies or API classes.
  [
    /client-node.dist.config\.js$/,
    /^(?:js-yaml|node-fetch|socks-proxy-agent|hpagent|\.\/gen\/index\.js)$/,
    'module.exports = {};',
  ],
  // Nor Bolt's receiver for Express, or its OAuth. Together they would take 5 MB of the bot's memory.
  [/bolt.dist./, /^(?:express|@slack\/oauth)$/, 'module.exports = {};'],
  // yaml looks for a debugging switch in process.env at every token, which is an eighth of its time.
  [/yaml.dist.parse.parser\.js$/, /^process$/, 'exports.env = {};'],
];

const stubs: Plugin = {
  name: 'stubs',
  resolveId(id, importer = '') {
    const index = STUBS.findIndex(([from, imported]) => from.test(importer) && imported.test(id));
    return index < 0 ? null : `\0stub${index}`;
  },
  load: (id) => STUBS.find((_, index) => id === `\0stub${index}`)?.[2],
};

const RULES_FILE = 'rules.json';
const dir = process.argv[2] ?? 'dist';

const { output } = await build({
  input: {
    'addon-why': 'src/cli/main.ts',
    'read-worker': 'src/manifests/read-worker.ts',
    'mask-worker': 'src/redaction/mask-worker.ts',
    yaml: 'yaml',
  },
  platform: 'node',
  // A package's ES modules can be shaken out. jsonc-parser's other build cannot be bundled at all.
  resolve: { mainFields: ['module', 'main'] },
  external: EXTERNAL,
  transform: {
    target: 'node20.19',
    define: { 'globalThis.BUILT_RULES': JSON.stringify(RULES_FILE), 'globalThis.BUILT_YAML': '"./yaml.cjs"' },
  },
  plugins: [stubs],
  output: {
    dir,
    cleanDir: true,
    // Node starts CommonJS far sooner than ES modules. Each `import()` becomes a file, so a command compiles only its part.
    format: 'cjs',
    strict: true,
    entryFileNames: '[name].cjs',
    chunkFileNames: '[name]-[hash].cjs',
    dynamicImportInCjs: false,
    // Names stay, so that a stack trace can be read. A function that is inlined would be made anew at each call.
    minify: { mangle: false, compress: { keepNames: { function: true, class: true } } },
    minifyInternalExports: false,
    comments: false,
  },
});
// Examples serve only to check a rule.
const rules = (await readRules(BUILTIN_RULES)).map((rule) => ({ ...rule, examples: undefined }));
await writeFile(`${dir}/${RULES_FILE}`, JSON.stringify(rules));
await chmod(`${dir}/addon-why.cjs`, 0o755);
await writeFile(
  `${dir}/third-party-notices.txt`,
  licenceNotices(output.flatMap((file) => (file.type === 'chunk' ? file.moduleIds : []))),
);
