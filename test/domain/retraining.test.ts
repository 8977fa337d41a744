import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { conditionOf, qualityGroupOf } from '../../app/domain/faces/condition.ts';
import { placing, transformPoint } from '../../app/domain/faces/geometry.ts';
import { compareModels } from '../../app/domain/training/comparison.ts';
import { lookAlikes, peopleOf, splitPairs } from '../../app/domain/training/pairs.ts';
import { expectedSeconds, PRESET_NAMES } from '../../app/domain/training/retraining.ts';
import { CROP_LANDMARKS } from '../../app/engine/align.ts';
import { calibrationSet, crowd } from '../support/made-up-people.ts';

test('no split puts linked faces on both sides, or holds out a face that was trained on', async () => {
  const link = fc.tuple(fc.nat(79), fc.nat(79));
  await fc.assert(
    fc.property(
      fc.array(link, { maxLength: 40, size: 'max' }),
      fc.array(link, { maxLength: 5 }),
      fc.array(fc.nat(79)),
      (links, twins, trained) => {
        const faces = [...Array(80).keys()];
        const people = peopleOf(
          faces,
          links.map(([idFace, spotFace]) => ({ idFace, spotFace, label: 'same', checked: false })),
        );
        const personOf = (face) => people.findIndex((own) => own.includes(face));
        const { training, held } = splitPairs(
          people,
          twins.map(([p, q]) => [personOf(p), personOf(q)]),
          new Map(trained.map((face) => [face, 'training'])),
        );
        const isHeld = (face) => held.flat().includes(face);
        expect([...training, ...held].flat().toSorted((p, q) => p - q)).toEqual(faces);
        expect([...links, ...twins].filter(([p, q]) => isHeld(p) !== isHeld(q))).toEqual([]);
        expect(trained.filter(isHeld)).toEqual([]);
      },
    ),
  );
});

test('one person entered twice is found among strangers', () => {
  const people = crowd('person', 60).map(({ embedding }) => [embedding]);
  expect(lookAlikes([...people, people[7]])).toEqual([[7, 60]]);
});

test.each([
  ['better', 150, { mask: 1.3, poor: 1.5 }],
  ['worse', 150, { mask: 1, sunglasses: 1, poor: 1, clear: 2.5 }],
  ['unclear', 150, {}],
  ['too-little', 20, { mask: 0.5, poor: 0.5 }],
])('a model is judged %s', (verdict, people, blur) => {
  const weak = { mask: 3, sunglasses: 3, poor: 3 };
  const comparison = compareModels({
    before: calibrationSet(people, { blur: weak }),
    after: calibrationSet(people, { blur: { ...weak, ...blur } }),
  });
  expect(comparison).toMatchObject({ verdict, people, pairs: people });
});

test("a face's turn does not depend on its size or tilt, and its flaws decide its crowd", async () => {
  const sharp = { covering: 'mask', sharpness: 0.6 } as const;
  const turned = CROP_LANDMARKS.with(2, [56.1 + 17.6, 71.7]);
  await fc.assert(
    fc.property(
      fc.double({ min: 0.5, max: 20, noNaN: true }),
      fc.double({ min: -3, max: 3, noNaN: true }),
      (scale, tilt) => {
        const landmarks = turned.map((point) => transformPoint(placing([0, 0], [9, 9], scale, tilt), point));
        expect(conditionOf({ landmarks }, sharp).turn).toBeCloseTo(45, 0);
      },
    ),
  );
  const frontal = conditionOf({ landmarks: [...CROP_LANDMARKS] }, sharp);
  const changes: object[] = [
    {},
    { eyeDistance: 12 },
    { sharpness: 0.3 },
    { eyeDistance: 6 },
    { sharpness: 0.1 },
    { turn: 80 },
    { covering: 'both' },
  ];
  expect(changes.map((change) => qualityGroupOf({ ...frontal, ...change }))).toEqual([
    'mask',
    'poor',
    'poor',
    ...Array(4).fill('unsuitable'),
  ]);
});

test('the full preset is never promised sooner than the quick one, whichever of them last showed the pace', async () => {
  const last = fc.record({
    preset: fc.constantFrom(...PRESET_NAMES),
    progress: fc.record({ secondsAStep: fc.double({ min: 0.01, max: 60, noNaN: true }) }),
  });
  await fc.assert(
    fc.property(fc.nat(20_000), last, (pairs, earlier: any) => {
      expect(expectedSeconds('full', pairs, earlier)).toBeGreaterThan(expectedSeconds('quick', pairs, earlier));
    }),
  );
});
