// A user's image or PDF, as the rest of Likeness asks for it.
import type { Box, Size } from '../domain/faces/geometry.ts';
import { formatOf } from '../domain/shared/file-kinds.ts';
import { isRejection } from '../domain/shared/receipts.ts';
import { rejectionFor } from './failures.ts';
import { readInIsolation } from './isolation.ts';
import { formatForMagick, type Unopened } from './open.ts';
import { readHere, type ArgumentsOf, type Decoded, type Reading, type ResultOf } from './readings.ts';
import { fromPixels, SHARP_IN_WEBASSEMBLY } from './sharp.ts';

export { stillReadable } from './open.ts';
export type { Decoded, Unopened };

function read<Name extends Reading>(name: Name, args: ArgumentsOf<Name>, page = 0): Promise<ResultOf<Name>> {
  const [bytes] = args;
  // Only libvips is asked for the megapixels.
  const byOthers =
    name !== 'megapixels' && (['PDF', 'NIST'].includes(formatOf(bytes) ?? '') || formatForMagick(bytes, page));
  return SHARP_IN_WEBASSEMBLY || byOthers ? readInIsolation(name, args) : readHere(name, args);
}

/** From the header alone; 0 for what libvips does not read, since a worker decodes those one at a time anyway. */
export function megapixelsOf(bytes: Uint8Array, page = 0): Promise<number> {
  return read('megapixels', [bytes, page]).catch(() => 0);
}

/** @param page from 0 */
export function decode(bytes: Uint8Array, page = 0): Promise<Decoded | Unopened> {
  return read('pixels', [bytes, page], page).catch(rejectionFor);
}

/**
 * For finding faces: a page whose pixels are not square is drawn with square ones. What is found in it belongs to that
 * drawing, and not to the file, whose own size is `stored`.
 */
export async function decodeInProportion(
  bytes: Uint8Array,
  page = 0,
): Promise<(Decoded & { stored?: Size }) | Unopened> {
  const decoded = await decode(bytes, page);
  if (isRejection(decoded) || !decoded.squared) return decoded;
  const { width, height, squared } = decoded;
  const stretched = fromPixels(decoded).resize({ ...squared, fit: 'fill' });
  const { data } = await stretched.raw().toUint8Array();
  const doubt = `It states that its pixels are not square, so it was stretched to ${squared.width}×${squared.height}. If that looks wrong, add a copy in true proportions.`;
  return { ...decoded, ...squared, data, drawn: true, stored: { width, height }, caveat: decoded.caveat ?? doubt };
}

/** Part of an original as a PNG, with every pixel as it is. */
export function cutFrom(bytes: Uint8Array, box: Box): Promise<Uint8Array> {
  return read('part', [bytes, box]);
}

/** A whole original in a form and size that a window can show. */
export function preview(bytes: Uint8Array): Promise<Uint8Array> {
  return read('preview', [bytes]);
}
