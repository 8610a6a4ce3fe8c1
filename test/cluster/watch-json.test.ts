import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { jsonOf, parseLazily } from '../../src/cluster/watch-json.ts';
import { pageParser } from '../../src/cluster/watch-page.ts';

const entry = (fieldsV1, more = {}) => ({ manager: 'm', fieldsType: 'FieldsV1', fieldsV1, ...more });
const owned = (managedFields, spec = {}) => ({ metadata: { name: 'a', managedFields }, spec });

const AWKWARD = ['a', '{"name":"a"}', '}}]', '},', '\\', '"', 'é😀', ',"fieldsType":"FieldsV1"'];
const KEYS = ['.', 'subresource', ...AWKWARD.map((name) => `f:${name}`)];
const { fieldSet } = fc.letrec((tie) => ({
  fieldSet: fc.oneof(
    { maxDepth: 3 },
    fc.constant({}),
    fc.dictionary(fc.constantFrom(...KEYS), tie('fieldSet'), { maxKeys: 3 }),
  ),
}));
const entries = fc.array(
  fc
    .tuple(fc.oneof(fieldSet, fieldSet, fc.jsonValue()), fc.constantFrom({}, { subresource: 'status' }, { other: {} }))
    .map(([fields, more]) => entry(fields, more)),
  { maxLength: 3 },
);
/** Its spec may hold copies of other objects, which begin as the items of a list do. */
const object = fc
  .tuple(entries, fc.array(entries, { maxLength: 2 }))
  .map(([own, copied]) => owned(own, { copies: copied.map((each) => owned(each)) }));

test('an object reads and is written just as plain JSON is', () => {
  fc.assert(
    fc.property(object, (given) => {
      const json = JSON.stringify(given);
      expect(jsonOf(parseLazily(json))).toBe(json);
      expect(structuredClone(parseLazily(json))).toEqual(JSON.parse(json));
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test('a field set is parsed only when it is read, and then once', () => {
  const json = JSON.stringify({ object: owned([entry({ 'f:spec': {} }), entry({}, { subresource: 'status' })]) });
  const parse = vi.spyOn(JSON, 'parse');
  onTestFinished(() => parse.mockRestore());
  const { object } = parseLazily(json, (event) => event.object);
  jsonOf(object);
  expect(parse.mock.calls.join()).not.toContain('f:spec');
  const [first] = object.metadata.managedFields;
  expect(first.fieldsV1).toEqual({ 'f:spec': {} });
  expect(first.fieldsV1).toBe(first.fieldsV1);
});

test.each(['', '[]', '{"metadata":', JSON.stringify(owned([entry({})])).slice(0, -1)])('%j is no map', (json) => {
  expect(parseLazily(json)).toBeUndefined();
});

test('a page gives the same items wherever it is cut', () => {
  fc.assert(
    fc.property(fc.array(object, { maxLength: 6 }), fc.integer({ min: 1, max: 3000 }), (items, size) => {
      const bytes = Buffer.from(JSON.stringify({ metadata: { resourceVersion: '1' }, items }));
      const page = pageParser();
      const found = [];
      for (let at = 0; at < bytes.length; at += size) found.push(...page.itemsIn(bytes.subarray(at, at + size)));
      expect(JSON.stringify(found)).toBe(JSON.stringify(items));
      expect(page.outline(true)).toMatchObject({ metadata: { resourceVersion: '1' } });
    }),
    { seed: 2 },
  );
});
