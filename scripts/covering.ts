// Reproduces models/covering.onnx, which tells masks and sunglasses: from random weights, on LFW's training half with
// drawn occluders pasted on. What was pasted is the label.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import pMap from 'p-map';
import { OCCLUDERS } from '../app/domain/occlusion.ts';
import { seeded } from '../app/domain/random.ts';
import { CROP_SIDE } from '../app/engine/align.ts';
import { COVERING_INPUT, COVERING_NETWORK } from '../app/engine/appearance.ts';
import { interpret, uploadWeights } from '../app/engine/backends/tfjs/interpreter.ts';
import { tf } from '../app/engine/backends/tfjs/tensorflow.ts';
import { writeOnnx } from '../app/engine/onnx/file.ts';
import { GraphBuilder, type Graph } from '../app/engine/onnx/graph.ts';
import { imageTensor } from '../app/engine/tensor.ts';
import { randomWeights } from '../app/engine/train/mobilefacenet.ts';
import { prepare } from '../app/services/training/lessons.ts';
import { capped, examplesOf } from '../app/services/training/population.ts';
import type { Context } from '../app/services/workbench.ts';
import { readTrainingPeople } from '../app/store/datasets/people.ts';
import { DATA, inWorkbench } from '../bench/places.ts';

const [FACES, STEPS, BATCH, RATE] = [14_000, 3000, 32, 0.002];
/** Of the faces, the share with nothing pasted on, and the share with an occluder under the usual one. */
const [BARE, DOUBLED] = [0.25, 0.12];
/** Each layer's channels, kernel, stride and padding. */
const LAYERS = [
  [16, 4, 4, 0],
  [24, 3, 2, 1],
  [32, 3, 2, 1],
  [32, 3, 2, 1],
  [32, 4, 1, 0],
  [2, 1, 1, 0],
] as const;

function network(): Graph {
  const graph = new GraphBuilder();
  let [x, inputs] = ['image', 3];
  for (const [i, [outputs, side, stride, pad]] of LAYERS.entries()) {
    const each = inputs * side * side;
    const kernel = {
      dims: [outputs, inputs, side, side],
      data: randomWeights('covering', `${i}`, outputs * each, each),
    };
    const bias = { dims: [outputs], data: new Float32Array(outputs) };
    const attributes = { strides: [stride, stride], pads: [pad, pad, pad, pad] };
    x = graph.node('Conv', [x, graph.weight(`kernel${i}`, kernel), graph.weight(`bias${i}`, bias)], attributes);
    x = graph.node(i < LAYERS.length - 1 ? 'Relu' : 'Flatten', [x]);
    inputs = outputs;
  }
  return graph.build([{ name: 'image', dims: ['batch', 3, CROP_SIDE, CROP_SIDE] }], [{ name: x, dims: ['batch', 2] }]);
}

const { pick, chance } = seeded('covering');

async function faces(context: Context) {
  const everybody = await readTrainingPeople({ folder: join(DATA, 'lfw'), exclude: join(DATA, 'mfr2') });
  const people = await examplesOf(context, everybody.map(capped), new Map(), {});
  const detector = await context.models.detector();
  const draws = Array.from({ length: FACES }, () => ({
    example: { ...pick(pick(people)), covered: chance(BARE) },
    beneath: chance(DOUBLED) ? pick(OCCLUDERS) : undefined,
  }));
  return pMap(
    draws,
    async ({ example, beneath }, i) => {
      const syllabus = { seed: 'covering', detector, people, beneath, pasting: { seed: '1' } };
      const { crop, occluder } = await prepare(context, syllabus, [example], String(i));
      return { crop, labels: ['mask', 'sunglasses'].map((kind) => Number(kind === occluder || kind === beneath)) };
    },
    { concurrency: context.engine.capacity },
  );
}

const [lessons, graph] = [await inWorkbench({}, faces), network()];
const weights = new Map([...uploadWeights(graph)].map(([name, tensor]) => [name, tf.variable(tensor)]));
const optimiser = tf.train.adam(RATE);
for (let step = 0; step < STEPS; step++) {
  Reflect.set(optimiser, 'learningRate', (RATE * (1 + Math.cos((Math.PI * step) / STEPS))) / 2);
  const batch = Array.from({ length: BATCH }, () => pick(lessons));
  tf.tidy(() => {
    const images = batch.map(({ crop }) => imageTensor(crop, COVERING_INPUT));
    const input = tf.concat(images.map(({ data, dims }) => tf.tensor(data, [...dims])));
    const labels = tf.tensor(batch.map((lesson) => lesson.labels));
    optimiser.minimize(() => tf.losses.sigmoidCrossEntropy(labels, interpret(graph, weights, input)[0]!));
  });
}
for (const [name, tensor] of weights)
  graph.weights.set(name, { dims: tensor.shape, data: tensor.dataSync<'float32'>() });
writeFileSync(COVERING_NETWORK, writeOnnx(graph));
