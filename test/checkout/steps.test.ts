import { expect, test } from 'vitest';
import { stepsOf } from '../../src/checkout/steps.ts';

const hosts = (count, zone) => Array.from({ length: count }, (_, index) => `host-${index}.${zone}.example.com`);

test('a text changes a line at a time, and a new map a key at a time', () => {
  expect(stepsOf({ path: ['data', 'file'], before: 'a\nb\nc', after: 'x\nb\ny' })).toEqual(['x\nb\nc', 'x\nb\ny']);
  expect(stepsOf({ path: ['nodeSelector'], before: undefined, after: { a: '1', b: '2' } })).toEqual([
    { a: '1' },
    { a: '1', b: '2' },
  ]);
});

test('a large value that changes throughout is not copied for each line', () => {
  const [before, after] = [hosts(30_000, 'old'), hosts(30_000, 'new')];
  const path = ['data', 'hosts'];
  expect(stepsOf({ path, before: before.join('\n'), after: after.join('\n') })).toEqual([]);
  expect(stepsOf({ path, before, after })).toEqual([]);
  expect(stepsOf({ path, before: undefined, after: { ...after } })).toEqual([]);
});
