import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { intersectionOverUnion } from '../../app/domain/faces/geometry.ts';
import { CROP_LANDMARKS } from '../../app/engine/align.ts';
import { openBackend } from '../../app/engine/backends/index.ts';
import { mirrorDetection } from '../../app/engine/detect/detector.ts';
import { loadDetector } from '../../app/engine/detect/index.ts';
import { Pyramid } from '../../app/imaging/pyramid.ts';
import { drawPixels } from '../support/drawn.ts';
import { specOf } from '../support/engine.ts';
import { squareDetector } from '../support/networks.ts';

const detect = await loadDetector(await openBackend('onnxruntime'), specOf(squareDetector(), 'yunet'));

test('a face is found once, wherever it lies among the tiles and whatever its size', async () => {
  const place = fc.double({ min: 0, max: 1, noNaN: true });
  await fc.assert(
    fc.asyncProperty(fc.integer({ min: 20, max: 1100 }), place, place, async (side, across, down) => {
      const x = Math.floor(across * (1500 - side));
      const y = Math.floor(down * (1100 - side));
      const faces = await detect(new Pyramid(drawPixels([{ person: 1, x, y, side }], { width: 1500, height: 1100 })));
      expect(faces).toHaveLength(1);
      expect(intersectionOverUnion(faces[0].box, [x, y, side, side])).toBeGreaterThan(0.85);
    }),
    {
      numRuns: 25,
      examples: [
        [30, 0.5, 0.5],
        [30, 0.47, 0.46],
        [120, 0.5, 0.5],
      ],
    },
  );
});

test('a face seen in a mirror keeps its left eye on the left', () => {
  const seen = { box: [10, 20, 90, 80], landmarks: CROP_LANDMARKS, confidence: 0.7 } as any;
  const { box, landmarks } = mirrorDetection(seen, 112);
  expect(box).toEqual([12, 20, 90, 80]);
  expect(landmarks.flat()).toEqual(CROP_LANDMARKS.flat().map((value) => expect.closeTo(value, 0)));
});

test.each([
  [1, 1],
  [1, 3000],
  [3000, 2],
])('an image of %d×%d has no face, and is no error', async (width, height) => {
  expect(await detect(new Pyramid(drawPixels([], { width, height })))).toEqual([]);
});
