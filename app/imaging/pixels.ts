import { invert, type Similarity, type Size } from '../domain/geometry.ts';

/** 8-bit RGB, row by row. */
export interface Pixels extends Size {
  data: Uint8Array;
}

/** Averages each 2×2 block. An odd last row or column stands in for its missing neighbour. */
export function halve(source: Pixels): Pixels {
  const [width, height] = [Math.ceil(source.width / 2), Math.ceil(source.height / 2)];
  const [from, stride] = [source.data, source.width * 3];
  const data = new Uint8Array(width * height * 3);
  for (let y = 0, out = 0; y < height; y++) {
    const down = 2 * y + 1 < source.height ? stride : 0;
    for (let x = 0; x < width; x++) {
      const right = 2 * x + 1 < source.width ? 3 : 0;
      for (let at = 2 * y * stride + 6 * x, end = at + 3; at < end; at++) {
        data[out++] = (from[at]! + from[at + right]! + from[at + down]! + from[at + down + right]! + 2) >> 2;
      }
    }
  }
  return { width, height, data };
}

/** Draws `source` through `transform` with bilinear sampling. What lies outside it is black. */
export function warp(source: Pixels, transform: Similarity, { width, height }: Size): Pixels {
  const { a, b, tx, ty } = invert(transform);
  const [from, stride, lastX, lastY] = [source.data, source.width * 3, source.width - 1, source.height - 1];
  const data = new Uint8Array(width * height * 3);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const u = a * (x + 0.5) - b * (y + 0.5) + tx;
      const v = b * (x + 0.5) + a * (y + 0.5) + ty;
      if (!(u >= 0 && v >= 0 && u <= source.width && v <= source.height)) continue;
      const column = u > 0.5 ? u - 0.5 : 0;
      const row = v > 0.5 ? v - 0.5 : 0;
      const left = column | 0;
      const top = row | 0;
      const fx = column - left;
      const fy = row - top;
      const right = left < lastX ? 3 : 0;
      const down = top < lastY ? stride : 0;
      for (let at = top * stride + left * 3, end = at + 3, out = (y * width + x) * 3; at < end; at++) {
        const upper = from[at]! + fx * (from[at + right]! - from[at]!);
        const lower = from[at + down]! + fx * (from[at + down + right]! - from[at + down]!);
        data[out++] = upper + fy * (lower - upper) + 0.5;
      }
    }
  }
  return { width, height, data };
}
