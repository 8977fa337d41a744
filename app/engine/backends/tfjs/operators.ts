// ONNX operators in terms of tfjs operations, which is what gives any such graph its gradients.
import type { Tensor as TfTensor } from '@tensorflow/tfjs-node-gpu';
import { listAttribute, numberAttribute, type Node } from '../../onnx/graph.ts';
import { sizeOf } from '../../tensor.ts';
import { prelu } from './by-channel.ts';
import { convolution, maxPool, resize } from './spatial.ts';
import { tf } from './tensorflow.ts';
import { inOnnxOrder, onnxShape, withChannelsLast, type Value } from './value.ts';

export type Operator = (node: Node, inputs: Value[]) => Value;

function unary(apply: (x: TfTensor) => TfTensor): Operator {
  return (_, [x]) => ({ channelsLast: x!.channelsLast, tensor: apply(x!.tensor) });
}

function binary(apply: (p: TfTensor, q: TfTensor) => TfTensor): Operator {
  return (_, [p, q]) =>
    p!.channelsLast || q!.channelsLast
      ? { tensor: apply(withChannelsLast(p!), withChannelsLast(q!)), channelsLast: true }
      : { tensor: apply(p!.tensor, q!.tensor) };
}

/** An operator whose meaning depends on the order of the axes. */
function ordered(apply: (node: Node, x: TfTensor, ...rest: TfTensor[]) => TfTensor): Operator {
  return (node, [x, ...rest]) => ({ tensor: apply(node, inOnnxOrder(x!), ...rest.map(inOnnxOrder)) });
}

const batchNormalization: Operator = (node, [x, ...statistics]) => {
  const [gamma, beta, mean, variance] = statistics.map(({ tensor }) => tensor);
  const scale = tf.mul(gamma!, tf.rsqrt(tf.add(variance!, numberAttribute(node, 'epsilon', 1e-5))));
  const channelsLast = x!.tensor.rank === 4;
  const scaled = tf.mul(channelsLast ? withChannelsLast(x!) : x!.tensor, scale);
  return { tensor: tf.add(scaled, tf.sub(beta!, tf.mul(mean!, scale))), channelsLast };
};

const clip: Operator = (_, [x, low, high]) => {
  if (!low?.tensor || !high?.tensor) throw new Error('The tfjs back end clips only between two inputs.');
  return { channelsLast: x!.channelsLast, tensor: tf.minimum(tf.maximum(x!.tensor, low.tensor), high.tensor) };
};

/** Maps that are joined by their channels stay as they lie. */
const concat: Operator = (node, parts) => {
  const axis = numberAttribute(node, 'axis', 0);
  return axis === 1 && parts.every(({ channelsLast }) => channelsLast)
    ? {
        tensor: tf.concat(
          parts.map(({ tensor }) => tensor),
          3,
        ),
        channelsLast: true,
      }
    : { tensor: tf.concat(parts.map(inOnnxOrder), axis) };
};

const gemm = ordered((node, a, b, c) => {
  const product = tf.matMul(a, b, numberAttribute(node, 'transA', 0) === 1, numberAttribute(node, 'transB', 0) === 1);
  const scaled = tf.mul(product, numberAttribute(node, 'alpha', 1));
  return c ? tf.add(scaled, tf.mul(c, numberAttribute(node, 'beta', 1))) : scaled;
});

const unsqueeze = ordered((node, x, axes) =>
  (axes ? [...axes.dataSync()] : listAttribute(node, 'axes', [])).reduce((y, axis) => tf.expandDims(y, axis), x),
);

export const OPERATORS: Record<string, Operator> = {
  Add: binary(tf.add),
  BatchNormalization: batchNormalization,
  Cast: unary((x) => tf.cast(x, 'float32')),
  Clip: clip,
  Concat: concat,
  Conv: convolution,
  Div: binary(tf.div),
  Dropout: unary(tf.clone),
  Flatten: ordered((node, x) => x.reshape([sizeOf(x.shape.slice(0, numberAttribute(node, 'axis', 1))), -1])),
  Gather: ordered((node, x, indices) => tf.gather(x, indices, numberAttribute(node, 'axis', 0))),
  Gemm: gemm,
  GlobalAveragePool: (_, [x]) => ({ tensor: tf.mean(withChannelsLast(x!), [1, 2], true), channelsLast: true }),
  Identity: unary(tf.clone),
  Log: unary(tf.log),
  MatMul: ordered((_, a, b) => tf.matMul(a, b)),
  Max: binary(tf.maximum),
  MaxPool: maxPool,
  Mul: binary(tf.mul),
  PRelu: binary(prelu),
  Relu: unary(tf.relu),
  Reshape: ordered((_, x, shape) => x.reshape([...shape.dataSync()].map((size, axis) => size || x.shape[axis]!))),
  Resize: resize,
  Round: unary(tf.round),
  Shape: (_, [x]) => ({ tensor: tf.tensor1d(onnxShape(x!), 'int32') }),
  Sigmoid: unary(tf.sigmoid),
  Sqrt: unary(tf.sqrt),
  Sub: binary(tf.sub),
  Transpose: ordered((node, x) => tf.transpose(x, listAttribute(node, 'perm', [...x.shape.keys()].toReversed()))),
  Unsqueeze: unsqueeze,
};
