// Measures a calibration from the embeddings of labelled people.
import { scoreOf } from './embeddings.ts';
import { ownBaseline, quantile, standardise, type Baseline, type Calibration } from './error-rates.ts';

export interface Labelled {
  person: string;
  embedding: Float32Array;
}

const FEWEST_PEOPLE = 200;
/** No rate is stated on the evidence of fewer pairs than this. */
const FEWEST_PAIRS = 10;
const POINTS_A_DECADE = 8;
const CEILING_RATE = 1e-5;
const LOOK_ALIKES = 50;
const MILDEST_SHARE = 0.05;

/** One photo's scores against everybody else's. */
export function strangerScores(photo: Labelled, others: readonly Labelled[]): Float32Array {
  const strangers = others.filter(({ person }) => person !== photo.person);
  return Float32Array.from(strangers, ({ embedding }) => scoreOf(photo.embedding, embedding));
}

function round(value: number): number {
  return Number(value.toPrecision(4));
}

function pooled(rows: Float32Array[]): Float32Array {
  const all = new Float32Array(rows.reduce((sum, row) => sum + row.length, 0));
  rows.reduce((at, row) => (all.set(row, at), at + row.length), 0);
  return all;
}

/** Takes the people who look most like each person as a crowd, and gives the baseline of the hardest such crowd. */
function hardestCrowd(ids: readonly Labelled[]): Baseline {
  const reach = ({ median, spread }: Baseline): number => median + 3 * spread;
  return ids
    .map((anchor) => {
      const crowd = ids
        .map((other) => ({ ...other, score: scoreOf(anchor.embedding, other.embedding) }))
        .toSorted((p, q) => q.score - p.score)
        .slice(1, LOOK_ALIKES + 1);
      return ownBaseline(pooled(crowd.map((member) => strangerScores(member, crowd))));
    })
    .reduce((hardest, baseline) => (reach(baseline) > reach(hardest) ? baseline : hardest));
}

/** @param ids one photo a person, through the ID tower */
export function calibrate(ids: readonly Labelled[], spots: readonly Labelled[]): Omit<Calibration, 'towers'> {
  if (ids.length < FEWEST_PEOPLE) {
    throw new Error(
      `A calibration needs faces of at least ${FEWEST_PEOPLE} people in the training half; there are ${ids.length}.`,
    );
  }
  const rows = ids.map((id) => strangerScores(id, spots));
  const baselines = rows.map(ownBaseline);
  const standardised = pooled(rows.map((row, i) => row.map((score) => standardise(score, baselines[i]!)))).toSorted();

  const lowest = (part: keyof Baseline): number =>
    round(quantile(Float32Array.from(baselines, (baseline) => baseline[part]).toSorted(), MILDEST_SHARE));
  const points = Math.floor(Math.log10(standardised.length / FEWEST_PAIRS) * POINTS_A_DECADE) + 1;
  const rates = Array.from({ length: points }, (_, i) => 10 ** (-i / POINTS_A_DECADE));
  const { median, spread } = hardestCrowd(ids);
  return {
    data: { people: ids.length, images: spots.length, pairs: standardised.length },
    ceiling: round(quantile(pooled(rows).toSorted(), 1 - CEILING_RATE)),
    cautious: { median: round(median), spread: round(spread) },
    mildest: { median: lowest('median'), spread: lowest('spread') },
    tail: rates.map((rate) => [round(quantile(standardised, 1 - rate)), round(rate)]),
  };
}
