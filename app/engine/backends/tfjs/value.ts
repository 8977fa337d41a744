import type { Tensor as TfTensor, Tensor4D } from '@tensorflow/tfjs-node-gpu';
import { tf } from './tensorflow.ts';

/**
 * A tensor inside a running graph. ONNX puts channels first and TensorFlow's CPU kernels want them last,
 * so a value keeps the order in which it was made, and is transposed only where an operator needs the other.
 */
export interface Value {
  tensor: TfTensor;
  channelsLast?: boolean;
}

export function inOnnxOrder({ tensor, channelsLast }: Value): TfTensor {
  return channelsLast ? tf.transpose(tensor, [0, 3, 1, 2]) : tensor;
}

/** A lower rank is first padded with leading axes, as broadcasting would do. */
export function withChannelsLast({ tensor, channelsLast }: Value): Tensor4D {
  const [batch = 1, first = 1, second = 1, third = 1] = [1, 1, 1, 1, ...tensor.shape].slice(-4);
  const padded = tensor.as4D(batch, first, second, third);
  return channelsLast ? padded : tf.transpose(padded, [0, 2, 3, 1]);
}

export function onnxShape({ tensor: { shape }, channelsLast }: Value): number[] {
  return channelsLast ? [0, 3, 1, 2].map((axis) => shape[axis]!) : shape;
}
