// The metrics of the paper's section 4.3.
import { randomPoisson } from 'd3-random';
import { seeded } from '../shared/random.ts';
import { quantile } from './baselines.ts';

export type Interval = [low: number, high: number];

export interface Genuine {
  person: string;
  score: number;
}

export interface ScoredPair {
  same: boolean;
  score: number;
  fold: number;
}

/** Below every cosine: the score of a pair in which a face was not found. */
export const LOWEST_SCORE = -2;

const FALSE_ACCEPT_RATES = [0.01, 0.001, 0.0001, 0.00001];
const FEWEST_FALSE_ACCEPTS = 3;
export const RESAMPLINGS = 400;
/** Student's t for a 95% interval from 2, 3, … 10 folds. */
const STUDENT = [12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262];

/** The threshold that gets most of these pairs right, midway between two scores. Pairs above it are accepted. */
function bestThreshold(pairs: readonly ScoredPair[]): number {
  const ascending = pairs.toSorted((p, q) => p.score - q.score);
  let gain = 0;
  let bestGain = 0;
  let threshold = LOWEST_SCORE;
  ascending.forEach(({ same, score }, i) => {
    gain += same ? -1 : 1;
    const next = ascending[i + 1]?.score ?? Infinity;
    if (next > score && gain > bestGain) [bestGain, threshold] = [gain, (score + next) / 2];
  });
  return threshold;
}

/** Each fold is judged at the threshold that is best on the others. */
export function foldAccuracy(pairs: readonly ScoredPair[]): {
  accuracy: number;
  standardError: number;
  interval: Interval;
} {
  const right = [...Map.groupBy(pairs, ({ fold }) => fold)].map(([fold, held]) => {
    const threshold = bestThreshold(pairs.filter((pair) => pair.fold !== fold));
    return held.map(({ same, score }) => score > threshold === same);
  });
  const share = (flags: boolean[]): number => flags.filter(Boolean).length / flags.length;
  const folds = right.length;
  const accuracy = share(right.flat());
  const accuracies = right.map(share);
  const variance = accuracies.reduce((sum, each) => sum + (each - accuracy) ** 2, 0) / (folds - 1);
  const standardError = Math.sqrt(variance / folds);
  const reach = (STUDENT[folds - 2] ?? STUDENT.at(-1)!) * standardError;
  return { accuracy, standardError, interval: [Math.max(0, accuracy - reach), Math.min(1, accuracy + reach)] };
}

/**
 * The share of scores above a threshold. Its interval comes from resampling whole people, whose pairs are not independent.
 * @param drawThreshold gives each resampling its threshold, where that is uncertain too
 */
export function resampledShare(
  scores: readonly Genuine[],
  threshold: number,
  drawThreshold: () => number,
): { share: number; interval: Interval } {
  const above = (some: readonly Genuine[], limit: number): number =>
    some.filter(({ score }) => score > limit).length / some.length;
  const people = [...Map.groupBy(scores, ({ person }) => person).values()];
  const { pick } = seeded('resampling');
  const shares = Float64Array.from({ length: RESAMPLINGS }, () =>
    above(
      people.flatMap(() => pick(people)),
      drawThreshold(),
    ),
  ).toSorted();
  // Resampling cannot show what never happened: with no miss among n people, up to 3 in n may yet be missed.
  const unseen = Math.min(1, 3 / people.length);
  const interval: Interval = [Math.min(quantile(shares, 0.025), 1 - unseen), Math.max(quantile(shares, 0.975), unseen)];
  return { share: above(scores, threshold), interval };
}

/** How often something happened, with an interval as `resampledShare` gives it. */
export function shareByPeople(trials: readonly { person: string; happened: boolean }[]): {
  rate: number;
  interval: Interval;
} {
  const scores = trials.map(({ person, happened }) => ({ person, score: Number(happened) }));
  const { share, interval } = resampledShare(scores, 0, () => 0);
  return { rate: share, interval };
}

/** @param impostors ascending */
export function rateAtFar(
  genuine: readonly Genuine[],
  impostors: Float32Array,
  far: number,
): { share: number; interval: Interval; threshold: number } {
  const letting = (accepted: number): number => impostors.at(-1 - accepted) ?? LOWEST_SCORE;
  const allowed = Math.floor(far * impostors.length + 1e-9);
  const drawAllowed = randomPoisson.source(seeded(far).next)(allowed);
  const threshold = letting(allowed);
  return { threshold, ...resampledShare(genuine, threshold, () => letting(drawAllowed())) };
}

/** The true accept rate at each false accept rate that there are enough impostor pairs to show. */
export function ratesAtFar(
  genuine: readonly Genuine[],
  impostors: Float32Array,
): { rates: Record<string, number>; intervals: Record<string, Interval> } {
  const ascending = impostors.toSorted();
  const rates: Record<string, number> = {};
  const intervals: Record<string, Interval> = {};
  for (const far of FALSE_ACCEPT_RATES.filter((each) => each * ascending.length + 1e-9 >= FEWEST_FALSE_ACCEPTS))
    ({ share: rates[far], interval: intervals[far] } = rateAtFar(genuine, ascending, far));
  return { rates, intervals };
}
