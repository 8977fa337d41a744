import { hash } from 'node:crypto';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { placing, transformPoint } from '../../app/domain/faces/geometry.ts';
import { OCCLUDERS, TEMPLATE_COUNTS, TEST_SEED } from '../../app/domain/faces/occlusion.ts';
import { CROP_LANDMARKS } from '../../app/engine/align.ts';
import { openBackend } from '../../app/engine/backends/index.ts';
import { chooseTemplate, drawTemplate } from '../../app/engine/occlusion/index.ts';
import { paste } from '../../app/engine/occlusion/paste.ts';
import { noise } from '../support/random.ts';
import { has } from '../support/real.ts';

const SIDE = 400;
const photo = (seed) => ({
  width: SIDE,
  height: SIDE,
  data: Uint8Array.from(noise(seed, 3 * SIDE * SIDE), (value) => 128 + 127 * value),
});
const between = (min, max) => fc.double({ min, max, noNaN: true });
const pose = fc
  .tuple(between(0.4, 2), between(-Math.PI, Math.PI))
  .map(([scale, turn]) => placing([56, 70], [200, 200], scale, turn));
const landmarksIn = (placed) => CROP_LANDMARKS.map((point) => transformPoint(placed, point));

test('every template is its own, the same each time, and none that evaluation uses', () => {
  const digests = (seed) =>
    OCCLUDERS.flatMap((kind) =>
      Array.from({ length: TEMPLATE_COUNTS[kind] }, (_, i) => hash('sha256', drawTemplate(kind, seed, i))),
    );
  expect(new Set([...digests('1'), ...digests(TEST_SEED)]).size).toBe(280);
  expect(hash('sha256', drawTemplate('mask', '1', 3))).toBe(hash('sha256', drawTemplate('mask', '1', 3)));
});

test('sunglasses hide the eyes and a mask the mouth, at any size and tilt, and neither the other', async () => {
  const [dark, light] = [0, 200].map((green) => ({
    ...photo(0),
    data: photo(0).data.map((_, at) => (at % 3 === 1 ? green : 255)),
  }));
  await fc.assert(
    fc.property(pose, fc.constantFrom(...OCCLUDERS), fc.nat(39), (placed, kind, index) => {
      const landmarks = landmarksIn(placed);
      const [first, second] = [dark, light].map(
        (image) => paste(image, landmarks, drawTemplate(kind, '1', index)).data,
      );
      const showing = landmarks
        .map(([x, y]) => 3 * (Math.floor(y) * SIDE + Math.floor(x)) + 1)
        .map((at) => second[at] - first[at]);
      const eyes = showing.slice(0, 2);
      const mouth = showing.slice(3);
      expect(Math.max(...(kind === 'mask' ? mouth : eyes))).toBeLessThan(40);
      expect(Math.min(...(kind === 'mask' ? eyes : mouth))).toBeGreaterThan(190);
    }),
    { numRuns: 30 },
  );
});

test('none, sunglasses and a mask are about equally likely', async () => {
  const choices = await Promise.all(
    Array.from({ length: 900 }, (_, face) => chooseTemplate({ cover: 'random', seed: '1' }, String(face))),
  );
  const counts = [...Map.groupBy(choices, (choice) => choice?.occluder).values()].map(
    ({ length }) => Math.abs(length - 300) < 45,
  );
  expect(counts).toEqual([true, true, true]);
});

test.runIf(has.tensorflow)('tfjs aligns and pastes to within one grey level of the plain path', async () => {
  const rasters = [(await openBackend('tfjs')).raster, (await openBackend('onnxruntime')).raster];
  const gap = ([first, second]) =>
    first.data.reduce((most, value, at) => Math.max(most, Math.abs(value - second.data[at])), 0);
  await fc.assert(
    fc.property(pose, fc.nat(), fc.constantFrom(...OCCLUDERS), (placed, seed, kind) => {
      const image = photo(seed);
      const view = placing([200.3, 199.1], [56, 56], 1 / Math.hypot(placed.a, placed.b), seed);
      expect(gap(rasters.map(({ warp }) => warp(image, view, { width: 112, height: 112 }, 0)))).toBeLessThanOrEqual(1);
      expect(
        gap(rasters.map((raster) => paste(image, landmarksIn(placed), drawTemplate(kind, '1', 0), raster))),
      ).toBeLessThanOrEqual(1);
    }),
    { numRuns: 10 },
  );
});
