import { createRequire } from 'node:module';
import type * as Yaml from 'yaml';

declare global {
  /** Set by the build: its file of the `yaml` package. */
  var BUILT_YAML: string | undefined;
}

let library: typeof Yaml | undefined;

/** The `yaml` package keeps a text's layout and lexes broken text, but is slow. Most commands never load it. */
export function yamlLibrary(): typeof Yaml {
  library ??= createRequire(import.meta.url)(globalThis.BUILT_YAML ?? 'yaml') as typeof Yaml;
  return library;
}
