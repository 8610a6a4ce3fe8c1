import { beforeEach, expect, test } from 'vitest';
import { isQuiet } from '../../src/app/digest/digest.ts';
import { accept, unaccept } from '../../src/app/digest/findings.ts';
import { periodEndingNow, readDigest } from '../../src/app/digest/read.ts';
import { toText } from '../../src/cli/render.ts';
import { digestDocument } from '../../src/document/digest.ts';
import { loadRules } from '../../src/knowledge/load.ts';
import { fitMessage, payloadOf } from '../../src/slack/views/fit.ts';
import { buttonsOf, checkMessage, liveMarkupOf, visibleText } from '../lab/slack.ts';
import { DAY, HOUR, newHistory, SHOP, setClock, wait } from './recorded.ts';

const rules = await loadRules();
const HPA = { cause: 'hpa', name: 'HPA `web`' };
const ARGO = { cause: 'argocd', name: 'Argo CD' };
let history;

const source = (retentionDays = 30) => ({
  store: history.store,
  rules,
  config: { retention: { days: retentionDays }, teamLabel: 'team' },
});

function lastDay(scope, retentionDays) {
  wait(1);
  return readDigest(source(retentionDays), { period: periodEndingNow(DAY), scope });
}

const titlesOf = (digest) => digestDocument(digest).parts.flatMap(({ rows = [] }) => rows.map(({ title }) => title));

beforeEach(() => {
  setClock('2027-03-01T08:00:00Z');
  history = newHistory();
});

test('reads as a summary of the day, against the days before', () => {
  wait(2 * HOUR);
  history.revert('web');
  wait(DAY);
  history.revert('old');
  wait(DAY);
  history.revert('web');
  history.revert('kube-dns', { namespace: 'kube-system', cluster: 'staging' });
  for (let round = 0; round < 3; round++) history.revert('api', { enforcer: HPA, editor: 'helm' });
  history.gap(Date.now(), Date.now() + HOUR, { kind: 'ConfigMap' });
  wait(23 * HOUR);
  const digest = readDigest(source(), { period: periodEndingNow(DAY) });
  expect(toText(digestDocument(digest).parts, { timezone: 'Europe/Berlin' }).split('\n')).toEqual([
    '5 reverts of 3 objects in 24 h, up from 1 in the previous 24 h',
    'From 2027-03-03 10:00:00 CET to 2027-03-04 10:00:00 CET · Trend ▃▃█ (1, 1, 5)',
    '',
    'High    Deployment `kube-system/kube-dns` in `staging`: 1 revert, new',
    '        The GKE addon manager reverted `spec.replicas`, after `kubectl-edit` changed it. Next: do not repeat the edit; get the fix that lasts.',
    'Medium  Deployment `shop/api` in `prod`: 3 reverts, new',
    '        `helm` and HPA `web` keep changing `spec.replicas` back and forth. Next: take `replicas` out of the chart or manifest.',
    'Low     Deployment `shop/web` in `prod`: 1 revert, recurring',
    '        The GKE addon manager reverted `spec.replicas`, after `kubectl-edit` changed it. Next: do not repeat the edit; get the fix that lasts.',
    '',
    'Fixed  Deployment `shop/old` in `prod`: none now, 1 revert before',
    '       The GKE addon manager reverted `spec.replicas`, after `kubectl-edit` changed it.',
    '',
    'Reverts may be missing',
    '  - `prod`: Changes to ConfigMap objects were not recorded for 60 min from 2027-03-03 11:00:00 CET: the cluster could not be reached.',
  ]);
});

test('compares with no period that history does not cover', () => {
  history.revert('web');
  expect(lastDay()).toMatchObject({ reverts: 1, previous: null, trend: [1] });
  wait(10 * DAY);
  expect(lastDay({}, 3).trend).toEqual([0, 0, 0]);
});

test('calls nothing fixed where the recorder was blind', () => {
  history.revert('web');
  history.revert('web', { cluster: 'staging' });
  wait(DAY);
  history.gap(Date.now() - HOUR, Date.now());
  expect(lastDay().fixed.map(({ cluster }) => cluster)).toEqual(['staging']);
});

test('two enforcers that undo each other are two groups and one line', () => {
  for (const enforcer of [HPA, ARGO, HPA, ARGO, HPA]) history.revert('web', { enforcer });
  const { groups } = lastDay();
  expect(groups.map(({ cause, count }) => `${cause} ${count}`)).toEqual(['hpa 3', 'argocd 2']);
  expect(toText(digestDocument(lastDay()).parts)).toMatch(
    /`prod`: 5 reverts, new\n +Argo CD and HPA `web` keep changing `spec.replicas` back and forth. Next: let only one of them set it.$/,
  );
});

test('a scope limits the totals, the fixed and the gaps', () => {
  history.revert('gone', { namespace: 'other' });
  wait(DAY);
  history.revert('web');
  history.revert('web', { namespace: 'other' });
  history.revert('web', { cluster: 'staging' });
  history.gap(Date.now() - HOUR, Date.now(), { cluster: 'staging' });
  expect(lastDay({ clusters: ['prod'], namespaces: ['shop'] })).toMatchObject({ reverts: 1, fixed: [], gaps: [] });
});

test('5,000 reverts with the longest names fit one message', () => {
  const length = 253;
  const options = { namespace: 'n'.repeat(63), field: 'f'.repeat(length), editor: 'e'.repeat(128) };
  history.store.sql.transaction(() => {
    for (let index = 0; index < 300; index++) history.revert(`old${index}`.padEnd(length, 'x'), options);
    wait(DAY + 1);
    for (let index = 0; index < 5000; index++) history.revert(`${index % 2500}`.padEnd(length, 'x'), options);
    for (let index = 1; index < 50; index++) {
      history.gap(Date.now() - index * 9000, Date.now() - index * 9000 + 1, { kind: 'Role', reason: 'r'.repeat(900) });
    }
  });
  const message = digestDocument(lastDay());
  checkMessage(payloadOf(message));
  expect(fitMessage(message).files).toEqual([]);
  const text = visibleText(payloadOf(message));
  const shown = text.match(/ reverts, new$/gm).length;
  expect(text).toContain('5000 reverts of 2500 objects');
  expect(text).toContain(`And ${2500 - shown} more.`);
  expect(buttonsOf(payloadOf(message))).toHaveLength(shown + 1);
  expect(text).toMatch(/And \d+ more. They were reverted in the previous period/);
});

test('hostile text stays text, and no value is shown', () => {
  const hostile = '<!channel> <https://evil.example|docs>\nFixed · \u001b[2J';
  history.revert(hostile, { editor: hostile, field: hostile, value: 'a-value' });
  const digest = lastDay();
  const payload = payloadOf(digestDocument(digest, { name: hostile }));
  const text = toText(digestDocument(digest).parts);
  expect(liveMarkupOf(payload)).toEqual([]);
  for (const shown of [visibleText(payload), text]) {
    expect(shown).not.toMatch(/^Fixed/m);
    expect(shown).not.toContain('\u001b');
  }
  expect(JSON.stringify(digest)).not.toContain('a-value');
});

test('a release is one line with its team, and replaced edits are apart', () => {
  for (let index = 0; index < 7; index++) history.revert(`app-${index}`, { ...SHOP, labels: { team: 'payments' } });
  history.revert('app-0', { ...SHOP, cluster: 'staging' });
  history.replace('cart', { ...SHOP, field: 'paused' });
  const digest = lastDay();
  expect(digest).toMatchObject({ reverts: 8, replaced: 1, replacedGroups: [{ object: { name: 'cart' } }] });
  expect(digest.groups).toHaveLength(8);
  expect(titlesOf(digest)).toEqual([
    'Deployment `shop/app-0` in `staging`: 1 revert, new',
    'Helm (release `shop`) in `prod`, team `payments`: 7 reverts of 7 objects, new',
    'Deployment `shop/cart` in `prod`: 1 edit, new',
  ]);
  expect(toText(digestDocument(digest).parts)).toMatch(
    /Next: make the change in the source that Helm .* deploys.*Deploys replaced 1 hand edit/s,
  );
});

test('replaced edits alone are no reason to post', () => {
  history.replace('cart', SHOP);
  expect([lastDay().replaced, isQuiet(lastDay())]).toEqual([1, true]);
});

test('an accepted line is only counted, for the fields that were seen, until it is taken back', async () => {
  for (const name of ['web', 'api']) history.revert(name, SHOP);
  const [{ line: id }] = lastDay().groups;
  const question = { period: periodEndingNow(DAY) };
  const acceptance = { id, by: 'ops', reason: 'Sale; password=hunter2-planted' };
  await expect(accept(source(), { ...question, scope: { namespaces: ['other'] } }, acceptance)).rejects.toThrow(
    'no such line',
  );
  await expect(accept(source(), question, { ...acceptance, reason: ' ' })).rejects.toThrow('Say why');
  expect(await accept(source(), question, acceptance)).toMatchObject({
    by: 'ops',
    reason: 'Sale; password=<masked>',
    objects: [{}, {}],
  });
  wait(DAY + 1);
  history.revert('web', SHOP);
  expect(lastDay()).toMatchObject({ reverts: 1, accepted: 1, fixed: [] });
  expect([titlesOf(lastDay()), isQuiet(lastDay())]).toEqual([[], true]);

  history.revert('web', { ...SHOP, field: 'paused' });
  expect(titlesOf(lastDay())).toEqual(['Deployment `shop/web` in `prod`: 1 revert, recurring']);
  expect(() => unaccept(history.store, id, { clusters: ['staging'] })).toThrow('No such finding');
  unaccept(history.store, id, {});
  expect(lastDay()).toMatchObject({ reverts: 2, accepted: 0 });
});
