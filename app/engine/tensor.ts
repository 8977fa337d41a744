import type { Preprocessing } from '../domain/models/models.ts';
import type { Pixels } from '../imaging/pixels.ts';

/** Values in ONNX's order: images are batch × channel × row × column. */
export interface Tensor<Data = Float32Array> {
  dims: readonly number[];
  data: Data;
}

/** An image as a batch of one, for a graph that is `takingPixels`. Nothing is copied. */
export function pixelTensor({ width, height, data }: Pixels): Tensor<Uint8Array> {
  return { dims: [1, height, width, 3], data };
}

export function sizeOf(dims: readonly number[]): number {
  return dims.reduce((product, dim) => product * dim, 1);
}

/** An image as a batch of one, in planes of floats. */
export function imageTensor(
  { width, height, data: from }: Pixels,
  { channels, mean, deviation }: Preprocessing,
): Tensor {
  const plane = width * height;
  const [red, blue] = channels === 'rgb' ? [0, 2 * plane] : [2 * plane, 0];
  const data = new Float32Array(3 * plane);
  for (let at = 0, out = 0; out < plane; out++) {
    data[red + out] = (from[at++]! - mean) / deviation;
    data[plane + out] = (from[at++]! - mean) / deviation;
    data[blue + out] = (from[at++]! - mean) / deviation;
  }
  return { dims: [1, 3, height, width], data };
}

/** The same values with their axes in the given order. */
export function permute({ dims, data }: Tensor, order: readonly number[]): Tensor {
  const axes = order.map((axis) => ({ size: dims[axis]!, stride: sizeOf(dims.slice(axis + 1)) })).toReversed();
  const sourceOf = (index: number): number => {
    let at = 0;
    for (const { size, stride } of axes) {
      at += (index % size) * stride;
      index = Math.floor(index / size);
    }
    return at;
  };
  return { dims: order.map((axis) => dims[axis]!), data: data.map((_, index) => data[sourceOf(index)]!) };
}
