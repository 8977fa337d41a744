import { floatWeight, numberAttribute, type Graph, type Node } from './graph.ts';

function scaledByChannel(kernel: Float32Array, scales: Float32Array): Float32Array {
  const scaled = new Float32Array(kernel.length);
  const each = kernel.length / scales.length;
  for (let c = 0, at = 0; c < scales.length; c++) {
    for (const end = at + each; at < end; at++) scaled[at] = kernel[at]! * scales[c]!;
  }
  return scaled;
}

/** Merges each batch norm into the convolution before it. The result computes the same, in less time and memory. */
export function foldBatchNorm(graph: Graph): Graph {
  const weights = new Map(graph.weights);
  const reads = Map.groupBy(
    graph.nodes.flatMap(({ inputs }) => inputs),
    (name) => name,
  );
  const nodes: Node[] = [];
  for (const node of graph.nodes) {
    const before = nodes.at(-1);
    const [input = '', ...statistics] = node.inputs;
    if (
      node.op !== 'BatchNormalization' ||
      before?.op !== 'Conv' ||
      before.outputs[0] !== input ||
      reads.get(input)!.length > 1
    ) {
      nodes.push(node);
      continue;
    }
    const [gamma, beta, mean, variance] = statistics.map((name) => floatWeight(graph, name).data);
    const [x = '', kernelName = '', biasName] = before.inputs;
    const kernel = floatWeight(graph, kernelName);
    const bias = biasName ? floatWeight(graph, biasName).data : [];
    const scale = gamma!.map((value, c) => value / Math.sqrt(variance![c]! + numberAttribute(node, 'epsilon', 1e-5)));
    for (const name of [...statistics, biasName ?? '']) weights.delete(name);
    weights.set(kernelName, { ...kernel, data: scaledByChannel(kernel.data, scale) });
    weights.set(`${kernelName}/bias`, {
      dims: [scale.length],
      data: scale.map((by, c) => beta![c]! + by * ((bias[c] ?? 0) - mean![c]!)),
    });
    nodes[nodes.length - 1] = { ...before, inputs: [x, kernelName, `${kernelName}/bias`], outputs: node.outputs };
  }
  return { ...graph, nodes, weights };
}
