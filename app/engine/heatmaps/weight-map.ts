import { CELLS, POOLING, type WeightMap } from '../../domain/models/models.ts';
import { floatWeight, numberAttribute, type Graph, type Node } from '../onnx/graph.ts';

function shares(values: number[]): number[] {
  const total = values.reduce((sum, value) => sum + value, 0);
  return values.map((value) => (total > 0 ? value / total : 1 / values.length));
}

function hasInputsFirst(dense: Node): boolean {
  return dense.op !== 'Conv' && numberAttribute(dense, 'transB', 0) === 0;
}

export function inputsOfDense(head: Graph, dense: Node): number {
  const { dims, data } = head.weights.get(dense.inputs[1]!)!;
  return hasInputsFirst(dense) ? dims[0]! : data.length / dims[0]!;
}

/** For each value of the feature map that `layer` reads, the size of the weights on it. */
function magnitudes(head: Graph, layer: Node, pooling: boolean): number[] {
  const { dims, data: stored } = head.weights.get(layer.inputs[1]!)!;
  const data = Array.from<number | bigint, number>(stored, Number);
  if (pooling) return data.map(Math.abs);
  const inputsFirst = hasInputsFirst(layer);
  const inputs = inputsOfDense(head, layer);
  const squares = new Float64Array(inputs);
  data.forEach((weight, at) => (squares[inputsFirst ? Math.floor(at / dims[1]!) : at % inputs]! += weight ** 2));
  return Array.from(squares, Math.sqrt);
}

/** The layer of a head that merges the 49 cells. */
export function mergingLayer(head: Graph): Node {
  return head.nodes.find(({ op, inputs }) =>
    op === 'Conv'
      ? head.weights.get(inputs[1]!)!.dims[2]! ** 2 === CELLS
      : ['Gemm', 'MatMul', 'GlobalAveragePool'].includes(op),
  )!;
}

/** The layer that weights each cell in front of a dense head, where an adapter has put one. */
export function cellWeighting({ nodes }: Graph): Node | undefined {
  return nodes.find(({ op, inputs }) => op === 'Mul' && inputs[1] === POOLING);
}

/** W of the paper's equations 1 to 3, or a dense layer's weights, or the product where W stands in front of one. */
export function weightMap(head: Graph): WeightMap {
  const layer = mergingLayer(head);
  const pooling = layer.op === 'GlobalAveragePool' || numberAttribute(layer, 'group', 1) > 1;
  const own = layer.op === 'GlobalAveragePool' ? Array<number>(CELLS).fill(1) : magnitudes(head, layer, pooling);
  const inFront = cellWeighting(head) && floatWeight(head, POOLING).data;
  const sizes = inFront ? own.map((size, at) => size * inFront[at]!) : own;
  const channels = Array.from({ length: sizes.length / CELLS }, (_, c) =>
    shares(sizes.slice(c * CELLS, (c + 1) * CELLS)),
  );
  const average = shares(channels.reduce((sums, channel) => sums.map((sum, cell) => sum + channel[cell]!)));
  return { source: pooling ? 'pooling' : inFront ? 'weighted-dense' : 'dense', average, channels };
}
