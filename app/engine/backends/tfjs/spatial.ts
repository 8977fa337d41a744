// The ONNX operators that slide over an image.
import type { Tensor4D } from '@tensorflow/tfjs-node-gpu';
import { listAttribute, numberAttribute, type Node } from '../../onnx/graph.ts';
import { addBias } from './by-channel.ts';
import { tf } from './tensorflow.ts';
import { laidOut, withChannelsLast, type Value } from './value.ts';

function pair(node: Node, name: string): [number, number] {
  const [rows = 1, columns = 1] = listAttribute(node, name, []);
  return [rows, columns];
}

/** Padding is explicit, because TensorFlow's 'same' pads a stride of 2 differently from ONNX. */
function pad(x: Tensor4D, [top = 0, left = 0, bottom = 0, right = 0]: number[], value = 0): Tensor4D {
  if (top + left + bottom + right === 0) return x;
  return tf.pad(
    x,
    [
      [0, 0],
      [top, bottom],
      [left, right],
      [0, 0],
    ],
    value,
  );
}

function padsOf(node: Node): number[] {
  if ((node.attributes.auto_pad ?? 'NOTSET') !== 'NOTSET') throw new Error('The tfjs back end cannot run auto_pad.');
  return listAttribute(node, 'pads', [0, 0, 0, 0]);
}

export function convolution(node: Node, [input, weights, bias]: Value[]): Value {
  const [outputs = 0, inputsPerGroup = 0, rows = 0, columns = 0] = weights!.tensor.shape;
  const filter = () => tf.transpose(weights!.tensor.as4D(outputs, inputsPerGroup, rows, columns), [2, 3, 1, 0]);
  const groups = numberAttribute(node, 'group', 1);
  const strides = pair(node, 'strides');
  const dilations = pair(node, 'dilations');
  const isDense = [...strides, ...dilations].every((step) => step === 1);
  const keepsSize = isDense && padsOf(node).every((size, side) => 2 * size + 1 === (side % 2 ? columns : rows));
  const x = pad(withChannelsLast(input!), keepsSize ? [] : padsOf(node));
  const settings = [strides, keepsSize ? 'same' : 'valid', 'NHWC', dilations] as const;

  let y: Tensor4D;
  if (groups === 1 && isDense && rows * columns === 1 && !weights!.layouts) {
    // As a matrix product, its gradients are faster.
    const [batch, height, width] = x.shape;
    y = tf
      .matMul(x.reshape([-1, inputsPerGroup]), filter().as2D(inputsPerGroup, outputs))
      .as4D(batch, height, width, outputs);
  } else if (groups === 1) y = tf.conv2d(x, laidOut(weights!, 'filter', filter), ...settings);
  else {
    // A grouped convolution is a depthwise one whose results are summed over each group's inputs.
    const perGroup = outputs / groups;
    const byGroup = laidOut(weights!, `in ${groups} groups`, () =>
      tf
        .transpose(filter().reshape([rows * columns, inputsPerGroup, groups, perGroup]), [0, 2, 1, 3])
        .as4D(rows, columns, groups * inputsPerGroup, perGroup),
    );
    y = tf.depthwiseConv2d(x, byGroup, ...settings);
    if (inputsPerGroup > 1) {
      const [batch, height, width] = y.shape;
      y = tf.sum(y.reshape([-1, groups, inputsPerGroup, perGroup]), 2).as4D(batch, height, width, outputs);
    }
  }
  return { tensor: bias ? addBias(y, bias.tensor) : y, channelsLast: true };
}

export function maxPool(node: Node, [input]: Value[]): Value {
  const window = pair(node, 'kernel_shape');
  const strides = pair(node, 'strides');
  let x = pad(withChannelsLast(input!), padsOf(node), -Infinity);
  if (numberAttribute(node, 'ceil_mode', 0)) {
    const overhang = strides.map((stride, axis) => (stride - ((x.shape[axis + 1]! - window[axis]!) % stride)) % stride);
    x = pad(x, [0, 0, ...overhang], -Infinity);
  }
  return { tensor: tf.maxPool(x, window, strides, 'valid'), channelsLast: true };
}

export function resize({ attributes }: Node, [input, , scales]: Value[]): Value {
  const { mode, coordinate_transformation_mode: coordinates, nearest_mode: rounding } = attributes;
  if (mode !== 'nearest' || coordinates !== 'asymmetric' || rounding !== 'floor' || !scales?.tensor.size) {
    throw new Error('The tfjs back end resizes only by scales, to the nearest pixel below.');
  }
  const x = withChannelsLast(input!);
  const [, , rows = 1, columns = 1] = scales.tensor.dataSync();
  const size: [number, number] = [Math.floor(x.shape[1] * rows), Math.floor(x.shape[2] * columns)];
  return { tensor: tf.image.resizeNearestNeighbor(x, size), channelsLast: true };
}
