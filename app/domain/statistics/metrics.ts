// From a trial's embeddings to its figures.
import { scoreOf } from '../faces/embeddings.ts';
import type { Role } from '../faces/faces.ts';
import { seeded } from '../shared/random.ts';
import type { Trial } from './trials.ts';
import {
  foldAccuracy,
  LOWEST_SCORE,
  ratesAtFar,
  resampledShare,
  type Genuine,
  type Interval,
  type ScoredPair,
} from './verification.ts';

const FOLDS = 10;

export interface Metrics {
  pairs: number;
  accuracy: number;
  standardError: number;
  tarAtFar: Record<string, number>;
  /** The share of spots for which their own person's ID photo ranks first. Null for a list of pairs. */
  rank1: number | null;
  /** 95% intervals. */
  intervals: { accuracy: Interval; tarAtFar: Record<string, Interval>; rank1: Interval | null };
}

type Score = (id: number, spot: number) => number;

interface Scored {
  genuine: Genuine[];
  impostors: Float32Array;
  /** For the ten-fold accuracy. */
  balanced: ScoredPair[];
  /** A score of 1 where a spot's own person ranks first, else 0. */
  firsts?: Genuine[];
}

function listed({ id, spot }: Trial, folds: number[], score: Score): Scored {
  const balanced = folds.map((fold, i) => ({
    fold,
    person: id[i]!.person,
    same: id[i]!.person === spot[i]!.person,
    score: score(i, i),
  }));
  const impostors = Float32Array.from(
    balanced.filter(({ same }) => !same),
    (pair) => pair.score,
  );
  return { balanced, impostors, genuine: balanced.filter(({ same }) => same) };
}

/** For the accuracy, each genuine pair is joined by a seeded impostor pair with the same spot, and folds go by person. */
export function crossed({ id, spot }: Trial, score: Score): Scored {
  const { next } = seeded('impostors');
  const people = new Map([...new Set(spot.map(({ person }) => person))].map((person, i) => [person, i % FOLDS]));
  const impostors = new Float32Array(id.length * spot.length);
  const genuine: Genuine[] = [];
  const firsts: Genuine[] = [];
  const balanced: ScoredPair[] = [];
  let count = 0;
  spot.forEach(({ person }, j) => {
    const own: number[] = [];
    const start = count;
    id.forEach((photo, i) => (photo.person === person ? own.push(score(i, j)) : (impostors[count++] = score(i, j))));
    const others = impostors.subarray(start, count);
    if (own.length === 0 || others.length === 0) return;
    firsts.push({ person, score: Number(Math.max(...own) > others.reduce((most, each) => Math.max(most, each))) });
    for (const each of own) {
      const fold = people.get(person)!;
      genuine.push({ person, score: each });
      balanced.push(
        { fold, same: true, score: each },
        { fold, same: false, score: others[Math.floor(next() * others.length)]! },
      );
    }
  });
  return { genuine, firsts, balanced, impostors: impostors.subarray(0, count) };
}

/** Absent where no face was found, which gives a pair the lowest score */
type Embeddings = Record<Role, (Float32Array | undefined)[]>;

export function scoring(embeddings: Embeddings): Score {
  return (i, j) => {
    const id = embeddings.id[i];
    const spot = embeddings.spot[j];
    return id && spot ? scoreOf(id, spot) : LOWEST_SCORE;
  };
}

export function measure(trial: Trial, embeddings: Embeddings): Metrics {
  const score = scoring(embeddings);
  const { genuine, impostors, balanced, firsts } = trial.folds
    ? listed(trial, trial.folds, score)
    : crossed(trial, score);
  if (new Set(balanced.map(({ fold }) => fold)).size < 2) {
    throw new Error('There is too little to measure: it takes at least two people with two photos each.');
  }
  const { interval, ...accuracy } = foldAccuracy(balanced);
  const { rates, intervals } = ratesAtFar(genuine, impostors);
  const rank1 = firsts && resampledShare(firsts, 0.5, () => 0.5);
  return {
    pairs: genuine.length + impostors.length,
    ...accuracy,
    tarAtFar: rates,
    rank1: rank1?.share ?? null,
    intervals: { accuracy: interval, tarAtFar: intervals, rank1: rank1?.interval ?? null },
  };
}

/** Whether at some FAR the whole interval of one TAR lies under the other. */
export function isMeasurablyWorse(after: Metrics, before: Metrics): boolean {
  return Object.entries(after.intervals.tarAtFar).some(([far, [, high]]) => high < before.tarAtFar[far]!);
}
