import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { scoreOf, unit } from '../../app/domain/faces/embeddings.ts';
import { POOLINGS, PRETRAINING, TRANSFER_PRESETS } from '../../app/domain/training/recipes.ts';
import { openBackend } from '../../app/engine/backends/index.ts';
import { readOnnx } from '../../app/engine/onnx/file.ts';
import { sizeOf } from '../../app/engine/tensor.ts';
import { drawPixels } from '../support/drawn.ts';
import { embedderOf, specOf } from '../support/engine.ts';
import { seededTower } from '../support/networks.ts';
import { noise } from '../support/random.ts';
import { has } from '../support/real.ts';

const crop = (person, take = 0) => drawPixels([{ person, x: 0, y: 0, side: 112 }], { width: 112, height: 112, take });
const people = (count) => Array.from({ length: count }, (_, i) => i);
const batchOf = (labels) => ({
  labels,
  crops: { id: labels.map((each) => crop(each)), spot: labels.map((each) => crop(each, 1)) },
});

// Each of these loads TensorFlow.
const load = async (path) =>
  has.tensorflow ? import(/* @vite-ignore */ `${import.meta.dirname}/../../app/engine/${path}.ts`) : {};
const { tf } = await load('backends/tfjs/tensorflow');
const { POOLING_WEIGHTS } = await load('train/global-weight-pooling');
const { arcFaceLoss, tripletLoss } = await load('train/losses');
const { mobileFaceNet } = await load('train/mobilefacenet');
const { Trainer } = await load('train/trainer');

describe.runIf(has.tensorflow)('training', () => {
  const base = specOf(seededTower(1));
  const { preprocessing } = base;
  const transferring = (changes) =>
    Trainer.start({
      preprocessing,
      backend: 'onnxruntime',
      recipe: { ...TRANSFER_PRESETS.gentle, ...changes },
      from: { base, crops: people(200).map((each) => crop(each)) },
    });

  test.each(['gap', 'gwp-a', 'gwp-b', 'gwp-c'])(
    "each channel's %s weights are shares that sum to 1, with finite gradients",
    async (pooling) => {
      const channel = fc.array(fc.float({ min: -50, max: 50, noNaN: true }), { minLength: 49, maxLength: 49 });
      await fc.assert(
        fc.property(channel, (values) => {
          const free = tf.tensor([values, values.map((value) => -Math.abs(value) - 1), Array(49).fill(0)]);
          const weights = POOLING_WEIGHTS[pooling](free);
          expect(weights.sum(1).arraySync()).toEqual(Array(3).fill(expect.closeTo(1, 5)));
          expect(weights.min().arraySync()).toBeGreaterThanOrEqual(0);
          expect(
            tf
              .grad((x) => POOLING_WEIGHTS[pooling](x).square().sum())(free)
              .dataSync()
              .every(Number.isFinite),
          ).toBe(true);
        }),
      );
    },
  );

  test('the options differ as the paper says', () => {
    const first = (pooling) => POOLING_WEIGHTS[pooling](tf.tensor([[2, -1, 1, ...Array(46).fill(0)]])).dataSync()[0];
    const { E } = Math;
    expect(POOLINGS.map(first)).toEqual(
      [1 / 49, 2, E ** 2 / (E ** 2 + 1 / E + E + 46), E ** 2 / (E ** 2 + E + 47), 2 / 3].map((value) =>
        expect.closeTo(value, 5),
      ),
    );
  });

  test("the hardest negative is never the same person's", () => {
    // Rows 0 and 1 are one person, with identical photos. The third is at a cosine of 0.8 to them.
    const photos = tf.tensor([
      [1, 0],
      [1, 0],
      [0.8, 0.6],
    ]);
    expect(tripletLoss(photos, photos, [0, 0, 1], 0.3).arraySync()).toBeCloseTo(0.8 - 1 + 0.3, 5);
  });

  test("ArcFace adds its margin to the angle of a face's own person", () => {
    const face = tf.tensor([[3 * Math.cos(0.6), 3 * Math.sin(0.6)]]);
    const centres = tf.tensor([
      [2, 0],
      [0, 5],
    ]);
    const expected = Math.log(1 + Math.exp(64 * (Math.sin(0.6) - Math.cos(0.6 + 0.5))));
    expect(arcFaceLoss(face, centres, [0], 0.5).arraySync()).toBeCloseTo(expected, 3);
  });

  test("the paper's network has its size", () => {
    const { weights } = mobileFaceNet('1', 1);
    expect(weights.get('pooling')!.dims).toEqual([512, 1, 7, 7]);
    expect([...weights.values()].reduce((sum, { dims }) => sum + sizeOf(dims), 0) / 1e6).toBeCloseTo(1.02, 1);
  });

  test.each([
    [
      'ArcFace with live batch norm',
      PRETRAINING,
      { seed: '1', width: 0.1, people: 20 },
      ['centres', 'both pooling', 'both layer48/kernel', 'both layer1/kernel'],
    ],
    [
      'the triplet loss, folded',
      TRANSFER_PRESETS.gentle,
      undefined,
      ['id pooling', 'spot pooling', 'spot embedding/dense', 'id w1'],
    ],
  ])('the gradients of %s, summed over small batches, agree with finite differences', async (_, recipe, from, keys) => {
    const trainer = await (from
      ? Trainer.start({ preprocessing, backend: 'onnxruntime', recipe, from })
      : transferring({ pooling: 'gwp-a' }));
    const spec = {
      preprocessing,
      backend: 'onnxruntime',
      recipe: from ? recipe : { ...recipe, pooling: 'gwp-a' as const },
    };
    const state = trainer.save();
    const batch = batchOf(people(20));
    const { gradients } = await trainer.gradients(batch);
    for (const key of keys) {
      const gradient = gradients.get(key)!;
      const [value] = state.parameters.get(key)!;
      const length = gradient.norm().arraySync() as number;
      const direction = unit(gradient.dataSync() as Float32Array);
      const lossAt = async (step) => {
        const moved = [{ ...value, data: value.data.map((each, at) => each + step * direction[at]) }];
        const other = await Trainer.start({
          ...spec,
          from: { ...state, parameters: new Map(state.parameters).set(key, moved) },
        });
        return (await other.gradients(batch)).loss;
      };
      const step = (from ? 0.01 : 0.0001) / length;
      expect(((await lossAt(step)) - (await lossAt(-step))) / (2 * step) / length).toBeCloseTo(1, 1);
    }
  });

  test('a refitted and folded GSC tower gives the embeddings that it gave before', async () => {
    const backend = await openBackend('onnxruntime');
    const exported = specOf(readOnnx((await transferring({ pooling: 'gsc' })).export('id')));
    const before = await embedderOf(backend, base);
    const after = await embedderOf(backend, exported);
    const unseen = {
      ...crop(0),
      data: crop(999).data.map((value, at) => (at % 997 ? value : 128 + 100 * noise(at, 1)[0])),
    };
    expect(scoreOf(await before(unseen), await after(unseen))).toBeGreaterThan(0.9999);
  });

  test.each([
    ['siamese', 'all', []],
    ['pseudo-siamese', 'all', ['w1', 'pooling', 'embedding/dense']],
    ['shared-embedding', 'all', ['w1', 'pooling']],
    ['pseudo-siamese', 'last-stage', ['pooling', 'embedding/dense']],
    ['pseudo-siamese', 'head', ['pooling', 'embedding/dense']],
  ])('%s towers trained to the depth %s differ in %j, learn, and leak no tensor', async (towers, depth, differing) => {
    const trainer = await transferring({ towers, depth });
    const losses = [] as number[];
    const tensors = new Set();
    for (let step = 0; step < 25; step++) {
      losses.push(await trainer.step({ ...batchOf(people(8)), rate: 0.002, step }));
      tensors.add(tf.memory().numTensors);
    }
    const id = readOnnx(trainer.export('id')).weights;
    const spot = readOnnx(trainer.export('spot')).weights;
    expect(
      ['w1', 'pooling', 'embedding/dense'].filter((name) => id.get(name)!.data.join() !== spot.get(name)!.data.join()),
    ).toEqual(differing);
    expect(
      tf
        .tensor(spot.get('pooling')!.data as Float32Array, [64, 49])
        .sum(1)
        .sub(1)
        .abs()
        .max()
        .arraySync(),
    ).toBeLessThan(1e-5);
    expect(losses.at(-1)).toBeLessThan(losses[0]);
    expect(tensors.size).toBe(1);
  });
});
