import type { HistoryFilter, Period } from '../../history/records.ts';
import { atOnce, mapInSteps, type Steps } from '../../util/pause.ts';
import { DAY_MS } from '../../util/time.ts';
import { composeDigest, type Digest } from './digest.ts';
import { type DigestSource, findingsIn } from './findings.ts';

const EARLIER_PERIODS = 6;

export interface DigestQuestion {
  period: Period;
  scope?: HistoryFilter;
  /** Where the previous digest began, if its period was not as long as this one. */
  previousFrom?: Date;
}

export function periodEndingNow(lengthMs: number): Period {
  // A period leaves out its end, and a revert may have been stored in this very millisecond.
  const now = Date.now() + 1;
  return { from: new Date(now - lengthMs), to: new Date(now) };
}

/** Never pauses, so it suits a transaction or a terminal. */
export function readDigest(source: DigestSource, question: DigestQuestion): Digest {
  return atOnce(digestSteps(source, question));
}

/** Reads this period and the few before it, and nothing older. */
export function* digestSteps(source: DigestSource, { period, scope, previousFrom }: DigestQuestion): Steps<Digest> {
  const { store, config } = source;
  const [from, to] = [period.from.getTime(), period.to.getTime()];
  const recordedSince = new Date(
    Math.max(store.digests.recordingBegan(), store.completeSince(scope), to - config.retention.days * DAY_MS),
  );
  const back = (periods: number): Date => new Date(from - periods * (to - from));
  const earlier = Array.from({ length: EARLIER_PERIODS }, (_, index) => ({ from: back(index + 1), to: back(index) }));
  return composeDigest({
    period,
    recordedSince,
    groups: yield* mapInSteps(yield* findingsIn(source, period, scope), (group) => ({
      ...group,
      seenBefore: store.digests.wasLostBefore(group, from),
    })),
    previousGroups: yield* findingsIn(source, { from: previousFrom ?? back(1), to: period.from }, scope),
    earlierTotals: earlier
      .filter((each) => each.from >= recordedSince)
      .map((each) => store.revertTotal(each, scope))
      .reverse(),
    gaps: store.gaps(period, scope),
  });
}
