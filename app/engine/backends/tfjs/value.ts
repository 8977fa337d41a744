import type { Tensor as TfTensor, Tensor4D } from '@tensorflow/tfjs-node-gpu';
import { tf } from './tensorflow.ts';

/**
 * A tensor inside a running graph. ONNX puts channels first and TensorFlow's CPU kernels want them last,
 * so a value keeps the order in which it was made, and is transposed only where an operator needs the other.
 */
export interface Value {
  tensor: TfTensor;
  channelsLast?: boolean;
  /** Set for a weight that no training changes: the other layouts of it that operators have asked for. */
  layouts?: Map<string, TfTensor>;
}

/** Each tfjs operation is a call into TensorFlow, so a fixed weight is laid out only once. */
export function laidOut<T extends TfTensor>({ layouts }: Value, name: string, make: () => T): T;
export function laidOut({ layouts }: Value, name: string, make: () => TfTensor): TfTensor {
  if (layouts && !layouts.has(name)) layouts.set(name, tf.keep(make().clone()));
  return layouts?.get(name) ?? make();
}

function isMap(tensor: TfTensor): tensor is Tensor4D {
  return tensor.rank === 4;
}

export function inOnnxOrder({ tensor, channelsLast }: Value): TfTensor {
  return channelsLast ? tf.transpose(tensor, [0, 3, 1, 2]) : tensor;
}

/** A lower rank is first padded with leading axes, as broadcasting would do. */
export function withChannelsLast(value: Value): Tensor4D {
  const { tensor, channelsLast } = value;
  if (channelsLast && isMap(tensor)) return tensor;
  return laidOut(value, 'channels last', () => {
    const [batch = 1, channels = 1, rows = 1, columns = 1] = [1, 1, 1, 1, ...tensor.shape].slice(-4);
    // Then no value changes its place.
    if (channels === 1 || rows * columns === 1) return tensor.as4D(batch, rows, columns, channels);
    return tf.transpose(isMap(tensor) ? tensor : tensor.as4D(batch, channels, rows, columns), [0, 2, 3, 1]);
  });
}

export function onnxShape({ tensor: { shape }, channelsLast }: Value): number[] {
  return channelsLast ? [0, 3, 1, 2].map((axis) => shape[axis]!) : shape;
}
