import { expect, test } from 'vitest';
import { foldAccuracy, LOWEST_SCORE, tarAtFar } from '../../app/domain/verification.ts';

const fold = (number, same, different) => [
  ...same.map((score) => ({ score, same: true, fold: number })),
  ...different.map((score) => ({ score, same: false, fold: number })),
];

test("each fold is judged at the other folds' threshold", () => {
  // Fold 0 alone gives 0.5, which gets 3 of fold 1's 4 right. Fold 1 alone gives 0.25, which gets 3 of fold 0's right.
  const pairs = [...fold(0, [0.9, 0.7], [0.1, 0.3]), ...fold(1, [0.8, 0.3], [0.2, 0])];
  expect(foldAccuracy(pairs)).toEqual({ accuracy: 0.75, standardError: 0 });
});

test('a face that was not found is a miss, at any threshold', () => {
  const pairs = [0, 1].flatMap((number) => fold(number, [0.9, LOWEST_SCORE], [0.1, LOWEST_SCORE]));
  expect(foldAccuracy(pairs).accuracy).toBe(0.75);
});

test('a rate is given only where the impostor pairs can show it', () => {
  const impostors = Float32Array.from({ length: 1000 }, (_, i) => i);
  // 10 impostors lie above 989, and one above 998.
  expect(tarAtFar(Float32Array.of(989, 990, 998, 1000), impostors)).toEqual({ '0.01': 0.75, '0.001': 0.25 });
});
