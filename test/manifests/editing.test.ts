import { expect, it } from 'vitest';
import { documentsIn, repeatsKey } from '../../src/manifests/editing/documents.ts';
import { rewrite } from '../../src/manifests/editing/rewrite.ts';

it.each([
  ['', []],
  ['# note\n', []],
  ['---\n---\na: 1\n', [null, { a: 1 }]],
  ['# note\n%YAML 1.1\n--- [a]\n...\nb: yes\n...\n# end\n', [['a'], { b: true }]],
  ['a: {{ .Values.a }}\n---\nb: 1\r\n', [undefined, { b: 1 }]],
])('counts the documents of %j', (text, documents) => expect(documentsIn(text)).toEqual(documents));

it('takes the last of a repeated key, and says so', () => {
  const [repeating, sound] = documentsIn('a: {b: 1, b: 2}\n---\na: {<<: {b: 1}, b: 2}\n');
  expect([repeating, repeatsKey(repeating), repeatsKey(sound)]).toEqual([{ a: { b: 2 } }, true, false]);
});

it('rewrites a file whose brackets go on at the margin', () => {
  expect(rewrite('a: [\nb]\nc: 1 # note\n', 0, { a: ['b'], c: 2 })).toBe('a: [\n b]\nc: 2 # note\n');
});
