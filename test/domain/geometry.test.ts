import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { centralFace, mainFace } from '../../app/domain/faces/faces.ts';
import {
  distance,
  fitSimilarity,
  intersectionOverUnion,
  invert,
  placing,
  transformPoint,
} from '../../app/domain/faces/geometry.ts';
import { CROP_LANDMARKS } from '../../app/engine/align.ts';

const between = (min, max) => fc.double({ min, max, noNaN: true });
const point = fc.tuple(between(-4000, 4000), between(-4000, 4000));
const similarity = fc
  .tuple(point, point, between(0.05, 40), between(-Math.PI, Math.PI))
  .map((parts) => placing(...parts));

test('the fit recovers any similarity from five landmarks', async () => {
  await fc.assert(
    fc.property(similarity, point, (moved, elsewhere) => {
      const back = fitSimilarity(
        CROP_LANDMARKS.map((landmark) => transformPoint(moved, landmark)),
        CROP_LANDMARKS,
      );
      expect(distance(transformPoint(back, transformPoint(moved, elsewhere)), elsewhere)).toBeLessThan(1e-4);
    }),
  );
});

test('a similarity and its inverse cancel', async () => {
  await fc.assert(
    fc.property(similarity, point, (moved, start) => {
      expect(distance(transformPoint(invert(moved), transformPoint(moved, start)), start)).toBeLessThan(1e-6);
    }),
  );
});

test('overlap of boxes', () => {
  expect(intersectionOverUnion([0, 0, 10, 10], [5, 0, 10, 10])).toBeCloseTo(1 / 3);
  expect(intersectionOverUnion([0, 0, 10, 10], [20, 20, 10, 10])).toBe(0);
});

test("an ID card's portrait is its main face, though the ghost image is more central", () => {
  const portrait = { box: [60, 180, 200, 260] as const };
  const ghost = { box: [470, 270, 60, 70] as const };
  const card = { width: 1000, height: 630 };
  expect(mainFace([ghost, portrait], card)).toBe(portrait);
  expect(centralFace([portrait, ghost], card)).toBe(ghost);
});
