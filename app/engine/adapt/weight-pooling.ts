import { CELLS, GRID, POOLING } from '../../domain/models/models.ts';
import { splitTower } from '../heatmaps/head.ts';
import { cellWeighting, inputsOfDense, mergingLayer } from '../heatmaps/weight-map.ts';
import { foldBatchNorm } from '../onnx/fold-batch-norm.ts';
import { floatWeight, numberAttribute, type Graph, type Node } from '../onnx/graph.ts';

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
 * A dense head cannot give way to a pooling, so equation 3's W goes in front of it: each value of the feature map is
 * multiplied by 49 times its cell's weight. The weights start even, which changes nothing.
 */
function withCellWeights(tower: Graph): Graph {
  const { stem, head } = splitTower(tower);
  if (cellWeighting(head)) return tower;
  const channels = inputsOfDense(head, mergingLayer(head)) / CELLS;
  const map = stem.outputs[0]!.name;
  const [weighted, scaled, cells] = ['weighted', 'scaled', 'cells'].map((part) => `${POOLING}/${part}`);
  const weights = new Map(tower.weights)
    .set(POOLING, { dims: [channels, GRID, GRID], data: new Float32Array(channels * CELLS).fill(1 / CELLS) })
    .set(cells!, { dims: [], data: Float32Array.of(CELLS) });
  const nodes = tower.nodes.flatMap((node): Node[] =>
    node.inputs[0] === map
      ? [
          { op: 'Mul', inputs: [map, POOLING], outputs: [weighted!], attributes: {} },
          { op: 'Mul', inputs: [weighted!, cells!], outputs: [scaled!], attributes: {} },
          { ...node, inputs: node.inputs.with(0, scaled!) },
        ]
      : [node],
  );
  return { ...tower, nodes, weights };
}

/**
 * The tower that distillation starts from, made of the teacher's weights alone. Its batch norm is folded, and its
 * separable 7×7 convolution becomes GWP, followed by a batch norm that takes over each channel's sign, scale and bias.
 * A tower with a dense head keeps it, behind a W of its own.
 */
export function studentOf(teacher: Graph): Graph {
  const tower = foldBatchNorm(teacher);
  const layer = mergingLayer(splitTower(tower).head);
  const [x = '', kernelName = '', biasName] = layer.inputs;
  if (numberAttribute(layer, 'group', 1) === 1)
    return layer.op === 'GlobalAveragePool' ? tower : withCellWeights(tower);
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
