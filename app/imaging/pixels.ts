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

export function mirrored({ width, height, data: from }: Pixels): Pixels {
  const data = new Uint8Array(from.length);
  for (let y = 0, out = 0; y < height; y++) {
    for (let at = 3 * (y * width + width - 1); at >= 3 * y * width; at -= 3) {
      data[out++] = from[at]!;
      data[out++] = from[at + 1]!;
      data[out++] = from[at + 2]!;
    }
  }
  return { width, height, data };
}

function blend(from: Uint8Array, at: number, right: number, down: number, fx: number, fy: number): number {
  const upper = from[at]! * (256 - fx) + from[at + right]! * fx;
  const lower = from[at + down]! * (256 - fx) + from[at + down + right]! * fx;
  return (upper * (256 - fy) + lower * fy + 32_768) >> 16;
}

/** Draws `source` through `transform` with bilinear sampling. What lies outside it gets the grey level `outside`. */
export function warp(source: Pixels, transform: Similarity, { width, height }: Size, outside: number): Pixels {
  const { a, b, tx, ty } = invert(transform);
  const [from, stride, lastX, lastY] = [source.data, source.width * 3, source.width - 1, source.height - 1];
  const data = new Uint8Array(width * height * 3).fill(outside);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const u = a * (x + 0.5) - b * (y + 0.5) + tx;
      const v = b * (x + 0.5) + a * (y + 0.5) + ty;
      if (!(u >= 0 && v >= 0 && u <= source.width && v <= source.height)) continue;
      const column = u > 0.5 ? u - 0.5 : 0;
      const row = v > 0.5 ? v - 0.5 : 0;
      const left = column | 0;
      const top = row | 0;
      // Weights in 256ths, so that the blend stays in integers.
      const fx = ((column - left) * 256 + 0.5) | 0;
      const fy = ((row - top) * 256 + 0.5) | 0;
      const right = left < lastX ? 3 : 0;
      const down = top < lastY ? stride : 0;
      const at = top * stride + left * 3;
      const out = (y * width + x) * 3;
      data[out] = blend(from, at, right, down, fx, fy);
      data[out + 1] = blend(from, at + 1, right, down, fx, fy);
      data[out + 2] = blend(from, at + 2, right, down, fx, fy);
    }
  }
  return { width, height, data };
}
