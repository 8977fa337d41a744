// What chance looks like among the faces at hand. Most of them are strangers to the photo, so no label is needed.

/** What strangers score against one photo: their median, and the distance from there to their 84th percentile. */
export interface Baseline {
  median: number;
  spread: number;
}

/** What a calibration measured for ID photos of one kind against spots of one kind. */
export interface Table {
  /** Strangers all but never score above this, so a person who appears many times does not pass for the quality group. */
  ceiling: number;
  /** The baseline of the median photo. */
  typical: Baseline;
  /** The baseline of a set of look-alikes, which stands in where a search has too few faces to show its own. */
  cautious: Baseline;
  /** No quality group of different people falls below this. Many frames of a few people can, and would flatter other faces. */
  mildest: Baseline;
  /** Standardised scores, ascending, each with the share of strangers' pairs that reach it. */
  tail: [standardised: number, rate: number][];
  /** The scores of two photos of one person, at even steps from the lowest to the highest. None if there were too few. */
  genuine: number[];
  /** The same for the population that the model has been found to know least well, if one was measured. */
  hardest?: number[];
}

/** A quality group below this size says nothing; from it on, it outweighs what was expected of it ever more. */
const SMALLEST_CROWD = 10;
const CAUTION_IN_FACES = 20;

/** The upper tail is this share of a quality group, and at least this many faces. */
const TAIL = { share: 0.01, faces: 10 };
/** About the standardised score from which a candidate stands out. */
const TYPICAL_THRESHOLD = 4;

export function quantile(ascending: ArrayLike<number>, share: number): number {
  const position = share * (ascending.length - 1);
  const below = ascending[Math.floor(position)]!;
  const above = ascending[Math.ceil(position)]!;
  return below + (position % 1) * (above - below);
}

export function pooled(rows: readonly Float32Array[]): Float32Array {
  const all = new Float32Array(rows.reduce((sum, row) => sum + row.length, 0));
  rows.reduce((at, row) => (all.set(row, at), at + row.length), 0);
  return all;
}

function baselineOfSorted(ascending: Float32Array): Baseline {
  const median = quantile(ascending, 0.5);
  return { median, spread: quantile(ascending, 0.84) - median };
}

export function ownBaseline(scores: Float32Array): Baseline {
  return baselineOfSorted(scores.toSorted());
}

export function standardise(score: number, { median, spread }: Baseline): number {
  return (score - median) / spread;
}

export function scoreAt(standardised: number, { median, spread }: Baseline): number {
  return median + standardised * spread;
}

/**
 * The spread that a quality group's upper tail implies. It exceeds the usual one where a minority of the quality group resembles the photo.
 * It never asks for more than the cautious baseline would, since many covered frames of the person look the same.
 */
function tailSpread(ascending: Float32Array, median: number, { tail, cautious }: Table): number {
  const share = Math.max(TAIL.share, TAIL.faces / ascending.length);
  const [point, rate] = tail.findLast(([, each]) => each >= share)!;
  if (point <= 1) return 0;
  const implied = (quantile(ascending, 1 - rate) - median) / point;
  return Math.min(implied, cautious.spread + (cautious.median - median) / TYPICAL_THRESHOLD);
}

/** What one photo's scores against a quality group show. The result takes what to expect of a quality group too small to show much. */
export function baselineOf(scores: Float32Array, table: Table): (expected: Baseline) => Baseline {
  const ascending = scores.toSorted();
  const group = ascending.subarray(0, ascending.findLastIndex((score) => score <= table.ceiling) + 1);
  if (group.length < SMALLEST_CROWD) return (expected) => expected;
  const own = baselineOfSorted(group);
  own.spread = Math.max(own.spread, tailSpread(group, own.median, table));
  const weight = group.length / (group.length + CAUTION_IN_FACES);
  return (expected) => {
    const blend = (part: keyof Baseline): number =>
      weight * Math.max(own[part], table.mildest[part]) + (1 - weight) * expected[part];
    return { median: blend('median'), spread: blend('spread') };
  };
}
