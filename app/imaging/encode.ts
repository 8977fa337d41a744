import { quartersToUpright, type Detection } from '../domain/faces/faces.ts';
import { boxAround, centreOf, intersection, longSide, placing, type Box } from '../domain/faces/geometry.ts';
import type { Pixels } from './pixels.ts';
import type { Pyramid } from './pyramid.ts';
import { repaired } from './repair.ts';
import { bytesOf, fromPixels, sharp } from './sharp.ts';

export function encode(pixels: Pixels, format: 'jpeg' | 'png' | 'webp' | 'tiff', quality = 80): Promise<Uint8Array> {
  return bytesOf(fromPixels(pixels).toFormat(format, format === 'png' ? {} : { quality, optimiseCoding: false }));
}

/** Every pixel as it is, packed for speed. */
export function lossless(pixels: Pixels): Promise<Uint8Array> {
  return bytesOf(fromPixels(pixels).png({ compressionLevel: 1, adaptiveFiltering: true }));
}

/** A square image at another size, by Lanczos down and bicubic up. */
export async function resized(square: Pixels, side: number): Promise<Pixels> {
  return { width: side, height: side, data: await bytesOf(fromPixels(square).resize(side, side).raw()) };
}

/** The image as it comes back from a JPEG of that quality. */
export async function compressed(image: Pixels, quality: number): Promise<Pixels> {
  return { ...image, data: await bytesOf(sharp(await encode(image, 'jpeg', quality)).raw()) };
}

export async function blurred(image: Pixels, sigma: number): Promise<Pixels> {
  return { ...image, data: await bytesOf(fromPixels(image).blur(sigma).raw()) };
}

/** A square view of a face with its hair, ears and neck, and its repairs done. One that lies sideways or upside down is set upright. */
export function portrait(original: Pyramid, found: Detection, side: number): Pixels {
  const { image, face } = repaired(original, found);
  const { box } = face;
  const radians = (quartersToUpright(face) * Math.PI) / 2;
  const view = placing(centreOf(box), [side / 2, side / 2], side / (1.5 * longSide(box)), radians);
  return image.warp(view, { width: side, height: side }, 128);
}

/** The whole image, no larger than `side`. */
export function overview(image: Pyramid, side: number): Pixels {
  const scale = Math.min(1, side / Math.max(image.width, image.height));
  const size = { width: Math.ceil(image.width * scale), height: Math.ceil(image.height * scale) };
  return image.warp({ a: scale, b: 0, tx: 0, ty: 0 }, size);
}

const BLOCKS = 4;

/** A copy in which each face, with a margin, is a few blocks of flat colour. */
export function pixelated({ width, height, data: from }: Pixels, faces: Box[]): Pixels {
  const data = from.slice();
  for (const face of faces) {
    const side = Math.ceil((1.3 * longSide(face)) / BLOCKS);
    const [left, top] = boxAround(centreOf(face), BLOCKS * side, BLOCKS * side).map(Math.round);
    for (let block = 0; block < BLOCKS ** 2; block++) {
      const [x, y, across, down] = intersection(
        [left! + (block % BLOCKS) * side, top! + Math.floor(block / BLOCKS) * side, side, side],
        [0, 0, width, height],
      );
      const places = Array.from(
        { length: across * down },
        (_, i) => 3 * ((y + Math.floor(i / across)) * width + x + (i % across)),
      );
      const colour = [0, 1, 2].map((c) => places.reduce((sum, at) => sum + from[at + c]!, 0) / places.length);
      for (const at of places) data.set(colour, at);
    }
  }
  return { width, height, data };
}
