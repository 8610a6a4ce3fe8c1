import { UserError } from '../util/errors.ts';
import { atOnce, mapInSteps, type Steps } from '../util/pause.ts';
import { documentsOf, objectsIn, splitListItems } from './documents.ts';
import { identify } from './identify.ts';
import { looksLikeJson, parseJson } from './json.ts';
import { checkLineCount, checkSize } from './limits.ts';
import type { Fallback, Manifest } from './manifest.ts';
import { takeElisions } from './paste/elisions.ts';
import { readWithGaps } from './paste/gaps.ts';
import { refuseMarks, refuseMistakes, TABLE_HEAD } from './paste/mistakes.ts';
import { tidyDocuments } from './paste/tidy.ts';
import { GET_YAML, Problem } from './problem.ts';
import { bodyOf, type LineRange } from './rows.ts';
import { GAP, isElision, plainValue } from './scalars.ts';
import { parseYaml } from './yaml.ts';

/** Helm puts this above each document that it renders. */
const HELM_SOURCE = /^# Source: \S+\/templates\//m;
/** Most scalars are like this, and so are neither marked nor an elision. */
const ONE_WORD = /^\w[\w./:=-]*$/;

function* readBody(body: string, file: string, fallback?: Fallback): Steps<Manifest[]> {
  const aliased = { values: 0 };

  function read(source: LineRange, { isPaste }: { isPaste: boolean }): Manifest[] {
    const document = takeElisions(source, isPaste);
    // JSON with parts left out has stray commas, which YAML forgives.
    const isJson = document.gaps.size === 0 && looksLikeJson(document);
    if (!isJson) refuseMistakes(document);
    function unquoted(text: string, line: number, isKey: boolean): unknown {
      if (ONE_WORD.test(text)) return plainValue(text);
      refuseMarks(text, line, isKey);
      if (!isElision(text)) return plainValue(text);
      document.gaps.set(line, -1);
      return GAP;
    }
    const values = isJson ? parseJson(document) : [parseYaml(document, { aliased, plainValue: unquoted })];
    if (document.gaps.size > 0) return values.flatMap((value) => readWithGaps(value, document, file, fallback));
    return values.flatMap((value) => objectsIn(value)).map((object) => identify(object, file, fallback));
  }

  function readIfWhole(document: LineRange): Manifest[] | undefined {
    try {
      const manifests = read(document, { isPaste: false });
      return manifests.some(({ partial }) => partial) ? undefined : manifests;
    } catch (error) {
      if (error instanceof Problem) return undefined;
      throw error;
    }
  }

  const whole = yield* mapInSteps(documentsOf(body), readIfWhole);
  if (whole.length > 0 && whole.every((manifests) => manifests !== undefined)) return whole.flat();

  const all = { rows: body.split('\n'), firstLine: 1 };
  const tidied = tidyDocuments(all).flatMap(splitListItems);
  if (tidied.length === 0) {
    refuseMistakes({ ...all, rows: all.rows.map((row) => (TABLE_HEAD.test(row) ? row : '')) });
    throw new UserError(`${file} holds no manifest. Use a manifest, or the output of ${GET_YAML}.`);
  }
  // A whole manifest stays as it is, even beside one that is not.
  const idOf = ({ firstLine, rows }: LineRange): string => `${firstLine} ${rows.join('\n')}`;
  const known = new Map(Array.from(documentsOf(body), (document, index) => [idOf(document), whole[index]]));
  return tidied.flatMap((document) => known.get(idOf(document)) ?? read(document, { isPaste: true }));
}

/** The objects in a file or paste. `fallback` names the object that a bare patch is about. */
export function* manifestsIn(text: string, file: string, fallback?: Fallback): Steps<Manifest[]> {
  checkSize(text.length, file);
  try {
    const body = bodyOf(text);
    checkLineCount(body);
    const manifests = yield* readBody(body, file, fallback);
    return HELM_SOURCE.test(body) ? manifests.map((each) => ({ ...each, isRendered: true })) : manifests;
  } catch (error) {
    throw error instanceof Problem ? new UserError(`${file}, line ${error.line}: ${error.message}`) : error;
  }
}

export function readManifests(text: string, file: string, fallback?: Fallback): Manifest[] {
  return atOnce(manifestsIn(text, file, fallback));
}
