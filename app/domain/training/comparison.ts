// A retrained model against the one that it started from, on the same people, who were held out of its training.
import { KINDS, type Kind } from '../faces/condition.ts';
import { scoreOf } from '../faces/embeddings.ts';
import { byKey } from '../shared/keyed.ts';
import { seeded } from '../shared/random.ts';
import { pooled, quantile } from '../statistics/baselines.ts';
import { strangerScores, type CalibrationSet, type Labelled } from '../statistics/calibration.ts';
import { rateAtFar, RESAMPLINGS, type Genuine, type Interval } from '../statistics/verification.ts';

export type Age = 'before' | 'after';

export interface Performance {
  tar: number;
  interval: Interval;
  roc: [far: number, tar: number][];
}

export interface Gain {
  mean: number;
  interval: Interval;
}

/** Only a model that is `better` is promoted without being forced. */
export type Verdict = 'better' | 'worse' | 'unclear' | 'too-little';

export interface Comparison {
  people: number;
  pairs: number;
  far: number;
  /** `clear` stands for the photos as they were given. */
  kinds: Record<Kind, Record<Age, Performance> & { gain: Gain }>;
  gain: Gain;
  verdict: Verdict;
}

export const FEWEST_TO_TELL = 30;
/** With fewer false accepts than this, a threshold is too uncertain to compare by. */
const FEWEST_FALSE_ACCEPTS = 30;
/** How far the photos as given may fall in a model that is better on the whole. */
const BEARABLE_LOSS = 0.005;

export interface Scores {
  genuine: Genuine[];
  /** Ascending. */
  impostors: Float32Array;
}

/** Each person's first photo is the ID photo, and the others are spots. */
export function scoresOf(ids: readonly Labelled[], all: readonly Labelled[]): Scores {
  const firsts = new Map(ids.toReversed().map((id) => [id.person, id]));
  const spots = all.filter(({ person, photo }) => firsts.get(person)!.photo !== photo);
  return {
    genuine: spots.map(({ person, embedding }) => ({
      person,
      score: scoreOf(firsts.get(person)!.embedding, embedding),
    })),
    impostors: pooled([...firsts.values()].map((id) => strangerScores(id, spots))).toSorted(),
  };
}

function accepted({ genuine, impostors }: Scores, far: number): number[] {
  const threshold = impostors.at(-1 - Math.floor(far * impostors.length))!;
  return genuine.map(({ score }) => Number(score > threshold));
}

function mean(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

export function tarAt(scores: Scores, far: number): number {
  return mean(accepted(scores, far));
}

function performanceOf(scores: Scores, far: number): Performance {
  const { share: tar, interval } = rateAtFar(scores.genuine, scores.impostors, far);
  const fars = Array.from(
    { length: Math.floor(4 * Math.log10(scores.impostors.length)) + 1 },
    (_, i) => 10 ** (-i / 4),
  );
  return { tar, interval, roc: fars.slice(1).map((each) => [each, tarAt(scores, each)]) };
}

/** @param changes for each pair; whole people are resampled, and with both models at once */
export function gainOf(changes: number[], genuine: Genuine[]): Gain {
  const people = [...Map.groupBy(changes, (_, i) => genuine[i]!.person).values()];
  const { pick } = seeded('gain');
  const means = Float64Array.from({ length: RESAMPLINGS }, () => mean(people.flatMap(() => pick(people)))).toSorted();
  return { mean: mean(changes), interval: [quantile(means, 0.025), quantile(means, 0.975)] };
}

function verdictOn({ people, kinds, gain }: Omit<Comparison, 'verdict'>): Verdict {
  if (people < FEWEST_TO_TELL) return 'too-little';
  if (KINDS.some((kind) => kinds[kind].gain.interval[1] < 0) || gain.interval[1] < 0) return 'worse';
  return gain.interval[0] > 0 && kinds.clear.gain.mean >= -BEARABLE_LOSS ? 'better' : 'unclear';
}

export function compareModels(calibrationSets: Record<Age, CalibrationSet>): Comparison {
  const scores = byKey(KINDS, (kind) =>
    byKey(['before', 'after'], (age) => scoresOf(calibrationSets[age].id.clear, calibrationSets[age].spot[kind])),
  );
  const { genuine, impostors } = scores.clear.before;
  const far = impostors.length * 0.001 >= FEWEST_FALSE_ACCEPTS ? 0.001 : 0.01;
  const changes = byKey(KINDS, (kind) => {
    const before = accepted(scores[kind].before, far);
    return accepted(scores[kind].after, far).map((now, i) => now - before[i]!);
  });
  const figures = {
    people: new Set(genuine.map(({ person }) => person)).size,
    pairs: genuine.length,
    far,
    kinds: byKey(KINDS, (kind) => ({
      before: performanceOf(scores[kind].before, far),
      after: performanceOf(scores[kind].after, far),
      gain: gainOf(changes[kind], genuine),
    })),
    gain: gainOf(
      genuine.map((_, i) => mean(KINDS.map((kind) => changes[kind][i]!))),
      genuine,
    ),
  };
  return { ...figures, verdict: verdictOn(figures) };
}
