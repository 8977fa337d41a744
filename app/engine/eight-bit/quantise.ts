// A tower that computes most of its layers in whole numbers of 8 bits. Each step there is exact, or one multiplication
// of 32-bit floats that is then rounded, so a crop gives the same bytes on every device.
import { foldBatchNorm } from '../onnx/fold-batch-norm.ts';
import {
  floatWeight,
  GraphBuilder,
  listAttribute,
  subgraph,
  type Graph,
  type Node,
  type Weight,
} from '../onnx/graph.ts';
import { codesOf, MIDDLE } from './codes.ts';
import { roundedKernel, type Kernel } from './kernels.ts';
import { readRanges, type Ranges } from './ranges.ts';

/**
 * Splits a tower where its map shrinks for the last time. The channels after that answer to whole faces, and some reach
 * six times their range on people unlike those that it was measured on. So they stay in floats, which costs little.
 */
function parts(tower: Graph): { stem: Graph; rest: Graph } {
  const at = tower.nodes.findLastIndex((node) => listAttribute(node, 'strides', []).some((stride) => stride > 1));
  const cut = { name: tower.nodes.slice(at).find(({ op }) => op === 'PRelu')!.outputs[0]! };
  return { stem: foldBatchNorm(subgraph(tower, tower.inputs[0]!, [cut])), rest: subgraph(tower, cut, tower.outputs) };
}

/** The part of a tower that runs in 8 bits, and that ranges are measured on. */
export function stemOf(tower: Graph): Graph {
  return parts(tower).stem;
}

function quantised(stem: Graph, ranges: Ranges): Graph {
  const graph = new GraphBuilder();
  const codes = codesOf(stem, ranges);
  let made = 0;
  const stored = (data: Weight['data'], dims: readonly number[] = [data.length]): string =>
    graph.weight(`bytes/${made++}`, { dims, data });
  // The codes are in the weights, so onnxruntime is told the same scale and zero point for every value.
  const [one, middle, nought] = [Float32Array.of(1), Uint8Array.of(MIDDLE), Int8Array.of(0)].map((each) =>
    stored(each, []),
  );
  const coded = [one!, middle!];
  function convolve(x: string, { dims, weights, scales, biases }: Kernel, attributes: Node['attributes']): string {
    const kernel = [stored(weights, dims), stored(scales), nought!];
    return graph.node('QLinearConv', [x, ...coded, ...kernel, ...coded, stored(biases)], attributes);
  }

  const bytes = new Map(stem.inputs.map(({ name }) => [name, name]));
  function inBytes({ op, inputs: [input = '', second = '', third], outputs: [output = ''], attributes }: Node): string {
    const x = bytes.get(input)!;
    const to = codes.get(output)!;
    if (op === 'Transpose') return graph.node(op, [x], attributes);
    if (op === 'Add') return graph.node('QLinearAdd', [x, ...coded, bytes.get(second)!, ...coded, ...coded]);
    // What is left changes only the code.
    if (op !== 'Conv' && op !== 'PRelu') return x;
    const from = codes.get(input)!.map((code, c) => ({ ...code, mean: ranges.get(input)?.[c]!.mean ?? code.middle }));
    const { dims, data } = floatWeight(stem, second);
    if (op === 'Conv') {
      const bias = third ? floatWeight(stem, third).data : undefined;
      return convolve(x, roundedKernel({ dims, data }, bias, from, to), attributes);
    }
    const sloping = roundedKernel({ dims: [data.length, 1, 1, 1], data }, undefined, from, to);
    return graph.node('Max', [x, convolve(x, sloping, { group: data.length })]);
  }
  for (const node of stem.nodes) bytes.set(node.outputs[0]!, inBytes(node));

  const { name } = stem.outputs[0]!;
  const steps = Float32Array.from(codes.get(name)!, ({ step }) => step);
  const decoding = [stored(steps), stored(new Uint8Array(steps.length).fill(MIDDLE))];
  graph.node('DequantizeLinear', [bytes.get(name)!, ...decoding], { axis: 1 }, name);
  return graph.build(stem.inputs, stem.outputs);
}

/** @param tower takes pixels */
export function inEightBits(tower: Graph, rangesFile: Uint8Array): Graph {
  const { stem: floats, rest } = parts(tower);
  const stem = quantised(floats, readRanges(floats, rangesFile));
  return {
    ...stem,
    outputs: rest.outputs,
    nodes: [...stem.nodes, ...rest.nodes],
    weights: new Map([...stem.weights, ...rest.weights]),
  };
}
