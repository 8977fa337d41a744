// The paper's figure 2, with random weights.
import { randomNormal } from 'd3-random';
import { CELLS } from '../../domain/models/models.ts';
import { seeded } from '../../domain/shared/random.ts';
import { CROP_SIDE } from '../align.ts';
import { GraphBuilder, type Graph } from '../onnx/graph.ts';
import { withHead } from './heads.ts';

const DIMENSIONS = 128;

/** Each stage halves the map through `entry` channels, then has `blocks` residual blocks through twice its `channels`. */
const STAGES = [
  { entry: 128, channels: 64, blocks: 4 },
  { entry: 256, channels: 128, blocks: 6 },
  { entry: 512, channels: 128, blocks: 2 },
];

/** He's initialisation for a layer with so many inputs to each output. */
export function randomWeights(seed: string, name: string, length: number, inputs: number): Float32Array {
  const normal = randomNormal.source(seeded(seed, name).next)(0, Math.sqrt(2 / inputs));
  return Float32Array.from({ length }, () => normal());
}

/** @param width scales every layer's channels; the paper's network has 1 */
export function mobileFaceNet(seed: string, width: number): Graph {
  const graph = new GraphBuilder();
  const scaled = (channels: number): number => Math.max(4, Math.round(channels * width));
  const filled = (length: number, value: number): Float32Array => new Float32Array(length).fill(value);
  let x = 'image';
  let channels = 3;
  let layers = 0;

  function layer(outputs: number, side: 1 | 3, { stride = 1, depthwise = false, linear = false } = {}): void {
    const name = `layer${++layers}`;
    const group = depthwise ? channels : 1;
    const pad = side >> 1;
    const inputs = (channels / group) * side * side;
    const kernel = graph.weight(`${name}/kernel`, {
      dims: [outputs, channels / group, side, side],
      data: randomWeights(seed, name, outputs * inputs, inputs),
    });
    const statistics = Object.entries({ gamma: 1, beta: 0, mean: 0, variance: 1 }).map(([part, value]) =>
      graph.weight(`${name}/${part}`, { dims: [outputs], data: filled(outputs, value) }),
    );
    x = graph.node('Conv', [x, kernel], { group, strides: [stride, stride], pads: [pad, pad, pad, pad] });
    x = graph.node('BatchNormalization', [x, ...statistics], { epsilon: 0.001 });
    if (!linear)
      x = graph.node('PRelu', [
        x,
        graph.weight(`${name}/slope`, { dims: [outputs, 1, 1], data: filled(outputs, 0.25) }),
      ]);
    channels = outputs;
  }

  function bottleneck(through: number, outputs: number, stride: number): void {
    const input = x;
    layer(scaled(through), 1);
    layer(channels, 3, { stride, depthwise: true });
    layer(scaled(outputs), 1, { linear: true });
    if (stride === 1) x = graph.node('Add', [x, input]);
  }

  layer(scaled(64), 3, { stride: 2 });
  layer(channels, 3, { depthwise: true });
  for (const stage of STAGES) {
    bottleneck(stage.entry, stage.channels, 2);
    for (let block = 0; block < stage.blocks; block++) bottleneck(2 * stage.channels, stage.channels, 1);
  }
  layer(scaled(512), 1);

  const standard = (length: number) => ({ mean: filled(length, 0), variance: filled(length, 1) });
  return withHead(graph.build([{ name: 'image', dims: ['batch', 3, CROP_SIDE, CROP_SIDE] }], [{ name: x }]), {
    free: randomWeights(seed, 'pooling', channels * CELLS, CELLS),
    pooled: standard(channels),
    dense: randomWeights(seed, 'dense', channels * DIMENSIONS, channels),
    embedded: standard(DIMENSIONS),
  });
}
