// Reproduces models/covering.onnx, which tells masks and sunglasses: from random weights, on LFW's training half with
// drawn occluders pasted on. What was pasted is the label.
import { join } from 'node:path';
import pMap from 'p-map';
import { OCCLUDERS } from '../app/domain/faces/occlusion.ts';
import { seeded } from '../app/domain/shared/random.ts';
import { CROP_SIDE } from '../app/engine/align.ts';
import { COVERING_INPUT } from '../app/engine/appearance.ts';
import { tf } from '../app/engine/backends/tfjs/tensorflow.ts';
import { readTrainingPeople } from '../app/formats/datasets/people.ts';
import type { Context } from '../app/services/context.ts';
import { prepare } from '../app/services/training/distillation.ts';
import { capped, examplesOf } from '../app/services/training/population.ts';
import { DATA, inWorkbench } from '../bench/places.ts';
import { trainSmallNetwork } from './small-network.ts';

const FACES = 14_000;
const BATCH = 32;
/** Of the faces, the share with nothing pasted on, and the share with an occluder under the usual one. */
const BARE = 0.25;
const DOUBLED = 0.12;

const { pick, chance } = seeded('covering');

async function faces(context: Context) {
  const everybody = await readTrainingPeople({ folder: join(DATA, 'lfw'), exclude: join(DATA, 'mfr2') });
  const people = await examplesOf(context, everybody.map(capped), new Map());
  const detector = await context.models.detector();
  const draws = Array.from({ length: FACES }, () => ({
    example: { ...pick(pick(people)), covered: chance(BARE) },
    beneath: chance(DOUBLED) ? pick(OCCLUDERS) : undefined,
  }));
  return pMap(
    draws,
    async ({ example, beneath }, i) => {
      const data = { seed: 'covering', detector, people, beneath, pasting: { seed: '1' } };
      const { crop, occluder } = await prepare(context, data, [example], String(i));
      return {
        image: crop,
        labels: ['mask', 'sunglasses'].map((kind) => Number(kind === occluder || kind === beneath)),
      };
    },
    { concurrency: context.engine.capacity },
  );
}

const samples = await inWorkbench({}, faces);
trainSmallNetwork({
  name: 'covering',
  side: CROP_SIDE,
  input: COVERING_INPUT,
  layers: [
    [16, 4, 4, 0],
    [24, 3, 2, 1],
    [32, 3, 2, 1],
    [32, 3, 2, 1],
    [32, 4, 1, 0],
    [2, 1, 1, 0],
  ],
  steps: 3000,
  rate: 0.002,
  nextBatch: () => Array.from({ length: BATCH }, () => pick(samples)),
  loss: (labels, outputs) => tf.losses.sigmoidCrossEntropy(labels, outputs),
});
