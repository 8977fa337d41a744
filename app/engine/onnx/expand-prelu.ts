import type { Graph, Node } from './graph.ts';

/**
 * Writes each per-channel PRelu(x) as (1 − slope)·Relu(x) + slope·x, with 1×1 depthwise convolutions as the products.
 * onnxruntime's fast blocked layout covers those operators but not PRelu, around which it would reorder every value.
 */
export function expandPRelu(graph: Graph): Graph {
  const weights = new Map(graph.weights);
  const nodes = graph.nodes.flatMap((node): Node[] => {
    const [x = '', slopeName = ''] = node.inputs;
    const slopes = node.op === 'PRelu' ? weights.get(slopeName) : undefined;
    if (
      !(slopes?.data instanceof Float32Array) ||
      slopes.dims.at(-3) !== slopes.data.length ||
      slopes.data.length === 1
    ) {
      return [node];
    }
    const part = (name: string): string => `${node.outputs[0]}/${name}`;
    const times = (name: string, input: string, data: Float32Array): Node => {
      weights.set(part(`${name}/weights`), { dims: [data.length, 1, 1, 1], data });
      return {
        op: 'Conv',
        inputs: [input, part(`${name}/weights`)],
        outputs: [part(name)],
        attributes: { group: data.length },
      };
    };
    return [
      { op: 'Relu', inputs: [x], outputs: [part('relu')], attributes: {} },
      times(
        'positive',
        part('relu'),
        slopes.data.map((slope) => 1 - slope),
      ),
      times('linear', x, slopes.data),
      { op: 'Add', inputs: [part('positive'), part('linear')], outputs: node.outputs, attributes: {} },
    ];
  });
  return { ...graph, nodes, weights };
}
