// Detection on its own. The cluster is a small model, whose rules test/history/recorder.test.ts meets on a real one.

import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { fileSource } from '../../../src/evidence/file-source.ts';
import { inspect } from '../../../src/evidence/inspect.ts';
import { detect } from '../../../src/history/detect/detect.ts';
import { predictRevert } from '../../../src/history/detect/predict-revert.ts';
import { describeWrite } from '../../../src/history/detect/write.ts';
import { loadRules } from '../../../src/knowledge/load.ts';
import { CONFIG_MAP } from '../../../src/kube/kinds.ts';
import { LAST_APPLIED } from '../../../src/kube/object.ts';
import { CLIENT_SIDE_APPLY } from '../../../src/kube/ownership.ts';
import { builtinSchema } from '../../../src/kube/schema.ts';
import { MINUTE_MS } from '../../../src/util/time.ts';
import { configMap, RECONCILE } from '../helpers.ts';

const SEED = { seed: 20_270_102, numRuns: 100 };
const place = { source: fileSource([]), rules: await loadRules(), cluster: {} };
const mechanisms = async (object) => (await inspect(object, place)).enforcers;

/** One ConfigMap. As on a server, a changed value moves to its writer, and only that moves the writer's time. */
function model(enforcersOf, metadata = {}) {
  const state = { data: {}, owners: {}, times: {}, applied: undefined, appliers: ['kube-addon-manager'] };
  const found = { reverts: [], doomed: [], ended: [], fates: [], unconfirmed: [] };
  let [now, version, liveEdits, last] = [1e12, 0, [], undefined];

  function object() {
    const managedFields = Object.entries(state.times).map(([manager, time]) => {
      const owned = Object.keys(state.data).filter((key) => state.owners[key] === manager);
      const fieldsV1 = {
        'f:data': Object.fromEntries([['.', {}], ...owned.map((key) => [`f:${key}`, {}])]),
        'f:metadata':
          state.applied && manager === CLIENT_SIDE_APPLY
            ? { 'f:annotations': { [`f:${LAST_APPLIED}`]: {} } }
            : { 'f:labels': { '.': {} } },
      };
      return { manager, time, fieldsV1, operation: state.appliers.includes(manager) ? 'Apply' : 'Update' };
    });
    const annotations = state.applied && { [LAST_APPLIED]: JSON.stringify(configMap('c', state.applied, metadata)) };
    return configMap('c', { ...state.data }, { ...metadata, annotations, managedFields });
  }

  async function deliver(action) {
    const [before, after] = [last, action === 'deleted' ? last : object()];
    last = after;
    const write = describeWrite({
      action,
      version: String(++version),
      at: now,
      before,
      after,
      schema: builtinSchema(CONFIG_MAP),
    });
    const detection = detect(write, liveEdits, await enforcersOf(after));
    const judgement = predictRevert(write, detection, await enforcersOf(action === 'updated' ? before : after));
    liveEdits = JSON.parse(JSON.stringify(judgement.liveEdits));
    found.reverts.push(...judgement.reverts.map(({ action, cause }) => `${action} ${cause}`));
    found.fates.push(...[...judgement.reverts, ...judgement.superseded].map(({ action }) => action));
    found.unconfirmed.push(...judgement.reverts.map(({ unconfirmed }) => unconfirmed));
    found.doomed.push(...judgement.doomed.map(({ key }) => key));
    found.ended.push(
      ...judgement.withdrawn,
      ...judgement.reverts.flatMap(({ edits }) => edits.flatMap(({ pendingRevert }) => pendingRevert ?? [])),
    );
  }

  /** `undefined` removes a key. With no manager, the write leaves no entry, as through `scale`. */
  function write(manager, values, action = 'updated') {
    const dropped =
      manager === CLIENT_SIDE_APPLY ? Object.keys(state.applied ?? {}).map((key) => [key, undefined]) : [];
    let isSigned = manager === CLIENT_SIDE_APPLY && JSON.stringify(values) !== JSON.stringify(state.applied);
    for (const [key, value] of Object.entries({ ...Object.fromEntries(dropped), ...values })) {
      if (state.data[key] === value) continue;
      isSigned ||= value !== undefined || state.appliers.includes(manager);
      state.owners[key] = manager;
      if (value === undefined) delete state.data[key];
      else state.data[key] = value;
    }
    if (manager === CLIENT_SIDE_APPLY) state.applied = values;
    if (manager && isSigned) state.times[manager] = new Date(now - (now % 1000)).toISOString();
    return deliver(action);
  }

  return {
    ...found,
    state,
    write,
    wait(milliseconds) {
      now += milliseconds;
    },
    /** As the first list finds it. */
    async start(manager, values) {
      await write(manager, values, 'created');
      liveEdits = [];
    },
    forget() {
      liveEdits = [];
    },
    remove() {
      Object.assign(state, { data: {}, owners: {}, times: {}, applied: undefined });
      return deliver('deleted');
    },
  };
}

describe('for any mix of edits, passes and pauses', () => {
  const DECLARED = { a: '0', b: '0' };
  const edit = fc.record({
    by: fc.constantFrom('kubectl-patch', 'kubectl-edit', 'some-script'),
    key: fc.constantFrom('a', 'b', 'free'),
    value: fc.constantFrom('0', '1', '2', undefined),
  });
  const apply = fc.record({ apply: fc.record({ a: fc.constantFrom('1', '2'), b: fc.constantFrom('0', '1') }) });
  const pause = fc.record({ pause: fc.constantFrom(100, 1000, 9000) });
  const steps = fc.array(fc.oneof(edit, edit, apply, pause, fc.constant('pass')), { maxLength: 40, size: 'max' });

  /** Gives the number of passes that changed something. A person's applies between passes are all different. */
  async function play(object, manager, script) {
    await object.start(manager, DECLARED);
    let undone = 0;
    for (const [index, step] of [...script, 'pass'].entries()) {
      if (step.pause) object.wait(step.pause);
      else if (step.apply) await object.write(CLIENT_SIDE_APPLY, { ...step.apply, a: `${step.apply.a}-${index}` });
      else if (step.by) await object.write(step.by, { [step.key]: step.value });
      else {
        const before = { ...object.state.data };
        await object.write(manager, DECLARED);
        if (Object.keys(DECLARED).some((key) => before[key] !== DECLARED[key])) undone++;
      }
    }
    return undone;
  }

  test.each(['kube-addon-manager', CLIENT_SIDE_APPLY])(
    'the reverts are the passes of %s that undid something',
    (manager) =>
      fc.assert(
        fc.asyncProperty(steps, async (script) => {
          const object = model(mechanisms, { namespace: 'kube-system', labels: RECONCILE });
          const undone = await play(object, manager, script);
          expect(object.reverts).toEqual(Array(undone).fill('overwritten addon-manager'));
          expect(new Set(object.ended)).toEqual(new Set(object.doomed));
        }),
        SEED,
      ),
  );

  test.each(['a-pipeline', CLIENT_SIDE_APPLY])('with no enforcer, only `kubectl apply` reverts, beside %s', (manager) =>
    fc.assert(
      fc.asyncProperty(steps, async (script) => {
        const object = model(mechanisms);
        await play(object, manager, script);
        expect([object.reverts.filter((revert) => revert !== 'overwritten another-writer'), object.doomed]).toEqual([
          [],
          [],
        ]);
      }),
      SEED,
    ),
  );

  const value = fc.constantFrom('0', '1', '2');
  const life = fc.array(fc.record({ hotfix: fc.option(value), deploy: value, pause: fc.constantFrom(100, 1e8) }), {
    maxLength: 20,
    size: 'max',
  });

  test.each([CLIENT_SIDE_APPLY, 'HashiCorp', 'pulumi-resource-kubernetes', 'helm'])(
    'each hotfix has exactly one fate under %s, and deploys alone have none',
    (tool) =>
      fc.assert(
        fc.asyncProperty(life, async (rounds) => {
          const object = model(mechanisms);
          await object.start(tool, { a: '0', build: 'first' });
          const expected = [];
          let deployed = '0';
          for (const [index, { hotfix, deploy, pause }] of rounds.entries()) {
            const isChange = hotfix !== null && hotfix !== deployed;
            if (isChange) await object.write('kubectl-patch', { a: hotfix });
            object.wait(pause);
            await object.write(tool, { a: deploy, build: String(index) });
            if (isChange) expected.push({ [deployed]: 'overwritten', [hotfix]: 'adopted' }[deploy] ?? 'replaced');
            deployed = deploy;
          }
          expect(object.fates).toEqual(expected);
        }),
        { ...SEED, numRuns: 30 },
      ),
  );
});

test.each([
  ['at once is the manager’s', 1, ['overwritten'], [false]],
  ['after many passes were due is not counted', 60, ['doubtful'], []],
])('an apply of a client-side addon’s own manifest %s', async (_, minutes, fates, unconfirmed) => {
  const object = model(mechanisms, { namespace: 'kube-system', labels: RECONCILE });
  await object.start(CLIENT_SIDE_APPLY, { a: '0' });
  await object.write('kubectl-edit', { a: '1' });
  object.wait(minutes * MINUTE_MS);
  await object.write(CLIENT_SIDE_APPLY, { a: '0' });
  expect(object).toMatchObject({ fates, unconfirmed, ended: object.doomed });
});

describe('by kind of enforcer', () => {
  const reverts = () => ({ outcome: 'reverts', reason: '' });
  function enforcer(cause, traits = {}) {
    const verdicts = { judge: reverts, judgeDeletion: reverts, judgeCreation: reverts };
    return {
      cause,
      name: cause,
      confidence: 'inferred',
      trigger: 'reconcile',
      writesAs: (manager) => manager === cause,
      ...verdicts,
      ...traits,
    };
  }
  const loop = enforcer('loop');
  const tool = enforcer('tool', { trigger: 'deploy' });
  const scaler = enforcer('scaler', {
    couldHaveMade: (changes) => changes.every(({ after }) => after >= '2' && after <= '5'),
  });

  // A step is a write of `a` as [manager, value], a pause in minutes, 'delete', or 'unseen' for what was never recorded.
  test.each([
    ['a loop overwrites an edit, however much later', [loop], [['me', '3'], 9999, ['loop', '4']], ['overwritten loop']],
    [
      'a loop overwrites a hand edit made before recording',
      [loop],
      [['kubectl-edit', '3'], 'unseen', ['loop', '2']],
      ['overwritten loop'],
    ],
    [
      'a loop removes an addition at once, leaving no name',
      [loop],
      [
        ['me', '3', 'b'],
        ['loop', undefined, 'b'],
      ],
      ['overwritten loop'],
    ],
    ['someone removes an addition later, leaving no name', [loop], [['me', '3', 'b'], 5, ['me', undefined, 'b']], []],
    [
      'a loop changes its own value',
      [loop],
      [
        ['loop', '3'],
        ['loop', '2'],
      ],
      [],
    ],
    [
      'the fallback names a writer',
      [enforcer('another-writer', { isGuess: true })],
      [
        ['me', '3'],
        ['another-writer', '2'],
      ],
      [],
    ],
    [
      'a deploy puts back what a person changed',
      [tool],
      [
        ['me', '3'],
        ['tool', '2'],
      ],
      ['overwritten tool'],
    ],
    [
      'a deploy moves it onwards',
      [tool],
      [
        ['me', '3'],
        ['tool', '4'],
      ],
      [],
    ],
    ['a tool installs again what was deleted', [tool], ['delete', ['tool', '2']], []],
    [
      'an autoscaler goes up and down with no name',
      [scaler],
      [
        [undefined, '4'],
        [undefined, '2'],
      ],
      [],
    ],
    [
      'an autoscaler with no name ends a scale beyond its range',
      [scaler],
      [
        [undefined, '9'],
        [undefined, '5'],
      ],
      ['overwritten scaler'],
    ],
    [
      'an autoscaler ends a scale within its range',
      [scaler],
      [['me', '4'], 5, ['scaler', '2']],
      ['overwritten scaler'],
    ],
    ['an autoscaler follows the load a day later', [scaler], [['me', '4'], 1440, ['scaler', '2']], []],
    [
      'a loop and an autoscaler fight',
      [scaler, loop],
      [
        ['scaler', '4'],
        ['loop', '2'],
        ['scaler', '4'],
      ],
      ['overwritten loop', 'overwritten scaler'],
    ],
    ['a loop brings back what was deleted', [loop], ['delete', 1, ['loop', '2']], ['recreated loop']],
    ['a loop replaces the object with a new one', [loop], ['delete', ['loop', '3']], []],
    ['it is installed again the next day', [loop], ['delete', 1440, ['loop', '2']], []],
    ['a person creates it again, and it is pruned', [loop], ['delete', ['me', '2'], 1, 'delete'], ['pruned loop']],
    ['a person creates it, and it is deleted the next day', [loop], ['delete', ['me', '2'], 1440, 'delete'], []],
  ])('%s', async (_, enforcers, script, expected) => {
    const object = model(() => enforcers);
    await object.start(enforcers.at(-1).cause, { a: '2' });
    for (const [index, step] of script.entries()) {
      if (typeof step === 'number') object.wait(step * MINUTE_MS);
      else if (step === 'delete') await object.remove();
      else if (step === 'unseen') object.forget();
      else {
        const isGone = script.slice(0, index).findLast((earlier) => typeof earlier !== 'number') === 'delete';
        await object.write(step[0], { [step[2] ?? 'a']: step[1] }, isGone ? 'created' : 'updated');
      }
    }
    expect(object.reverts).toEqual(expected);
  });
});
