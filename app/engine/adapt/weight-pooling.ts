import { CELLS } from '../../domain/models.ts';
import { splitTower } from '../heatmaps/head.ts';
import { mergingLayer } from '../heatmaps/weight-map.ts';
import { foldBatchNorm } from '../onnx/fold-batch-norm.ts';
import { floatWeight, numberAttribute, type Graph, type Node } from '../onnx/graph.ts';

/** The weight that holds W. While training it is replaced by its free parameters. */
export const POOLING = 'pooling';

function channelsOf(kernel: Float32Array): Float32Array[] {
  return Array.from({ length: kernel.length / CELLS }, (_, c) => kernel.subarray(c * CELLS, (c + 1) * CELLS));
}

function sumOf(values: Float32Array): number {
  return values.reduce((sum, value) => sum + value, 0);
}

/** The paper's GWP-C: each channel's 49 values with the negative ones cut off, rescaled to sum to 1. */
export function asShares(kernel: Float32Array): Float32Array {
  const shares = kernel.map((value) => Math.max(value, 0) + 1e-8);
  const sums = channelsOf(shares).map(sumOf);
  return shares.map((value, at) => value / sums[Math.floor(at / CELLS)]!);
}

/**
 * The tower that distillation starts from, made of the teacher's weights alone. Its batch norm is folded, and its
 * separable 7×7 convolution becomes GWP, followed by a batch norm that takes over each channel's sign, scale and bias.
 * A tower with another kind of head keeps it.
 */
export function studentOf(teacher: Graph): Graph {
  const tower = foldBatchNorm(teacher);
  const layer = mergingLayer(splitTower(tower).head);
  const [x = '', kernelName = '', biasName] = layer.inputs;
  if (numberAttribute(layer, 'group', 1) === 1) return tower;
  const { dims, data: kernel } = floatWeight(tower, kernelName);

  const sums = Float32Array.from(channelsOf(kernel), sumOf);
  const statistics = {
    gamma: sums,
    beta: biasName ? floatWeight(tower, biasName).data : sums.map(() => 0),
    mean: sums.map(() => 0),
    variance: sums.map(() => 1),
  };
  const weights = new Map([...tower.weights].filter(([name]) => !layer.inputs.includes(name)));
  weights.set(POOLING, {
    dims,
    data: asShares(kernel.map((value, at) => value * Math.sign(sums[Math.floor(at / CELLS)]!))),
  });
  const names = Object.entries(statistics).map(([part, data]) => {
    weights.set(`${POOLING}/${part}`, { dims: [data.length], data });
    return `${POOLING}/${part}`;
  });
  const pooled = `${POOLING}/output`;
  const head: Node[] = [
    { ...layer, inputs: [x, POOLING], outputs: [pooled] },
    { op: 'BatchNormalization', inputs: [pooled, ...names], outputs: layer.outputs, attributes: { epsilon: 1e-5 } },
  ];
  return { ...tower, weights, nodes: tower.nodes.flatMap((node) => (node === layer ? head : node)) };
}
