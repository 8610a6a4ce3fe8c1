import type { Document, ParsedNode, Scalar, ScalarTag, YAMLMap, YAMLSeq } from 'yaml';
import { plainValue } from '../scalars.ts';
import { yamlLibrary } from '../yaml-library.ts';

type Node = ParsedNode | null;

const BARE_WORD: ScalarTag = { tag: '!bare', default: true, test: /^/, resolve: plainValue };

/** Each document's syntax tree, with its layout. Keys are read as Helm and kubectl do. JSON is YAML too. */
export function syntaxOf(text: string): Document.Parsed[] {
  return yamlLibrary().parseAllDocuments(text, {
    schema: 'failsafe',
    customTags: [BARE_WORD],
    merge: true,
    uniqueKeys: false,
    keepSourceTokens: true,
    prettyErrors: false,
    logLevel: 'error',
  }) as Document.Parsed[];
}

// The library's own tests, without loading it before they are used.
export const isScalar = (node: Node): node is Scalar.Parsed => yamlLibrary().isScalar(node);
export const isSeq = (node: Node): node is YAMLSeq.Parsed => yamlLibrary().isSeq(node);
export const isMapNode = (node: Node): node is YAMLMap.Parsed => yamlLibrary().isMap(node);
export const isCollection = (node: Node): node is YAMLMap.Parsed | YAMLSeq.Parsed => isSeq(node) || isMapNode(node);
