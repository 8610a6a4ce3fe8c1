import { describe, expect, test } from 'vitest';
import { explain } from '../../src/app/explain.ts';
import { toText } from '../../src/cli/render.ts';
import { targetOf } from '../../src/document/actions.ts';
import { detailParts } from '../../src/document/answer.ts';
import { plain } from '../../src/document/prose.ts';
import { answerDocument, comparisonDocuments } from '../../src/document/reply.ts';
import { reportParts } from '../../src/document/report.ts';
import { payloadOf } from '../../src/slack/views/fit.ts';
import { ask, placeOf, recordedObjects } from '../app/recorded-cluster.ts';
import { CASES, readCase } from '../cases/reports.ts';
import { checkMessage, codeBlocksOf, visibleText } from '../lab/slack.ts';

const SCREEN = { columns: 100, lines: 30 };
const cluster = { name: 'prod' };

async function answerOfCase(name) {
  const { live, question } = await readCase(name);
  return explain(question, placeOf(live, { complete: false, cluster }));
}

/** Code within a sentence and the buttons' labels count. A closed menu shows no words. */
function wordsOutsideCode(payload) {
  const shown = codeBlocksOf(payload).reduce((text, code) => text.replace(code, ''), visibleText(payload));
  return shown.replace(/\[[^[\]]* \| .*\]$/, '').match(/\S+/g).length;
}

const answers = [
  ...CASES.map((name) => [name, () => answerOfCase(name)]),
  ...['kube-dns', 'metrics-server', 'default-backend', 'kube-dns-autoscaler'].map((name) => [
    `the demo's ${name}`,
    () => ask(name, recordedObjects(), { cluster }),
  ]),
];

describe.each(answers)('%s', (_, answerOf) => {
  test('is short in Slack and in a terminal, and loses nothing', async () => {
    const answer = await answerOf();
    const subject = { cluster: 'prod', target: targetOf(answer.object) };
    const payload = payloadOf(answerDocument(answer, { subject, shareable: true, recorded: true }));
    checkMessage(payload);
    expect(wordsOutsideCode(payload)).toBeLessThanOrEqual(110);
    expect(wordsOutsideCode(payloadOf(comparisonDocuments(answer)[0]))).toBeLessThanOrEqual(110);
    expect(payload.blocks.flatMap(({ type, elements }) => (type === 'actions' ? elements : [])).length).toBeLessThan(5);
    const diffs = codeBlocksOf(payload).filter((block) => block !== answer.putBack?.command);
    expect(diffs.join('\n')).not.toMatch(/[[{]"/);
    const [best] = answer.remedies;
    if (best) expect(visibleText(payload)).toContain(`Fix: ${plain(best.title)}`);
    if (best?.risks[0]) expect(visibleText(payload)).toContain(`Risk: ${plain(best.risks[0]).split('. ')[0]}`);

    const evidence = visibleText(payloadOf({ text: '', parts: detailParts(answer, []) }));
    for (const said of [...answer.notes, ...answer.evidence, ...answer.fields.map(({ reason }) => reason)]) {
      expect(evidence).toContain(plain(said).replace(/\s+/g, ' '));
    }

    const withoutSteps = {
      ...answer,
      putBack: undefined,
      remedies: best ? [{ ...best, manifest: null, steps: [], undo: [] }] : [],
    };
    const lines = toText(reportParts(withoutSteps, false)).split('\n');
    expect(lines.reduce((sum, line) => sum + Math.ceil((line.length || 1) / SCREEN.columns), 0)).toBeLessThanOrEqual(
      SCREEN.lines,
    );
  });
});

test.each(answers)('the lead for %s can be shared, since it does not say whose change it was', async (_, answerOf) => {
  expect((await answerOf()).cause.summary).not.toMatch(/\byour?\b/i);
});
