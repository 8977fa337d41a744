// YuNet answers in twelve outputs, which cost more to make and to fetch than three do.
import { floatWeight, GraphBuilder, subgraph, type Graph, type Node } from '../onnx/graph.ts';

export const STRIDES = [8, 16, 32];
const HEADS = ['cls', 'obj', 'bbox', 'kps'];

/** Where each head's values lie among a cell's. */
export const CELL = { cls: 0, obj: 1, bbox: 2, kps: 6, length: 16 };

/** A head's 1×1 convolution and the depthwise one after it, if it is made as the published networks' are. */
function layersOf(graph: Graph, output: string): Node[] | undefined {
  const makerOf = (name?: string) => graph.nodes.find(({ outputs }) => outputs[0] === name);
  let last = makerOf(output);
  while (last && ['Sigmoid', 'Reshape', 'Transpose'].includes(last.op)) last = makerOf(last.inputs[0]);
  const layers = [makerOf(last?.inputs[0]), last].filter((node) => node !== undefined);
  return layers.filter(({ op, inputs }) => op === 'Conv' && inputs.length === 3).length === 2 ? layers : undefined;
}

/**
 * The graph with one output a stride, which holds all of each cell's values.
 * @returns also whether `cls` and `obj` are logits, which they are where the heads' convolutions could be merged
 */
export function withJoinedHeads(graph: Graph): { graph: Graph; logits: boolean } {
  const joined = new GraphBuilder();
  const names = STRIDES.map((stride) => HEADS.map((head) => `${head}_${stride}`));
  const layers = names.map((heads) => heads.map((name) => layersOf(graph, name) ?? []));
  const logits = layers.every((heads) =>
    heads.every(([first]) => first && first.inputs[0] === heads[0]![0]!.inputs[0]),
  );

  function merged(x: string, parts: Node[], group: number): string {
    const name = `joined/${parts[0]!.outputs[0]}`;
    const weights = [1, 2].map((input) => {
      const tensors = parts.map(({ inputs }) => floatWeight(graph, inputs[input]!));
      const data = Float32Array.from(tensors.flatMap((tensor) => [...tensor.data]));
      return joined.weight(`${name}/${input}`, { dims: tensors[0]!.dims.with(0, CELL.length), data });
    });
    return joined.node('Conv', [x, ...weights], { ...parts[0]!.attributes, group }, name);
  }

  const outputs = layers.map((heads, level) => {
    const name = `joined/${level}`;
    if (!logits) return { name: joined.node('Concat', names[level]!, { axis: 2 }, name) };
    const [pointwise = [], depthwise = []] = [0, 1].map((layer) => heads.map((head) => head[layer]!));
    const cells = merged(merged(pointwise[0]!.inputs[0]!, pointwise, 1), depthwise, CELL.length);
    return { name: joined.node('Transpose', [cells], { perm: [0, 2, 3, 1] }, name) };
  });
  const { nodes, weights } = joined.build([], []);
  const whole = { ...graph, nodes: [...graph.nodes, ...nodes], weights: new Map([...graph.weights, ...weights]) };
  // One published file declares a fixed size, though its layers take any.
  return { graph: subgraph(whole, { name: graph.inputs[0]!.name, dims: [1, 3, 'height', 'width'] }, outputs), logits };
}
