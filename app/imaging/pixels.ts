import { invert, type Box, type Similarity, type Size } from '../domain/faces/geometry.ts';

/** 8-bit RGB, row by row. */
export interface Pixels extends Size {
  data: Uint8Array;
}

/** Frees bytes that nothing will read again, unless they share their buffer. */
export function release({ buffer, length }: Uint8Array): void {
  if (buffer instanceof ArrayBuffer && length > 0 && buffer.byteLength === length) buffer.transfer(0);
}

// The loops below read a pixel's three bytes as one little-endian word, whose top byte means nothing. A right-hand
// neighbour is read from one byte earlier, so that no word passes the image's end. Each row is a call of its own, with
// nothing but numbers, because V8 then compiles it to twice the speed.

/** Red and blue of such a word, with room above each for a sum or a product. */
const RED_BLUE = 0xff_00_ff;
const GREEN = 0xff_00;

function wordsOf(data: Uint8Array): DataView {
  return new DataView(data.buffer, data.byteOffset, data.length);
}

function halveRow(from: DataView, at: number, down: number, to: DataView, out: number, end: number): void {
  for (; out < end; at += 6, out += 3) {
    const p = from.getInt32(at, true);
    const q = from.getInt32(at + 2, true) >> 8;
    const r = from.getInt32(at + down, true);
    const s = from.getInt32(at + down + 2, true) >> 8;
    const redBlue = (p & RED_BLUE) + (q & RED_BLUE) + (r & RED_BLUE) + (s & RED_BLUE) + 0x2_00_02;
    const green = (p & GREEN) + (q & GREEN) + (r & GREEN) + (s & GREEN) + 0x2_00;
    to.setUint16(out, ((redBlue >> 2) & 255) | ((green >> 2) & GREEN), true);
    to.setUint8(out + 2, redBlue >> 18);
  }
}

/** Averages each 2×2 block. An odd last row or column stands in for its missing neighbour. */
export function halve(source: Pixels): Pixels {
  const width = Math.ceil(source.width / 2);
  const height = Math.ceil(source.height / 2);
  const data = new Uint8Array(width * height * 3);
  const stride = source.width * 3;
  const paired = 3 * (source.width >> 1);
  const from = wordsOf(source.data);
  const to = wordsOf(data);
  for (let y = 0, at = 0, out = 0; y < height; y++, at += 2 * stride, out += 3 * width) {
    const down = 2 * y + 1 < source.height ? stride : 0;
    halveRow(from, at, down, to, out, out + paired);
    for (let x = paired, odd = at + 2 * paired; x < 3 * width; x++, odd++)
      data[out + x] = (from.getUint8(odd) + from.getUint8(odd + down) + 1) >> 1;
  }
  return { width, height, data };
}

/** A copy of a region. Where it passes the right or bottom edge, it is black. */
export function cutOut(source: Pixels, [left, top, width, height]: Box): Pixels {
  const data = new Uint8Array(width * height * 3);
  const columns = Math.min(width, source.width - left);
  const rows = Math.min(height, source.height - top);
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

/** With its rows in the other order. */
export function upsideDown({ width, height, data: from }: Pixels): Pixels {
  const data = new Uint8Array(from.length);
  for (let y = 0; y < height; y++)
    data.set(from.subarray(3 * width * y, 3 * width * (y + 1)), 3 * width * (height - 1 - y));
  return { width, height, data };
}

/** 256 times the value that lies so many 256ths of the way from `p` to `q`. */
function between(p: number, q: number, share: number): number {
  return ((p << 8) + Math.imul(q - p, share)) | 0;
}

/** A source as `warpRow` reads it. Places are in 256ths of a pixel, from the first pixel's centre to the `last` ones'. */
interface Sampled {
  from: DataView;
  stride: number;
  lastU: number;
  lastV: number;
  /** From one output pixel to the next. */
  du: number;
  dv: number;
}

function warpRow(
  { from, stride, lastU, lastV, du, dv }: Sampled,
  u: number,
  v: number,
  to: DataView,
  out: number,
  end: number,
): void {
  const lastLeft = Math.max(0, (lastU >> 8) - 1);
  const lastTop = Math.max(0, (lastV >> 8) - 1);
  for (; out < end; out += 3, u += du, v += dv) {
    let across = (u + 0.5) | 0;
    let down = (v + 0.5) | 0;
    let left = across >> 8;
    let top = down >> 8;
    if (!(u >= 0 && v >= 0 && u < lastU - 1 && v < lastV - 1)) {
      if (!(u >= -128 && v >= -128 && u <= lastU + 128 && v <= lastV + 128)) continue;
      across = Math.min(Math.max(across, 0), lastU);
      down = Math.min(Math.max(down, 0), lastV);
      left = Math.min(across >> 8, lastLeft);
      top = Math.min(down >> 8, lastTop);
    }
    across = (across - (left << 8)) | 0;
    down = (down - (top << 8)) | 0;
    const at = (Math.imul(top, stride) + Math.imul(left, 3)) | 0;
    const p = from.getInt32(at, true);
    const q = from.getInt32(at + 2, true) >> 8;
    const r = from.getInt32(at + stride, true);
    const s = from.getInt32(at + stride + 2, true) >> 8;
    const upper = between(p & RED_BLUE, q & RED_BLUE, across);
    const lower = between(r & RED_BLUE, s & RED_BLUE, across);
    const upperGreen = between((p >> 8) & 255, (q >> 8) & 255, across);
    const lowerGreen = between((r >> 8) & 255, (s >> 8) & 255, across);
    const red = (between(upper & 0xff_ff, lower & 0xff_ff, down) + 32_768) >> 16;
    to.setUint16(out, red | (((between(upperGreen, lowerGreen, down) + 32_768) >> 8) & GREEN), true);
    to.setUint8(out + 2, (between(upper >>> 16, lower >>> 16, down) + 32_768) >> 16);
  }
}

/** Draws `source` through `transform` with bilinear sampling. What lies outside it gets the grey level `outside`. */
export function warp(source: Pixels, transform: Similarity, { width, height }: Size, outside: number): Pixels {
  const { a, b, tx, ty } = invert(transform);
  // Every sample reads 2×2 pixels, though what a thinner image lacks gets no weight.
  const isThin = source.width < 2 || source.height < 2;
  const read = isThin ? cutOut(source, [0, 0, source.width + 1, source.height + 1]) : source;
  const lastU = 256 * (source.width - 1);
  const lastV = 256 * (source.height - 1);
  const sampled = { from: wordsOf(read.data), stride: 3 * read.width, lastU, lastV, du: 256 * a, dv: 256 * b };
  const data = new Uint8Array(width * height * 3).fill(outside);
  for (let y = 0, to = wordsOf(data); y < height; y++) {
    const u = a * 0.5 - b * (y + 0.5) + tx - 0.5;
    const v = b * 0.5 + a * (y + 0.5) + ty - 0.5;
    warpRow(sampled, 256 * u, 256 * v, to, 3 * y * width, 3 * (y + 1) * width);
  }
  return { width, height, data };
}
