import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { batches, splitPeople } from '../../app/domain/statistics/sampling.ts';
import { PRETRAINING, rateAt, stepsOf, TRANSFER_PRESETS } from '../../app/domain/training/recipes.ts';

const people = (count) =>
  Array.from({ length: count }, (_, i) => ({ name: `p${i}`, images: [`${i}a`, `${i}b`, `${i}c`] }));
const closeTo = (values) => values.map((value) => expect.closeTo(value, 8));

test("the paper's schedules", () => {
  const steps = stepsOf(TRANSFER_PRESETS.paper, 15_600);
  const inEpoch = (epoch) => rateAt(TRANSFER_PRESETS.paper, (epoch - 1) * 487, steps);
  expect(steps).toBe(50 * 487);
  expect([1, 10, 11, 25, 26, 50].map(inEpoch)).toEqual(closeTo([0.1, 0.1, 0.01, 0.01, 0.001, 0.001]));
  expect([49_999, 50_000, 80_000, 100_000].map((step) => rateAt(PRETRAINING, step, 140_000))).toEqual(
    closeTo([0.1, 0.01, 0.001, 0.0001]),
  );
});

test('each person is held out in exactly one fold, and is never on both sides', async () => {
  await fc.assert(
    fc.property(fc.integer({ min: 5, max: 60 }), fc.string(), (count, seed) => {
      const splits = [0, 1, 2, 3, 4].map((fold) => splitPeople(people(count), 5, fold, seed));
      expect(new Set(splits.flatMap(({ held }) => held.map(({ name }) => name))).size).toBe(count);
      for (const { training, held } of splits)
        expect([new Set([...training, ...held]).size, training.length + held.length]).toEqual([count, count]);
    }),
  );
});

test("an epoch shows each photo once, beside another of its person's, whatever step it is entered at", () => {
  const batchAt = batches(people(8), 6, '1');
  const epoch = [0, 1, 2, 3].flatMap(batchAt);
  expect(new Set(epoch.map(({ spot }) => spot)).size).toBe(24);
  expect(epoch.filter(({ id, spot, label }) => id === spot || id[0] !== spot[0] || spot[0] !== String(label))).toEqual(
    [],
  );
  expect(batchAt(5)).toEqual(batches(people(8), 6, '1')(5));
  expect(batchAt(4)).not.toEqual(batchAt(0));
});
