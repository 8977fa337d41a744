import type { Metrics } from '../domain/statistics/metrics.ts';
import type { Interval } from '../domain/statistics/verification.ts';
import { farText, percentText } from '../domain/statistics/wording.ts';

/** Each figure of an evaluation, with its 95% interval. */
export function metricRows({ accuracy, tarAtFar, rank1, intervals }: Metrics): string[][] {
  const row = (name: string, share: number, interval: Interval): string[] => [
    name,
    percentText(share),
    interval.map(percentText).join(' to '),
  ];
  return [
    row('Ten-fold accuracy', accuracy, intervals.accuracy),
    ...Object.entries(tarAtFar).map(([far, tar]) => row(`TAR at ${farText(far)}`, tar, intervals.tarAtFar[far]!)),
    ...(rank1 === null ? [] : [row('Rank 1', rank1, intervals.rank1!)]),
  ];
}
