import type { Preprocessing } from '../../domain/models/models.ts';
import { GraphBuilder, TO_FLOAT, type Graph } from './graph.ts';

/** The graph with its preprocessing in front, so that it reads pixels as they are: bytes, batch × row × column × RGB. */
export function takingPixels(graph: Graph, { channels, mean, deviation }: Preprocessing): Graph {
  const front = new GraphBuilder();
  const { name, dims } = graph.inputs[0]!;
  const step = (op: string, inputs: string[], attributes = {}): string =>
    front.node(op, inputs, attributes, `pixels/${op}`);
  const scalar = (part: string, value: number): string =>
    front.weight(`pixels/${part}`, { dims: [], data: Float32Array.of(value) });

  let x = step('Transpose', ['pixels/RGB'], { perm: [0, 3, 1, 2] });
  if (channels === 'bgr') {
    const order = front.weight('pixels/order', { dims: [3], data: BigInt64Array.of(2n, 1n, 0n) });
    x = step('Gather', [x, order], { axis: 1 });
  }
  x = step('Cast', [x], TO_FLOAT);
  if (mean !== 0) x = step('Sub', [x, scalar('mean', mean)]);
  if (deviation !== 1) x = step('Div', [x, scalar('deviation', deviation)]);

  const input = { name: 'pixels/RGB', dims: dims && [0, 2, 3, 1].map((axis) => dims[axis]!), bytes: true };
  const { nodes, weights } = front.build([], []);
  const behind = graph.nodes.map((node) => ({
    ...node,
    inputs: node.inputs.map((each) => (each === name ? x : each)),
  }));
  return { ...graph, inputs: [input], nodes: [...nodes, ...behind], weights: new Map([...weights, ...graph.weights]) };
}
