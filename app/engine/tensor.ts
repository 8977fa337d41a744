import { frameOf, type Box } from '../domain/geometry.ts';
import type { Preprocessing } from '../domain/models.ts';
import type { Pixels } from '../imaging/pixels.ts';

/** Values in ONNX's order: images are batch × channel × row × column. */
export interface Tensor {
  dims: readonly number[];
  data: Float32Array;
}

export function sizeOf(dims: readonly number[]): number {
  return dims.reduce((product, dim) => product * dim, 1);
}

/** A region of an image as a batch of one. Where the region passes the right or bottom edge, it holds zeros. */
export function imageTensor(image: Pixels, preprocessing: Preprocessing, region: Box = frameOf(image)): Tensor {
  const { channels, mean, deviation } = preprocessing;
  const [left, top, width, height] = region;
  const [plane, from] = [width * height, image.data];
  const [red, blue] = channels === 'rgb' ? [0, 2 * plane] : [2 * plane, 0];
  const [columns, rows] = [Math.min(width, image.width - left), Math.min(height, image.height - top)];
  const data = new Float32Array(3 * plane);
  const levels = Float32Array.from({ length: 256 }, (_, level) => (level - mean) / deviation);
  for (let y = 0; y < rows; y++) {
    for (let at = ((top + y) * image.width + left) * 3, out = y * width, end = out + columns; out < end; out++) {
      data[red + out] = levels[from[at++]!]!;
      data[plane + out] = levels[from[at++]!]!;
      data[blue + out] = levels[from[at++]!]!;
    }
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
