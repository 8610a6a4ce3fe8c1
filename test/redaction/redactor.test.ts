// Nothing here is a result that the product has today: a remedy or a key that is added later must be safe as it is.
import { execFileSync } from 'node:child_process';
import { setImmediate } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { stringify } from 'yaml';
import { createMasker } from '../../src/redaction/mask.ts';
import { createRedactor } from '../../src/redaction/redactor.ts';
import { withoutMaskedFixes } from '../../src/redaction/result.ts';
import { packageFile } from '../../src/util/package-files.ts';
import { configMap, deployment } from '../history/helpers.ts';
import { args, env, fluentBit, leaksIn, ownWorkload, probePath } from './planted.ts';

const ELSEWHERE = 'addon-why deployment/web --verbose';
const web = ownWorkload({ name: 'web', namespace: 'shop' });

function redact(result, ...objects) {
  const redactor = createRedactor();
  redactor.judged(web);
  redactor.read([configMap('logs', { file: fluentBit }), ...objects]);
  return redactor.result(result, ELSEWHERE);
}

const shellWord = (text) => `'${text.replaceAll("'", `'\\''`)}'`;
const FORMS = {
  plain: (text) => text,
  code: (text) => `It was \`${text}\` before.`,
  json: (text) => JSON.stringify({ a: JSON.stringify({ b: text }) }),
  shell: (text) => `run ${shellWord(JSON.stringify([text]))}`,
  yaml: (text) => stringify({ deep: { a: text } }, { lineWidth: 20, minContentWidth: 0 }),
};
const TEXTS = [...env.map(({ value }) => value), ...args.filter((arg) => arg !== '--requirepass'), probePath];

describe.each(Object.entries(FORMS))('hidden text in %s form', (_, form) => {
  it.each([...TEXTS, fluentBit, 'apikey        silverbadger', 'plainmeadow'])('%j is found', async (text) => {
    expect(leaksIn(form(text))).not.toEqual([]);
    expect(leaksIn(await redact({ tomorrow: [{ anything: form(text) }] }))).toEqual([]);
    const remedy = { title: 'Fix', manifest: form(text), steps: [{ text: 'Apply it.' }], undo: [{ text: 'Undo it.' }] };
    expect(await redact(remedy)).toEqual({
      title: 'Fix',
      manifest: null,
      steps: [{ text: expect.stringContaining('terminal'), command: ELSEWHERE }],
      undo: [],
    });
  });
});

it('finds one word of an argument or of a file', async () => {
  expect(await redact({ note: 'Log in with amberkettle or purpleanvil.' })).toEqual({
    note: 'Log in with <masked> or <masked>.',
  });
});

it('keeps a fix whose last step alone needs hidden text', async () => {
  const steps = [{ command: 'first' }, { text: 'Again.', command: 'set WORD=plainmeadow' }];
  expect((await redact({ steps })).steps).toEqual([
    steps[0],
    { text: expect.stringMatching(/^Again/), command: ELSEWHERE },
  ]);
  expect((await redact({ steps: steps.toReversed() })).steps).toHaveLength(1);
});

it('leaves names and its own words alone when a value happens to repeat them', async () => {
  const values = { APP: 'web', NS: 'shop', ENV: 'test', TOOL: 'helm', MODE: 'apply', FORMAT: 'json', PASSWORD: 'db' };
  const password = { name: 'POSTGRES_PASSWORD', value: 'postgres' };
  const postgres = deployment('postgres', {
    env: [password, ...Object.entries(values).map(([name, value]) => ({ name, value }))],
  });
  const result = {
    cause: { id: 'helm', summary: 'You apply a test to Deployment `shop/web` and `postgres`.' },
    steps: [{ command: `kubectl patch deploy/web -n shop --type=json -p '[{"op":"test","value":3}]'` }],
  };
  expect(await redact(result, postgres)).toEqual(result);
  expect(await redact({ manifest: stringify([password]) }, postgres)).toEqual({ manifest: null });
});

it("does not take an Event's message as leave to show what it quotes", async () => {
  const event = { apiVersion: 'v1', kind: 'Event', metadata: { name: 'a' }, message: `Get "http://web${probePath}"` };
  expect(leaksIn(await redact({ evidence: [event.message] }, event))).toEqual([]);
});

it('gives a terminal no patch or command that holds a mask from history', () => {
  const patch = [{ op: 'add', path: '/data/a', value: '<masked:0a1b2c3d>' }];
  const result = {
    putBack: { command: `kubectl patch -p '${JSON.stringify(patch)}'`, patch },
    fields: [{ yours: { command: [patch[0].value] } }],
  };
  expect(withoutMaskedFixes(result, ELSEWHERE)).toEqual({ ...result, putBack: { command: ELSEWHERE, patch: null } });
});

it('is the only folder that calls anything redacted', () => {
  const files = execFileSync('grep', ['-rlE', 'as Redacted\\b', 'src'], { cwd: packageFile(), encoding: 'utf8' });
  expect(files.split('\n').filter((file) => file && !file.startsWith('src/redaction/'))).toEqual([]);
});

describe('a large text', () => {
  const lines = Array.from({ length: 6000 }, (_, index) => `route ${index} uses Zq8vXw${index}k`);
  const own = configMap('routes', { routes: lines.join('\n') });
  const addon = { ...own, metadata: { ...own.metadata, namespace: 'open' } };
  const said = { text: 'It has Zq8vXw0k, Zq8vXw1500k and Zq8vXw5999k.' };
  const expected = { text: 'It has <masked>, <masked> and <masked>.' };

  it('is hidden in every part, also from a line of the log that comes during a pause', async () => {
    const redactor = createRedactor();
    redactor.judged(own);
    const waiting = redactor.result(said);
    await setImmediate();
    expect(redactor.resultNow(said)).toEqual(expected);
    expect(await waiting).toEqual(expected);
  });

  it('is found wherever a long result has it', async () => {
    const redactor = createRedactor();
    redactor.judged(own);
    const { manifest } = await redactor.result({ manifest: `${'a-'.repeat(9998)}Zq8vXw7k` });
    const { other } = await redactor.result({ other: 'ab Zq8vXw12k\\n'.repeat(5000) });
    expect([manifest, other]).toEqual([null, 'ab <masked>\\n'.repeat(5000)]);
  });

  it('is judged in a thread as it is in place', async () => {
    const masker = createMasker({ key: Buffer.from('one'), unmaskedNamespaces: ['open'] });
    const text = `${addon.data.routes}\npassword: amberkettle\n`;
    const redactor = createRedactor(masker);
    const masked = await redactor.value(addon, ['data', 'routes'], text);
    expect(masked).toBe(masker.value(addon, ['data', 'routes'], text));
    expect(await redactor.result({ text: 'Use amberkettle.' })).toEqual({ text: 'Use <masked>.' });
  });
});
