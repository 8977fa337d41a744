import type { Tensor } from '../tensor.ts';

/** A stored tensor. Integers give shapes and indices, or belong to an 8-bit network, and are never trained. */
export type Weight = Tensor<Float32Array | BigInt64Array | Int32Array | Int8Array | Uint8Array>;

export type Attribute = number | string | number[];

export interface Node {
  op: string;
  /** An optional input that is left out has the empty name. */
  inputs: string[];
  outputs: string[];
  attributes: Record<string, Attribute>;
}

export interface Port {
  name: string;
  /** A name stands for a size that may vary. */
  dims?: (number | string)[];
  /** It holds bytes, not floats. */
  bytes?: boolean;
  /** It holds signed bytes. */
  signed?: boolean;
}

/** A network as data, with its nodes in the order in which they run. Both back ends run this. */
export interface Graph {
  opset: number;
  inputs: Port[];
  outputs: Port[];
  nodes: Node[];
  weights: Map<string, Weight>;
}

/** The attributes of a Cast to 32-bit floats. */
export const TO_FLOAT = { to: 1 };

export function numberAttribute({ attributes }: Node, name: string, fallback: number): number {
  const value = attributes[name];
  return typeof value === 'number' ? value : fallback;
}

export function listAttribute({ attributes }: Node, name: string, fallback: number[]): number[] {
  const value = attributes[name];
  return Array.isArray(value) ? value : fallback;
}

export function floatWeight({ weights }: Graph, name: string): Tensor {
  const weight = weights.get(name);
  if (!(weight?.data instanceof Float32Array))
    throw new Error(`This model cannot be trained: ${name} is not a stored tensor of floats.`);
  return { dims: weight.dims, data: weight.data };
}

/** The part of a graph that computes `outputs` from `input`, which may be any value inside it. */
export function subgraph(graph: Graph, input: Port, outputs: Port[]): Graph {
  const needed = new Set(outputs.map(({ name }) => name));
  const nodes = graph.nodes.toReversed().filter((node) => {
    const wanted = node.outputs.some((name) => needed.has(name) && name !== input.name);
    if (wanted) for (const name of node.inputs) needed.add(name);
    return wanted;
  });
  const weights = new Map([...graph.weights].filter(([name]) => needed.has(name)));
  return { opset: graph.opset, inputs: [input], outputs, nodes: nodes.toReversed(), weights };
}

/** A graph that declares a batch of one takes any number, unless a Reshape may have that one built in. */
export function forAnyBatch(graph: Graph): Graph {
  if (graph.inputs[0]?.dims?.[0] !== 1 || graph.nodes.some(({ op }) => op === 'Reshape')) return graph;
  const freed = (port: Port): Port => ({ ...port, dims: port.dims?.length ? port.dims.with(0, 'batch') : port.dims });
  return { ...graph, inputs: graph.inputs.map(freed), outputs: graph.outputs.map(freed) };
}

/** Collects nodes and weights. Each call gives the name of what it added, for later nodes to read. */
export class GraphBuilder {
  readonly #nodes: Node[] = [];
  readonly #weights = new Map<string, Weight>();

  weight(name: string, weight: Weight): string {
    this.#weights.set(name, weight);
    return name;
  }

  node(
    op: string,
    inputs: string[],
    attributes: Node['attributes'] = {},
    name = `${op}_${this.#nodes.length}`,
  ): string {
    this.#nodes.push({ op, inputs, outputs: [name], attributes });
    return name;
  }

  /** For an operator with several outputs. */
  nodeOf(op: string, inputs: string[], attributes: Node['attributes'], outputs: string[]): void {
    this.#nodes.push({ op, inputs, outputs, attributes });
  }

  build(inputs: Port[], outputs: Port[]): Graph {
    return { opset: 13, inputs, outputs, nodes: this.#nodes, weights: this.#weights };
  }
}
