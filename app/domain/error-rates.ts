// What a score means. A raw threshold holds only for the population that it was set on, so each search's scores are
// standardised by what is usual among them, and the rate is read from a calibration standardised in the same way.

/** What strangers score against one photo: their median, and the distance from there to their 84th percentile. */
export interface Baseline {
  median: number;
  spread: number;
}

export interface Calibration {
  /** The towers that it was measured with. */
  towers: { id: string; spot: string };
  data: { people: number; images: number; pairs: number };
  /** Strangers all but never score above this, so a person who appears many times does not pass for the crowd. */
  ceiling: number;
  /** The baseline of a crowd of look-alikes, which stands in where a search has too few faces to show its own. */
  cautious: Baseline;
  /** No crowd of different people falls below this. Many frames of a few people can, and would flatter other faces. */
  mildest: Baseline;
  /** Standardised scores, ascending, each with the share of strangers' pairs that reach it. */
  tail: [standardised: number, rate: number][];
}

export interface Meaning {
  /** The share of different people who score this high, or null with no calibration. */
  falseMatchRate: number | null;
  /** How many strangers are expected to score this high among the faces searched. */
  chanceHits: number | null;
  standsOut: boolean;
}

export const STANDS_OUT_BELOW = 0.05;

/** A crowd below this size says nothing; from it on, it outweighs the cautious baseline ever more. */
const SMALLEST_CROWD = 10;
const CAUTION_IN_FACES = 20;

/** The upper tail is this share of a crowd, and at least this many faces. */
const TAIL = { share: 0.01, faces: 10 };
/** About the standardised score from which a candidate stands out. */
const TYPICAL_THRESHOLD = 4;

/** Below this many faces, rates are noticeably on the cautious side. */
export const FEW_FACES = 100;

export function quantile(ascending: ArrayLike<number>, share: number): number {
  const position = share * (ascending.length - 1);
  const [below, above] = [ascending[Math.floor(position)]!, ascending[Math.ceil(position)]!];
  return below + (position % 1) * (above - below);
}

export function ownBaseline(scores: Float32Array): Baseline {
  const ascending = scores.toSorted();
  const median = quantile(ascending, 0.5);
  return { median, spread: quantile(ascending, 0.84) - median };
}

export function standardise(score: number, { median, spread }: Baseline): number {
  return (score - median) / spread;
}

/**
 * The spread that a crowd's upper tail implies. It exceeds the usual one where a minority of the crowd resembles the photo.
 * It never asks for more than the cautious baseline would, since many covered frames of the person look the same.
 */
function tailSpread(crowd: Float32Array, median: number, { tail, cautious }: Calibration): number {
  const share = Math.max(TAIL.share, TAIL.faces / crowd.length);
  const [point, rate] = tail.findLast(([, each]) => each >= share)!;
  if (point <= 1) return 0;
  const implied = (quantile(crowd.toSorted(), 1 - rate) - median) / point;
  return Math.min(implied, cautious.spread + (cautious.median - median) / TYPICAL_THRESHOLD);
}

/** The baseline for one photo's scores against all the faces searched. */
export function baselineOf(scores: Float32Array, calibration: Calibration): Baseline {
  const { ceiling, cautious, mildest } = calibration;
  const crowd = scores.filter((score) => score <= ceiling);
  if (crowd.length < SMALLEST_CROWD) return cautious;
  const own = ownBaseline(crowd);
  own.spread = Math.max(own.spread, tailSpread(crowd, own.median, calibration));
  const weight = crowd.length / (crowd.length + CAUTION_IN_FACES);
  const blend = (part: keyof Baseline): number =>
    weight * Math.max(own[part], mildest[part]) + (1 - weight) * cautious[part];
  return { median: blend('median'), spread: blend('spread') };
}

/** The rarest rate that the calibration has the pairs to show. Higher scores are given this rate, never a lower one. */
export function rarestRate({ tail }: Calibration): number {
  return tail.at(-1)![1];
}

function rateOf(standardised: number, calibration: Calibration): number {
  const next = calibration.tail.findIndex(([point]) => point >= standardised);
  if (next === 0) return 1;
  if (next < 0) return rarestRate(calibration);
  const [[low, lowRate], [high, highRate]] = [calibration.tail[next - 1]!, calibration.tail[next]!];
  return lowRate * (highRate / lowRate) ** ((standardised - low) / (high - low));
}

export function meaningOf(
  score: number,
  faces: number,
  baseline: Baseline | null,
  calibration: Calibration | null,
): Meaning {
  if (!baseline || !calibration) return { falseMatchRate: null, chanceHits: null, standsOut: false };
  const falseMatchRate = rateOf(standardise(score, baseline), calibration);
  const chanceHits = falseMatchRate * faces;
  return { falseMatchRate, chanceHits, standsOut: chanceHits < STANDS_OUT_BELOW };
}
