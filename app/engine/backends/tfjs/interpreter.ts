import type { Tensor as TfTensor } from '@tensorflow/tfjs-node-gpu';
import type { Graph } from '../../onnx/graph.ts';
import { OPERATORS } from './operators.ts';
import { tf } from './tensorflow.ts';
import { inOnnxOrder, type Value } from './value.ts';

/** The graph's weights as tensors, in ONNX's layout, so that trained ones go back into it as they are. */
export function uploadWeights({ weights }: Graph): Map<string, TfTensor> {
  return new Map(
    [...weights].map(([name, { dims, data }]) => [
      name,
      tf.tensor(data instanceof Float32Array ? data : Int32Array.from<number | bigint>(data, Number), [...dims]),
    ]),
  );
}

/**
 * Runs a graph forward. Under `tf.grads` it is differentiable in `weights` and in `input`.
 * @param layouts for weights that stay as they are: by each one's name, where its other layouts are kept between runs
 */
export function interpret(
  graph: Graph,
  weights: Map<string, TfTensor>,
  input: TfTensor,
  operators = OPERATORS,
  layouts?: Map<string, Value['layouts']>,
): TfTensor[] {
  const lastReader = new Map(graph.nodes.flatMap((node) => node.inputs.map((name) => [name, node] as const)));
  for (const { name } of graph.outputs) lastReader.delete(name);

  return tf.tidy(() => {
    const values = new Map<string, Value>([[graph.inputs[0]!.name, { tensor: input.clone() }]]);
    const read = (name: string): Value =>
      values.get(name) ?? { tensor: weights.get(name)!, layouts: layouts?.get(name) };
    for (const node of graph.nodes) {
      const operator = operators[node.op];
      if (!operator) throw new Error(`The tfjs back end cannot run the ONNX operator ${node.op}.`);
      let channelsLast;
      const tensor = tf.tidy(() => {
        const result = operator(node, node.inputs.map(read));
        channelsLast = result.channelsLast;
        return result.tensor.clone();
      });
      values.set(node.outputs[0]!, { tensor, channelsLast });
      for (const name of node.inputs) if (lastReader.get(name) === node) values.get(name)?.tensor.dispose();
    }
    return graph.outputs.map(({ name }) => inOnnxOrder(read(name)));
  });
}
