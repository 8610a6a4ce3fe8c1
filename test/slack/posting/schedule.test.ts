import fc from 'fast-check';
import { beforeEach, expect, test } from 'vitest';
import { runIfDue } from '../../../src/app/digest/schedule.ts';
import { DAY, HOUR, MINUTE, newHistory, setClock, wait } from '../../digest/recorded.ts';
import { CHANNELS, visibleText } from '../../lab/slack.ts';
import { startPoster } from './poster.ts';

const DAILY = { digests: [{ channel: CHANNELS.ops }] };
const totals = ({ messages }) => messages.map(({ text }) => Number.parseInt(text, 10));
let history;

beforeEach(() => {
  // A Monday.
  setClock('2027-01-04T08:00:00Z');
  history = newHistory();
});

async function started(config = DAILY, options = {}) {
  const poster = await startPoster(history.store, config, options);
  await poster.run();
  history.revert('web');
  return poster;
}

test('posts at nine, once, and nothing after a quiet day', async () => {
  const { slack, run, restart } = await started();
  wait(HOUR - 2000);
  await run(1);
  expect(totals(slack)).toEqual([]);
  await run(3);
  restart();
  await run(3);
  wait(DAY);
  await run(3);
  expect(totals(slack)).toEqual([1]);
});

test('a quiet period is posted when the recorder was blind', async () => {
  const { slack, run } = await startPoster(history.store, DAILY);
  await run();
  history.gap(Date.now(), Date.now() + 10 * MINUTE);
  wait(HOUR);
  await run();
  expect(visibleText(slack.messages[0])).toMatch(
    /^No reverts seen.*prod: Changes to Deployment objects were not recorded for 10 min/s,
  );
});

test('days of downtime are caught up once, when the recorder is ready', async () => {
  let ready = false;
  const { slack, run, restart } = await started(DAILY, { isReady: () => ready });
  wait(3 * DAY);
  restart();
  await run(2);
  history.revert('replayed');
  wait(1);
  ready = true;
  await run(5);
  expect(totals(slack)).toEqual([2]);
});

test('while Slack is down, digests do not pile up and no revert is lost', async () => {
  const { slack, run } = await started();
  slack.fail('chat.postMessage', 503, { times: 1000 });
  for (let day = 0; day < 4; day++) {
    wait(DAY);
    await run();
    history.revert('web');
  }
  slack.clearFaults();
  await run(70);
  expect(totals(slack)).toEqual([1, 4]);
});

test('each digest has its own schedule, zone and filter, within its channel’s limits', async () => {
  const { slack, run } = await started({
    clusters: [{ context: 'prod' }, { context: 'staging' }],
    channels: { [CHANNELS.team]: { namespaces: ['team'] } },
    digests: [
      { channel: CHANNELS.ops, name: 'Staging', clusters: ['staging'], cron: '30 9 * * *', timezone: 'Europe/Berlin' },
      { channel: CHANNELS.team },
    ],
  });
  history.revert('theirs', { namespace: 'team' });
  history.revert('trial', { cluster: 'staging' });
  const posted = () => slack.messages.map((each) => [each.channel, ...visibleText(each).match(/\w+\/\w+ in \w+/g)]);
  wait(30 * MINUTE);
  await run();
  expect(posted()).toEqual([[CHANNELS.ops, 'shop/trial in staging']]);
  wait(30 * MINUTE);
  await run();
  expect(posted()[1]).toEqual([CHANNELS.team, 'team/theirs in prod']);
});

test('a changed schedule takes effect and keeps the period', async () => {
  const { slack, run, restart } = await started();
  restart({ digests: [{ channel: CHANNELS.ops, cron: '*/2 * * * * *' }] });
  await run(2);
  expect(totals(slack)).toEqual([1]);
});

test('a clock that is set back repeats no run and loses or repeats no revert', async () => {
  const { slack, run } = await started();
  wait(HOUR - MINUTE);
  history.revert('told');
  wait(MINUTE);
  await run();
  wait(-10 * MINUTE);
  history.revert('late');
  wait(10 * MINUTE);
  await run(3);
  expect(totals(slack)).toEqual([2]);
  wait(DAY);
  await run();
  expect(totals(slack)).toEqual([2, 1]);
});

test('a clock that was a year ahead does not silence the digest', async () => {
  const { slack, run } = await started();
  wait(365 * DAY);
  await run();
  wait(-365 * DAY + MINUTE);
  await run();
  history.revert('web');
  wait(HOUR);
  await run();
  expect(totals(slack)).toEqual([1, 1]);
});

test('periods join, and count each revert once, whenever the process happens to run', () => {
  const periods = [];
  const publish = ({ period }) => void periods.push({ ...period, total: history.store.revertTotal(period) });
  const schedule = { name: 'd', cron: '30 2 * * *', timezone: 'America/New_York' };
  const tick = () => runIfDue(history.store, schedule, { publish, mayEnd: () => true });
  const pause = fc.oneof(fc.constantFrom(0, 1, HOUR / 2), fc.integer({ min: 0, max: 4 * DAY }));
  const steps = fc.sample(fc.tuple(pause, fc.boolean()), { seed: 7, numRuns: 500 });
  tick();
  for (const [ms, reverts] of steps) {
    wait(ms);
    if (reverts) history.revert('web');
    tick();
  }
  wait(2 * DAY);
  tick();
  expect(periods.slice(1).map(({ from }) => from)).toEqual(periods.slice(0, -1).map(({ to }) => to));
  expect(periods.reduce((sum, { total }) => sum + total, 0)).toBe(steps.filter(([, reverts]) => reverts).length);
});

test('a channel that is given by name keeps its limits, for digests and for alerts', async () => {
  const channels = { [CHANNELS.team]: { namespaces: ['team'] } };
  const { slack, run } = await started({ channels, digests: [{ channel: '#team' }], alertChannel: 'team' });
  history.revert('theirs', { namespace: 'team' });
  await run(3);
  wait(HOUR);
  await run(3);
  expect(slack.messages.map(visibleText)).toEqual(Array(2).fill(expect.stringContaining('team/theirs')));
  expect(JSON.stringify(slack.messages)).not.toContain('shop');
});

test("a digest that lies wholly outside its channel's limits says so", async () => {
  const channels = { [CHANNELS.team]: { namespaces: ['team'] } };
  const digests = [{ channel: CHANNELS.team, namespaces: ['shop'] }];
  await expect(started({ channels, digests })).rejects.toThrow('leave out all that this digest covers');
});

test('where channels have limits, nothing is posted to a name that cannot be looked up', async () => {
  const channels = { [CHANNELS.uninvited]: { namespaces: ['team'] } };
  await expect(started({ channels, digests: [{ channel: '#uninvited' }] })).rejects.toThrow('cannot tell its limits');
});
