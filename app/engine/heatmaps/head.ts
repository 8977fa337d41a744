import { subgraph, type Graph } from '../onnx/graph.ts';

/** Affine in their first input, as long as their other inputs are fixed. */
const AFFINE = new Set(
  'Add BatchNormalization Conv Dropout Flatten Gemm GlobalAveragePool Identity MatMul Mul Reshape Sub'.split(' '),
);

/** Splits a tower into its stem, which ends in the feature map, and its head: all the affine layers after that. */
export function splitTower(tower: Graph): { stem: Graph; head: Graph } {
  const producers = new Map(tower.nodes.map((node) => [node.outputs[0], node]));
  let name = tower.outputs[0]!.name;
  for (let node; (node = producers.get(name)); name = node.inputs[0]!) {
    const fixed = node.op === 'Reshape' || node.inputs.slice(1).every((input) => tower.weights.has(input));
    if (!AFFINE.has(node.op) || !fixed) break;
  }
  if (name === tower.outputs[0]!.name) throw new Error('This model has no heatmaps: it does not end in affine layers.');
  return { stem: subgraph(tower, tower.inputs[0]!, [{ name }]), head: subgraph(tower, { name }, tower.outputs) };
}
