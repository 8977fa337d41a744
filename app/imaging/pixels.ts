import { invert, type Box, type Similarity, type Size } from '../domain/geometry.ts';

/** 8-bit RGB, row by row. */
export interface Pixels extends Size {
  data: Uint8Array;
}

/** Frees bytes that nothing will read again, unless they share their buffer. */
export function release({ buffer, length }: Uint8Array): void {
  if (buffer instanceof ArrayBuffer && length > 0 && buffer.byteLength === length) buffer.transfer(0);
}

/** Red and blue of a pixel that was read as one little-endian word, with room above each for a sum or a product. */
const RED_BLUE = 0xff_00_ff;
const GREEN = 0xff_00;

function wordsOf(data: Uint8Array): DataView {
  return new DataView(data.buffer, data.byteOffset, data.length);
}

/** A pixel's three bytes at once, which is what makes the loops below fast. The top byte means nothing. */
function pixelAt(words: DataView, at: number, last: number): number {
  return at < last ? words.getInt32(at, true) : words.getUint16(at, true) | (words.getUint8(at + 2) << 16);
}

/** Averages each 2×2 block. An odd last row or column stands in for its missing neighbour. */
export function halve(source: Pixels): Pixels {
  const [width, height] = [Math.ceil(source.width / 2), Math.ceil(source.height / 2)];
  const [from, stride, last] = [wordsOf(source.data), source.width * 3, source.data.length - 3];
  const data = new Uint8Array(width * height * 3);
  for (let y = 0, out = 0; y < height; y++) {
    const down = 2 * y + 1 < source.height ? stride : 0;
    for (let at = 2 * y * stride, end = at + stride; at < end; at += 6, out += 3) {
      const right = at + 3 < end ? at + 3 : at;
      const p = pixelAt(from, at, last);
      const q = pixelAt(from, right, last);
      const r = pixelAt(from, at + down, last);
      const s = pixelAt(from, right + down, last);
      const redBlue = (p & RED_BLUE) + (q & RED_BLUE) + (r & RED_BLUE) + (s & RED_BLUE) + 0x2_00_02;
      data[out] = redBlue >> 2;
      data[out + 1] = ((p & GREEN) + (q & GREEN) + (r & GREEN) + (s & GREEN) + 0x2_00) >> 10;
      data[out + 2] = redBlue >> 18;
    }
  }
  return { width, height, data };
}

/** A copy of a region. Where it passes the right or bottom edge, it is black. */
export function cutOut(source: Pixels, [left, top, width, height]: Box): Pixels {
  const data = new Uint8Array(width * height * 3);
  const [columns, rows] = [Math.min(width, source.width - left), Math.min(height, source.height - top)];
  for (let y = 0, at = 3 * (top * source.width + left); y < rows; y++, at += 3 * source.width) {
    data.set(source.data.subarray(at, at + 3 * columns), 3 * y * width);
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

/** 256 times the value that lies so many 256ths of the way from `p` to `q`. */
function between(p: number, q: number, share: number): number {
  return ((p << 8) + Math.imul(q - p, share)) | 0;
}

/** Draws `source` through `transform` with bilinear sampling. What lies outside it gets the grey level `outside`. */
export function warp(source: Pixels, transform: Similarity, { width, height }: Size, outside: number): Pixels {
  const { a, b, tx, ty } = invert(transform);
  const [from, stride, lastX, lastY] = [wordsOf(source.data), source.width * 3, source.width - 1, source.height - 1];
  const last = source.data.length - 3;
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
      const p = pixelAt(from, at, last);
      const q = pixelAt(from, at + right, last);
      const r = pixelAt(from, at + down, last);
      const s = pixelAt(from, at + down + right, last);
      const upper = between(p & RED_BLUE, q & RED_BLUE, fx);
      const lower = between(r & RED_BLUE, s & RED_BLUE, fx);
      const upperGreen = between((p >> 8) & 255, (q >> 8) & 255, fx);
      const lowerGreen = between((r >> 8) & 255, (s >> 8) & 255, fx);
      data[out] = (between(upper & 0xff_ff, lower & 0xff_ff, fy) + 32_768) >> 16;
      data[out + 1] = (between(upperGreen, lowerGreen, fy) + 32_768) >> 16;
      data[out + 2] = (between(upper >>> 16, lower >>> 16, fy) + 32_768) >> 16;
    }
  }
  return { width, height, data };
}
