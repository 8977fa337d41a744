// Trains a plain stack of convolutions from random weights, and saves it as one of the project's own networks.
import { writeFileSync } from 'node:fs';
import type { Tensor } from '@tensorflow/tfjs-node-gpu';
import type { Preprocessing } from '../app/domain/models/models.ts';
import { interpret, uploadWeights } from '../app/engine/backends/tfjs/interpreter.ts';
import { tf } from '../app/engine/backends/tfjs/tensorflow.ts';
import { writeOnnx } from '../app/engine/onnx/file.ts';
import { GraphBuilder, type Graph } from '../app/engine/onnx/graph.ts';
import { ownNetworkPath, type OwnNetwork } from '../app/engine/own-networks.ts';
import { imageTensor } from '../app/engine/tensor.ts';
import { randomWeights } from '../app/engine/train/mobilefacenet.ts';
import type { Pixels } from '../app/imaging/pixels.ts';

export interface SmallNetwork {
  name: OwnNetwork;
  side: number;
  input: Preprocessing;
  layers: [channels: number, kernel: number, stride: number, padding: number][];
  steps: number;
  /** Adam's, which falls along a cosine. */
  rate: number;
  nextBatch(): { image: Pixels; labels: number[] }[];
  loss(labels: Tensor, outputs: Tensor): Tensor;
}

const REPORT_EVERY = 500;

function graphOf({ name, side, layers }: SmallNetwork): Graph {
  const graph = new GraphBuilder();
  let x = 'image';
  let inputs = 3;
  for (const [i, [outputs, kernelSide, stride, pad]] of layers.entries()) {
    const each = inputs * kernelSide ** 2;
    const kernel = {
      dims: [outputs, inputs, kernelSide, kernelSide],
      data: randomWeights(name, `${i}`, outputs * each, each),
    };
    const bias = { dims: [outputs], data: new Float32Array(outputs) };
    const attributes = { strides: [stride, stride], pads: [pad, pad, pad, pad] };
    x = graph.node('Conv', [x, graph.weight(`kernel${i}`, kernel), graph.weight(`bias${i}`, bias)], attributes);
    x = graph.node(i < layers.length - 1 ? 'Relu' : 'Flatten', [x]);
    inputs = outputs;
  }
  return graph.build([{ name: 'image', dims: ['batch', 3, side, side] }], [{ name: x, dims: ['batch', inputs] }]);
}

export function trainSmallNetwork(network: SmallNetwork): void {
  const { steps, rate } = network;
  const graph = graphOf(network);
  const weights = new Map([...uploadWeights(graph)].map(([name, tensor]) => [name, tf.variable(tensor)]));
  const optimiser = tf.train.adam(rate);
  let losses = 0;
  for (let step = 0; step < steps; step++) {
    Reflect.set(optimiser, 'learningRate', (rate * (1 + Math.cos((Math.PI * step) / steps))) / 2);
    const batch = network.nextBatch();
    losses += tf.tidy(() => {
      const images = batch.map(({ image }) => imageTensor(image, network.input));
      const input = tf.concat(images.map(({ data, dims }) => tf.tensor(data, [...dims])));
      const labels = tf.tensor(batch.map((sample) => sample.labels));
      const loss = () => network.loss(labels, interpret(graph, weights, input)[0]!).asScalar();
      return optimiser.minimize(loss, true)!.dataSync()[0]!;
    });
    if ((step + 1) % REPORT_EVERY > 0) continue;
    console.error(`Step ${step + 1} of ${steps}: loss ${(losses / REPORT_EVERY).toFixed(4)}`);
    losses = 0;
  }
  for (const [name, tensor] of weights)
    graph.weights.set(name, { dims: tensor.shape, data: tensor.dataSync<'float32'>() });
  writeFileSync(ownNetworkPath(network.name), writeOnnx(graph));
}
