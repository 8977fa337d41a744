// Pixels that are not square, as in a fax or in a frame saved from a recorder's video. libvips tells only one resolution.
import type { Metadata } from 'sharp';
import type { Size } from '../domain/faces/geometry.ts';
import { tagIn } from './tiff.ts';

const X_RESOLUTION = 282;
const Y_RESOLUTION = 283;
/** Less is rounding, and more is a mistake in the file. */
const STRETCH = { least: 1.03, most: 4 };
const FIRST_ORIENTATION_ON_ITS_SIDE = 5;

/** With no unit, the two numbers are the pixel's sides, as ffmpeg writes them. With one, they are resolutions. */
function aspectOf(x: number, y: number, unit: number | undefined): number {
  return unit === 0 ? x / y : y / x;
}

/** A stored pixel's width over its height. */
function statedAspect(bytes: Buffer, format: Metadata['format'], page: number): number {
  if (format === 'tiff')
    return Number(tagIn(bytes, page, Y_RESOLUTION)[0]) / Number(tagIn(bytes, page, X_RESOLUTION)[0]);
  if (format === 'jpeg' && bytes.toString('latin1', 6, 11) === 'JFIF\0')
    return aspectOf(bytes.readUInt16BE(14), bytes.readUInt16BE(16), bytes[13]);
  const at = format === 'png' ? bytes.subarray(0, bytes.indexOf('IDAT')).indexOf('\0\0\0\tpHYs') : -1;
  return at < 0 ? 1 : aspectOf(bytes.readUInt32BE(at + 8), bytes.readUInt32BE(at + 12), bytes[at + 16]);
}

/** The upright image's size with square pixels, if its own are not. No side shrinks. */
export function squaredSize(bytes: Uint8Array, header: Metadata, page: number): Size | undefined {
  const aspect = statedAspect(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length), header.format, page);
  const stretch = Math.max(aspect, 1 / aspect);
  if (!(stretch >= STRETCH.least && stretch <= STRETCH.most)) return undefined;
  const { width, height } = header.autoOrient;
  const onItsSide = (header.orientation ?? 1) >= FIRST_ORIENTATION_ON_ITS_SIDE;
  return (onItsSide ? aspect < 1 : aspect > 1)
    ? { width: Math.round(width * stretch), height }
    : { width, height: Math.round(height * stretch) };
}
