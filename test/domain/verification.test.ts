import { expect, test } from 'vitest';
import { measure } from '../../app/domain/statistics/metrics.ts';
import { foldAccuracy, LOWEST_SCORE, ratesAtFar } from '../../app/domain/statistics/verification.ts';

const fold = (number, same, different) => [
  ...same.map((score) => ({ score, same: true, fold: number })),
  ...different.map((score) => ({ score, same: false, fold: number })),
];

test("each fold is judged at the other folds' threshold", () => {
  // Fold 0 alone gives 0.5, which gets 3 of fold 1's 4 right. Fold 1 alone gives 0.25, which gets 3 of fold 0's right.
  const pairs = [...fold(0, [0.9, 0.7], [0.1, 0.3]), ...fold(1, [0.8, 0.3], [0.2, 0])];
  expect(foldAccuracy(pairs)).toEqual({ accuracy: 0.75, standardError: 0, interval: [0.75, 0.75] });
});

test('a face that was not found is a miss, at any threshold', () => {
  const pairs = [0, 1].flatMap((number) => fold(number, [0.9, LOWEST_SCORE], [0.1, LOWEST_SCORE]));
  expect(foldAccuracy(pairs).accuracy).toBe(0.75);
});

test('a rate is given only where at least three false accepts fit', () => {
  const impostors = Float32Array.from({ length: 3000 }, (_, i) => i);
  const genuine = [2969, 2970, 2996, 3000].map((score) => ({ person: String(score), score }));
  // 30 impostors lie above 2969, and three above 2996.
  expect(ratesAtFar(genuine, impostors).rates).toEqual({ '0.01': 0.75, '0.001': 0.25 });
  expect(Object.keys(ratesAtFar(genuine, impostors.subarray(1)).rates)).toEqual(['0.01']);
});

test("an interval is the binomial's for separate people, and wider when pairs share a person", () => {
  const interval = (pairsEach) => {
    const genuine = Array.from({ length: 400 }, (_, i) => ({
      person: String(Math.floor(i / pairsEach)),
      score: i < 200 ? 1 : -1,
    }));
    return ratesAtFar(genuine, new Float32Array(1000)).intervals['0.01'];
  };
  // 0.5 ± 1.96 · √(0.25 / n), for 400 people and for 40.
  expect(interval(1).map((end) => Math.abs(Math.abs(end - 0.5) - 0.049) < 0.012)).toEqual([true, true]);
  expect(interval(10).map((end) => Math.abs(Math.abs(end - 0.5) - 0.155) < 0.035)).toEqual([true, true]);
});

test('rank 1 counts a spot with no face as a miss', () => {
  const photos = (people) => people.split('').map((person) => ({ person, file: '' }));
  const [a, b, c] = [0, 1, 2].map((axis) => Float32Array.from([0, 1, 2], (each) => Number(each === axis)));
  const metrics = measure({ id: photos('abc'), spot: photos('abbc') }, { id: [a, b, c], spot: [a, b, a, undefined] });
  expect(metrics).toMatchObject({ pairs: 12, rank1: 0.5, tarAtFar: {} });
});
