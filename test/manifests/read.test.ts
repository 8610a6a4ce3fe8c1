import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { lineOf } from '../../src/manifests/manifest.ts';
import { readManifests } from '../../src/manifests/read.ts';
import { UserError } from '../../src/util/errors.ts';

const clean = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
      - name: app
        image: app:1
        args:
        - --one
        - --two
      dnsPolicy: Default
`;
const container = { name: 'app', image: 'app:1', args: ['--one', '--two'] };
const web = {
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  metadata: { name: 'web' },
  spec: {
    selector: { matchLabels: { app: 'web' } },
    template: { metadata: { labels: { app: 'web' } }, spec: { containers: [container], dnsPolicy: 'Default' } },
  },
};
const json = JSON.stringify(web, null, 2);
const config = 'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: c\n';
const fallback = { apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' };
const indent = (text, by = '    ') => text.replace(/^(?=.)/gm, by);
const list = `apiVersion: v1\nitems:\n- ${indent(clean, '  ').trimStart()}kind: List\nmetadata: {}\n`;
const fence = '```';
const read = (text, about?) => readManifests(text, 'my.yaml', about);
const podSpec = (text) => read(text)[0].object.spec.template.spec;

describe('files as people have them', () => {
  it.each(
    Object.entries({
      clean,
      json,
      list,
      'a JSON array': `[${json}]`,
      'JSON under a comment': `# mine\n${json}`,
      'flow YAML': JSON.stringify(web).replace(/"(\w+)":/g, '$1: '),
      'items without kind': JSON.stringify({
        apiVersion: 'apps/v1',
        kind: 'DeploymentList',
        items: [{ metadata: web.metadata, spec: web.spec }],
      }),
      'CRLF and a byte-order mark': `\ufeff${clean.replaceAll('\n', '\r\n')}`,
      'empty documents and an end mark': `%YAML 1.1\n---\n# Source: a\n--- # b\n${clean}...\n---\n`,
      'anchors and merge keys': clean
        .replace('{app: web}', '&l {app: web}')
        .replace('labels: {app: web}', 'labels: {<<: *l}'),
      'a closing bracket under its key': clean.replace('{app: web}', '{\n      app: web\n    }'),
      'brackets that go on at the margin': clean.replace(/args:[\s\S]*--two/, 'args: [ # mine\n"--one",\n\t--two\n]'),
      'tabs near brackets': clean.replace(' {app: web}', '\t{app:\tweb}'),
      'fences in prose': `I ran: this\n${fence}sh\nkubectl apply -f x\n${fence}\nwith:\n${fence}yaml\n${clean}${fence}\nWhy: no idea`,
      'fences that touch the text': `${fence}${clean.trim()}${fence}`,
      'quotation marks as fences': `'''\n${clean}'''`,
      'a prompt': `$ kubectl get deploy web -o yaml\n${clean}$ `,
      'a long prompt': `me@host:~/x (project)$ kubectl get deploy -o yaml\n${list}`,
      'client warnings': `➜  ~ k get deploy\nW0102 10:00:00.1 1 gcp.go:1] old\nWarning: old: very\n${json}`,
      'a here-document': `cat <<EOF | kubectl apply -f -\n${clean}EOF\n`,
      'a table in another block': `${fence}\n${clean}${fence}\nthen\n${fence}\nNAME  READY\nweb   2/2\n${fence}`,
      'a table above and below': `NAME  READY\nweb   2/2\n${clean}NAME  READY\nweb   2/2\n`,
      "kubectl's reply": `$ cat x\n${clean}$ kubectl apply -f x\ndeployment.apps/web configured\n`,
      'a comment of dots': clean.replace('        - --two', '        # ...\n        - --two'),
      'an introduction': `Here is my file:\n\n${clean}`,
      'an indented paste': `$ cat x\n${indent(`---\n${clean}`)}`,
      'only the first line indented': `  ${clean}`,
      'all but the first line indented': indent(clean).trimStart(),
      'non-breaking spaces': clean.replace(/^ +/gm, (lead) => '\u00a0'.repeat(lead.length)),
      'a terminal frame': indent(clean, '│ ').replace(/(?<=.)$/gm, '  │'),
    }),
  )('reads %s', (_, text) => {
    expect(read(text)).toMatchObject([{ partial: false, notes: [] }]);
    expect(read(text)[0].object).toStrictEqual(web);
  });

  it.each([
    `${clean}---\n${json}`,
    list + list,
    `${json}\n${json}`,
    `${clean}...\n${clean}`,
    `${fence}\n${clean}${fence}\nand\n${fence}\n${json}\n${fence}`,
  ])('reads several objects (%#)', (text) =>
    expect(read(text).map(({ object, partial }) => [object, partial])).toEqual([
      [web, false],
      [web, false],
    ]),
  );

  it('takes an empty list for no objects', () => {
    expect(read('apiVersion: v1\nitems: []\nkind: List\n')).toEqual([]);
  });

  it.each(['apiVersion: extensions/v1beta1\n', 'apiVersion: apps/v1beta2\n', ''])(
    "puts today's version for %j",
    (line) => {
      const [manifest] = read(clean.replace('apiVersion: apps/v1\n', line));
      expect(manifest.object).toEqual(web);
      expect(manifest.notes).toEqual([expect.stringContaining('the server will refuse')]);
    },
  );

  it('never alters the text of a block or a quoted string', () => {
    const text = `...\n  ....\n# ...\n${fence}\n$ ls\n---\n\u00a0x\nName: {{ .Values.x }}\n${fence}\n`;
    const [manifest] = read(
      `${config}data:\n  a: |\n${indent(text)}  b: "one\n    ...\n    two"\n  c: '...'\n  d: so it goes\n    ...\n`,
    );
    expect(manifest.object.data).toEqual({ a: text, b: 'one ... two', c: '...', d: 'so it goes ...' });
    expect(manifest.partial).toBe(false);
  });

  it('indents only what goes on in quotes or brackets', () => {
    const text = `${config}data:\n  a: |\n    "[\t\n  b: "one\n  ...\n two"\n  c: it's [\tso\n  d: 'x\n\n  y'\n  e: |\n    z\n`;
    const [manifest] = read(text);
    expect(manifest.object.data).toEqual({ a: '"[\t\n', b: 'one ... two', c: "it's [\tso", d: 'x\ny', e: 'z\n' });
    expect([manifest.partial, lineOf(manifest, ['data', 'e'])]).toEqual([false, 15]);
  });

  it('says what a patch lacks, unless a gap accounts for it', () => {
    const notesOf = (text) =>
      readManifests(text, 'f', { apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' })[0].notes;
    expect(notesOf('spec:\n  replicas: 3\n')).toEqual([]);
    expect(notesOf('spec:\n  replicas: 3\n  ...\n')).toEqual(['Something is left out at line 3.']);
  });

  it('leaves a whole manifest alone beside a partial one', () => {
    const text = `${clean.replace('        - --two', '        # ...\n        - --two')}---\n${config}data:\n  ....\n`;
    expect(read(text)).toMatchObject([{ object: web, partial: false }, { partial: true }]);
  });

  it("takes arrows in ordinary text, and Kyverno's keys, for data", () => {
    const data = { a: 'x <= y', b: 'old -> new', c: '1 <--- quoted', '+(d)': 'e' };
    const text = `${config}data:\n  a: x <= y\n  b: old -> new # <--- here\n  c: "1 <--- quoted"\n  +(d): e`;
    expect(read(text)[0].object.data).toEqual(data);
  });

  it.each([
    ['', 'x\n'],
    ['\n', 'x\n'],
    ['\n\n', 'x\n\n'],
    ['\n\n---\n', 'x\n\n'],
  ])('keeps as many line breaks as kubectl does in a block that ends in %j', (end, value) => {
    expect(read(`${config}data:\n  a: |+\n    x${end}`)[0].object.data.a).toBe(value);
  });

  it('keeps `__proto__` as an ordinary key', () => {
    expect(JSON.stringify(read(`${config}data:\n  __proto__: {a: b}\n`)[0].object.data)).toBe(
      '{"__proto__":{"a":"b"}}',
    );
  });
});

describe('partial files', () => {
  it.each(['...', '....', '[…]', '<snip>', '# [snip]', '[...]'])('leaves out a key whose value is only %s', (mark) => {
    const text = clean.replace(/ {6}- name[\s\S]*--two/, `      ${mark}`);
    expect(podSpec(text)).toStrictEqual({ dnsPolicy: 'Default' });
    expect(read(text)[0].partial).toBe(true);
  });

  it.each(['        ...', '        - ...', '...'])('does not take a list cut by %j for a shorter one', (row) => {
    const text = clean.replace('        - --one', row);
    expect(podSpec(text).containers).toStrictEqual([{ name: 'app', image: 'app:1' }]);
    expect(read(text)[0].unjudged).toBe(true);
    expect(read(text)[0].notes[1]).toContain('The list on line 15 is not shown whole');
  });

  it('keeps a whole list that an elision only follows', () => {
    expect(podSpec(clean.replace('      dnsPolicy', '      ...\n      dnsPolicy')).containers).toEqual([container]);
  });

  it('drops an atomic list with a gap inside an entry', () => {
    expect(podSpec(`${clean}      tolerations:\n      - key: a\n        value: ...\n`)).not.toHaveProperty(
      'tolerations',
    );
  });

  it('leaves out elided values', () => {
    const text = clean.replace('  name: web', '  name: web\n  uid: ....\n  labels: {...}\n  finalizers: [a, ...]');
    expect(read(text)[0].object).toStrictEqual(web);
  });

  it('leaves the alias of a map whole when a gap cuts the map', () => {
    const text = `${config}x: &x\n  a:\n    ...\n  b: c\ny1: *x\n`;
    expect(read(text)[0].object).toMatchObject({ x: { b: 'c' }, y1: { a: null, b: 'c' } });
  });

  it('reads a gap in a list that a merge overrides', () => {
    expect(read(`${config}data:\n  a:\n  - b\n  ...\n  <<: {a: c}\n`)[0].object.data).toEqual({ a: 'c' });
  });

  it('marks only the item that has the gap', () => {
    const text = list.replace('kind: List', `- ${indent(`${config}data:\n  ...\n`, '  ').trimStart()}kind: List`);
    expect(read(text).map(({ partial }) => partial)).toEqual([false, true]);
  });

  it('reads JSON with a gap, and an object split over two blocks', () => {
    const split = `${fence}\n${clean.replace('\nspec:', `\n${fence}\nand then\n${fence}\nspec:`)}${fence}`;
    for (const text of [json.replace('"spec": {', '...\n"spec": {'), split]) {
      expect(read(text)).toMatchObject([{ object: web, partial: true }]);
    }
  });

  it('takes a workload without images for a patch', () => {
    expect(read(clean.replace('        image: app:1\n', ''))[0].partial).toBe(true);
  });

  it('gives a bare patch the object that was asked about, and keeps its removals', () => {
    expect(read('metadata:\n  labels: {a: null}\nspec:\n  replicas: 3', fallback)).toMatchObject([
      {
        partial: true,
        written: { kind: 'Deployment', metadata: { name: 'web', labels: { a: null } }, spec: { replicas: 3 } },
      },
    ]);
  });
});

describe('lines', () => {
  const args = ['spec', 'template', 'spec', 'containers', { name: 'app' }, 'args'];
  it.each([clean, json, list, `${config}---\n${json}`, `Look:\n${fence}\n${clean}${fence}`])(
    'finds a field or its parent (%#)',
    (text) => {
      const manifest = structuredClone(read(text).at(-1));
      const rows = text.split('\n');
      expect(rows[lineOf(manifest, args) - 1]).toContain('args');
      expect(rows[lineOf(manifest, ['spec', 'selector', 'absent', { name: 'x' }]) - 1]).toContain('selector');
    },
  );

  it('finds entries that are empty or blocks', () => {
    const [manifest] = read(`${config}list:\n-\n# note\n-\n- |\n  - text\n-\n- - a\n  -\n`);
    const lineAt = (...steps) => lineOf(manifest, ['list', ...steps.map((index) => ({ index }))]);
    expect([lineAt(0), lineAt(1), lineAt(2), lineAt(3), lineAt(4), lineAt(4, 1)]).toEqual([6, 8, 9, 11, 12, 13]);
  });
});

describe('refusals', () => {
  const bomb = (leaf) =>
    `${config}a0: &a0 ${leaf}\n${Array.from({ length: 12 }, (_, n) => `a${n + 1}: &a${n + 1} [${Array(9).fill(`*a${n}`)}]`).join('\n')}`;
  it.each(
    [
      ['', /holds no manifest/],
      ['# nothing\n---\n', /holds no manifest/],
      ['$ kubectl edit deploy web', /holds no manifest/],
      [json.replace('"Deployment",', '"Deployment"'), /line 4: the JSON is broken/],
      [json.replace('"web"', 'hunter2'), /line 5: the JSON is broken/],
      [json.slice(0, 70), /the JSON is broken/],
      [json.replace('"spec"', '"kind": "x",\n"spec"'), /line 7: `kind` is a duplicate/],
      [`${config}data:\n  a: b\n  a: hunter2`, /line 7: `a` is a duplicate of the key on line 6/],
      [clean.replace(/^ +/gm, ''), /line 4: the indentation seems to be lost/],
      [`${config}data:\na: b`, /line 6: the indentation/],
      [clean.replace('  template', 'template'), /line 8: the indentation/],
      [`${config}data:\n\ta: hunter2`, /line 6: .*tab/],
      [`${config}data:\n  a: "hunter2\\q"`, /line 6: .*backslash/],
      [`${config}data:\n  a: "hunter2\n  b: c\n  d: "e"`, /line 6: .*A quote/],
      [`${config}data:\n  a: [hunter2\n  b: c\n  d: [e]`, /line 6: .*bracket/],
      [`${config}data:\n  a: [\n  ]\n  b: @hunter2`, /line 8: .*reserved character/],
      [`${config}data:\n  a hunter2\n  b: c`, /line 6: .*colon is missing/],
      [`${config}data:\n  a: b\n  hunter2\n  c: d`, /line 7: .*colon is missing/],
      [`${config}data:\n  a: \x1b[1mhunter2`, /line 6: .*control character/],
      [`${config}data:\n  a: &x b: hunter2`, /line 6: this is not valid YAML/],
      [`${config}a:\n- "b" c: hunter2`, /line 6: this is not valid YAML/],
      [`${config}data:\n  a: b\n  <<: {c: d}\n  c: e\n  a: hunter2`, /line 9: `a` is a duplicate of the key on line 6/],
      [`${config}data:\n  a: *hunter2`, /line 6: .*alias/],
      ['$ kubectl describe deploy web\nName:   web\nLabels: a=b', /line 2: .*kubectl describe/],
      ['NAME   READY\nweb    1/1', /line 1: this is a table/],
      [clean.replace('name: web', 'name: {{ .Values.name }}'), /line 4: .*Helm template/],
      [`{{- if .Values.on }}\n${clean}{{- end }}`, /line 1: .*Helm template/],
      [clean.replace('app:1', '"{{ .Values.image }}"'), /Helm template/],
      ['resources:\n  limits: {cpu: 1}', /line 1: .*unclear where `resources` belongs/],
      ['spec:\n  replicas: 1', /has no `kind`/],
      ['[{"op": "add", "path": "/a"}]', /JSON patch/],
      [clean.replace('Deployment', 'deployment'), /line 2: .*Write `Deployment`/],
      [clean.replace('Deployment', 'Deployment.'), /line 2: `kind` must be one word/],
      ['hunter2', /not a Kubernetes object/],
      [`${config}  labels: [a]`, /line 5: `metadata.labels` must be a map/],
      [`${config}  labels: {a: yes}`, /line 5: .*`a` must be text/],
      [`${config}  ownerReferences: [a]`, /line 5: `metadata.ownerReferences`/],
      ['apiVersion: v1\nkind: Service', /no `metadata.name`/],
      [`${clean}+ minReadySeconds: 30`, /line 19: this is a diff/],
      [`${clean}      + hostname: hunter2`, /line 19: this is a diff/],
      [`${clean}      +hostname: hunter2`, /line 19: this is a diff/],
      [`${clean}-     hostname: hunter2`, /line 19: this is a diff/],
      [`${clean}> hostname: hunter2`, /line 19: this is a diff/],
      [`${config}data:\n- a: hunter2`, /line 6: this is a diff/],
      ...['<--- as it was', '<- mine', '← here', '-> app:2', '// hunter2', '(was app:0)'].map((note) => [
        clean.replace('app:1', `app:1   ${note}`),
        /line 14: .*ends? in a note/,
      ]),
      [`${clean}and this is what I see: hunter2`, /line 19: this line is not part of a manifest/],
      ...['example.com/owner: hunter2', 'spec:\n  containers: []', '    spec:\n      hostname: hunter2'].map(
        (block) => [
          `${fence}\n${config}${fence}\nand\n${fence}\n${block}\n${fence}`,
          block.startsWith(' ') ? /has no `kind`/ : /line 9: this is a fragment/,
        ],
      ),
      [bomb('x'), /limit of 500,000 values made by aliases/],
      [bomb('[]'), /values made by aliases/],
      [`${config}data:\n${'  <<: {a: b}\n'.repeat(10_000)}`, /5 `<<` keys in one map/],
      [`${config}a: &a [*a]`, /alias/],
      [`${config}a: ${'['.repeat(100_000)}`, /200 levels/],
      [`${config}a: ${'[a: '.repeat(150)}${']'.repeat(150)}`, /200 levels/],
      [`${config}a: [${'a,'.repeat(2_000_000)}]`, /line 5: .*2,000,000 colons, commas/],
      ['\n'.repeat(2_000_001), /2,000,000 lines/],
      ['{"a":'.repeat(100_000), /200 levels/],
      ['x'.repeat(65 * 1024 * 1024), /limit of 64 MB/],
    ].map(([text, message]) => ({ text, message })),
  )('says $message', ({ text, message }) => {
    expect(() => read(text)).toThrow(UserError);
    expect(() => read(text)).toThrow(message);
    expect(() => read(text)).not.toThrow(/hunter2/);
  });

  it('accepts a thousand honest aliases and a map of 20,000 keys', () => {
    const keys = Array.from({ length: 20_000 }, (_, n) => `  k${n}: ${n < 1000 ? '*v' : 'x'}`);
    expect(Object.keys(read(`${config}data:\n  first: &v x\n${keys.join('\n')}`)[0].object.data)).toHaveLength(20_001);
  });

  it('lets only a UserError escape, whatever the damage', () => {
    const pieces = [
      ...'\n\n :-[]{},"\'#|>?\t\u00a0',
      '...',
      '\n...\n',
      '\n---\n',
      fence,
      '&a ',
      '*a',
      '<<: ',
      '!!int ',
      'null',
      'items: ',
      '{{',
      '\nkind: ',
      '{toString: 1}',
    ];
    const edit = fc.tuple(fc.nat(), fc.nat(30), fc.constantFrom('', ...pieces));
    const property = fc.property(
      fc.constantFrom(clean, json, list),
      fc.array(edit, { maxLength: 5 }),
      fc.boolean(),
      (start, edits, bare) => {
        const text = edits.reduce((now, [at, cut, piece]) => {
          const index = at % (now.length + 1);
          return now.slice(0, index) + piece + now.slice(index + (cut > 15 ? 0 : cut));
        }, start);
        try {
          return read(text, bare ? fallback : undefined).every(
            ({ object, line }) => line >= 1 && typeof object.metadata.name === 'string',
          );
        } catch (error) {
          if (error instanceof UserError) return true;
          throw error;
        }
      },
    );
    fc.assert(property, { seed: 5, numRuns: 1000 });
  });
});
