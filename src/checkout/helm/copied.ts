import type { Change } from '../../kube/diff.ts';
import { isMap } from '../../kube/object.ts';
import { type Path, stepText, valueAt, withValue } from '../../kube/path.ts';
import { get } from '../../manifests/editing/documents.ts';
import { type Candidate, isScalar, named, type Search, typed, within } from '../../remedy/values/search.ts';
import { wordsOf } from '../../remedy/values/words.ts';

/** Values that a template may copy into the object, at the field or at any level above it. */
export function copied(search: Search, object: unknown, { path, after }: Change): Candidate[] {
  return path.flatMap((step, depth) => {
    if (typeof step !== 'string') return [];
    const rest = path.slice(depth + 1);
    const [entry, ...inEntry] = rest;
    const rendered = valueAt(object, path.slice(0, depth + 1));
    const sharesContent = (value: unknown): boolean =>
      isMap(value) &&
      Object.entries(value).some(
        ([key, each]) => each !== '' && isScalar(each) && String(get(rendered, [key])) === String(each),
      );
    const holders = new Set([
      ...named(search, wordsOf(step)),
      ...search.known.filter(({ value }) => sharesContent(value)),
    ]);
    return [...holders].flatMap(({ address, value: held }): Candidate[] => {
      const isExact = address.at(-1) === step;
      const isNamed = wordsOf(...address.slice(-1)).some((word) => wordsOf(step).includes(word));
      const score = search.likeness(address) + (isExact ? 2 : 0) + (sharesContent(held) ? 2 : isNamed ? 0 : -2);
      if (entry === undefined) {
        const fits =
          held === undefined ||
          held === null ||
          held === '' ||
          after === undefined ||
          isScalar(held) === isScalar(after);
        return fits && !(isMap(held) && Array.isArray(after)) ? [{ address, value: typed(after, held), score }] : [];
      }
      if (typeof held === 'boolean' || typeof held === 'number') return [];
      const below = (keys: Path, value: unknown): Candidate[] =>
        keys.every((key) => typeof key === 'string') && typeof held !== 'string'
          ? [{ address: [...address, ...(keys as string[])], value, score }]
          : [{ address, value: within(held, (content) => withValue(content, keys, value)), score }];
      if (typeof entry === 'string') return Array.isArray(held) ? [] : below(rest, typed(after, valueAt(held, rest)));
      // Charts often take a list of named entries as a map, and an env variable as just its value.
      const name = stepText(entry);
      const { name: _, ...fields } = isMap(after) ? after : {};
      const whole = inEntry.length > 0 || after === undefined;
      const short = whole ? (inEntry.length <= 1 ? [after] : []) : 'value' in fields ? [fields.value] : [];
      const asMap = [
        ...short.flatMap((value) => below([name], value)),
        ...below([name, ...inEntry], whole ? after : fields),
      ];
      return [
        ...(isMap(held) ? [] : below(rest, after)),
        ...(Array.isArray(held) || typeof held === 'string' ? [] : asMap),
      ];
    });
  });
}
