import { execFileSync } from 'node:child_process';
import { devNull, tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { readManifests } from '../../src/manifests/read.ts';
import { writeManifests, writeYaml } from '../../src/manifests/write.ts';
import { binFolder } from '../lab/binaries.ts';
import { describeLab } from '../lab/describe-lab.ts';

const thing = (spec) => ({ apiVersion: 'example.com/v1', kind: 'Thing', metadata: { name: 'a' }, spec });
const readSpec = (text) => readManifests(text, 'test')[0].object.spec;
const words =
  `yes Yes yEs NO y n On oFF ~ Null nULL 0644 0o644 0O17 089 0x1F 0X1f -0x1f +0x1f 1_000 _1 1_ 1__0 0b11 0B11 -0b11 0b-1
12:30 2026-01-01 2026-01-01T10:00:00Z 1e3 1E3 1.e3 .5 +.5 -.5 1. 1.0 1_0.5 ._5 .5_5 1e e3 . + 0x 1e999 +1 00 0_7 1.2.3 100m =
99999999999999999999 0xFFFFFFFFFFFFFFFFFF`.split(/\s/);
const pieces = [
  ...' \n\n\t\r\0\x1b\x7f\x85\u00a0\u2028\ufeff:#-?|>"\'\\{}[],&*!%@`$é😀a',
  '---',
  '...',
  '```',
  '<<',
  '<snip>',
  '.inf',
  'kind: a',
  ...words.slice(0, 12),
];
const awkward = fc.array(fc.constantFrom(...pieces), { maxLength: 7 }).map((parts) => parts.join(''));

it('writes blocks, and neither anchors nor folded lines', () => {
  const shared = { long: 'word '.repeat(40).trim(), text: 'a\nb\n' };
  const entry = `- long: ${shared.long}\n  text: |\n    a\n    b\n`;
  expect(writeYaml({ list: [shared, shared] })).toBe(`list:\n${entry}${entry}`);
});

it.each([
  [{ a: {}, b: [], c: undefined, d: [undefined, [1, 2]] }, 'a: {}\nb: []\nd:\n- null\n- - 1\n  - 2\n'],
  [
    ['say: "a"', "it's: a", '12e999', '--flag=a', 'a\n\n'],
    `- 'say: "a"'\n- "it's: a"\n- "12e999"\n- --flag=a\n- |+\n  a\n\n`,
  ],
  [{ '--- a': { '--- b': '--- c' } }, '"--- a":\n  --- b: --- c\n'],
  ['a\nb', '|-\n  a\n  b\n'],
])('lays out %j', (value, text) => expect(writeYaml(value)).toBe(text));

it('writes what the reader reads back unchanged', () => {
  const spec = fc.dictionary(awkward, fc.oneof(awkward, fc.array(awkward), fc.integer()), { noNullPrototype: true });
  const property = fc.property(spec, (value) => {
    const objects = [thing(value), thing(value)];
    expect(readManifests(writeManifests(objects), 'test').map(({ object }) => object)).toEqual(objects);
  });
  fc.assert(property, { seed: 7, numRuns: 500 });
});

describeLab('beside kubectl', () => {
  function kubectlSpec(input) {
    const args = ['label', '--local', '-f', '-', 'a=b', '-o', 'json'];
    const env = { KUBECONFIG: devNull, HOME: tmpdir() };
    return JSON.parse(execFileSync(join(binFolder, 'kubectl'), args, { input, env, encoding: 'utf8' })).spec;
  }

  it('reads scalars, keys and merges alike', () => {
    const scalars = [...words, '!!str 5', '!!binary aGk=', '!own bar', '!!int "3"']
      .map((word) => `  - ${word}\n`)
      .join('');
    const maps = '  - {on: 1, 0x10: 2}\n  - {a: 1, <<: [{a: 2, b: 2}, {a: 3, c: 3}], b: 4}\n';
    const text = writeYaml(thing('SPEC')).replace(' SPEC', `\n${scalars}${maps}`);
    expect(readSpec(text)).toEqual(kubectlSpec(text));
  });

  it('reads quotes and brackets that go on at any margin alike', () => {
    const gap = fc.constantFrom(' ', '\t', '\n', '\n ', '\n  ', '\n\n      ', ' # note\n  ');
    const shapes = fc.constantFrom('[_a,_"b_c"_]', "{_a: [_'b_c'_],_d: e_}", '"a_b\\\n c"', "'a_[b'");
    const value = fc
      .tuple(shapes, fc.infiniteStream(gap))
      .map(([shape, gaps]) => shape.replace(/_/g, () => gaps.next().value));
    const fields = fc.sample(value, { seed: 2, numRuns: 300 }).map((each) => `  - a: ${each}\n    b: |\n      "[\n`);
    const text = writeYaml(thing('SPEC')).replace(' SPEC', `\n${fields.join('').replace(/\n(?=[a-e[])/g, '\n ')}`);
    expect(readSpec(text)).toEqual(kubectlSpec(text));
  });

  it('writes every awkward string so that it survives, as a value and as a key', () => {
    const strings = [...words, ...pieces, 'k'.repeat(2000), ...fc.sample(awkward, { seed: 3, numRuns: 3000 })];
    const spec = strings.map((text) => [text, { [text]: text }]);
    expect(kubectlSpec(writeYaml(thing(spec)))).toEqual(spec);
  });
});
